/* Resizing along one axis: which source pixels a destination pixel reads, and with what weights. On bytes these give
 * OpenCV's and Pillow's results bit for bit, so every product that those round is a kiln_impl_product(). */
#ifndef KILN_IMPL_CORE_RESAMPLE_H
#define KILN_IMPL_CORE_RESAMPLE_H

#include <math.h>

#include "blend.h"
#include "integer.h"

/* The first four read a fixed number of taps. The others read a window that grows with the ratio. */
typedef enum {
    KILN_IMPL_NEAREST,
    KILN_IMPL_NEAREST_CENTERED,
    KILN_IMPL_LINEAR,
    KILN_IMPL_CUBIC,
    KILN_IMPL_AREA,
    KILN_IMPL_LINEAR_ANTIALIASED,
    KILN_IMPL_CUBIC_ANTIALIASED
} kiln_impl_method;

enum { KILN_IMPL_LINEAR_BITS = 11, KILN_IMPL_WINDOW_BITS = 22 }; /* of the fraction in a weight for bytes */

typedef struct {
    int32_t from; /* source pixels */
    int32_t to;   /* destination pixels */
    double ratio; /* from / to, rounded as the method's own library does */
} kiln_impl_axis;

/* The source pixels that a destination pixel reads, all inside the source. */
typedef struct {
    int32_t first;
    int32_t end;
    double total; /* of the kernel's values there */
} kiln_impl_window;

KILN_IMPL_FN kiln_impl_axis kiln_impl_axis_of(kiln_impl_method method, int64_t from, int64_t to)
{
    const double ratio = method >= KILN_IMPL_AREA ? (double)from / (double)to : 1 / ((double)to / (double)from);
    const kiln_impl_axis axis = {(int32_t)from, (int32_t)to, ratio};
    return axis;
}

KILN_IMPL_FN int kiln_impl_tap_count(kiln_impl_method method)
{
    return method == KILN_IMPL_CUBIC ? 4 : method == KILN_IMPL_LINEAR ? 2 : 1;
}

/* Half a window's width, in source pixels. */
KILN_IMPL_FN double kiln_impl_radius(kiln_impl_method method, const kiln_impl_axis *axis)
{
    const double stretch = axis->ratio > 1 ? axis->ratio : 1;
    return method == KILN_IMPL_AREA ? axis->ratio / 2 : method == KILN_IMPL_CUBIC_ANTIALIASED ? 2 * stretch : stretch;
}

/* No window has more taps. */
KILN_IMPL_FN int32_t kiln_impl_most_taps(kiln_impl_method method, const kiln_impl_axis *axis)
{
    if (method == KILN_IMPL_AREA && axis->from % axis->to == 0)
        return axis->from / axis->to;
    return (int32_t)kiln_impl_min((int64_t)(2 * kiln_impl_radius(method, axis)) + 2, axis->from);
}

/* Whether the mean of 2x2 bytes rounds a half up, as in OpenCV's own path for that, and not to even. */
KILN_IMPL_FN bool kiln_impl_halves_round_up(int channels)
{
    return channels != 2 && channels <= 4;
}

#if KILN_IMPL_DEVICE_PASS
typedef struct {
    int32_t first;              /* the first tap's pixel, which like the others may be outside the source */
    kiln_impl_value weights[4]; /* in the working type, or in fixed point for linear bytes */
} kiln_impl_taps;

KILN_IMPL_DEVICE int32_t kiln_impl_inside(int32_t at, int32_t size)
{
    const int32_t raised = at < 0 ? 0 : at;
    return raised < size ? raised : size - 1;
}

KILN_IMPL_DEVICE bool kiln_impl_is_fixed_point(kiln_impl_method method, kiln_type type)
{
    return type == KILN_UCHAR && method != KILN_IMPL_CUBIC;
}

