/* The reduction engine's kernel for columns. A block has a strip: a few threads across, each with a packet or an edge
 * item of the row, and the others below them. They go down the image, and then form a team for each column.
 * Where short rows are joined into longer ones, a column of the caller's has several teams, which the finishing launch
 * merges. */
#ifndef KILN_IMPL_ENGINE_REDUCE_COLUMNS_H
#define KILN_IMPL_ENGINE_REDUCE_COLUMNS_H

#include "lines.h"

/* The x of packet or edge item n. Every row has the first one's head. */
KILN_IMPL_DEVICE uint32_t kiln_impl_column_of(const kiln_impl_cursor *c, uint32_t n, bool edge)
{
    return edge ? kiln_impl_edge_item(c, n) : c->head + n * (uint32_t)c->items;
}

KILN_IMPL_DEVICE void kiln_impl_descend(const kiln_impl_reducer *r, kiln_impl_accumulator *accumulators,
                                        kiln_impl_cursor c, uint32_t x, uint32_t apart, bool edge)
{
    KILN_IMPL_NO_UNROLL
    for (uint32_t top = c.row; top < c.job->rows; top += KILN_IMPL_COLUMN_DEPTH * apart) {
        kiln_impl_packets p[KILN_IMPL_COLUMN_DEPTH] = {{{{0}}, {{0}}, {0}, 0}};
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < KILN_IMPL_COLUMN_DEPTH; d++) {
            c.row = top + d * apart;
            if (c.row < c.job->rows)
                kiln_impl_start_sources(&c, &p[d], x, edge);
        }
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < KILN_IMPL_COLUMN_DEPTH; d++)
            if (top + d * apart < c.job->rows)
                kiln_impl_add_packet(r, accumulators, &c, &p[d], x, 0, c.items, edge);
    }
}

/* Where a thread leaves its narrow accumulator k. */
KILN_IMPL_DEVICE char *kiln_impl_column_slot(const kiln_impl_reducer *r, uint32_t k, uint32_t thread, int bytes)
{
    return kiln_impl_shared() + kiln_impl_team_bytes(r->what, KILN_IMPL_REDUCE_THREADS) +
           (size_t)((k * KILN_IMPL_REDUCE_THREADS + thread) * (uint32_t)bytes);
}

/* Merges element x of the shorter row that joining leaves at the end. */
KILN_IMPL_DEVICE void kiln_impl_add_spare(const kiln_impl_reducer *r, kiln_impl_accumulator *t, uint32_t x)
{
    const kiln_impl_operand *src = &r->job->map.src[0].view;
    const int size = kiln_impl_element_size(r->what.spec.sources);
    kiln_impl_accumulator one = kiln_impl_empty_accumulator(r, false);
    uint32_t words[2] = {0};
    kiln_impl_load(words, src->data + r->job->map.rows * src->step + (size_t)x * (size_t)size, size);
    kiln_impl_add_element(r, &one, words);
    r->widen(&one, r->what.type);
    r->merge(t, &one, r->what.type);
}

/* Gives the thread a widened share of one column's accumulator, and a place in that column's team. */
KILN_IMPL_DEVICE kiln_impl_coordinates kiln_impl_add_strip(const kiln_impl_reducer *r, kiln_impl_accumulator *t)
{
    const kiln_impl_reduce_job *job = r->job;
    const uint32_t thread = kiln_impl_thread(), across = 1U << job->across_bits, strip = kiln_impl_block();
    const uint32_t down = (uint32_t)KILN_IMPL_REDUCE_THREADS >> job->across_bits, part = kiln_impl_block_y();
    const bool edge = strip >= job->packet_strips;
    const uint32_t first = (strip - (edge ? job->packet_strips : 0)) * across;
    const uint32_t count = edge ? job->map.edge_items : job->map.packets, n = first + (thread & (across - 1));
    const int bytes = 4 * kiln_impl_narrow_words(r);
    kiln_impl_cursor c = kiln_impl_cursor_in(r, 0);
    c.head = kiln_impl_head(c.job, c.spec.sources, c.job->src[0].view.data);
    c.row = part * down + (thread >> job->across_bits);
    const uint32_t column = first + (thread >> job->team_bits & (across - 1)); /* the packet or edge of its team */
    const uint32_t item = thread >> job->team_bits >> job->across_bits;
    uint32_t x = column < count && !(edge && item) ? kiln_impl_column_of(&c, column, edge) + item : UINT32_MAX;
    kiln_impl_store_shared(kiln_impl_shared_words(r, 0, thread), &x, 4); /* the descent has no register to spare */

    kiln_impl_accumulator accumulators[KILN_IMPL_VECTOR];
    KILN_IMPL_UNROLL
    for (int k = 0; k < c.items; k++)
        accumulators[k] = kiln_impl_empty_accumulator(r, false);
    if (n < count && edge)
        kiln_impl_descend(r, accumulators, c, kiln_impl_column_of(&c, n, true), job->parts.value * down, true);
    else if (n < count)
        kiln_impl_descend(r, accumulators, c, kiln_impl_column_of(&c, n, false), job->parts.value * down, false);
    KILN_IMPL_UNROLL
    for (int k = 0; k < c.items; k++)
        kiln_impl_store_shared(kiln_impl_column_slot(r, (uint32_t)k, thread, bytes), accumulators[k].words, bytes);
    kiln_impl_sync_block();

    const uint32_t size = 1U << job->team_bits, opaque = kiln_impl_thread_opaque(), lane = opaque & (size - 1);
    const uint32_t k = opaque >> job->team_bits >> job->across_bits, place = opaque >> job->team_bits & (across - 1);
    KILN_IMPL_UNROLL_4
    for (uint32_t i = 0; i < (uint32_t)c.items; i++) {
        kiln_impl_accumulator other = {{0}};
        kiln_impl_load_shared(other.words, kiln_impl_column_slot(r, k, (i * size + lane) * across + place, bytes),
                              bytes);
        r->widen(&other, r->what.type);
        r->merge(t, &other, r->what.type);
    }
    kiln_impl_load_shared(&x, kiln_impl_shared_words(r, 0, opaque), 4);
    const uint32_t row = kiln_impl_divide(x, &job->columns);
    const kiln_impl_coordinates me = {((x - row * job->columns.value) << job->join_bits) + row, part, lane,
                                      x != UINT32_MAX};
    if (x < job->spare && part == 0 && lane == 0)
        kiln_impl_add_spare(r, t, x);
    return me;
}

KILN_IMPL_DEVICE void kiln_impl_reduce_columns(kiln_impl_reducer r)
{
    kiln_impl_coordinates me = kiln_impl_find_coordinates(r.job, kiln_impl_thread());
    kiln_impl_accumulator t = kiln_impl_empty_accumulator(&r, true);
    if (r.job->partials_each)
        kiln_impl_launch_dependents();
    kiln_impl_await_stream();
    if (r.job->partials_each)
        kiln_impl_gather_partials(&r, &t, me);
    else
        me = kiln_impl_add_strip(&r, &t);
    kiln_impl_merge_team(&r, &t, r.what.words, 1);
    if (me.present && me.lane == 0)
        kiln_impl_emit(&r, &t, me.team, me.part);
}

#endif
