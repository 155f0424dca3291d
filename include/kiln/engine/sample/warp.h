/* Samples a source where a transform or a map says. A thread takes a few rows of one column of a tile, whose results
 * pass through shared memory, to leave as whole vectors. Positions are doubles, the same on every path. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_WARP_H
#define KILN_IMPL_ENGINE_SAMPLE_WARP_H

#include "../../block/row_store.h"
#include "box.h"

/* What a block's first warp finds for the others. Shared memory holds this, the results, and then the box's pixels. */
typedef struct {
    kiln_transform inverse;
    kiln_impl_source_box box;
} kiln_impl_warp_plan;
KILN_IMPL_ASSERT(sizeof(kiln_impl_warp_plan) % KILN_IMPL_VECTOR == 0, "the results are aligned")

/* Bytes between rows of results, with a vector that the row store may read. */
KILN_IMPL_FN int32_t kiln_impl_results_pitch(int32_t channels, kiln_type type)
{
    return KILN_IMPL_WARP_COLS * channels * (int32_t)kiln_type_size(type) + KILN_IMPL_VECTOR;
}

KILN_IMPL_FN int32_t kiln_impl_box_at(kiln_impl_warp_kind kind, int32_t channels, kiln_type type)
{
    return (int32_t)sizeof(kiln_impl_warp_plan) +
           kiln_impl_warp_rows(kind == KILN_IMPL_REMAP, type) * kiln_impl_results_pitch(channels, type);
}

KILN_IMPL_FN bool kiln_impl_has_box(kiln_impl_warp_kind kind, kiln_type type)
{
    return kind != KILN_IMPL_REMAP && type == KILN_UCHAR;
}

#if KILN_IMPL_DEVICE_PASS
typedef struct {
    const kiln_impl_warp_job *job;
    kiln_impl_warp_kind kind;
    kiln_impl_method method;
    kiln_type type;
    uint32_t image;
    kiln_rect tile;
    int32_t x;   /* this thread's column in the tile */
    int32_t row; /* its first row there */
    int32_t end; /* of its rows */
} kiln_impl_warper;

KILN_IMPL_DEVICE double kiln_impl_dot_row(const double *row, double x, double y)
{
    return fma(row[1], y, fma(row[0], x, row[2]));
}

KILN_IMPL_DEVICE kiln_point kiln_impl_transformed(const kiln_transform *t, kiln_impl_warp_kind kind, double x, double y)
{
    kiln_point at = {kiln_impl_dot_row(t->m[0], x, y), kiln_impl_dot_row(t->m[1], x, y)};
    if (kind == KILN_IMPL_PERSPECTIVE) {
        const double scale = 1 / kiln_impl_dot_row(t->m[2], x, y);
        at.x = kiln_impl_product(at.x, scale);
        at.y = kiln_impl_product(at.y, scale);
    }
    return at;
}

/* An image's transform can't be refused from here, so a bad one gives NaN positions. */
KILN_IMPL_DEVICE kiln_transform kiln_impl_load_inverse(const kiln_impl_warper *w)
{
    const char *from = kiln_impl_image_of(&w->job->maps[0], w->image).data;
    kiln_transform t = kiln_transform_affine(0, 0, 0, 0, 0, 0);
    KILN_IMPL_UNROLL
    for (int n = 0; n < 9; n++)
        if (n < w->job->map_channels)
            t.m[n / 3][n % 3] = w->job->float_transforms
                                    ? (double)kiln_impl_float_in(kiln_impl_load_value(from + (ptrdiff_t)4 * n, 4))
                                    : kiln_impl_double_in(kiln_impl_load_value(from + (ptrdiff_t)8 * n, 8));
    t.m[2][2] = w->kind == KILN_IMPL_AFFINE && !kiln_impl_is_affine(&t) ? (double)KILN_IMPL_NAN : t.m[2][2];
    return kiln_transform_invert(t);
}

/* The work of the first warp, whose lanes each take a corner. Where w keeps its sign, the corners bound the tile. */
KILN_IMPL_DEVICE void kiln_impl_plan_tile(const kiln_impl_warper *w, kiln_impl_warp_plan *plan, bool batched)
{
    const kiln_transform inverse = batched ? kiln_impl_load_inverse(w) : w->job->inverse;
    const uint32_t lane = kiln_impl_thread();
    if (batched && lane == 0)
        plan->inverse = inverse;
    if (!kiln_impl_has_box(w->kind, w->type))
        return;
    const double x = w->tile.x + (lane & 1 ? w->tile.width - 1 : 0),
                 y = w->tile.y + (lane & 2 ? w->tile.height - 1 : 0);
    const uint32_t signs = kiln_impl_ballot(kiln_impl_dot_row(inverse.m[2], x, y) > 0);
    const kiln_impl_source_box box =
        kiln_impl_box_around(kiln_impl_transformed(&inverse, w->kind, x, y),
                             (signs == 0 || signs == UINT32_MAX) && w->job->source.pixel_bytes <= 4,
                             fabs(inverse.m[1][0]) > fabs(inverse.m[0][0]) / 2, kiln_impl_tap_count(w->method));
    if (lane == 0)
        plan->box = box;
}

