/* A BGR byte image into the red, green and blue planes of a float tensor, each with mean 0 and deviation 1. */
#ifndef NORMALISE_H
#define NORMALISE_H

#include <kiln/kiln.h>

/* For red, green and blue: value = byte * scale + offset. */
typedef struct {
    float scale[3], offset[3];
} levels;

/* The mean and deviation are for bytes scaled to 0..1. */
KILN_FN levels levels_for(const float *mean, const float *deviation)
{
    levels l;
    for (int i = 0; i < 3; i++) {
        l.scale[i] = 1 / (255 * deviation[i]);
        l.offset[i] = -mean[i] / deviation[i];
    }
    return l;
}

KILN_FN void normalise_pixel(kiln_uchar3 bgr, const levels *l, float *red, float *green, float *blue)
{
    *red = (float)bgr.v[2] * l->scale[0] + l->offset[0];
    *green = (float)bgr.v[1] * l->scale[1] + l->offset[1];
    *blue = (float)bgr.v[0] * l->scale[2] + l->offset[2];
}

/* normalise(image, levels, red, green, blue, stream) */
KILN_DEFINE_MAP(normalise, normalise_pixel, levels, (uchar3), (float, float, float))

/* The tensor is dense, with its three planes one below the other. */
static inline kiln_status image_to_tensor(kiln_mat image, levels l, float *tensor, kiln_stream stream)
{
    kiln_mat planes[3];
    for (int i = 0; i < 3; i++)
        planes[i] = kiln_mat_wrap(tensor + i * image.rows * image.cols, image.rows, image.cols, 1, KILN_FLOAT, 0);
    return normalise(image, l, planes[0], planes[1], planes[2], stream);
}

#endif
