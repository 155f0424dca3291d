/* Copying, filling and choosing. A fill is a copy from a constant. */
#ifndef KILN_IMPL_OPS_COPY_H
#define KILN_IMPL_OPS_COPY_H

#include "../stamp/image_forms.h"

/* clang-format off */
#define KILN_IMPL_COPY_ROW(X, form) \
    X(KILN_IMPL_STORAGE, form, KILN_IMPL_BIND_WORDS, (kiln_impl_same, kiln_impl_nearest_scalar))
#define KILN_IMPL_OP_copy(X)        KILN_IMPL_COPY_ROW(X, KILN_IMPL_UNARY)
#define KILN_IMPL_OP_copy_masked(X) KILN_IMPL_COPY_ROW(X, KILN_IMPL_UNARY_MASKED)
#define KILN_IMPL_OP_set(X)         KILN_IMPL_COPY_ROW(X, KILN_IMPL_FILL)
#define KILN_IMPL_OP_set_masked(X)  KILN_IMPL_COPY_ROW(X, KILN_IMPL_FILL_MASKED)
#define KILN_IMPL_OP_select(X)      X(KILN_IMPL_STORAGE, KILN_IMPL_BINARY_MASKED, KILN_IMPL_BIND_SELECT, ~)

#define KILN_IMPL_COPY_OPS(X) X(copy) X(copy_masked) X(set) X(set_masked) X(select)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/bind.h"

#define KILN_IMPL_BIND_SELECT(name, type, to, form, detail)                                                        \
    KILN_IMPL_ITEM(name, kiln_impl_choose(p, k, (int)sizeof(KILN_IMPL_C_TYPE##type)))                              \
    KILN_IMPL_BIND_MAP(name, kiln_impl_map_choosing,                                                               \
                       KILN_IMPL_BINARY_SPEC(KILN_IMPL_CODE(type), ~, KILN_IMPL_CODE(type), 0), name##_item, NULL, \
                       NULL, NULL)
#endif

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE uint32_t kiln_impl_same(const uint32_t *in)
{
    return in[0];
}

/* An element's words start as the second source's, and take the first's bits where it is selected. */
KILN_IMPL_DEVICE void kiln_impl_choose(kiln_impl_packets *p, int k, int size)
{
    const uint32_t bits = size < 4 ? ((1U << 8 * size) - 1) << k * size % 4 * 8 : UINT32_MAX;
    KILN_IMPL_UNROLL
    for (int i = 0; i < kiln_impl_words_in(size); i++) {
        const int w = k * size / 4 + i;
        const uint32_t before = k * size % 4 == 0 ? p->src[1][w] : p->dst[0][w];
        p->dst[0][w] = p->selected >> k & 1 ? (before & ~bits) | (p->src[0][w] & bits) : before;
    }
}
#endif

#endif
