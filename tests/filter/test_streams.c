/* What only a GPU shows: streams, kernels that start before the one ahead ends, graphs, and images past 2^32 bytes. */
#include "filters.h"
#include "user_stencils.h"

/* The caller's weights are overwritten as soon as each call returns. */
static void streams_keep_their_own_weights(void **state)
{
    enum { calls = 1000, side = 5 };
    const kiln_border border = kiln_border_of(KILN_BORDER_REPLICATE);
    cudaStream_t streams[2];
    (void)state;
    arena_reset();
    const kiln_batch ones = scattered_batch(1, 8, 40, 1, KILN_FLOAT),
                     results = scattered_batch((int64_t)2 * calls, 8, 40, 1, KILN_FLOAT);
    mirror_fill(ones.first, 1);
    arena_upload();
    for (int s = 0; s < 2; s++)
        assert_cuda(cudaStreamCreate(&streams[s]));
    for (int n = 0; n < 2 * calls; n++) {
        const kiln_batch dst = kiln_batch_of(kiln_batch_at(results, n), 1, 0);
        double weights[side * side] = {n}, down[side] = {0, 0, 0, 1};
        assert_ok(n % 4 < 2 ? kiln_filter_batched_float(ones, weights, side, side, border, dst, streams[n % 2])
                            : kiln_filter_separable_batched_float(ones, weights, side, down, side, border, dst,
                                                                  streams[n % 2]));
        mirror_fill(dst.first, n);
    }
    for (int s = 0; s < 2; s++)
        assert_cuda(cudaStreamDestroy(streams[s]));
    assert_cuda(cudaDeviceSynchronize());
    arena_verify("each call's own weights");
}

/* Every filter of bytes in turn. Each reads what the one before wrote, and overwrites what that one read. */
static void enqueue_chain(const kiln_batch *images, kiln_workspace workspace, cudaStream_t stream, bool waiting)
{
    static const char *const names[] = {"median", "gaussian",       "erode",     "filter",
                                        "open",   "dilate_element", "bilateral", "box"};
    static const double weights[25] = {0.5, -0.25, 0, 0, 0, 0, 0.75};
    static const uint8_t set[25] = {1, 0, 1};
    for (size_t n = 0; n < 3 * COUNT(names); n++) {
        const int side = n < COUNT(names) ? 3 : n < 2 * COUNT(names) || n % 2 ? 5 : 19;
        const filter_args a = {.src = images[n % 2],
                               .dst = images[1 - n % 2],
                               .width = side,
                               .height = side,
                               .sigma_x = 9,
                               .sigma_y = 2,
                               .weights = weights,
                               .element = set,
                               .workspace = workspace,
                               .stream = stream};
        assert_ok(find_filter(names[n % COUNT(names)], KILN_UCHAR)->launch(&a));
        if (waiting)
            assert_cuda(cudaStreamSynchronize(stream));
        assert_ok(hash_bytes(a.dst.first, a.border, images[2].first, stream));
        assert_ok(kiln_gaussian_uchar(images[2].first, 1, 3, 0, 0, a.border, a.dst.first, stream));
    }
}

static void a_chain_needs_no_waiting(void **state)
{
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    kiln_batch images[3];
    (void)state;
    arena_reset();
    for (int n = 0; n < 3; n++)
        images[n] = kiln_batch_of(arena_view(720, 1280, 1, KILN_UCHAR, 0, n), 1, 0);
    const kiln_workspace workspace = dirty_workspace(kiln_open_uchar_workspace_size(images[0].first, 19, 19));
    assert_cuda(cudaStreamCreate(&stream));
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    enqueue_chain(images, workspace, stream, false);
    assert_cuda(cudaStreamEndCapture(stream, &graph));
    assert_cuda(cudaGraphInstantiate(&replay, graph, 0));
    for (int way = 0; way < 2; way++) {
        arena_upload();
        way ? assert_cuda(cudaGraphLaunch(replay, stream)) : enqueue_chain(images, workspace, stream, false);
        const kiln_mat hurried = device_copy_of(images[0].first);
        arena_upload();
        enqueue_chain(images, workspace, stream, true);
        for (int64_t k = 0; k < hurried.rows * hurried.cols; k++)
            mirror_set(images[0].first, k / hurried.cols, k % hurried.cols, ((const uint8_t *)hurried.data)[k]);
        mirror_adopt(images[1].first);
        mirror_adopt(images[2].first);
        arena_verify("steps that wait for each other");
    }
    assert_cuda(cudaGraphExecDestroy(replay));
    assert_cuda(cudaGraphDestroy(graph));
    assert_cuda(cudaStreamDestroy(stream));
}

/* A small image is the last corner of a huge one, past 2^32 bytes. Away from its other two edges, the results agree. */
static void images_past_four_gigabytes(void **state)
{
    enum { side = 66000, corner = 64, kept = 40 };
    const kiln_border border = kiln_border_of(KILN_BORDER_REFLECT);
    kiln_mat huge = kiln_mat_none();
    (void)state;
    if (kiln_mat_alloc(&huge, (int64_t)2 * side, side, 1, KILN_UCHAR))
        skip();
    const kiln_mat src = kiln_mat_roi(huge, 0, 0, side, side), dst = kiln_mat_roi(huge, 0, side, side, side);
    for (int n = 0; n < 4; n++) {
        arena_reset();
        const kiln_mat seed = random_image(corner, corner, 1, KILN_UCHAR),
                       expected = scattered_view(corner, corner, 1, KILN_UCHAR);
        const kiln_mat part = kiln_mat_roi(expected, corner - kept, corner - kept, kept, kept), host = mirror_of(seed);
        const kiln_workspace none = {NULL, 0};
        arena_upload();
        assert_ok(kiln_upload(host, kiln_mat_roi(src, side - corner, side - corner, corner, corner), NULL));
        for (int k = 0; k < 2; k++) {
            const kiln_mat from = k ? src : seed, to = k ? dst : expected;
            assert_ok(n < 2    ? kiln_gaussian_uchar(from, 1 + 8 * n, 9, 0, 0, border, to, NULL)
                      : n == 2 ? kiln_open_uchar(from, 3, 3, to, none, NULL)
                               : hash_bytes(from, border, to, NULL));
        }
        mirror_adopt(expected);
        assert_ok(kiln_download(kiln_mat_roi(dst, side - kept, side - kept, kept, kept), mirror_of(part), NULL));
        arena_verify("the end of a huge image");
    }
    assert_ok(kiln_mat_free(&huge));
}

TEST_GROUP(cmocka_unit_test(streams_keep_their_own_weights), cmocka_unit_test(a_chain_needs_no_waiting),
           cmocka_unit_test(images_past_four_gigabytes))
