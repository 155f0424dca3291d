/* The move kernel's host side: lists a job's channel slices, and cuts their rows into segments. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_MOVE_LAUNCH_H
#define KILN_IMPL_ENGINE_LAYOUT_MOVE_LAUNCH_H

#include "../../core/launch.h"
#include "job.h"

KILN_IMPL_HOST void kiln_impl_begin_moves(kiln_impl_move_job *job)
{
    job->sources = job->count = 0;
    job->reorders = job->shares_pixels = false;
}

/* Adds some channels of a view to the sources, which come first, or to the destinations. */
KILN_IMPL_HOST void kiln_impl_add_channels(kiln_impl_move_job *job, const kiln_impl_view *view, int channel,
                                           int channels, int way)
{
    const kiln_mat *m = &view->mat;
    const bool source = !kiln_impl_is_destination((int)view->argument);
    const uint32_t unit = (uint32_t)kiln_type_size(m->type);
    kiln_impl_channel_slice *slice = &job->slices[job->count];
    slice->backwards = (way & KILN_IMPL_LEFTWARDS) != 0;
    slice->view =
        kiln_impl_operand_at(view, 0, way & KILN_IMPL_UPWARDS ? m->rows - 1 : 0, slice->backwards ? m->cols - 1 : 0);
    slice->view.data += (size_t)channel * unit;
    slice->view.step = way & KILN_IMPL_UPWARDS ? 0 - m->step : m->step;
    slice->size = (uint32_t)channels * unit;
    slice->gap = (uint32_t)(m->channels - channels) * unit;
    slice->first = job->count == (source ? 0 : job->sources) ? 0 : slice[-1].end;
    slice->end = slice->first + (uint32_t)channels;
    job->count++;
    job->sources += source;
}

KILN_IMPL_HOST void kiln_impl_add_slice(kiln_impl_move_job *job, const kiln_impl_view *view, int way)
{
    kiln_impl_add_channels(job, view, 0, view->mat.channels, way);
}

/* Whether a sector is a whole number of its pixels. */
KILN_IMPL_HOST bool kiln_impl_fills_sectors(const kiln_impl_channel_slice *slice)
{
    return kiln_impl_alignment(slice->size, KILN_IMPL_SECTOR) == slice->size;
}

/* Picks the slice, if any, in which segments meet at whole sectors. Returns the most pixels by which that moves them.
 */
KILN_IMPL_HOST int64_t kiln_impl_plan_anchor(kiln_impl_move_job *job, bool wanted)
{
    job->anchor = kiln_impl_fills_sectors(&job->slices[job->sources]) ? job->sources : 0;
    const kiln_impl_channel_slice *anchor = &job->slices[job->anchor];
    const bool anchored = wanted && kiln_impl_fills_sectors(anchor) && !anchor->gap && !anchor->backwards;
    job->anchor_mask = anchored ? KILN_IMPL_SECTOR - 1 : 0;
    job->anchor_bits = kiln_impl_log2_up(anchor->size);
    return kiln_impl_worst_phase(anchor->view.data, anchor->view.step | anchor->view.stride, job->anchor_mask + 1) >>
           job->anchor_bits;
}

/* Pixels of which a segment of up to `room` has a multiple. They keep it to whole sectors. */
KILN_IMPL_HOST int64_t kiln_impl_segment_grain(int64_t room, bool shares_pixels)
{
    if (shares_pixels)
        return kiln_impl_min((int64_t)1 << (kiln_impl_log2_up(room + 1) - 1), KILN_IMPL_WARP_SIZE);
    return room >= 3 * (int64_t)KILN_IMPL_WARP_SIZE ? (int)KILN_IMPL_WARP_SIZE : room >= KILN_IMPL_VECTOR ? 8 : 1;
}

