/* A shared library for peers.py. */
#include <kiln/elementwise.h>
#include <kiln/reduce.h>

#include "peer_memory.h"

KILN_EXPORT(accumulate_weighted, uchar, float)
KILN_EXPORT(blend, uchar)
KILN_EXPORT(blend_alpha, uchar)
KILN_EXPORT(arg_max, float, int)
KILN_EXPORT(arg_min_planes, float, int)
KILN_EXPORT(bounding_box, uchar)
KILN_EXPORT(find_nonzero, uchar)
KILN_EXPORT(threshold_otsu, uchar)
KILN_EXPORT(equalize_histogram, uchar)
