/* Users' stencil functions, as a user would declare them. */
#ifndef USER_STENCILS_H
#define USER_STENCILS_H

#include <kiln/filter.h>

typedef struct {
    float rate;
    float limit;
} motion;

typedef struct {
    int dx;
    int dy;
} offset;

/* clang-format off */
#define USER_STENCILS(X)                                                                       \
    X(find_peaks, is_peak, float, (float), uchar, 3, 3)                                        \
    X(hash_bytes, hash_window, void, uchar, uchar, 3, 3)                                       \
    X(detect_motion, blur_and_compare, motion, (uchar, pixel(float)), (uchar, float), 5, 5)    \
    X(shift_pixels, shifted, offset, (uchar3), (uchar3, int3), 4, 15, masked, placed, batched) \
    X(sum_corners, corners, void, (double4, pixel(short2), double4, double4), double4, 15, 15)

USER_STENCILS(KILN_DECLARE_STENCIL)
KILN_DECLARE(gaussian, uchar)
KILN_DECLARE(open, uchar)
/* clang-format on */

#endif
