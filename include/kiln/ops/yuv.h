/* To and from video's formats, in which pixels share their chroma. core/yuv.h has the arithmetic, which to_tensor
 * shares. */
#ifndef KILN_IMPL_OPS_YUV_H
#define KILN_IMPL_OPS_YUV_H

#include "../core/yuv.h"
#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_nv12_to_bgr(X) X(UNSIGNED_BYTE, FROM_TWO_PLANES, YUV_TO_BGR, none, NV12)
#define KILN_IMPL_OP_nv12_to_rgb(X) X(UNSIGNED_BYTE, FROM_TWO_PLANES, YUV_TO_RGB, none, NV12)
#define KILN_IMPL_OP_nv21_to_bgr(X) X(UNSIGNED_BYTE, FROM_TWO_PLANES, YUV_TO_BGR, none, NV21)
#define KILN_IMPL_OP_nv21_to_rgb(X) X(UNSIGNED_BYTE, FROM_TWO_PLANES, YUV_TO_RGB, none, NV21)
#define KILN_IMPL_OP_i420_to_bgr(X) X(UNSIGNED_BYTE, FROM_THREE_PLANES, YUV_TO_BGR, none, I420)
#define KILN_IMPL_OP_i420_to_rgb(X) X(UNSIGNED_BYTE, FROM_THREE_PLANES, YUV_TO_RGB, none, I420)
#define KILN_IMPL_OP_yuyv_to_bgr(X) X(UNSIGNED_BYTE, FROM_PACKED, YUV_TO_BGR, none, YUYV)
#define KILN_IMPL_OP_yuyv_to_rgb(X) X(UNSIGNED_BYTE, FROM_PACKED, YUV_TO_RGB, none, YUYV)
#define KILN_IMPL_OP_uyvy_to_bgr(X) X(UNSIGNED_BYTE, FROM_PACKED, YUV_TO_BGR, none, UYVY)
#define KILN_IMPL_OP_uyvy_to_rgb(X) X(UNSIGNED_BYTE, FROM_PACKED, YUV_TO_RGB, none, UYVY)
#define KILN_IMPL_OP_p010_to_bgr(X) X(SHORT_TO_BYTE, FROM_TWO_PLANES, YUV_TO_BGR, none, P010)
#define KILN_IMPL_OP_p010_to_rgb(X) X(SHORT_TO_BYTE, FROM_TWO_PLANES, YUV_TO_RGB, none, P010)
#define KILN_IMPL_OP_bgr_to_nv12(X) X(UNSIGNED_BYTE, TO_TWO_PLANES, BGR_TO_YUV, none, NV12)
#define KILN_IMPL_OP_rgb_to_nv12(X) X(UNSIGNED_BYTE, TO_TWO_PLANES, RGB_TO_YUV, none, NV12)

#define KILN_IMPL_YUV_OPS(X)                                                                                 \
    X(nv12_to_bgr) X(nv12_to_rgb) X(nv21_to_bgr) X(nv21_to_rgb) X(i420_to_bgr) X(i420_to_rgb) X(yuyv_to_bgr) \
    X(yuyv_to_rgb) X(uyvy_to_bgr) X(uyvy_to_rgb) X(p010_to_bgr) X(p010_to_rgb) X(bgr_to_nv12) X(rgb_to_nv12)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/yuv/bind.h"
#endif

#endif
