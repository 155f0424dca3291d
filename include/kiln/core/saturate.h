/* Turns a double into an element. Nothing here needs libm or depends on the rounding mode, apart from the narrowing of
 * a double to a float. */
#ifndef KILN_IMPL_CORE_SATURATE_H
#define KILN_IMPL_CORE_SATURATE_H

#include "types.h"

KILN_IMPL_FN bool kiln_impl_is_integer(kiln_type type)
{
    return type <= KILN_INT;
}

KILN_IMPL_FN int64_t kiln_impl_lowest(kiln_type type)
{
    return type == KILN_UCHAR || type == KILN_USHORT ? 0 : -((int64_t)1 << (8 * kiln_type_size(type) - 1));
}

KILN_IMPL_FN int64_t kiln_impl_highest(kiln_type type)
{
    return kiln_impl_lowest(type) + ((int64_t)1 << 8 * kiln_type_size(type)) - 1;
}

/* For values that fit in 63 bits. */
KILN_IMPL_FN int64_t kiln_impl_floor(double value)
{
    const int64_t whole = (int64_t)value;
    return whole - (value < (double)whole);
}

/* Rounds half to even and clamps to an integer type. NaN gives 0. */
KILN_IMPL_FN int64_t kiln_impl_saturate(double value, kiln_type type)
{
    if (value != value)
        return 0;
    if (value <= (double)kiln_impl_lowest(type))
        return kiln_impl_lowest(type);
    if (value >= (double)kiln_impl_highest(type))
        return kiln_impl_highest(type);
    const int64_t below = kiln_impl_floor(value);
    const double halfway = (double)below + 0.5;
    return below + (value > halfway || (value >= halfway && below % 2 != 0));
}

/* The nearest element of a type, in the result's low bytes. */
KILN_IMPL_FN uint64_t kiln_impl_element_bits(double value, kiln_type type)
{
    if (kiln_impl_is_integer(type))
        return (uint64_t)kiln_impl_saturate(value, type);
    const float narrow = (float)value;
    uint64_t bits = 0;
    if (type == KILN_FLOAT)
        memcpy(&bits, &narrow, sizeof narrow);
    else
        memcpy(&bits, &value, sizeof value);
    return bits;
}

#endif
