/* The integral engine's host side. */
#ifndef KILN_IMPL_ENGINE_SCAN_LAUNCH_H
#define KILN_IMPL_ENGINE_SCAN_LAUNCH_H

#include "../core/operands.h"
#include "scan_job.h"

/* Taller bands have fewer borders, and are used once there are tiles enough for any card. They depend on the shape
 * alone, and so does the order of the sums. */
enum { KILN_IMPL_SHORT_BAND = 16, KILN_IMPL_TALL_BAND = 64, KILN_IMPL_MANY_TILES = 32768 };

/* Sizes the tables of borders, and returns the bytes of that of the bottoms. */
KILN_IMPL_HOST size_t kiln_impl_cut_tiles(kiln_impl_scan_job *job, kiln_impl_scan_kind kind, const kiln_mat *src,
                                          int band_rows)
{
    const int pixels = kiln_impl_lane_pixels(kind);
    job->band_rows = (uint32_t)band_rows;
    job->bottoms.lines = kiln_impl_greatest(kiln_impl_divide_up(src->rows, band_rows), 1);
    job->bottoms.length = kiln_impl_round_up(src->cols, pixels);
    job->rights.lines = kiln_impl_greatest(kiln_impl_divide_up(src->cols, (int64_t)KILN_IMPL_WARP * pixels), 1);
    job->rights.length = src->rows;
    return (size_t)(job->bottoms.lines * job->bottoms.length * src->channels) * kiln_type_size(kind.to);
}

/* 0 for a shape that the launcher refuses. */
KILN_IMPL_HOST size_t kiln_impl_integral_size(kiln_impl_scan_kind kind, const kiln_mat *src)
{
    kiln_impl_scan_job job;
    const kiln_mat as_totals = kiln_mat_wrap(NULL, src->rows, src->cols, src->channels, kind.to, 0);
    if (kiln_impl_check_shape(&as_totals, kind.to) || kiln_impl_is_empty(src))
        return 0;
    const size_t bottoms = kiln_impl_cut_tiles(&job, kind, src, KILN_IMPL_SHORT_BAND);
    return bottoms + (size_t)(job.rights.lines * job.rights.length * src->channels) * kiln_type_size(kind.to);
}

KILN_IMPL_HOST void kiln_impl_plan_integral(kiln_impl_scan_job *job, kiln_impl_scan_kind kind,
                                            const kiln_impl_call *call)
{
    const kiln_mat *src = call->src[0], *dst = call->dst[0];
    const int size = (int)kiln_type_size(kind.from), access = kiln_impl_access_size(size * kiln_impl_lane_pixels(kind));
    const kiln_impl_plane from = {(char *)src->data, src->step, 0}, to = {(char *)dst->data, dst->step, 0};
    size_t bottom_bytes = kiln_impl_cut_tiles(job, kind, src, KILN_IMPL_SHORT_BAND);
    if (job->bottoms.lines * job->rights.lines * src->channels >= KILN_IMPL_MANY_TILES)
        bottom_bytes = kiln_impl_cut_tiles(job, kind, src, KILN_IMPL_TALL_BAND);
    job->src = from;
    job->dst = to;
    job->rows = src->rows;
    job->cols = src->cols;
    job->channels = kiln_impl_divisor_of(src->channels);
    job->strips = kiln_impl_divisor_of(job->rights.lines);
    job->margin = ((uintptr_t)src->data | src->step) % (size_t)access ? (uint32_t)(access / size) : 0;
    job->bottoms.data = (char *)call->extras.workspace->data;
    job->rights.data = (char *)((uintptr_t)job->bottoms.data + bottom_bytes);
}

KILN_IMPL_HOST int64_t kiln_impl_carry_blocks(const kiln_impl_borders *table, const kiln_mat *src)
{
    return kiln_impl_divide_up(table->length * src->channels, KILN_IMPL_WARP);
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_integral(kiln_impl_kernel *kernel, kiln_impl_scan_kind kind,
                                                            const kiln_impl_call *call)
{
    const kiln_mat *src = call->src[0];
    kiln_impl_operands all;
    memset(&all, 0, sizeof all);
    kiln_impl_admit(&all, src, KILN_ARG_SRC, kind.from);
    kiln_impl_refuse_if(&all, src->rows == INT64_MAX || src->cols == INT64_MAX, KILN_ARG_SRC, KILN_TOO_LARGE);
    if (all.status)
        return all.status;
    kiln_impl_admit_shaped(&all, call->dst[0], KILN_ARG_DST, kind.to, src->rows + 1, src->cols + 1, src->channels);
    kiln_impl_admit_workspace(&all, call->extras.workspace, kiln_impl_integral_size(kind, src));
    if (all.status)
        return all.status;

    kiln_impl_scan_job job;
    kiln_impl_plan_integral(&job, kind, call);
    const int64_t tiles = job.bottoms.lines * job.rights.lines * src->channels;
    const int64_t down = job.bottoms.lines > 1 ? kiln_impl_carry_blocks(&job.bottoms, src) : 0;
    const int64_t across = job.rights.lines > 1 ? kiln_impl_carry_blocks(&job.rights, src) : 0;
    if (tiles > INT32_MAX || down + across > INT32_MAX) /* the destination would be over 256 GB */
        return kiln_impl_refusal(KILN_ARG_SRC, KILN_TOO_LARGE);
    job.tiles = (uint32_t)tiles;
    job.bottom_blocks = (uint32_t)down;

    const uint32_t tile_blocks = (uint32_t)kiln_impl_divide_up(tiles, KILN_IMPL_SCAN_WARPS);
    const uint32_t blocks[] = {tile_blocks, (uint32_t)(down + across), tile_blocks};
    const uint32_t shared[] = {0, 8 * KILN_IMPL_SCAN_THREADS,
                               KILN_IMPL_SCAN_THREADS * KILN_IMPL_STAGED_ROWS * KILN_IMPL_LANE_BYTES};
    int error = 0;
    for (int pass = blocks[1] ? 0 : (int)KILN_IMPL_WRITE_TILES; pass <= KILN_IMPL_WRITE_TILES && !error; pass++) {
        const kiln_impl_launch launch = {kernel,       &job,         blocks[pass], 1,        KILN_IMPL_SCAN_THREADS,
                                         shared[pass], call->stream, all.regions,  all.count};
        job.pass = (kiln_impl_scan_pass)pass;
        error = kiln_impl_enqueue(&launch);
    }
    return kiln_impl_from_cuda(error);
}

#endif
