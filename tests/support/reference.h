/* What each operation should give for one element, written without any of kiln's code. The tests run it on the CPU,
 * and the benchmark on the GPU. */
#ifndef REFERENCE_H
#define REFERENCE_H

#include <math.h>

#include <kiln/kiln.h>

#ifdef __CUDACC__
#define REFERENCE_FN static inline __host__ __device__
#else
#define REFERENCE_FN static inline
#endif

typedef enum { COPY, SET, NOT, AND, OR, XOR, EQ, NE, LT, LE, GT, GE, TRANSPOSE } op_kind;

/* clang-format off */
enum {
    KIND_copy = COPY, KIND_copy_masked = COPY, KIND_set = SET, KIND_set_masked = SET,
    KIND_bit_not = NOT, KIND_bit_not_masked = NOT,
    KIND_bit_and = AND, KIND_bit_and_scalar = AND, KIND_bit_and_masked = AND, KIND_bit_and_scalar_masked = AND,
    KIND_bit_or = OR, KIND_bit_or_scalar = OR, KIND_bit_or_masked = OR, KIND_bit_or_scalar_masked = OR,
    KIND_bit_xor = XOR, KIND_bit_xor_scalar = XOR, KIND_bit_xor_masked = XOR, KIND_bit_xor_scalar_masked = XOR,
    KIND_cmp_eq = EQ, KIND_cmp_eq_scalar = EQ, KIND_cmp_ne = NE, KIND_cmp_ne_scalar = NE,
    KIND_cmp_lt = LT, KIND_cmp_lt_scalar = LT, KIND_cmp_le = LE, KIND_cmp_le_scalar = LE,
    KIND_cmp_gt = GT, KIND_cmp_gt_scalar = GT, KIND_cmp_ge = GE, KIND_cmp_ge_scalar = GE,
    KIND_transpose = TRANSPOSE
};
/* clang-format on */

/* What an operation computes, and from which arguments. */
typedef struct {
    op_kind kind;
    kiln_type type;
    int sources;
    bool has_scalar, has_mask;
} op_traits;

/* Every argument that a launcher can have. A lone source is `a`. */
typedef struct {
    kiln_mat a, b, dst, mask;
    kiln_scalar scalar;
    kiln_stream stream;
} op_args;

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

REFERENCE_FN bool is_comparison(op_kind kind)
{
    return kind >= EQ && kind <= GE;
}

REFERENCE_FN bool is_bitwise(op_kind kind)
{
    return kind >= NOT && kind <= XOR;
}

REFERENCE_FN kiln_type result_type(const op_traits *op)
{
    return is_comparison(op->kind) ? KILN_UCHAR : op->type;
}

REFERENCE_FN size_t size_of(kiln_type type)
{
    return type <= KILN_SCHAR ? 1 : type <= KILN_SHORT ? 2 : type <= KILN_FLOAT ? 4 : 8;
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
    } else if (!isnan(value)) {
        const double count = (double)cut_to(~(uint64_t)0, type).bits + 1;
        const double lowest = type == KILN_UCHAR || type == KILN_USHORT ? 0 : -count / 2;
        e = cut_to((uint64_t)(int64_t)fmin(fmax(rint(value), lowest), lowest + count - 1), type);
    }
    return e;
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

REFERENCE_FN element reference_value(const op_traits *op, element a, element b, double scalar)
{
    const kiln_type type = op->type;
    const bool integer = type < KILN_FLOAT;
    if (op->has_scalar && integer && is_bitwise(op->kind))
        b = cut_to((uint64_t)(int64_t)fmod(scalar, 4294967296.0), type);
    else if (op->has_scalar)
        b = nearest_element(scalar, type);

    if (is_comparison(op->kind)) {
        const double other = op->has_scalar && integer ? scalar : value_of(b, type);
        return cut_to(comparison_holds(op->kind, value_of(a, type), other) ? 255 : 0, KILN_UCHAR);
    }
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

/* Whether the operation writes this element of the destination, and if so with what. */
REFERENCE_FN bool reference_element(const op_traits *op, const op_args *args, int64_t y, int64_t x, int channel,
                                    element *result)
{
    element a = {0}, b = {0};
    if (op->has_mask && read_element(&args->mask, y, x, args->mask.channels == 1 ? 0 : channel).bits == 0)
        return false;
    if (op->sources > 0)
        a = op->kind == TRANSPOSE ? read_element(&args->a, x, y, channel) : read_element(&args->a, y, x, channel);
    if (op->sources > 1)
        b = read_element(&args->b, y, x, channel);
    *result = reference_value(op, a, b, args->scalar.v[channel < 4 ? channel : 0]);
    return true;
}

#endif
