/* Launchers called from several threads at once, each with a stream of its own. */
#include <pthread.h>

#include "reduce_cases.h"

enum { WORKERS = 2, SUMMERS = 8, ROUNDS = 1000, COLS = 48 };

typedef struct {
    const op_entry *op;
    op_args args[ROUNDS];
    const reduce_op *reduction; /* in place of `op`; each round has the next row of the result */
    reduce_args operands;
    int rounds;
    kiln_status status;
} worker;

static worker workers[SUMMERS];
static pthread_barrier_t start;

static void *work(void *argument)
{
    worker *w = argument;
    kiln_stream stream = NULL;
#ifndef KILN_HOST
    w->status = -(int)cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
#endif
    pthread_barrier_wait(&start);
    for (int i = 0; i < w->rounds && !w->status; i++) {
        reduce_args round = w->operands;
        round.dst[0] = kiln_mat_roi(round.dst[0], 0, i, 1, 1);
        round.stream = w->args[i].stream = stream;
        w->status = w->reduction ? w->reduction->run(&round) : w->op->run(&w->args[i]);
    }
    if (!w->status)
        w->status = kiln_synchronize(stream);
#ifndef KILN_HOST
    cudaStreamDestroy(stream);
#endif
    return NULL;
}

static void run_threads(int count)
{
    pthread_t threads[SUMMERS];
    arena_upload();
    assert_int_equal(pthread_barrier_init(&start, NULL, (unsigned)count), 0);
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    pthread_barrier_destroy(&start);
    for (int i = 0; i < count; i++)
        assert_ok(workers[i].status);
}

static void run_workers(const op_entry *op, int rounds)
{
    for (int i = 0; i < WORKERS; i++) {
        workers[i].op = op;
        workers[i].reduction = NULL;
        workers[i].rounds = rounds;
    }
    run_threads(WORKERS);
    for (int n = 0; n < WORKERS * rounds; n++)
        mirror_apply(&op->traits, &workers[n / rounds].args[n % rounds]);
    arena_verify(op->name);
}

/* This is the first test of its process, so these are the first calls. */
static void first_calls_at_once(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        workers[0].args[0] = workers[1].args[0] = arena_operands(&op->traits, 4, COLS, 3, true);
        for (kiln_mat *dst = workers[1].args[0].dst; dst->channels; dst++)
            *dst = arena_view(dst->rows, dst->cols, dst->channels, dst->type, 0, 0);
        run_workers(op, 1);
    }
}

static void each_call_keeps_its_scalar(void **state)
{
    (void)state;
    arena_reset();
    for (int i = 0; i < WORKERS; i++) {
        const kiln_mat image = arena_view(ROUNDS, COLS, 3, KILN_UCHAR, 0, 0);
        for (int y = 0; y < ROUNDS; y++)
            workers[i].args[y] = (op_args){.dst[0] = kiln_mat_roi(image, 0, y, COLS, 1),
                                           .scalar = kiln_scalar_of(i, y % 256, 200 - i, 0)};
    }
    run_workers(find_op("set", KILN_UCHAR), ROUNDS);
}

/* Writing back an unselected pixel's old value would undo the other stream's work. */
static void two_streams_paint_disjoint_masks(void **state)
{
    (void)state;
    enum { BANDS = 100, WIDTH = 1500 };
    arena_reset();
    const kiln_mat image = arena_view(BANDS, WIDTH, 3, KILN_UCHAR, 0, 0);
    const kiln_mat masks[WORKERS] = {arena_view(1, WIDTH, 1, KILN_UCHAR, 0, 0),
                                     arena_view(1, WIDTH, 1, KILN_UCHAR, 0, 0)};
    for (int x = 0; x < WIDTH; x++) {
        const int owner = random_below(WORKERS);
        for (int i = 0; i < WORKERS; i++)
            mirror_put(masks[i], 0, x, 0, (element){i == owner});
    }
    for (int n = 0; n < WORKERS * BANDS; n++)
        workers[n / BANDS].args[n % BANDS] = (op_args){.dst[0] = kiln_mat_roi(image, 0, n % BANDS, WIDTH, 1),
                                                       .mask = masks[n / BANDS],
                                                       .scalar = kiln_scalar_all(n)};
    run_workers(find_op("set_masked", KILN_UCHAR), BANDS);
}

static void each_thread_sums_in_its_own_workspace(void **state)
{
    (void)state;
    const reduce_op *op = find_reduction("sum", KILN_UCHAR, KILN_UCHAR);
    const int rounds = ON_GPU ? ROUNDS : 5;
    const size_t size = op->workspace_size(kiln_mat_wrap(NULL, 256, 256, 1, KILN_UCHAR, 0));
    char *scratch = dirty_workspace(SUMMERS * size).data;
    arena_reset();
    for (int i = 0; i < SUMMERS; i++) {
        workers[i].reduction = op;
        workers[i].rounds = rounds;
        workers[i].operands = (reduce_args){.src[0] = arena_view(256, 256, 1, KILN_UCHAR, i, 0),
                                            .dst[0] = arena_view(rounds, 1, 1, KILN_DOUBLE, 0, 0),
                                            .workspace = {scratch + (size_t)i * size, size}};
        mirror_fill(workers[i].operands.src[0], i);
    }
    run_threads(SUMMERS);
    for (int i = 0; i < SUMMERS; i++)
        mirror_fill(workers[i].operands.dst[0], 65536.0 * i);
    arena_verify(op->name);
}

TEST_GROUP(cmocka_unit_test(first_calls_at_once), cmocka_unit_test(each_call_keeps_its_scalar),
           cmocka_unit_test(two_streams_paint_disjoint_masks), cmocka_unit_test(each_thread_sums_in_its_own_workspace))
