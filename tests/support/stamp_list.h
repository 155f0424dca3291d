/* The stamps that are tested: every operation with each type that it takes alone, and these pairs of types.
 *
 * Conversions, tables and the four basic operations have every pair. Their other forms have one for each source type.
 */
#ifndef STAMP_LIST_H
#define STAMP_LIST_H

#include <kiln/kiln.h>

/* clang-format off */
#define IMAGE_OPS(X) KILN_IMPL_ELEMENTWISE_OPS(X) KILN_IMPL_LAYOUT_OPS(X)

/* X(op, type), or X(op, type, to), for the operation's stamps from one source type. */
#define ALONE(X, op, type) KILN_IMPL_IF_TYPE(_##op, _##type, X, KILN_IMPL_NOTHING)(op, type)
#define PAIRED(X, op, type)                                                                               \
    KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_SET_OF(_##op)(KILN_IMPL_SOURCE_CLASS), _##type##_), PICK_PAIRS, \
                 KILN_IMPL_NOTHING)(X, op, type)
#define PICK_PAIRS(X, op, type) \
    KILN_IMPL_IF(PAIRS_##op(KILN_IMPL_FOUND), PAIRS_##op(KILN_IMPL_ALL), PARTNER)(X, op, type)

#define EACH_TYPE(list, X, op)                                                                    \
    list(X, op, uchar) list(X, op, schar) list(X, op, ushort) list(X, op, short) list(X, op, int) \
    list(X, op, float) list(X, op, double) list(X, op, half) list(X, op, bfloat16)

#define PAIRS_add(X) X(OTHERS)
#define PAIRS_subtract(X) X(OTHERS)
#define PAIRS_multiply(X) X(OTHERS)
#define PAIRS_divide(X) X(OTHERS)
#define PAIRS_convert(X) X(ALL_TYPES)
#define PAIRS_convert_scaled(X) X(ALL_TYPES)
#define PAIRS_lut(X) X(ALL_TYPES)

#define ALL_TYPES(X, op, t)                                                                        \
    X(op, t, uchar) X(op, t, schar) X(op, t, ushort) X(op, t, short) X(op, t, int) X(op, t, float) \
    X(op, t, double) X(op, t, half) X(op, t, bfloat16)
#define OTHERS(X, op, type) KILN_IMPL_CALL_WITH(SIX, X, op, type, OTHERS_##type)
#define PARTNER(X, op, type) KILN_IMPL_CALL_WITH(FIRST_OF_SIX, X, op, type, OTHERS_##type)
#define SIX(X, op, t, a, b, c, d, e, f) X(op, t, a) X(op, t, b) X(op, t, c) X(op, t, d) X(op, t, e) X(op, t, f)
#define FIRST_OF_SIX(X, op, t, a, ...) X(op, t, a)
#define OTHERS_uchar  float, schar, ushort, short, int, double
#define OTHERS_schar  ushort, uchar, short, int, float, double
#define OTHERS_ushort int, uchar, schar, short, float, double
#define OTHERS_short  uchar, schar, ushort, int, float, double
#define OTHERS_int    float, uchar, schar, ushort, short, double
#define OTHERS_float  short, uchar, schar, ushort, int, double
#define OTHERS_double float, uchar, schar, ushort, short, int
/* clang-format on */

#endif
