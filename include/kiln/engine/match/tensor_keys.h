/* How descriptors become operands of the tensor cores, and how their products become distances again.
 *
 * Hamming and squared L2 distances are both |q|^2 + |t|^2 - 2 q.t. The last two terms are a pair's score, which goes in
 * the top 24 bits of a key; the low 8 number its group within the cell, so that a plain minimum keeps track of both.
 * For bits and bytes this is exact. Floats are rounded to halves, and give only a lower bound. */
#ifndef KILN_IMPL_ENGINE_MATCH_TENSOR_KEYS_H
#define KILN_IMPL_ENGINE_MATCH_TENSOR_KEYS_H

#include "own_job.h"

enum { KILN_IMPL_CELL_GROUPS = 256 };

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
KILN_IMPL_FN int kiln_impl_narrowing(kiln_type source)
{
    return source == KILN_FLOAT ? 2 : 1;
}

#if KILN_IMPL_DEVICE_PASS
/* Word w of the halves nearest to some reals. */
KILN_IMPL_DEVICE uint32_t kiln_impl_halves_at(const uint32_t *raw, int w, kiln_type source)
{
    if (source == KILN_HALF)
        return raw[w];
    return kiln_impl_to_halves(kiln_impl_get_as_float(raw, 2 * w, source),
                               kiln_impl_get_as_float(raw, 2 * w + 1, source));
}

KILN_IMPL_DEVICE uint32_t kiln_impl_floats_to_operand(kiln_type source, uint32_t *words, const uint32_t *raw, int count,
                                                      uint32_t signs)
{
    float even = 0, odd = 0;
    KILN_IMPL_UNROLL
    for (int w = 0; w < count; w++) {
        const float low = kiln_impl_get_as_float(raw, 2 * w, source),
                    high = kiln_impl_get_as_float(raw, 2 * w + 1, source);
        even = fmaf(low, low, even);
        odd = fmaf(high, high, odd);
        words[w] = kiln_impl_halves_at(raw, w, source) ^ signs;
    }
    return kiln_impl_bits_of(even + odd);
}

KILN_IMPL_DEVICE bool kiln_impl_out_of_range(kiln_impl_mma_type operand, uint32_t norm)
{
    return operand == KILN_IMPL_HALVES && kiln_impl_float_of(norm) >= KILN_IMPL_HALF_RANGE;
}

