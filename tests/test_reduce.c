/* Every reduction and integral against the reference, on shapes that reach each way of walking and merging. */
#include "support/reduce_cases.h"

static int channels_in_turn(const reduce_op *op, int turn)
{
    const int channels = 1 + turn % 5;
    return channels <= most_channels(op) ? channels : 1;
}

static void expect_shape_of(const reduce_op *op, int64_t rows, int64_t cols, int channels, bool scattered)
{
    reduce_args args = arena_reduction(op, rows, cols, channels, scattered, false);
    expect_reduction(op, &args);
}

static void small_views_of_every_kind(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        for (int turn = 0; turn < (ON_GPU ? 40 : 10); turn++)
            expect_shape_of(op, 1 + any_size(is_kind_among(op->kind, R_col_sum, R_col_mean) ? 7 : 4),
                            1 + any_size(ON_GPU ? 10 : 8), channels_in_turn(op, turn), turn % 7 != 0);
    }
}

static void no_elements_give_the_identity(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        for (int turn = 0; turn < 3; turn++) {
            reduce_args args =
                arena_reduction(op, turn == 1 ? 40 : 0, turn == 2 ? 300 : 0, channels_in_turn(op, turn), true, false);
            if (args.src[0].rows == 0 || args.src[0].cols == 0)
                args.src[0].data = args.src[1].data = args.mask.data = NULL;
            expect_reduction(op, &args);
        }
    }
}

/* These take several blocks for a result, and so a second launch. The host backend is slow, so it gives each
 * operation a third of the types, and one shape. */
static void views_of_many_blocks(void **state)
{
    (void)state;
    static const int shapes[][2] = {{130, 601}, {2, 70001}, {9000, 3}, {700, 97}, {1080, 960}};
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        const bool wanted = ON_GPU || op->kind >= R_histogram || ((int)op->kind + op->masked + (int)op->type) % 3 == 0;
        for (size_t i = 0; wanted && i < COUNT(shapes); i++) {
            const bool large = i == COUNT(shapes) - 1;
            if (large ? ON_GPU && random_below(3) == 0 : ON_GPU || i == (n + n / 4) % 4)
                expect_shape_of(op, shapes[i][0], shapes[i][1], large ? 1 : channels_in_turn(op, random_below(4)),
                                random_below(4));
        }
    }
}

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

/* A usual tile is 48 rows by 240 ints or 128 doubles, and narrow or short images have others. */
static void integrals_around_every_tile_edge(void **state)
{
    (void)state;
    static const int rows[] = {1, 4, 47, 48, 49, 97, 400, 3200},
                     cols[] = {1, 15, 16, 95, 127, 128, 239, 240, 241, 480, 2000, 16000};
    for (size_t n = 0; n < 2 * COUNT(rows) * COUNT(cols); n++) {
        const int64_t height = rows[n / 2 % COUNT(rows)], width = cols[n / 2 / COUNT(rows)];
        if (height * width <= (ON_GPU ? 700000 : 170000))
            expect_shape_of(find_reduction("integral", KILN_UCHAR, n % 2 ? KILN_INT : KILN_DOUBLE), height, width, 1,
                            random_below(2));
    }
}

/* Over 64 bands or strips, so a tile's number has three digits. */
static void integrals_of_many_tiles(void **state)
{
    (void)state;
    expect_shape_of(find_reduction("integral", KILN_SHORT, KILN_DOUBLE), 1700, 33, 7, true);
    expect_shape_of(find_reduction("integral", KILN_UCHAR, KILN_INT), 53, 1700, 8, true);
    expect_shape_of(find_reduction("integral", KILN_USHORT, KILN_INT), 2, 50000, 8, false);
}

/* With 16 tiles or more on the other axis, totals go along a chain. Here both axes have two links of it. */
static void integrals_along_chains(void **state)
{
    (void)state;
    expect_shape_of(find_reduction("integral", KILN_SCHAR, KILN_DOUBLE), 440, 280, 15, true);
    expect_shape_of(find_reduction("integral_sqr", KILN_UCHAR, KILN_INT), 830, 270, 15, false);
}

