/* The sums of a tile of queries against a tile of train rows, on the ordinary cores.
 *
 * A block's threads stand in 8 rows of 16. Each keeps the sums of a few queries against a few train rows in registers,
 * so that a word from shared memory serves several pairs. Descriptors pass through shared memory a chunk at a time,
 * and the other blocks of the multiprocessor work while one waits for its next chunk. */
#ifndef KILN_IMPL_ENGINE_DISTANCE_TILE_H
#define KILN_IMPL_ENGINE_DISTANCE_TILE_H

#include "measure.h"

/* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): places in registers and shared memory */

typedef struct {
    const kiln_impl_pairs *pairs;
    const char *picks; /* the rows of the queries, a word each; null if they are all in order */
    int64_t first_query;
    int64_t first_train;
    int queries;  /* that exist, from the first on */
    int trains;   /* likewise */
    bool grouped; /* a thread's train rows are neighbours, not 16 apart */
} kiln_impl_pair_tile;

KILN_IMPL_FN int kiln_impl_pair_tile_queries(const kiln_impl_metric_traits *traits)
{
    return KILN_IMPL_PAIR_TILE_DOWN * kiln_impl_thread_queries(traits);
}

KILN_IMPL_FN int kiln_impl_pair_tile_trains(const kiln_impl_metric_traits *traits)
{
    return KILN_IMPL_PAIR_TILE_ACROSS * kiln_impl_thread_trains(traits);
}

KILN_IMPL_FN int kiln_impl_chunk_bytes(const kiln_impl_metric_traits *traits)
{
    return (kiln_impl_pair_tile_queries(traits) + kiln_impl_pair_tile_trains(traits)) * KILN_IMPL_CHUNK_PITCH;
}

#if KILN_IMPL_DEVICE_PASS
/* Some warps have less to do than others. Blocks differ in which those are, so that no scheduler gets them all. */
KILN_IMPL_DEVICE uint32_t kiln_impl_pair_tile_thread(void)
{
    return (kiln_impl_thread() + (kiln_impl_block() * 0x9E3779B9U >> 30) * KILN_IMPL_WARP_SIZE) %
           KILN_IMPL_PAIR_TILE_THREADS;
}

/* The tile's row for a thread's i-th query, and for the j-th train row of the threads in one column. */
KILN_IMPL_DEVICE int kiln_impl_user_query(const kiln_impl_metric *metric, int i)
{
    return (int)(kiln_impl_pair_tile_thread() / KILN_IMPL_PAIR_TILE_ACROSS) *
               kiln_impl_thread_queries(&metric->traits) +
           i;
}

KILN_IMPL_DEVICE int kiln_impl_user_train(const kiln_impl_metric *metric, const kiln_impl_pair_tile *tile, int column,
                                          int j)
{
    return tile->grouped ? column * kiln_impl_thread_trains(&metric->traits) + j
                         : j * KILN_IMPL_PAIR_TILE_ACROSS + column;
}

/* Copies a vector from each of up to `count` rows, `step` apart, to places that are 16 rows apart. */
KILN_IMPL_DEVICE void kiln_impl_stage_rows_at(char *to, const char *from, size_t step, int rows, int count, int present,
                                              int grain)
{
    enum { per_pass = (int)KILN_IMPL_PAIR_TILE_ACROSS * KILN_IMPL_CHUNK_PITCH };
    if (present == KILN_IMPL_VECTOR && ((uintptr_t)from | step) % KILN_IMPL_VECTOR == 0) {
        KILN_IMPL_UNROLL
        for (int j = 0; j < count; j++)
            if (j < rows)
                kiln_impl_start_copy(to + j * per_pass, from + (size_t)j * step, KILN_IMPL_VECTOR);
        return;
    }
    KILN_IMPL_NO_UNROLL
    for (int j = 0; j < count && j < rows; j++)
        kiln_impl_stage_vector(to + j * per_pass, from + (size_t)j * step, present, grain);
}

/* Brings in the chunk at byte `at` of every row, eight threads to a row. The places of missing rows keep what they
 * held, and their sums are never used. */
