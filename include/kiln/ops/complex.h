/* Complex numbers and polar coordinates. A formula takes two planes or one matrix of two channels alike. */
#ifndef KILN_IMPL_OPS_COMPLEX_H
#define KILN_IMPL_OPS_COMPLEX_H

#include <float.h>

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_magnitude(X)                            X(REALS, XY, COMPLEX, magnitude, PLANES)
#define KILN_IMPL_OP_magnitude_complex(X)                    X(REALS, UNARY, COMPLEX, magnitude, TO_REAL)
#define KILN_IMPL_OP_magnitude_sqr(X)                        X(REALS, XY, COMPLEX, magnitude_sqr, PLANES)
#define KILN_IMPL_OP_magnitude_sqr_complex(X)                X(REALS, UNARY, COMPLEX, magnitude_sqr, TO_REAL)
#define KILN_IMPL_OP_phase(X)                                X(REALS, XY, COMPLEX, phase, PLANES)
#define KILN_IMPL_OP_phase_complex(X)                        X(REALS, UNARY, COMPLEX, phase, TO_REAL)
#define KILN_IMPL_OP_phase_degrees(X)                        X(REALS, XY, COMPLEX, phase_degrees, PLANES)
#define KILN_IMPL_OP_phase_degrees_complex(X)                X(REALS, UNARY, COMPLEX, phase_degrees, TO_REAL)
#define KILN_IMPL_OP_cart_to_polar(X)                        X(REALS, TO_POLAR, COMPLEX, cart_to_polar, PLANES)
#define KILN_IMPL_OP_cart_to_polar_complex(X)                X(REALS, UNARY, COMPLEX, cart_to_polar, PAIRS)
#define KILN_IMPL_OP_cart_to_polar_degrees(X)                X(REALS, TO_POLAR, COMPLEX, cart_to_polar_degrees, PLANES)
#define KILN_IMPL_OP_cart_to_polar_degrees_complex(X)        X(REALS, UNARY, COMPLEX, cart_to_polar_degrees, PAIRS)
#define KILN_IMPL_OP_polar_to_cart(X)                        X(REALS, TO_CART, COMPLEX, polar_to_cart, PLANES)
#define KILN_IMPL_OP_polar_to_cart_complex(X)                X(REALS, UNARY, COMPLEX, polar_to_cart, PAIRS)
#define KILN_IMPL_OP_polar_to_cart_degrees(X)                X(REALS, TO_CART, COMPLEX, polar_to_cart_degrees, PLANES)
#define KILN_IMPL_OP_polar_to_cart_degrees_complex(X)        X(REALS, UNARY, COMPLEX, polar_to_cart_degrees, PAIRS)
#define KILN_IMPL_OP_multiply_spectra(X)                     X(REALS, SPECTRA, COMPLEX, spectra, PLANES)
#define KILN_IMPL_OP_multiply_spectra_complex(X)             X(REALS, BINARY, COMPLEX, spectra, PAIRS)
#define KILN_IMPL_OP_multiply_spectra_scaled(X)              X(REALS, SPECTRA_SCALED, COMPLEX, scaled_spectra, PLANES)
#define KILN_IMPL_OP_multiply_spectra_scaled_complex(X)      X(REALS, SCALED, COMPLEX, scaled_spectra, PAIRS)
#define KILN_IMPL_OP_multiply_spectra_conj(X)                X(REALS, SPECTRA, COMPLEX, spectra_conj, PLANES)
#define KILN_IMPL_OP_multiply_spectra_conj_complex(X)        X(REALS, BINARY, COMPLEX, spectra_conj, PAIRS)
#define KILN_IMPL_OP_multiply_spectra_conj_scaled(X) X(REALS, SPECTRA_SCALED, COMPLEX, scaled_spectra_conj, PLANES)
#define KILN_IMPL_OP_multiply_spectra_conj_scaled_complex(X) X(REALS, SCALED, COMPLEX, scaled_spectra_conj, PAIRS)

#define KILN_IMPL_COMPLEX_OPS(X)                                                                                 \
    X(magnitude) X(magnitude_complex) X(magnitude_sqr) X(magnitude_sqr_complex) X(phase) X(phase_complex)        \
    X(phase_degrees) X(phase_degrees_complex) X(cart_to_polar) X(cart_to_polar_complex) X(cart_to_polar_degrees) \
    X(cart_to_polar_degrees_complex) X(polar_to_cart) X(polar_to_cart_complex) X(polar_to_cart_degrees)          \
    X(polar_to_cart_degrees_complex) X(multiply_spectra) X(multiply_spectra_complex) X(multiply_spectra_scaled)  \
    X(multiply_spectra_scaled_complex) X(multiply_spectra_conj) X(multiply_spectra_conj_complex)                 \
    X(multiply_spectra_conj_scaled) X(multiply_spectra_conj_scaled_complex)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/formula.h"

#define KILN_IMPL_PLANES(X) X(1, 1)
#define KILN_IMPL_TO_REAL(X) X(2, 1)
#define KILN_IMPL_PAIRS(X) X(2, 2)
#endif

#if KILN_IMPL_DEVICE_PASS
#define KILN_IMPL_PI 3.14159265358979323846

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_real(const kiln_impl_terms *t, double value)
{
    return kiln_impl_as(t->work, kiln_impl_double(value));
}

KILN_IMPL_DEVICE void kiln_impl_op_magnitude(kiln_impl_terms *t)
{
    const kiln_impl_number x = t->in[0], y = t->in[1];
    t->out[0] = t->work == KILN_DOUBLE ? kiln_impl_double(hypot(x.d, y.d)) : kiln_impl_single(hypotf(x.f, y.f));
}

