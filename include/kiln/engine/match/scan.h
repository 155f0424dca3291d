/* The scan on the ordinary cores, for any metric and length. A thread's train rows are one group. */
#ifndef KILN_IMPL_ENGINE_MATCH_SCAN_H
#define KILN_IMPL_ENGINE_MATCH_SCAN_H

#include "own_job.h"

/* After the chunk, shared memory holds a score for each query and group. An odd pitch avoids bank conflicts. */
KILN_IMPL_FN int kiln_impl_score_place(const kiln_impl_metric_traits *traits, int query, int group)
{
    return kiln_impl_chunk_bytes(traits) + (query * (KILN_IMPL_PAIR_TILE_ACROSS + 1) + group) * (traits->wide ? 8 : 4);
}

#if KILN_IMPL_DEVICE_PASS
/* The least score of a thread's i-th query among its first `present` train rows that the mask allows. Pairs
 * that need rescaling are left out, and get their sums' bits in `to_rescale`. */
KILN_IMPL_DEVICE uint64_t kiln_impl_group_score(const kiln_impl_metric *metric, void *sums, const uint32_t *counts,
                                                int i, int present, const uint32_t *mask, uint32_t *to_rescale)
{
    const int trains = kiln_impl_thread_trains(&metric->traits);
    const bool wide = metric->traits.wide;
    uint32_t least_count = UINT32_MAX;
    float least_float = KILN_IMPL_INFINITY;
    double least = (double)KILN_IMPL_INFINITY;
    KILN_IMPL_UNROLL
    for (int j = 0; j < trains; j++) {
        const bool allowed = mask ? kiln_impl_get_uchar(mask, j) != 0 : j < present;
        if (metric->traits.packed) {
            least_count = allowed && counts[i * trains + j] < least_count ? counts[i * trains + j] : least_count;
            continue;
        }
        const double distance = metric->finish(kiln_impl_sum_at(metric, sums, i, j));
        *to_rescale |= allowed && kiln_impl_needs_rescaling(metric, distance) ? 1U << (i * trains + j) : 0;
        if (wide && allowed && distance > -(double)KILN_IMPL_INFINITY)
            least = fmin(least, distance);
        else if (!wide && allowed && (float)distance > -KILN_IMPL_INFINITY)
            least_float = fminf(least_float, (float)distance);
    }
    if (metric->traits.packed && least_count != UINT32_MAX)
        least_float = (float)kiln_impl_finish_count(metric, sums, least_count);
    return kiln_impl_score_of(wide ? least : (double)least_float, wide);
}

/* Lowers a group's score in shared memory by the pair of the thread's n-th sum. */
KILN_IMPL_DEVICE void kiln_impl_score_rescaled(const kiln_impl_metric *metric, const kiln_impl_pair_tile *tile,
                                               void *sum, int group, int n)
{
    const int trains = kiln_impl_thread_trains(&metric->traits), query = kiln_impl_user_query(metric, n / trains);
    if (query >= tile->queries)
        return;
    const double distance =
        kiln_impl_rescale_in_tile(metric, tile, sum, query, kiln_impl_user_train(metric, tile, group, n % trains));
    char *place = kiln_impl_shared() + kiln_impl_score_place(&metric->traits, query, group);
    uint32_t score = 0;
    kiln_impl_load_shared(&score, place, 4);
    score = (uint32_t)kiln_impl_min(score, (int64_t)kiln_impl_score_of(distance, false));
    kiln_impl_store_shared(place, &score, 4);
}

KILN_IMPL_DEVICE void kiln_impl_share_scores(const kiln_impl_match_job *job, const kiln_impl_metric *metric,
                                             const kiln_impl_pair_tile *tile, void *sums, const uint32_t *counts,
                                             bool masked)
{
    const int group = (int)(kiln_impl_pair_tile_thread() % KILN_IMPL_PAIR_TILE_ACROSS),
              first = kiln_impl_user_train(metric, tile, group, 0);
    const int present = tile->trains - first;
    if (kiln_impl_user_query(metric, 0) >= tile->queries)
        return;
    uint32_t masks[8][2], to_rescale = 0;
    KILN_IMPL_UNROLL
    for (int i = 0; i < (masked ? kiln_impl_thread_queries(&metric->traits) : 0); i++) {
        const int query = kiln_impl_user_query(metric, i);
        kiln_impl_load_ragged(masks[i],
                              kiln_impl_byte_at(&job->mask, tile->first_query + query, tile->first_train + first),
                              kiln_impl_thread_trains(&metric->traits), query < tile->queries ? present : 0, 1);
    }
    KILN_IMPL_UNROLL
    for (int i = 0; i < kiln_impl_thread_queries(&metric->traits); i++) {
        const uint64_t score =
            kiln_impl_group_score(metric, sums, counts, i, present, masked ? masks[i] : NULL, &to_rescale);
        const uint32_t words[2] = {(uint32_t)score, (uint32_t)(score >> 32)};
        const int place = kiln_impl_score_place(&metric->traits, kiln_impl_user_query(metric, i), group);
        kiln_impl_store_shared(kiln_impl_shared() + place, words, metric->traits.wide ? 8 : 4);
    }
    for (; to_rescale; to_rescale &= to_rescale - 1)
        kiln_impl_score_rescaled(metric, tile, sums, group, (int)kiln_impl_lowest_bit(to_rescale));
}

