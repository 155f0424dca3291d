/* What follows a search: merging shards, and filtering matches. */
#include "match_lists.h"

KILN_DISPATCH(knn_merge, float, double)
KILN_DISPATCH(knn_merge_sqrt, float, double)
KILN_DISPATCH(match_filter, float, double)
KILN_DISPATCH(match_filter_collection_cross, float, double)

static kiln_mat table(int64_t rows, int64_t cols, kiln_type type)
{
    return arena_view(rows, cols, 1, type, random_below(5), random_below(3));
}

static kiln_mat table_of(int64_t cols, kiln_type type, const double *values, size_t count)
{
    return kiln_mat_wrap(arena_values(type, 1, values, count).data, (int64_t)count / cols, cols, 1, type, 0);
}

/* Three shards, merged in place as the first operand and then as the second, with the roots taken last. */
static void shards_give_the_whole_search(void **state)
{
    (void)state;
    for (int trial = 0; trial < 12; trial++) {
        const kiln_type type = trial % 2 ? KILN_FLOAT : KILN_INT;
        const match_op *whole = find_match_op(USE_knn, METRIC_l2, type),
                       *squared = find_match_op(USE_knn, METRIC_l2sqr, type);
        const int trains = 1 + random_below(90), k = 1 + random_below(trial % 3 ? 4 : 60);
        const int second = random_below(trains), third = second + random_below(trains - second);
        const int starts[] = {0, second, third}, ends[] = {second, third, trains};
        match_case c;
        arena_match(&c, whole, (match_shape){ON_GPU ? 300 : 4, trains, 3, k, trial % 4 < 2 ? TIES : WILD, true});
        match_args part = c.args;
        const kiln_mat index = table(part.query.rows, k, KILN_INT),
                       distance = table(part.query.rows, k, part.distance.type);
        part.workspace = dirty_workspace(squared->workspace_size(&part));
        arena_upload();
        for (int shard = 0; shard < 3; shard++) {
            const kiln_mat rows = kiln_mat_roi(c.trains[0], 0, starts[shard], 3, ends[shard] - starts[shard]);
            part.trains = &rows;
            assert_ok(squared->run(&part));
            part.index = index;
            part.distance = distance;
            const kiln_mat so_far = c.args.index, so_near = c.args.distance;
            if (shard == 1)
                assert_ok(kiln_knn_merge(so_far, so_near, index, distance, 0, second, so_far, so_near, NULL));
            if (shard == 2)
                assert_ok(kiln_knn_merge_sqrt(index, distance, so_far, so_near, third, 0, so_far, so_near, NULL));
        }
        mirror_adopt(index);
        mirror_adopt(distance);
        mirror_match(whole, &c.args);
        arena_verify("merged shards");
    }
}

static void merging_lists_of_different_lengths(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat a = table_of(3, KILN_INT, VALUES(4, 0, -1)),
                   near_a = table_of(3, KILN_FLOAT, VALUES(-2, 9, INFINITY));
    const kiln_mat b = table_of(1, KILN_INT, VALUES(1)), near_b = table_of(1, KILN_FLOAT, VALUES(9));
    const kiln_mat index = table(1, 5, KILN_INT), distance = table(1, 5, KILN_FLOAT);
    arena_upload();
    assert_ok(kiln_knn_merge_float(a, near_a, b, near_b, 100, 10, index, distance, NULL));
    mirror_adopt(index);
    mirror_adopt(distance);
    assert_values(index, VALUES(104, 11, 100, -1, -1));
    assert_values(distance, VALUES(-2, 9, 9, INFINITY, INFINITY));

    assert_refused(kiln_knn_merge_float(a, near_a, b, near_b, 0, -1, index, distance, NULL), KILN_ARG_SCALAR,
                   KILN_BAD_VALUE);
    assert_refused(kiln_knn_merge_float(a, near_b, b, near_b, 0, 0, index, distance, NULL), KILN_ARG_SRC2,
                   KILN_SIZE_MISMATCH);
    assert_refused(kiln_knn_merge_float(a, near_a, b, b, 0, 0, index, distance, NULL), KILN_ARG_SRC4, KILN_BAD_TYPE);
    assert_refused(kiln_knn_merge(a, a, b, near_b, 0, 0, index, distance, NULL), KILN_ARG_SRC2, KILN_BAD_TYPE);
    assert_refused(
        kiln_knn_merge_float(kiln_mat_roi(index, 1, 0, 3, 1), near_a, b, near_b, 0, 0, index, distance, NULL),
        KILN_ARG_SRC, KILN_OVERLAP);
    arena_verify("merge");
}

