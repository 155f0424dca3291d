/* kiln: CUDA matrix kernels, stamped into your own .cu file.
 *
 *     KILN_DEFINE(cmp_lt, float)
 *     ...
 *     kiln_status status = kiln_cmp_lt_float(a, b, dst, stream);
 *
 * This header has every family of operations. Each family's own header compiles faster. */
#ifndef KILN_IMPL_KILN_H
#define KILN_IMPL_KILN_H

#include "color.h"
#include "elementwise.h"
#include "filter.h"
#include "layout.h"
#include "match.h"
#include "reduce.h"
#include "sample.h"

#endif
