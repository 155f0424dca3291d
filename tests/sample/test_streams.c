/* What only a GPU shows: kernels that start before the one ahead ends, graphs, and images past 2^32 bytes. */
#include "images.h"
#include "sample_stamps.h"

typedef struct {
    kiln_mat y, uv, a, b, small, transform, boxes, count;
    kiln_batch tensor;
} pipeline;

/* Each step reads what the one before wrote, and overwrites what that one read. */
static void enqueue(const pipeline *p, cudaStream_t stream, bool waiting)
{
    const kiln_border border = kiln_border_of(KILN_BORDER_REFLECT);
    const kiln_tensor_format format = kiln_tensor_format_of(KILN_RGB, kiln_scalar_all(0), kiln_scalar_all(255), 114);
    const kiln_frame frame = kiln_frame_of(KILN_BGR, p->a);
    for (int step = 0; step < 7; step++) {
        assert_ok(step == 0   ? kiln_nv12_to_bgr_uchar(p->y, p->uv, KILN_BT709, p->a, stream)
                  : step == 1 ? kiln_resize_linear_antialiased_uchar(p->a, p->small, stream)
                  : step == 2 ? kiln_resize_linear_uchar(p->small, p->a, stream)
                  : step == 3 ? kiln_warp_affine_linear_uchar(p->a, kiln_transform_rotation(500, 300, 170, 1), border,
                                                              p->b, stream)
                  : step == 4 ? kiln_warp_affine_linear_batched_uchar(kiln_batch_of(p->b, 1, 0), p->transform, border,
                                                                      kiln_batch_of(p->a, 1, 0), stream)
                  : step == 5 ? kiln_bgr_to_gray_uchar(p->a, p->y, stream)
                              : kiln_boxes_to_tensor_linear_half(&frame, 1, p->boxes, p->count, KILN_LETTERBOX, format,
                                                                 p->tensor, stream));
        if (waiting)
            assert_cuda(cudaStreamSynchronize(stream));
    }
}

static void a_graph_follows_its_boxes(void **state)
{
    enum { rounds = 3 };
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    (void)state;
    arena_reset();
    const pipeline p = {scattered_view(720, 1280, 1, KILN_UCHAR), scattered_view(360, 640, 2, KILN_UCHAR),
                        scattered_view(720, 1280, 3, KILN_UCHAR), scattered_view(720, 1280, 3, KILN_UCHAR),
                        scattered_view(500, 900, 3, KILN_UCHAR),  ARENA_ROW(KILN_DOUBLE, 1, -1, 0.1, 1200, 0, -1, 700),
                        scattered_view(2, 4, 1, KILN_FLOAT),      ARENA_ROW(KILN_INT, 1, 0),
                        scattered_batch(6, 64, 64, 1, KILN_HALF)};
    assert_cuda(cudaStreamCreate(&stream));
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    enqueue(&p, stream, false);
    assert_cuda(cudaStreamEndCapture(stream, &graph));
    assert_cuda(cudaGraphInstantiate(&replay, graph, 0));
    for (int n = 0; n < 6; n++) {
        const kiln_mat written[] = {p.y, p.a, p.b, p.small};
        for (int k = 0; k < 8; k++)
            mirror_set(p.boxes, k / 4, k % 4, k % 4 < 2 ? random_below(400) - 50 : 500 + random_below(900));
        mirror_set(p.count, 0, 0, 2 - n % 3);
        arena_upload();
        for (int round = 0; round < rounds; round++)
            n < 3 ? assert_cuda(cudaGraphLaunch(replay, stream)) : enqueue(&p, stream, false);
        arena_download();
        arena_upload();
        for (size_t i = 0; i < COUNT(written) + 6; i++) {
            const kiln_mat view =
                i < COUNT(written) ? written[i] : kiln_batch_at(p.tensor, (int64_t)(i - COUNT(written)));
            const kiln_mat from = downloaded(view), to = mirror_of(view);
            for (int64_t y = 0; y < view.rows; y++)
                memcpy(kiln_mat_at(&to, 0, y), kiln_mat_at(&from, 0, y),
                       (size_t)(view.cols * view.channels) * size_of(view.type));
        }
        for (int round = 0; round < rounds; round++)
            enqueue(&p, stream, true);
        arena_verify("steps that wait for each other");
    }
    assert_cuda(cudaGraphExecDestroy(replay));
    assert_cuda(cudaGraphDestroy(graph));
    assert_cuda(cudaStreamDestroy(stream));
}

/* Only the last rows, which start past 2^32 bytes, aren't zero. */
static void images_past_four_gigabytes(void **state)
{
    enum { side = 66000, last = 200, gray = 200 };
    const kiln_border zero = kiln_border_of(KILN_BORDER_CONSTANT);
    const kiln_tensor_format plain = kiln_tensor_format_of(KILN_GRAY, kiln_scalar_all(0), kiln_scalar_all(1), 0);
    kiln_mat huge = kiln_mat_none();
    (void)state;
    if (kiln_mat_alloc(&huge, side, side, 1, KILN_UCHAR))
        skip();
    arena_reset();
    const kiln_mat seed = scattered_view(side / last, 1, 1, KILN_UCHAR),
                   column = scattered_view(side / last, 3, 1, KILN_UCHAR);
    const kiln_mat corner = scattered_view(40, 70, 1, KILN_UCHAR), crop = scattered_view(9, 9, 1, KILN_UCHAR);
    kiln_frame frame = kiln_frame_of(KILN_GRAY, huge);
    frame.crop = kiln_rect_of(side - 50, side - 50, 50, 50);
    frame.place = kiln_rect_of(0, 0, 9, 9);
    mirror_fill(seed, 0);
    mirror_set(seed, seed.rows - 1, 0, gray);
    arena_upload();
    assert_ok(kiln_resize_nearest_centered_uchar(seed, huge, NULL));
    assert_ok(kiln_resize_area_uchar(huge, column, NULL));
    assert_ok(kiln_warp_affine_linear_uchar(huge, kiln_transform_affine(1, 0, 80.5 - side, 0, 1, 50.5 - side), zero,
                                            corner, NULL));
    assert_ok(kiln_to_tensor_linear_uchar(&frame, 1, plain, kiln_batch_of(crop, 1, 0), NULL));
    mirror_fill(column, 0);
    mirror_fill(kiln_mat_roi(column, 0, column.rows - 1, 3, 1), gray);
    mirror_fill(corner, gray);
    mirror_fill(crop, gray);
    arena_verify("the end of a huge image");
    assert_ok(kiln_mat_free(&huge));
}

TEST_GROUP(cmocka_unit_test(a_graph_follows_its_boxes), cmocka_unit_test(images_past_four_gigabytes))
