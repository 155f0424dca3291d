/* A shared library for peers.py. */
#include <kiln/kiln.h>

#include "peer_memory.h"

/* clang-format off */
#define BYTES(op) KILN_EXPORT(op, uchar)
#define BOTH(op) BYTES(op) KILN_EXPORT(op, float)
BYTES(resize_nearest) BOTH(resize_linear) BOTH(resize_cubic) BOTH(resize_area)
BOTH(resize_linear_antialiased) BYTES(resize_cubic_antialiased) BYTES(warp_affine_linear) BYTES(warp_perspective_linear)
BOTH(bgr_to_gray) KILN_EXPORT(bgr_to_gray, ushort) BOTH(bgr_to_hsv) BOTH(hsv_to_bgr) BOTH(bgr_to_ycrcb)
BOTH(ycrcb_to_bgr)
BYTES(nv12_to_bgr) BYTES(nv21_to_rgb) BYTES(i420_to_bgr) BYTES(yuyv_to_bgr) BYTES(uyvy_to_rgb)
    /* clang-format on */
