/* The documented values, written out, so that kiln and the reference can't be wrong together. */
#include "arena.h"

enum { WIDTH = 100 }; /* enough for packets and for edges */

typedef struct {
    const char *op;
    kiln_type type;
    double a, b, result; /* b is the scalar where there is one */
} example;

static void check_examples(const example *examples, size_t count)
{
    for (const example *e = examples; e < examples + count; e++) {
        const op_entry *op = find_op(e->op, e->type);
        arena_reset();
        const op_args args = {.src[0] = arena_view(1, WIDTH, 1, e->type, 1, 0),
                              .src[1] = arena_view(1, WIDTH, 1, e->type, 1, 0),
                              .dst[0] = arena_view(1, WIDTH, 1, result_type(&op->traits), 1, 0),
                              .scalar = kiln_scalar_all(e->b)};
        mirror_fill(args.src[0], e->a);
        mirror_fill(args.src[1], e->b);
        arena_upload();
        assert_ok(op->run(&args));
        mirror_fill(args.dst[0], e->result);
        arena_verify(e->op);
    }
}

static void set_rounds_and_clamps(void **state)
{
    (void)state;
    static const example examples[] = {
        {"set", KILN_UCHAR, 0, 3.5, 4},
        {"set", KILN_UCHAR, 0, 2.5, 2},
        {"set", KILN_UCHAR, 0, -1, 0},
        {"set", KILN_UCHAR, 0, 300, 255},
        {"set", KILN_UCHAR, 0, 1e10, 255},
        {"set", KILN_UCHAR, 0, 0.5 + 1e-12, 1},
        {"set", KILN_SCHAR, 0, NAN, 0},
        {"set", KILN_SHORT, 0, -2.5, -2},
        {"set", KILN_SHORT, 0, -0.49999999999999994, 0},
        {"set", KILN_INT, 0, 3e9, INT32_MAX},
        {"set", KILN_INT, 0, -INFINITY, INT32_MIN},
        {"set", KILN_FLOAT, 0, -0.0, -0.0},
        {"set", KILN_FLOAT, 0, 1e300, INFINITY},
        {"set", KILN_FLOAT, 0, 1e-40, 1e-40F},
        {"set", KILN_DOUBLE, 0, 0.1, 0.1},
    };
    check_examples(examples, COUNT(examples));
}

static void bitwise_scalars_give_their_bits(void **state)
{
    (void)state;
    static const example examples[] = {
        {"bit_and_scalar", KILN_UCHAR, 255, -1, 255},
        {"bit_and_scalar", KILN_SHORT, -1, 0xFF00, -256},
        {"bit_and_scalar", KILN_INT, -1, 0xFFFFFFFF, -1},
        {"bit_or_scalar", KILN_UCHAR, 0, 0x1234, 0x34},
        {"bit_or_scalar", KILN_INT, 0, 0x1p63 + 0x1p20, 0x100000},
        {"bit_or_scalar", KILN_INT, 1, -1e300, 1},
        {"bit_xor_scalar", KILN_FLOAT, 1.5, -0.0, -1.5},
        {"bit_and_scalar", KILN_FLOAT, 1.5, 1, 1},
        {"bit_xor_scalar", KILN_DOUBLE, 1.5, -0.0, -1.5},
        {"bit_and_scalar", KILN_DOUBLE, 1.5, 1, 1},
    };
    check_examples(examples, COUNT(examples));
}

static void comparisons_are_exact(void **state)
{
    (void)state;
    static const example examples[] = {
        {"cmp_eq", KILN_FLOAT, 0.0, -0.0, 255},
        {"cmp_ne", KILN_FLOAT, NAN, 1, 255},
        {"cmp_le", KILN_DOUBLE, NAN, 1, 0},
        {"cmp_eq", KILN_DOUBLE, NAN, NAN, 0},
        {"cmp_gt", KILN_FLOAT, 1e-45, 0, 255},
        {"cmp_lt", KILN_INT, INT32_MIN, INT32_MAX, 255},
        {"cmp_gt_scalar", KILN_USHORT, 11, 10.6, 255},
        {"cmp_eq_scalar", KILN_USHORT, 11, 10.6, 0},
        {"cmp_ge_scalar", KILN_UCHAR, 255, 256, 0},
        {"cmp_lt_scalar", KILN_UCHAR, 255, 255.5, 255},
        {"cmp_gt_scalar", KILN_UCHAR, 0, -1, 255},
        {"cmp_eq_scalar", KILN_FLOAT, 0.1, 0.1, 255},
        {"cmp_gt_scalar", KILN_UCHAR, 5, NAN, 0},
        {"cmp_ne_scalar", KILN_UCHAR, 0, NAN, 255},
        {"cmp_eq_scalar", KILN_INT, 16777217, 16777216, 0},
        {"cmp_lt_scalar", KILN_INT, INT32_MAX, 2147483648.0, 255},
    };
    check_examples(examples, COUNT(examples));
}

