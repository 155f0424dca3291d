/* The host side of filters that weigh their taps. */
#ifndef KILN_IMPL_ENGINE_STENCIL_LINEAR_LAUNCH_H
#define KILN_IMPL_ENGINE_STENCIL_LINEAR_LAUNCH_H

#include <float.h>

#include "launch.h"

/* Stores weight n in the sum type, which must hold it. Zero has no sign, so that a kernel can test its bits. */
KILN_IMPL_SHARED_HOST void kiln_impl_put_weight(kiln_impl_call *call, kiln_impl_stencil_job *job, uint32_t *words,
                                                int n, double weight, kiln_impl_filter f)
{
    const kiln_type type = kiln_impl_sum_type(f);
    const size_t size = kiln_type_size(type);
    kiln_impl_refuse_if(call, !(fabs(weight) <= (type == KILN_FLOAT ? (double)FLT_MAX : DBL_MAX)), KILN_ARG_WINDOW,
                        KILN_BAD_VALUE);
    uint64_t bits = call->status ? 0 : kiln_impl_element_bits(f.kind == KILN_IMPL_BLUR ? weight / 2 : weight, type);
    bits = type != KILN_INT && bits == kiln_impl_order_flip(type) ? 0 : bits;
    job->zeros = job->zeros || !bits;
    memcpy((char *)words + (size_t)n * size, &bits, size);
}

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
    const int32_t narrow = width - (int32_t)kiln_impl_round_up(halo, kiln_impl_max_int(sector, 4));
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

/* A copy of the weights follows the results. */
KILN_IMPL_HOST int32_t kiln_impl_lay_out_general(const kiln_impl_stencil_plan *plan, int32_t width)
{
    const int32_t count = (plan->second ? 2 : 1) * plan->window->width * plan->window->height + KILN_IMPL_TAP_GROUP;
    return kiln_impl_lay_out_patches(plan, width) + count * kiln_impl_sum_bytes(plan->filter);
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
    memset(job->bases, 0, sizeof job->bases);
    for (int n = 0; !call->status && n < area * call->destinations; n++) {
        const int d = n / area, x = n % area / window->height, y = n % window->height;
        const double weight = window->weights[d][y * window->width + x];
        kiln_impl_put_weight(call, &job->stencil, weights, n, weight, f);
        if (weight != 0) {
            job->bases[d][0] = (uint8_t)x;
            job->bases[d][1] = (uint8_t)y;
        }
    }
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

/* The width is in pixels. */
KILN_IMPL_HOST int32_t kiln_impl_lay_out_pyramid(const kiln_impl_stencil_plan *plan, int32_t width)
{
    kiln_impl_stencil_job *job = plan->job;
    const int32_t pixel = kiln_impl_patch_pixel(plan), up = plan->repeats_last;
    job->width = width * (int32_t)job->src.channels.count.value;
    return kiln_impl_place_patches(plan, 0, (up ? 2 - width / 2 : width + 3) * pixel,
                                   up ? job->rows / 2 + 2 : 2 * job->rows + 3);
}

/* Going up, a side is doubled, or one short of that. */
KILN_IMPL_HOST int64_t kiln_impl_pyramid_side(int64_t from, int64_t to, bool up)
{
    return !up ? from - from / 2 : to - to / 2 == from ? to : -1;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_pyramid(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                           kiln_type type, bool up)
{
    const kiln_mat *src = &call->src[0].mat, *dst = &call->dst[0].mat;
    const kiln_impl_filter f = kiln_impl_filter_of(KILN_IMPL_EXACT_MEAN, type, type);
    kiln_impl_window_args window;
    (void)kiln_impl_set_window(call, &window, 5, 5, 5, true, kiln_border_of(KILN_BORDER_REFLECT_101));
    kiln_impl_check_filtered(call, &window, f, kiln_impl_pyramid_side(src->rows, dst->rows, up),
                             kiln_impl_pyramid_side(src->cols, dst->cols, up));
    if (kiln_impl_check_overlaps(call) || !kiln_impl_has_elements(call->src))
        return call->status;
    kiln_impl_stencil_job job;
    const size_t pixel = kiln_impl_pixel_bytes(src);
    const int32_t rows = up ? 2 * KILN_IMPL_PYRAMID_ROWS : KILN_IMPL_PYRAMID_ROWS >> ((pixel > 1) + (pixel > 3));
    kiln_impl_stencil_plan plan = kiln_impl_plan_stencil(kernel, &job, &window, f, KILN_IMPL_PYRAMID_THREADS,
                                                         KILN_IMPL_PYRAMID_WIDTH >> (pixel > 4), rows);
    plan.lay_out = kiln_impl_lay_out_pyramid;
    plan.least.rows = 4;
    plan.start = KILN_IMPL_AT_ORIGIN;
    plan.repeats_last = up; /* which is reflect_101 once zeros are between the pixels */
    return kiln_impl_launch_stencil(call, &plan, call->src, call->dst, &window.border);
}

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
