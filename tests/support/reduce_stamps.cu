/* Stamps the reductions from the type STAMP_TYPE, or none with NO_STAMPS. The build compiles this for each type and
 * backend. */
#include "reduce_ops.h"

/* clang-format off */
#define ARGS_KILN_IMPL_UNARY             a->src[0], a->dst[0]
#define ARGS_KILN_IMPL_UNARY_MASKED      a->src[0], a->dst[0], a->mask
#define ARGS_KILN_IMPL_TOTAL             a->src[0], a->dst[0], a->workspace
#define ARGS_KILN_IMPL_TOTAL_MASKED      a->src[0], a->dst[0], a->mask, a->workspace
#define ARGS_KILN_IMPL_DIFFERENCE        a->src[0], a->src[1], a->dst[0], a->workspace
#define ARGS_KILN_IMPL_DIFFERENCE_MASKED a->src[0], a->src[1], a->dst[0], a->mask, a->workspace
#define ARGS_KILN_IMPL_TWO_VALUES        a->src[0], a->dst[0], a->dst[1], a->workspace
#define ARGS_KILN_IMPL_TWO_VALUES_MASKED a->src[0], a->dst[0], a->dst[1], a->mask, a->workspace
#define ARGS_KILN_IMPL_LOCATED           a->src[0], a->dst[0], a->dst[1], a->dst[2], a->dst[3], a->workspace
#define ARGS_KILN_IMPL_LOCATED_MASKED    a->src[0], a->dst[0], a->dst[1], a->dst[2], a->dst[3], a->mask, a->workspace
#define ARGS_KILN_IMPL_TO_NORM           a->src[0], a->numbers[0], a->dst[0], a->workspace
#define ARGS_KILN_IMPL_TO_NORM_MASKED    a->src[0], a->numbers[0], a->dst[0], a->mask, a->workspace
#define ARGS_KILN_IMPL_TO_RANGE          a->src[0], a->numbers[0], a->numbers[1], a->dst[0], a->workspace
#define ARGS_KILN_IMPL_TO_RANGE_MASKED   a->src[0], a->numbers[0], a->numbers[1], a->dst[0], a->mask, a->workspace
#define ARGS_KILN_IMPL_WINDOWED          a->src[0], a->src[1], a->width, a->height, a->dst[0]

/* Beside every stamp of one type, X(op, type, second type) for these. */
#define SOME_PAIRS(X, type, total, other)                                                             \
    X(row_sum, type, total) X(col_sum, type, total) X(row_mean, type, other) X(col_mean, type, other) \
    X(normalize_min_max, type, other) X(normalize_l2_masked, type, other)                             \
    X(integral, type, double) X(integral_sqr, type, double)
#define INTEGER_PAIRS(X, type, total, other) \
    SOME_PAIRS(X, type, total, other) X(integral, type, int)
#define PAIRS_uchar(X)  INTEGER_PAIRS(X, uchar, int, float) X(integral_sqr, uchar, int) X(normalize_max, uchar, float)
#define PAIRS_schar(X)  INTEGER_PAIRS(X, schar, short, double) X(integral_sqr, schar, int)
#define PAIRS_ushort(X) INTEGER_PAIRS(X, ushort, int, uchar)
#define PAIRS_short(X)  INTEGER_PAIRS(X, short, float, int)
#define PAIRS_int(X)    INTEGER_PAIRS(X, int, double, float) X(rect_std_dev, int, int)
#define PAIRS_float(X)  SOME_PAIRS(X, float, double, uchar)
#define PAIRS_double(X) SOME_PAIRS(X, double, float, short)

#define FORM(op) KILN_IMPL_OP_##op(KILN_IMPL_ROW_FORM)
#define WRAP(op, launcher)                                  \
    static kiln_status run_##launcher(const reduce_args *a) \
    { return launcher(KILN_IMPL_JOIN(ARGS_, FORM(op)), a->stream); }
#define ENTRY(op, text, type, to, launcher)                                 \
    {#op, text, KILN_IMPL_TYPE_##type, KILN_IMPL_TYPE_##to, run_##launcher, \
     KILN_IMPL_IF(KILN_IMPL_JOIN(FORM(op), _SIZED), launcher##_workspace_size, NULL), R_sum, false},

#define IF_TAKEN(X, op, type) IF_IN_SET(X, op, type)
#define IF_IN_SET(X, op, type) KILN_IMPL_IF(KILN_IMPL_TYPES_OF(_##op, _##type##_), X, KILN_IMPL_NOTHING)(op, type)
#define STAMP_ONE(op, type) KILN_DEFINE(op, type) WRAP(op, kiln_##op##_##type)
#define STAMP_TWO(op, type, to) KILN_DEFINE(op, type, to) WRAP(op, kiln_##op##_##type##_##to)
#define ENTRY_ONE(op, type) ENTRY(op, #type, type, type, kiln_##op##_##type)
#define ENTRY_TWO(op, type, to) ENTRY(op, #type "_" #to, type, to, kiln_##op##_##type##_##to)
#define STAMP(op) IF_TAKEN(STAMP_ONE, op, STAMP_TYPE)
#define ROW(op) IF_TAKEN(ENTRY_ONE, op, STAMP_TYPE)
#define PAIRS KILN_IMPL_JOIN(PAIRS_, STAMP_TYPE)
#define TABLE KILN_IMPL_JOIN(reduce_ops_, STAMP_TYPE)

#ifndef NO_STAMPS
KILN_IMPL_EACH_REDUCTION(STAMP)
PAIRS(STAMP_TWO)
#endif

KILN_IMPL_EXTERN const reduce_op TABLE[];
const reduce_op TABLE[] = {
#ifndef NO_STAMPS
    KILN_IMPL_EACH_REDUCTION(ROW) PAIRS(ENTRY_TWO)
#endif
    {NULL, NULL, KILN_UCHAR, KILN_UCHAR, NULL, NULL, R_sum, false}};
/* clang-format on */
