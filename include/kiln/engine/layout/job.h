/* What the layout engine's two kernels are told. move.h flips pixels and moves channels, and transpose.h transposes.
 * Both take any pixel size at run time. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_JOB_H
#define KILN_IMPL_ENGINE_LAYOUT_JOB_H

#include "../../block/tile.h"
#include "tuning.h"

/* The way in which a source is read. A quarter turn is the transpose of a source that is read upwards or leftwards. */
enum { KILN_IMPL_FORWARDS, KILN_IMPL_LEFTWARDS, KILN_IMPL_UPWARDS, KILN_IMPL_BOTH_WAYS };

/* A source or a destination of the move kernel: some neighbouring channels of a view, or all. */
typedef struct {
    kiln_impl_operand view; /* from the pixel that is walked first */
    uint32_t size;          /* bytes of each pixel that are in the slice */
    uint32_t gap;           /* and that are not */
    uint32_t first;         /* its first channel, counted through all the sources or all the destinations */
    uint32_t end;           /* one past its last */
    uint32_t buffer;        /* its offset in a group's shared memory */
    bool backwards;         /* its pixels are walked leftwards */
} kiln_impl_channel_slice;

typedef struct {
    int64_t cols;
    uint32_t rows;                /* of all this launch's images together */
    kiln_impl_divisor image_rows; /* rows in an image of a batch */
    uint32_t lane_bits;           /* log2 of the lanes in a group */
    uint32_t groups;              /* in a block */
    uint32_t group_bytes;         /* of shared memory */
    uint32_t length;              /* pixels in a segment */
    kiln_impl_divisor segments;   /* in a row */
    kiln_impl_divisor moves;      /* the destinations' channels */
    uint32_t pass;                /* pixels that a group moves at once */
    uint32_t anchor;              /* the slice in which segments start at aligned addresses */
    uint32_t anchor_mask;         /* that alignment in bytes, less one */
    uint32_t anchor_bits;         /* log2 of the bytes in its pixels */
    uint32_t sources;             /* slices, which come before the destinations */
    uint32_t count;               /* all the slices */
    bool reorders;                /* otherwise a move takes the source channel of its own number */
    bool shares_pixels;           /* lanes share pixels evenly, so a short segment's length is a power of two */
    kiln_impl_channel_slice slices[KILN_IMPL_MOVE_PLANES + 1];
    uint16_t order[KILN_MAX_CHANNELS]; /* the source channel of each move */
} kiln_impl_move_job;

typedef struct {
    kiln_impl_operand src;
    kiln_impl_operand dst;
    int64_t rows;  /* of the source */
    int64_t cols;  /* of the source */
    int tile_rows; /* without the halo */
    int tile_cols;
    int halo;                      /* rows that a tile also reads above it */
    kiln_impl_divisor units;       /* in a pixel */
    kiln_impl_divisor vectors;     /* that hold a tile's row, in any phase */
    kiln_impl_divisor tiles_down;  /* the source */
    kiln_impl_divisor image_tiles; /* tiles in an image of a batch */
    uint32_t pass;                 /* rows of a tile that the block's threads read at once */
    uint32_t align_mask;           /* stores are counted from a multiple of this many bytes, less one */
    uint32_t lane_bits;            /* log2 of the threads along a destination row */
    uint32_t mirror;               /* in place, the offset of the mirror tile in shared memory; otherwise 0 */
    bool dense;                    /* a vector may run on from one of the source's rows into the next */
} kiln_impl_transpose_job;

/* The bytes that a transpose moves together: an element, or half of a double. */
KILN_IMPL_FN int kiln_impl_unit_of(kiln_type type)
{
    return (int)kiln_impl_alignment(kiln_type_size(type), 4);
}

#endif
