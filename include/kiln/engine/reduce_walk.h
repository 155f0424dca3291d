/* How a member of a team reads its share of an image. reduce_job.h explains the terms. */
#ifndef KILN_IMPL_ENGINE_REDUCE_WALK_H
#define KILN_IMPL_ENGINE_REDUCE_WALK_H

#include "map_masked.h"
#include "reduce_job.h"

enum { KILN_IMPL_TURN_PACKETS = 4 }; /* that any thread loads together */

KILN_IMPL_DEVICE kiln_impl_cursor kiln_impl_cursor_in(const kiln_impl_reducer *r, uint32_t image)
{
    const kiln_impl_cursor c = {
        &r->job->map, r->what.shape, NULL, NULL, r->params, kiln_impl_packet_items(r->what.shape), image, 0, 0, 0, 0, 0,
        false,        false};
    return c;
}

/* The job's mask span, in a way that shows the compiler which values it can have. */
KILN_IMPL_DEVICE kiln_impl_divisor kiln_impl_span_for(const kiln_impl_reducer *r, int period)
{
    kiln_impl_divisor span = r->job->map.mask_span;
    if (r->what.scope == KILN_IMPL_ONE_CHANNEL || kiln_impl_has_pixels(r->what.shape.sources) || span.value == 1)
        span.value = 1;
    else if (period > 1)
        span.value = period == 3 ? 3 : span.value == 2 ? 2 : 4;
    return span;
}

/* Under a condition, a user's function would load its parameters again for each item. */
KILN_IMPL_DEVICE void kiln_impl_take_or_undo(const kiln_impl_reducer *r, kiln_impl_tally *slots, kiln_impl_packets *p, int k,
                                             const kiln_impl_context *at, bool selected)
{
    kiln_impl_tally with[KILN_IMPL_SLOTS] = {slots[0], slots[1], slots[2], slots[3]};
    r->item(with, p, k, at);
    KILN_IMPL_UNROLL
    for (int n = 0; n < r->what.values * r->what.words; n++) {
        const int i = n / r->what.words, w = n % r->what.words;
        const uint32_t taken = with[i].words[w], undone = slots[i].words[w];
        slots[i].words[w] = selected ? taken : undone;
    }
}

/* Adds the selected items of the packet or the edge item at x, which is item `first` of its bundle. */
KILN_IMPL_DEVICE void kiln_impl_take(const kiln_impl_reducer *r, kiln_impl_tally *slots, const kiln_impl_cursor *c,
                                     kiln_impl_packets *p, uint32_t x, int first, int period, bool edge)
{
    const bool masked = c->shape.flags & KILN_IMPL_MASKED;
    const int items = edge ? 1 : c->items;
    kiln_impl_context at = {{0, 0, 0, 0}, c->job, c->params};
    kiln_impl_for_each(c->shape.sources, kiln_impl_finish_source, c, p, x, edge);
    KILN_IMPL_UNROLL
    for (int k = 0; k < items; k++) {
        if (c->shape.flags & KILN_IMPL_PLACED)
            kiln_impl_advance(&at.place, c, x, k, edge);
        if (masked && r->params)
            kiln_impl_take_or_undo(r, slots, p, k, &at, edge ? p->selected : p->selected >> k & 1);
        else if (!masked || (edge ? p->selected : p->selected >> k & 1))
            r->item(&slots[(first + k) % period], p, k, &at);
    }
    if (r->note) {
        const bool any = !masked || (edge ? p->selected : p->selected & ((1U << items) - 1));
        r->note(slots, any ? (c->job->y + c->row) * r->job->cols + c->job->x + x : -1, r->what.type);
    }
}

/* Moves the cursor to the row of an image's bundle or edge n, and gives its number in that row. */
KILN_IMPL_DEVICE uint32_t kiln_impl_seek(const kiln_impl_reducer *r, kiln_impl_cursor *c, uint32_t n,
                                         const kiln_impl_divisor *in_row, int period)
{
    c->row = kiln_impl_divide(n, in_row);
    c->head = kiln_impl_head(c->job, kiln_impl_steering(r->what, period), kiln_impl_row(c, &c->job->src[0].plane)) *
              (period == 3 ? 3 : 1);
    return n - c->row * in_row->value;
}

/* A head of any number of elements, or of three-channel pixels, always aligns the first source. */
KILN_IMPL_DEVICE void kiln_impl_start_steered(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)
{
    const uint32_t code = kiln_impl_code(c->shape.sources, 0);
    const int bytes = c->items * kiln_impl_item_size(code);
    if (i == 0 && kiln_impl_fixed_channels(code) % 3 == 0)
        kiln_impl_load_pieces(p->src[0], kiln_impl_address(c, &c->job->src[0].plane, code, x), bytes, kiln_impl_access_size(bytes));
    else
        kiln_impl_start_source(i, c, p, x, edge);
}

