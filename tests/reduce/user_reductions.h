/* Functions of a user's, reduced in each way. The tests call them directly for the right values. */
#ifndef USER_REDUCTIONS_H
#define USER_REDUCTIONS_H

#include "../map/user_maps.h"

KILN_FN kiln_int3 colour_gaps(kiln_uchar3 a, kiln_uchar3 b)
{
    const kiln_int3 gaps = {{a.v[0] - b.v[0], (a.v[1] - b.v[1]) * (1 << 23), a.v[2] * b.v[2]}};
    return gaps;
}

KILN_FN double four_terms(uint8_t a, int16_t b, int32_t c, uint16_t d)
{
    return (double)a * b + c - d;
}

KILN_FN kiln_short2 byte_and_channel(int8_t a, kiln_place at)
{
    const kiln_short2 pair = {{a, (int16_t)(at.channel + at.x % 1000 - at.y % 1000)}};
    return pair;
}

KILN_FN float widened(kiln_half a)
{
    return kiln_half_value(a);
}

/* A box is its least x and y, then its greatest. */
KILN_FN kiln_int4 no_box(void)
{
    const kiln_int4 box = {{INT32_MAX, INT32_MAX, -1, -1}};
    return box;
}

KILN_FN kiln_int4 box_if_bright(uint8_t a, kiln_place at, const motion *m)
{
    const kiln_int4 box = {{(int)at.x, (int)at.y, (int)at.x, (int)at.y}};
    return a > m->limit + at.image % 3 ? box : no_box();
}

KILN_FN kiln_int4 box_around(kiln_int4 a, kiln_int4 b)
{
    for (int i = 0; i < 4; i++)
        a.v[i] = (i < 2 ? a.v[i] < b.v[i] : a.v[i] > b.v[i]) ? a.v[i] : b.v[i];
    return a;
}

KILN_FN uint8_t itself(uint8_t a)
{
    return a;
}

KILN_FN uint8_t byte_product(uint8_t a, uint8_t b)
{
    return (uint8_t)((a | 1) * (b | 1));
}

KILN_FN uint8_t byte_one(void)
{
    return 1;
}

/* A result of an earlier call, which never leaves the device. */
typedef struct {
    const double *level;
} earlier;

KILN_FN uint8_t above_level(uint8_t a, const earlier *e)
{
    return a > *e->level ? 255 : 0;
}

/* clang-format off */
#define USER_REDUCTIONS(X)                                                                     \
    X(count_moved, moved, motion, (uchar, uchar), uchar, count, masked)                        \
    X(sum_gaps, colour_gaps, void, (uchar3, uchar3), int3, sum, batched, masked)               \
    X(sum_four, four_terms, void, (uchar, short, int, ushort), double, sum)                    \
    X(least_pair, byte_and_channel, void, (schar), short2, min, placed)                        \
    X(greatest_half, widened, void, (half), float, max)                                        \
    X(bright_box, box_if_bright, motion, (uchar), int4, (box_around, no_box), placed, batched) \
    X(odd_product, itself, void, (uchar), uchar, (byte_product, byte_one))                     \
    X(count_above, above_level, earlier, (uchar), uchar, count)
/* clang-format on */

USER_REDUCTIONS(KILN_DECLARE_REDUCE)
KILN_DECLARE_MAP(mark_above, above_level, earlier, (uchar), uchar)

/* Built-in stamps whose launches take as few items as the ones above. */
#define SLICED_REDUCTIONS(X)     \
    X(min_max_loc_masked, short) \
    X(mean_std_dev, short)       \
    X(row_sum, short)            \
    X(col_max, short)            \
    X(histogram, uchar)
SLICED_REDUCTIONS(KILN_DECLARE)

#endif