KILN_IMPL_DEVICE const char *kiln_impl_map_entry(const kiln_impl_warper *w, int axis, int32_t x, int32_t y)
{
    const kiln_impl_operand map = kiln_impl_image_of(&w->job->maps[axis], w->image);
    return kiln_impl_byte_at(&map, w->tile.y + y, (int64_t)(w->tile.x + x) * 4 * w->job->map_channels);
}

KILN_IMPL_DEVICE kiln_point kiln_impl_load_position(const char *x, const char *y)
{
    const kiln_point at = {(double)kiln_impl_float_in(kiln_impl_load_value(x, 4)),
                           (double)kiln_impl_float_in(kiln_impl_load_value(y, 4))};
    return at;
}

/* A thread that gathers waits for its map and then for its taps in each row, so both should be in L2 by then. Each
 * thread asks for those of one pixel, and those pixels are spread over the tile. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_tile(const kiln_impl_warper *w, const kiln_transform *inverse,
                                              const char *data)
{
    const kiln_impl_sampled *s = &w->job->source;
    const uint32_t per_row =
        KILN_IMPL_WARP_THREADS / (uint32_t)kiln_impl_warp_rows(w->kind == KILN_IMPL_REMAP, w->type);
    const int32_t y = (int32_t)(kiln_impl_thread() / per_row);
    const int32_t x = (int32_t)(kiln_impl_thread() % per_row * (uint32_t)(w->tile.width - 1) / (per_row - 1));
    kiln_point at = kiln_impl_transformed(inverse, w->kind, w->tile.x + x, w->tile.y + y);
    if (y >= w->tile.height)
        return;
    if (w->kind == KILN_IMPL_REMAP) {
        kiln_impl_prefetch(kiln_impl_map_entry(w, 0, x, y));
        kiln_impl_prefetch(kiln_impl_map_entry(w, 1, x, y));
        at = kiln_impl_load_position(kiln_impl_map_entry(w, 0, x, y), kiln_impl_map_entry(w, 1, x, y));
    }
    if (at.x >= 0 && at.x < s->cols && at.y >= -1 && at.y + 1 < s->rows)
        kiln_impl_prefetch(kiln_impl_pixel_at(s, data, (uint32_t)at.x, (uint32_t)(at.y + 1), s->pixel_bytes));
}

KILN_IMPL_DEVICE char *kiln_impl_results_row(int32_t row, int32_t channels, kiln_type type)
{
    return kiln_impl_shared() + ((int32_t)sizeof(kiln_impl_warp_plan) + row * kiln_impl_results_pitch(channels, type));
}

/* `channels` is a constant. */
KILN_IMPL_DEVICE void kiln_impl_warp_from_box(const kiln_impl_warper *w, const kiln_transform *inverse,
                                              const kiln_impl_source_box *box, int channels)
{
    char *to = kiln_impl_results_row(w->row, channels, w->type) + (ptrdiff_t)(w->x * channels);
    double y = w->tile.y + w->row;
    KILN_IMPL_UNROLL_2
    for (int32_t row = w->row; row < w->end; row++, to += kiln_impl_results_pitch(channels, w->type)) {
        kiln_impl_value pixel[4];
        kiln_impl_sample_box(pixel, kiln_impl_shared() + kiln_impl_box_at(w->kind, channels, w->type), box,
                             kiln_impl_transformed(inverse, w->kind, w->tile.x + w->x, y),
                             w->kind == KILN_IMPL_PERSPECTIVE, kiln_impl_tap_count(w->method), channels);
        KILN_IMPL_UNROLL
        for (int c = 0; c < channels; c++)
            kiln_impl_put_shared(to + c, pixel[c], 1);
        y += 1;
    }
}

/* `channels` is as for kiln_impl_gather(). A part of a pixel goes straight to the destination. */
KILN_IMPL_DEVICE void kiln_impl_warp_by_gathers(const kiln_impl_warper *w, const kiln_transform *inverse,
                                                const char *data, const kiln_impl_operand *dst, int channels)
{
    const kiln_impl_sampled *s = &w->job->source;
    const int size = (int)kiln_type_size(w->type);
    const char *maps[2] = {kiln_impl_map_entry(w, 0, w->x, w->row), kiln_impl_map_entry(w, 1, w->x, w->row)};
    char *to = kiln_impl_results_row(w->row, channels, w->type) + (ptrdiff_t)(w->x * channels * size);
    double y = w->tile.y + w->row;
    KILN_IMPL_NO_UNROLL
    for (int32_t row = w->row; row < w->end; row++, to += kiln_impl_results_pitch(channels, w->type)) {
        kiln_impl_value pixel[4] = {0, 0, 0, 0};
        kiln_point at = kiln_impl_transformed(inverse, w->kind, w->tile.x + w->x, y);
        y += 1;
        if (w->kind == KILN_IMPL_REMAP) {
            at = kiln_impl_load_position(maps[0], maps[1]);
            maps[0] += w->job->maps[0].step;
            maps[1] += w->job->maps[1].step;
        }
        kiln_impl_gather(pixel, s, data, at.x, at.y, kiln_impl_tap_count(w->method), w->type, channels);
        KILN_IMPL_UNROLL
        for (int c = 0; c < 4; c++) {
            if (c < channels)
                kiln_impl_put_shared(to + (ptrdiff_t)c * size, pixel[c], size);
            if (!channels && c < s->channels)
                kiln_impl_store_value(kiln_impl_byte_at(dst, row, w->x * s->pixel_bytes + c * size), pixel[c], size);
        }
    }
}

