/* What the integral engine is told.
 *
 * The destination is cut into tiles, by bands of rows, strips of columns and slabs of channels. A block loads a tile's
 * source into shared memory (load.h), turns it into running sums downwards and then across (scan.h), and stores
 * it (store.h). Each of those sums starts from the totals of the tiles before, which blocks hand on as they run
 * (look_back.h). So the source is read only once. */
#ifndef KILN_IMPL_ENGINE_INTEGRAL_JOB_H
#define KILN_IMPL_ENGINE_INTEGRAL_JOB_H

#include "../map/job.h"

#define KILN_IMPL_INTEGRAL_THREADS 256
#define KILN_IMPL_INTEGRAL_BLOCKS 4 /* on a multiprocessor, so that some move data while others wait for totals */
#define KILN_IMPL_DIGIT_BITS 3      /* of a tile's number; a thread loads a digit's tile prefixes together */
#define KILN_IMPL_CLEAR_DEPTH 8     /* vectors of tile prefixes that a thread clears */

typedef struct {
    kiln_type from, to;
    bool squared;
} kiln_impl_integral_spec;

KILN_IMPL_FN kiln_impl_integral_spec kiln_impl_integral_spec_of(kiln_type from, kiln_type to, bool squared)
{
    const kiln_impl_integral_spec spec = {from, to, squared};
    return spec;
}

/* In shared memory, two totals for each thread follow the tile. */
KILN_IMPL_FN uint32_t kiln_impl_scratch_bytes(kiln_type type)
{
    return 2 * KILN_IMPL_INTEGRAL_THREADS * (uint32_t)kiln_type_size(type);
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

#define KILN_IMPL_SHORT_RUN 160 /* the same for a narrow tile of doubles */

/* Down or across. A line is one channel of a column or of a row, and threads share it in stretches. */
typedef struct {
    uint32_t tiles, tile_length, last_length; /* the lengths are in pixels of the destination */
    uint32_t apart;                           /* bytes from pixel to pixel in shared memory */
    kiln_impl_divisor block_lines;            /* lines that a block takes together */
    kiln_impl_divisor stretches;
    uint32_t stretch;
    uint32_t number_bits; /* of a tile, in whole digits */
    bool chained;         /* then there is only one digit */
    char *prefixes;       /* for each tile but the last, a total for every line of the source */
    size_t prefix_bytes;  /* of one tile's */
} kiln_impl_integral_axis;

typedef struct {
    kiln_impl_plane src, dst;
    kiln_impl_integral_axis down, across;
    kiln_impl_divisor strips, slabs, slab; /* the last is a tile's channels */
    uint32_t channels, tile_bytes;
    uint32_t skew_bits;  /* blocks start in row-major order, but a band later for each 2^skew_bits strips */
    size_t all_prefixes; /* in bytes */
    bool clears;         /* this launch makes the tile prefixes not ready, and does nothing else */

    uint32_t held_rows;       /* of a tile that is all usual stretches */
    bool loads_along;         /* a thread's loads follow a row, since the tile has few */
    bool dense_source;        /* a tile's rows adjoin */
    uint32_t tiles_ahead;     /* blocks to the one whose source a block prefetches, or 0 */
    kiln_impl_divisor pieces; /* cache lines in a row of that, or in all of a dense one */

    bool stores_runs;        /* a warp stores part of one row at a time, and otherwise the block stores a row tile */
    bool short_runs;         /* a row needs no more than KILN_IMPL_SHORT_RUN */
    bool ragged;             /* rows are short, and share sectors with padding */
    kiln_impl_divisor parts; /* of a tile's row in the destination: runs, or else elements */
    uint32_t row_tile_rows;
} kiln_impl_integral_job;

#endif
