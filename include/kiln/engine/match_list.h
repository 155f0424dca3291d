/* A warp's sorted list of the least ranks that it has been offered. All 32 lanes call each function. */
#ifndef KILN_IMPL_ENGINE_MATCH_LIST_H
#define KILN_IMPL_ENGINE_MATCH_LIST_H

#include "match_job.h"

/* Up to 32 ranks are held one to a lane. More than that are held in global memory. */
typedef struct {
    uint32_t size;
    kiln_impl_rank limit; /* only what is before this gets in */
    kiln_impl_rank mine;
    char *memory;
    uint32_t filled; /* of the memory */
} kiln_impl_list;

KILN_IMPL_DEVICE kiln_impl_rank kiln_impl_rank_from(kiln_impl_rank rank, uint32_t lane, bool wide)
{
    const uint64_t high = wide ? kiln_impl_shuffle((uint32_t)(rank.score >> 32), lane) : 0;
    const uint32_t low = kiln_impl_shuffle((uint32_t)rank.score, lane);
    const kiln_impl_rank theirs = {high << 32 | low, kiln_impl_shuffle(rank.tag, lane)};
    return theirs;
}

KILN_IMPL_DEVICE kiln_impl_rank kiln_impl_least_rank(kiln_impl_rank rank, bool wide)
{
    const uint64_t high = wide ? kiln_impl_warp_min((uint32_t)(rank.score >> 32)) : 0;
    const uint64_t score =
        high << 32 | kiln_impl_warp_min(rank.score >> 32 == high ? (uint32_t)rank.score : UINT32_MAX);
    const kiln_impl_rank least = {score, kiln_impl_warp_min(rank.score == score ? rank.tag : UINT32_MAX)};
    return least;
}

KILN_IMPL_DEVICE void kiln_impl_lower_limit(kiln_impl_list *list, kiln_impl_rank last, bool wide)
{
    list->limit = kiln_impl_either(kiln_impl_before(last, list->limit, wide), last, list->limit);
}

/* Each lane offers `rank`, and then `next`, which is after it. The least goes in first, so at most `size` go in. */
KILN_IMPL_DEVICE void kiln_impl_offer_short(kiln_impl_list *list, kiln_impl_rank rank, kiln_impl_rank next, bool wide)
{
    const uint32_t lane = kiln_impl_lane_number();
    while (kiln_impl_warp_any(kiln_impl_before(rank, list->limit, wide))) {
        const kiln_impl_rank below = kiln_impl_rank_from(list->mine, lane - 1, wide);
        const kiln_impl_rank least = kiln_impl_least_rank(rank, wide);
        const bool taken = rank.tag == least.tag, shifted = lane > 0 && kiln_impl_before(least, below, wide);
        rank = kiln_impl_either(taken, next, rank);
        next = kiln_impl_either(taken, kiln_impl_no_rank(wide), next);
        list->mine = kiln_impl_either(kiln_impl_before(least, list->mine, wide),
                                      kiln_impl_either(shifted, below, least), list->mine);
        kiln_impl_lower_limit(list, kiln_impl_rank_from(list->mine, list->size - 1, wide), wide);
    }
}

/* How many of a long list's ranks are before this one. */
KILN_IMPL_DEVICE uint32_t kiln_impl_place_in(const kiln_impl_list *list, kiln_impl_rank rank, bool wide)
{
    uint32_t low = 0;
    for (uint32_t high = list->filled; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (kiln_impl_before(kiln_impl_load_rank(list->memory, middle, wide), rank, wide))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Merges in all the offers at once: each finds its place, and the old ranks move up between them, from the last. */
KILN_IMPL_DEVICE void kiln_impl_offer_long(kiln_impl_list *list, kiln_impl_rank rank, bool wide)
{
    const uint32_t lane = kiln_impl_lane_number();
    const bool enters = kiln_impl_before(rank, list->limit, wide);
    const uint32_t entering = kiln_impl_ballot(enters);
    if (!entering)
        return;
    uint32_t place = enters ? kiln_impl_place_in(list, rank, wide) : INT32_MAX;
    for (uint32_t others = entering; others; others &= others - 1)
        place += kiln_impl_before(kiln_impl_rank_from(rank, kiln_impl_lowest_bit(others), wide), rank, wide);
    list->filled = (uint32_t)kiln_impl_least(list->filled + kiln_impl_count_bits(entering), list->size);

    const uint32_t first = kiln_impl_warp_min(place);
    for (uint32_t row = (list->filled + KILN_IMPL_WARP - 1) / KILN_IMPL_WARP; row-- > first / KILN_IMPL_WARP;) {
        const uint32_t to = row * KILN_IMPL_WARP + lane;
        const uint32_t taken = kiln_impl_warp_sum(place / KILN_IMPL_WARP == row ? 1U << place % KILN_IMPL_WARP : 0);
        const uint32_t lower = kiln_impl_count_bits(kiln_impl_ballot(place / KILN_IMPL_WARP < row));
        const uint32_t by = lower + kiln_impl_count_bits(taken & ((1U << lane) - 1));
        const bool moves = to < list->filled && !(taken >> lane & 1);
        const kiln_impl_rank moving = moves ? kiln_impl_load_rank(list->memory, to - by, wide) : rank;
        kiln_impl_sync_warp();
        if (moves)
            kiln_impl_store_rank(list->memory, to, moving, wide);
    }
    if (place < list->size)
        kiln_impl_store_rank(list->memory, place, rank, wide);
    kiln_impl_sync_warp();
    if (list->filled == list->size)
        kiln_impl_lower_limit(list, kiln_impl_load_rank(list->memory, list->size - 1, wide), wide);
}

KILN_IMPL_DEVICE void kiln_impl_offer(kiln_impl_list *list, kiln_impl_rank rank, bool wide)
{
    if (list->size <= KILN_IMPL_WARP)
        kiln_impl_offer_short(list, rank, kiln_impl_no_rank(wide), wide);
    else
        kiln_impl_offer_long(list, rank, wide);
}

KILN_IMPL_DEVICE kiln_impl_list kiln_impl_empty_list(uint32_t size, kiln_impl_rank limit, char *memory, bool wide)
{
    const kiln_impl_list list = {size, limit, kiln_impl_no_rank(wide), memory, 0};
    return list;
}

/* Fills an empty list from `size` sorted ranks. */
KILN_IMPL_DEVICE void kiln_impl_restore_list(kiln_impl_list *list, const char *ranks, bool wide)
{
    for (uint32_t i = kiln_impl_lane_number(); i < list->size; i += KILN_IMPL_WARP) {
        list->mine = kiln_impl_load_rank(ranks, i, wide);
        if (list->size > KILN_IMPL_WARP)
            kiln_impl_store_rank(list->memory, i, list->mine, wide);
    }
    list->filled = list->size;
    kiln_impl_lower_limit(list, kiln_impl_load_rank(ranks, list->size - 1, wide), wide);
    kiln_impl_sync_warp();
}

/* Rank i, for a lane whose number is i % 32. */
KILN_IMPL_DEVICE kiln_impl_rank kiln_impl_listed(const kiln_impl_list *list, uint32_t i, bool wide)
{
    if (list->size <= KILN_IMPL_WARP)
        return list->mine;
    return i < list->filled ? kiln_impl_load_rank(list->memory, i, wide) : kiln_impl_no_rank(wide);
}

#endif
