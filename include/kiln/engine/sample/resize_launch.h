/* Checks a resize, picks its kernel and its tiles, and launches them. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_RESIZE_LAUNCH_H
#define KILN_IMPL_ENGINE_SAMPLE_RESIZE_LAUNCH_H

#include "area.h"
#include "launch.h"
#include "resize.h"
#include "shrink.h"
#include "window.h"

/* The most source pixels that the taps of `count` neighbours span. Linear bytes round their positions to float. */
KILN_IMPL_HOST int64_t kiln_impl_taps_span(const kiln_impl_axis *axis, int64_t count, int taps)
{
    return (int64_t)((double)(count - 1) * axis->ratio) + taps + 2 + (axis->from >> 22);
}

KILN_IMPL_HOST kiln_status kiln_impl_launch_shrink(kiln_impl_call *call, kiln_impl_kernel *kernel)
{
    const kiln_mat *src = &call->src[0].mat, *dst = &call->dst[0].mat;
    const size_t ends =
        (uintptr_t)src->data | src->step | kiln_impl_operand_of(call->src).stride | kiln_impl_row_bytes(src);
    kiln_impl_shrink_job job;
    job.across = kiln_impl_axis_of(KILN_IMPL_LINEAR, src->cols, dst->cols);
    job.down = kiln_impl_axis_of(KILN_IMPL_LINEAR, src->rows, dst->rows);
    job.channels = src->channels;
    job.lead = kiln_impl_tile_lead(dst);
    job.margin = ends % 4 ? 3 : 0;
    const kiln_impl_tiled_launch launch = {kernel,
                                           &job.views,
                                           NULL,
                                           kiln_impl_divide_up(dst->cols + job.lead, KILN_IMPL_SHRINK_THREADS),
                                           kiln_impl_divide_up(dst->rows, KILN_IMPL_SHRINK_ROWS),
                                           KILN_IMPL_SHRINK_THREADS,
                                           KILN_IMPL_SHRINK_SHARED,
                                           0};
    return kiln_impl_launch_tiles(call, &launch);
}

/* `shrink_kernel` is null unless the resize is of linear bytes. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_resize(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                          kiln_impl_kernel *shrink_kernel, kiln_impl_method method,
                                                          kiln_type type)
{
    const kiln_mat *src = &call->src[0].mat, *dst = &call->dst[0].mat;
    kiln_impl_check_images(call, type);
    if (kiln_impl_check_overlaps(call) || !kiln_impl_has_elements(call->dst))
        return call->status;
    if (shrink_kernel && src->channels <= 4 && dst->cols < src->cols && dst->rows < src->rows)
        return kiln_impl_launch_shrink(call, shrink_kernel);

    const int taps = kiln_impl_tap_count(method);
    const int64_t pixel = kiln_impl_max((int64_t)kiln_impl_pixel_bytes(src), 1);
    kiln_impl_resize_job job;
    job.across = kiln_impl_axis_of(method, src->cols, dst->cols);
    job.down = kiln_impl_axis_of(method, src->rows, dst->rows);
    job.channels = kiln_impl_divisor_of(src->channels);
    job.shifted = (dst->step | kiln_impl_operand_of(call->dst).stride) % 4 != 0;
    job.lead = job.shifted ? 4 : (int32_t)((uintptr_t)dst->data % KILN_IMPL_SECTOR);
    job.sparse = job.down.ratio >= taps || src->rows >> 22;

    const int64_t tile_bytes = kiln_impl_resize_tile_bytes(method, type, job.shifted);
    const int64_t span = kiln_impl_min(kiln_impl_taps_span(&job.across, (tile_bytes + 3) / pixel + 2, taps), src->cols);
    const int64_t vectors = kiln_impl_divide_up(span * pixel, KILN_IMPL_VECTOR) + 1;
    const int64_t across = kiln_impl_divide_up(dst->cols * pixel + job.lead, tile_bytes);
    const int64_t room = KILN_IMPL_RESIZE_SHARED / (vectors * KILN_IMPL_VECTOR); /* slots */
    const bool staged = room >= taps && (kiln_type_size(type) == 1 || job.across.ratio <= 1);
    job.sparse = job.sparse || (staged && room < taps + 2);
    job.vectors = staged ? (uint32_t)vectors : 0;
    const double fitting = !job.vectors ? (double)KILN_IMPL_RESIZE_ROWS
                           : job.sparse ? (double)room / taps
                                        : (double)(room - taps - 2) / job.down.ratio + 1;
    job.rows = (int32_t)kiln_impl_rows_to_fill(call, (int64_t)fmin(fitting, KILN_IMPL_RESIZE_ROWS), across,
                                               staged ? KILN_IMPL_RESIZE_FILL : KILN_IMPL_RESIZE_DIRECT_FILL);
    const int64_t count = job.sparse ? (int64_t)job.rows * taps : kiln_impl_taps_span(&job.down, job.rows, taps);
    const kiln_impl_tiled_launch launch = {
        kernel,
        &job.views,
        NULL,
        across,
        kiln_impl_divide_up(dst->rows, job.rows),
        KILN_IMPL_RESIZE_THREADS,
        (int32_t)(KILN_IMPL_RESIZE_SLOTS_AT + count * job.vectors * KILN_IMPL_VECTOR),
        0};
    return kiln_impl_launch_tiles(call, &launch);
}

