/* Joins comparisons to the element-wise engine.
 *
 * A scalar that meets integers becomes three constants: an element, the result where the comparison with that fails,
 * and the bits that flip where it holds. So a scalar that no element can reach costs nothing more. */
#ifndef KILN_IMPL_ENGINE_MAP_COMPARE_H
#define KILN_IMPL_ENGINE_MAP_COMPARE_H

#include "formula.h"

/* clang-format off */
/* With the relation that the option names, function() compares two numbers and function_bytes() two words of bytes.
 * function_scalar() gives a scalar's constant n. */
#define KILN_IMPL_BIND_COMPARE(stamp, name, type, to, form, batched, function, relation)                    \
    KILN_IMPL_SPEC(name, form, batched, KILN_IMPL_CODE(type), KILN_IMPL_CODE(_uchar), KILN_IMPL_TYPE##type, \
                   kiln_impl_result_constants(spec.sources), KILN_IMPL_GIVES_TRUTH)                         \
    KILN_IMPL_ITEM(name, kiln_impl_set_outcome(name##_spec(), p, k,                                         \
        function(relation, kiln_impl_number_in(p->src[0], k, KILN_IMPL_TYPE##type),                         \
                 kiln_impl_number_in(p->src[1], k, KILN_IMPL_TYPE##type))))                                 \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_DEVICE uint32_t name##_word(const uint32_t *in)                          \
    {                                                                                                       \
        const uint32_t holds = function##_bytes(relation, KILN_IMPL_TYPE##type, in[0], in[1]);              \
        return kiln_impl_count(name##_spec().sources) == 4 ? in[2] ^ (holds & in[3]) : holds;               \
    })                                                                                                      \
    KILN_IMPL_FOR_HOST(KILN_IMPL_HOST kiln_cause name##_convert(double value, int n, kiln_type working,     \
                                                                kiln_impl_spec spec, uint64_t *bits)        \
    {                                                                                                       \
        (void)working, (void)spec;                                                                          \
        *bits = function##_scalar(relation, value, n, KILN_IMPL_TYPE##type);                                \
        return KILN_NO_CAUSE;                                                                               \
    })                                                                                                      \
    KILN_IMPL_BIND_MAP(stamp, name, form, kiln_impl_map, name##_spec(), name##_item,                        \
                       sizeof(KILN_IMPL_C_TYPE##type) == 1 ? name##_word : NULL, name##_convert)
/* clang-format on */

KILN_IMPL_FN uint32_t kiln_impl_result_constants(uint32_t sources)
{
    const uint32_t second = kiln_impl_code(sources, 1), result = KILN_IMPL_CONSTANT(KILN_UCHAR);
    const bool needed = second & KILN_IMPL_IS_CONSTANT && kiln_impl_is_integer(kiln_impl_type_of(second));
    return needed ? KILN_IMPL_CODES(result, result, 0, 0) : 0;
}

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE void kiln_impl_set_outcome(kiln_impl_spec spec, kiln_impl_packets *p, int k, bool holds)
{
    const bool given = kiln_impl_count(spec.sources) == 4;
    const uint32_t flip = (given ? p->src[3][k / 4] : ~0U) & 255U << k % 4 * 8;
    const uint32_t before = k % 4 == 0 && given ? p->src[2][k / 4] : p->dst[0][k / 4];
    p->dst[0][k / 4] = holds ? before ^ flip : before;
}
#endif

#endif
