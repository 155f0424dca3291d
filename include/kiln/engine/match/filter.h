/* Lists the queries whose nearest neighbour passes the rules, in order. The kernel runs twice: first each block counts
 * its matches, and then it writes them after those of the blocks before it. */
#ifndef KILN_IMPL_ENGINE_MATCH_FILTER_H
#define KILN_IMPL_ENGINE_MATCH_FILTER_H

#include <float.h>

#include "merge.h"

enum { KILN_IMPL_MATCH_FILTER_THREADS = 512, KILN_IMPL_MATCH_FILTER_BLOCKS = KILN_IMPL_MATCH_FILTER_THREADS };

typedef struct {
    kiln_impl_neighbours nearest;
    kiln_impl_rows image, reverse, matches, distances;
    char *count, *block_counts;
    int64_t queries, block_queries, reverse_rows, reverse_cols, capacity;
    kiln_match_rules rules;
    bool writing;
} kiln_impl_match_filter_job;

typedef struct {
    int32_t train, image;
    double distance;
} kiln_impl_match;

#if KILN_IMPL_DEVICE_PASS
/* The distance to a query's i-th neighbour, or NaN if there is none. */
KILN_IMPL_DEVICE double kiln_impl_distance_to(const kiln_impl_match_filter_job *job, int64_t query, int i, bool wide)
{
    const kiln_impl_key key = kiln_impl_neighbour(&job->nearest, query, i, wide);
    const double distance = kiln_impl_is_key(key) ? kiln_impl_distance_of(key.score, wide) : (double)KILN_IMPL_NAN;
    return job->rules.squared ? kiln_impl_root(distance, wide) : distance;
}

/* The ratio test. A negative distance is minus a similarity, and the second's must be below `ratio` times the first's.
 */
KILN_IMPL_DEVICE bool kiln_impl_stands_out(double nearest, double second, double ratio)
{
    return nearest < 0 ? ratio * nearest < second : nearest < ratio * second;
}

KILN_IMPL_DEVICE bool kiln_impl_passes(const kiln_impl_match_filter_job *job, int64_t query, bool wide, int variant,
                                       kiln_impl_match *match)
{
    match->distance = kiln_impl_distance_to(job, query, 0, wide);
    if (!(match->distance <= job->rules.max_distance))
        return false;
    if (job->rules.ratio <= DBL_MAX &&
        !kiln_impl_stands_out(match->distance, kiln_impl_distance_to(job, query, 1, wide), job->rules.ratio))
        return false;
    match->train = kiln_impl_load_int(&job->nearest.index, query, 0);
    match->image = variant & KILN_IMPL_COLLECTION ? kiln_impl_load_int(&job->image, query, 0) : 0;
    if (!(variant & KILN_IMPL_CROSS_CHECKED))
        return true;
    return match->train < job->reverse_rows && match->image >= 0 && match->image < job->reverse_cols &&
           kiln_impl_load_int(&job->reverse, match->train, match->image) == query;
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

KILN_IMPL_DEVICE void kiln_impl_match_filter(const kiln_impl_match_filter_job *job, bool wide, int variant)
{
    const uint32_t thread = kiln_impl_thread(), block = kiln_impl_block();
    const int64_t start = block * job->block_queries, end = kiln_impl_min(start + job->block_queries, job->queries);
    uint32_t before = 0, count = 0;
    kiln_impl_await_stream();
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
        kiln_impl_store_int(&job->matches, place, 2, match.image);
        kiln_impl_store_distance(&job->distances, place, 0, match.distance, wide);
    }
    if (thread == 0 && (!job->writing || end == job->queries))
        kiln_impl_store_word(job->writing ? job->count : job->block_counts + 4 * (size_t)block, count);
}
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_HOST size_t kiln_impl_match_filter_size(const kiln_impl_call *call)
{
    return call->src[0]->rows > 0 ? 4 * KILN_IMPL_MATCH_FILTER_BLOCKS : 0;
}