/* Each index written would spoil a distance that is still to be read. */
static void a_destination_over_a_source_of_another_shape_is_refused(void **state)
{
    (void)state;
    arena_reset();
    const neighbours a = arena_neighbours(3, 4, KILN_DOUBLE);
    const kiln_mat index = kiln_mat_wrap(a.distance.data, 3, 8, 1, KILN_INT, a.distance.step),
                   distance = table(3, 8, KILN_DOUBLE);
    arena_upload();
    assert_refused(kiln_knn_merge_double(a.index, a.distance, a.index, a.distance, 0, 9, index, distance, NULL),
                   KILN_ARG_SRC2, KILN_OVERLAP);
    arena_verify("merge");
}

typedef struct {
    kiln_mat matches, distance, count;
    kiln_workspace workspace;
} match_list;

static match_list arena_list(int capacity, kiln_mat index, kiln_mat distance)
{
    const match_list list = {table(capacity, 3, KILN_INT), table(capacity, 1, distance.type), table(1, 1, KILN_INT),
                             dirty_workspace(kiln_match_filter_workspace_size(index, distance))};
    arena_upload();
    return list;
}

#define INTO(list) (list).matches, (list).distance, (list).count, (list).workspace, NULL

static void mirror_list_row(const match_list *list, int64_t row, int64_t query, double train, double image,
                            double distance)
{
    if (row >= list->matches.rows)
        return;
    mirror_set(list->matches, row, 0, (double)query);
    mirror_set(list->matches, row, 1, train);
    mirror_set(list->matches, row, 2, image);
    mirror_set(list->distance, row, 0, distance);
}

/* `queries` are those that should pass, with train 7. */
static void expect_passing(kiln_match_rules rules, const double *queries, size_t count)
{
    arena_reset();
    const kiln_mat index = table_of(2, KILN_INT, VALUES(7, 1, 7, 1, 7, -1, -1, -1, 7, 1, 7, 1));
    const kiln_mat distance =
        table_of(2, KILN_FLOAT, VALUES(3, 4, 9, 16, 1, INFINITY, INFINITY, INFINITY, 0, 0, 0.1, 25));
    const match_list list = arena_list(6, index, distance);
    assert_ok(kiln_match_filter_float(index, distance, rules, INTO(list)));
    for (size_t i = 0; i < count; i++) {
        const float nearest = (float)mirror_value(distance, (int64_t)queries[i], 0);
        mirror_list_row(&list, (int64_t)i, (int64_t)queries[i], 7, 0, rules.squared ? sqrtf(nearest) : nearest);
    }
    mirror_fill(list.count, (double)count);
    arena_verify("filter");
}

static void ratio_and_maximum(void **state)
{
    (void)state;
    expect_passing(kiln_match_rules_of(0.75, INFINITY), VALUES(1, 5));
    expect_passing((kiln_match_rules){0.75, INFINITY, true}, VALUES(5));
    expect_passing((kiln_match_rules){INFINITY, 3, true}, VALUES(0, 1, 2, 4, 5));
    expect_passing(kiln_match_rules_of(INFINITY, 3), VALUES(0, 2, 4, 5));
    expect_passing(kiln_match_rules_of(0.76, 0.1), VALUES(5));
    expect_passing(kiln_match_rules_of(INFINITY, -1), NULL, 0);
}

static void cross_check_keeps_mutual_choices(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_knn, METRIC_l1, KILN_FLOAT);
    match_case c;
    arena_match_values(&c, op, 1, 1, VALUES(0, 3), VALUES(2, 10));
    match_args back = {.query = c.trains[0],
                       .trains = &c.args.query,
                       .images = 1,
                       .index = table(2, 2, KILN_INT),
                       .distance = table(2, 2, KILN_FLOAT)};
    expect_match(op, &c.args);
    expect_match(op, &back);
    const match_list list = arena_list(2, c.args.index, c.args.distance);
    assert_ok(kiln_match_filter_cross_float(c.args.index, c.args.distance, back.index,
                                            kiln_match_rules_of(INFINITY, INFINITY), INTO(list)));
    mirror_list_row(&list, 0, 1, 0, 0, 1);
    mirror_fill(list.count, 1);
    arena_verify("cross-check");
}

/* Some trains and images lie outside the reverse table, and the list is often too short. */
static void long_lists_keep_their_order(void **state)
{
    (void)state;
    static const int sizes[] = {0, 1, 513, 1024, 1025, 3000, ON_GPU ? 300000 : 2};
    for (size_t s = 0; s < 2 * COUNT(sizes); s++) {
        const int queries = sizes[s / 2], images = 3;
        const bool cross = s % 2 == 1;
        const kiln_type type = s % 4 == 3 ? KILN_DOUBLE : KILN_FLOAT;
        arena_reset();
        const kiln_mat index = table(queries, 2, KILN_INT), distance = table(queries, 2, type);
        const kiln_mat image = table(queries, 2, KILN_INT), reverse = table(queries, images, KILN_INT);
        mirror_fill(index, 0);
        mirror_fill(distance, 10);
        for (int query = 0; query < queries; query++) {
            const int train = random_below(queries + 2) - 1, in = random_below(images + 2) - 1;
            mirror_set(index, query, 0, train);
            mirror_set(image, query, 0, in);
            mirror_set(distance, query, 0, random_below(10));
            if (train >= 0 && train < queries && in >= 0 && in < images)
                mirror_set(reverse, train, in, query);
        }
        const match_list list = arena_list(random_below(queries + 1), index, distance);
        const kiln_match_rules rules = kiln_match_rules_of(0.8, 6);
        assert_ok(cross ? kiln_match_filter_collection_cross(index, distance, image, reverse, rules, INTO(list))
                        : kiln_match_filter_collection_float(index, distance, image, rules, INTO(list)));
        mirror_filter(&(filter_args){index, distance, image, cross ? reverse : (kiln_mat){0}, rules, list.matches,
                                     list.distance, list.count});
        arena_verify("long list");
    }
}

