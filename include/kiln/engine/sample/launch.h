/* The sampling engine's host side: checks a resize or a warp, picks its tiles, and launches them. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_LAUNCH_H
#define KILN_IMPL_ENGINE_SAMPLE_LAUNCH_H

#include "../../core/launch.h"
#include "area.h"
#include "resize.h"
#include "shrink.h"
#include "warp.h"
#include "window.h"

/* Checks the first source and the destination, which may differ in rows and columns alone. */
KILN_IMPL_SHARED_HOST void kiln_impl_check_images(kiln_impl_call *call, kiln_type type)
{
    const kiln_impl_view *src = call->src, *dst = call->dst;
    kiln_impl_check(call, src, type);
    kiln_impl_check(call, dst, type);
    kiln_impl_check_size(call, dst, src->images, dst->mat.rows, dst->mat.cols, src->mat.channels);
    kiln_impl_check_sides(call, src);
    kiln_impl_check_sides(call, dst);
    kiln_impl_refuse_if(call, kiln_impl_has_elements(dst) && !kiln_impl_has_elements(src), KILN_ARG_SRC, KILN_EMPTY);
}

/* Cuts each image into tiles, and gives how many images one launch takes. */
KILN_IMPL_HOST int64_t kiln_impl_plan_tiles(kiln_impl_tiling *tiling, kiln_impl_call *call, int64_t across,
                                            int64_t down)
{
    kiln_impl_refuse_if(call, across * down > INT32_MAX, KILN_ARG_DST, KILN_TOO_LARGE);
    tiling->across = kiln_impl_divisor_of(across);
    tiling->down = kiln_impl_divisor_of(down);
    return kiln_impl_max(KILN_IMPL_SLICE / (across * down), 1);
}

typedef struct {
    kiln_impl_kernel *kernel;
    kiln_impl_sample_views *job;
    kiln_impl_operand *maps; /* the job's two, which move from image to image with its views; or null */
    int64_t across;          /* tiles */
    int64_t down;            /* tiles */
    uint32_t threads;
    int32_t shared_bytes;
    size_t offset; /* bytes from a pixel's start to the launch's first channel */
} kiln_impl_tiled_launch;

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_tiles(kiln_impl_call *call, const kiln_impl_tiled_launch *l)
{
    const int64_t images = call->dst[0].images, most = kiln_impl_plan_tiles(&l->job->tiling, call, l->across, l->down);
    for (int64_t image = 0; image < images; image += most) {
        const int64_t count = kiln_impl_min(images - image, most);
        l->job->src = kiln_impl_operand_at(call->src, image, 0, 0);
        l->job->dst = kiln_impl_operand_at(call->dst, image, 0, 0);
        l->job->src.data += l->offset;
        l->job->dst.data += l->offset;
        for (int i = 0; l->maps && i < 2; i++)
            l->maps[i].data = (char *)((uintptr_t)l->maps[i].data + (size_t)image * l->maps[i].stride);
        kiln_impl_launch_kernel(call, l->kernel, l->job, count * l->across * l->down, 1, l->threads,
                                (uint32_t)l->shared_bytes);
        for (int i = 0; l->maps && i < 2; i++)
            l->maps[i].data = (char *)((uintptr_t)l->maps[i].data - (size_t)image * l->maps[i].stride);
    }
    return call->status;
}

/* The rows of a tile, up to `rows`, with which each multiprocessor gets `blocks` or just under. */
KILN_IMPL_HOST int64_t kiln_impl_rows_to_fill(kiln_impl_call *call, int64_t rows, int64_t across, int64_t blocks)
{
    const double all = (double)call->dst[0].mat.rows * (double)across * (double)call->dst[0].images;
    return (int64_t)fmax(
        fmin((double)rows, ceil(all / (double)(blocks * kiln_impl_device_facts(call).multiprocessors))), 1);
}

/* The most source pixels that the taps of `count` neighbours span. Linear bytes round their positions to float. */
KILN_IMPL_HOST int64_t kiln_impl_taps_span(const kiln_impl_axis *axis, int64_t count, int taps)
{
    return (int64_t)((double)(count - 1) * axis->ratio) + taps + 2 + (axis->from >> 22);
}

