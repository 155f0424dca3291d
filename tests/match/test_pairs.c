/* match_pairs, with and without a guide. */
#include "pair_cases.h"

static int64_t expect_shape_of_pairs(const pair_op *op, pair_shape shape)
{
    pair_args args = arena_pairs(op, shape);
    return expect_pairs(op, &args);
}

/* Each width of each scan, and rows that only the ordinary scan takes. */
static void every_launcher_on_random_pairs(void **state)
{
    (void)state;
    static const int lengths[] = {5, 32, 64, 61, 128, 256, 272, 48};
    for (const pair_op *op = pair_ops; op < pair_ops + PAIR_OPS; op++) {
        int64_t matches = 0;
        for (int round = 0; round < (ON_GPU ? 3 : 1) * PATTERNS; round++)
            matches += expect_shape_of_pairs(
                op, (pair_shape){4, 20 + random_below(ON_GPU ? 300 : 25), lengths[round % 8], ON_GPU ? 7 : 3,
                                 (row_pattern)((round + round / 8 + (op - pair_ops)) % PATTERNS), random_below(2)});
        assert_true(matches > 0);
    }
}

/* Counts that end in different blocks, spans and cells of what was planned for the full sets. */
static void sets_far_from_full(void **state)
{
    (void)state;
    enum { ROWS = 1300 };
    for (const pair_op *op = pair_ops; op < pair_ops + PAIR_OPS; op += ON_GPU ? 1 : 2) {
        pair_args args = arena_pairs(op, (pair_shape){3, ROWS, 32, 3, SPREAD, false});
        const int rows[] = {ON_GPU ? 700 + random_below(600) : 513 + random_below(30), 2 + random_below(40), 129};
        for (int i = 0; i < 3; i++) {
            mirror_set(args.set_rows, i, 0, rows[i]);
            mirror_set(args.pairs, i, 0, i);
            mirror_set(args.pairs, i, 1, i == 1 ? 2 : 1);
        }
        args.checks |= KILN_CROSS_CHECK;
        args.rules.ratio = INFINITY;
        assert_true(expect_pairs(op, &args) > 0);
    }
}

/* In a tight cluster the half-precision scan gives up, here for the second pair's queries. The first has fewer, and the
 * guide notices if it is asked about the others. */
static void one_pair_is_searched_again(void **state)
{
    (void)state;
    enum { ROWS = 900 };
    const int rows[] = {3, ROWS, ON_GPU ? 300 : 9, ROWS};
    for (int guided = 0; guided < 2; guided++) {
        const pair_op *op = find_pair_op(METRIC_l2, KILN_FLOAT, guided);
        pair_args args = arena_pairs(op, (pair_shape){4, ROWS, 32, 2, SPREAD, false});
        for (int i = 0; i < 2 * ROWS * 32; i++)
            mirror_set(kiln_batch_at(args.sets, 2 + i % 2), i / 64, i / 2 % 32, 100 + random_unit() / 100);
        for (int i = 0; i < 4; i++) {
            mirror_set(args.set_rows, i, 0, rows[i]);
            mirror_set(args.pairs, i / 2, i % 2, i);
        }
        args.guide.percent = 70;
        args.rules.ratio = INFINITY;
        args.checks = ON_GPU ? KILN_CROSS_CHECK : KILN_ONE_WAY;
        assert_true(expect_pairs(op, &args) > 0);
    }
}

/* Sets with room for so many rows that the workspace holds only a few pairs at a time. On a GPU, one has more queries
 * than a batch. */
static void more_pairs_than_the_workspace_holds(void **state)
{
    (void)state;
    enum { ROWS = ON_GPU ? 150000 : 30000, PAIRS = 7 };
    const pair_op *op = find_pair_op(METRIC_hamming, KILN_UCHAR, true);
    pair_args args = arena_pairs(op, (pair_shape){3, ROWS, 8, PAIRS, WILD, false});
    assert_true(op->workspace_size(args.sets, args.pairs) <
                PAIRS * op->workspace_size(args.sets, kiln_mat_roi(args.pairs, 0, 0, 2, 1)));
    for (int i = 0; i < PAIRS; i++) {
        mirror_set(args.set_rows, i % 3, 0, ON_GPU && i % 3 == 2 ? ROWS : 20 + i);
        mirror_set(args.pairs, i, 0, i % 3);
        mirror_set(args.pairs, i, 1, i % 2);
    }
    args.guide.percent = 70;
    args.checks = KILN_CROSS_CHECK;
    args.rules.ratio = INFINITY;
    assert_true(expect_pairs(op, &args) > 0);
}

