/* The distance engine's host side: checks a call and launches it. */
#ifndef KILN_IMPL_ENGINE_DISTANCE_LAUNCH_H
#define KILN_IMPL_ENGINE_DISTANCE_LAUNCH_H

#include "../../core/launch.h"
#include "long_rows.h"
#include "tile.h"

KILN_IMPL_HOST void kiln_impl_note_alignment(kiln_impl_pairs *pairs)
{
    const uintptr_t starts = (uintptr_t)pairs->query.data | (uintptr_t)pairs->train.data | pairs->query.stride;
    pairs->plain = (starts | pairs->query.step | pairs->train.step | (size_t)pairs->bytes) % KILN_IMPL_VECTOR == 0;
}

/* Checks rows that are to be measured against the first source's. A set with no rows needn't say how long they are. */
KILN_IMPL_HOST void kiln_impl_check_vectors(kiln_impl_call *call, const kiln_impl_view *view)
{
    const kiln_mat *first = &call->src[0].mat;
    kiln_impl_check(call, view, kiln_impl_read_as(first->type));
    if (view->mat.rows != 0 && first->rows != 0)
        kiln_impl_check_size(call, view, 1, view->mat.rows, first->cols, first->channels);
}

/* Enqueues the distances from each query to each train row. */
KILN_IMPL_HOST kiln_status kiln_impl_launch_pair_distances(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                           const kiln_impl_metric_traits *traits, kiln_impl_pairs pairs,
                                                           kiln_impl_operand dst)
{
    const int64_t across = kiln_impl_divide_up(pairs.trains, kiln_impl_pair_tile_trains(traits));
    const int64_t blocks = across * kiln_impl_divide_up(pairs.queries, kiln_impl_pair_tile_queries(traits));
    kiln_impl_distance_job job = {pairs, dst, (uint32_t)across, false};
    kiln_impl_note_alignment(&job.pairs);
    kiln_impl_refuse_if(call, blocks > INT32_MAX, KILN_ARG_DST, KILN_TOO_LARGE); /* half a terabyte of distances */
    return kiln_impl_launch_kernel(call, kernel, &job, blocks, 1, KILN_IMPL_PAIR_TILE_THREADS,
                                   (uint32_t)kiln_impl_chunk_bytes(traits));
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_distances(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                             kiln_impl_metric_traits traits, bool all_pairs)
{
    const kiln_mat *a = &call->src[0].mat, *b = &call->src[1].mat;
    kiln_impl_check(call, call->src, traits.type);
    kiln_impl_check_vectors(call, &call->src[1]);
    kiln_impl_refuse_if(call, !all_pairs && b->rows != a->rows, KILN_ARG_SRC2, KILN_SIZE_MISMATCH);
    kiln_impl_check_matrix(call, call->dst, kiln_impl_distance_type(&traits), a->rows, all_pairs ? b->rows : 1, 1);
    if (kiln_impl_check_overlaps(call) || !kiln_impl_has_elements(call->dst))
        return call->status;

    const int64_t bytes = (int64_t)kiln_impl_row_bytes(a);
    const kiln_impl_pairs pairs = {
        kiln_impl_operand_of(call->src), kiln_impl_operand_of(&call->src[1]), a->rows, b->rows, bytes, false};
    if (all_pairs)
        return kiln_impl_launch_pair_distances(call, kernel, &traits, pairs, kiln_impl_operand_of(call->dst));

    const int64_t blocks = kiln_impl_divide_up(a->rows, KILN_IMPL_PAIR_TILE_THREADS);
    kiln_impl_refuse_if(call, blocks > INT32_MAX, KILN_ARG_DST, KILN_TOO_LARGE);
    kiln_impl_distance_job job = {pairs, kiln_impl_operand_of(call->dst), 1, false};
    kiln_impl_note_alignment(&job.pairs);
    job.long_rows = bytes >= 2 * (int64_t)KILN_IMPL_SEGMENT &&
                    a->rows <= KILN_IMPL_FEW_PAIRS * (int64_t)kiln_impl_device_facts(call).multiprocessors;
    if (job.long_rows)
        return kiln_impl_launch_kernel(call, kernel, &job, kiln_impl_divide_up(a->rows, KILN_IMPL_LONG_PAIRS), 1,
                                       KILN_IMPL_PAIR_TILE_THREADS, (uint32_t)kiln_impl_segment_place(2, 0, false));
    const int warps = KILN_IMPL_PAIR_TILE_THREADS / KILN_IMPL_WARP_SIZE;
    const int shared = warps * kiln_impl_warp_chunks(bytes, false);
    return kiln_impl_launch_kernel(call, kernel, &job, blocks, 1, KILN_IMPL_PAIR_TILE_THREADS, (uint32_t)shared);
}

#endif
