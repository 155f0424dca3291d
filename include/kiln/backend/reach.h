/* Whether kernels can reach an address. Only CUDA under KILN_CHECK_POINTERS asks, since that costs driver calls. */
#ifndef KILN_IMPL_BACKEND_REACH_H
#define KILN_IMPL_BACKEND_REACH_H

#include "compiler.h"

#if KILN_IMPL_CUDA && defined(KILN_CHECK_POINTERS)
/* If CUDA itself fails, the launch is left to report that. */
KILN_IMPL_HOST bool kiln_impl_can_reach(uintptr_t address)
{
    struct cudaPointerAttributes memory;
    int device = 0, pageable = 0;
    if (cudaPointerGetAttributes(&memory, (const void *)address) != cudaSuccess ||
        cudaGetDevice(&device) != cudaSuccess)
        return true;
    if (memory.type != cudaMemoryTypeUnregistered)
        return (uintptr_t)memory.devicePointer == address;
    return cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, device) != cudaSuccess || pageable;
}
#else
KILN_IMPL_HOST bool kiln_impl_can_reach(uintptr_t address)
{
    (void)address;
    return true;
}
#endif

#endif
