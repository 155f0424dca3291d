/* Checks splits and merges, and launches the move kernel for every few of their planes. Many evenly spaced planes, as a
 * tensor has, are the rows of a transpose instead. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_PLANES_H
#define KILN_IMPL_ENGINE_LAYOUT_PLANES_H

#include "move_launch.h"
#include "transpose_launch.h"

/* The caller's planes, which are one argument in a status. */
typedef struct {
    const kiln_mat *mats;      /* null in a batched launcher */
    const kiln_batch *batches; /* null in any other */
    int count;
} kiln_impl_planes;

KILN_IMPL_HOST kiln_impl_view kiln_impl_plane(const kiln_impl_planes *planes, int i, bool splitting)
{
    return kiln_impl_view_of(planes->mats ? kiln_batch_of(planes->mats[i], 1, 0) : planes->batches[i],
                             splitting ? KILN_ARG_DST : KILN_ARG_SRC);
}

/* The call has no room for all the planes, so it holds the whole and one or two of them at a time. */
KILN_IMPL_HOST void kiln_impl_check_planes(kiln_impl_call *call, const kiln_impl_view *whole,
                                           const kiln_impl_planes *planes, kiln_type type, bool splitting)
{
    const kiln_argument argument = splitting ? KILN_ARG_DST : KILN_ARG_SRC;
    kiln_impl_check(call, whole, type);
    kiln_impl_refuse_if(call, !planes->mats && !planes->batches, argument, KILN_NULL_DATA);
    kiln_impl_refuse_if(call, planes->count > whole->mat.channels, argument, KILN_CHANNEL_MISMATCH);
    const int kept = call->checked;
    int64_t channels = 0;
    for (int i = 0; i < planes->count && !call->status; i++, call->checked = kept) {
        const kiln_impl_view plane = kiln_impl_plane(planes, i, splitting);
        kiln_impl_check(call, &plane, type);
        kiln_impl_check_size(call, &plane, whole->images, whole->mat.rows, whole->mat.cols, plane.mat.channels);
        channels += plane.mat.channels;
    }
    kiln_impl_refuse_if(call, channels != whole->mat.channels, argument, KILN_CHANNEL_MISMATCH);
    for (int i = 0; kept && i < planes->count && !call->status; i++, call->checked = kept) {
        const kiln_impl_view plane = kiln_impl_plane(planes, i, splitting);
        kiln_impl_add_region(call, &plane);
        kiln_impl_check_overlaps(call);
        for (int j = 0; splitting && j < i && !call->status; j++, call->checked--) {
            const kiln_impl_view earlier = kiln_impl_plane(planes, j, true);
            kiln_impl_add_region(call, &earlier);
            kiln_impl_refuse_if(call, kiln_impl_overlap(&call->regions[1], &call->regions[2]), argument, KILN_OVERLAP);
        }
    }
}

/* Whether there are many planes that pass the checks as the images of one batch, which `all` then is. Any refusal is
 * left to kiln_impl_check_planes(), which names its cause. */
KILN_IMPL_HOST bool kiln_impl_check_even_planes(kiln_impl_call *call, kiln_impl_view *all,
                                                const kiln_impl_planes *planes, kiln_type type, bool splitting)
{
    const kiln_impl_view *whole = splitting ? call->src : call->dst;
    if (planes->count <= KILN_IMPL_MOVE_PLANES || planes->count > whole->mat.channels ||
        (!planes->mats && !planes->batches) || whole->images <= 0 || whole->images > INT32_MAX)
        return false;
    *all = kiln_impl_plane(planes, 0, splitting);
    const kiln_mat *first = &all->mat;
    all->stride = (uintptr_t)kiln_impl_plane(planes, 1, splitting).mat.data - (uintptr_t)first->data;
    all->images = whole->images * planes->count;
    bool even = true;
    for (int i = 0; even && i < planes->count; i++) {
        const kiln_impl_view p = kiln_impl_plane(planes, i, splitting);
        even = (uintptr_t)p.mat.data == (uintptr_t)first->data + (size_t)i * all->stride && p.mat.step == first->step &&
               p.mat.rows == whole->mat.rows && p.mat.cols == whole->mat.cols && p.mat.type == first->type &&
               (int64_t)p.mat.channels * planes->count == whole->mat.channels && p.images == whole->images &&
               (p.images == 1 || p.stride == all->stride * (size_t)planes->count);
    }
    if (!even)
        return false;
    kiln_impl_check(call, whole, type);
    kiln_impl_check(call, all, type);
    if (!kiln_impl_check_overlaps(call))
        return true;
    call->status = KILN_OK;
    call->checked = 0;
    return false;
}

