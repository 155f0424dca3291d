#include "sample_stamps.h"

KILN_FN kiln_uchar3 own_affine_pixel(kiln_sampler_uchar3 frame, kiln_place at, const affine_map *a)
{
    const float x = (float)(int)at.x, y = (float)(int)at.y;
    return kiln_sample_linear_uchar3(frame, a->m[0][0] * x + a->m[0][1] * y + a->m[0][2],
                                     a->m[1][0] * x + a->m[1][1] * y + a->m[1][2]);
}

RESIZE_STAMPS(KILN_EXPORT)
WARP_STAMPS(KILN_EXPORT)
OTHER_STAMPS(KILN_EXPORT)
USER_STAMP(KILN_EXPORT_MAP)
