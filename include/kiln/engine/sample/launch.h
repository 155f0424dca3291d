/* The sampling engine's host side: what resizes, warps and to_tensor share to check images and launch their tiles. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_LAUNCH_H
#define KILN_IMPL_ENGINE_SAMPLE_LAUNCH_H

#include "../../core/launch.h"
#include "source.h"

/* Checks the first source and the destination, which may differ in rows and columns alone. */
KILN_IMPL_SHARED_HOST void kiln_impl_check_images(kiln_impl_call *call, kiln_type type)
{
    const kiln_impl_view *src = call->src, *dst = call->dst;
    kiln_impl_check(call, src, type);
    kiln_impl_check(call, dst, type);
    kiln_impl_check_size(call, dst, src->images, dst->mat.rows, dst->mat.cols, src->mat.channels);
    kiln_impl_check_sides(call, src);
    kiln_impl_check_sides(call, dst);
    kiln_impl_refuse_if(call, kiln_impl_has_elements(dst) && !kiln_impl_has_elements(src), KILN_ARG_SRC, KILN_EMPTY);
}

typedef struct {
    kiln_impl_kernel *kernel;
    kiln_impl_sample_views *job;
    kiln_impl_operand *maps; /* the job's two, which move from image to image with its views; or null */
    int64_t across;          /* tiles */
    int64_t down;            /* tiles */
    uint32_t threads;
    int32_t shared_bytes;
    size_t offset; /* bytes from a pixel's start to the launch's first channel */
} kiln_impl_tiled_launch;

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_tiles(kiln_impl_call *call, const kiln_impl_tiled_launch *l)
{
    const int64_t images = call->dst[0].images, most = kiln_impl_plan_tiles(&l->job->tiling, call, l->across, l->down);
    for (int64_t image = 0; image < images; image += most) {
        const int64_t count = kiln_impl_min(images - image, most);
        l->job->src = kiln_impl_operand_at(call->src, image, 0, 0);
        l->job->dst = kiln_impl_operand_at(call->dst, image, 0, 0);
        l->job->src.data += l->offset;
        l->job->dst.data += l->offset;
        for (int i = 0; l->maps && i < 2; i++)
            l->maps[i].data = (char *)((uintptr_t)l->maps[i].data + (size_t)image * l->maps[i].stride);
        kiln_impl_launch_kernel(call, l->kernel, l->job, count * l->across * l->down, 1, l->threads,
                                (uint32_t)l->shared_bytes);
        for (int i = 0; l->maps && i < 2; i++)
            l->maps[i].data = (char *)((uintptr_t)l->maps[i].data - (size_t)image * l->maps[i].stride);
    }
    return call->status;
}

/* The rows of a tile, up to `rows`, with which each multiprocessor gets `blocks` or just under. */
KILN_IMPL_HOST int64_t kiln_impl_rows_to_fill(kiln_impl_call *call, int64_t rows, int64_t across, int64_t blocks)
{
    const double all = (double)call->dst[0].mat.rows * (double)across * (double)call->dst[0].images;
    return (int64_t)fmax(
        fmin((double)rows, ceil(all / (double)(blocks * kiln_impl_device_facts(call).multiprocessors))), 1);
}

/* Pixels by which the first tile starts before the row, so that the others start at sectors. */
KILN_IMPL_HOST int32_t kiln_impl_tile_lead(const kiln_mat *dst)
{
    for (int32_t lead = 0; lead < KILN_IMPL_SECTOR && dst->step % KILN_IMPL_VECTOR == 0; lead++)
        if (((uintptr_t)dst->data - (size_t)lead * kiln_impl_pixel_bytes(dst)) % KILN_IMPL_SECTOR == 0)
            return lead;
    return 0;
}

#endif
