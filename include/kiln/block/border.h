/* Border modes. Each gives the row or column that stands in for one outside 0 to size - 1, or -1 for the constant. */
#ifndef KILN_IMPL_BLOCK_BORDER_H
#define KILN_IMPL_BLOCK_BORDER_H

#include "../backend/backend.h"
#include "../core/geometry.h"

/* A mode as two linear maps, for indices that are at most a window outside. A constant border replicates, and the
 * caller puts its value in. */
typedef struct {
    int32_t size;
    int32_t slope;
    int32_t before; /* what index 0 would become under the map for those below it */
    int32_t after;  /* and under the map for those from `size` on */
} kiln_impl_fold;

KILN_IMPL_HOST kiln_impl_fold kiln_impl_fold_of(kiln_border_mode mode, int32_t size)
{
    const int32_t last = size - 1;
    const kiln_impl_fold clamp = {size, 0, 0, last}, wrap = {size, 1, size, -size};
    const kiln_impl_fold reflect = {size, -1, -1, last + size}, reflect_101 = {size, -1, 0, 2 * last};
    if (size == 1 || mode <= KILN_BORDER_REPLICATE)
        return clamp;
    return mode == KILN_BORDER_WRAP ? wrap : mode == KILN_BORDER_REFLECT ? reflect : reflect_101;
}

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE bool kiln_impl_is_outside(const kiln_impl_fold *fold, int32_t at)
{
    return (uint32_t)at >= (uint32_t)fold->size;
}

KILN_IMPL_DEVICE int32_t kiln_impl_folded(const kiln_impl_fold *fold, int32_t at)
{
    KILN_IMPL_NO_UNROLL
    while (kiln_impl_is_outside(fold, at))
        at = (at < 0 ? fold->before : fold->after) + fold->slope * at;
    return at;
}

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
