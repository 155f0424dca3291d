/* Operations that move pixels or channels without changing them. The border modes are in block/border.h. */
#ifndef KILN_IMPL_OPS_LAYOUT_H
#define KILN_IMPL_OPS_LAYOUT_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_transpose(X)          X(STORAGE, UNARY, TRANSPOSE, none, FORWARDS)
#define KILN_IMPL_OP_rotate_cw(X)          X(STORAGE, UNARY, TRANSPOSE, none, UPWARDS)
#define KILN_IMPL_OP_rotate_ccw(X)         X(STORAGE, UNARY, TRANSPOSE, none, LEFTWARDS)
#define KILN_IMPL_OP_flip_horizontal(X)    X(STORAGE, UNARY, FLIP, none, LEFTWARDS)
#define KILN_IMPL_OP_flip_vertical(X)      X(STORAGE, UNARY, FLIP, none, UPWARDS)
#define KILN_IMPL_OP_flip_both(X)          X(STORAGE, UNARY, FLIP, none, BOTH_WAYS)
#define KILN_IMPL_OP_split(X)              X(STORAGE, SPLIT, PLANES, none, NONE)
#define KILN_IMPL_OP_merge(X)              X(STORAGE, MERGE, PLANES, none, NONE)
#define KILN_IMPL_OP_reorder(X)            X(STORAGE, REORDER, REORDER, none, NONE)
#define KILN_IMPL_OP_border_constant(X)    X(STORAGE, BORDER_FILL, BORDER, border_constant, NONE)
#define KILN_IMPL_OP_border_replicate(X)   X(STORAGE, BORDER, BORDER, border_replicate, NONE)
#define KILN_IMPL_OP_border_reflect(X)     X(STORAGE, BORDER, BORDER, border_reflect, NONE)
#define KILN_IMPL_OP_border_reflect_101(X) X(STORAGE, BORDER, BORDER, border_reflect_101, NONE)
#define KILN_IMPL_OP_border_wrap(X)        X(STORAGE, BORDER, BORDER, border_wrap, NONE)

#define KILN_IMPL_LAYOUT_OPS(X)                                                                                \
    X(transpose) X(rotate_cw) X(rotate_ccw) X(flip_horizontal) X(flip_vertical) X(flip_both) X(split) X(merge) \
    X(reorder) X(border_constant) X(border_replicate) X(border_reflect) X(border_reflect_101) X(border_wrap)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/layout/bind.h"
#include "../engine/map/border.h"
#endif

#endif
