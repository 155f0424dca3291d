/* Reads one pixel at any position of a source, under its border. Warps and users' functions share this. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_GATHER_H
#define KILN_IMPL_ENGINE_SAMPLE_GATHER_H

#include "../../block/border.h"
#include "job.h"

#if KILN_IMPL_DEVICE_PASS
/* A position in 65,536ths of a pixel, rounded to nearest. Within 2^35 pixels it is exact; beyond those, and for NaN,
 * it is merely far outside any source. Adding 1.5 x 2^36 leaves it in the low bits of the sum. */
KILN_IMPL_DEVICE int64_t kiln_impl_fixed_position(double position)
{
    const double shift = 103079215104.0;
    return (int64_t)(kiln_impl_bits_of_double(position + shift) - kiln_impl_bits_of_double(shift));
}

/* The pixel at or before a position that isn't NaN, and the rest. One beyond 2^62 is taken as that. */
KILN_IMPL_DEVICE int64_t kiln_impl_split_position(double position, double *fraction)
{
    const double far = 4611686018427387904.0, bounded = position < -far ? -far : position > far ? far : position;
    const double whole = floor(bounded);
    *fraction = bounded - whole;
    return (int64_t)whole;
}

/* -1 stands for the border's value. */
KILN_IMPL_COLD_DEVICE int32_t kiln_impl_far_index(kiln_border_mode mode, int64_t at, int32_t size)
{
    return (int32_t)kiln_impl_index_under(mode, at, size);
}

/* Up to four channels of bytes as a word, from a column and a row that kiln_impl_far_index() gave. */
KILN_IMPL_DEVICE uint32_t kiln_impl_byte_pixel(const kiln_impl_sampled *s, const char *data, int32_t x, int32_t y)
{
    const char *from = data + ((size_t)(uint32_t)y * s->step + (uint32_t)x * (size_t)s->pixel_bytes) * ((x | y) >= 0);
    uint32_t word = 0;
    KILN_IMPL_UNROLL
    for (int c = 0; c < 4; c++)
        word |= (uint32_t)((x | y) >= 0 && c < s->channels ? kiln_impl_load_value(from + c, 1) : s->value[c]) << 8 * c;
    return word;
}

/* Two neighbours' channels in turn, as kiln_impl_blend_bytes() takes them, from two words whose second pixel starts at
 * byte `second`. */
KILN_IMPL_DEVICE void kiln_impl_pair_up(uint32_t *pairs, uint32_t low, uint32_t high, uint32_t second)
{
    pairs[0] = kiln_impl_pick_bytes(low, high, 0x1100 + second * 0x1010);
    pairs[1] = kiln_impl_pick_bytes(low, high, 0x3322 + second * 0x1010);
}

