/* Distances and searches against the reference, over shapes, layouts and awkward data. A GPU gets larger cases. */
#include "match_cases.h"
#include "user_metrics.h"

static int up_to(int on_host, int on_gpu)
{
    return 1 + random_below(ON_GPU ? on_gpu : on_host);
}

static void every_launcher_on_random_shapes(void **state)
{
    (void)state;
    for (size_t i = 0; match_op_at(i); i++) {
        for (int round = 0; round < PATTERNS; round++) {
            const int length = round % 4 == 0 ? 16 * up_to(3, 9) : round % 4 == 1 ? up_to(9, 9) : up_to(70, 150);
            const int k = round % 3 == 0 ? up_to(40, 70) : up_to(3, 3);
            const match_shape shape = {up_to(round ? 4 : 20, 100), up_to(200, 500), length, k,
                                       (row_pattern)round,         round % 4 != 0};
            expect_shape(match_op_at(i), shape);
        }
    }
}

static void sizes_around_every_tile(void **state)
{
    (void)state;
    static const int edges[] = {0, 1, 31, 33, 64, 65, 127, 128, 129, 257};
    for (size_t i = 0; match_op_at(i); i++) {
        const match_op *op = match_op_at(i);
        for (size_t e = 0; op->use != USE_knn && op->use != USE_distance && e < COUNT(edges); e++) {
            expect_shape(op, (match_shape){2, edges[e], 3, 2, SPREAD, true});
            expect_shape(op, (match_shape){2, 9, edges[e], 2, SPREAD, true});
            if (ON_GPU || edges[e] <= 1 || edges[e] == 65)
                expect_shape(op, (match_shape){edges[e], 9, 3, 2, SPREAD, true});
        }
    }
}

/* Each width of each scan, full and padded, and a length on either side that the ordinary scan takes. */
static void tensor_cores_give_the_reference(void **state)
{
    (void)state;
    static const struct {
        metric_kind metric;
        kiln_type type;
        int lengths[7];
    } scans[] = {{METRIC_hamming, KILN_UCHAR, {7, 16, 32, 33, 61, 64, 65}},
                 {METRIC_l2, KILN_UCHAR, {7, 48, 64, 100, 128, 256, 257}},
                 {METRIC_l2sqr, KILN_SCHAR, {8, 64, 65, 128, 144, 255, 256}},
                 {METRIC_l2, KILN_FLOAT, {31, 36, 64, 127, 128, 256, 257}},
                 {METRIC_l2, KILN_HALF, {31, 33, 64, 127, 128, 256, 257}},
                 {METRIC_l2sqr, KILN_BFLOAT16, {32, 40, 64, 65, 128, 255, 256}}};
    for (size_t s = 0; s < COUNT(scans); s++) {
        for (size_t l = 0; l < COUNT(scans[s].lengths); l++) {
            for (int pattern = 0; pattern < PATTERNS; pattern++) {
                const int k = random_below(4) ? up_to(2, 2) : up_to(12, 40);
                const match_shape shape = {up_to(3, 70),         up_to(200, 1500),    scans[s].lengths[l], k,
                                           (row_pattern)pattern, random_below(3) == 0};
                expect_shape(knn(scans[s].metric, scans[s].type), shape);
            }
        }
    }
}

/* Lengths around a step and a stage, the longest, and one that the ordinary scan takes. */
static void the_streamed_scan_gives_the_reference(void **state)
{
    (void)state;
    const match_op *const ops[] = {knn(METRIC_l2, KILN_FLOAT),
                                   knn(METRIC_l2, KILN_HALF),
                                   knn(METRIC_l2sqr, KILN_BFLOAT16),
                                   knn(METRIC_cosine, KILN_FLOAT),
                                   knn(METRIC_cosine, KILN_HALF),
                                   knn(METRIC_cosine, KILN_BFLOAT16),
                                   knn(METRIC_inner_product, KILN_FLOAT),
                                   knn(METRIC_inner_product, KILN_HALF),
                                   find_match_op(USE_radius, METRIC_inner_product, KILN_FLOAT)};
    static const int lengths[] = {1, 8, 31, 32, 33, 127, 128, 129, 136, 512};
    for (size_t i = 0; i < COUNT(ops); i++) {
        const int shortest = is_minkowski(ops[i]->metric) ? 256 : 32;
        for (size_t n = 0; n < COUNT(lengths) * (ON_GPU ? 2 : 1); n++) {
            const match_shape shape = {up_to(3, 40),
                                       up_to(300, 900),
                                       shortest + lengths[n % COUNT(lengths)],
                                       n % 3 ? up_to(2, 2) : up_to(12, 40),
                                       (row_pattern)((n + i) % PATTERNS),
                                       random_below(3) == 0};
            expect_shape(ops[i], shape);
        }
        expect_shape(ops[i], (match_shape){2, ON_GPU ? 300 : 20, 8192 + (int)i % 2, 2, SPREAD, false});
    }
    expect_shape(ops[3], (match_shape){ON_GPU ? 1100 : 145, ON_GPU ? 700 : 70, 160, 2, SPREAD, false});
}

