/* How a block of the integral engine learns the totals of the tiles before its own, on one axis.
 *
 * Tiles are numbered from 1 in some radix, and each leaves a tile prefix: the total of as many tiles, up to its own, as
 * the place of its number's lowest digit that isn't zero. In radix 10, the total of 123 tiles is that of the tile
 * prefixes 123, 122, 121, 120, 110 and 100. So sums are made in a fixed order, and no more waits follow one another
 * than a number has digits. A chained axis gives up the second for fewer loads: a tile prefix whose last digit is zero
 * totals all the tiles so far, so 123 to 120 are enough, but 120 waits for 110.
 *
 * A block waits only for earlier ones, which a GPU starts first. A flag beside each tile prefix would cost a fence and
 * another trip to L2, so the tile prefix itself says whether it is written: until then, its top word is not ready. A
 * double with that word is a NaN, and another NaN stands for it. An int that is not ready or the marker below is
 * written as the marker, and the difference goes in a second table, after all the tile prefixes. */
#ifndef KILN_IMPL_ENGINE_INTEGRAL_LOOK_BACK_H
#define KILN_IMPL_ENGINE_INTEGRAL_LOOK_BACK_H

#include "../../block/warp_scan.h"
#include "job.h"

#define KILN_IMPL_RADIX (1U << KILN_IMPL_INTEGRAL_DIGIT_BITS)
#define KILN_IMPL_NOT_READY INT32_MAX
#define KILN_IMPL_MARKER (INT32_MAX - 1)

KILN_IMPL_DEVICE void kiln_impl_clear_prefixes(const kiln_impl_integral_job *job)
{
    const uint32_t not_ready[4] = {KILN_IMPL_NOT_READY, KILN_IMPL_NOT_READY, KILN_IMPL_NOT_READY, KILN_IMPL_NOT_READY};
    size_t n =
        (size_t)kiln_impl_block() * KILN_IMPL_INTEGRAL_CLEAR_DEPTH * KILN_IMPL_INTEGRAL_THREADS + kiln_impl_thread();
    KILN_IMPL_UNROLL
    for (int d = 0; d < KILN_IMPL_INTEGRAL_CLEAR_DEPTH; d++, n += KILN_IMPL_INTEGRAL_THREADS)
        if (n * KILN_IMPL_VECTOR < job->all_prefixes)
            kiln_impl_store(job->down.prefixes + n * KILN_IMPL_VECTOR, not_ready, KILN_IMPL_VECTOR);
}

KILN_IMPL_DEVICE void kiln_impl_publish_prefix(const kiln_impl_integral_job *job, char *prefix, kiln_impl_total total,
                                               kiln_type type)
{
    const int size = (int)kiln_type_size(type), top = size / 4 - 1;
    uint32_t words[2] = {0};
    kiln_impl_put_total(words, 0, total, type);
    if (type == KILN_INT && (int32_t)words[0] >= KILN_IMPL_MARKER) {
        const uint32_t excess = words[0] - KILN_IMPL_MARKER;
        kiln_impl_store_relaxed(prefix + job->all_prefixes, &excess, 4);
        kiln_impl_fence();
    }
    words[top] = (int32_t)words[top] < KILN_IMPL_MARKER ? words[top] : KILN_IMPL_MARKER;
    kiln_impl_store_relaxed(prefix, words, size);
}

/* Some tile prefixes of one line, each `apart` bytes before the last. */
typedef struct {
    uintptr_t latest;
    size_t apart;
    uint32_t count;
} kiln_impl_prefixes;

/* The tile prefixes of the digit at `shift` in a count of tiles. `line` is in tile prefix 1. */
KILN_IMPL_DEVICE kiln_impl_prefixes kiln_impl_prefixes_of(const kiln_impl_integral_axis *axis, const char *line,
                                                          uint32_t tiles, uint32_t shift)
{
    const kiln_impl_prefixes prefixes = {
        (uintptr_t)line + ((tiles >> shift << shift) - 1) * axis->prefix_bytes, axis->prefix_bytes << shift,
        (tiles >> shift) % KILN_IMPL_RADIX + (axis->chained && tiles >= KILN_IMPL_RADIX)};
    return prefixes;
}

