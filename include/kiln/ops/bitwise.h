/* Bitwise operations. They see only bits, so one function on words serves every type. */
#ifndef KILN_IMPL_OPS_BITWISE_H
#define KILN_IMPL_OPS_BITWISE_H

#include "../stamp/image_forms.h"

/* clang-format off */
#define KILN_IMPL_BITWISE_ROW(X, form, word) \
    X(KILN_IMPL_NUMERIC, form, KILN_IMPL_BIND_LOGIC, (word, kiln_impl_bits_of_scalar))
#define KILN_IMPL_OP_bit_not(X)               KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_UNARY,         kiln_impl_not)
#define KILN_IMPL_OP_bit_not_masked(X)        KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_UNARY_MASKED,  kiln_impl_not)
#define KILN_IMPL_OP_bit_and(X)               KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_BINARY,        kiln_impl_and)
#define KILN_IMPL_OP_bit_and_scalar(X)        KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_SCALAR,        kiln_impl_and)
#define KILN_IMPL_OP_bit_and_masked(X)        KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_BINARY_MASKED, kiln_impl_and)
#define KILN_IMPL_OP_bit_and_scalar_masked(X) KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_SCALAR_MASKED, kiln_impl_and)
#define KILN_IMPL_OP_bit_or(X)                KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_BINARY,        kiln_impl_or)
#define KILN_IMPL_OP_bit_or_scalar(X)         KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_SCALAR,        kiln_impl_or)
#define KILN_IMPL_OP_bit_or_masked(X)         KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_BINARY_MASKED, kiln_impl_or)
#define KILN_IMPL_OP_bit_or_scalar_masked(X)  KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_SCALAR_MASKED, kiln_impl_or)
#define KILN_IMPL_OP_bit_xor(X)               KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_BINARY,        kiln_impl_xor)
#define KILN_IMPL_OP_bit_xor_scalar(X)        KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_SCALAR,        kiln_impl_xor)
#define KILN_IMPL_OP_bit_xor_masked(X)        KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_BINARY_MASKED, kiln_impl_xor)
#define KILN_IMPL_OP_bit_xor_scalar_masked(X) KILN_IMPL_BITWISE_ROW(X, KILN_IMPL_SCALAR_MASKED, kiln_impl_xor)

#define KILN_IMPL_BITWISE_OPS(X)                                            \
    X(bit_not) X(bit_not_masked)                                            \
    X(bit_and) X(bit_and_scalar) X(bit_and_masked) X(bit_and_scalar_masked) \
    X(bit_or)  X(bit_or_scalar)  X(bit_or_masked)  X(bit_or_scalar_masked)  \
    X(bit_xor) X(bit_xor_scalar) X(bit_xor_masked) X(bit_xor_scalar_masked)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/bind.h"

/* A stamp for uchar also serves bool destinations. */
#define KILN_IMPL_BIND_LOGIC(name, type, to, form, detail) \
    KILN_IMPL_WORDS_WITH(name, type, form, detail,         \
                         (KILN_IMPL_TYPE##type == KILN_UCHAR ? KILN_IMPL_GIVES_TRUTH | KILN_IMPL_TAKES_TRUTH : 0))
#endif

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE uint32_t kiln_impl_not(const uint32_t *in)
{
    return ~in[0];
}

KILN_IMPL_DEVICE uint32_t kiln_impl_and(const uint32_t *in)
{
    return in[0] & in[1];
}

KILN_IMPL_DEVICE uint32_t kiln_impl_or(const uint32_t *in)
{
    return in[0] | in[1];
}

KILN_IMPL_DEVICE uint32_t kiln_impl_xor(const uint32_t *in)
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
