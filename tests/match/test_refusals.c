/* What the distance and search launchers refuse, and what they ask of a workspace. */
#include "match_cases.h"

typedef struct {
    kiln_mat *view;
    kiln_argument argument;
} operand;

static void expect_refusal(const match_op *op, match_case *c, operand o, kiln_mat bad, kiln_cause cause)
{
    const kiln_mat good = *o.view;
    *o.view = bad;
    assert_refused(op->run(&c->args), o.argument, cause);
    *o.view = good;
}

static void expect_each_fault(const match_op *op, match_case *c, operand o)
{
    const kiln_mat m = *o.view;
    const kiln_type other = m.type == KILN_FLOAT ? KILN_INT : KILN_FLOAT;
    expect_refusal(op, c, o, kiln_mat_wrap(m.data, m.rows, m.cols, 1, other, m.step), KILN_BAD_TYPE);
    expect_refusal(op, c, o, kiln_mat_wrap(NULL, m.rows, m.cols, 1, m.type, m.step), KILN_NULL_DATA);
    expect_refusal(op, c, o, kiln_mat_roi(m, 1, 0, m.cols, m.rows), KILN_BAD_SHAPE);
    expect_refusal(op, c, o, kiln_mat_wrap(m.data, m.rows, m.cols + 1, 1, m.type, m.step), KILN_SHORT_STEP);
    if (o.argument == KILN_ARG_SRC)
        return;
    const bool any_rows = o.argument == KILN_ARG_SRC2;
    expect_refusal(op, c, o, kiln_mat_roi(m, 0, 0, m.cols - any_rows, m.rows - !any_rows), KILN_SIZE_MISMATCH);
    if (!any_rows)
        expect_refusal(op, c, o, kiln_mat_wrap(NULL, 0, 0, 1, m.type, 0), KILN_SIZE_MISMATCH);
}

static void start_case(match_case *c, const match_op *op)
{
    arena_match(c, op, (match_shape){5, 40, 8, 2, SPREAD, false});
    c->args.workspace = dirty_workspace(op->workspace_size(&c->args));
    arena_upload();
}

/* In a collection the fault is in the last image, so nothing may have run for the earlier ones. */
static void each_fault_in_each_view(void **state)
{
    (void)state;
    for (size_t i = 0; match_op_at(i); i++) {
        const match_op *op = match_op_at(i);
        match_case c;
        start_case(&c, op);
        const int last = c.args.images - 1;
        expect_each_fault(op, &c, (operand){&c.args.query, KILN_ARG_SRC});
        expect_each_fault(op, &c, (operand){&c.trains[last], KILN_ARG_SRC2});
        expect_each_fault(op, &c, (operand){&c.args.distance, is_search(op->use) ? KILN_ARG_DST2 : KILN_ARG_DST});
        if (is_search(op->use))
            expect_each_fault(op, &c, (operand){&c.args.index, KILN_ARG_DST});
        if (is_collection(op->use) || is_radius(op->use))
            expect_each_fault(op, &c, (operand){&c.args.third, KILN_ARG_DST3});
        if (is_masked(op->use))
            expect_each_fault(op, &c, (operand){&c.masks[last], KILN_ARG_MASK});
        arena_verify(op->name);
    }
}

static void bad_workspaces_and_overlaps(void **state)
{
    (void)state;
    for (size_t i = 0; match_op_at(i); i++) {
        const match_op *op = match_op_at(i);
        if (!is_search(op->use))
            continue;
        match_case c;
        start_case(&c, op);
        const kiln_workspace good = c.args.workspace;
        const kiln_mat *last = &c.trains[c.args.images - 1];
        const struct {
            kiln_workspace workspace;
            kiln_cause cause;
        } bad[] = {{{good.data, good.size - 1}, KILN_TOO_SMALL},
                   {{NULL, 0}, KILN_TOO_SMALL},
                   {{NULL, good.size}, KILN_NULL_DATA},
                   {{(char *)good.data + 8, good.size}, KILN_MISALIGNED},
                   {{c.args.index.data, good.size}, KILN_OVERLAP},
                   {{last->data, good.size}, KILN_OVERLAP},
                   {{good.data, SIZE_MAX}, KILN_TOO_LARGE}};
        for (size_t b = 0; b < COUNT(bad); b++) {
            c.args.workspace = bad[b].workspace;
            assert_refused(op->run(&c.args), KILN_ARG_WORKSPACE, bad[b].cause);
        }
        c.args.workspace = good;
        kiln_mat moved = c.args.distance;
        moved.data = c.args.index.data;
        expect_refusal(op, &c, (operand){&c.args.distance, KILN_ARG_DST2}, moved, KILN_OVERLAP);
        moved = c.args.query;
        moved.data = c.args.index.data;
        expect_refusal(op, &c, (operand){&c.args.query, KILN_ARG_SRC}, moved, KILN_OVERLAP);
        arena_verify(op->name);
    }
}

