/* The integral engine's host side. How a source is cut depends on its shape alone. */
#ifndef KILN_IMPL_ENGINE_SCAN_LAUNCH_H
#define KILN_IMPL_ENGINE_SCAN_LAUNCH_H

#include "../core/operands.h"
#include "scan_job.h"

/* The kernels that measure and that write one kind of tile, and how they are launched. */
typedef struct {
    kiln_impl_kernel *measure, *write;
    int64_t measuring_blocks, writing_blocks;
    uint32_t threads;
    uint32_t measuring_bytes, writing_bytes; /* of shared memory */
} kiln_impl_scan_passes;

typedef struct {
    kiln_impl_kernel *measure, *write, *measure_narrow, *write_narrow, *carry;
} kiln_impl_scan_kernels;

/* Sizes the tables of borders for warps' tiles. */
KILN_IMPL_HOST void kiln_impl_cut_tiles(kiln_impl_scan_job *job, const kiln_mat *src, int band_rows)
{
    const bool halo = src->channels <= KILN_IMPL_STAGED_CHANNELS;
    job->band_rows = (uint32_t)band_rows;
    job->groups = (uint32_t)kiln_impl_greatest(KILN_IMPL_WARP / src->channels - halo, 1);
    job->bottoms.lines = kiln_impl_greatest(src->rows - 1, 0) / band_rows;
    job->bottoms.width = src->cols * src->channels;
    job->rights.lines = kiln_impl_greatest(src->cols - 1, 0) / ((int64_t)job->groups * KILN_IMPL_LANE_PIXELS);
    job->rights.width = src->rows * src->channels;
}

/* With room for the sums of its chunks. */
KILN_IMPL_HOST size_t kiln_impl_table_bytes(const kiln_impl_borders *table, kiln_impl_scan_kind kind)
{
    enum { least_chunk = 64 }; /* lines */
    const int64_t totals = table->lines * table->width;
    return (size_t)(totals + kiln_impl_divide_up(totals, least_chunk)) * kiln_type_size(kind.to);
}

/* 0 for a shape that the launcher refuses. No other way of cutting has more borders than short bands do. */
KILN_IMPL_HOST size_t kiln_impl_integral_size(kiln_impl_scan_kind kind, const kiln_mat *src)
{
    kiln_impl_scan_job job;
    const kiln_mat as_totals = kiln_mat_wrap(NULL, src->rows, src->cols, src->channels, kind.to, 0);
    if (kiln_impl_check_shape(&as_totals, kind.to) || kiln_impl_is_empty(src))
        return 0;
    kiln_impl_cut_tiles(&job, src, KILN_IMPL_SHORT_BAND);
    job.bottoms.lines++; /* for the last band and strip too, so that the size grows no faster than the source */
    job.rights.lines++;
    return kiln_impl_table_bytes(&job.bottoms, kind) + kiln_impl_table_bytes(&job.rights, kind);
}

KILN_IMPL_HOST kiln_impl_scan_passes kiln_impl_plan_strips(kiln_impl_scan_job *job, kiln_impl_scan_kind kind,
                                                           const kiln_mat *src, const kiln_impl_scan_kernels *kernels)
{
    /* Taller bands have fewer borders, and are used once there are tiles enough for any card. */
    enum { many_tiles = 16384 };
    const int64_t slabs = kiln_impl_divide_up(src->channels, KILN_IMPL_WARP);
    int64_t tiles = many_tiles;
    for (int rows = KILN_IMPL_SHORT_BAND; rows <= KILN_IMPL_TALL_BAND && tiles >= many_tiles; rows *= 2) {
        kiln_impl_cut_tiles(job, src, rows);
        tiles = (job->bottoms.lines + 1) * (job->rights.lines + 1) * slabs;
    }
    job->abreast = kiln_impl_divisor_of(kiln_impl_least(src->channels, KILN_IMPL_WARP));
    job->slabs = kiln_impl_divisor_of(slabs);
    job->strips = kiln_impl_divisor_of(kiln_impl_least(job->rights.lines + 1, INT32_MAX));
    job->ragged =
        ((uintptr_t)src->data | src->step | (size_t)src->cols * kiln_impl_pixel_bytes(src)) % KILN_IMPL_VECTOR != 0;
    const uint32_t batches = kiln_impl_batch_bytes(kind);
    const uint32_t sums = KILN_IMPL_MOST_BATCH_ROWS * KILN_IMPL_POSTED_PITCH * (uint32_t)kiln_type_size(kind.tile);
    const kiln_impl_scan_passes passes = {kernels->measure,
                                          kernels->write,
                                          tiles,
                                          tiles,
                                          KILN_IMPL_WARP,
                                          batches + sums,
                                          batches + kiln_impl_staged_bytes(kind.to)};
    return passes;
}

KILN_IMPL_HOST kiln_impl_scan_passes kiln_impl_plan_narrow(kiln_impl_scan_job *job, kiln_impl_scan_kind kind,
                                                           const kiln_mat *src, const kiln_impl_scan_kernels *kernels)
{
    const int64_t width = src->cols * src->channels;
    const uint32_t stacks = KILN_IMPL_SCAN_THREADS * KILN_IMPL_STACK_BYTES;
    job->width = kiln_impl_divisor_of(width);
    job->wider = kiln_impl_divisor_of(width + src->channels);
    job->band_rows = (uint32_t)(KILN_IMPL_SCAN_THREADS / width * kiln_impl_narrow_rows(kind));
    job->pitch = (uint32_t)((src->cols | 1) * src->channels);
    job->bottoms.lines = kiln_impl_greatest(src->rows - 1, 0) / job->band_rows;
    job->bottoms.width = width;
    const kiln_impl_scan_passes passes = {kernels->measure_narrow,
                                          kernels->write_narrow,
                                          job->bottoms.lines,
                                          job->bottoms.lines + 1,
                                          KILN_IMPL_SCAN_THREADS,
                                          stacks,
                                          stacks + job->band_rows * job->pitch * (uint32_t)kiln_type_size(kind.to)};
    return passes;
}

