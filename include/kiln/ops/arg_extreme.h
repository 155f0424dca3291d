/* The number of each pixel's greatest or least channel, or plane. */
#ifndef KILN_IMPL_OPS_ARG_EXTREME_H
#define KILN_IMPL_OPS_ARG_EXTREME_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_arg_max(X)        X(ANY_TO_INDEX, UNARY, ARG_CHANNELS, none, GREATEST)
#define KILN_IMPL_OP_arg_min(X)        X(ANY_TO_INDEX, UNARY, ARG_CHANNELS, none, SMALLEST)
#define KILN_IMPL_OP_arg_max_planes(X) X(ANY_TO_INDEX, FROM_PLANES, ARG_PLANES, none, GREATEST)
#define KILN_IMPL_OP_arg_min_planes(X) X(ANY_TO_INDEX, FROM_PLANES, ARG_PLANES, none, SMALLEST)

#define KILN_IMPL_ARG_EXTREME_OPS(X) \
    X(arg_max) X(arg_min) X(arg_max_planes) X(arg_min_planes)
/* clang-format on */

#define KILN_IMPL_GREATEST false
#define KILN_IMPL_SMALLEST true

#if KILN_IMPL_HAS_BACKEND
#include "../engine/layout/arg_channels.h"
#endif

#endif
