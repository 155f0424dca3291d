/* Checks splits and merges, and launches the move kernel for every few of their planes. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_PLANES_H
#define KILN_IMPL_ENGINE_LAYOUT_PLANES_H

#include "move_launch.h"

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

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_planes(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                          kiln_type type, const kiln_impl_planes *planes)
{
    const bool splitting = call->sources > 0;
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
