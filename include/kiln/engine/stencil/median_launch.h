/* The host side of medians. */
#ifndef KILN_IMPL_ENGINE_STENCIL_MEDIAN_LAUNCH_H
#define KILN_IMPL_ENGINE_STENCIL_MEDIAN_LAUNCH_H

#include "launch.h"

KILN_IMPL_HOST int32_t kiln_impl_lay_out_counting(const kiln_impl_stencil_plan *plan, int32_t width)
{
    return kiln_impl_lay_out_patches(plan, width) + 256 * 2 * KILN_IMPL_COUNTING_THREADS;
}

/* `kernels` are for side 3, for 5 and 7, and for more. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_median(kiln_impl_call *call, kiln_impl_kernel *const *kernels,
                                                          const kiln_impl_window_args *window, kiln_type type)
{
    const kiln_impl_filter f = kiln_impl_filter_of(KILN_IMPL_LEAST, type, type);
    if (!kiln_impl_check_stencil(call, window, f))
        return call->status;
    kiln_impl_stencil_job job;
    kiln_impl_stencil_plan plan =
        kiln_impl_plan_stencil(kernels[0], &job, window, f, KILN_IMPL_WALK_THREADS,
                               kiln_impl_elements_in_words(KILN_IMPL_WALK_WIDTH, type), KILN_IMPL_WALK_ROWS);
    if (window->width > 7) {
        plan = kiln_impl_plan_stencil(kernels[2], &job, window, f, KILN_IMPL_COUNTING_THREADS,
                                      KILN_IMPL_COUNTING_THREADS, KILN_IMPL_COUNTING_ROWS);
        plan.lay_out = kiln_impl_lay_out_counting;
    } else if (window->width > 3) {
        plan = kiln_impl_plan_stencil(kernels[1], &job, window, f, KILN_IMPL_NETWORK_THREADS,
                                      KILN_IMPL_NETWORK_THREADS << kiln_impl_is_narrow(type), KILN_IMPL_NETWORK_ROWS);
    }
    return kiln_impl_launch_stencil(call, &plan, call->src, call->dst, &window->border);
}

#endif