/* Rows that point almost the same way, each at a scale of its own: from where squares vanish to where they overflow. */
static void correlated_rows_of_mixed_scales_lose_no_neighbour(void **state)
{
    (void)state;
    const match_op *const ops[] = {
        knn(METRIC_l2, KILN_FLOAT),       knn(METRIC_cosine, KILN_FLOAT),       knn(METRIC_inner_product, KILN_FLOAT),
        knn(METRIC_l2, KILN_HALF),        knn(METRIC_inner_product, KILN_HALF), knn(METRIC_l2sqr, KILN_BFLOAT16),
        knn(METRIC_cosine, KILN_BFLOAT16)};
    static const int exponents[] = {0, 0, 0, -90, -30, -20, -14, 9, 17, 70};
    for (size_t trial = 0; trial < (ON_GPU ? 20 : 10) * COUNT(ops); trial++) {
        const match_op *op = ops[trial % COUNT(ops)];
        const int length = op->metric == METRIC_l2 || op->metric == METRIC_l2sqr ? 260 : 40;
        const int usual = exponents[trial / COUNT(ops) % 10];
        const double spread = trial % 2 ? 0.3 : 0.02;
        match_case c;
        arena_match(&c, op, (match_shape){ON_GPU ? 30 : 6, ON_GPU ? 1500 : 200, length, 3, SPREAD, false});
        const kiln_mat sets[] = {c.args.query, c.trains[0]};
        for (int set = 0; set < 2; set++) {
            for (int64_t y = 0; y < sets[set].rows; y++) {
                const int exponent = random_below(set ? 100 : 3) ? usual : exponents[random_below(10)];
                for (int x = 0; x < length; x++)
                    mirror_set(sets[set], y, x, ldexp(sin(x) + spread * random_unit(), exponent));
            }
        }
        expect_match(op, &c.args);
    }
}

/* Each leaves a half-precision scan more groups than usual, and fewer than make a query start again. A cluster's rows
 * are alike as halves. The larger k takes a team several rounds. */
static void outliers_copies_and_clusters(void **state)
{
    (void)state;
    enum { TRAINS = 4000, LENGTH = 32, KINDS = 60 };
    for (int trial = 0; trial < 12; trial++) {
        const match_op *op = knn(trial % 2 ? METRIC_l2 : METRIC_cosine, KILN_FLOAT);
        match_case c;
        arena_match(&c, op, (match_shape){ON_GPU ? 100 : 3, TRAINS, LENGTH, trial < 6 ? 2 : 20, SPREAD, false});
        for (int n = 0; trial % 3 == 0 && n < 8; n++)
            mirror_set(c.trains[0], random_below(TRAINS), n, n % 2 ? 1e6 : INFINITY);
        for (int i = KINDS * LENGTH; trial % 3 > 0 && i < TRAINS * LENGTH; i++)
            mirror_set(c.trains[0], i / LENGTH, i % LENGTH,
                       mirror_value(c.trains[0], i / LENGTH % KINDS, i % LENGTH) +
                           (trial % 3 - 1) * random_unit() / 1e5);
        expect_match(op, &c.args);
    }
}

/* Only the tiny queries are searched again, so their places in that search aren't their rows. */
static void a_retried_cosine_rescales_its_own_query(void **state)
{
    (void)state;
    enum { QUERIES = 8, LENGTH = 40 };
    const match_op *op = knn(METRIC_cosine, KILN_FLOAT);
    match_case c;
    arena_match(&c, op, (match_shape){QUERIES, 600, LENGTH, 2, SPREAD, false});
    for (int y = 1; y < QUERIES; y += 2)
        for (int x = 0; x < LENGTH; x++)
            mirror_set(c.args.query, y, x, ldexp(random_unit(), -90));
    expect_match(op, &c.args);
}

static void many_queries_fill_every_warp(void **state)
{
    (void)state;
    static const int counts[] = {500, 740, 63, 130, 260, 1100};
    const int trains = ON_GPU ? 700 : 40;
    for (size_t i = 0; i < (ON_GPU ? COUNT(counts) : 1); i++) {
        const int more = counts[(i + 1) % COUNT(counts)];
        expect_shape(knn(METRIC_hamming, KILN_UCHAR), (match_shape){counts[i], trains, 32, 2, SPREAD, false});
        expect_shape(knn(METRIC_l2, KILN_UCHAR), (match_shape){more, trains, 128, 1, SPREAD, i % 2 == 0});
        expect_shape(knn(METRIC_l2, KILN_FLOAT), (match_shape){counts[i], trains, 64, 2, i % 2 ? SPREAD : VAST, false});
    }
}