/* The transposed matrices have a row for each pixel and for each plane. They are the images; or where rows have gaps
 * between them, the rows of each image in turn. */
KILN_IMPL_HOST kiln_status kiln_impl_launch_even_planes(kiln_impl_call *call, kiln_impl_kernel *transpose,
                                                        const kiln_impl_view *all, int count, bool splitting)
{
    kiln_impl_view *by_pixel = splitting ? call->src : call->dst, *by_plane = splitting ? call->dst : call->src;
    const kiln_impl_view whole = *by_pixel;
    const kiln_mat *plane = &all->mat;
    const bool dense = kiln_impl_has_dense_rows(&whole) && kiln_impl_has_dense_rows(all);
    const int64_t pixels = plane->cols * (dense ? plane->rows : 1);
    const size_t stride = all->stride * (size_t)count;
    by_pixel->mat =
        kiln_mat_wrap(whole.mat.data, pixels, count, plane->channels, plane->type, kiln_impl_pixel_bytes(&whole.mat));
    *by_plane = *all;
    by_plane->mat.rows = count;
    by_plane->mat.cols = pixels;
    by_plane->mat.step = all->stride;
    by_pixel->images = by_plane->images = dense ? whole.images : plane->rows;
    by_pixel->stride = dense ? whole.stride : whole.mat.step;
    by_plane->stride = dense ? stride : plane->step;
    for (int64_t image = 0; image < (dense ? 1 : whole.images) && !call->status; image++) {
        by_pixel->mat.data = (char *)whole.mat.data + (size_t)image * whole.stride;
        by_plane->mat.data = (char *)plane->data + (size_t)image * stride;
        call->status = kiln_impl_launch_transpose_tiles(call, transpose, KILN_IMPL_FORWARDS);
    }
    return call->status;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_planes(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                          kiln_impl_kernel *transpose, kiln_type type,
                                                          const kiln_impl_planes *planes)
{
    const bool splitting = call->sources > 0;
    kiln_impl_view all;
    if (kiln_impl_check_even_planes(call, &all, planes, type, splitting))
        return kiln_impl_has_elements(&all)
                   ? kiln_impl_launch_even_planes(call, transpose, &all, planes->count, splitting)
                   : KILN_OK;
    const kiln_impl_view *whole = splitting ? call->src : call->dst;
    kiln_impl_check_planes(call, whole, planes, type, splitting);
    for (int first = 0, channel = 0; !call->status && kiln_impl_has_elements(whole) && first < planes->count;
         first += KILN_IMPL_MOVE_PLANES) {
        const int end = (int)kiln_impl_min(planes->count, first + KILN_IMPL_MOVE_PLANES);
        int channels = 0;
        for (int i = first; i < end; i++)
            channels += kiln_impl_plane(planes, i, splitting).mat.channels;
        kiln_impl_move_job job;
        kiln_impl_begin_moves(&job);
        call->checked = 1; /* the whole */
        if (splitting)
            kiln_impl_add_channels(&job, whole, channel, channels, KILN_IMPL_FORWARDS);
        for (int i = first; i < end; i++) {
            const kiln_impl_view plane = kiln_impl_plane(planes, i, splitting);
            kiln_impl_add_region(call, &plane);
            kiln_impl_add_slice(&job, &plane, KILN_IMPL_FORWARDS);
        }
        if (!splitting)
            kiln_impl_add_channels(&job, whole, channel, channels, KILN_IMPL_FORWARDS);
        kiln_impl_launch_moves(call, kernel, &job, whole->images, whole->mat.rows, whole->mat.cols);
        channel += channels;
    }
    return call->status;
}

#endif
