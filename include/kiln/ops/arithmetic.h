/* Arithmetic on two matrices, or on a matrix and a scalar. */
#ifndef KILN_IMPL_OPS_ARITHMETIC_H
#define KILN_IMPL_OPS_ARITHMETIC_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_add(X)                         X(ONE_OR_TWO, BINARY, FORMULA, add, WORKING)
#define KILN_IMPL_OP_add_masked(X)                  X(ONE_OR_TWO, BINARY_MASKED, FORMULA, add, WORKING)
#define KILN_IMPL_OP_add_scalar(X)                  X(ONE_OR_TWO, SCALAR, FORMULA, add, ADDEND)
#define KILN_IMPL_OP_add_scalar_masked(X)           X(ONE_OR_TWO, SCALAR_MASKED, FORMULA, add, ADDEND)
#define KILN_IMPL_OP_subtract(X)                    X(ONE_OR_TWO, BINARY, FORMULA, subtract, WORKING)
#define KILN_IMPL_OP_subtract_masked(X)             X(ONE_OR_TWO, BINARY_MASKED, FORMULA, subtract, WORKING)
#define KILN_IMPL_OP_subtract_scalar(X)             X(ONE_OR_TWO, SCALAR, FORMULA, subtract, ADDEND)
#define KILN_IMPL_OP_subtract_scalar_masked(X)      X(ONE_OR_TWO, SCALAR_MASKED, FORMULA, subtract, ADDEND)
#define KILN_IMPL_OP_subtract_from_scalar(X)        X(ONE_OR_TWO, SCALAR, FORMULA, subtract_from, ADDEND)
#define KILN_IMPL_OP_subtract_from_scalar_masked(X) X(ONE_OR_TWO, SCALAR_MASKED, FORMULA, subtract_from, ADDEND)
#define KILN_IMPL_OP_multiply(X)                    X(ONE_OR_TWO, BINARY, FORMULA, product, WORKING)
#define KILN_IMPL_OP_multiply_scaled(X)             X(ONE_OR_TWO, SCALED, FORMULA, scaled_product, WORKING)
#define KILN_IMPL_OP_multiply_scalar(X)             X(ONE_OR_TWO, SCALAR, FORMULA, product, FACTOR)
#define KILN_IMPL_OP_divide(X)                      X(ONE_OR_TWO, BINARY, FORMULA, quotient, WORKING)
#define KILN_IMPL_OP_divide_scaled(X)               X(ONE_OR_TWO, SCALED, FORMULA, scaled_quotient, WORKING)
#define KILN_IMPL_OP_divide_scalar(X)               X(ONE_OR_TWO, SCALAR, FORMULA, quotient_by, DIVISOR)
#define KILN_IMPL_OP_divide_scalar_by(X)            X(ONE_OR_TWO, SCALAR, FORMULA, inverse_quotient, FACTOR)
#define KILN_IMPL_OP_add_weighted(X)                X(ONE_OR_TWO, WEIGHTED, FORMULA, weighted_sum, WORKING)
#define KILN_IMPL_OP_absdiff(X)                     X(NUMERIC, BINARY, FORMULA, absdiff, WORKING)
#define KILN_IMPL_OP_absdiff_scalar(X)              X(NUMERIC, SCALAR, FORMULA, absdiff, ADDEND)
#define KILN_IMPL_OP_min(X)                         X(NUMERIC, BINARY, FORMULA, min, WORKING)
#define KILN_IMPL_OP_min_scalar(X)                  X(NUMERIC, SCALAR, FORMULA, min, CEILING)
#define KILN_IMPL_OP_max(X)                         X(NUMERIC, BINARY, FORMULA, max, WORKING)
#define KILN_IMPL_OP_max_scalar(X)                  X(NUMERIC, SCALAR, FORMULA, max, FLOOR)
#define KILN_IMPL_OP_shift_left(X)                  X(INTEGERS, SCALAR, FORMULA, shift_left, SHIFT)
#define KILN_IMPL_OP_shift_right(X)                 X(INTEGERS, SCALAR, FORMULA, shift_right, SHIFT)

#define KILN_IMPL_ARITHMETIC_OPS(X)                                                                                 \
    X(add) X(add_masked) X(add_scalar) X(add_scalar_masked) X(subtract) X(subtract_masked) X(subtract_scalar)       \
    X(subtract_scalar_masked) X(subtract_from_scalar) X(subtract_from_scalar_masked) X(multiply) X(multiply_scaled) \
    X(multiply_scalar) X(divide) X(divide_scaled) X(divide_scalar) X(divide_scalar_by) X(add_weighted) X(absdiff)   \
    X(absdiff_scalar) X(min) X(min_scalar) X(max) X(max_scalar) X(shift_left) X(shift_right)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/formula.h"

