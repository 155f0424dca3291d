/* The kinds of accumulator that reductions keep, as engine/reduce/bind.h describes them. An accumulator is made of
 * 64-bit cells.
 *
 * Integers are summed exactly: while narrow, in as few bits as the engine's limit on a thread's items allows, and once
 * widened in 128. Reals are summed in double. */
#ifndef KILN_IMPL_OPS_ACCUMULATORS_H
#define KILN_IMPL_OPS_ACCUMULATORS_H

#include "../engine/reduce/bind.h"

/* clang-format off */
#define KILN_IMPL_SUMS(X) \
    X(4, kiln_impl_add_term, kiln_impl_unchanged, NULL, kiln_impl_widen_sum, kiln_impl_merge_sums)
#define KILN_IMPL_ABS_SUMS(X) \
    X(4, kiln_impl_add_abs, kiln_impl_unchanged, NULL, kiln_impl_widen_sum, kiln_impl_merge_sums)
#define KILN_IMPL_SQUARES(X) \
    X(4, kiln_impl_add_square, kiln_impl_unchanged, NULL, kiln_impl_unchanged, kiln_impl_merge_sums)
#define KILN_IMPL_NONZEROS(X) \
    X(2, kiln_impl_add_nonzero, kiln_impl_unchanged, NULL, kiln_impl_unchanged, kiln_impl_merge_counts)
#define KILN_IMPL_PEAK(X) \
    X(4, kiln_impl_add_peak, kiln_impl_unchanged, NULL, kiln_impl_widen_peak, kiln_impl_merge_peaks)
#define KILN_IMPL_MIN(X) \
    X(2, kiln_impl_add_min, kiln_impl_start_min, NULL, kiln_impl_unchanged, kiln_impl_merge_min)
#define KILN_IMPL_MAX(X) \
    X(2, kiln_impl_add_max, kiln_impl_start_max, NULL, kiln_impl_unchanged, kiln_impl_merge_max)
#define KILN_IMPL_EXTREMES(X) \
    X(4, kiln_impl_add_extremes, kiln_impl_start_extremes, NULL, kiln_impl_unchanged, kiln_impl_merge_extremes)
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
#include "../core/wide.h"

KILN_IMPL_DEVICE uint64_t kiln_impl_whole_cell(const kiln_impl_accumulator *t, ptrdiff_t i)
{
    uint64_t bits;
    memcpy(&bits, t->words + 2 * i, sizeof bits);
    return bits;
}

KILN_IMPL_DEVICE void kiln_impl_set_whole_cell(kiln_impl_accumulator *t, ptrdiff_t i, uint64_t bits)
{
    memcpy(t->words + 2 * i, &bits, sizeof bits);
}

KILN_IMPL_DEVICE double kiln_impl_real_cell(const kiln_impl_accumulator *t, int i)
{
    return kiln_impl_get_double(t->words, i);
}

KILN_IMPL_DEVICE void kiln_impl_set_real_cell(kiln_impl_accumulator *t, int i, double value)
{
    kiln_impl_set_whole_cell(t, i, kiln_impl_bits_of_double(value));
}

/* Cells i and i + 1. */
KILN_IMPL_DEVICE kiln_impl_wide kiln_impl_wide_cell(const kiln_impl_accumulator *t, int i)
{
    const kiln_impl_wide wide = {kiln_impl_whole_cell(t, i), kiln_impl_whole_cell(t, i + 1)};
    return wide;
}

KILN_IMPL_DEVICE void kiln_impl_set_wide_cell(kiln_impl_accumulator *t, int i, kiln_impl_wide wide)
{
    kiln_impl_set_whole_cell(t, i, wide.low);
    kiln_impl_set_whole_cell(t, i + 1, wide.high);
}

KILN_IMPL_DEVICE void kiln_impl_add_wide(kiln_impl_accumulator *t, int i, kiln_impl_wide term)
{
    kiln_impl_set_wide_cell(t, i, kiln_impl_wide_plus(kiln_impl_wide_cell(t, i), term));
}

/* Sums, from cell 0. */

