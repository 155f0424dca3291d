/* Arithmetic that has an instruction of its own, or that a compiler flag such as -use_fast_math would change. */
#ifndef KILN_IMPL_BACKEND_CUDA_MATH_H
#define KILN_IMPL_BACKEND_CUDA_MATH_H

#include "cuda.h"

KILN_IMPL_DEVICE uint32_t kiln_impl_count_bits(uint32_t word)
{
    return (uint32_t)__popc(word); /* NOLINT(bugprone-narrowing-conversions): clang declares it with an int */
}

/* The place of the lowest set bit of a word that isn't zero. */
KILN_IMPL_DEVICE uint32_t kiln_impl_lowest_bit(uint32_t word)
{
    return (uint32_t)__ffs((int)word) - 1;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_highest_bit(uint32_t word)
{
    return 31 - (uint32_t)__clz((int)word);
}

/* The absolute differences of four pairs of bytes. */
KILN_IMPL_DEVICE uint32_t kiln_impl_byte_gaps(uint32_t a, uint32_t b)
{
    return __vabsdiffu4(a, b);
}

/* The sum of those, added to `sum`. */
KILN_IMPL_DEVICE uint32_t kiln_impl_add_byte_gaps(uint32_t sum, uint32_t a, uint32_t b)
{
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

/* sum + |a - b|. */
KILN_IMPL_DEVICE uint32_t kiln_impl_add_gap(uint32_t sum, int32_t a, int32_t b)
{
    return __sad(a, b, sum);
}

/* The squares of a word's four bytes, added to `sum`. */
KILN_IMPL_DEVICE uint32_t kiln_impl_add_byte_squares(uint32_t sum, uint32_t word, bool is_signed)
{
    return is_signed ? (uint32_t)__dp4a((int)word, (int)word, (int)sum) : __dp4a(word, word, sum);
}

/* sum + the dot product of two 16-bit weights with the low or the high two of four bytes, all unsigned. */
KILN_IMPL_DEVICE uint32_t kiln_impl_add_pair(uint32_t sum, uint32_t weights, uint32_t bytes, bool high)
{
    return high ? __dp2a_hi(weights, bytes, sum) : __dp2a_lo(weights, bytes, sum);
}

/* The same word, through which no product is fused with a later sum. ptxas sees through empty assembly and plain moves;
 * it turns this into at most one move. */
KILN_IMPL_DEVICE uint32_t kiln_impl_stop_fusion(uint32_t word)
{
    asm volatile("{.reg .b16 low, high; mov.b32 {low, high}, %0; mov.b32 %0, {low, high};}" : "+r"(word));
    return word;
}

/* whole * 2^-149 * scale + addend, rounded once. A whole number below 2^23 is that float already, so it needs no
 * conversion. */
KILN_IMPL_DEVICE float kiln_impl_scale_subnormal(uint32_t whole, float scale, float addend)
{
    asm("fma.rn.f32 %0, %1, %2, %0;" : "+f"(addend) : "f"(kiln_impl_float_of(whole)), "f"(scale));
    return addend;
}

/* Correctly rounded. */
KILN_IMPL_DEVICE float kiln_impl_root_float(float x)
{
    return __fsqrt_rn(x);
}

/* The lesser and the greater of two floats, given as bits. NaN loses both, -0 is below +0, and subnormals keep
 * their bits. */
KILN_IMPL_DEVICE uint32_t kiln_impl_min_float_bits(uint32_t a, uint32_t b)
{
    asm("min.f32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_max_float_bits(uint32_t a, uint32_t b)
{
    asm("max.f32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

/* The lesser of each 16-bit half of two words. The halves are below 0x7C00, so they also sort as half-precision values.
 * It serves the tensor cores, and exists where they do. */
KILN_IMPL_DEVICE uint32_t kiln_impl_min_pairs(uint32_t a, uint32_t b)
{
#if KILN_IMPL_ARCHITECTURE >= 90
    a = __vminu2(a, b);
#elif KILN_IMPL_ARCHITECTURE >= 80
    asm("min.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
#else
    (void)b;
#endif
    return a;
}

/* The lesser or the greater of any 16-bit halves. From sm_90, two of these in a row are one instruction. */
KILN_IMPL_DEVICE uint32_t kiln_impl_extreme_pairs(uint32_t a, uint32_t b, bool is_signed, bool minimum)
{
    if (is_signed)
        return minimum ? __vmins2(a, b) : __vmaxs2(a, b);
    return minimum ? __vminu2(a, b) : __vmaxu2(a, b);
}

/* Byte i of the result is byte n of high:low, where n is hexadecimal digit i of `picks` and below 8. */
KILN_IMPL_DEVICE uint32_t kiln_impl_pick_bytes(uint32_t low, uint32_t high, uint32_t picks)
{
    return __byte_perm(low, high, picks);
}

/* The nearest half-precision values of two floats. */
KILN_IMPL_DEVICE uint32_t kiln_impl_to_halves(float low, float high)
{
#if KILN_IMPL_ARCHITECTURE >= 80
    uint32_t pair;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    return pair;
#else
    return kiln_impl_float_to_half(low) | kiln_impl_float_to_half(high) << 16;
#endif
}

/* The assembly keeps this one instruction, where the compiler would shift, mask and compare. */
KILN_IMPL_DEVICE bool kiln_impl_has_bit(uint32_t word, int k)
{
    asm("and.b32 %0, %0, %1;" : "+r"(word) : "r"(1U << k));
    return word != 0;
}

/* Piece k of a word that is cut into pieces of 1 or 2 bytes. */
KILN_IMPL_DEVICE int32_t kiln_impl_extend(uint32_t word, int k, int size, bool is_signed)
{
    const int low = size * k, above = is_signed ? 8 + low + size - 1 : 4; /* 8 + n spreads the sign of byte n */
    int32_t value;
    asm("prmt.b32 %0, %1, 0, %2;"
        : "=r"(value)
        : "r"(word), "r"(above * 0x1100 + (size == 2 ? low + 1 : above) * 16 + low));
    return value;
}

/* A word of four bytes or two shorts, each clamped to its range. */
KILN_IMPL_DEVICE uint32_t kiln_impl_pack_clamped(const int32_t *values, int size, bool is_signed)
{
    uint32_t word = 0;
    if (size == 2 && is_signed)
        asm("cvt.pack.sat.s16.s32 %0, %2, %1;" : "=r"(word) : "r"(values[0]), "r"(values[1]));
    else if (size == 2)
        asm("cvt.pack.sat.u16.s32 %0, %2, %1;" : "=r"(word) : "r"(values[0]), "r"(values[1]));
    else if (is_signed)
        asm("{.reg .b32 high; cvt.pack.sat.s8.s32.b32 high, %4, %3, 0; cvt.pack.sat.s8.s32.b32 %0, %2, %1, high;}"
            : "=r"(word)
            : "r"(values[0]), "r"(values[1]), "r"(values[2]), "r"(values[3]));
    else
        asm("{.reg .b32 high; cvt.pack.sat.u8.s32.b32 high, %4, %3, 0; cvt.pack.sat.u8.s32.b32 %0, %2, %1, high;}"
            : "=r"(word)
            : "r"(values[0]), "r"(values[1]), "r"(values[2]), "r"(values[3]));
    return word;
}

KILN_IMPL_DEVICE int32_t kiln_impl_clamp_byte(int32_t value)
{
#if KILN_IMPL_ARCHITECTURE >= 90
    asm("min.relu.s32 %0, %0, 255;" : "+r"(value));
    return value;
#else
    return max(min(value, 255), 0);
#endif
}

/* For a value that it knows to be small, the compiler would pick a conversion with a quarter of the throughput. */
KILN_IMPL_DEVICE float kiln_impl_float_of_int(int32_t value)
{
    float converted;
    asm("cvt.rn.f32.s32 %0, %1;" : "=f"(converted) : "r"(value));
    return converted;
}

/* NaN loses both, and -0 is below +0. */
KILN_IMPL_DEVICE double kiln_impl_min_double(double a, double b)
{
    return fmin(a, b);
}

KILN_IMPL_DEVICE double kiln_impl_max_double(double a, double b)
{
    return fmax(a, b);
}

/* Correctly rounded. */
KILN_IMPL_DEVICE float kiln_impl_divide_floats(float a, float b)
{
    return __fdiv_rn(a, b);
}

/* Within one unit in the last place. */
KILN_IMPL_DEVICE float kiln_impl_rough_reciprocal(float x)
{
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

/* For integers of up to 16 bits, these three are close enough to round to the same integer as the true result.
 * A quotient that ends in a half is exact, and one by zero is NaN. */
KILN_IMPL_DEVICE float kiln_impl_rough_quotient(float a, float b)
{
    const float inverse = kiln_impl_rough_reciprocal(b), guess = a * inverse;
    return fmaf(fmaf(-guess, b, a), inverse, guess);
}

KILN_IMPL_DEVICE float kiln_impl_rough_root(float x)
{
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

KILN_IMPL_DEVICE float kiln_impl_rough_log(float x)
{
    asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x * 0.69314718F;
}

KILN_IMPL_DEVICE void kiln_impl_sin_cos(double x, double *sine, double *cosine)
{
    sincos(x, sine, cosine);
}

KILN_IMPL_DEVICE void kiln_impl_sin_cos_float(float x, float *sine, float *cosine)
{
    sincosf(x, sine, cosine);
}

#endif
