/* The kernels that this example uses. Its C files see the prototypes, and kernels.cu holds the code. */
#ifndef KERNELS_H
#define KERNELS_H

#include <kiln/kiln.h>

/* clang-format off */
#define PICTURE_KERNELS(X, ...)                                                                      \
    X(cmp_lt, __VA_ARGS__) X(cmp_ne, __VA_ARGS__) X(cmp_ge_scalar, __VA_ARGS__) X(copy, __VA_ARGS__) \
    X(copy_masked, __VA_ARGS__) X(set_masked, __VA_ARGS__) X(transpose, __VA_ARGS__)
#define KERNELS(X) PICTURE_KERNELS(X, uchar) PICTURE_KERNELS(X, ushort) X(bit_and, uchar)

KERNELS(KILN_DECLARE)
PICTURE_KERNELS(KILN_DISPATCH, uchar, ushort) /* kiln_cmp_lt() and the others, for either type */
/* clang-format on */

#endif
