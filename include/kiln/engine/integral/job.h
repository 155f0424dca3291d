/* What the integral engine is told.
 *
 * The destination is cut into tiles, by bands of rows, strips of columns and slabs of channels. A block loads a tile's
 * source into shared memory (load.h), turns it into running sums downwards and then across (kernel.h), and stores it
 * (store.h). Each of those sums starts from the totals of the tiles before, which blocks publish as they run
 * (look_back.h). So the source is read only once. */
#ifndef KILN_IMPL_ENGINE_INTEGRAL_JOB_H
#define KILN_IMPL_ENGINE_INTEGRAL_JOB_H

#include "../../block/operand.h"
#include "tuning.h"

typedef struct {
    kiln_type from;
    kiln_type to;
    bool squared;
} kiln_impl_integral_spec;

/* In shared memory, two totals for each thread follow the tile. */
KILN_IMPL_FN uint32_t kiln_impl_scratch_bytes(kiln_type type)
{
    return 2 * KILN_IMPL_INTEGRAL_THREADS * (uint32_t)kiln_type_size(type);
}

/* Down or across. A line is one channel of a column or of a row, and each thread takes a stretch of one. */
typedef struct {
    uint32_t tiles;
    uint32_t tile_length;          /* pixels of the destination */
    uint32_t last_length;          /* the same in the last tile */
    uint32_t apart;                /* bytes from pixel to pixel in shared memory */
    kiln_impl_divisor block_lines; /* that a block takes together */
    kiln_impl_divisor stretches;   /* in a line of a tile */
    uint32_t stretch;              /* pixels in each */
    uint32_t number_bits;          /* of a tile's number, in whole digits */
    bool chained;                  /* then there is only one digit */
    char *prefixes;                /* for each tile but the last, a total for every line of the source */
    size_t prefix_bytes;           /* of one tile's */
} kiln_impl_integral_axis;

typedef struct {
    kiln_impl_operand src;
    kiln_impl_operand dst;
    kiln_impl_integral_axis down;
    kiln_impl_integral_axis across;
    kiln_impl_divisor strips;
    kiln_impl_divisor slabs;
    kiln_impl_divisor slab; /* channels in a tile */
    uint32_t channels;
    uint32_t tile_bytes; /* of shared memory */
    uint32_t skew_bits;  /* blocks start in row-major order, but a band later for each 2^skew_bits strips */
    size_t all_prefixes; /* bytes */
    bool clears;         /* this launch marks the tile prefixes as not ready, and does nothing else */

    uint32_t held_rows;       /* of a tile that is all usual stretches */
    bool loads_along;         /* a thread's loads follow a row, since the tile has few */
    uint32_t tiles_ahead;     /* from a block to the one whose source it prefetches, or 0 */
    kiln_impl_divisor pieces; /* cache lines in a row of that */

    bool stores_runs;        /* a warp stores part of one row at a time; otherwise a thread stores elements */
    kiln_impl_divisor parts; /* of a tile's row in the destination: runs, or else elements */
} kiln_impl_integral_job;

#endif
