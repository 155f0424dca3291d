/* The host side of separable filters. */
#ifndef KILN_IMPL_ENGINE_STENCIL_SEPARABLE_LAUNCH_H
#define KILN_IMPL_ENGINE_STENCIL_SEPARABLE_LAUNCH_H

#include "banded_launch.h"

/* A row of runs with some more elements, in which the next row's runs go on through the banks. */
KILN_IMPL_HOST int32_t kiln_impl_banked_row(int32_t elements, int32_t more)
{
    return elements + (int32_t)kiln_impl_round_up(more, KILN_IMPL_WARP_SIZE);
}

/* Only an adaptive threshold has a patch of the source. A tile gives up the width of a narrow halo, so that the pass
 * down has whole rounds of work for its threads. */
KILN_IMPL_HOST int32_t kiln_impl_lay_out_separable(const kiln_impl_stencil_plan *plan, int32_t width)
{
    kiln_impl_separable_job *job = (kiln_impl_separable_job *)(void *)plan->job;
    kiln_impl_stencil_job *common = plan->job;
    const int32_t channels = (int32_t)common->src.channels.count.value, halo = (common->window_width - 1) * channels;
    const int32_t run = kiln_impl_run_across(plan->filter) * channels,
                  planes = plan->filter.kind == KILN_IMPL_DEVIATION ? 3 : 1;
    const int32_t sector = KILN_IMPL_SECTOR / (int32_t)kiln_type_size(plan->filter.to);
    const int32_t narrow = width - (int32_t)kiln_impl_round_up(halo, kiln_impl_min_int(sector, KILN_IMPL_VECTOR));
    common->width = 4 * narrow >= 3 * width ? narrow : width;
    const int32_t runs = (int32_t)kiln_impl_divide_up(common->width, run);
    (void)kiln_impl_place_patches(plan, 0, 0, job->adaptive.used ? common->rows : 0);
    common->results_pitch =
        kiln_impl_whole_vectors(kiln_impl_banked_row(runs * run, run) * (int32_t)kiln_type_size(plan->filter.to));
    job->loaded = kiln_impl_divisor_of(common->width == narrow ? width : width + halo);
    job->runs = kiln_impl_divisor_of((int64_t)runs * channels);
    job->sums = common->results + common->rows * common->results_pitch + KILN_IMPL_VECTOR;
    job->sums_pitch =
        kiln_impl_banked_row(runs * run, halo + KILN_IMPL_TAP_GROUP * channels) * kiln_impl_sum_bytes(plan->filter);
    common->extra = kiln_impl_whole_vectors(job->sums + planes * common->rows * job->sums_pitch);
    return common->extra + 4 * (common->rows + common->window_height + KILN_IMPL_TAP_GROUP);
}

KILN_IMPL_SHARED_HOST kiln_impl_stencil_plan kiln_impl_plan_separable(kiln_impl_kernel *kernel,
                                                                      kiln_impl_separable_job *job,
                                                                      const kiln_impl_window_args *window,
                                                                      kiln_impl_filter f, int channels)
{
    int32_t width = KILN_IMPL_SEPARABLE_WIDTH;
    while (width < 2 * window->width * kiln_impl_min_int(channels, 4))
        width *= 2;
    kiln_impl_stencil_plan plan = kiln_impl_plan_stencil(kernel, &job->stencil, window, f, KILN_IMPL_SEPARABLE_THREADS,
                                                         width, kiln_impl_run_down(f));
    plan.lay_out = kiln_impl_lay_out_separable;
    plan.least.width = 64;
    plan.least.rows = plan.wanted.rows;
    job->stencil.zeros = false;
    job->adaptive = window->adaptive;
    job->area = kiln_impl_divisor_of((int64_t)window->width * window->height);
    job->inverses[0] = 1.0 / window->width;
    job->inverses[1] = 1.0 / window->height;
    return plan;
}

/* `banded` is null, or the kernels for kiln_impl_try_banded(). */
KILN_IMPL_HOST kiln_status kiln_impl_launch_separable(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                      kiln_impl_kernel *const *banded,
                                                      const kiln_impl_window_args *window, kiln_impl_filter f)
{
    if (!kiln_impl_check_stencil(call, window, f) || (banded && kiln_impl_try_banded(call, banded, window, f)))
        return call->status;
    kiln_impl_separable_job job;
    const kiln_impl_stencil_plan plan = kiln_impl_plan_separable(kernel, &job, window, f, call->src[0].mat.channels);
    for (int n = 0; n < window->width; n++)
        kiln_impl_put_weight(call, &job.stencil, job.weights[0], n, window->weights[0][n], f);
    for (int n = 0; n < window->height; n++)
        kiln_impl_put_weight(call, &job.stencil, job.weights[1], n, window->weights[1][n], f);
    return kiln_impl_launch_stencil(call, &plan, call->src, call->dst, &window->border);
}

#endif
