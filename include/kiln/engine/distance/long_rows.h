/* Distances between a few long rows. A sum's steps come one after another, so one thread takes them, and all the rest
 * of its block keeps the next segment of its rows coming. */
#ifndef KILN_IMPL_ENGINE_DISTANCE_LONG_ROWS_H
#define KILN_IMPL_ENGINE_DISTANCE_LONG_ROWS_H

#include "measure.h"

/* Shared memory has two buffers, each with a segment of both rows of every pair. */
KILN_IMPL_FN int kiln_impl_segment_place(int buffer, int pair, bool train)
{
    return ((2 * buffer + train) * KILN_IMPL_LONG_PAIRS + pair) * ((int)KILN_IMPL_SEGMENT + KILN_IMPL_VECTOR);
}

#if KILN_IMPL_DEVICE_PASS
/* Each thread brings a vector of every row. */
KILN_IMPL_DEVICE void kiln_impl_stage_segments(const kiln_impl_pairs *pairs, int64_t first, int64_t at, int buffer,
                                               int grain)
{
    const int skip = (int)kiln_impl_thread() * KILN_IMPL_VECTOR;
    const int present = (int)kiln_impl_min(pairs->bytes - at - skip, KILN_IMPL_VECTOR);
    const int count = present > 0 ? (int)kiln_impl_min(pairs->queries - first, KILN_IMPL_LONG_PAIRS) : 0;
    KILN_IMPL_NO_UNROLL
    for (int pair = 0; pair < count; pair++) {
        kiln_impl_stage_vector(kiln_impl_shared() + (kiln_impl_segment_place(buffer, pair, false) + skip),
                               kiln_impl_byte_at(&pairs->query, first + pair, at + skip), present, grain);
        kiln_impl_stage_vector(kiln_impl_shared() + (kiln_impl_segment_place(buffer, pair, true) + skip),
                               kiln_impl_byte_at(&pairs->train, first + pair, at + skip), present, grain);
    }
}

KILN_IMPL_DEVICE void kiln_impl_long_row_distances(const kiln_impl_distance_job *job, const kiln_impl_metric *metric,
                                                   void *sum)
{
    const kiln_impl_pairs *pairs = &job->pairs;
    const int pair = (int)kiln_impl_thread(), grain = (int)kiln_type_size(metric->traits.type);
    const int64_t first = (int64_t)kiln_impl_block() * KILN_IMPL_LONG_PAIRS, row = first + pair;
    const bool sums = pair < KILN_IMPL_LONG_PAIRS && row < pairs->queries;
    int buffer = 0;
    kiln_impl_await_stream();
    metric->start(sum);
    KILN_IMPL_NO_UNROLL
    for (int64_t at = -KILN_IMPL_SEGMENT; at < pairs->bytes; at += KILN_IMPL_SEGMENT, buffer ^= 1) {
        kiln_impl_stage_segments(pairs, first, at + KILN_IMPL_SEGMENT, buffer ^ 1, grain);
        const int bytes = sums && at >= 0 ? (int)kiln_impl_min(pairs->bytes - at, KILN_IMPL_SEGMENT) : 0;
        KILN_IMPL_NO_UNROLL
        for (int done = 0; done < bytes; done += KILN_IMPL_CHUNK)
            kiln_impl_step_chunk(metric, sum,
                                 kiln_impl_shared() + (kiln_impl_segment_place(buffer, pair, false) + done),
                                 kiln_impl_shared() + (kiln_impl_segment_place(buffer, pair, true) + done),
                                 bytes - done < KILN_IMPL_CHUNK ? bytes - done : (int)KILN_IMPL_CHUNK);
        kiln_impl_await_copies();
        kiln_impl_sync_block();
    }
    if (!sums)
        return;
    const double finished = kiln_impl_rescale_if_needed(metric, sum, metric->finish(sum), pairs, row, row);
    kiln_impl_store_distance(&job->dst, row, 0, kiln_impl_reported(metric, finished), metric->traits.wide);
}
#endif

#endif
