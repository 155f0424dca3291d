/* Resizes, warps and to_tensor, and sampled sources for KILN_DEFINE_MAP.
 *
 *     KILN_DEFINE(resize_linear, uchar)
 *     ...
 *     kiln_status status = kiln_resize_linear_uchar(src, dst, stream);
 */
#ifndef KILN_IMPL_SAMPLE_H
#define KILN_IMPL_SAMPLE_H

#include "ops/resize.h"
#include "ops/tensor.h"
#include "ops/warp.h"
#include "stamp/user_sampled.h"
#if KILN_IMPL_HAS_BACKEND
#include "engine/map/user.h"
#include "engine/sample/user.h"
#endif

/* X(name) for each operation. */
#define KILN_IMPL_SAMPLE_OPS(X) KILN_IMPL_RESIZE_OPS(X) KILN_IMPL_WARP_OPS(X) KILN_IMPL_TENSOR_OPS(X)

#endif
