/* Views of bool: any uchar source or mask, and the destination of comparisons and logic alone. */
#include "match_cases.h"
#include "reduce_cases.h"

KILN_DISPATCH(bit_not, uchar, float)

static kiln_mat as_bool(kiln_mat view)
{
    view.type = view.type == KILN_UCHAR && view.channels ? KILN_BOOL : view.type;
    return view;
}

static op_args any_operands(const op_entry *op)
{
    return arena_operands(&op->traits, 1 + random_below(4), 1 + any_size(8), 1 + random_below(5), true);
}

static void sources_and_masks_are_read_as_bytes(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        if (op->traits.type != KILN_UCHAR && !op->traits.has_mask)
            continue;
        const op_args args = any_operands(op);
        op_args flags = args;
        for (int i = 0; i < MOST_OPERANDS; i++)
            flags.src[i] = as_bool(args.src[i]);
        flags.mask = as_bool(args.mask);
        arena_upload();
        assert_ok(op->run(&flags));
        mirror_apply(&op->traits, &args);
        arena_verify(op->name);
    }
}

/* Logic works on truth: any byte but zero is true, whatever bits it has. */
static bool logic_of(const op_traits *op, const op_args *args, int64_t y, int64_t x, int channel)
{
    const kiln_mat first = mirror_of(args->src[0]), second = mirror_of(args->src[1]);
    const bool a = read_element(&first, y, x, channel).u8;
    const bool b =
        op->sources == 2 ? read_element(&second, y, x, channel).u8 != 0 : fmod(args->scalar.v[channel % 4], 256) != 0;
    return op->kind == NOT ? !a : op->kind == AND ? a && b : op->kind == OR ? a || b : a != b;
}

static void mirror_truth(const op_traits *op, const op_args *args)
{
    const kiln_mat dst = mirror_of(args->dst[0]), mask = mirror_of(args->mask);
    if (!is_in(op->kind, BITWISE))
        mirror_apply(op, args);
    for (int64_t n = 0; n < dst.rows * dst.cols * dst.channels; n++) {
        const int64_t y = n / dst.channels / dst.cols, x = n / dst.channels % dst.cols;
        const int channel = (int)(n % dst.channels);
        const bool truth =
            is_in(op->kind, BITWISE) ? logic_of(op, args, y, x, channel) : read_element(&dst, y, x, channel).u8 != 0;
        if (!op->has_mask || read_element(&mask, y, x, 0).u8)
            mirror_put(args->dst[0], y, x, channel, (element){truth});
    }
}

static void only_comparisons_and_logic_write_it(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        const op_kind kind = op->traits.kind;
        const bool takes =
            is_in(kind, COMPARISONS) || kind == IN_RANGE || (is_in(kind, BITWISE) && op->traits.type == KILN_UCHAR);
        for (int trial = 0; trial < (takes ? 8 : 1); trial++) {
            const op_args args = any_operands(op);
            op_args flags = args;
            flags.dst[0].type = KILN_BOOL;
            arena_upload();
            assert_int_equal(op->run(&flags), takes ? KILN_OK : 100 * KILN_ARG_DST + KILN_BAD_TYPE);
            if (takes)
                mirror_truth(&op->traits, &args);
            arena_verify(op->name);
        }
    }
}

static void not_turns_flags_over_in_place(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat flags = ARENA_ROW(KILN_UCHAR, 1, 0, 1, 1, 0, 255);
    arena_upload();
    assert_ok(kiln_bit_not(as_bool(flags), as_bool(flags), NULL));
    expect_bytes(flags, (const uint8_t[]){1, 0, 0, 1, 0});
}

static void reductions_read_it_and_never_write_it(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        if (op->type != KILN_UCHAR)
            continue;
        reduce_args args = arena_reduction(op, 5, 70, 1, true, false);
        args.workspace = dirty_workspace(op->workspace_size ? op->workspace_size(as_bool(args.src[0])) : 0);
        reduce_args flags = args;
        flags.src[0] = as_bool(args.src[0]);
        flags.mask = as_bool(args.mask);
        flags.dst[0].type = KILN_BOOL;
        arena_upload();
        assert_refused(op->run(&flags), KILN_ARG_DST, KILN_BAD_TYPE);
        flags.dst[0] = args.dst[0];
        assert_ok(op->run(&flags));
        mirror_reduce(op, &args);
        arena_verify(op->name);
    }
}

static void a_search_reads_it(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_knn_masked, METRIC_hamming, KILN_UCHAR);
    match_case c;
    arena_match(&c, op, (match_shape){3, 40, 32, 2, SPREAD, true});
    c.args.workspace = dirty_workspace(op->workspace_size(&c.args));
    const kiln_mat mask = as_bool(c.masks[0]);
    match_args flags = c.args;
    flags.query = as_bool(flags.query);
    flags.masks = &mask;
    arena_upload();
    assert_ok(op->run(&flags));
    mirror_match(op, &c.args);
    arena_verify(op->name);
}

static void it_is_allocated_and_copied(void **state)
{
    (void)state;
    const bool given[3] = {true, false, true};
    uint8_t back[3] = {9, 9, 9};
    const kiln_mat bytes = kiln_mat_wrap(back, 1, 3, 1, KILN_UCHAR, 0);
    kiln_mat flags = {0};
    assert_ok(kiln_mat_alloc(&flags, 1, 3, 1, KILN_BOOL));
    assert_refused(kiln_upload(bytes, flags, NULL), KILN_ARG_DST, KILN_BAD_TYPE);
    assert_ok(kiln_upload(kiln_mat_wrap(given, 1, 3, 1, KILN_BOOL, 0), flags, NULL));
    assert_ok(kiln_download(flags, bytes, NULL));
    assert_ok(kiln_synchronize(NULL));
    assert_memory_equal(back, given, sizeof back);
    assert_ok(kiln_mat_free(&flags));
}

TEST_GROUP(cmocka_unit_test(sources_and_masks_are_read_as_bytes), cmocka_unit_test(only_comparisons_and_logic_write_it),
           cmocka_unit_test(not_turns_flags_over_in_place), cmocka_unit_test(reductions_read_it_and_never_write_it),
           cmocka_unit_test(a_search_reads_it), cmocka_unit_test(it_is_allocated_and_copied))
