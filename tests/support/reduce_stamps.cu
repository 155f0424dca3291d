/* Stamps the FAMILY, which is `reductions` or `integrals`, from the type STAMP_TYPE. The build compiles this for each
 * of those and each backend. */
#include "reduce_table.h"

/* clang-format off */
/* A family has every stamp of one type, and X(op, type, second type) for these. */
#define OPS_reductions(X) \
    KILN_IMPL_STATISTIC_OPS(X) KILN_IMPL_LINE_OPS(X) KILN_IMPL_NORMALIZE_OPS(X) KILN_IMPL_HISTOGRAM_OPS(X)
#define SOME_PAIRS(X, type, total, other)                                                             \
    X(row_sum, type, total) X(col_sum, type, total) X(row_mean, type, other) X(col_mean, type, other) \
    X(normalize_min_max, type, other) X(normalize_l2_masked, type, other)
#define reductions_uchar(X)  SOME_PAIRS(X, uchar, int, float) X(normalize_max, uchar, float)
#define reductions_schar(X)  SOME_PAIRS(X, schar, short, double)
#define reductions_ushort(X) SOME_PAIRS(X, ushort, int, uchar)
#define reductions_short(X)  SOME_PAIRS(X, short, float, int)
#define reductions_int(X)    SOME_PAIRS(X, int, double, float)
#define reductions_float(X)  SOME_PAIRS(X, float, double, uchar)
#define reductions_double(X) SOME_PAIRS(X, double, float, short)

#define OPS_integrals(X)
#define IN_DOUBLE(X, type) X(integral, type, double) X(integral_sqr, type, double)
#define integrals_uchar(X)  IN_DOUBLE(X, uchar) X(integral, uchar, int) X(integral_sqr, uchar, int)
#define integrals_schar(X)  IN_DOUBLE(X, schar) X(integral, schar, int) X(integral_sqr, schar, int)
#define integrals_ushort(X) IN_DOUBLE(X, ushort) X(integral, ushort, int)
#define integrals_short(X)  IN_DOUBLE(X, short) X(integral, short, int)
#define integrals_int(X)    IN_DOUBLE(X, int) X(integral, int, int) X(rect_std_dev, int, int)
#define integrals_float(X)  IN_DOUBLE(X, float)
#define integrals_double(X) IN_DOUBLE(X, double)

#define ENTRY(op, text, type, to, launcher) \
    {#op, text, KILN_IMPL_TYPE_##type, KILN_IMPL_TYPE_##to, run_##launcher, SIZER(op, launcher), R_sum, false},
#define IF_TAKEN(X, op, type) IF_IN_SET(X, op, type)
#define IF_IN_SET(X, op, type) KILN_IMPL_IF_TYPE(_##op, _##type, X, KILN_IMPL_NOTHING)(op, type)
#define STAMP_ONE(op, type) KILN_DEFINE(op, type) RUNNER(op, kiln_##op##_##type, 0)
#define STAMP_TWO(op, type, to) KILN_DEFINE(op, type, to) RUNNER(op, kiln_##op##_##type##_##to, 0)
#define ENTRY_ONE(op, type) ENTRY(op, #type, type, type, kiln_##op##_##type)
#define ENTRY_TWO(op, type, to) ENTRY(op, #type "_" #to, type, to, kiln_##op##_##type##_##to)
#define STAMP(op) IF_TAKEN(STAMP_ONE, op, STAMP_TYPE)
#define ROW(op) IF_TAKEN(ENTRY_ONE, op, STAMP_TYPE)
#define FAMILY_OPS KILN_IMPL_JOIN(OPS_, FAMILY)
#define PAIRS KILN_IMPL_JOIN(KILN_IMPL_JOIN(FAMILY, _), STAMP_TYPE)
#define TABLE KILN_IMPL_JOIN(KILN_IMPL_JOIN(FAMILY, _of_), STAMP_TYPE)

FAMILY_OPS(STAMP)
PAIRS(STAMP_TWO)

KILN_IMPL_EXTERN const reduce_op TABLE[];
const reduce_op TABLE[] = {
    FAMILY_OPS(ROW) PAIRS(ENTRY_TWO) {NULL, NULL, KILN_UCHAR, KILN_UCHAR, NULL, NULL, R_sum, false}};
/* clang-format on */
