/* The source pixels that a tile of a warp of bytes reads, staged in shared memory as one word each, with their
 * border in place. Sampling then needs no test and no unaligned load. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_BOX_H
#define KILN_IMPL_ENGINE_SAMPLE_BOX_H

#include "gather.h"

typedef struct {
    int32_t x;      /* of its first pixel in the source */
    int32_t y;      /* likewise */
    int32_t groups; /* of four pixels, in a row; 0 if the tile has no box that fits */
    int32_t rows;
    int32_t pitch;    /* words between rows */
    uint32_t inverse; /* 2^16 / groups, rounded up */
} kiln_impl_source_box;

#if KILN_IMPL_DEVICE_PASS
/* The box around the positions of a warp's lanes, if all of those are `usable`. A pitch of whole banks has no conflicts
 * for lanes that run along a row, and an odd number of groups has the fewest for those that run `steeply`. */
KILN_IMPL_DEVICE kiln_impl_source_box kiln_impl_box_around(kiln_point at, bool usable, bool steeply, int taps)
{
    const int32_t bias = 1 << 30, side = 256;
    const bool in_range = usable && fabs(at.x) < bias - 2 && fabs(at.y) < bias - 2;
    const int64_t reach =
        256 + (taps == 4 ? 1 << 16 : 0); /* for the rounding of the positions between, and outer taps */
    const int64_t slack = kiln_impl_thread() & 4 ? reach : -reach;
    const uint32_t x = (uint32_t)((in_range ? (kiln_impl_fixed_position(at.x) + slack) >> 16 : 0) + bias);
    const uint32_t y = (uint32_t)((in_range ? (kiln_impl_fixed_position(at.y) + slack) >> 16 : 0) + bias);
    const uint32_t left = kiln_impl_warp_min(x) & ~3U, top = kiln_impl_warp_min(y);
    const uint32_t cols = ~kiln_impl_warp_min(~x) - left + 2, rows = ~kiln_impl_warp_min(~y) - top + 2;
    kiln_impl_source_box box = {(int32_t)left - bias, (int32_t)top - bias, 0, (int32_t)rows, 0, 0};
    if (kiln_impl_warp_any(!in_range) || cols > (uint32_t)side || rows > (uint32_t)side)
        return box;
    const int32_t groups = (int32_t)(cols + 3) / 4, banks = (4 * groups + 31) & ~31;
    box.pitch = steeply || banks * box.rows > KILN_IMPL_WARP_BOX ? 4 * (groups | 1) : banks;
    box.groups = box.pitch * box.rows <= KILN_IMPL_WARP_BOX ? groups : 0;
    box.inverse = 0xFFFF / (uint32_t)groups + 1;
    return box;
}

/* Stages the groups that are outside the source, or whose columns aren't from `first` to `last`. Neighbouring threads
 * take neighbouring rows, so that they share a side's work. */
KILN_IMPL_DEVICE void kiln_impl_stage_edges(char *shared, const kiln_impl_source_box *box, const kiln_impl_sampled *s,
                                            const char *data, int32_t first, int32_t last)
{
    const uint32_t rows = (uint32_t)box->rows, inverse = 0xFFFFF / rows + 1;
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = kiln_impl_thread(); n < rows * (uint32_t)box->groups; n += KILN_IMPL_WARP_THREADS) {
        const int32_t group = (int32_t)(n * inverse >> 20), row = (int32_t)n - group * box->rows;
        const int32_t x = box->x + 4 * group, y = box->y + row;
        const bool inside = (uint32_t)y < (uint32_t)s->rows;
        uint32_t pixels[4] = {s->byte_values, s->byte_values, s->byte_values, s->byte_values};
        if (inside && x >= first && x <= last)
            continue;
        if (s->mode != KILN_BORDER_CONSTANT || (inside && x > -4 && x < s->cols)) {
            int32_t index[5];
            KILN_IMPL_UNROLL
            for (int k = 0; k < 5; k++)
                index[k] = kiln_impl_far_index(s->mode, k < 4 ? x + k : y, k < 4 ? s->cols : s->rows);
            KILN_IMPL_UNROLL
            for (int k = 0; k < 4; k++)
                pixels[k] = kiln_impl_byte_pixel(s, data, index[k], index[4]);
        }
        kiln_impl_store_shared(shared + (ptrdiff_t)(4 * (row * box->pitch + 4 * group)), pixels, KILN_IMPL_VECTOR);
    }
}

/* From the aligned words around four pixels to a word for each. */
KILN_IMPL_DEVICE void kiln_impl_widen_group(uint32_t *pixels, uint32_t *words, uint32_t phase, int channels)
{
    KILN_IMPL_UNROLL
    for (int w = 0; w < channels; w++)
        words[w] = kiln_impl_funnel_shift(words[w], words[w + 1], 8 * phase);
    KILN_IMPL_UNROLL
    for (int k = 0; k < 4; k++)
        pixels[k] =
            kiln_impl_funnel_shift(words[k * channels / 4], words[k * channels / 4 + 1], (uint32_t)(8 * k * channels));
}

/* Stages one column of groups, in every `pass`th row from `row` on, where its words lie inside the source's rows. Past
 * the last row it loads that one again, which takes less than a branch. */
