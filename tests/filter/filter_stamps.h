/* The filters that are tested. Each kernel meets every size of element, and every kind of sum. */
#ifndef FILTER_STAMPS_H
#define FILTER_STAMPS_H

#include <kiln/filter.h>

/* clang-format off */
/* X(op, type), and Y(op, type, type). These are batched; a matrix goes through the same kernel. */
#define BLUR_STAMPS(X, Y)                                                                                        \
    X(gaussian, uchar) X(gaussian, ushort) X(gaussian, float) X(gaussian, double) X(box, uchar) X(box, schar)    \
    X(box, ushort) X(box, int) X(box, float) Y(box_std_dev, uchar, float) X(box_std_dev, float)                  \
    Y(box_std_dev, int, double) X(adaptive_threshold_mean, uchar) X(adaptive_threshold_gaussian_inv, uchar)      \
    X(pyr_down, uchar) X(pyr_down, short) X(pyr_down, int) X(pyr_down, float) X(pyr_up, uchar) X(pyr_up, double)
#define WEIGHT_STAMPS(X, Y)                                                                                   \
    X(filter, uchar) X(filter, float) Y(filter, short, double) Y(filter_separable, schar, short)              \
    X(filter_separable, float) Y(sobel, uchar, short) Y(sobel, ushort, int) X(sobel, float) X(sobel, int)     \
    Y(sobel_xy, uchar, float) X(sobel_xy, double) X(scharr, uchar) X(scharr_xy, short) X(laplacian, float)    \
    Y(laplacian, uchar, double) X(bilateral, uchar) X(bilateral, short) X(bilateral, float) X(bilateral, int)
#define RANK_STAMPS(X, Y)                                                                               \
    X(erode, uchar) X(erode, float) X(dilate, schar) X(dilate, ushort) X(dilate, double) X(open, uchar) \
    X(open, int) X(close, short) X(close, float) X(erode_element, uchar) X(dilate_element, uchar)       \
    X(dilate_element, short) X(open_element, double) X(close_element, schar) X(erode_element, float)    \
    X(median, uchar) X(median, schar) X(median, short) X(median, float) X(median, double)
#define ALL_STAMPS(X, Y) BLUR_STAMPS(X, Y) WEIGHT_STAMPS(X, Y) RANK_STAMPS(X, Y)

ALL_STAMPS(KILN_DECLARE_BATCHED, KILN_DECLARE_BATCHED)
/* clang-format on */

#endif
