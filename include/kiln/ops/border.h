/* Borders. Each mode says which row or column stands in for one outside the source. */
#ifndef KILN_IMPL_OPS_BORDER_H
#define KILN_IMPL_OPS_BORDER_H

#include "../stamp/image_forms.h"

/* clang-format off */
#define KILN_IMPL_OP_border_constant(X) \
    X(KILN_IMPL_STORAGE, KILN_IMPL_BORDER_FILL, KILN_IMPL_BIND_BORDER, kiln_impl_border_index_constant)
#define KILN_IMPL_OP_border_replicate(X) \
    X(KILN_IMPL_STORAGE, KILN_IMPL_BORDER, KILN_IMPL_BIND_BORDER, kiln_impl_border_index_replicate)
#define KILN_IMPL_OP_border_reflect(X) \
    X(KILN_IMPL_STORAGE, KILN_IMPL_BORDER, KILN_IMPL_BIND_BORDER, kiln_impl_border_index_reflect)
#define KILN_IMPL_OP_border_reflect_101(X) \
    X(KILN_IMPL_STORAGE, KILN_IMPL_BORDER, KILN_IMPL_BIND_BORDER, kiln_impl_border_index_reflect_101)
#define KILN_IMPL_OP_border_wrap(X) \
    X(KILN_IMPL_STORAGE, KILN_IMPL_BORDER, KILN_IMPL_BIND_BORDER, kiln_impl_border_index_wrap)

#define KILN_IMPL_BORDER_OPS(X) \
    X(border_constant) X(border_replicate) X(border_reflect) X(border_reflect_101) X(border_wrap)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/layout/border.h"
#include "copy.h"
#endif

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE int64_t kiln_impl_border_index_constant(int64_t at, int64_t size)
{
    (void)at, (void)size;
    return -1;
}

KILN_IMPL_DEVICE int64_t kiln_impl_border_index_replicate(int64_t at, int64_t size)
{
    return at < 0 ? 0 : size - 1;
}

/* Long division, which usually has nothing to do, and takes less code than a 64-bit %. */
KILN_IMPL_DEVICE int64_t kiln_impl_remainder(int64_t n, int64_t period)
{
    int64_t multiple = period;
    KILN_IMPL_NO_UNROLL
    while (multiple <= n >> 1)
        multiple *= 2;
    KILN_IMPL_NO_UNROLL
    for (; n >= period; multiple >>= 1)
        n -= n >= multiple ? multiple : 0;
    return n;
}

KILN_IMPL_DEVICE int64_t kiln_impl_border_index_wrap(int64_t at, int64_t size)
{
    const int64_t phase = kiln_impl_remainder(at < 0 ? -1 - at : at, size);
    return at < 0 ? size - 1 - phase : phase;
}

/* The outermost pixel is repeated. */
KILN_IMPL_DEVICE int64_t kiln_impl_border_index_reflect(int64_t at, int64_t size)
{
    const int64_t phase = kiln_impl_remainder(at < 0 ? -1 - at : at, 2 * size);
    return phase < size ? phase : 2 * size - 1 - phase;
}

/* The outermost pixel is the mirror. */
KILN_IMPL_DEVICE int64_t kiln_impl_border_index_reflect_101(int64_t at, int64_t size)
{
    const int64_t period = size > 1 ? 2 * size - 2 : 1, phase = kiln_impl_remainder(at < 0 ? -at : at, period);
    return phase < size ? phase : period - phase;
}
#endif

#endif
