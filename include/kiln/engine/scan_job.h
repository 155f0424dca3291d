/* What the integral engine is told.
 *
 * Each channel is cut into tiles, by bands of rows and strips of columns, and a warp takes a tile. An entry of the
 * integral is that of its own tile, plus the bottom rows of the tiles above, the right columns of those to its left,
 * and the totals of those that are both. Three launches of one kernel measure those borders, add them up from tile to
 * tile, and write the entries. The source is read twice, but no block waits for another or needs cleared memory. */
#ifndef KILN_IMPL_ENGINE_SCAN_JOB_H
#define KILN_IMPL_ENGINE_SCAN_JOB_H

#include "map_job.h"

enum {
    KILN_IMPL_SCAN_THREADS = 256,
    KILN_IMPL_SCAN_WARPS = KILN_IMPL_SCAN_THREADS / KILN_IMPL_WARP,
    KILN_IMPL_LANE_BYTES = 32, /* of totals that a lane has in a row */
    KILN_IMPL_STAGED_ROWS = 4  /* that a warp computes before it stores them */
};

typedef enum { KILN_IMPL_MEASURE_TILES, KILN_IMPL_CARRY_BORDERS, KILN_IMPL_WRITE_TILES } kiln_impl_scan_pass;

typedef struct {
    kiln_type from, to;
    bool squared;
} kiln_impl_scan_kind;

KILN_IMPL_FN kiln_impl_scan_kind kiln_impl_scan_kind_of(kiln_type from, kiln_type to, bool squared)
{
    const kiln_impl_scan_kind kind = {from, to, squared};
    return kind;
}

/* Consecutive pixels of a row that a lane takes. */
KILN_IMPL_FN int kiln_impl_lane_pixels(kiln_impl_scan_kind kind)
{
    return kind.to == KILN_INT ? KILN_IMPL_LANE_BYTES / 4 : KILN_IMPL_LANE_BYTES / 8;
}

/* A line of totals for each band or strip. In a line, each channel has `length` of them. */
typedef struct {
    char *data;
    int64_t lines, length;
} kiln_impl_borders;

typedef struct {
    kiln_impl_plane src, dst;
    kiln_impl_borders bottoms, rights;
    int64_t rows, cols;
    kiln_impl_divisor channels, strips;
    uint32_t tiles, band_rows;
    uint32_t bottom_blocks; /* that carry the bottoms; the others carry the rights */
    uint32_t margin;        /* pixels at each end of a row that can't be loaded as a packet */
    kiln_impl_scan_pass pass;
} kiln_impl_scan_job;

#endif
