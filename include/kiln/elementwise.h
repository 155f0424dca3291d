/* Element-wise operations, and KILN_DEFINE_MAP for your own.
 *
 *     KILN_DEFINE(add, uchar)
 *     ...
 *     kiln_status status = kiln_add_uchar(a, b, dst, stream);
 */
#ifndef KILN_IMPL_ELEMENTWISE_H
#define KILN_IMPL_ELEMENTWISE_H

#include "ops/arithmetic.h"
#include "ops/bitwise.h"
#include "ops/blend.h"
#include "ops/compare.h"
#include "ops/complex.h"
#include "ops/convert.h"
#include "ops/copy.h"
#include "ops/functions.h"
#include "ops/threshold.h"
#include "stamp/user_map.h"
#if KILN_IMPL_HAS_BACKEND
#include "engine/map/user.h"
#endif

/* X(name) for each operation whose sources are all of one type. KILN_IMPL_BLEND_OPS has the others. */
/* clang-format off */
#define KILN_IMPL_ELEMENTWISE_OPS(X)                                                                    \
    KILN_IMPL_COPY_OPS(X) KILN_IMPL_BITWISE_OPS(X) KILN_IMPL_COMPARE_OPS(X) KILN_IMPL_ARITHMETIC_OPS(X) \
    KILN_IMPL_FUNCTION_OPS(X) KILN_IMPL_THRESHOLD_OPS(X) KILN_IMPL_CONVERT_OPS(X) KILN_IMPL_COMPLEX_OPS(X)
/* clang-format on */

#endif