/* Makes `count` words of operand, with the bits `flip` inverted, and returns their part of the squared norm. */
KILN_IMPL_DEVICE uint32_t kiln_impl_to_operand(kiln_impl_mma_type operand, kiln_type source, uint32_t *words,
                                               const uint32_t *raw, int count, uint32_t flip)
{
    if (operand == KILN_IMPL_HALVES)
        return kiln_impl_floats_to_operand(source, words, raw, count, flip);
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
KILN_IMPL_DEVICE uint32_t kiln_impl_operand_flip(const kiln_impl_match_job *job, kiln_impl_mma_type operand, bool query)
{
    if (operand == KILN_IMPL_HALVES)
        return query ? 0x80008000U : 0;
    return operand == KILN_IMPL_BYTES ? job->byte_flip : 0;
}

/* Adds up the parts of a norm that `sharers` neighbouring lanes hold. */
KILN_IMPL_DEVICE uint32_t kiln_impl_whole_norm(kiln_impl_mma_type operand, uint32_t norm, int sharers)
{
    if (kiln_impl_out_of_range(operand, norm))
        norm = kiln_impl_bits_of(KILN_IMPL_NO_BOUND);
    KILN_IMPL_UNROLL
    for (int level = 0; level < 3; level++) {
        if (1 << level >= sharers)
            break;
        const uint32_t other = kiln_impl_shuffle_xor(norm, 1U << level, KILN_IMPL_WARP_SIZE);
        norm = operand == KILN_IMPL_HALVES ? kiln_impl_bits_of(kiln_impl_float_of(norm) + kiln_impl_float_of(other))
                                           : norm + other;
    }
    return norm;
}

/* Keeps an integer score from being negative: it is the greatest |q|^2 of 512 bits, or of 256 signed bytes. */
KILN_IMPL_DEVICE uint32_t kiln_impl_score_offset(kiln_impl_mma_type operand)
{
    return operand == KILN_IMPL_BITS ? 512 : 1 << 22;
}

/* The key that stands for no row, and is after every other. */
KILN_IMPL_DEVICE uint32_t kiln_impl_last_packed_key(kiln_impl_mma_type operand)
{
    return operand == KILN_IMPL_HALVES ? 0x7F800000U : operand == KILN_IMPL_BYTES ? 0xFFFFFF00U : 0x700000U;
}

/* A train row's share of its scores. Float scores are halved, so that this can start the product's sum. Those of bits
 * are small enough for two queries to share a word. */
KILN_IMPL_DEVICE uint32_t kiln_impl_bias_of(kiln_impl_mma_type operand, uint32_t norm, bool exists)
{
    if (operand == KILN_IMPL_HALVES)
        return kiln_impl_bits_of(exists ? kiln_impl_float_of(norm) * (0.5F - KILN_IMPL_HALF_SLACK / 2) : KILN_IMPL_NAN);
    const uint32_t score =
        exists ? norm + kiln_impl_score_offset(operand) : kiln_impl_last_packed_key(operand) / KILN_IMPL_CELL_GROUPS;
    return score * (operand == KILN_IMPL_BITS ? 0x10001U : (uint32_t)KILN_IMPL_CELL_GROUPS);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_min_packed_key(kiln_impl_mma_type operand, uint32_t a, uint32_t b)
{
    return operand == KILN_IMPL_HALVES ? kiln_impl_min_float_bits(a, b) : a < b ? a : b;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_max_packed_key(kiln_impl_mma_type operand, uint32_t a, uint32_t b)
{
    return operand == KILN_IMPL_HALVES ? kiln_impl_max_float_bits(a, b) : a > b ? a : b;
}

/* The scores of bits for two queries and row i of two, in one word. */
KILN_IMPL_DEVICE uint32_t kiln_impl_bit_scores(const uint32_t *sums, const uint32_t *biases, const uint32_t *allowed,
                                               int i)
{
    const uint32_t none = kiln_impl_last_packed_key(KILN_IMPL_BITS) / KILN_IMPL_CELL_GROUPS;
    uint32_t both = biases[i] - 2 * sums[i] - 0x20000 * sums[2 + i];
    both = allowed[0] >> i & 1 ? both : both | none;
    return allowed[1] >> i & 1 ? both : both | none << 16;
}

/* Lowers the least scores of two queries by their four sums with two rows, or starts them if these are the first. The
 * low two bits of each query's word say which of the rows it may match. */
KILN_IMPL_DEVICE void kiln_impl_lower_scores(kiln_impl_mma_type operand, uint32_t *least, const uint32_t *sums,
                                             const uint32_t *biases, const uint32_t *allowed, bool first)
{
    KILN_IMPL_UNROLL
    for (int n = 0; n < (operand == KILN_IMPL_BITS ? 2 : 4); n++) {
        const int h = n / 2, i = n % 2;
        if (operand == KILN_IMPL_BITS) {
            const uint32_t both = kiln_impl_bit_scores(sums, biases, allowed, i);
            least[0] = first && i == 0 ? both : kiln_impl_min_pairs(least[0], both);
        } else {
            const uint32_t own =
                operand == KILN_IMPL_HALVES ? sums[n] : biases[i] - sums[n] * (2 * KILN_IMPL_CELL_GROUPS);
            const uint32_t score = allowed[h] >> i & 1 ? own : UINT32_MAX; /* as a float, NaN */
            least[h] = first && i == 0 ? score : kiln_impl_min_packed_key(operand, least[h], score);
        }
    }
}

/* The key of query h, of those two. */
KILN_IMPL_DEVICE uint32_t kiln_impl_pack_key(kiln_impl_mma_type operand, const uint32_t *least, int h, uint32_t number)
{
    if (operand == KILN_IMPL_BITS)
        return kiln_impl_pick_bytes(least[0], number, h ? 0x5324 : 0x5104);
    return kiln_impl_pick_bytes(least[h], number, 0x3214);
}

/* Keeps the least two of three keys. */
KILN_IMPL_DEVICE void kiln_impl_keep_packed_key(kiln_impl_mma_type operand, uint32_t *two, uint32_t key)
{
    two[1] = kiln_impl_max_packed_key(operand, two[0], kiln_impl_min_packed_key(operand, two[1], key));
    two[0] = kiln_impl_min_packed_key(operand, two[0], key);
}

/* The key of a key's group, for a query with this norm and a cell that starts at this row. */
KILN_IMPL_DEVICE kiln_impl_key kiln_impl_unpack_group_key(kiln_impl_mma_type operand, uint32_t key, uint32_t norm,
                                                          uint32_t first_row, int group)
{
    const uint32_t number = key % KILN_IMPL_CELL_GROUPS, score = key - number;
    const uint32_t exact = score / KILN_IMPL_CELL_GROUPS - kiln_impl_score_offset(operand) + norm;
    float bound = (float)exact;
    if (operand == KILN_IMPL_HALVES)
        bound = fmaf(2, kiln_impl_float_of(score),
                     fmaf(kiln_impl_float_of(norm), 1 - KILN_IMPL_HALF_SLACK, -KILN_IMPL_HALF_FLOOR));
    const bool exists = score != kiln_impl_last_packed_key(operand);
    return kiln_impl_key_of(exists ? kiln_impl_score_of(bound, false) : UINT32_MAX,
                            first_row + number * (uint32_t)group, false);
}
#endif

#endif
