/* Allocation, copies and waiting, for either backend. Each function returns a cudaError_t. */
#ifndef KILN_IMPL_BACKEND_MEMORY_H
#define KILN_IMPL_BACKEND_MEMORY_H

#include "compiler.h"

enum { KILN_IMPL_EXHAUSTED = 2 }; /* cudaErrorMemoryAllocation */
struct CUstream_st;

#ifdef KILN_HOST
#include <stdlib.h>

#define KILN_IMPL_BACKEND_NAME "host"

KILN_IMPL_HOST int kiln_impl_allocate(void **data, size_t bytes)
{
    *data = malloc(bytes);
    return *data ? 0 : (int)KILN_IMPL_EXHAUSTED;
}

KILN_IMPL_HOST int kiln_impl_release(void *data)
{
    free(data);
    return 0;
}

KILN_IMPL_HOST int kiln_impl_copy_rows(void *to, size_t to_step, const void *from, size_t from_step, size_t row_bytes,
                                       size_t rows, struct CUstream_st *stream)
{
    (void)stream;
    for (size_t y = 0; y < rows; y++) /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): refused before */
        memcpy((char *)to + y * to_step, (const char *)from + y * from_step, row_bytes);
    return 0;
}

KILN_IMPL_HOST int kiln_impl_wait(struct CUstream_st *stream)
{
    (void)stream;
    return 0;
}

#else
#include "cuda_calls.h"

#define KILN_IMPL_BACKEND_NAME "CUDA"

KILN_IMPL_HOST int kiln_impl_allocate(void **data, size_t bytes)
{
    const bool pending = kiln_impl_error_pending();
    return kiln_impl_take_error(pending, cudaMalloc(data, bytes));
}

KILN_IMPL_HOST int kiln_impl_release(void *data)
{
    const bool pending = kiln_impl_error_pending();
    return kiln_impl_take_error(pending, cudaFree(data));
}

KILN_IMPL_HOST int kiln_impl_copy_rows(void *to, size_t to_step, const void *from, size_t from_step, size_t row_bytes,
                                       size_t rows, struct CUstream_st *stream)
{
    const bool pending = kiln_impl_error_pending();
    if (rows > 1 && to_step <= INT32_MAX && from_step <= INT32_MAX) /* the largest pitch that CUDA promises to take */
        return kiln_impl_take_error(
            pending, cudaMemcpy2DAsync(to, to_step, from, from_step, row_bytes, rows, cudaMemcpyDefault, stream));
    cudaError_t error = cudaSuccess;
    for (size_t y = 0; y < rows && error == cudaSuccess; y++)
        error = cudaMemcpyAsync((char *)to + y * to_step, (const char *)from + y * from_step, row_bytes,
                                cudaMemcpyDefault, stream);
    return kiln_impl_take_error(pending, error);
}

KILN_IMPL_HOST int kiln_impl_wait(struct CUstream_st *stream)
{
    const bool pending = kiln_impl_error_pending();
    return kiln_impl_take_error(pending, cudaStreamSynchronize(stream));
}

#endif

#endif
