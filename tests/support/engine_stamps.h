/* Launchers that drive the element-wise engine in shapes that no built-in operation has, in tiny launches. */
#ifndef ENGINE_STAMPS_H
#define ENGINE_STAMPS_H

#include <kiln/kiln.h>

/* Three-channel bytes to three float planes, under a mask if there is one. */
KILN_IMPL_EXTERN kiln_status split_to_floats(kiln_mat src, const kiln_mat *planes, const kiln_mat *mask);

/* Sources of uchar, short, int and double. Destination i is source 3 - i. */
KILN_IMPL_EXTERN kiln_status reverse_four(const kiln_mat *src, const kiln_mat *dst);

/* Three-channel bytes to four-channel ones, and back, in reverse order. The fourth channel is 255. */
KILN_IMPL_EXTERN kiln_status widen_pixels(kiln_mat src, kiln_mat dst);
KILN_IMPL_EXTERN kiln_status narrow_pixels(kiln_mat src, kiln_mat dst);

/* Writes (x + bias, y, image) to each three-channel int pixel of a batch. */
KILN_IMPL_EXTERN kiln_status write_places(int bias, kiln_mat dst, size_t images, size_t stride);

KILN_IMPL_EXTERN kiln_status sliced_xor(kiln_mat a, kiln_scalar scalar, kiln_mat dst, kiln_mat mask);

#endif
