/* Operations that move pixels without changing them. */
#ifndef KILN_IMPL_OPS_LAYOUT_H
#define KILN_IMPL_OPS_LAYOUT_H

#include "../backend/compiler.h"

#define KILN_IMPL_OP_transpose(X) X(KILN_IMPL_SEVEN, KILN_IMPL_UNARY, KILN_IMPL_BIND_TRANSPOSE, ~)

#define KILN_IMPL_LAYOUT_OPS(X) X(transpose)

#if KILN_IMPL_HAS_BACKEND
#include "../engine/transpose_launch.h"
#endif

#endif
