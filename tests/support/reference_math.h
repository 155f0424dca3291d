/* What the arithmetic operations should give, written without any of kiln's code. */
#ifndef REFERENCE_MATH_H
#define REFERENCE_MATH_H

#include <float.h>

#include "op_kinds.h"

#ifdef __CUDACC__
typedef double precise;
#define PRECISE(function) function
#else
typedef long double precise;
#define PRECISE(function) function##l
#endif

/* The documented bound on the transcendental functions, as a relative error in epsilons of the working type. */
enum { ERROR_BOUND = 5 };

typedef struct {
    element nearest;
    bool any_nan;  /* the result of arithmetic, whose NaN may have any payload */
    precise exact; /* with a slack above 0, any element this close to `exact` will do */
    double slack;
    bool or_nan; /* for a signalling NaN in pow or hypot, which C leaves open, or infinity times an underflow */
    double turn; /* 0, or the size of the circle that an angle lies on */
} outcome;

REFERENCE_FN bool works_in_float(const op_traits *op)
{
    return op->type != KILN_INT && op->type != KILN_DOUBLE && op->to != KILN_INT && op->to != KILN_DOUBLE;
}

/* One step's rounding. A float sum, product, quotient or root that is rounded from a double is still correct. */
REFERENCE_FN double step(const op_traits *op, double value)
{
    return works_in_float(op) ? (double)(float)value : value;
}

REFERENCE_FN double fused_step(const op_traits *op, double a, double b, double c)
{
    return works_in_float(op) ? (double)fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
}

REFERENCE_FN outcome rounded(const op_traits *op, double value)
{
    const outcome o = {nearest_element(value, op->to), true, 0, 0, false, 0};
    return o;
}

REFERENCE_FN outcome close_to(const op_traits *op, precise exact, double scale)
{
    const double epsilon = works_in_float(op) ? (double)FLT_EPSILON : DBL_EPSILON;
    outcome o = rounded(op, (double)exact);
    o.exact = exact;
    o.slack = ERROR_BOUND * epsilon * fmin(fabs((double)exact), DBL_MAX) +
              fmax(scale, 1.0) * (works_in_float(op) ? (double)FLT_MIN : DBL_MIN);
    return o;
}

REFERENCE_FN outcome or_nan_if(bool allowed, outcome o)
{
    o.or_nan = allowed;
    return o;
}

REFERENCE_FN bool is_accepted(const outcome *o, element actual, kiln_type type)
{
    if (actual.bits == o->nearest.bits || !o->any_nan)
        return actual.bits == o->nearest.bits;
    const double value = value_of(actual, type), nearest = value_of(o->nearest, type);
    if (isnan(value) || isnan(nearest))
        return isnan(value) && (isnan(nearest) || o->or_nan);
    const double gap = (double)PRECISE(fabs)(value - o->exact);
    return o->slack > 0 &&
           (gap <= o->slack + (is_integer(type) ? 0.5 : 0) || (o->turn > 0 && value == 0 && o->turn - gap <= o->slack));
}

REFERENCE_FN double sum_of(const op_traits *op, double a, double b)
{
    const bool integers = is_integer(op->type) && is_integer(op->to);
    if (op->scalars)
        b = !integers ? step(op, b) : isnan(b) ? 0 : rint(b);
    const double sum = op->kind == ADD        ? a + b
                       : op->kind == SUBTRACT ? a - b
                       : op->kind == ABSDIFF  ? fabs(a - b)
                                              : b - a;
    return integers ? sum : step(op, sum);
}

REFERENCE_FN double product_of(const op_traits *op, double a, double b, double scale)
{
    if (op->numbers)
        return step(op, step(op, step(op, scale) * a) * b);
    if (op->scalars || !is_integer(op->type))
        return op->scalars ? a * b : step(op, a * b);
    const int64_t exact = (int64_t)a * (int64_t)b;
    return op->to == KILN_FLOAT ? (double)(float)exact : (double)exact;
}

REFERENCE_FN double quotient_of(const op_traits *op, double a, double b, double scale)
{
    const bool integers = is_integer(op->type) && is_integer(op->to);
    if (integers && b == 0)
        return 0;
    if (op->numbers)
        return step(op, step(op, step(op, scale) * a) / b);
    return op->scalars || integers ? a / b : step(op, a / b);
}

REFERENCE_FN double extreme_of(const op_traits *op, double a, double b)
{
    if (isnan(a) || isnan(b))
        return isnan(a) ? b : a;
    b = value_of(nearest_element(b, op->type), op->type);
    const bool a_is_less = a < b || (a == b && signbit(a));
    return a_is_less == (op->kind == LEAST) ? a : b;
}

