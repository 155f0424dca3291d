/* Stamps a sample of batched launchers: each binder and each role of a view. The build sets SAMPLE to one of the two
 * lists, and compiles this again with SLICED. */
#ifdef SLICED
#define KILN_IMPL_SLICE ((int64_t)2048)
#define TABLE sliced_ops
#else
#define TABLE batched_ops
#endif
#include "op_table.h"

/* clang-format off */
#define MAP_SAMPLE(ONE, TWO)                                                                                        \
    ONE(copy, uchar) ONE(set_masked, uchar) ONE(select, float) ONE(bit_xor_scalar_masked, short) ONE(cmp_lt, float) \
    ONE(add, uchar) ONE(add_masked, double) ONE(divide_scalar, uchar) ONE(threshold_binary, ushort)                 \
    ONE(in_range, uchar) ONE(cart_to_polar, float) ONE(magnitude_complex, float)                                    \
    TWO(convert_scaled, uchar, bfloat16) TWO(lut, uchar, float)
#define LAYOUT_SAMPLE(ONE, TWO)                                                                                     \
    ONE(transpose, uchar) ONE(transpose, double) ONE(rotate_cw, short) ONE(rotate_ccw, uchar)                       \
    ONE(flip_horizontal, uchar) ONE(flip_vertical, float) ONE(flip_both, short) ONE(split, uchar) ONE(merge, float) \
    ONE(reorder, uchar) ONE(border_constant, uchar) ONE(border_reflect, short)

#define RUNNER(op, suffix)                                      \
    CALLER(call_##op##_##suffix, op, 1)                         \
    static kiln_status run_##op##_##suffix(const op_args *args) \
    { return call_##op##_##suffix(kiln_##op##_batched_##suffix, args); }
#define STAMP_ONE(op, type) KILN_DEFINE_BATCHED(op, type) RUNNER(op, type)
#define STAMP_TWO(op, type, to) KILN_DEFINE_BATCHED(op, type, to) RUNNER(op, type##_##to)
SAMPLE(STAMP_ONE, STAMP_TWO)

const op_entry TABLE[] = {
    SAMPLE(LONE_ENTRY, PAIR_ENTRY) {NULL, NULL, {COPY, KILN_UCHAR, KILN_UCHAR, 0, 0, 0, 0, false}, NULL}};
/* clang-format on */
