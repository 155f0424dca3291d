/* Stamps of a user's functions, as a plain C file sees them. Their launches are cut into small slices. */
#ifndef USER_MAPS_H
#define USER_MAPS_H

#include <stdlib.h>

#include <kiln/kiln.h>

typedef struct {
    int limit;
} motion;

KILN_FN uint8_t moved(uint8_t before, uint8_t now, const motion *m)
{
    return abs(now - before) > m->limit ? 255 : 0;
}

KILN_FN void to_planes(kiln_uchar3 pixel, float *first, float *second, float *third)
{
    *first = pixel.v[0];
    *second = pixel.v[1];
    *third = pixel.v[2];
}

KILN_FN void backwards(uint8_t a, kiln_half b, int32_t c, double d, double *w, int32_t *x, kiln_half *y, uint8_t *z)
{
    *w = d;
    *x = c;
    *y = b;
    *z = a;
}

KILN_FN kiln_uchar4 add_alpha(kiln_uchar3 colour, uint8_t alpha)
{
    const kiln_uchar4 pixel = {{colour.v[2], colour.v[1], colour.v[0], alpha}};
    return pixel;
}

KILN_FN void drop_alpha(kiln_uchar4 pixel, kiln_uchar3 *colour, kiln_double2 *alpha)
{
    for (int i = 0; i < 3; i++)
        colour->v[i] = pixel.v[2 - i];
    alpha->v[0] = alpha->v[1] = pixel.v[3];
}

KILN_FN kiln_short3 widen(kiln_schar3 pixel)
{
    const kiln_short3 wide = {{pixel.v[0], pixel.v[1], pixel.v[2]}};
    return wide;
}

KILN_FN kiln_int3 place_of_pixel(kiln_place at, const int *bias)
{
    const kiln_int3 place = {{(int32_t)at.x + *bias, (int32_t)at.y, (int32_t)at.image}};
    return place;
}

KILN_FN int16_t add_place(int16_t value, kiln_place at)
{
    return (int16_t)(value ^ (at.x + 3 * at.y + 100 * at.image + 1000 * (int64_t)at.channel));
}

KILN_FN uint8_t mirrored(kiln_place at, const kiln_mat *source)
{
    return ((const uint8_t *)kiln_mat_at(source, source->cols - 1 - at.x, at.y))[at.channel];
}

/* Each input is saturated to the destinations' types in turn. */
#define SATURATE_ALL(name, c_type)                                                                              \
    KILN_FN void name(c_type value, kiln_uchar2 *bytes, kiln_ushort2 *shorts, int32_t *whole, kiln_half *small) \
    {                                                                                                           \
        bytes->v[0] = KILN_SATURATE(uchar, value);                                                              \
        bytes->v[1] = (uint8_t)KILN_SATURATE(schar, value);                                                     \
        shorts->v[0] = KILN_SATURATE(ushort, value);                                                            \
        shorts->v[1] = (uint16_t)KILN_SATURATE(short, value);                                                   \
        *whole = KILN_SATURATE(int, value);                                                                     \
        *small = KILN_SATURATE(half, value);                                                                    \
    }
SATURATE_ALL(saturate_int, int32_t)
SATURATE_ALL(saturate_float, float)
SATURATE_ALL(saturate_double, double)

/* clang-format off */
#define USER_MAPS(X)                                                                                        \
    X(motion_mask, moved, motion, (uchar, uchar), uchar)                                                    \
    X(motion_mask_masked, moved, motion, (uchar, uchar), uchar, masked)                                     \
    X(split_to_floats, to_planes, void, (uchar3), (float, float, float))                                    \
    X(split_to_floats_masked, to_planes, void, (uchar3), (float, float, float), masked)                     \
    X(split_batch, to_planes, void, (uchar3), (float, float, float), batched)                               \
    X(reverse_four, backwards, void, (uchar, half, int, double), (double, int, half, uchar))                \
    X(reverse_four_masked, backwards, void, (uchar, half, int, double), (double, int, half, uchar), masked) \
    X(with_alpha, add_alpha, void, (uchar3, uchar), uchar4)                                                 \
    X(without_alpha, drop_alpha, void, uchar4, (uchar3, double2))                                           \
    X(widen_masked, widen, void, (schar3), short3, masked)                                                  \
    X(write_places, place_of_pixel, int, (), int3, placed, batched)                                         \
    X(add_places, add_place, void, (short), short, batched, masked, placed)                                 \
    X(gather_mirrored, mirrored, kiln_mat, (), uchar, placed)                                               \
    X(saturate_ints, saturate_int, void, (int), (uchar2, ushort2, int, half))                               \
    X(saturate_floats, saturate_float, void, (float), (uchar2, ushort2, int, half))                         \
    X(saturate_doubles, saturate_double, void, (double), (uchar2, ushort2, int, half))
/* clang-format on */
USER_MAPS(KILN_DECLARE_MAP)

#endif
