/* The kernels that this example uses. Its C files see the prototypes, and kernels.cu holds the code. */
#ifndef KERNELS_H
#define KERNELS_H

#include <kiln/kiln.h>

/* clang-format off */
#define KERNELS(X) \
    X(cmp_lt, uchar) X(cmp_ne, uchar) X(cmp_ge_scalar, uchar) X(bit_and, uchar) \
    X(copy, uchar) X(copy_masked, uchar) X(set_masked, uchar) X(transpose, uchar)

KERNELS(KILN_DECLARE)
/* clang-format on */

#endif
