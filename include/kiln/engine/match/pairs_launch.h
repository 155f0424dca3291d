/* The host side of match_pairs. As many pairs as the workspace holds are searched together, then searched in reverse,
 * and then filtered. A pair's share of the workspace has its neighbours in both directions, and then one search's pool
 * and table. */
#ifndef KILN_IMPL_ENGINE_MATCH_PAIRS_LAUNCH_H
#define KILN_IMPL_ENGINE_MATCH_PAIRS_LAUNCH_H

#include "filter.h"
#include "scan_launch.h"

/* The ratio test takes two neighbours. */
enum { KILN_IMPL_PAIR_K = 2 };

/* The sets may be unchecked. */
KILN_IMPL_HOST kiln_impl_match_budget kiln_impl_pair_budget(const kiln_impl_call *call,
                                                            const kiln_impl_metric_traits *traits)
{
    const int64_t rows = kiln_impl_max(call->src[0].mat.rows, 0);
    return kiln_impl_budget(rows, rows, 1, KILN_IMPL_PAIR_K, kiln_impl_descriptor_length(call), traits);
}

/* Bytes of the neighbours in one direction. The distances are followed by the indices. */
KILN_IMPL_HOST int64_t kiln_impl_neighbour_bytes(const kiln_impl_call *call, const kiln_impl_metric_traits *traits)
{
    const int64_t rows = kiln_impl_max(kiln_impl_min(call->src[0].mat.rows, KILN_IMPL_MOST_TRAINS), 0);
    return kiln_impl_round_up(rows * KILN_IMPL_PAIR_K * (traits->wide ? 12 : 8), KILN_IMPL_VECTOR);
}

/* Bytes of a pair's share, with a pool of this size. */
KILN_IMPL_HOST int64_t kiln_impl_pair_share(const kiln_impl_call *call, const kiln_impl_metric_traits *traits,
                                            int64_t pool)
{
    return 2 * kiln_impl_neighbour_bytes(call, traits) +
           kiln_impl_round_up(pool + kiln_impl_pair_budget(call, traits).table, KILN_IMPL_VECTOR);
}

KILN_IMPL_HOST size_t kiln_impl_pairs_size(const kiln_impl_call *call, const kiln_impl_search_args *args,
                                           kiln_impl_metric_traits traits)
{
    const int64_t pool = kiln_impl_pair_budget(call, &traits).pool, share = kiln_impl_pair_share(call, &traits, pool);
    const int64_t most = kiln_impl_max(share, KILN_IMPL_MAX_POOL_BYTES), pairs = call->src[1].mat.rows;
    (void)args;
    return pool == 0 || pairs <= 0 ? 0 : (size_t)(pairs > most / share ? most : pairs * share);
}

/* Checks a list for each pair. Where those have no rows, any batch without elements will do. */
KILN_IMPL_HOST void kiln_impl_check_lists(kiln_impl_call *call, const kiln_impl_view *view, kiln_type type,
                                          int64_t cols)
{
    const int64_t pairs = call->src[1].mat.rows, rows = call->dst[0].mat.rows;
    kiln_impl_check(call, view, type);
    if ((pairs != 0 && rows != 0) || kiln_impl_has_elements(view))
        kiln_impl_check_size(call, view, pairs, rows, cols, 1);
}

/* Returns the filter's job, as far as it is the same for all pairs. */
KILN_IMPL_HOST kiln_impl_match_filter_job kiln_impl_check_pairs(kiln_impl_call *call,
                                                                const kiln_impl_metric_traits *traits,
                                                                const kiln_impl_search_args *args)
{
    const kiln_impl_view *sets = call->src;
    const int64_t pairs = call->src[1].mat.rows;
    kiln_impl_match_filter_job job;
    memset(&job, 0, sizeof job);
    kiln_impl_check(call, sets, traits->type);
    kiln_impl_refuse_if(call, sets->mat.rows > KILN_IMPL_MOST_TRAINS || sets->images > INT32_MAX, KILN_ARG_SRC,
                        KILN_TOO_LARGE);
    kiln_impl_check_matrix(call, &call->src[1], KILN_INT, pairs, 2, 1);
    kiln_impl_refuse_if(call, pairs > INT32_MAX, KILN_ARG_SRC2, KILN_TOO_LARGE);
    kiln_impl_check_matrix(call, &call->src[2], KILN_INT, sets->images, 1, 1);
    job.rules = kiln_impl_check_rules(call, args->rules, kiln_impl_distance_type(traits));
    kiln_impl_refuse_if(call, (args->checks & ~(KILN_CROSS_CHECK | KILN_REVERSE_RATIO)) != 0, KILN_ARG_SCALAR,
                        KILN_BAD_VALUE);
    kiln_impl_check_lists(call, call->dst, KILN_INT, 2);
    kiln_impl_check_lists(call, &call->dst[1], kiln_impl_distance_type(traits), 1);
    kiln_impl_check_matrix(call, &call->dst[2], KILN_INT, pairs, 1, 1);
    kiln_impl_check_workspace(call, call->status ? 0 : kiln_impl_pairs_size(call, args, *traits));
    kiln_impl_check_overlaps(call);

    job.checks = job.rules.ratio <= DBL_MAX ? args->checks : args->checks & KILN_CROSS_CHECK;
    job.block_queries = sets->mat.rows;
    job.capacity = call->dst[0].mat.rows;
    job.writing = true;
    job.count_step = call->dst[2].mat.step;
    job.list.set_rows = kiln_impl_operand_of(&call->src[2]);
    job.list.sets = (uint32_t)sets->images;
    job.list.most_rows = (int32_t)sets->mat.rows;
    return job;
}

