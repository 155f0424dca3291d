/* Simple features: Harris corners, each described by the patch around it. They bear a turn of about 15 degrees.
 * kernels.cu holds the code. */
#ifndef CORNERS_H
#define CORNERS_H

#include <kiln/kiln.h>

/* A feature is a row of floats: its x, its y, and its descriptor. */
enum { PATCH = 8, FEATURE_LENGTH = 2 + PATCH * PATCH };

/* clang-format off */
#define ALIGN_KERNELS(X)                                                                               \
    X(drop_alpha, uchar) X(rgb_to_gray, uchar) X(gaussian, uchar) X(find_nonzero, uchar) X(set, uchar) \
    X(warp_perspective_linear, uchar) X(blend, uchar)
#define ALIGN_STENCILS(X) \
    X(corner_strength, harris, void, (uchar), float, 7, 7) X(find_peaks, is_peak, float, (float), uchar, 5, 5)
#define ALIGN_MAPS(X) X(describe, feature_element, void, (sampled(uchar), sampled(int)), float, placed)

ALIGN_KERNELS(KILN_DECLARE)
ALIGN_STENCILS(KILN_DECLARE_STENCIL)
ALIGN_MAPS(KILN_DECLARE_MAP)
/* clang-format on */

#endif