KILN_IMPL_DEVICE void kiln_impl_add_term(kiln_impl_accumulator *t, kiln_impl_number n, kiln_type type)
{
    if (kiln_impl_is_narrow(type))
        t->words[0] += (uint32_t)n.i;
    else if (type == KILN_INT)
        kiln_impl_set_whole_cell(t, 0, kiln_impl_whole_cell(t, 0) + (uint64_t)n.i);
    else
        kiln_impl_set_real_cell(t, 0, kiln_impl_real_cell(t, 0) + kiln_impl_as_double(n));
}

/* The absolute value. An element of an unsigned type, whose width is odd, is its own. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_abs_of(kiln_impl_number n, kiln_type type)
{
    return (type == KILN_UCHAR || type == KILN_USHORT) && n.bits % 8 == 1 ? n : kiln_impl_absolute(n);
}

KILN_IMPL_DEVICE void kiln_impl_add_abs(kiln_impl_accumulator *t, kiln_impl_number n, kiln_type type)
{
    kiln_impl_add_term(t, kiln_impl_abs_of(n, type), type);
}

KILN_IMPL_DEVICE void kiln_impl_widen_sum(kiln_impl_accumulator *t, kiln_type type)
{
    if (kiln_impl_is_integer(type))
        kiln_impl_set_wide_cell(
            t, 0, kiln_impl_wide_of(type == KILN_INT ? (int64_t)kiln_impl_whole_cell(t, 0) : (int32_t)t->words[0]));
}

/* Adds a square to the sum from cell i. Being positive, a narrow sum of squares is also a widened one. */
KILN_IMPL_DEVICE void kiln_impl_add_square_at(kiln_impl_accumulator *t, int i, kiln_impl_number n, kiln_type type)
{
    const int32_t narrow = (int32_t)n.i;
    const uint32_t size = (uint32_t)kiln_impl_absolute(n).i;
    const kiln_impl_wide square = {(uint64_t)size * size, 0};
    const double real = kiln_impl_as_double(n);
    if (type <= KILN_SCHAR)
        t->words[(ptrdiff_t)2 * i] += (uint32_t)narrow * (uint32_t)narrow;
    else if (kiln_impl_is_narrow(type))
        kiln_impl_set_whole_cell(t, i, kiln_impl_whole_cell(t, i) + (uint64_t)((int64_t)narrow * narrow));
    else if (type == KILN_INT)
        kiln_impl_add_wide(t, i, square);
    else
        kiln_impl_set_real_cell(t, i, fma(real, real, kiln_impl_real_cell(t, i)));
    t->words[2 * i + 3] = 0; /* no thread's sum reaches it, and saying so frees a register */
}

KILN_IMPL_DEVICE void kiln_impl_add_square(kiln_impl_accumulator *t, kiln_impl_number n, kiln_type type)
{
    kiln_impl_add_square_at(t, 0, n, type);
}

KILN_IMPL_DEVICE void kiln_impl_merge_sums(kiln_impl_accumulator *t, const kiln_impl_accumulator *other, kiln_type type)
{
    if (kiln_impl_is_integer(type))
        kiln_impl_add_wide(t, 0, kiln_impl_wide_cell(other, 0));
    else
        kiln_impl_set_real_cell(t, 0, kiln_impl_real_cell(t, 0) + kiln_impl_real_cell(other, 0));
}

KILN_IMPL_DEVICE double kiln_impl_sum_in(const kiln_impl_accumulator *t, kiln_type type)
{
    return kiln_impl_is_integer(type) ? kiln_impl_wide_value(kiln_impl_wide_cell(t, 0)) : kiln_impl_real_cell(t, 0);
}

KILN_IMPL_DEVICE double kiln_impl_root_in(const kiln_impl_accumulator *t, kiln_type type)
{
    return sqrt(kiln_impl_sum_in(t, type));
}

/* A count, in cell 0. Floats are tested by their bits, so that a subnormal counts under any compiler flag. */

KILN_IMPL_DEVICE void kiln_impl_add_nonzero(kiln_impl_accumulator *t, kiln_impl_number n, kiln_type type)
{
    const uint32_t bits = n.type == KILN_INT     ? (uint32_t)n.i
                          : n.type == KILN_FLOAT ? kiln_impl_bits_of(n.f) << 1
                                                 : n.d != 0;
    (void)type;
    t->words[0] += bits < 1 ? bits : 1;
}

