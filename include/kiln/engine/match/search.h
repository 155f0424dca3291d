/* A warp's way through one query's cells, as job.h describes. */
#ifndef KILN_IMPL_ENGINE_MATCH_SEARCH_H
#define KILN_IMPL_ENGINE_MATCH_SEARCH_H

#include "rows.h"
#include "tensor_keys.h"

#if KILN_IMPL_DEVICE_PASS
/* Rows at or after this key can be left out. */
KILN_IMPL_DEVICE kiln_impl_key kiln_impl_threshold(const kiln_impl_search *search)
{
    return search->variant & KILN_IMPL_WITHIN_RADIUS ? search->job->beyond_radius : search->results.limit;
}

KILN_IMPL_DEVICE void kiln_impl_offer_rows(kiln_impl_search *search, uint32_t row, bool wanted)
{
    const bool wide = search->metric->traits.wide;
    const kiln_impl_key key = kiln_impl_measure_rows(search, row, wanted);
    if (search->variant & KILN_IMPL_WITHIN_RADIUS)
        search->within +=
            kiln_impl_count_bits(kiln_impl_ballot(kiln_impl_before(key, search->job->beyond_radius, wide)));
    kiln_impl_offer(&search->results, key, wide);
}

KILN_IMPL_DEVICE void kiln_impl_try_rows(kiln_impl_search *search, uint32_t row, bool wanted)
{
    kiln_impl_offer_rows(search, row, kiln_impl_may_match(search, row, wanted));
}

/* Measures every row that a guide allows. */
KILN_IMPL_DEVICE void kiln_impl_try_allowed_rows(kiln_impl_search *search)
{
    const int chunks = KILN_IMPL_FINISH_WARPS * kiln_impl_warp_chunks(search->job->pairs.bytes, true);
    const uint32_t queue = (uint32_t)chunks + kiln_impl_thread() / KILN_IMPL_WARP_SIZE * 4 * KILN_IMPL_GUIDE_QUEUE;
    kiln_impl_guided_walk walk = {kiln_impl_shared() + queue, 0, 0, 0};
    do {
        const uint32_t row = kiln_impl_next_allowed(search->job, search->guide, search->query, search->variant, &walk);
        kiln_impl_offer_rows(search, row, row != UINT32_MAX);
    } while (walk.queued > 0 || walk.next < search->job->pairs.trains || kiln_impl_warp_any(walk.bits != 0));
}

/* Whatever comes after a group, in the order of groups, is at or after this. */
KILN_IMPL_DEVICE kiln_impl_key kiln_impl_past_group(const kiln_impl_match_job *job, kiln_impl_key group)
{
    const kiln_impl_key past = {group.score, (group.tag & ~1U) + 2 * job->cut.group};
    return kiln_impl_either(kiln_impl_is_key(group), past, group);
}

/* Offers a short list all of the query's groups from `from` on. That is every one, until the search has `started`. */
KILN_IMPL_DEVICE void kiln_impl_pick_few_groups(const kiln_impl_search *search, kiln_impl_list *groups, bool started,
                                                kiln_impl_key from)
{
    const bool wide = search->metric->traits.wide;
    const kiln_impl_key none = kiln_impl_no_key(wide);
    const uint32_t cells = search->job->cut.cells;
    for (uint32_t first = 0; first < cells; first += KILN_IMPL_WARP_LOADS) {
        kiln_impl_cell loaded[KILN_IMPL_LANE_LOADS];
        KILN_IMPL_UNROLL
        for (uint32_t i = 0; i < KILN_IMPL_LANE_LOADS; i++) {
            const uint32_t number = first + i * KILN_IMPL_WARP_SIZE + kiln_impl_lane_number();
            loaded[i].first = loaded[i].second = none;
            if (number < cells)
                loaded[i] = kiln_impl_load_cell(search->job, search->slot, number, wide);
        }
        KILN_IMPL_UNROLL
        for (uint32_t i = 0; i < KILN_IMPL_LANE_LOADS; i++) {
            kiln_impl_cell cell = loaded[i];
            if (first + i * KILN_IMPL_WARP_SIZE >= cells)
                break;
            if (started && kiln_impl_before(cell.first, from, wide)) {
                cell.first = kiln_impl_either(kiln_impl_before(cell.second, from, wide), none, cell.second);
                cell.second = none;
            }
            kiln_impl_offer_short(groups, cell.first, cell.second, wide);
        }
    }
}

