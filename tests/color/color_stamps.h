/* The tested stamps. */
#ifndef COLOR_STAMPS_H
#define COLOR_STAMPS_H

#include <kiln/color.h>

/* clang-format off */
#define TWO_TYPES(X, op) X(op, uchar) X(op, float)
#define THREE_TYPES(X, op) TWO_TYPES(X, op) X(op, ushort)
#define SPACE_STAMPS(X)                                                                                 \
    THREE_TYPES(X, bgr_to_gray) X(rgb_to_gray, uchar) THREE_TYPES(X, gray_to_bgr) X(gray_to_rgb, uchar) \
    TWO_TYPES(X, bgr_to_hsv) X(rgb_to_hsv, uchar) TWO_TYPES(X, hsv_to_bgr) X(hsv_to_rgb, uchar)         \
    TWO_TYPES(X, bgr_to_ycrcb) X(rgb_to_ycrcb, float) TWO_TYPES(X, ycrcb_to_bgr) X(ycrcb_to_rgb, float) \
    THREE_TYPES(X, bgr_to_rgb) X(rgb_to_bgr, uchar) THREE_TYPES(X, add_alpha) THREE_TYPES(X, drop_alpha)

#define YUV_STAMPS(X)                                                                                             \
    X(nv12_to_bgr, uchar) X(nv21_to_bgr, uchar) X(i420_to_bgr, uchar) X(yuyv_to_bgr, uchar) X(uyvy_to_bgr, uchar) \
    X(nv12_to_rgb, uchar) X(nv21_to_rgb, uchar) X(i420_to_rgb, uchar) X(yuyv_to_rgb, uchar) X(uyvy_to_rgb, uchar) \
    X(p010_to_bgr, ushort, uchar) X(p010_to_rgb, ushort, uchar) X(bgr_to_nv12, uchar) X(rgb_to_nv12, uchar)
#define BATCHED_STAMPS(X) X(bgr_to_gray, uchar) X(nv12_to_bgr, uchar) X(bgr_to_nv12, uchar)

SPACE_STAMPS(KILN_DECLARE)
YUV_STAMPS(KILN_DECLARE)
BATCHED_STAMPS(KILN_DECLARE_BATCHED)
/* clang-format on */

#endif
