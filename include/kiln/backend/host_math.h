/* C twins of cuda_math.h. */
#ifndef KILN_IMPL_BACKEND_HOST_MATH_H
#define KILN_IMPL_BACKEND_HOST_MATH_H

#include <math.h>

#include "convert.h"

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

KILN_IMPL_DEVICE uint32_t kiln_impl_highest_bit(uint32_t word)
{
    uint32_t place = 0;
    while (word >>= 1)
        place++;
    return place;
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

KILN_IMPL_DEVICE uint32_t kiln_impl_add_pair(uint32_t sum, uint32_t weights, uint32_t bytes, bool high)
{
    const uint32_t pair = high ? bytes >> 16 : bytes;
    return sum + (weights & 0xFFFF) * (pair & 255) + (weights >> 16) * (pair >> 8 & 255);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_stop_fusion(uint32_t word)
{
    const volatile uint32_t stored = word;
    return stored;
}

KILN_IMPL_DEVICE float kiln_impl_scale_subnormal(uint32_t whole, float scale, float addend)
{
    return fmaf(ldexpf((float)whole, -23), ldexpf(scale, -126), addend);
}

KILN_IMPL_DEVICE float kiln_impl_root_float(float x)
{
    return sqrtf(x);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_min_float_bits(uint32_t a, uint32_t b)
{
    const float x = kiln_impl_float_of(a), y = kiln_impl_float_of(b);
    return x < y || y != y || (x == y && signbit(x)) ? a : b;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_max_float_bits(uint32_t a, uint32_t b)
{
    const float x = kiln_impl_float_of(a), y = kiln_impl_float_of(b);
    return x > y || y != y || (x == y && signbit(y)) ? a : b;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_extreme_pairs(uint32_t a, uint32_t b, bool is_signed, bool minimum)
{
    const uint32_t signs = is_signed ? 0x80008000U : 0, x = a ^ signs, y = b ^ signs;
    return (((x < y) == minimum ? a : b) & 0xFFFF0000U) | ((((x & 0xFFFF) < (y & 0xFFFF)) == minimum ? a : b) & 0xFFFF);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_min_pairs(uint32_t a, uint32_t b)
{
    return kiln_impl_extreme_pairs(a, b, false, true);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_pick_bytes(uint32_t low, uint32_t high, uint32_t picks)
{
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word |= (uint32_t)(((uint64_t)high << 32 | low) >> 8 * (picks >> 4 * i & 7) & 255) << 8 * i;
    return word;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_to_halves(float low, float high)
{
    return kiln_impl_float_to_half(low) | kiln_impl_float_to_half(high) << 16;
}

KILN_IMPL_DEVICE bool kiln_impl_has_bit(uint32_t word, int k)
{
    return word >> k & 1;
}

KILN_IMPL_DEVICE int32_t kiln_impl_extend(uint32_t word, int k, int size, bool is_signed)
{
    const uint32_t top = 1U << (8 * size - 1), piece = word >> 8 * size * k & (2 * top - 1);
    return is_signed ? (int32_t)(piece ^ top) - (int32_t)top : (int32_t)piece;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_pack_clamped(const int32_t *values, int size, bool is_signed)
{
    const int32_t count = 1 << 8 * size, lowest = is_signed ? -count / 2 : 0, highest = lowest + count - 1;
    uint32_t word = 0;
    for (int k = 0; k < 4 / size; k++) {
        const int32_t value = values[k] < lowest ? lowest : values[k] > highest ? highest : values[k];
        word |= (uint32_t)(value & (count - 1)) << 8 * size * k;
    }
    return word;
}

KILN_IMPL_DEVICE int32_t kiln_impl_clamp_byte(int32_t value)
{
    return value < 0 ? 0 : value > 255 ? 255 : value;
}

KILN_IMPL_DEVICE float kiln_impl_float_of_int(int32_t value)
{
    return (float)value;
}

KILN_IMPL_DEVICE double kiln_impl_min_double(double a, double b)
{
    return a < b || b != b || (a == b && signbit(a)) ? a : b;
}

KILN_IMPL_DEVICE double kiln_impl_max_double(double a, double b)
{
    return -kiln_impl_min_double(-a, -b);
}

KILN_IMPL_DEVICE float kiln_impl_divide_floats(float a, float b)
{
    return a / b;
}

KILN_IMPL_DEVICE float kiln_impl_rough_reciprocal(float x)
{
    return x == 0 ? INFINITY : 1 / x;
}

KILN_IMPL_DEVICE float kiln_impl_rough_quotient(float a, float b)
{
    return b == 0 ? NAN : a / b;
}

KILN_IMPL_DEVICE float kiln_impl_rough_root(float x)
{
    return sqrtf(x);
}

KILN_IMPL_DEVICE float kiln_impl_rough_log(float x)
{
    return logf(x);
}

KILN_IMPL_DEVICE void kiln_impl_sin_cos(double x, double *sine, double *cosine)
{
    *sine = sin(x);
    *cosine = cos(x);
}

KILN_IMPL_DEVICE void kiln_impl_sin_cos_float(float x, float *sine, float *cosine)
{
    *sine = sinf(x);
    *cosine = cosf(x);
}

#endif