/* Pixels by which the first tile starts before the row, so that the others start at sectors. */
KILN_IMPL_HOST int32_t kiln_impl_tile_lead(const kiln_mat *dst)
{
    for (int32_t lead = 0; lead < KILN_IMPL_SECTOR && dst->step % KILN_IMPL_VECTOR == 0; lead++)
        if (((uintptr_t)dst->data - (size_t)lead * kiln_impl_pixel_bytes(dst)) % KILN_IMPL_SECTOR == 0)
            return lead;
    return 0;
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
    const int64_t pixel = (int64_t)kiln_impl_pixel_bytes(src);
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
    const int64_t widest =
        (int64_t)((double)((KILN_IMPL_AREA_SPAN - (int)KILN_IMPL_VECTOR) / pixel - 2) / w->across.ratio);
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

/* Two maps of one channel, or one of two and then an empty view. */
KILN_IMPL_HOST void kiln_impl_plan_maps(kiln_impl_warp_job *job, kiln_impl_call *call)
{
    const kiln_impl_view *dst = call->dst, *maps = call->src + 1;
    job->map_channels = maps[0].mat.channels == 2 && !kiln_impl_has_elements(maps + 1) ? 2 : 1;
    for (int i = 0; i < 2; i++) {
        const kiln_impl_view *map = maps + (job->map_channels == 1 ? i : 0);
        if (map == maps + i) {
            kiln_impl_check(call, map, KILN_FLOAT);
            kiln_impl_check_size(call, map, dst->images, dst->mat.rows, dst->mat.cols, job->map_channels);
        }
        job->maps[i] = kiln_impl_operand_of(map);
        job->maps[i].data = (char *)((uintptr_t)job->maps[i].data + (map == maps + i ? 0 : sizeof(float)));
    }
}

/* A row of floats or doubles for each image. */
KILN_IMPL_HOST void kiln_impl_plan_transforms(kiln_impl_warp_job *job, kiln_impl_call *call, kiln_impl_warp_kind kind)
{
    kiln_impl_view *view = call->src + 1;
    view->argument = KILN_ARG_TRANSFORM;
    job->float_transforms = view->mat.type == KILN_FLOAT;
    job->map_channels = kind == KILN_IMPL_AFFINE && view->mat.cols == 6 ? 6 : 9;
    kiln_impl_check_matrix(call, view, job->float_transforms ? KILN_FLOAT : KILN_DOUBLE, call->dst[0].images,
                           job->map_channels, 1);
    job->maps[0] = kiln_impl_operand_of(view);
    job->maps[0].stride = view->mat.step;
}

/* Gives the tiles across. */
KILN_IMPL_HOST int64_t kiln_impl_plan_warp_tiles(kiln_impl_warp_job *job, kiln_impl_call *call,
                                                 kiln_impl_warp_kind kind, kiln_type type)
{
    const kiln_mat *dst = &call->dst[0].mat;
    job->cols = (int32_t)dst->cols;
    job->rows = (int32_t)dst->rows;
    job->lead = kiln_impl_tile_lead(dst);
    const int64_t across = kiln_impl_divide_up(dst->cols + job->lead, KILN_IMPL_WARP_COLS);
    const int64_t rows =
        kiln_impl_rows_to_fill(call, kiln_impl_warp_rows(kind == KILN_IMPL_REMAP, type), across, KILN_IMPL_WARP_FILL);
    job->tile_rows = KILN_IMPL_WARP_THREADS / KILN_IMPL_WARP_COLS;
    while (job->tile_rows < rows)
        job->tile_rows *= 2;
    return across;
}

/* `transform` is null for maps, and for a batch's transforms, which are the call's later sources. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_warp(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                        kiln_impl_warp_kind kind, kiln_type type,
                                                        const kiln_transform *transform, const kiln_border *border)
{
    const kiln_mat *dst = &call->dst[0].mat;
    kiln_impl_warp_job job;
    memset(&job, 0, sizeof job);
    kiln_impl_check_images(call, type);
    kiln_impl_plan_sampled(&job.source, call, call->src, border);
    if (kind == KILN_IMPL_REMAP) {
        kiln_impl_plan_maps(&job, call);
    } else if (!transform) {
        kiln_impl_plan_transforms(&job, call, kind);
    } else {
        job.inverse = kiln_transform_invert(*transform);
        kiln_impl_refuse_if(call, !kiln_impl_is_finite(job.inverse.m[0][0]), KILN_ARG_TRANSFORM, KILN_SINGULAR);
        kiln_impl_refuse_if(call, kind == KILN_IMPL_AFFINE && !kiln_impl_is_affine(transform), KILN_ARG_TRANSFORM,
                            KILN_NOT_AFFINE);
    }
    if (kiln_impl_check_overlaps(call) || !kiln_impl_has_elements(call->dst))
        return call->status;
    const int64_t across = kiln_impl_plan_warp_tiles(&job, call, kind, type);
    for (int first = 0; first < dst->channels; first += 4) {
        job.source.channels = (int32_t)kiln_impl_min(dst->channels - first, 4);
        const int32_t box = kiln_impl_has_box(kind, type) ? 4 * KILN_IMPL_WARP_BOX : 0;
        const kiln_impl_tiled_launch launch = {kernel,
                                               &job.views,
                                               job.maps,
                                               across,
                                               kiln_impl_divide_up(dst->rows, job.tile_rows),
                                               KILN_IMPL_WARP_THREADS,
                                               kiln_impl_box_at(kind, job.source.channels, type) + box,
                                               (size_t)first * kiln_type_size(type)};
        kiln_impl_launch_tiles(call, &launch);
    }
    return call->status;
}

#endif
