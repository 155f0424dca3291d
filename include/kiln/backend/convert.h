/* Conversions that a GPU has instructions for. They work in any code, with a backend or none, so the C versions need no
 * libm and don't depend on the rounding mode. */
#ifndef KILN_IMPL_BACKEND_CONVERT_H
#define KILN_IMPL_BACKEND_CONVERT_H

#include "compiler.h"

/* These two are for values that fit in 52 bits. */
KILN_IMPL_FN int64_t kiln_impl_floor(double value)
{
    const int64_t whole = (int64_t)value;
    return whole - (value < (double)whole);
}

/* Halves go to even. */
KILN_IMPL_FN int64_t kiln_impl_round(double value)
{
    const int64_t below = kiln_impl_floor(value);
    const double halfway = (double)below + 0.5;
    return below + (value > halfway || (value >= halfway && below % 2 != 0));
}

#if KILN_IMPL_CUDA && KILN_IMPL_DEVICE_PASS
/* A product that is rounded, and never fused with a later sum. */
KILN_IMPL_FN double kiln_impl_product(double a, double b)
{
    return __dmul_rn(a, b);
}

/* These round half to even, and clamp. NaN gives 0. */
KILN_IMPL_FN int32_t kiln_impl_double_to_int(double value)
{
    return value == value ? __double2int_rn(value) : 0;
}

KILN_IMPL_FN int32_t kiln_impl_float_to_int(float value)
{
    return __float2int_rn(value);
}

/* These give the bits of the nearest half-precision value. */
KILN_IMPL_FN uint32_t kiln_impl_double_to_half(double value)
{
    uint16_t bits;
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value));
    return bits;
}

KILN_IMPL_FN uint32_t kiln_impl_float_to_half(float value)
{
    uint16_t bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}

/* Takes the low 16 bits. */
KILN_IMPL_FN float kiln_impl_half_to_float(uint32_t bits)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((uint16_t)bits));
    return value;
}
#else
KILN_IMPL_FN double kiln_impl_product(double a, double b)
{
    const volatile double rounded = a * b;
    return rounded;
}

KILN_IMPL_FN int32_t kiln_impl_double_to_int(double value)
{
    if (!(value > INT32_MIN && value < INT32_MAX))
        return value != value ? 0 : value < 0 ? INT32_MIN : INT32_MAX;
    return (int32_t)kiln_impl_round(value);
}

KILN_IMPL_FN int32_t kiln_impl_float_to_int(float value)
{
    return kiln_impl_double_to_int((double)value);
}

KILN_IMPL_FN uint32_t kiln_impl_double_to_half(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint32_t sign = (uint32_t)(bits >> 48) & 0x8000, biased = (uint32_t)(bits >> 52) & 0x7FF;
    if (biased > 1038)
        return value != value ? 0x7FFF : sign | 0x7C00;
    /* Counted in last places, the value has its leading one where that adds to the exponent. */
    const uint32_t exponent = biased > 1009 ? biased - 1009 : 0;
    const double places = (sign ? -value : value) * (1 << 24) / (1 << exponent);
    return sign | ((exponent << 10) + (uint32_t)kiln_impl_double_to_int(places));
}

KILN_IMPL_FN uint32_t kiln_impl_float_to_half(float value)
{
    return kiln_impl_double_to_half((double)value);
}

KILN_IMPL_FN float kiln_impl_half_to_float(uint32_t bits)
{
    const uint32_t size = bits & 0x7FFF;
    const float value = size < 0x400    ? (float)size / 16777216.0F
                        : size < 0x7C00 ? kiln_impl_float_of((size << 13) + (112U << 23))
                                        : kiln_impl_float_of(size << 13 | 255U << 23);
    return bits & 0x8000 ? -value : value;
}
#endif

/* These give the bits of the nearest bfloat16. */
KILN_IMPL_FN uint32_t kiln_impl_float_to_bfloat16(float value)
{
#if KILN_IMPL_CUDA && defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    uint16_t bits;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
#else
    const uint32_t bits = kiln_impl_bits_of(value);
    return value != value ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
#endif
}

/* An inexact double is first rounded to the odd float beside it, so that the second rounding meets no false tie. */
KILN_IMPL_FN uint32_t kiln_impl_double_to_bfloat16(double value)
{
    const double rounded = (double)(float)value;
    const uint32_t truncated = kiln_impl_bits_of((float)value) - (value < 0 ? rounded < value : rounded > value);
    return kiln_impl_float_to_bfloat16(kiln_impl_float_of(truncated | (rounded < value || rounded > value)));
}

#endif
