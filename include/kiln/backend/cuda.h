/* The CUDA backend: kernels, threads and memory access. */
#ifndef KILN_IMPL_BACKEND_CUDA_H
#define KILN_IMPL_BACKEND_CUDA_H

#include <cuda_runtime_api.h>

#include "launch.h"

/* Defines a kernel whose threads each run the statements, in which `job` points at the kernel's argument. It keeps to
 * as few registers as let `blocks` of it share a multiprocessor; 0 leaves that to the compiler. Launchers name it as
 * name_entry, which also keeps nvcc's device pass from dropping it as unused. */
#define KILN_IMPL_KERNEL(name, threads, blocks, job_type, ...)                                    \
    static __global__ void __launch_bounds__(threads, KILN_IMPL_BLOCKS_THAT_FIT(threads, blocks)) \
        name(const __grid_constant__ job_type argument)                                           \
    {                                                                                             \
        KILN_IMPL_FOR_DEVICE(const job_type *job = &argument; __VA_ARGS__;)                       \
        (void)argument;                                                                           \
    }                                                                                             \
    static kiln_impl_kernel *const name##_entry KILN_IMPL_UNUSED = (kiln_impl_kernel *)name;

/* ptxas warns of more blocks than a multiprocessor has threads for. */
#define KILN_IMPL_BLOCKS_THAT_FIT(threads, blocks) \
    ((threads) * (blocks) > KILN_IMPL_RESIDENT_THREADS ? KILN_IMPL_RESIDENT_THREADS / (threads) : (blocks))
#define KILN_IMPL_RESIDENT_THREADS KILN_IMPL_THREADS_ON(KILN_IMPL_ARCHITECTURE)
#define KILN_IMPL_THREADS_ON(sm) ((sm) == 75 ? 1024 : (sm) % 10 == 0 && (sm) <= 100 ? 2048 : 1536)

/* The architecture that device code is being compiled for. */
#ifdef __CUDA_ARCH__
#define KILN_IMPL_ARCHITECTURE (__CUDA_ARCH__ / 10)
#else
#define KILN_IMPL_ARCHITECTURE 0
#endif

#if KILN_IMPL_ARCHITECTURE > 0 && KILN_IMPL_ARCHITECTURE < 72
#error "kiln needs a newer architecture: pass nvcc -arch=native, or -arch=sm_75 or later (CUDA 12 defaults to sm_52)"
#endif

/* Declares shared memory inside a function that a user's kernel calls. */
#define KILN_IMPL_BLOCK_STATIC static __shared__

#if KILN_IMPL_DEVICE_PASS
/* Waits for the kernel ahead in the stream. Every thread calls this before it reads, writes or returns. It may
 * prefetch sooner, since L2 is coherent. */
KILN_IMPL_DEVICE void kiln_impl_await_stream(void)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* Lets the next kernel's blocks start and wait, once all of this one's have come here or ended. It pays for tiny
 * kernels and for stencils. Others lose up to 20%, where the waiting blocks take the place of working ones. */
KILN_IMPL_DEVICE void kiln_impl_launch_dependents(void)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* Fails the launch, from a kernel whose work isn't compiled for this architecture. */
KILN_IMPL_DEVICE void kiln_impl_trap(void)
{
    __trap();
}

KILN_IMPL_DEVICE uint32_t kiln_impl_thread(void)
{
    return threadIdx.x;
}

/* The same, but opaque to the compiler. What was computed from an earlier read then needn't stay in registers. */
KILN_IMPL_DEVICE uint32_t kiln_impl_thread_opaque(void)
{
    uint32_t thread;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
    return thread;
}

