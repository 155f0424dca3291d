/* The stencil engine's constants. A tile's width and rows are powers of two, and are what a kernel would like: the
 * launcher halves them for a small image, and until they fit shared memory. */
#ifndef KILN_IMPL_ENGINE_STENCIL_TUNING_H
#define KILN_IMPL_ENGINE_STENCIL_TUNING_H

/* Tiles for each multiprocessor, below which they get fewer rows. */
#define KILN_IMPL_STENCIL_FILL 3

/* Bytes for each multiprocessor by which blocks prefetch ahead. */
#define KILN_IMPL_STENCIL_AHEAD 65536

/* Results that a thread slides its taps over. Along a row they are odd, which spreads a warp over the banks. */
#define KILN_IMPL_SHORT_RUN 8
#define KILN_IMPL_LONG_RUN 16
#define KILN_IMPL_RUN_ACROSS 15
/* Taps that it loads together. */
#define KILN_IMPL_TAP_GROUP 5
#define KILN_IMPL_TAP_GROUPS 3

#define KILN_IMPL_SEPARABLE_THREADS 128
#define KILN_IMPL_SEPARABLE_BLOCKS 6
#define KILN_IMPL_SEPARABLE_WIDTH 128

#define KILN_IMPL_GENERAL_THREADS 128
#define KILN_IMPL_GENERAL_WIDTH 128
#define KILN_IMPL_GENERAL_ROWS 16
#define KILN_IMPL_GENERAL_BYTE_ROWS 32

#define KILN_IMPL_BANDED_THREADS 256
#define KILN_IMPL_BANDED_BLOCKS 4
#define KILN_IMPL_MIDDLING_BLOCKS 3
#define KILN_IMPL_TALL_BLOCKS 2
#define KILN_IMPL_BANDED_WIDTH 256
#define KILN_IMPL_BANDED_ROWS 64

/* For kernels whose threads each walk down a column of words. The width is in words. */
#define KILN_IMPL_WALK_THREADS 128
#define KILN_IMPL_WALK_BLOCKS 8
#define KILN_IMPL_WALK_WIDTH 64
#define KILN_IMPL_WALK_ROWS 32

#define KILN_IMPL_RECTANGLE_THREADS 256
#define KILN_IMPL_RECTANGLE_BLOCKS 4
#define KILN_IMPL_RECTANGLE_WIDTH 64
#define KILN_IMPL_RECTANGLE_ROWS 64
/* The longest side with which an opening or a closing is one kernel. */
#define KILN_IMPL_FUSED_SIDE 9

#define KILN_IMPL_NETWORK_THREADS 128
#define KILN_IMPL_NETWORK_ROWS 32

#define KILN_IMPL_COUNTING_THREADS 64
#define KILN_IMPL_COUNTING_ROWS 64

#define KILN_IMPL_PYRAMID_THREADS 128
#define KILN_IMPL_PYRAMID_WIDTH 128
#define KILN_IMPL_PYRAMID_ROWS 32
#define KILN_IMPL_PYRAMID_WIDE_ROWS 8

#define KILN_IMPL_BILATERAL_THREADS 128
#define KILN_IMPL_BILATERAL_WIDTH 64
#define KILN_IMPL_BILATERAL_ROWS 16
#define KILN_IMPL_BILATERAL_RUN 4

/* For a user's function. */
#define KILN_IMPL_STENCIL_THREADS 128
#define KILN_IMPL_STENCIL_BYTES 256
#define KILN_IMPL_STENCIL_ROWS 32
#define KILN_IMPL_CELL_ROWS 4

#endif