/* Tiles as wide as one chunk serves, with a column for each warp; and as high as a few bands serve. */
KILN_IMPL_HOST kiln_impl_window_shape kiln_impl_plan_windows(kiln_impl_call *call, const kiln_impl_windowed_job *job,
                                                             kiln_impl_method method, kiln_type type, int channels)
{
    const int64_t warps = KILN_IMPL_WINDOW_THREADS / KILN_IMPL_WARP_SIZE, words = kiln_impl_working_words(type);
    const int64_t taps_across = kiln_impl_most_taps(method, &job->across);
    const int64_t taps_down = kiln_impl_most_taps(method, &job->down);
    const int64_t chunk = KILN_IMPL_WINDOW_CHUNK / (channels * (int64_t)kiln_type_size(type));
    const int64_t widest = kiln_impl_min(kiln_impl_window_elements(method, type) / channels,
                                         KILN_IMPL_WINDOW_WEIGHTS / words / kiln_impl_round_up(taps_across, 4));
    const int64_t fitting = (int64_t)fmin((double)(chunk - taps_across) / job->across.ratio + 1, (double)widest);
    const int64_t cols = kiln_impl_min(fitting >= warps ? fitting / warps * warps : warps / 2, job->across.to);
    const double rows = (double)(KILN_IMPL_WINDOW_BANDS * (int64_t)KILN_IMPL_BAND - taps_down) / job->down.ratio + 1;
    const int64_t highest = KILN_IMPL_WINDOW_ROWS / (kiln_impl_sum_size(method, type, true) > 4 ? 2 : 1);
    kiln_impl_window_shape shape;
    shape.cols = (int32_t)cols;
    shape.rows = (int32_t)kiln_impl_rows_to_fill(call, (int64_t)fmin(fmax(rows, 4), (double)highest),
                                                 kiln_impl_divide_up(job->across.to, cols), KILN_IMPL_WINDOW_FILL);
    shape.channels = channels;
    shape.chunk = (int32_t)fmin((double)(cols - 1) * job->across.ratio + (double)taps_across + 1, (double)chunk);
    shape.taps_across = (int32_t)kiln_impl_min(kiln_impl_round_up(kiln_impl_min(taps_across, chunk), 4),
                                               KILN_IMPL_WINDOW_WEIGHTS / words / cols / 4 * 4);
    shape.taps_down = (int32_t)kiln_impl_min(taps_down, KILN_IMPL_BAND);
    return shape;
}

