/* Reads one pixel at any position of a source, under its border. Warps and users' functions share this. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_GATHER_H
#define KILN_IMPL_ENGINE_SAMPLE_GATHER_H

#include "../../block/border.h"
#include "job.h"

enum { KILN_IMPL_WORD_MARGIN = 3 }; /* pixels that hold the rest of any aligned word */

/* 1.5 x 2^36. Adding it leaves a position's 65,536ths in the low bits of the sum. */
#define KILN_IMPL_FIXING_SHIFT 103079215104.0

#if KILN_IMPL_DEVICE_PASS
/* A position in 65,536ths of a pixel, rounded to nearest. Within 2^35 pixels it is exact; beyond those, and for NaN,
 * it is merely far outside any source. */
KILN_IMPL_DEVICE int64_t kiln_impl_fixed_position(double position)
{
    return (int64_t)(kiln_impl_bits_of_double(position + KILN_IMPL_FIXING_SHIFT) -
                     kiln_impl_bits_of_double(KILN_IMPL_FIXING_SHIFT));
}

/* The pixel at or before a position that isn't NaN, and the rest. One beyond 2^62 is taken as that. */
KILN_IMPL_DEVICE int64_t kiln_impl_split_position(double position, double *fraction)
{
    const double limit = 4611686018427387904.0, bounded = position < -limit  ? -limit
                                                          : position > limit ? limit
                                                                             : position;
    const double whole = floor(bounded);
    *fraction = bounded - whole;
    return (int64_t)whole;
}

KILN_IMPL_DEVICE const char *kiln_impl_pixel_at(const kiln_impl_sampled *s, const char *data, uint32_t x, uint32_t y,
                                                int pixel_bytes)
{
    return (const char *)((uintptr_t)data + (uint64_t)y * s->step + (uint64_t)x * (uint32_t)pixel_bytes);
}

/* Whether every tap of a position is the border's value. */
KILN_IMPL_DEVICE bool kiln_impl_is_all_border(const kiln_impl_sampled *s, double x, double y)
{
    return s->mode == KILN_BORDER_CONSTANT ? !(x > -2 && x < s->cols + 1 && y > -2 && y < s->rows + 1)
                                           : x != x || y != y;
}

KILN_IMPL_COLD_DEVICE int32_t kiln_impl_outer_index(kiln_border_mode mode, int64_t at, int32_t size)
{
    return (int32_t)kiln_impl_index_under(mode, at, size);
}

/* The row or column that stands in for any other. -1 stands for the border's value. */
KILN_IMPL_DEVICE int32_t kiln_impl_far_index(kiln_border_mode mode, int64_t at, int32_t size)
{
    return (uint64_t)at < (uint64_t)size  ? (int32_t)at
           : mode == KILN_BORDER_CONSTANT ? -1
                                          : kiln_impl_outer_index(mode, at, size);
}

/* The address of a pixel whose column and row that gave. It is always inside the source, so that loads need no branch,
 * and can all be in flight together. */
KILN_IMPL_DEVICE const char *kiln_impl_far_pixel(const kiln_impl_sampled *s, const char *data, int32_t x, int32_t y)
{
    return kiln_impl_pixel_at(s, data, (uint32_t)kiln_impl_max_int(x, 0), (uint32_t)kiln_impl_max_int(y, 0),
                              s->pixel_bytes);
}

/* Up to four channels of bytes as a word, from such a column and row. */
KILN_IMPL_DEVICE uint32_t kiln_impl_byte_pixel(const kiln_impl_sampled *s, const char *data, int32_t x, int32_t y)
{
    const char *from = kiln_impl_far_pixel(s, data, x, y);
    uint32_t bytes[4] = {0, 0, 0, 0};
    KILN_IMPL_UNROLL
    for (int c = 0; c < 4; c++)
        if (c == 0 || c < s->channels)
            kiln_impl_load(&bytes[c], from + c, 1);
    return (x | y) < 0 ? s->byte_values : bytes[0] | bytes[1] << 8 | bytes[2] << 16 | bytes[3] << 24;
}

/* Two neighbours' channels in turn, as kiln_impl_blend_bytes() takes them, from two words whose second pixel starts at
 * byte `second`. */
KILN_IMPL_DEVICE void kiln_impl_pair_up(uint32_t *pairs, uint32_t low, uint32_t high, uint32_t second)
{
    pairs[0] = kiln_impl_pick_bytes(low, high, 0x1100 + second * 0x1010);
    pairs[1] = kiln_impl_pick_bytes(low, high, 0x3322 + second * 0x1010);
}

