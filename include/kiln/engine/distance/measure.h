/* The distance between two rows, summed by one thread. Like the tiles, it steps through the elements from first to
 * last, so every path of the matcher rounds alike. */
#ifndef KILN_IMPL_ENGINE_DISTANCE_MEASURE_H
#define KILN_IMPL_ENGINE_DISTANCE_MEASURE_H

#include "job.h"
#include "rescaled.h"

/* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): places in registers and shared memory */

/* The shared memory for each warp that calls kiln_impl_measure_in_warp(). */
KILN_IMPL_FN int kiln_impl_warp_chunks(int64_t bytes, bool one_query)
{
    return bytes <= KILN_IMPL_DIRECT_ROW_BYTES
               ? 0
               : (KILN_IMPL_WARP_SIZE + (one_query ? 1 : (int)KILN_IMPL_WARP_SIZE)) * KILN_IMPL_CHUNK_PITCH;
}

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE uint32_t kiln_impl_lane_number(void)
{
    return kiln_impl_thread() % KILN_IMPL_WARP_SIZE;
}

/* The shuffle tells the compiler that all lanes agree, which spares it the code for a warp that has split. */
KILN_IMPL_DEVICE uint32_t kiln_impl_warp_number(void)
{
    return kiln_impl_shuffle(kiln_impl_thread() / KILN_IMPL_WARP_SIZE, 0);
}

/* Starts to copy a vector of which only the first bytes may be present. Zeros fill the rest. */
KILN_IMPL_DEVICE void kiln_impl_stage_vector(char *to, const char *from, int present, int grain)
{
    const uint32_t zero = 0, address = (uint32_t)(uintptr_t)from;
    if (present == KILN_IMPL_VECTOR && address % KILN_IMPL_VECTOR == 0) {
        kiln_impl_start_copy(to, from, KILN_IMPL_VECTOR);
    } else if (grain >= 4 || (address | (uint32_t)present) % 4 == 0) {
        KILN_IMPL_UNROLL
        for (int at = 0; at < KILN_IMPL_VECTOR; at += 4) {
            if (at < present)
                kiln_impl_start_copy(to + at, from + at, 4);
            else
                kiln_impl_store_shared(to + at, &zero, 4);
        }
    } else {
        uint32_t words[4];
        kiln_impl_load_ragged(words, from, KILN_IMPL_VECTOR, present, grain);
        kiln_impl_store_shared(to, words, KILN_IMPL_VECTOR);
    }
}

/* The finished sum of two rows, before any root. */
KILN_IMPL_DEVICE double kiln_impl_measure(const kiln_impl_metric *metric, void *sum, const char *a, const char *b,
                                          int64_t bytes)
{
    enum { run_length = 2 * KILN_IMPL_VECTOR };
    const int size = (int)kiln_type_size(metric->traits.type), count = KILN_IMPL_VECTOR / size;
    const bool aligned = ((uintptr_t)a | (uintptr_t)b) % KILN_IMPL_VECTOR == 0;
    uint32_t x[8], y[8];
    int64_t at = 0;
    metric->start(sum);
    KILN_IMPL_NO_UNROLL
    for (; metric->traits.packed && aligned && at + run_length <= bytes; at += run_length) {
        kiln_impl_load_pieces(y, b + at, run_length, KILN_IMPL_VECTOR);
        kiln_impl_load_pieces(x, a + at, run_length, KILN_IMPL_VECTOR);
        kiln_impl_step_packet(metric, sum, x, y, count, count);
        kiln_impl_step_packet(metric, sum, x + 4, y + 4, count, count);
    }
    KILN_IMPL_NO_UNROLL
    for (; at < bytes; at += KILN_IMPL_VECTOR) {
        const int present = (int)kiln_impl_min(bytes - at, KILN_IMPL_VECTOR);
        kiln_impl_load_ragged(y, b + at, KILN_IMPL_VECTOR, present, size);
        kiln_impl_load_ragged(x, a + at, KILN_IMPL_VECTOR, present, size);
        kiln_impl_step_packet(metric, sum, x, y, count, present / size);
    }
    return metric->finish(sum);
}

