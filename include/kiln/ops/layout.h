/* Operations that move pixels or channels without changing them. */
#ifndef KILN_IMPL_OPS_LAYOUT_H
#define KILN_IMPL_OPS_LAYOUT_H

#include "../stamp/image_forms.h"

/* clang-format off */
#define KILN_IMPL_OP_transpose(X) \
    X(KILN_IMPL_STORAGE, KILN_IMPL_UNARY, KILN_IMPL_BIND_TRANSPOSE, KILN_IMPL_UNTURNED)
#define KILN_IMPL_OP_rotate_cw(X) \
    X(KILN_IMPL_STORAGE, KILN_IMPL_UNARY, KILN_IMPL_BIND_TRANSPOSE, KILN_IMPL_CLOCKWISE)
#define KILN_IMPL_OP_rotate_ccw(X) \
    X(KILN_IMPL_STORAGE, KILN_IMPL_UNARY, KILN_IMPL_BIND_TRANSPOSE, KILN_IMPL_ANTICLOCKWISE)
#define KILN_IMPL_OP_flip_horizontal(X) X(KILN_IMPL_STORAGE, KILN_IMPL_UNARY, KILN_IMPL_BIND_FLIP, KILN_IMPL_LEFTWARDS)
#define KILN_IMPL_OP_flip_vertical(X)   X(KILN_IMPL_STORAGE, KILN_IMPL_UNARY, KILN_IMPL_BIND_FLIP, KILN_IMPL_UPWARDS)
#define KILN_IMPL_OP_flip_both(X)       X(KILN_IMPL_STORAGE, KILN_IMPL_UNARY, KILN_IMPL_BIND_FLIP, KILN_IMPL_BOTH_WAYS)
#define KILN_IMPL_OP_split(X) \
    X(KILN_IMPL_STORAGE, KILN_IMPL_SPLIT, KILN_IMPL_BIND_PLANES, true)
#define KILN_IMPL_OP_merge(X) \
    X(KILN_IMPL_STORAGE, KILN_IMPL_INTERLEAVE, KILN_IMPL_BIND_PLANES, false)
#define KILN_IMPL_OP_reorder(X)         X(KILN_IMPL_STORAGE, KILN_IMPL_REORDER, KILN_IMPL_BIND_REORDER, ~)

#define KILN_IMPL_LAYOUT_OPS(X)                                                                                \
    X(transpose) X(rotate_cw) X(rotate_ccw) X(flip_horizontal) X(flip_vertical) X(flip_both) X(split) X(merge) \
    X(reorder)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/layout/bind.h"
#include "../engine/layout/transpose_launch.h"
#endif

#endif
