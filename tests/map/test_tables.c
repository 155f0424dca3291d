/* Look-up tables of each shape. */
#include "arena.h"

#define BYTES(channels, ...) ARENA_ROW(KILN_UCHAR, channels, __VA_ARGS__)

static void tables_of_each_shape(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        for (int n = 0; op->traits.kind == LUT && n < 4; n++) {
            op_args args = arena_operands(&op->traits, 3, 300, 3, true);
            args.src[1] = scattered_view(n % 2 ? 256 : 1, n % 2 ? 1 : 256, n / 2 ? 3 : 1, op->traits.to);
            expect_reference(op, &args);
            args.src[1] = kiln_mat_wrap(args.src[1].data, 16, 16, 1, op->traits.to, 0);
            assert_refused(op->run(&args), KILN_ARG_SRC2, KILN_SIZE_MISMATCH);
        }
    }
}

static void the_ends_of_a_table(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat table = arena_view(1, 256, 1, KILN_UCHAR, 0, 0), dst = BYTES(1, 9, 9, 9);
    const kiln_mat bytes = BYTES(1, 0, 254, 255), signed_bytes = ARENA_ROW(KILN_SCHAR, 1, -128, -1, 0);
    for (int i = 0; i < 256; i++)
        mirror_put(table, 0, i, 0, (element){(uint64_t)(255 - i)});
    arena_upload();
    assert_refused(kiln_lut_uchar(table, table, table, NULL), KILN_ARG_SRC2, KILN_OVERLAP);
    assert_ok(kiln_lut_uchar(bytes, table, dst, NULL));
    expect_bytes(dst, (const uint8_t[]){255, 1, 0});
    assert_ok(kiln_lut_schar_uchar(signed_bytes, table, dst, NULL));
    expect_bytes(dst, (const uint8_t[]){127, 0, 255});
}

TEST_GROUP(cmocka_unit_test(tables_of_each_shape), cmocka_unit_test(the_ends_of_a_table))
