/* The CUDA backend: launches, thread and warp primitives, and global memory access. */
#ifndef KILN_IMPL_BACKEND_CUDA_H
#define KILN_IMPL_BACKEND_CUDA_H

#include <cuda_runtime_api.h>

#include "launch.h"

/* Defines a kernel whose threads each run `call`, in which `job` points at the kernel's argument. */
#define KILN_IMPL_KERNEL(name, threads, job_type, call)                                               \
    static __global__ void __launch_bounds__(threads) name(const __grid_constant__ job_type argument) \
    {                                                                                                 \
        const job_type *job = &argument;                                                              \
        call;                                                                                         \
    }

enum { KILN_IMPL_NOT_ASKED, KILN_IMPL_PLAIN_LAUNCH, KILN_IMPL_DEPENDENT_LAUNCH };

/* Threads that race for a cache entry all store the same byte, so relaxed access is enough. */
#if defined(__GNUC__) || defined(__clang__)
#define KILN_IMPL_PEEK(byte) __atomic_load_n(byte, __ATOMIC_RELAXED)
#define KILN_IMPL_POKE(byte, value) __atomic_store_n(byte, value, __ATOMIC_RELAXED)
#else
#define KILN_IMPL_PEEK(byte) (*(volatile unsigned char *)(byte))
#define KILN_IMPL_POKE(byte, value) (*(volatile unsigned char *)(byte) = (value))
#endif

/* A kernel may start before the one ahead of it ends only if kiln_impl_await_stream() was compiled into it. That
 * depends on the PTX that this device runs, not on the device: sm_75 PTX runs on an H100 too. Graphs take such
 * launches from CUDA 12.3. */
KILN_IMPL_HOST cudaError_t kiln_impl_launch_mode(kiln_impl_kernel *kernel, unsigned char *mode)
{
    int device = 0;
    cudaError_t error = cudaGetDevice(&device);
    if (error != cudaSuccess)
        return error;
    const bool cached = device < KILN_IMPL_CACHED_DEVICES;
    *mode = cached ? KILN_IMPL_PEEK(&kernel->facts[device]) : (unsigned char)KILN_IMPL_NOT_ASKED;
    if (*mode != KILN_IMPL_NOT_ASKED)
        return cudaSuccess;

    struct cudaFuncAttributes compiled;
    error = cudaFuncGetAttributes(&compiled, (const void *)kernel->entry);
    if (error != cudaSuccess)
        return error;
    *mode = compiled.ptxVersion >= 90 && CUDART_VERSION >= 12030 ? KILN_IMPL_DEPENDENT_LAUNCH : KILN_IMPL_PLAIN_LAUNCH;
    if (cached)
        KILN_IMPL_POKE(&kernel->facts[device], *mode);
    return cudaSuccess;
}

/* Returns this launch's own cudaError_t, and leaves an earlier call's error for its owner to collect. */
KILN_IMPL_HOST int kiln_impl_enqueue(const kiln_impl_launch *launch)
{
    unsigned char mode = KILN_IMPL_NOT_ASKED;
    const cudaError_t error = kiln_impl_launch_mode(launch->kernel, &mode);
    if (error != cudaSuccess)
        return (int)error;

    cudaLaunchAttribute dependent;
    dependent.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    dependent.val.programmaticStreamSerializationAllowed = 1;

    cudaLaunchConfig_t config;
    config.gridDim.x = launch->blocks;
    config.gridDim.y = launch->images;
    config.blockDim.x = launch->threads;
    config.gridDim.z = config.blockDim.y = config.blockDim.z = 1;
    config.dynamicSmemBytes = launch->shared_bytes;
    config.stream = launch->stream;
    config.attrs = &dependent;
    config.numAttrs = mode == KILN_IMPL_DEPENDENT_LAUNCH;
    void *argument = launch->job;
    return (int)cudaLaunchKernelExC(&config, (const void *)launch->kernel->entry, &argument);
}

/* Waits for the kernel ahead in the stream. Every thread calls this before it touches global memory or returns.
 *
 * No kernel lets the next one in early with launch_dependents: that gains about 1% on most frames, and loses up to 20%
 * where the waiting blocks take the place of working ones. */
