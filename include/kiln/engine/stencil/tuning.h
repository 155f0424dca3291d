/* The stencil engine's constants, with microseconds for a 4K frame on an H100. A tile's width and rows are powers of
 * two, and are what a kernel would like: the launcher halves them for a small image, and until they fit shared memory.
 * BLOCKS are those that a multiprocessor should hold. */
#ifndef KILN_IMPL_ENGINE_STENCIL_TUNING_H
#define KILN_IMPL_ENGINE_STENCIL_TUNING_H

/* Tiles for each multiprocessor, below which they get fewer rows. A 3x3 median of 640x480 floats takes 4.0, and 4.9
 * with three. */
#define KILN_IMPL_STENCIL_FILL 2

/* Results that a thread slides its taps over. A 5x5 filter of floats takes 29 with the long run, and 32 with the short,
 * which is for sums that need more registers.  */
#define KILN_IMPL_SHORT_RUN 8
#define KILN_IMPL_LONG_RUN 16
/* Taps that it loads together: sides 3 and 5 are one group. Unrolling over three groups gained nothing. */
#define KILN_IMPL_TAP_GROUP 5

/* One run for each thread in each pass. A 5x5 Gaussian of floats takes 25, and 28 with twice the threads and width. */
#define KILN_IMPL_SEPARABLE_THREADS 128
#define KILN_IMPL_SEPARABLE_BLOCKS 6
#define KILN_IMPL_SEPARABLE_WIDTH 128

/* Bytes get more rows, which takes their 3x3 filter from 18.5 to 15.4. Floats lose by them. */
#define KILN_IMPL_GENERAL_THREADS 128
#define KILN_IMPL_GENERAL_WIDTH 128
#define KILN_IMPL_GENERAL_ROWS 16
#define KILN_IMPL_GENERAL_BYTE_ROWS 32

/* A frame of bytes is then one wave. A window of over 17 rows gets half the width and twice the rows, which takes a
 * 31x31 box on an ROI from 18 to 13.7; a 15x15 Gaussian of three channels would go from 25 to 27. */
#define KILN_IMPL_BANDED_THREADS 256
#define KILN_IMPL_BANDED_BLOCKS 4
#define KILN_IMPL_TALL_BLOCKS 2
#define KILN_IMPL_BANDED_WIDTH 256
#define KILN_IMPL_BANDED_ROWS 64

/* For kernels whose threads each walk down a column of words. The width is in words. With nine blocks, an ROI's extra
 * column of tiles stays in one wave: its 3x3 median takes 11.2, and 12.7 with eight. */
#define KILN_IMPL_WALK_THREADS 128
#define KILN_IMPL_WALK_BLOCKS 9
#define KILN_IMPL_WALK_WIDTH 64
#define KILN_IMPL_WALK_ROWS 32
#define KILN_IMPL_DERIVATIVE_ROWS 16

/* A 15x15 erosion takes 12.4, and 14.0 with half the threads and rows. The width is in words. */
#define KILN_IMPL_RECTANGLE_THREADS 256
#define KILN_IMPL_RECTANGLE_BLOCKS 4
#define KILN_IMPL_RECTANGLE_WIDTH 64
#define KILN_IMPL_RECTANGLE_ROWS 64
/* The longest side with which an opening is one kernel. No stage then needs over three passes. */
#define KILN_IMPL_FUSED_SIDE 9

/* Comparisons are the limit: 16 to 64 rows, and 64 threads, are all within 7%. */
#define KILN_IMPL_NETWORK_THREADS 128
#define KILN_IMPL_NETWORK_ROWS 32

/* Each thread's histogram is 512 bytes of shared memory. Long walks spread the cost of filling it. */
#define KILN_IMPL_COUNTING_THREADS 64
#define KILN_IMPL_COUNTING_ROWS 64

/* In pixels of the destination. Gray bytes take 6.8, and 7.3 with 32 rows. Wider pixels get fewer rows: floats
 * take 19.6 with 4, and 25 with 16. */
#define KILN_IMPL_PYRAMID_THREADS 128
#define KILN_IMPL_PYRAMID_WIDTH 128
#define KILN_IMPL_PYRAMID_ROWS 16

/* In pixels. A thread takes a run of rows together, which share a tap's place and weight. Arithmetic is the limit. */
#define KILN_IMPL_BILATERAL_THREADS 128
#define KILN_IMPL_BILATERAL_WIDTH 64
#define KILN_IMPL_BILATERAL_ROWS 16
#define KILN_IMPL_BILATERAL_RUN 4

/* For a user's function. A 3x3 Sobel magnitude of bytes takes 10.3 with cells of 8 rows, and 11.9 with 4. */
#define KILN_IMPL_STENCIL_THREADS 128
#define KILN_IMPL_STENCIL_BYTES 256
#define KILN_IMPL_STENCIL_ROWS 32
#define KILN_IMPL_CELL_ROWS 8

#endif
