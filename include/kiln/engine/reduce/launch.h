/* The reduction engine's host side: cuts a call into teams and slices, and launches them. */
#ifndef KILN_IMPL_ENGINE_REDUCE_LAUNCH_H
#define KILN_IMPL_ENGINE_REDUCE_LAUNCH_H

#include "plan.h"

KILN_IMPL_HOST void kiln_impl_launch_teams(kiln_impl_reduce_plan *plan)
{
    kiln_impl_reduce_job *job = plan->job;
    const int64_t threads = (int64_t)job->teams * job->parts.value << job->team_bits;
    job->threads = (uint32_t)kiln_impl_min(kiln_impl_round_up(threads, KILN_IMPL_WARP_SIZE),
                                           kiln_impl_max((int64_t)1 << job->team_bits, KILN_IMPL_REDUCE_SMALL_BLOCK));
    kiln_impl_launch_kernel(plan->call, plan->kernel, job, kiln_impl_divide_up(threads, job->threads), 1, job->threads,
                            plan->bin_bytes ? plan->bin_bytes : kiln_impl_team_bytes(plan->what, job->threads));
}

/* Merges the partials of the job's teams, and writes their results. The job is left as it was, but for its teams. */
KILN_IMPL_HOST void kiln_impl_launch_finish(kiln_impl_reduce_plan *plan)
{
    kiln_impl_reduce_job *job = plan->job;
    const kiln_impl_divisor parts = job->parts;
    const uint32_t team_bits = job->team_bits;
    job->teams *= job->accumulators.value;
    job->partials_each = parts.value;
    job->parts = kiln_impl_divisor_of(1);
    job->team_bits = kiln_impl_log2_up(kiln_impl_min(parts.value, KILN_IMPL_REDUCE_THREADS));
    job->finalizes = true;
    kiln_impl_launch_teams(plan);
    job->partials_each = 0;
    job->parts = parts;
    job->team_bits = team_bits;
    job->finalizes = job->resumes = false;
}

/* Points the results at those of team `first`. */
KILN_IMPL_HOST void kiln_impl_aim_results(const kiln_impl_reduce_plan *plan, int64_t first)
{
    for (int i = 0; i < kiln_impl_count(plan->what.results); i++) {
        const kiln_mat *result = &plan->results[i].mat;
        kiln_impl_operand *operand = &plan->job->results[i];
        operand->stride = plan->what.scope == KILN_IMPL_BY_COLUMN ? kiln_type_size(result->type) : result->step;
        operand->data = (char *)result->data + (size_t)first * operand->stride;
    }
}

/* Points the sources and the mask at the job's image, and at a pixel in that. */
KILN_IMPL_HOST void kiln_impl_aim_reads(const kiln_impl_reduce_plan *plan, int64_t x, int64_t y)
{
    kiln_impl_map_job *map = &plan->job->map;
    map->x = x;
    map->y = plan->what.scope == KILN_IMPL_BY_ROW ? map->image : y;
    kiln_impl_aim(&plan->map);
    if (plan->what.scope == KILN_IMPL_BY_ROW)
        map->src[0].view.stride = map->src[0].view.step;
}

