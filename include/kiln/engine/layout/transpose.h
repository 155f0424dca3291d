/* The kernel that transposes.
 *
 * A block loads a skewed tile of the source. Then each thread gathers four units from a column of it, and stores them
 * as one aligned word of a destination row. A pixel is a run-time number of units.
 *
 * Where destination rows are out of phase with the tiles, a tile also reads a few rows above it, its halo. It then
 * takes over the sector that it shares with the tile above, and every store but a row's first and last is whole. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_TRANSPOSE_H
#define KILN_IMPL_ENGINE_LAYOUT_TRANSPOSE_H

#include "job.h"

typedef struct {
    int64_t x; /* its first pixel in the source, below the halo */
    int64_t y;
    int width;  /* in pixels */
    int height; /* without the halo */
    int halo;   /* rows above y */
    int pixel;  /* bytes */
    char *dst;  /* the destination's image */
    kiln_impl_tile tile;
} kiln_impl_transpose_tile;

/* The block's tile, or its mirror image across the diagonal. */
KILN_IMPL_DEVICE kiln_impl_transpose_tile kiln_impl_find_transpose_tile(const kiln_impl_transpose_job *job,
                                                                        uint32_t image, uint32_t across, uint32_t down,
                                                                        bool mirrored, int unit)
{
    kiln_impl_transpose_tile t;
    t.x = (int64_t)(mirrored ? down : across) * job->tile_cols;
    t.y = (int64_t)(mirrored ? across : down) * job->tile_rows;
    t.width = (int)kiln_impl_min(job->cols - t.x, job->tile_cols);
    t.height = (int)kiln_impl_min(job->rows - t.y, job->tile_rows);
    t.halo = t.y ? job->halo : 0;
    t.pixel = (int)job->units.value * unit;
    t.dst = job->dst.data + image * job->dst.stride;
    const int beyond = job->dense && t.y > t.halo && t.y + t.height < job->rows ? KILN_IMPL_VECTOR : 0;
    const kiln_impl_tile tile = {
        {kiln_impl_byte_at(&job->src, t.y - t.halo, t.x * t.pixel) + image * job->src.stride, job->src.step, 0},
        (uint32_t)(t.halo + t.height),
        t.width * t.pixel,
        (int)kiln_impl_min(t.x * t.pixel + beyond, KILN_IMPL_VECTOR),
        (int)kiln_impl_min((job->cols - t.x - t.width) * t.pixel + beyond, KILN_IMPL_VECTOR),
        kiln_impl_shared() + (mirrored ? job->mirror : 0),
        job->vectors.value,
        unit,
        true};
    t.tile = tile;
    return t;
}

/* The offset in shared memory of unit n of the tile's first column, counted down from its first row below the halo. */
KILN_IMPL_DEVICE uint32_t kiln_impl_unit_offset(const kiln_impl_transpose_job *job, const kiln_impl_transpose_tile *t,
                                                int n)
{
    const uint32_t from_top = (uint32_t)(n + t->halo * (int)job->units.value);
    const uint32_t row = kiln_impl_divide(from_top, &job->units);
    return (uint32_t)kiln_impl_row_offset(&t->tile, row, kiln_impl_row_phase(&t->tile, row)) +
           (from_top - row * job->units.value) * (uint32_t)t->tile.unit;
}

KILN_IMPL_DEVICE void kiln_impl_gather_word(uint32_t *words, const kiln_impl_transpose_tile *t, int x,
                                            const uint32_t *offsets)
{
    KILN_IMPL_UNROLL
    for (int k = 0; k < 4; k++) {
        uint32_t value = 0;
        kiln_impl_load_shared(&value, t->tile.shared + (ptrdiff_t)(x * t->pixel) + offsets[k], t->tile.unit);
        kiln_impl_set_piece(words, k, t->tile.unit, value);
    }
}

