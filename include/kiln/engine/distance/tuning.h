/* The distance engine's tuning. Figures are from an H100. */
#ifndef KILN_IMPL_ENGINE_DISTANCE_TUNING_H
#define KILN_IMPL_ENGINE_DISTANCE_TUNING_H

#include "metric.h"

enum {
    KILN_IMPL_CHUNK = 128, /* bytes of a row that pass through shared memory at a time: one cache line */
    KILN_IMPL_CHUNK_VECTORS = KILN_IMPL_CHUNK / KILN_IMPL_VECTOR,
    KILN_IMPL_CHUNK_PITCH = KILN_IMPL_CHUNK + KILN_IMPL_VECTOR, /* puts neighbouring rows in different banks */
    KILN_IMPL_DIRECT_ROW_BYTES = 64, /* longer rows are slow to read directly: each lane asks for another line */
    KILN_IMPL_PAIR_TILE_DOWN = 8,    /* threads; with those across, one for each vector of 16 rows' chunks */
    KILN_IMPL_PAIR_TILE_ACROSS = 16,
    KILN_IMPL_PAIR_TILE_THREADS = KILN_IMPL_PAIR_TILE_DOWN * KILN_IMPL_PAIR_TILE_ACROSS,
    KILN_IMPL_PAIR_TILE_SUMS = 64, /* in a thread, at most: half of its registers */
    /* Bytes of a long row at a time: a vector for each thread but the summing warp's. Their sum outlasts their fetch.
     */
    KILN_IMPL_SEGMENT = ((int)KILN_IMPL_PAIR_TILE_THREADS - KILN_IMPL_WARP_SIZE) * KILN_IMPL_VECTOR,
    KILN_IMPL_LONG_PAIRS = 8, /* of long rows in a block */
    KILN_IMPL_FEW_PAIRS = 256 /* for a multiprocessor; with more, warps that sum 32 each keep memory about as busy */
};

/* Blocks on a multiprocessor. Four leave a thread 128 registers, which is enough for sums of one word. */
#define KILN_IMPL_PAIR_TILE_BLOCKS(sum_bytes) ((sum_bytes) <= 4 ? 4 : 3)

/* Any bound makes the compiler spill a packed tile a little. Left to itself, with 0, it takes fewer registers. */
#define KILN_IMPL_BLOCKS_FOR(name) (name##_packed ? 0 : KILN_IMPL_PAIR_TILE_BLOCKS(sizeof(name##_sum)))

/* A thread's queries and train rows. Larger sums leave room for fewer. */
KILN_IMPL_FN int kiln_impl_thread_queries(const kiln_impl_metric_traits *traits)
{
    return traits->sum_bytes <= 8 ? 8 : 4;
}

KILN_IMPL_FN int kiln_impl_thread_trains(const kiln_impl_metric_traits *traits)
{
    return traits->packed || traits->sum_bytes <= 4 ? 8 : 4;
}

#endif