/* Query 0 and train row 0 are each other's nearest, but query 1 is almost as near that row. */
static void each_rule_removes_its_matches(void **state)
{
    (void)state;
    static const double values[] = {10, 21, 50, 200, 15, 100, 203, 0};
    static const struct {
        double ratio, max_distance;
        int checks, count;
    } cases[] = {{INFINITY, INFINITY, KILN_ONE_WAY, 4},
                 {INFINITY, 5, KILN_ONE_WAY, 2},
                 {0.5, INFINITY, KILN_ONE_WAY, 3},
                 {INFINITY, INFINITY, KILN_CROSS_CHECK, 2},
                 {INFINITY, INFINITY, KILN_REVERSE_RATIO, 4},
                 {0.5, INFINITY, KILN_CROSS_CHECK, 2},
                 {0.9, INFINITY, KILN_REVERSE_RATIO, 4},
                 {0.9, INFINITY, KILN_CROSS_CHECK | KILN_REVERSE_RATIO, 2},
                 {0.8, INFINITY, KILN_CROSS_CHECK | KILN_REVERSE_RATIO, 1}};
    const pair_op *op = find_pair_op(METRIC_l2, KILN_UCHAR, false);
    for (size_t n = 0; n < COUNT(cases); n++) {
        pair_args args = arena_pairs(op, (pair_shape){2, 4, 1, 1, SPREAD, true});
        for (int i = 0; i < 8; i++)
            mirror_set(kiln_batch_at(args.sets, i / 4), i % 4, 0, values[i]);
        for (int i = 0; i < 2; i++) {
            mirror_set(args.set_rows, i, 0, 4 - i);
            mirror_set(args.pairs, 0, i, i);
        }
        args.rules = kiln_match_rules_of(cases[n].ratio, cases[n].max_distance);
        args.checks = cases[n].checks;
        assert_int_equal(expect_pairs(op, &args), cases[n].count);
    }
}

static void short_lists_get_the_true_count(void **state)
{
    (void)state;
    const pair_op *op = find_pair_op(METRIC_hamming, KILN_UCHAR, false);
    for (int capacity = 0; capacity <= 3; capacity += 3) {
        pair_args args = arena_pairs(op, (pair_shape){1, 30, 32, 2, SPREAD, false});
        mirror_fill(args.pairs, 0);
        mirror_fill(args.set_rows, 30);
        args.matches.first.rows = args.match_distance.first.rows = capacity;
        assert_int_equal(expect_pairs(op, &args), 60);
    }
}

static void nothing_to_match(void **state)
{
    (void)state;
    static const pair_shape shapes[] = {
        {0, 9, 32, 2, SPREAD, false}, {2, 0, 32, 2, SPREAD, false}, {2, 9, 32, 0, SPREAD, false}};
    for (const pair_op *op = pair_ops; op < pair_ops + PAIR_OPS; op++) {
        for (size_t i = 0; i < COUNT(shapes); i++)
            assert_int_equal(expect_shape_of_pairs(op, shapes[i]), 0);
        expect_shape_of_pairs(op, (pair_shape){2, 9, 0, 2, SPREAD, false});
    }
}

/* The distance of each match, and the matches themselves, from two searches and a filter for each pair. */
static void pairs_equal_a_loop_of_single_calls(void **state)
{
    (void)state;
    enum { ROWS = ON_GPU ? 700 : 60, PAIRS = 4 };
    const pair_op *op = find_pair_op(METRIC_l2, KILN_FLOAT, false);
    const match_op *single = knn(METRIC_l2, KILN_FLOAT);
    pair_args args = arena_pairs(op, (pair_shape){PAIRS, ROWS, 64, PAIRS, TRACK, false});
    const kiln_mat index = arena_view(ROWS, 4, 1, KILN_INT, 0, 0), distance = arena_view(ROWS, 4, 1, KILN_FLOAT, 0, 0);
    const kiln_mat matches = arena_view(ROWS, 3, 1, KILN_INT, 0, 0), lengths = arena_view(ROWS, 1, 1, KILN_FLOAT, 0, 0),
                   count = ARENA_ROW(KILN_INT, 1, 0);
    for (int i = 0; i < PAIRS; i++) {
        mirror_set(args.set_rows, i, 0, ROWS);
        mirror_set(args.pairs, i, 0, i);
        mirror_set(args.pairs, i, 1, i >> 1);
    }
    args.rules = kiln_match_rules_of(0.999, 500);
    args.checks = KILN_CROSS_CHECK;
    assert_true(expect_pairs(op, &args) > ROWS);
    for (int pair = 0; pair < PAIRS; pair++) {
        const kiln_mat sets[] = {kiln_batch_at(args.sets, pair), kiln_batch_at(args.sets, pair / 2)};
        match_args ways[2];
        for (int64_t way = 0; way < 2; way++) {
            ways[way] = (match_args){.query = sets[way],
                                     .trains = &sets[1 - way],
                                     .index = kiln_mat_roi(index, 2 * way, 0, 2, ROWS),
                                     .distance = kiln_mat_roi(distance, 2 * way, 0, 2, ROWS),
                                     .workspace = args.workspace};
            assert_ok(single->run(&ways[way]));
        }
        assert_ok(kiln_match_filter_cross_float(ways[0].index, ways[0].distance, ways[1].index, args.rules, matches,
                                                lengths, count, args.workspace, NULL));
        mirror_adopt(matches);
        mirror_adopt(lengths);
        mirror_adopt(count);
        assert_true(mirror_value(count, 0, 0) == mirror_value(args.count, pair, 0));
        for (int i = 0; i < mirror_value(count, 0, 0); i++) {
            assert_true(mirror_value(matches, i, 0) == mirror_value(kiln_batch_at(args.matches, pair), i, 0));
            assert_true(mirror_value(matches, i, 1) == mirror_value(kiln_batch_at(args.matches, pair), i, 1));
            assert_true(mirror_value(lengths, i, 0) == mirror_value(kiln_batch_at(args.match_distance, pair), i, 0));
        }
    }
}

