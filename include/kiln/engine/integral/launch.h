/* The integral engine's host side: plans how a block handles its tile, clears the tile prefixes, and launches the
 * tiles. */
#ifndef KILN_IMPL_ENGINE_INTEGRAL_LAUNCH_H
#define KILN_IMPL_ENGINE_INTEGRAL_LAUNCH_H

#include "plan.h"

/* Cuts the destination of a source that has `pixels` on this axis. */
KILN_IMPL_HOST void kiln_impl_cut_axis(kiln_impl_integral_axis *axis, int64_t pixels, int64_t tile_length,
                                       int64_t apart)
{
    axis->tiles = (uint32_t)(pixels / tile_length + 1);
    axis->tile_length = (uint32_t)tile_length;
    axis->last_length = (uint32_t)(pixels % tile_length + 1);
    axis->apart = (uint32_t)apart;
}

/* A chain takes fewer loads, but makes many more waits in a row. Those are hidden if enough tiles start between one
 * link and the next. */
KILN_IMPL_HOST void kiln_impl_plan_look_back(kiln_impl_integral_axis *axis, const kiln_impl_integral_axis *beside)
{
    axis->chained = beside->tiles >= KILN_IMPL_INTEGRAL_MIN_CHAINED;
    axis->number_bits =
        (uint32_t)kiln_impl_round_up(axis->chained ? 1 : kiln_impl_log2_up(axis->tiles), KILN_IMPL_INTEGRAL_DIGIT_BITS);
}

/* Shares the lines of `pixels` among the threads. A stretch is made longer if that starts the next in the bank after
 * this one's last line, which matters most where a warp has several. */
KILN_IMPL_HOST void kiln_impl_share_lines(kiln_impl_integral_axis *axis, const kiln_impl_integral_axis *beside,
                                          int64_t pixels, int64_t slab)
{
    enum { all_banks = 128 };
    axis->block_lines =
        kiln_impl_divisor_of(kiln_impl_min(kiln_impl_max(pixels * slab, 1), KILN_IMPL_INTEGRAL_THREADS));
    const uint32_t stretches = KILN_IMPL_INTEGRAL_THREADS / axis->block_lines.value;
    const uint32_t least = (uint32_t)kiln_impl_divide_up(axis->tile_length, stretches);
    axis->stretches = kiln_impl_divisor_of(stretches);
    const bool crowded = axis->block_lines.value < KILN_IMPL_WARP_SIZE;
    axis->stretch = least | crowded;
    for (uint32_t longer = least + (crowded ? least : least / 8); stretches > 1 && longer >= least; longer--)
        if ((longer * axis->apart - (uint32_t)pixels * beside->apart) % all_banks == 0)
            axis->stretch = longer;
}

KILN_IMPL_HOST void kiln_impl_plan_sums(kiln_impl_integral_job *job, const kiln_mat *src, kiln_impl_integral_shape tile,
                                        kiln_type type)
{
    const int64_t rows = kiln_impl_min(tile.rows, src->rows), cols = kiln_impl_min(tile.cols, src->cols);
    const int64_t size = (int64_t)kiln_type_size(type);
    kiln_impl_cut_axis(&job->down, src->rows, tile.rows, kiln_impl_integral_pitch(cols, tile.slab, type) * size);
    kiln_impl_cut_axis(&job->across, src->cols, tile.cols, tile.slab * size);
    kiln_impl_share_lines(&job->down, &job->across, cols, tile.slab);
    kiln_impl_share_lines(&job->across, &job->down, rows, tile.slab);
    kiln_impl_plan_look_back(&job->down, &job->across);
    kiln_impl_plan_look_back(&job->across, &job->down);
    job->tile_bytes = (uint32_t)rows * job->down.apart;
    job->channels = (uint32_t)src->channels;
    job->strips = kiln_impl_divisor_of(job->across.tiles);
    job->slab = kiln_impl_divisor_of(tile.slab);
    job->slabs = kiln_impl_divisor_of(kiln_impl_divide_up(src->channels, tile.slab));
}

KILN_IMPL_HOST void kiln_impl_place_prefixes(kiln_impl_integral_job *job, const kiln_mat *src, kiln_type type,
                                             void *workspace)
{
    job->down.prefix_bytes = kiln_impl_prefix_bytes(src->cols, src->channels, type);
    job->across.prefix_bytes = kiln_impl_prefix_bytes(src->rows, src->channels, type);
    const size_t down_bytes = (job->down.tiles - 1) * job->down.prefix_bytes;
    job->down.prefixes = (char *)workspace;
    job->across.prefixes = (char *)((uintptr_t)workspace + down_bytes);
    job->all_prefixes = down_bytes + (job->across.tiles - 1) * job->across.prefix_bytes;
}

