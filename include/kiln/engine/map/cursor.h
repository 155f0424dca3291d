/* Where a thread of the element-wise engine is in its job. job.h explains the terms. */
#ifndef KILN_IMPL_ENGINE_MAP_CURSOR_H
#define KILN_IMPL_ENGINE_MAP_CURSOR_H

#include "job.h"

/* A thread's place in the job, with the constants of its stamp. */
typedef struct {
    const kiln_impl_map_job *job;
    kiln_impl_spec spec;
    kiln_impl_item_fn *item;
    kiln_impl_word_fn *word;
    const void *params;
    int items; /* in a packet */
    uint32_t image, row, head, run, lane, lanes;
    bool on_packets, on_edge; /* neither, past the last row */
} kiln_impl_cursor;

KILN_IMPL_DEVICE char *kiln_impl_row(const kiln_impl_cursor *c, const kiln_impl_plane *plane)
{
    const size_t image = c->spec.flags & KILN_IMPL_BATCHED ? c->image : 0;
    return plane->data + image * plane->stride + c->row * plane->step;
}

KILN_IMPL_DEVICE char *kiln_impl_address(const kiln_impl_cursor *c, const kiln_impl_plane *plane, uint32_t code,
                                         uint32_t x)
{
    return kiln_impl_row(c, plane) + (size_t)x * (size_t)kiln_impl_item_size(code);
}

/* The address of the thread's row in a source that isn't walked, from the job's first pixel. */
KILN_IMPL_DEVICE uintptr_t kiln_impl_whole_row(const kiln_impl_cursor *c, const kiln_impl_plane *plane,
                                               size_t pixel_bytes)
{
    return (uintptr_t)plane->data + (size_t)(c->job->y + c->row) * plane->step + (size_t)c->job->x * pixel_bytes;
}

/* The x of item n of the row's edge, in which the tail follows the head. */
KILN_IMPL_DEVICE uint32_t kiln_impl_edge_item(const kiln_impl_cursor *c, uint32_t n)
{
    return n + (n < c->head ? 0 : c->job->packets * (uint32_t)c->items);
}

/* A step for operand i, of the packet or the edge item at x. */
typedef void kiln_impl_step(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge);

/* A loop would hide the operands' sizes from the loops inside a step until too late for those to unroll. */
KILN_IMPL_DEVICE void kiln_impl_for_each(uint32_t codes, kiln_impl_step *step, const kiln_impl_cursor *c,
                                         kiln_impl_packets *p, uint32_t x, bool edge)
{
    if (kiln_impl_code(codes, 0))
        step(0, c, p, x, edge);
    if (kiln_impl_code(codes, 1))
        step(1, c, p, x, edge);
    if (kiln_impl_code(codes, 2))
        step(2, c, p, x, edge);
    if (kiln_impl_code(codes, 3))
        step(3, c, p, x, edge);
}

KILN_IMPL_DEVICE void kiln_impl_prefetch_row_ends(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                                  bool edge)
{
    (void)p, (void)edge;
    kiln_impl_prefetch_ends(kiln_impl_row(c, &c->job->dst[i]),
                            x * (uint32_t)kiln_impl_item_size(kiln_impl_code(c->spec.destinations, i)),
                            c->job->dst[i].step);
}

/* The first threads of a sheaf of short rows ask for their ends. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_sheaf(kiln_impl_cursor c, uint32_t top, uint32_t thread)
{
    const kiln_impl_map_job *job = c.job;
    KILN_IMPL_NO_UNROLL
    for (; thread < job->sheaf_rows && top + thread < job->rows; thread += job->runs.value * KILN_IMPL_WARP_SIZE) {
        c.row = top + thread;
        kiln_impl_for_each(c.spec.destinations, kiln_impl_prefetch_row_ends, &c, NULL, job->short_row, false);
    }
}

/* Seats a thread, counted from the first of its sheaf, among packed rows. */
KILN_IMPL_DEVICE void kiln_impl_pack(kiln_impl_cursor *c, uint32_t top, uint32_t thread, bool edge)
{
    const kiln_impl_map_job *job = c->job;
    const uint32_t slot = thread - (edge ? job->packet_runs * KILN_IMPL_WARP_SIZE : 0);
    const uint32_t row = kiln_impl_divide(slot, &job->groups[edge]);
    c->lanes = job->groups[edge].value;
    c->lane = slot - row * c->lanes;
    c->row = top + row;
    c->run = edge ? job->packet_runs : 0;
}

/* Either function may be null. */
KILN_IMPL_DEVICE kiln_impl_cursor kiln_impl_find_place(const kiln_impl_map_job *job, kiln_impl_spec spec,
                                                       kiln_impl_item_fn *item, kiln_impl_word_fn *word,
                                                       const void *params)
{
    const uint32_t thread = kiln_impl_block() * KILN_IMPL_MAP_THREADS + kiln_impl_thread();
    const uint32_t warp = thread / KILN_IMPL_WARP_SIZE, sheaf = kiln_impl_divide(warp, &job->runs);
    const uint32_t top = sheaf * job->sheaf_rows;
    kiln_impl_cursor c = {job, spec, item, word, params, kiln_impl_packet_items(spec), 0, 0, 0, 0, 0, 0, false, false};
    c.image = kiln_impl_image();
    c.lanes = 1U << job->lane_bits;
    c.lane = thread & (c.lanes - 1);
    c.row = top + (thread % KILN_IMPL_WARP_SIZE >> job->lane_bits);
    c.run = warp - sheaf * job->runs.value;
    const bool edge = c.run >= job->packet_runs;
    if (job->short_row) {
        const uint32_t in_sheaf = c.run * KILN_IMPL_WARP_SIZE + thread % KILN_IMPL_WARP_SIZE;
        if (!(spec.flags & KILN_IMPL_MASKED))
            kiln_impl_prefetch_sheaf(c, top, in_sheaf);
        if (job->edge_turns)
            kiln_impl_pack(&c, top, in_sheaf, edge);
    }
    c.head = kiln_impl_head(job, spec.destinations, kiln_impl_row(&c, &job->dst[0]));
    c.on_packets = c.row < job->rows && !edge;
    c.on_edge = c.row < job->rows && edge;
    return c;
}

#endif
