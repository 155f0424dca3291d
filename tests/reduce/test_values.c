/* Reductions whose results are written out here, so that they check the reference too. */
#include <float.h>

#include "reduce_cases.h"

#define MAX 2147483647.0

static reduce_args run(const char *name, kiln_mat src)
{
    return run_with(name, src.type, (reduce_args){.src[0] = src});
}

static reduce_args run_masked(const char *name, kiln_mat src, kiln_mat mask)
{
    return run_with(name, src.type, (reduce_args){.src[0] = src, .mask = mask});
}

/* The elements of all the results, in order. */
static void assert_results(reduce_args args, const double *values, size_t count)
{
    for (size_t i = 0; i < COUNT(args.dst) && args.dst[i].channels; i++) {
        const size_t own = (size_t)(args.dst[i].rows * args.dst[i].cols * args.dst[i].channels);
        assert_true(own <= count);
        assert_elements(args.dst[i], values, own);
        values += own;
        count -= own;
    }
    assert_int_equal(count, 0);
}

static void extremes_and_their_places(void **state)
{
    (void)state;
    const kiln_mat line = ARENA_ROW(KILN_UCHAR, 1, 4, 1, 9, 3), none = ARENA_ROW(KILN_UCHAR, 1, 0, 0, 0, 0);
    assert_results(run("min_max_loc", in_rows(ARENA_ROW(KILN_FLOAT, 1, 5, 1, 9, 1, 9, 5), 2)),
                   VALUES(1, 9, 1, 0, 2, 0));
    assert_results(run("min_max_loc", line), VALUES(1, 9, 1, 0, 2, 0));
    assert_results(run("min_max_loc", in_rows(line, 4)), VALUES(1, 9, 0, 1, 0, 2));
    assert_results(run("min_max_loc", kiln_mat_roi(line, 0, 0, 1, 1)), VALUES(4, 4, 0, 0, 0, 0));
    assert_results(run_masked("min_max_loc_masked", line, none), VALUES(0, 0, -1, -1, -1, -1));
    assert_results(run("min_max_loc", ARENA_ROW(KILN_FLOAT, 1, NAN, 3, NAN, 2, NAN)), VALUES(2, 3, 3, 0, 1, 0));
    assert_results(run("min_max_loc", ARENA_ROW(KILN_FLOAT, 1, NAN, NAN)), VALUES(0, 0, -1, -1, -1, -1));
    assert_results(run("min_max_loc", ARENA_ROW(KILN_FLOAT, 1, NAN, NAN, NAN, NAN, INFINITY)),
                   VALUES(INFINITY, INFINITY, 4, 0, 4, 0));
    assert_results(run("min_max_loc", ARENA_ROW(KILN_FLOAT, 1, 0, -0.0, 0, -0.0)), VALUES(0, 0, 1, 0, 0, 0));
    assert_results(run("min_max", ARENA_ROW(KILN_FLOAT, 2, NAN, 3, NAN, -2)), VALUES(INFINITY, -2, -INFINITY, 3));
    assert_results(run_masked("min_max_masked", line, none), VALUES(255, 0));
    assert_results(run("min_max_loc", ARENA_ROW(KILN_INT, 1, MAX, MAX, MAX, MAX, MAX)), VALUES(MAX, MAX, 0, 0, 0, 0));
}

static void sums_and_counts(void **state)
{
    (void)state;
    const kiln_mat parent = arena_view(8, 30, 1, KILN_UCHAR, 0, 0), ones = kiln_mat_roi(parent, 5, 0, 16, 8);
    const kiln_mat table = in_rows(ARENA_ROW(KILN_UCHAR, 1, 1, 2, 3, 4, 5, 6), 2);
    mirror_fill(parent, 255);
    mirror_fill(ones, 1);
    assert_results(run("sum", ones), VALUES(128));
    assert_results(run("count_nonzero", ARENA_ROW(KILN_FLOAT, 3, -0.0, NAN, FLT_TRUE_MIN)), VALUES(0, 1, 1));
    assert_results(run_with("row_sum", KILN_INT, (reduce_args){.src[0] = table}), VALUES(6, 15));
    assert_results(run("col_mean", table), VALUES(2, 4, 4));
    assert_results(run("row_sum", ARENA_ROW(KILN_UCHAR, 1, 200, 100)), VALUES(255));
    assert_results(run("sum", ARENA_ROW(KILN_INT, 1, MAX, MAX, MAX, MAX, MAX, MAX, MAX, MAX)), VALUES(17179869176));
    assert_results(run("sqr_sum", ARENA_ROW(KILN_INT, 1, ~0x7FFFFFFF, ~0x7FFFFFFF, ~0x7FFFFFFF, ~0x7FFFFFFF, 45, 5)),
                   VALUES(0x1.0000000000001p64)); /* 2,050 is just over half of the last place */
}

