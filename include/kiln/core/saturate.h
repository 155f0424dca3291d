/* Saturating conversions, for kernels and for the host. */
#ifndef KILN_IMPL_CORE_SATURATE_H
#define KILN_IMPL_CORE_SATURATE_H

#include "../backend/convert.h"
#include "types.h"

/* The nearest element of the type word `type` to an integer, float or double, which is evaluated once. Halves go to
 * even. An integer type clamps, and takes NaN as 0. */
#define KILN_SATURATE(type, value) KILN_IMPL_SATURATE##_##type(_##type, value)
#define KILN_IMPL_SATURATE_uchar KILN_IMPL_TO_INTEGER
#define KILN_IMPL_SATURATE_schar KILN_IMPL_TO_INTEGER
#define KILN_IMPL_SATURATE_ushort KILN_IMPL_TO_INTEGER
#define KILN_IMPL_SATURATE_short KILN_IMPL_TO_INTEGER
#define KILN_IMPL_SATURATE_int KILN_IMPL_TO_INTEGER
#define KILN_IMPL_SATURATE_float(type, value) ((float)(value))
#define KILN_IMPL_SATURATE_double(type, value) ((double)(value))
/* clang-format off */
#define KILN_IMPL_SATURATE_half(type, value)                                        \
    kiln_impl_half_of(sizeof(value) > 4 ? kiln_impl_double_to_half((double)(value)) \
                                        : kiln_impl_float_to_half((float)(value)))
#define KILN_IMPL_SATURATE_bfloat16(type, value)                              \
    kiln_impl_bfloat16_of(sizeof(value) > 4 || KILN_IMPL_IS_INTEGER(value)    \
                              ? kiln_impl_double_to_bfloat16((double)(value)) \
                              : kiln_impl_float_to_bfloat16((float)(value)))

/* One divided by two is zero only in an integer type. */
#define KILN_IMPL_IS_INTEGER(value) ((true ? 1 : (value)) / 2 <= 0)
/* And less two, it is below one only in a signed type. Through 64 bits, an int would cost six more instructions. */
#define KILN_IMPL_FITS_INT(value) (KILN_IMPL_IS_INTEGER(value) && sizeof(value) <= 4 && (true ? 1 : (value)) - 2 < 1)
#define KILN_IMPL_TO_INTEGER(type, value)                                                              \
    ((KILN_IMPL_C_TYPE##type)kiln_impl_clamp(                                                          \
        KILN_IMPL_FITS_INT(value)     ? (int32_t)(value)                                               \
        : KILN_IMPL_IS_INTEGER(value) ? kiln_impl_long_to_int((int64_t)(value))                        \
        : sizeof(value) > 4           ? kiln_impl_double_to_int((double)(value))                       \
                                      : kiln_impl_float_to_int((float)(value)), KILN_IMPL_TYPE##type))
/* clang-format on */

KILN_IMPL_FN float kiln_half_value(kiln_half stored)
{
    return kiln_impl_half_to_float(stored.bits);
}

KILN_IMPL_FN kiln_half kiln_impl_half_of(uint32_t bits)
{
    const kiln_half stored = {(uint16_t)bits};
    return stored;
}

KILN_IMPL_FN float kiln_bfloat16_value(kiln_bfloat16 stored)
{
    return kiln_impl_float_of((uint32_t)stored.bits << 16);
}

KILN_IMPL_FN kiln_bfloat16 kiln_impl_bfloat16_of(uint32_t bits)
{
    const kiln_bfloat16 stored = {(uint16_t)bits};
    return stored;
}

KILN_IMPL_FN bool kiln_impl_is_integer(kiln_type type)
{
    return type <= KILN_INT;
}

/* An integer of 8 or 16 bits. */
KILN_IMPL_FN bool kiln_impl_is_narrow(kiln_type type)
{
    return type < KILN_INT;
}

KILN_IMPL_FN int32_t kiln_impl_highest(kiln_type type)
{
    return type == KILN_UCHAR    ? 255
           : type == KILN_SCHAR  ? 127
           : type == KILN_USHORT ? 65535
           : type == KILN_SHORT  ? 32767
                                 : INT32_MAX;
}

KILN_IMPL_FN int32_t kiln_impl_lowest(kiln_type type)
{
    return type == KILN_UCHAR || type == KILN_USHORT ? 0 : ~kiln_impl_highest(type);
}

KILN_IMPL_FN int32_t kiln_impl_clamp(int32_t value, kiln_type type)
{
    const int32_t lowest = kiln_impl_lowest(type), highest = kiln_impl_highest(type);
    const int32_t raised = value < lowest ? lowest : value;
    return raised > highest ? highest : raised;
}

KILN_IMPL_FN int32_t kiln_impl_long_to_int(int64_t value)
{
    return value == (int32_t)value ? (int32_t)value : value < 0 ? INT32_MIN : INT32_MAX;
}

/* The nearest element of a type, in the result's low bytes. */
KILN_IMPL_HOST uint64_t kiln_impl_element_bits(double value, kiln_type type)
{
    if (kiln_impl_is_integer(type))
        return (uint32_t)kiln_impl_clamp(kiln_impl_double_to_int(value), type);
    if (kiln_type_size(type) == 2)
        return type == KILN_HALF ? kiln_impl_double_to_half(value) : kiln_impl_double_to_bfloat16(value);
    return type == KILN_FLOAT ? kiln_impl_bits_of((float)value) : kiln_impl_bits_of_double(value);
}

#endif
