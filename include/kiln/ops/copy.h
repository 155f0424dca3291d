/* Copying and filling. A fill is a copy from a constant. */
#ifndef KILN_IMPL_OPS_COPY_H
#define KILN_IMPL_OPS_COPY_H

#include "../core/saturate.h"

/* clang-format off */
#define KILN_IMPL_OP_copy(X)        X(KILN_IMPL_SEVEN, KILN_IMPL_UNARY,        KILN_IMPL_BIND_COPY, kiln_impl_same)
#define KILN_IMPL_OP_copy_masked(X) X(KILN_IMPL_SEVEN, KILN_IMPL_UNARY_MASKED, KILN_IMPL_BIND_COPY, kiln_impl_same)
#define KILN_IMPL_OP_set(X)         X(KILN_IMPL_SEVEN, KILN_IMPL_FILL,         KILN_IMPL_BIND_COPY, kiln_impl_same)
#define KILN_IMPL_OP_set_masked(X)  X(KILN_IMPL_SEVEN, KILN_IMPL_FILL_MASKED,  KILN_IMPL_BIND_COPY, kiln_impl_same)

#define KILN_IMPL_COPY_OPS(X) X(copy) X(copy_masked) X(set) X(set_masked)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map_bind.h"

KILN_IMPL_FN uint32_t kiln_impl_same(const uint32_t *in)
{
    return in[0];
}

KILN_IMPL_HOST kiln_cause kiln_impl_nearest_scalar(double value, kiln_type type, uint64_t *constants)
{
    constants[0] = kiln_impl_element_bits(value, type);
    return KILN_NO_CAUSE;
}

#define KILN_IMPL_BIND_COPY(name, type, form, word)                                                             \
    KILN_IMPL_BIND_MAP(name, form##_BODY, form##_SHAPE(KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##type), NULL, word, \
                       kiln_impl_nearest_scalar)
#endif

#endif