/* The same for an address, and for a word. */
KILN_IMPL_DEVICE uintptr_t kiln_impl_address_opaque(uintptr_t value)
{
    asm volatile("" : "+l"(value));
    return value;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_word_opaque(uint32_t value)
{
    asm volatile("" : "+r"(value));
    return value;
}

/* The thread's number in a user's block, which may have three dimensions. */
KILN_IMPL_DEVICE uint32_t kiln_impl_flat_thread(void)
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_block(void)
{
    return blockIdx.x;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_block_y(void)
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

/* The same from a multiple of 16 bytes on, which lets the compiler join accesses through typed pointers. */
KILN_IMPL_DEVICE char *kiln_impl_aligned_shared(int32_t offset)
{
    return (char *)__builtin_assume_aligned(kiln_impl_shared() + offset, 16);
}

KILN_IMPL_DEVICE void kiln_impl_sync_block(void)
{
    __syncthreads();
}

/* The low word of high:low, shifted right by bits % 32. */
KILN_IMPL_DEVICE uint32_t kiln_impl_funnel_shift(uint32_t low, uint32_t high, uint32_t bits)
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

/* Relaxed atomic accesses of 4 or 8 bytes, for data that running blocks share. They bypass L1. */
KILN_IMPL_DEVICE void kiln_impl_load_relaxed(uint32_t *w, const char *from, int bytes)
{
    if (bytes == 8)
        asm volatile("{.reg .b64 both; ld.relaxed.gpu.global.b64 both, [%2]; mov.b64 {%0, %1}, both;}"
                     : "=r"(w[0]), "=r"(w[1])
                     : "l"(from));
    else
        asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(w[0]) : "l"(from));
}

KILN_IMPL_DEVICE void kiln_impl_store_relaxed(char *to, const uint32_t *w, int bytes)
{
    if (bytes == 8)
        asm volatile("{.reg .b64 both; mov.b64 both, {%1, %2}; st.relaxed.gpu.global.b64 [%0], both;}" ::"l"(to),
                     "r"(w[0]), "r"(w[1]));
    else
        asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(to), "r"(w[0]));
}

/* Orders a thread's relaxed accesses before it with those after, for all blocks. */
KILN_IMPL_DEVICE void kiln_impl_fence(void)
{
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
}

/* The body of a spin loop that waits for an earlier block. The trip to L2 is pause enough. */
KILN_IMPL_DEVICE void kiln_impl_keep_waiting(void)
{
}

/* Asks for a cache line in L2, which every kernel sees alike. */
KILN_IMPL_DEVICE void kiln_impl_prefetch(const char *at)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(at));
}

/* The same for half a line, which is the least that memory reads. A warp's lanes do this one at a time. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_half(const char *at)
{
#if KILN_IMPL_ARCHITECTURE >= 90
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], 16;" ::"l"((uintptr_t)at & ~(uintptr_t)15));
#else
    kiln_impl_prefetch(at);
#endif
}

/* Adds to a word in global memory, and returns what it held. */
KILN_IMPL_DEVICE uint32_t kiln_impl_fetch_add(char *at, uint32_t amount)
{
    return atomicAdd((unsigned *)at, amount);
}

/* Adds to a double in global memory. Whole numbers give the same sum in any order. */
KILN_IMPL_DEVICE void kiln_impl_add_double(char *at, double amount)
{
    asm volatile("red.global.add.f64 [%0], %1;" ::"l"(at), "d"(amount) : "memory");
}

/* Adds to a word in shared memory, and returns what it was. */
KILN_IMPL_DEVICE uint32_t kiln_impl_add_shared(char *at, uint32_t amount)
{
    return atomicAdd((unsigned *)at, amount);
}

/* Like kiln_impl_load, through an ordinary pointer, such as one that a user's kernel passes. */
KILN_IMPL_DEVICE void kiln_impl_load_plain(uint32_t *w, const char *from, int bytes)
{
    if (bytes == 16) {
        const uint4 four = *(const uint4 *)from;
        w[0] = four.x;
        w[1] = four.y;
        w[2] = four.z;
        w[3] = four.w;
    } else if (bytes == 8) {
        const uint2 pair = *(const uint2 *)from;
        w[0] = pair.x;
        w[1] = pair.y;
    } else {
        w[0] = bytes == 4 ? *(const uint32_t *)from : bytes == 2 ? *(const uint16_t *)from : *(const uint8_t *)from;
    }
}

KILN_IMPL_DEVICE void kiln_impl_load_shared(uint32_t *w, const char *from, int bytes)
{
    kiln_impl_load_plain(w, from, bytes);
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

/* Starts to copy 4 or 16 aligned bytes from global to shared memory, for kiln_impl_await_copies() to finish. */
KILN_IMPL_DEVICE void kiln_impl_start_copy(char *to, const char *from, int bytes)
{
#if KILN_IMPL_ARCHITECTURE >= 80
    const uint32_t place = (uint32_t)__cvta_generic_to_shared(to);
    if (bytes == 16)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(place), "l"(from) : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(place), "l"(from) : "memory");
#else
    uint32_t w[4];
    kiln_impl_load(w, from, bytes);
    kiln_impl_store_shared(to, w, bytes);
#endif
}

/* Waits for this thread's copies. */
KILN_IMPL_DEVICE void kiln_impl_await_copies(void)
{
#if KILN_IMPL_ARCHITECTURE >= 80
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}
#endif

#endif
