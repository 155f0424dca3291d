/* What each operation should give for one element, written without any of kiln's code. The tests run it on the CPU,
 * and the benchmark on the GPU. */
#ifndef REFERENCE_H
#define REFERENCE_H

#include "reference_math.h"

REFERENCE_FN outcome exactly(element e)
{
    const outcome o = {e, false, 0, 0, false, 0};
    return o;
}

REFERENCE_FN bool comparison_holds(op_kind kind, double a, double b)
{
    if (isnan(a) || isnan(b))
        return kind == NE;
    if (a < b)
        return kind == NE || kind == LT || kind == LE;
    if (a > b)
        return kind == NE || kind == GT || kind == GE;
    return kind == EQ || kind == LE || kind == GE;
}

/* Integers are compared with a scalar itself, and reals with the nearest element. */
REFERENCE_FN double compared_scalar(double scalar, kiln_type type)
{
    return is_integer(type) ? scalar : value_of(nearest_element(scalar, type), type);
}

REFERENCE_FN element reference_bits(const op_traits *op, element a, element b, double scalar)
{
    const kiln_type type = op->type;
    if (is_in(op->kind, COMPARISONS)) {
        const double other = op->scalars ? compared_scalar(scalar, type) : value_of(b, type);
        return cut_to(comparison_holds(op->kind, value_of(a, type), other) ? 255 : 0, KILN_UCHAR);
    }
    if (op->scalars && is_integer(type) && is_in(op->kind, BITWISE))
        b = cut_to((uint64_t)(int64_t)fmod(scalar, 4294967296.0), type);
    else if (op->scalars)
        b = nearest_element(scalar, type);
    switch (op->kind) {
    case SET:
        return b;
    case NOT:
        return cut_to(~a.bits, type);
    case AND:
        return cut_to(a.bits & b.bits, type);
    case OR:
        return cut_to(a.bits | b.bits, type);
    case XOR:
        return cut_to(a.bits ^ b.bits, type);
    default:
        return a;
    }
}

REFERENCE_FN double channel_of(const kiln_scalar *scalar, int channel)
{
    return scalar->v[channel < 4 ? channel : 0];
}

REFERENCE_FN double value_at(const kiln_mat *m, int64_t y, int64_t x, int channel)
{
    return value_of(read_element(m, y, x, channel), m->type);
}

REFERENCE_FN element reference_range(const op_args *args, int64_t y, int64_t x)
{
    const kiln_mat *src = args->src;
    bool inside = true;
    for (int channel = 0; channel < src->channels; channel++)
        inside = inside &&
                 value_at(src, y, x, channel) >= compared_scalar(channel_of(&args->scalar, channel), src->type) &&
                 value_at(src, y, x, channel) <= compared_scalar(channel_of(&args->scalar2, channel), src->type);
    return cut_to(inside ? 255 : 0, KILN_UCHAR);
}

/* Bounces or wraps a step at a time. Below 0 for the constant. */
REFERENCE_FN int64_t border_source(op_kind kind, int64_t at, int64_t size)
{
    while (at < 0 || at >= size) {
        if (kind == PAD_CONSTANT)
            return -1;
        if (kind == PAD_REPLICATE || size == 1)
            return at < 0 ? 0 : size - 1;
        const int64_t repeated = kind == PAD_REFLECT;
        if (kind == PAD_WRAP)
            at += at < 0 ? size : -size;
        else
            at = at < 0 ? -at - repeated : 2 * (size - 1) - at + repeated;
    }
    return at;
}

REFERENCE_FN element reference_layout(const op_traits *op, const op_args *args, int plane, int64_t y, int64_t x,
                                      int channel)
{
    const kiln_mat *src = args->src;
    switch (op->kind) {
    case TRANSPOSE:
        return read_element(src, x, y, channel);
    case ROTATE_CW:
        return read_element(src, src->rows - 1 - x, y, channel);
    case ROTATE_CCW:
        return read_element(src, x, src->cols - 1 - y, channel);
    case FLIP_HORIZONTAL:
    case FLIP_VERTICAL:
    case FLIP_BOTH:
        return read_element(src, op->kind == FLIP_HORIZONTAL ? y : src->rows - 1 - y,
                            op->kind == FLIP_VERTICAL ? x : src->cols - 1 - x, channel);
    case SPLIT:
        return read_element(src, y, x, plane);
    case MERGE:
        return read_element(&src[channel], y, x, 0);
    case REORDER:
        return read_element(src, y, x, args->order[channel]);
    default:
        y = border_source(op->kind, y - args->top, src->rows);
        x = border_source(op->kind, x - args->left, src->cols);
        return x < 0 || y < 0 ? nearest_element(channel_of(&args->scalar, channel), op->type)
                              : read_element(src, y, x, channel);
    }
}

REFERENCE_FN bool is_selected(const op_args *args, int64_t y, int64_t x, int channel)
{
    return read_element(&args->mask, y, x, args->mask.channels == 1 ? 0 : channel).bits != 0;
}

/* Whether the operation writes this element of a destination. */
REFERENCE_FN bool is_written(const op_traits *op, const op_args *args, int64_t y, int64_t x, int channel)
{
    return !op->has_mask || op->kind == SELECT || is_selected(args, y, x, channel);
}

REFERENCE_FN outcome reference_element(const op_traits *op, const op_args *args, int plane, int64_t y, int64_t x,
                                       int channel)
{
    const kiln_mat *src = args->src;
    if (is_in(op->kind, REARRANGEMENTS))
        return exactly(reference_layout(op, args, plane, y, x, channel));
    if (op->kind == IN_RANGE)
        return exactly(reference_range(args, y, x));
    if (op->kind == LUT) {
        const int64_t entry = read_element(src, y, x, channel).u8, row = src[1].rows == 1 ? 0 : entry;
        return exactly(read_element(&src[1], row, entry - row, src[1].channels == 1 ? 0 : channel));
    }
    if (op->kind == SELECT)
        return exactly(read_element(&src[!is_selected(args, y, x, channel)], y, x, channel));
    if (is_in(op->kind, COMPLEX)) {
        double in[4] = {0};
        for (int i = 0; i < (is_in(op->kind, SPECTRUM_PRODUCTS) ? 4 : 2); i++)
            in[i] = is_interleaved(op) ? value_at(&src[i / 2], y, x, i % 2) : value_at(&src[i], y, x, channel);
        return reference_complex(op, in, is_interleaved(op) ? channel : plane, args->numbers[0]);
    }
    element a = {0}, b = {0};
    if (op->sources > 0)
        a = read_element(&src[0], y, x, channel);
    if (op->sources > 1)
        b = read_element(&src[1], y, x, channel);
    const double scalar = channel_of(&args->scalar, channel);
    if (is_in(op->kind, COPIES | BITWISE | COMPARISONS))
        return exactly(reference_bits(op, a, b, scalar));
    return reference_real(op, value_of(a, op->type), op->scalars ? scalar : value_of(b, op->type),
                          channel_of(&args->scalar2, channel), args->numbers);
}

#endif
