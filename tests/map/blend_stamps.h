/* The tested blends. */
#ifndef BLEND_STAMPS_H
#define BLEND_STAMPS_H

#include <kiln/elementwise.h>

/* clang-format off */
#define WEIGHTED_STAMPS(X) \
    X(blend, uchar, uchar) X(blend, uchar, float) X(blend, short, uchar) X(blend, float, float) X(blend, double, uchar)
#define ALPHA_STAMPS(X) X(blend_alpha, uchar) X(blend_alpha, ushort) X(blend_alpha, float)
#define ACCUMULATE_STAMPS(X)                                                                                        \
    X(accumulate_weighted, uchar, float) X(accumulate_weighted, schar, float) X(accumulate_weighted, ushort, float) \
    X(accumulate_weighted, short, double) X(accumulate_weighted, int, float) X(accumulate_weighted, float, float)   \
    X(accumulate_weighted, double, float)
#define MASKED_STAMPS(X) X(accumulate_weighted_masked, uchar, float) X(accumulate_weighted_masked, float, double)
#define BLEND_STAMPS(X) WEIGHTED_STAMPS(X) ALPHA_STAMPS(X) ACCUMULATE_STAMPS(X) MASKED_STAMPS(X)
#define BATCHED_BLEND_STAMPS(X) X(blend_alpha, uchar) X(accumulate_weighted, uchar, float)

BLEND_STAMPS(KILN_DECLARE)
BATCHED_BLEND_STAMPS(KILN_DECLARE_BATCHED)
/* clang-format on */

#endif
