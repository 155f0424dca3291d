/* Launches kernels for a call that has passed its checks. A failure becomes the call's status. */
#ifndef KILN_IMPL_CORE_LAUNCH_H
#define KILN_IMPL_CORE_LAUNCH_H

#include "../backend/backend.h"
#include "check.h"

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_kernel(kiln_impl_call *call, kiln_impl_kernel *kernel, void *job,
                                                          int64_t blocks, uint32_t blocks_y, uint32_t threads,
                                                          uint32_t shared_bytes)
{
    const kiln_impl_launch launch = {kernel,       job,          (uint32_t)blocks, blocks_y,     threads,
                                     shared_bytes, call->stream, call->regions,    call->checked};
    return call->status = call->status ? call->status : kiln_impl_from_cuda(kiln_impl_enqueue(&launch));
}

/* After a failure the facts are those of a card with one multiprocessor, so that planning can go on harmlessly. */
KILN_IMPL_HOST kiln_impl_facts kiln_impl_device_facts(kiln_impl_call *call)
{
    const kiln_impl_facts unknown = {0, 0, false, 64, 1};
    kiln_impl_facts facts;
    call->status = call->status ? call->status : kiln_impl_from_cuda(kiln_impl_ask(&facts));
    return call->status ? unknown : facts;
}

#endif
