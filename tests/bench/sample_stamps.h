/* The stamps that kiln-bench-sample times. */
#ifndef SAMPLE_STAMPS_H
#define SAMPLE_STAMPS_H

#include <kiln/kiln.h>

typedef struct {
    float m[2][3]; /* from the destination to the source */
} affine_map;

/* clang-format off */
#define THREE(X, op) X(op, uchar) X(op, ushort) X(op, float)
#define RESIZE_STAMPS(X)                                                                          \
    X(resize_nearest, uchar) THREE(X, resize_linear) THREE(X, resize_cubic) THREE(X, resize_area) \
    X(resize_linear_antialiased, uchar) X(resize_linear_antialiased, float) X(resize_cubic_antialiased, uchar)
#define WARP_STAMPS(X)                                                                     \
    X(warp_affine_nearest, uchar) THREE(X, warp_affine_linear) X(warp_affine_cubic, uchar) \
    THREE(X, warp_perspective_linear) THREE(X, remap_linear)
#define OTHER_STAMPS(X)                                                                                              \
    X(bgr_to_gray, uchar) X(bgr_to_hsv, uchar) X(nv12_to_bgr, uchar) X(bgr_to_nv12, uchar) X(to_tensor_linear, half) \
    X(to_tensor_linear_antialiased, half)
#define USER_STAMP(X) X(own_affine, own_affine_pixel, affine_map, (sampled(uchar3)), uchar3, placed)

RESIZE_STAMPS(KILN_DECLARE)
WARP_STAMPS(KILN_DECLARE)
OTHER_STAMPS(KILN_DECLARE)
USER_STAMP(KILN_DECLARE_MAP)
/* clang-format on */

#endif
