/* The layout engine's tuning. Figures are from an H100. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_TUNING_H
#define KILN_IMPL_ENGINE_LAYOUT_TUNING_H

/* Blocks of the move kernel on a multiprocessor. A thread has few bytes in flight, so they are as many as fit without
 * spilling registers. */
#define KILN_IMPL_MOVE_BLOCKS(batched) ((batched) ? 6 : 8)

enum {
    KILN_IMPL_MOVE_THREADS = 256,
    KILN_IMPL_MOVE_LANE_BYTES = 90, /* of shared memory for a lane; a split is 8% slower with 96, a merge 5% with 84 */
    KILN_IMPL_MOVE_DEPTH = 4,       /* elements that a lane has in flight between its buffers */
    KILN_IMPL_MOVE_PLANES = 8,      /* in one launch; each takes 48 bytes of the kernel's argument */

    /* Dense rows of up to this many bytes are moved as pixels. An N x 3 point cloud flips 3 times as fast. */
    KILN_IMPL_ROW_AS_PIXEL = 128,
    /* So are a dense batch's images of up to this many, which a block or a group apiece would leave mostly idle. Images
     * of 28 x 28 take twice as long that way. It may not exceed KILN_MAX_CHANNELS. */
    KILN_IMPL_IMAGE_AS_PIXEL = 512,

    KILN_IMPL_TRANSPOSE_THREADS = 256,
    KILN_IMPL_TRANSPOSE_TILE_BYTES = 16 * 1024, /* a smaller tile pays more set-up for each byte */
    KILN_IMPL_TRANSPOSE_SMALL_BYTES = 4 * 1024, /* which is worth it, down to this, to give each multiprocessor one */
    KILN_IMPL_TRANSPOSE_ROW_BYTES = 32          /* that even a narrow tile's row takes in shared memory */
};

#endif
