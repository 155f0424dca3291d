/* Distances between a few long rows. A sum's steps come one after another, so one thread takes them. The block's
 * first warp has those threads, and its others keep the next segment of its rows coming. */
#ifndef KILN_IMPL_ENGINE_DISTANCE_LONG_ROWS_H
#define KILN_IMPL_ENGINE_DISTANCE_LONG_ROWS_H

#include "measure.h"

/* Shared memory has two buffers, each with a segment of both rows of every pair. */
KILN_IMPL_FN int kiln_impl_segment_place(int buffer, int pair, bool train)
{
    return ((2 * buffer + train) * KILN_IMPL_LONG_PAIRS + pair) * ((int)KILN_IMPL_SEGMENT + KILN_IMPL_VECTOR);
}

#if KILN_IMPL_DEVICE_PASS
/* Each thread after the first warp's brings a vector of every row. */
KILN_IMPL_DEVICE void kiln_impl_stage_segments(const kiln_impl_pairs *pairs, int64_t first, int64_t at, int buffer,
                                               int grain)
{
    const int skip = ((int)kiln_impl_thread() - KILN_IMPL_WARP_SIZE) * KILN_IMPL_VECTOR;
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

KILN_IMPL_DEVICE void kiln_impl_load_two_vectors(uint32_t *words, const char *from)
{
    kiln_impl_load_shared(words, from, KILN_IMPL_VECTOR);
    kiln_impl_load_shared(words + 4, from + KILN_IMPL_VECTOR, KILN_IMPL_VECTOR);
}

/* A run of two vectors is loaded while the one before it is summed, so that no step waits for shared memory. */
KILN_IMPL_DEVICE void kiln_impl_step_segment(const kiln_impl_metric *metric, void *sum, const char *a, const char *b,
                                             int bytes)
{
    enum { run_length = 2 * KILN_IMPL_VECTOR };
    const int count = KILN_IMPL_VECTOR / (int)kiln_type_size(metric->traits.type);
    uint32_t x[16], y[16];
    const int runs = kiln_impl_max_int(bytes / run_length - 1, 0), done = runs * run_length;
    kiln_impl_load_two_vectors(x, a);
    kiln_impl_load_two_vectors(y, b);
    KILN_IMPL_UNROLL_4
    for (int run = 1; run <= runs; run++) {
        const int at = run * run_length;
        kiln_impl_load_two_vectors(x + 8, a + at);
        kiln_impl_load_two_vectors(y + 8, b + at);
        kiln_impl_step_packet(metric, sum, x, y, count, count);
        kiln_impl_step_packet(metric, sum, x + 4, y + 4, count, count);
        KILN_IMPL_UNROLL
        for (int w = 0; w < 8; w++) {
            x[w] = x[8 + w];
            y[w] = y[8 + w];
        }
    }
    kiln_impl_step_chunk(metric, sum, a + done, b + done, bytes - done);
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
        if (kiln_impl_thread() >= KILN_IMPL_WARP_SIZE)
            kiln_impl_stage_segments(pairs, first, at + KILN_IMPL_SEGMENT, buffer ^ 1, grain);
        else if (sums && at >= 0)
            kiln_impl_step_segment(metric, sum, kiln_impl_shared() + kiln_impl_segment_place(buffer, pair, false),
                                   kiln_impl_shared() + kiln_impl_segment_place(buffer, pair, true),
                                   (int)kiln_impl_min(pairs->bytes - at, KILN_IMPL_SEGMENT));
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
