/* A block's list of the least keys that it has been offered, in shared memory, and a radix select over keys in global
 * memory. All of the block's threads call each function, except kiln_impl_add_to_team(). Keys aren't wide here, so each
 * is one number. */
#ifndef KILN_IMPL_ENGINE_MATCH_TEAM_LIST_H
#define KILN_IMPL_ENGINE_MATCH_TEAM_LIST_H

#include "list.h"

/* A list's shared memory: its keys, a bin for each thread, two vectors for each warp, and its count. */
enum {
    KILN_IMPL_TEAM_KEYS = 2 * KILN_IMPL_TEAM_MOST_K,
    KILN_IMPL_TEAM_BINS_AT = 8 * KILN_IMPL_TEAM_KEYS,
    KILN_IMPL_TEAM_EXTENTS_AT = KILN_IMPL_TEAM_BINS_AT + 4 * KILN_IMPL_TEAM_THREADS,
    KILN_IMPL_TEAM_COUNT_AT = KILN_IMPL_TEAM_EXTENTS_AT + 2 * (int)KILN_IMPL_VECTOR * KILN_IMPL_TEAM_WARPS,
    KILN_IMPL_TEAM_LIST_BYTES = KILN_IMPL_TEAM_COUNT_AT + (int)KILN_IMPL_VECTOR
};

#if KILN_IMPL_DEVICE_PASS
#include "../../block/warp_scan.h"

typedef struct {
    char *shared;
    uint32_t size;
    uint64_t limit; /* only what is before this gets in */
} kiln_impl_team_list;

/* A query's cells, read as plain keys; or its distance to every row, as floats. */
typedef struct {
    const char *data;
    uint32_t count;
    bool distances;
} kiln_impl_key_source;

/* The keys from `low` up to, and not with, `high`. */
typedef struct {
    uint64_t low;
    uint64_t high;
} kiln_impl_key_range;

KILN_IMPL_DEVICE uint64_t kiln_impl_key_number(kiln_impl_key key)
{
    return key.score << 32 | key.tag;
}

KILN_IMPL_DEVICE kiln_impl_key kiln_impl_key_numbered(uint64_t number)
{
    const kiln_impl_key key = {number >> 32, (uint32_t)number};
    return key;
}

KILN_IMPL_DEVICE bool kiln_impl_is_within(kiln_impl_key_range range, uint64_t key)
{
    return key >= range.low && key < range.high;
}

KILN_IMPL_DEVICE uint64_t kiln_impl_load_shared_key(const char *keys, uint32_t i)
{
    uint32_t words[2];
    kiln_impl_load_shared(words, keys + 8 * (size_t)i, 8);
    return (uint64_t)words[1] << 32 | words[0];
}

KILN_IMPL_DEVICE void kiln_impl_store_shared_key(char *keys, uint32_t i, uint64_t key)
{
    const uint32_t words[2] = {(uint32_t)key, (uint32_t)(key >> 32)};
    kiln_impl_store_shared(keys + 8 * (size_t)i, words, 8);
}

/* Loads the thread's share of the KILN_IMPL_TEAM_LOADS keys from `first` on. */
KILN_IMPL_DEVICE void kiln_impl_load_source(uint64_t *keys, const kiln_impl_key_source *source, uint32_t first)
{
    uint32_t words[KILN_IMPL_THREAD_LOADS][2];
    KILN_IMPL_UNROLL
    for (uint32_t n = 0; n < KILN_IMPL_THREAD_LOADS; n++) {
        const uint32_t i = first + n * KILN_IMPL_TEAM_THREADS + kiln_impl_thread(), size = source->distances ? 4 : 8;
        words[n][0] = words[n][1] = UINT32_MAX; /* no key, and as a distance NaN */
        if (i < source->count)
            kiln_impl_load(words[n], source->data + (size_t)i * size, (int)size);
    }
    KILN_IMPL_UNROLL
    for (uint32_t n = 0; n < KILN_IMPL_THREAD_LOADS; n++) {
        const uint64_t score = kiln_impl_score_of((double)kiln_impl_float_of(words[n][0]), false);
        const uint32_t row = first + n * KILN_IMPL_TEAM_THREADS + kiln_impl_thread();
        keys[n] = kiln_impl_key_number(source->distances ? kiln_impl_key_of(score, row, false)
                                                         : kiln_impl_unpack_key(words[n], false));
    }
}

KILN_IMPL_DEVICE uint64_t kiln_impl_warp_min_number(uint64_t key)
{
    return kiln_impl_key_number(kiln_impl_warp_min_key(kiln_impl_key_numbered(key), false));
}