KILN_IMPL_DEVICE void kiln_impl_stage_chunk(const kiln_impl_metric *metric, const kiln_impl_pair_tile *tile, int64_t at)
{
    const kiln_impl_pairs *pairs = tile->pairs;
    const int column = (int)(kiln_impl_pair_tile_thread() / KILN_IMPL_CHUNK_VECTORS),
              skip = (int)(kiln_impl_pair_tile_thread() % KILN_IMPL_CHUNK_VECTORS) * KILN_IMPL_VECTOR;
    const int present = (int)kiln_impl_min(pairs->bytes - at - skip, KILN_IMPL_VECTOR);
    const int grain = (int)kiln_type_size(metric->traits.type), height = kiln_impl_pair_tile_queries(&metric->traits);
    if (present <= 0)
        return;
    char *to = kiln_impl_shared() + (column * KILN_IMPL_CHUNK_PITCH + skip);
    const int first = kiln_impl_user_train(metric, tile, column, 0),
              stride = tile->grouped ? 1 : (int)KILN_IMPL_PAIR_TILE_ACROSS;
    kiln_impl_stage_rows_at(to + height * KILN_IMPL_CHUNK_PITCH,
                            kiln_impl_byte_at(&pairs->train, tile->first_train + first, at + skip),
                            pairs->train.step * (size_t)stride, (tile->trains - first + stride - 1) / stride,
                            kiln_impl_thread_trains(&metric->traits), present, grain);
    if (!tile->picks) {
        kiln_impl_stage_rows_at(to, kiln_impl_byte_at(&pairs->query, tile->first_query + column, at + skip),
                                pairs->query.step * KILN_IMPL_PAIR_TILE_ACROSS,
                                (tile->queries - column + KILN_IMPL_PAIR_TILE_ACROSS - 1) / KILN_IMPL_PAIR_TILE_ACROSS,
                                height / KILN_IMPL_PAIR_TILE_ACROSS, present, grain);
        return;
    }
    KILN_IMPL_NO_UNROLL
    for (int i = column; i < tile->queries; i += KILN_IMPL_PAIR_TILE_ACROSS) {
        const uint32_t row = kiln_impl_load_word(tile->picks + 4 * (tile->first_query + i));
        kiln_impl_stage_vector(to + (i - column) * KILN_IMPL_CHUNK_PITCH,
                               kiln_impl_byte_at(&pairs->query, row, at + skip), present, grain);
    }
}

/* Asks L2 for the train rows' next chunk, which is the next tile's first after this tile's last. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_chunk(const kiln_impl_metric *metric, const kiln_impl_pair_tile *tile,
                                               int64_t next)
{
    const int rows = kiln_impl_pair_tile_trains(&metric->traits);
    const bool further = next < tile->pairs->bytes;
    const int64_t row = tile->first_train + (further ? 0 : rows) + kiln_impl_pair_tile_thread();
    if ((int)kiln_impl_pair_tile_thread() < rows && row < tile->pairs->trains)
        kiln_impl_prefetch(kiln_impl_byte_at(&tile->pairs->train, row, further ? next : 0));
}

KILN_IMPL_DEVICE void *kiln_impl_sum_at(const kiln_impl_metric *metric, void *sums, int i, int j)
{
    return (char *)sums + (i * kiln_impl_thread_trains(&metric->traits) + j) * metric->traits.sum_bytes;
}

/* Steps all of a thread's sums through `bytes` of the chunk, from byte `at`. */
KILN_IMPL_DEVICE void kiln_impl_step_pair_tile(const kiln_impl_metric *metric, void *sums, uint32_t *counts, int at,
                                               int bytes)
{
    const int queries = kiln_impl_thread_queries(&metric->traits), trains = kiln_impl_thread_trains(&metric->traits);
    const int elements = metric->traits.packed ? 1 : bytes / (int)kiln_type_size(metric->traits.type);
    const int first_train =
        kiln_impl_pair_tile_queries(&metric->traits) + (int)(kiln_impl_pair_tile_thread() % KILN_IMPL_PAIR_TILE_ACROSS);
    const char *query = kiln_impl_shared() + (kiln_impl_user_query(metric, 0) * KILN_IMPL_CHUNK_PITCH + at);
    const char *train = kiln_impl_shared() + (first_train * KILN_IMPL_CHUNK_PITCH + at);
    uint32_t a[8][4], b[4];
    KILN_IMPL_UNROLL
    for (int i = 0; i < queries; i++)
        kiln_impl_load_shared(a[i], query + i * KILN_IMPL_CHUNK_PITCH, bytes);
    KILN_IMPL_UNROLL
    for (int j = 0; j < trains; j++) {
        kiln_impl_load_shared(b, train + j * KILN_IMPL_PAIR_TILE_ACROSS * KILN_IMPL_CHUNK_PITCH, bytes);
        KILN_IMPL_UNROLL
        for (int n = 0; n < elements * queries; n++) {
            const int i = n % queries;
            if (metric->traits.packed)
                counts[i * trains + j] = metric->packed_step(counts[i * trains + j], a[i], b, metric->traits.type);
            else
                metric->step(kiln_impl_sum_at(metric, sums, i, j), a[i], b, n / queries);
        }
    }
}