/* Copies a chunk of the row that each of the `lanes` names, eight lanes to a row. `rows` starts at the chunk. */
KILN_IMPL_DEVICE void kiln_impl_stage_lanes(char *to, kiln_impl_operand rows, uint32_t row, uint32_t lanes, int bytes,
                                            int grain, bool plain)
{
    enum { rows_together = KILN_IMPL_WARP_SIZE / KILN_IMPL_CHUNK_VECTORS };
    const uint32_t first = kiln_impl_lane_number() / KILN_IMPL_CHUNK_VECTORS;
    const int skip = (int)(kiln_impl_lane_number() % KILN_IMPL_CHUNK_VECTORS) * KILN_IMPL_VECTOR;
    const int present = bytes - skip < KILN_IMPL_VECTOR ? bytes - skip : (int)KILN_IMPL_VECTOR;
    const uint32_t helped = present > 0 ? lanes >> first : 0;
    to += first * KILN_IMPL_CHUNK_PITCH + (uint32_t)skip;
    rows.data = kiln_impl_byte_at(&rows, 0, skip);
    if (plain) {
        KILN_IMPL_UNROLL
        for (uint32_t i = 0; i < KILN_IMPL_WARP_SIZE; i += rows_together) {
            if (i % (2 * rows_together) == 0 && lanes >> i == 0)
                return;
            const char *from = kiln_impl_byte_at(&rows, kiln_impl_shuffle(row, first + i), 0);
            if (helped >> i & 1)
                kiln_impl_start_copy(to + i * KILN_IMPL_CHUNK_PITCH, from, KILN_IMPL_VECTOR);
        }
        return;
    }
    KILN_IMPL_NO_UNROLL
    for (uint32_t i = 0; i < KILN_IMPL_WARP_SIZE && lanes >> i; i += rows_together) {
        const char *from = kiln_impl_byte_at(&rows, kiln_impl_shuffle(row, first + i), 0);
        if (helped >> i & 1)
            kiln_impl_stage_vector(to + i * KILN_IMPL_CHUNK_PITCH, from, present, grain);
    }
}

/* The same for one row, which all lanes name. */
KILN_IMPL_DEVICE void kiln_impl_stage_one(char *to, const char *from, int bytes, int grain, bool plain)
{
    const int skip = (int)kiln_impl_lane_number() * KILN_IMPL_VECTOR;
    if (skip < bytes && plain)
        kiln_impl_start_copy(to + skip, from + skip, KILN_IMPL_VECTOR);
    else if (skip < bytes)
        kiln_impl_stage_vector(to + skip, from + skip, (int)kiln_impl_min(bytes - skip, KILN_IMPL_VECTOR), grain);
}

KILN_IMPL_DEVICE void kiln_impl_step_chunk(const kiln_impl_metric *metric, void *sum, const char *a, const char *b,
                                           int bytes)
{
    const int size = (int)kiln_type_size(metric->traits.type), count = KILN_IMPL_VECTOR / size;
    uint32_t x[4], y[4];
    if (bytes == KILN_IMPL_CHUNK && (metric->traits.packed || size >= 4)) { /* smaller steps would be a lot of code */
        KILN_IMPL_UNROLL_4
        for (int at = 0; at < KILN_IMPL_CHUNK; at += KILN_IMPL_VECTOR) {
            kiln_impl_load_shared(x, a + at, KILN_IMPL_VECTOR);
            kiln_impl_load_shared(y, b + at, KILN_IMPL_VECTOR);
            kiln_impl_step_packet(metric, sum, x, y, count, count);
        }
        return;
    }
    KILN_IMPL_NO_UNROLL
    for (int at = 0; at < bytes; at += KILN_IMPL_VECTOR) {
        kiln_impl_load_shared(x, a + at, KILN_IMPL_VECTOR);
        kiln_impl_load_shared(y, b + at, KILN_IMPL_VECTOR);
        kiln_impl_step_packet(metric, sum, x, y, count, (bytes - at) / size);
    }
}

