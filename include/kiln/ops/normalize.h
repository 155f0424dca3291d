/* Scales a matrix to a range or a norm, which is measured on its finite elements. */
#ifndef KILN_IMPL_OPS_NORMALIZE_H
#define KILN_IMPL_OPS_NORMALIZE_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_normalize_min_max(X)        X(ONE_OR_TWO, TO_RANGE, NORMALIZE, rescale, BY_RANGE)
#define KILN_IMPL_OP_normalize_min_max_masked(X) X(ONE_OR_TWO, TO_RANGE_MASKED, NORMALIZE, rescale, BY_RANGE)
#define KILN_IMPL_OP_normalize_l1(X)             X(ONE_OR_TWO, TO_NORM, NORMALIZE, rescale, BY_L1)
#define KILN_IMPL_OP_normalize_l1_masked(X)      X(ONE_OR_TWO, TO_NORM_MASKED, NORMALIZE, rescale, BY_L1)
#define KILN_IMPL_OP_normalize_l2(X)             X(ONE_OR_TWO, TO_NORM, NORMALIZE, rescale, BY_L2)
#define KILN_IMPL_OP_normalize_l2_masked(X)      X(ONE_OR_TWO, TO_NORM_MASKED, NORMALIZE, rescale, BY_L2)
#define KILN_IMPL_OP_normalize_max(X)            X(ONE_OR_TWO, TO_NORM, NORMALIZE, rescale, BY_PEAK)
#define KILN_IMPL_OP_normalize_max_masked(X)     X(ONE_OR_TWO, TO_NORM_MASKED, NORMALIZE, rescale, BY_PEAK)

#define KILN_IMPL_NORMALIZE_OPS(X)                                                                          \
    X(normalize_min_max) X(normalize_min_max_masked) X(normalize_l1) X(normalize_l1_masked) X(normalize_l2) \
    X(normalize_l2_masked) X(normalize_max) X(normalize_max_masked)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/reduce/normalize.h"
#include "accumulators.h"

/* clang-format off */
#define KILN_IMPL_BY_RANGE(X) X(KILN_IMPL_FINITE_EXTREMES, kiln_impl_scale_by_range)
#define KILN_IMPL_BY_L1(X)    X(KILN_IMPL_FINITE_ABS_SUMS, kiln_impl_scale_by_sum)
#define KILN_IMPL_BY_L2(X)    X(KILN_IMPL_FINITE_SQUARES, kiln_impl_scale_by_root)
#define KILN_IMPL_BY_PEAK(X)  X(KILN_IMPL_FINITE_PEAK, kiln_impl_scale_by_peak)

#define KILN_IMPL_FINITE_EXTREMES(X) \
    X(4, kiln_impl_add_finite_extremes, kiln_impl_start_extremes, NULL, kiln_impl_unchanged, kiln_impl_merge_extremes)
#define KILN_IMPL_FINITE_ABS_SUMS(X) \
    X(4, kiln_impl_add_finite_abs, kiln_impl_unchanged, NULL, kiln_impl_widen_sum, kiln_impl_merge_sums)
#define KILN_IMPL_FINITE_SQUARES(X) \
    X(4, kiln_impl_add_finite_square, kiln_impl_unchanged, NULL, kiln_impl_unchanged, kiln_impl_merge_sums)
#define KILN_IMPL_FINITE_PEAK(X) \
    X(4, kiln_impl_add_finite_peak, kiln_impl_unchanged, NULL, kiln_impl_widen_peak, kiln_impl_merge_peaks)
/* clang-format on */

/* The fields of a scaling. A norm N gives a source range of -N to N. */
enum {
    KILN_IMPL_FROM_LOW,  /* an element at or below this becomes exactly KILN_IMPL_TO_LOW */
    KILN_IMPL_FROM_HIGH, /* and one at or above this, exactly KILN_IMPL_TO_HIGH */
    KILN_IMPL_TO_LOW,
    KILN_IMPL_TO_HIGH,
    KILN_IMPL_SCALE,   /* for those between */
    KILN_IMPL_PRESCALE /* a power of two that keeps the differences of reals, and the scale, within range */
};
#endif

#if KILN_IMPL_DEVICE_PASS
/* Defines kiln_impl_add_finite_<part>(), which takes `neutral` in place of NaN or an infinity. */
#define KILN_IMPL_FINITE_ADDER(part, neutral)                                                                       \
    KILN_IMPL_DEVICE void kiln_impl_add_finite_##part(kiln_impl_accumulator *t, kiln_impl_number n, kiln_type type) \
    {                                                                                                               \
        n.f = fabsf(n.f) < KILN_IMPL_INFINITY ? n.f : neutral;                                                      \
        n.d = fabs(n.d) < (double)KILN_IMPL_INFINITY ? n.d : (double)neutral;                                       \
        kiln_impl_add_##part(t, n, type);                                                                           \
    }
KILN_IMPL_FINITE_ADDER(extremes, KILN_IMPL_NAN)
KILN_IMPL_FINITE_ADDER(abs, 0)
KILN_IMPL_FINITE_ADDER(square, 0)
KILN_IMPL_FINITE_ADDER(peak, 0)

