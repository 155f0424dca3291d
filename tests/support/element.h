/* Elements of any type, read and rounded without any of kiln's code. */
#ifndef ELEMENT_H
#define ELEMENT_H

#include <math.h>

#include <kiln/kiln.h>

#ifdef __CUDACC__
#define REFERENCE_FN static inline __host__ __device__
#else
#define REFERENCE_FN static inline
#endif

/* An element, whose unused high bytes are zero. */
typedef union {
    uint64_t bits;
    uint8_t u8;
    int8_t s8;
    uint16_t u16;
    int16_t s16;
    int32_t s32;
    uint32_t u32;
    float f32;
    double f64;
} element;

/* The public numbers of the types start with those that arithmetic takes, and go on with those for storage. */
enum { NUMERIC_TYPES = 7, STORAGE_TYPES = 9 };

REFERENCE_FN bool is_storage_only(kiln_type type)
{
    return type == KILN_HALF || type == KILN_BFLOAT16;
}

REFERENCE_FN bool is_integer(kiln_type type)
{
    return type != KILN_FLOAT && type != KILN_DOUBLE && !is_storage_only(type);
}

REFERENCE_FN size_t size_of(kiln_type type)
{
    if (type == KILN_USHORT || type == KILN_SHORT || is_storage_only(type))
        return 2;
    return type == KILN_DOUBLE ? 8 : type == KILN_INT || type == KILN_FLOAT ? 4 : 1;
}

REFERENCE_FN char *element_address(const kiln_mat *m, int64_t y, int64_t x, int channel)
{
    return (char *)m->data + (size_t)y * m->step + (size_t)(x * m->channels + channel) * size_of(m->type);
}

REFERENCE_FN element read_element(const kiln_mat *m, int64_t y, int64_t x, int channel)
{
    const void *at = element_address(m, y, x, channel);
    const size_t size = size_of(m->type);
    element e;
    e.bits = size == 1   ? *(const uint8_t *)at
             : size == 2 ? *(const uint16_t *)at
             : size == 4 ? *(const uint32_t *)at
                         : *(const uint64_t *)at;
    return e;
}

REFERENCE_FN double value_of_half(unsigned bits)
{
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024.0 + fraction, exponent - 25)
                                       : ldexp(1.0 * fraction, -24);
    return bits >> 15 ? -size : size;
}

REFERENCE_FN unsigned nearest_half(double value)
{
    if (isnan(value) || fabs(value) >= 65520)
        return isnan(value) ? 0x7FFF : value < 0 ? 0xFC00 : 0x7C00;
    int exponent = 0;
    (void)frexp(fmax(fabs(value), 1.0 / 16384), &exponent);
    return (signbit(value) ? 0x8000U : 0) + 1024 * (unsigned)(exponent + 13) +
           (unsigned)rint(ldexp(fabs(value), 11 - exponent));
}

REFERENCE_FN double value_of_bfloat16(unsigned bits)
{
    element e;
    e.bits = (uint64_t)bits << 16;
    return e.f32;
}

REFERENCE_FN unsigned nearest_bfloat16(double value)
{
    if (isnan(value) || fabs(value) >= ldexp(511.0, 119))
        return isnan(value) ? 0x7FFF : value < 0 ? 0xFF80 : 0x7F80;
    int exponent = 0;
    (void)frexp(fmax(fabs(value), ldexp(1.0, -126)), &exponent);
    return (signbit(value) ? 0x8000U : 0) + 128 * (unsigned)(exponent + 125) +
           (unsigned)rint(ldexp(fabs(value), 8 - exponent));
}

REFERENCE_FN double value_of(element e, kiln_type type)
{
    switch (type) {
    case KILN_UCHAR:
        return e.u8;
    case KILN_SCHAR:
        return e.s8;
    case KILN_USHORT:
        return e.u16;
    case KILN_SHORT:
        return e.s16;
    case KILN_INT:
        return e.s32;
    case KILN_FLOAT:
        return e.f32;
    case KILN_HALF:
        return value_of_half(e.u16);
    case KILN_BFLOAT16:
        return value_of_bfloat16(e.u16);
    default:
        return e.f64;
    }
}

REFERENCE_FN element cut_to(uint64_t bits, kiln_type type)
{
    element e;
    e.bits = bits & ~(uint64_t)0 >> (64 - 8 * size_of(type));
    return e;
}

REFERENCE_FN element nearest_element(double value, kiln_type type)
{
    element e = {0};
    if (type == KILN_FLOAT) {
        e.f32 = (float)value;
    } else if (type == KILN_DOUBLE) {
        e.f64 = value;
    } else if (is_storage_only(type)) {
        e.bits = type == KILN_HALF ? nearest_half(value) : nearest_bfloat16(value);
    } else if (!isnan(value)) {
        const double count = (double)cut_to(~(uint64_t)0, type).bits + 1;
        const double lowest = type == KILN_UCHAR || type == KILN_USHORT ? 0 : -count / 2;
        e = cut_to((uint64_t)(int64_t)fmin(fmax(rint(value), lowest), lowest + count - 1), type);
    }
    return e;
}

#endif
