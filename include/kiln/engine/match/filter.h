/* Lists the queries whose nearest neighbour passes the rules, in order. The kernel runs twice: first each block counts
 * its matches, and then it writes them after those of the blocks before it. For match_pairs it runs once, with a block
 * for each pair. */
#ifndef KILN_IMPL_ENGINE_MATCH_FILTER_H
#define KILN_IMPL_ENGINE_MATCH_FILTER_H

#include <float.h>

#include "merge.h"
#include "own_job.h"

typedef struct {
    kiln_impl_neighbours nearest;
    kiln_impl_operand image;
    kiln_impl_neighbours reverse;
    kiln_impl_operand matches;
    kiln_impl_operand distances;
    char *count;
    char *block_counts; /* the workspace */
    int64_t queries;
    int64_t block_queries;
    int64_t reverse_rows;
    int64_t capacity; /* rows of `matches` */
    kiln_match_rules rules;
    bool writing; /* this is the second launch, or the only one */
    int checks;   /* this and the rest are for match_pairs */
    size_t count_step;
    kiln_impl_pair_list list;
} kiln_impl_match_filter_job;

typedef struct {
    int32_t train;
    int32_t image;
    double distance;
} kiln_impl_match;

#if KILN_IMPL_DEVICE_PASS
/* The distance to a query's i-th neighbour, or NaN if there is none. */
KILN_IMPL_DEVICE double kiln_impl_distance_to(const kiln_impl_match_filter_job *job, const kiln_impl_neighbours *list,
                                              int64_t query, int i, bool wide)
{
    const kiln_impl_key key = kiln_impl_neighbour(list, query, i, wide);
    const double distance = kiln_impl_is_key(key) ? kiln_impl_distance_of(key.score, wide) : (double)KILN_IMPL_NAN;
    return job->rules.squared ? kiln_impl_root(distance, wide) : distance;
}

/* The ratio test. A negative distance is minus a similarity, and the second's must be below `ratio` times the first's.
 */
KILN_IMPL_DEVICE bool kiln_impl_stands_out(double nearest, double second, double ratio)
{
    return nearest < 0 ? ratio * nearest < second : nearest < ratio * second;
}

/* Whether a train row that is some query's nearest passes match_pairs' checks. */
KILN_IMPL_DEVICE bool kiln_impl_passes_in_reverse(const kiln_impl_match_filter_job *job, int64_t query, int32_t train,
                                                  bool wide)
{
    if (job->checks & KILN_CROSS_CHECK && kiln_impl_load_int(&job->reverse.index, train, 0) != query)
        return false;
    return !(job->checks & KILN_REVERSE_RATIO) ||
           kiln_impl_stands_out(kiln_impl_distance_to(job, &job->reverse, train, 0, wide),
                                kiln_impl_distance_to(job, &job->reverse, train, 1, wide), job->rules.ratio);
}

KILN_IMPL_DEVICE bool kiln_impl_passes(const kiln_impl_match_filter_job *job, int64_t query, bool wide, int variant,
                                       kiln_impl_match *match)
{
    match->distance = kiln_impl_distance_to(job, &job->nearest, query, 0, wide);
    if (!(match->distance <= job->rules.max_distance))
        return false;
    if (job->rules.ratio <= DBL_MAX &&
        !kiln_impl_stands_out(match->distance, kiln_impl_distance_to(job, &job->nearest, query, 1, wide),
                              job->rules.ratio))
        return false;
    match->train = kiln_impl_load_int(&job->nearest.index, query, 0);
    match->image = variant & KILN_IMPL_COLLECTION ? kiln_impl_load_int(&job->image, query, 0) : 0;
    if (variant & KILN_IMPL_SET_PAIRS)
        return kiln_impl_passes_in_reverse(job, query, match->train, wide);
    if (!(variant & KILN_IMPL_CROSS_CHECKED))
        return true;
    return match->train < job->reverse_rows && match->image >= 0 && match->image < job->reverse.k &&
           kiln_impl_load_int(&job->reverse.index, match->train, match->image) == query;
}

