/* Merges two sorted lists of neighbours for each query. */
#ifndef KILN_IMPL_ENGINE_MATCH_MERGE_H
#define KILN_IMPL_ENGINE_MATCH_MERGE_H

#include "job.h"

typedef struct {
    kiln_impl_operand index;
    kiln_impl_operand distance;
    int64_t k;
    int32_t offset; /* added to each index */
} kiln_impl_neighbours;

typedef struct {
    kiln_impl_neighbours a;
    kiln_impl_neighbours b;
    kiln_impl_neighbours dst;
    int64_t queries;
} kiln_impl_match_merge_job;

#if KILN_IMPL_DEVICE_PASS
/* Here a key's tag is just the index. */
KILN_IMPL_DEVICE kiln_impl_key kiln_impl_neighbour(const kiln_impl_neighbours *list, int64_t query, int64_t i,
                                                   bool wide)
{
    const kiln_impl_key none = kiln_impl_no_key(wide);
    if (i < 0 || i >= list->k)
        return none;
    const int32_t index = kiln_impl_load_int(&list->index, query, i);
    const kiln_impl_key key = {kiln_impl_score_of(kiln_impl_load_distance(&list->distance, query, i, wide), wide),
                               (uint32_t)index + (uint32_t)list->offset};
    return kiln_impl_either(index >= 0 && key.score != none.score, key, none);
}

/* Counts what each list gives, and then writes from the last place back, so that the destination may be either.
 * The list ends before a neighbour whose index is beyond an int, so that no farther one takes its place. */
KILN_IMPL_DEVICE void kiln_impl_match_merge(const kiln_impl_match_merge_job *job, bool wide, bool root)
{
    const int64_t query = (int64_t)kiln_impl_block() * KILN_IMPL_MERGE_THREADS + kiln_impl_thread();
    kiln_impl_await_stream();
    if (query >= job->queries)
        return;
    int64_t i = 0, j = 0;
    while (i + j < job->dst.k) {
        const kiln_impl_key a = kiln_impl_neighbour(&job->a, query, i, wide),
                            b = kiln_impl_neighbour(&job->b, query, j, wide);
        const bool from_b = kiln_impl_before(b, a, wide);
        if ((from_b ? b.tag : a.tag) > INT32_MAX) /* no neighbour, or one whose index doesn't fit */
            break;
        i += !from_b;
        j += from_b;
    }
    for (int64_t place = job->dst.k; place-- > 0;) {
        kiln_impl_key key = kiln_impl_no_key(wide);
        if (place < i + j) {
            const kiln_impl_key a = kiln_impl_neighbour(&job->a, query, i - 1, wide);
            const kiln_impl_key b = kiln_impl_neighbour(&job->b, query, j - 1, wide);
            const bool from_a = j == 0 || (i > 0 && kiln_impl_before(b, a, wide));
            key = kiln_impl_either(from_a, a, b);
            i -= from_a;
            j -= !from_a;
        }
        const double distance =
            kiln_impl_is_key(key) ? kiln_impl_distance_of(key.score, wide) : (double)KILN_IMPL_INFINITY;
        kiln_impl_store_int(&job->dst.index, query, place, (int32_t)key.tag);
        kiln_impl_store_distance(&job->dst.distance, query, place, root ? kiln_impl_root(distance, wide) : distance,
                                 wide);
    }
}
#endif

#if KILN_IMPL_HOST_PASS
#include "../../core/launch.h"

/* Checks a view of indices, and the view of their distances that follows it. */
KILN_IMPL_HOST kiln_impl_neighbours kiln_impl_check_neighbours(kiln_impl_call *call, const kiln_impl_view *views,
                                                               kiln_type type, int offset)
{
    const kiln_impl_neighbours list = {kiln_impl_operand_of(views), kiln_impl_operand_of(views + 1), views->mat.cols,
                                       offset};
    kiln_impl_check_matrix(call, views, KILN_INT, call->src[0].mat.rows, list.k, 1);
    kiln_impl_check_matrix(call, views + 1, type, call->src[0].mat.rows, list.k, 1);
    return list;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_merge(kiln_impl_call *call, kiln_impl_kernel *kernel, kiln_type type,
                                                         int offset_a, int offset_b)
{
    /* Lists may differ in k, so the same bytes aren't always the same shape. Indices written over half as many doubles
     * would spoil some that are still to be read. */
    for (int i = 0; i < call->sources; i++)
        call->src[i].in_place = call->src[i].mat.cols == call->dst[0].mat.cols;
    kiln_impl_match_merge_job job;
    job.queries = call->src[0].mat.rows;
    job.a = kiln_impl_check_neighbours(call, call->src, type, offset_a);
    job.b = kiln_impl_check_neighbours(call, call->src + 2, type, offset_b);
    job.dst = kiln_impl_check_neighbours(call, call->dst, type, 0);
    kiln_impl_refuse_if(call, call->dst[0].mat.rows != job.queries, KILN_ARG_DST, KILN_SIZE_MISMATCH);
    kiln_impl_refuse_if(call, offset_a < 0 || offset_b < 0, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    kiln_impl_refuse_if(call, job.queries > INT32_MAX, KILN_ARG_SRC, KILN_TOO_LARGE);
    if (kiln_impl_check_overlaps(call) || !kiln_impl_has_elements(call->dst))
        return call->status;
    return kiln_impl_launch_kernel(call, kernel, &job, kiln_impl_divide_up(job.queries, KILN_IMPL_MERGE_THREADS), 1,
                                   KILN_IMPL_MERGE_THREADS, 0);
}
#endif

#endif