/* The same for a long list, which reads the cells as plain keys. */
KILN_IMPL_DEVICE void kiln_impl_pick_many_groups(const kiln_impl_search *search, kiln_impl_list *groups,
                                                 kiln_impl_key from)
{
    const bool wide = search->metric->traits.wide;
    const uint32_t count = 2 * search->job->cut.cells;
    const kiln_impl_candidates all = {kiln_impl_cells_of(search), count};
    for (uint32_t first = 0; first < count; first += KILN_IMPL_WARP_LOADS) {
        kiln_impl_key keys[KILN_IMPL_LANE_LOADS];
        kiln_impl_load_candidates(keys, &all, first, wide);
        KILN_IMPL_UNROLL
        for (int i = 0; i < KILN_IMPL_LANE_LOADS; i++)
            kiln_impl_add_candidates(&groups->buffer,
                                     kiln_impl_either(kiln_impl_before(keys[i], from, wide), groups->limit, keys[i]),
                                     groups->limit, wide);
        kiln_impl_tidy(groups, first + KILN_IMPL_WARP_LOADS >= count, wide);
    }
}

KILN_IMPL_DEVICE void kiln_impl_try_rest(kiln_impl_search *search, uint32_t second)
{
    const kiln_impl_rest rest = kiln_impl_rest_of(search, second);
    for (uint32_t from = rest.start; from < rest.end && from < search->job->pairs.trains; from += KILN_IMPL_WARP_SIZE) {
        const uint32_t row = from + kiln_impl_lane_number();
        kiln_impl_try_rows(search, row, kiln_impl_is_in_rest(&rest, search->job->cut.group, row));
    }
}

/* Measures the groups of the first `count` lanes. */
KILN_IMPL_DEVICE void kiln_impl_try_groups(kiln_impl_search *search, kiln_impl_key mine, uint32_t count)
{
    const kiln_impl_match_job *job = search->job;
    const bool wide = search->metric->traits.wide;
    const uint32_t lane = kiln_impl_lane_number(), shift = kiln_impl_lowest_bit(job->cut.group);
    for (uint32_t first = 0; first < count && first < KILN_IMPL_WARP_SIZE;
         first += (uint32_t)KILN_IMPL_WARP_SIZE >> shift) {
        const kiln_impl_key group = kiln_impl_key_from(mine, first + (lane >> shift), wide);
        kiln_impl_try_rows(search, kiln_impl_row_of(job, group.tag) + (lane & (job->cut.group - 1)),
                           kiln_impl_before(group, kiln_impl_threshold(search), wide));
    }
}

/* Measures what the cells of the lanes' groups may still hide. */
KILN_IMPL_DEVICE void kiln_impl_try_rests(kiln_impl_search *search, kiln_impl_key mine)
{
    const kiln_impl_key past = kiln_impl_past_group(search->job, mine);
    for (bool hides = mine.tag % 2 == 1;;) {
        const uint32_t pending =
            kiln_impl_ballot(hides && kiln_impl_before(past, kiln_impl_threshold(search), search->metric->traits.wide));
        if (!pending)
            return;
        hides = hides && kiln_impl_lane_number() != kiln_impl_lowest_bit(pending);
        kiln_impl_try_rest(search,
                           kiln_impl_row_of(search->job, kiln_impl_shuffle(mine.tag, kiln_impl_lowest_bit(pending))));
    }
}

/* All the groups come first, since they lower the threshold and so spare most cells. */
KILN_IMPL_DEVICE void kiln_impl_try_list(kiln_impl_search *search, const kiln_impl_list *groups, uint32_t count)
{
    const bool wide = search->metric->traits.wide;
    KILN_IMPL_NO_UNROLL
    for (int rests = 0; rests < 2; rests++) {
        for (uint32_t first = 0; first < count; first += KILN_IMPL_WARP_SIZE) {
            const kiln_impl_key mine = kiln_impl_listed(groups, first + kiln_impl_lane_number(), wide);
            if (rests)
                kiln_impl_try_rests(search, mine);
            else
                kiln_impl_try_groups(search, mine, count - first);
        }
        kiln_impl_tidy(&search->results, true, wide);
    }
}