KILN_IMPL_HOST void kiln_impl_check_match_filter(kiln_impl_operands *all, kiln_impl_match_filter_job *job,
                                                 kiln_type type, int variant, const kiln_impl_call *call)
{
    const bool collection = (variant & KILN_IMPL_COLLECTION) != 0, ratio_test = job->rules.ratio <= DBL_MAX;
    job->nearest = kiln_impl_admit_neighbours(all, call->src, KILN_ARG_SRC, type, job->queries);
    kiln_impl_refuse_if(all, job->queries > INT32_MAX, KILN_ARG_SRC, KILN_TOO_LARGE);
    kiln_impl_refuse_if(all, !(job->rules.ratio > 0) || job->rules.max_distance != job->rules.max_distance,
                        KILN_ARG_SCALAR, KILN_BAD_VALUE);
    kiln_impl_refuse_if(all, job->queries > 0 && job->nearest.k < 1 + ratio_test, KILN_ARG_SRC, KILN_SIZE_MISMATCH);
    if (collection) {
        kiln_impl_admit_table(all, call->src[2], KILN_ARG_SRC3, KILN_INT, job->queries, job->nearest.k);
        job->image = kiln_impl_rows_of(call->src[2], 0, 0);
    }
    if (variant & KILN_IMPL_CROSS_CHECKED) {
        const kiln_mat *reverse = call->src[2 + collection];
        kiln_impl_admit_table(all, reverse, collection ? KILN_ARG_SRC4 : KILN_ARG_SRC3, KILN_INT, reverse->rows,
                              reverse->cols);
        job->reverse = kiln_impl_rows_of(reverse, 0, 0);
        job->reverse_rows = reverse->rows;
        job->reverse_cols = reverse->cols;
    }
    kiln_impl_admit_table(all, call->dst[0], KILN_ARG_DST, KILN_INT, job->capacity, 3);
    kiln_impl_admit_table(all, call->dst[1], KILN_ARG_DST2, type, job->capacity, 1);
    kiln_impl_admit_table(all, call->dst[2], KILN_ARG_DST3, KILN_INT, 1, 1);
    kiln_impl_admit_workspace(all, call->extras.workspace, kiln_impl_match_filter_size(call));
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_match_filter(kiln_impl_kernel *kernel, kiln_type type, int variant,
                                                                const kiln_impl_call *call)
{
    enum {
        alone = 2 * KILN_IMPL_MATCH_FILTER_THREADS
    }; /* queries that one block filters sooner than two launches would */
    kiln_impl_operands all;
    kiln_impl_match_filter_job job;
    memset(&all, 0, sizeof all);
    memset(&job, 0, sizeof job);
    job.queries = call->src[0]->rows;
    job.capacity = call->dst[0]->rows;
    job.rules = *(const kiln_match_rules *)call->extras.options;
    kiln_impl_check_match_filter(&all, &job, type, variant, call);
    if (all.status)
        return all.status;

    if (type == KILN_FLOAT && fabs(job.rules.max_distance) <= FLT_MAX)
        job.rules.max_distance = (double)(float)job.rules.max_distance;
    job.matches = kiln_impl_rows_of(call->dst[0], 0, 0);
    job.distances = kiln_impl_rows_of(call->dst[1], 0, 0);
    job.count = (char *)call->dst[2]->data;
    job.block_counts = (char *)call->extras.workspace->data;
    job.block_queries = job.queries <= alone
                            ? (int64_t)alone
                            : kiln_impl_round_up(kiln_impl_divide_up(job.queries, KILN_IMPL_MATCH_FILTER_BLOCKS),
                                                 KILN_IMPL_MATCH_FILTER_THREADS);
    const uint32_t blocks = (uint32_t)kiln_impl_max(kiln_impl_divide_up(job.queries, job.block_queries), 1);
    const kiln_impl_launch launch = {
        kernel,       &job,        blocks,   1, KILN_IMPL_MATCH_FILTER_THREADS, 4 * KILN_IMPL_WARP_SIZE,
        call->stream, all.regions, all.count};
    const int error = blocks > 1 ? kiln_impl_enqueue(&launch) : 0;
    job.writing = true;
    return kiln_impl_from_cuda(error ? error : kiln_impl_enqueue(&launch));
}
#endif

#define KILN_IMPL_BIND_FILTER(name, type, to, form, detail)                                                     \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MATCH_FILTER_THREADS, kiln_impl_match_filter_job,                          \
                     kiln_impl_match_filter(job, KILN_IMPL_TYPE##type == KILN_DOUBLE, form##_VARIANT))          \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_match_filter(kernel, KILN_IMPL_TYPE##type, form##_VARIANT, call)) \
    KILN_IMPL_FOR_HOST(                                                                                         \
        KILN_IMPL_HOST size_t name##_size(const kiln_impl_call *call) { return kiln_impl_match_filter_size(call); })

#endif
