/* The reduction engine's host side for rows and columns: picks a kernel, and cuts columns into strips. */
#ifndef KILN_IMPL_ENGINE_REDUCE_LINES_LAUNCH_H
#define KILN_IMPL_ENGINE_REDUCE_LINES_LAUNCH_H

#include "launch.h"

enum { KILN_IMPL_STRIP = 16 }; /* threads across a usual one */

/* Cuts `width` elements of a row into strips, and shares each strip's rows among blocks. Returns the rows that one
 * launch can take. */
KILN_IMPL_HOST int64_t kiln_impl_cut_strips(kiln_impl_reducing *s, int64_t width, int64_t rows)
{
    kiln_impl_reduce_job *job = s->job;
    kiln_impl_map_job *map = &job->map;
    const int items = kiln_impl_packet_items(s->what.spec);
    map->margin = 0;
    map->align_mask = (uint32_t)items - 1;
    if (rows > 1 && map->src[0].plane.step % KILN_IMPL_VECTOR != 0)
        kiln_impl_leave_margin(map, &s->list.views[0], items);
    const int64_t head = kiln_impl_head(map, s->what.spec.sources, map->src[0].plane.data);
    map->packets = (uint32_t)(kiln_impl_max(width - map->margin - head, 0) / items);
    /* An edge shares sectors with packets, and other blocks would read those again. So a short row is all edge,
     * unless it is of bytes, which cost too many loads one at a time. */
    const int64_t short_row = KILN_IMPL_REDUCE_THREADS / kiln_impl_min(items, 4);
    if (items < KILN_IMPL_VECTOR && width <= short_row && (int64_t)map->packets * items < width)
        map->packets = 0;
    map->edge_items = (uint32_t)width - map->packets * (uint32_t)items;
    job->across_bits = kiln_impl_log2_up(map->packets ? kiln_impl_min(map->packets, KILN_IMPL_STRIP)
                                                      : kiln_impl_min(width, KILN_IMPL_REDUCE_THREADS / items));
    if (map->packets > (s->resident - 2) * KILN_IMPL_STRIP) /* a few wider strips do better than a second wave */
        job->across_bits = kiln_impl_log2_up(kiln_impl_min(
            KILN_IMPL_STRIP * kiln_impl_divide_up(map->packets + 2 * KILN_IMPL_STRIP, s->resident * KILN_IMPL_STRIP),
            KILN_IMPL_REDUCE_THREADS / items));

    const int64_t across = (int64_t)1 << job->across_bits, down = KILN_IMPL_REDUCE_THREADS / across;
    map->lane_bits = kiln_impl_log2_up(down / items);
    map->packet_runs = (uint32_t)kiln_impl_divide_up(map->packets, across);
    s->launch.blocks = map->packet_runs + (uint32_t)kiln_impl_divide_up(map->edge_items, across);
    const int64_t room = kiln_impl_min(s->resident / s->launch.blocks, kiln_impl_most_partials(s->what) / width);
    const int64_t parts = kiln_impl_max(kiln_impl_min(room, rows / (down * KILN_IMPL_COLUMN_DEPTH)), 1);
    job->parts = kiln_impl_divisor_of(parts);
    s->launch.images = (uint32_t)parts;
    const uint32_t running_bytes = kiln_impl_element_size(s->what.spec.sources) == 1 ? 64 : 32; /* for each thread */
    s->launch.threads = job->threads = KILN_IMPL_REDUCE_THREADS;
    s->launch.shared_bytes = kiln_impl_team_bytes(s->what, job->threads) + job->threads * running_bytes;
    return kiln_impl_min(parts * down * KILN_IMPL_MAX_THREAD_ITEMS, KILN_IMPL_SLICE);
}

/* Short dense rows are folded into longer ones, of whole vectors that nearly fill their strips. Gives how many go into
 * each, as a power of two. */
KILN_IMPL_HOST uint32_t kiln_impl_pick_join_bits(const kiln_impl_region *src)
{
    enum { short_row = 1024, min_rows = 64 };
    if (src->step != src->row_bytes || src->row_bytes > short_row)
        return 0;
    for (uint32_t bits = 0; src->rows >> bits >= min_rows; bits++) {
        const int64_t bytes = (int64_t)src->row_bytes << bits, packets = bytes / KILN_IMPL_VECTOR;
        const int64_t threads =
            kiln_impl_round_up(packets, (int64_t)1 << kiln_impl_log2_up(kiln_impl_min(packets, KILN_IMPL_STRIP)));
        if (bytes % KILN_IMPL_VECTOR == 0 && 4 * packets >= 3 * threads)
            return bits;
    }
    return 0;
}

/* Each launch starts a multiple of 16 rows down, so all have one head. */
KILN_IMPL_HOST int kiln_impl_launch_strips(kiln_impl_reducing *s, int64_t x, int64_t width)
{
    kiln_impl_reduce_job *job = s->job;
    kiln_impl_plane *plane = &job->map.src[0].plane;
    const kiln_mat *src = s->list.first;
    const uint32_t bits = job->rows ? kiln_impl_pick_join_bits(&s->list.regions[0]) : 0;
    const int64_t rows = job->rows >> bits;
    plane->data = job->rows ? (char *)src->data + (size_t)x * kiln_type_size(src->type) : NULL;
    plane->step = src->step << bits;
    const int64_t most_rows = kiln_impl_cut_strips(s, width << bits, rows);
    const bool at_once = job->parts.value == 1 && rows <= most_rows && !bits;
    job->teams = (uint32_t)width;
    job->columns = kiln_impl_divisor_of(width);
    job->joined_bits = bits;
    job->finalizes = at_once;
    job->resumes = false;
    kiln_impl_aim_results(s, x);
    for (int64_t left = rows;; left -= most_rows, plane->data += (size_t)most_rows * plane->step) {
        job->map.rows = (uint32_t)kiln_impl_min(left, most_rows);
        job->spare = left <= most_rows ? (uint32_t)((job->rows - (rows << bits)) * width) : 0;
        const int error = kiln_impl_enqueue(&s->launch);
        job->resumes = true;
        if (error || at_once)
            return error;
        if (left <= most_rows)
            break;
    }
    job->parts.value <<= bits;
    return kiln_impl_launch_finish(s);
}