/* The power of two that brings a positive double near 1. */
KILN_IMPL_DEVICE double kiln_impl_inverse_power(double size)
{
    const uint32_t exponent = (uint32_t)(kiln_impl_bits_of_double(size) >> 52);
    const uint32_t words[2] = {0, (exponent < 2046 ? 2046 - exponent : 1) << 20};
    return kiln_impl_get_double(words, 0);
}

/* Maps `origin` to `base`, and `high` to `top`; with `centred`, the range goes as far the other way. If the source has
 * no range, all that is finite becomes `base`. */
KILN_IMPL_DEVICE void kiln_impl_put_scaling(const kiln_impl_results *to, double origin, double high, double base,
                                            double top, bool centred)
{
    const bool flat = !(high > origin);
    const double prescale = !kiln_impl_is_integer(to->what.type) && !flat ? kiln_impl_inverse_power(high - origin) : 1;
    const double end = flat ? (double)KILN_IMPL_INFINITY : high;
    kiln_impl_put_result(to, 0, KILN_IMPL_FROM_LOW, centred ? -end : origin <= high ? origin : 0);
    kiln_impl_put_result(to, 0, KILN_IMPL_FROM_HIGH, end);
    kiln_impl_put_result(to, 0, KILN_IMPL_TO_LOW, centred ? -top : base);
    kiln_impl_put_result(to, 0, KILN_IMPL_TO_HIGH, top);
    kiln_impl_put_result(to, 0, KILN_IMPL_SCALE, flat ? 0 : (top - base) / (high * prescale - origin * prescale));
    kiln_impl_put_result(to, 0, KILN_IMPL_PRESCALE, prescale);
}

/* The call's n-th number, as the map will see it. */
KILN_IMPL_DEVICE double kiln_impl_wanted(const kiln_impl_results *to, int n)
{
    const kiln_impl_number given = kiln_impl_double(((const double *)to->params)[n]);
    return kiln_impl_as_double(kiln_impl_as(kiln_impl_type_of(to->what.results), given));
}

KILN_IMPL_DEVICE void kiln_impl_scale_by_range(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    const double a = kiln_impl_wanted(to, 0), b = kiln_impl_wanted(to, 1);
    kiln_impl_put_scaling(to, kiln_impl_extreme_in(t, to->what.type), kiln_impl_max_in(t, to->what.type), a < b ? a : b,
                          a < b ? b : a, false);
}

#define KILN_IMPL_SCALER(norm)                                                                                   \
    KILN_IMPL_DEVICE void kiln_impl_scale_by_##norm(const kiln_impl_accumulator *t, const kiln_impl_results *to) \
    {                                                                                                            \
        kiln_impl_put_scaling(to, 0, kiln_impl_##norm##_in(t, to->what.type), 0, kiln_impl_wanted(to, 0), true); \
    }
KILN_IMPL_SCALER(sum)
KILN_IMPL_SCALER(root)
KILN_IMPL_SCALER(peak)

/* Keeps NaN. The bounds may come in either order. */
KILN_IMPL_DEVICE double kiln_impl_between(double value, double a, double b)
{
    const double low = a < b ? a : b, high = a < b ? b : a;
    return value < low ? low : value > high ? high : value;
}

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_op_rescale(kiln_impl_number x, const uint32_t *scaling, kiln_type from,
                                                       bool centred)
{
    const kiln_type work = x.type;
    const kiln_impl_number low = kiln_impl_number_in(scaling, KILN_IMPL_FROM_LOW, work);
    const kiln_impl_number high = kiln_impl_number_in(scaling, KILN_IMPL_FROM_HIGH, work);
    const kiln_impl_number bottom = kiln_impl_number_in(scaling, KILN_IMPL_TO_LOW, work);
    const kiln_impl_number top = kiln_impl_number_in(scaling, KILN_IMPL_TO_HIGH, work);
    kiln_impl_number moved = centred ? x : kiln_impl_minus(x, low);
    if (!kiln_impl_is_integer(from)) {
        const double prescale = kiln_impl_get_double(scaling, KILN_IMPL_PRESCALE);
        moved.d = centred ? x.d * prescale : fma(x.d, prescale, -low.d * prescale);
    }
    kiln_impl_number value = kiln_impl_fused(moved, kiln_impl_number_in(scaling, KILN_IMPL_SCALE, work),
                                             centred ? kiln_impl_as(work, kiln_impl_single(-0.0F)) : bottom);
    if (from == KILN_DOUBLE) /* whose elements lie close enough for rounding to take one past an end */
        value.d = kiln_impl_between(value.d, bottom.d, top.d);
    value = kiln_impl_one_of(kiln_impl_at_most(high, x), top, value);
    if (!kiln_impl_is_integer(from) || (centred && kiln_impl_lowest(from) < 0))
        value = kiln_impl_one_of(kiln_impl_at_most(x, low), bottom, value);
    return value;
}
#endif

#endif
