/* Conversions between colour spaces, pixel by pixel. On integers they have OpenCV's results. */
#ifndef KILN_IMPL_OPS_COLOR_H
#define KILN_IMPL_OPS_COLOR_H

#include "../core/yuv.h"
#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_bgr_to_gray(X)  X(COLORS, UNARY, COLOR, to_gray, BGR_TO_ONE)
#define KILN_IMPL_OP_gray_to_bgr(X)  X(COLORS, UNARY, COLOR, from_gray, ONE_TO_BGR)
#define KILN_IMPL_OP_bgr_to_hsv(X)   X(BYTE_OR_FLOAT, UNARY, COLOR, to_hsv, BGR_TO_THREE)
#define KILN_IMPL_OP_hsv_to_bgr(X)   X(BYTE_OR_FLOAT, UNARY, COLOR, from_hsv, THREE_TO_BGR)
#define KILN_IMPL_OP_bgr_to_ycrcb(X) X(BYTE_OR_FLOAT, UNARY, COLOR, to_ycrcb, BGR_TO_THREE)
#define KILN_IMPL_OP_ycrcb_to_bgr(X) X(BYTE_OR_FLOAT, UNARY, COLOR, from_ycrcb, THREE_TO_BGR)
#define KILN_IMPL_OP_rgb_to_gray(X)  X(COLORS, UNARY, COLOR, to_gray, RGB_TO_ONE)
#define KILN_IMPL_OP_gray_to_rgb(X)  X(COLORS, UNARY, COLOR, from_gray, ONE_TO_BGR)
#define KILN_IMPL_OP_rgb_to_hsv(X)   X(BYTE_OR_FLOAT, UNARY, COLOR, to_hsv, RGB_TO_THREE)
#define KILN_IMPL_OP_hsv_to_rgb(X)   X(BYTE_OR_FLOAT, UNARY, COLOR, from_hsv, THREE_TO_RGB)
#define KILN_IMPL_OP_rgb_to_ycrcb(X) X(BYTE_OR_FLOAT, UNARY, COLOR, to_ycrcb, RGB_TO_THREE)
#define KILN_IMPL_OP_ycrcb_to_rgb(X) X(BYTE_OR_FLOAT, UNARY, COLOR, from_ycrcb, THREE_TO_RGB)
#define KILN_IMPL_OP_bgr_to_rgb(X)   X(COLORS, UNARY, COLOR, same_color, SWAPPED)
#define KILN_IMPL_OP_rgb_to_bgr(X)   X(COLORS, UNARY, COLOR, same_color, SWAPPED)
#define KILN_IMPL_OP_add_alpha(X)    X(COLORS, UNARY, ALPHA, same_color, THREE_TO_FOUR)
#define KILN_IMPL_OP_drop_alpha(X)   X(COLORS, UNARY, ALPHA, same_color, FOUR_TO_THREE)

#define KILN_IMPL_COLOR_SPACE_OPS(X)                                                                         \
    X(bgr_to_gray) X(gray_to_bgr) X(bgr_to_hsv) X(hsv_to_bgr) X(bgr_to_ycrcb) X(ycrcb_to_bgr) X(rgb_to_gray) \
    X(gray_to_rgb) X(rgb_to_hsv) X(hsv_to_rgb) X(rgb_to_ycrcb) X(ycrcb_to_rgb) X(bgr_to_rgb) X(rgb_to_bgr)   \
    X(add_alpha) X(drop_alpha)

/* X(source channels, destination channels, the same two with alpha, whether red and blue swap before the function, and
 * after it). The functions know only BGR. */
#define KILN_IMPL_BGR_TO_ONE(X)    X(3, 1, 4, 1, false, false)
#define KILN_IMPL_RGB_TO_ONE(X)    X(3, 1, 4, 1, true, false)
#define KILN_IMPL_ONE_TO_BGR(X)    X(1, 3, 1, 4, false, false)
#define KILN_IMPL_BGR_TO_THREE(X)  X(3, 3, 4, 3, false, false)
#define KILN_IMPL_RGB_TO_THREE(X)  X(3, 3, 4, 3, true, false)
#define KILN_IMPL_THREE_TO_BGR(X)  X(3, 3, 3, 4, false, false)
#define KILN_IMPL_THREE_TO_RGB(X)  X(3, 3, 3, 4, false, true)
#define KILN_IMPL_SWAPPED(X)       X(3, 3, 4, 4, true, false)
#define KILN_IMPL_THREE_TO_FOUR(X) X(3, 4, 3, 4, false, false)
#define KILN_IMPL_FOUR_TO_THREE(X) X(4, 3, 4, 3, false, false)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/color.h"
#endif

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE void kiln_impl_op_same_color(kiln_impl_color *c)
{
    (void)c;
}

KILN_IMPL_DEVICE float kiln_impl_real_gray(const float *bgr)
{
    return fmaf(bgr[2], 0.299F, fmaf(bgr[1], 0.587F, bgr[0] * 0.114F));
}

KILN_IMPL_DEVICE void kiln_impl_op_to_gray(kiln_impl_color *c)
{
    c->whole[0] = kiln_impl_gray_of(c->whole[0], c->whole[1], c->whole[2]);
    c->real[0] = kiln_impl_real_gray(c->real);
}

KILN_IMPL_DEVICE void kiln_impl_op_from_gray(kiln_impl_color *c)
{
    c->whole[1] = c->whole[2] = c->whole[0];
    c->real[1] = c->real[2] = c->real[0];
}