/* Counts the keys in a range, and narrows it to their least and greatest. It also empties the bins. */
KILN_IMPL_DEVICE uint32_t kiln_impl_narrow_range(char *shared, const kiln_impl_key_source *source,
                                                 kiln_impl_key_range *range)
{
    uint64_t least = UINT64_MAX, greatest = 0;
    uint32_t count = 0;
    for (uint32_t first = 0; first < source->count; first += KILN_IMPL_TEAM_LOADS) {
        uint64_t keys[KILN_IMPL_THREAD_LOADS];
        kiln_impl_load_source(keys, source, first);
        KILN_IMPL_UNROLL
        for (int n = 0; n < KILN_IMPL_THREAD_LOADS; n++) {
            const bool within = kiln_impl_is_within(*range, keys[n]);
            least = within && keys[n] < least ? keys[n] : least;
            greatest = within && keys[n] > greatest ? keys[n] : greatest;
            count += within;
        }
    }
    least = kiln_impl_warp_min_number(least);
    greatest = ~kiln_impl_warp_min_number(~greatest);
    count = kiln_impl_warp_sum(count);

    char *extents = shared + KILN_IMPL_TEAM_EXTENTS_AT;
    const uint32_t zero = 0, lane = kiln_impl_lane_number(), warp = kiln_impl_thread() / KILN_IMPL_WARP_SIZE;
    kiln_impl_sync_block();
    kiln_impl_store_shared(shared + KILN_IMPL_TEAM_BINS_AT + 4 * (size_t)kiln_impl_thread(), &zero, 4);
    if (lane < 3)
        kiln_impl_store_shared_key(extents, 4 * warp + lane, lane == 0 ? least : lane == 1 ? ~greatest : count);
    kiln_impl_sync_block();
    const uint32_t theirs = lane % KILN_IMPL_TEAM_WARPS * 4;
    range->low = kiln_impl_warp_min_number(kiln_impl_load_shared_key(extents, theirs));
    range->high = ~kiln_impl_warp_min_number(kiln_impl_load_shared_key(extents, theirs + 1)) + 1;
    return kiln_impl_warp_sum(lane < KILN_IMPL_TEAM_WARPS ? (uint32_t)kiln_impl_load_shared_key(extents, theirs + 2)
                                                          : 0);
}

/* A bin, the keys in the bins before it, and those with its own. */
typedef struct {
    uint32_t number;
    uint32_t before;
    uint32_t through;
} kiln_impl_key_bin;

/* The first bin through which there are `least` keys. Each warp finds it for itself. */
KILN_IMPL_DEVICE kiln_impl_key_bin kiln_impl_find_bin(const char *bins, uint32_t least)
{
    uint32_t counts[KILN_IMPL_TEAM_WARPS];
    kiln_impl_total own = {0, 0};
    kiln_impl_key_bin bin = {kiln_impl_lane_number() * KILN_IMPL_TEAM_WARPS, 0, 0};
    KILN_IMPL_UNROLL
    for (uint32_t n = 0; n < KILN_IMPL_TEAM_WARPS; n++) {
        kiln_impl_load_shared(&counts[n], bins + 4 * (size_t)(bin.number + n), 4);
        own.i += counts[n];
    }
    bin.through = kiln_impl_total_through(own, 1, KILN_INT).i - own.i;
    KILN_IMPL_UNROLL
    for (int n = 0; n < KILN_IMPL_TEAM_WARPS; n++) {
        if (bin.through < least) {
            bin.number += n > 0;
            bin.before = bin.through;
            bin.through += counts[n];
        }
    }
    const uint32_t lane = kiln_impl_lowest_bit(kiln_impl_ballot(bin.through >= least));
    const kiln_impl_key_bin found = {kiln_impl_shuffle(bin.number, lane), kiln_impl_shuffle(bin.before, lane),
                                     kiln_impl_shuffle(bin.through, lane)};
    return found;
}

/* The least shift that makes a bin's number of every offset up to `last`. */
KILN_IMPL_DEVICE uint32_t kiln_impl_bin_shift(uint64_t last)
{
    uint32_t shift = 0;
    KILN_IMPL_UNROLL
    for (uint32_t more = 32; more > 0; more /= 2)
        shift += last >> (shift + more - 1) >= KILN_IMPL_TEAM_THREADS ? more : 0;
    return shift;
}

/* Returns the end of a first part of the range that holds at most `most` keys, and at least `least` unless it is the
 * whole range. Each pass counts the keys in bins of equal width, and goes on in the bin where that part ends. */
