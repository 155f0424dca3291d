/* Finds what moves in a sequence of frames, and draws it on the last. The detector is captured once in a CUDA graph,
 * which is replayed for each frame. */
#include <stdio.h>

#include "detector.h"
#include "device.h"

const char program[] = "motion";

typedef struct {
    detector detector;
    kiln_mat before, now; /* with room for alpha */
    kiln_mat chroma, canvas;
    kiln_stream stream;
    struct CUgraphExec_st *graph;
    int32_t box[4];
} video;

#ifdef KILN_HOST /* which has no graphs, and makes the calls each time */
#define capture(v) (void)(v)
#define replay(v) check(detect_motion(&(v)->detector, NULL))
#else
static void check_cuda(cudaError_t error)
{
    if (error == cudaSuccess)
        return;
    (void)fprintf(stderr, "%s: %s\n", program, cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}

static void capture(video *v)
{
    cudaGraph_t graph = NULL;
    check_cuda(cudaStreamCreate(&v->stream));
    check_cuda(cudaStreamBeginCapture(v->stream, cudaStreamCaptureModeGlobal));
    check(detect_motion(&v->detector, v->stream));
    check_cuda(cudaStreamEndCapture(v->stream, &graph));
    check_cuda(cudaGraphInstantiateWithFlags(&v->graph, graph, 0));
    check_cuda(cudaGraphDestroy(graph));
}

static void replay(const video *v)
{
    check_cuda(cudaGraphLaunch(v->graph, v->stream));
}
#endif

/* A 3x3 opening or closing needs no workspace, so the two reductions set its size. */
static void prepare(video *v, int64_t rows, int64_t cols)
{
    detector *d = &v->detector;
    kiln_mat *bytes[] = {&d->luma, &d->blurred, &d->opened, &d->mask, NULL};
    for (kiln_mat **m = bytes; *m; m++)
        **m = on_device(rows, cols, 1, KILN_UCHAR);
    d->background = on_device(rows, cols, 1, KILN_FLOAT);
    d->box = on_device(1, 1, 4, KILN_INT);
    d->count = on_device(1, 1, 1, KILN_DOUBLE);
    d->workspace =
        new_workspace(kiln_bounding_box_uchar_workspace_size(d->mask) + count_motion_workspace_size(d->mask));
    v->before = on_device(rows, cols, 4, KILN_UCHAR);
    v->now = on_device(rows, cols, 4, KILN_UCHAR);
    v->chroma = on_device((rows + 1) / 2, (cols + 1) / 2, 2, KILN_UCHAR);
    v->canvas = on_device(rows, cols, 3, KILN_UCHAR);
    capture(v);
}

/* Stands in for a video decoder, which would leave NV12 on the device. */
static void decode(const video *v, kiln_mat picture, kiln_mat *rgb)
{
    rgb->channels = picture.channels;
    check(kiln_upload(picture, *rgb, v->stream));
    check(kiln_rgb_to_nv12_uchar(*rgb, KILN_BT601_FULL, v->detector.luma, v->chroma, v->stream));
}

/* The first pair's first frame starts the background. */
static void take_pair(video *v, const kiln_mat *pair, int number)
{
    const detector *d = &v->detector;
    double count = 0;
    if (number == 1)
        prepare(v, pair[0].rows, pair[0].cols);
    decode(v, pair[0], &v->before);
    if (number == 1) {
        check(blur_frame(d, v->stream));
        check(kiln_convert_uchar_float(d->blurred, d->background, v->stream));
    }
    decode(v, pair[1], &v->now);
    replay(v);
    fetch(d->count, &count, v->stream);
    fetch(d->box, v->box, v->stream);
    printf("frame %d: %.0f pixels move, within %d x %d at %d,%d\n", number, count, v->box[2], v->box[3], v->box[0],
           v->box[1]);
}

/* The box is drawn in green, just outside what it holds. */
static void draw(const video *v, const char *path)
{
    const int x = v->box[0], y = v->box[1], width = v->box[2], height = v->box[3];
    const kiln_rect sides[] = {
        {x - 1, y, 1, height}, {x + width, y, 1, height}, {x, y - 1, width, 1}, {x, y + height, width, 1}};
    check(mark_motion(v->detector.luma, v->detector.mask, v->canvas, v->stream));
    for (const kiln_rect *s = sides; s < sides + 4; s++)
        if (s->x >= 0 && s->x < v->canvas.cols && s->y >= 0 && s->y < v->canvas.rows)
            check(kiln_set_uchar(kiln_scalar_of(0, 255, 0, 0), kiln_mat_roi(v->canvas, s->x, s->y, s->width, s->height),
                                 v->stream));
    save(v->canvas, path, v->stream);
}

/* Counts the last two frames' plain differences in some columns, with one fused call. */
static void count_changes(const video *v, const char *name, int64_t x, int64_t width)
{
    const detector *d = &v->detector;
    const kiln_mat region = d->opened;
    double count = 0;
    check(kiln_set_uchar(kiln_scalar_all(0), region, v->stream));
    check(kiln_set_uchar(kiln_scalar_all(255), kiln_mat_roi(region, x, 0, width, region.rows), v->stream));
    check(count_motion(v->before, v->now, (motion){LIMIT}, d->count, region, d->workspace, v->stream));
    fetch(d->count, &count, v->stream);
    printf("  %s: %.0f\n", name, count);
}

int main(int argc, char **argv)
{
    static video v;
    if (argc != 2 && argc < 4) {
        (void)fprintf(stderr, "usage: %s OUTPUT.png [FRAME FRAME...]\n", argv[0]);
        return EXIT_USAGE;
    }
    require_gpu();
    printf("backend: %s\n", kiln_backend_name());
    for (int number = 1; number == 1 || number + 2 < argc; number++) {
        kiln_mat pair[2];
        const bool ready = argc > 2 ? read_pair(pair, argv + number + 1, 8) : draw_pair(pair);
        if (ready)
            take_pair(&v, pair, number);
        free(pair[0].data);
        free(pair[1].data);
        if (!ready)
            return EXIT_FAILURE;
    }
    printf("elements that changed by more than %d between the last two\n", LIMIT);
    count_changes(&v, "whole frame", 0, v.now.cols);
    count_changes(&v, "left half", 0, v.now.cols / 2);
    count_changes(&v, "right half", v.now.cols / 2, v.now.cols - v.now.cols / 2);
    draw(&v, argv[1]);
    return EXIT_SUCCESS;
}
