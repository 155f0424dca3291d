/* The reduction engine's host side for rows and columns: picks a kernel, and cuts columns into strips. */
#ifndef KILN_IMPL_ENGINE_REDUCE_LINES_LAUNCH_H
#define KILN_IMPL_ENGINE_REDUCE_LINES_LAUNCH_H

#include "launch.h"

KILN_IMPL_HOST int64_t kiln_impl_strips_in(const kiln_impl_reduce_job *job)
{
    return job->packet_strips + kiln_impl_divide_up(job->map.edge_items, (int64_t)1 << job->across_bits);
}

/* Cuts `width` elements of a row into strips, and shares each strip's rows among blocks. Returns the rows that one
 * launch can take. */
KILN_IMPL_HOST int64_t kiln_impl_cut_strips(kiln_impl_reduce_plan *plan, int64_t width, int64_t rows)
{
    kiln_impl_reduce_job *job = plan->job;
    kiln_impl_map_job *map = &job->map;
    const int items = kiln_impl_packet_items(plan->what.spec);
    map->margin = 0;
    map->align_mask = (uint32_t)items - 1;
    if (rows > 1 && map->src[0].view.step % KILN_IMPL_VECTOR != 0)
        kiln_impl_leave_margin(map, &plan->map.views[0], items);
    const int64_t head = kiln_impl_head(map, plan->what.spec.sources, map->src[0].view.data);
    map->packets = (uint32_t)(kiln_impl_max(width - map->margin - head, 0) / items);
    map->edge_items = (uint32_t)width - map->packets * (uint32_t)items;
    job->across_bits = kiln_impl_log2_up(map->packets ? kiln_impl_min(map->packets, KILN_IMPL_COLUMN_STRIP)
                                                      : kiln_impl_min(width, KILN_IMPL_REDUCE_THREADS / items));

    const int64_t across = (int64_t)1 << job->across_bits, down = KILN_IMPL_REDUCE_THREADS / across;
    job->team_bits = kiln_impl_log2_up(down / items);
    job->packet_strips = (uint32_t)kiln_impl_divide_up(map->packets, across);
    const int64_t room =
        kiln_impl_min(plan->resident / kiln_impl_strips_in(job), kiln_impl_most_partials(plan->what) / width);
    const int64_t parts = kiln_impl_max(kiln_impl_min(room, rows / (down * KILN_IMPL_COLUMN_DEPTH)), 1);
    job->parts = kiln_impl_divisor_of(parts);
    job->threads = KILN_IMPL_REDUCE_THREADS;
    return kiln_impl_min(parts * down * KILN_IMPL_MAX_THREAD_ITEMS, KILN_IMPL_SLICE);
}

/* Short dense rows are joined into longer ones, of whole vectors that nearly fill their strips. Gives how many go into
 * each, as a power of two. */
KILN_IMPL_HOST uint32_t kiln_impl_pick_join_bits(const kiln_impl_region *src)
{
    if (src->step != src->row_bytes || src->row_bytes > KILN_IMPL_JOIN_ROW_BYTES)
        return 0;
    for (uint32_t bits = 0; src->rows >> bits >= KILN_IMPL_JOIN_MIN_ROWS; bits++) {
        const int64_t bytes = (int64_t)src->row_bytes << bits, packets = bytes / KILN_IMPL_VECTOR;
        const int64_t threads = kiln_impl_round_up(
            packets, (int64_t)1 << kiln_impl_log2_up(kiln_impl_min(packets, KILN_IMPL_COLUMN_STRIP)));
        if (bytes % KILN_IMPL_VECTOR == 0 && 4 * packets >= 3 * threads)
            return bits;
    }
    return 0;
}

/* Each launch starts a multiple of 16 rows down, so all have one head. */
KILN_IMPL_HOST void kiln_impl_launch_strips(kiln_impl_reduce_plan *plan, int64_t x, int64_t width)
{
    kiln_impl_reduce_job *job = plan->job;
    kiln_impl_operand *operand = &job->map.src[0].view;
    const kiln_mat *src = &plan->map.first->mat;
    const uint32_t bits = job->rows ? kiln_impl_pick_join_bits(&plan->call->regions[0]) : 0;
    const int64_t rows = job->rows >> bits;
    operand->data = job->rows ? (char *)src->data + (size_t)x * kiln_type_size(src->type) : NULL;
    operand->step = src->step << bits;
    const int64_t most_rows = kiln_impl_cut_strips(plan, width << bits, rows);
    const bool at_once = job->parts.value == 1 && rows <= most_rows && !bits;
    const uint32_t narrow_bytes = kiln_type_size(src->type) == 1 ? 64 : 32; /* of each thread's accumulators */
    job->teams = (uint32_t)width;
    job->columns = kiln_impl_divisor_of(width);
    job->join_bits = bits;
    job->finalizes = at_once;
    job->resumes = false;
    kiln_impl_aim_results(plan, x);
    for (int64_t left = rows;; left -= most_rows, operand->data += (size_t)most_rows * operand->step) {
        job->map.rows = (uint32_t)kiln_impl_min(left, most_rows);
        job->spare = left <= most_rows ? (uint32_t)((job->rows - (rows << bits)) * width) : 0;
        kiln_impl_launch_kernel(plan->call, plan->kernel, job, kiln_impl_strips_in(job), job->parts.value, job->threads,
                                kiln_impl_team_bytes(plan->what, job->threads) + job->threads * narrow_bytes);
        job->resumes = true;
        if (at_once)
            return;
        if (left <= most_rows)
            break;
    }
    job->parts.value <<= bits;
    kiln_impl_launch_finish(plan);
}

