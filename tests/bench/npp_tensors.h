/* The work of the tensor examples, in separate NPP calls. */
#ifndef NPP_TENSORS_H
#define NPP_TENSORS_H

#include "bench.h"

/* Bytes of scratch memory that either needs for each pixel of its result. */
enum { NPP_SCRATCH = 3 + 2 * 3 * 4 };

/* The levels are for red, green and blue. Splitting first moves fewer bytes, in more calls. */
KILN_IMPL_EXTERN bool npp_normalise(kiln_mat image, const float *scale, const float *offset, float *tensor,
                                    char *scratch, bool split_first);

/* For each crop, `boxes` has x, y, width and height in the frame, then the same in the tensor. The steps that don't
 * depend on the crop are done for `together` crops at once. */
KILN_IMPL_EXTERN bool npp_letterbox(kiln_mat frame, const int *boxes, int crops, int side, int grey, kiln_half *tensor,
                                    char *scratch, int together);

#endif