/* A block takes fewer columns of a table with more lines, so that a thread's stretch stays short. If that isn't enough
 * and the blocks are few, the lines are cut into chunks. Returns the blocks that cover a line. */
KILN_IMPL_HOST int64_t kiln_impl_plan_carry(kiln_impl_borders *table)
{
    enum { many_blocks = 256, most_chunks = 36, least_across = 8, long_stretch = 3 * KILN_IMPL_CARRY_DEPTH };
    int64_t across = KILN_IMPL_CARRY_THREADS;
    while (across > 1 && table->lines > KILN_IMPL_CARRY_THREADS / across * KILN_IMPL_CARRY_DEPTH &&
           (across > KILN_IMPL_WARP || across >= 2 * table->width ||
            (across > least_across && table->width < many_blocks * across)))
        across /= 2;
    const int64_t blocks = table->lines > 1 ? kiln_impl_divide_up(table->width, across) : 0;
    const int64_t down = KILN_IMPL_CARRY_THREADS / across, stretch = kiln_impl_divide_up(table->lines, down);
    const int64_t room = kiln_impl_least(many_blocks / kiln_impl_greatest(blocks, 1), most_chunks);
    const int64_t chunks = stretch > long_stretch ? kiln_impl_least(room, stretch / KILN_IMPL_CARRY_DEPTH) : 1;
    table->across_bits = kiln_impl_log2_up(across);
    table->blocks = (uint32_t)blocks;
    table->chunks = (uint32_t)kiln_impl_greatest(chunks, 1);
    table->stretch = kiln_impl_divide_up(stretch, table->chunks);
    return blocks;
}

KILN_IMPL_HOST int kiln_impl_launch_pass(kiln_impl_launch *launch, kiln_impl_kernel *kernel, int64_t blocks,
                                         uint32_t threads, uint32_t shared_bytes)
{
    launch->kernel = kernel;
    launch->blocks = (uint32_t)blocks;
    launch->threads = threads;
    launch->shared_bytes = shared_bytes;
    return blocks ? kiln_impl_enqueue(launch) : 0;
}

KILN_IMPL_HOST kiln_status kiln_impl_launch_passes(kiln_impl_launch *launch, kiln_impl_scan_kernels kernels,
                                                   kiln_impl_scan_kind kind, const kiln_impl_call *call)
{
    const kiln_mat *src = call->src[0], *dst = call->dst[0];
    const kiln_impl_plane from = {(char *)src->data, src->step, 0}, to = {(char *)dst->data, dst->step, 0};
    kiln_impl_scan_job *job = (kiln_impl_scan_job *)launch->job;
    job->src = from;
    job->dst = to;
    job->rows = src->rows;
    job->cols = src->cols;
    job->channels = kiln_impl_divisor_of(src->channels);
    const bool narrow = src->cols > 0 && src->cols <= KILN_IMPL_SCAN_THREADS / 2 / src->channels;
    const kiln_impl_scan_passes passes =
        (narrow ? kiln_impl_plan_narrow : kiln_impl_plan_strips)(job, kind, src, &kernels);
    const size_t bottom_bytes = kiln_impl_table_bytes(&job->bottoms, kind);
    job->bottoms.data = (char *)call->extras.workspace->data;
    job->rights.data = (char *)((uintptr_t)job->bottoms.data + bottom_bytes);
    const int64_t carrying = kiln_impl_plan_carry(&job->bottoms) + kiln_impl_plan_carry(&job->rights);
    if (passes.writing_blocks > INT32_MAX || carrying > INT32_MAX)
        return kiln_impl_refusal(KILN_ARG_SRC, KILN_TOO_LARGE);

    const bool has_borders = bottom_bytes || kiln_impl_table_bytes(&job->rights, kind);
    int error = kiln_impl_launch_pass(launch, passes.measure, has_borders ? passes.measuring_blocks : 0, passes.threads,
                                      passes.measuring_bytes);
    launch->images = (uint32_t)kiln_impl_greatest(job->bottoms.chunks, job->rights.chunks);
    for (int left = launch->images > 1 ? 2 : 1; left > 0 && !error; left--) {
        job->sums_chunks = left == 2;
        error = kiln_impl_launch_pass(launch, kernels.carry, carrying, KILN_IMPL_CARRY_THREADS,
                                      KILN_IMPL_CARRY_THREADS * KILN_IMPL_STACK_BYTES);
    }
    launch->images = 1;
    if (!error)
        error =
            kiln_impl_launch_pass(launch, passes.write, passes.writing_blocks, passes.threads, passes.writing_bytes);
    return kiln_impl_from_cuda(error);
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_integral(kiln_impl_kernel *write, kiln_impl_kernel *others,
                                                            kiln_impl_scan_kind kind, const kiln_impl_call *call)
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
    memset(&job, 0, sizeof job);
    const kiln_impl_scan_kernels kernels = {&others[0], write, &others[1], &others[2], &others[3]};
    kiln_impl_launch launch = {NULL, &job, 0, 1, 0, 0, call->stream, all.regions, all.count};
    return kiln_impl_launch_passes(&launch, kernels, kind, call);
}

#endif
