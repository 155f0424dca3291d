/* Histograms of bytes, and Otsu's threshold of one. */
#ifndef KILN_IMPL_OPS_HISTOGRAM_H
#define KILN_IMPL_OPS_HISTOGRAM_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_histogram(X)        X(UNSIGNED_BYTE, HISTOGRAM, HISTOGRAM, none, NONE)
#define KILN_IMPL_OP_histogram_masked(X) X(UNSIGNED_BYTE, HISTOGRAM_MASKED, HISTOGRAM, none, NONE)
#define KILN_IMPL_OP_otsu(X)             X(DOUBLE_ONLY, OTSU, OTSU, otsu, NONE)

#define KILN_IMPL_HISTOGRAM_OPS(X) \
    X(histogram) X(histogram_masked) X(otsu)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/reduce/otsu.h"
#endif

#if KILN_IMPL_DEVICE_PASS
/* a * b - c * d, with no cancellation between the rounded products. */
KILN_IMPL_DEVICE double kiln_impl_cross_difference(double a, double b, double c, double d)
{
    const double product = c * d;
    return fma(a, b, -product) + fma(-c, d, product);
}

/* The variance between two classes, times the square of their joint size. */
KILN_IMPL_DEVICE double kiln_impl_op_otsu(double count, double sum, double all_count, double all_sum)
{
    const double gap = kiln_impl_cross_difference(all_count, sum, count, all_sum), pairs = count * (all_count - count);
    return pairs > 0 ? gap * gap / pairs : 0;
}
#endif

#endif
