/* Colour spaces, alpha, and video's YUV formats.
 *
 *     KILN_DEFINE(nv12_to_bgr, uchar)
 *     ...
 *     kiln_status status = kiln_nv12_to_bgr_uchar(y, uv, KILN_BT709, dst, stream);
 */
#ifndef KILN_IMPL_COLOR_H
#define KILN_IMPL_COLOR_H

#include "ops/color.h"
#include "ops/yuv.h"

/* X(name) for each operation. */
#define KILN_IMPL_COLOR_OPS(X) KILN_IMPL_COLOR_SPACE_OPS(X) KILN_IMPL_YUV_OPS(X)

#endif
