/* The tested stamps that give channels' numbers, places or levels. */
#ifndef LOCATING_STAMPS_H
#define LOCATING_STAMPS_H

#include <kiln/reduce.h>

/* clang-format off */
#define ARG_STAMPS(X, max, min)                                                                          \
    X(max, uchar, uchar) X(min, schar, int) X(max, ushort, ushort) X(min, short, uchar) X(min, int, int) \
    X(max, float, uchar) X(min, float, int) X(min, double, ushort) X(max, half, uchar) X(max, bfloat16, int)
#define FIND_STAMPS(X) \
    X(find_nonzero, uchar) X(find_nonzero, short) X(find_nonzero, int) X(find_nonzero, float) X(find_nonzero, double)
#define LOCATING_STAMPS(X)                                                                       \
    ARG_STAMPS(X, arg_max, arg_min) ARG_STAMPS(X, arg_max_planes, arg_min_planes) FIND_STAMPS(X) \
    X(bounding_box, uchar) X(threshold_otsu, uchar) X(threshold_otsu_inv, uchar) X(equalize_histogram, uchar)
#define BATCHED_LOCATING_STAMPS(X) X(arg_max, float, uchar) X(arg_max_planes, float, uchar) X(bounding_box, uchar)

LOCATING_STAMPS(KILN_DECLARE)
BATCHED_LOCATING_STAMPS(KILN_DECLARE_BATCHED)
/* clang-format on */

#endif