KILN_IMPL_DEVICE void kiln_impl_stage_inner(char *column, const kiln_impl_source_box *box, const kiln_impl_sampled *s,
                                            const char *first, int32_t row, int32_t pass, int channels)
{
    const int32_t last = kiln_impl_min_int(box->rows, s->rows - box->y) - 1;
    KILN_IMPL_NO_UNROLL
    for (; row <= last; row += KILN_IMPL_WARP_BOX_DEPTH * pass) {
        uint32_t words[KILN_IMPL_WARP_BOX_DEPTH][6] = {{0}}, phases[KILN_IMPL_WARP_BOX_DEPTH];
        KILN_IMPL_UNROLL
        for (int d = 0; d < KILN_IMPL_WARP_BOX_DEPTH; d++) {
            const uintptr_t from = (uintptr_t)kiln_impl_pixel_at(
                s, first, 0, (uint32_t)(box->y + kiln_impl_min_int(row + d * pass, last)), 0);
            phases[d] = (uint32_t)from % 4;
            KILN_IMPL_UNROLL
            for (int w = 0; w <= channels; w++)
                if (w < channels || phases[d])
                    kiln_impl_load(&words[d][w], (const char *)(from & ~(uintptr_t)3) + (ptrdiff_t)4 * w, 4);
        }
        KILN_IMPL_UNROLL
        for (int d = 0; d < KILN_IMPL_WARP_BOX_DEPTH; d++) {
            uint32_t pixels[4];
            kiln_impl_widen_group(pixels, words[d], phases[d], channels);
            if (row + d * pass <= last)
                kiln_impl_store_shared(column + (ptrdiff_t)(4 * (row + d * pass) * box->pitch), pixels,
                                       KILN_IMPL_VECTOR);
        }
    }
}

/* The box is ready after a barrier. */
KILN_IMPL_DEVICE void kiln_impl_stage_box(char *shared, const kiln_impl_source_box *box, const kiln_impl_sampled *s,
                                          const char *data)
{
    const int32_t first = (int32_t)(kiln_impl_thread() * box->inverse >> 16);
    const int32_t group = (int32_t)kiln_impl_thread() - first * box->groups, x = box->x + 4 * group;
    const int32_t pass = (int32_t)(KILN_IMPL_WARP_THREADS * box->inverse >> 16);
    const int32_t margin = ((uintptr_t)data | s->step) % 4 ? KILN_IMPL_WORD_MARGIN : 0;
    const int32_t last = s->cols - 4 - margin, top = first + kiln_impl_max_int(-box->y, 0);
    char *column = shared + (ptrdiff_t)(KILN_IMPL_VECTOR * group);
    if (box->x < margin || box->x + 4 * (box->groups - 1) > last || box->y < 0 || box->rows > s->rows - box->y)
        kiln_impl_stage_edges(shared, box, s, data, margin, last);
    if (first >= pass || x < margin || x > last)
        return;
    if (s->channels == 1)
        kiln_impl_stage_inner(column, box, s, data + x, top, pass, 1);
    else if (s->channels == 2)
        kiln_impl_stage_inner(column, box, s, data + (ptrdiff_t)2 * x, top, pass, 2);
    else if (s->channels == 3)
        kiln_impl_stage_inner(column, box, s, data + (ptrdiff_t)3 * x, top, pass, 3);
    else
        kiln_impl_stage_inner(column, box, s, data + (ptrdiff_t)4 * x, top, pass, 4);
}

/* In a nearly singular perspective, rounding can put a position outside the box, so its address is `clamped`. */
KILN_IMPL_DEVICE void kiln_impl_sample_box_linear(kiln_impl_value *pixel, const char *shared,
                                                  const kiln_impl_source_box *box, kiln_point at, bool clamped,
                                                  int channels)
{
    const uint32_t x = (uint32_t)kiln_impl_bits_of_double(at.x + (KILN_IMPL_FIXING_SHIFT - box->x));
    const uint32_t y = (uint32_t)kiln_impl_bits_of_double(at.y + (KILN_IMPL_FIXING_SHIFT - box->y));
    const uint32_t pitch = 4 * (uint32_t)box->pitch, last = (uint32_t)(box->rows - 1) * pitch - 8;
    const uint32_t offset = kiln_impl_add_pair(0, pitch << 16 | 4, kiln_impl_pick_bytes(x, y, 0x62), false);
    const char *from = shared + (clamped && offset > last ? last : offset);
    uint32_t pairs[2][2];
    KILN_IMPL_UNROLL
    for (int t = 0; t < 2; t++, from += pitch)
        kiln_impl_pair_up(pairs[t], (uint32_t)kiln_impl_get_shared(from, 4),
                          (uint32_t)kiln_impl_get_shared(from + 4, 4), 4);
    kiln_impl_blend_bytes(pixel, pairs[0], pairs[1], x & 0xFFFF, y & 0xFFFF, channels);
}

/* The same with any number of taps. */
KILN_IMPL_DEVICE void kiln_impl_sample_box(kiln_impl_value *pixel, const char *shared, const kiln_impl_source_box *box,
                                           kiln_point at, bool clamped, int taps, int channels)
{
    if (taps == 2) {
        kiln_impl_sample_box_linear(pixel, shared, box, at, clamped, channels);
        return;
    }
    const double left = floor(taps == 1 ? at.x + 0.5 : at.x), top = floor(taps == 1 ? at.y + 0.5 : at.y);
    const uint32_t pitch = (uint32_t)box->pitch, last = (uint32_t)(box->rows - taps + 1) * pitch - (uint32_t)taps;
    const uint32_t x = (uint32_t)kiln_impl_double_to_int(left) - (uint32_t)(box->x + (taps == 4));
    const uint32_t word = x + pitch * ((uint32_t)kiln_impl_double_to_int(top) - (uint32_t)(box->y + (taps == 4)));
    const kiln_impl_tap_grid grid = {shared + (size_t)(4 * (clamped && word > last ? last : word)),
                                     4 * pitch,
                                     true,
                                     true,
                                     4,
                                     taps,
                                     KILN_UCHAR,
                                     channels};
    kiln_impl_blend_grid(pixel, &grid, at.x - left, at.y - top);
}
#endif

#endif
