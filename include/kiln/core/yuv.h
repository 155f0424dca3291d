/* The YUV standards and gray, in fixed point. Colour conversions and to_tensor share this arithmetic. */
#ifndef KILN_IMPL_CORE_YUV_H
#define KILN_IMPL_CORE_YUV_H

#include "../backend/convert.h"

/* The first three have video's limited range, with Y from 16 to 235. JPEG's is KILN_BT601_FULL. */
typedef enum { KILN_BT601, KILN_BT709, KILN_BT2020, KILN_BT601_FULL, KILN_BT709_FULL, KILN_BT2020_FULL } kiln_yuv;

enum { KILN_IMPL_YUV_BITS = 20 }; /* of a coefficient's fraction */

typedef struct {
    int32_t black;   /* its Y */
    int32_t neutral; /* the U and V of gray */
    int32_t y;       /* the coefficients, from here on */
    int32_t blue_u;
    int32_t green_u;
    int32_t green_v;
    int32_t red_v;
} kiln_impl_yuv_decoder;

/* Coefficients of blue, green and red. */
typedef struct {
    int32_t black; /* its Y */
    int32_t y[3];
    int32_t u[3];
    int32_t v[3];
} kiln_impl_yuv_encoder;

typedef struct {
    double blue; /* its share of Y */
    double red;
    double black;  /* its Y, in 8 bits */
    double luma;   /* the range of Y over that of a byte */
    double chroma; /* the same for U and V */
} kiln_impl_yuv_standard;

KILN_IMPL_HOST kiln_impl_yuv_standard kiln_impl_standard_of(kiln_yuv yuv, int bits)
{
    static const double shares[3][2] = {{0.114, 0.299}, {0.0722, 0.2126}, {0.0593, 0.2627}};
    const double *share = shares[(unsigned)yuv % 3], unit = 1 << (bits - 8), full = ((1 << bits) - 1) / 255.0;
    const bool limited = yuv < KILN_BT601_FULL;
    const kiln_impl_yuv_standard standard = {share[0], share[1], limited ? 16 * unit : 0,
                                             limited ? 219 * unit / 255 : full, limited ? 224 * unit / 255 : full};
    return standard;
}

KILN_IMPL_HOST int32_t kiln_impl_yuv_fixed(double coefficient)
{
    return (int32_t)kiln_impl_round(coefficient * (1 << KILN_IMPL_YUV_BITS));
}

/* For samples of 8 or 10 bits. Bytes under BT.601 have OpenCV's coefficients, which are rounded to three decimals. */
KILN_IMPL_HOST kiln_impl_yuv_decoder kiln_impl_decoder_of(kiln_yuv yuv, int bits)
{
    const kiln_impl_yuv_standard s = kiln_impl_standard_of(yuv, bits);
    const double blue = 2 * (1 - s.blue) / s.chroma, red = 2 * (1 - s.red) / s.chroma, green = 1 - s.blue - s.red;
    const kiln_impl_yuv_decoder opencv = {16, 128, 1220542, 2116026, -409993, -852492, 1673527};
    const kiln_impl_yuv_decoder exact = {(int32_t)s.black,
                                         1 << (bits - 1),
                                         kiln_impl_yuv_fixed(1 / s.luma),
                                         kiln_impl_yuv_fixed(blue),
                                         kiln_impl_yuv_fixed(-blue * s.blue / green),
                                         kiln_impl_yuv_fixed(-red * s.red / green),
                                         kiln_impl_yuv_fixed(red)};
    return yuv == KILN_BT601 && bits == 8 ? opencv : exact;
}

KILN_IMPL_HOST kiln_impl_yuv_encoder kiln_impl_encoder_of(kiln_yuv yuv)
{
    const kiln_impl_yuv_standard s = kiln_impl_standard_of(yuv, 8);
    const double shares[3] = {s.blue, 1 - s.blue - s.red, s.red};
    kiln_impl_yuv_encoder encoder;
    encoder.black = (int32_t)s.black;
    for (int c = 0; c < 3; c++) {
        encoder.y[c] = kiln_impl_yuv_fixed(shares[c] * s.luma);
        encoder.u[c] = kiln_impl_yuv_fixed(((c == 0) - shares[c]) / (2 * (1 - s.blue)) * s.chroma);
        encoder.v[c] = kiln_impl_yuv_fixed(((c == 2) - shares[c]) / (2 * (1 - s.red)) * s.chroma);
    }
    return encoder;
}

/* Blue, green and red, not yet clamped. The terms of U and V stand apart, so that neighbours share them. */
KILN_IMPL_FN void kiln_impl_decode_yuv(int32_t *bgr, const kiln_impl_yuv_decoder *d, int32_t y, int32_t u, int32_t v)
{
    const int32_t luma = y < d->black ? d->black : y, start = (1 << (KILN_IMPL_YUV_BITS - 1)) - d->y * d->black;
    const int32_t blue = d->blue_u * u + (start - d->blue_u * d->neutral);
    const int32_t green = d->green_u * u + (d->green_v * v + (start - (d->green_u + d->green_v) * d->neutral));
    const int32_t red = d->red_v * v + (start - d->red_v * d->neutral);
    bgr[0] = (d->y * luma + blue) >> KILN_IMPL_YUV_BITS;
    bgr[1] = (d->y * luma + green) >> KILN_IMPL_YUV_BITS;
    bgr[2] = (d->y * luma + red) >> KILN_IMPL_YUV_BITS;
}

/* Y, U or V, not yet clamped, from a sum of 2^`count_bits` pixels. `zero` is what black gives. */
KILN_IMPL_FN int32_t kiln_impl_encode_yuv(const int32_t *coefficients, const int32_t *bgr, int count_bits, int32_t zero)
{
    const int bits = KILN_IMPL_YUV_BITS + count_bits;
    const int32_t start = (2 * zero + 1) << (bits - 1);
    return (coefficients[0] * bgr[0] + (coefficients[1] * bgr[1] + (coefficients[2] * bgr[2] + start))) >> bits;
}

/* For 8 or 16 bits. */
KILN_IMPL_FN int32_t kiln_impl_gray_of(int32_t blue, int32_t green, int32_t red)
{
    return (3735 * blue + 19235 * green + 9798 * red + (1 << 14)) >> 15;
}

#endif
