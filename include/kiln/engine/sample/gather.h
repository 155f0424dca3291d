/* Reads one pixel at any position of a source, under its border. Warps and users' functions share this. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_GATHER_H
#define KILN_IMPL_ENGINE_SAMPLE_GATHER_H

#include "source.h"
#include "taps.h"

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

#endif