KILN_IMPL_DEVICE void kiln_impl_await_stream(void)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

KILN_IMPL_DEVICE uint32_t kiln_impl_thread(void)
{
    return threadIdx.x;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_block(void)
{
    return blockIdx.x;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_image(void)
{
    return blockIdx.y;
}

/* The block's shared memory. It is 16-byte aligned, being the kernel's only shared memory; an alignment attribute
 * would also move the shared memory of the user's kernels in the same file. */
KILN_IMPL_DEVICE char *kiln_impl_shared(void)
{
    extern __shared__ char kiln_impl_shared_memory[];
    return kiln_impl_shared_memory;
}

KILN_IMPL_DEVICE void kiln_impl_sync_block(void)
{
    __syncthreads();
}

/* The warp operations need all 32 threads. */
KILN_IMPL_DEVICE void kiln_impl_sync_warp(void)
{
    __syncwarp();
}

KILN_IMPL_DEVICE bool kiln_impl_warp_any(bool vote)
{
    return __any_sync(0xFFFFFFFFU, vote);
}

/* The low word of high:low, shifted right by bits % 32. */
KILN_IMPL_DEVICE uint32_t kiln_impl_funnel(uint32_t low, uint32_t high, uint32_t bits)
{
    return __funnelshift_r(low, high, bits);
}

/* Loads 1, 2, 4, 8 or 16 aligned bytes, zero-extended to whole words. PTX keeps the compiler from choosing the
 * read-only path, which could serve data from before kiln_impl_await_stream(). */
KILN_IMPL_DEVICE void kiln_impl_load(uint32_t *w, const char *from, int bytes)
{
    if (bytes == 16)
        asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
                     : "l"(from));
    else if (bytes == 8)
        asm volatile("ld.global.v2.u32 {%0, %1}, [%2];" : "=r"(w[0]), "=r"(w[1]) : "l"(from));
    else if (bytes == 4)
        asm volatile("ld.global.u32 %0, [%1];" : "=r"(w[0]) : "l"(from));
    else if (bytes == 2)
        asm volatile("ld.global.u16 %0, [%1];" : "=r"(w[0]) : "l"(from));
    else
        asm volatile("ld.global.u8 %0, [%1];" : "=r"(w[0]) : "l"(from));
}

KILN_IMPL_DEVICE void kiln_impl_store(char *to, const uint32_t *w, int bytes)
{
    if (bytes == 16)
        asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3]));
    else if (bytes == 8)
        asm volatile("st.global.v2.u32 [%0], {%1, %2};" ::"l"(to), "r"(w[0]), "r"(w[1]));
    else if (bytes == 4)
        asm volatile("st.global.u32 [%0], %1;" ::"l"(to), "r"(w[0]));
    else if (bytes == 2)
        asm volatile("st.global.u16 [%0], %1;" ::"l"(to), "r"(w[0]));
    else
        asm volatile("st.global.u8 [%0], %1;" ::"l"(to), "r"(w[0]));
}

/* Asks for a sector in L2, which every kernel sees alike. */
KILN_IMPL_DEVICE void kiln_impl_prefetch(const char *at)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(at));
}

/* Like kiln_impl_load, in shared memory and for up to 8 bytes. */
KILN_IMPL_DEVICE void kiln_impl_load_shared(uint32_t *w, const char *from, int bytes)
{
    if (bytes == 8) {
        const uint2 pair = *(const uint2 *)from;
        w[0] = pair.x;
        w[1] = pair.y;
    } else {
        w[0] = bytes == 4 ? *(const uint32_t *)from : bytes == 2 ? *(const uint16_t *)from : *(const uint8_t *)from;
    }
}

KILN_IMPL_DEVICE void kiln_impl_store_shared(char *to, const uint32_t *w, int bytes)
{
    if (bytes == 16)
        *(uint4 *)to = make_uint4(w[0], w[1], w[2], w[3]);
    else if (bytes == 8)
        *(uint2 *)to = make_uint2(w[0], w[1]);
    else if (bytes == 4)
        *(uint32_t *)to = w[0];
    else if (bytes == 2)
        *(uint16_t *)to = (uint16_t)w[0];
    else
        *(uint8_t *)to = (uint8_t)w[0];
}

#endif
