/* A warp's list of the least keys that it has been offered. All 32 lanes call each function. */
#ifndef KILN_IMPL_ENGINE_MATCH_LIST_H
#define KILN_IMPL_ENGINE_MATCH_LIST_H

#include "candidates.h"

/* A list of up to 32 is kept in order, a key to a lane. A longer one is a candidate buffer, which is pruned now and
 * then: it holds all that is before its limit, and so at least the first `size`. */
typedef struct {
    uint32_t size;
    bool may_be_long;    /* a constant, which spares match_pairs the code for that */
    kiln_impl_key limit; /* only what is before this gets in */
    kiln_impl_key mine;
    kiln_impl_candidates buffer;
} kiln_impl_list;

/* Keys of memory for a list. */
KILN_IMPL_FN int64_t kiln_impl_list_room(int64_t size)
{
    return size <= KILN_IMPL_WARP_SIZE ? 0 : 2 * size + KILN_IMPL_WARP_LOADS;
}

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE bool kiln_impl_is_long(const kiln_impl_list *list)
{
    return list->may_be_long && list->size > KILN_IMPL_WARP_SIZE;
}

KILN_IMPL_DEVICE kiln_impl_key kiln_impl_next_key(kiln_impl_key key)
{
    key.tag += kiln_impl_is_key(key);
    return key;
}

KILN_IMPL_DEVICE kiln_impl_key kiln_impl_warp_min_key(kiln_impl_key key, bool wide)
{
    const uint64_t high = wide ? kiln_impl_warp_min((uint32_t)(key.score >> 32)) : 0;
    const uint64_t score = high << 32 | kiln_impl_warp_min(key.score >> 32 == high ? (uint32_t)key.score : UINT32_MAX);
    const kiln_impl_key least = {score, kiln_impl_warp_min(key.score == score ? key.tag : UINT32_MAX)};
    return least;
}

KILN_IMPL_DEVICE void kiln_impl_lower_limit(kiln_impl_list *list, kiln_impl_key last, bool wide)
{
    list->limit = kiln_impl_either(kiln_impl_before(last, list->limit, wide), last, list->limit);
}

/* Each lane offers `key`, and then `next`, which is after it. The least goes in first, so at most `size` go in. */
KILN_IMPL_DEVICE void kiln_impl_offer_short(kiln_impl_list *list, kiln_impl_key key, kiln_impl_key next, bool wide)
{
    const uint32_t lane = kiln_impl_lane_number();
    while (kiln_impl_warp_any(kiln_impl_before(key, list->limit, wide))) {
        const kiln_impl_key below = kiln_impl_key_from(list->mine, lane - 1, wide);
        const kiln_impl_key least = kiln_impl_warp_min_key(key, wide);
        const bool taken = key.tag == least.tag, shifted = lane > 0 && kiln_impl_before(least, below, wide);
        key = kiln_impl_either(taken, next, key);
        next = kiln_impl_either(taken, kiln_impl_no_key(wide), next);
        list->mine = kiln_impl_either(kiln_impl_before(least, list->mine, wide),
                                      kiln_impl_either(shifted, below, least), list->mine);
        kiln_impl_lower_limit(list, kiln_impl_key_from(list->mine, list->size - 1, wide), wide);
    }
}

/* Prunes a long list so that it has room for more or, at the end, so that its limit is tight. */
KILN_IMPL_DEVICE void kiln_impl_tidy(kiln_impl_list *list, bool at_end, bool wide)
{
    if (!kiln_impl_is_long(list))
        return;
    const uint32_t size = list->size, count = list->buffer.count;
    if (count > (at_end ? size : 2 * size))
        list->limit = kiln_impl_prune(&list->buffer, size, (uint32_t)kiln_impl_min(size + size / 16, count - 1),
                                      list->limit, wide);
    if (at_end)
        kiln_impl_sync_warp();
}

KILN_IMPL_DEVICE void kiln_impl_offer(kiln_impl_list *list, kiln_impl_key key, bool wide)
{
    if (kiln_impl_is_long(list))
        kiln_impl_add_candidates(&list->buffer, key, list->limit, wide);
    else
        kiln_impl_offer_short(list, key, kiln_impl_no_key(wide), wide);
    kiln_impl_tidy(list, false, wide);
}

KILN_IMPL_DEVICE kiln_impl_list kiln_impl_empty_list(uint32_t size, kiln_impl_key limit, char *memory, int variant,
                                                     bool wide)
{
    const kiln_impl_list list = {size, !(variant & KILN_IMPL_SET_PAIRS), limit, kiln_impl_no_key(wide), {memory, 0}};
    return list;
}

/* Fills an empty list from `size` sorted keys. */
KILN_IMPL_DEVICE void kiln_impl_restore_list(kiln_impl_list *list, char *keys, bool wide)
{
    const kiln_impl_candidates kept = {keys, list->size};
    for (uint32_t first = 0; first < list->size; first += KILN_IMPL_WARP_SIZE) {
        list->mine = kiln_impl_candidate_at(&kept, first + kiln_impl_lane_number(), wide);
        if (kiln_impl_is_long(list))
            kiln_impl_add_candidates(&list->buffer, list->mine, list->limit, wide);
    }
    kiln_impl_lower_limit(list, kiln_impl_next_key(kiln_impl_load_key(keys, list->size - 1, wide)), wide);
    kiln_impl_sync_warp();
}

/* Key i of a finished list, for a lane whose number is i % 32. */
KILN_IMPL_DEVICE kiln_impl_key kiln_impl_listed(const kiln_impl_list *list, uint32_t i, bool wide)
{
    if (kiln_impl_is_long(list))
        return kiln_impl_candidate_at(&list->buffer, i, wide);
    return kiln_impl_either(i < list->size, list->mine, kiln_impl_no_key(wide));
}

KILN_IMPL_DEVICE uint32_t kiln_impl_list_count(const kiln_impl_list *list, bool wide)
{
    if (kiln_impl_is_long(list))
        return list->buffer.count;
    return kiln_impl_count_bits(
        kiln_impl_ballot(kiln_impl_is_key(kiln_impl_listed(list, kiln_impl_lane_number(), wide))));
}
#endif

#endif
