/* Resizing. core/resample.h has the arithmetic, which to_tensor shares. */
#ifndef KILN_IMPL_OPS_RESIZE_H
#define KILN_IMPL_OPS_RESIZE_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_resize_nearest(X)            X(STORAGE, UNARY, TAPS, none, NEAREST)
#define KILN_IMPL_OP_resize_nearest_centered(X)   X(STORAGE, UNARY, TAPS, none, NEAREST_CENTERED)
#define KILN_IMPL_OP_resize_linear(X)             X(STORAGE, UNARY, TWO_TAPS, none, LINEAR)
#define KILN_IMPL_OP_resize_cubic(X)              X(STORAGE, UNARY, TAPS, none, CUBIC)
#define KILN_IMPL_OP_resize_area(X)               X(STORAGE, UNARY, AREA, none, AREA)
#define KILN_IMPL_OP_resize_linear_antialiased(X) X(STORAGE, UNARY, WINDOWS, none, LINEAR_ANTIALIASED)
#define KILN_IMPL_OP_resize_cubic_antialiased(X)  X(STORAGE, UNARY, WINDOWS, none, CUBIC_ANTIALIASED)

#define KILN_IMPL_RESIZE_OPS(X)                                                                  \
    X(resize_nearest) X(resize_nearest_centered) X(resize_linear) X(resize_cubic) X(resize_area) \
    X(resize_linear_antialiased) X(resize_cubic_antialiased)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/sample/bind.h"
#endif

#endif
