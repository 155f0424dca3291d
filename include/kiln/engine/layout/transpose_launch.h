/* The transpose engine's host side: checks a call, sizes its tiles and launches it. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_TRANSPOSE_LAUNCH_H
#define KILN_IMPL_ENGINE_LAYOUT_TRANSPOSE_LAUNCH_H

#include "../../core/check.h"
#include "../../stamp/stamp.h"
#include "transpose.h"

/* Clockwise is a transpose of the source upside down, and anticlockwise one into the destination upside down. */
typedef enum { KILN_IMPL_UNTURNED, KILN_IMPL_CLOCKWISE, KILN_IMPL_ANTICLOCKWISE } kiln_impl_turn;

KILN_IMPL_FN int kiln_impl_unit_of(kiln_type type)
{
    return (int)kiln_impl_alignment(kiln_type_size(type), 4);
}

#if KILN_IMPL_HOST_PASS
#include "gather_launch.h"

/* A smaller tile pays more set-up for each byte, which is worth it only to give every multiprocessor one. */
KILN_IMPL_HOST int kiln_impl_tile_budget(int64_t matrix_bytes, int64_t multiprocessors)
{
    enum { least = 4 * 1024, usual = 16 * 1024 };
    int budget = usual;
    while (budget > least && matrix_bytes < budget * multiprocessors)
        budget /= 2;
    return budget;
}

/* Picks a tile near `budget` bytes that is as square as the matrix allows, so that both reads and writes come in long
 * runs. */