/* Returns the sum of the block's values, and sets `before` to the sum of the earlier warps'. */
KILN_IMPL_DEVICE uint32_t kiln_impl_sum_warps(uint32_t value, uint32_t *before)
{
    const uint32_t lane = kiln_impl_thread() % KILN_IMPL_WARP_SIZE, warp = kiln_impl_thread() / KILN_IMPL_WARP_SIZE;
    uint32_t sum = kiln_impl_warp_sum(value);
    kiln_impl_sync_block();
    if (lane == 0)
        kiln_impl_store_shared(kiln_impl_shared() + 4 * (size_t)warp, &sum, 4);
    kiln_impl_sync_block();
    sum = 0;
    if (lane < KILN_IMPL_MATCH_FILTER_THREADS / KILN_IMPL_WARP_SIZE)
        kiln_impl_load_shared(&sum, kiln_impl_shared() + 4 * (size_t)lane, 4);
    *before = kiln_impl_warp_sum(lane < warp ? sum : 0);
    return kiln_impl_warp_sum(sum);
}

KILN_IMPL_DEVICE void kiln_impl_filter_queries(const kiln_impl_match_filter_job *job, bool wide, int variant,
                                               uint32_t block)
{
    const uint32_t thread = kiln_impl_thread();
    const int64_t start = block * job->block_queries, end = kiln_impl_min(start + job->block_queries, job->queries);
    uint32_t before = 0, count = 0;
    if (job->writing && block > 0)
        count = kiln_impl_sum_warps(thread < block ? kiln_impl_load_word(job->block_counts + 4 * (size_t)thread) : 0,
                                    &before);
    for (int64_t query = start + thread; query - thread < end; query += KILN_IMPL_MATCH_FILTER_THREADS) {
        kiln_impl_match match = {0, 0, 0};
        const bool passes = query < end && kiln_impl_passes(job, query, wide, variant, &match);
        const uint32_t in_warp =
            kiln_impl_count_bits(kiln_impl_ballot(passes) & ((1U << thread % KILN_IMPL_WARP_SIZE) - 1));
        const uint32_t passed = kiln_impl_sum_warps(passes, &before), place = count + before + in_warp;
        count += passed;
        if (!job->writing || !passes || place >= job->capacity)
            continue;
        kiln_impl_store_int(&job->matches, place, 0, (int32_t)query);
        kiln_impl_store_int(&job->matches, place, 1, match.train);
        if (!(variant & KILN_IMPL_SET_PAIRS))
            kiln_impl_store_int(&job->matches, place, 2, match.image);
        kiln_impl_store_distance(&job->distances, place, 0, match.distance, wide);
    }
    if (thread == 0 && (!job->writing || end == job->queries))
        kiln_impl_store_word(job->writing ? job->count : job->block_counts + 4 * (size_t)block, count);
}

KILN_IMPL_DEVICE void kiln_impl_match_filter(const kiln_impl_match_filter_job *job, bool wide, int variant)
{
    kiln_impl_await_stream();
    kiln_impl_filter_queries(job, wide, variant, kiln_impl_block());
}

KILN_IMPL_DEVICE void kiln_impl_filter_pair(const kiln_impl_match_filter_job *job, bool wide)
{
    const uint32_t pair = kiln_impl_block();
    const int64_t share = (int64_t)(pair * job->list.spacing);
    kiln_impl_match_filter_job own = *job;
    kiln_impl_await_stream();
    own.queries = kiln_impl_set_in(&job->list, pair, false).rows;
    own.nearest.index.data = kiln_impl_byte_at(&job->nearest.index, 0, share);
    own.nearest.distance.data = kiln_impl_byte_at(&job->nearest.distance, 0, share);
    own.reverse.index.data = kiln_impl_byte_at(&job->reverse.index, 0, share);
    own.reverse.distance.data = kiln_impl_byte_at(&job->reverse.distance, 0, share);
    own.matches.data = kiln_impl_byte_at(&job->matches, 0, (int64_t)(pair * job->matches.stride));
    own.distances.data = kiln_impl_byte_at(&job->distances, 0, (int64_t)(pair * job->distances.stride));
    own.count += pair * job->count_step;
    kiln_impl_filter_queries(&own, wide, KILN_IMPL_SET_PAIRS, 0);
}
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_HOST size_t kiln_impl_match_filter_size(const kiln_impl_call *call)
{
    return call->src[0].mat.rows > 0 ? 4 * KILN_IMPL_MATCH_FILTER_THREADS : 0;
}

