/* The element-wise engine's host side: cuts a checked call into jobs, and launches them. */
#ifndef KILN_IMPL_ENGINE_MAP_LAUNCH_H
#define KILN_IMPL_ENGINE_MAP_LAUNCH_H

#include "plan.h"

/* Sets the job's margin and what it stages, from which views' packets are aligned. */
KILN_IMPL_HOST void kiln_impl_plan_phases(const kiln_impl_map_plan *plan, const kiln_impl_box *box, int items,
                                          bool same_heads)
{
    kiln_impl_map_job *job = plan->job;
    job->margin = job->staged = 0;
    const size_t head = kiln_impl_head(job, plan->spec.destinations, job->dst[0].data);
    for (const kiln_impl_map_view *v = plan->views; v < plan->views + plan->count; v++) {
        const int bytes = items * kiln_impl_item_size(v->code), argument = (int)v->view->argument;
        const bool aligned = same_heads && kiln_impl_in_phase(v, box, head, items);
        const bool anchor = argument == KILN_ARG_DST && !kiln_impl_has_pixels(v->code); /* every head aligns it */
        const bool direct = bytes == kiln_impl_access_size(bytes) && (aligned || anchor);
        if (!kiln_impl_is_destination(argument) && !aligned)
            kiln_impl_leave_margin(job, v, items);
        if (kiln_impl_is_destination(argument) && (kiln_impl_is_striped(plan->spec) || !direct))
            job->staged |= 1U << (argument - KILN_ARG_DST);
    }
}

/* Shares a row among groups of lanes. Smaller groups leave less of a short row's last run idle, but scatter a warp's
 * accesses over more rows. */
KILN_IMPL_HOST void kiln_impl_plan_runs(kiln_impl_map_job *job, int most_bits, int64_t packet_lanes, int64_t edge_lanes)
{
    int64_t lowest = INT64_MAX;
    for (int bits = most_bits; bits >= 0; bits--) {
        const int64_t lanes = (int64_t)1 << bits, packet_runs = (packet_lanes + lanes - 1) >> bits;
        const int64_t runs = packet_runs + ((edge_lanes + lanes - 1) >> bits);
        if (runs * (lanes + KILN_IMPL_MAP_RUN_COST) < lowest) {
            lowest = runs * (lanes + KILN_IMPL_MAP_RUN_COST);
            job->lane_bits = (uint32_t)bits;
            job->packet_runs = (uint32_t)packet_runs;
            job->runs.value = (uint32_t)runs;
        }
    }
    job->runs = kiln_impl_divisor_of(job->runs.value);
}

/* Cuts a row into packets, edge items and runs, in a way that holds for every row of the box. */
KILN_IMPL_HOST void kiln_impl_plan_rows(const kiln_impl_map_plan *plan, const kiln_impl_box *box, int items)
{
    kiln_impl_map_job *job = plan->job;
    const kiln_impl_spec spec = plan->spec;
    const int align = items * kiln_impl_aligned_packets(spec, items, box->width / items);
    const size_t size = (size_t)kiln_impl_item_size(kiln_impl_code(spec.destinations, 0));
    const bool same_heads =
        kiln_impl_row_spacing(&job->dst[0], box) % ((size_t)align * kiln_impl_alignment(size, 32)) == 0;
    job->align_mask = (uint32_t)align - 1;
    job->short_rows = box->width / items < KILN_IMPL_MAP_FEW_PACKETS;
    kiln_impl_plan_phases(plan, box, items, same_heads);

    int64_t end = box->width - job->margin; /* of the packets */
    if (spec.flags & KILN_IMPL_BORDERED) {
        const int64_t left = (plan->inner_x - job->x) * plan->per_pixel;
        job->margin = (uint32_t)kiln_impl_min(kiln_impl_max(left + items - 1, 0), box->width);
        end = kiln_impl_min(left + plan->inner_cols * plan->per_pixel - (items - 1), box->width);
    }
    const int64_t head =
        same_heads ? kiln_impl_head(job, spec.destinations, job->dst[0].data) : job->margin + job->align_mask;
    const int64_t whole = kiln_impl_max(end - head, 0) / items;
    const int64_t packets = kiln_impl_is_striped(spec) && whole < KILN_IMPL_MAP_MIN_STRIPED ? 0 : whole;
    job->packets = (uint32_t)packets;
    job->edge_items = (uint32_t)(box->width - packets * items);
    kiln_impl_plan_runs(job, kiln_impl_most_lane_bits(spec), kiln_impl_divide_up(packets, kiln_impl_depth(spec, items)),
                        kiln_impl_divide_up(job->edge_items, kiln_impl_edge_depth(spec)));
}

/* Launches the part of the call that starts at the job's place, and has the box's size. */
KILN_IMPL_HOST void kiln_impl_launch_box(const kiln_impl_map_plan *plan, kiln_impl_kernel *kernel,
                                         const kiln_impl_box *box)
{
    kiln_impl_map_job *job = plan->job;
    const int items = kiln_impl_packet_items(plan->spec);
    kiln_impl_aim(plan);
    kiln_impl_plan_rows(plan, box, items);
    job->rows = (uint32_t)(box->rows * box->images);
    job->image_rows = kiln_impl_divisor_of(box->rows);
    const int64_t warps = kiln_impl_divide_up(job->rows, KILN_IMPL_WARP_SIZE >> job->lane_bits) * job->runs.value;
    const bool shares = plan->spec.flags & KILN_IMPL_MASKED || job->staged;
    kiln_impl_launch_kernel(
        plan->call, kernel, job, kiln_impl_divide_up(warps * KILN_IMPL_WARP_SIZE, KILN_IMPL_MAP_THREADS), 1,
        KILN_IMPL_MAP_THREADS,
        shares ? KILN_IMPL_MAP_THREADS * kiln_impl_slots_before(plan->spec, items, KILN_IMPL_OPERANDS) : 0);
}

/* Ends the checks, and enqueues the kernel. The plan's job is the first member of the kernel's argument. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_map(const kiln_impl_map_plan *plan, kiln_impl_kernel *kernel)
{
    kiln_impl_map_job *job = plan->job;
    if (kiln_impl_check_overlaps(plan->call) || !kiln_impl_has_elements(plan->first))
        return plan->call->status;
    const bool joins = !(plan->spec.flags & (KILN_IMPL_PLACED | KILN_IMPL_BORDERED));
    const kiln_impl_box whole = kiln_impl_size_up(plan, joins, joins);
    const int64_t cols = kiln_impl_min(whole.width, kiln_impl_most_cols(plan));
    const int64_t row_threads = cols * plan->per_pixel + 2 * (int64_t)KILN_IMPL_WARP_SIZE; /* at most */
    const int64_t rows = kiln_impl_max(KILN_IMPL_SLICE / row_threads, 1), images = kiln_impl_max(rows / whole.rows, 1);
    for (job->image = 0; job->image < whole.images; job->image += images) {
        for (job->y = 0; job->y < whole.rows; job->y += rows) {
            for (job->x = 0; job->x < whole.width; job->x += cols) {
                const kiln_impl_box box = {kiln_impl_min(whole.width - job->x, cols) * plan->per_pixel,
                                           kiln_impl_min(whole.rows - job->y, rows),
                                           kiln_impl_min(whole.images - job->image, images)};
                kiln_impl_launch_box(plan, kernel, &box);
            }
        }
    }
    return plan->call->status;
}

#endif
