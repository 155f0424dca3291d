/* The transpose kernel's host side: sizes its tiles and launches it. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_TRANSPOSE_LAUNCH_H
#define KILN_IMPL_ENGINE_LAYOUT_TRANSPOSE_LAUNCH_H

#include "../../core/launch.h"
#include "job.h"

/* Picks a tile near `budget` bytes that is as square as the matrix allows, so that both reads and writes come in long
 * runs. */
KILN_IMPL_HOST void kiln_impl_size_transpose_tile(kiln_impl_transpose_job *job, int pixel, int budget, bool in_place)
{
    int rows = 1, cols = 1;
    for (;;) {
        const bool taller = rows < job->rows && (rows < cols || cols >= job->cols);
        const int next_rows = taller || in_place ? 2 * rows : rows, next_cols = !taller || in_place ? 2 * cols : cols;
        const int64_t row_bytes = (in_place ? next_cols : kiln_impl_min(next_cols, job->cols)) * pixel;
        const bool covered = rows >= job->rows && cols >= job->cols;
        if (covered || next_rows * kiln_impl_max(row_bytes, KILN_IMPL_TRANSPOSE_ROW_BYTES) > budget)
            break;
        rows = next_rows;
        cols = next_cols;
    }
    /* Odd pixel sizes leave room for more columns. Sixteen at a time keep the tiles in phase. */
    const int room = budget / (rows * pixel) & -KILN_IMPL_VECTOR;
    job->tile_rows = rows;
    job->tile_cols = in_place ? cols : cols >= job->cols ? (int)job->cols : (int)kiln_impl_max(cols, room);
}

/* Picks how threads share a tile's stores, how those are aligned, and the halo that this needs. */
KILN_IMPL_HOST void kiln_impl_plan_transposed_stores(kiln_impl_transpose_job *job, int pixel, int unit, bool in_place)
{
    const int word = 4 * unit, run = job->tile_rows * pixel;
    /* A thread has one row of the destination, or rows a multiple of four apart, so that its words are all aligned. */
    const int64_t across = job->tile_cols > 2 ? kiln_impl_max(job->tile_cols, 4) : job->tile_cols;
    /* It finds its word's units once for all those rows, so a long run has two warps, whose threads have more rows. */
    const int warps = run >= 2 * KILN_IMPL_WARP_SIZE * word ? 2 : 1;
    const int64_t lanes = kiln_impl_max((int64_t)warps * KILN_IMPL_WARP_SIZE, KILN_IMPL_TRANSPOSE_THREADS / across);
    job->lane_bits = kiln_impl_log2_up(kiln_impl_min(lanes, kiln_impl_divide_up(run, word)));

    /* Tiles meet at a multiple of `align`, which must fall alike in all the rows that one thread writes. */
    const size_t x_step = (size_t)KILN_IMPL_TRANSPOSE_THREADS >> job->lane_bits;
    const size_t thread_spacing = (size_t)job->tile_cols > x_step ? x_step * job->dst.step : 0;
    uint32_t align = kiln_impl_alignment(thread_spacing | (size_t)run, KILN_IMPL_SECTOR);
    const bool halo = !in_place && align >= (uint32_t)word && job->rows > job->tile_rows;
    job->align_mask = (halo ? align : (uint32_t)word) - 1;
    const int phase = kiln_impl_worst_phase(job->dst.data, job->dst.step | job->dst.stride, align);
    job->halo = halo ? (int)kiln_impl_divide_up(phase, pixel) : 0;
}

/* Enqueues a checked call that isn't empty. */
KILN_IMPL_HOST kiln_status kiln_impl_launch_transpose_tiles(kiln_impl_call *call, kiln_impl_kernel *kernel, int way)
{
    const kiln_mat *src = &call->src[0].mat;
    const int64_t images = call->src[0].images, multiprocessors = kiln_impl_device_facts(call).multiprocessors;
    const int pixel = (int)kiln_impl_pixel_bytes(src), unit = kiln_impl_unit_of(src->type);
    const bool in_place = src->data == call->dst[0].mat.data;
    kiln_impl_transpose_job job;
    job.src = kiln_impl_operand_at(call->src, 0, way & KILN_IMPL_UPWARDS ? src->rows - 1 : 0, 0);
    job.dst = kiln_impl_operand_at(call->dst, 0, way & KILN_IMPL_LEFTWARDS ? src->cols - 1 : 0, 0);
    job.src.step = way & KILN_IMPL_UPWARDS ? 0 - job.src.step : job.src.step;
    job.dst.step = way & KILN_IMPL_LEFTWARDS ? 0 - job.dst.step : job.dst.step;
    job.rows = src->rows;
    job.cols = src->cols;
    job.units = kiln_impl_divisor_of(pixel / unit);
    int budget = KILN_IMPL_TRANSPOSE_TILE_BYTES;
    while (budget > KILN_IMPL_TRANSPOSE_SMALL_BYTES && images * job.rows * job.cols * pixel < budget * multiprocessors)
        budget /= 2;
    kiln_impl_size_transpose_tile(&job, pixel, budget, in_place);
    kiln_impl_plan_transposed_stores(&job, pixel, unit, in_place);

    const int row_bytes = job.tile_cols * pixel;
    const size_t spacing = job.src.step | job.src.stride | (size_t)(job.tile_cols < job.cols ? row_bytes : 0);
    const int phase = kiln_impl_worst_phase(job.src.data, spacing, KILN_IMPL_VECTOR);
    job.vectors = kiln_impl_divisor_of(kiln_impl_divide_up(phase + row_bytes, KILN_IMPL_VECTOR));
    job.pass = (uint32_t)kiln_impl_max(KILN_IMPL_TRANSPOSE_THREADS / job.vectors.value, 1);
    const uint32_t tile_bytes = 4 * kiln_impl_skewed_row((uint32_t)(job.halo + job.tile_rows), job.vectors.value);
    job.dense = !in_place && kiln_impl_has_dense_rows(call->src) && src->step >= KILN_IMPL_VECTOR;
    job.mirror = in_place ? tile_bytes : 0;

    const int64_t down = kiln_impl_divide_up(job.rows, job.tile_rows);
    const int64_t tiles = down * kiln_impl_divide_up(job.cols, job.tile_cols);
    if (tiles > INT32_MAX) /* over a terabyte */
        return kiln_impl_refusal(KILN_ARG_SRC, KILN_TOO_LARGE);
    job.tiles_down = kiln_impl_divisor_of(down);
    job.image_tiles = kiln_impl_divisor_of(tiles);
    for (int64_t left = images;;) {
        const int64_t some = kiln_impl_min(left, kiln_impl_max(KILN_IMPL_SLICE / tiles, 1));
        kiln_impl_launch_kernel(call, kernel, &job, some * tiles, 1, KILN_IMPL_TRANSPOSE_THREADS,
                                job.mirror + tile_bytes);
        left -= some;
        if (left == 0)
            return call->status;
        job.src.data += (size_t)some * job.src.stride;
        job.dst.data += (size_t)some * job.dst.stride;
    }
}

#endif
