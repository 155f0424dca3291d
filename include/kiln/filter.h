/* Filters and morphology, and KILN_DEFINE_STENCIL for your own.
 *
 *     KILN_DEFINE(gaussian, uchar)
 *     ...
 *     kiln_status status = kiln_gaussian_uchar(src, 5, 5, 1.2, 1.2, kiln_border_of(KILN_BORDER_REFLECT_101), dst,
 * stream);
 */
#ifndef KILN_IMPL_FILTER_H
#define KILN_IMPL_FILTER_H

#include "ops/derivative.h"
#include "ops/filter.h"
#include "ops/rank.h"
#include "stamp/user_stencil.h"
#if KILN_IMPL_HAS_BACKEND
#include "engine/stencil/user.h"
#endif

/* X(name) for each operation. */
#define KILN_IMPL_FILTER_OPS(X) KILN_IMPL_WEIGHTED_OPS(X) KILN_IMPL_DERIVATIVE_OPS(X) KILN_IMPL_RANK_OPS(X)

#endif
