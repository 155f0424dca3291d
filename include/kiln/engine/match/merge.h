/* Merges two sorted lists of neighbours for each query. */
#ifndef KILN_IMPL_ENGINE_MATCH_MERGE_H
#define KILN_IMPL_ENGINE_MATCH_MERGE_H

#include "../../core/operands.h"
#include "job.h"

enum { KILN_IMPL_MERGE_THREADS = 128 };

typedef struct {
    kiln_impl_rows index, distance;
    int64_t k;
    int32_t offset;
} kiln_impl_neighbours;

typedef struct {
    kiln_impl_neighbours a, b, dst;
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
/* Views of indices and of their distances, which are consecutive arguments. */
KILN_IMPL_HOST kiln_impl_neighbours kiln_impl_admit_neighbours(kiln_impl_operands *all, const kiln_mat *const *views,
                                                               kiln_argument first, kiln_type type, int64_t queries)
{
    const kiln_impl_neighbours list = {kiln_impl_rows_of(views[0], 0, 0), kiln_impl_rows_of(views[1], 0, 0),
                                       views[0]->cols, 0};
    kiln_impl_admit_table(all, views[0], first, KILN_INT, queries, list.k);
    kiln_impl_admit_table(all, views[1], (kiln_argument)(first + 1), type, queries, list.k);
    return list;
}

/* Lists may differ in k, so the same bytes aren't always the same shape. Indices written over half as many doubles
 * would spoil some that are still to be read. */
KILN_IMPL_HOST void kiln_impl_refuse_reshaped(kiln_impl_operands *all, const kiln_impl_call *call, const kiln_mat *dst)
{
    for (int i = 0; i < 4; i++) {
        const kiln_mat *src = call->src[i];
        const bool shared = src->data == dst->data && !kiln_impl_is_empty(src) && !kiln_impl_is_empty(dst);
        kiln_impl_refuse_if(all, shared && src->cols != dst->cols, (kiln_argument)(KILN_ARG_SRC + i), KILN_OVERLAP);
    }
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_merge(kiln_impl_kernel *kernel, kiln_type type,
                                                         const kiln_impl_call *call)
{
    kiln_impl_operands all;
    memset(&all, 0, sizeof all);
    all.in_place = true;
    kiln_impl_match_merge_job job;
    job.queries = call->src[0]->rows;
    job.a = kiln_impl_admit_neighbours(&all, call->src, KILN_ARG_SRC, type, job.queries);
    job.b = kiln_impl_admit_neighbours(&all, call->src + 2, KILN_ARG_SRC3, type, job.queries);
    job.dst = kiln_impl_admit_neighbours(&all, call->dst, KILN_ARG_DST, type, job.queries);
    job.a.offset = call->extras.integers[0];
    job.b.offset = call->extras.integers[1];
    kiln_impl_refuse_reshaped(&all, call, call->dst[0]);
    kiln_impl_refuse_reshaped(&all, call, call->dst[1]);
    kiln_impl_refuse_if(&all, call->dst[0]->rows != job.queries, KILN_ARG_DST, KILN_SIZE_MISMATCH);
    kiln_impl_refuse_if(&all, job.a.offset < 0 || job.b.offset < 0, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    kiln_impl_refuse_if(&all, job.queries > INT32_MAX, KILN_ARG_SRC, KILN_TOO_LARGE);
    if (all.status || kiln_impl_is_empty(call->dst[0]))
        return all.status;
    const uint32_t blocks = (uint32_t)kiln_impl_divide_up(job.queries, KILN_IMPL_MERGE_THREADS);
    const kiln_impl_launch launch = {kernel, &job,         blocks,      1,        KILN_IMPL_MERGE_THREADS,
                                     0,      call->stream, all.regions, all.count};
    return kiln_impl_from_cuda(kiln_impl_enqueue(&launch));
}
#endif

#define KILN_IMPL_BIND_MERGE(name, type, to, form, root)                                    \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MERGE_THREADS, kiln_impl_match_merge_job,              \
                     kiln_impl_match_merge(job, KILN_IMPL_TYPE##type == KILN_DOUBLE, root)) \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_merge(kernel, KILN_IMPL_TYPE##type, call))

#endif
