/* Searches with very many rows, results or elements. */
#include "match_cases.h"

/* Cells of many groups, whose rest has to be measured when near rows lie together. */
static void long_train_sets(void **state)
{
    (void)state;
    const match_op *const ops[] = {knn(METRIC_hamming, KILN_UCHAR), knn(METRIC_l2, KILN_UCHAR),
                                   knn(METRIC_l2, KILN_FLOAT),      knn(METRIC_l1, KILN_DOUBLE),
                                   knn(METRIC_cosine, KILN_FLOAT),  find_match_op(USE_radius, METRIC_l2, KILN_FLOAT)};
    const row_pattern patterns[] = {TRACK, TIES, SPREAD};
    for (size_t i = 0; i < COUNT(ops); i++)
        for (size_t p = 0; p < COUNT(patterns); p++)
            expect_shape(ops[i], (match_shape){3, ON_GPU ? 200000 : 9000, 32, p == 2 ? 2 : 7, patterns[p], false});
}

/* The workspace has room for the results of only a few queries at a time. */
static void queries_in_batches(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_knn_collection_masked, METRIC_l2, KILN_INT);
    match_case c;
    arena_match(&c, op, (match_shape){13, 50, 2, 250000, SPREAD, true});
    for (int image = 1; image < c.args.images; image += 2)
        c.masks[image].rows = 1;
    expect_match(op, &c.args);
}

static void train_rows_in_slices(void **state)
{
    (void)state;
    if (!ON_GPU)
        skip();
    const match_shape shape = {2, (1 << 22) + 1000, 8, 5, WILD, false};
    expect_shape(knn(METRIC_hamming, KILN_UCHAR), shape);
    expect_shape(find_match_op(USE_radius, METRIC_hamming, KILN_UCHAR), shape);
    expect_shape(find_match_op(USE_knn_masked, METRIC_hamming, KILN_UCHAR), shape);
}

/* With nothing to stage, one barrier alone keeps a tile's scores from the next one's. Each query may take one row. */
static void descriptors_of_no_elements(void **state)
{
    (void)state;
    enum { QUERIES = 100, TRAINS = 20000 };
    const match_op *op = find_match_op(USE_knn_masked, METRIC_l2, KILN_FLOAT);
    match_case c;
    arena_match(&c, op, (match_shape){QUERIES, TRAINS, 0, 1, SPREAD, false});
    mirror_fill(c.masks[0], 0);
    for (int query = 0; query < QUERIES; query++)
        mirror_set(c.masks[0], query, random_below(TRAINS), 1);
    expect_match(op, &c.args);
}

/* 70,000 * 255^2 is beyond 32 bits, and 65,536 is the longest row that is summed in them. */
static void integer_sums_do_not_overflow(void **state)
{
    (void)state;
    for (int length = 65536; length <= 70000; length += 70000 - 65536) {
        const match_shape shape = {2, 4, length, 4, EXTREMES, true};
        expect_shape(knn(METRIC_l2sqr, KILN_UCHAR), shape);
        expect_shape(find_match_op(USE_pairwise, METRIC_l2, KILN_UCHAR), shape);
        expect_shape(find_match_op(USE_distance, METRIC_l2sqr, KILN_INT), shape);
        expect_shape(find_match_op(USE_pairwise, METRIC_l1, KILN_SHORT), shape);
    }
}

static void distinct_points_match_themselves(void **state)
{
    (void)state;
    const int points = ON_GPU ? 100000 : 300;
    const match_op *op = knn(METRIC_l2, KILN_FLOAT);
    match_case c;
    arena_match(&c, op, (match_shape){points, 0, 3, 1, SPREAD, false});
    c.trains[0] = c.args.query;
    for (int i = 0; i < points; i++)
        mirror_set(c.args.query, i, i % 3, i);
    arena_upload();
    c.args.workspace = dirty_workspace(op->workspace_size(&c.args));
    assert_ok(op->run(&c.args));
    for (int i = 0; i < points; i++)
        mirror_set(c.args.index, i, 0, i);
    mirror_fill(c.args.distance, 0);
    arena_verify("points against themselves");
}

TEST_GROUP(cmocka_unit_test(descriptors_of_no_elements), cmocka_unit_test(long_train_sets),
           cmocka_unit_test(queries_in_batches), cmocka_unit_test(train_rows_in_slices),
           cmocka_unit_test(integer_sums_do_not_overflow), cmocka_unit_test(distinct_points_match_themselves))