/* False, with nothing launched, for sizes that area.h doesn't take. */
KILN_IMPL_HOST bool kiln_impl_launch_area(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                          const kiln_impl_windowed_job *w, kiln_type type)
{
    const int64_t channels = w->view_channels, taps = kiln_impl_most_taps(KILN_IMPL_AREA, &w->down);
    const int64_t pixel = channels * (int64_t)kiln_type_size(type);
    const int64_t span = (KILN_IMPL_AREA_SPAN - (int)KILN_IMPL_VECTOR) / pixel - 2; /* whole source pixels */
    const int64_t widest = (int64_t)((double)span / w->across.ratio);
    if (taps > KILN_IMPL_AREA_TAPS || w->across.ratio > 2 * KILN_IMPL_AREA_TAPS || w->across.ratio < 1 ||
        w->down.ratio < 1 || widest < 1 || w->across.from > INT32_MAX / (w->across.to + 1) ||
        w->down.from > INT32_MAX / (w->down.to + 1))
        return false;
    const int64_t tiles = kiln_impl_divide_up(w->across.to, widest);
    const double row_weight = w->down.from % w->down.to ? (double)KILN_IMPL_AREA_ROW_WEIGHT : 1;
    const bool halved = w->across.ratio == 2 && w->down.ratio == 2 && kiln_impl_halves_round_up((int)channels);
    kiln_impl_area_job job = {w->views,
                              w->across,
                              w->down,
                              kiln_impl_divisor_of(channels),
                              kiln_impl_divisor_of(w->across.to),
                              kiln_impl_divisor_of(w->down.to),
                              (int32_t)kiln_impl_divide_up(w->across.to, tiles),
                              {1.0 / w->across.from, 1.0 / w->down.from},
                              (float)(row_weight / w->down.to),
                              (float)(1.0 / w->across.to),
                              1 / (float)(w->across.ratio * w->down.ratio * row_weight),
                              halved ? 0.5F : 0};
    const kiln_impl_tiled_launch launch = {kernel,
                                           &job.views,
                                           NULL,
                                           kiln_impl_divide_up(w->across.to, job.cols),
                                           w->down.to,
                                           KILN_IMPL_AREA_THREADS,
                                           (int32_t)(KILN_IMPL_AREA_ROWS_AT + taps * KILN_IMPL_AREA_PITCH),
                                           0};
    kiln_impl_launch_tiles(call, &launch);
    return true;
}

/* `area_kernel` is null for the other methods. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_windowed(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                            kiln_impl_kernel *area_kernel, kiln_impl_method method,
                                                            kiln_type type)
{
    const kiln_mat *src = &call->src[0].mat, *dst = &call->dst[0].mat;
    kiln_impl_check_images(call, type);
    if (kiln_impl_check_overlaps(call) || !kiln_impl_has_elements(call->dst))
        return call->status;
    kiln_impl_windowed_job job;
    memset(&job, 0, sizeof job);
    job.across = kiln_impl_axis_of(method, src->cols, dst->cols);
    job.down = kiln_impl_axis_of(method, src->rows, dst->rows);
    job.view_channels = src->channels;
    if (area_kernel && kiln_impl_launch_area(call, area_kernel, &job, type))
        return call->status;
    for (int first = 0; first < src->channels; first += 4) {
        job.shape = kiln_impl_plan_windows(call, &job, method, type, (int)kiln_impl_min(src->channels - first, 4));
        const kiln_impl_tiled_launch launch = {kernel,
                                               &job.views,
                                               NULL,
                                               kiln_impl_divide_up(dst->cols, job.shape.cols),
                                               kiln_impl_divide_up(dst->rows, job.shape.rows),
                                               KILN_IMPL_WINDOW_THREADS,
                                               kiln_impl_window_memory_of(&job.shape, method, type).end,
                                               (size_t)first * kiln_type_size(type)};
        kiln_impl_launch_tiles(call, &launch);
    }
    return call->status;
}

#endif
