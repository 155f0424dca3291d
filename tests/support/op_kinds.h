/* What each operation computes, and which operands it takes. */
#ifndef OP_KINDS_H
#define OP_KINDS_H

#include "element.h"

/* clang-format off */
typedef enum {
    COPY, SET, SELECT, NOT, AND, OR, XOR, EQ, NE, LT, LE, GT, GE, ADD, SUBTRACT, SUBTRACT_FROM, ABSDIFF, MULTIPLY,
    DIVIDE, DIVIDE_INTO, WEIGHTED, LEAST, GREATEST, SHIFT_LEFT, SHIFT_RIGHT, ABS, SQR, SQRT, CONVERT, CONVERT_SCALED,
    BINARY, BINARY_INV, TRUNC, TOZERO, TOZERO_INV, EXP, LOG, POW, MAGNITUDE, PHASE, PHASE_DEGREES, POLAR,
    POLAR_DEGREES, CART, CART_DEGREES, MAGNITUDE_SQR, SPECTRA, SPECTRA_CONJ, IN_RANGE, LUT, TRANSPOSE, ROTATE_CW,
    ROTATE_CCW, FLIP_HORIZONTAL, FLIP_VERTICAL, FLIP_BOTH, SPLIT, MERGE, REORDER, PAD_CONSTANT, PAD_REPLICATE,
    PAD_REFLECT, PAD_REFLECT_101, PAD_WRAP
} op_kind;

enum {
    KIND_copy = COPY, KIND_copy_masked = COPY, KIND_set = SET, KIND_set_masked = SET, KIND_select = SELECT,
    KIND_bit_not = NOT, KIND_bit_not_masked = NOT, KIND_bit_and = AND, KIND_bit_and_scalar = AND,
    KIND_bit_and_masked = AND, KIND_bit_and_scalar_masked = AND, KIND_bit_or = OR, KIND_bit_or_scalar = OR,
    KIND_bit_or_masked = OR, KIND_bit_or_scalar_masked = OR, KIND_bit_xor = XOR, KIND_bit_xor_scalar = XOR,
    KIND_bit_xor_masked = XOR, KIND_bit_xor_scalar_masked = XOR, KIND_cmp_eq = EQ, KIND_cmp_eq_scalar = EQ,
    KIND_cmp_ne = NE, KIND_cmp_ne_scalar = NE, KIND_cmp_lt = LT, KIND_cmp_lt_scalar = LT, KIND_cmp_le = LE,
    KIND_cmp_le_scalar = LE, KIND_cmp_gt = GT, KIND_cmp_gt_scalar = GT, KIND_cmp_ge = GE, KIND_cmp_ge_scalar = GE,
    KIND_add = ADD, KIND_add_masked = ADD, KIND_add_scalar = ADD, KIND_add_scalar_masked = ADD,
    KIND_subtract = SUBTRACT, KIND_subtract_masked = SUBTRACT, KIND_subtract_scalar = SUBTRACT,
    KIND_subtract_scalar_masked = SUBTRACT, KIND_subtract_from_scalar = SUBTRACT_FROM,
    KIND_subtract_from_scalar_masked = SUBTRACT_FROM, KIND_absdiff = ABSDIFF, KIND_absdiff_scalar = ABSDIFF,
    KIND_multiply = MULTIPLY, KIND_multiply_scaled = MULTIPLY, KIND_multiply_scalar = MULTIPLY, KIND_divide = DIVIDE,
    KIND_divide_scaled = DIVIDE, KIND_divide_scalar = DIVIDE, KIND_divide_scalar_by = DIVIDE_INTO,
    KIND_add_weighted = WEIGHTED, KIND_min = LEAST, KIND_min_scalar = LEAST, KIND_max = GREATEST,
    KIND_max_scalar = GREATEST, KIND_shift_left = SHIFT_LEFT, KIND_shift_right = SHIFT_RIGHT, KIND_abs = ABS,
    KIND_sqr = SQR, KIND_sqrt = SQRT, KIND_convert = CONVERT, KIND_convert_scaled = CONVERT_SCALED,
    KIND_threshold_binary = BINARY, KIND_threshold_binary_inv = BINARY_INV, KIND_threshold_trunc = TRUNC,
    KIND_threshold_tozero = TOZERO, KIND_threshold_tozero_inv = TOZERO_INV, KIND_exp = EXP, KIND_log = LOG,
    KIND_pow = POW, KIND_magnitude = MAGNITUDE, KIND_magnitude_complex = MAGNITUDE, KIND_phase = PHASE,
    KIND_phase_complex = PHASE, KIND_phase_degrees = PHASE_DEGREES, KIND_phase_degrees_complex = PHASE_DEGREES,
    KIND_cart_to_polar = POLAR, KIND_cart_to_polar_complex = POLAR, KIND_cart_to_polar_degrees = POLAR_DEGREES,
    KIND_cart_to_polar_degrees_complex = POLAR_DEGREES, KIND_polar_to_cart = CART, KIND_polar_to_cart_complex = CART,
    KIND_polar_to_cart_degrees = CART_DEGREES, KIND_polar_to_cart_degrees_complex = CART_DEGREES,
    KIND_magnitude_sqr = MAGNITUDE_SQR, KIND_magnitude_sqr_complex = MAGNITUDE_SQR, KIND_multiply_spectra = SPECTRA,
    KIND_multiply_spectra_complex = SPECTRA, KIND_multiply_spectra_scaled = SPECTRA,
    KIND_multiply_spectra_scaled_complex = SPECTRA, KIND_multiply_spectra_conj = SPECTRA_CONJ,
    KIND_multiply_spectra_conj_complex = SPECTRA_CONJ, KIND_multiply_spectra_conj_scaled = SPECTRA_CONJ,
    KIND_multiply_spectra_conj_scaled_complex = SPECTRA_CONJ, KIND_in_range = IN_RANGE, KIND_lut = LUT,
    KIND_transpose = TRANSPOSE, KIND_rotate_cw = ROTATE_CW, KIND_rotate_ccw = ROTATE_CCW,
    KIND_flip_horizontal = FLIP_HORIZONTAL, KIND_flip_vertical = FLIP_VERTICAL, KIND_flip_both = FLIP_BOTH,
    KIND_split = SPLIT, KIND_merge = MERGE, KIND_reorder = REORDER, KIND_border_constant = PAD_CONSTANT,
    KIND_border_replicate = PAD_REPLICATE, KIND_border_reflect = PAD_REFLECT,
    KIND_border_reflect_101 = PAD_REFLECT_101, KIND_border_wrap = PAD_WRAP
};
/* clang-format on */