/* Returns the rules, with the greatest distance rounded to the distances' type. */
KILN_IMPL_HOST kiln_match_rules kiln_impl_check_rules(kiln_impl_call *call, kiln_match_rules rules, kiln_type type)
{
    kiln_impl_refuse_if(call, !(rules.ratio > 0) || rules.max_distance != rules.max_distance, KILN_ARG_SCALAR,
                        KILN_BAD_VALUE);
    if (type == KILN_FLOAT && fabs(rules.max_distance) <= FLT_MAX)
        rules.max_distance = (double)(float)rules.max_distance;
    return rules;
}

KILN_IMPL_HOST void kiln_impl_check_match_filter(kiln_impl_call *call, kiln_impl_match_filter_job *job, kiln_type type,
                                                 int variant)
{
    const bool collection = (variant & KILN_IMPL_COLLECTION) != 0, ratio_test = job->rules.ratio <= DBL_MAX;
    const kiln_impl_view *reverse = &call->src[2 + collection];
    job->nearest = kiln_impl_check_neighbours(call, call->src, type, 0);
    kiln_impl_refuse_if(call, job->queries > INT32_MAX, KILN_ARG_SRC, KILN_TOO_LARGE);
    job->rules = kiln_impl_check_rules(call, job->rules, type);
    kiln_impl_refuse_if(call, job->queries > 0 && job->nearest.k < 1 + ratio_test, KILN_ARG_SRC, KILN_SIZE_MISMATCH);
    job->image = kiln_impl_operand_of(&call->src[2]);
    job->reverse.index = kiln_impl_operand_of(reverse);
    job->reverse_rows = reverse->mat.rows;
    job->reverse.k = reverse->mat.cols;
    if (collection)
        kiln_impl_check_matrix(call, &call->src[2], KILN_INT, job->queries, job->nearest.k, 1);
    if (variant & KILN_IMPL_CROSS_CHECKED)
        kiln_impl_check_matrix(call, reverse, KILN_INT, job->reverse_rows, job->reverse.k, 1);
    kiln_impl_check_matrix(call, call->dst, KILN_INT, job->capacity, 3, 1);
    kiln_impl_check_matrix(call, &call->dst[1], type, job->capacity, 1, 1);
    kiln_impl_check_matrix(call, &call->dst[2], KILN_INT, 1, 1, 1);
    kiln_impl_check_workspace(call, kiln_impl_match_filter_size(call));
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_match_filter(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                                kiln_type type, int variant, kiln_match_rules rules)
{
    const uint32_t threads = KILN_IMPL_MATCH_FILTER_THREADS;
    kiln_impl_match_filter_job job;
    job.queries = call->src[0].mat.rows;
    job.capacity = call->dst[0].mat.rows;
    job.rules = rules;
    kiln_impl_check_match_filter(call, &job, type, variant);
    if (kiln_impl_check_overlaps(call))
        return call->status;

    job.matches = kiln_impl_operand_of(call->dst);
    job.distances = kiln_impl_operand_of(&call->dst[1]);
    job.count = (char *)call->dst[2].mat.data;
    job.block_counts = (char *)call->workspace.data;
    job.block_queries = job.queries <= KILN_IMPL_MATCH_FILTER_ALONE
                            ? (int64_t)KILN_IMPL_MATCH_FILTER_ALONE
                            : kiln_impl_round_up(kiln_impl_divide_up(job.queries, threads), threads);
    const int64_t blocks = kiln_impl_max(kiln_impl_divide_up(job.queries, job.block_queries), 1);
    job.writing = false;
    if (blocks > 1)
        kiln_impl_launch_kernel(call, kernel, &job, blocks, 1, threads, 4 * KILN_IMPL_WARP_SIZE);
    job.writing = true;
    return kiln_impl_launch_kernel(call, kernel, &job, blocks, 1, threads, 4 * KILN_IMPL_WARP_SIZE);
}
#endif

#endif