/* Pairs to search together, in launches of even size. Each gets the cells that its scan wants, and `bytes` is left with
 * the pool that each can then have. */
KILN_IMPL_HOST int64_t kiln_impl_pairs_together(const kiln_impl_matching *m, kiln_impl_match_budget *bytes)
{
    const kiln_impl_call *call = m->call;
    const kiln_impl_metric_traits *traits = &m->matcher->traits;
    const int64_t rows = call->src[0].mat.rows, pairs = call->src[1].mat.rows;
    const int64_t size = (int64_t)kiln_impl_pairs_size(call, m->args, *traits);
    const kiln_impl_scan_plan plan = kiln_impl_first_plan(m);
    const int64_t wanted = rows * (bytes->own + kiln_impl_planned_cells(&plan, rows) * bytes->cell);
    const int64_t most = size / kiln_impl_pair_share(call, traits, kiln_impl_min(wanted, bytes->pool));
    const int64_t together = kiln_impl_even_batch(pairs, most);
    const int64_t share = size / together / KILN_IMPL_VECTOR * KILN_IMPL_VECTOR;
    bytes->pool = kiln_impl_min(bytes->pool, share - 2 * kiln_impl_neighbour_bytes(call, traits) - bytes->table);
    return together;
}

/* Enqueues the pairs' searches for k neighbours in one direction, and returns where the first pair's will be. */
KILN_IMPL_HOST kiln_impl_neighbours kiln_impl_enqueue_direction(kiln_impl_matching *m,
                                                                const kiln_impl_match_budget *bytes, bool reversed,
                                                                int64_t k)
{
    const kiln_type type = kiln_impl_distance_type(&m->matcher->traits);
    const int64_t rows = m->call->src[0].mat.rows, size = kiln_impl_neighbour_bytes(m->call, &m->matcher->traits);
    char *start = (char *)m->call->workspace.data, *distances = start + (reversed ? size : 0);
    const kiln_mat distance = kiln_mat_wrap(distances, rows, k, 1, type, 0);
    const kiln_mat index = kiln_mat_wrap(distances + (size_t)rows * distance.step, rows, k, 1, KILN_INT, 0);
    m->results[0] = kiln_impl_image_view(&index, 0, KILN_ARG_WORKSPACE);
    m->results[1] = kiln_impl_image_view(&distance, 0, KILN_ARG_WORKSPACE);
    m->job.list.reversed = reversed;
    m->job.k = (uint32_t)k;
    kiln_impl_enqueue_search(m, start + 2 * size, bytes);
    const kiln_impl_neighbours found = {kiln_impl_operand_of(m->results), kiln_impl_operand_of(&m->results[1]), k, 0};
    return found;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_pairs(kiln_impl_call *call, const kiln_impl_matcher *matcher,
                                                         const kiln_impl_search_args *given)
{
    kiln_impl_match_filter_job filter = kiln_impl_check_pairs(call, &matcher->traits, given);
    const int64_t pairs = call->src[1].mat.rows;
    if (call->status || pairs == 0)
        return call->status;
    const bool searched = call->src[0].mat.rows > 0 && call->src[0].images > 0;
    const kiln_impl_search_args args = {&call->src[0].mat, NULL, 1, 0, KILN_IMPL_PAIR_K, given->rules, given->checks};
    kiln_impl_match_budget bytes = kiln_impl_pair_budget(call, &matcher->traits);
    kiln_impl_matching m;
    kiln_impl_begin_matching(&m, call, matcher, &args);
    const int64_t together = searched ? kiln_impl_pairs_together(&m, &bytes) : pairs;
    filter.list.spacing = (size_t)kiln_impl_pair_share(call, &matcher->traits, bytes.pool);
    for (int64_t first = 0; first < pairs && !call->status; first += together) {
        filter.list.pairs = kiln_impl_operand_at(&call->src[1], 0, first, 0);
        filter.matches = kiln_impl_operand_at(call->dst, first, 0, 0);
        filter.distances = kiln_impl_operand_at(&call->dst[1], first, 0, 0);
        filter.count = kiln_impl_operand_at(&call->dst[2], 0, first, 0).data;
        m.searches = kiln_impl_min(together, pairs - first);
        m.job.list = filter.list;
        m.job.first.pair = (int32_t)first;
        if (searched)
            filter.nearest = kiln_impl_enqueue_direction(&m, &bytes, false, filter.rules.ratio <= DBL_MAX ? 2 : 1);
        if (searched && filter.checks)
            filter.reverse = kiln_impl_enqueue_direction(&m, &bytes, true, filter.checks & KILN_REVERSE_RATIO ? 2 : 1);
        kiln_impl_launch_kernel(call, matcher->filter, &filter, m.searches, 1, KILN_IMPL_MATCH_FILTER_THREADS,
                                4 * KILN_IMPL_WARP_SIZE);
    }
    return call->status;
}

#endif
