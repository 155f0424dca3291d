/* Weighted sums of pixels, written once for every type. An element, and a value of its working type, each travel as the
 * low bytes of a kiln_impl_value. The type is a constant in a kernel, so the compiler keeps only its branch. */
#ifndef KILN_IMPL_CORE_BLEND_H
#define KILN_IMPL_CORE_BLEND_H

#include "../backend/backend.h"
#include "saturate.h"

typedef uint64_t kiln_impl_value;

/* Whether the type's working type is double, and not float. */
KILN_IMPL_FN bool kiln_impl_works_wide(kiln_type type)
{
    return type == KILN_INT || type == KILN_DOUBLE;
}

KILN_IMPL_FN int kiln_impl_working_words(kiln_type type)
{
    return kiln_impl_works_wide(type) ? 2 : 1;
}

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE float kiln_impl_float_in(kiln_impl_value value)
{
    return kiln_impl_float_of((uint32_t)value);
}

KILN_IMPL_DEVICE double kiln_impl_double_in(kiln_impl_value value)
{
    double real;
    memcpy(&real, &value, sizeof real);
    return real;
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_value_from(const uint32_t *words, int count)
{
    return count == 2 ? words[0] | (uint64_t)words[1] << 32 : words[0];
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_working(double real, kiln_type type)
{
    return kiln_impl_works_wide(type) ? kiln_impl_bits_of_double(real) : kiln_impl_bits_of((float)real);
}

/* From an element to the working type. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_to_working(kiln_impl_value element, kiln_type type)
{
    const uint32_t word = (uint32_t)element;
    if (type == KILN_UCHAR || type == KILN_USHORT)
        return kiln_impl_bits_of(kiln_impl_float_of_int((int32_t)word));
    if (kiln_impl_is_narrow(type))
        return kiln_impl_bits_of(kiln_impl_float_of_int(kiln_impl_extend(word, 0, (int)kiln_type_size(type), true)));
    if (type == KILN_INT)
        return kiln_impl_bits_of_double((double)(int32_t)word);
    if (type == KILN_HALF)
        return kiln_impl_bits_of(kiln_impl_half_to_float(word));
    return type == KILN_BFLOAT16 ? word << 16 : element;
}

/* And back, to the nearest element. Above a signed one's bytes is its sign. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_to_element(kiln_impl_value value, kiln_type type)
{
    const float real = kiln_impl_float_in(value);
    if (kiln_impl_is_narrow(type))
        return (uint32_t)kiln_impl_clamp(kiln_impl_float_to_int(real), type);
    if (type == KILN_INT)
        return (uint32_t)kiln_impl_double_to_int(kiln_impl_double_in(value));
    if (type == KILN_HALF)
        return kiln_impl_float_to_half(real);
    return type == KILN_BFLOAT16 ? kiln_impl_float_to_bfloat16(real) : value;
}

/* A sum so far. Rounded weights don't add up to exactly 1, so it also notes whether all its taps are the same. */
typedef struct {
    kiln_impl_value total;
    kiln_impl_value flat; /* the value of every tap, or NaN */
} kiln_impl_blend;

/* In a few taps of the other types, rounding to an element hides the weights' error. */
KILN_IMPL_DEVICE bool kiln_impl_needs_flat(kiln_type type, bool few_taps)
{
    return type == KILN_FLOAT || type == KILN_DOUBLE || !few_taps;
}

/* `first` is the first tap, which is still to be added. */
KILN_IMPL_DEVICE kiln_impl_blend kiln_impl_start_blend(kiln_impl_value first, kiln_type type)
{
    const kiln_impl_blend blend = {kiln_impl_working(-0.0, type), first};
    return blend;
}

/* A tap of weight 0 doesn't count, even if it is NaN or infinite. */
KILN_IMPL_DEVICE void kiln_impl_add_tap(kiln_impl_blend *blend, kiln_impl_value weight, kiln_impl_value tap,
                                        kiln_type type)
{
    const bool wide = kiln_impl_works_wide(type);
    const bool counts = wide ? kiln_impl_double_in(weight) != 0 : kiln_impl_float_in(weight) != 0;
    const kiln_impl_value total =
        wide ? kiln_impl_bits_of_double(
                   fma(kiln_impl_double_in(weight), kiln_impl_double_in(tap), kiln_impl_double_in(blend->total)))
             : kiln_impl_bits_of(
                   fmaf(kiln_impl_float_in(weight), kiln_impl_float_in(tap), kiln_impl_float_in(blend->total)));
    blend->total = counts || kiln_impl_is_integer(type) ? total : blend->total;
    const bool differs = wide ? tap != blend->flat : (uint32_t)tap != (uint32_t)blend->flat;
    blend->flat = counts && differs ? kiln_impl_working((double)KILN_IMPL_NAN, type) : blend->flat;
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_finish_blend(kiln_impl_blend blend, kiln_type type, bool few_taps)
{
    const bool flat = kiln_impl_works_wide(type) ? kiln_impl_double_in(blend.flat) == kiln_impl_double_in(blend.flat)
                                                 : kiln_impl_float_in(blend.flat) == kiln_impl_float_in(blend.flat);
    return kiln_impl_needs_flat(type, few_taps) && flat ? blend.flat : blend.total;
}

/* The whole sum of two or four taps, all in the working type. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_blend_taps(const kiln_impl_value *weights, const kiln_impl_value *taps,
                                                      int count, kiln_type type)
{
    kiln_impl_blend blend = kiln_impl_start_blend(taps[0], type);
    KILN_IMPL_UNROLL
    for (int t = 0; t < count; t++)
        kiln_impl_add_tap(&blend, weights[t], taps[t], type);
    return kiln_impl_finish_blend(blend, type, true);
}

/* The weights of two or four taps, for a position that is `fraction` past the pixel before it. Four have Keys' kernel
 * with a = -0.75. */
KILN_IMPL_DEVICE void kiln_impl_weigh_taps(kiln_impl_value *weights, double fraction, int count, kiln_type type)
{
    const double wide[2] = {fraction, 1 - fraction};
    const float narrow[2] = {(float)fraction, 1 - (float)fraction};
    KILN_IMPL_UNROLL
    for (int t = 0; t < count; t++) {
        const int side = t >= count / 2;
        const bool outer = t == 0 || t == 3;
        const double d = wide[side], e = wide[!side];
        const float f = narrow[side], g = narrow[!side];
        if (kiln_impl_works_wide(type))
            weights[t] = kiln_impl_bits_of_double(count == 2 ? e
                                                  : outer    ? -0.75 * d * e * e
                                                             : fma(fma(1.25, d, -2.25) * d, d, 1.0));
        else
            weights[t] = kiln_impl_bits_of(count == 2 ? g
                                           : outer    ? -0.75F * f * g * g
                                                      : fmaf(fmaf(1.25F, f, -2.25F) * f, f, 1.0F));
    }
}

/* Linear interpolation of up to four channels of bytes, with fractions of 16 bits. `upper` and `lower` each hold two
 * neighbours, channel by channel: in the first word, the left's and the right's first channel, and then their second.
 * The weights add up to 65,535, so that each fits 16 bits, and the rounding makes up for that. */
KILN_IMPL_DEVICE void kiln_impl_blend_bytes(kiln_impl_value *pixel, const uint32_t *upper, const uint32_t *lower,
                                            uint32_t across, uint32_t down, int channels)
{
    const uint32_t both = (across * down + 0xFFFF) >> 16;
    const uint32_t below = both * 0xFFFF + down, above = across * 0xFFFF + 0xFFFF - below;
    KILN_IMPL_UNROLL
    for (int c = 0; c < channels; c++)
        pixel[c] =
            kiln_impl_add_pair(kiln_impl_add_pair(0x80FF, above, upper[c / 2], c % 2), below, lower[c / 2], c % 2) >>
            16;
}
#endif

#endif
