/* The rearranging engine's host side: checks flips, splits, merges and reorderings, and describes each as strands. */
#ifndef KILN_IMPL_ENGINE_REARRANGE_LAUNCH_H
#define KILN_IMPL_ENGINE_REARRANGE_LAUNCH_H

#include "../core/operands.h"
#include "../core/stamp.h"
#include "rearrange.h"

enum { KILN_IMPL_LEFTWARDS = 1, KILN_IMPL_UPWARDS = 2, KILN_IMPL_BOTH_WAYS = 3 };

/* clang-format off */
#define KILN_IMPL_REARRANGE_KERNEL(name, type)                                   \
    KILN_IMPL_KERNEL(name, KILN_IMPL_REARRANGE_THREADS, kiln_impl_rearrange_job, \
                     kiln_impl_rearrange(job, NULL, (int)sizeof(KILN_IMPL_C_TYPE##type)))
#define KILN_IMPL_BIND_FLIP(name, type, to, form, ways) \
    KILN_IMPL_REARRANGE_KERNEL(name, type)              \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_flip(kernel, KILN_IMPL_TYPE##type, ways, call))
#define KILN_IMPL_BIND_PLANES(name, type, to, form, splitting) \
    KILN_IMPL_REARRANGE_KERNEL(name, type)                     \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_planes(kernel, KILN_IMPL_TYPE##type, splitting, call))
#define KILN_IMPL_BIND_REORDER(name, type, to, form, detail)                                          \
    KILN_IMPL_KERNEL(name, KILN_IMPL_REARRANGE_THREADS, kiln_impl_reorder_job,                        \
                     kiln_impl_rearrange(&job->job, job->order, (int)sizeof(KILN_IMPL_C_TYPE##type))) \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_reorder(kernel, KILN_IMPL_TYPE##type, call))
/* clang-format on */

#if KILN_IMPL_HOST_PASS
/* Adds some channels of a view to the sources, which come first, or to the destinations. */
KILN_IMPL_HOST void kiln_impl_add_strand(kiln_impl_rearrange_job *job, bool source, const kiln_mat *m, int channel,
                                         int channels, int ways)
{
    const uint32_t unit = (uint32_t)kiln_type_size(m->type);
    const uint32_t first = job->count == (source ? 0 : job->sources) ? 0 : job->strands[job->count - 1].end;
    char *corner = (char *)kiln_mat_at(m, ways & KILN_IMPL_LEFTWARDS ? m->cols - 1 : 0,
                                       ways & KILN_IMPL_UPWARDS ? m->rows - 1 : 0);
    const kiln_impl_strand strand = {corner + (size_t)channel * unit,
                                     ways & KILN_IMPL_UPWARDS ? -(ptrdiff_t)m->step : (ptrdiff_t)m->step,
                                     (uint32_t)channels * unit,
                                     (uint32_t)(m->channels - channels) * unit,
                                     first,
                                     first + (uint32_t)channels,
                                     0,
                                     (ways & KILN_IMPL_LEFTWARDS) != 0};
    job->strands[job->count++] = strand;
    job->sources += source;
}

/* Whether a sector is a whole number of its pixels. */
KILN_IMPL_HOST bool kiln_impl_fills_sectors(const kiln_impl_strand *strand)
{
    return kiln_impl_alignment(strand->size, KILN_IMPL_SECTOR) == strand->size;
}

/* Picks the strand, if any, in which segments meet at whole sectors. Returns the most pixels by which that moves them.
 */
KILN_IMPL_HOST int64_t kiln_impl_plan_lead(kiln_impl_rearrange_job *job, bool wanted)
{
    job->lead = kiln_impl_fills_sectors(&job->strands[job->sources]) ? job->sources : 0;
    const kiln_impl_strand *lead = &job->strands[job->lead];
    const bool leads = wanted && kiln_impl_fills_sectors(lead) && !lead->gap && !lead->backwards;
    job->lead_mask = leads ? KILN_IMPL_SECTOR - 1 : 0;
    job->lead_bits = kiln_impl_log2_up(lead->size);
    return kiln_impl_worst_phase(lead->data, (size_t)lead->step, job->lead_mask + 1) >> job->lead_bits;
}

/* Cuts a row into segments of equal length, and lays out their buffers. Returns how many there are. */
KILN_IMPL_HOST int64_t kiln_impl_plan_segments(kiln_impl_rearrange_job *job)
{
    /* With this much for each lane, sources and destinations together, the most blocks still fit on an H100's SM. */
    enum { lane_bytes = 96 };
    int64_t pixel = 0;
    for (uint32_t i = 0; i < job->count; i++)
        pixel += job->strands[i].size;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): it forgets that a checked view has channels */
    const int64_t room = kiln_impl_greatest((int64_t)KILN_IMPL_WARP * lane_bytes / pixel, 1);
    const int64_t grain = room >= 4 * (int64_t)KILN_IMPL_WARP ? (int)KILN_IMPL_WARP
                          : room >= KILN_IMPL_VECTOR          ? 8
                                                              : 1; /* keeps to sectors */
    const int64_t reach = job->cols + kiln_impl_plan_lead(job, grain == KILN_IMPL_WARP && job->cols > room);
    const int64_t even = kiln_impl_divide_up(reach, kiln_impl_divide_up(reach, room / grain * grain));
    job->length = (uint32_t)kiln_impl_least(kiln_impl_round_up(even, grain), reach);
    job->lane_bits =
        kiln_impl_log2_up(kiln_impl_least(kiln_impl_divide_up(job->length * pixel, lane_bytes), KILN_IMPL_WARP));
    job->moves = kiln_impl_divisor_of(job->strands[job->count - 1].end);
    job->pass = (uint32_t)kiln_impl_greatest((1U << job->lane_bits) / job->moves.value, 1);
    job->group_bytes = 0;
    for (uint32_t i = 0; i < job->count; i++) {
        job->strands[i].buffer = job->group_bytes;
        job->group_bytes +=
            (uint32_t)kiln_impl_round_up(job->length * job->strands[i].size + KILN_IMPL_VECTOR - 1, KILN_IMPL_VECTOR);
    }
    job->groups = KILN_IMPL_REARRANGE_THREADS >> job->lane_bits;
    while (job->groups * job->group_bytes > KILN_IMPL_USUAL_SHARED)
        job->groups /= 2;
    return kiln_impl_divide_up(reach, job->length);
}

/* Enqueues the launch's job, whose strands are set, over this many rows and columns. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_strands(kiln_impl_launch *launch, int64_t rows, int64_t cols)
{
    kiln_impl_rearrange_job *job = (kiln_impl_rearrange_job *)launch->job;
    bool dense = true; /* rows that count as one */
    for (uint32_t i = 0; i < job->count; i++) {
        const kiln_impl_strand *strand = &job->strands[i];
        dense = dense && strand->step == (strand->backwards ? -cols : cols) * (strand->size + strand->gap);
    }
    job->cols = dense ? rows * cols : cols;
    const int64_t segments = kiln_impl_plan_segments(job);
    if (segments > INT32_MAX / 2) /* about a terabyte */
        return kiln_impl_refusal(KILN_ARG_SRC, KILN_TOO_LARGE);
    job->segments = kiln_impl_divisor_of(segments);
    launch->threads = job->groups << job->lane_bits;
    launch->shared_bytes = job->groups * job->group_bytes;
    for (int64_t left = dense ? 1 : rows;;) {
        job->rows = (uint32_t)kiln_impl_least(left, kiln_impl_greatest(KILN_IMPL_SLICE / segments, 1));
        launch->blocks = (uint32_t)kiln_impl_divide_up(job->rows * segments, job->groups);
        const int error = kiln_impl_enqueue(launch);
        left -= job->rows;
        if (error || left == 0)
            return kiln_impl_from_cuda(error);
        for (uint32_t i = 0; i < job->count; i++)
            job->strands[i].data += job->rows * job->strands[i].step;
    }
}

/* In place, a group takes a segment and its mirror image, from half of the rows or columns. */
KILN_IMPL_HOST kiln_status kiln_impl_flip_part(kiln_impl_launch *launch, const kiln_mat *src, const kiln_mat *dst,
                                               int ways, int64_t rows, int64_t cols)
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
    return rows && cols ? kiln_impl_launch_strands(launch, rows, cols) : (int)KILN_OK;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_flip(kiln_impl_kernel *kernel, kiln_type type, int ways,
                                                        const kiln_impl_call *call)
{
    kiln_mat src = *call->src[0], dst = *call->dst[0];
    kiln_impl_region regions[2];
    kiln_status status = kiln_impl_check_pair(kiln_impl_check_view, &src, &dst, type, false, &regions[0], &regions[1]);
    if (status || kiln_impl_is_empty(&src))
        return status;
    if (ways == KILN_IMPL_UPWARDS) {
        /* Pixels don't matter here. Short dense rows are the pixels of one long row, and otherwise single elements
         * leave no lane idle. */
        enum { short_row = 64 };
        const size_t row = regions[0].row_bytes;
        const bool as_pixels = row <= short_row && src.step == row && dst.step == row && src.data != dst.data;
        const int64_t elements = dst.cols * dst.channels;
        src.cols = dst.cols = as_pixels ? 1 : elements;
        src.channels = dst.channels = as_pixels ? (int)elements : 1;
        ways = as_pixels ? (int)KILN_IMPL_BOTH_WAYS : ways;
    }
    kiln_impl_rearrange_job job;
    kiln_impl_launch launch = {kernel, &job, 0, 1, 0, 0, call->stream, regions, 2};
    if (src.data != dst.data)
        return kiln_impl_flip_part(&launch, &src, &dst, ways, dst.rows, dst.cols);
    if (ways == KILN_IMPL_LEFTWARDS)
        return kiln_impl_flip_part(&launch, &dst, &dst, ways, dst.rows, dst.cols / 2);
    status = kiln_impl_flip_part(&launch, &dst, &dst, ways, dst.rows / 2, dst.cols);
    if (status || ways == KILN_IMPL_UPWARDS || dst.rows % 2 == 0)
        return status;
    const kiln_mat middle = kiln_mat_roi(dst, 0, dst.rows / 2, dst.cols, 1);
    return kiln_impl_flip_part(&launch, &middle, &middle, KILN_IMPL_LEFTWARDS, 1, dst.cols / 2);
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_reorder(kiln_impl_kernel *kernel, kiln_type type,
                                                           const kiln_impl_call *call)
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
    return kiln_impl_launch_strands(&launch, src->rows, src->cols);
}

KILN_IMPL_HOST kiln_impl_region kiln_impl_region_of(const kiln_mat *m, bool writable)
{
    kiln_impl_region region;
    kiln_impl_check_any_view(m, m->type, &region);
    region.writable = writable;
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
    kiln_cause cause = kiln_impl_check_view(whole, type, &of_whole);
    if (cause)
        return kiln_impl_refusal(splitting ? KILN_ARG_SRC : KILN_ARG_DST, cause);
    if (!planes || count < 1 || count > whole->channels)
        return kiln_impl_refusal(argument, planes ? KILN_CHANNEL_MISMATCH : KILN_NULL_DATA);
    int channels = 0;
    for (int i = 0; i < count; channels += planes[i++].channels) {
        cause = kiln_impl_check_view(&planes[i], type, &region);
        if (cause || planes[i].rows != whole->rows || planes[i].cols != whole->cols)
            return kiln_impl_refusal(argument, cause ? cause : KILN_SIZE_MISMATCH);
    }
    if (channels != whole->channels)
        return kiln_impl_refusal(argument, KILN_CHANNEL_MISMATCH);
    return kiln_impl_is_empty(whole) ? (int)KILN_OK : kiln_impl_check_planes_apart(&of_whole, planes, count, splitting);
}

/* A split or a merge. It takes a launch for every few planes. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_planes(kiln_impl_kernel *kernel, kiln_type type, bool splitting,
                                                          const kiln_impl_call *call)
{
    const kiln_mat *whole = splitting ? call->src[0] : call->dst[0], *planes = (const kiln_mat *)call->extras.options;
    const int count = call->extras.integers[0];
    kiln_status status = kiln_impl_check_planes(whole, planes, count, type, splitting);
    for (int first = 0, channel = 0; !status && !kiln_impl_is_empty(whole) && first < count;
         first += KILN_IMPL_MOST_PLANES) {
        const int some = (int)kiln_impl_least(count - first, KILN_IMPL_MOST_PLANES);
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
        status = kiln_impl_launch_strands(&launch, whole->rows, whole->cols);
        channel += channels;
    }
    return status;
}
#endif

#endif