/* Cuts the box's rows into packet groups and edges. Heads are whole pixels where three channels are kept. */
KILN_IMPL_HOST void kiln_impl_cut_groups(const kiln_impl_reduce_plan *plan, const kiln_impl_box *box)
{
    kiln_impl_reduce_job *job = plan->job;
    kiln_impl_map_job *map = &job->map;
    const int items = kiln_impl_packet_items(plan->what.spec),
              period = kiln_impl_period(plan->what, plan->map.per_pixel == 3);
    const int packets = kiln_impl_group_packets(plan->what, period);
    const uint32_t anchor = kiln_impl_anchor_code(plan->what, period), scale = period == 3 ? 3 : 1;
    const size_t even = (size_t)kiln_impl_alignment((uint64_t)kiln_impl_item_size(kiln_impl_code(anchor, 0)), 32);
    const kiln_impl_operand *first = &map->src[0].view;
    const size_t spacing = kiln_impl_row_spacing(first, box);
    const bool same_heads = spacing % ((size_t)items * even) == 0;
    const bool anchored = ((uintptr_t)first->data | spacing) % even == 0;

    map->margin = 0;
    map->align_mask = (uint32_t)items - 1;
    const size_t aligned_head = (size_t)kiln_impl_head(map, anchor, first->data) * scale;
    for (int i = anchored; i < plan->map.count; i++)
        if (!same_heads || !kiln_impl_in_phase(&plan->map.views[i], box, aligned_head, items))
            kiln_impl_leave_margin(map, &plan->map.views[i], items);
    const int64_t end = box->width - map->margin;
    map->margin = (uint32_t)kiln_impl_divide_up(map->margin, scale);
    const int64_t head = same_heads ? kiln_impl_head(map, anchor, first->data) : map->margin + map->align_mask;

    const int64_t groups = kiln_impl_max(end - head * scale, 0) / ((int64_t)packets * items);
    map->edge_items = (uint32_t)(box->width - groups * packets * items);
    const int64_t edges = kiln_impl_divide_up(map->edge_items, kiln_impl_edge_items(plan->what, period));
    map->packets = (uint32_t)(groups * packets);
    job->groups = kiln_impl_divisor_of(kiln_impl_max(groups, 1));
    job->edges = kiln_impl_divisor_of(kiln_impl_max(edges, 1));
    job->group_items = (uint32_t)(packets * items);
    job->groups_ahead =
        KILN_IMPL_REDUCE_BYTES_AHEAD / (job->group_items * (uint32_t)kiln_impl_read_size(plan->what.spec));
    job->all_groups = (uint32_t)(groups * box->rows);
    job->all_edges = (uint32_t)(edges * box->rows);
}

/* The size in pixels of all the images, and the most of one image that a launch takes. */
typedef struct {
    kiln_impl_box whole;
    int64_t cols;
    int64_t rows;
} kiln_impl_slicing;

KILN_IMPL_HOST kiln_impl_slicing kiln_impl_slicing_of(const kiln_impl_reduce_plan *plan)
{
    const bool by_row = plan->what.scope == KILN_IMPL_BY_ROW;
    kiln_impl_slicing cut;
    cut.whole = kiln_impl_size_up(&plan->map,
                                  !by_row && !(plan->what.spec.flags & (KILN_IMPL_PLACED | KILN_IMPL_BY_ROWS)), false);
    if (by_row) {
        cut.whole.images = cut.whole.rows;
        cut.whole.rows = 1;
    }
    if (kiln_impl_is_empty(&plan->map.first->mat))
        cut.whole.width = cut.whole.rows = 0;
    cut.cols = kiln_impl_max(kiln_impl_min(cut.whole.width, kiln_impl_most_cols(&plan->map)), 1);
    cut.rows = kiln_impl_max(kiln_impl_min(cut.whole.rows, KILN_IMPL_SLICE / (cut.cols * plan->map.per_pixel)), 1);
    return cut;
}

/* Launches the job's teams on each slice of their images, or once if those are empty. */
KILN_IMPL_HOST void kiln_impl_launch_slices(kiln_impl_reduce_plan *plan, const kiln_impl_slicing *cut)
{
    for (int64_t y = 0; y == 0 || y < cut->whole.rows; y += cut->rows) {
        for (int64_t x = 0; x == 0 || x < cut->whole.width; x += cut->cols) {
            const kiln_impl_box box = {kiln_impl_min(cut->whole.width - x, cut->cols) * plan->map.per_pixel,
                                       kiln_impl_min(cut->whole.rows - y, cut->rows), plan->job->teams};
            kiln_impl_aim_reads(plan, x, y);
            kiln_impl_cut_groups(plan, &box);
            kiln_impl_launch_teams(plan);
            plan->job->resumes = true;
        }
    }
    kiln_impl_aim_reads(plan, 0, 0);
}

KILN_IMPL_HOST bool kiln_impl_has_short_rows(const kiln_impl_reduce_plan *plan)
{
    return plan->what.scope == KILN_IMPL_BY_ROW && plan->job->cols <= KILN_IMPL_MAX_THREAD_ITEMS;
}

