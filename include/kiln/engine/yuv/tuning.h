/* The YUV engine's tuning. */
#ifndef KILN_IMPL_ENGINE_YUV_TUNING_H
#define KILN_IMPL_ENGINE_YUV_TUNING_H

enum {
    KILN_IMPL_YUV_THREADS = 128, /* 64 and 256 are as fast */
    KILN_IMPL_YUV_PIXELS = 8     /* of each row, for a thread: 24 bytes in flight, and a warp's row is 256 pixels */
};

#endif
