/* How descriptors become operands of the tensor cores, and how their products become distances again.
 *
 * Hamming and squared L2 distances are both |q|^2 + |t|^2 - 2 q.t. The last two terms are a pair's score, which goes in
 * the top 24 bits of a key; the low 8 number its group within the cell, so that a plain minimum keeps track of both.
 * For bits and bytes this is exact. Floats are rounded to halves, and give only a lower bound. */
#ifndef KILN_IMPL_ENGINE_MATCH_OPERAND_H
#define KILN_IMPL_ENGINE_MATCH_OPERAND_H

#include "match_job.h"

enum {
    KILN_IMPL_CELL_GROUPS = 256,
    KILN_IMPL_SCORE_OFFSET = 1 << 22 /* |q|^2 of 256 signed bytes at most, which keeps a score from being negative */
};

/* A float distance is at least (1 - SLACK) (|q|^2 + |t|^2) - 2 q.t - FLOOR, with the product taken in halves. As parts
 * of |q|^2 + |t|^2, the errors for up to 256 elements are at most:
 *
 *   2^-10  rounding both operands to 11 bits
 *   2^-13  the tensor cores' sums, whose rounding isn't specified; this is eight times what truncation would lose
 *   2^-14  the key's 8 lost bits
 *   2^-14  elements that are subnormal as halves, together with FLOOR
 *   2^-15  the float sum that is the true distance
 *   2^-16  the norms */
#define KILN_IMPL_HALF_SLACK (21.0F / 16384)
#define KILN_IMPL_HALF_FLOOR (1.0F / 67108864)

/* Part of a row whose squares pass this may be beyond half precision. It gets zeros and a hugely negative norm, which
 * bounds nothing and so has the row measured. */
#define KILN_IMPL_HALF_RANGE 2147483648.0F
#define KILN_IMPL_NO_BOUND (-1e30F)