KILN_IMPL_HOST void kiln_impl_launch_columns(kiln_impl_reduce_plan *plan)
{
    const int64_t width = plan->job->cols * plan->map.per_pixel;
    const bool is_short =
        plan->job->rows <= kiln_impl_min(KILN_IMPL_MAX_THREAD_ITEMS, KILN_IMPL_SLICE); /* so needs no partials */
    const int64_t most = is_short ? KILN_IMPL_SLICE : kiln_impl_most_partials(plan->what);
    plan->job->accumulators = kiln_impl_divisor_of(1);
    for (int64_t x = 0; x < width; x += most)
        kiln_impl_launch_strips(plan, x, kiln_impl_min(width - x, most));
}

/* Launches the kernel for short lines. */
KILN_IMPL_HOST void kiln_impl_launch_short_lines(kiln_impl_reduce_plan *plan)
{
    kiln_impl_reduce_job *job = plan->job;
    const kiln_mat *src = &plan->map.first->mat;
    const bool by_row = plan->what.scope == KILN_IMPL_BY_ROW;
    const int64_t teams = by_row ? src->rows : src->cols * src->channels, accumulators = by_row ? src->channels : 1;
    kiln_impl_operand *operand = &job->map.src[0].view;
    operand->step = by_row ? kiln_impl_pixel_bytes(src) : src->step;
    operand->stride = by_row ? src->step : kiln_type_size(src->type);
    job->length = (uint32_t)(by_row ? src->cols : src->rows);
    job->accumulators = kiln_impl_divisor_of(accumulators);
    job->team_bits = by_row ? kiln_impl_row_lane_bits(src->cols) : 0;
    job->block_teams = ((uint32_t)KILN_IMPL_LINE_THREADS >> job->team_bits) / (uint32_t)accumulators;
    const int64_t each = kiln_impl_lines_each(plan->what);
    for (int64_t first = 0; first < teams; first += job->teams) {
        job->teams = (uint32_t)kiln_impl_min(teams - first, KILN_IMPL_SLICE / accumulators);
        operand->data = (char *)src->data + (size_t)first * operand->stride;
        kiln_impl_aim_results(plan, first);
        kiln_impl_launch_kernel(plan->call, plan->kernel, job, kiln_impl_divide_up(job->teams, job->block_teams * each),
                                1, KILN_IMPL_LINE_THREADS, 0);
    }
}

/* Longer columns suit a thread each too, if there are enough of them to fill a card. Aligned rows of one channel are
 * read better as packets. The view is yet to be checked. */
KILN_IMPL_HOST bool kiln_impl_has_short_lines(kiln_impl_scope scope, const kiln_mat *src)
{
    if (src->rows <= 0 || src->cols <= 0)
        return false;
    const bool whole_iterations = src->channels == 1 && src->step % KILN_IMPL_VECTOR == 0 &&
                                  src->cols >= (int64_t)KILN_IMPL_REDUCE_MAX_DEPTH * KILN_IMPL_VECTOR /
                                                   (int64_t)kiln_impl_max((int64_t)kiln_type_size(src->type), 1);
    if (scope == KILN_IMPL_BY_ROW)
        return src->cols <= KILN_IMPL_SHORT_LINE && !whole_iterations;
    return src->rows <= KILN_IMPL_SHORT_LINE ||
           (src->rows <= KILN_IMPL_SHORT_COLUMN && src->cols >= KILN_IMPL_MANY_COLUMNS);
}

KILN_IMPL_HOST kiln_status kiln_impl_launch_lines(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                  kiln_impl_kernel *for_short_lines, kiln_impl_reduction what)
{
    kiln_impl_reduce_job job;
    if (kiln_impl_has_short_lines(what.scope, &call->src[0].mat))
        return kiln_impl_launch_reduce(call, for_short_lines, &job, what, kiln_impl_launch_short_lines);
    return kiln_impl_launch_reduce(call, kernel, &job, what,
                                   what.scope == KILN_IMPL_BY_ROW ? kiln_impl_launch_images : kiln_impl_launch_columns);
}

#endif