/* The nearest integer to dividend / divisor, for the two dividends below. Neither has a quotient within a rough
 * reciprocal's error of a half. A divisor of 0 gives rubbish. */
KILN_IMPL_DEVICE uint32_t kiln_impl_nearest_quotient(float dividend, int32_t divisor)
{
    const float shift = 8388608; /* 2^23, which leaves the integer in the low bits of a sum */
    return kiln_impl_bits_of(fmaf(dividend, kiln_impl_rough_reciprocal(kiln_impl_float_of_int(divisor)), shift)) -
           kiln_impl_bits_of(shift);
}

/* Bytes have hues of 0 to 179, and floats of 0 to 360. */
KILN_IMPL_DEVICE void kiln_impl_op_to_hsv(kiln_impl_color *c)
{
    const int32_t b = c->whole[0], g = c->whole[1], r = c->whole[2], higher = b > g ? b : g, lower = b < g ? b : g;
    const int32_t value = higher > r ? higher : r, range = value - (lower < r ? lower : r);
    const int32_t turn = value == r ? g - b : value == g ? b - r + 2 * range : r - g + 4 * range;
    const int32_t hue = (int32_t)((uint32_t)turn * kiln_impl_nearest_quotient(30 * 4096, range) + 2048) >> 12;
    c->whole[0] = hue < 0 ? hue + 180 : hue;
    c->whole[1] = (int32_t)(((uint32_t)range * kiln_impl_nearest_quotient(255 * 4096, value) + 2048) >> 12);
    c->whole[2] = value;

    const float blue = c->real[0], green = c->real[1], red = c->real[2], tiny = 1.1920929e-7F; /* FLT_EPSILON */
    const float most = fmaxf(fmaxf(blue, green), red), spread = most - fminf(fminf(blue, green), red);
    const float degrees = fmaf(most == red     ? green - blue
                               : most == green ? blue - red
                                               : red - green,
                               kiln_impl_divide_floats(60, spread + tiny),
                               most == red     ? 0.0F
                               : most == green ? 120.0F
                                               : 240.0F);
    c->real[0] = degrees < 0 ? degrees + 360 : degrees;
    c->real[1] = kiln_impl_divide_floats(spread, fabsf(most) + tiny);
    c->real[2] = most;
}

/* A channel is V within a sixth of a turn of its own hue, and falls by V S over the next sixth. Hues wrap. */
KILN_IMPL_DEVICE void kiln_impl_op_from_hsv(kiln_impl_color *c)
{
    const bool real = c->type == KILN_FLOAT;
    const float hue = real ? c->real[0] : kiln_impl_float_of_int(c->whole[0]), sixth = real ? 60 : 30;
    const float value = real ? c->real[2] : kiln_impl_float_of_int(c->whole[2]);
    const float fall = value * (real ? c->real[1] : kiln_impl_float_of_int(c->whole[1]) * (1.0F / 255));
    const float turned = fmaf(real ? floorf(hue * (1.0F / 360)) : (float)(hue >= 180), -6 * sixth, hue);
    KILN_IMPL_UNROLL
    for (int n = 0; n < 3; n++) {
        const float apart = fabsf(turned - (n == 0 ? 4.0F : n == 1 ? 2.0F : 3.0F) * sixth); /* red's is the opposite */
        const float past = fmaf(n == 2 ? 2 * sixth - apart : apart - sixth, real ? 1.0F / 60 : 1.0F / 30, 0);
        c->real[n] = fmaf(-fall, fminf(fmaxf(past, 0), 1), value);
        c->whole[n] = kiln_impl_float_to_int(c->real[n]);
    }
}

KILN_IMPL_DEVICE void kiln_impl_op_to_ycrcb(kiln_impl_color *c)
{
    const int32_t blue = c->whole[0], red = c->whole[2], rounding = 1 << 13, neutral = (128 << 14) + rounding;
    const int32_t y = (1868 * blue + 9617 * c->whole[1] + 4899 * red + rounding) >> 14;
    c->whole[0] = y;
    c->whole[1] = ((red - y) * 11682 + neutral) >> 14;
    c->whole[2] = ((blue - y) * 9241 + neutral) >> 14;

    const float luma = kiln_impl_real_gray(c->real);
    c->real[1] = fmaf(c->real[2] - luma, 0.713F, 0.5F);
    c->real[2] = fmaf(c->real[0] - luma, 0.564F, 0.5F);
    c->real[0] = luma;
}

KILN_IMPL_DEVICE void kiln_impl_op_from_ycrcb(kiln_impl_color *c)
{
    const int32_t y = c->whole[0], cr = c->whole[1] - 128, cb = c->whole[2] - 128, rounding = 1 << 13;
    c->whole[0] = y + ((29049 * cb + rounding) >> 14);
    c->whole[1] = y + ((rounding - 5636 * cb - 11698 * cr) >> 14);
    c->whole[2] = y + ((22987 * cr + rounding) >> 14);

    const float luma = c->real[0], redness = c->real[1] - 0.5F, blueness = c->real[2] - 0.5F;
    c->real[0] = fmaf(blueness, 1.773F, luma);
    c->real[1] = fmaf(blueness, -0.344F, fmaf(redness, -0.714F, luma));
    c->real[2] = fmaf(redness, 1.403F, luma);
}
#endif

#endif
