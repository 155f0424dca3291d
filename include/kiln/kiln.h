/* kiln: CUDA matrix kernels, stamped into your own .cu file.
 *
 *     KILN_DEFINE(cmp_lt, float)
 *     ...
 *     kiln_status status = kiln_cmp_lt_float(a, b, dst, stream);
 */
#ifndef KILN_IMPL_KILN_H
#define KILN_IMPL_KILN_H

#include "core/pixel.h"
#include "core/saturate.h"
#include "core/status.h"
#include "core/types.h"
#include "core/version.h"
#include "core/view.h"
#include "ops/own_map.h"
#include "ops/own_reduce.h"
#include "ops/table.h"
#include "stamp/stamp.h"

#endif
