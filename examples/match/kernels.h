/* The kernels that the match example uses. kernels.cu stamps them, and the C files see only their prototypes. */
#ifndef MATCH_KERNELS_H
#define MATCH_KERNELS_H

#include <kiln/kiln.h>

#define KERNELS(X)           \
    X(knn_hamming, uchar)    \
    X(knn_l2, uchar)         \
    X(knn_l2, float)         \
    X(knn_l2, half)          \
    X(knn_l2sqr, half)       \
    X(convert, float, half)  \
    X(knn_l2sqr, uchar)      \
    X(knn_l2sqr, float)      \
    X(knn_merge, float)      \
    X(knn_merge_sqrt, float) \
    X(match_filter, float)
KERNELS(KILN_DECLARE)

#endif
