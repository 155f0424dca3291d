/* Joins formulas, which are arithmetic on numbers, to the element-wise engine. */
#ifndef KILN_IMPL_ENGINE_MAP_FORMULA_H
#define KILN_IMPL_ENGINE_MAP_FORMULA_H

#include "../../core/saturate.h"
#include "bind.h"

/* The type in which arithmetic that can't be exact is done. */
KILN_IMPL_FN kiln_type kiln_impl_working_type(kiln_type from, kiln_type to)
{
    return from == KILN_INT || from == KILN_DOUBLE || to == KILN_INT || to == KILN_DOUBLE ? KILN_DOUBLE : KILN_FLOAT;
}

/* clang-format off */
/* The detail is (formula, rule). For its scalars or numbers, a rule gives rule_TYPE(from, to), the type in which they
 * travel, and rule_CONVERT, a kiln_impl_scalar_fn. */
#define KILN_IMPL_BIND_FORMULA(name, type, to, form, detail)                                              \
    KILN_IMPL_FORMULA_PARTS(name, KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to, form, KILN_IMPL_FIRST detail, \
                            KILN_IMPL_SECOND detail)
#define KILN_IMPL_FORMULA_PARTS(name, from, to, form, formula, rule)                        \
    KILN_IMPL_FN kiln_impl_spec name##_shape(void)                                          \
    {                                                                                       \
        const uint32_t flags = kiln_impl_is_narrow(to) ? KILN_IMPL_UNCLAMPED : 0;           \
        return form##_SPEC(KILN_IMPL_ELEMENTS(from), KILN_IMPL_JOIN(rule, _TYPE)(from, to), \
                            KILN_IMPL_ELEMENTS(to), flags);                                 \
    }                                                                                       \
    KILN_IMPL_ITEM(name, kiln_impl_evaluate(name##_shape(), formula, p, k, at->job))        \
    KILN_IMPL_BIND_FORM(name, form, name##_shape(), name##_item, NULL, KILN_IMPL_JOIN(rule, _CONVERT))
/* clang-format on */

/* The usual rule, and that of a form with no scalars. */
#define KILN_IMPL_WORKING_TYPE kiln_impl_working_type
#define KILN_IMPL_WORKING_CONVERT kiln_impl_nearest_scalar

/* A scalar that travels as an int is kept within this, which is beyond any sum of narrow elements. */
enum { KILN_IMPL_SCALAR_BITS = 22, KILN_IMPL_SCALAR_LIMIT = 1 << (KILN_IMPL_SCALAR_BITS - 2) };

#if KILN_IMPL_HOST_PASS
/* Brings a scalar that meets integers within reach of rounding, with no change to any result. */
KILN_IMPL_HOST double kiln_impl_limited(double value, kiln_type travels_as)
{
    const double limit = travels_as == KILN_INT ? (double)KILN_IMPL_SCALAR_LIMIT : 1e10;
    return value != value ? 0 : value < -limit ? -limit : value > limit ? limit : value;
}
#endif

#if KILN_IMPL_DEVICE_PASS
#include "../../core/number.h"

/* `in` has each channel of each source and constant in turn, then the numbers. A formula fills `out` likewise, and the
 * engine saturates that to the destination's type. */
typedef struct {
    kiln_impl_number in[5], out[2];
    kiln_type from, to, work;
} kiln_impl_terms;

typedef void kiln_impl_formula(kiln_impl_terms *t);

/* Element k of a packet. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_number_in(const uint32_t *words, int k, kiln_type type)
{
    if (kiln_impl_is_narrow(type)) {
        const int size = type <= KILN_SCHAR ? 1 : 2;
        const bool is_signed = type == KILN_SCHAR || type == KILN_SHORT;
        return kiln_impl_integer(kiln_impl_extend(words[k * size / 4], k % (4 / size), size, is_signed),
                                 8 * size + !is_signed);
    }
    if (type == KILN_DOUBLE)
        return kiln_impl_double(kiln_impl_get_double(words, k));
    if (type == KILN_HALF)
        return kiln_impl_single(kiln_impl_half_to_float(kiln_impl_piece(words, k, 2)));
    return type == KILN_INT ? kiln_impl_integer((int32_t)words[k], 32) : kiln_impl_single(kiln_impl_float_of(words[k]));
}

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_job_number(const kiln_impl_map_job *job, int n, kiln_type type)
{
    const uint32_t words[2] = {(uint32_t)job->with.numbers[n], (uint32_t)(job->with.numbers[n] >> 32)};
    return kiln_impl_number_in(words, 0, type);
}

/* Element k of a wide constant, of which a packet has four. They repeat after three elements, or after four. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_wide_constant(const uint32_t *words, int k, kiln_type type, bool threes)
{
    const int size = type == KILN_DOUBLE ? 2 : 1, of_three = k % 3 * size, of_four = k % 4 * size;
    const uint32_t low_3 = words[of_three], high_3 = words[of_three + 1], low_4 = words[of_four],
                   high_4 = words[of_four + 1];
    const uint32_t chosen[2] = {threes ? low_3 : low_4, threes ? high_3 : high_4};
    return kiln_impl_number_in(chosen, 0, type);
}

/* Input j of item k. All the sources have one number of channels. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_term(kiln_impl_spec spec, const kiln_impl_packets *p, int k,
                                                 const kiln_impl_map_job *job, int j)
{
    const int channels = kiln_impl_has_pixels(spec.sources) ? 2 : 1, i = j / channels;
    const int n = j - channels * kiln_impl_count(spec.sources);
    const uint32_t code = n < 0 ? kiln_impl_code(spec.sources, i) : kiln_impl_code(spec.numbers, n);
    const kiln_type type = kiln_impl_type_of(code);
    if (!code)
        return kiln_impl_integer(0, 1);
    if (n < 0 && !(code & KILN_IMPL_IS_CONSTANT))
        return kiln_impl_number_in(p->src[i], k * channels + j % channels, type);
    kiln_impl_number scalar = n >= 0 ? kiln_impl_job_number(job, n, type)
                              : kiln_type_size(type) < 4 || k < 4
                                  ? kiln_impl_number_in(p->src[i], k, type)
                                  : kiln_impl_wide_constant(p->src[i], k, type, job->period.value == 3);
    if (type == KILN_INT && kiln_impl_is_narrow(kiln_impl_type_of(spec.sources)))
        scalar.bits = KILN_IMPL_SCALAR_BITS;
    return scalar;
}

/* Sets element k of a packet whose type isn't a narrow integer. */
KILN_IMPL_DEVICE void kiln_impl_put_number(uint32_t *words, int k, kiln_type type, kiln_impl_number n)
{
    if (type == KILN_DOUBLE) {
        const double value = kiln_impl_as_double(n);
        memcpy(words + (ptrdiff_t)2 * k, &value, sizeof value);
    } else if (type == KILN_HALF) {
        kiln_impl_set_piece(words, k, 2,
                            n.type == KILN_DOUBLE ? kiln_impl_double_to_half(n.d)
                                                  : kiln_impl_float_to_half(kiln_impl_as_float(n)));
    } else {
        words[k] = type == KILN_INT ? (uint32_t)kiln_impl_as_int(n) : kiln_impl_bits_of(kiln_impl_as_float(n));
    }
}

KILN_IMPL_DEVICE void kiln_impl_evaluate(kiln_impl_spec spec, kiln_impl_formula *formula, kiln_impl_packets *p, int k,
                                         const kiln_impl_map_job *job)
{
    kiln_impl_terms t;
    t.from = kiln_impl_type_of(spec.sources);
    t.to = kiln_impl_type_of(spec.destinations);
    t.work = kiln_impl_working_type(t.from, t.to);
    t.in[0] = kiln_impl_term(spec, p, k, job, 0);
    t.in[1] = kiln_impl_term(spec, p, k, job, 1);
    t.in[2] = kiln_impl_term(spec, p, k, job, 2);
    t.in[3] = kiln_impl_term(spec, p, k, job, 3);
    t.in[4] = kiln_impl_term(spec, p, k, job, 4);
    formula(&t);

    const bool pixels = kiln_impl_has_pixels(spec.destinations);
    if (spec.flags & KILN_IMPL_UNCLAMPED)
        p->dst[1][k] = (uint32_t)kiln_impl_as_int(t.out[0]);
    else
        kiln_impl_put_number(p->dst[0], pixels ? 2 * k : k, t.to, t.out[0]);
    if (pixels || kiln_impl_count(spec.destinations) == 2)
        kiln_impl_put_number(p->dst[!pixels], pixels ? 2 * k + 1 : k, t.to, t.out[1]);
}
#endif

#endif
