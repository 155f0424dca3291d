/* Shares the packets and edge items of an element-wise job among warps. job.h explains the terms. */
#ifndef KILN_IMPL_ENGINE_MAP_RUNS_H
#define KILN_IMPL_ENGINE_MAP_RUNS_H

#include "job.h"

enum { KILN_IMPL_FEW_PACKETS = 128 }; /* in a row, below which its ends count for much */

/* Lanes in a group. Fewer leave less of a short row's last run idle, but scatter a warp's accesses over more rows. */
KILN_IMPL_HOST uint32_t kiln_impl_pick_lane_bits(int64_t packet_lanes, int64_t edge_lanes)
{
    enum { scattering = 6 }; /* what a run costs, in lanes */
    uint32_t best = KILN_IMPL_WARP_BITS;
    int64_t least = INT64_MAX;
    for (int bits = KILN_IMPL_WARP_BITS; bits >= 0 && packet_lanes < KILN_IMPL_FEW_PACKETS; bits--) {
        const int64_t lanes = (int64_t)1 << bits;
        const int64_t cost =
            (((packet_lanes + lanes - 1) >> bits) + ((edge_lanes + lanes - 1) >> bits)) * (lanes + scattering);
        best = cost < least ? (uint32_t)bits : best;
        least = kiln_impl_min(cost, least);
    }
    return best;
}

KILN_IMPL_HOST void kiln_impl_plan_groups(kiln_impl_map_job *job, int64_t packet_lanes, int64_t edge_lanes)
{
    job->edge_turns = 0;
    job->lane_bits = kiln_impl_pick_lane_bits(packet_lanes, edge_lanes);
    const int64_t lanes = (int64_t)1 << job->lane_bits;
    job->sheaf_rows = KILN_IMPL_WARP_SIZE >> job->lane_bits;
    job->packet_runs = (uint32_t)kiln_impl_divide_up(packet_lanes, lanes);
    job->runs = kiln_impl_divisor_of(job->packet_runs + kiln_impl_divide_up(edge_lanes, lanes));
}

/* Turns at the edge share the work of finding a thread's place, once there are threads enough for any card. An edge of
 * few items has so many rows in flight already that more would push each other out of L2. */
KILN_IMPL_HOST int64_t kiln_impl_pick_edge_turns(int64_t edge_items, int64_t rows, int items)
{
    enum { many_items = 1 << 20, items_a_turn = 4, most = 4 };
    const int64_t wanted =
        kiln_impl_min(kiln_impl_min(rows, many_items) * edge_items / many_items, edge_items / items_a_turn) + 1;
    return kiln_impl_has_long_edges(items) ? kiln_impl_min(wanted, most) : 1;
}

KILN_IMPL_HOST void kiln_impl_plan_packing(kiln_impl_map_job *job, int64_t packet_lanes, int edge_depth, int64_t turns)
{
    job->edge_turns = (uint32_t)turns;
    job->sheaf_rows = (uint32_t)(turns * edge_depth) * KILN_IMPL_WARP_SIZE;
    job->packet_runs = (uint32_t)(turns * edge_depth * packet_lanes);
    job->runs = kiln_impl_divisor_of(job->packet_runs + job->edge_items);
    job->groups[0] = kiln_impl_divisor_of(kiln_impl_max(packet_lanes, 1));
    job->groups[1] = kiln_impl_divisor_of(kiln_impl_max(job->edge_items, 1));
}

/* Shares the rows among warps. A staged run must be in one warp, and a few packed rows would leave most of a sheaf
 * empty. */
KILN_IMPL_HOST void kiln_impl_plan_runs(kiln_impl_map_job *job, kiln_impl_spec spec, int64_t rows, int items)
{
    enum { least_packed = 2 * KILN_IMPL_WARP_SIZE }; /* rows */
    const int depth = kiln_impl_depth(spec, items), edge_depth = kiln_impl_edge_depth(spec);
    const int64_t packet_lanes = kiln_impl_divide_up(job->packets, depth);
    const bool stages = job->staged && job->packets;
    /* An odd number of lanes with two vectors each would store half a sector at a time. */
    const bool halves = depth > 1 && job->packets > 1 && packet_lanes % 2 &&
                        items * kiln_impl_item_size(kiln_impl_code(spec.destinations, 0)) == KILN_IMPL_VECTOR;
    if (job->short_row && job->edge_items < KILN_IMPL_FEW_PACKETS && rows >= least_packed && !stages)
        kiln_impl_plan_packing(job, packet_lanes + halves, edge_depth,
                               kiln_impl_pick_edge_turns(job->edge_items, rows, items));
    else
        kiln_impl_plan_groups(job, packet_lanes, kiln_impl_divide_up(job->edge_items, edge_depth));
}

#endif