/* The rules for scalars, as engine/map/scalars.h describes them. A divisor travels with its reciprocal. */
#define KILN_IMPL_ADDEND(X, from, to) X(kiln_impl_addend_type(from, to), kiln_impl_addend, 0)
#define KILN_IMPL_FACTOR(X, from, to) X(KILN_DOUBLE, kiln_impl_nearest_scalar, 0)
#define KILN_IMPL_DIVISOR(X, from, to) X(KILN_DOUBLE, kiln_impl_scalar_divisor, KILN_IMPL_CONSTANT(KILN_DOUBLE))
#define KILN_IMPL_CEILING(X, from, to) X(from, kiln_impl_ceiling, 0)
#define KILN_IMPL_FLOOR(X, from, to) X(from, kiln_impl_floor_scalar, 0)
#define KILN_IMPL_SHIFT(X, from, to) X(KILN_UCHAR, kiln_impl_shift_count, 0)

KILN_IMPL_FN bool kiln_impl_between_integers(kiln_type from, kiln_type to)
{
    return kiln_impl_is_integer(from) && kiln_impl_is_integer(to);
}

KILN_IMPL_FN bool kiln_impl_has_double(kiln_type from, kiln_type to)
{
    return from == KILN_DOUBLE || to == KILN_DOUBLE;
}

KILN_IMPL_FN kiln_type kiln_impl_addend_type(kiln_type from, kiln_type to)
{
    return kiln_impl_is_narrow(from) && kiln_impl_is_narrow(to) ? KILN_INT : kiln_impl_working_type(from, to);
}
#endif

#if KILN_IMPL_HOST_PASS
/* Between integer types a scalar is rounded, but not clamped to either. */
KILN_IMPL_HOST kiln_cause kiln_impl_addend(double value, int n, kiln_type type, kiln_impl_spec spec, uint64_t *bits)
{
    if (kiln_impl_between_integers(kiln_impl_type_of(spec.sources), kiln_impl_type_of(spec.destinations)))
        value = (double)kiln_impl_round(kiln_impl_limited(value, type));
    return kiln_impl_nearest_scalar(value, n, type, spec, bits);
}

/* The scalar, then its reciprocal. Unless a type is double, one beyond 10^100 either way acts like that. Between
 * integer types, 0 and NaN give 0. */
KILN_IMPL_HOST kiln_cause kiln_impl_scalar_divisor(double value, int n, kiln_type type, kiln_impl_spec spec,
                                                   uint64_t *bits)
{
    const kiln_type from = kiln_impl_type_of(spec.sources), to = kiln_impl_type_of(spec.destinations);
    const double size = value < 0 ? -value : value, sign = value < 0 ? -1 : 1;
    if (size > 0 && size * 0 == 0 && !kiln_impl_has_double(from, to))
        value = sign * (size < 1e-100 ? 1e-100 : size > 1e100 ? 1e100 : size);
    else if (kiln_impl_between_integers(from, to))
        value = 1e100;
    return kiln_impl_nearest_scalar(n == 0 ? value : 1 / value, n, type, spec, bits);
}

/* For min and max, NaN is a bound that changes nothing. */
KILN_IMPL_HOST kiln_cause kiln_impl_ceiling(double value, int n, kiln_type type, kiln_impl_spec spec, uint64_t *bits)
{
    return kiln_impl_nearest_scalar(value != value && kiln_impl_is_integer(type) ? INT32_MAX : value, n, type, spec,
                                    bits);
}

KILN_IMPL_HOST kiln_cause kiln_impl_floor_scalar(double value, int n, kiln_type type, kiln_impl_spec spec,
                                                 uint64_t *bits)
{
    return kiln_impl_nearest_scalar(value != value && kiln_impl_is_integer(type) ? INT32_MIN : value, n, type, spec,
                                    bits);
}

/* A count of 32 already shifts every bit out. */
KILN_IMPL_HOST kiln_cause kiln_impl_shift_count(double value, int n, kiln_type type, kiln_impl_spec spec,
                                                uint64_t *bits)
{
    if (value * 0 != 0 || (value > -1e18 && value < 1e18 && (double)(int64_t)value != value))
        return KILN_NOT_INTEGER;
    return value < 0 ? KILN_BAD_VALUE : kiln_impl_nearest_scalar(value < 32 ? value : 32, n, type, spec, bits);
}
#endif

