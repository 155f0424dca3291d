/* The host side of pyr_down and pyr_up. */
#ifndef KILN_IMPL_ENGINE_STENCIL_PYRAMID_LAUNCH_H
#define KILN_IMPL_ENGINE_STENCIL_PYRAMID_LAUNCH_H

#include "launch.h"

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

#endif
