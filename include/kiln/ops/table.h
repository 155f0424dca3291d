/* The table of operations, which drives the stamps, the tests and the benchmark.
 *
 * A family's header has a row for each of its operations, and a list of their names:
 *
 *     #define KILN_IMPL_OP_<name>(X) X(types, form, binder, detail)
 *
 * `types` is a set from stamp/type_sets.h and `form` a signature from a core/..._call.h. The binder joins `detail`,
 * usually the element function, to an engine. */
#ifndef KILN_IMPL_OPS_TABLE_H
#define KILN_IMPL_OPS_TABLE_H

/* A row for engine/map/formula.h, with the prefixes left out. */
#define KILN_IMPL_FORMULA(X, types, form, formula, rule) \
    X(KILN_IMPL_##types, KILN_IMPL_##form, KILN_IMPL_BIND_FORMULA, (kiln_impl_formula_##formula, KILN_IMPL_##rule))

#include "arithmetic.h"
#include "bitwise.h"
#include "border.h"
#include "compare.h"
#include "complex.h"
#include "convert.h"
#include "copy.h"
#include "functions.h"
#include "histogram.h"
#include "integral.h"
#include "layout.h"
#include "match.h"
#include "normalize.h"
#include "statistics.h"
#include "threshold.h"

/* X(name) for every operation that maps or moves pixels; then for those that gather many pixels into each result. Those
 * on descriptors are in KILN_IMPL_MATCH_OPS. */
/* clang-format off */
#define KILN_IMPL_EACH_OP(X)                                                                               \
    KILN_IMPL_COPY_OPS(X) KILN_IMPL_BITWISE_OPS(X) KILN_IMPL_COMPARE_OPS(X) KILN_IMPL_ARITHMETIC_OPS(X)    \
    KILN_IMPL_FUNCTION_OPS(X) KILN_IMPL_THRESHOLD_OPS(X) KILN_IMPL_CONVERT_OPS(X) KILN_IMPL_COMPLEX_OPS(X) \
    KILN_IMPL_LAYOUT_OPS(X) KILN_IMPL_BORDER_OPS(X)
#define KILN_IMPL_EACH_REDUCTION(X)                                                                        \
    KILN_IMPL_STATISTIC_OPS(X) KILN_IMPL_LINE_OPS(X) KILN_IMPL_NORMALIZE_OPS(X) KILN_IMPL_HISTOGRAM_OPS(X) \
    KILN_IMPL_INTEGRAL_OPS(X)
/* clang-format on */

#endif
