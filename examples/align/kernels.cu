#include "corners.h"

KILN_FN float harris(kiln_window_uchar w)
{
    float xx = 0, xy = 0, yy = 0;
    for (int y = -2; y <= 2; y++) {
        for (int x = -2; x <= 2; x++) {
            const float dx = (float)(KILN_AT(w, x + 1, y) - KILN_AT(w, x - 1, y));
            const float dy = (float)(KILN_AT(w, x, y + 1) - KILN_AT(w, x, y - 1));
            xx += dx * dx, xy += dx * dy, yy += dy * dy;
        }
    }
    return xx * yy - xy * xy - (xx + yy) * (xx + yy) / 20;
}

KILN_FN uint8_t is_peak(kiln_window_float w, const float *least)
{
    bool peak = KILN_AT(w, 0, 0) > *least;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++)
            peak &= KILN_AT(w, x, y) <= KILN_AT(w, 0, 0);
    return peak ? 255 : 0;
}

/* Element at.x of feature at.y. The patch is taken less its centre, so that brightness doesn't matter. */
KILN_FN float feature_element(kiln_sampler_uchar gray, kiln_sampler_int places, kiln_place at)
{
    const float x = (float)kiln_sample_nearest_int(places, 0, (float)at.y),
                y = (float)kiln_sample_nearest_int(places, 1, (float)at.y);
    if (at.x < 2)
        return at.x == 0 ? x : y;
    const int column = (int)(at.x - 2) % PATCH, row = (int)(at.x - 2) / PATCH;
    return (float)(kiln_sample_nearest_uchar(gray, x + (float)(4 * column - 14), y + (float)(4 * row - 14)) -
                   kiln_sample_nearest_uchar(gray, x, y));
}

ALIGN_KERNELS(KILN_EXPORT)
ALIGN_STENCILS(KILN_EXPORT_STENCIL)
ALIGN_MAPS(KILN_EXPORT_MAP)