/* Starts to load two neighbours as the aligned words around them, and gives their phase. */
KILN_IMPL_DEVICE uint32_t kiln_impl_start_pair(uint32_t *words, const char *from, int channels)
{
    const uint32_t phase = (uint32_t)(uintptr_t)from % 4;
    KILN_IMPL_UNROLL
    for (int w = 0; w < 3; w++)
        if (w == 0 || (int)phase + 2 * channels > 4 * w)
            kiln_impl_load(&words[w], (const char *)((uintptr_t)from & ~(uintptr_t)3) + (ptrdiff_t)4 * w, 4);
    return phase;
}

KILN_IMPL_DEVICE void kiln_impl_finish_pair(uint32_t *pairs, const uint32_t *words, uint32_t phase, int channels)
{
    kiln_impl_pair_up(pairs, kiln_impl_funnel_shift(words[0], words[1], 8 * phase),
                      kiln_impl_funnel_shift(words[1], words[2], 8 * phase), (uint32_t)channels);
}

/* Linear interpolation of bytes at any position but NaN, as a word. */
KILN_IMPL_COLD_DEVICE uint32_t kiln_impl_linear_bytes_anywhere(const kiln_impl_sampled *s, const char *data, double x,
                                                               double y)
{
    const double position[2] = {x, y};
    int32_t index[2][2];
    uint32_t fractions[2], pairs[2][2];
    kiln_impl_value pixel[4];
    KILN_IMPL_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        double fraction;
        const int64_t whole = kiln_impl_split_position(position[axis], &fraction);
        const int64_t fixed = kiln_impl_fixed_position(fraction);
        fractions[axis] = (uint32_t)fixed & 0xFFFF;
        KILN_IMPL_UNROLL
        for (int t = 0; t < 2; t++)
            index[axis][t] =
                (int32_t)kiln_impl_index_under(s->mode, whole + (fixed >> 16) + t, axis ? s->rows : s->cols);
    }
    KILN_IMPL_UNROLL
    for (int t = 0; t < 2; t++)
        kiln_impl_pair_up(pairs[t], kiln_impl_byte_pixel(s, data, index[0][0], index[1][t]),
                          kiln_impl_byte_pixel(s, data, index[0][1], index[1][t]), 4);
    kiln_impl_blend_bytes(pixel, pairs[0], pairs[1], fractions[0], fractions[1], 4);
    return (uint32_t)(pixel[0] | pixel[1] << 8 | pixel[2] << 16 | pixel[3] << 24);
}

/* The same, by aligned words where those lie inside the source. `channels` is a constant. */
KILN_IMPL_DEVICE void kiln_impl_gather_bytes(kiln_impl_value *pixel, const kiln_impl_sampled *s, const char *data,
                                             double x, double y, int channels)
{
    const int64_t across = kiln_impl_fixed_position(x), down = kiln_impl_fixed_position(y);
    uint32_t words[2][3] = {{0}}, phases[2], pairs[2][2];
    const uint32_t column = (uint32_t)(across >> 16), row = (uint32_t)(down >> 16);
    if (!channels || (across | down) >> 47 || column - KILN_IMPL_WORD_MARGIN >= s->inner_cols ||
        row >= (uint32_t)s->rows - 1) {
        const uint32_t word =
            kiln_impl_is_all_border(s, x, y) ? s->byte_values : kiln_impl_linear_bytes_anywhere(s, data, x, y);
        KILN_IMPL_UNROLL
        for (int c = 0; c < 4; c++)
            pixel[c] = word >> 8 * c & 255;
        return;
    }
    const char *from = kiln_impl_pixel_at(s, data, column, row, channels);
    KILN_IMPL_UNROLL
    for (int t = 0; t < 2; t++, from += s->step)
        phases[t] = kiln_impl_start_pair(words[t], from, channels);
    KILN_IMPL_UNROLL
    for (int t = 0; t < 2; t++)
        kiln_impl_finish_pair(pairs[t], words[t], phases[t], channels);
    kiln_impl_blend_bytes(pixel, pairs[0], pairs[1], (uint32_t)across & 0xFFFF, (uint32_t)down & 0xFFFF, channels);
}

KILN_IMPL_DEVICE kiln_impl_method kiln_impl_method_of(int taps)
{
    return taps == 1 ? KILN_IMPL_NEAREST : taps == 2 ? KILN_IMPL_LINEAR : KILN_IMPL_CUBIC;
}

/* The taps along one axis, at any position but NaN. An index of -1 stands for the border's value. */
KILN_IMPL_DEVICE void kiln_impl_far_taps(int32_t *index, kiln_impl_value *weights, const kiln_impl_sampled *s,
                                         double position, int32_t size, int taps, kiln_type type)
{
    double fraction;
    const int64_t first = kiln_impl_split_position(taps == 1 ? position + 0.5 : position, &fraction) - (taps == 4);
    KILN_IMPL_UNROLL
    for (int t = 0; t < taps; t++)
        index[t] = kiln_impl_far_index(s->mode, first + t, size);
    kiln_impl_weigh_taps(weights, fraction, taps, type);
}

