/* What only CUDA has: stream order, graphs and CUDA's own errors. */
#include "../reduce/user_reductions.h"
#include "pair_cases.h"
#include "reduce_cases.h"
#include "slow_fill.h"

static cudaStream_t new_stream(unsigned flags)
{
    cudaStream_t stream = NULL;
    assert_cuda(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

static cudaGraphExec_t end_capture(cudaStream_t stream)
{
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    assert_cuda(cudaStreamEndCapture(stream, &graph));
    assert_cuda(cudaGraphInstantiateWithFlags(&replay, graph, 0));
    assert_cuda(cudaGraphDestroy(graph));
    return replay;
}

/* Uses the graph up. */
static void upload_and_replay(cudaGraphExec_t replay, cudaStream_t stream)
{
    arena_upload();
    assert_cuda(cudaGraphLaunch(replay, stream));
    assert_ok(kiln_synchronize(stream));
    assert_cuda(cudaGraphExecDestroy(replay));
}

static void calls_wait_for_earlier_work(void **state)
{
    (void)state;
    static const char *const names[] = {"bit_not", "copy_masked", "transpose", "flip_horizontal", "lut", "border_wrap"};
    for (size_t i = 0; i < 8 * COUNT(names); i++) {
        const op_entry *op = find_op(names[i / 8], KILN_UCHAR);
        op_args args = arena_operands(&op->traits, 50, i & 4 ? 7 : 1333, 1, true);
        args.stream = new_stream(i % 2 ? cudaStreamNonBlocking : cudaStreamDefault);
        arena_upload();
        slow_fill(args.src[0], 1, args.stream);
        if (i / 2 % 2)
            assert_ok(kiln_set_uchar(kiln_scalar_all(2), args.src[0], args.stream));
        assert_ok(op->run(&args));
        assert_ok(kiln_synchronize(args.stream));
        mirror_fill(args.src[0], i / 2 % 2 ? 2 : 1);
        mirror_apply(&op->traits, &args);
        arena_verify(op->name);
        assert_cuda(cudaStreamDestroy(args.stream));
    }
}

/* Each call reads what earlier ones wrote, from other blocks' parts of the image. */
static void a_long_chain_has_no_stale_read(void **state)
{
    (void)state;
    enum { SIDE = 200, IMAGES = 4, CALLS = 1500 };
    static const char *const names[] = {"bit_xor",        "transpose", "bit_xor_scalar",
                                        "bit_xor_masked", "bit_not",   "flip_both"};
    static op_args calls[CALLS];
    static const op_entry *ops[CALLS];
    kiln_mat images[IMAGES];
    arena_reset();
    for (int i = 0; i < IMAGES; i++)
        images[i] = arena_view(SIDE, SIDE, 1, KILN_UCHAR, 5 * i, i);
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    arena_upload();
    slow_fill(images[0], 7, stream); /* lets the calls queue up, so that they run back to back */
    for (int i = 0; i < CALLS; i++) {
        const int first = random_below(IMAGES);
        ops[i] = find_op(names[random_below((int)COUNT(names))], KILN_UCHAR);
        calls[i] = (op_args){.src = {images[first], images[(first + 1) % IMAGES]},
                             .dst = {images[first]},
                             .mask = images[(first + 2) % IMAGES],
                             .scalar = kiln_scalar_all(i),
                             .stream = stream};
        assert_ok(ops[i]->run(&calls[i]));
    }
    assert_ok(kiln_synchronize(stream));
    mirror_fill(images[0], 7);
    for (int i = 0; i < CALLS; i++)
        mirror_apply(&ops[i]->traits, &calls[i]);
    arena_verify("a chain");
    assert_cuda(cudaStreamDestroy(stream));
}

/* Most of these captures hold a launcher's first call. */
static void graphs_replay_on_new_data(void **state)
{
    (void)state;
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        op_args args = arena_operands(&op->traits, 5, 70, 3, true);
        args.stream = stream;
        arena_upload();
        assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        assert_ok(op->run(&args));
        assert_ok(op->run(&args));
        cudaGraphExec_t replay = end_capture(stream);
        arena_verify("a capture");

        mirror_fill(args.src[0].channels ? args.src[0] : args.dst[0], 9);
        upload_and_replay(replay, stream);
        mirror_apply(&op->traits, &args);
        arena_verify(op->name);
    }
    assert_cuda(cudaStreamDestroy(stream));
}

/* The calls follow each other without a gap, in one workspace. They are captured on 7s and replayed on 9s. */
static void reductions_replay_on_new_data(void **state)
{
    (void)state;
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        reduce_args args = arena_reduction(op, 90, 700, 1, true, true);
        args.stream = stream;
        args.workspace = dirty_workspace(op->workspace_size ? op->workspace_size(args.src[0]) : 0);
        mirror_fill(args.src[0], 7);
        arena_upload();
        assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        for (int i = 0; i < 3; i++)
            assert_ok(op->run(&args));
        cudaGraphExec_t replay = end_capture(stream);
        mirror_fill(args.src[0], 9);
        upload_and_replay(replay, stream);
        mirror_reduce(op, &args);
        arena_verify(op->name);
        if (op->kind == R_mean_std_dev && !op->masked)
            assert_values(args.dst[0], VALUES(9));
    }
    assert_cuda(cudaStreamDestroy(stream));
}

