/* Copying, filling and choosing. A fill is a copy from a constant. */
#ifndef KILN_IMPL_OPS_COPY_H
#define KILN_IMPL_OPS_COPY_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_copy(X)        X(STORAGE, UNARY, WORDS, copy, ELEMENT)
#define KILN_IMPL_OP_copy_masked(X) X(STORAGE, UNARY_MASKED, WORDS, copy, ELEMENT)
#define KILN_IMPL_OP_set(X)         X(STORAGE, FILL, WORDS, copy, ELEMENT)
#define KILN_IMPL_OP_set_masked(X)  X(STORAGE, FILL_MASKED, WORDS, copy, ELEMENT)
#define KILN_IMPL_OP_select(X)      X(STORAGE, BINARY_MASKED, SELECT, none, NONE)

#define KILN_IMPL_COPY_OPS(X) X(copy) X(copy_masked) X(set) X(set_masked) X(select)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/bind.h"
#endif

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE uint32_t kiln_impl_op_copy(const uint32_t *in)
{
    return in[0];
}
#endif

#endif
