/* From one type to another: by value, or through a table. */
#ifndef KILN_IMPL_OPS_CONVERT_H
#define KILN_IMPL_OPS_CONVERT_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_convert(X)        X(ANY_TWO, UNARY, FORMULA, convert, WORKING)
#define KILN_IMPL_OP_convert_scaled(X) X(ANY_TWO, LINEAR, FORMULA, convert_scaled, WORKING)
#define KILN_IMPL_OP_lut(X)            X(BYTE_TO_ANY, LUT, LUT, none, NONE)

#define KILN_IMPL_CONVERT_OPS(X) \
    X(convert) X(convert_scaled) X(lut)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/formula.h"
#include "../engine/map/lut.h"
#endif

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE void kiln_impl_op_convert(kiln_impl_terms *t)
{
    t->out[0] = t->in[0];
}

KILN_IMPL_DEVICE void kiln_impl_op_convert_scaled(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_fused(t->in[0], t->in[1], t->in[2]);
}
#endif

#endif
