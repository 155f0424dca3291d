/* C twins of cuda_warp.h. */
#ifndef KILN_IMPL_BACKEND_HOST_WARP_H
#define KILN_IMPL_BACKEND_HOST_WARP_H

#include "host.h"
#include "host_math.h"

KILN_IMPL_DEVICE void kiln_impl_sync_warp(void)
{
    kiln_impl_meet(KILN_IMPL_WARP_SIZE, NULL);
}

KILN_IMPL_DEVICE void kiln_impl_sync_group(uint32_t group)
{
    kiln_impl_meet(group, NULL);
}

/* Gives each thread the least, or else the sum, of the warp's words. */
KILN_IMPL_HOST uint32_t kiln_impl_reduce_warp(uint32_t word, bool least)
{
    void **words = kiln_impl_meet(KILN_IMPL_WARP_SIZE, &word);
    uint32_t result = least ? UINT32_MAX : 0;
    for (int lane = 0; words && lane < KILN_IMPL_WARP_SIZE; lane++) {
        const uint32_t next = *(uint32_t *)words[lane];
        result = !least ? result + next : next < result ? next : result;
    }
    for (int lane = 0; words && lane < KILN_IMPL_WARP_SIZE; lane++)
        *(uint32_t *)words[lane] = result;
    return word;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_warp_min(uint32_t word)
{
    return kiln_impl_reduce_warp(word, true);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_warp_sum(uint32_t word)
{
    return kiln_impl_reduce_warp(word, false);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_ballot(bool vote)
{
    return kiln_impl_warp_sum((uint32_t)vote << kiln_impl_thread() % KILN_IMPL_WARP_SIZE);
}

KILN_IMPL_DEVICE bool kiln_impl_warp_any(bool vote)
{
    return kiln_impl_ballot(vote) != 0;
}

KILN_IMPL_HOST uint32_t kiln_impl_trade(uint32_t word, uint32_t from, uint32_t group)
{
    enum { offered_word, from_word, received_word };
    uint32_t post[] = {word, from % group, 0};
    void **posts = kiln_impl_meet(group, post);
    for (uint32_t lane = 0; posts && lane < group; lane++) {
        uint32_t *asking = (uint32_t *)posts[lane];
        asking[received_word] = ((uint32_t *)posts[asking[from_word]])[offered_word];
    }
    return post[received_word];
}

KILN_IMPL_DEVICE uint32_t kiln_impl_shuffle(uint32_t word, uint32_t from)
{
    return kiln_impl_trade(word, from, KILN_IMPL_WARP_SIZE);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_shuffle_xor(uint32_t word, uint32_t flip, uint32_t group)
{
    return kiln_impl_trade(word, kiln_impl_thread() ^ flip, group);
}

KILN_IMPL_DEVICE void kiln_impl_shuffle_xor_words(uint32_t *theirs, const uint32_t *mine, int count, uint32_t flip)
{
    typedef struct {
        uint32_t *received;
        const uint32_t *offered;
    } trade;
    trade post = {theirs, mine};
    void **posts = kiln_impl_meet(KILN_IMPL_WARP_SIZE, &post);
    for (uint32_t lane = 0; posts && lane < KILN_IMPL_WARP_SIZE; lane++)
        memcpy(((trade *)posts[lane])->received, ((trade *)posts[lane ^ flip])->offered, (size_t)count * sizeof *mine);
}

/* Adds the products of two words' elements to a sum. */
KILN_IMPL_HOST uint32_t kiln_impl_add_products(kiln_impl_mma_type operand, uint32_t sum, uint32_t a, uint32_t b)
{
    if (operand == KILN_IMPL_BITS)
        return sum + kiln_impl_count_bits(a & b);
    if (operand == KILN_IMPL_HALVES)
        return kiln_impl_bits_of(kiln_impl_float_of(sum) + kiln_impl_half_to_float(a) * kiln_impl_half_to_float(b) +
                                 kiln_impl_half_to_float(a >> 16) * kiln_impl_half_to_float(b >> 16));
    const uint32_t sign = operand == KILN_IMPL_BYTES ? 128 : 0;
    for (int shift = 0; shift < 32; shift += 8)
        sum += (((a >> shift & 255) ^ sign) - sign) * (((b >> shift & 255) ^ sign) - sign);
    return sum;
}

typedef struct {
    uint32_t *sums;
    const uint32_t *a, *b;
} kiln_impl_fragments;

KILN_IMPL_DEVICE void kiln_impl_multiply(kiln_impl_mma_type operand, uint32_t *sums, const uint32_t *a,
                                         const uint32_t *b, int tiles, int depth)
{
    kiln_impl_fragments mine = {sums, a, b};
    void **lanes = kiln_impl_meet(KILN_IMPL_WARP_SIZE, &mine);
    for (int pair = 0; lanes && pair < 16 * tiles * 8; pair++) {
        const int tile = pair / 128, h = pair / 64 % 2, g = pair / 8 % 8, b_row = pair % 8;
        uint32_t *sum = &((kiln_impl_fragments *)lanes[4 * g + b_row / 2])->sums[4 * tile + 2 * h + b_row % 2];
        for (int t = 0; t < 4; t++) {
            const uint32_t *left = ((kiln_impl_fragments *)lanes[4 * g + t])->a;
            const uint32_t *right = ((kiln_impl_fragments *)lanes[4 * b_row + t])->b;
            for (int word = 0; word < 2 * depth; word++)
                *sum = kiln_impl_add_products(operand, *sum, left[4 * tile * depth + 2 * word + h], right[word]);
        }
    }
}

#endif