KILN_IMPL_DEVICE void kiln_impl_merge_counts(kiln_impl_accumulator *t, const kiln_impl_accumulator *other,
                                             kiln_type type)
{
    (void)type;
    kiln_impl_set_whole_cell(t, 0, kiln_impl_whole_cell(t, 0) + kiln_impl_whole_cell(other, 0));
}

KILN_IMPL_DEVICE double kiln_impl_count_in(const kiln_impl_accumulator *t, kiln_type type)
{
    (void)type;
    return (double)kiln_impl_whole_cell(t, 0);
}

/* The greatest absolute value, in cell 0. Reals are compared by their bits, by which NaN is the greatest of all. That
 * of floats runs in cell 1. */

KILN_IMPL_DEVICE void kiln_impl_merge_peaks(kiln_impl_accumulator *t, const kiln_impl_accumulator *other,
                                            kiln_type type)
{
    const uint64_t mine = kiln_impl_whole_cell(t, 0), theirs = kiln_impl_whole_cell(other, 0);
    if (kiln_impl_is_integer(type))
        t->words[0] = t->words[0] > other->words[0] ? t->words[0] : other->words[0];
    else
        kiln_impl_set_whole_cell(t, 0, mine > theirs ? mine : theirs);
}

KILN_IMPL_DEVICE void kiln_impl_add_peak(kiln_impl_accumulator *t, kiln_impl_number n, kiln_type type)
{
    kiln_impl_accumulator one = {{(uint32_t)kiln_impl_abs_of(n, type).i}};
    if (!kiln_impl_is_integer(type))
        kiln_impl_set_whole_cell(&one, 0, kiln_impl_bits_of_double(kiln_impl_as_double(n)) & UINT64_MAX >> 1);
    const uint32_t bits = kiln_impl_bits_of(n.f) & UINT32_MAX >> 1;
    if (n.type == KILN_FLOAT)
        t->words[2] = t->words[2] > bits ? t->words[2] : bits;
    else
        kiln_impl_merge_peaks(t, &one, type);
}

KILN_IMPL_DEVICE void kiln_impl_widen_peak(kiln_impl_accumulator *t, kiln_type type)
{
    if (type == KILN_FLOAT)
        kiln_impl_add_peak(t, kiln_impl_as(KILN_DOUBLE, kiln_impl_single(kiln_impl_float_of(t->words[2]))), type);
    t->words[2] = 0;
}

KILN_IMPL_DEVICE double kiln_impl_peak_in(const kiln_impl_accumulator *t, kiln_type type)
{
    return kiln_impl_is_integer(type) ? (double)t->words[0] : kiln_impl_real_cell(t, 0);
}

/* Extremes: the least or the greatest value in cell 0, or both in that order. */

KILN_IMPL_DEVICE kiln_type kiln_impl_held_as(kiln_type type)
{
    return kiln_impl_is_integer(type) ? KILN_INT : type == KILN_DOUBLE ? KILN_DOUBLE : KILN_FLOAT;
}

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_held(const kiln_impl_accumulator *t, ptrdiff_t i, kiln_type type)
{
    return kiln_impl_number_in(t->words + 2 * i, 0, kiln_impl_held_as(type));
}

KILN_IMPL_DEVICE void kiln_impl_hold(kiln_impl_accumulator *t, ptrdiff_t i, kiln_impl_number n, kiln_type type)
{
    kiln_impl_put_number(t->words + 2 * i, 0, kiln_impl_held_as(type), n);
}

KILN_IMPL_DEVICE void kiln_impl_hold_extreme(kiln_impl_accumulator *t, int i, kiln_impl_number n, kiln_type type,
                                             bool minimum)
{
    kiln_impl_hold(t, i, kiln_impl_extreme(kiln_impl_held(t, i, type), n, minimum), type);
}