/* What the markers among written tile prefixes leave out. */
KILN_IMPL_DEVICE uint32_t kiln_impl_excess_of(const kiln_impl_integral_job *job, kiln_impl_prefixes prefixes)
{
    uint32_t sum = 0;
    kiln_impl_fence();
    KILN_IMPL_NO_UNROLL
    for (; prefixes.count; prefixes.count--, prefixes.latest -= prefixes.apart) {
        uint32_t prefix = 0, excess = 0;
        kiln_impl_load_relaxed(&prefix, (const char *)prefixes.latest, 4);
        if (prefix == KILN_IMPL_MARKER)
            kiln_impl_load_relaxed(&excess, (const char *)prefixes.latest + job->all_prefixes, 4);
        sum += excess;
    }
    return sum;
}

/* Waits for one tile prefix or more, and adds them to `sum`. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_await_prefixes(const kiln_impl_integral_job *job, kiln_impl_total sum,
                                                          kiln_impl_prefixes prefixes, kiln_type type)
{
    enum { most = KILN_IMPL_RADIX };
    const int size = (int)kiln_type_size(type), top = size / 4 - 1;
    KILN_IMPL_NO_UNROLL
    for (;; kiln_impl_keep_waiting()) {
        uint32_t words[most][2] = {{0}};
        uintptr_t at = kiln_impl_address_opaque(prefixes.latest);
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < most; d++, at -= prefixes.apart)
            if (d == 0 || d < prefixes.count)
                kiln_impl_load_relaxed(words[d], (const char *)at, size);
        int32_t highest = 0;
        KILN_IMPL_UNROLL
        for (int d = 0; d < most; d++)
            highest = (int32_t)words[d][top] > highest ? (int32_t)words[d][top] : highest;
        if (highest == KILN_IMPL_NOT_READY)
            continue;
        KILN_IMPL_UNROLL
        for (int d = 0; d < most; d++)
            sum = kiln_impl_total_plus(sum, kiln_impl_total_in(words[d], 0, type));
        if (type == KILN_INT && highest == KILN_IMPL_MARKER)
            sum.i += kiln_impl_excess_of(job, prefixes);
        return sum;
    }
}

/* Leaves a line's tile prefix for tile `before` + 1, as soon as it can, and returns the line's total over the tiles
 * before. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_look_back(const kiln_impl_integral_job *job,
                                                     const kiln_impl_integral_axis *axis, char *line, uint32_t before,
                                                     kiln_impl_total own, kiln_type type)
{
    kiln_impl_total earlier = {0, 0};
    uint32_t low = 0;
    KILN_IMPL_NO_UNROLL
    for (; low < axis->number_bits && ((before >> low) + 1) % KILN_IMPL_RADIX == 0;
         low += KILN_IMPL_INTEGRAL_DIGIT_BITS)
        earlier = kiln_impl_await_prefixes(job, earlier, kiln_impl_prefixes_of(axis, line, before, low), type);
    if (before + 1 < axis->tiles)
        kiln_impl_publish_prefix(job, line + before * axis->prefix_bytes, kiln_impl_total_plus(earlier, own), type);
    KILN_IMPL_NO_UNROLL
    for (uint32_t shift = axis->number_bits; shift > low;) { /* the oldest first, since the others may not be ready */
        shift -= KILN_IMPL_INTEGRAL_DIGIT_BITS;
        const kiln_impl_prefixes prefixes = kiln_impl_prefixes_of(axis, line, before, shift);
        if (prefixes.count)
            earlier = kiln_impl_await_prefixes(job, earlier, prefixes, type);
    }
    return earlier;
}

#endif
