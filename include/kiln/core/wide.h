/* Integers of 128 bits in two's complement, for sums that must stay exact. Arithmetic wraps. */
#ifndef KILN_IMPL_CORE_WIDE_H
#define KILN_IMPL_CORE_WIDE_H

#include "../backend/compiler.h"

typedef struct {
    uint64_t low, high;
} kiln_impl_wide;

KILN_IMPL_DEVICE kiln_impl_wide kiln_impl_wide_of(int64_t value)
{
    const kiln_impl_wide wide = {(uint64_t)value, value < 0 ? UINT64_MAX : 0};
    return wide;
}

KILN_IMPL_DEVICE kiln_impl_wide kiln_impl_wide_plus(kiln_impl_wide a, kiln_impl_wide b)
{
    const kiln_impl_wide sum = {a.low + b.low, a.high + b.high + (a.low + b.low < b.low)};
    return sum;
}

KILN_IMPL_DEVICE kiln_impl_wide kiln_impl_wide_negated(kiln_impl_wide a)
{
    const kiln_impl_wide negated = {0 - a.low, ~a.high + (a.low == 0)};
    return negated;
}

KILN_IMPL_DEVICE kiln_impl_wide kiln_impl_wide_times(kiln_impl_wide a, int32_t factor)
{
    const uint64_t size = (uint64_t)(factor < 0 ? -(int64_t)factor : factor);
    const uint64_t middle = (a.low >> 32) * size + ((a.low & UINT32_MAX) * size >> 32);
    const kiln_impl_wide product = {a.low * size, a.high * size + (middle >> 32)};
    return factor < 0 ? kiln_impl_wide_negated(product) : product;
}

/* The nearest double. Bits that are shifted out leave a trace in the lowest, so that there is one rounding. */
KILN_IMPL_DEVICE double kiln_impl_wide_value(kiln_impl_wide a)
{
    if (a.high == kiln_impl_wide_of((int64_t)a.low).high)
        return (double)(int64_t)a.low;
    double scale = a.high >> 63 ? -1 : 1;
    kiln_impl_wide size = a.high >> 63 ? kiln_impl_wide_negated(a) : a;
    KILN_IMPL_NO_UNROLL
    for (; size.high; size.high >>= 8) {
        size.low = size.high << 56 | size.low >> 8 | ((size.low & 255) != 0);
        scale *= 256;
    }
    return scale * (double)size.low;
}

#endif
