/* Complex numbers and polar coordinates. A formula takes two planes or one matrix of two channels alike. */
#ifndef KILN_IMPL_OPS_COMPLEX_H
#define KILN_IMPL_OPS_COMPLEX_H

#include <float.h>

#include "../stamp/image_forms.h"

/* clang-format off */
/* The last two are the channels of the sources and of the destination: 2, or 0 for planes. */
#define KILN_IMPL_COMPLEX(X, form, formula, from, to) \
    X(KILN_IMPL_REALS, KILN_IMPL_##form, KILN_IMPL_BIND_COMPLEX, (kiln_impl_formula_##formula, from, to))
#define KILN_IMPL_OP_magnitude(X)                            KILN_IMPL_COMPLEX(X, BINARY, magnitude, 0, 0)
#define KILN_IMPL_OP_magnitude_complex(X)                    KILN_IMPL_COMPLEX(X, UNARY, magnitude, 2, 0)
#define KILN_IMPL_OP_magnitude_sqr(X)                        KILN_IMPL_COMPLEX(X, BINARY, magnitude_sqr, 0, 0)
#define KILN_IMPL_OP_magnitude_sqr_complex(X)                KILN_IMPL_COMPLEX(X, UNARY, magnitude_sqr, 2, 0)
#define KILN_IMPL_OP_phase(X)                                KILN_IMPL_COMPLEX(X, BINARY, phase, 0, 0)
#define KILN_IMPL_OP_phase_complex(X)                        KILN_IMPL_COMPLEX(X, UNARY, phase, 2, 0)
#define KILN_IMPL_OP_phase_degrees(X)                        KILN_IMPL_COMPLEX(X, BINARY, phase_degrees, 0, 0)
#define KILN_IMPL_OP_phase_degrees_complex(X)                KILN_IMPL_COMPLEX(X, UNARY, phase_degrees, 2, 0)
#define KILN_IMPL_OP_cart_to_polar(X)                        KILN_IMPL_COMPLEX(X, TWO_TO_TWO, cart_to_polar, 0, 0)
#define KILN_IMPL_OP_cart_to_polar_complex(X)                KILN_IMPL_COMPLEX(X, UNARY, cart_to_polar, 2, 2)
#define KILN_IMPL_OP_cart_to_polar_degrees(X) \
    KILN_IMPL_COMPLEX(X, TWO_TO_TWO, cart_to_polar_degrees, 0, 0)
#define KILN_IMPL_OP_cart_to_polar_degrees_complex(X)        KILN_IMPL_COMPLEX(X, UNARY, cart_to_polar_degrees, 2, 2)
#define KILN_IMPL_OP_polar_to_cart(X)                        KILN_IMPL_COMPLEX(X, TWO_TO_TWO, polar_to_cart, 0, 0)
#define KILN_IMPL_OP_polar_to_cart_complex(X)                KILN_IMPL_COMPLEX(X, UNARY, polar_to_cart, 2, 2)
#define KILN_IMPL_OP_polar_to_cart_degrees(X) \
    KILN_IMPL_COMPLEX(X, TWO_TO_TWO, polar_to_cart_degrees, 0, 0)
#define KILN_IMPL_OP_polar_to_cart_degrees_complex(X)        KILN_IMPL_COMPLEX(X, UNARY, polar_to_cart_degrees, 2, 2)
#define KILN_IMPL_OP_multiply_spectra(X)                     KILN_IMPL_COMPLEX(X, FOUR_TO_TWO, spectra, 0, 0)
#define KILN_IMPL_OP_multiply_spectra_complex(X)             KILN_IMPL_COMPLEX(X, BINARY, spectra, 2, 2)
#define KILN_IMPL_OP_multiply_spectra_scaled(X)              KILN_IMPL_COMPLEX(X, FOUR_SCALED, scaled_spectra, 0, 0)
#define KILN_IMPL_OP_multiply_spectra_scaled_complex(X)      KILN_IMPL_COMPLEX(X, SCALED, scaled_spectra, 2, 2)
#define KILN_IMPL_OP_multiply_spectra_conj(X)                KILN_IMPL_COMPLEX(X, FOUR_TO_TWO, spectra_conj, 0, 0)
#define KILN_IMPL_OP_multiply_spectra_conj_complex(X)        KILN_IMPL_COMPLEX(X, BINARY, spectra_conj, 2, 2)
#define KILN_IMPL_OP_multiply_spectra_conj_scaled(X) \
    KILN_IMPL_COMPLEX(X, FOUR_SCALED, scaled_spectra_conj, 0, 0)
#define KILN_IMPL_OP_multiply_spectra_conj_scaled_complex(X) KILN_IMPL_COMPLEX(X, SCALED, scaled_spectra_conj, 2, 2)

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

/* clang-format off */
#define KILN_IMPL_BIND_COMPLEX(name, type, to, form, detail) \
    KILN_IMPL_CALL_WITH(KILN_IMPL_COMPLEX_PARTS, name, KILN_IMPL_TYPE##type, form, KILN_IMPL_SPREAD detail)
#define KILN_IMPL_COMPLEX_PARTS(name, type, form, formula, from, to)                                          \
    KILN_IMPL_FN kiln_impl_spec name##_shape(void)                                                            \
    {                                                                                                         \
        return form##_SPEC(KILN_IMPL_PIXELS(type, from), type, KILN_IMPL_PIXELS(type, to), 0);                \
    }                                                                                                         \
    KILN_IMPL_ITEM(name, kiln_impl_evaluate(name##_shape(), formula, p, k, at->job))                          \
    KILN_IMPL_BIND_MAP(name, kiln_impl_map_staged, name##_shape(), name##_item, NULL, kiln_impl_plan_numbers, \
                       kiln_impl_nearest_scalar)
/* clang-format on */
#endif

#if KILN_IMPL_DEVICE_PASS
#define KILN_IMPL_PI 3.14159265358979323846

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_real(const kiln_impl_terms *t, double value)
{
    return kiln_impl_as(t->work, kiln_impl_double(value));
}

KILN_IMPL_DEVICE void kiln_impl_formula_magnitude(kiln_impl_terms *t)
{
    const kiln_impl_number x = t->in[0], y = t->in[1];
    t->out[0] = t->work == KILN_DOUBLE ? kiln_impl_double(hypot(x.d, y.d)) : kiln_impl_single(hypotf(x.f, y.f));
}

KILN_IMPL_DEVICE void kiln_impl_formula_magnitude_sqr(kiln_impl_terms *t)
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

KILN_IMPL_DEVICE void kiln_impl_formula_phase(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_angle_of(t, 2 * KILN_IMPL_PI);
}

KILN_IMPL_DEVICE void kiln_impl_formula_phase_degrees(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_angle_of(t, 360);
}

KILN_IMPL_DEVICE void kiln_impl_formula_cart_to_polar(kiln_impl_terms *t)
{
    kiln_impl_formula_magnitude(t);
    t->out[1] = kiln_impl_angle_of(t, 2 * KILN_IMPL_PI);
}

KILN_IMPL_DEVICE void kiln_impl_formula_cart_to_polar_degrees(kiln_impl_terms *t)
{
    kiln_impl_formula_magnitude(t);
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

KILN_IMPL_DEVICE void kiln_impl_formula_polar_to_cart(kiln_impl_terms *t)
{
    kiln_impl_set_point(t, t->in[1]);
}

/* Whole quarter turns are taken out exactly, so that a multiple of 90 degrees lies on an axis. */
KILN_IMPL_DEVICE void kiln_impl_formula_polar_to_cart_degrees(kiln_impl_terms *t)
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

KILN_IMPL_DEVICE void kiln_impl_formula_spectra(kiln_impl_terms *t)
{
    const kiln_impl_number a_re = t->in[0], a_im = t->in[1], b_re = t->in[2], b_im = t->in[3];
    t->out[0] = kiln_impl_fused(a_re, b_re, kiln_impl_negated(kiln_impl_times(a_im, b_im)));
    t->out[1] = kiln_impl_fused(a_re, b_im, kiln_impl_times(a_im, b_re));
}

KILN_IMPL_DEVICE void kiln_impl_formula_spectra_conj(kiln_impl_terms *t)
{
    t->in[3] = kiln_impl_negated(t->in[3]);
    kiln_impl_formula_spectra(t);
}

KILN_IMPL_DEVICE void kiln_impl_formula_scaled_spectra(kiln_impl_terms *t)
{
    kiln_impl_formula_spectra(t);
    t->out[0] = kiln_impl_times(t->out[0], t->in[4]);
    t->out[1] = kiln_impl_times(t->out[1], t->in[4]);
}

KILN_IMPL_DEVICE void kiln_impl_formula_scaled_spectra_conj(kiln_impl_terms *t)
{
    t->in[3] = kiln_impl_negated(t->in[3]);
    kiln_impl_formula_scaled_spectra(t);
}
#endif

#endif