/* Writes the word at `to`, and the one at the same place in each of the thread's later rows. */
KILN_IMPL_DEVICE void kiln_impl_write_words(const kiln_impl_transpose_job *job, const kiln_impl_transpose_tile *t,
                                            uintptr_t to, const uint32_t *offsets, const bool *owned)
{
    const int first_x = (int)(kiln_impl_thread() >> job->lane_bits);
    const int x_step = KILN_IMPL_TRANSPOSE_THREADS >> job->lane_bits;
    if (owned[0] && owned[3]) {
        KILN_IMPL_UNROLL_4
        for (int x = first_x; x < t->width; x += x_step, to += (size_t)x_step * job->dst.step) {
            uint32_t words[4] = {0};
            kiln_impl_gather_word(words, t, x, offsets);
            kiln_impl_store((char *)to, words, 4 * t->tile.unit);
        }
        return;
    }
    KILN_IMPL_NO_UNROLL
    for (int x = first_x; x < t->width; x += x_step, to += (size_t)x_step * job->dst.step) {
        uint32_t words[4] = {0};
        kiln_impl_gather_word(words, t, x, offsets);
        KILN_IMPL_UNROLL
        for (int k = 0; k < 4; k++)
            if (owned[k])
                kiln_impl_store_piece((char *)to, words, k, t->tile.unit);
    }
}

/* A thread writes the same word of several destination rows. Those rows have one phase, so it works out once where the
 * word's units are. */
KILN_IMPL_DEVICE void kiln_impl_write_transposed(const kiln_impl_transpose_job *job, const kiln_impl_transpose_tile *t)
{
    const int lanes = 1 << job->lane_bits, lane = (int)kiln_impl_thread() & (lanes - 1), unit = t->tile.unit;
    const int first_x = (int)(kiln_impl_thread() >> job->lane_bits);
    if (first_x >= t->width)
        return;
    const uintptr_t first_row =
        (uintptr_t)t->dst + (size_t)(t->x + first_x) * job->dst.step + (size_t)(t->y * t->pixel);
    const int phase = (int)((uint32_t)first_row & job->align_mask) / unit;
    const bool halo_below = job->halo && t->y + t->height < job->rows;
    const int begin = t->halo ? -phase : 0, end = t->height * (int)job->units.value - (halo_below ? phase : 0);

    KILN_IMPL_NO_UNROLL
    for (int n = 4 * lane - phase; n < end; n += 4 * lanes) {
        uint32_t offsets[4];
        bool owned[4];
        KILN_IMPL_UNROLL
        for (int k = 0; k < 4; k++) {
            owned[k] = n + k >= begin && n + k < end;
            offsets[k] = kiln_impl_unit_offset(job, t, owned[k] ? n + k : 0);
        }
        kiln_impl_write_words(job, t, first_row + (size_t)((ptrdiff_t)n * unit), offsets, owned);
    }
}

/* In place, a block on or above the diagonal reads both its tile and the mirror tile before it writes either. */
KILN_IMPL_DEVICE void kiln_impl_transpose(const kiln_impl_transpose_job *job, int unit, bool batched)
{
    const uint32_t image = batched ? kiln_impl_divide(kiln_impl_block(), &job->image_tiles) : 0;
    const uint32_t number = kiln_impl_block() - image * job->image_tiles.value;
    const uint32_t across = kiln_impl_divide(number, &job->tiles_down), down = number - across * job->tiles_down.value;
    const kiln_impl_lanes lanes = {kiln_impl_thread(), KILN_IMPL_TRANSPOSE_THREADS};
    kiln_impl_await_stream();
    if (job->mirror && down > across)
        return;

    const int count = job->mirror && down != across ? 2 : 1;
    KILN_IMPL_NO_UNROLL
    for (int i = 0; i < count; i++) {
        const kiln_impl_transpose_tile t = kiln_impl_find_transpose_tile(job, image, across, down, i == 1, unit);
        kiln_impl_load_tile(&t.tile, lanes, kiln_impl_divide(lanes.index, &job->vectors), job->pass);
    }
    kiln_impl_sync_block();
    KILN_IMPL_NO_UNROLL
    for (int i = 0; i < count; i++) {
        const kiln_impl_transpose_tile t = kiln_impl_find_transpose_tile(job, image, across, down, i == 1, unit);
        kiln_impl_write_transposed(job, &t);
    }
}

#endif