static void assert_near(kiln_mat result, double value)
{
    assert_true(fabs(mirror_value(result, 0, 0) - value) <= 1e-15 * value);
}

static void means_and_deviations(void **state)
{
    (void)state;
    const kiln_mat four = ARENA_ROW(KILN_UCHAR, 1, 1, 2, 3, 4);
    assert_results(run("mean_std_dev", four), VALUES(2.5, sqrt(1.25)));
    assert_results(run_masked("mean_std_dev_masked", four, ARENA_ROW(KILN_UCHAR, 1, 0, 0, 0, 0)), VALUES(0, 0));
    assert_near(run("mean_std_dev", ARENA_ROW(KILN_DOUBLE, 1, 1e9, 1e9 + 1, 1e9 + 2)).dst[1], sqrt(2.0 / 3));
    assert_near(run("mean_std_dev", ARENA_ROW(KILN_INT, 1, MAX, MAX - 1, MAX - 2)).dst[1], sqrt(2.0 / 3));
    assert_results(run("mean_std_dev", ARENA_ROW(KILN_DOUBLE, 1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1)), VALUES(0.1, 0));
    assert_results(run("mean_std_dev", ARENA_ROW(KILN_DOUBLE, 1, DBL_MAX, DBL_MAX, DBL_MAX)), VALUES(DBL_MAX, 0));

    const kiln_mat spike = arena_view(100, 1000, 1, KILN_DOUBLE, 0, 0);
    mirror_draw_modest(spike);
    mirror_set(spike, 0, 0, 1e15);
    run("mean_std_dev", spike);
}

static void norms(void **state)
{
    (void)state;
    const reduce_args pair = {.src = {ARENA_ROW(KILN_SCHAR, 1, 127), ARENA_ROW(KILN_SCHAR, 1, -128)}};
    assert_results(run("norm_l2", ARENA_ROW(KILN_UCHAR, 2, 3, 4)), VALUES(5));
    assert_true(isnan(mirror_value(run("norm_max", ARENA_ROW(KILN_FLOAT, 1, 1, NAN, INFINITY)).dst[0], 0, 0)));
    assert_true(isnan(mirror_value(run("norm_l1", ARENA_ROW(KILN_FLOAT, 1, 1, NAN)).dst[0], 0, 0)));
    assert_results(run("norm_max", pair.src[1]), VALUES(128));
    assert_results(run_with("norm_diff_max", KILN_SCHAR, pair), VALUES(255));
}

static void normalized_values(void **state)
{
    (void)state;
    const reduce_args flat = {.src[0] = ARENA_ROW(KILN_UCHAR, 1, 7, 7, 7), .numbers = {10, 200}};
    const reduce_args masked = {.src[0] = ARENA_ROW(KILN_UCHAR, 1, 0, 5, 10, 100),
                                .mask = ARENA_ROW(KILN_UCHAR, 1, 1, 1, 1, 0),
                                .numbers = {0, 100}};
    const reduce_args tiny = {.src[0] = ARENA_ROW(KILN_FLOAT, 1, 0, FLT_TRUE_MIN, 2 * FLT_TRUE_MIN), .numbers = {1, 0}};
    const reduce_args side = {.src[0] = ARENA_ROW(KILN_FLOAT, 1, 3, -4), .numbers = {10}};
    assert_results(run_with("normalize_min_max", KILN_UCHAR, flat), VALUES(10, 10, 10));
    assert_results(run_with("normalize_min_max_masked", KILN_UCHAR, masked), VALUES(0, 50, 100, 9));
    assert_results(run_with("normalize_min_max", KILN_FLOAT, tiny), VALUES(0, 0.5, 1));
    assert_results(run_with("normalize_l2", KILN_FLOAT, side), VALUES(6, -8));
}

