/* The stamps that kiln-bench-steps times, beside those of the motion example. */
#ifndef STEP_STAMPS_H
#define STEP_STAMPS_H

#include "detector.h"

typedef struct {
    uint8_t entries[256];
} byte_table;

/* As large as a table, but every thread reads all of it. */
typedef struct {
    float terms[32];
} polynomial;

/* clang-format off */
#define STEP_STAMPS(X)                                                                                              \
    X(blend, uchar) X(blend, float) X(blend_alpha, uchar) X(accumulate_weighted, uchar, float)                      \
    X(arg_max, float, uchar) X(arg_max, half, uchar) X(arg_max_planes, float, uchar) X(arg_max_planes, half, uchar) \
    X(find_nonzero, uchar) X(threshold_otsu, uchar) X(equalize_histogram, uchar)                                    \
    X(transpose, uchar) X(divide_scaled, uchar) X(split, uchar) X(merge, uchar)
#define USER_STEPS(X) X(by_table, look_up, byte_table, (uchar), uchar) X(by_polynomial, evaluate, polynomial, (float), float)

STEP_STAMPS(KILN_DECLARE)
USER_STEPS(KILN_DECLARE_MAP)
/* clang-format on */

#endif
