/* The host side of a user's stencil function. */
#ifndef KILN_IMPL_ENGINE_STENCIL_CELLS_LAUNCH_H
#define KILN_IMPL_ENGINE_STENCIL_CELLS_LAUNCH_H

#include "cells.h"
#include "launch.h"

/* The view of patch i. */
KILN_IMPL_HOST kiln_impl_view *kiln_impl_patch_view(kiln_impl_call *call, int i)
{
    return i < KILN_IMPL_MASK_PATCH    ? &call->src[i]
           : i == KILN_IMPL_MASK_PATCH ? &call->mask
                                       : &call->dst[i - KILN_IMPL_MASK_PATCH - 1];
}

/* A destination may be exactly a plain source, or the mask, since a block loads its pixels before it stores them. */
KILN_IMPL_HOST void kiln_impl_check_cells(kiln_impl_call *call, kiln_impl_stencil_spec spec, const kiln_border *border)
{
    const kiln_impl_view *first = call->src;
    for (int i = 0; i < KILN_IMPL_PATCHES; i++) {
        const uint32_t code = kiln_impl_patch_code(spec, i);
        kiln_impl_view *view = kiln_impl_patch_view(call, i);
        if (!code)
            continue;
        view->in_place = i <= KILN_IMPL_MASK_PATCH && !(code & KILN_IMPL_IS_WHOLE);
        kiln_impl_check(call, view, kiln_impl_type_of(code));
        kiln_impl_check_size(call, view, first->images, first->mat.rows, first->mat.cols,
                             kiln_impl_max_int(kiln_impl_fixed_channels(code), 1));
        kiln_impl_check_sides(call, view);
    }
    kiln_impl_check_border(call, border, 1);
}

/* Returns the bytes of shared memory. */
KILN_IMPL_HOST int32_t kiln_impl_lay_out_cells(kiln_impl_cells_job *job, kiln_impl_stencil_spec spec)
{
    int32_t bytes = 0;
    for (int i = 0; i < KILN_IMPL_PATCHES; i++) {
        const uint32_t code = kiln_impl_patch_code(spec, i);
        const int32_t pitch = kiln_impl_patch_pitch(spec, code) * kiln_impl_item_size(code);
        job->offsets[i] = bytes;
        bytes += pitch * (job->rows + (code & KILN_IMPL_IS_WHOLE ? spec.height - 1 : 0));
        if (code && i <= KILN_IMPL_MASK_PATCH)
            job->vectors[i] = kiln_impl_divisor_of(pitch / KILN_IMPL_VECTOR);
    }
    return bytes + KILN_IMPL_VECTOR;
}

/* Gives the job its views, from an image on. */
KILN_IMPL_HOST void kiln_impl_place_cells(kiln_impl_cells_job *job, kiln_impl_call *call, kiln_impl_stencil_spec spec,
                                          const kiln_border *border, int64_t image)
{
    job->image = image;
    for (int i = 0; i < KILN_IMPL_PATCHES; i++) {
        const kiln_impl_view *view = kiln_impl_patch_view(call, i);
        if (!kiln_impl_patch_code(spec, i))
            continue;
        if (i > KILN_IMPL_MASK_PATCH) {
            job->dst[i - KILN_IMPL_MASK_PATCH - 1] = kiln_impl_operand_at(view, image, 0, 0);
            job->channels[i - KILN_IMPL_MASK_PATCH - 1] = kiln_impl_divisor_of(view->mat.channels);
            continue;
        }
        kiln_impl_set_border(&job->src[i], &view->mat, border, 0);
        job->src[i].view = kiln_impl_operand_at(view, image, 0, 0);
        job->src[i].channels.count = kiln_impl_divisor_of(view->mat.channels);
    }
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_cells(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                         kiln_impl_cells_job *job, kiln_impl_stencil_spec spec,
                                                         const kiln_border *border)
{
    const kiln_impl_view *dst = call->dst;
    kiln_impl_check_cells(call, spec, border);
    if (kiln_impl_check_overlaps(call) || !kiln_impl_has_elements(dst))
        return call->status;
    const int32_t cols = kiln_impl_shape_of_cells(spec).cols;
    job->lead = kiln_impl_stencil_lead(&call->src[0].mat, kiln_impl_pixel_bytes(&call->src[0].mat), &dst->mat,
                                       kiln_impl_pixel_bytes(&dst->mat), 1, cols);
    const int64_t across = kiln_impl_divide_up(job->lead + dst->mat.cols, cols);
    job->rows = kiln_impl_rows_to_share(call, dst, across, KILN_IMPL_STENCIL_ROWS, KILN_IMPL_CELL_ROWS);
    while (kiln_impl_lay_out_cells(job, spec) > KILN_IMPL_USUAL_SHARED && job->rows > 1)
        job->rows /= 2;
    const int32_t bytes = kiln_impl_lay_out_cells(job, spec);
    const int64_t down = kiln_impl_divide_up(dst->mat.rows, job->rows),
                  most = kiln_impl_plan_tiles(&job->tiling, call, across, down);
    kiln_impl_refuse_if(call, bytes > KILN_IMPL_MOST_SHARED, KILN_ARG_WINDOW, KILN_BAD_SIDE);
    for (int64_t image = 0; image < dst->images && !call->status; image += most) {
        kiln_impl_place_cells(job, call, spec, border, image);
        kiln_impl_launch_kernel(call, kernel, job, kiln_impl_min(dst->images - image, most) * across * down, 1,
                                KILN_IMPL_STENCIL_THREADS, (uint32_t)bytes);
    }
    return call->status;
}

#endif