/* The rows that a search measures if this stays its threshold. */
KILN_IMPL_DEVICE uint32_t kiln_impl_rows_before(const kiln_impl_search *search, kiln_impl_key threshold)
{
    const kiln_impl_cut *cut = &search->job->cut;
    uint32_t rows = 0;
    KILN_IMPL_UNROLL_4
    for (uint32_t number = kiln_impl_lane_number(); number < cut->cells; number += KILN_IMPL_WARP_SIZE) {
        const kiln_impl_cell cell = kiln_impl_load_cell(search->job, search->slot, number, false);
        rows += kiln_impl_before(cell.second, threshold, false)  ? cut->cell_rows
                : kiln_impl_before(cell.first, threshold, false) ? cut->group
                                                                 : 0;
    }
    return kiln_impl_warp_sum(rows);
}

/* Whether the exact scan will be faster than going on after a half-precision one, with `taken` groups measured. Groups
 * that bound nothing come first, so the threshold tells little until k more have had their turn. */
KILN_IMPL_DEVICE bool kiln_impl_is_too_coarse(const kiln_impl_search *search, uint32_t taken)
{
    const kiln_impl_match_job *job = search->job;
    const kiln_impl_key least_bound = {kiln_impl_score_of((double)KILN_IMPL_NO_BOUND / 2, false), 0};
    const int64_t needed = (int64_t)job->k * (search->variant & KILN_IMPL_GUIDED ? 2 * KILN_IMPL_NARROW_GUIDE : 1);
    const uint32_t unbounded = kiln_impl_rows_before(search, least_bound);
    const bool telling = search->variant & KILN_IMPL_WITHIN_RADIUS || taken >= unbounded / job->cut.group + needed;
    const uint32_t rows = telling ? kiln_impl_rows_before(search, kiln_impl_threshold(search)) : unbounded;
    return rows > kiln_impl_patience(job->pairs.trains) + (int64_t)taken * job->cut.group;
}

/* Returns false if a half-precision scan turns out too coarse. */
KILN_IMPL_DEVICE bool kiln_impl_search_cells(kiln_impl_search *search, char *memory)
{
    const kiln_impl_match_job *job = search->job;
    const bool wide = search->metric->traits.wide, radius = (search->variant & KILN_IMPL_WITHIN_RADIUS) != 0;
    const bool may_give_up =
        search->metric->traits.expansion && kiln_impl_sums_floats(search->metric->traits.type) && job->filtered;
    const uint32_t most = job->k > KILN_IMPL_WARP_SIZE ? job->k : (uint32_t)KILN_IMPL_WARP_SIZE;
    const uint32_t first = kiln_impl_first_groups(job->k, job->cut.group, job->filtered);
    uint32_t wanted = radius || first >= KILN_IMPL_WARP_SIZE ? most : first;
    kiln_impl_key from = {0, 0};
    for (uint32_t taken = 0;; wanted = most) {
        kiln_impl_list groups =
            kiln_impl_empty_list(wanted, kiln_impl_threshold(search), memory, search->variant, wide);
        if (kiln_impl_is_long(&groups))
            kiln_impl_pick_many_groups(search, &groups, from);
        else
            kiln_impl_pick_few_groups(search, &groups, taken > 0, from);
        const uint32_t count = kiln_impl_list_count(&groups, wide);
        if (may_give_up && taken + count > kiln_impl_usual_groups(job->k, radius, search->within) &&
            kiln_impl_is_too_coarse(search, taken))
            return false;
        kiln_impl_try_list(search, &groups, count);
        taken += count;
        from = kiln_impl_is_long(&groups) || count < wanted ? groups.limit : kiln_impl_past_group(job, groups.limit);
        if (!kiln_impl_before(from, kiln_impl_threshold(search), wide))
            return true;
    }
}
#endif

#endif
