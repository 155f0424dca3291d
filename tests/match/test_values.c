/* Searches whose answers are worked out in advance. */
#include <float.h>
#include <string.h>

#include "match_cases.h"

static match_case c;

static void distances_of_each_metric(void **state)
{
    (void)state;
    static const double lengths[] = {[METRIC_l1] = 7, [METRIC_l2] = 5, [METRIC_l2sqr] = 25};
    for (size_t n = 0; match_op_at(n); n++) {
        const match_op *op = match_op_at(n);
        if (op->use == USE_distance && is_minkowski(op->metric)) {
            arena_match_values(&c, op, 2, 1, VALUES(0, 0), VALUES(3, 4));
            expect_match(op, &c.args);
            assert_values(c.args.distance, &lengths[op->metric], 1);
        } else if (op->use == USE_distance && is_hamming(op->metric)) {
            arena_match_values(&c, op, 1, 1, VALUES(0, 0, 0, 0),
                               VALUES(0x03, 0x06, 0x55, op->type == KILN_SCHAR ? -1 : 0xFF));
            expect_match(op, &c.args);
            if (op->metric == METRIC_hamming)
                assert_values(c.args.distance, VALUES(2, 2, 4, 8));
            else
                assert_values(c.args.distance, VALUES(1, 2, 4, 4));
        }
    }
}

static void cosine_and_inner_product(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_knn, METRIC_cosine, KILN_FLOAT);
    arena_match_values(&c, op, 2, 4, VALUES(3, 4), VALUES(-6, -8, 0, 0, -4, 3, 1.5, 2));
    expect_match(op, &c.args);
    assert_values(c.args.index, VALUES(3, 2, 0, -1));
    assert_values(c.args.distance, VALUES(0, 1, 2, INFINITY));

    op = find_match_op(USE_knn, METRIC_inner_product, KILN_FLOAT);
    arena_match_values(&c, op, 2, 4, VALUES(3, 4), VALUES(-1, 0, INFINITY, 0, 0, 0, 1, 2));
    expect_match(op, &c.args);
    assert_values(c.args.index, VALUES(3, 2, 0, -1));
    assert_values(c.args.distance, VALUES(-11, 0, 3, INFINITY));
}

static void ties_and_missing_neighbours(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_knn, METRIC_l2, KILN_FLOAT);
    arena_match_values(&c, op, 1, 3, VALUES(0), VALUES(5, 1, -1, 1));
    expect_match(op, &c.args);
    assert_values(c.args.index, VALUES(1, 2, 3));

    arena_match_values(&c, op, 1, 3, VALUES(0, NAN), VALUES(NAN, 2, INFINITY, 1e30));
    expect_match(op, &c.args);
    assert_values(c.args.index, VALUES(1, -1, -1, -1, -1, -1));
    assert_values(c.args.distance, VALUES(2, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY));

    c.trains[0] = kiln_mat_wrap(NULL, 0, 0, 1, KILN_FLOAT, 0);
    mirror_fill(c.args.index, 7);
    expect_match(op, &c.args);
    assert_values(c.args.index, VALUES(-1, -1, -1, -1, -1, -1));
}

/* 4096^2 + 2 and 4096^2 have one root as floats. */
static void l2_ranks_on_squares(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_knn, METRIC_l2, KILN_FLOAT);
    arena_match_values(&c, op, 3, 2, VALUES(0, 0, 0), VALUES(1, 1, 4096, 0, 0, 4096));
    expect_match(op, &c.args);
    assert_values(c.args.index, VALUES(1, 0));
    assert_values(c.args.distance, VALUES(4096, 4096));
}

static void near_rows_far_from_the_origin(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_knn, METRIC_l2, KILN_FLOAT);
    for (int length = 1; length <= 128; length += 127) {
        arena_match(&c, op, (match_shape){1, 2, length, 1, SPREAD, false});
        mirror_fill(c.args.query, 4096);
        mirror_fill(c.trains[0], 4096);
        mirror_set(c.trains[0], 0, 0, 4097);
        mirror_set(c.trains[0], 1, 0, 4096.25);
        expect_match(op, &c.args);
        assert_values(c.args.index, VALUES(1));
        assert_values(c.args.distance, VALUES(0.25));
    }
}

/* Every element of the query and of the nearest row loses almost half a unit as a half, which is the filter's worst
 * case. Four rows in another cell lose nothing, and so look nearer. */
static void rounding_to_halves_loses_no_neighbour(void **state)
{
    (void)state;
    enum { TRAINS = 64, NEAREST = 37 };
    const double almost_half = 0.499 / 1024;
    const match_op *op = find_match_op(USE_knn, METRIC_l2, KILN_FLOAT);
    for (int length = 64; length <= 256; length *= 2) {
        arena_match(&c, op, (match_shape){1, TRAINS, length, 1, SPREAD, false});
        mirror_fill(c.args.query, 1 + almost_half);
        mirror_fill(c.trains[0], 0);
        for (int row = 0; row < 16; row += 4)
            mirror_fill(kiln_mat_roi(c.trains[0], 0, row, length, 1), 1 + 1.0 / 1024);
        mirror_fill(kiln_mat_roi(c.trains[0], 0, NEAREST, length, 1), 1 + almost_half);
        expect_match(op, &c.args);
        assert_values(c.args.index, VALUES(NEAREST));
    }
}

