/* The integral engine's tuning. Figures are from an H100. These are macros, since C++20 frowns on mixing enums. */
#ifndef KILN_IMPL_ENGINE_INTEGRAL_TUNING_H
#define KILN_IMPL_ENGINE_INTEGRAL_TUNING_H

#include "../../backend/launch.h"
#include "../../core/types.h"

#define KILN_IMPL_INTEGRAL_THREADS 256
#define KILN_IMPL_INTEGRAL_BLOCKS 4 /* on a multiprocessor, so that some move data while others wait for totals */
#define KILN_IMPL_INTEGRAL_BLOCK_BYTES 57344 /* the most shared memory that lets them share one of sm_90 */
#define KILN_IMPL_INTEGRAL_LEAST_KB 64       /* of shared memory on any card's multiprocessor */
#define KILN_IMPL_INTEGRAL_MIN_COLS 16     /* of a tile; with fewer, a line is too short to be worth its tile prefix */
#define KILN_IMPL_INTEGRAL_HELD_WORDS 12   /* that a thread has the registers to keep while it waits for totals */
#define KILN_IMPL_INTEGRAL_LOADED_WORDS 24 /* that it has the registers to load together */
#define KILN_IMPL_INTEGRAL_MIN_HELD 16     /* elements in a row; with fewer, held stretches use little of each sector */
#define KILN_IMPL_INTEGRAL_MIN_PREFETCH 64 /* bytes that are worth a prefetch */
#define KILN_IMPL_INTEGRAL_TILES_AHEAD 48  /* four times as many ahead, a wide source has left L2 before it is read */
#define KILN_IMPL_INTEGRAL_MIN_RUN 96      /* elements; shorter rows would leave most of a run empty */
#define KILN_IMPL_INTEGRAL_DIGIT_BITS 3    /* of a tile's number; a thread loads a digit's tile prefixes together */
#define KILN_IMPL_INTEGRAL_MIN_CHAINED 16  /* tiles that must start between two links, to hide a chain's waits */
#define KILN_IMPL_INTEGRAL_CLEAR_DEPTH 8   /* vectors that a thread clears, to keep that launch small */
#define KILN_IMPL_INTEGRAL_SKEW_BITS 3     /* eight strips to a band: a tile then waits little for those to its left */
#define KILN_IMPL_INTEGRAL_MAX_SKEW 20     /* bands; a deeper skew has more pages in use, and is slow at some steps */

/* At least two blocks share a multiprocessor with this much shared memory, of which each also costs 1 KB. One alone is
 * about 1.8 times as slow. */
KILN_IMPL_FN int64_t kiln_impl_integral_block_bytes(int64_t shared_kb)
{
    const int64_t share = (shared_kb / 2 - 1) * 1024;
    return share < KILN_IMPL_INTEGRAL_BLOCK_BYTES ? share : KILN_IMPL_INTEGRAL_BLOCK_BYTES;
}

/* Elements across a usual tile. Doubles take twice the room, which comes off the width while lines stay long enough.
 * The narrower tiles keep their usual stretches on a multiprocessor of 100 KB. */
KILN_IMPL_FN int kiln_impl_usual_width(int channels, kiln_type to, int64_t block_bytes)
{
    if (block_bytes < KILN_IMPL_INTEGRAL_BLOCK_BYTES)
        return to == KILN_INT || channels > 2 ? 224 : 112;
    return to == KILN_INT || channels > 2 ? 240 : channels == 2 ? 112 : 128;
}

/* Rows of a column that a thread sums in a full tile. */
KILN_IMPL_FN uint32_t kiln_impl_usual_stretch(kiln_type to)
{
    return to == KILN_INT ? 48 : 24;
}

/* Elements of a row that a warp stores together: a usual tile's, wherever in a cache line they start. */
KILN_IMPL_FN uint32_t kiln_impl_run_length(kiln_type type)
{
    return (type == KILN_INT ? 9 : 8) * KILN_IMPL_WARP_SIZE;
}

#endif
