/* The host side of filters with any weights, and of derivatives. */
#ifndef KILN_IMPL_ENGINE_STENCIL_GENERAL_LAUNCH_H
#define KILN_IMPL_ENGINE_STENCIL_GENERAL_LAUNCH_H

#include "launch.h"

/* A copy of the weights follows the results. */
KILN_IMPL_HOST int32_t kiln_impl_lay_out_general(const kiln_impl_stencil_plan *plan, int32_t width)
{
    const int32_t count = (plan->second ? 2 : 1) * plan->window->width * plan->window->height + KILN_IMPL_TAP_GROUP;
    return kiln_impl_lay_out_patches(plan, width) + count * kiln_impl_sum_bytes(plan->filter);
}

/* Stores destination d's weights, column by column. */
KILN_IMPL_HOST void kiln_impl_put_columns(kiln_impl_call *call, kiln_impl_general_job *job, uint32_t *weights,
                                          const kiln_impl_window_args *window, int d, kiln_impl_filter f)
{
    for (int x = 0; x < window->width; x++) {
        for (int y = 0; y < window->height; y++) {
            const double weight = window->weights[d][y * window->width + x];
            kiln_impl_put_weight(call, &job->stencil, weights, (d * window->width + x) * window->height + y, weight, f);
            if (weight != 0) {
                job->bases[d][0] = (uint8_t)x;
                job->bases[d][1] = (uint8_t)y;
            }
        }
    }
}

/* `weights` follows the job, and holds `capacity` of them. `three` is null, or a kernel for 3x3 bytes. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_general(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                           kiln_impl_kernel *three, kiln_impl_general_job *job,
                                                           uint32_t *weights, int capacity,
                                                           const kiln_impl_window_args *window, kiln_impl_filter f)
{
    const int area = call->status ? 0 : window->width * window->height;
    kiln_impl_refuse_if(call, area * call->destinations > capacity, KILN_ARG_WINDOW, KILN_BAD_SIDE);
    job->stencil.zeros = false;
    for (int d = 0; !call->status && d < call->destinations; d++)
        kiln_impl_put_columns(call, job, weights, window, d, f);
    if (!kiln_impl_check_stencil(call, window, f))
        return call->status;
    kiln_impl_stencil_plan plan = three && window->width == 3
                                      ? kiln_impl_plan_stencil(three, &job->stencil, window, f, KILN_IMPL_WALK_THREADS,
                                                               4 * KILN_IMPL_WALK_WIDTH, KILN_IMPL_DERIVATIVE_ROWS)
                                      : kiln_impl_plan_stencil(kernel, &job->stencil, window, f,
                                                               KILN_IMPL_GENERAL_THREADS, KILN_IMPL_GENERAL_WIDTH,
                                                               kiln_type_size(f.from) == 1 ? KILN_IMPL_GENERAL_BYTE_ROWS
                                                                                           : KILN_IMPL_GENERAL_ROWS);
    plan.second = call->destinations == 2 ? &job->second : NULL;
    if (plan.kernel == kernel) {
        plan.lay_out = kiln_impl_lay_out_general;
        plan.least.rows = KILN_IMPL_LONG_RUN;
        plan.spare_rows = (int32_t)kiln_impl_round_up(window->height, KILN_IMPL_TAP_GROUP) - window->height;
    }
    return kiln_impl_launch_stencil(call, &plan, call->src, call->dst, &window->border);
}

#endif
