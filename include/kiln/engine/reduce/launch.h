/* The reduction engine's host side: cuts a call into teams and slices, and launches them. */
#ifndef KILN_IMPL_ENGINE_REDUCE_LAUNCH_H
#define KILN_IMPL_ENGINE_REDUCE_LAUNCH_H

#include "check.h"

/* Launches the job's teams. Small ones get small blocks, which spread more evenly over the card. */
KILN_IMPL_HOST int kiln_impl_launch_teams(kiln_impl_reducing *s)
{
    enum { small_block = 128 };
    kiln_impl_reduce_job *job = s->job;
    const int64_t threads = (int64_t)job->teams * job->parts.value << job->map.lane_bits;
    job->threads = (uint32_t)kiln_impl_min(kiln_impl_round_up(threads, KILN_IMPL_WARP_SIZE),
                                           kiln_impl_max((int64_t)1 << job->map.lane_bits, small_block));
    s->launch.blocks = (uint32_t)kiln_impl_divide_up(threads, job->threads);
    s->launch.images = 1;
    s->launch.threads = job->threads;
    s->launch.shared_bytes = s->bin_bytes ? s->bin_bytes : kiln_impl_team_bytes(s->what, job->threads);
    return kiln_impl_enqueue(&s->launch);
}

/* Merges the partials of the job's teams, and writes their results. The job is left as it was, but for its teams. */
KILN_IMPL_HOST int kiln_impl_launch_finish(kiln_impl_reducing *s)
{
    kiln_impl_reduce_job *job = s->job;
    const kiln_impl_divisor parts = job->parts;
    const uint32_t lane_bits = job->map.lane_bits;
    job->teams *= job->accumulators.value;
    job->partials_each = parts.value;
    job->parts = kiln_impl_divisor_of(1);
    job->map.lane_bits = kiln_impl_log2_up(kiln_impl_min(parts.value, KILN_IMPL_REDUCE_THREADS));
    job->finalizes = true;
    const int error = kiln_impl_launch_teams(s);
    job->partials_each = 0;
    job->parts = parts;
    job->map.lane_bits = lane_bits;
    job->finalizes = job->resumes = false;
    return error;
}

/* Points the results at those of team `first`. */
KILN_IMPL_HOST void kiln_impl_aim_results(const kiln_impl_reducing *s, int64_t first)
{
    for (int i = 0; i < kiln_impl_count(s->what.results); i++) {
        const kiln_mat *result = s->call->dst[i];
        kiln_impl_plane *plane = &s->job->map.dst[i];
        plane->stride = s->what.scope == KILN_IMPL_BY_COLUMN ? kiln_type_size(result->type) : result->step;
        plane->data = (char *)result->data + (size_t)first * plane->stride;
    }
}

/* Points the sources and the mask at the job's image, and at a pixel in that. */
KILN_IMPL_HOST void kiln_impl_aim_reads(const kiln_impl_reducing *s, int64_t x, int64_t y)
{
    kiln_impl_map_job *map = &s->job->map;
    map->x = x;
    map->y = s->what.scope == KILN_IMPL_BY_ROW ? map->image : y;
    if (!kiln_impl_is_empty(s->list.first))
        kiln_impl_aim(map, &s->list);
    if (s->what.scope == KILN_IMPL_BY_ROW)
        map->src[0].plane.stride = map->src[0].plane.step;
}

/* The edges of short rows share sectors with their packet groups, so a large team reads them while those are still in
 * L2. */
KILN_IMPL_HOST void kiln_impl_cut_laps(const kiln_impl_reducing *s, int period, int64_t groups, int64_t edges,
                                       int64_t rows)
{
    enum { short_row = 64 }; /* packet groups */
    kiln_impl_reduce_job *job = s->job;
    const int64_t iteration = kiln_impl_max(kiln_impl_group_depth(s->what, period), 2) * job->parts.value
                              << job->map.lane_bits;
    const bool several = kiln_impl_laps(s->what) && edges && groups && groups < short_row && job->parts.value > 1;
    const int64_t each = several ? kiln_impl_min(iteration / groups, rows) : rows;
    job->laps = (uint32_t)kiln_impl_divide_up(rows, kiln_impl_max(each, 1));
    job->lap_groups = (uint32_t)(groups * each);
    job->lap_edges = (uint32_t)(edges * each);
}

