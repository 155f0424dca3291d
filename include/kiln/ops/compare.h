/* Comparisons, which give 255 or 0 for each element, or 1 or 0 in a bool. */
#ifndef KILN_IMPL_OPS_COMPARE_H
#define KILN_IMPL_OPS_COMPARE_H

#include "../stamp/image_forms.h"

/* clang-format off */
#define KILN_IMPL_OP_cmp_eq(X)        X(KILN_IMPL_NUMERIC, KILN_IMPL_BINARY, KILN_IMPL_BIND_COMPARE, KILN_IMPL_EQ)
#define KILN_IMPL_OP_cmp_ne(X)        X(KILN_IMPL_NUMERIC, KILN_IMPL_BINARY, KILN_IMPL_BIND_COMPARE, KILN_IMPL_NE)
#define KILN_IMPL_OP_cmp_lt(X)        X(KILN_IMPL_NUMERIC, KILN_IMPL_BINARY, KILN_IMPL_BIND_COMPARE, KILN_IMPL_LT)
#define KILN_IMPL_OP_cmp_le(X)        X(KILN_IMPL_NUMERIC, KILN_IMPL_BINARY, KILN_IMPL_BIND_COMPARE, KILN_IMPL_LE)
#define KILN_IMPL_OP_cmp_gt(X)        X(KILN_IMPL_NUMERIC, KILN_IMPL_BINARY, KILN_IMPL_BIND_COMPARE, KILN_IMPL_GT)
#define KILN_IMPL_OP_cmp_ge(X)        X(KILN_IMPL_NUMERIC, KILN_IMPL_BINARY, KILN_IMPL_BIND_COMPARE, KILN_IMPL_GE)
#define KILN_IMPL_OP_cmp_eq_scalar(X) X(KILN_IMPL_NUMERIC, KILN_IMPL_SCALAR, KILN_IMPL_BIND_COMPARE, KILN_IMPL_EQ)
#define KILN_IMPL_OP_cmp_ne_scalar(X) X(KILN_IMPL_NUMERIC, KILN_IMPL_SCALAR, KILN_IMPL_BIND_COMPARE, KILN_IMPL_NE)
#define KILN_IMPL_OP_cmp_lt_scalar(X) X(KILN_IMPL_NUMERIC, KILN_IMPL_SCALAR, KILN_IMPL_BIND_COMPARE, KILN_IMPL_LT)
#define KILN_IMPL_OP_cmp_le_scalar(X) X(KILN_IMPL_NUMERIC, KILN_IMPL_SCALAR, KILN_IMPL_BIND_COMPARE, KILN_IMPL_LE)
#define KILN_IMPL_OP_cmp_gt_scalar(X) X(KILN_IMPL_NUMERIC, KILN_IMPL_SCALAR, KILN_IMPL_BIND_COMPARE, KILN_IMPL_GT)
#define KILN_IMPL_OP_cmp_ge_scalar(X) X(KILN_IMPL_NUMERIC, KILN_IMPL_SCALAR, KILN_IMPL_BIND_COMPARE, KILN_IMPL_GE)

#define KILN_IMPL_COMPARE_OPS(X)                                \
    X(cmp_eq) X(cmp_ne) X(cmp_lt) X(cmp_le) X(cmp_gt) X(cmp_ge) \
    X(cmp_eq_scalar) X(cmp_ne_scalar) X(cmp_lt_scalar) X(cmp_le_scalar) X(cmp_gt_scalar) X(cmp_ge_scalar)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/bind.h"

typedef enum { KILN_IMPL_EQ, KILN_IMPL_NE, KILN_IMPL_LT, KILN_IMPL_LE, KILN_IMPL_GT, KILN_IMPL_GE } kiln_impl_relation;

/* C's operators already make NaN fail all but "not equal". */
#define KILN_IMPL_HOLDS(relation, a, b)        \
    ((relation) == KILN_IMPL_EQ   ? (a) == (b) \
     : (relation) == KILN_IMPL_NE ? (a) != (b) \
     : (relation) == KILN_IMPL_LT ? (a) < (b)  \
     : (relation) == KILN_IMPL_LE ? (a) <= (b) \
     : (relation) == KILN_IMPL_GT ? (a) > (b)  \
                                  : (a) >= (b))

KILN_IMPL_FN bool kiln_impl_has_results(kiln_impl_spec spec)
{
    const uint32_t second = kiln_impl_code(spec.sources, 1);
    return second & KILN_IMPL_IS_CONSTANT && kiln_impl_is_integer(kiln_impl_type_of(second));
}

KILN_IMPL_FN kiln_impl_spec kiln_impl_with_results(kiln_impl_spec spec)
{
    const uint32_t result = KILN_IMPL_CONSTANT(KILN_UCHAR);
    spec.sources |= kiln_impl_has_results(spec) ? KILN_IMPL_CODES(0, 0, result, result) : 0;
    return spec;
}

/* clang-format off */
#define KILN_IMPL_BIND_COMPARE(name, type, to, form, relation)                                              \
    KILN_IMPL_BIND_RELATION(name, type, form, relation,                                                     \
                            form##_SPEC(KILN_IMPL_CODE(type), KILN_IMPL_TYPE##type, KILN_IMPL_CODE(_uchar), \
                                         KILN_IMPL_GIVES_TRUTH))
