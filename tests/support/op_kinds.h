/* What each operation computes, and which operands it takes. */
#ifndef OP_KINDS_H
#define OP_KINDS_H

#include "element.h"

/* clang-format off */
/* Kinds of operation come in families, which are bits, so that a test can ask for several. */
enum {
    COPIES = 1 << 0, BITWISE = 1 << 1, COMPARISONS = 1 << 2, SUMS = 1 << 3, PRODUCTS = 1 << 4, QUOTIENTS = 1 << 5,
    BLENDS = 1 << 6, MIN_MAX = 1 << 7, SHIFTS = 1 << 8, ALGEBRAIC = 1 << 9, CONVERSIONS = 1 << 10,
    THRESHOLDS = 1 << 11, TRANSCENDENTAL = 1 << 12, MAGNITUDES = 1 << 13, PHASES = 1 << 14, TO_POLAR = 1 << 15,
    TO_CART = 1 << 16, SPECTRUM_PRODUCTS = 1 << 17, RANGES = 1 << 18, TABLES = 1 << 19, TRANSPOSES = 1 << 20,
    FLIPS = 1 << 21, CHANNEL_MOVES = 1 << 22, BORDERS = 1 << 23,

    ARITHMETIC = SUMS | PRODUCTS | QUOTIENTS | BLENDS | MIN_MAX,
    FUNCTIONS = ALGEBRAIC | CONVERSIONS | THRESHOLDS | TRANSCENDENTAL,
    COMPLEX = MAGNITUDES | PHASES | TO_POLAR | TO_CART | SPECTRUM_PRODUCTS,
    COMPUTED = ARITHMETIC | SHIFTS | FUNCTIONS | COMPLEX, /* from values, and not from bits */
    REARRANGEMENTS = TRANSPOSES | FLIPS | CHANNEL_MOVES | BORDERS
};

#define OP_KINDS(X)                                                                                                 \
    X(COPY, COPIES) X(SET, COPIES) X(SELECT, COPIES) X(NOT, BITWISE) X(AND, BITWISE) X(OR, BITWISE) X(XOR, BITWISE) \
    X(EQ, COMPARISONS) X(NE, COMPARISONS) X(LT, COMPARISONS) X(LE, COMPARISONS) X(GT, COMPARISONS)                  \
    X(GE, COMPARISONS) X(ADD, SUMS) X(SUBTRACT, SUMS) X(SUBTRACT_FROM, SUMS) X(ABSDIFF, SUMS) X(MULTIPLY, PRODUCTS) \
    X(DIVIDE, QUOTIENTS) X(DIVIDE_INTO, QUOTIENTS) X(WEIGHTED, BLENDS) X(LEAST, MIN_MAX) X(GREATEST, MIN_MAX)      \
    X(SHIFT_LEFT, SHIFTS) X(SHIFT_RIGHT, SHIFTS) X(ABS, ALGEBRAIC) X(SQR, ALGEBRAIC) X(SQRT, ALGEBRAIC)             \
    X(CONVERT, CONVERSIONS) X(CONVERT_SCALED, CONVERSIONS) X(BINARY, THRESHOLDS) X(BINARY_INV, THRESHOLDS)          \
    X(TRUNC, THRESHOLDS) X(TOZERO, THRESHOLDS) X(TOZERO_INV, THRESHOLDS) X(EXP, TRANSCENDENTAL)                     \
    X(LOG, TRANSCENDENTAL) X(POW, TRANSCENDENTAL) X(MAGNITUDE, MAGNITUDES) X(MAGNITUDE_SQR, MAGNITUDES)             \
    X(PHASE, PHASES) X(PHASE_DEGREES, PHASES) X(POLAR, TO_POLAR) X(POLAR_DEGREES, TO_POLAR) X(CART, TO_CART)        \
    X(CART_DEGREES, TO_CART) X(SPECTRA, SPECTRUM_PRODUCTS) X(SPECTRA_CONJ, SPECTRUM_PRODUCTS) X(IN_RANGE, RANGES)   \
    X(LUT, TABLES) X(TRANSPOSE, TRANSPOSES) X(ROTATE_CW, TRANSPOSES) X(ROTATE_CCW, TRANSPOSES)                      \
    X(FLIP_HORIZONTAL, FLIPS) X(FLIP_VERTICAL, FLIPS) X(FLIP_BOTH, FLIPS) X(SPLIT, CHANNEL_MOVES)                   \
    X(MERGE, CHANNEL_MOVES) X(REORDER, CHANNEL_MOVES) X(PAD_CONSTANT, BORDERS) X(PAD_REPLICATE, BORDERS)            \
    X(PAD_REFLECT, BORDERS) X(PAD_REFLECT_101, BORDERS) X(PAD_WRAP, BORDERS)
#define KIND_NAME(kind, family) kind,
typedef enum { OP_KINDS(KIND_NAME) } op_kind;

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
    kiln_type type, to;                          /* the stamp's two types, which may be the same */
    int sources, destinations, scalars, numbers; /* of its arguments; planes are not counted */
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
    int64_t images;        /* for a batched launcher, whose views are then the first images */
    size_t strides[VIEWS]; /* numbered as in view_at() */
} op_args;

/* Sources, destinations and the mask, by one number. */
REFERENCE_FN kiln_mat *view_at(op_args *args, int i)
{
    return i < FIRST_DST ? &args->src[i] : i < MASK_VIEW ? &args->dst[i - FIRST_DST] : &args->mask;
}

REFERENCE_FN bool is_in(op_kind kind, int families)
{
#define KIND_FAMILY(kind, family) family,
    static const int family_of[] = {OP_KINDS(KIND_FAMILY)};
    return (family_of[kind] & families) != 0;
}

REFERENCE_FN bool has_two_results(op_kind kind)
{
    return is_in(kind, TO_POLAR | TO_CART | SPECTRUM_PRODUCTS);
}

/* A complex operation on matrices of two channels. */
REFERENCE_FN bool is_interleaved(const op_traits *op)
{
    return is_in(op->kind, COMPLEX) && op->sources == (is_in(op->kind, SPECTRUM_PRODUCTS) ? 2 : 1);
}

REFERENCE_FN kiln_type result_type(const op_traits *op)
{
    return is_in(op->kind, COMPARISONS) || op->kind == IN_RANGE ? KILN_UCHAR : op->to;
}

/* The channel count nearest to `wanted` that op_args can hold for this operation. */
REFERENCE_FN int channels_for(const op_traits *op, int wanted)
{
    if (is_interleaved(op))
        return 2;
    return is_in(op->kind, CHANNEL_MOVES) && wanted > MOST_OPERANDS ? (int)MOST_OPERANDS : wanted;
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
    const bool present = i < (kind == MERGE ? channels : op->sources), turned = is_in(kind, TRANSPOSES);
    return kiln_mat_wrap(NULL, turned ? cols : rows, turned ? rows : cols,
                         !present        ? 0
                         : kind == MERGE ? 1
                                         : channels,
                         op->type, 0);
}

#endif
