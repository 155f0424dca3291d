/* Where a mask isn't zero: the box around those pixels, and a list of them. */
#ifndef KILN_IMPL_OPS_NONZERO_H
#define KILN_IMPL_OPS_NONZERO_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_bounding_box(X) X(UNSIGNED_BYTE, BOUNDS, BOUNDS, none, NONE)
#define KILN_IMPL_OP_find_nonzero(X) X(NUMERIC, PLACE_LIST, FIND, none, NONE)

#define KILN_IMPL_NONZERO_OPS(X) \
    X(bounding_box) X(find_nonzero)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/reduce/bounds.h"
#endif

#endif
