/* Checks a warp, picks its tiles, and launches them. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_WARP_LAUNCH_H
#define KILN_IMPL_ENGINE_SAMPLE_WARP_LAUNCH_H

#include "launch.h"
#include "warp.h"

/* Two maps of one channel, or one of two and then an empty view. */
KILN_IMPL_HOST void kiln_impl_plan_maps(kiln_impl_warp_job *job, kiln_impl_call *call)
{
    const kiln_impl_view *dst = call->dst, *maps = call->src + 1;
    job->map_channels = maps[0].mat.channels == 2 && !kiln_impl_has_elements(maps + 1) ? 2 : 1;
    for (int i = 0; i < 2; i++) {
        const kiln_impl_view *map = maps + (job->map_channels == 1 ? i : 0);
        if (map == maps + i) {
            kiln_impl_check(call, map, KILN_FLOAT);
            kiln_impl_check_size(call, map, dst->images, dst->mat.rows, dst->mat.cols, job->map_channels);
        }
        job->maps[i] = kiln_impl_operand_of(map);
        job->maps[i].data = (char *)((uintptr_t)job->maps[i].data + (map == maps + i ? 0 : sizeof(float)));
    }
}

/* A row of floats or doubles for each image. */
KILN_IMPL_HOST void kiln_impl_plan_transforms(kiln_impl_warp_job *job, kiln_impl_call *call, kiln_impl_warp_kind kind)
{
    kiln_impl_view *view = call->src + 1;
    view->argument = KILN_ARG_TRANSFORM;
    job->float_transforms = view->mat.type == KILN_FLOAT;
    job->map_channels = kind == KILN_IMPL_AFFINE && view->mat.cols == 6 ? 6 : 9;
    kiln_impl_check_matrix(call, view, job->float_transforms ? KILN_FLOAT : KILN_DOUBLE, call->dst[0].images,
                           job->map_channels, 1);
    job->maps[0] = kiln_impl_operand_of(view);
    job->maps[0].stride = view->mat.step;
}

/* Gives the tiles across. */
KILN_IMPL_HOST int64_t kiln_impl_plan_warp_tiles(kiln_impl_warp_job *job, kiln_impl_call *call,
                                                 kiln_impl_warp_kind kind, kiln_type type)
{
    const kiln_mat *dst = &call->dst[0].mat;
    job->cols = (int32_t)dst->cols;
    job->rows = (int32_t)dst->rows;
    job->lead = kiln_impl_tile_lead(dst);
    const int64_t across = kiln_impl_divide_up(dst->cols + job->lead, KILN_IMPL_WARP_COLS);
    const int64_t rows =
        kiln_impl_rows_to_fill(call, kiln_impl_warp_rows(kind == KILN_IMPL_REMAP, type), across, KILN_IMPL_WARP_FILL);
    job->tile_rows = KILN_IMPL_WARP_THREADS / KILN_IMPL_WARP_COLS;
    while (job->tile_rows < rows)
        job->tile_rows *= 2;
    return across;
}

/* `transform` is null for maps, and for a batch's transforms, which are the call's later sources. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_warp(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                        kiln_impl_warp_kind kind, kiln_type type,
                                                        const kiln_transform *transform, const kiln_border *border)
{
    const kiln_mat *dst = &call->dst[0].mat;
    kiln_impl_warp_job job;
    memset(&job, 0, sizeof job);
    kiln_impl_check_images(call, type);
    kiln_impl_plan_sampled(&job.source, call, call->src, border);
    if (kind == KILN_IMPL_REMAP) {
        kiln_impl_plan_maps(&job, call);
    } else if (!transform) {
        kiln_impl_plan_transforms(&job, call, kind);
    } else {
        job.inverse = kiln_transform_invert(*transform);
        kiln_impl_refuse_if(call, !kiln_impl_is_finite(job.inverse.m[0][0]), KILN_ARG_TRANSFORM, KILN_SINGULAR);
        kiln_impl_refuse_if(call, kind == KILN_IMPL_AFFINE && !kiln_impl_is_affine(transform), KILN_ARG_TRANSFORM,
                            KILN_NOT_AFFINE);
    }
    if (kiln_impl_check_overlaps(call) || !kiln_impl_has_elements(call->dst))
        return call->status;
    const int64_t across = kiln_impl_plan_warp_tiles(&job, call, kind, type);
    for (int first = 0; first < dst->channels; first += 4) {
        job.source.channels = (int32_t)kiln_impl_min(dst->channels - first, 4);
        const int32_t box = kiln_impl_has_box(kind, type) ? 4 * KILN_IMPL_WARP_BOX : 0;
        const kiln_impl_tiled_launch launch = {kernel,
                                               &job.views,
                                               job.maps,
                                               across,
                                               kiln_impl_divide_up(dst->rows, job.tile_rows),
                                               KILN_IMPL_WARP_THREADS,
                                               kiln_impl_box_at(kind, job.source.channels, type) + box,
                                               (size_t)first * kiln_type_size(type)};
        kiln_impl_launch_tiles(call, &launch);
    }
    return call->status;
}

#endif
