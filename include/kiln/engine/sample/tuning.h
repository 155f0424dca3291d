/* The sampling engine's tuning. Figures are from an H200, which has an H100's cores and faster memory. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_TUNING_H
#define KILN_IMPL_ENGINE_SAMPLE_TUNING_H

#include "../../core/resample.h"

enum {
    /* Resizing with a fixed number of taps */
    KILN_IMPL_RESIZE_THREADS = 128,
    KILN_IMPL_RESIZE_ROWS = 32,          /* the most in a tile; they share the work of finding a column's taps */
    KILN_IMPL_RESIZE_SHARED = 20 * 1024, /* bytes of source in a tile, so that registers limit the blocks first */
    KILN_IMPL_RESIZE_ROW_LANES = 8,      /* that copy one source row: a cache line at a time */
    KILN_IMPL_RESIZE_FILL = 7, /* blocks for each multiprocessor, below which tiles get fewer rows: as many as fit */
    KILN_IMPL_RESIZE_DIRECT_FILL = 16, /* the same for a source that isn't staged, whose latency warps must hide */

    /* Shrinking bytes linearly. 4K BGR to 1080p takes 10.4 us in shrink.h, and 15.9 in resize.h. */
    KILN_IMPL_SHRINK_THREADS = 128, /* and columns in a tile */
    KILN_IMPL_SHRINK_BLOCKS = 8,    /* on a multiprocessor; unbounded, ptxas waits for a few loads at a time */
    KILN_IMPL_SHRINK_ROWS = 16,     /* in a tile; with 8 a 4K frame takes 10% longer, and a small one 10% less */
    KILN_IMPL_SHRINK_DEPTH = 4,     /* of those, that a thread has in flight */

    /* Resizing with windows */
    KILN_IMPL_WINDOW_THREADS = 256,
    KILN_IMPL_WINDOW_BLOCKS = 3,     /* on a multiprocessor, or two for doubles; with more, registers spill */
    KILN_IMPL_WINDOW_ELEMENTS = 128, /* the most in a tile's row, of bytes; wider types have fewer */
    KILN_IMPL_WINDOW_ROWS = 32,      /* the most in a tile */
    KILN_IMPL_WINDOW_BANDS = 3,      /* that a tile reads; with fewer, more rows are read by two tiles */
    KILN_IMPL_WINDOW_CHUNK = 640,    /* bytes of a source row in shared memory */
    KILN_IMPL_WINDOW_WEIGHTS = 1536, /* the most that a block keeps for the pass across */
    KILN_IMPL_WINDOW_FILL = 3,       /* blocks for each multiprocessor, below which tiles get fewer rows */

    /* Short areas. 4K BGR to 640x360 takes 12.5 us in area.h, and 32.5 in window.h. */
    KILN_IMPL_AREA_THREADS = 128,
    KILN_IMPL_AREA_TAPS = 16, /* the most source rows for a tile, which fill 32 KB */

    /* Warps. Turning 4K BGR linearly takes 29 us with a staged box, and 45 by gathers. */
    KILN_IMPL_WARP_THREADS = 128, /* up to 16 pixels each, which share the work of finding the box */
    KILN_IMPL_WARP_COLS = 64,     /* in a tile, which is squarish so that its box stays small at any angle */
    KILN_IMPL_WARP_FILL = 8,      /* blocks for each multiprocessor, below which tiles get fewer rows */
    KILN_IMPL_WARP_BOX = 5632,    /* pixels in a staged box: a tile at 45 degrees, or shrunk to two thirds */
    KILN_IMPL_WARP_BOX_DEPTH = 8, /* rows of the box that a thread has in flight */

    /* to_tensor. 32 NV12 frames of 1080p take 45 us to 640x640, and 77 if taps of no weight are read. */
    KILN_IMPL_TENSOR_THREADS = 128,    /* and columns in a tile */
    KILN_IMPL_TENSOR_BLOCKS = 8,       /* on a multiprocessor */
    KILN_IMPL_TENSOR_ROWS = 8,         /* in a tile */
    KILN_IMPL_TENSOR_WINDOW_COLS = 32, /* in an antialiased tile; 224 is a multiple of both of these */
    KILN_IMPL_TENSOR_WINDOW_ROWS = 16,
    KILN_IMPL_TENSOR_FRAMES = 40 /* in a launch, whose arguments are limited to 4 KB */
};

/* Words that a thread of a resize stores in each row, or doubles. Cubic bytes have no registers for a second. */
KILN_IMPL_FN int kiln_impl_resize_words(kiln_impl_method method, kiln_type type)
{
    return (kiln_type_size(type) == 1 && method == KILN_IMPL_CUBIC) || type == KILN_DOUBLE ? 1 : 2;
}

/* Blocks of a warp on a multiprocessor. Unbounded, ptxas spills a few registers to fit one more. */
#define KILN_IMPL_WARP_BLOCKS(kind, method, type)                                      \
    ((type) == KILN_INT || (type) == KILN_DOUBLE ? 4 - ((method) == KILN_IMPL_CUBIC)   \
     : (method) == KILN_IMPL_CUBIC               ? 4                                   \
     : (type) == KILN_UCHAR                      ? 8 + 2 * ((kind) == KILN_IMPL_REMAP) \
                                                 : 9 - ((kind) == KILN_IMPL_PERSPECTIVE))

/* In a warp's tile. Its results take at most 16 KB. A remap waits twice in each row, so it does better with fewer. */
KILN_IMPL_FN int kiln_impl_warp_rows(bool remap, kiln_type type)
{
    return kiln_type_size(type) == 1 && !remap ? 32 : type == KILN_DOUBLE ? 8 : 16;
}

#endif