static void own_functions_replay(void **state)
{
    (void)state;
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    const motion m = {10};
    arena_reset();
    const kiln_mat a = scattered_view(200, 300, 1, KILN_UCHAR), b = scattered_view(200, 300, 1, KILN_UCHAR);
    const kiln_mat mask = scattered_view(200, 300, 1, KILN_UCHAR), count = scattered_view(1, 1, 1, KILN_DOUBLE);
    const kiln_workspace workspace = dirty_workspace(count_moved_workspace_size(a));
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    assert_ok(motion_mask(a, b, m, mask, stream));
    assert_ok(count_moved(a, b, m, count, mask, workspace, stream));
    cudaGraphExec_t replay = end_capture(stream);
    mirror_fill(a, 5);
    mirror_fill(b, 50);
    upload_and_replay(replay, stream);
    mirror_fill(mask, 255);
    mirror_fill(count, 200 * 300);
    arena_verify("own functions");
    assert_cuda(cudaStreamDestroy(stream));
}

/* Each round overwrites the source and the workspace that the last one read. */
static void reductions_keep_the_stream_in_order(void **state)
{
    (void)state;
    enum { ROUNDS = 60 };
    static const char *const names[] = {"sum", "min_max_loc", "col_sum", "histogram", "integral", "normalize_max"};
    for (size_t n = 0; n < 3 * COUNT(names); n++) {
        const reduce_op *op =
            find_reduction(names[n / 3], KILN_UCHAR, strcmp(names[n / 3], "integral") ? KILN_UCHAR : KILN_INT);
        reduce_args rounds[ROUNDS] = {arena_reduction(op, n % 3 == 1 ? 20 : 300, n % 3 == 2 ? 30 : 500, 1, true, true)};
        rounds[0].stream = new_stream(cudaStreamNonBlocking);
        rounds[0].workspace = dirty_workspace(op->workspace_size ? op->workspace_size(rounds[0].src[0]) : 0);
        for (int i = 1; i < ROUNDS; i++) {
            rounds[i] = rounds[0];
            arena_results(op, &rounds[i], true);
        }
        arena_upload();
        slow_fill(rounds[0].src[0], 1, rounds[0].stream);
        for (int i = 0; i < ROUNDS; i++) {
            assert_ok(op->run(&rounds[i]));
            assert_ok(kiln_set_uchar(kiln_scalar_all(i % 2 ? 1 : 0), rounds[0].src[0], rounds[0].stream));
        }
        assert_ok(kiln_synchronize(rounds[0].stream));
        for (int i = 0; i < ROUNDS; i++) {
            mirror_fill(rounds[0].src[0], i % 2 ? 0 : 1);
            mirror_reduce(op, &rounds[i]);
        }
        mirror_fill(rounds[0].src[0], 1);
        arena_verify(op->name);
        assert_cuda(cudaStreamDestroy(rounds[0].stream));
    }
}

static void an_earlier_error_is_left_alone(void **state)
{
    (void)state;
    const op_entry *op = find_op("bit_or", KILN_INT);
    const op_args args = arena_operands(&op->traits, 5, 70, 1, true);
    assert_int_equal(cudaSetDevice(-1), cudaErrorInvalidDevice);
    expect_reference(op, &args);
    assert_int_equal(cudaGetLastError(), cudaErrorInvalidDevice);
}

/* The default stream can't be used while a blocking stream is being captured. */
static void a_failed_launch_returns_its_error_and_leaves_none(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat dst = arena_view(5, 70, 1, KILN_UCHAR, 0, 0);
    cudaStream_t stream = new_stream(cudaStreamDefault);
    cudaGraph_t graph = NULL;
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    const kiln_status status = kiln_set_uchar(kiln_scalar_all(0), dst, NULL);
    assert_cuda(cudaPeekAtLastError());
    assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
    assert_int_equal(kiln_status_cause(status), KILN_CUDA_FAILED);
    assert_int_equal(kiln_status_cuda_error(status), cudaErrorStreamCaptureImplicit);
    assert_int_not_equal(cudaGetLastError(), cudaSuccess);
    assert_cuda(cudaStreamDestroy(stream));
}

/* The searches follow each other without a gap, in one workspace. The graph is captured on other data than it replays
 * on, and whether the filter gives up differs between the two. */
