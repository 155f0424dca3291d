/* Running totals, of 32 bits that wrap or in double, and their sums across a warp. */
#ifndef KILN_IMPL_BLOCK_WARP_SCAN_H
#define KILN_IMPL_BLOCK_WARP_SCAN_H

#include "../core/types.h"
#include "packet.h"

/* A kernel uses one of the two, by a constant type that is KILN_INT or KILN_DOUBLE, and the compiler drops the other.
 */
typedef struct {
    uint32_t i;
    double d;
} kiln_impl_total;

KILN_IMPL_DEVICE kiln_impl_total kiln_impl_total_plus(kiln_impl_total a, kiln_impl_total b)
{
    const kiln_impl_total sum = {a.i + b.i, a.d + b.d};
    return sum;
}

KILN_IMPL_DEVICE kiln_impl_total kiln_impl_total_in(const uint32_t *words, int k, kiln_type type)
{
    const kiln_impl_total total = {type == KILN_INT ? words[k] : 0,
                                   type == KILN_INT ? 0 : kiln_impl_get_double(words, k)};
    return total;
}

KILN_IMPL_DEVICE void kiln_impl_put_total(uint32_t *words, int k, kiln_impl_total total, kiln_type type)
{
    if (type == KILN_INT)
        words[k] = total.i;
    else
        memcpy(words + (ptrdiff_t)2 * k, &total.d, sizeof total.d);
}

KILN_IMPL_DEVICE void kiln_impl_store_total(char *to, kiln_impl_total total, kiln_type type)
{
    uint32_t words[2] = {0};
    kiln_impl_put_total(words, 0, total, type);
    kiln_impl_store(to, words, (int)kiln_type_size(type));
}

/* The same two in shared memory. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_load_shared_total(const char *from, kiln_type type)
{
    uint32_t words[2] = {0};
    kiln_impl_load_shared(words, from, (int)kiln_type_size(type));
    return kiln_impl_total_in(words, 0, type);
}

KILN_IMPL_DEVICE void kiln_impl_store_shared_total(char *to, kiln_impl_total total, kiln_type type)
{
    uint32_t words[2] = {0};
    kiln_impl_put_total(words, 0, total, type);
    kiln_impl_store_shared(to, words, (int)kiln_type_size(type));
}

KILN_IMPL_DEVICE kiln_impl_total kiln_impl_total_of_lane(kiln_impl_total own, uint32_t lane, kiln_type type)
{
    uint32_t words[2] = {0};
    kiln_impl_put_total(words, 0, own, type);
    KILN_IMPL_UNROLL
    for (int w = 0; w < (type == KILN_INT ? 1 : 2); w++)
        words[w] = kiln_impl_shuffle(words[w], lane);
    return kiln_impl_total_in(words, 0, type);
}

/* The sum over this lane and those a multiple of `apart` before it. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_total_through(kiln_impl_total own, uint32_t apart, kiln_type type)
{
    const uint32_t lane = kiln_impl_thread() % KILN_IMPL_WARP_SIZE;
    KILN_IMPL_UNROLL
    for (int round = 0; round < KILN_IMPL_WARP_BITS; round++) {
        const kiln_impl_total earlier = kiln_impl_total_of_lane(own, lane - (apart << round), type);
        if (lane >= apart << round)
            own = kiln_impl_total_plus(own, earlier);
    }
    return own;
}

/* The same without this lane. Nothing is subtracted, so an infinity reaches only those after it. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_total_before(kiln_impl_total own, uint32_t apart, kiln_type type)
{
    const uint32_t lane = kiln_impl_thread() % KILN_IMPL_WARP_SIZE;
    const kiln_impl_total nothing = {0, 0};
    const kiln_impl_total earlier =
        kiln_impl_total_of_lane(kiln_impl_total_through(own, apart, type), lane - apart, type);
    return lane >= apart ? earlier : nothing;
}

KILN_IMPL_DEVICE kiln_impl_total kiln_impl_warp_total(kiln_impl_total own, kiln_type type)
{
    if (type == KILN_INT)
        own.i = kiln_impl_warp_sum(own.i);
    KILN_IMPL_UNROLL
    for (uint32_t flip = 1; type != KILN_INT && flip < KILN_IMPL_WARP_SIZE; flip *= 2) {
        uint32_t mine[2], theirs[2];
        kiln_impl_put_total(mine, 0, own, type);
        kiln_impl_shuffle_xor_words(theirs, mine, 2, flip);
        own.d += kiln_impl_get_double(theirs, 0);
    }
    return own;
}

#endif