KILN_IMPL_HOST void kiln_impl_plan_integral_loads(kiln_impl_integral_job *job, const kiln_mat *src,
                                                  kiln_impl_integral_shape tile, kiln_type type)
{
    const kiln_impl_operand operand = {(char *)src->data, src->step, 0};
    const int64_t width = kiln_impl_min(tile.cols, src->cols) * tile.slab;
    const int64_t row_bytes = width * (int64_t)kiln_type_size(src->type);
    const bool holds =
        width >= KILN_IMPL_INTEGRAL_MIN_HELD && width <= KILN_IMPL_INTEGRAL_THREADS && src->step <= UINT32_MAX;
    const bool whole = job->slabs.value == 1;
    job->src = operand;
    job->held_rows = holds ? job->down.stretches.value * kiln_impl_usual_stretch(type) : UINT32_MAX;
    job->loads_along = whole && kiln_impl_min(tile.rows, src->rows) * KILN_IMPL_INTEGRAL_THREADS < width;
    if (row_bytes < KILN_IMPL_INTEGRAL_MIN_PREFETCH || !whole)
        return;
    job->pieces = kiln_impl_divisor_of(kiln_impl_divide_up(row_bytes, KILN_IMPL_CACHE_LINE));
    job->tiles_ahead = KILN_IMPL_INTEGRAL_TILES_AHEAD;
}

KILN_IMPL_HOST void kiln_impl_plan_integral_stores(kiln_impl_integral_job *job, const kiln_mat *dst,
                                                   kiln_impl_integral_shape tile)
{
    const kiln_impl_operand operand = {(char *)dst->data, dst->step, 0};
    const int64_t size = (int64_t)kiln_type_size(dst->type), width = tile.cols * tile.slab;
    const bool whole = job->slabs.value == 1, one_strip = job->across.tiles == 1;
    job->dst = operand;
    job->stores_runs = whole && (!one_strip || width >= KILN_IMPL_INTEGRAL_MIN_RUN);
    const int64_t delta = kiln_impl_min(tile.cols, dst->cols - 1) * tile.slab + KILN_IMPL_CACHE_LINE / size - 1;
    job->parts =
        kiln_impl_divisor_of(job->stores_runs ? kiln_impl_divide_up(delta, kiln_impl_run_length(dst->type)) : width);
}

/* Returns the blocks. With a skew, a tile starts well after those to its left. It at most doubles the blocks. */
KILN_IMPL_HOST int64_t kiln_impl_plan_order(kiln_impl_integral_job *job)
{
    const int64_t bands = job->down.tiles, strips = job->across.tiles;
    const uint32_t least =
        kiln_impl_log2_up(kiln_impl_divide_up(strips, kiln_impl_min(bands, KILN_IMPL_INTEGRAL_MAX_SKEW)));
    job->skew_bits = (uint32_t)kiln_impl_max(least, KILN_IMPL_INTEGRAL_SKEW_BITS);
    return (bands + ((strips - 1) >> job->skew_bits)) * strips * job->slabs.value;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_integral(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                            kiln_impl_integral_spec spec)
{
    const kiln_mat *src = &call->src[0].mat;
    kiln_impl_check(call, call->src, spec.from);
    kiln_impl_refuse_if(call, src->rows == INT64_MAX || src->cols == INT64_MAX, KILN_ARG_SRC, KILN_TOO_LARGE);
    if (call->status)
        return call->status;
    kiln_impl_check_matrix(call, call->dst, spec.to, src->rows + 1, src->cols + 1, src->channels);
    kiln_impl_check_workspace(call, kiln_impl_integral_size(spec, src));
    if (kiln_impl_check_overlaps(call))
        return call->status;
    const int64_t block_bytes = kiln_impl_integral_block_bytes(kiln_impl_device_facts(call).shared_kb);
    const kiln_impl_integral_shape tile = kiln_impl_integral_shape_for(src, spec.to, block_bytes);
    const int64_t slabs = kiln_impl_divide_up(src->channels, tile.slab);
    if ((src->rows / tile.rows + 1) * (src->cols / tile.cols + 1) * slabs > INT32_MAX / 2)
        return kiln_impl_refusal(KILN_ARG_SRC, KILN_TOO_LARGE);

    kiln_impl_integral_job job;
    memset(&job, 0, sizeof job);
    kiln_impl_plan_sums(&job, src, tile, spec.to);
    kiln_impl_place_prefixes(&job, src, spec.to, call->workspace.data);
    kiln_impl_plan_integral_loads(&job, src, tile, spec.to);
    kiln_impl_plan_integral_stores(&job, &call->dst[0].mat, tile);
    const uint32_t shared_bytes = job.tile_bytes + kiln_impl_scratch_bytes(spec.to);
    const int64_t clearing = kiln_impl_divide_up((int64_t)job.all_prefixes / KILN_IMPL_VECTOR,
                                                 (int64_t)KILN_IMPL_INTEGRAL_CLEAR_DEPTH * KILN_IMPL_INTEGRAL_THREADS);
    job.clears = true;
    if (clearing)
        kiln_impl_launch_kernel(call, kernel, &job, clearing, 1, KILN_IMPL_INTEGRAL_THREADS, shared_bytes);
    job.clears = false;
    const int64_t blocks = kiln_impl_plan_order(&job);
    return kiln_impl_launch_kernel(call, kernel, &job, blocks, 1, KILN_IMPL_INTEGRAL_THREADS, shared_bytes);
}

#endif