static void filters_refuse_bad_arguments(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat index = table(9, 2, KILN_INT), distance = table(9, 2, KILN_FLOAT);
    const kiln_match_rules rules = kiln_match_rules_of(0.8, 5);
    const match_list list = arena_list(9, index, distance);
    const kiln_match_rules bad[] = {{0, 5, false}, {NAN, 5, false}, {0.8, NAN, false}};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_refused(kiln_match_filter(index, distance, bad[i], INTO(list)), KILN_ARG_SCALAR, KILN_BAD_VALUE);
    assert_refused(
        kiln_match_filter(kiln_mat_roi(index, 0, 0, 1, 9), kiln_mat_roi(distance, 0, 0, 1, 9), rules, INTO(list)),
        KILN_ARG_SRC, KILN_SIZE_MISMATCH);
    assert_refused(kiln_match_filter_cross_float(index, distance, distance, rules, INTO(list)), KILN_ARG_SRC3,
                   KILN_BAD_TYPE);
    match_list wrong = list;
    wrong.matches.cols = 2;
    assert_refused(kiln_match_filter(index, distance, rules, INTO(wrong)), KILN_ARG_DST, KILN_SIZE_MISMATCH);
    wrong = list;
    wrong.count = kiln_mat_roi(list.matches, 0, 0, 1, 1);
    assert_refused(kiln_match_filter(index, distance, rules, INTO(wrong)), KILN_ARG_DST3, KILN_OVERLAP);
    wrong = list;
    wrong.workspace.size--;
    assert_refused(kiln_match_filter(index, distance, rules, INTO(wrong)), KILN_ARG_WORKSPACE, KILN_TOO_SMALL);
    arena_verify("refused filters");
}

static void a_merged_list_ends_before_an_index_beyond_int(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat a = table_of(3, KILN_INT, VALUES(5, 6, 0)), near_a = table_of(3, KILN_FLOAT, VALUES(1, 3, 4));
    const kiln_mat b = table_of(2, KILN_INT, VALUES(8, 9)), near_b = table_of(2, KILN_FLOAT, VALUES(2, 5));
    const kiln_mat index = table(1, 4, KILN_INT), distance = table(1, 4, KILN_FLOAT);
    arena_upload();
    assert_ok(kiln_knn_merge_float(a, near_a, b, near_b, INT32_MAX - 5, 0, index, distance, NULL));
    mirror_adopt(index);
    mirror_adopt(distance);
    assert_values(index, VALUES(INT32_MAX, 8, -1, -1));
    assert_values(distance, VALUES(1, 2, INFINITY, INFINITY));
}

/* Minus the dot products: a tie, a close second, one at exactly the ratio, a far one, an opposite one, and none. */
static void the_ratio_of_similarities(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat index = table_of(2, KILN_INT, VALUES(7, 1, 7, 1, 7, 1, 7, 1, 7, 1, 7, -1));
    const kiln_mat distance =
        table_of(2, KILN_FLOAT, VALUES(-0.6, -0.6, -1, -0.8, -1, -0.75, -1, -0.5, -2, 3, -1, INFINITY));
    const match_list list = arena_list(6, index, distance);
    assert_ok(kiln_match_filter_float(index, distance, kiln_match_rules_of(0.75, INFINITY), INTO(list)));
    mirror_list_row(&list, 0, 3, 7, 0, -1);
    mirror_list_row(&list, 1, 4, 7, 0, -2);
    mirror_fill(list.count, 2);
    arena_verify("filter");
}

TEST_GROUP(cmocka_unit_test(shards_give_the_whole_search), cmocka_unit_test(merging_lists_of_different_lengths),
           cmocka_unit_test(a_destination_over_a_source_of_another_shape_is_refused),
           cmocka_unit_test(ratio_and_maximum), cmocka_unit_test(cross_check_keeps_mutual_choices),
           cmocka_unit_test(long_lists_keep_their_order), cmocka_unit_test(filters_refuse_bad_arguments),
           cmocka_unit_test(a_merged_list_ends_before_an_index_beyond_int), cmocka_unit_test(the_ratio_of_similarities))
