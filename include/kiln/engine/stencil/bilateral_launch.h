/* The host side of the bilateral filter. */
#ifndef KILN_IMPL_ENGINE_STENCIL_BILATERAL_LAUNCH_H
#define KILN_IMPL_ENGINE_STENCIL_BILATERAL_LAUNCH_H

#include "launch.h"

/* The width is in pixels. Bytes have a table of weights. */
KILN_IMPL_HOST int32_t kiln_impl_lay_out_bilateral(const kiln_impl_stencil_plan *plan, int32_t width)
{
    const int32_t channels = (int32_t)plan->job->src.channels.count.value;
    return kiln_impl_lay_out_patches(plan, width * channels) +
           (kiln_type_size(plan->filter.from) == 1 ? 4 * 256 * channels : 0);
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_bilateral(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                             const kiln_impl_window_args *window, kiln_type type)
{
    const kiln_impl_filter f = kiln_impl_filter_of(KILN_IMPL_PRODUCTS, type, type);
    const bool some = kiln_impl_check_stencil(call, window, f);
    kiln_impl_refuse_if(call, call->src[0].mat.channels > 4, KILN_ARG_SRC, KILN_TOO_MANY_CHANNELS);
    if (call->status || !some)
        return call->status;
    const int radius = window->width / 2;
    kiln_impl_bilateral_job job;
    kiln_impl_stencil_plan plan = kiln_impl_plan_stencil(kernel, &job.stencil, window, f, KILN_IMPL_BILATERAL_THREADS,
                                                         KILN_IMPL_BILATERAL_WIDTH, KILN_IMPL_BILATERAL_ROWS);
    plan.lay_out = kiln_impl_lay_out_bilateral;
    plan.least.rows = KILN_IMPL_BILATERAL_RUN;
    plan.start = KILN_IMPL_AT_PIXELS;
    job.scale = (float)fmin(0.8493218002880191 / window->sigma_color, (double)FLT_MAX); /* the root of log2(e) / 2 */
    for (int n = 0; n <= radius; n++) {
        const double distance = n / window->sigma_space;
        job.spatial[n] = distance < 10 ? (float)exp(-distance * distance / 2) : 0;
        job.reach[n] = (uint8_t)sqrt(radius * radius - n * n);
    }
    return kiln_impl_launch_stencil(call, &plan, call->src, call->dst, &window->border);
}

#endif
