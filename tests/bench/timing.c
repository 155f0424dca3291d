#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 7 };

/* Calls rotate through this many bytes, ten times an H100's L2. */
#define ROTATION ((size_t)512 << 20)

void check_cuda(cudaError_t error)
{
    if (error == cudaSuccess)
        return;
    (void)fprintf(stderr, "kiln-bench: %s\n", cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}

cudaStream_t bench_stream(void)
{
    static cudaStream_t stream;
    if (!stream) /* NPP doesn't wait for a blocking stream's earlier work when an ROI is unaligned */
        check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

size_t whole_pages(size_t bytes)
{
    return (bytes + PAGE - 1) / PAGE * PAGE;
}

int sets_for(size_t bytes)
{
    return (int)fmin(ceil((double)ROTATION / (double)bytes), MOST_SETS);
}

int calls_for(size_t bytes)
{
    return (int)fmin(fmax(3e9 / (double)bytes, 3), 200);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

double time_batches(void (*call)(const void *context, int number), const void *context, int calls)
{
    static cudaEvent_t events[BATCHES + 1];
    for (int batch = 0, n = 0; batch <= BATCHES; batch++) {
        if (!events[batch])
            check_cuda(cudaEventCreate(&events[batch]));
        for (int i = 0; i < calls; i++)
            call(context, n++);
        check_cuda(cudaEventRecord(events[batch], bench_stream()));
    }
    check_cuda(cudaStreamSynchronize(bench_stream()));
    double times[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
        float ms = 0;
        check_cuda(cudaEventElapsedTime(&ms, events[batch], events[batch + 1]));
        times[batch] = 1000.0 * ms / calls;
    }
    return median(times, BATCHES);
}
