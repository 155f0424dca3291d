/* The matcher's host side: checks a search, and picks the direct search, the dense one, or a scan. */
#ifndef KILN_IMPL_ENGINE_MATCH_LAUNCH_H
#define KILN_IMPL_ENGINE_MATCH_LAUNCH_H

#include "dense.h"
#include "direct.h"
#include "scan_launch.h"

KILN_IMPL_HOST kiln_status kiln_impl_launch_direct_search(kiln_impl_call *call, kiln_impl_kernel *kernel)
{
    const kiln_mat *query = &call->src[0].mat, *train = &call->src[1].mat;
    kiln_impl_direct_job job = {{kiln_impl_operand_of(call->src), kiln_impl_use_image(call, train, 0, 0, 0),
                                 query->rows, train->rows, (int64_t)kiln_impl_row_bytes(query), false},
                                kiln_impl_operand_of(call->dst),
                                kiln_impl_operand_of(&call->dst[1]),
                                (uint32_t)call->dst[0].mat.cols};
    return kiln_impl_launch_kernel(call, kernel, &job, kiln_impl_divide_up(query->rows, KILN_IMPL_DIRECT_THREADS), 1,
                                   KILN_IMPL_DIRECT_THREADS, (uint32_t)train->rows * KILN_IMPL_VECTOR);
}

/* With a few queries, a scan and a team spread better over the card. */
KILN_IMPL_HOST bool kiln_impl_suits_dense_search(const kiln_impl_matching *m, int64_t pool)
{
    const int64_t k = m->args->k, trains = m->args->trains->rows;
    return !m->matcher->traits.wide && k >= KILN_IMPL_DENSE_LEAST_K && k <= KILN_IMPL_TEAM_MOST_K && trains > 0 &&
           trains <= KILN_IMPL_DENSE_SHARE * k && 4 * trains <= pool &&
           m->call->src[0].mat.rows > KILN_IMPL_TEAM_QUERIES * m->multiprocessors;
}

KILN_IMPL_HOST kiln_status kiln_impl_launch_dense_search(const kiln_impl_matching *m, int64_t pool)
{
    kiln_impl_call *call = m->call;
    const int64_t queries = call->src[0].mat.rows, trains = call->src[1].mat.rows;
    const int64_t batch = kiln_impl_even_batch(queries, kiln_impl_min(pool / (4 * trains), KILN_IMPL_BATCH_QUERIES));
    const kiln_impl_operand all = {(char *)call->workspace.data, 4 * (size_t)trains, 0};
    const kiln_impl_operand train = kiln_impl_use_image(call, m->args->trains, 0, 0, 0);
    for (int64_t first = 0; first < queries && !call->status; first += batch) {
        const int64_t count = kiln_impl_min(batch, queries - first);
        const kiln_impl_pairs pairs = {
            kiln_impl_operand_at(call->src, 0, first, 0), train, count, trains, m->job.pairs.bytes, false};
        kiln_impl_dense_job choose = {all, kiln_impl_operand_at(call->dst, 0, first, 0),
                                      kiln_impl_operand_at(&call->dst[1], 0, first, 0), (uint32_t)trains, m->job.k};
        kiln_impl_launch_pair_distances(call, m->matcher->dense_distances, &m->matcher->traits, pairs, all);
        kiln_impl_launch_kernel(call, m->matcher->dense_select, &choose, count, 1, KILN_IMPL_TEAM_THREADS,
                                KILN_IMPL_TEAM_LIST_BYTES);
    }
    return call->status;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_match(kiln_impl_call *call, const kiln_impl_matcher *matcher,
                                                         const kiln_impl_search_args *args)
{
    const int64_t queries = call->src[0].mat.rows;
    const bool radius = (matcher->variant & KILN_IMPL_WITHIN_RADIUS) != 0;
    if (kiln_impl_check_match(call, matcher, args) || queries == 0 || (args->k == 0 && !radius))
        return call->status;
    if (matcher->direct && kiln_impl_suits_direct_search(&call->src[0].mat, args->trains->rows, args->k))
        return kiln_impl_launch_direct_search(call, matcher->direct);
    const kiln_impl_match_budget bytes = kiln_impl_budget_for(call, args, &matcher->traits);
    kiln_impl_matching m;
    kiln_impl_begin_matching(&m, call, matcher, args);
    if (matcher->dense_select && kiln_impl_suits_dense_search(&m, bytes.pool))
        return kiln_impl_launch_dense_search(&m, bytes.pool);
    kiln_impl_enqueue_search(&m, (char *)call->workspace.data, &bytes);
    return call->status;
}

#endif