#define EXPECT_REFUSAL(change, argument, cause)       \
    do {                                              \
        pair_args a = good;                           \
        change;                                       \
        assert_refused(op->run(&a), argument, cause); \
    } while (0)

/* NOLINTNEXTLINE(readability-function-cognitive-complexity): a table */
static void each_fault_is_refused(void **state)
{
    (void)state;
    const pair_op *op = find_pair_op(METRIC_l2, KILN_FLOAT, false);
    pair_args good = arena_pairs(op, (pair_shape){3, 10, 8, 4, SPREAD, false});
    good.workspace = dirty_workspace(op->workspace_size(good.sets, good.pairs));
    arena_upload();
    EXPECT_REFUSAL(a.sets.first.type = KILN_INT, KILN_ARG_SRC, KILN_BAD_TYPE);
    EXPECT_REFUSAL(a.sets.first.data = NULL, KILN_ARG_SRC, KILN_NULL_DATA);
    EXPECT_REFUSAL(a.sets.images = -1, KILN_ARG_SRC, KILN_BAD_SHAPE);
    EXPECT_REFUSAL(a.sets.stride += 2, KILN_ARG_SRC, KILN_MISALIGNED);
    EXPECT_REFUSAL(a.pairs.type = KILN_FLOAT, KILN_ARG_SRC2, KILN_BAD_TYPE);
    EXPECT_REFUSAL(a.pairs.cols = 1, KILN_ARG_SRC2, KILN_SIZE_MISMATCH);
    EXPECT_REFUSAL(a.set_rows.type = KILN_SHORT, KILN_ARG_SRC3, KILN_BAD_TYPE);
    EXPECT_REFUSAL(a.set_rows.rows--, KILN_ARG_SRC3, KILN_SIZE_MISMATCH);
    EXPECT_REFUSAL(a.rules.ratio = 0, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    EXPECT_REFUSAL(a.rules.max_distance = NAN, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    EXPECT_REFUSAL(a.checks = 4, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    EXPECT_REFUSAL(a.matches.images--, KILN_ARG_DST, KILN_SIZE_MISMATCH);
    EXPECT_REFUSAL(a.matches.first.cols = 1, KILN_ARG_DST, KILN_SIZE_MISMATCH);
    EXPECT_REFUSAL(a.matches.stride = 0, KILN_ARG_DST, KILN_OVERLAP);
    EXPECT_REFUSAL(a.match_distance.first.rows--, KILN_ARG_DST2, KILN_SIZE_MISMATCH);
    EXPECT_REFUSAL(a.match_distance.first.type = KILN_INT, KILN_ARG_DST2, KILN_BAD_TYPE);
    EXPECT_REFUSAL(a.count.rows--, KILN_ARG_DST3, KILN_SIZE_MISMATCH);
    EXPECT_REFUSAL(a.count = kiln_mat_roi(a.pairs, 0, 0, 1, 4), KILN_ARG_SRC2, KILN_OVERLAP);
    EXPECT_REFUSAL(a.workspace.size--, KILN_ARG_WORKSPACE, KILN_TOO_SMALL);
    arena_verify(op->name);
}

static void the_workspace_grows_with_each_size_up_to_its_limit(void **state)
{
    (void)state;
    for (int trial = 0; trial < 20000; trial++) {
        const pair_op *op = &pair_ops[random_below(PAIR_OPS)];
        int64_t sizes[] = {any_size(18), any_size(13), any_size(30)};
        size_t bytes[2];
        for (int i = 0; i < 2; i++, sizes[random_below(3)] += any_size(16))
            bytes[i] = op->workspace_size(kiln_batch_of(kiln_mat_wrap(NULL, sizes[0], sizes[1], 1, op->type, 0), 9, 0),
                                          kiln_mat_wrap(NULL, sizes[2], 2, 1, KILN_INT, 0));
        assert_in_range(bytes[1], bytes[0], 256000000);
    }
}

TEST_GROUP(cmocka_unit_test(every_launcher_on_random_pairs), cmocka_unit_test(sets_far_from_full),
           cmocka_unit_test(one_pair_is_searched_again), cmocka_unit_test(more_pairs_than_the_workspace_holds),
           cmocka_unit_test(each_rule_removes_its_matches), cmocka_unit_test(short_lists_get_the_true_count),
           cmocka_unit_test(nothing_to_match), cmocka_unit_test(pairs_equal_a_loop_of_single_calls),
           cmocka_unit_test(each_fault_is_refused),
           cmocka_unit_test(the_workspace_grows_with_each_size_up_to_its_limit))
