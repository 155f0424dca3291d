/* Joins formulas, which are arithmetic on numbers, to the element-wise engine. */
#ifndef KILN_IMPL_ENGINE_MAP_FORMULA_H
#define KILN_IMPL_ENGINE_MAP_FORMULA_H

#include "bind.h"

/* clang-format off */
/* The function is a kiln_impl_formula, and the option a rule, as in scalars.h. */
#define KILN_IMPL_BIND_FORMULA(stamp, name, type, to, form, batched, function, rule)                             \
    KILN_IMPL_SPEC(name, form, batched, KILN_IMPL_CODE(type), KILN_IMPL_CODE(to),                                \
                   rule(KILN_IMPL_FIRST, KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to), rule(KILN_IMPL_THIRD, ~, ~), \
                   kiln_impl_is_narrow(KILN_IMPL_TYPE##to) ? KILN_IMPL_UNCLAMPED : 0)                            \
    KILN_IMPL_ITEM(name, kiln_impl_evaluate(name##_spec(), function, p, k, at))                                  \
    KILN_IMPL_BIND_MAP(stamp, name, form, KILN_IMPL_MAP_BODY(form), name##_spec(), name##_item, NULL,            \
                       rule(KILN_IMPL_SECOND, ~, ~))

/* The same for reals with two parts. The option gives X(channels of a source, channels of a destination). */
#define KILN_IMPL_BIND_COMPLEX(stamp, name, type, to, form, batched, function, channels)                           \
    KILN_IMPL_SPEC(name, form, batched, KILN_IMPL_PIXELS(KILN_IMPL_TYPE##type, channels(KILN_IMPL_FIRST)),         \
                   KILN_IMPL_PIXELS(KILN_IMPL_TYPE##type, channels(KILN_IMPL_SECOND)), KILN_IMPL_TYPE##type, 0, 0) \
    KILN_IMPL_ITEM(name, kiln_impl_evaluate(name##_spec(), function, p, k, at))                                    \
    KILN_IMPL_BIND_MAP(stamp, name, form, kiln_impl_map_staged, name##_spec(), name##_item, NULL,                  \
                       kiln_impl_nearest_scalar)
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
#include "../../core/number.h"

typedef struct {
    kiln_impl_number in[5];  /* each channel of each source and constant in turn, and then the numbers */
    kiln_impl_number out[2]; /* each channel of each destination, which the engine saturates */
    kiln_type from;
    kiln_type to;
    kiln_type work; /* the working type */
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
    if (type == KILN_BFLOAT16)
        return kiln_impl_single(kiln_impl_float_of(kiln_impl_piece(words, k, 2) << 16));
    return type == KILN_INT ? kiln_impl_integer((int32_t)words[k], 32) : kiln_impl_single(kiln_impl_float_of(words[k]));
}

/* An element in the low bytes of a parameter. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_number_of(uint64_t bits, kiln_type type)
{
    const uint32_t words[2] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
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
                                                 const kiln_impl_context *at, int j)
{
    const int channels = kiln_impl_has_pixels(spec.sources) ? 2 : 1, i = j / channels;
    const int n = j - channels * kiln_impl_count(spec.sources);
    const uint32_t code = n < 0 ? kiln_impl_code(spec.sources, i) : kiln_impl_code(spec.numbers, n);
    const kiln_type type = kiln_impl_type_of(code);
    if (!code)
        return kiln_impl_integer(0, 1);
    if (n < 0 && !(code & KILN_IMPL_IS_CONSTANT))
        return kiln_impl_number_in(p->src[i], k * channels + j % channels, type);
    kiln_impl_number scalar = n >= 0 ? kiln_impl_number_of(((const uint64_t *)at->params)[n], type)
                              : kiln_type_size(type) < 4 || k < 4
                                  ? kiln_impl_number_in(p->src[i], k, type)
                                  : kiln_impl_wide_constant(p->src[i], k, type, at->job->period.value == 3);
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
    } else if (type == KILN_BFLOAT16) {
        const bool fits_float = n.type == KILN_FLOAT || (n.type == KILN_INT && n.bits <= 24);
        kiln_impl_set_piece(words, k, 2,
                            fits_float ? kiln_impl_float_to_bfloat16(kiln_impl_as_float(n))
                                       : kiln_impl_double_to_bfloat16(kiln_impl_as_double(n)));
    } else {
        words[k] = type == KILN_INT ? (uint32_t)kiln_impl_as_int(n) : kiln_impl_bits_of(kiln_impl_as_float(n));
    }
}

KILN_IMPL_DEVICE void kiln_impl_evaluate(kiln_impl_spec spec, kiln_impl_formula *formula, kiln_impl_packets *p, int k,
                                         const kiln_impl_context *at)
{
    kiln_impl_terms t;
    t.from = kiln_impl_type_of(spec.sources);
    t.to = kiln_impl_type_of(spec.destinations);
    t.work = kiln_impl_working_type(t.from, t.to);
    t.in[0] = kiln_impl_term(spec, p, k, at, 0);
    t.in[1] = kiln_impl_term(spec, p, k, at, 1);
    t.in[2] = kiln_impl_term(spec, p, k, at, 2);
    t.in[3] = kiln_impl_term(spec, p, k, at, 3);
    t.in[4] = kiln_impl_term(spec, p, k, at, 4);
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
