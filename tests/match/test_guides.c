/* Guided searches, against the reference under a mask that holds the guide's answers. */
#include "match_cases.h"
#include "pair_ops.h"

static void expect_guided(const guided_op *op, match_shape shape, uint32_t percent)
{
    match_case c;
    arena_match(&c, &op->masked, shape);
    const kiln_mat rows = ARENA_ROW(KILN_INT, 1, shape.queries, shape.trains);
    const lottery guide = {percent, kiln_mat_wrap(rows.data, 2, 1, 1, KILN_INT, 0), ARENA_ROW(KILN_INT, 1, 0).data};
    for (int query = 0; query < shape.queries; query++)
        for (int train = 0; train < shape.trains; train++)
            mirror_set(c.masks[0], query, train, wins((kiln_candidate){query, train, 0, 0, 0}, percent));
    c.args.workspace = dirty_workspace(op->workspace_size(c.args.query, c.trains[0], shape.k));
    arena_upload();
    assert_ok(op->run(&c.args, guide));
    mirror_match(&op->masked, &c.args);
    arena_verify(op->masked.name);
}

/* Narrow guides, wide ones, and ones that could be taken for either. */
static void guides_of_every_width(void **state)
{
    (void)state;
    static const uint32_t percents[] = {1, 3, 12, 20, 60, 0};
    static const int lengths[] = {7, 32, 64, 100, 260};
    for (const guided_op *op = guided_ops; op < guided_ops + GUIDED_OPS; op++) {
        for (int n = 0; n < (ON_GPU ? 48 : 18); n++) {
            const match_shape shape = {1 + random_below(ON_GPU ? 150 : 5),
                                       random_below(ON_GPU ? 3000 : 500),
                                       lengths[n % 5],
                                       n % 4 ? 1 + random_below(3) : 20 + random_below(30),
                                       (row_pattern)random_below(PATTERNS),
                                       n % 7 < 3};
            expect_guided(op, shape, percents[n % 6]);
        }
    }
}

/* Every width of the tensor scan, with queries in each of a lane's places. The other rows of most groups are nearer
 * than the allowed ones. */
static void the_tensor_scan_asks_about_each_pair(void **state)
{
    (void)state;
    for (const guided_op *op = guided_ops; op < guided_ops + GUIDED_OPS; op++)
        for (int length = 32; length <= (op->masked.metric == METRIC_hamming ? 64 : 256); length *= 2)
            expect_guided(op, (match_shape){ON_GPU ? 900 : 67, ON_GPU ? 1500 : 150, length, 2, SPREAD, false}, 30);
}

/* A warp asks about 256 rows at a time, and keeps the answers for 1,024. No tensor scan takes such short rows. */
static void train_rows_around_each_step(void **state)
{
    (void)state;
    static const int edges[] = {0, 1, 31, 32, 33, 255, 256, 257, 992, 993, 1023, 1024, 1025, 2049, 5000};
    for (size_t e = 0; e < COUNT(edges); e++)
        expect_guided(&guided_ops[0], (match_shape){ON_GPU ? 70 : 6, edges[e], 7, 400, SPREAD, false}, 7);
}

/* No scan runs, so all the allowed rows pass through the queue, and the last of them are left over in it. */
static void rows_too_long_for_a_scan(void **state)
{
    (void)state;
    expect_guided(&guided_ops[0], (match_shape){2, 64, 65540, 64, EXTREMES, false}, 70);
}

TEST_GROUP(cmocka_unit_test(guides_of_every_width), cmocka_unit_test(the_tensor_scan_asks_about_each_pair),
           cmocka_unit_test(train_rows_around_each_step), cmocka_unit_test(rows_too_long_for_a_scan))