KILN_IMPL_DEVICE void kiln_impl_take_bundles(const kiln_impl_reducer *r, kiln_impl_tally *slots, kiln_impl_cursor c,
                                             uint32_t member, uint32_t members, int period)
{
    const kiln_impl_reduce_job *job = r->job;
    const int packets = kiln_impl_bundle_packets(r->what, period), depth = kiln_impl_bundle_depth(r->what, period);
    const kiln_impl_divisor span = kiln_impl_span_for(r, period);
    const bool masked = c.shape.flags & KILN_IMPL_MASKED;
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = member; n < job->all_bundles; n += (uint32_t)depth * members) {
        kiln_impl_packets p[KILN_IMPL_TURN_PACKETS] = {{{{0}}, {{0}}, {0}, 0}};
        uint32_t x[KILN_IMPL_TURN_PACKETS] = {0}, rows[KILN_IMPL_TURN_PACKETS] = {0};
        KILN_IMPL_UNROLL
        for (int i = 0; i < depth * packets; i++) {
            const uint32_t wanted = n + (uint32_t)(i / packets) * members;
            const uint32_t bundle = wanted < job->all_bundles ? wanted : n; /* a second load is cheaper than a branch */
            const uint32_t in_row = kiln_impl_seek(r, &c, bundle, &job->bundles, period);
            rows[i] = c.row;
            x[i] = c.head + (in_row * (uint32_t)packets + (uint32_t)(i % packets)) * (uint32_t)c.items;
            if (period == KILN_IMPL_SLOTS)
                kiln_impl_start_sources(&c, &p[i], x[i], false);
            else
                kiln_impl_for_each(c.shape.sources, kiln_impl_start_steered, &c, &p[i], x[i], false);
            if (masked && i >= packets) /* its turn to be read comes only after the first has arrived */
                kiln_impl_prefetch(kiln_impl_row(&c, &c.job->mask) + kiln_impl_divide(x[i], &c.job->mask_span));
        }
        KILN_IMPL_UNROLL
        for (int i = 0; i < depth * packets; i++) {
            if (n + (uint32_t)(i / packets) * members >= job->all_bundles)
                break;
            c.row = rows[i];
            if (masked)
                p[i].selected = kiln_impl_select(kiln_impl_row(&c, &c.job->mask), &span, x[i], c.items);
            kiln_impl_take(r, slots, &c, &p[i], x[i], i % packets * c.items, period, false);
        }
    }
}

/* The last members take the first edges, since they have the fewest bundles. */
KILN_IMPL_DEVICE void kiln_impl_take_edges(const kiln_impl_reducer *r, kiln_impl_tally *slots, kiln_impl_cursor c,
                                           uint32_t member, uint32_t members, int period)
{
    const kiln_impl_reduce_job *job = r->job;
    const uint32_t together = period == 1 ? 1 : period == 3 ? 3 : c.job->per_pixel.value;
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = members - 1 - member; n < job->all_edges; n += members) {
        kiln_impl_packets p[KILN_IMPL_SLOTS] = {{{{0}}, {{0}}, {0}, 0}};
        uint32_t x = kiln_impl_seek(r, &c, n, &job->edges, period) * together;
        x += x < c.head ? 0 : c.job->packets * (uint32_t)c.items;
        KILN_IMPL_UNROLL
        for (int i = 0; i < period; i++) {
            if ((uint32_t)i < together && c.shape.flags & KILN_IMPL_MASKED)
                kiln_impl_start_masked_item(&c, &p[i], x + (uint32_t)i, true);
            else if ((uint32_t)i < together)
                kiln_impl_start_sources(&c, &p[i], x + (uint32_t)i, true);
        }
        KILN_IMPL_UNROLL
        for (int i = 0; i < period; i++)
            if ((uint32_t)i < together)
                kiln_impl_take(r, slots, &c, &p[i], x + (uint32_t)i, i, period, true);
    }
}

/* A tally that notes places needs its items in row-major order, so there the edges have a slot of their own. */
KILN_IMPL_DEVICE void kiln_impl_walk_with(const kiln_impl_reducer *r, kiln_impl_tally *slots, uint32_t image,
                                          uint32_t member, uint32_t members, int period)
{
    kiln_impl_take_bundles(r, slots, kiln_impl_cursor_in(r, image), member, members, period);
    kiln_impl_take_edges(r, r->note ? slots + 1 : slots, kiln_impl_cursor_in(r, image), member, members, period);
}

KILN_IMPL_DEVICE void kiln_impl_walk(const kiln_impl_reducer *r, kiln_impl_tally *slots, uint32_t image,
                                     uint32_t member, uint32_t members)
{
    if (kiln_impl_keeps_channels(r->what) && r->job->map.per_pixel.value == 3)
        kiln_impl_walk_with(r, slots, image, member, members, 3);
    else
        kiln_impl_walk_with(r, slots, image, member, members, kiln_impl_period(r->what, false));
}

#endif
