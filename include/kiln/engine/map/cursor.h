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
    int items;      /* in a packet */
    uint32_t image; /* of the launch */
    uint32_t row;   /* of the image */
    uint32_t head;  /* items before the row's first packet */
    uint32_t run;
    uint32_t lane;   /* in the group */
    uint32_t lanes;  /* of the group */
    bool on_packets; /* neither of these holds past the last row */
    bool on_edge;
} kiln_impl_cursor;

KILN_IMPL_DEVICE char *kiln_impl_row(const kiln_impl_cursor *c, const kiln_impl_operand *operand)
{
    const size_t image = c->spec.flags & KILN_IMPL_BATCHED ? c->image : 0;
    return operand->data + image * operand->stride + c->row * operand->step;
}

KILN_IMPL_DEVICE char *kiln_impl_address(const kiln_impl_cursor *c, const kiln_impl_operand *operand, uint32_t code,
                                         uint32_t x)
{
    return kiln_impl_row(c, operand) + (size_t)x * (size_t)kiln_impl_item_size(code);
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

/* Either function may be null. */
KILN_IMPL_DEVICE kiln_impl_cursor kiln_impl_find_place(const kiln_impl_map_job *job, kiln_impl_spec spec,
                                                       kiln_impl_item_fn *item, kiln_impl_word_fn *word,
                                                       const void *params)
{
    const uint32_t thread = kiln_impl_block() * KILN_IMPL_MAP_THREADS + kiln_impl_thread();
    const uint32_t warp = thread / KILN_IMPL_WARP_SIZE, row_group = kiln_impl_divide(warp, &job->runs);
    const uint32_t row = (row_group * KILN_IMPL_WARP_SIZE + thread % KILN_IMPL_WARP_SIZE) >> job->lane_bits;
    kiln_impl_cursor c = {job, spec, item, word,  params, kiln_impl_packet_items(spec), 0, row, 0,
                          0,   0,    0,    false, false};
    if (spec.flags & KILN_IMPL_BATCHED) {
        c.image = kiln_impl_divide(row, &job->image_rows);
        c.row -= c.image * job->image_rows.value;
    }
    c.lanes = 1U << job->lane_bits;
    c.lane = thread & (c.lanes - 1);
    c.run = warp - row_group * job->runs.value;
    if (!(spec.flags & KILN_IMPL_MASKED) && job->short_rows && (c.run | c.lane) == 0 && row < job->rows)
        kiln_impl_for_each(spec.destinations, kiln_impl_prefetch_row_ends, &c, NULL,
                           job->packets * (uint32_t)c.items + job->edge_items, false);
    c.head = kiln_impl_head(job, spec.destinations, kiln_impl_row(&c, &job->dst[0]));
    c.on_packets = row < job->rows && c.run < job->packet_runs;
    c.on_edge = row < job->rows && c.run >= job->packet_runs;
    return c;
}

#endif
