#include "user_stencils.h"

KILN_FN uint8_t is_peak(kiln_window_float w, const float *least)
{
    bool peak = KILN_AT(w, 0, 0) > *least;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            peak &= KILN_AT(w, dx, dy) <= KILN_AT(w, 0, 0);
    return peak ? 255 : 0;
}

KILN_FN uint8_t hash_window(kiln_window_uchar w)
{
    int hash = 0;
    for (int n = 0; n < w.width * w.height; n++)
        hash += (2 * n + 1) * KILN_AT(w, n % 3 - 1, n / 3 - 1);
    return (uint8_t)hash;
}

KILN_FN void blur_and_compare(kiln_window_uchar frame, float background, const motion *m, uint8_t *moved,
                              float *updated)
{
    int sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum += KILN_AT(frame, dx, dy);
    *moved = fabsf((float)sum - background) > m->limit ? 255 : 0;
    *updated = fmaf(m->rate, (float)sum - background, background);
}

KILN_FN void shifted(kiln_window_uchar3 w, kiln_place at, const offset *by, kiln_uchar3 *pixel, kiln_int3 *place)
{
    *pixel = KILN_AT(w, by->dx, by->dy);
    place->v[0] = (int32_t)at.x;
    place->v[1] = (int32_t)at.y;
    place->v[2] = (int32_t)at.image;
}

KILN_FN kiln_double4 corners(kiln_window_double4 a, kiln_short2 b, kiln_window_double4 c, kiln_window_double4 d)
{
    kiln_double4 sum;
    for (int k = 0; k < 4; k++)
        sum.v[k] = KILN_AT(a, -7, -7).v[k] + b.v[k % 2] + KILN_AT(c, 7, 7).v[k] + KILN_AT(d, 7, -7).v[k];
    return sum;
}

USER_STENCILS(KILN_EXPORT_STENCIL)
KILN_EXPORT(gaussian, uchar)
KILN_EXPORT(open, uchar)
