#include "npp_peer.h"

NppStreamContext context_for(cudaStream_t stream)
{
    static NppStreamContext context;
    if (context.hStream != stream) {
        struct cudaDeviceProp card;
        check_cuda(cudaGetDevice(&context.nCudaDeviceId));
        check_cuda(cudaGetDeviceProperties(&card, context.nCudaDeviceId));
        check_cuda(cudaStreamGetFlags(stream, &context.nStreamFlags));
        context.hStream = stream;
        context.nMultiProcessorCount = card.multiProcessorCount;
        context.nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor;
        context.nMaxThreadsPerBlock = card.maxThreadsPerBlock;
        context.nSharedMemPerBlock = card.sharedMemPerBlock;
        context.nCudaDevAttrComputeCapabilityMajor = card.major;
        context.nCudaDevAttrComputeCapabilityMinor = card.minor;
    }
    return context;
}