/* A search's rows are scattered, so memory gives a long one faster two lines at a time. `chunk` is at this offset. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_chunks(const char *chunk, int64_t at, int64_t bytes)
{
    if (at % (2 * KILN_IMPL_CHUNK) != 0 || bytes <= 4 * KILN_IMPL_CHUNK)
        return;
    KILN_IMPL_UNROLL
    for (int ahead = KILN_IMPL_CHUNK; ahead <= 2 * KILN_IMPL_CHUNK; ahead += KILN_IMPL_CHUNK)
        if (at + ahead < bytes)
            kiln_impl_prefetch(chunk + ahead);
}

/* Like kiln_impl_measure, for each lane that wants it. All 32 call this, and help to fetch the others' rows. A lane's
 * train row is first_train + row. Its query is `query`, plus `row` unless there is one query for all. */
KILN_IMPL_DEVICE double kiln_impl_sum_in_warp(const kiln_impl_metric *metric, void *sum, const kiln_impl_pairs *pairs,
                                              int64_t query, int64_t first_train, uint32_t row, bool wanted,
                                              bool one_query)
{
    if (pairs->bytes <= KILN_IMPL_DIRECT_ROW_BYTES)
        return kiln_impl_measure(metric, sum, kiln_impl_byte_at(&pairs->query, query + (one_query ? 0 : row), 0),
                                 kiln_impl_byte_at(&pairs->train, first_train + row, 0),
                                 wanted ? (int)pairs->bytes : 0);
    const int size = (int)kiln_type_size(metric->traits.type), room = kiln_impl_warp_chunks(KILN_IMPL_CHUNK, one_query);
    const uint32_t lanes = kiln_impl_ballot(wanted), mine = kiln_impl_lane_number() * KILN_IMPL_CHUNK_PITCH;
    char *trains = kiln_impl_shared() + kiln_impl_thread() / KILN_IMPL_WARP_SIZE * (uint32_t)room;
    char *queries = trains + KILN_IMPL_WARP_SIZE * KILN_IMPL_CHUNK_PITCH;
    metric->start(sum);
    KILN_IMPL_NO_UNROLL
    for (int64_t at = 0; lanes && at < pairs->bytes; at += KILN_IMPL_CHUNK) {
        const int bytes = (int)kiln_impl_min(pairs->bytes - at, KILN_IMPL_CHUNK);
        const kiln_impl_operand a = {kiln_impl_byte_at(&pairs->query, query, at), pairs->query.step, 0};
        const kiln_impl_operand b = {kiln_impl_byte_at(&pairs->train, first_train, at), pairs->train.step, 0};
        kiln_impl_stage_lanes(trains, b, row, lanes, bytes, size, pairs->plain);
        if (one_query && wanted && !metric->traits.packed)
            kiln_impl_prefetch_chunks(kiln_impl_byte_at(&b, row, 0), at, pairs->bytes);
        if (one_query)
            kiln_impl_stage_one(queries, a.data, bytes, size, pairs->plain);
        else
            kiln_impl_stage_lanes(queries, a, row, lanes, bytes, size, pairs->plain);
        kiln_impl_await_copies();
        kiln_impl_sync_warp();
        if (wanted)
            kiln_impl_step_chunk(metric, sum, queries + (one_query ? 0 : mine), trains + mine, bytes);
        kiln_impl_sync_warp();
    }
    return metric->finish(sum);
}

/* The same, for rows of any size. */
KILN_IMPL_DEVICE double kiln_impl_measure_in_warp(const kiln_impl_metric *metric, void *sum,
                                                  const kiln_impl_pairs *pairs, int64_t query, int64_t first_train,
                                                  uint32_t row, bool wanted, bool one_query)
{
    const double finished = kiln_impl_sum_in_warp(metric, sum, pairs, query, first_train, row, wanted, one_query);
    return wanted ? kiln_impl_rescale_if_needed(metric, sum, finished, pairs, query + (one_query ? 0 : row),
                                                first_train + row)
                  : finished;
}
#endif

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */

#endif