/* Threads for each image: enough to fill the card, with a whole warp where there is work for one. */
KILN_IMPL_HOST void kiln_impl_size_teams(const kiln_impl_reduce_plan *plan, const kiln_impl_slicing *cut)
{
    const int period = kiln_impl_period(plan->what, plan->map.per_pixel == 3);
    const int64_t iteration = (int64_t)kiln_impl_group_depth(plan->what, period) *
                              kiln_impl_group_packets(plan->what, period) * kiln_impl_packet_items(plan->what.spec);
    const int64_t width = cut->cols * plan->map.per_pixel, items = width * cut->rows;
    const int64_t useful = kiln_impl_divide_up(items, width < iteration ? 4 : iteration); /* narrow rows are all edge */
    const int64_t room = plan->resident * KILN_IMPL_REDUCE_THREADS / cut->whole.images;
    /* Teams smaller than a block come in a few waves, which share the card more evenly than one. Short rows
     * want less merging, and do best in a wave that is nearly full, or else in two. */
    const bool short_rows = items < KILN_IMPL_REDUCE_LONG_WALK * iteration;
    const int64_t one_wave = (int64_t)1 << kiln_impl_log2_up((short_rows ? room - room / 8 : room) / 2 + 1);
    const int64_t in_waves = room >= KILN_IMPL_REDUCE_THREADS
                                 ? room
                                 : kiln_impl_min((short_rows ? 2 : 4) * one_wave, KILN_IMPL_REDUCE_THREADS);
    /* Memory likes a long row to be read by many threads at once. */
    const int iterations = kiln_impl_min_iterations(kiln_impl_has_short_rows(plan), plan->map.per_pixel);
    const int64_t at_once = kiln_impl_min(useful / iterations, KILN_IMPL_REDUCE_THREADS);
    const int64_t share = kiln_impl_max(in_waves, kiln_impl_max(at_once, KILN_IMPL_WARP_SIZE));
    const int64_t needed = kiln_impl_divide_up(items, KILN_IMPL_MAX_THREAD_ITEMS / 2);
    const int64_t threads = kiln_impl_max(kiln_impl_min(useful, share), needed);
    const int64_t parts =
        kiln_impl_max(threads / KILN_IMPL_REDUCE_THREADS, kiln_impl_divide_up(needed, KILN_IMPL_REDUCE_THREADS));
    plan->job->team_bits = kiln_impl_log2_up(kiln_impl_min(threads, KILN_IMPL_REDUCE_THREADS));
    plan->job->parts =
        kiln_impl_divisor_of(kiln_impl_min(parts, kiln_impl_most_partials(plan->what) / KILN_IMPL_SLOTS));
}

KILN_IMPL_HOST void kiln_impl_launch_images(kiln_impl_reduce_plan *plan)
{
    kiln_impl_reduce_job *job = plan->job;
    const kiln_impl_slicing cut = kiln_impl_slicing_of(plan);
    if (cut.whole.images == 0)
        return;
    kiln_impl_size_teams(plan, &cut);
    job->accumulators = kiln_impl_divisor_of(kiln_impl_result_channels(plan));
    const bool at_once = job->parts.value == 1 && cut.cols >= cut.whole.width && cut.rows >= cut.whole.rows;
    job->short_row = at_once && kiln_impl_has_short_rows(plan) && 1 << job->team_bits >= KILN_IMPL_SLOTS;
    const int64_t most = at_once ? KILN_IMPL_SLICE >> job->team_bits
                                 : kiln_impl_most_partials(plan->what) / KILN_IMPL_SLOTS / job->parts.value;
    for (job->map.image = 0; job->map.image < cut.whole.images; job->map.image += most) {
        job->teams = (uint32_t)kiln_impl_min(cut.whole.images - job->map.image, most);
        job->finalizes = at_once;
        kiln_impl_aim_results(plan, job->map.image);
        kiln_impl_launch_slices(plan, &cut);
        if (!at_once)
            kiln_impl_launch_finish(plan);
    }
}

/* Checks a call and enqueues its kernels. The job is the first member of the kernel's argument. `launch` is
 * kiln_impl_launch_images, or its like for rows and columns. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_reduce(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                          kiln_impl_reduce_job *job, kiln_impl_reduction what,
                                                          void (*launch)(kiln_impl_reduce_plan *plan))
{
    kiln_impl_reduce_plan plan;
    kiln_impl_begin_reduce(&plan, call, kernel, job, what);
    kiln_impl_check_reduce(&plan, what.scope == KILN_IMPL_BY_COLUMN ? job->cols : 1);
    kiln_impl_check_workspace(call, kiln_impl_reduction_size(what, call->src));
    if (kiln_impl_reduce_passes(&plan))
        launch(&plan);
    return call->status;
}

#endif