/* Cuts a row into segments of equal length, and lays out their buffers. Returns how many there are. */
KILN_IMPL_HOST int64_t kiln_impl_plan_segments(kiln_impl_move_job *job)
{
    const int64_t warp = KILN_IMPL_WARP_SIZE;
    int64_t pixel = 0;
    for (uint32_t i = 0; i < job->count; i++)
        pixel += job->slices[i].size;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): it forgets that a checked view has channels */
    const int64_t room = kiln_impl_max(warp * KILN_IMPL_MOVE_LANE_BYTES / pixel, 1);
    const int64_t grain = kiln_impl_segment_grain(room, job->shares_pixels);
    const int64_t span = job->cols + kiln_impl_plan_anchor(job, grain == warp && job->cols > room);
    const int64_t even = kiln_impl_divide_up(span, kiln_impl_divide_up(span, room / grain * grain));
    job->length = (uint32_t)kiln_impl_min(kiln_impl_round_up(even, grain), span);
    job->lane_bits =
        kiln_impl_log2_up(kiln_impl_min(kiln_impl_divide_up(job->length * pixel, KILN_IMPL_MOVE_LANE_BYTES), warp));
    job->moves = kiln_impl_divisor_of(job->slices[job->count - 1].end);
    job->pass = (uint32_t)kiln_impl_max((1U << job->lane_bits) / job->moves.value, 1);
    job->group_bytes = 0;
    for (uint32_t i = 0; i < job->count; i++) {
        job->slices[i].buffer = job->group_bytes;
        job->group_bytes +=
            (uint32_t)kiln_impl_round_up(job->length * job->slices[i].size + KILN_IMPL_VECTOR - 1, KILN_IMPL_VECTOR);
    }
    job->groups = KILN_IMPL_MOVE_THREADS >> job->lane_bits;
    while (job->groups * job->group_bytes > KILN_IMPL_USUAL_SHARED)
        job->groups /= 2;
    return kiln_impl_divide_up(span, job->length);
}

/* Whether rows of this many pixels follow each other in the order of the walk, in every slice; or else images do. */
KILN_IMPL_HOST bool kiln_impl_slices_join(const kiln_impl_move_job *job, int64_t cols, bool images)
{
    bool dense = true;
    for (const kiln_impl_channel_slice *slice = job->slices; slice < job->slices + job->count; slice++)
        dense = dense && (images ? slice->view.stride : slice->view.step) ==
                             (size_t)((slice->backwards ? -cols : cols) * (slice->size + slice->gap));
    return dense;
}

/* Enqueues a job whose slices are set, over this many images, rows and columns. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_moves(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                         kiln_impl_move_job *job, int64_t images, int64_t rows,
                                                         int64_t cols)
{
    if (rows == 0 || cols == 0)
        return call->status;
    const bool one_row = rows == 1 || kiln_impl_slices_join(job, cols, false);
    const bool one_image = one_row && kiln_impl_slices_join(job, rows * cols, true);
    job->cols = cols * (one_row ? rows : 1) * (one_image ? images : 1);
    rows = one_row ? 1 : rows;
    images = one_image ? 1 : images;
    const int64_t segments = kiln_impl_plan_segments(job);
    if (segments > INT32_MAX / 2) /* about a terabyte */
        return call->status = kiln_impl_refusal(KILN_ARG_SRC, KILN_TOO_LARGE);
    job->segments = kiln_impl_divisor_of(segments);
    char *origins[KILN_IMPL_MOVE_PLANES + 1] = {NULL};
    for (uint32_t i = 0; i < job->count; i++)
        origins[i] = job->slices[i].view.data;
    const int64_t most_rows = kiln_impl_max(KILN_IMPL_SLICE / segments, 1),
                  most_images = kiln_impl_max(most_rows / rows, 1);
    for (int64_t image = 0; image < images; image += most_images) {
        for (int64_t y = 0; y < rows; y += most_rows) {
            for (uint32_t i = 0; i < job->count; i++) {
                kiln_impl_operand *view = &job->slices[i].view;
                view->data = (char *)((uintptr_t)origins[i] + (size_t)image * view->stride + (size_t)y * view->step);
            }
            job->image_rows = kiln_impl_divisor_of(kiln_impl_min(rows - y, most_rows));
            job->rows = job->image_rows.value * (uint32_t)kiln_impl_min(images - image, most_images);
            kiln_impl_launch_kernel(call, kernel, job, kiln_impl_divide_up(job->rows * segments, job->groups), 1,
                                    job->groups << job->lane_bits, job->groups * job->group_bytes);
        }
    }
    return call->status;
}

#endif
