/* C twins of cuda_math.h. */
#ifndef KILN_IMPL_BACKEND_HOST_MATH_H
#define KILN_IMPL_BACKEND_HOST_MATH_H

#include <math.h>

#include "compiler.h"

KILN_IMPL_DEVICE uint32_t kiln_impl_count_bits(uint32_t word)
{
    word -= word >> 1 & 0x55555555U;
    word = (word & 0x33333333U) + (word >> 2 & 0x33333333U);
    return ((word + (word >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_lowest_bit(uint32_t word)
{
    return kiln_impl_count_bits(~word & (word - 1));
}

KILN_IMPL_DEVICE uint32_t kiln_impl_add_gap(uint32_t sum, int32_t a, int32_t b)
{
    return sum + (a < b ? (uint32_t)b - (uint32_t)a : (uint32_t)a - (uint32_t)b);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_byte_gaps(uint32_t a, uint32_t b)
{
    uint32_t gaps = 0;
    for (int shift = 0; shift < 32; shift += 8)
        gaps |= kiln_impl_add_gap(0, (uint8_t)(a >> shift), (uint8_t)(b >> shift)) << shift;
    return gaps;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_add_byte_gaps(uint32_t sum, uint32_t a, uint32_t b)
{
    for (uint32_t gaps = kiln_impl_byte_gaps(a, b); gaps; gaps >>= 8)
        sum += gaps & 255;
    return sum;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_add_byte_squares(uint32_t sum, uint32_t word, bool is_signed)
{
    for (; word; word >>= 8) {
        const int32_t value = (int32_t)(word & 255) - (is_signed && word & 128 ? 256 : 0);
        sum += (uint32_t)(value * value);
    }
    return sum;
}

KILN_IMPL_DEVICE float kiln_impl_root_float(float x)
{
    return sqrtf(x);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_min_float_bits(uint32_t a, uint32_t b)
{
    const float x = kiln_impl_float_of(a), y = kiln_impl_float_of(b);
    return x < y || y != y ? a : b;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_max_float_bits(uint32_t a, uint32_t b)
{
    const float x = kiln_impl_float_of(a), y = kiln_impl_float_of(b);
    return x > y || y != y ? a : b;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_min_pairs(uint32_t a, uint32_t b)
{
    return ((a < b ? a : b) & 0xFFFF0000U) | (((a & 0xFFFF) < (b & 0xFFFF) ? a : b) & 0xFFFF);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_pick_bytes(uint32_t low, uint32_t high, uint32_t picks)
{
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word |= (uint32_t)(((uint64_t)high << 32 | low) >> 8 * (picks >> 4 * i & 7) & 255) << 8 * i;
    return word;
}

KILN_IMPL_HOST uint32_t kiln_impl_to_half(float value)
{
    const uint32_t bits = kiln_impl_bits_of(value), sign = bits >> 16 & 0x8000, size = bits & 0x7FFFFFFF;
    if (value != value)
        return 0x7FFF;
    if (fabsf(value) >= 65520.0F)
        return sign | 0x7C00;
    if (size < 113U << 23) /* a subnormal: adding a half leaves a float whose last place is 2^-24 */
        return sign | (kiln_impl_bits_of(fabsf(value) + 0.5F) & 0x7FF);
    return sign | (size - (112U << 23) + 0xFFF + (size >> 13 & 1)) >> 13;
}

KILN_IMPL_HOST float kiln_impl_from_half(uint32_t half)
{
    const uint32_t size = half & 0x7FFF;
    const float value = size < 0x400    ? (float)size / 16777216.0F
                        : size < 0x7C00 ? kiln_impl_float_of((size << 13) + (112U << 23))
                                        : kiln_impl_float_of(size << 13 | 255U << 23);
    return half & 0x8000 ? -value : value;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_to_halves(float low, float high)
{
    return kiln_impl_to_half(low) | kiln_impl_to_half(high) << 16;
}

#endif
