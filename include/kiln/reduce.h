/* Reductions, normalisation, histograms and integrals, and KILN_DEFINE_REDUCE for your own.
 *
 *     KILN_DEFINE(sum, uchar)
 *     ...
 *     kiln_status status = kiln_sum_uchar(src, result, workspace, stream);
 */
#ifndef KILN_IMPL_REDUCE_H
#define KILN_IMPL_REDUCE_H

#include "ops/arg_extreme.h"
#include "ops/histogram.h"
#include "ops/integral.h"
#include "ops/nonzero.h"
#include "ops/normalize.h"
#include "ops/statistics.h"
#include "stamp/user_reduce.h"
#if KILN_IMPL_HAS_BACKEND
#include "engine/reduce/user.h"
#endif

/* X(name) for each operation. */
/* clang-format off */
#define KILN_IMPL_REDUCE_OPS(X)                                                                            \
    KILN_IMPL_STATISTIC_OPS(X) KILN_IMPL_LINE_OPS(X) KILN_IMPL_NORMALIZE_OPS(X) KILN_IMPL_HISTOGRAM_OPS(X) \
    KILN_IMPL_BY_HISTOGRAM_OPS(X) KILN_IMPL_NONZERO_OPS(X) KILN_IMPL_ARG_EXTREME_OPS(X) KILN_IMPL_INTEGRAL_OPS(X)
/* clang-format on */

#endif
