/* The stamps that kiln-bench-filter times. */
#ifndef FILTER_STAMPS_H
#define FILTER_STAMPS_H

#include <kiln/filter.h>

/* clang-format off */
#define BOTH(X, op) X(op, uchar) X(op, float)
#define FILTER_STAMPS(X)                                                                                    \
    BOTH(X, gaussian) BOTH(X, box) X(box_std_dev, uchar, float) X(sobel, uchar, short) X(sobel, float)      \
    X(sobel_xy, uchar, short) X(laplacian, uchar, short) BOTH(X, filter) BOTH(X, pyr_down) X(pyr_up, uchar) \
    BOTH(X, erode) X(open, uchar) X(erode_element, uchar) BOTH(X, median) BOTH(X, bilateral)                \
    X(adaptive_threshold_mean, uchar) X(adaptive_threshold_gaussian, uchar)
#define USER_STAMP(X) X(own_magnitude, magnitude_at, void, (uchar), uchar, 3, 3)

FILTER_STAMPS(KILN_DECLARE)
USER_STAMP(KILN_DECLARE_STENCIL)
/* clang-format on */

#endif
