/* The host side of blurs on tensor cores. */
#ifndef KILN_IMPL_ENGINE_STENCIL_BANDED_LAUNCH_H
#define KILN_IMPL_ENGINE_STENCIL_BANDED_LAUNCH_H

#include "launch.h"

/* A row of the source's patch is an odd number of 32 bytes, and one of results an odd number of 16, so that the rows
 * which a warp takes together lie in different banks. */
KILN_IMPL_HOST int32_t kiln_impl_lay_out_banded(const kiln_impl_stencil_plan *plan, int32_t width)
{
    kiln_impl_banded_job *job = (kiln_impl_banded_job *)(void *)plan->job;
    kiln_impl_stencil_job *common = plan->job;
    const int32_t channels = (int32_t)common->src.channels.count.value;
    job->left = (int32_t)kiln_impl_round_up((int64_t)(common->window_width / 2) * channels, 8);
    job->groups = 1 + (int32_t)kiln_impl_divide_up(common->window_height - 1, KILN_IMPL_BAND_SIDE);
    job->products[0] = (int32_t)kiln_impl_divide_up(
        KILN_IMPL_BAND_SIDE + job->left + (common->window_width - 1) / 2 * channels, KILN_IMPL_BAND_DEPTH);
    job->products[1] = (job->groups + 1) / 2;
    common->width = width;
    common->margin = kiln_impl_whole_vectors(job->left);
    const int32_t used =
        common->margin - job->left + width - KILN_IMPL_BAND_SIDE + job->products[0] * KILN_IMPL_BAND_DEPTH;
    const int32_t pitch = (int32_t)(kiln_impl_divide_up(used, 32) | 1) * 32;
    common->vectors = kiln_impl_divisor_of(pitch / KILN_IMPL_VECTOR);
    common->results = pitch * (common->rows + (job->groups - 1) * KILN_IMPL_BAND_SIDE);
    common->results_pitch = width + KILN_IMPL_VECTOR;
    common->extra = common->results + common->rows * common->results_pitch;

    uint8_t *bands = (uint8_t *)job->bands;
    const int32_t across = KILN_IMPL_BAND_SIDE - 1 + job->left - common->window_width / 2 * channels;
    const int32_t down =
        (job->products[0] + 1) * KILN_IMPL_BAND_DEPTH + (1 + job->groups % 2) * KILN_IMPL_BAND_SIDE - 1;
    memset(job->bands, 0, sizeof job->bands);
    for (int n = 0; n < common->window_width; n++)
        bands[across + n * channels] = (uint8_t)plan->window->weights[0][n];
    for (int n = 0; n < common->window_height; n++)
        bands[down + n] = (uint8_t)plan->window->weights[1][n];
    return common->extra + 4 * (job->products[0] + job->products[1] + 2) * KILN_IMPL_BAND_DEPTH;
}

/* `kernels` are for one product down, for two and for more. Returns whether one of them took the call. */
KILN_IMPL_SHARED_HOST bool kiln_impl_try_banded(kiln_impl_call *call, kiln_impl_kernel *const *kernels,
                                                const kiln_impl_window_args *window, kiln_impl_filter f)
{
    const int products = (int)kiln_impl_divide_up(KILN_IMPL_BAND_SIDE + window->height - 1, KILN_IMPL_BAND_DEPTH);
    kiln_impl_banded_job job;
    kiln_impl_stencil_plan plan = kiln_impl_plan_stencil(
        kernels[kiln_impl_min_int(products, 3) - 1], &job.stencil, window, f, KILN_IMPL_BANDED_THREADS,
        KILN_IMPL_BANDED_WIDTH >> (products > 1), KILN_IMPL_BANDED_ROWS << (products > 1));
    plan.lay_out = kiln_impl_lay_out_banded;
    plan.least.width = KILN_IMPL_BANDED_THREADS / KILN_IMPL_WARP_SIZE * KILN_IMPL_BAND_SIDE / 2;
    plan.least.rows = KILN_IMPL_BAND_SIDE;
    plan.blocks = KILN_IMPL_BANDED_BLOCKS;
    job.inverse = (float)ldexp(1.0 / (window->width * window->height), 126);
    job.adaptive = window->adaptive;
    if (!kiln_impl_has_products(KILN_IMPL_UNSIGNED_BYTES, kiln_impl_device_facts(call).compiled_for) ||
        window->weights[0][window->width / 2] > UINT8_MAX || window->weights[1][window->height / 2] > UINT8_MAX ||
        !kiln_impl_stencil_fits(&plan, call->src))
        return false;
    (void)kiln_impl_launch_stencil(call, &plan, call->src, call->dst, &window->border);
    return true;
}

#endif
