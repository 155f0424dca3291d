/* Border modes. Each gives the row or column that stands in for one outside 0 to size - 1, or -1 for the constant. */
#ifndef KILN_IMPL_BLOCK_BORDER_H
#define KILN_IMPL_BLOCK_BORDER_H

#include "../backend/backend.h"
#include "../core/geometry.h"

#if KILN_IMPL_DEVICE_PASS
typedef int64_t kiln_impl_border_fn(int64_t at, int64_t size);

/* The same for any row or column. */
KILN_IMPL_DEVICE int64_t kiln_impl_border_index(kiln_impl_border_fn *mode, int64_t at, int64_t size)
{
    return (uint64_t)at < (uint64_t)size ? at : mode(at, size);
}

KILN_IMPL_DEVICE int64_t kiln_impl_op_border_constant(int64_t at, int64_t size)
{
    (void)at, (void)size;
    return -1;
}

KILN_IMPL_DEVICE int64_t kiln_impl_op_border_replicate(int64_t at, int64_t size)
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

KILN_IMPL_DEVICE int64_t kiln_impl_op_border_wrap(int64_t at, int64_t size)
{
    const int64_t phase = kiln_impl_remainder(at < 0 ? -1 - at : at, size);
    return at < 0 ? size - 1 - phase : phase;
}

/* The outermost pixel is repeated. */
KILN_IMPL_DEVICE int64_t kiln_impl_op_border_reflect(int64_t at, int64_t size)
{
    const int64_t phase = kiln_impl_remainder(at < 0 ? -1 - at : at, 2 * size);
    return phase < size ? phase : 2 * size - 1 - phase;
}

/* The outermost pixel is the mirror. */
KILN_IMPL_DEVICE int64_t kiln_impl_op_border_reflect_101(int64_t at, int64_t size)
{
    const int64_t period = size > 1 ? 2 * size - 2 : 1, phase = kiln_impl_remainder(at < 0 ? -at : at, period);
    return phase < size ? phase : period - phase;
}

/* Any row or column, under a mode that is known only at run time. */
KILN_IMPL_DEVICE int64_t kiln_impl_index_under(kiln_border_mode mode, int64_t at, int64_t size)
{
    if ((uint64_t)at < (uint64_t)size)
        return at;
    return mode == KILN_BORDER_CONSTANT    ? kiln_impl_op_border_constant(at, size)
           : mode == KILN_BORDER_REPLICATE ? kiln_impl_op_border_replicate(at, size)
           : mode == KILN_BORDER_REFLECT   ? kiln_impl_op_border_reflect(at, size)
           : mode == KILN_BORDER_WRAP      ? kiln_impl_op_border_wrap(at, size)
                                           : kiln_impl_op_border_reflect_101(at, size);
}
#endif

#endif
