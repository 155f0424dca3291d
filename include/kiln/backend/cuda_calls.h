/* What all host code that calls the CUDA runtime shares. */
#ifndef KILN_IMPL_BACKEND_CUDA_CALLS_H
#define KILN_IMPL_BACKEND_CUDA_CALLS_H

#include <cuda_runtime_api.h>

#include "compiler.h"

/* For caches of up to eight bytes. Threads that race for one all store the same value, so relaxed access is enough. */
#if defined(__GNUC__) || defined(__clang__)
#define KILN_IMPL_PEEK(type, cache) __atomic_load_n(cache, __ATOMIC_RELAXED)
#define KILN_IMPL_POKE(type, cache, value) __atomic_store_n(cache, value, __ATOMIC_RELAXED)
#else
#define KILN_IMPL_PEEK(type, cache) (*(type volatile *)(cache))
#define KILN_IMPL_POKE(type, cache, value) (*(type volatile *)(cache) = (value))
#endif

/* The runtime keeps one error for each thread's cudaGetLastError(), and any call that fails replaces it. Ask this
 * before calls that may fail, and pass the answer to kiln_impl_take_error() with their result. */
KILN_IMPL_HOST bool kiln_impl_error_pending(void)
{
    return cudaPeekAtLastError() != cudaSuccess;
}

/* Returns the error, and clears it from the runtime, unless it has replaced one that the user has yet to collect. */
KILN_IMPL_HOST int kiln_impl_take_error(bool pending, cudaError_t error)
{
    if (error != cudaSuccess && !pending)
        (void)cudaGetLastError();
    return (int)error;
}

#endif
