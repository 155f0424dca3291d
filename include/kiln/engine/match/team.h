/* The finish for a few queries, each of which has a whole block. It searches the cells as job.h describes, in rounds:
 * a round selects the nearest groups that are left, measures them with a thread for each row, and then measures the
 * rest of each cell whose second group is still in reach. */
#ifndef KILN_IMPL_ENGINE_MATCH_TEAM_H
#define KILN_IMPL_ENGINE_MATCH_TEAM_H

#include "finish.h"
#include "team_list.h"

/* Shared memory holds the warps' chunks, the results, a count of groups, and the tag of each. */
enum { KILN_IMPL_TEAM_GROUPS = KILN_IMPL_TEAM_KEYS };

KILN_IMPL_FN int kiln_impl_team_finish_bytes(int64_t row_bytes)
{
    return KILN_IMPL_TEAM_WARPS * kiln_impl_warp_chunks(row_bytes, true) + KILN_IMPL_TEAM_LIST_BYTES +
           4 * (1 + KILN_IMPL_TEAM_GROUPS);
}

#if KILN_IMPL_DEVICE_PASS
/* Lists the groups in a range, or only those that are second in their cells. Returns how many. */
KILN_IMPL_DEVICE uint32_t kiln_impl_list_groups(char *groups, const kiln_impl_key_source *cells,
                                                kiln_impl_key_range range, bool seconds)
{
    kiln_impl_set_team_count(groups, 0);
    for (uint32_t first = 0; first < cells->count; first += KILN_IMPL_TEAM_LOADS) {
        uint64_t keys[KILN_IMPL_THREAD_LOADS];
        kiln_impl_load_source(keys, cells, first);
        KILN_IMPL_UNROLL
        for (int n = 0; n < KILN_IMPL_THREAD_LOADS; n++) {
            const uint32_t tag = (uint32_t)keys[n];
            if (kiln_impl_is_within(range, keys[n]) && (!seconds || tag % 2 == 1))
                kiln_impl_store_shared(groups + 4 * (1 + (size_t)kiln_impl_add_shared(groups, 1)), &tag, 4);
        }
    }
    return kiln_impl_team_count(groups);
}

/* Row i among those of the listed groups, or of their cells. UINT32_MAX for a cell's row that isn't in its rest. */
KILN_IMPL_DEVICE uint32_t kiln_impl_listed_row(const kiln_impl_search *search, const char *groups, uint32_t i,
                                               bool rests)
{
    const kiln_impl_cut *cut = &search->job->cut;
    const uint32_t width = rests ? cut->cell_rows : cut->group;
    uint32_t tag = 0;
    kiln_impl_load_shared(&tag, groups + 4 * (1 + (size_t)(i / width)), 4);
    if (!rests)
        return kiln_impl_row_of(search->job, tag) + i % width;
    const kiln_impl_rest rest = kiln_impl_rest_of(search, kiln_impl_row_of(search->job, tag));
    return kiln_impl_is_in_rest(&rest, cut->group, rest.start + i % width) ? rest.start + i % width : UINT32_MAX;
}

/* Measures that many rows, and trims the results. Returns how many those are. */
KILN_IMPL_DEVICE uint32_t kiln_impl_try_listed(const kiln_impl_search *search, kiln_impl_team_list *results,
                                               const char *groups, uint32_t rows, bool rests)
{
    uint32_t count = 0;
    KILN_IMPL_NO_UNROLL
    for (uint32_t first = 0; first < rows; first += KILN_IMPL_TEAM_THREADS) {
        const uint32_t i = first + kiln_impl_thread(),
                       row = i < rows ? kiln_impl_listed_row(search, groups, i, rests) : UINT32_MAX;
        kiln_impl_add_to_team(
            results, kiln_impl_key_number(kiln_impl_measure_rows(search, row, kiln_impl_may_match(search, row, true))));
        count = kiln_impl_team_count(results->shared + KILN_IMPL_TEAM_COUNT_AT);
        if (count > (int)KILN_IMPL_TEAM_KEYS - KILN_IMPL_TEAM_THREADS || first + KILN_IMPL_TEAM_THREADS >= rows)
            count = kiln_impl_trim_team_list(results, count);
    }
    return count;
}

/* Updates the results and their count. Returns false if a half-precision scan turns out too coarse. */
KILN_IMPL_DEVICE bool kiln_impl_team_search(const kiln_impl_search *search, kiln_impl_team_list *results,
                                            uint32_t *count)
{
    const kiln_impl_match_job *job = search->job;
    const kiln_impl_key_source cells = {kiln_impl_cells_of(search), 2 * job->cut.cells, false};
    char *groups = results->shared + KILN_IMPL_TEAM_LIST_BYTES;
    uint32_t least = kiln_impl_first_round(job->k, job->cut.group, job->filtered);
    int64_t bearable = 3 * (int64_t)least * job->cut.group + kiln_impl_patience(job->pairs.trains);
    for (kiln_impl_key_range range = {0, 0}; range.high < results->limit; least *= 2) {
        const kiln_impl_key_range left = {range.high, results->limit};
        least = (uint32_t)kiln_impl_min(least, KILN_IMPL_TEAM_GROUPS * 4 / 5);
        range.low = left.low;
        range.high = kiln_impl_select_keys(results->shared, &cells, left, least, least + least / 4);
        KILN_IMPL_NO_UNROLL
        for (int rests = 0; rests < 2; rests++) {
            const kiln_impl_key_range in_reach = {range.low, range.high < results->limit ? range.high : results->limit};
            const uint32_t rows =
                kiln_impl_list_groups(groups, &cells, in_reach, rests) * (rests ? job->cut.cell_rows : job->cut.group);
            bearable -= rows;
            if (job->filtered && bearable < 0)
                return false;
            if (rows > 0)
                *count = kiln_impl_try_listed(search, results, groups, rows, rests);
        }
    }
    return true;
}

/* The grid has a block for each query. */
KILN_IMPL_DEVICE void kiln_impl_team_finish(const kiln_impl_match_job *job, const kiln_impl_metric *metric, void *sum,
                                            int variant)
{
    kiln_impl_await_stream();
    kiln_impl_note_image(job, variant);
    if (metric->traits.wide || kiln_impl_block() >= kiln_impl_active_queries(job))
        return;
    kiln_impl_search search;
    kiln_impl_begin_search(&search, job, metric, sum, variant, kiln_impl_block());
    const int chunks = KILN_IMPL_TEAM_WARPS * kiln_impl_warp_chunks(job->pairs.bytes, true);
    kiln_impl_team_list results = kiln_impl_empty_team_list(kiln_impl_shared() + chunks, job->k);
    char *kept = kiln_impl_kept_keys(&search);
    uint32_t count = 0;
    if (job->resume) {
        for (uint32_t i = kiln_impl_thread(); i < job->k; i += KILN_IMPL_TEAM_THREADS)
            kiln_impl_add_to_team(&results, kiln_impl_key_number(kiln_impl_load_key(kept, i, false)));
        count = kiln_impl_trim_team_list(&results, kiln_impl_team_count(results.shared + KILN_IMPL_TEAM_COUNT_AT));
    }
    if (!kiln_impl_team_search(&search, &results, &count)) {
        if (kiln_impl_thread() == 0)
            kiln_impl_ask_for_retry(&search);
        return;
    }
    for (uint32_t i = kiln_impl_thread(); i < job->k; i += KILN_IMPL_TEAM_THREADS)
        kiln_impl_write_or_keep(&search, i, kiln_impl_team_key(&results, count, i));
}
#endif

#endif
