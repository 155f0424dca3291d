/* Comparisons, which give 255 or 0 for each element, or 1 or 0 in a bool. */
#ifndef KILN_IMPL_OPS_COMPARE_H
#define KILN_IMPL_OPS_COMPARE_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_cmp_eq(X)        X(NUMERIC, BINARY, COMPARE, compare, EQ)
#define KILN_IMPL_OP_cmp_ne(X)        X(NUMERIC, BINARY, COMPARE, compare, NE)
#define KILN_IMPL_OP_cmp_lt(X)        X(NUMERIC, BINARY, COMPARE, compare, LT)
#define KILN_IMPL_OP_cmp_le(X)        X(NUMERIC, BINARY, COMPARE, compare, LE)
#define KILN_IMPL_OP_cmp_gt(X)        X(NUMERIC, BINARY, COMPARE, compare, GT)
#define KILN_IMPL_OP_cmp_ge(X)        X(NUMERIC, BINARY, COMPARE, compare, GE)
#define KILN_IMPL_OP_cmp_eq_scalar(X) X(NUMERIC, SCALAR, COMPARE, compare, EQ)
#define KILN_IMPL_OP_cmp_ne_scalar(X) X(NUMERIC, SCALAR, COMPARE, compare, NE)
#define KILN_IMPL_OP_cmp_lt_scalar(X) X(NUMERIC, SCALAR, COMPARE, compare, LT)
#define KILN_IMPL_OP_cmp_le_scalar(X) X(NUMERIC, SCALAR, COMPARE, compare, LE)
#define KILN_IMPL_OP_cmp_gt_scalar(X) X(NUMERIC, SCALAR, COMPARE, compare, GT)
#define KILN_IMPL_OP_cmp_ge_scalar(X) X(NUMERIC, SCALAR, COMPARE, compare, GE)

#define KILN_IMPL_COMPARE_OPS(X)                                \
    X(cmp_eq) X(cmp_ne) X(cmp_lt) X(cmp_le) X(cmp_gt) X(cmp_ge) \
    X(cmp_eq_scalar) X(cmp_ne_scalar) X(cmp_lt_scalar) X(cmp_le_scalar) X(cmp_gt_scalar) X(cmp_ge_scalar)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/compare.h"

typedef enum { KILN_IMPL_EQ, KILN_IMPL_NE, KILN_IMPL_LT, KILN_IMPL_LE, KILN_IMPL_GT, KILN_IMPL_GE } kiln_impl_relation;
#endif

#if KILN_IMPL_DEVICE_PASS
/* NaN fails all but "not equal". */
KILN_IMPL_DEVICE bool kiln_impl_op_compare(kiln_impl_relation relation, kiln_impl_number a, kiln_impl_number b)
{
    return relation == KILN_IMPL_EQ   ? kiln_impl_equal(a, b)
           : relation == KILN_IMPL_NE ? !kiln_impl_equal(a, b)
           : relation == KILN_IMPL_LT ? kiln_impl_below(a, b)
           : relation == KILN_IMPL_LE ? kiln_impl_at_most(a, b)
           : relation == KILN_IMPL_GT ? kiln_impl_below(b, a)
                                      : kiln_impl_at_most(b, a);
}

/* The top bit of each byte tells whether a's is at least b's, unsigned. The subtraction compares the low seven bits. */
KILN_IMPL_DEVICE uint32_t kiln_impl_at_least_bytes(uint32_t a, uint32_t b)
{
    const uint32_t low = (a | 0x80808080U) - (b & 0x7F7F7F7FU);
    return (a & ~b) | (~(a ^ b) & low);
}

/* Four byte comparisons at once. */
KILN_IMPL_DEVICE uint32_t kiln_impl_op_compare_bytes(kiln_impl_relation relation, kiln_type type, uint32_t a,
                                                     uint32_t b)
{
    const uint32_t tops = 0x80808080U, bias = type == KILN_SCHAR ? tops : 0;
    const uint32_t holds = relation == KILN_IMPL_EQ   ? ~kiln_impl_nonzero_bytes(a ^ b)
                           : relation == KILN_IMPL_NE ? kiln_impl_nonzero_bytes(a ^ b)
                           : relation == KILN_IMPL_LT ? ~kiln_impl_at_least_bytes(a ^ bias, b ^ bias)
                           : relation == KILN_IMPL_LE ? kiln_impl_at_least_bytes(b ^ bias, a ^ bias)
                           : relation == KILN_IMPL_GT ? ~kiln_impl_at_least_bytes(b ^ bias, a ^ bias)
                                                      : kiln_impl_at_least_bytes(a ^ bias, b ^ bias);
    return ((holds & tops) >> 7) * 255;
}
#endif

#if KILN_IMPL_HOST_PASS
/* On floats a scalar is just the nearest element. On integers it is rounded the way that keeps the comparison exact,
 * and one that no element can equal or pass decides the result alone. */
KILN_IMPL_HOST uint64_t kiln_impl_op_compare_scalar(kiln_impl_relation relation, double value, int n, kiln_type type)
{
    if (!kiln_impl_is_integer(type))
        return kiln_impl_element_bits(value, type);
    const double lowest = kiln_impl_lowest(type);
    const bool in_range = value >= lowest && value <= kiln_impl_highest(type);
    const int64_t below = in_range ? kiln_impl_floor(value) : 0;
    const bool whole = (double)below == value;
    const bool settled = !in_range || (!whole && (relation == KILN_IMPL_EQ || relation == KILN_IMPL_NE));
    if (n == 0)
        return (uint64_t)(below + (!whole && (relation == KILN_IMPL_LT || relation == KILN_IMPL_GE)));
    const bool upwards = relation == KILN_IMPL_LT || relation == KILN_IMPL_LE;
    const bool always =
        relation == KILN_IMPL_NE || (upwards ? lowest < value : relation != KILN_IMPL_EQ && lowest > value);
    return (n == 1 ? settled && always : !settled) ? 255 : 0;
}
#endif

#endif