/* Short rows of wide elements lose less by loading those singly than by coming back for their edges. */
KILN_IMPL_HOST bool kiln_impl_is_all_edge(kiln_impl_reduction what, int period, const kiln_impl_box *box,
                                          int64_t packets)
{
    enum { few_packets = 9 };
    const int items = kiln_impl_packet_items(what.spec);
    return box->rows > 1 && items <= 4 && kiln_impl_edge_items(what, period) > 1 && packets <= few_packets &&
           packets * items < box->width;
}

/* Cuts the box's rows into packet groups and edges. Heads are whole pixels where three channels are kept. */
KILN_IMPL_HOST void kiln_impl_cut_groups(const kiln_impl_reducing *s, const kiln_impl_box *box)
{
    kiln_impl_reduce_job *job = s->job;
    kiln_impl_map_job *map = &job->map;
    const int items = kiln_impl_packet_items(s->what.spec), period = kiln_impl_period(s->what, s->list.per_pixel == 3);
    const int packets = kiln_impl_group_packets(s->what, period);
    const uint32_t anchor = kiln_impl_anchor_code(s->what, period), scale = period == 3 ? 3 : 1;
    const size_t even = (size_t)kiln_impl_alignment((uint64_t)kiln_impl_item_size(kiln_impl_code(anchor, 0)), 32);
    const kiln_impl_plane *first = &map->src[0].plane;
    const size_t spacing = kiln_impl_row_spacing(first, box);
    const bool same_heads = spacing % ((size_t)items * even) == 0;
    const bool anchored = ((uintptr_t)first->data | spacing) % even == 0;

    map->margin = 0;
    map->align_mask = (uint32_t)items - 1;
    const size_t aligned_head = (size_t)kiln_impl_head(map, anchor, first->data) * scale;
    for (int i = anchored; i < s->list.count; i++)
        if (!same_heads || !kiln_impl_in_phase(&s->list.views[i], box, aligned_head, items))
            kiln_impl_leave_margin(map, &s->list.views[i], items);
    const int64_t end = box->width - map->margin;
    map->margin = (uint32_t)kiln_impl_divide_up(map->margin, scale);
    const int64_t head = same_heads ? kiln_impl_head(map, anchor, first->data) : map->margin + map->align_mask;

    const int64_t whole = kiln_impl_max(end - head * scale, 0) / ((int64_t)packets * items);
    const int64_t groups = kiln_impl_is_all_edge(s->what, period, box, whole * packets) ? 0 : whole;
    map->edge_items = (uint32_t)(box->width - groups * packets * items);
    const int64_t edges = kiln_impl_divide_up(map->edge_items, kiln_impl_edge_items(s->what, period));
    map->packets = (uint32_t)(groups * packets);
    job->groups = kiln_impl_divisor_of(kiln_impl_max(groups, 1));
    job->edges = kiln_impl_divisor_of(kiln_impl_max(edges, 1));
    job->group_items = (uint32_t)(packets * items);
    job->ahead = KILN_IMPL_BYTES_AHEAD / (job->group_items * (uint32_t)kiln_impl_read_size(s->what.spec));
    job->all_groups = (uint32_t)(groups * box->rows);
    job->all_edges = (uint32_t)(edges * box->rows);
    kiln_impl_cut_laps(s, period, groups, edges, box->rows);
}

/* The size in pixels of all the images, and the most of one image that a launch takes. */
typedef struct {
    kiln_impl_box whole;
    int64_t cols, rows;
} kiln_impl_slicing;

