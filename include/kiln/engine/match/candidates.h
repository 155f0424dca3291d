/* A warp's unsorted candidate buffer of distinct keys in global memory. All 32 lanes call each function. */
#ifndef KILN_IMPL_ENGINE_MATCH_CANDIDATES_H
#define KILN_IMPL_ENGINE_MATCH_CANDIDATES_H

#include "job.h"

typedef struct {
    char *keys;
    uint32_t count;
} kiln_impl_candidates;

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE kiln_impl_key kiln_impl_key_from(kiln_impl_key key, uint32_t lane, bool wide)
{
    const uint64_t high = wide ? kiln_impl_shuffle((uint32_t)(key.score >> 32), lane) : 0;
    const uint32_t low = kiln_impl_shuffle((uint32_t)key.score, lane);
    const kiln_impl_key theirs = {high << 32 | low, kiln_impl_shuffle(key.tag, lane)};
    return theirs;
}

KILN_IMPL_DEVICE kiln_impl_key kiln_impl_candidate_at(const kiln_impl_candidates *buffer, uint32_t i, bool wide)
{
    return i < buffer->count ? kiln_impl_load_key(buffer->keys, i, wide) : kiln_impl_no_key(wide);
}

/* Adds the lanes' keys that are before the limit. */
KILN_IMPL_DEVICE void kiln_impl_add_candidates(kiln_impl_candidates *buffer, kiln_impl_key key, kiln_impl_key limit,
                                               bool wide)
{
    const bool enters = kiln_impl_before(key, limit, wide);
    const uint32_t entering = kiln_impl_ballot(enters), earlier = entering & ((1U << kiln_impl_lane_number()) - 1);
    if (enters)
        kiln_impl_store_key(buffer->keys, (size_t)buffer->count + kiln_impl_count_bits(earlier), key, wide);
    buffer->count += kiln_impl_count_bits(entering);
}

KILN_IMPL_DEVICE void kiln_impl_load_candidates(kiln_impl_key *keys, const kiln_impl_candidates *buffer, uint32_t first,
                                                bool wide)
{
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < KILN_IMPL_LANE_LOADS; i++)
        keys[i] = kiln_impl_candidate_at(buffer, first + i * KILN_IMPL_WARP_SIZE + kiln_impl_lane_number(), wide);
}

/* Two keys, and how many of the candidate buffer's are before each. */
typedef struct {
    kiln_impl_key low;
    kiln_impl_key high;
    uint32_t below_low;
    uint32_t below_high;
} kiln_impl_bracket;

/* Counts the keys before `pivot`. Each lane also draws one at random from each side of it, within the bracket. */
KILN_IMPL_DEVICE uint32_t kiln_impl_count_before(const kiln_impl_candidates *buffer, const kiln_impl_bracket *bracket,
                                                 kiln_impl_key pivot, kiln_impl_key *lower, kiln_impl_key *higher,
                                                 bool wide)
{
    uint32_t count = 0, lower_lot = 0, higher_lot = 0;
    *lower = *higher = kiln_impl_no_key(wide);
    for (uint32_t first = 0; first < buffer->count; first += KILN_IMPL_WARP_LOADS) {
        kiln_impl_key keys[KILN_IMPL_LANE_LOADS];
        kiln_impl_load_candidates(keys, buffer, first, wide);
        KILN_IMPL_UNROLL
        for (int i = 0; i < KILN_IMPL_LANE_LOADS; i++) {
            const uint32_t lot = (keys[i].tag ^ pivot.tag) * 0x9E3779B9U;
            const bool under = kiln_impl_before(keys[i], pivot, wide);
            const bool takes_lower = under && lot >= lower_lot && kiln_impl_before(bracket->low, keys[i], wide);
            const bool takes_higher = !under && lot > higher_lot && kiln_impl_before(keys[i], bracket->high, wide);
            count += under;
            *lower = kiln_impl_either(takes_lower, keys[i], *lower);
            *higher = kiln_impl_either(takes_higher, keys[i], *higher);
            lower_lot = takes_lower ? lot : lower_lot;
            higher_lot = takes_higher ? lot : higher_lot;
        }
    }
    return kiln_impl_warp_sum(count);
}