/* Fills `sums`, or `counts` for a packed metric. The whole block calls this, and it starts with a barrier. */
KILN_IMPL_DEVICE void kiln_impl_sum_pair_tile(const kiln_impl_metric *metric, const kiln_impl_pair_tile *tile,
                                              void *sums, uint32_t *counts)
{
    const int size = (int)kiln_type_size(metric->traits.type);
    const int bite = metric->traits.packed || size >= 4 ? KILN_IMPL_VECTOR : 4 * size;
    KILN_IMPL_UNROLL
    for (int n = 0; n < kiln_impl_thread_queries(&metric->traits) * kiln_impl_thread_trains(&metric->traits); n++) {
        if (metric->traits.packed)
            counts[n] = 0;
        else
            metric->start(kiln_impl_sum_at(metric, sums, 0, n));
    }
    kiln_impl_sync_block();
    KILN_IMPL_NO_UNROLL
    for (int64_t chunk = 0; chunk < tile->pairs->bytes; chunk += KILN_IMPL_CHUNK) {
        if (chunk)
            kiln_impl_sync_block();
        kiln_impl_stage_chunk(metric, tile, chunk);
        kiln_impl_prefetch_chunk(metric, tile, chunk + KILN_IMPL_CHUNK);
        kiln_impl_await_copies();
        kiln_impl_sync_block();
        if (kiln_impl_user_query(metric, 0) >= tile->queries)
            continue;
        const int bytes = (int)kiln_impl_min(tile->pairs->bytes - chunk, KILN_IMPL_CHUNK);
        int at = 0;
        KILN_IMPL_NO_UNROLL
        for (; at + (metric->traits.packed ? 1 : bite) <= bytes; at += bite)
            kiln_impl_step_pair_tile(metric, sums, counts, at, bite);
        KILN_IMPL_NO_UNROLL
        for (; !metric->traits.packed && at < bytes; at += size)
            kiln_impl_step_pair_tile(metric, sums, counts, at, size);
    }
}

KILN_IMPL_DEVICE double kiln_impl_finish_count(const kiln_impl_metric *metric, void *sums, uint32_t count)
{
    *(uint64_t *)sums = count;
    return metric->finish(sums);
}

/* For the tile's query and train row of these numbers. */
KILN_IMPL_DEVICE double kiln_impl_rescale_in_tile(const kiln_impl_metric *metric, const kiln_impl_pair_tile *tile,
                                                  void *sum, int query, int train)
{
    const int64_t place = tile->first_query + query,
                  row = tile->picks ? kiln_impl_load_word(tile->picks + 4 * place) : place;
    return (double)kiln_impl_measure_rescaled(metric, sum, kiln_impl_byte_at(&tile->pairs->query, row, 0),
                                              kiln_impl_byte_at(&tile->pairs->train, tile->first_train + train, 0),
                                              tile->pairs->bytes);
}

/* The part of the pairs that a tile from these rows covers. */
KILN_IMPL_DEVICE void kiln_impl_place_pair_tile(const kiln_impl_metric *metric, kiln_impl_pair_tile *tile,
                                                int64_t query, int64_t queries, int64_t train)
{
    tile->first_query = query;
    tile->first_train = train;
    tile->queries = (int)kiln_impl_min(queries - query, kiln_impl_pair_tile_queries(&metric->traits));
    tile->trains = (int)kiln_impl_min(tile->pairs->trains - train, kiln_impl_pair_tile_trains(&metric->traits));
}
#endif

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */

#endif