KILN_IMPL_DEVICE uint64_t kiln_impl_select_keys(char *shared, const kiln_impl_key_source *source,
                                                kiln_impl_key_range range, uint32_t least, uint32_t most)
{
    char *bins = shared + KILN_IMPL_TEAM_BINS_AT;
    for (const uint64_t end = range.high;;) {
        if (kiln_impl_narrow_range(shared, source, &range) <= most)
            return end;
        const uint64_t last = range.high - range.low - 1;
        const uint32_t shift = kiln_impl_bin_shift(last);
        for (uint32_t first = 0; first < source->count; first += KILN_IMPL_TEAM_LOADS) {
            uint64_t keys[KILN_IMPL_THREAD_LOADS];
            kiln_impl_load_source(keys, source, first);
            KILN_IMPL_UNROLL
            for (int n = 0; n < KILN_IMPL_THREAD_LOADS; n++)
                if (kiln_impl_is_within(range, keys[n]))
                    kiln_impl_add_shared(bins + 4 * ((keys[n] - range.low) >> shift), 1);
        }
        kiln_impl_sync_block();
        const kiln_impl_key_bin bin = kiln_impl_find_bin(bins, least);
        const uint64_t start = (uint64_t)bin.number << shift, bin_last = start | (((uint64_t)1 << shift) - 1);
        range.high = range.low + (bin_last < last ? bin_last : last) + 1;
        range.low += start;
        if (bin.through <= most)
            return range.high;
        least -= bin.before;
        most -= bin.before;
    }
}

/* Reads a count that the threads have added to, before any adds more. */
KILN_IMPL_DEVICE uint32_t kiln_impl_team_count(const char *count)
{
    uint32_t word = 0;
    kiln_impl_sync_block();
    kiln_impl_load_shared(&word, count, 4);
    kiln_impl_sync_block();
    return word;
}

KILN_IMPL_DEVICE void kiln_impl_set_team_count(char *count, uint32_t word)
{
    if (kiln_impl_thread() == 0)
        kiln_impl_store_shared(count, &word, 4);
    kiln_impl_sync_block();
}

KILN_IMPL_DEVICE kiln_impl_team_list kiln_impl_empty_team_list(char *shared, uint32_t size)
{
    const kiln_impl_team_list list = {shared, size, UINT64_MAX};
    kiln_impl_set_team_count(shared + KILN_IMPL_TEAM_COUNT_AT, 0);
    return list;
}

/* The caller sees to it that there is room. */
KILN_IMPL_DEVICE void kiln_impl_add_to_team(const kiln_impl_team_list *list, uint64_t key)
{
    if (key < list->limit)
        kiln_impl_store_shared_key(list->shared, kiln_impl_add_shared(list->shared + KILN_IMPL_TEAM_COUNT_AT, 1), key);
}

/* Sorts the list, which has `count` keys, as kiln_impl_sort() does. Returns how many it keeps. */
KILN_IMPL_DEVICE uint32_t kiln_impl_trim_team_list(kiln_impl_team_list *list, uint32_t count)
{
    for (uint32_t run = 1; run < count; run *= 2) {
        for (uint32_t top = run; top > 0; top /= 2) {
            const uint32_t flip = top == run ? 2 * run - 1 : top;
            for (uint32_t pair = kiln_impl_thread(); pair + (pair & (0 - top)) < count;
                 pair += KILN_IMPL_TEAM_THREADS) {
                const uint32_t low = pair + (pair & (0 - top)), high = low ^ flip;
                const uint64_t a = kiln_impl_load_shared_key(list->shared, low),
                               b = high < count ? kiln_impl_load_shared_key(list->shared, high) : UINT64_MAX;
                if (b < a) {
                    kiln_impl_store_shared_key(list->shared, low, b);
                    kiln_impl_store_shared_key(list->shared, high, a);
                }
            }
            kiln_impl_sync_block();
        }
    }
    if (count < list->size)
        return count;
    list->limit = kiln_impl_load_shared_key(list->shared, list->size - 1);
    kiln_impl_set_team_count(list->shared + KILN_IMPL_TEAM_COUNT_AT, list->size);
    return list->size;
}

/* Key i of a trimmed list of `count`. */
KILN_IMPL_DEVICE kiln_impl_key kiln_impl_team_key(const kiln_impl_team_list *list, uint32_t count, uint32_t i)
{
    return kiln_impl_key_numbered(i < count ? kiln_impl_load_shared_key(list->shared, i) : UINT64_MAX);
}
#endif

#endif
