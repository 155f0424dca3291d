/* What the integral engine is told.
 *
 * The source is cut into tiles, by bands of rows and strips of columns. An entry of the integral is that of its own
 * tile, plus the bottom rows of the tiles above, the right columns of those to its left, and the totals of those that
 * are both. Three kernels measure those borders, add them up from tile to tile, and write the entries. The source is
 * read twice, but no block waits for another or needs cleared memory.
 *
 * A warp takes a tile (scan_tile.h), unless the source is narrow. Then there is one strip, and a block takes a tile
 * (scan_narrow.h). */
#ifndef KILN_IMPL_ENGINE_SCAN_JOB_H
#define KILN_IMPL_ENGINE_SCAN_JOB_H

#include "map_job.h"

enum {
    KILN_IMPL_SCAN_THREADS = 256, /* for a narrow source */
    KILN_IMPL_CARRY_THREADS = 256,
    KILN_IMPL_CARRY_DEPTH = 12,    /* lines of a table that a thread loads together */
    KILN_IMPL_LANE_PIXELS = 7,     /* consecutive ones in a row; being odd, they keep the lanes in different banks */
    KILN_IMPL_STAGED_CHANNELS = 8, /* the most for which a tile passes through shared memory */
    KILN_IMPL_MOST_BATCH_ROWS = 8,
    KILN_IMPL_POSTED_PITCH = KILN_IMPL_WARP + 1, /* totals for a row of the lanes' sums */
    KILN_IMPL_SHORT_BAND = 16,
    KILN_IMPL_TALL_BAND = 64,
    KILN_IMPL_STACK_BYTES = 16 /* of shared memory for each thread, for kiln_impl_total_above() */
};

typedef struct {
    kiln_type from, to;
    kiln_type tile; /* of the sums within a warp's tile */
    bool squared;
} kiln_impl_scan_kind;

/* A tile has at most 2^14 pixels, so 31 bits hold its sum of 16-bit terms. */
KILN_IMPL_FN kiln_impl_scan_kind kiln_impl_scan_kind_of(kiln_type from, kiln_type to, bool squared)
{
    const bool fits = from <= (squared ? KILN_SCHAR : KILN_SHORT);
    const kiln_impl_scan_kind kind = {from, to, fits ? KILN_INT : to, squared};
    return kind;
}

/* Shared memory for a row of a warp's tile, in any phase. */
KILN_IMPL_FN uint32_t kiln_impl_staged_bytes(kiln_type type)
{
    return KILN_IMPL_WARP * KILN_IMPL_LANE_PIXELS * (uint32_t)kiln_type_size(type) + KILN_IMPL_SECTOR;
}

/* Rows of the source that a warp copies together, while it works on the batch before. */
KILN_IMPL_FN uint32_t kiln_impl_batch_rows(kiln_impl_scan_kind kind)
{
    return KILN_IMPL_MOST_BATCH_ROWS / (uint32_t)kiln_type_size(kind.from);
}

/* The two batches come first in shared memory. A row of the destination follows, or else the lanes' sums. */
KILN_IMPL_FN uint32_t kiln_impl_batch_bytes(kiln_impl_scan_kind kind)
{
    return 2 * kiln_impl_batch_rows(kind) * kiln_impl_staged_bytes(kind.from);
}

/* Consecutive rows of a narrow source that a thread takes; odd for the same reason as a lane's pixels. */
KILN_IMPL_FN int kiln_impl_narrow_rows(kiln_impl_scan_kind kind)
{
    return kind.to == KILN_INT ? 15 : 9;
}

/* A line of totals for each band or strip but the last. Carrying adds to each line all those before it. */
typedef struct {
    char *data;
    int64_t lines, width;
    uint32_t across_bits, blocks; /* for carrying: the columns of a block, and how many cover a line */
    uint32_t chunks;              /* of lines, each with blocks of its own; their sums follow the last line */
    int64_t stretch;              /* lines for a thread */
} kiln_impl_borders;

typedef struct {
    kiln_impl_plane src, dst;
    kiln_impl_borders bottoms, rights;
    int64_t rows, cols;
    kiln_impl_divisor channels;
    uint32_t band_rows;
    bool sums_chunks; /* the launch that comes before carrying, if a table has several */

    kiln_impl_divisor abreast, slabs; /* channels in a tile, up to one for each lane; tiles that cover all channels */
    kiln_impl_divisor strips;
    uint32_t groups; /* of lanes with the same pixels, without the halo */
    bool ragged;     /* the source's rows may start or end inside a vector */

    kiln_impl_divisor width, wider; /* of a narrow source's row and the destination's, in elements */
    uint32_t pitch;                 /* entries in a row of shared memory */
} kiln_impl_scan_job;

#endif