KILN_IMPL_DEVICE void kiln_impl_op_magnitude_sqr(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_fused(t->in[0], t->in[0], kiln_impl_times(t->in[1], t->in[1]));
}

/* From 0 up to a whole turn. An angle that would round up to that becomes the number just below it. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_angle_of(const kiln_impl_terms *t, double turn)
{
    const kiln_impl_number x = t->in[0], y = t->in[1], whole = kiln_impl_real(t, turn), zero = kiln_impl_real(t, 0);
    const bool wide = t->work == KILN_DOUBLE;
    const kiln_impl_number radians = wide ? kiln_impl_double(atan2(y.d, x.d)) : kiln_impl_single(atan2f(y.f, x.f));
    const kiln_impl_number start = kiln_impl_one_of(kiln_impl_below(radians, zero), whole, zero);
    const kiln_impl_number angle = kiln_impl_fused(radians, kiln_impl_real(t, turn / (2 * KILN_IMPL_PI)), start);
    const kiln_impl_number last = kiln_impl_real(t, turn * (1 - (wide ? DBL_EPSILON : (double)FLT_EPSILON) / 2));
    return kiln_impl_one_of(kiln_impl_at_most(whole, angle), last, angle);
}

KILN_IMPL_DEVICE void kiln_impl_op_phase(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_angle_of(t, 2 * KILN_IMPL_PI);
}

KILN_IMPL_DEVICE void kiln_impl_op_phase_degrees(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_angle_of(t, 360);
}

KILN_IMPL_DEVICE void kiln_impl_op_cart_to_polar(kiln_impl_terms *t)
{
    kiln_impl_op_magnitude(t);
    t->out[1] = kiln_impl_angle_of(t, 2 * KILN_IMPL_PI);
}

KILN_IMPL_DEVICE void kiln_impl_op_cart_to_polar_degrees(kiln_impl_terms *t)
{
    kiln_impl_op_magnitude(t);
    t->out[1] = kiln_impl_angle_of(t, 360);
}

/* The point at the magnitude in[0] and this many radians. */
KILN_IMPL_DEVICE void kiln_impl_set_point(kiln_impl_terms *t, kiln_impl_number radians)
{
    kiln_impl_number sine = radians, cosine = radians;
    if (t->work == KILN_DOUBLE)
        kiln_impl_sin_cos(radians.d, &sine.d, &cosine.d);
    else
        kiln_impl_sin_cos_float(radians.f, &sine.f, &cosine.f);
    t->out[0] = kiln_impl_times(t->in[0], cosine);
    t->out[1] = kiln_impl_times(t->in[0], sine);
}

KILN_IMPL_DEVICE void kiln_impl_op_polar_to_cart(kiln_impl_terms *t)
{
    kiln_impl_set_point(t, t->in[1]);
}

/* Whole quarter turns are taken out exactly, so that a multiple of 90 degrees lies on an axis. */
KILN_IMPL_DEVICE void kiln_impl_op_polar_to_cart_degrees(kiln_impl_terms *t)
{
    const kiln_impl_number angle =
        t->work == KILN_DOUBLE ? kiln_impl_double(fmod(t->in[1].d, 360.0)) : kiln_impl_single(fmodf(t->in[1].f, 360));
    const int32_t quarters = kiln_impl_as_int(kiln_impl_times(angle, kiln_impl_real(t, 1.0 / 90)));
    const kiln_impl_number rest = kiln_impl_fused(kiln_impl_integer(quarters, 4), kiln_impl_real(t, -90), angle);
    kiln_impl_set_point(t, kiln_impl_times(rest, kiln_impl_real(t, KILN_IMPL_PI / 180)));
    const kiln_impl_number x = kiln_impl_one_of(quarters & 1, kiln_impl_negated(t->out[1]), t->out[0]);
    const kiln_impl_number y = kiln_impl_one_of(quarters & 1, t->out[0], t->out[1]);
    t->out[0] = kiln_impl_one_of(quarters & 2, kiln_impl_negated(x), x);
    t->out[1] = kiln_impl_one_of(quarters & 2, kiln_impl_negated(y), y);
}

KILN_IMPL_DEVICE void kiln_impl_op_spectra(kiln_impl_terms *t)
{
    const kiln_impl_number a_re = t->in[0], a_im = t->in[1], b_re = t->in[2], b_im = t->in[3];
    t->out[0] = kiln_impl_fused(a_re, b_re, kiln_impl_negated(kiln_impl_times(a_im, b_im)));
    t->out[1] = kiln_impl_fused(a_re, b_im, kiln_impl_times(a_im, b_re));
}

KILN_IMPL_DEVICE void kiln_impl_op_spectra_conj(kiln_impl_terms *t)
{
    t->in[3] = kiln_impl_negated(t->in[3]);
    kiln_impl_op_spectra(t);
}

KILN_IMPL_DEVICE void kiln_impl_op_scaled_spectra(kiln_impl_terms *t)
{
    kiln_impl_op_spectra(t);
    t->out[0] = kiln_impl_times(t->out[0], t->in[4]);
    t->out[1] = kiln_impl_times(t->out[1], t->in[4]);
}

KILN_IMPL_DEVICE void kiln_impl_op_scaled_spectra_conj(kiln_impl_terms *t)
{
    t->in[3] = kiln_impl_negated(t->in[3]);
    kiln_impl_op_scaled_spectra(t);
}
#endif

#endif