/* The cell that a query's own thread is filling. */
typedef struct {
    kiln_impl_cell best;
    uint32_t number;
    uint32_t end; /* the row after its last */
} kiln_impl_open_cell;

KILN_IMPL_DEVICE void kiln_impl_collect_scores(const kiln_impl_match_job *job, const kiln_impl_metric *metric,
                                               const kiln_impl_pair_tile *tile, kiln_impl_open_cell *cell,
                                               uint32_t span_end)
{
    const bool wide = metric->traits.wide;
    const int query = (int)kiln_impl_pair_tile_thread(), rows = kiln_impl_thread_trains(&metric->traits);
    KILN_IMPL_UNROLL_4
    for (int group = 0; group * rows < tile->trains; group++) {
        const uint32_t row = (uint32_t)tile->first_train + (uint32_t)(group * rows), next = row + (uint32_t)rows;
        uint32_t words[2] = {0, 0};
        kiln_impl_load_shared(words, kiln_impl_shared() + kiln_impl_score_place(&metric->traits, query, group),
                              wide ? 8 : 4);
        const kiln_impl_key key = {(uint64_t)words[1] << 32 | words[0], 2 * (job->base + row)};
        const bool first = key.score < cell->best.first.score, second = key.score < cell->best.second.score;
        cell->best.second = kiln_impl_either(first, cell->best.first, kiln_impl_either(second, key, cell->best.second));
        cell->best.first = kiln_impl_either(first, key, cell->best.first);
        if (next < cell->end)
            continue;
        kiln_impl_store_cell(job, (uint32_t)tile->first_query + (uint32_t)query, cell->number++, cell->best, wide);
        cell->best.first = cell->best.second = kiln_impl_no_key(wide);
        cell->end = next + job->cut.cell_rows < span_end ? next + job->cut.cell_rows : span_end;
    }
}

/* Blocks take turns at the spans of each tile of queries, since a retry's grid can't know how many there are. */
KILN_IMPL_DEVICE void kiln_impl_match_scan(const kiln_impl_match_job *job, const kiln_impl_metric *metric, void *sums,
                                           int variant)
{
    const uint32_t height = (uint32_t)kiln_impl_pair_tile_queries(&metric->traits);
    kiln_impl_match_job room;
    job = kiln_impl_own_job(job, &room, variant);
    const uint32_t queries = kiln_impl_active_queries(job), down = (queries + height - 1) / height;
    for (uint32_t item = kiln_impl_search_block(job, variant); item < down * job->cut.spans; item += job->blocks) {
        const uint32_t span = item / down, start = span * job->cut.span_rows;
        const uint32_t end = (uint32_t)kiln_impl_min(start + job->cut.span_rows, job->pairs.trains);
        const kiln_impl_key none = kiln_impl_no_key(metric->traits.wide);
        kiln_impl_open_cell cell = {
            {none, none}, span * job->cut.span_cells, (uint32_t)kiln_impl_min(start + job->cut.cell_rows, end)};
        for (uint32_t row = start; row < end; row += (uint32_t)kiln_impl_pair_tile_trains(&metric->traits)) {
            kiln_impl_pair_tile tile = {&job->pairs, job->retry ? job->retry_list + 4 : NULL, 0, 0, 0, 0, true};
            uint32_t counts[KILN_IMPL_PAIR_TILE_SUMS];
            kiln_impl_place_pair_tile(metric, &tile, (int64_t)(item % down) * height, queries, row);
            kiln_impl_sum_pair_tile(metric, &tile, sums, counts);
            kiln_impl_share_scores(job, metric, &tile, sums, counts, (variant & KILN_IMPL_PAIR_MASK) != 0);
            kiln_impl_sync_block();
            if ((int)kiln_impl_pair_tile_thread() < tile.queries)
                kiln_impl_collect_scores(job, metric, &tile, &cell, end);
        }
    }
}
#endif

#endif