KILN_IMPL_HOST void kiln_impl_size_tile(kiln_impl_transpose_job *job, int pixel, int budget, bool in_place)
{
    enum { least_row = 32 }; /* bytes that even a narrow tile's row takes in shared memory */
    int rows = 1, cols = 1;
    for (;;) {
        const bool taller = rows < job->rows && (rows < cols || cols >= job->cols);
        const int next_rows = taller || in_place ? 2 * rows : rows, next_cols = !taller || in_place ? 2 * cols : cols;
        const int64_t row_bytes = (in_place ? next_cols : kiln_impl_min(next_cols, job->cols)) * pixel;
        const bool covered = rows >= job->rows && cols >= job->cols;
        if (covered || next_rows * kiln_impl_max(row_bytes, least_row) > budget)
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
KILN_IMPL_HOST void kiln_impl_plan_stores(kiln_impl_transpose_job *job, int pixel, int unit, bool in_place)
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
    const size_t thread_spacing = (size_t)job->tile_cols > x_step ? x_step * (size_t)job->dst_step : 0;
    uint32_t align = kiln_impl_alignment(thread_spacing | (size_t)run, KILN_IMPL_SECTOR);
    const bool halo = !in_place && align >= (uint32_t)word && job->rows > job->tile_rows;
    job->align_mask = (halo ? align : (uint32_t)word) - 1;
    job->halo =
        halo ? (int)kiln_impl_divide_up(kiln_impl_worst_phase(job->dst, (size_t)job->dst_step, align), pixel) : 0;
}

/* Whether the matrix is thin enough for gather.h, for which the launch is then planned. */
KILN_IMPL_HOST bool kiln_impl_gathers_transpose(kiln_impl_launch *launch, const kiln_impl_transpose_job *whole,
                                                int channels, int size)
{
    /* Rows or columns; and dense columns of single bytes, which a tile would read one at a time. */
    enum { few = 8, few_bytes = KILN_IMPL_VECTOR - 1 };
    const ptrdiff_t pixel = (ptrdiff_t)channels * size;
    const bool tall = whole->cols <= whole->rows;
    const bool dense_bytes = tall && pixel == 1 && (whole->src_step == whole->cols || whole->src_step == -whole->cols);
    const bool sparse = whole->src_step >= KILN_IMPL_SECTOR || whole->src_step <= -KILN_IMPL_SECTOR;
    const bool scattered = tall && sparse && channels == 1 && size < 4; /* each lane would read its own cache line */
    if (scattered || (tall ? whole->cols : whole->rows) > (dense_bytes ? few_bytes : few))
        return false;
    kiln_impl_thin_transpose_job *job = (kiln_impl_thin_transpose_job *)launch->job;
    job->src = (char *)whole->src;
    job->dst = whole->dst;
    job->src_plane = pixel;
    job->src_row = tall ? whole->src_step : pixel;
    job->src_pixel = whole->src_step;
    job->dst_plane = whole->dst_step;
    job->dst_row = tall ? pixel : whole->dst_step;
    if (job->dst_row < 0) { /* both are walked the other way, so that a dense destination is one run */
        job->src += (whole->cols - 1) * job->src_row;
        job->dst += (whole->cols - 1) * job->dst_row;
        job->src_row = -job->src_row;
        job->dst_row = -job->dst_row;
    }
    job->channels = kiln_impl_divisor_of(channels);
    const int64_t rows = tall ? whole->rows : whole->cols, width = (tall ? 1 : whole->rows) * channels;
    kiln_impl_narrow_views views = kiln_impl_narrow_view(job->dst, (size_t)job->dst_row, rows, width, size);
    views.planes = tall ? whole->cols : 1;
    views.starts |= views.planes > 1 ? (size_t)job->dst_plane : 0;
    return kiln_impl_plan_gather(&job->sheets, launch, &views);
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_transpose(kiln_impl_kernel *kernel, kiln_impl_kernel *narrow,
                                                             kiln_type type, kiln_impl_turn turn,
                                                             const kiln_impl_call *call)
{
    const kiln_mat *src = call->src[0], *dst = call->dst[0];
    kiln_impl_region regions[2];
    const kiln_status status =
        kiln_impl_check_pair(kiln_impl_check_view, src, dst, type, true, &regions[0], &regions[1]);
    if (status || kiln_impl_is_empty(src))
        return status;

    const int pixel = (int)kiln_impl_pixel_bytes(src), unit = kiln_impl_unit_of(type);
    const bool in_place = src->data == dst->data;
    if (in_place && turn != KILN_IMPL_UNTURNED)
        return kiln_impl_refusal(KILN_ARG_SRC, KILN_OVERLAP);
    kiln_impl_transpose_job job;
    job.src = (const char *)kiln_mat_at(src, 0, turn == KILN_IMPL_CLOCKWISE ? src->rows - 1 : 0);
    job.dst = (char *)kiln_mat_at(dst, 0, turn == KILN_IMPL_ANTICLOCKWISE ? dst->rows - 1 : 0);
    job.src_step = (turn == KILN_IMPL_CLOCKWISE ? -1 : 1) * (ptrdiff_t)src->step;
    job.dst_step = (turn == KILN_IMPL_ANTICLOCKWISE ? -1 : 1) * (ptrdiff_t)dst->step;
    job.rows = src->rows;
    job.cols = src->cols;
    kiln_impl_thin_transpose_job thin;
    kiln_impl_launch gathering = {narrow, &thin, 0, 1, 0, 0, call->stream, regions, 2};
    if (!in_place && kiln_impl_gathers_transpose(&gathering, &job, src->channels, (int)kiln_type_size(type)))
        return kiln_impl_from_cuda(kiln_impl_enqueue(&gathering));

    kiln_impl_facts facts;
    const int error = kiln_impl_ask(&facts);
    if (error)
        return kiln_impl_from_cuda(error);
    job.units = kiln_impl_divisor_of(pixel / unit);
    kiln_impl_size_tile(&job, pixel, kiln_impl_tile_budget(job.rows * job.cols * pixel, facts.multiprocessors),
                        in_place);
    kiln_impl_plan_stores(&job, pixel, unit, in_place);

    const int row_bytes = job.tile_cols * pixel;
    const size_t spacing = (size_t)job.src_step | (size_t)(job.tile_cols < job.cols ? row_bytes : 0);
    const int phase = kiln_impl_worst_phase(job.src, spacing, KILN_IMPL_VECTOR);
    job.in_phase = phase == 0;
    job.vectors = kiln_impl_divisor_of(kiln_impl_divide_up(phase + row_bytes, KILN_IMPL_VECTOR));
    job.pass = (uint32_t)kiln_impl_max(KILN_IMPL_TRANSPOSE_THREADS / job.vectors.value, 1);
    const uint32_t tile_bytes = 4 * kiln_impl_tile_row((uint32_t)(job.halo + job.tile_rows), job.vectors.value);
    job.dense = !in_place && src->step == regions[0].row_bytes && src->step >= KILN_IMPL_VECTOR;
    job.mirror = in_place ? tile_bytes : 0;

    const int64_t down = kiln_impl_divide_up(job.rows, job.tile_rows);
    const int64_t tiles = down * kiln_impl_divide_up(job.cols, job.tile_cols);
    if (tiles > INT32_MAX) /* over a terabyte */
        return kiln_impl_refusal(KILN_ARG_SRC, KILN_TOO_LARGE);
    job.tiles = kiln_impl_divisor_of(down);
    const kiln_impl_launch launch = {
        kernel,  &job, (uint32_t)tiles, 1, KILN_IMPL_TRANSPOSE_THREADS, job.mirror + tile_bytes, call->stream,
        regions, 2};
    return kiln_impl_from_cuda(kiln_impl_enqueue(&launch));
}
#endif

/* clang-format off */
#define KILN_IMPL_BIND_TRANSPOSE(name, type, to, form, turn)                                  \
    KILN_IMPL_KERNEL(name, KILN_IMPL_TRANSPOSE_THREADS, kiln_impl_transpose_job,              \
                     kiln_impl_transpose(job, kiln_impl_unit_of(KILN_IMPL_TYPE##type)))       \
    KILN_IMPL_GATHER_KERNEL(name, KILN_IMPL_TYPE##type, kiln_impl_thin_transpose_job, sheets, \
                            kiln_impl_transposed_outlet, kiln_impl_transposed_origin)         \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_transpose(kernel, name##_narrow, KILN_IMPL_TYPE##type, turn, call))
/* clang-format on */

#endif
