/* The search among a few short rows, such as a palette. Cells and a warp for each query would cost more than the
 * distances, so a thread takes a query and measures every row, once for each neighbour. */
#ifndef KILN_IMPL_ENGINE_MATCH_DIRECT_H
#define KILN_IMPL_ENGINE_MATCH_DIRECT_H

#include "job.h"

typedef struct {
    kiln_impl_pairs pairs;
    kiln_impl_operand index;
    kiln_impl_operand distance;
    uint32_t k;
} kiln_impl_direct_job;

#if KILN_IMPL_HOST_PASS
/* A thread's pairs come one after another, so it takes many queries to hide their time. */
KILN_IMPL_HOST bool kiln_impl_suits_direct_search(const kiln_mat *query, int64_t trains, int64_t k)
{
    const int64_t pairs = trains * k;
    return kiln_impl_row_bytes(query) <= KILN_IMPL_VECTOR && pairs > 0 && pairs <= KILN_IMPL_DIRECT_PAIRS &&
           query->rows >= KILN_IMPL_DIRECT_QUERIES * pairs && query->rows <= INT32_MAX;
}
#endif

#if KILN_IMPL_DEVICE_PASS
/* A distance as it is. Its key would cost more than a short row's sum, so only the nearest gets one. */
typedef struct {
    float narrow;
    double wide;
    uint32_t row;
} kiln_impl_measured;

KILN_IMPL_DEVICE kiln_impl_measured kiln_impl_measured_as(double distance, uint32_t row, bool wide)
{
    const kiln_impl_measured measured = {wide ? 0 : (float)distance, wide ? distance : 0, row};
    return measured;
}

/* Whether a row comes after `previous`, and is nearer than `nearest`. One whose distance is NaN does neither. */
KILN_IMPL_DEVICE bool kiln_impl_comes_next(kiln_impl_measured m, kiln_impl_measured previous,
                                           kiln_impl_measured nearest, bool wide)
{
    const bool later = m.row > previous.row;
    if (wide)
        return (m.wide < nearest.wide) & ((m.wide > previous.wide) | (later & (m.wide >= previous.wide)));
    return (m.narrow < nearest.narrow) & ((m.narrow > previous.narrow) | (later & (m.narrow >= previous.narrow)));
}

/* The distance of a query, whose elements of `size` bytes are in `words`, from a train row in shared memory. */
KILN_IMPL_DEVICE kiln_impl_measured kiln_impl_direct_distance(const kiln_impl_pairs *pairs,
                                                              const kiln_impl_metric *metric, void *sum, int64_t query,
                                                              const uint32_t *words, uint32_t row, int size)
{
    uint32_t train[4];
    kiln_impl_load_shared(train, kiln_impl_shared() + (size_t)row * KILN_IMPL_VECTOR, KILN_IMPL_VECTOR);
    metric->start(sum);
    kiln_impl_step_packet(metric, sum, words, train, KILN_IMPL_VECTOR / size, (int)pairs->bytes / size);
    const double finished = kiln_impl_rescale_if_needed(metric, sum, metric->finish(sum), pairs, query, row);
    return kiln_impl_measured_as(finished, row, metric->traits.wide);
}

KILN_IMPL_DEVICE void kiln_impl_direct_search(const kiln_impl_direct_job *job, const kiln_impl_metric *metric,
                                              void *sum)
{
    const kiln_impl_pairs *pairs = &job->pairs;
    const bool wide = metric->traits.wide;
    const int size = (int)kiln_type_size(metric->traits.type), bytes = (int)pairs->bytes;
    const int64_t query = (int64_t)kiln_impl_block() * KILN_IMPL_DIRECT_THREADS + kiln_impl_thread();
    const uint32_t trains = (uint32_t)pairs->trains;
    uint32_t words[4];
    kiln_impl_await_stream();
    kiln_impl_load_ragged(words, kiln_impl_byte_at(&pairs->query, query, 0), KILN_IMPL_VECTOR,
                          query < pairs->queries ? bytes : 0, size);
    KILN_IMPL_NO_UNROLL
    for (uint32_t row = kiln_impl_thread(); row < trains; row += KILN_IMPL_DIRECT_THREADS)
        kiln_impl_stage_vector(kiln_impl_shared() + (size_t)row * KILN_IMPL_VECTOR,
                               kiln_impl_byte_at(&pairs->train, row, 0), bytes, size);
    kiln_impl_await_copies();
    kiln_impl_sync_block();

    kiln_impl_measured previous = kiln_impl_measured_as(-(double)KILN_IMPL_INFINITY, UINT32_MAX, wide);
    for (uint32_t i = 0; i < job->k && query < pairs->queries; i++) {
        kiln_impl_measured nearest = kiln_impl_measured_as((double)KILN_IMPL_INFINITY, 0, wide);
        KILN_IMPL_UNROLL_4
        for (uint32_t row = 0; row < trains; row++) {
            const kiln_impl_measured measured = kiln_impl_direct_distance(pairs, metric, sum, query, words, row, size);
            if (kiln_impl_comes_next(measured, previous, nearest, wide))
                nearest = measured;
        }
        const uint64_t score = kiln_impl_score_of(wide ? nearest.wide : (double)nearest.narrow, wide);
        kiln_impl_store_neighbour(&job->index, &job->distance, query, i, kiln_impl_key_of(score, nearest.row, wide),
                                  wide, metric->traits.root);
        previous = nearest;
    }
}
#endif

#endif
