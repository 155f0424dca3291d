/* Arithmetic that is written once for every type. A number's type and width are constants in a kernel, so the compiler
 * keeps only the branch that applies.
 *
 * Integers are exact, and grow as wide as they need. Otherwise two operands meet in the wider real type, which for a
 * float and an integer of more than 24 bits is double. Every step is one rounding, and only kiln_impl_fused fuses. */
#ifndef KILN_IMPL_CORE_NUMBER_H
#define KILN_IMPL_CORE_NUMBER_H

#include "../backend/backend.h"
#include "saturate.h"

typedef struct {
    kiln_type type; /* KILN_INT, KILN_FLOAT or KILN_DOUBLE. Only that field is set, so formulas use kiln_impl_as_*(). */
    int bits;       /* that hold an integer, with its sign */
    int64_t i;
    float f;
    double d;
} kiln_impl_number;

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_integer(int64_t value, int bits)
{
    const kiln_impl_number n = {KILN_INT, bits, value, 0, 0};
    return n;
}

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_single(float value)
{
    const kiln_impl_number n = {KILN_FLOAT, 0, 0, value, 0};
    return n;
}

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_double(double value)
{
    const kiln_impl_number n = {KILN_DOUBLE, 0, 0, 0, value};
    return n;
}

KILN_IMPL_DEVICE float kiln_impl_as_float(kiln_impl_number n)
{
    if (n.type == KILN_INT)
        return n.bits <= 32 ? kiln_impl_float_of_int((int32_t)n.i) : (float)n.i;
    return n.type == KILN_FLOAT ? n.f : (float)n.d;
}

KILN_IMPL_DEVICE double kiln_impl_as_double(kiln_impl_number n)
{
    if (n.type == KILN_INT)
        return n.bits <= 32 ? (double)(int32_t)n.i : (double)n.i;
    return n.type == KILN_FLOAT ? (double)n.f : n.d;
}

/* Rounded and clamped. */
KILN_IMPL_DEVICE int32_t kiln_impl_as_int(kiln_impl_number n)
{
    if (n.type == KILN_INT)
        return n.bits <= 32 ? (int32_t)n.i : kiln_impl_long_to_int(n.i);
    return n.type == KILN_FLOAT ? kiln_impl_float_to_int(n.f) : kiln_impl_double_to_int(n.d);
}

/* For KILN_INT, the number must be an integer already. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_as(kiln_type type, kiln_impl_number n)
{
    return type == KILN_INT     ? n
           : type == KILN_FLOAT ? kiln_impl_single(kiln_impl_as_float(n))
                                : kiln_impl_double(kiln_impl_as_double(n));
}

/* Brings two numbers to one type and width, and returns that type. */
KILN_IMPL_DEVICE kiln_type kiln_impl_meet_in(kiln_impl_number *a, kiln_impl_number *b)
{
    const int bits = a->bits > b->bits ? a->bits : b->bits;
    const kiln_type wider = a->type > b->type ? a->type : b->type;
    const kiln_type type = wider == KILN_FLOAT && bits > 24 ? KILN_DOUBLE : wider;
    a->bits = b->bits = bits;
    *a = kiln_impl_as(type, *a);
    *b = kiln_impl_as(type, *b);
    return type;
}

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_negated(kiln_impl_number n)
{
    const kiln_impl_number negated = {n.type, n.bits + (n.type == KILN_INT), -n.i, -n.f, -n.d};
    return negated;
}

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_absolute(kiln_impl_number n)
{
    const int32_t low = (int32_t)n.i;
    const int64_t whole = n.bits < 32 ? (low < 0 ? -low : low) : n.i < 0 ? -n.i : n.i;
    const kiln_impl_number size = {n.type, n.bits + (n.type == KILN_INT), whole, fabsf(n.f), fabs(n.d)};
    return size;
}

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_plus(kiln_impl_number a, kiln_impl_number b)
{
    const kiln_type type = kiln_impl_meet_in(&a, &b);
    const kiln_impl_number sum = {type, a.bits + (type == KILN_INT), a.i + b.i, a.f + b.f, a.d + b.d};
    return sum;
}

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_minus(kiln_impl_number a, kiln_impl_number b)
{
    const kiln_type type = kiln_impl_meet_in(&a, &b);
    const kiln_impl_number difference = {type, a.bits + (type == KILN_INT), a.i - b.i, a.f - b.f, a.d - b.d};
    return difference;
}