/* `channels` is as for kiln_impl_gather(). */
KILN_IMPL_DEVICE void kiln_impl_warp_column(const kiln_impl_warper *w, const kiln_transform *inverse,
                                            const kiln_impl_source_box *box, const char *data,
                                            const kiln_impl_operand *dst, int channels)
{
    if (channels && box->groups)
        kiln_impl_warp_from_box(w, inverse, box, channels);
    else
        kiln_impl_warp_by_gathers(w, inverse, data, dst, channels);
}

KILN_IMPL_DEVICE void kiln_impl_warp_tile(const kiln_impl_warper *w, const kiln_transform *inverse,
                                          const kiln_impl_operand *dst)
{
    const kiln_impl_sampled *s = &w->job->source;
    const int32_t channels = s->pixel_bytes / (int32_t)kiln_type_size(w->type);
    const char *data =
        (const char *)kiln_impl_address_opaque((uintptr_t)kiln_impl_image_of(&w->job->views.src, w->image).data);
    kiln_impl_source_box box = {0, 0, 0, 0, 0, 0};
    if (kiln_impl_has_box(w->kind, w->type))
        box = ((const kiln_impl_warp_plan *)(void *)kiln_impl_shared())->box;
    if (box.groups) {
        kiln_impl_stage_box(kiln_impl_shared() + kiln_impl_box_at(w->kind, channels, w->type), &box, s, data);
        kiln_impl_sync_block();
    } else {
        kiln_impl_prefetch_tile(w, inverse, data);
    }
    if (channels == 1)
        kiln_impl_warp_column(w, inverse, &box, data, dst, 1);
    else if (channels == 2)
        kiln_impl_warp_column(w, inverse, &box, data, dst, 2);
    else if (channels == 3)
        kiln_impl_warp_column(w, inverse, &box, data, dst, 3);
    else if (channels == 4)
        kiln_impl_warp_column(w, inverse, &box, data, dst, 4);
    else
        kiln_impl_warp_column(w, inverse, &box, data, dst, 0);
}

KILN_IMPL_DEVICE void kiln_impl_warp(const kiln_impl_warp_job *job, kiln_impl_warp_kind kind, kiln_impl_method method,
                                     kiln_type type, bool batched)
{
    const kiln_impl_tile_index index = kiln_impl_find_tile(&job->views.tiling);
    const int32_t rows = job->tile_rows, each = rows * KILN_IMPL_WARP_COLS / KILN_IMPL_WARP_THREADS;
    const int32_t size = (int32_t)kiln_type_size(type);
    const kiln_rect tile = kiln_impl_pixel_tile(index, KILN_IMPL_WARP_COLS, rows, job->lead, job->cols, job->rows);
    const uint32_t thread = kiln_impl_thread();
    const int32_t x = (int32_t)(thread % KILN_IMPL_WARP_COLS), row = (int32_t)(thread / KILN_IMPL_WARP_COLS) * each;
    const kiln_impl_warper w = {job,  kind,        method,
                                type, index.image, tile,
                                x,    row,         x < tile.width ? kiln_impl_min_int(row + each, tile.height) : 0};
    kiln_impl_warp_plan *plan = (kiln_impl_warp_plan *)(void *)kiln_impl_shared();
    kiln_impl_operand dst = kiln_impl_image_of(&job->views.dst, index.image);
    dst.data = kiln_impl_byte_at(&dst, tile.y, (int64_t)tile.x * job->source.pixel_bytes);

    kiln_impl_await_stream();
    if (kind != KILN_IMPL_REMAP && (batched || kiln_impl_has_box(kind, type))) {
        if (thread < KILN_IMPL_WARP_SIZE)
            kiln_impl_plan_tile(&w, plan, batched);
        kiln_impl_sync_block();
    }
    const kiln_transform inverse = batched && kind != KILN_IMPL_REMAP ? plan->inverse : job->inverse;
    kiln_impl_warp_tile(&w, &inverse, &dst);
    kiln_impl_sync_block();

    const uint32_t per_row = KILN_IMPL_WARP_THREADS / (uint32_t)kiln_impl_warp_rows(kind == KILN_IMPL_REMAP, type);
    const kiln_impl_lanes lanes = {thread % per_row, per_row};
    const int32_t stored = (int32_t)(thread / lanes.count);
    if (stored < tile.height && job->source.channels * size == job->source.pixel_bytes)
        kiln_impl_store_row(kiln_impl_byte_at(&dst, stored, 0),
                            kiln_impl_results_row(stored, job->source.channels, type),
                            (uint32_t)(tile.width * job->source.pixel_bytes), lanes, false, size, 1);
}
#endif

#endif
