/* Bitwise operations. They see only bits, so one function on words serves every type. */
#ifndef KILN_IMPL_OPS_BITWISE_H
#define KILN_IMPL_OPS_BITWISE_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_bit_not(X)               X(NUMERIC, UNARY, LOGIC, bit_not, LOW_BITS)
#define KILN_IMPL_OP_bit_not_masked(X)        X(NUMERIC, UNARY_MASKED, LOGIC, bit_not, LOW_BITS)
#define KILN_IMPL_OP_bit_and(X)               X(NUMERIC, BINARY, LOGIC, bit_and, LOW_BITS)
#define KILN_IMPL_OP_bit_and_scalar(X)        X(NUMERIC, SCALAR, LOGIC, bit_and, LOW_BITS)
#define KILN_IMPL_OP_bit_and_masked(X)        X(NUMERIC, BINARY_MASKED, LOGIC, bit_and, LOW_BITS)
#define KILN_IMPL_OP_bit_and_scalar_masked(X) X(NUMERIC, SCALAR_MASKED, LOGIC, bit_and, LOW_BITS)
#define KILN_IMPL_OP_bit_or(X)                X(NUMERIC, BINARY, LOGIC, bit_or, LOW_BITS)
#define KILN_IMPL_OP_bit_or_scalar(X)         X(NUMERIC, SCALAR, LOGIC, bit_or, LOW_BITS)
#define KILN_IMPL_OP_bit_or_masked(X)         X(NUMERIC, BINARY_MASKED, LOGIC, bit_or, LOW_BITS)
#define KILN_IMPL_OP_bit_or_scalar_masked(X)  X(NUMERIC, SCALAR_MASKED, LOGIC, bit_or, LOW_BITS)
#define KILN_IMPL_OP_bit_xor(X)               X(NUMERIC, BINARY, LOGIC, bit_xor, LOW_BITS)
#define KILN_IMPL_OP_bit_xor_scalar(X)        X(NUMERIC, SCALAR, LOGIC, bit_xor, LOW_BITS)
#define KILN_IMPL_OP_bit_xor_masked(X)        X(NUMERIC, BINARY_MASKED, LOGIC, bit_xor, LOW_BITS)
#define KILN_IMPL_OP_bit_xor_scalar_masked(X) X(NUMERIC, SCALAR_MASKED, LOGIC, bit_xor, LOW_BITS)

#define KILN_IMPL_BITWISE_OPS(X)                                            \
    X(bit_not) X(bit_not_masked)                                            \
    X(bit_and) X(bit_and_scalar) X(bit_and_masked) X(bit_and_scalar_masked) \
    X(bit_or)  X(bit_or_scalar)  X(bit_or_masked)  X(bit_or_scalar_masked)  \
    X(bit_xor) X(bit_xor_scalar) X(bit_xor_masked) X(bit_xor_scalar_masked)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/bind.h"

#define KILN_IMPL_LOW_BITS(X, from, to) X(from, kiln_impl_bits_of_scalar, 0)
#endif

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE uint32_t kiln_impl_op_bit_not(const uint32_t *in)
{
    return ~in[0];
}

KILN_IMPL_DEVICE uint32_t kiln_impl_op_bit_and(const uint32_t *in)
{
    return in[0] & in[1];
}

KILN_IMPL_DEVICE uint32_t kiln_impl_op_bit_or(const uint32_t *in)
{
    return in[0] | in[1];
}

KILN_IMPL_DEVICE uint32_t kiln_impl_op_bit_xor(const uint32_t *in)
{
    return in[0] ^ in[1];
}
#endif

#if KILN_IMPL_HOST_PASS
/* On integers a scalar gives the low bits of a whole number, in two's complement. On floats it gives its own bits. */
KILN_IMPL_HOST kiln_cause kiln_impl_bits_of_scalar(double value, int n, kiln_type type, kiln_impl_spec spec,
                                                   uint64_t *bits)
{
    const double two_32 = 4294967296.0, two_84 = two_32 * two_32 * 1048576.0;
    if (!kiln_impl_is_integer(type))
        return kiln_impl_nearest_scalar(value, n, type, spec, bits);
    if (value * 0 != 0) /* NaN or infinite */
        return KILN_NOT_INTEGER;
    /* A double beyond 2^84 is a multiple of 2^32. */
    const double low = value > -two_84 && value < two_84 ? value - (double)(int64_t)(value / two_32) * two_32 : 0;
    *bits = (uint64_t)(int64_t)low;
    return (double)(int64_t)low == low ? KILN_NO_CAUSE : KILN_NOT_INTEGER;
}
#endif

#endif