/* One channel at any position, tap by tap. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_far_channel(const kiln_impl_sampled *s, const char *data, int32_t index[][4],
                                                       kiln_impl_value weights[][4], int channel, int taps,
                                                       kiln_type type)
{
    const int size = (int)kiln_type_size(type);
    const kiln_impl_value outside = size == 8 ? s->value[channel] : (uint32_t)s->value[channel];
    kiln_impl_value elements[4] = {0, 0, 0, 0}, rows[4] = {0, 0, 0, 0};
    KILN_IMPL_UNROLL
    for (int n = 0; n < taps * taps; n++) {
        const int32_t x = index[0][n % taps], y = index[1][n / taps];
        const kiln_impl_value element =
            kiln_impl_load_value(kiln_impl_far_pixel(s, data + (ptrdiff_t)channel * size, x, y), size);
        elements[n % taps] = (x | y) < 0 ? outside : element;
        if (n % taps == taps - 1)
            rows[n / taps] = kiln_impl_taps_across(kiln_impl_method_of(taps), type, weights[0], elements);
    }
    return kiln_impl_taps_down(kiln_impl_method_of(taps), type, weights[1], rows);
}

/* The elements at any position. Its channels are a loop, to keep the code short and its registers few. */
KILN_IMPL_DEVICE void kiln_impl_gather_anywhere(kiln_impl_value *pixel, const kiln_impl_sampled *s, const char *data,
                                                double x, double y, int taps, kiln_type type)
{
    int32_t index[2][4];
    kiln_impl_value weights[2][4];
    KILN_IMPL_UNROLL
    for (int c = 0; c < 4; c++)
        pixel[c] = type == KILN_DOUBLE ? s->value[c] : (uint32_t)s->value[c];
    if (kiln_impl_is_all_border(s, x, y))
        return;
    kiln_impl_far_taps(index[0], weights[0], s, x, s->cols, taps, type);
    kiln_impl_far_taps(index[1], weights[1], s, y, s->rows, taps, type);
    KILN_IMPL_NO_UNROLL
    for (int channel = 0; channel < s->channels; channel++) {
        const kiln_impl_value element = kiln_impl_far_channel(s, data, index, weights, channel, taps, type);
        KILN_IMPL_UNROLL
        for (int c = 0; c < 4; c++)
            pixel[c] = c == channel ? element : pixel[c];
    }
}

/* Taps that are all present, in the source or in shared memory. Only the first three members aren't constants. */
typedef struct {
    const char *first;
    uint32_t step;
    bool whole; /* pixels are aligned to their size, or to a vector if they are larger */
    bool shared;
    int pixel_bytes;
    int taps; /* along each axis */
    kiln_type type;
    int channels;
} kiln_impl_tap_grid;

/* Loads up to four taps from number `start` on, by channel and then by tap. */
KILN_IMPL_DEVICE void kiln_impl_load_taps(kiln_impl_value elements[][4], const kiln_impl_tap_grid *g, int start,
                                          bool whole)
{
    const int size = (int)kiln_type_size(g->type), piece = whole ? kiln_impl_access_size(g->pixel_bytes) : size;
    KILN_IMPL_UNROLL
    for (int n = 0; n < (g->taps == 1 ? 1 : 4); n++) {
        const char *from =
            g->first + (size_t)((start + n) / g->taps) * g->step + (ptrdiff_t)(n % g->taps) * g->pixel_bytes;
        uint32_t words[8] = {0};
        if (g->shared)
            kiln_impl_load_shared(words, from, piece);
        else if (piece > size)
            kiln_impl_load_pieces(words, from, g->pixel_bytes, piece);
        KILN_IMPL_UNROLL
        for (int c = 0; c < g->channels; c++)
            elements[c][n] = piece == size ? kiln_impl_load_value(from + (ptrdiff_t)c * size, size)
                                           : kiln_impl_value_at(words, c, size);
    }
}