KILN_IMPL_HOST int kiln_impl_launch_columns(kiln_impl_reducing *s)
{
    const int64_t width = s->job->cols * s->list.per_pixel;
    const bool is_short =
        s->job->rows <= kiln_impl_min(KILN_IMPL_MAX_THREAD_ITEMS, KILN_IMPL_SLICE); /* so needs no partials */
    const int64_t most = is_short ? KILN_IMPL_SLICE : kiln_impl_most_partials(s->what);
    s->job->accumulators = kiln_impl_divisor_of(1);
    int error = 0;
    for (int64_t x = 0; x < width && !error; x += most)
        error = kiln_impl_launch_strips(s, x, kiln_impl_min(width - x, most));
    return error;
}

/* Lanes that share a short row, as a power of two: enough for a warp's load to fall in a few cache lines, as long as
 * each has a few elements. */
KILN_IMPL_HOST uint32_t kiln_impl_pick_row_lane_bits(const kiln_mat *src)
{
    enum { few_lines = 384, few_elements = 4, most_bits = 2 }; /* the first in bytes */
    const int64_t step = (int64_t)(src->step < few_lines ? src->step : (size_t)few_lines);
    uint32_t bits = 0;
    while (bits < most_bits && src->cols >> (bits + 1) >= few_elements &&
           (KILN_IMPL_WARP_SIZE >> bits) * step > (int64_t)few_lines * src->channels)
        bits++;
    return bits;
}

/* Launches the kernel for short lines. */
KILN_IMPL_HOST int kiln_impl_launch_short_lines(kiln_impl_reducing *s)
{
    kiln_impl_reduce_job *job = s->job;
    const kiln_mat *src = s->list.first;
    const bool by_row = s->what.scope == KILN_IMPL_BY_ROW;
    const int64_t teams = by_row ? src->rows : src->cols * src->channels, accumulators = by_row ? src->channels : 1;
    kiln_impl_plane *plane = &job->map.src[0].plane;
    plane->step = by_row ? kiln_impl_pixel_bytes(src) : src->step;
    plane->stride = by_row ? src->step : kiln_type_size(src->type);
    job->map.rows = (uint32_t)(by_row ? src->cols : src->rows);
    job->accumulators = kiln_impl_divisor_of(accumulators);
    job->map.lane_bits = by_row ? kiln_impl_pick_row_lane_bits(src) : 0;
    job->block_teams = ((uint32_t)KILN_IMPL_LINE_THREADS >> job->map.lane_bits) / (uint32_t)accumulators;
    const int64_t each = kiln_impl_lines_each(s->what), wave = 2 * s->resident * each * job->block_teams; /* in teams */
    job->ahead = job->map.rows <= KILN_IMPL_COLUMN_DEPTH && plane->stride <= (size_t)(KILN_IMPL_CACHE_LINE / each)
                     ? (uint32_t)wave
                     : 0;
    s->launch.threads = KILN_IMPL_LINE_THREADS;
    int error = 0;
    for (int64_t first = 0; first < teams && !error; first += job->teams) {
        job->teams = (uint32_t)kiln_impl_min(teams - first, KILN_IMPL_SLICE / accumulators);
        plane->data = (char *)src->data + (size_t)first * plane->stride;
        kiln_impl_aim_results(s, first);
        s->launch.blocks = (uint32_t)kiln_impl_divide_up(job->teams, job->block_teams * each);
        error = kiln_impl_enqueue(&s->launch);
    }
    return error;
}

/* Longer columns suit a thread each too, if there are enough of them to fill a card. Aligned rows of one channel are
 * read better as packets. The view is yet to be checked. */
KILN_IMPL_HOST bool kiln_impl_has_short_lines(kiln_impl_scope scope, const kiln_mat *src)
{
    enum { short_line = 32, longer = 256, many = 1 << 18, iteration_bytes = 64 };
    if (src->rows <= 0 || src->cols <= 0)
        return false;
    const bool whole_iterations =
        src->channels == 1 && src->step % KILN_IMPL_VECTOR == 0 &&
        src->cols >= iteration_bytes / (int64_t)kiln_impl_max((int64_t)kiln_type_size(src->type), 1);
    if (scope == KILN_IMPL_BY_ROW)
        return src->cols <= short_line && !whole_iterations;
    return src->rows <= short_line || (src->rows <= longer && src->cols >= many);
}

KILN_IMPL_HOST kiln_status kiln_impl_launch_lines(kiln_impl_kernel *kernel, kiln_impl_kernel *for_short_lines,
                                                  kiln_impl_reduction what, const kiln_impl_call *call)
{
    if (kiln_impl_has_short_lines(what.scope, call->src[0]))
        return kiln_impl_launch_reduce(for_short_lines, what, call, kiln_impl_launch_short_lines);
    return kiln_impl_launch_reduce(kernel, what, call,
                                   what.scope == KILN_IMPL_BY_ROW ? kiln_impl_launch_images : kiln_impl_launch_columns);
}

#endif