#define KILN_IMPL_BIND_RELATION(name, type, form, relation, spec)                                                  \
    KILN_IMPL_ITEM(name, kiln_impl_set_outcome(spec, p, k,                                                         \
        KILN_IMPL_HOLDS(relation, kiln_impl_get##type(p->src[0], k), kiln_impl_get##type(p->src[1], k))))          \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_DEVICE uint32_t name##_word(const uint32_t *in)                                 \
    {                                                                                                              \
        return kiln_impl_outcome(spec, kiln_impl_compare_bytes(relation, KILN_IMPL_TYPE##type, in[0], in[1]), in); \
    })                                                                                                             \
    KILN_IMPL_FOR_HOST(KILN_IMPL_HOST kiln_cause name##_convert(double value, int n, kiln_type element,            \
                                                                kiln_impl_spec whole, uint64_t *bits)              \
    {                                                                                                              \
        (void)element, (void)whole;                                                                                \
        *bits = kiln_impl_compared_scalar(relation, value, n, KILN_IMPL_TYPE##type);                               \
        return KILN_NO_CAUSE;                                                                                      \
    })                                                                                                             \
    KILN_IMPL_BIND_FORM(name, form, kiln_impl_with_results(spec), name##_item,                                     \
                        sizeof(KILN_IMPL_C_TYPE##type) == 1 ? name##_word : NULL, name##_convert)
/* clang-format on */
#endif

#if KILN_IMPL_DEVICE_PASS
/* The top bit of each byte tells whether a's is at least b's, unsigned. The subtraction compares the low seven bits. */
KILN_IMPL_DEVICE uint32_t kiln_impl_at_least_bytes(uint32_t a, uint32_t b)
{
    const uint32_t low = (a | 0x80808080U) - (b & 0x7F7F7F7FU);
    return (a & ~b) | (~(a ^ b) & low);
}

/* Four byte comparisons at once. */
KILN_IMPL_DEVICE uint32_t kiln_impl_compare_bytes(kiln_impl_relation relation, kiln_type type, uint32_t a, uint32_t b)
{
    const uint32_t tops = 0x80808080U, bias = type == KILN_SCHAR ? tops : 0;
    const uint32_t holds = relation == KILN_IMPL_EQ   ? ~kiln_impl_nonzero_bytes(a ^ b)
                           : relation == KILN_IMPL_NE ? kiln_impl_nonzero_bytes(a ^ b)
                           : relation == KILN_IMPL_LT ? ~kiln_impl_at_least_bytes(a ^ bias, b ^ bias)
                           : relation == KILN_IMPL_LE ? kiln_impl_at_least_bytes(b ^ bias, a ^ bias)
                           : relation == KILN_IMPL_GT ? ~kiln_impl_at_least_bytes(b ^ bias, a ^ bias)
                                                      : kiln_impl_at_least_bytes(a ^ bias, b ^ bias);
    return ((holds & tops) >> 7) * 255;
}

/* `holds` has 255 in each byte for which the comparison is true. */
KILN_IMPL_DEVICE uint32_t kiln_impl_outcome(kiln_impl_spec spec, uint32_t holds, const uint32_t *in)
{
    return kiln_impl_has_results(spec) ? in[2] ^ (holds & in[3]) : holds;
}

KILN_IMPL_DEVICE void kiln_impl_set_outcome(kiln_impl_spec spec, kiln_impl_packets *p, int k, bool holds)
{
    const uint32_t flip = (kiln_impl_has_results(spec) ? p->src[3][k / 4] : ~0U) & 255U << k % 4 * 8;
    const uint32_t before = k % 4 == 0 && kiln_impl_has_results(spec) ? p->src[2][k / 4] : p->dst[0][k / 4];
    p->dst[0][k / 4] = holds ? before ^ flip : before;
}
#endif

#if KILN_IMPL_HOST_PASS
/* On floats a scalar is just the nearest element. On integers it becomes three constants: an element, rounded the way
 * that keeps the comparison exact; the result where that fails; and the bits that flip where it holds. A scalar that no
 * element can equal or pass settles the result alone, and flips nothing. */
KILN_IMPL_HOST uint64_t kiln_impl_compared_scalar(kiln_impl_relation relation, double value, int n, kiln_type type)
{
    if (!kiln_impl_is_integer(type))
        return kiln_impl_element_bits(value, type);
    const double lowest = kiln_impl_lowest(type);
    const bool in_range = value >= lowest && value <= kiln_impl_highest(type);
    const int64_t below = in_range ? kiln_impl_floor(value) : 0;
    const bool whole = (double)below == value;
    const bool settled = !in_range || (!whole && (relation == KILN_IMPL_EQ || relation == KILN_IMPL_NE));
    if (n == 0)
        return (uint64_t)(below + (!whole && (relation == KILN_IMPL_LT || relation == KILN_IMPL_GE)));
    return (n == 1 ? settled && KILN_IMPL_HOLDS(relation, lowest, value) : !settled) ? 255 : 0;
}
#endif

#endif
