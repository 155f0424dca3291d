/* A warp's unsorted pile of distinct ranks in global memory. All 32 lanes call each function. */
#ifndef KILN_IMPL_ENGINE_MATCH_CANDIDATES_H
#define KILN_IMPL_ENGINE_MATCH_CANDIDATES_H

#include "job.h"

/* Loads that a lane has in flight, and the ranks that those cover. */
enum { KILN_IMPL_AT_ONCE = 4, KILN_IMPL_SWEEP = KILN_IMPL_AT_ONCE * KILN_IMPL_WARP };

typedef struct {
    char *ranks;
    uint32_t count;
} kiln_impl_pile;

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE kiln_impl_rank kiln_impl_rank_from(kiln_impl_rank rank, uint32_t lane, bool wide)
{
    const uint64_t high = wide ? kiln_impl_shuffle((uint32_t)(rank.score >> 32), lane) : 0;
    const uint32_t low = kiln_impl_shuffle((uint32_t)rank.score, lane);
    const kiln_impl_rank theirs = {high << 32 | low, kiln_impl_shuffle(rank.tag, lane)};
    return theirs;
}

KILN_IMPL_DEVICE kiln_impl_rank kiln_impl_piled(const kiln_impl_pile *pile, uint32_t i, bool wide)
{
    return i < pile->count ? kiln_impl_load_rank(pile->ranks, i, wide) : kiln_impl_no_rank(wide);
}

/* Adds the lanes' ranks that are before the limit. */
KILN_IMPL_DEVICE void kiln_impl_pile_up(kiln_impl_pile *pile, kiln_impl_rank rank, kiln_impl_rank limit, bool wide)
{
    const bool enters = kiln_impl_before(rank, limit, wide);
    const uint32_t entering = kiln_impl_ballot(enters), earlier = entering & ((1U << kiln_impl_lane_number()) - 1);
    if (enters)
        kiln_impl_store_rank(pile->ranks, (size_t)pile->count + kiln_impl_count_bits(earlier), rank, wide);
    pile->count += kiln_impl_count_bits(entering);
}

KILN_IMPL_DEVICE void kiln_impl_load_sweep(kiln_impl_rank *ranks, const kiln_impl_pile *pile, uint32_t first, bool wide)
{
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < KILN_IMPL_AT_ONCE; i++)
        ranks[i] = kiln_impl_piled(pile, first + i * KILN_IMPL_WARP + kiln_impl_lane_number(), wide);
}

/* Two ranks, and how many of the pile's are before each. */
typedef struct {
    kiln_impl_rank low, high;
    uint32_t below_low, below_high;
} kiln_impl_bracket;

/* Counts the ranks before `pivot`. Each lane also draws one at random from each side of it, within the bracket. */
KILN_IMPL_DEVICE uint32_t kiln_impl_count_before(const kiln_impl_pile *pile, const kiln_impl_bracket *bracket,
                                                 kiln_impl_rank pivot, kiln_impl_rank *lower, kiln_impl_rank *higher,
                                                 bool wide)
{
    uint32_t count = 0, lower_lot = 0, higher_lot = 0;
    *lower = *higher = kiln_impl_no_rank(wide);
    for (uint32_t first = 0; first < pile->count; first += KILN_IMPL_SWEEP) {
        kiln_impl_rank ranks[KILN_IMPL_AT_ONCE];
        kiln_impl_load_sweep(ranks, pile, first, wide);
        KILN_IMPL_UNROLL
        for (int i = 0; i < KILN_IMPL_AT_ONCE; i++) {
            const uint32_t lot = (ranks[i].tag ^ pivot.tag) * 0x9E3779B9U;
            const bool under = kiln_impl_before(ranks[i], pivot, wide);
            const bool takes_lower = under && lot >= lower_lot && kiln_impl_before(bracket->low, ranks[i], wide);
            const bool takes_higher = !under && lot > higher_lot && kiln_impl_before(ranks[i], bracket->high, wide);
            count += under;
            *lower = kiln_impl_either(takes_lower, ranks[i], *lower);
            *higher = kiln_impl_either(takes_higher, ranks[i], *higher);
            lower_lot = takes_lower ? lot : lower_lot;
            higher_lot = takes_higher ? lot : higher_lot;
        }
    }
    return kiln_impl_warp_sum(count);
}