/* Of the lanes' samples, the one that should have about `aim` of the candidate buffer's keys before it. */
KILN_IMPL_DEVICE kiln_impl_key kiln_impl_pick_pivot(const kiln_impl_bracket *bracket, kiln_impl_key sample,
                                                    uint32_t aim, bool wide)
{
    const uint32_t samples = kiln_impl_count_bits(kiln_impl_ballot(kiln_impl_is_key(sample)));
    const float share = (float)(aim - bracket->below_low) / (float)(bracket->below_high - bracket->below_low);
    const uint32_t wanted = (uint32_t)kiln_impl_min((uint32_t)(share * (float)samples), samples - 1);
    uint32_t place = 0;
    KILN_IMPL_UNROLL_4
    for (uint32_t lane = 0; lane < KILN_IMPL_WARP_SIZE; lane++)
        place += kiln_impl_before(kiln_impl_key_from(sample, lane, wide), sample, wide);
    return kiln_impl_key_from(sample, kiln_impl_lowest_bit(kiln_impl_ballot(place == wanted)), wide);
}

/* Keeps from `least` to `most` of the first keys of a candidate buffer that has more than that, all before `limit`.
 * Returns the first key that it dropped. Sampled pivots close in on that place in a few passes, however many keys tie
 * in distance. */
KILN_IMPL_DEVICE kiln_impl_key kiln_impl_prune(kiln_impl_candidates *buffer, uint32_t least, uint32_t most,
                                               kiln_impl_key limit, bool wide)
{
    kiln_impl_bracket bracket = {{0, 0}, limit, 0, buffer->count};
    kiln_impl_sync_warp();
    kiln_impl_key sample =
        kiln_impl_candidate_at(buffer, buffer->count / KILN_IMPL_WARP_SIZE * kiln_impl_lane_number(), wide);
    while (bracket.below_high > most) {
        const kiln_impl_key pivot = kiln_impl_pick_pivot(&bracket, sample, least + (most - least) / 2, wide);
        kiln_impl_key lower, higher;
        const uint32_t count = kiln_impl_count_before(buffer, &bracket, pivot, &lower, &higher, wide);
        const bool enough = count >= least;
        sample = kiln_impl_either(enough, lower, higher);
        bracket.low = kiln_impl_either(enough, bracket.low, pivot);
        bracket.high = kiln_impl_either(enough, pivot, bracket.high);
        bracket.below_low = enough ? bracket.below_low : count;
        bracket.below_high = enough ? count : bracket.below_high;
    }
    kiln_impl_candidates kept = {buffer->keys, 0};
    for (uint32_t first = 0; first < buffer->count; first += KILN_IMPL_WARP_LOADS) {
        kiln_impl_key keys[KILN_IMPL_LANE_LOADS];
        kiln_impl_load_candidates(keys, buffer, first, wide);
        kiln_impl_sync_warp();
        KILN_IMPL_UNROLL
        for (int i = 0; i < KILN_IMPL_LANE_LOADS; i++)
            kiln_impl_add_candidates(&kept, keys[i], bracket.high, wide);
    }
    buffer->count = kept.count;
    return bracket.high;
}

/* Orders each pair of places that differ in the bits `flip`, of which `top` is the highest. */
KILN_IMPL_DEVICE void kiln_impl_order_pairs(const kiln_impl_candidates *buffer, uint32_t top, uint32_t flip, bool wide)
{
    for (uint32_t first = 0; first + (first & (0 - top)) < buffer->count; first += KILN_IMPL_WARP_LOADS) {
        kiln_impl_key low[KILN_IMPL_LANE_LOADS], high[KILN_IMPL_LANE_LOADS];
        uint32_t places[KILN_IMPL_LANE_LOADS];
        KILN_IMPL_UNROLL
        for (uint32_t i = 0; i < KILN_IMPL_LANE_LOADS; i++) {
            const uint32_t pair = first + i * KILN_IMPL_WARP_SIZE + kiln_impl_lane_number();
            places[i] = pair + (pair & (0 - top));
            low[i] = kiln_impl_candidate_at(buffer, places[i], wide);
            high[i] = kiln_impl_candidate_at(buffer, places[i] ^ flip, wide);
        }
        KILN_IMPL_UNROLL
        for (int i = 0; i < KILN_IMPL_LANE_LOADS; i++) {
            if (!kiln_impl_before(high[i], low[i], wide))
                continue;
            kiln_impl_store_key(buffer->keys, places[i], high[i], wide);
            kiln_impl_store_key(buffer->keys, places[i] ^ flip, low[i], wide);
        }
    }
    kiln_impl_sync_warp();
}

/* A bitonic sort whose every step puts the lesser key first, so the places beyond the count are never needed. */
KILN_IMPL_DEVICE void kiln_impl_sort(const kiln_impl_candidates *buffer, bool wide)
{
    kiln_impl_sync_warp();
    for (uint32_t run = 1; run < buffer->count; run *= 2)
        for (uint32_t top = run; top > 0; top /= 2)
            kiln_impl_order_pairs(buffer, top, top == run ? 2 * run - 1 : top, wide);
}
#endif

#endif
