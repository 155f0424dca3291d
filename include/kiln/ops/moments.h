/* The accumulator for a mean and a deviation, which loses nothing to cancellation.
 *
 * Integers have exact sums of values and of squares. Reals have the sums of their distances from a centre, and of the
 * squares of those. The centre starts as a thread's first value, and moves to the mean at each merge. */
#ifndef KILN_IMPL_OPS_MOMENTS_H
#define KILN_IMPL_OPS_MOMENTS_H

#include "accumulators.h"

#define KILN_IMPL_MOMENTS(X) \
    X(10, kiln_impl_add_moments, kiln_impl_unchanged, NULL, kiln_impl_widen_moments, kiln_impl_merge_moments)

#if KILN_IMPL_DEVICE_PASS
enum { KILN_IMPL_CENTRE_CELL = 1, KILN_IMPL_SQUARES_CELL = 2, KILN_IMPL_COUNT_CELL = 4 };

KILN_IMPL_DEVICE void kiln_impl_add_moments(kiln_impl_accumulator *t, kiln_impl_number n, kiln_type type)
{
    uint32_t *count = t->words + (ptrdiff_t)2 * KILN_IMPL_COUNT_CELL;
    if (!kiln_impl_is_integer(type)) {
        const double value = kiln_impl_as_double(n), centre = kiln_impl_real_cell(t, KILN_IMPL_CENTRE_CELL);
        kiln_impl_set_real_cell(t, KILN_IMPL_CENTRE_CELL, *count == 0 && isfinite(value) ? value : centre);
        n = kiln_impl_double(value - kiln_impl_real_cell(t, KILN_IMPL_CENTRE_CELL));
    }
    kiln_impl_add_term(t, n, type);
    kiln_impl_add_square_at(t, KILN_IMPL_SQUARES_CELL, n, type);
    ++*count;
}

/* A widened count is a double, which is exact for any matrix that fits in memory. */
KILN_IMPL_DEVICE void kiln_impl_widen_moments(kiln_impl_accumulator *t, kiln_type type)
{
    kiln_impl_widen_sum(t, type);
    kiln_impl_set_real_cell(t, KILN_IMPL_COUNT_CELL, t->words[(ptrdiff_t)2 * KILN_IMPL_COUNT_CELL]);
}

/* Adds an accumulator of reals to sums about another centre. */
KILN_IMPL_DEVICE void kiln_impl_add_about(double *sum, double *squares, double centre, const kiln_impl_accumulator *t)
{
    const double count = kiln_impl_real_cell(t, KILN_IMPL_COUNT_CELL);
    const double gap = count > 0 ? kiln_impl_real_cell(t, KILN_IMPL_CENTRE_CELL) - centre : 0;
    const double own = kiln_impl_real_cell(t, 0), moved = fma(count, gap, own);
    *sum += moved;
    *squares += fma(gap, own + moved, kiln_impl_real_cell(t, KILN_IMPL_SQUARES_CELL));
}

KILN_IMPL_DEVICE void kiln_impl_merge_moments(kiln_impl_accumulator *t, const kiln_impl_accumulator *other,
                                              kiln_type type)
{
    const double mine = kiln_impl_real_cell(t, KILN_IMPL_COUNT_CELL),
                 theirs = kiln_impl_real_cell(other, KILN_IMPL_COUNT_CELL);
    if (kiln_impl_is_integer(type)) {
        kiln_impl_merge_sums(t, other, type);
        kiln_impl_add_wide(t, KILN_IMPL_SQUARES_CELL, kiln_impl_wide_cell(other, KILN_IMPL_SQUARES_CELL));
    } else {
        /* A centre need only be near the mean, so a rough weight will do. */
        const double weight = kiln_impl_rough_quotient((float)theirs, (float)(mine + theirs));
        const double from = kiln_impl_real_cell(t, KILN_IMPL_CENTRE_CELL);
        const double to = kiln_impl_real_cell(other, KILN_IMPL_CENTRE_CELL);
        const double centre = theirs == 0 || from == to ? from
                              : mine == 0               ? to
                                                        : fma(weight, to, fma(-weight, from, from));
        double sum = 0, squares = 0;
        kiln_impl_add_about(&sum, &squares, centre, t);
        kiln_impl_add_about(&sum, &squares, centre, other);
        kiln_impl_set_real_cell(t, 0, sum);
        kiln_impl_set_real_cell(t, KILN_IMPL_CENTRE_CELL, centre);
        kiln_impl_set_real_cell(t, KILN_IMPL_SQUARES_CELL, squares);
    }
    kiln_impl_set_real_cell(t, KILN_IMPL_COUNT_CELL, mine + theirs);
}

KILN_IMPL_DEVICE void kiln_impl_op_moments(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    const uint64_t count = (uint64_t)kiln_impl_real_cell(t, KILN_IMPL_COUNT_CELL);
    const double n = count ? (double)count : 1;
    double sum = kiln_impl_sum_in(t, to->what.type), squares = kiln_impl_real_cell(t, KILN_IMPL_SQUARES_CELL);
    double mean = sum / n;
    if (kiln_impl_is_integer(to->what.type)) { /* move both sums, exactly, to the integer nearest the mean */
        const int32_t centre = kiln_impl_double_to_int(mean);
        const kiln_impl_wide total = kiln_impl_wide_cell(t, 0);
        const int64_t rest = (int64_t)(total.low - count * (uint64_t)(int64_t)centre);
        const kiln_impl_wide shift = kiln_impl_wide_times(kiln_impl_wide_plus(total, kiln_impl_wide_of(rest)), centre);
        sum = (double)rest;
        squares = kiln_impl_wide_value(
            kiln_impl_wide_plus(kiln_impl_wide_cell(t, KILN_IMPL_SQUARES_CELL), kiln_impl_wide_negated(shift)));
    } else {
        mean += kiln_impl_real_cell(t, KILN_IMPL_CENTRE_CELL);
    }
    const double variance = fma(-sum, sum / n, squares) / n;
    kiln_impl_put_result(to, 0, 0, mean);
    kiln_impl_put_result(to, 1, 0, sqrt(variance < 0 ? 0 : variance));
}
#endif

#endif
