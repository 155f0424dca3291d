/* The same bytes as OpenCV on the CPU, apart from the differences that docs/operations.md lists. */
#include "support/match_cases.h"
#include "support/opencv_peer.h"

static void remove_nans(kiln_mat view)
{
    const kiln_mat host = mirror_of(view);
    for (int64_t y = 0; y < view.rows; y++)
        for (int64_t x = 0; x < view.cols; x++)
            for (int channel = 0; channel < view.channels; channel++)
                if (isnan(value_of(read_element(&host, y, x, channel), view.type)))
                    mirror_put(view, y, x, channel, nearest_element(1, view.type));
}

/* Within int, and for a bitwise operation a value of the type. */
static double agreed_scalar(const op_traits *op)
{
    const double value = (random_below(2) ? random_below(1200) - 400 : random_below(280000) - 140000) / 2.0;
    return is_bitwise(op->kind) ? value_of(nearest_element(value, op->type), op->type) : value;
}

static void same_as_opencv(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        for (int trial = 0; trial < 8; trial++) {
            op_args args =
                arena_operands(&op->traits, 5 + random_below(9), 5 + random_below(150), 1 + trial / 2, trial % 2);
            for (int i = 0; i < 4; i++)
                args.scalar.v[i] = agreed_scalar(&op->traits);
            if (is_comparison(op->traits.kind)) {
                remove_nans(args.a);
                remove_nans(args.b);
            }
            arena_upload();
            assert_ok(op->run(&args));
            const op_args host = {mirror_of(args.a),    mirror_of(args.b), mirror_of(args.dst),
                                  mirror_of(args.mask), args.scalar,       NULL};
            assert_true(opencv_apply(&op->traits, &host));
            arena_verify(op->name);
        }
    }
}

/* Whole numbers, as SIFT's are, keep float sums exact in OpenCV's order too. */
static void arena_whole_match(match_case *c, const match_op *op, match_shape shape)
{
    arena_match(c, op, shape);
    const kiln_mat views[] = {c->args.query, c->trains[0]};
    for (size_t i = 0; i < COUNT(views) && op->type == KILN_FLOAT; i++)
        for (int64_t n = 0; n < views[i].rows * shape.length; n++)
            mirror_set(views[i], n / shape.length, n % shape.length,
                       floor(100 * mirror_value(views[i], n / shape.length, n % shape.length)));
    if (is_masked(op->use))
        mirror_draw_mask(c->masks[0], MASK_RANDOM);
}

static void mirror_opencv_knn(const match_op *op, const match_args *args, bool cross)
{
    const kiln_mat query = mirror_of(args->query), train = mirror_of(*args->trains), mask = mirror_of(*args->masks);
    const kiln_mat index = mirror_of(args->index), distance = mirror_of(args->distance);
    opencv_knn(op->metric, &query, &train, &index, &distance, is_masked(op->use) ? &mask : NULL, cross);
}

static void same_neighbours_as_opencv(void **state)
{
    (void)state;
    for (size_t i = 0; match_op_at(i); i++) {
        const match_op *op = match_op_at(i);
        if ((op->use != USE_knn && op->use != USE_knn_masked) || op->metric > METRIC_hamming2 ||
            (op->type != KILN_UCHAR && op->type != KILN_FLOAT))
            continue;
        for (int trial = 0; trial < 4; trial++) {
            const int length = trial == 3 ? 61 : 32 << trial;
            match_case c;
            arena_whole_match(&c, op,
                              (match_shape){ON_GPU ? 300 : 6, ON_GPU ? 1000 : 150, length, 1 + trial,
                                            trial == 1 ? TIES : SPREAD, trial % 2});
            c.args.workspace = dirty_workspace(op->workspace_size(&c.args));
            arena_upload();
            assert_ok(op->run(&c.args));
            mirror_opencv_knn(op, &c.args, false);
            arena_verify(op->name);
        }
    }
}

static void same_cross_check_as_opencv(void **state)
{
    (void)state;
    enum { QUERIES = 50, TRAINS = 60 };
    const match_op *op = find_match_op(USE_knn, METRIC_l2, KILN_UCHAR);
    match_case c;
    arena_whole_match(&c, op, (match_shape){QUERIES, TRAINS, 128, 1, SPREAD, false});
    const match_args back = {.query = c.trains[0],
                             .trains = &c.args.query,
                             .images = 1,
                             .index = arena_view(TRAINS, 1, 1, KILN_INT, 0, 0),
                             .distance = arena_view(TRAINS, 1, 1, KILN_FLOAT, 0, 0),
                             .workspace = dirty_workspace(1 << 20)};
    const kiln_mat matches = arena_view(QUERIES, 3, 1, KILN_INT, 0, 0),
                   distances = arena_view(QUERIES, 1, 1, KILN_FLOAT, 0, 0);
    const kiln_mat count = arena_view(1, 1, 1, KILN_INT, 0, 0);
    c.args.workspace = back.workspace;
    arena_upload();
    assert_ok(op->run(&c.args));
    assert_ok(op->run(&back));
    assert_ok(kiln_match_filter_cross_float(c.args.index, c.args.distance, back.index,
                                            kiln_match_rules_of(INFINITY, INFINITY), matches, distances, count,
                                            back.workspace, NULL));
    mirror_adopt(matches);
    mirror_adopt(count);
    mirror_opencv_knn(op, &c.args, true);
    int found = 0;
    for (int query = 0; query < QUERIES; query++)
        if (mirror_value(c.args.index, query, 0) >= 0)
            assert_values(kiln_mat_roi(matches, 0, found++, 3, 1),
                          VALUES(query, mirror_value(c.args.index, query, 0), 0));
    assert_in_range(found, 1, QUERIES - 1);
    assert_values(count, VALUES(found));
}

TEST_GROUP(opencv, cmocka_unit_test(same_as_opencv), cmocka_unit_test(same_neighbours_as_opencv),
           cmocka_unit_test(same_cross_check_as_opencv))