/* Of the lanes' samples, the one that should have about `aim` of the pile's ranks before it. */
KILN_IMPL_DEVICE kiln_impl_rank kiln_impl_pick_pivot(const kiln_impl_bracket *bracket, kiln_impl_rank sample,
                                                     uint32_t aim, bool wide)
{
    const uint32_t samples = kiln_impl_count_bits(kiln_impl_ballot(kiln_impl_is_rank(sample)));
    const float share = (float)(aim - bracket->below_low) / (float)(bracket->below_high - bracket->below_low);
    const uint32_t wanted = (uint32_t)kiln_impl_least((uint32_t)(share * (float)samples), samples - 1);
    uint32_t place = 0;
    KILN_IMPL_UNROLL_4
    for (uint32_t lane = 0; lane < KILN_IMPL_WARP; lane++)
        place += kiln_impl_before(kiln_impl_rank_from(sample, lane, wide), sample, wide);
    return kiln_impl_rank_from(sample, kiln_impl_lowest_bit(kiln_impl_ballot(place == wanted)), wide);
}

/* Keeps from `least` to `most` of the first ranks of a pile that has more than that, all before `limit`. Returns the
 * first rank that it dropped. Sampled pivots close in on that place in a few passes, however many ranks tie in
 * distance. */
KILN_IMPL_DEVICE kiln_impl_rank kiln_impl_prune(kiln_impl_pile *pile, uint32_t least, uint32_t most,
                                                kiln_impl_rank limit, bool wide)
{
    kiln_impl_bracket bracket = {{0, 0}, limit, 0, pile->count};
    kiln_impl_sync_warp();
    kiln_impl_rank sample = kiln_impl_piled(pile, pile->count / KILN_IMPL_WARP * kiln_impl_lane_number(), wide);
    while (bracket.below_high > most) {
        const kiln_impl_rank pivot = kiln_impl_pick_pivot(&bracket, sample, least + (most - least) / 2, wide);
        kiln_impl_rank lower, higher;
        const uint32_t count = kiln_impl_count_before(pile, &bracket, pivot, &lower, &higher, wide);
        const bool enough = count >= least;
        sample = kiln_impl_either(enough, lower, higher);
        bracket.low = kiln_impl_either(enough, bracket.low, pivot);
        bracket.high = kiln_impl_either(enough, pivot, bracket.high);
        bracket.below_low = enough ? bracket.below_low : count;
        bracket.below_high = enough ? count : bracket.below_high;
    }
    kiln_impl_pile kept = {pile->ranks, 0};
    for (uint32_t first = 0; first < pile->count; first += KILN_IMPL_SWEEP) {
        kiln_impl_rank ranks[KILN_IMPL_AT_ONCE];
        kiln_impl_load_sweep(ranks, pile, first, wide);
        kiln_impl_sync_warp();
        KILN_IMPL_UNROLL
        for (int i = 0; i < KILN_IMPL_AT_ONCE; i++)
            kiln_impl_pile_up(&kept, ranks[i], bracket.high, wide);
    }
    pile->count = kept.count;
    return bracket.high;
}

/* Orders each pair of places that differ in the bits `flip`, of which `top` is the highest. */
KILN_IMPL_DEVICE void kiln_impl_order_pairs(const kiln_impl_pile *pile, uint32_t top, uint32_t flip, bool wide)
{
    for (uint32_t first = 0; first + (first & (0 - top)) < pile->count; first += KILN_IMPL_SWEEP) {
        kiln_impl_rank low[KILN_IMPL_AT_ONCE], high[KILN_IMPL_AT_ONCE];
        uint32_t places[KILN_IMPL_AT_ONCE];
        KILN_IMPL_UNROLL
        for (uint32_t i = 0; i < KILN_IMPL_AT_ONCE; i++) {
            const uint32_t pair = first + i * KILN_IMPL_WARP + kiln_impl_lane_number();
            places[i] = pair + (pair & (0 - top));
            low[i] = kiln_impl_piled(pile, places[i], wide);
            high[i] = kiln_impl_piled(pile, places[i] ^ flip, wide);
        }
        KILN_IMPL_UNROLL
        for (int i = 0; i < KILN_IMPL_AT_ONCE; i++) {
            if (!kiln_impl_before(high[i], low[i], wide))
                continue;
            kiln_impl_store_rank(pile->ranks, places[i], high[i], wide);
            kiln_impl_store_rank(pile->ranks, places[i] ^ flip, low[i], wide);
        }
    }
    kiln_impl_sync_warp();
}

/* A bitonic sort whose every step puts the lesser rank first, so the places beyond the count are never needed. */
KILN_IMPL_DEVICE void kiln_impl_sort(const kiln_impl_pile *pile, bool wide)
{
    kiln_impl_sync_warp();
    for (uint32_t run = 1; run < pile->count; run *= 2)
        for (uint32_t top = run; top > 0; top /= 2)
            kiln_impl_order_pairs(pile, top, top == run ? 2 * run - 1 : top, wide);
}
#endif

#endif