/* The elements at a position that is `across` and `down` past the pixel before it. */
KILN_IMPL_DEVICE void kiln_impl_blend_grid(kiln_impl_value *pixel, const kiln_impl_tap_grid *g, double across,
                                           double down)
{
    const kiln_impl_method method = kiln_impl_method_of(g->taps);
    const int together = g->taps == 2 ? 2 : 1; /* rows */
    kiln_impl_value weights[2][4], rows[4][4] = {{0}};
    kiln_impl_weigh_taps(weights[0], across, g->taps, g->type);
    kiln_impl_weigh_taps(weights[1], down, g->taps, g->type);
    KILN_IMPL_UNROLL
    for (int row = 0; row < g->taps; row += together) {
        kiln_impl_value elements[4][4] = {{0}};
        if (g->pixel_bytes % 3 && g->pixel_bytes > (int)kiln_type_size(g->type) && g->whole)
            kiln_impl_load_taps(elements, g, row * g->taps, true);
        else
            kiln_impl_load_taps(elements, g, row * g->taps, false);
        KILN_IMPL_UNROLL
        for (int n = 0; n < together * g->channels; n++)
            rows[n / together][row + n % together] = kiln_impl_taps_across(
                method, g->type, weights[0], elements[n / together] + (ptrdiff_t)(n % together) * 2);
    }
    KILN_IMPL_UNROLL
    for (int c = 0; c < g->channels; c++)
        pixel[c] = kiln_impl_taps_down(method, g->type, weights[1], rows[c]);
}

/* The elements at a position, from one, two or four taps along each axis. The source's channels are the constant
 * `channels`; or that is 0, and they are a part of a wider pixel. */
KILN_IMPL_DEVICE void kiln_impl_gather(kiln_impl_value *pixel, const kiln_impl_sampled *s, const char *data, double x,
                                       double y, int taps, kiln_type type, int channels)
{
    if (taps == 2 && type == KILN_UCHAR) {
        kiln_impl_gather_bytes(pixel, s, data, x, y, channels);
        return;
    }
    const double left = floor(taps == 1 ? x + 0.5 : x), top = floor(taps == 1 ? y + 0.5 : y), before = taps == 4;
    const int pixel_bytes = channels * (int)kiln_type_size(type);
    if (!(channels && left >= before && top >= before && left <= s->cols - taps + before &&
          top <= s->rows - taps + before)) {
        kiln_impl_gather_anywhere(pixel, s, data, x, y, taps, type);
        return;
    }
    const kiln_impl_tap_grid grid = {
        kiln_impl_pixel_at(s, data, (uint32_t)left - (taps == 4), (uint32_t)top - (taps == 4), pixel_bytes),
        s->step,
        s->whole,
        false,
        pixel_bytes,
        taps,
        type,
        channels};
    kiln_impl_blend_grid(pixel, &grid, x - left, y - top);
}
#endif

#if KILN_IMPL_HOST_PASS
#include "../../core/check.h"

KILN_IMPL_HOST void kiln_impl_check_sides(kiln_impl_call *call, const kiln_impl_view *view)
{
    kiln_impl_refuse_if(
        call,
        kiln_impl_has_elements(view) &&
            (view->mat.rows > KILN_IMPL_SAMPLE_LIMIT ||
             (view->mat.rows > 1 ? view->mat.step : kiln_impl_row_bytes(&view->mat)) > KILN_IMPL_SAMPLE_LIMIT),
        view->argument, KILN_TOO_LARGE);
}

/* Checks what sampling asks of a source that has passed kiln_impl_check(), and of its border. */
KILN_IMPL_SHARED_HOST void kiln_impl_plan_sampled(kiln_impl_sampled *s, kiln_impl_call *call,
                                                  const kiln_impl_view *view, const kiln_border *border)
{
    const kiln_mat *m = &view->mat;
    kiln_impl_check_sides(call, view);
    kiln_impl_refuse_if(call, kiln_impl_is_empty(m) && kiln_impl_has_elements(call->dst), view->argument, KILN_EMPTY);
    kiln_impl_refuse_if(call, (unsigned)border->mode > KILN_BORDER_REFLECT_101, KILN_ARG_BORDER, KILN_BAD_VALUE);
    kiln_impl_check_scalar(call, &border->value, m->channels);
    if (call->status)
        return;
    s->step = (uint32_t)m->step;
    s->cols = (int32_t)m->cols;
    s->rows = (int32_t)m->rows;
    s->channels = (int32_t)kiln_impl_min(m->channels, 4);
    s->pixel_bytes = (int32_t)kiln_impl_pixel_bytes(m);
    s->inner_cols =
        s->pixel_bytes <= 4 ? (uint32_t)kiln_impl_max(m->cols - 1 - (int64_t)2 * KILN_IMPL_WORD_MARGIN, 0) : 0;
    s->whole = ((uintptr_t)m->data | m->step | kiln_impl_operand_of(view).stride) %
                   (size_t)kiln_impl_access_size(s->pixel_bytes) ==
               0;
    s->mode = border->mode;
    s->byte_values = 0;
    for (int c = 0; c < 4; c++) {
        s->value[c] = kiln_impl_element_bits(border->value.v[c], kiln_impl_read_as(m->type)) &
                      UINT64_MAX >> (64 - 8 * kiln_type_size(m->type));
        s->byte_values |= (uint32_t)(s->value[c] & 255) << 8 * c;
    }
}
#endif

#endif