KILN_IMPL_DEVICE kiln_impl_taps kiln_impl_taps_of(kiln_impl_method method, kiln_type type, const kiln_impl_axis *axis,
                                                  int32_t x, bool across)
{
    const double position = kiln_impl_product(x + 0.5, axis->ratio) - 0.5;
    kiln_impl_taps taps = {0, {0, 0, 0, 0}};
    if (method == KILN_IMPL_NEAREST) {
        taps.first = (int32_t)(x * axis->ratio);
    } else if (method == KILN_IMPL_NEAREST_CENTERED) {
        taps.first = (int32_t)((2 * (uint64_t)x + 1) * (uint32_t)axis->from / (2 * (uint64_t)axis->to));
    } else if (kiln_impl_is_fixed_point(method, type)) {
        const float rounded = (float)position, whole = floorf(rounded), one = 1 << KILN_IMPL_LINEAR_BITS;
        taps.first = (int32_t)whole;
        const float fraction = across && (taps.first < 0 || taps.first >= axis->from - 1) ? 0 : rounded - whole;
        taps.weights[0] = (uint32_t)kiln_impl_float_to_int((1 - fraction) * one);
        taps.weights[1] = (uint32_t)kiln_impl_float_to_int(fraction * one);
    } else {
        const double whole = floor(position);
        taps.first = (int32_t)whole - (method == KILN_IMPL_CUBIC);
        kiln_impl_weigh_taps(taps.weights, position - whole, kiln_impl_tap_count(method), type);
    }
    return taps;
}

/* The pass across, from elements. An opaque sum keeps nvcc from doing its products in 64 bits. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_taps_across(kiln_impl_method method, kiln_type type,
                                                       const kiln_impl_value *weights, const kiln_impl_value *elements)
{
    const int count = kiln_impl_tap_count(method);
    kiln_impl_value taps[4] = {0, 0, 0, 0};
    if (count == 1)
        return elements[0];
    if (kiln_impl_is_fixed_point(method, type))
        return kiln_impl_word_opaque((uint32_t)weights[0] * (uint32_t)elements[0] +
                                     (uint32_t)weights[1] * (uint32_t)elements[1]) >>
               4;
    KILN_IMPL_UNROLL
    for (int t = 0; t < count; t++)
        taps[t] = kiln_impl_to_working(elements[t], type);
    return kiln_impl_blend_taps(weights, taps, count, type);
}

/* The same for linear bytes, from two weights of 16 bits, and the lower or the `upper` two bytes of a word. */
KILN_IMPL_DEVICE uint32_t kiln_impl_pair_across(uint32_t weights, uint32_t bytes, bool upper)
{
    return kiln_impl_add_pair(0, weights, bytes, upper) >> 4;
}

/* The pass down, from the results of that one to an element. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_taps_down(kiln_impl_method method, kiln_type type,
                                                     const kiln_impl_value *weights, const kiln_impl_value *rows)
{
    const int count = kiln_impl_tap_count(method);
    if (count == 1)
        return rows[0];
    if (kiln_impl_is_fixed_point(method, type))
        return (((uint32_t)weights[0] * (uint32_t)rows[0] >> 16) +
                (((uint32_t)weights[1] * (uint32_t)rows[1] + (2 << 16)) >> 16)) >>
               2;
    return kiln_impl_to_element(kiln_impl_blend_taps(weights, rows, count, type), type);
}

/* The same for four linear bytes, which share their shifts and sums, into one word. */
KILN_IMPL_DEVICE uint32_t kiln_impl_four_bytes_down(const kiln_impl_value *weights, kiln_impl_value rows[][4])
{
    uint32_t upper[4], lower[4], sums[2];
    KILN_IMPL_UNROLL
    for (int k = 0; k < 4; k++) {
        upper[k] = (uint32_t)weights[0] * (uint32_t)rows[k][0];
        lower[k] = (uint32_t)weights[1] * (uint32_t)rows[k][1];
    }
    KILN_IMPL_UNROLL
    for (int k = 0; k < 2; k++)
        sums[k] = (kiln_impl_pick_bytes(upper[k], upper[k + 2], 0x7632) +
                   kiln_impl_pick_bytes(lower[k], lower[k + 2], 0x7632) + 0x20002) *
                  64;
    return kiln_impl_pick_bytes(sums[0], sums[1], 0x7351);
}

