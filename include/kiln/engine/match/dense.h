/* The search for so many neighbours that most groups would hold one, so that a scan could rule little out. The distance
 * engine writes all the distances of a batch of queries to the workspace, and a block selects from each query's. */
#ifndef KILN_IMPL_ENGINE_MATCH_DENSE_H
#define KILN_IMPL_ENGINE_MATCH_DENSE_H

#include "../distance/kernel.h"
#include "team_list.h"

typedef struct {
    kiln_impl_operand all; /* the distances, before any root */
    kiln_impl_operand index;
    kiln_impl_operand distance;
    uint32_t trains;
    uint32_t k;
} kiln_impl_dense_job;

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE void kiln_impl_dense_distances(const kiln_impl_distance_job *job, const kiln_impl_metric *metric,
                                                void *sums)
{
    kiln_impl_metric ranked = *metric;
    ranked.traits.root = false;
    if (!metric->traits.wide)
        kiln_impl_pair_distances(job, &ranked, sums);
}

/* The grid has a block for each query. */
KILN_IMPL_DEVICE void kiln_impl_dense_select(const kiln_impl_dense_job *job, bool root)
{
    const uint32_t query = kiln_impl_block();
    const kiln_impl_key_source source = {kiln_impl_byte_at(&job->all, query, 0), job->trains, true};
    const kiln_impl_key_range all = {0, UINT64_MAX};
    kiln_impl_await_stream();
    kiln_impl_team_list results = kiln_impl_empty_team_list(kiln_impl_shared(), job->k);
    results.limit = kiln_impl_select_keys(results.shared, &source, all, job->k, job->k + job->k / 2);
    for (uint32_t first = 0; first < source.count; first += KILN_IMPL_TEAM_LOADS) {
        uint64_t keys[KILN_IMPL_THREAD_LOADS];
        kiln_impl_load_source(keys, &source, first);
        KILN_IMPL_UNROLL
        for (int n = 0; n < KILN_IMPL_THREAD_LOADS; n++)
            kiln_impl_add_to_team(&results, keys[n]);
    }
    const uint32_t count =
        kiln_impl_trim_team_list(&results, kiln_impl_team_count(results.shared + KILN_IMPL_TEAM_COUNT_AT));
    for (uint32_t i = kiln_impl_thread(); i < job->k; i += KILN_IMPL_TEAM_THREADS)
        kiln_impl_store_neighbour(&job->index, &job->distance, query, i, kiln_impl_team_key(&results, count, i), false,
                                  root);
}
#endif

#endif
