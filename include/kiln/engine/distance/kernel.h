/* The kernels for distances row by row, and between all pairs. */
#ifndef KILN_IMPL_ENGINE_DISTANCE_KERNEL_H
#define KILN_IMPL_ENGINE_DISTANCE_KERNEL_H

#include "long_rows.h"
#include "tile.h"

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE void kiln_impl_row_distances(const kiln_impl_distance_job *job, const kiln_impl_metric *metric,
                                              void *sum)
{
    if (job->long_rows) {
        kiln_impl_long_row_distances(job, metric, sum);
        return;
    }
    const int64_t first = (int64_t)kiln_impl_block() * KILN_IMPL_PAIR_TILE_THREADS, row = first + kiln_impl_thread();
    const bool exists = row < job->pairs.queries;
    kiln_impl_await_stream();
    const double finished =
        kiln_impl_measure_in_warp(metric, sum, &job->pairs, first, first, kiln_impl_thread(), exists, false);
    if (exists)
        kiln_impl_store_distance(&job->dst, row, 0, kiln_impl_reported(metric, finished), metric->traits.wide);
}

KILN_IMPL_DEVICE void kiln_impl_pair_distances(const kiln_impl_distance_job *job, const kiln_impl_metric *metric,
                                               void *sums)
{
    const int64_t down = kiln_impl_block() / job->tiles_across, across = kiln_impl_block() % job->tiles_across;
    kiln_impl_pair_tile tile = {&job->pairs, NULL, 0, 0, 0, 0, false};
    kiln_impl_place_pair_tile(metric, &tile, down * kiln_impl_pair_tile_queries(&metric->traits), job->pairs.queries,
                              across * kiln_impl_pair_tile_trains(&metric->traits));
    kiln_impl_await_stream();
    if (kiln_impl_outgrows_packing(&metric->traits, job->pairs.bytes)) {
        for (int n = (int)kiln_impl_thread(); n < tile.queries * tile.trains; n += KILN_IMPL_PAIR_TILE_THREADS) {
            const int64_t query = tile.first_query + n / tile.trains, train = tile.first_train + n % tile.trains;
            const double finished = kiln_impl_measure(metric, sums, kiln_impl_byte_at(&job->pairs.query, query, 0),
                                                      kiln_impl_byte_at(&job->pairs.train, train, 0), job->pairs.bytes);
            kiln_impl_store_distance(&job->dst, query, train, kiln_impl_reported(metric, finished),
                                     metric->traits.wide);
        }
        return;
    }

    const int trains = kiln_impl_thread_trains(&metric->traits),
              column = (int)(kiln_impl_pair_tile_thread() % KILN_IMPL_PAIR_TILE_ACROSS);
    uint32_t counts[KILN_IMPL_PAIR_TILE_SUMS], to_rescale = 0;
    kiln_impl_sum_pair_tile(metric, &tile, sums, counts);
    KILN_IMPL_UNROLL
    for (int n = 0; n < kiln_impl_thread_queries(&metric->traits) * trains; n++) {
        const int query = kiln_impl_user_query(metric, n / trains);
        const int train = kiln_impl_user_train(metric, &tile, column, n % trains);
        if (query >= tile.queries || train >= tile.trains)
            continue;
        const double finished = metric->traits.packed ? kiln_impl_finish_count(metric, sums, counts[n])
                                                      : metric->finish(kiln_impl_sum_at(metric, sums, 0, n));
        kiln_impl_store_distance(&job->dst, tile.first_query + query, tile.first_train + train,
                                 kiln_impl_reported(metric, finished), metric->traits.wide);
        to_rescale |= kiln_impl_needs_rescaling(metric, finished) ? 1U << n : 0;
    }
    for (; to_rescale; to_rescale &= to_rescale - 1) {
        const int n = (int)kiln_impl_lowest_bit(to_rescale), query = kiln_impl_user_query(metric, n / trains);
        const int train = kiln_impl_user_train(metric, &tile, column, n % trains);
        kiln_impl_store_distance(&job->dst, tile.first_query + query, tile.first_train + train,
                                 kiln_impl_rescale_in_tile(metric, &tile, sums, query, train), metric->traits.wide);
    }
}
#endif

#endif
