#include "sample_stamps.h"

KILN_FN kiln_uchar3 bgr_at(kiln_sampler_uchar3 frame, kiln_float2 at)
{
    return kiln_sample_linear_uchar3(frame, at.v[0], at.v[1]);
}

KILN_FN void floats_at(kiln_float2 at, kiln_sampler_float depth, kiln_sampler_short2 flow, float *linear,
                       kiln_short2 *nearest)
{
    *linear = kiln_sample_linear_float(depth, at.v[0], at.v[1]);
    *nearest = kiln_sample_nearest_short2(flow, at.v[0], at.v[1]);
}

KILN_FN uint8_t mirrored(kiln_sampler_uchar gray, kiln_place at, const int *shift)
{
    return kiln_sample_nearest_uchar(gray, (double)(gray.cols - 1 - at.x + *shift), (double)(gray.rows - 1 - at.y));
}

SAMPLER_STAMPS(KILN_EXPORT_MAP)
