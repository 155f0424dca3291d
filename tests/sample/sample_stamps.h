/* The tested stamps. Each list takes X for single launchers, and BATCHED for batched ones. */
#ifndef SAMPLE_STAMPS_H
#define SAMPLE_STAMPS_H

#include <kiln/kiln.h>

/* clang-format off */
#define EACH_STORAGE(X, op) KILN_EACH_TYPE(X, op) X(op, half) X(op, bfloat16)
#define SOME_STORAGE(X, op) X(op, uchar) X(op, short) X(op, float) X(op, double)
#define EACH_TENSOR(X, op) X(op, uchar) X(op, float) X(op, half) X(op, bfloat16)

#define EACH_RESIZE(F, X)                                                                                       \
    F(X, resize_nearest) F(X, resize_nearest_centered) F(X, resize_linear) F(X, resize_cubic) F(X, resize_area) \
    F(X, resize_linear_antialiased) F(X, resize_cubic_antialiased)
#define RESIZE_STAMPS(X, BATCHED) \
    EACH_RESIZE(EACH_STORAGE, X) BATCHED(resize_linear, uchar) BATCHED(resize_area, float)

/* Warps share their arithmetic, so only one kind is stamped for every type. */
#define EACH_TAPS(F, X, kind) F(X, kind##_nearest) F(X, kind##_linear) F(X, kind##_cubic)
#define WARP_STAMPS(X, BATCHED)                                                                             \
    EACH_TAPS(EACH_STORAGE, X, warp_affine) EACH_TAPS(SOME_STORAGE, X, warp_perspective)                    \
    EACH_TAPS(SOME_STORAGE, X, remap)                                                                       \
    BATCHED(warp_affine_linear, uchar) BATCHED(warp_perspective_linear, uchar) BATCHED(remap_linear, uchar) \
    BATCHED(warp_affine_cubic, float)

#define TENSOR_STAMPS(X)                                                                                   \
    X(to_tensor_nearest, uchar) EACH_TENSOR(X, to_tensor_linear) X(to_tensor_linear_antialiased, float)    \
    X(to_tensor_cubic_antialiased, half) X(boxes_to_tensor_nearest, float) X(boxes_to_tensor_linear, half) \
    X(boxes_to_tensor_linear_antialiased, uchar) X(boxes_to_tensor_cubic_antialiased, bfloat16)

/* The separate steps that to_tensor must equal. */
#define STEP_STAMPS(X)                                                                                              \
    X(nv12_to_bgr, uchar) X(p010_to_bgr, ushort, uchar) X(gray_to_bgr, uchar) X(drop_alpha, uchar)                  \
    X(bgr_to_rgb, uchar)                                                                                            \
    X(bgr_to_gray, uchar) X(border_constant, uchar) X(convert_scaled, uchar, uchar) X(convert_scaled, uchar, float) \
    X(convert_scaled, uchar, half) X(convert_scaled, uchar, bfloat16)

RESIZE_STAMPS(KILN_DECLARE, KILN_DECLARE_BATCHED)
WARP_STAMPS(KILN_DECLARE, KILN_DECLARE_BATCHED)
TENSOR_STAMPS(KILN_DECLARE)
STEP_STAMPS(KILN_DECLARE)

/* Users' functions, in samplers.cu. */
#define SAMPLER_STAMPS(X)                                                                                \
    X(read_bgr, bgr_at, void, (sampled(uchar3), float2), uchar3)                                         \
    X(read_floats, floats_at, void, (float2, sampled(float), sampled(short2)), (float, short2), batched) \
    X(mirror_gray, mirrored, int, (sampled(uchar)), uchar, placed, masked)
SAMPLER_STAMPS(KILN_DECLARE_MAP)
/* clang-format on */

#endif
