/* Long chains of mixed calls, each of which reads what those before it wrote. Run back to back, from a graph, or on
 * many threads, a chain must end as it does when every call is waited for. */
#include <pthread.h>

#include "generator.h"
#include "match_cases.h"
#include "reduce_ops.h"
#include "slow_fill.h"

enum { SIDE = 512, IMAGES = 3, CALLS = 10000, THREADS = 16, WORKSPACE = 32 << 20, QUEUE = 250 };

typedef enum { WAITING, QUEUED, CAPTURED } pace;

typedef struct {
    kiln_mat memory; /* the images and a scratch one, each below the other */
    kiln_mat workspace;
    kiln_stream stream;
    uint64_t seed, generator;
    pace pace;
    kiln_status status;
    uint8_t outcome[IMAGES * SIDE][SIDE];
} chain;

static chain chains[THREADS];

static int draw(chain *c, int limit)
{
    return (int)(next_bits(&c->generator) % (uint64_t)limit);
}

static kiln_mat image_of(const chain *c, int i)
{
    return kiln_mat_roi(c->memory, 0, (int64_t)i * SIDE, SIDE, SIDE);
}

/* A table of another type, over part of an image. */
static kiln_mat table_in(kiln_mat image, int64_t x, int64_t rows, int64_t cols, kiln_type type)
{
    return kiln_mat_wrap(kiln_mat_at(&image, x, 0), rows, cols, 1, type, image.step);
}

static void note(chain *c, kiln_status status)
{
    c->status = c->status ? c->status : status;
    if (!c->status && c->pace == WAITING)
        c->status = kiln_synchronize(c->stream);
}

static kiln_status reduce(const chain *c, const char *name, kiln_type to, kiln_mat src, kiln_mat dst)
{
    const reduce_args args = {.src[0] = src,
                              .dst[0] = dst,
                              .numbers = {0, 250},
                              .workspace = {c->workspace.data, WORKSPACE},
                              .stream = c->stream};
    return reduce_op_for(name, KILN_UCHAR, to)->run(&args);
}

static void search(chain *c, metric_kind metric, kiln_mat src, kiln_mat dst)
{
    const kiln_mat train = kiln_mat_roi(src, 64, 0, 32, SIDE);
    const match_args a = {.query = kiln_mat_roi(src, 0, 0, 32, SIDE),
                          .trains = &train,
                          .images = 1,
                          .index = table_in(dst, 0, SIDE, 2, KILN_INT),
                          .distance = table_in(dst, 8, SIDE, 2, KILN_FLOAT),
                          .workspace = {c->workspace.data, WORKSPACE},
                          .stream = c->stream};
    note(c, knn(metric, KILN_UCHAR)->run(&a));
    note(c, kiln_match_filter_float(a.index, a.distance, kiln_match_rules_of(0.98, INFINITY),
                                    table_in(dst, 16, SIDE, 3, KILN_INT), table_in(dst, 28, SIDE, 1, KILN_FLOAT),
                                    table_in(dst, 32, 1, 1, KILN_INT), a.workspace, c->stream));
    note(c,
         kiln_knn_merge_float(a.index, a.distance, a.index, a.distance, 0, SIDE, table_in(dst, 40, SIDE, 3, KILN_INT),
                              table_in(dst, 56, SIDE, 3, KILN_FLOAT), c->stream));
}

/* Writes some of `dst`, by one of kiln's engines, a user's kernel or a copy. */
static kiln_status derive(chain *c, kiln_mat src, kiln_mat dst)
{
    switch (draw(c, 12)) {
    case 0:
        return kiln_transpose_uchar(src, dst, c->stream);
    case 1:
        return kiln_flip_both_uchar(src, dst, c->stream);
    case 2:
        return kiln_add_masked_uchar(src, dst, dst, src, c->stream);
    case 3:
        return reduce(c, "sum", KILN_UCHAR, src, table_in(dst, 80, 1, 1, KILN_DOUBLE));
    case 4:
        return reduce(c, "row_sum", KILN_INT, src, table_in(dst, 100, SIDE, 1, KILN_INT));
    case 5:
        return reduce(c, "col_mean", KILN_UCHAR, src, kiln_mat_roi(dst, 0, 7, SIDE, 1));
    case 6:
        return reduce(c, "histogram", KILN_UCHAR, src, kiln_mat_wrap(dst.data, 1, 256, 1, KILN_DOUBLE, 0));
    case 7:
        return reduce(c, "integral", KILN_INT, kiln_mat_roi(src, 9, 1, SIDE / 4 - 1, SIDE - 1),
                      table_in(dst, 0, SIDE, SIDE / 4, KILN_INT));
    case 8:
        return reduce(c, "normalize_min_max", KILN_UCHAR, src, dst);
    case 9:
        search(c, draw(c, 2) ? METRIC_hamming : METRIC_l2, src, dst);
        return KILN_OK;
    case 10:
        return -(int)cudaMemcpyAsync(dst.data, src.data, (size_t)SIDE * SIDE, cudaMemcpyDeviceToDevice, c->stream);
    default:
        stir(src, dst, c->stream);
        return KILN_OK;
    }
}