/* Masks of one row, which allow half of the train rows, a few, or none. One collection also has a whole mask. */
static void a_mask_of_one_row_serves_every_query(void **state)
{
    (void)state;
    static const int lengths[] = {32, 61, 128, 250, 264};
    for (size_t i = 0; match_op_at(i); i++) {
        const match_op *op = match_op_at(i);
        for (int round = 0; is_masked(op->use) && round < PATTERNS; round++) {
            match_case c;
            arena_match(&c, op,
                        (match_shape){1 + up_to(3, 140), up_to(300, 1500), lengths[random_below(5)], up_to(3, 12),
                                      (row_pattern)round, round % 3 == 0});
            for (int image = round == 1 && is_collection(op->use); image < c.args.images; image++) {
                c.masks[image] = kiln_mat_roi(c.masks[image], 0, 1, c.masks[image].cols, 1);
                for (int64_t row = 0; round % 4 == 2 && row < c.masks[image].cols; row++)
                    mirror_set(c.masks[image], 0, row, round > 2 && random_below(60) == 0);
            }
            expect_match(op, &c.args);
        }
    }
}

/* Rows of up to 16 bytes, with enough queries for the direct search. k may be more than the rows. */
static void many_queries_among_a_few_short_rows(void **state)
{
    (void)state;
    for (size_t i = 0; match_op_at(i); i++) {
        const match_op *op = match_op_at(i);
        for (int round = 0; op->use == USE_knn && round < PATTERNS; round++) {
            const int trains = up_to(5, 17), k = up_to(3, 4), length = 1 + random_below(16 / (int)size_of(op->type));
            expect_shape(op, (match_shape){32 * trains * k + random_below(9), trains, length, k, (row_pattern)round,
                                           round % 2 == 0});
        }
    }
    expect_shape(knn(METRIC_l2, KILN_UCHAR), (match_shape){32 * 260, 260, 3, 1, SPREAD, false});
}

static void a_few_long_rows(void **state)
{
    (void)state;
    static const int bytes[] = {4096, 4104, 6136, 6144, 9000};
    for (size_t i = 0; match_op_at(i); i++) {
        const match_op *op = match_op_at(i);
        for (size_t b = 0; op->use == USE_distance && b < COUNT(bytes); b++) {
            const int length = bytes[b] / (int)size_of(op->type) + (b == 4);
            expect_shape(op, (match_shape){up_to(6, 30), 0, length, 1, (row_pattern)((i + b) % PATTERNS), b % 2 == 0});
        }
    }
}

static void large_k(void **state)
{
    (void)state;
    static const int ks[] = {31, 32, 33, 100, 1024, 1500};
    const match_op *const ops[] = {knn(METRIC_hamming, KILN_UCHAR), knn(METRIC_l2, KILN_FLOAT),
                                   knn(METRIC_l1, KILN_INT), find_match_op(USE_knn_collection, METRIC_l2, KILN_FLOAT),
                                   find_match_op(USE_radius, METRIC_hamming, KILN_UCHAR)};
    const row_pattern patterns[] = {SPREAD, CLUSTER, TIES};
    for (size_t i = 0; i < COUNT(ops); i++)
        for (size_t k = 0; k < COUNT(ks); k++)
            expect_shape(ops[i],
                         (match_shape){up_to(1, 20), ON_GPU ? 6000 : 1300, 32, ks[k], patterns[(i + k) % 3], k % 2});
}

/* Queries that each get a block, and more than that. */
enum { FEW_QUERIES = ON_GPU ? 40 : 3, MANY_QUERIES = ON_GPU ? 600 : 7 };

/* Rows that lie together leave it the rests of cells, ties many passes of its select, and clusters a retry. */
static void a_block_finishes_each_of_a_few_queries(void **state)
{
    (void)state;
    static const int ks[] = {17, 40, 100, 300};
    const match_op *const ops[] = {knn(METRIC_hamming, KILN_UCHAR),
                                   knn(METRIC_l2, KILN_FLOAT),
                                   knn(METRIC_inner_product, KILN_HALF),
                                   knn(METRIC_l1, KILN_SHORT),
                                   find_match_op(USE_knn_masked, METRIC_l2, KILN_FLOAT),
                                   find_match_op(USE_knn_collection_masked, METRIC_l2sqr, KILN_UCHAR)};
    for (size_t i = 0; i < COUNT(ops); i++)
        for (int pattern = 0; pattern < PATTERNS; pattern++)
            expect_shape(ops[i], (match_shape){up_to(2, FEW_QUERIES), up_to(1500, 5000), 32 + pattern % 2,
                                               ks[random_below(4)], (row_pattern)pattern, pattern % 3 == 0});
    expect_shape(ops[0], (match_shape){1, 40000, 8, 1024, TIES, false});
    expect_shape(ops[0], (match_shape){1, 40000, 8, 1024, WILD, false});
}