KILN_IMPL_HOST kiln_impl_slicing kiln_impl_slicing_of(const kiln_impl_reducing *s)
{
    const bool by_row = s->what.scope == KILN_IMPL_BY_ROW;
    kiln_impl_slicing cut;
    cut.whole =
        kiln_impl_size_up(&s->job->map, &s->list, s->call->mask, !by_row && !(s->what.spec.flags & KILN_IMPL_PLACED));
    if (by_row) {
        cut.whole.images = cut.whole.rows;
        cut.whole.rows = 1;
    }
    if (kiln_impl_is_empty(s->list.first))
        cut.whole.width = cut.whole.rows = 0;
    cut.cols = kiln_impl_max(kiln_impl_min(cut.whole.width, kiln_impl_most_cols(&s->list)), 1);
    cut.rows = kiln_impl_max(kiln_impl_min(cut.whole.rows, KILN_IMPL_SLICE / (cut.cols * s->list.per_pixel)), 1);
    return cut;
}

/* Launches the job's teams on each slice of their images, or once if those are empty. */
KILN_IMPL_HOST int kiln_impl_launch_slices(kiln_impl_reducing *s, const kiln_impl_slicing *cut)
{
    int error = 0;
    for (int64_t y = 0; !error && (y == 0 || y < cut->whole.rows); y += cut->rows) {
        for (int64_t x = 0; !error && (x == 0 || x < cut->whole.width); x += cut->cols) {
            const kiln_impl_box box = {kiln_impl_min(cut->whole.width - x, cut->cols) * s->list.per_pixel,
                                       kiln_impl_min(cut->whole.rows - y, cut->rows), s->job->teams};
            kiln_impl_aim_reads(s, x, y);
            kiln_impl_cut_groups(s, &box);
            error = kiln_impl_launch_teams(s);
            s->job->resumes = true;
        }
    }
    kiln_impl_aim_reads(s, 0, 0);
    return error;
}

KILN_IMPL_HOST bool kiln_impl_has_short_rows(const kiln_impl_reducing *s)
{
    return s->what.scope == KILN_IMPL_BY_ROW && s->job->cols <= KILN_IMPL_MAX_THREAD_ITEMS;
}

/* Threads for each image: enough to fill the card, with a whole warp where there is work for one. */
KILN_IMPL_HOST void kiln_impl_size_teams(const kiln_impl_reducing *s, const kiln_impl_slicing *cut)
{
    const int period = kiln_impl_period(s->what, s->list.per_pixel == 3);
    const int64_t iteration = (int64_t)kiln_impl_group_depth(s->what, period) *
                              kiln_impl_group_packets(s->what, period) * kiln_impl_packet_items(s->what.spec);
    const int64_t width = cut->cols * s->list.per_pixel, items = width * cut->rows;
    const int64_t useful = kiln_impl_divide_up(items, width < iteration ? 4 : iteration); /* narrow rows are all edge */
    const int64_t room = s->resident * KILN_IMPL_REDUCE_THREADS / cut->whole.images;
    /* Teams smaller than a block come in a few waves, which share the card more evenly than one. Short rows
     * want less merging, and do best in a wave that is nearly full, or else in two. */
    const bool short_rows = items < 1024 * iteration;
    const int64_t one_wave = (int64_t)1 << kiln_impl_log2_up((short_rows ? room - room / 8 : room) / 2 + 1);
    const int64_t in_waves = room >= KILN_IMPL_REDUCE_THREADS
                                 ? room
                                 : kiln_impl_min((short_rows ? 2 : 4) * one_wave, KILN_IMPL_REDUCE_THREADS);
    /* Memory likes a long row to be read by many threads at once, but each needs iterations enough to pay for its
     * merge. A short row's is the cheapest, and any other is repeated for each channel. */
    const int iterations = kiln_impl_has_short_rows(s) ? 4 : s->list.per_pixel > 1 ? 16 : 8;
    const int64_t at_once = kiln_impl_min(useful / iterations, KILN_IMPL_REDUCE_THREADS);
    const int64_t share = kiln_impl_max(in_waves, kiln_impl_max(at_once, KILN_IMPL_WARP_SIZE));
    const int64_t needed = kiln_impl_divide_up(items, KILN_IMPL_MAX_THREAD_ITEMS / 2);
    const int64_t threads = kiln_impl_max(kiln_impl_min(useful, share), needed);
    const int64_t parts =
        kiln_impl_max(threads / KILN_IMPL_REDUCE_THREADS, kiln_impl_divide_up(needed, KILN_IMPL_REDUCE_THREADS));
    s->job->map.lane_bits = kiln_impl_log2_up(kiln_impl_min(threads, KILN_IMPL_REDUCE_THREADS));
    s->job->parts = kiln_impl_divisor_of(kiln_impl_min(parts, kiln_impl_most_partials(s->what) / KILN_IMPL_SLOTS));
}

