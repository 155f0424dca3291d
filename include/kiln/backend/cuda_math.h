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

/* Correctly rounded. */
KILN_IMPL_DEVICE float kiln_impl_root_float(float x)
{
    return __fsqrt_rn(x);
}

/* The lesser and the greater of two floats, given as bits. NaN loses both, and subnormals keep their bits. */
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

/* Byte i of the result is byte n of high:low, where n is hexadecimal digit i of `picks` and below 8. */
KILN_IMPL_DEVICE uint32_t kiln_impl_pick_bytes(uint32_t low, uint32_t high, uint32_t picks)
{
    return __byte_perm(low, high, picks);
}

/* The nearest half-precision values of two floats. It serves the tensor cores, and exists where they do. */
KILN_IMPL_DEVICE uint32_t kiln_impl_to_halves(float low, float high)
{
    uint32_t pair = 0;
#if KILN_IMPL_ARCHITECTURE >= 80
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
#else
    (void)low, (void)high;
#endif
    return pair;
}

#endif
