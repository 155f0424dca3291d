/* The CUDA backend's host side: learns what the kernels were compiled for, and launches them. */
#ifndef KILN_IMPL_BACKEND_CUDA_LAUNCH_H
#define KILN_IMPL_BACKEND_CUDA_LAUNCH_H

#include "cuda.h"

/* The host must know which branches on __CUDA_ARCH__ a running kernel holds. Neither the device nor ptxVersion says: an
 * H100 runs sm_75 code too, and under -rdc or -dlto ptxVersion describes the link. A file that is compiled for one
 * architecture knows it from __CUDA_ARCH_LIST__. Any other gets an empty kernel, which the linker and the driver pick
 * along with the file's others, and whose launch bound is its architecture. */
#define KILN_IMPL_SECOND_LISTED(...) KILN_IMPL_SECOND_OF(__VA_ARGS__, 0, 0)
#define KILN_IMPL_SECOND_OF(first, second, ...) second
#if defined(__CUDA_ARCH_LIST__) && KILN_IMPL_SECOND_LISTED(__CUDA_ARCH_LIST__) == 0
#define KILN_IMPL_ONLY_ARCHITECTURE (__CUDA_ARCH_LIST__ / 10)
#else
static __global__ void __launch_bounds__(KILN_IMPL_ARCHITECTURE) kiln_impl_architecture_probe(void)
{
}

static kiln_impl_kernel *const kiln_impl_probe KILN_IMPL_UNUSED = kiln_impl_architecture_probe;
#endif

#if KILN_IMPL_HOST_PASS
#include "cuda_calls.h"

KILN_IMPL_HOST cudaError_t kiln_impl_find_architecture(int *architecture)
{
#ifdef KILN_IMPL_ONLY_ARCHITECTURE
    *architecture = KILN_IMPL_ONLY_ARCHITECTURE;
    return cudaSuccess;
#else
    struct cudaFuncAttributes probe;
    const cudaError_t error = cudaFuncGetAttributes(&probe, (const void *)kiln_impl_probe);
    *architecture = error == cudaSuccess ? probe.maxThreadsPerBlock : 0;
    return error;
#endif
}

KILN_IMPL_HOST cudaError_t kiln_impl_find_facts(int device, kiln_impl_facts *facts)
{
    int architecture = 0, major = 0, multiprocessors = 0, shared = 0, driver = 0;
    cudaError_t error = kiln_impl_find_architecture(&architecture);
    error = error ? error : cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    error = error ? error : cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    error = error ? error : cudaDeviceGetAttribute(&shared, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device);
    error = error ? error : cudaDriverGetVersion(&driver);
    facts->compiled_for = (uint8_t)architecture;
    facts->runs_on = (uint8_t)(10 * major);
    facts->shared_kb = (uint8_t)(shared < 255 * 1024 ? shared / 1024 : 255);
    facts->multiprocessors = (uint32_t)multiprocessors;
#ifndef KILN_NO_DEPENDENT_LAUNCH
    /* kiln_impl_await_stream() is compiled in from sm_90, and drivers capture such launches from CUDA 12.3. */
    facts->dependent_launch = architecture >= 90 && driver >= 12030;
#endif
    return error;
}

KILN_IMPL_HOST cudaError_t kiln_impl_recall_facts(kiln_impl_facts *facts)
{
    enum { cached_devices = 64 };
    static uint64_t cache[cached_devices];
    KILN_IMPL_ASSERT(sizeof *facts == sizeof *cache, "the facts are cached as one word")
    int device = 0;
    cudaError_t error = cudaGetDevice(&device);
    const bool cached = error == cudaSuccess && device < cached_devices;
    uint64_t word = cached ? KILN_IMPL_PEEK(uint64_t, &cache[device]) : 0;
    memcpy(facts, &word, sizeof word);
    if (error != cudaSuccess || word)
        return error;
    error = kiln_impl_find_facts(device, facts);
    memcpy(&word, facts, sizeof word);
    if (cached && error == cudaSuccess)
        KILN_IMPL_POKE(uint64_t, &cache[device], word);
    return error;
}

/* These two return a cudaError_t. */
KILN_IMPL_HOST int kiln_impl_ask(kiln_impl_facts *facts)
{
    const bool pending = kiln_impl_error_pending();
    return kiln_impl_take_error(pending, kiln_impl_recall_facts(facts));
}

KILN_IMPL_HOST int kiln_impl_enqueue(const kiln_impl_launch *launch)
{
    const bool pending = kiln_impl_error_pending();
    const void *kernel = (const void *)launch->kernel;
    kiln_impl_facts facts;
    cudaError_t error = kiln_impl_recall_facts(&facts);
    if (!error && launch->shared_bytes > KILN_IMPL_USUAL_SHARED)
        error = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, KILN_IMPL_MOST_SHARED);

    cudaLaunchAttribute dependent;
    dependent.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    dependent.val.programmaticStreamSerializationAllowed = 1;

    cudaLaunchConfig_t config;
    config.gridDim.x = launch->blocks;
    config.gridDim.y = launch->blocks_y;
    config.blockDim.x = launch->threads;
    config.gridDim.z = config.blockDim.y = config.blockDim.z = 1;
    config.dynamicSmemBytes = launch->shared_bytes;
    config.stream = launch->stream;
    config.attrs = &dependent;
    config.numAttrs = facts.dependent_launch;
    void *argument = launch->job;
    return kiln_impl_take_error(pending, error ? error : cudaLaunchKernelExC(&config, kernel, &argument));
}
#endif

#endif