KILN_IMPL_HOST int kiln_impl_launch_images(kiln_impl_reducing *s)
{
    kiln_impl_reduce_job *job = s->job;
    const kiln_impl_slicing cut = kiln_impl_slicing_of(s);
    if (cut.whole.images == 0)
        return 0;
    kiln_impl_size_teams(s, &cut);
    job->accumulators = kiln_impl_divisor_of(kiln_impl_result_channels(s));
    const bool at_once = job->parts.value == 1 && cut.cols >= cut.whole.width && cut.rows >= cut.whole.rows;
    job->short_row = at_once && kiln_impl_has_short_rows(s) && 1 << job->map.lane_bits >= KILN_IMPL_SLOTS;
    const int64_t most = at_once ? KILN_IMPL_SLICE >> job->map.lane_bits
                                 : kiln_impl_most_partials(s->what) / KILN_IMPL_SLOTS / job->parts.value;
    int error = 0;
    for (job->map.image = 0; job->map.image < cut.whole.images && !error; job->map.image += most) {
        job->teams = (uint32_t)kiln_impl_min(cut.whole.images - job->map.image, most);
        job->finalizes = at_once;
        kiln_impl_aim_results(s, job->map.image);
        error = kiln_impl_launch_slices(s, &cut);
        if (!error && !at_once)
            error = kiln_impl_launch_finish(s);
    }
    return error;
}

/* Checks a call and enqueues its kernels. The job is zeroed by the caller, and may be the first member of a larger
 * kernel argument. `launch` is kiln_impl_launch_images, or its like for rows and columns. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_reduce_job(kiln_impl_kernel *kernel, kiln_impl_reduce_job *job,
                                                              kiln_impl_reduction what, const kiln_impl_call *call,
                                                              int (*launch)(kiln_impl_reducing *s))
{
    kiln_impl_reducing s;
    kiln_impl_begin_reducing(&s, job, what, call);
    kiln_impl_admit_results(&s);
    kiln_impl_admit_workspace(&s.all, call->extras.workspace,
                              s.list.images ? kiln_impl_reduction_size(what, s.list.first) : 0);
    if (s.all.status)
        return s.all.status;
    job->partials = (char *)call->extras.workspace->data;
    memcpy(job->map.with.numbers, call->extras.numbers, sizeof call->extras.numbers);
    const int error = kiln_impl_ready(&s, kernel);
    return kiln_impl_from_cuda(error ? error : launch(&s));
}

/* The same for a reduction with no parameters. */
KILN_IMPL_HOST kiln_status kiln_impl_launch_reduce(kiln_impl_kernel *kernel, kiln_impl_reduction what,
                                                   const kiln_impl_call *call, int (*launch)(kiln_impl_reducing *s))
{
    kiln_impl_reduce_job job;
    memset(&job, 0, sizeof job);
    return kiln_impl_launch_reduce_job(kernel, &job, what, call, launch);
}

#endif
