/* The arithmetic of filters that take in a window one tap at a time, written once for every type. A filter is a
 * constant in its kernel, so the compiler keeps only its branches. */
#ifndef KILN_IMPL_CORE_FILTER_H
#define KILN_IMPL_CORE_FILTER_H

#include <math.h>

#include "rank.h"

typedef enum {
    KILN_IMPL_PRODUCTS,    /* any weights; a tap of weight 0 doesn't count */
    KILN_IMPL_BLUR,        /* weights that add up to 1, given halved so that no sum overflows */
    KILN_IMPL_FIXED_BLUR,  /* bytes, with weights in 256ths */
    KILN_IMPL_EXACT_MEAN,  /* integers, with weights of 1 */
    KILN_IMPL_DIFFERENCES, /* whole weights that add up to 0 */
    KILN_IMPL_DEVIATION,   /* no weights: the standard deviation */
    KILN_IMPL_LEAST,       /* no weights: the least tap */
    KILN_IMPL_LEAST_LANES  /* the same for the lanes of core/rank.h */
} kiln_impl_filter_kind;

typedef struct {
    kiln_impl_filter_kind kind;
    kiln_type from;
    kiln_type to;
} kiln_impl_filter;

KILN_IMPL_FN kiln_impl_filter kiln_impl_filter_of(kiln_impl_filter_kind kind, kiln_type from, kiln_type to)
{
    const kiln_impl_filter filter = {kind, from, to};
    return filter;
}

/* The type of weights and sums: int, float or double. */
KILN_IMPL_FN kiln_type kiln_impl_sum_type(kiln_impl_filter f)
{
    const bool whole =
        f.kind == KILN_IMPL_FIXED_BLUR || f.kind == KILN_IMPL_EXACT_MEAN || f.kind == KILN_IMPL_DIFFERENCES;
    if (f.kind >= KILN_IMPL_LEAST)
        return kiln_impl_is_integer(f.from) ? KILN_INT : f.from;
    if (whole && kiln_impl_is_narrow(f.from))
        return KILN_INT;
    return kiln_impl_works_wide(f.from) || kiln_impl_works_wide(f.to) ? KILN_DOUBLE : KILN_FLOAT;
}

KILN_IMPL_FN int kiln_impl_sum_bytes(kiln_impl_filter f)
{
    return kiln_impl_sum_type(f) == KILN_DOUBLE ? 8 : 4;
}

#if KILN_IMPL_DEVICE_PASS
/* The nearest element of one of the seven types to that of another. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_value_as(kiln_impl_value value, kiln_type from, kiln_type to)
{
    const bool extends = from == KILN_SCHAR || from == KILN_SHORT;
    const int32_t whole = extends               ? kiln_impl_extend((uint32_t)value, 0, (int)kiln_type_size(from), true)
                          : from == KILN_FLOAT  ? kiln_impl_float_to_int(kiln_impl_float_in(value))
                          : from == KILN_DOUBLE ? kiln_impl_double_to_int(kiln_impl_double_in(value))
                                                : (int32_t)(uint32_t)value;
    if (from == to)
        return value;
    if (kiln_impl_is_integer(to))
        return (uint32_t)kiln_impl_clamp(whole, to);
    if (to == KILN_FLOAT)
        return kiln_impl_bits_of(from == KILN_DOUBLE ? (float)kiln_impl_double_in(value)
                                                     : kiln_impl_float_of_int(whole));
    return kiln_impl_bits_of_double(from == KILN_FLOAT ? (double)kiln_impl_float_in(value) : (double)whole);
}

/* a * b + c in a sum type, rounded once. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_times_plus(kiln_impl_value a, kiln_impl_value b, kiln_impl_value c,
                                                      kiln_type type)
{
    if (type == KILN_INT)
        return (uint32_t)((uint32_t)a * (uint32_t)b + (uint32_t)c);
    if (type == KILN_FLOAT)
        return kiln_impl_bits_of(fmaf(kiln_impl_float_in(a), kiln_impl_float_in(b), kiln_impl_float_in(c)));
    return kiln_impl_bits_of_double(fma(kiln_impl_double_in(a), kiln_impl_double_in(b), kiln_impl_double_in(c)));
}

/* a - b in float or double. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_real_gap(kiln_impl_value a, kiln_impl_value b, kiln_type type)
{
    return type == KILN_FLOAT ? kiln_impl_bits_of(kiln_impl_float_in(a) - kiln_impl_float_in(b))
                              : kiln_impl_bits_of_double(kiln_impl_double_in(a) - kiln_impl_double_in(b));
}

KILN_IMPL_DEVICE bool kiln_impl_is_finite_sum(kiln_impl_value value, kiln_type type)
{
    return type == KILN_FLOAT ? ((uint32_t)value >> 23 & 0xFF) != 0xFF : (value >> 52 & 0x7FF) != 0x7FF;
}

/* Whether a filter sums its taps' differences from one of them, so that a flat window gives exactly 0. */
KILN_IMPL_DEVICE bool kiln_impl_has_base(kiln_impl_filter f)
{
    return f.kind == KILN_IMPL_DIFFERENCES && !kiln_impl_is_integer(f.from);
}