/* The triangle, or Keys' kernel with a = -0.5, at source pixel j for destination pixel x. */
KILN_IMPL_DEVICE double kiln_impl_kernel_at(kiln_impl_method method, const kiln_impl_axis *axis, int32_t x, int32_t j)
{
    const double center = kiln_impl_product(x + 0.5, axis->ratio), shrink = axis->ratio > 1 ? 1 / axis->ratio : 1;
    const double d = fabs(kiln_impl_product(j - center + 0.5, shrink));
    if (method == KILN_IMPL_LINEAR_ANTIALIASED)
        return d < 1 ? 1 - d : 0;
    if (d < 1)
        return kiln_impl_product(kiln_impl_product(kiln_impl_product(1.5, d) - 2.5, d), d) + 1;
    return d < 2 ? kiln_impl_product(kiln_impl_product(kiln_impl_product(d - 5, d) + 8, d) - 4, -0.5) : 0;
}

KILN_IMPL_DEVICE kiln_impl_window kiln_impl_window_of(kiln_impl_method method, const kiln_impl_axis *axis, int32_t x)
{
    const double center = kiln_impl_product(x + 0.5, axis->ratio), radius = kiln_impl_radius(method, axis);
    kiln_impl_window window = {0, 0, 0};
    if (method == KILN_IMPL_AREA) {
        window.first = (int32_t)((uint64_t)x * (uint32_t)axis->from / (uint32_t)axis->to);
        window.end = (int32_t)((((uint64_t)x + 1) * (uint32_t)axis->from - 1) / (uint32_t)axis->to + 1);
        return window;
    }
    window.first = (int32_t)kiln_impl_max((int64_t)(center - radius + 0.5), 0);
    window.end = (int32_t)kiln_impl_min((int64_t)(center + radius + 0.5), axis->from);
    KILN_IMPL_NO_UNROLL
    for (int32_t j = window.first; j < window.end; j++)
        window.total += kiln_impl_kernel_at(method, axis, x, j);
    return window;
}

/* What the weights of an area add up to, for bytes. Under a whole ratio each is 1, and the sum is exact. */
KILN_IMPL_DEVICE int32_t kiln_impl_area_total(const kiln_impl_axis *axis)
{
    const bool whole = axis->ratio < 1 << KILN_IMPL_WINDOW_BITS && axis->ratio == floor(axis->ratio);
    return whole ? (int32_t)axis->ratio : 1 << KILN_IMPL_WINDOW_BITS;
}

/* The weight of source pixel j in the window of destination pixel x: in fixed point for bytes, or the working type. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_window_weight(kiln_impl_method method, kiln_type type,
                                                         const kiln_impl_axis *axis, int32_t x,
                                                         const kiln_impl_window *window, int32_t j)
{
    if (method == KILN_IMPL_AREA) {
        /* In units of which the window has `from`, and a source pixel `to`. */
        const int64_t start = (int64_t)j * axis->to - (int64_t)x * axis->from;
        const double low = (int32_t)kiln_impl_max(start, 0),
                     high = (int32_t)kiln_impl_min(start + axis->to, axis->from);
        const double unit = (type == KILN_UCHAR ? kiln_impl_area_total(axis) : 1) / (double)axis->from;
        return type == KILN_UCHAR
                   ? (uint32_t)(kiln_impl_double_to_int(high * unit) - kiln_impl_double_to_int(low * unit))
                   : kiln_impl_working((high - low) * unit, type);
    }
    const double weight = kiln_impl_kernel_at(method, axis, x, j) / window->total;
    return type == KILN_UCHAR ? (uint32_t)(int32_t)(weight * (1 << KILN_IMPL_WINDOW_BITS) + (weight < 0 ? -0.5 : 0.5))
                              : kiln_impl_working(weight, type);
}

/* The byte that an antialiased pass gives. */
KILN_IMPL_DEVICE uint32_t kiln_impl_window_byte(uint32_t sum)
{
    return (uint32_t)kiln_impl_clamp_byte((int32_t)(sum + (1 << (KILN_IMPL_WINDOW_BITS - 1))) >> KILN_IMPL_WINDOW_BITS);
}

/* The mean of an area of bytes. OpenCV multiplies by a float. */
KILN_IMPL_DEVICE uint32_t kiln_impl_area_byte(uint64_t sum, int32_t across, int32_t down, int channels)
{
    if (across == 2 && down == 2 && kiln_impl_halves_round_up(channels))
        return ((uint32_t)sum + 2) >> 2;
    return (uint32_t)kiln_impl_float_to_int((float)sum * kiln_impl_divide_floats(1, (float)across * (float)down));
}
#endif

#endif
