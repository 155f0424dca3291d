/* The arithmetic of the built-in metrics. Integer sums are exact, and rounded when they are finished. */
#ifndef KILN_IMPL_OPS_METRIC_STEPS_H
#define KILN_IMPL_OPS_METRIC_STEPS_H

#include "../engine/distance/metric.h"

/* What each kind of sum keeps, and what it gives. */
typedef uint64_t kiln_impl_count_state, kiln_impl_long_count_state;
typedef float kiln_impl_count_result, kiln_impl_floats_state, kiln_impl_floats_result, kiln_impl_angle_result;
typedef double kiln_impl_long_count_result, kiln_impl_doubles_state, kiln_impl_doubles_result, kiln_impl_halved_result;

/* One square of ints can fill 64 bits, so the squares' upper and lower halves are summed apart. */
typedef struct {
    uint64_t high, low;
} kiln_impl_halved_state;

typedef struct {
    float ab, aa, bb;
} kiln_impl_angle_state;

typedef struct {
    double ab, aa, bb;
} kiln_impl_wide_angle_state;
typedef float kiln_impl_wide_angle_result;

#if KILN_IMPL_DEVICE_PASS
/* A sum that is one number. */
#define KILN_IMPL_PLAIN_SUM(prefix)                                                  \
    KILN_IMPL_DEVICE prefix##state prefix##start(void)                               \
    {                                                                                \
        return 0;                                                                    \
    }                                                                                \
    KILN_IMPL_DEVICE prefix##state prefix##combine(prefix##state a, prefix##state b) \
    {                                                                                \
        return a + b;                                                                \
    }                                                                                \
    KILN_IMPL_DEVICE prefix##result prefix##finish(prefix##state sum)                \
    {                                                                                \
        return (prefix##result)sum;                                                  \
    }
KILN_IMPL_PLAIN_SUM(kiln_impl_count_)
KILN_IMPL_PLAIN_SUM(kiln_impl_long_count_)
KILN_IMPL_PLAIN_SUM(kiln_impl_floats_)
KILN_IMPL_PLAIN_SUM(kiln_impl_doubles_)

KILN_IMPL_DEVICE uint64_t kiln_impl_l1_integers(uint64_t sum, int32_t a, int32_t b)
{
    return sum + kiln_impl_add_gap(0, a, b);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_unsigned_bytes(uint32_t word, kiln_type type)
{
    return type == KILN_SCHAR ? word ^ 0x80808080U : word;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_l1_packed(uint32_t sum, const uint32_t *a, const uint32_t *b, kiln_type type)
{
    KILN_IMPL_UNROLL
    for (int w = 0; w < 4; w++)
        sum = kiln_impl_add_byte_gaps(sum, kiln_impl_unsigned_bytes(a[w], type), kiln_impl_unsigned_bytes(b[w], type));
    return sum;
}

KILN_IMPL_DEVICE float kiln_impl_l1_floats(float sum, float a, float b)
{
    return sum + fabsf(a - b);
}

KILN_IMPL_DEVICE double kiln_impl_l1_doubles(double sum, double a, double b)
{
    return sum + fabs(a - b);
}

KILN_IMPL_DEVICE uint64_t kiln_impl_l2_shorts(uint64_t sum, int32_t a, int32_t b)
{
    const uint32_t gap = kiln_impl_add_gap(0, a, b);
    return sum + (uint64_t)gap * gap;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_l2_packed(uint32_t sum, const uint32_t *a, const uint32_t *b, kiln_type type)
{
    KILN_IMPL_UNROLL
    for (int w = 0; w < 4; w++) {
        const uint32_t gaps =
            kiln_impl_byte_gaps(kiln_impl_unsigned_bytes(a[w], type), kiln_impl_unsigned_bytes(b[w], type));
        sum = kiln_impl_add_byte_squares(sum, gaps, false);
    }
    return sum;
}

KILN_IMPL_DEVICE kiln_impl_halved_state kiln_impl_halved_start(void)
{
    const kiln_impl_halved_state zero = {0, 0};
    return zero;
}

KILN_IMPL_DEVICE kiln_impl_halved_state kiln_impl_halved_combine(kiln_impl_halved_state a, kiln_impl_halved_state b)
{
    const kiln_impl_halved_state sum = {a.high + b.high, a.low + b.low};
    return sum;
}

KILN_IMPL_DEVICE double kiln_impl_halved_finish(kiln_impl_halved_state sum)
{
    return fma((double)(sum.high + (sum.low >> 32)), 4294967296.0, (double)(uint32_t)sum.low);
}

KILN_IMPL_DEVICE kiln_impl_halved_state kiln_impl_l2_ints(kiln_impl_halved_state sum, int32_t a, int32_t b)
{
    const uint64_t square = kiln_impl_l2_shorts(0, a, b);
    const kiln_impl_halved_state halves = {square >> 32, (uint32_t)square};
    return kiln_impl_halved_combine(sum, halves);
}

KILN_IMPL_DEVICE float kiln_impl_l2_floats(float sum, float a, float b)
{
    return fmaf(a - b, a - b, sum);
}

KILN_IMPL_DEVICE double kiln_impl_l2_doubles(double sum, double a, double b)
{
    return fma(a - b, a - b, sum);
}

/* Vectors of two types are compared element by element, the narrower one widened with zeros. */
#define KILN_IMPL_BITS_IN(element) ((uint32_t)(element)&UINT32_MAX >> (32 - 8 * sizeof(element)))
#define KILN_IMPL_HAMMING_STEP(sum, a, b) ((sum) + kiln_impl_count_bits(KILN_IMPL_BITS_IN(a) ^ KILN_IMPL_BITS_IN(b)))
#define KILN_IMPL_HAMMING2_STEP(sum, a, b) \
    ((sum) + kiln_impl_count_pairs(KILN_IMPL_BITS_IN(a) ^ KILN_IMPL_BITS_IN(b), 0))

/* Counting bits is four times as slow as logic, so a full adder first turns three words into two. */
KILN_IMPL_DEVICE uint32_t kiln_impl_hamming_packed(uint32_t sum, const uint32_t *a, const uint32_t *b, kiln_type type)
{
    const uint32_t x = a[0] ^ b[0], y = a[1] ^ b[1], z = a[2] ^ b[2];
    (void)type;
    return sum + kiln_impl_count_bits(x ^ y ^ z) + 2 * kiln_impl_count_bits((x & y) | (z & (x | y))) +
           kiln_impl_count_bits(a[3] ^ b[3]);
}

/* The pairs of bits that aren't zero, in two words. */
KILN_IMPL_DEVICE uint32_t kiln_impl_count_pairs(uint32_t x, uint32_t y)
{
    return kiln_impl_count_bits(((x | x >> 1) & 0x55555555U) | ((y | y << 1) & 0xAAAAAAAAU));
}

KILN_IMPL_DEVICE uint32_t kiln_impl_hamming2_packed(uint32_t sum, const uint32_t *a, const uint32_t *b, kiln_type type)
{
    (void)type;
    return sum + kiln_impl_count_pairs(a[0] ^ b[0], a[1] ^ b[1]) + kiln_impl_count_pairs(a[2] ^ b[2], a[3] ^ b[3]);
}

KILN_IMPL_DEVICE float kiln_impl_inner_floats(float sum, float a, float b)
{
    return fmaf(-a, b, sum);
}

KILN_IMPL_DEVICE kiln_impl_angle_state kiln_impl_angle_start(void)
{
    const kiln_impl_angle_state zero = {0, 0, 0};
    return zero;
}

KILN_IMPL_DEVICE kiln_impl_angle_state kiln_impl_angle_combine(kiln_impl_angle_state x, kiln_impl_angle_state y)
{
    const kiln_impl_angle_state sum = {x.ab + y.ab, x.aa + y.aa, x.bb + y.bb};
    return sum;
}

KILN_IMPL_DEVICE kiln_impl_wide_angle_state kiln_impl_wide_angle_start(void)
{
    const kiln_impl_wide_angle_state zero = {0, 0, 0};
    return zero;
}

KILN_IMPL_DEVICE kiln_impl_wide_angle_state kiln_impl_wide_angle_combine(kiln_impl_wide_angle_state x,
                                                                         kiln_impl_wide_angle_state y)
{
    const kiln_impl_wide_angle_state sum = {x.ab + y.ab, x.aa + y.aa, x.bb + y.bb};
    return sum;
}

/* The product of the norms stays within a double, and its root is exact for a vector against itself. Rounding in the
 * sums can put a cosine past 1. A zero or an infinity gives NaN. */
KILN_IMPL_DEVICE float kiln_impl_wide_angle_finish(kiln_impl_wide_angle_state sum)
{
    const float distance = (float)(1 - sum.ab / sqrt(sum.aa * sum.bb));
    return distance < 0 ? 0 : distance > 2 ? 2 : distance;
}

KILN_IMPL_DEVICE kiln_impl_wide_angle_state kiln_impl_cosine_doubles(kiln_impl_wide_angle_state sum, double a, double b)
{
    const kiln_impl_wide_angle_state next = {fma(a, b, sum.ab), fma(a, a, sum.aa), fma(b, b, sum.bb)};
    return next;
}

/* Whether a negated sum of squares is finite, and far enough from underflow that its terms lost nothing there. */
KILN_IMPL_DEVICE bool kiln_impl_is_sound_norm(float negated)
{
    return negated <= -1e-24F && negated > -KILN_IMPL_INFINITY;
}

/* Whether it is that of a row with no direction: one of zeros, or with a NaN. */
KILN_IMPL_DEVICE bool kiln_impl_is_void_norm(float negated)
{
    return kiln_impl_bits_of(negated) == 0 || negated != negated;
}

/* As above, in floats: many cards have few units for doubles. Near a cosine of 1 the subtraction is exact. */
KILN_IMPL_DEVICE float kiln_impl_angle_finish(kiln_impl_angle_state sum)
{
    const float product = sum.aa * sum.bb;
    const bool in_range = product >= 1e-36F && product < KILN_IMPL_INFINITY;
    if (!kiln_impl_is_sound_norm(sum.aa) || !kiln_impl_is_sound_norm(sum.bb) || !in_range)
        return kiln_impl_is_void_norm(sum.aa) || kiln_impl_is_void_norm(sum.bb) ? KILN_IMPL_NAN : KILN_IMPL_INFINITY;
    const float lengths = kiln_impl_root_float(product), distance = kiln_impl_divide_floats(lengths - sum.ab, lengths);
    return distance < 0 ? 0 : distance > 2 ? 2 : distance;
}

/* The squares are subtracted from +0, so one that underflows leaves -0. That tells a tiny row, which needs rescaling,
 * from a row of zeros, at no cost. */
KILN_IMPL_DEVICE kiln_impl_angle_state kiln_impl_cosine_floats(kiln_impl_angle_state sum, float a, float b)
{
    const kiln_impl_angle_state next = {fmaf(a, b, sum.ab), fmaf(-a, a, sum.aa), fmaf(-b, b, sum.bb)};
    return next;
}
#endif

#endif
