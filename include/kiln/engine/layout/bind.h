/* Binds flips, splits, merges and reorderings to the rearranging engine: checks each, and describes it as strands. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_BIND_H
#define KILN_IMPL_ENGINE_LAYOUT_BIND_H

#include "../../stamp/stamp.h"
#include "move.h"

/* clang-format off */
#define KILN_IMPL_REARRANGE_KERNEL(name, type)                                                    \
    KILN_IMPL_KERNEL(name, KILN_IMPL_REARRANGE_THREADS, kiln_impl_rearrange_job,                  \
                     kiln_impl_rearrange(job, NULL, (int)kiln_type_size(type)))                   \
    KILN_IMPL_GATHER_KERNEL(name, type, kiln_impl_rearrange_job, sheets, kiln_impl_strand_outlet, \
                            kiln_impl_strand_origin)
#define KILN_IMPL_BIND_FLIP(name, type, to, form, ways)    \
    KILN_IMPL_REARRANGE_KERNEL(name, KILN_IMPL_TYPE##type) \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_flip(kernel, name##_narrow, KILN_IMPL_TYPE##type, ways, call))
#define KILN_IMPL_BIND_PLANES(name, type, to, form, splitting) \
    KILN_IMPL_REARRANGE_KERNEL(name, KILN_IMPL_TYPE##type)     \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_planes(kernel, name##_narrow, KILN_IMPL_TYPE##type, splitting, call))
#define KILN_IMPL_BIND_REORDER(name, type, to, form, detail)                                                        \
    KILN_IMPL_KERNEL(name, KILN_IMPL_REARRANGE_THREADS, kiln_impl_reorder_job,                                      \
                     kiln_impl_rearrange(&job->job, job->order, (int)sizeof(KILN_IMPL_C_TYPE##type)))               \
    KILN_IMPL_GATHER_KERNEL(name, KILN_IMPL_TYPE##type, kiln_impl_reorder_job, job.sheets, kiln_impl_strand_outlet, \
                            kiln_impl_reordered_origin)                                                             \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_reorder(kernel, name##_narrow, KILN_IMPL_TYPE##type, call))
/* clang-format on */

#if KILN_IMPL_HOST_PASS
#include "../../core/operands.h"
#include "launch.h"

/* In place, a group takes a segment and its mirror image, from half of the rows or columns. */
KILN_IMPL_HOST kiln_status kiln_impl_flip_part(kiln_impl_launch *launch, kiln_impl_kernel *narrow, const kiln_mat *src,
                                               const kiln_mat *dst, int ways, int64_t rows, int64_t cols)
{
    kiln_impl_rearrange_job *job = (kiln_impl_rearrange_job *)launch->job;
    const bool in_place = src->data == dst->data;
    job->sources = job->count = 0;
    kiln_impl_add_strand(job, true, src, 0, src->channels, ways);
    if (in_place)
        kiln_impl_add_strand(job, true, src, 0, src->channels, 0);
    kiln_impl_add_strand(job, false, dst, 0, dst->channels, 0);
    if (in_place)
        kiln_impl_add_strand(job, false, dst, 0, dst->channels, ways);
    return rows && cols ? kiln_impl_launch_strands(launch, narrow, rows, cols) : (int)KILN_OK;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_flip(kiln_impl_kernel *kernel, kiln_impl_kernel *narrow,
                                                        kiln_type type, int ways, const kiln_impl_call *call)
{
    kiln_mat src = *call->src[0], dst = *call->dst[0];
    kiln_impl_region regions[2];
    kiln_status status = kiln_impl_check_pair(kiln_impl_check_view, &src, &dst, type, false, &regions[0], &regions[1]);
    if (status || kiln_impl_is_empty(&src))
        return status;
    if (ways == KILN_IMPL_UPWARDS) { /* pixels don't matter here, and single elements leave no lane idle */
        src.cols = dst.cols = dst.cols * dst.channels;
        src.channels = dst.channels = 1;
    }
    kiln_impl_rearrange_job job;
    kiln_impl_launch launch = {kernel, &job, 0, 1, 0, 0, call->stream, regions, 2};
    if (src.data != dst.data)
        return kiln_impl_flip_part(&launch, narrow, &src, &dst, ways, dst.rows, dst.cols);
    if (ways == KILN_IMPL_LEFTWARDS)
        return kiln_impl_flip_part(&launch, NULL, &dst, &dst, ways, dst.rows, dst.cols / 2);
    status = kiln_impl_flip_part(&launch, NULL, &dst, &dst, ways, dst.rows / 2, dst.cols);
    if (status || ways == KILN_IMPL_UPWARDS || dst.rows % 2 == 0)
        return status;
    const kiln_mat middle = kiln_mat_roi(dst, 0, dst.rows / 2, dst.cols, 1);
    return kiln_impl_flip_part(&launch, NULL, &middle, &middle, KILN_IMPL_LEFTWARDS, 1, dst.cols / 2);
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_reorder(kiln_impl_kernel *kernel, kiln_impl_kernel *narrow,
                                                           kiln_type type, const kiln_impl_call *call)
{
    const kiln_mat *src = call->src[0], *dst = call->dst[0];
    const int *order = (const int *)call->extras.options;
    kiln_impl_operands all;
    memset(&all, 0, sizeof all);
    all.in_place = true;
    kiln_impl_admit(&all, src, KILN_ARG_SRC, type);
    kiln_impl_admit(&all, dst, KILN_ARG_DST, type);
    kiln_impl_refuse_if(&all, dst->rows != src->rows || dst->cols != src->cols, KILN_ARG_DST, KILN_SIZE_MISMATCH);
    kiln_impl_refuse_if(&all, dst->channels != call->extras.integers[0], KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
    kiln_impl_refuse_if(&all, !order, KILN_ARG_SCALAR, KILN_NULL_DATA);
    kiln_impl_reorder_job whole;
    memset(&whole, 0, sizeof whole);
    for (int i = 0; order && !all.status && i < dst->channels; i++) {
        kiln_impl_refuse_if(&all, order[i] < 0 || order[i] >= src->channels, KILN_ARG_SCALAR, KILN_BAD_VALUE);
        whole.order[i] = (uint16_t)order[i];
    }
    if (all.status || kiln_impl_is_empty(src))
        return all.status;
    kiln_impl_add_strand(&whole.job, true, src, 0, src->channels, 0);
    kiln_impl_add_strand(&whole.job, false, dst, 0, dst->channels, 0);
    kiln_impl_launch launch = {kernel, &whole, 0, 1, 0, 0, call->stream, all.regions, all.count};
    return kiln_impl_launch_strands(&launch, src->data == dst->data ? NULL : narrow, src->rows, src->cols);
}

KILN_IMPL_HOST kiln_impl_region kiln_impl_region_of(const kiln_mat *m, bool writable)
{
    kiln_impl_region region;
    kiln_impl_check_any_view(m, m->type, writable, &region);
    return region;
}

/* Nothing may overlap a destination. */
KILN_IMPL_HOST kiln_status kiln_impl_check_planes_apart(const kiln_impl_region *whole, const kiln_mat *planes,
                                                        int count, bool splitting)
{
    for (int i = 0; i < count; i++) {
        const kiln_impl_region region = kiln_impl_region_of(&planes[i], splitting);
        if (kiln_impl_overlap(whole, &region))
            return kiln_impl_refusal(KILN_ARG_SRC, KILN_OVERLAP);
        for (int j = 0; splitting && j < i; j++) {
            const kiln_impl_region earlier = kiln_impl_region_of(&planes[j], true);
            if (kiln_impl_overlap(&earlier, &region))
                return kiln_impl_refusal(KILN_ARG_DST, KILN_OVERLAP);
        }
    }
    return KILN_OK;
}

/* The planes are one argument in a status. */
KILN_IMPL_HOST kiln_status kiln_impl_check_planes(const kiln_mat *whole, const kiln_mat *planes, int count,
                                                  kiln_type type, bool splitting)
{
    const int argument = splitting ? KILN_ARG_DST : KILN_ARG_SRC;
    kiln_impl_region of_whole, region;
    kiln_cause cause = kiln_impl_check_view(whole, type, !splitting, &of_whole);
    if (cause)
        return kiln_impl_refusal(splitting ? KILN_ARG_SRC : KILN_ARG_DST, cause);
    if (!planes || count < 1 || count > whole->channels)
        return kiln_impl_refusal(argument, planes ? KILN_CHANNEL_MISMATCH : KILN_NULL_DATA);
    int channels = 0;
    for (int i = 0; i < count; channels += planes[i++].channels) {
        cause = kiln_impl_check_view(&planes[i], type, splitting, &region);
        if (cause || planes[i].rows != whole->rows || planes[i].cols != whole->cols)
            return kiln_impl_refusal(argument, cause ? cause : KILN_SIZE_MISMATCH);
    }
    if (channels != whole->channels)
        return kiln_impl_refusal(argument, KILN_CHANNEL_MISMATCH);
    return kiln_impl_is_empty(whole) ? (int)KILN_OK : kiln_impl_check_planes_apart(&of_whole, planes, count, splitting);
}

/* A split or a merge. It takes a launch for every few planes. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_planes(kiln_impl_kernel *kernel, kiln_impl_kernel *narrow,
                                                          kiln_type type, bool splitting, const kiln_impl_call *call)
{
    const kiln_mat *whole = splitting ? call->src[0] : call->dst[0], *planes = (const kiln_mat *)call->extras.options;
    const int count = call->extras.integers[0];
    kiln_status status = kiln_impl_check_planes(whole, planes, count, type, splitting);
    for (int first = 0, channel = 0; !status && !kiln_impl_is_empty(whole) && first < count;
         first += KILN_IMPL_MOST_PLANES) {
        const int some = (int)kiln_impl_min(count - first, KILN_IMPL_MOST_PLANES);
        kiln_impl_region regions[KILN_IMPL_MOST_PLANES + 1];
        int channels = 0;
        for (int i = 0; i < some; channels += planes[first + i++].channels)
            regions[i] = kiln_impl_region_of(&planes[first + i], splitting);
        regions[some] = kiln_impl_region_of(whole, !splitting);

        kiln_impl_rearrange_job job;
        job.sources = job.count = 0;
        if (splitting)
            kiln_impl_add_strand(&job, true, whole, channel, channels, 0);
        for (int i = first; i < first + some; i++)
            kiln_impl_add_strand(&job, !splitting, &planes[i], 0, planes[i].channels, 0);
        if (!splitting)
            kiln_impl_add_strand(&job, false, whole, channel, channels, 0);
        kiln_impl_launch launch = {kernel, &job, 0, 1, 0, 0, call->stream, regions, some + 1};
        status = kiln_impl_launch_strands(&launch, narrow, whole->rows, whole->cols);
        channel += channels;
    }
    return status;
}
#endif

#endif