/* What every value beats or equals. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_identity(kiln_type type, bool minimum)
{
    if (kiln_impl_is_integer(type))
        return kiln_impl_integer(minimum ? kiln_impl_highest(type) : kiln_impl_lowest(type), 32);
    return kiln_impl_single(kiln_impl_float_of(minimum ? 0x7F800000U : 0xFF800000U));
}

KILN_IMPL_DEVICE void kiln_impl_start_min(kiln_impl_accumulator *t, kiln_type type)
{
    kiln_impl_hold(t, 0, kiln_impl_identity(type, true), type);
}

KILN_IMPL_DEVICE void kiln_impl_add_min(kiln_impl_accumulator *t, kiln_impl_number n, kiln_type type)
{
    kiln_impl_hold_extreme(t, 0, n, type, true);
}

KILN_IMPL_DEVICE void kiln_impl_merge_min(kiln_impl_accumulator *t, const kiln_impl_accumulator *other, kiln_type type)
{
    kiln_impl_add_min(t, kiln_impl_held(other, 0, type), type);
}

KILN_IMPL_DEVICE void kiln_impl_start_max(kiln_impl_accumulator *t, kiln_type type)
{
    kiln_impl_hold(t, 0, kiln_impl_identity(type, false), type);
}

KILN_IMPL_DEVICE void kiln_impl_add_max(kiln_impl_accumulator *t, kiln_impl_number n, kiln_type type)
{
    kiln_impl_hold_extreme(t, 0, n, type, false);
}

KILN_IMPL_DEVICE void kiln_impl_merge_max(kiln_impl_accumulator *t, const kiln_impl_accumulator *other, kiln_type type)
{
    kiln_impl_add_max(t, kiln_impl_held(other, 0, type), type);
}

KILN_IMPL_DEVICE void kiln_impl_start_extremes(kiln_impl_accumulator *t, kiln_type type)
{
    kiln_impl_start_min(t, type);
    kiln_impl_hold(t, 1, kiln_impl_identity(type, false), type);
}

KILN_IMPL_DEVICE void kiln_impl_add_extremes(kiln_impl_accumulator *t, kiln_impl_number n, kiln_type type)
{
    kiln_impl_add_min(t, n, type);
    kiln_impl_hold_extreme(t, 1, n, type, false);
}

KILN_IMPL_DEVICE void kiln_impl_merge_extremes(kiln_impl_accumulator *t, const kiln_impl_accumulator *other,
                                               kiln_type type)
{
    kiln_impl_merge_min(t, other, type);
    kiln_impl_hold_extreme(t, 1, kiln_impl_held(other, 1, type), type, false);
}

KILN_IMPL_DEVICE double kiln_impl_extreme_in(const kiln_impl_accumulator *t, kiln_type type)
{
    return kiln_impl_as_double(kiln_impl_held(t, 0, type));
}

KILN_IMPL_DEVICE double kiln_impl_max_in(const kiln_impl_accumulator *t, kiln_type type)
{
    return kiln_impl_as_double(kiln_impl_held(t, 1, type));
}

/* Defines kiln_impl_op_<part>(), the finalizer that writes kiln_impl_<part>_in() to the one result. */
#define KILN_IMPL_FINALIZER(part)                                                                          \
    KILN_IMPL_DEVICE void kiln_impl_op_##part(const kiln_impl_accumulator *t, const kiln_impl_results *to) \
    {                                                                                                      \
        kiln_impl_put_result(to, 0, 0, kiln_impl_##part##_in(t, to->what.type));                           \
    }
KILN_IMPL_FINALIZER(root)
KILN_IMPL_FINALIZER(count)
KILN_IMPL_FINALIZER(peak)

/* These keep clear of conversions where they can, since short lines have a result for every few bytes. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_sum_for(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    if (to->short_row && kiln_impl_is_narrow(to->what.type))
        return kiln_impl_integer((int32_t)t->words[0], 32);
    return kiln_impl_double(kiln_impl_sum_in(t, to->what.type));
}

KILN_IMPL_DEVICE void kiln_impl_op_sum(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    kiln_impl_write_number(to, 0, 0, kiln_impl_sum_for(t, to));
}

KILN_IMPL_DEVICE void kiln_impl_op_extreme(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    kiln_impl_write_number(to, 0, 0, kiln_impl_held(t, 0, to->what.type));
}
#endif

#endif