#if KILN_IMPL_DEVICE_PASS
/* The first input: exact if it is an integer, and otherwise in the working type. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_operand_a(const kiln_impl_terms *t)
{
    return kiln_impl_as(kiln_impl_is_integer(t->from) ? KILN_INT : t->work, t->in[0]);
}

KILN_IMPL_DEVICE void kiln_impl_op_add(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_plus(kiln_impl_operand_a(t), t->in[1]);
}

KILN_IMPL_DEVICE void kiln_impl_op_subtract(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_minus(kiln_impl_operand_a(t), t->in[1]);
}

KILN_IMPL_DEVICE void kiln_impl_op_subtract_from(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_minus(t->in[1], kiln_impl_operand_a(t));
}

KILN_IMPL_DEVICE void kiln_impl_op_absdiff(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_absolute(kiln_impl_minus(t->in[0], t->in[1]));
}

KILN_IMPL_DEVICE void kiln_impl_op_product(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_times(kiln_impl_operand_a(t), t->in[1]);
}

KILN_IMPL_DEVICE void kiln_impl_op_scaled_product(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_times(kiln_impl_times(t->in[2], t->in[0]), t->in[1]);
}

/* Between integer types, dividing by zero gives 0. The GPU divides slowly where either side is 0, so 1 stands in. */
KILN_IMPL_DEVICE void kiln_impl_set_quotient(kiln_impl_terms *t, kiln_impl_number a, kiln_impl_number b)
{
    const bool whole = kiln_impl_between_integers(t->from, t->to);
    const bool by_zero = whole && (int32_t)b.i == 0, of_zero = whole && kiln_impl_equal(a, kiln_impl_integer(0, 1));
    b.i = (int32_t)b.i | by_zero;
    a = kiln_impl_one_of(of_zero, kiln_impl_integer(1, 2), a);
    t->out[0] = kiln_impl_or_zero(!by_zero && !of_zero, kiln_impl_over(a, b));
}

/* The working type has room enough that a quotient of integers rounds as the exact one would. NaN saturates to 0. */
KILN_IMPL_DEVICE void kiln_impl_op_quotient(kiln_impl_terms *t)
{
    const kiln_impl_number a = kiln_impl_as(t->work, t->in[0]), b = t->in[1];
    if (kiln_impl_is_narrow(t->from) && kiln_impl_is_narrow(t->to))
        t->out[0] = kiln_impl_single(kiln_impl_rough_quotient(a.f, kiln_impl_as_float(b)));
    else
        kiln_impl_set_quotient(t, a, b);
}

/* With a zero or an infinity, the product with the reciprocal is right as it is. */
KILN_IMPL_DEVICE void kiln_impl_op_quotient_by(kiln_impl_terms *t)
{
    const double a = kiln_impl_as_double(t->in[0]), b = kiln_impl_as_double(t->in[1]);
    const double reciprocal = kiln_impl_as_double(t->in[2]);
    const double exact = kiln_impl_quotient_from(a, b, reciprocal);
    const bool stands = kiln_impl_between_integers(t->from, t->to) || fabs(exact) > 0;
    t->out[0] = kiln_impl_double(kiln_impl_has_double(t->from, t->to) ? a / b : stands ? exact : a * reciprocal);
}

KILN_IMPL_DEVICE void kiln_impl_op_inverse_quotient(kiln_impl_terms *t)
{
    kiln_impl_set_quotient(t, t->in[1], t->in[0]);
}

KILN_IMPL_DEVICE void kiln_impl_op_scaled_quotient(kiln_impl_terms *t)
{
    kiln_impl_set_quotient(t, kiln_impl_times(t->in[2], t->in[0]), t->in[1]);
}

KILN_IMPL_DEVICE void kiln_impl_op_weighted_sum(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_fused(t->in[0], t->in[2], kiln_impl_fused(t->in[1], t->in[3], t->in[4]));
}

KILN_IMPL_DEVICE void kiln_impl_op_min(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_extreme(t->in[0], t->in[1], true);
}

KILN_IMPL_DEVICE void kiln_impl_op_max(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_extreme(t->in[0], t->in[1], false);
}

/* NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): the rule keeps a count within 0 to 32 */
/* Bits that leave the element are lost. */
KILN_IMPL_DEVICE void kiln_impl_op_shift_left(kiln_impl_terms *t)
{
    const uint32_t bits = (uint32_t)((uint64_t)(uint32_t)kiln_impl_as_int(t->in[0]) << kiln_impl_as_int(t->in[1]));
    t->out[0] = kiln_impl_number_in(&bits, 0, t->from);
}

KILN_IMPL_DEVICE void kiln_impl_op_shift_right(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_integer((int64_t)kiln_impl_as_int(t->in[0]) >> kiln_impl_as_int(t->in[1]), t->in[0].bits);
}
/* NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult) */
#endif

#endif
