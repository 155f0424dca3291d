/* Whether kernels on the current device can reach some memory. */
#ifndef KILN_IMPL_BACKEND_REACH_H
#define KILN_IMPL_BACKEND_REACH_H

#include "compiler.h"

typedef enum { KILN_IMPL_IN_REACH, KILN_IMPL_OUT_OF_REACH, KILN_IMPL_NO_DRIVER } kiln_impl_reachability;

#if KILN_IMPL_CUDA && KILN_IMPL_HOST_PASS
#include "cuda_calls.h"

/* The driver's cuPointerGetAttributes. Unlike the runtime's, it gives the allocation's bounds, so one call usually
 * covers both ends of a view. The runtime finds it, and nothing more is linked. */
typedef int kiln_impl_pointer_query(unsigned count, int *attributes, void **values, unsigned long long address);

/* Null without a working driver. */
KILN_IMPL_HOST kiln_impl_pointer_query *kiln_impl_find_pointer_query(void)
{
    static void *cache;
    void *found = KILN_IMPL_PEEK(void *, &cache);
    if (!found) {
        const char *name = "cuPointerGetAttributes";
        const bool pending = kiln_impl_error_pending();
#if CUDART_VERSION >= 12050
        const cudaError_t error = cudaGetDriverEntryPointByVersion(name, &found, 12000, cudaEnableDefault, NULL);
#else
        const cudaError_t error = cudaGetDriverEntryPoint(name, &found, cudaEnableDefault, NULL);
#endif
        found = kiln_impl_take_error(pending, error) ? NULL : found;
        KILN_IMPL_POKE(void *, &cache, found);
    }
    return (kiln_impl_pointer_query *)found;
}

typedef struct {
    unsigned memory_type;         /* 0 if the driver has no memory at the address */
    unsigned long long on_device; /* the address by which the current device reaches it, or 0 */
    unsigned long long start;     /* of its allocation */
    size_t bytes;                 /* in its allocation */
} kiln_impl_pointer;

KILN_IMPL_HOST kiln_impl_pointer kiln_impl_describe_pointer(kiln_impl_pointer_query *query, uintptr_t address)
{
    enum { memory_type = 2, device_pointer = 3, range_start = 11, range_size = 12 }; /* CUpointer_attribute */
    int attributes[] = {memory_type, device_pointer, range_start, range_size};
    kiln_impl_pointer pointer = {0, 0, 0, 0};
    void *values[] = {&pointer.memory_type, &pointer.on_device, &pointer.start, &pointer.bytes};
    (void)query(4, attributes, values, address);
    return pointer;
}

/* Whether a graph could fill the byte at this address. Nothing is run. */
KILN_IMPL_HOST cudaError_t kiln_impl_try_memset_node(uintptr_t address)
{
    const struct cudaMemsetParams one_byte = {(void *)address, 0, 0, 1, 1, 1};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaError_t error = cudaGraphCreate(&graph, 0);
    if (error)
        return error;
    error = cudaGraphAddMemsetNode(&node, graph, NULL, 0, &one_byte);
    (void)cudaGraphDestroy(graph);
    return error;
}

/* For an address that the driver gave no device pointer for. That happens to all memory in a thread that has no context
 * yet, and to a cudaMallocAsync in a capture, which is mapped only when the graph is launched. Trying a node gives the
 * thread its context, and tells a graph's allocations from host memory. */
KILN_IMPL_HOST kiln_impl_reachability kiln_impl_look_closer(kiln_impl_pointer_query *query, uintptr_t address)
{
    const bool pending = kiln_impl_error_pending();
    int device = 0, pageable = 0;
    cudaError_t error = cudaGetDevice(&device);
    error = error ? error : cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, device);
    const bool ordinary = pageable && !kiln_impl_describe_pointer(query, address).memory_type;
    if (!error && !ordinary)
        error = kiln_impl_try_memset_node(address);
    (void)kiln_impl_take_error(pending, error);
    const kiln_impl_pointer pointer = kiln_impl_describe_pointer(query, address);
    if (pointer.memory_type)
        return pointer.on_device == address ? KILN_IMPL_IN_REACH : KILN_IMPL_OUT_OF_REACH;
    return !error ? KILN_IMPL_IN_REACH : error == cudaErrorInvalidValue ? KILN_IMPL_OUT_OF_REACH : KILN_IMPL_NO_DRIVER;
}

/* Tries the first and the last byte. */
KILN_IMPL_SHARED_HOST kiln_impl_reachability kiln_impl_find_reach(uintptr_t first, uintptr_t last)
{
    kiln_impl_pointer_query *query = kiln_impl_find_pointer_query();
    if (!query)
        return KILN_IMPL_NO_DRIVER;
    for (uintptr_t address = first;; address = last) {
        const kiln_impl_pointer pointer = kiln_impl_describe_pointer(query, address);
        const bool mapped = pointer.on_device == address;
        const kiln_impl_reachability found = mapped ? KILN_IMPL_IN_REACH : kiln_impl_look_closer(query, address);
        if (found != KILN_IMPL_IN_REACH || address == last || (mapped && last - pointer.start < pointer.bytes))
            return found;
    }
}
#else
/* The host backend reaches everything, and a plain C file leaves the question to the launcher. */
KILN_IMPL_HOST kiln_impl_reachability kiln_impl_find_reach(uintptr_t first, uintptr_t last)
{
    (void)first, (void)last;
    return KILN_IMPL_IN_REACH;
}
#endif

#endif
