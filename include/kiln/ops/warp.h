/* Sampling where a transform or a map says. core/blend.h has the arithmetic, which users' functions share. */
#ifndef KILN_IMPL_OPS_WARP_H
#define KILN_IMPL_OPS_WARP_H

#include "../core/geometry.h"
#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_warp_affine_nearest(X)      X(STORAGE, WARP, AFFINE, none, NEAREST)
#define KILN_IMPL_OP_warp_affine_linear(X)       X(STORAGE, WARP, AFFINE, none, LINEAR)
#define KILN_IMPL_OP_warp_affine_cubic(X)        X(STORAGE, WARP, AFFINE, none, CUBIC)
#define KILN_IMPL_OP_warp_perspective_nearest(X) X(STORAGE, WARP, PERSPECTIVE, none, NEAREST)
#define KILN_IMPL_OP_warp_perspective_linear(X)  X(STORAGE, WARP, PERSPECTIVE, none, LINEAR)
#define KILN_IMPL_OP_warp_perspective_cubic(X)   X(STORAGE, WARP, PERSPECTIVE, none, CUBIC)
#define KILN_IMPL_OP_remap_nearest(X)            X(STORAGE, REMAP, REMAP, none, NEAREST)
#define KILN_IMPL_OP_remap_linear(X)             X(STORAGE, REMAP, REMAP, none, LINEAR)
#define KILN_IMPL_OP_remap_cubic(X)              X(STORAGE, REMAP, REMAP, none, CUBIC)

#define KILN_IMPL_WARP_OPS(X)                                                                     \
    X(warp_affine_nearest) X(warp_affine_linear) X(warp_affine_cubic) X(warp_perspective_nearest) \
    X(warp_perspective_linear) X(warp_perspective_cubic) X(remap_nearest) X(remap_linear) X(remap_cubic)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/sample/bind.h"
#endif

#endif