/* A split has a destination for each channel, and a merge a source. */
typedef struct {
    op_kind kind;
    kiln_type type, to; /* the stamp's two types, which may be the same */
    int sources, destinations, scalars, numbers;
    bool has_mask;
} op_traits;

enum { MOST_OPERANDS = 5, FIRST_DST = MOST_OPERANDS, MASK_VIEW = 2 * MOST_OPERANDS, VIEWS };

/* Every argument that a launcher can have. A view that the operation lacks has no channels. */
typedef struct {
    kiln_mat src[MOST_OPERANDS], dst[MOST_OPERANDS], mask;
    kiln_scalar scalar, scalar2;
    double numbers[3];
    int top, left, order[MOST_OPERANDS];
    kiln_stream stream;
} op_args;

/* Sources, destinations and the mask, by one number. */
REFERENCE_FN kiln_mat *view_at(op_args *args, int i)
{
    return i < FIRST_DST ? &args->src[i] : i < MASK_VIEW ? &args->dst[i - FIRST_DST] : &args->mask;
}

REFERENCE_FN bool is_among(op_kind kind, op_kind first, op_kind last)
{
    return kind >= first && kind <= last;
}

REFERENCE_FN bool is_comparison(op_kind kind)
{
    return is_among(kind, EQ, GE);
}

REFERENCE_FN bool is_bitwise(op_kind kind)
{
    return is_among(kind, NOT, XOR);
}

REFERENCE_FN bool is_shift(op_kind kind)
{
    return is_among(kind, SHIFT_LEFT, SHIFT_RIGHT);
}

REFERENCE_FN bool is_complex(op_kind kind)
{
    return is_among(kind, MAGNITUDE, SPECTRA_CONJ);
}

REFERENCE_FN bool is_turned(op_kind kind)
{
    return is_among(kind, TRANSPOSE, ROTATE_CCW);
}

REFERENCE_FN bool is_border(op_kind kind)
{
    return kind >= PAD_CONSTANT;
}

REFERENCE_FN bool has_two_results(op_kind kind)
{
    return is_among(kind, POLAR, CART_DEGREES) || is_among(kind, SPECTRA, SPECTRA_CONJ);
}

/* A complex operation on matrices of two channels. */
REFERENCE_FN bool is_interleaved(const op_traits *op)
{
    return is_complex(op->kind) && op->sources == (op->kind >= SPECTRA ? 2 : 1);
}

REFERENCE_FN kiln_type result_type(const op_traits *op)
{
    return is_comparison(op->kind) || op->kind == IN_RANGE ? KILN_UCHAR : op->to;
}

/* The channel count nearest to `wanted` that op_args can hold for this operation. */
REFERENCE_FN int channels_for(const op_traits *op, int wanted)
{
    if (is_interleaved(op))
        return 2;
    return is_among(op->kind, SPLIT, REORDER) && wanted > MOST_OPERANDS ? (int)MOST_OPERANDS : wanted;
}

/* View i with no data, when the destination has this size. A border's source still has the same size. */
REFERENCE_FN kiln_mat shape_of_view(const op_traits *op, int i, int64_t rows, int64_t cols, int channels)
{
    const op_kind kind = op->kind;
    if (i == MASK_VIEW)
        return kiln_mat_wrap(NULL, rows, cols, op->has_mask, KILN_UCHAR, 0);
    if (i >= FIRST_DST) {
        const bool single = kind == SPLIT || kind == IN_RANGE || (is_interleaved(op) && !has_two_results(kind));
        const bool present = i - FIRST_DST < (kind == SPLIT ? channels : op->destinations);
        return kiln_mat_wrap(NULL, rows, cols, !present ? 0 : single ? 1 : channels, result_type(op), 0);
    }
    if (kind == LUT && i == 1)
        return kiln_mat_wrap(NULL, 1, 256, channels, op->to, 0);
    const bool present = i < (kind == MERGE ? channels : op->sources), turned = is_turned(kind);
    return kiln_mat_wrap(NULL, turned ? cols : rows, turned ? rows : cols,
                         !present        ? 0
                         : kind == MERGE ? 1
                                         : channels,
                         op->type, 0);
}

#endif