/* Blocks hand on totals in words that are INT32_MAX until written. Here the totals are that, or next to it. */
static void integrals_whose_totals_look_unwritten(void **state)
{
    (void)state;
    const reduce_op *op = find_reduction("integral", KILN_INT, KILN_INT);
    for (int below = -1; below <= 2; below++) {
        reduce_args args = arena_reduction(op, 90, 500, 1, false, false);
        mirror_fill(args.src[0], 0);
        mirror_fill(kiln_mat_roi(args.src[0], 0, 0, 1, 1), below < 0 ? INT32_MIN : INT32_MAX - below);
        mirror_fill(kiln_mat_roi(args.src[0], 200, 50, 1, 1), INT32_MAX - 1);
        expect_reduction(op, &args);
    }
    op = find_reduction("integral", KILN_DOUBLE, KILN_DOUBLE);
    reduce_args args = arena_reduction(op, 90, 300, 1, false, false);
    const uint64_t fullest_nan = INT64_MAX;
    memcpy(mirror_of(args.src[0]).data, &fullest_nan, sizeof fullest_nan);
    expect_reduction(op, &args);
}

/* Over 32 channels are cut into slabs. The first width is narrow, up to 128 channels. */
static void integrals_of_many_channels(void **state)
{
    (void)state;
    static const int channels[] = {1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 100, 512};
    static const kiln_type pairs[][2] = {{KILN_UCHAR, KILN_INT}, {KILN_SHORT, KILN_DOUBLE}, {KILN_FLOAT, KILN_DOUBLE}};
    for (size_t n = 0; n < 3 * COUNT(pairs) * COUNT(channels); n++) {
        const kiln_type *pair = pairs[n / 3 % COUNT(pairs)];
        const int each = channels[n / 3 / COUNT(pairs)];
        const int cols = 1 + (n % 3 == 0 ? random_below(128) : n % 3 == 1 ? 300 + random_below(400) : 2500) / each;
        const int rows = 1 + (n % 3 == 2 ? 17 : 9000 + random_below(30000)) / (n % 3 == 2 ? 1 : cols * each);
        expect_shape_of(find_reduction("integral", pair[0], pair[1]), rows, cols, each, random_below(2));
    }
}

/* Dense rows are folded, with some left over, and short lines have a kernel of their own. */
static void rows_and_columns_of_thin_views(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        for (int turn = 0; is_kind_among(op->kind, R_row_sum, R_col_mean) && turn < (ON_GPU ? 24 : 3); turn++) {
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
        for (int turn = 0; is_kind_among(op->kind, R_row_sum, R_row_max) && turn < 4 * 11; turn++) {
            const int least = 33 << turn / 4;
            if (ON_GPU || random_below(8) == 0)
                expect_shape_of(op, 1 + random_below(5), least + random_below(least), 1 + turn % 4, random_below(2));
        }
    }
}

/* Short padded rows are all edge, or are read in laps. */
static void statistics_of_thin_views(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        for (int turn = 0; op->kind < R_row_sum && turn < (ON_GPU ? 6 : 1); turn++) {
            const int channels = channels_in_turn(op, random_below(5)), cols = 2 + random_below(60 / channels);
            expect_shape_of(op, (ON_GPU ? 400000 : 70000) / (cols * channels), cols, channels, true);
        }
    }
}

/* The terms are as large as they can be, so a sum in too few bits would overflow. */
static void long_runs_of_extreme_values(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        const bool tall = is_kind_among(op->kind, R_col_sum, R_col_mean);
        const bool sums = op->kind <= R_sqr_sum || op->kind == R_mean_std_dev || op->kind == R_norm_diff_l1 ||
                          op->kind == R_norm_diff_l2;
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

TEST_GROUP(reduce, cmocka_unit_test(small_views_of_every_kind), cmocka_unit_test(no_elements_give_the_identity),
           cmocka_unit_test(views_of_many_blocks), cmocka_unit_test(every_offset),
           cmocka_unit_test(integrals_around_every_tile_edge), cmocka_unit_test(integrals_of_many_tiles),
           cmocka_unit_test(integrals_along_chains), cmocka_unit_test(integrals_whose_totals_look_unwritten),
           cmocka_unit_test(integrals_of_many_channels), cmocka_unit_test(rows_and_columns_of_thin_views),
           cmocka_unit_test(rows_for_teams_of_every_size), cmocka_unit_test(statistics_of_thin_views),
           cmocka_unit_test(long_runs_of_extreme_values), cmocka_unit_test(row_means_on_both_sides_of_32_bits),
           cmocka_unit_test(float_sums_repeat_bit_for_bit), cmocka_unit_test(normalize_works_in_place))
