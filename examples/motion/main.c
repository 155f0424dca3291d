/* Counts the elements that changed between two frames, inside a region. The call is captured once in a CUDA graph,
 * which is then replayed on whatever the frames and the mask hold. */
#include <stdio.h>

#include <kiln/memory.h>

#include "motion.h"
#include "picture.h"

enum { EXIT_USAGE = 2, EXIT_NO_GPU = 77, LIMIT = 25 };

const char program[] = "motion";

typedef struct {
    kiln_mat before, now, region, count, scratch;
    kiln_stream stream;
    struct CUgraphExec_st *graph;
} detector;

static void check(kiln_status status)
{
    if (status == KILN_OK)
        return;
    (void)fprintf(stderr, "%s: %s (status %d)\n", program, kiln_status_string(status), status);
    exit(EXIT_FAILURE);
}

static void enqueue(const detector *d)
{
    const kiln_workspace workspace = {d->scratch.data, (size_t)d->scratch.cols};
    check(count_motion(d->before, d->now, (motion){LIMIT}, d->count, d->region, workspace, d->stream));
}

#ifdef KILN_HOST /* which has no graphs, and makes the call each time */
#define capture(d) (void)(d)
#define replay enqueue
#define release(d) (void)(d)
#else
static void check_cuda(cudaError_t error, int code)
{
    if (error == cudaSuccess)
        return;
    (void)fprintf(stderr, "%s: %s%s\n", program, code == EXIT_NO_GPU ? "no usable GPU: " : "",
                  cudaGetErrorString(error));
    exit(code);
}

static void capture(detector *d)
{
    cudaGraph_t graph = NULL;
    check_cuda(cudaStreamCreate(&d->stream), EXIT_FAILURE);
    check_cuda(cudaStreamBeginCapture(d->stream, cudaStreamCaptureModeGlobal), EXIT_FAILURE);
    enqueue(d);
    check_cuda(cudaStreamEndCapture(d->stream, &graph), EXIT_FAILURE);
    check_cuda(cudaGraphInstantiateWithFlags(&d->graph, graph, 0), EXIT_FAILURE);
    check_cuda(cudaGraphDestroy(graph), EXIT_FAILURE);
}

static void replay(const detector *d)
{
    check_cuda(cudaGraphLaunch(d->graph, d->stream), EXIT_FAILURE);
}

static void release(const detector *d)
{
    check_cuda(cudaGraphExecDestroy(d->graph), EXIT_FAILURE);
    check_cuda(cudaStreamDestroy(d->stream), EXIT_FAILURE);
}
#endif

/* Selects these columns, and replays the count. */
static void report(const detector *d, const char *name, int64_t x, int64_t width)
{
    double count = 0;
    check(kiln_set_uchar(kiln_scalar_all(0), d->region, d->stream));
    check(kiln_set_uchar(kiln_scalar_all(255), kiln_mat_roi(d->region, x, 0, width, d->region.rows), d->stream));
    replay(d);
    check(kiln_download(d->count, kiln_mat_wrap(&count, 1, 1, 1, KILN_DOUBLE, 0), d->stream));
    check(kiln_synchronize(d->stream));
    printf("  %s: %.0f\n", name, count);
}

static void detect(kiln_mat before, kiln_mat now)
{
    detector d = {0};
    check(kiln_mat_alloc(&d.before, now.rows, now.cols, now.channels, KILN_UCHAR));
    check(kiln_mat_alloc(&d.now, now.rows, now.cols, now.channels, KILN_UCHAR));
    check(kiln_mat_alloc(&d.region, now.rows, now.cols, 1, KILN_UCHAR));
    check(kiln_mat_alloc(&d.count, 1, 1, 1, KILN_DOUBLE));
    check(kiln_mat_alloc(&d.scratch, 1, (int64_t)count_motion_workspace_size(now), 1, KILN_UCHAR));
    capture(&d);

    printf("backend: %s\nelements that changed by more than %d\n", kiln_backend_name(), LIMIT);
    check(kiln_upload(before, d.before, d.stream));
    check(kiln_upload(now, d.now, d.stream));
    report(&d, "whole frame", 0, now.cols);
    report(&d, "left half", 0, now.cols / 2);
    report(&d, "right half", now.cols / 2, now.cols - now.cols / 2);

    release(&d);
    kiln_mat *all[] = {&d.before, &d.now, &d.region, &d.count, &d.scratch, NULL};
    for (kiln_mat **m = all; *m; m++)
        check(kiln_mat_free(*m));
}

int main(int argc, char **argv)
{
    kiln_mat frames[2];
    if (argc != 1 && argc != 3) {
        (void)fprintf(stderr, "usage: %s [BEFORE NOW]\n", argv[0]);
        return EXIT_USAGE;
    }
#ifndef KILN_HOST
    check_cuda(cudaGetDeviceCount(&(int){0}), EXIT_NO_GPU);
#endif
    const bool ready = argc == 3 ? read_pair(frames, argv + 1, 8) : draw_pair(frames);
    if (ready)
        detect(frames[0], frames[1]);
    free(frames[0].data);
    free(frames[1].data);
    return ready ? EXIT_SUCCESS : EXIT_FAILURE;
}
