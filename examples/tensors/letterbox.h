/* Crops of a BGR frame into one batch of square RGB tensors in half precision, with values from 0 to 1. Each crop is
 * resized bilinearly to fit, keeps its proportions, and is centred between grey bars. */
#ifndef LETTERBOX_H
#define LETTERBOX_H

#include <kiln/sample.h>

enum { CROPS = 32, BAR_GREY = 114 };

KILN_DEFINE(to_tensor_linear, half)

/* The tensor is dense, of CROPS x 3 x side x side. */
static inline kiln_status crops_to_tensor(kiln_mat frame, const kiln_rect *crops, int side, kiln_half *tensor,
                                          kiln_stream stream)
{
    const kiln_tensor_format format =
        kiln_tensor_format_of(KILN_RGB, kiln_scalar_all(0), kiln_scalar_all(255), BAR_GREY);
    kiln_frame frames[CROPS];
    for (int i = 0; i < CROPS; i++) {
        frames[i] = kiln_frame_of(KILN_BGR, frame);
        frames[i].crop = crops[i];
        frames[i].place = kiln_place_fitted(crops[i], KILN_LETTERBOX, side, side);
    }
    return kiln_to_tensor_linear_half(frames, CROPS, format, kiln_nchw(tensor, CROPS, 3, side, side, KILN_HALF),
                                      stream);
}

#endif
