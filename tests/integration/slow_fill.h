#ifndef SLOW_FILL_H
#define SLOW_FILL_H

#include <kiln/kiln.h>

/* A user's kernel that idles for a millisecond, and then fills a one-channel uchar view. */
KILN_IMPL_EXTERN void slow_fill(kiln_mat m, uint8_t value, kiln_stream stream);

/* A user's ordinary kernel, that scrambles one dense uchar view into another of its size. */
KILN_IMPL_EXTERN void stir(kiln_mat src, kiln_mat dst, kiln_stream stream);

#endif