/* Whether taps of weight 0 must be left out, since they may be NaN or infinite. */
KILN_IMPL_DEVICE bool kiln_impl_skips_zeros(kiln_impl_filter f)
{
    return (f.kind == KILN_IMPL_PRODUCTS || f.kind == KILN_IMPL_DIFFERENCES) && !kiln_impl_is_integer(f.from);
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_empty_sum(kiln_impl_filter f)
{
    if (f.kind >= KILN_IMPL_LEAST)
        return kiln_impl_greatest_lanes(f.kind == KILN_IMPL_LEAST ? kiln_impl_sum_type(f) : f.from);
    return 0;
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_take_tap(kiln_impl_value sum, kiln_impl_value weight, kiln_impl_value tap,
                                                    kiln_impl_value base, kiln_impl_filter f)
{
    const kiln_type type = kiln_impl_sum_type(f);
    if (f.kind >= KILN_IMPL_LEAST)
        return kiln_impl_extreme_lanes(sum, tap, f.kind == KILN_IMPL_LEAST ? type : f.from, true);
    return kiln_impl_times_plus(weight, kiln_impl_has_base(f) ? kiln_impl_real_gap(tap, base, type) : tap, sum, type);
}

/* Ends one pass of a blur. Rounded weights don't add up to exactly 1, so a sum that is within the pass's rounding
 * error of its first tap becomes that tap, which keeps flat images flat. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_end_blur(kiln_impl_value halved, kiln_impl_value first, int32_t taps,
                                                    kiln_type type)
{
    if (type == KILN_FLOAT) {
        const float sum = kiln_impl_float_in(halved), tap = kiln_impl_float_in(first), steps = (float)(taps + 2);
        const float error = fmaf(fabsf(tap), steps * 5.9604645e-8F, steps * 1.4012985e-45F);
        return kiln_impl_bits_of(fabsf(fmaf(sum, 2, -tap)) < error ? tap : sum + sum);
    }
    const double sum = kiln_impl_double_in(halved), tap = kiln_impl_double_in(first), steps = taps + 2;
    const double error = fma(fabs(tap), steps * 1.1102230246251565e-16, steps * 4.9406564584124654e-324);
    return kiln_impl_bits_of_double(fabs(fma(sum, 2.0, -tap)) < error ? tap : sum + sum);
}

typedef struct {
    kiln_impl_value mean;
    kiln_impl_value variance;
} kiln_impl_moments;

/* From the sums of some values and of their squares, and one over their count. The values are gaps from one of them,
 * so that little cancels. */
KILN_IMPL_DEVICE kiln_impl_moments kiln_impl_moments_of(kiln_impl_value sum, kiln_impl_value squares, double inverse,
                                                        kiln_type type)
{
    const kiln_impl_value share = kiln_impl_working(inverse, type), mean = kiln_impl_times_plus(sum, share, 0, type);
    const kiln_impl_value spread = kiln_impl_times_plus(mean ^ kiln_impl_order_flip(type), sum, squares, type);
    const kiln_impl_moments moments = {mean, kiln_impl_times_plus(spread, share, 0, type)};
    return moments;
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_deviation_of(kiln_impl_value variance, kiln_type type)
{
    const float narrow = kiln_impl_float_in(variance);
    const double wide = kiln_impl_double_in(variance);
    return type == KILN_FLOAT ? kiln_impl_bits_of(kiln_impl_root_float(narrow < 0 ? 0 : narrow))
                              : kiln_impl_bits_of_double(sqrt(wide < 0 ? 0 : wide));
}

/* Halfway between two reals, which is exact if they are equal. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_halfway(kiln_impl_value a, kiln_impl_value b, kiln_type type)
{
    const kiln_impl_value one_half = kiln_impl_working(0.5, type);
    return kiln_impl_times_plus(one_half, a, kiln_impl_times_plus(one_half, b, 0, type), type);
}

/* A pyramid's taps under the weights 1 4 6 4 1. An int is their sum, and a real their mean. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_binomial(const kiln_impl_value *taps, kiln_type type)
{
    if (type == KILN_INT)
        return (uint32_t)((uint32_t)taps[0] + (uint32_t)taps[4] + 4 * ((uint32_t)taps[1] + (uint32_t)taps[3]) +
                          6 * (uint32_t)taps[2]);
    const kiln_impl_value outer = kiln_impl_halfway(kiln_impl_halfway(taps[0], taps[4], type), taps[2], type);
    return kiln_impl_halfway(kiln_impl_halfway(outer, taps[2], type), kiln_impl_halfway(taps[1], taps[3], type), type);
}

/* The same on an image with zeros between its pixels, where three taps have 1 6 1, or at an `odd` place 0 4 4. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_half_binomial(const kiln_impl_value *taps, bool odd, kiln_type type)
{
    const kiln_impl_value other = odd ? taps[2] : taps[1];
    if (type == KILN_INT)
        return (uint32_t)((uint32_t)(odd ? taps[2] : taps[0]) + (uint32_t)taps[2] + 4 * (uint32_t)taps[1] +
                          2 * (uint32_t)other);
    const kiln_impl_value outer = kiln_impl_halfway(kiln_impl_halfway(taps[0], taps[2], type), taps[1], type);
    return kiln_impl_halfway(taps[1], odd ? other : outer, type);
}

/* The element for those both ways, whose weights add up to 2^bits. An integer's halves go up. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_pyramid_element(kiln_impl_value value, int bits, kiln_type type)
{
    if (kiln_impl_is_narrow(type))
        return (uint32_t)((int32_t)((uint32_t)value + (1U << (bits - 1))) >> bits);
    return type == KILN_INT ? (uint32_t)kiln_impl_double_to_int(kiln_impl_double_in(value) + 1.0 / 1024) : value;
}

/* 2 to the power of minus x squared, or 0 if that is tiny or NaN. It is the same on every card and on the host. */
KILN_IMPL_DEVICE float kiln_impl_bell(float x)
{
    const float magic = 12582912.0F, shifted = fmaf(-x, x, magic), f = fmaf(-x, x, magic - shifted);
    const float tail = fmaf(fmaf(fmaf(1.5403530e-4F, f, 1.3333558e-3F), f, 9.6181291e-3F), f, 5.5504109e-2F);
    const float power = fmaf(fmaf(fmaf(tail, f, 0.24022651F), f, 0.69314718F), f, 1); /* Taylor's series for 2^f */
    return x < 10 ? kiln_impl_float_of(kiln_impl_bits_of(power) + (kiln_impl_bits_of(shifted) << 23)) : 0;
}

/* The element for a whole window's sum. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_element_of_sum(kiln_impl_value sum, const kiln_impl_divisor *area,
                                                          kiln_impl_filter f)
{
    if (f.kind == KILN_IMPL_FIXED_BLUR)
        return ((uint32_t)sum + 0x8000) >> 16;
    if (f.kind != KILN_IMPL_EXACT_MEAN)
        return kiln_impl_value_as(sum, kiln_impl_sum_type(f), f.to);
    if (f.from == KILN_INT)
        return (uint32_t)kiln_impl_double_to_int(kiln_impl_double_in(sum) / area->value);
    const uint32_t lowest = (uint32_t)kiln_impl_lowest(f.from); /* even, so that it moves no tie */
    const uint32_t raised = (uint32_t)sum - lowest * area->value + area->value / 2,
                   mean = kiln_impl_divide(raised, area);
    const bool tie = area->value % 2 == 0 && mean * area->value == raised;
    return (uint32_t)((tie ? mean & ~1U : mean) + lowest);
}
#endif

#endif