/* Each result is folded into an image by exclusive or, so one stale read changes the outcome for good. */
static void enqueue_chain(chain *c)
{
    const kiln_mat scratch = image_of(c, IMAGES);
    c->generator = c->seed;
    note(c, kiln_set_uchar(kiln_scalar_all((double)c->seed), c->memory, c->stream));
    for (int i = 0; i < IMAGES; i++)
        stir(image_of(c, (i + IMAGES) % (IMAGES + 1)), image_of(c, i), c->stream);
    for (int calls = 0; calls < CALLS && !c->status; calls += 2) {
        const int from = draw(c, IMAGES);
        const kiln_mat to = image_of(c, (from + 1 + draw(c, IMAGES - 1)) % IMAGES);
        if (calls % QUEUE == 0) /* lets the calls behind it queue up */
            slow_fill(kiln_mat_roi(scratch, 0, 0, SIDE, 1), 1, c->stream);
        note(c, derive(c, image_of(c, from), scratch));
        note(c, kiln_bit_xor_uchar(scratch, to, to, c->stream));
    }
}

static void *run_chain(void *argument)
{
    chain *c = argument;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    note(c, -(int)cudaStreamCreateWithFlags(&c->stream, cudaStreamNonBlocking));
    note(c, kiln_mat_alloc(&c->memory, (int64_t)(IMAGES + 1) * SIDE, SIDE, 1, KILN_UCHAR));
    note(c, kiln_mat_alloc(&c->workspace, 1, WORKSPACE, 1, KILN_UCHAR));
    if (c->pace == CAPTURED)
        note(c, -(int)cudaStreamBeginCapture(c->stream, cudaStreamCaptureModeGlobal));
    enqueue_chain(c);
    if (c->pace == CAPTURED) {
        note(c, -(int)cudaStreamEndCapture(c->stream, &graph));
        note(c, -(int)cudaGraphInstantiateWithFlags(&replay, graph, 0));
        note(c, -(int)cudaGraphLaunch(replay, c->stream));
    }
    const kiln_mat on_host = kiln_mat_wrap(c->outcome, COUNT(c->outcome), SIDE, 1, KILN_UCHAR, 0);
    note(c, kiln_download(kiln_mat_roi(c->memory, 0, 0, SIDE, on_host.rows), on_host, c->stream));
    note(c, kiln_synchronize(c->stream));
    if (c->pace == CAPTURED && !c->status)
        note(c, -(int)(cudaGraphExecDestroy(replay) | cudaGraphDestroy(graph)));
    note(c, kiln_mat_free(&c->memory));
    note(c, kiln_mat_free(&c->workspace));
    c->pace = QUEUED;
    note(c, -(int)cudaStreamDestroy(c->stream));
    return NULL;
}

/* Two seeds take turns. */
static void expect_outcomes(pace how, int threads)
{
    static chain wanted[2];
    pthread_t running[THREADS];
    if (!reduce_op_for("sum", KILN_UCHAR, KILN_UCHAR))
        skip();
    for (size_t i = 0; i < COUNT(wanted) && !wanted[i].seed; i++) {
        wanted[i].seed = i + 1;
        run_chain(&wanted[i]);
        assert_ok(wanted[i].status);
    }
    assert_memory_not_equal(wanted[0].outcome, wanted[1].outcome, SIDE);
    for (int i = 0; i < threads; i++) {
        memset(&chains[i], 0, sizeof chains[i]);
        chains[i].seed = wanted[i % 2].seed;
        chains[i].pace = how;
        assert_int_equal(pthread_create(&running[i], NULL, run_chain, &chains[i]), 0);
    }
    for (int i = 0; i < threads; i++)
        assert_int_equal(pthread_join(running[i], NULL), 0);
    for (int i = 0; i < threads; i++) {
        assert_ok(chains[i].status);
        assert_int_equal(memcmp(chains[i].outcome, wanted[i % 2].outcome, sizeof chains[i].outcome), 0);
    }
}

static void back_to_back_on_one_stream(void **state)
{
    (void)state;
    expect_outcomes(QUEUED, 1);
}

static void replayed_from_a_graph(void **state)
{
    (void)state;
    expect_outcomes(CAPTURED, 1);
}

static void on_sixteen_threads(void **state)
{
    (void)state;
    expect_outcomes(QUEUED, THREADS);
}

TEST_GROUP(cmocka_unit_test(back_to_back_on_one_stream), cmocka_unit_test(replayed_from_a_graph),
           cmocka_unit_test(on_sixteen_threads))