/* A query of halves is scaled to a norm of 1, and so rounded again. The nearest row meets its first elements, and rows
 * in other cells its last, which for some of these values lose less and so look nearer. */
static void scaling_a_query_of_halves_loses_no_neighbour(void **state)
{
    (void)state;
    enum { TRAINS = 128, NEAREST = 100, PART = 32 };
    const match_op *op = find_match_op(USE_knn, METRIC_inner_product, KILN_HALF);
    for (int n = 1; n < 32; n++) {
        const double value = 1 + n * 31.0 / 1024;
        arena_match(&c, op, (match_shape){1, TRAINS, 2 * PART, 1, SPREAD, false});
        mirror_fill(c.args.query, 1);
        mirror_fill(kiln_mat_roi(c.args.query, 0, 0, PART, 1), value);
        mirror_fill(c.trains[0], 0);
        for (int row = 0; row < 96; row += 16)
            mirror_fill(kiln_mat_roi(c.trains[0], PART, row, PART, 1), value);
        mirror_fill(kiln_mat_roi(c.trains[0], 0, NEAREST, PART, 1), 1);
        mirror_set(c.trains[0], NEAREST, 0, 1 + 1.0 / 1024);
        expect_match(op, &c.args);
        assert_values(c.args.index, VALUES(NEAREST));
    }
}

static void a_masked_out_query(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_knn_masked, METRIC_l2, KILN_FLOAT);
    arena_match_values(&c, op, 1, 2, VALUES(0, 10, 20), VALUES(1, 11, 21));
    mirror_fill(kiln_mat_roi(c.masks[0], 0, 1, 3, 1), 0);
    expect_match(op, &c.args);
    assert_values(c.args.index, VALUES(0, 1, -1, -1, 2, 1));
}

static void short_collections(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_knn_collection, METRIC_l2, KILN_FLOAT);
    arena_match_values(&c, op, 1, 3, VALUES(0), VALUES(1, 1, 3, 2));
    c.trains[1] = kiln_mat_roi(c.trains[0], 0, 1, 1, 3);
    c.trains[0].rows = 1;
    c.args.images = 2;
    expect_match(op, &c.args);
    assert_values(c.args.distance, VALUES(1, 1, 2));
    assert_values(c.args.third, VALUES(0, 1, 1));
    assert_values(c.args.index, VALUES(0, 0, 2));

    c.trains[2] = kiln_mat_wrap(NULL, 0, 0, 1, KILN_FLOAT, 0);
    c.args.images = 3;
    expect_match(op, &c.args);
    assert_values(c.args.third, VALUES(0, 1, 1));

    c.args.trains = NULL;
    c.args.images = 0;
    expect_match(op, &c.args);
    assert_values(c.args.third, VALUES(-1, -1, -1));
}

static void the_radius_counts(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_radius, METRIC_l2, KILN_FLOAT);
    for (int k = 0; k <= 3; k++) {
        arena_match_values(&c, op, 1, k, VALUES(0), VALUES(3, 2, 1));
        c.args.radius = 2;
        expect_match(op, &c.args);
        assert_values(c.args.index, (const double[]){2, 1, -1}, (size_t)k);
        assert_values(c.args.third, VALUES(2));
    }
    static const double radii[] = {-1, -0.0, 0.1, 1e300, INFINITY, -INFINITY}, counts[] = {0, 1, 2, 3, 3, 0};
    for (size_t i = 0; i < COUNT(radii); i++) {
        arena_match_values(&c, op, 1, 2, VALUES(0), VALUES(0, 0.1, 1e15, INFINITY));
        c.args.radius = radii[i];
        expect_match(op, &c.args);
        assert_values(c.args.third, &counts[i], 1);
    }
}

static void channels_are_part_of_a_row(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_knn, METRIC_l1, KILN_UCHAR);
    arena_match_values(&c, op, 6, 1, VALUES(1, 2, 3, 4, 5, 6), VALUES(1, 2, 3, 4, 5, 16, 1, 2, 3, 4, 5, 9));
    c.args.query.cols = c.trains[0].cols = 2;
    c.args.query.channels = c.trains[0].channels = 3;
    expect_match(op, &c.args);
    assert_values(c.args.distance, VALUES(3));
}

static void the_widest_integers(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_distance, METRIC_l2sqr, KILN_INT);
    arena_match_values(&c, op, 2, 1, VALUES(INT32_MIN, INT32_MAX), VALUES(INT32_MAX, INT32_MIN));
    expect_match(op, &c.args);
    assert_values(c.args.distance, VALUES(2 * 4294967295.0 * 4294967295.0));
}

