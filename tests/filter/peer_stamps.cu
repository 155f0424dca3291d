/* A shared library for peers.py. */
#include <kiln/filter.h>

#include "peer_memory.h"

KILN_IMPL_EXTERN void draw_element(uint8_t *element, int width, int height, bool ellipse);

void draw_element(uint8_t *element, int width, int height, bool ellipse)
{
    (void)(ellipse ? kiln_element_ellipse : kiln_element_cross)(element, width, height);
}

/* clang-format off */
#define BYTES(op) KILN_EXPORT(op, uchar)
#define BOTH(op) BYTES(op) KILN_EXPORT(op, float)
#define TO_SHORTS(op) KILN_EXPORT(op, uchar, short)
BOTH(gaussian) BYTES(box) BOTH(filter) BYTES(filter_separable) TO_SHORTS(sobel) TO_SHORTS(scharr) TO_SHORTS(laplacian)
BYTES(pyr_down) BYTES(pyr_up) BYTES(erode) BYTES(dilate) BYTES(open) BYTES(close) BYTES(erode_element)
BYTES(close_element) BYTES(median) BYTES(bilateral) BYTES(adaptive_threshold_mean) BYTES(adaptive_threshold_mean_inv)
BYTES(adaptive_threshold_gaussian)
    /* clang-format on */