static void bad_numbers_and_lists(void **state)
{
    (void)state;
    match_case c;
    const match_op *op = find_match_op(USE_radius, METRIC_l2, KILN_FLOAT);
    start_case(&c, op);
    c.args.radius = NAN;
    assert_refused(op->run(&c.args), KILN_ARG_SCALAR, KILN_BAD_VALUE);
    arena_verify(op->name);

    op = find_match_op(USE_knn_collection_masked, METRIC_l2, KILN_INT);
    start_case(&c, op);
    c.args.masks = NULL;
    assert_refused(op->run(&c.args), KILN_ARG_MASK, KILN_NULL_DATA);
    c.args.trains = NULL;
    assert_refused(op->run(&c.args), KILN_ARG_SRC2, KILN_NULL_DATA);
    c.args.images = -1;
    assert_refused(op->run(&c.args), KILN_ARG_SRC2, KILN_BAD_SHAPE);
    arena_verify(op->name);

    op = find_match_op(USE_knn, METRIC_l1, KILN_UCHAR);
    arena_match(&c, op, (match_shape){1, 1, 0, 1, SPREAD, false});
    c.trains[0].rows = 2000000001;
    c.args.workspace = dirty_workspace(op->workspace_size(&c.args));
    assert_refused(op->run(&c.args), KILN_ARG_SRC2, KILN_TOO_LARGE);
}

static size_t size_for(const match_op *op, int64_t queries, int64_t trains, int k)
{
    const kiln_mat train = kiln_mat_wrap(NULL, trains, 128, 1, op->type, 0);
    const match_args args = {.query = kiln_mat_wrap(NULL, queries, 128, 1, op->type, 0),
                             .trains = &train,
                             .images = 1,
                             .index = kiln_mat_wrap(NULL, queries, k, 1, KILN_INT, 0)};
    return op->workspace_size(&args);
}

static void workspaces_never_shrink_and_stay_bounded(void **state)
{
    (void)state;
    for (size_t i = 0; match_op_at(i); i++) {
        const match_op *op = match_op_at(i);
        for (int trial = 0; is_search(op->use) && trial < 2000; trial++) {
            const int64_t queries = any_size(40), trains = any_size(31);
            const int k = (int)any_size(12);
            const size_t size = size_for(op, queries, trains, k);
            assert_true(size < 256000000);
            assert_true(size_for(op, queries + any_size(20), trains, k) >= size);
            assert_true(size_for(op, queries, trains + any_size(20), k) >= size);
            assert_true(size_for(op, queries, trains, k + (int)any_size(6)) >= size);
        }
        for (int k = 1; k <= 1024; k *= 2) {
            assert_true(size_for(op, 100000, 100000, k) < 256000000);
            for (int64_t n = 12500; n <= 400000; n *= 2)
                assert_true(size_for(op, 2 * n, 2 * n, k) <= 2 * size_for(op, n, n, k));
        }
    }
}

static void one_workspace_serves_every_smaller_frame(void **state)
{
    (void)state;
    enum { MOST = ON_GPU ? 1500 : 70 };
    const match_op *const ops[] = {find_match_op(USE_knn, METRIC_hamming, KILN_UCHAR),
                                   find_match_op(USE_knn, METRIC_l2, KILN_FLOAT)};
    static const int frames[][2] = {{MOST, MOST}, {0, MOST}, {9, 0}, {0, 0}, {1, MOST - 1}, {MOST / 3, 17}};
    for (size_t i = 0; i < COUNT(ops); i++) {
        const kiln_workspace workspace = dirty_workspace(size_for(ops[i], MOST, MOST, 2));
        for (size_t f = 0; f < COUNT(frames); f++) {
            match_case c;
            arena_match(&c, ops[i], (match_shape){frames[f][0], frames[f][1], 32, 2, SPREAD, false});
            const kiln_mat none = kiln_mat_wrap(NULL, 0, 0, 1, ops[i]->type, 0);
            c.args.query = frames[f][0] ? c.args.query : none;
            c.trains[0] = frames[f][1] ? c.trains[0] : none;
            c.args.workspace = workspace;
            arena_upload();
            assert_ok(ops[i]->run(&c.args));
            mirror_match(ops[i], &c.args);
            arena_verify(ops[i]->name);
        }
    }
}

TEST_GROUP(cmocka_unit_test(each_fault_in_each_view), cmocka_unit_test(bad_workspaces_and_overlaps),
           cmocka_unit_test(bad_numbers_and_lists), cmocka_unit_test(workspaces_never_shrink_and_stay_bounded),
           cmocka_unit_test(one_workspace_serves_every_smaller_frame))