/* A product that is then added to is written with kiln_impl_fused, so a compiler finds nothing else to fuse. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_times(kiln_impl_number a, kiln_impl_number b)
{
    const kiln_type type = kiln_impl_meet_in(&a, &b);
    const kiln_impl_number product = {type, 2 * a.bits, a.i * b.i, a.f * b.f, a.d * b.d};
    return product;
}

/* Two integers are divided as doubles. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_over(kiln_impl_number a, kiln_impl_number b)
{
    return kiln_impl_meet_in(&a, &b) == KILN_FLOAT ? kiln_impl_single(kiln_impl_divide_floats(a.f, b.f))
                                                   : kiln_impl_double(kiln_impl_as_double(a) / kiln_impl_as_double(b));
}

/* The correctly rounded a / b, by two corrections of a product with the reciprocal. Nothing may overflow or underflow.
 * A zero or an infinity gives 0 or NaN. */
KILN_IMPL_DEVICE double kiln_impl_quotient_from(double a, double b, double reciprocal)
{
    const double product = a * reciprocal, close = fma(fma(-product, b, a), reciprocal, product);
    return fma(fma(-close, b, a), reciprocal, close);
}

/* a * b + c, rounded once, in float if b is one, and otherwise in double. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_fused(kiln_impl_number a, kiln_impl_number b, kiln_impl_number c)
{
    return b.type == KILN_FLOAT
               ? kiln_impl_single(fmaf(kiln_impl_as_float(a), b.f, kiln_impl_as_float(c)))
               : kiln_impl_double(fma(kiln_impl_as_double(a), kiln_impl_as_double(b), kiln_impl_as_double(c)));
}

/* These three are false for NaN. Their integers have at most 32 bits. */
KILN_IMPL_DEVICE bool kiln_impl_below(kiln_impl_number a, kiln_impl_number b)
{
    const kiln_type type = kiln_impl_meet_in(&a, &b);
    return type == KILN_INT ? (int32_t)a.i < (int32_t)b.i : type == KILN_FLOAT ? a.f < b.f : a.d < b.d;
}

KILN_IMPL_DEVICE bool kiln_impl_at_most(kiln_impl_number a, kiln_impl_number b)
{
    const kiln_type type = kiln_impl_meet_in(&a, &b);
    return type == KILN_INT ? (int32_t)a.i <= (int32_t)b.i : type == KILN_FLOAT ? a.f <= b.f : a.d <= b.d;
}

KILN_IMPL_DEVICE bool kiln_impl_equal(kiln_impl_number a, kiln_impl_number b)
{
    const kiln_type type = kiln_impl_meet_in(&a, &b);
    return type == KILN_INT ? (int32_t)a.i == (int32_t)b.i : type == KILN_FLOAT ? a.f == b.f : a.d == b.d;
}

/* The min or the max of two numbers. NaN loses both, and -0 is below +0. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_extreme(kiln_impl_number a, kiln_impl_number b, bool minimum)
{
    kiln_impl_meet_in(&a, &b);
    const int32_t i = (int32_t)a.i, j = (int32_t)b.i;
    const uint32_t f = kiln_impl_bits_of(a.f), g = kiln_impl_bits_of(b.f);
    if (a.type == KILN_INT)
        return kiln_impl_integer(minimum ? (i < j ? i : j) : (i > j ? i : j), a.bits);
    if (a.type == KILN_FLOAT)
        return kiln_impl_single(
            kiln_impl_float_of(minimum ? kiln_impl_min_float_bits(f, g) : kiln_impl_max_float_bits(f, g)));
    return kiln_impl_double(minimum ? kiln_impl_min_double(a.d, b.d) : kiln_impl_max_double(a.d, b.d));
}

/* Unlike C's ?: on two numbers, this leaves the type a constant. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_one_of(bool first, kiln_impl_number a, kiln_impl_number b)
{
    const kiln_type type = kiln_impl_meet_in(&a, &b);
    const kiln_impl_number chosen = {type, a.bits, first ? a.i : b.i, first ? a.f : b.f, first ? a.d : b.d};
    return chosen;
}

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_or_zero(bool keep, kiln_impl_number n)
{
    const kiln_impl_number kept = {n.type, n.bits, keep ? n.i : 0, keep ? n.f : 0, keep ? n.d : 0};
    return kept;
}

#endif
