/* The clock that both benchmarks use. docs/performance.md gives the method. */
#ifndef TIMING_H
#define TIMING_H

#include <cuda_runtime_api.h>

#include <kiln/kiln.h>

enum { MOST_SETS = 512, PAGE = 4096 };

KILN_IMPL_EXTERN void check_cuda(cudaError_t error);

/* The stream that is timed. */
KILN_IMPL_EXTERN cudaStream_t bench_stream(void);

KILN_IMPL_EXTERN size_t whole_pages(size_t bytes);

/* How many copies of operands of this size keep them out of L2. */
KILN_IMPL_EXTERN int sets_for(size_t bytes);

/* How many calls that move this many bytes take about a millisecond. */
KILN_IMPL_EXTERN int calls_for(size_t bytes);

KILN_IMPL_EXTERN double median(double *values, size_t count);

/* The median microseconds for a call, over batches of `calls` that follow a batch of warm-up without a gap. The calls
 * are numbered from 0. */
KILN_IMPL_EXTERN double time_batches(void (*call)(const void *context, int number), const void *context, int calls);

#endif