static void each_channel_has_its_own_result(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat a = ARENA_ROW(KILN_UCHAR, 3, 1, 2, 3), b = ARENA_ROW(KILN_UCHAR, 3, 1, 0, 3);
    const kiln_mat dst = ARENA_ROW(KILN_UCHAR, 3, 9, 9, 9);
    arena_upload();
    assert_ok(kiln_cmp_eq_uchar(a, b, dst, NULL));
    expect_bytes(dst, (const uint8_t[]){255, 0, 255});
    assert_ok(kiln_bit_xor_scalar_uchar(a, kiln_scalar_of(64, 128, 192, 0.5), dst, NULL));
    expect_bytes(dst, (const uint8_t[]){65, 130, 195});
    assert_ok(kiln_cmp_lt_scalar_uchar(a, kiln_scalar_of(300, 2, 3.5, 0), dst, NULL));
    expect_bytes(dst, (const uint8_t[]){255, 0, 255});
}

static void a_mask_selects_pixels_or_elements(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat src = ARENA_ROW(KILN_UCHAR, 3, 1, 2, 3, 4, 5, 6), dst = ARENA_ROW(KILN_UCHAR, 3, 9, 9, 9, 9, 9, 9);
    const kiln_mat pixels = ARENA_ROW(KILN_UCHAR, 1, 0, 255), elements = ARENA_ROW(KILN_UCHAR, 3, 0, 1, 0, 128, 0, 0);
    arena_upload();
    assert_ok(kiln_bit_or_masked_uchar(src, src, dst, pixels, NULL));
    expect_bytes(dst, (const uint8_t[]){9, 9, 9, 4, 5, 6});
    assert_ok(kiln_set_masked_uchar(kiln_scalar_of(10, 20, 30, 0), dst, elements, NULL));
    expect_bytes(dst, (const uint8_t[]){9, 20, 9, 10, 5, 6});
}

/* A dense 256 x 256 goes through the packed form. Rows of 8 are all edge, and go through the element function. */
static void every_pair_of_bytes(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        if (op->traits.sources != 2 || op->traits.has_mask || size_of(op->traits.type) != 1 || op->traits.kind == LUT)
            continue;
        for (int cols = 8; cols <= 256; cols *= 32) {
            op_args args = arena_operands(&op->traits, 65536 / cols, cols, 1, false);
            args.dst[0] = arena_view(65536 / cols, cols, 1, args.dst[0].type, 0, cols == 8);
            for (int n = 0; n < 65536; n++) {
                mirror_put(args.src[0], n / cols, n % cols, 0, (element){(uint64_t)n / 256});
                mirror_put(args.src[1], n / cols, n % cols, 0, (element){(uint64_t)n % 256});
            }
            expect_reference(op, &args);
        }
    }
}

static void every_byte_against_every_half_step(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        const op_traits *t = &op->traits;
        if (!is_in(t->kind, COMPARISONS | ARITHMETIC) || !t->scalars || t->has_mask || size_of(t->type) != 1)
            continue;
        op_args args = arena_operands(&op->traits, 1, 256, 4, false);
        for (int n = 0; n < 1024; n++)
            mirror_put(args.src[0], 0, n / 4, n % 4, (element){(uint64_t)n / 4});
        for (int v = -130; v <= 258; v += 2) {
            args.scalar = kiln_scalar_of(v, v + 0.5, v + 1, v + 1.5);
            expect_reference(op, &args);
        }
    }
}

TEST_GROUP(cmocka_unit_test(set_rounds_and_clamps), cmocka_unit_test(bitwise_scalars_give_their_bits),
           cmocka_unit_test(comparisons_are_exact), cmocka_unit_test(each_channel_has_its_own_result),
           cmocka_unit_test(a_mask_selects_pixels_or_elements), cmocka_unit_test(every_pair_of_bytes),
           cmocka_unit_test(every_byte_against_every_half_step))