static void searches_replay_in_a_graph(void **state)
{
    (void)state;
    const match_op *op = find_match_op(USE_knn, METRIC_l2, KILN_FLOAT);
    match_case c;
    arena_match(&c, op, (match_shape){200, 3000, 64, 2, SPREAD, false});
    c.args.workspace = dirty_workspace(op->workspace_size(&c.args));
    c.args.stream = new_stream(cudaStreamNonBlocking);
    assert_cuda(cudaStreamBeginCapture(c.args.stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < 5; i++)
        assert_ok(op->run(&c.args));
    cudaGraphExec_t ready = end_capture(c.args.stream);
    const row_pattern patterns[] = {CLUSTER, SPREAD, VAST};
    for (size_t i = 0; i < COUNT(patterns); i++) {
        match_case again;
        arena_match(&again, op, (match_shape){200, 3000, 64, 2, patterns[i], false});
        assert_ptr_equal(again.args.index.data, c.args.index.data);
        arena_upload();
        assert_cuda(cudaGraphLaunch(ready, c.args.stream));
        assert_ok(kiln_synchronize(c.args.stream));
        mirror_match(op, &again.args);
        arena_verify(op->name);
    }
    assert_cuda(cudaGraphExecDestroy(ready));
    assert_cuda(cudaStreamDestroy(c.args.stream));
}

/* The pairs and the sets' counts are new at each replay. */
static void pairs_replay_on_new_counts(void **state)
{
    (void)state;
    for (const pair_op *op = pair_ops; op < pair_ops + PAIR_OPS; op++) {
        pair_args args = arena_pairs(op, (pair_shape){5, 300, 32, 6, SPREAD, false});
        args.workspace = dirty_workspace(op->workspace_size(args.sets, args.pairs));
        args.stream = new_stream(cudaStreamNonBlocking);
        assert_cuda(cudaStreamBeginCapture(args.stream, cudaStreamCaptureModeGlobal));
        assert_ok(op->run(&args));
        cudaGraphExec_t ready = end_capture(args.stream);
        for (int i = 0; i < 3; i++) {
            mirror_draw_pairs(&args);
            arena_upload();
            assert_cuda(cudaGraphLaunch(ready, args.stream));
            assert_ok(kiln_synchronize(args.stream));
            mirror_pairs(op, &args);
            arena_verify(op->name);
        }
        assert_cuda(cudaGraphExecDestroy(ready));
        assert_cuda(cudaStreamDestroy(args.stream));
    }
}

static void every_search_and_distance_replays(void **state)
{
    (void)state;
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    for (size_t n = 0; match_op_at(n); n++) {
        const match_op *op = match_op_at(n);
        match_case c;
        arena_match(&c, op, (match_shape){40, 700, 32, 3, SPREAD, true});
        c.args.workspace = dirty_workspace(op->workspace_size(&c.args));
        c.args.stream = stream;
        assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        assert_ok(op->run(&c.args));
        upload_and_replay(end_capture(stream), stream);
        mirror_match(op, &c.args);
        arena_verify(op->name);
    }
    assert_cuda(cudaStreamDestroy(stream));
}

/* CUDA keeps one error, so a failure replaces an earlier one. It must not erase it. */
static void a_failed_allocation_leaves_only_an_earlier_error(void **state)
{
    (void)state;
    kiln_mat m = {0};
    assert_refused(kiln_mat_alloc(&m, 1 << 25, 1 << 25, 1, KILN_INT), KILN_ARG_DST, KILN_NO_MEMORY);
    assert_cuda(cudaGetLastError());
    assert_int_equal(cudaSetDevice(-1), cudaErrorInvalidDevice);
    assert_refused(kiln_mat_alloc(&m, 1 << 25, 1 << 25, 1, KILN_INT), KILN_ARG_DST, KILN_NO_MEMORY);
    assert_int_not_equal(cudaGetLastError(), cudaSuccess);
}

TEST_GROUP(cmocka_unit_test(searches_replay_in_a_graph), cmocka_unit_test(graphs_replay_on_new_data),
           cmocka_unit_test(reductions_replay_on_new_data), cmocka_unit_test(own_functions_replay),
           cmocka_unit_test(reductions_keep_the_stream_in_order), cmocka_unit_test(calls_wait_for_earlier_work),
           cmocka_unit_test(a_long_chain_has_no_stale_read), cmocka_unit_test(pairs_replay_on_new_counts),
           cmocka_unit_test(every_search_and_distance_replays), cmocka_unit_test(an_earlier_error_is_left_alone),
           cmocka_unit_test(a_failed_launch_returns_its_error_and_leaves_none),
           cmocka_unit_test(a_failed_allocation_leaves_only_an_earlier_error))