REFERENCE_FN double shifted(const op_traits *op, double a, double count)
{
    const int places = (int)fmin(count, 32.0);
    if (op->kind == SHIFT_RIGHT)
        return floor(ldexp(a, -places));
    return value_of(cut_to((uint64_t)(int64_t)a << places, op->type), op->type);
}

REFERENCE_FN double thresholded(const op_traits *op, double a, double level, double most)
{
    level = is_integer(op->type) ? floor(level) : step(op, level);
    if (op->kind == TRUNC)
        return a <= level ? a : level;
    const bool keep = op->kind == BINARY || op->kind == TOZERO ? a > level : a <= level;
    return !keep ? 0 : op->kind == BINARY || op->kind == BINARY_INV ? most : a;
}

/* `b` is the second source or the scalar, and `c` the second scalar. */
REFERENCE_FN outcome reference_real(const op_traits *op, double a, double b, double c, const double *numbers)
{
    if (is_in(op->kind, SUMS))
        return rounded(op, sum_of(op, a, b));
    if (is_in(op->kind, THRESHOLDS))
        return rounded(op, thresholded(op, a, numbers[0], numbers[1]));
    switch (op->kind) {
    case MULTIPLY:
    case SQR:
        return rounded(op, product_of(op, a, op->kind == SQR ? a : b, numbers[0]));
    case DIVIDE:
        return rounded(op, quotient_of(op, a, b, numbers[0]));
    case DIVIDE_INTO:
        return rounded(op, quotient_of(op, b, a, 0));
    case WEIGHTED:
        return rounded(op, fused_step(op, a, numbers[0], fused_step(op, b, numbers[1], numbers[2])));
    case LEAST:
    case GREATEST:
        return rounded(op, extreme_of(op, a, b));
    case SHIFT_LEFT:
    case SHIFT_RIGHT:
        return rounded(op, shifted(op, a, b));
    case ABS:
        return rounded(op, fabs(a));
    case SQRT:
        return rounded(op, sqrt(a));
    case CONVERT_SCALED:
        return rounded(op, fused_step(op, a, b, c));
    case EXP:
        return close_to(op, PRECISE(exp)(a), 1);
    case LOG:
        return size_of(op->type) <= 2 ? rounded(op, log(a)) : close_to(op, PRECISE(log)(a), 1);
    case POW:
        return or_nan_if(isnan(a), close_to(op, PRECISE(pow)(a, step(op, numbers[0])), 1));
    default:
        return rounded(op, a);
    }
}

REFERENCE_FN outcome reference_angle(const op_traits *op, double x, double y, bool degrees)
{
    const precise pi = PRECISE(acos)(-1.0), radians = PRECISE(atan2)(y, x);
    outcome o = close_to(op, (radians < 0 ? radians + 2 * pi : radians + 0) * (degrees ? 180 / pi : 1), 1);
    o.turn = degrees ? 360 : (double)(2 * pi);
    return o;
}

/* Degrees are first brought within 90 of zero, exactly, so that the sine is as good near 180 as near 0. */
REFERENCE_FN precise sine_or_cosine(double angle, bool degrees, bool sine)
{
    if (!degrees)
        return sine ? PRECISE(sin)(angle) : PRECISE(cos)(angle);
    const precise near = PRECISE(remainder)(angle, 360.0), size = PRECISE(fabs)(near);
    const precise within = !sine ? 90 - size : size > 90 ? PRECISE(copysign)(180 - size, near) : near;
    return PRECISE(sin)(within * PRECISE(acos)(-1.0) / 180);
}

/* Result `part` from the real and imaginary parts of each operand in turn. */
REFERENCE_FN outcome reference_complex(const op_traits *op, const double *in, int part, double scale)
{
    const op_kind kind = op->kind;
    if (is_in(kind, SPECTRUM_PRODUCTS)) {
        const double b_im = kind == SPECTRA_CONJ ? -in[3] : in[3];
        const double value = part ? fused_step(op, in[0], b_im, step(op, in[1] * in[2]))
                                  : fused_step(op, in[0], in[2], -step(op, in[1] * b_im));
        return rounded(op, op->numbers ? value * step(op, scale) : value);
    }
    if (kind == MAGNITUDE_SQR)
        return rounded(op, fused_step(op, in[0], in[0], step(op, in[1] * in[1])));
    if (kind == CART || kind == CART_DEGREES)
        return or_nan_if(isinf(in[0]),
                         close_to(op, in[0] * sine_or_cosine(in[1], kind == CART_DEGREES, part), fabs(in[0])));
    if (kind == PHASE || kind == PHASE_DEGREES || part)
        return reference_angle(op, in[0], in[1], kind == PHASE_DEGREES || kind == POLAR_DEGREES);
    return or_nan_if(isnan(in[0]) || isnan(in[1]), close_to(op, PRECISE(hypot)(in[0], in[1]), 1));
}

#endif