/* From k = 128 all the distances are stored, in several batches of queries for the longer train set. */
static void many_neighbours_for_many_queries(void **state)
{
    (void)state;
    static const int ks[] = {40, 127, 128, 129, 700, 1024, 1025, 200};
    const match_op *const ops[] = {knn(METRIC_hamming, KILN_UCHAR), knn(METRIC_l2, KILN_FLOAT),
                                   knn(METRIC_cosine, KILN_FLOAT)};
    for (size_t i = 0; i < COUNT(ops); i++)
        for (size_t k = 0; k < COUNT(ks); k++)
            expect_shape(ops[i], (match_shape){MANY_QUERIES, ks[k] == 129 ? 8200 : up_to(1300, 2500), 32, ks[k],
                                               (row_pattern)((k + 3 * i) % PATTERNS), k % 2});
}

/* Fails unless a query's neighbours are the first of its row of distances, in order. */
static void assert_nearest_of(kiln_mat all, kiln_mat index, kiln_mat distance, int64_t query)
{
    for (int64_t i = 0; i < index.cols; i++) {
        int64_t best = 0;
        for (int64_t row = 1; row < all.cols; row++)
            best = mirror_value(all, query, row) < mirror_value(all, query, best) ? row : best;
        assert_true(mirror_value(index, query, i) == (double)best);
        assert_true(mirror_value(distance, query, i) == mirror_value(all, query, best));
        mirror_set(all, query, best, INFINITY);
    }
}

/* The rows lie so close together that one different rounding changes their order. */
static void a_users_metric_rounds_alike_in_every_kernel(void **state)
{
    (void)state;
    enum { QUERIES = ON_GPU ? 300 : 3, TRAINS = ON_GPU ? 2000 : 100, K = 4 };
    static const int lengths[] = {3, 13, 64, 67};
    for (size_t n = 0; n < OWN_METRICS * COUNT(lengths); n++) {
        const own_metric *metric = &own_metrics[n / COUNT(lengths)];
        const int length = lengths[n % COUNT(lengths)];
        arena_reset();
        const kiln_mat rows = arena_view(QUERIES + TRAINS, length, 1, KILN_FLOAT, 0, 0);
        for (int i = 0; i < (QUERIES + TRAINS) * length; i++)
            mirror_set(rows, i / length, i % length, (i % length * 37 % 100) / 100.0 + random_unit() / 1000);
        const kiln_mat query = kiln_mat_roi(rows, 0, 0, length, QUERIES),
                       train = kiln_mat_roi(rows, 0, QUERIES, length, TRAINS);
        const kiln_mat results[] = {arena_view(QUERIES, TRAINS, 1, metric->distance_type, 0, 0),
                                    arena_view(QUERIES, K, 1, KILN_INT, 0, 0),
                                    arena_view(QUERIES, K, 1, metric->distance_type, 0, 0)};
        arena_upload();
        assert_ok(metric->pairwise(query, train, results[0], NULL));
        assert_ok(metric->knn(query, train, results[1], results[2],
                              dirty_workspace(metric->workspace_size(query, train, K)), NULL));
        for (size_t i = 0; i < COUNT(results); i++)
            mirror_adopt(results[i]);
        for (int64_t q = 0; q < QUERIES; q++)
            assert_nearest_of(results[0], results[1], results[2], q);
    }
}

TEST_GROUP(cmocka_unit_test(every_launcher_on_random_shapes), cmocka_unit_test(sizes_around_every_tile),
           cmocka_unit_test(tensor_cores_give_the_reference), cmocka_unit_test(the_streamed_scan_gives_the_reference),
           cmocka_unit_test(correlated_rows_of_mixed_scales_lose_no_neighbour),
           cmocka_unit_test(outliers_copies_and_clusters), cmocka_unit_test(a_retried_cosine_rescales_its_own_query),
           cmocka_unit_test(many_queries_fill_every_warp), cmocka_unit_test(a_mask_of_one_row_serves_every_query),
           cmocka_unit_test(many_queries_among_a_few_short_rows), cmocka_unit_test(a_few_long_rows),
           cmocka_unit_test(large_k), cmocka_unit_test(a_block_finishes_each_of_a_few_queries),
           cmocka_unit_test(many_neighbours_for_many_queries),
           cmocka_unit_test(a_users_metric_rounds_alike_in_every_kernel))
