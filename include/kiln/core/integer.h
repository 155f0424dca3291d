/* Integer arithmetic for planning launches and finding a thread's place. */
#ifndef KILN_IMPL_CORE_INTEGER_H
#define KILN_IMPL_CORE_INTEGER_H

#include "../backend/compiler.h"

KILN_IMPL_FN int64_t kiln_impl_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

KILN_IMPL_FN int64_t kiln_impl_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

KILN_IMPL_FN int32_t kiln_impl_min_int(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

KILN_IMPL_FN int32_t kiln_impl_max_int(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

KILN_IMPL_FN int64_t kiln_impl_divide_up(int64_t n, int64_t d)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.*): it takes sizes that are positive for zero */
    return (n + d - 1) / d;
}

KILN_IMPL_FN int64_t kiln_impl_round_up(int64_t n, int64_t multiple)
{
    return kiln_impl_divide_up(n, multiple) * multiple;
}

/* The largest power of two that divides n, up to the power of two `limit`. */
KILN_IMPL_FN uint32_t kiln_impl_alignment(uint64_t n, uint32_t limit)
{
    const uint32_t bits = (uint32_t)n | limit;
    return bits & (0U - bits);
}

/* The most by which an address can be past a multiple of `align`, when it starts at `start` and moves by multiples of
 * `spacing`. */
KILN_IMPL_HOST int kiln_impl_worst_phase(const void *start, size_t spacing, uint32_t align)
{
    const uint32_t kept = kiln_impl_alignment(spacing, align);
    return (int)(align - kept + ((uint32_t)(uintptr_t)start & (kept - 1)));
}

KILN_IMPL_HOST uint32_t kiln_impl_log2_up(int64_t n)
{
    uint32_t bits = 0;
    while ((int64_t)1 << bits < n)
        bits++;
    return bits;
}

/* Division by a launch's constant as a multiplication and a shift, exact for dividends below 2^31. */
typedef struct {
    uint32_t value;
    uint32_t multiplier;
    uint32_t shift;
} kiln_impl_divisor;

KILN_IMPL_HOST kiln_impl_divisor kiln_impl_divisor_of(int64_t value)
{
    const uint32_t shift = kiln_impl_log2_up(value);
    const uint64_t excess = ((uint64_t)1 << shift) - (uint64_t)value;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): it forgets that a checked view has channels */
    const kiln_impl_divisor divisor = {(uint32_t)value, (uint32_t)((excess << 32) / (uint64_t)value + 1), shift};
    return divisor;
}

KILN_IMPL_FN uint32_t kiln_impl_divide(uint32_t n, const kiln_impl_divisor *by)
{
    return ((uint32_t)((uint64_t)n * by->multiplier >> 32) + n) >> by->shift;
}

#endif