static void histograms_and_otsu(void **state)
{
    (void)state;
    const kiln_mat bins = run("histogram", ARENA_ROW(KILN_UCHAR, 1, 10, 10, 200, 200)).dst[0];
    assert_elements(kiln_mat_roi(bins, 9, 0, 3, 1), VALUES(0, 2, 0));
    assert_results(run("otsu", bins), VALUES(10));
    assert_results(run("otsu", run("histogram", ARENA_ROW(KILN_UCHAR, 2, 7, 0, 7, 254, 7, 255)).dst[0]), VALUES(0, 0));
}

static reduce_args normalized(const char *name, kiln_type to, kiln_mat src, double first, double second)
{
    return run_with(name, to, (reduce_args){.src[0] = src, .numbers = {first, second}});
}

static void normalizing_gives_the_ends_exactly(void **state)
{
    (void)state;
    for (int top = 1; top <= 255; top++) {
        arena_reset();
        const kiln_mat ends = ARENA_ROW(KILN_UCHAR, 1, 0, top);
        assert_results(normalized("normalize_min_max", KILN_FLOAT, ends, -1, 1), VALUES(-1, 1));
        assert_results(normalized("normalize_min_max", KILN_FLOAT, ends, 0.1, 0.7), VALUES(0.1F, 0.7F));
        assert_results(normalized("normalize_max", KILN_FLOAT, ends, 1, 0), VALUES(0, 1));
        assert_results(normalized("normalize_max", KILN_FLOAT, ARENA_ROW(KILN_FLOAT, 1, -top, top), -0.3, 0),
                       VALUES(0.3F, -0.3F));
    }
}

static void normalizing_measures_what_is_finite(void **state)
{
    (void)state;
    const kiln_mat depth = ARENA_ROW(KILN_FLOAT, 1, 1, INFINITY, 3, -INFINITY, 2, NAN);
    assert_results(normalized("normalize_min_max", KILN_UCHAR, depth, 10, 20), VALUES(10, 20, 20, 10, 15, 0));
    assert_true(isnan(mirror_value(normalized("normalize_min_max", KILN_FLOAT, depth, 0, 1).dst[0], 0, 5)));
    assert_results(normalized("normalize_l1", KILN_FLOAT, kiln_mat_roi(depth, 0, 0, 5, 1), 12, 0),
                   VALUES(2, 12, 6, -12, 4));
    assert_results(normalized("normalize_min_max", KILN_FLOAT, kiln_mat_roi(depth, 0, 0, 2, 1), 4, 5), VALUES(4, 5));
    assert_results(normalized("normalize_min_max", KILN_FLOAT, ARENA_ROW(KILN_FLOAT, 1, INFINITY, -INFINITY), 4, 5),
                   VALUES(5, 4));
    assert_results(normalized("normalize_l2", KILN_FLOAT, ARENA_ROW(KILN_FLOAT, 1, 0, INFINITY), 2, 0), VALUES(0, 2));
}

static void normalizing_doubles_of_any_size(void **state)
{
    (void)state;
    const kiln_mat vast = ARENA_ROW(KILN_DOUBLE, 1, -0x1p1023, 0, 0x1p1023),
                   tiny = ARENA_ROW(KILN_DOUBLE, 1, 0, DBL_TRUE_MIN, 2 * DBL_TRUE_MIN);
    assert_results(normalized("normalize_min_max", KILN_DOUBLE, vast, 0, 1), VALUES(0, 0.5, 1));
    assert_results(normalized("normalize_min_max", KILN_DOUBLE, tiny, 0, 1), VALUES(0, 0.5, 1));
    assert_results(normalized("normalize_max", KILN_DOUBLE, tiny, 4, 0), VALUES(0, 2, 4));
}

TEST_GROUP(cmocka_unit_test(extremes_and_their_places), cmocka_unit_test(sums_and_counts),
           cmocka_unit_test(means_and_deviations), cmocka_unit_test(norms), cmocka_unit_test(normalized_values),
           cmocka_unit_test(histograms_and_otsu), cmocka_unit_test(normalizing_gives_the_ends_exactly),
           cmocka_unit_test(normalizing_measures_what_is_finite), cmocka_unit_test(normalizing_doubles_of_any_size))