static void cosine_is_right_for_vectors_of_any_size(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_distance, METRIC_cosine, KILN_FLOAT);
    const float diagonal = (float)(1 - sqrt(0.5));
    arena_match_values(&c, op, 3, 1,
                       VALUES(1, 2, 3, 1, 2, 3, 1e-23, 1e-23, 0, 1e20, 0, 0, FLT_MAX, FLT_MAX, 0, 0, FLT_TRUE_MIN, 0),
                       VALUES(0.1, 0.2, 0.3, -0.1, -0.2, -0.3, 1, 0, 0, 1, 0, 0, 0, FLT_TRUE_MIN, 0, 0, -FLT_MAX, 0));
    expect_match(op, &c.args);
    const double wanted[] = {0, 2, diagonal, 0, diagonal, 2};
    for (int i = 0; i < (int)COUNT(wanted); i++) {
        const double distance = mirror_value(c.args.distance, i, 0);
        assert_true(distance >= 0 && distance <= 2 && fabs(distance - wanted[i]) < 2e-7);
    }
}

/* 300^2 is beyond a half, and squares of 2^100 are beyond a float. */
static void the_types_for_storage_are_summed_in_float(void **state)
{
    (void)state;
    const match_op *op = knn(METRIC_inner_product, KILN_HALF);
    arena_match_values(&c, op, 2, 3, VALUES(1, 300), VALUES(1, 0, 0, 300, 0x1p-11, 0x1p-8));
    expect_match(op, &c.args);
    assert_values(c.args.index, VALUES(1, 2, 0));
    assert_values(c.args.distance, VALUES(-90000, -(0x1p-11 + 300 * 0x1p-8), -1));

    op = knn(METRIC_cosine, KILN_BFLOAT16);
    arena_match_values(&c, op, 2, 3, VALUES(0x3p100, 0x4p100), VALUES(-3, -4, -0x4p-110, 0x3p-110, 6, 8));
    expect_match(op, &c.args);
    assert_values(c.args.index, VALUES(2, 1, 0));
    assert_values(c.args.distance, VALUES(0, 1, 2));
}

/* Puts a view of the mirror back as it was at mirror_save(). */
static void restore_rows(kiln_mat view)
{
    const kiln_mat to = mirror_of(view), from = saved_copy_of(view);
    for (int64_t y = 0; y < view.rows; y++)
        memcpy(kiln_mat_at(&to, 0, y), kiln_mat_at(&from, 0, y),
               (size_t)(view.cols * view.channels) * size_of(view.type));
}

/* Scaling a row by a power of two changes no cosine, so the results must be those of the rows as they were. */
static void cosine_ignores_the_scale_of_each_row(void **state)
{
    (void)state;
    for (int trial = 0; trial < 6; trial++) {
        const match_op *op = find_match_op(trial % 2 ? USE_knn : USE_pairwise, METRIC_cosine, KILN_FLOAT);
        arena_match(&c, op, (match_shape){ON_GPU ? 150 : 9, ON_GPU ? 3000 : 150, 3 + 14 * trial, 4, SPREAD, true});
        mirror_fill(kiln_mat_roi(c.trains[0], 0, 5, c.trains[0].cols, 1), 0);
        c.args.workspace = dirty_workspace(op->workspace_size(&c.args));
        mirror_save();
        const kiln_mat sets[] = {c.args.query, c.trains[0]};
        for (int set = 0; set < 2; set++) {
            for (int64_t y = 0; y < sets[set].rows; y++) {
                const int exponent = random_below(3) ? 0 : random_below(200) - 100;
                for (int64_t x = 0; x < sets[set].cols * sets[set].channels; x++)
                    mirror_set(sets[set], y, x, ldexp(mirror_value(sets[set], y, x), exponent));
            }
        }
        arena_upload();
        assert_ok(op->run(&c.args));
        restore_rows(sets[0]);
        restore_rows(sets[1]);
        mirror_match(op, &c.args);
        mirror_adopt(sets[0]);
        mirror_adopt(sets[1]);
        arena_verify(op->name);
    }
}

TEST_GROUP(cmocka_unit_test(distances_of_each_metric), cmocka_unit_test(cosine_and_inner_product),
           cmocka_unit_test(ties_and_missing_neighbours), cmocka_unit_test(l2_ranks_on_squares),
           cmocka_unit_test(near_rows_far_from_the_origin), cmocka_unit_test(rounding_to_halves_loses_no_neighbour),
           cmocka_unit_test(scaling_a_query_of_halves_loses_no_neighbour), cmocka_unit_test(a_masked_out_query),
           cmocka_unit_test(short_collections), cmocka_unit_test(the_radius_counts),
           cmocka_unit_test(channels_are_part_of_a_row), cmocka_unit_test(the_widest_integers),
           cmocka_unit_test(cosine_is_right_for_vectors_of_any_size),
           cmocka_unit_test(the_types_for_storage_are_summed_in_float),
           cmocka_unit_test(cosine_ignores_the_scale_of_each_row))
