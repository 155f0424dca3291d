/* Times match_pairs on a chain of sets, with cross-check and the ratio test. The tests check its results. */
#include <stdio.h>

#include <kiln/memory.h>

#include "match_bench.h"
#include "pair_ops.h"

/* Keypoints lie in a unit square. */
typedef struct {
    const float2 *points;
    int rows;
    float reach;
} window;

KILN_FN bool is_near(kiln_candidate c, const window *w)
{
    const float2 a = w->points[c.query_set * w->rows + c.query], b = w->points[c.train_set * w->rows + c.train];
    return fmaxf(fabsf(a.x - b.x), fabsf(a.y - b.y)) <= w->reach;
}

KILN_DEFINE_GUIDED(near_bits, match_pairs, hamming, uchar, is_near, window)
KILN_DEFINE_GUIDED(near_bytes, match_pairs, l2, uchar, is_near, window)
KILN_DEFINE_GUIDED(near_floats, match_pairs, l2, float, is_near, window)

typedef struct {
    const pair_op *op;
    decltype(&near_bits) guided;
    int pairs, rows, length;
    window guide; /* with no reach for the unguided launcher */
    pair_args args;
} pair_case;

static void call_pairs(const void *context, int number)
{
    const pair_case *c = (const pair_case *)context;
    const pair_args *a = &c->args;
    (void)number;
    check_status(c->guide.reach > 0 ? c->guided(a->sets, a->pairs, a->set_rows, a->rules, a->checks, a->matches,
                                                a->match_distance, a->count, c->guide, a->workspace, a->stream)
                                    : c->op->run(a));
}

static kiln_mat new_rows(int64_t rows, int64_t cols, kiln_type type)
{
    const kiln_mat m = new_table(rows, cols, type);
    fill_descriptors(m.data, (size_t)rows * m.step, type, UNIFORM);
    return m;
}

static kiln_batch new_batch(int images, int rows, int cols, kiln_type type)
{
    const kiln_mat all = new_rows((int64_t)images * rows, cols, type);
    return kiln_batch_of(kiln_mat_roi(all, 0, 0, cols, rows), images, (size_t)rows * all.step);
}

static void measure(pair_case c)
{
    enum { MOST_PAIRS = 5000 };
    static int32_t table[MOST_PAIRS + 1][3];
    for (int i = 0; i <= c.pairs; i++)
        table[i][0] = i, table[i][1] = i + 1, table[i][2] = c.rows;
    const kiln_mat numbers = new_rows(c.pairs + 1, 3, KILN_INT),
                   points = new_rows((c.pairs + 1LL) * c.rows, 2, KILN_FLOAT);
    check_status(kiln_upload(kiln_mat_wrap(table, c.pairs + 1, 3, 1, KILN_INT, 0), numbers, bench_stream()));
    pair_args *a = &c.args;
    a->sets = new_batch(c.pairs + 1, c.rows, c.length, c.op->type);
    a->pairs = kiln_mat_roi(numbers, 0, 0, 2, c.pairs);
    a->set_rows = kiln_mat_roi(numbers, 2, 0, 1, c.pairs + 1);
    a->rules = kiln_match_rules_of(0.8, INFINITY);
    a->checks = KILN_CROSS_CHECK;
    a->matches = new_batch(c.pairs, c.rows, 2, KILN_INT);
    a->match_distance = new_batch(c.pairs, c.rows, 1, KILN_FLOAT);
    a->count = new_rows(c.pairs, 1, KILN_INT);
    a->workspace.size = c.op->workspace_size(a->sets, a->pairs);
    a->workspace.data = new_rows(1, (int64_t)a->workspace.size, KILN_UCHAR).data;
    a->stream = bench_stream();
    c.guide.points = (const float2 *)points.data;
    c.guide.rows = c.rows;
    printf("%10.1f %10.1f %8.1f\n", time_batches(call_pairs, &c, c.pairs == 1 ? 50 : 1), (double)NAN,
           (double)a->workspace.size / (1 << 20));
    void *blocks[] = {
        numbers.data,  points.data,      a->sets.first.data, a->matches.first.data, a->match_distance.first.data,
        a->count.data, a->workspace.data};
    for (void *block : blocks)
        check_cuda(cudaFree(block));
}

void run_pair_cases(void)
{
    const pair_case kinds[] = {{find_pair_op(METRIC_hamming, KILN_UCHAR, false), near_bits, 500, 2000, 32, {}, {}},
                               {find_pair_op(METRIC_l2, KILN_UCHAR, false), near_bytes, 500, 4096, 128, {}, {}},
                               {find_pair_op(METRIC_l2, KILN_FLOAT, false), near_floats, 100, 2048, 256, {}, {}}};
    for (pair_case c : kinds) {
        /* Windows that hold 1%, 9% and 19% of the keypoints: the last two are on either side of a narrow guide. */
        const struct {
            int pairs;
            float reach;
        } variants[] = {{c.pairs, 0}, {1, 0}, {10 * c.pairs, 0}, {c.pairs, 0.05F}, {c.pairs, 0.16F}, {c.pairs, 0.25F}};
        for (const auto &variant : variants) {
            char name[96];
            c.pairs = variant.pairs;
            c.guide.reach = variant.reach;
            (void)snprintf(name, sizeof name, "%s/%d/%dx%d/reach%g", c.op->name + strlen("kiln_"), c.length, c.pairs,
                           c.rows, (double)c.guide.reach);
            if (begin_case(name))
                measure(c);
        }
    }
}
