/* An absolute difference, a threshold, a region mask and a count, as one call. kernels.cu holds the code. */
#ifndef MOTION_H
#define MOTION_H

#include <stdlib.h>

#include <kiln/kiln.h>

typedef struct {
    int limit;
} motion;

KILN_FN uint8_t moved(uint8_t before, uint8_t now, const motion *m)
{
    return abs(now - before) > m->limit;
}

/* clang-format off */
#define MOTION_KERNELS(X) X(count_motion, moved, motion, (uchar, uchar), uchar, count, masked)

MOTION_KERNELS(KILN_DECLARE_REDUCE)
/* clang-format on */

#endif
