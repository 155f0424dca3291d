/* The device functions for a user's own kernel. */
#include "distance_stamps.h"
#include "match_cases.h"

/* Floats get small whole numbers, whose sums are exact in any order. Integers keep the arena's extremes. */
static kiln_mat vectors(const distance_stamp *s, kiln_type type, int rows, int length, bool aligned)
{
    const kiln_mat view =
        arena_view(rows, length, 1, type, aligned ? 0 : random_below(16), aligned ? 0 : random_below(4));
    const bool exact = is_integer(s->query_type) && is_integer(s->train_type);
    for (int n = 0; n < rows * length && !exact; n++)
        mirror_set(view, n / length, n % length, random_below(120) - (type == KILN_UCHAR ? 0 : 50));
    return view;
}

/* A group sums its cosine in doubles. */
static double cosine_between(const kiln_mat *query, int64_t y, const kiln_mat *train, int64_t x)
{
    double ab = 0, aa = 0, bb = 0;
    for (int64_t i = 0; i < query->cols; i++) {
        const double a = value_of(element_in_row(query, y, i), query->type),
                     b = value_of(element_in_row(train, x, i), train->type);
        ab += a * b;
        aa += a * a;
        bb += b * b;
    }
    return (float)(1 - ab / sqrt(aa * bb));
}

static double expected(const distance_stamp *s, const distance_job *job, int64_t y, int64_t x)
{
    const kiln_mat query = mirror_of(job->query), train = mirror_of(job->train);
    if (job->form == CHECKED && query.cols > s->most)
        return NAN;
    if (s->metric == METRIC_cosine)
        return cosine_between(&query, y, &train, x);
    const bool integers = is_integer(query.type) && is_integer(train.type);
    const double score =
        integers ? integer_score(s->metric, &query, y, &train, x) : float_score(s->metric, &query, y, &train, x);
    return distance_from_score(s->metric, s->result_size == 8 ? KILN_DOUBLE : KILN_FLOAT, score);
}

static void expect_distances(const distance_stamp *s, distance_form form, int length, bool aligned)
{
    enum { QUERIES = 3, TRAINS = 4 };
    arena_reset();
    distance_job job = {.form = form};
    job.query = vectors(s, s->query_type, QUERIES, length, aligned);
    job.train = vectors(s, s->train_type, TRAINS, length, aligned);
    job.dst = arena_view(QUERIES, TRAINS, 1, KILN_DOUBLE, 0, 0);
    arena_upload();
    assert_ok(s->run(job));
    mirror_adopt(job.dst);
    for (int n = 0; n < QUERIES * TRAINS; n++) {
        const double got = mirror_value(job.dst, n / TRAINS, n % TRAINS),
                     wanted = expected(s, &job, n / TRAINS, n % TRAINS);
        if (got != wanted && !(isnan(got) && isnan(wanted)))
            fail_msg("stamp %d, form %d, length %d: %.17g is not %.17g", (int)(s - distance_stamps), form, length, got,
                     wanted);
    }
    arena_verify("device functions");
}

static void every_form_at_any_alignment(void **state)
{
    (void)state;
    for (const distance_stamp *s = distance_stamps; s->group; s++) {
        const int lengths[] = {0, 1, random_below(s->most), s->most - 1, s->most, s->most + 1, 3 * s->most + 5};
        for (size_t i = 0; i < COUNT(lengths); i++) {
            expect_distances(s, CHECKED, lengths[i], random_below(2));
            expect_distances(s, UNCACHED, lengths[i], random_below(2));
        }
        expect_distances(s, FULL, s->most, true);
        expect_distances(s, FULL, s->most, false);
    }
}

static void results_are_wide_for_int_and_double(void **state)
{
    (void)state;
    for (const distance_stamp *s = distance_stamps; s->group; s++) {
        const bool wide = distance_type(s->metric, s->query_type) == KILN_DOUBLE ||
                          distance_type(s->metric, s->train_type) == KILN_DOUBLE;
        assert_int_equal(s->result_size, wide ? 8 : 4);
    }
}

static void cosine_takes_vectors_of_any_size(void **state)
{
    (void)state;
    const distance_stamp *s = distance_stamps;
    while (s->metric != METRIC_cosine)
        s++;
    for (distance_form form = CHECKED; form <= UNCACHED; form += UNCACHED) {
        arena_reset();
        const kiln_mat queries = ARENA_ROW(KILN_FLOAT, 1, 1e-30, 0, 3e30, 4e30),
                       trains = ARENA_ROW(KILN_FLOAT, 1, 1e-44, 0, -1e38, 0);
        const distance_job job = {kiln_mat_wrap(queries.data, 2, 2, 1, KILN_FLOAT, 0),
                                  kiln_mat_wrap(trains.data, 2, 2, 1, KILN_FLOAT, 0),
                                  arena_view(2, 2, 1, KILN_DOUBLE, 0, 0), form};
        const double wanted[] = {0, 2, 0.4, 1.6};
        arena_upload();
        assert_ok(s->run(job));
        mirror_adopt(job.dst);
        for (int n = 0; n < 4; n++)
            assert_true(fabs(mirror_value(job.dst, n / 2, n % 2) - wanted[n]) < 2e-7);
    }
}

TEST_GROUP(cmocka_unit_test(every_form_at_any_alignment), cmocka_unit_test(results_are_wide_for_int_and_double),
           cmocka_unit_test(cosine_takes_vectors_of_any_size))
