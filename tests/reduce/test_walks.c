/* Reductions on the shapes that reach each way of walking and merging. */
#include "reduce_cases.h"

/* Each operand at each offset, with a step that keeps its phase and one that doesn't. */
static void every_offset(void **state)
{
    (void)state;
    static const char *const names[] = {"sum_masked", "norm_diff_l1_masked", "min_max_loc", "col_max", "row_min",
                                        "histogram"};
    for (int n = 0; n < (int)COUNT(names) * 32; n++) {
        const reduce_op *op = find_reduction(names[n / 32], KILN_UCHAR, KILN_UCHAR);
        const int rows = op->kind == R_col_max ? 35 : 3; /* shorter columns are read element by element */
        for (int channels = 1; channels <= 4 && channels <= most_channels(op); channels++) {
            reduce_args args = arena_reduction(op, rows, 160, channels, false, false);
            kiln_mat *views[] = {&args.src[0], &args.src[1], &args.mask};
            kiln_mat *view = views[random_below(3)];
            view = view->channels ? view : views[0];
            *view = arena_view(rows, 160, view->channels, KILN_UCHAR, n % 16, n & 16 ? 5 : 16);
            expect_reduction(op, &args);
        }
    }
}

/* Dense rows are joined, with some left over, and short lines have a kernel of their own. */
static void rows_and_columns_of_thin_views(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        for (int turn = 0; is_one_of(op->kind, OF_LINES) && turn < (ON_GPU ? 24 : 3); turn++) {
            const int few = 1 + (int)any_size(6), many = 1100 + random_below(30000) / few,
                      channels = channels_in_turn(op, random_below(5));
            expect_shape_of(op, turn % 3 ? many : few, turn % 3 ? few : many, channels,
                            turn % 3 != 1 && random_below(2));
        }
    }
}

/* A row has from one thread to several blocks. */
static void rows_for_teams_of_every_size(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        for (int turn = 0; is_one_of(op->kind, OF_ROWS) && turn < 4 * 11; turn++) {
            const int least = 33 << turn / 4;
            if (ON_GPU || random_below(8) == 0)
                expect_shape_of(op, 1 + random_below(5), least + random_below(least), 1 + turn % 4, random_below(2));
        }
    }
}

/* Short padded rows are mostly edge. */
static void statistics_of_thin_views(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        for (int turn = 0; is_one_of(op->kind, OF_IMAGES) && turn < (ON_GPU ? 2 : 1); turn++) {
            const int channels = channels_in_turn(op, random_below(5)), cols = 2 + random_below(60 / channels);
            expect_shape_of(op, (int64_t)fmin((ON_GPU ? 400000.0 : 70000.0) / (cols * channels), 50000), cols, channels,
                            true);
        }
    }
}

/* The terms are as large as they can be, so a sum in too few bits would overflow. */
static void long_runs_of_extreme_values(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        const bool tall = (op->kind == R_col_sum || op->kind == R_col_mean);
        const bool sums = is_one_of(op->kind, CHANNEL_SUMS) || op->kind == R_mean_std_dev ||
                          op->kind == R_norm_diff_l1 || op->kind == R_norm_diff_l2;
        if (!is_integer(op->type) || op->masked || !(sums || tall))
            continue;
        reduce_args args = arena_reduction(op, tall ? 200000 : 1, tall ? 1 : 200000, 1, false, false);
        const bool is_unsigned = op->type == KILN_UCHAR || op->type == KILN_USHORT;
        mirror_fill(args.src[0], is_unsigned ? INFINITY : -INFINITY);
        mirror_fill(args.src[1], is_unsigned ? -INFINITY : INFINITY);
        expect_reduction(op, &args);
    }
}

/* 32 bits hold the sum of the first of these rows, and not of the second. There are enough for each to get one block.
 */
static void row_means_on_both_sides_of_32_bits(void **state)
{
    (void)state;
    const reduce_op *op = find_reduction("row_mean", KILN_USHORT, KILN_USHORT);
    for (int cols = 32768; cols <= 32769; cols++) {
        reduce_args args = arena_reduction(op, ON_GPU ? 150 : 8, cols, 1, false, false);
        mirror_fill(args.src[0], INFINITY);
        expect_reduction(op, &args);
    }
}

static void float_sums_repeat_bit_for_bit(void **state)
{
    (void)state;
    static const char *const names[] = {"sum", "mean_std_dev_masked", "norm_diff_l2", "col_sum", "row_mean"};
    for (size_t n = 0; n < COUNT(names); n++) {
        const reduce_op *op = find_reduction(names[n], KILN_FLOAT, KILN_FLOAT);
        reduce_args args = arena_reduction(op, ON_GPU ? 900 : 90, 701, 3, true, true);
        expect_reduction(op, &args);
        for (int again = 0; again < (ON_GPU ? 20 : 2); again++) {
            args.workspace = dirty_workspace(args.workspace.size);
            assert_ok(op->run(&args));
            arena_verify(op->name);
        }
    }
}

static void normalize_works_in_place(void **state)
{
    (void)state;
    const reduce_op *op = find_reduction("normalize_min_max_masked", KILN_FLOAT, KILN_FLOAT);
    reduce_args args = arena_reduction(op, 50, 333, 3, true, true);
    args.dst[0] = args.src[0];
    expect_reduction(op, &args);
}

TEST_GROUP(cmocka_unit_test(every_offset), cmocka_unit_test(rows_and_columns_of_thin_views),
           cmocka_unit_test(rows_for_teams_of_every_size), cmocka_unit_test(statistics_of_thin_views),
           cmocka_unit_test(long_runs_of_extreme_values), cmocka_unit_test(row_means_on_both_sides_of_32_bits),
           cmocka_unit_test(float_sums_repeat_bit_for_bit), cmocka_unit_test(normalize_works_in_place))
