/* The table of operations, which drives the stamps, the tests and the benchmark.
 *
 * A family's header has a row for each of its operations, and a list of their names:
 *
 *     #define KILN_IMPL_OP_<name>(X) X(types, form, binder, detail)
 *
 * `types` is a set from core/types.h and `form` a signature from core/call.h. The binder joins `detail`, usually the
 * element function, to an engine. */
#ifndef KILN_IMPL_OPS_TABLE_H
#define KILN_IMPL_OPS_TABLE_H

#include "bitwise.h"
#include "compare.h"
#include "copy.h"
#include "layout.h"
#include "match.h"

/* X(name) for every operation on images. Those on descriptors are in KILN_IMPL_MATCH_OPS. */
#define KILN_IMPL_EACH_OP(X) \
    KILN_IMPL_COPY_OPS(X) KILN_IMPL_BITWISE_OPS(X) KILN_IMPL_COMPARE_OPS(X) KILN_IMPL_LAYOUT_OPS(X)

#endif