/* Linear interpolation of bytes at any position, as a word. */
KILN_IMPL_COLD_DEVICE uint32_t kiln_impl_linear_bytes_anywhere(const kiln_impl_sampled *s, const char *data, double x,
                                                               double y)
{
    const double position[2] = {x, y};
    int32_t index[2][2];
    uint32_t fractions[2], pairs[2][2];
    kiln_impl_value pixel[4];
    if (x != x || y != y)
        return kiln_impl_byte_pixel(s, data, -1, -1);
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

/* The same, by aligned words where those lie inside the source. */
KILN_IMPL_DEVICE void kiln_impl_gather_bytes(kiln_impl_value *pixel, const kiln_impl_sampled *s, const char *data,
                                             double x, double y, int channels)
{
    const int32_t margin = 3; /* pixels that hold the rest of a word */
    const int64_t across = kiln_impl_fixed_position(x), down = kiln_impl_fixed_position(y);
    const int32_t inner = s->pixel_bytes <= 4 ? kiln_impl_max_int(s->cols - 2 * margin - 1, 0) : 0;
    uint32_t words[2][3] = {{0}}, phases[2], pairs[2][2];
    if ((uint64_t)across - ((uint64_t)margin << 16) >= (uint64_t)inner << 16 || (uint64_t)down >= (uint64_t)(s->rows - 1) << 16) {
        const uint32_t word = kiln_impl_linear_bytes_anywhere(s, data, x, y);
        KILN_IMPL_UNROLL
        for (int c = 0; c < 4; c++)
            pixel[c] = word >> 8 * c & 255;
        return;
    }
    const char *from = data + ((uint32_t)(down >> 16) * s->step + (uint32_t)(across >> 16) * (uint32_t)channels);
    KILN_IMPL_UNROLL
    for (int t = 0; t < 2; t++, from += s->step) {
        phases[t] = (uint32_t)(uintptr_t)from % 4;
        KILN_IMPL_UNROLL
        for (int w = 0; w < 3; w++)
            if (w == 0 || (int)phases[t] + 2 * channels > 4 * w)
                kiln_impl_load(&words[t][w], from - phases[t] + (ptrdiff_t)4 * w, 4);
    }
    KILN_IMPL_UNROLL
    for (int t = 0; t < 2; t++)
        kiln_impl_pair_up(pairs[t], kiln_impl_funnel_shift(words[t][0], words[t][1], 8 * phases[t]),
                          kiln_impl_funnel_shift(words[t][1], words[t][2], 8 * phases[t]), (uint32_t)channels);
    kiln_impl_blend_bytes(pixel, pairs[0], pairs[1], (uint32_t)across & 0xFFFF, (uint32_t)down & 0xFFFF, 4);
}

/* The taps along one axis. An index of -1 stands for the border's value. */
typedef struct {
    int32_t index[4];
    kiln_impl_value weights[4];
} kiln_impl_line_taps;

KILN_IMPL_DEVICE kiln_impl_line_taps kiln_impl_line_taps_at(const kiln_impl_sampled *s, double position, int32_t size,
                                                            int taps, kiln_type type)
{
    kiln_impl_line_taps line = {{0, 0, 0, 0}, {0, 0, 0, 0}};
    const double start = taps == 1 ? position + 0.5 : position, whole = floor(start);
    const int32_t first = kiln_impl_double_to_int(whole), before = taps == 4;
    double fraction = start - whole;
    if (first >= before && first <= size - taps + before && start == start) {
        KILN_IMPL_UNROLL
        for (int t = 0; t < taps; t++)
            line.index[t] = first - before + t;
    } else {
        const int64_t far = kiln_impl_split_position(start == start ? start : 0, &fraction) - before;
        KILN_IMPL_UNROLL
        for (int t = 0; t < taps; t++)
            line.index[t] = start == start ? kiln_impl_far_index(s->mode, far + t, size) : -1;
    }
    if (taps > 1)
        kiln_impl_weigh_taps(line.weights, fraction, taps, type);
    return line;
}

/* One channel, from the rows of its taps. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_gather_channel(const kiln_impl_sampled *s, const char *data,
                                                          const kiln_impl_line_taps *across,
                                                          const kiln_impl_line_taps *down, int channel, int taps,
                                                          kiln_type type)
{
    const int size = (int)kiln_type_size(type);
    const kiln_impl_method method = taps == 1 ? KILN_IMPL_NEAREST : taps == 2 ? KILN_IMPL_LINEAR : KILN_IMPL_CUBIC;
    kiln_impl_value elements[4][4], rows[4] = {0, 0, 0, 0};
    KILN_IMPL_UNROLL
    for (int n = 0; n < taps * taps; n++) {
        const int32_t x = across->index[n % taps], y = down->index[n / taps];
        const uintptr_t row = (uintptr_t)data + (uint32_t)y * s->step + (size_t)(channel * size);
        elements[n / taps][n % taps] =
            (x | y) < 0 ? s->value[channel]
                        : kiln_impl_load_value((const char *)(row + (uint32_t)x * (uint32_t)s->pixel_bytes), size);
    }
    KILN_IMPL_UNROLL
    for (int t = 0; t < taps; t++)
        rows[t] = kiln_impl_taps_across(method, type, across->weights, elements[t]);
    return kiln_impl_taps_down(method, type, down->weights, rows);
}

/* The elements at a position, from one, two or four taps along each axis. */
KILN_IMPL_DEVICE void kiln_impl_gather(kiln_impl_value *pixel, const kiln_impl_sampled *s, const char *data, double x,
                                       double y, int taps, kiln_type type, int channels)
{
    if (taps == 2 && type == KILN_UCHAR) {
        kiln_impl_gather_bytes(pixel, s, data, x, y, channels);
        return;
    }
    const kiln_impl_line_taps across = kiln_impl_line_taps_at(s, x, s->cols, taps, type);
    const kiln_impl_line_taps down = kiln_impl_line_taps_at(s, y, s->rows, taps, type);
    KILN_IMPL_UNROLL
    for (int c = 0; c < 4; c++)
        if (c == 0 || c < channels)
            pixel[c] = kiln_impl_gather_channel(s, data, &across, &down, c, taps, type);
}
#endif

#if KILN_IMPL_HOST_PASS
#include "../../core/check.h"

KILN_IMPL_HOST void kiln_impl_check_sides(kiln_impl_call *call, const kiln_impl_view *view)
{
    kiln_impl_refuse_if(call,
                        kiln_impl_has_elements(view) && (view->mat.rows > KILN_IMPL_SAMPLE_LIMIT ||
                                                         kiln_impl_row_bytes(&view->mat) > KILN_IMPL_SAMPLE_LIMIT),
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
    s->step = m->step;
    s->cols = (int32_t)m->cols;
    s->rows = (int32_t)m->rows;
    s->channels = (int32_t)kiln_impl_min(m->channels, 4);
    s->pixel_bytes = (int32_t)kiln_impl_pixel_bytes(m);
    s->mode = border->mode;
    for (int c = 0; c < 4; c++)
        s->value[c] = kiln_impl_element_bits(border->value.v[c], kiln_impl_read_as(m->type)) &
                      UINT64_MAX >> (64 - 8 * kiln_type_size(m->type));
}
#endif

#endif
