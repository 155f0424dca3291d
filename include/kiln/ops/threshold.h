/* Tests of elements against levels: thresholds, and ranges. */
#ifndef KILN_IMPL_OPS_THRESHOLD_H
#define KILN_IMPL_OPS_THRESHOLD_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_threshold_binary(X)     X(NUMERIC, BINARIZE, FORMULA, binary, LEVEL)
#define KILN_IMPL_OP_threshold_binary_inv(X) X(NUMERIC, BINARIZE, FORMULA, binary_inv, LEVEL)
#define KILN_IMPL_OP_threshold_trunc(X)      X(NUMERIC, THRESHOLD, FORMULA, trunc, LEVEL)
#define KILN_IMPL_OP_threshold_tozero(X)     X(NUMERIC, THRESHOLD, FORMULA, tozero, LEVEL)
#define KILN_IMPL_OP_threshold_tozero_inv(X) X(NUMERIC, THRESHOLD, FORMULA, tozero_inv, LEVEL)
#define KILN_IMPL_OP_in_range(X)             X(NUMERIC, RANGE, RANGE, in_range, NONE)

#define KILN_IMPL_THRESHOLD_OPS(X)                                                                             \
    X(threshold_binary) X(threshold_binary_inv) X(threshold_trunc) X(threshold_tozero) X(threshold_tozero_inv) \
    X(in_range)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/range.h"

/* A threshold on integers may be outside their range, so it travels in a wider type. */
#define KILN_IMPL_LEVEL(X, from, to) \
    X(kiln_impl_is_narrow(from) ? KILN_INT : kiln_impl_working_type(from, to), kiln_impl_level, 0)
#endif

#if KILN_IMPL_HOST_PASS
/* On integers, "above 2.7" is "above 2". The second number is the maximum, an element like any other. */
KILN_IMPL_HOST kiln_cause kiln_impl_level(double value, int n, kiln_type type, kiln_impl_spec spec, uint64_t *bits)
{
    if (n == 0 && value != value)
        return KILN_BAD_VALUE;
    if (kiln_impl_is_integer(kiln_impl_type_of(spec.sources)))
        value = n == 0 ? (double)kiln_impl_floor(kiln_impl_limited(value, type)) : kiln_impl_limited(value, type);
    return kiln_impl_nearest_scalar(value, n, type, spec, bits);
}

/* On integers the bounds move inwards to elements. With none between them, they become 1 and 0. */
KILN_IMPL_HOST void kiln_impl_op_in_range_bounds(uint64_t *bounds, double lower, double upper, kiln_type type)
{
    if (kiln_impl_is_integer(type)) {
        const double lowest = kiln_impl_lowest(type), highest = kiln_impl_highest(type);
        const bool meets = lower <= highest && upper >= lowest;
        lower = meets ? (double)-kiln_impl_floor(-(lower > lowest ? lower : lowest)) : 1;
        upper = meets ? (double)kiln_impl_floor(upper < highest ? upper : highest) : 0;
    }
    bounds[0] = kiln_impl_element_bits(lower, type);
    bounds[1] = kiln_impl_element_bits(upper, type);
}
#endif

#if KILN_IMPL_DEVICE_PASS
/* NaN is neither above the threshold nor at most that. */
KILN_IMPL_DEVICE void kiln_impl_op_binary(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_or_zero(kiln_impl_below(t->in[1], t->in[0]), t->in[2]);
}

KILN_IMPL_DEVICE void kiln_impl_op_binary_inv(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_or_zero(kiln_impl_at_most(t->in[0], t->in[1]), t->in[2]);
}

KILN_IMPL_DEVICE void kiln_impl_op_trunc(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_one_of(kiln_impl_at_most(t->in[0], t->in[1]), t->in[0], t->in[1]);
}

KILN_IMPL_DEVICE void kiln_impl_op_tozero(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_or_zero(kiln_impl_below(t->in[1], t->in[0]), t->in[0]);
}

KILN_IMPL_DEVICE void kiln_impl_op_tozero_inv(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_or_zero(kiln_impl_at_most(t->in[0], t->in[1]), t->in[0]);
}

KILN_IMPL_DEVICE bool kiln_impl_op_in_range(kiln_impl_number value, kiln_impl_number lower, kiln_impl_number upper)
{
    const bool from_lower = kiln_impl_at_most(lower, value);
    return kiln_impl_at_most(value, upper) && from_lower;
}
#endif

#endif