/* Source bytes for each byte of operand. */
KILN_IMPL_FN int kiln_impl_narrowing(kiln_impl_operand operand)
{
    return operand == KILN_IMPL_HALVES ? 2 : 1;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_floats_to_operand(uint32_t *words, const uint32_t *raw, int count, uint32_t signs)
{
    float even = 0, odd = 0;
    KILN_IMPL_UNROLL
    for (int w = 0; w < count; w++) {
        const float low = kiln_impl_float_of(raw[2 * w]), high = kiln_impl_float_of(raw[2 * w + 1]);
        even = fmaf(low, low, even);
        odd = fmaf(high, high, odd);
        words[w] = kiln_impl_to_halves(low, high);
    }
    const bool too_large = even + odd >= KILN_IMPL_HALF_RANGE;
    KILN_IMPL_UNROLL
    for (int w = 0; w < count; w++)
        words[w] = (words[w] ^ signs) & (too_large ? 0 : UINT32_MAX);
    return kiln_impl_bits_of(too_large ? KILN_IMPL_NO_BOUND : even + odd);
}

/* Makes `count` words of operand, with the bits `flip` inverted, and returns their part of the squared norm. */
KILN_IMPL_DEVICE uint32_t kiln_impl_to_operand(kiln_impl_operand operand, uint32_t *words, const uint32_t *raw, int count,
                                               uint32_t flip)
{
    if (operand == KILN_IMPL_HALVES)
        return kiln_impl_floats_to_operand(words, raw, count, flip);
    uint32_t norm = 0;
    KILN_IMPL_UNROLL
    for (int w = 0; w < count; w++) {
        words[w] = raw[w] ^ flip;
        norm = operand == KILN_IMPL_BITS ? norm + kiln_impl_count_bits(words[w])
                                         : kiln_impl_add_byte_squares(norm, words[w], true);
    }
    return norm;
}

/* Unsigned bytes are moved down by 128 on both sides, which changes no distance. Halves are negated on one side. */
KILN_IMPL_DEVICE uint32_t kiln_impl_operand_flip(kiln_impl_operand operand, kiln_type type, bool query)
{
    if (operand == KILN_IMPL_HALVES)
        return query ? 0x80008000U : 0;
    return operand == KILN_IMPL_BYTES && type == KILN_UCHAR ? 0x80808080U : 0;
}

/* Adds up the parts of a norm that `sharers` neighbouring lanes hold. */
KILN_IMPL_DEVICE uint32_t kiln_impl_whole_norm(kiln_impl_operand operand, uint32_t norm, int sharers)
{
    KILN_IMPL_UNROLL
    for (int level = 0; level < 3; level++) {
        if (1 << level >= sharers)
            break;
        const uint32_t other = kiln_impl_swap(norm, 1U << level, KILN_IMPL_WARP);
        norm = operand == KILN_IMPL_HALVES ? kiln_impl_bits_of(kiln_impl_float_of(norm) + kiln_impl_float_of(other))
                                           : norm + other;
    }
    return norm;
}

/* As a float this is a NaN, which loses every comparison too. */
#define KILN_IMPL_NO_KEY 0xFFFFFF00U

/* A train row's share of its keys. Float scores are halved, so that this can start the product's sum. */
KILN_IMPL_DEVICE uint32_t kiln_impl_bias_of(kiln_impl_operand operand, uint32_t norm)
{
    if (operand == KILN_IMPL_HALVES)
        return kiln_impl_bits_of(kiln_impl_float_of(norm) * (0.5F - KILN_IMPL_HALF_SLACK / 2));
    return (norm + KILN_IMPL_SCORE_OFFSET) * KILN_IMPL_CELL_GROUPS;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_first_sum(kiln_impl_operand operand, uint32_t bias)
{
    return operand == KILN_IMPL_HALVES ? bias : 0;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_key_of(kiln_impl_operand operand, uint32_t sum, uint32_t bias)
{
    return operand == KILN_IMPL_HALVES ? sum : bias - sum * (2 * KILN_IMPL_CELL_GROUPS);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_lesser_key(kiln_impl_operand operand, uint32_t a, uint32_t b)
{
    return operand == KILN_IMPL_HALVES ? kiln_impl_min_float_bits(a, b) : a < b ? a : b;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_greater_key(kiln_impl_operand operand, uint32_t a, uint32_t b)
{
    return operand == KILN_IMPL_HALVES ? kiln_impl_max_float_bits(a, b) : a > b ? a : b;
}

/* What two kept keys start as. */
KILN_IMPL_DEVICE uint32_t kiln_impl_last_key(kiln_impl_operand operand)
{
    return operand == KILN_IMPL_HALVES ? 0x7F800000U : KILN_IMPL_NO_KEY;
}

/* Keeps the least two of three keys. */
KILN_IMPL_DEVICE void kiln_impl_keep_key(kiln_impl_operand operand, uint32_t *two, uint32_t key)
{
    two[1] = kiln_impl_greater_key(operand, two[0], kiln_impl_lesser_key(operand, two[1], key));
    two[0] = kiln_impl_lesser_key(operand, two[0], key);
}

/* The rank of a key's group, for a query with this norm and a cell that starts at this row. */
KILN_IMPL_DEVICE kiln_impl_rank kiln_impl_rank_of_key(kiln_impl_operand operand, uint32_t key, uint32_t norm,
                                                      uint32_t first_row, int group)
{
    const uint32_t number = key % KILN_IMPL_CELL_GROUPS, score = key - number;
    float bound = (float)(score / KILN_IMPL_CELL_GROUPS - KILN_IMPL_SCORE_OFFSET + norm);
    if (operand == KILN_IMPL_HALVES)
        bound = fmaf(2, kiln_impl_float_of(score),
                     fmaf(kiln_impl_float_of(norm), 1 - KILN_IMPL_HALF_SLACK, -KILN_IMPL_HALF_FLOOR));
    const bool exists = score != kiln_impl_last_key(operand);
    return kiln_impl_rank_of(exists ? kiln_impl_score_of(bound, false) : UINT32_MAX, first_row + number * (uint32_t)group,
                             false);
}

#endif
