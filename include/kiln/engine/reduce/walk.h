/* How a member of a team reads its share of an image. job.h explains the terms. */
#ifndef KILN_IMPL_ENGINE_REDUCE_WALK_H
#define KILN_IMPL_ENGINE_REDUCE_WALK_H

#include "../map/masked.h"
#include "job.h"

enum { KILN_IMPL_GROUP_PACKETS = 3 }; /* the most that kiln_impl_group_packets() gives */

typedef struct {
    kiln_impl_packets packets[KILN_IMPL_GROUP_PACKETS];
    uint32_t x; /* of its first item */
    uint32_t row;
} kiln_impl_packet_group;

KILN_IMPL_DEVICE kiln_impl_cursor kiln_impl_cursor_in(const kiln_impl_reducer *r, uint32_t image)
{
    const kiln_impl_cursor c = {
        &r->job->map, r->what.spec, NULL, NULL, r->params, kiln_impl_packet_items(r->what.spec), image, 0, 0, 0, 0, 0,
        false,        false};
    return c;
}

/* The job's mask span, in a way that shows the compiler which values it can have. */
KILN_IMPL_DEVICE kiln_impl_divisor kiln_impl_span_for(const kiln_impl_reducer *r, int period)
{
    kiln_impl_divisor span = r->job->map.mask_span;
    if (r->what.scope == KILN_IMPL_ONE_CHANNEL || kiln_impl_has_pixels(r->what.spec.sources) || span.value == 1)
        span.value = 1;
    else if (period > 1)
        span.value = period == 3 ? 3 : span.value == 2 ? 2 : 4;
    return span;
}

/* Whether a masked item costs less to add and undo than to branch around. In a branch a user's function would load its
 * parameters again, and a long chain of arithmetic on doubles would overlap with no other. */
KILN_IMPL_DEVICE bool kiln_impl_undoes(const kiln_impl_reducer *r)
{
    return r->what.spec.flags & KILN_IMPL_HAS_PARAMS || (r->what.words > 8 && !kiln_impl_is_integer(r->what.type));
}

KILN_IMPL_DEVICE void kiln_impl_add_or_undo(const kiln_impl_reducer *r, kiln_impl_accumulator *by_slot,
                                            kiln_impl_packets *p, int k, const kiln_impl_context *at, bool selected)
{
    kiln_impl_accumulator with[KILN_IMPL_SLOTS];
    KILN_IMPL_UNROLL
    for (int i = 0; i < r->what.values; i++)
        with[i] = by_slot[i];
    r->item(with, p, k, at);
    KILN_IMPL_UNROLL
    for (int n = 0; n < r->what.values * r->what.words; n++) {
        const int i = n / r->what.words, w = n % r->what.words;
        const uint32_t taken = with[i].words[w], undone = by_slot[i].words[w];
        by_slot[i].words[w] = selected ? taken : undone;
    }
}

/* Adds the selected items of the packet or the edge item at x, which is item `first` of its packet group. */
KILN_IMPL_DEVICE void kiln_impl_add_packet(const kiln_impl_reducer *r, kiln_impl_accumulator *by_slot,
                                           const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, int first,
                                           int period, bool edge)
{
    const bool masked = c->spec.flags & KILN_IMPL_MASKED;
    const int items = edge ? 1 : c->items;
    kiln_impl_context at = {{0, 0, 0, 0}, c->job, c->params};
    if (edge)
        p->selected = p->selected != 0;
    kiln_impl_for_each(c->spec.sources, kiln_impl_finish_source, c, p, x, edge);
    KILN_IMPL_UNROLL
    for (int k = 0; k < items; k++) {
        if (c->spec.flags & KILN_IMPL_PLACED)
            kiln_impl_advance(&at.place, c, x, k, edge);
        if (masked && kiln_impl_undoes(r))
            kiln_impl_add_or_undo(r, &by_slot[(first + k) % period], p, k, &at, kiln_impl_has_bit(p->selected, k));
        else if (!masked || r->item_reads_mask || kiln_impl_has_bit(p->selected, k))
            r->item(&by_slot[(first + k) % period], p, k, &at);
    }
    if (r->note) {
        const bool any = !masked || p->selected & ((1U << items) - 1);
        const int64_t column = c->job->x + x, row = c->job->y + c->row;
        const kiln_impl_noted noted = {column, row, any ? row * r->job->cols + column : -1};
        r->note(by_slot, noted, r->what.type);
    }
}

/* Moves the cursor to the row of an image's packet group or edge n, and gives its number in that row. Where each row is
 * an image, saying so lets the compiler find its address and head once. */
KILN_IMPL_DEVICE uint32_t kiln_impl_seek(const kiln_impl_reducer *r, kiln_impl_cursor *c, uint32_t n,
                                         const kiln_impl_divisor *in_row, int period)
{
    c->row = r->what.scope == KILN_IMPL_BY_ROW ? 0 : kiln_impl_divide(n, in_row);
    c->head = kiln_impl_head(c->job, kiln_impl_anchor_code(r->what, period), kiln_impl_row(c, &c->job->src[0].view)) *
              (period == 3 ? 3 : 1);
    return n - c->row * in_row->value;
}

/* A head of any number of elements, or of three-channel pixels, always aligns the first source. */
KILN_IMPL_DEVICE void kiln_impl_start_anchored(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                               bool edge)
{
    const uint32_t code = kiln_impl_code(c->spec.sources, 0);
    const int bytes = c->items * kiln_impl_item_size(code);
    if (i == 0 && kiln_impl_fixed_channels(code) % 3 == 0)
        kiln_impl_load_pieces(p->src[0], kiln_impl_address(c, &c->job->src[0].view, code, x), bytes,
                              kiln_impl_access_size(bytes));
    else
        kiln_impl_start_source(i, c, p, x, edge);
}

KILN_IMPL_DEVICE void kiln_impl_prefetch_source(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                                bool edge)
{
    const uint32_t code = kiln_impl_code(c->spec.sources, i);
    (void)p, (void)edge;
    if (kiln_impl_is_walked(code))
        kiln_impl_prefetch(kiln_impl_address(c, &c->job->src[i].view, code, x));
}

KILN_IMPL_DEVICE void kiln_impl_prefetch_mask(const kiln_impl_cursor *c, uint32_t x)
{
    kiln_impl_prefetch(kiln_impl_row(c, &c->job->mask) + kiln_impl_divide(x, &c->job->mask_span));
}

/* Prefetches about where packet group n is, if there is one. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_group(const kiln_impl_reduce_job *job, kiln_impl_cursor c, uint32_t n)
{
    if (n >= job->all_groups)
        return;
    c.row = kiln_impl_divide(n, &job->groups);
    const uint32_t x = (n - c.row * job->groups.value) * job->group_items;
    kiln_impl_for_each(c.spec.sources, kiln_impl_prefetch_source, &c, NULL, x, false);
    if (c.spec.flags & KILN_IMPL_MASKED)
        kiln_impl_prefetch_mask(&c, x);
}

/* Keeps memory busy while the kernel ahead in the stream ends. Packet groups from several iterations gain more than one
 * iteration's. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_walk(const kiln_impl_reducer *r, uint32_t image, uint32_t member,
                                              uint32_t members)
{
    KILN_IMPL_NO_UNROLL
    for (uint32_t i = 0; i < r->job->groups_ahead; i++)
        kiln_impl_prefetch_group(r->job, kiln_impl_cursor_in(r, image),
                                 member + i * members * KILN_IMPL_REDUCE_MAX_DEPTH);
}

KILN_IMPL_DEVICE void kiln_impl_start_group(const kiln_impl_reducer *r, kiln_impl_cursor c, kiln_impl_packet_group *b,
                                            uint32_t n, int period)
{
    const int packets = kiln_impl_group_packets(r->what, period);
    const uint32_t in_row = kiln_impl_seek(r, &c, n, &r->job->groups, period);
    b->row = c.row;
    b->x = c.head + in_row * (uint32_t)(packets * c.items);
    KILN_IMPL_UNROLL
    for (int i = 0; i < packets; i++)
        kiln_impl_for_each(c.spec.sources, kiln_impl_start_anchored, &c, &b->packets[i], b->x + (uint32_t)(i * c.items),
                           false);
}

/* A head can end inside a pixel of two or four channels. This rotates the packet group's items, and their selection, by
 * the rest of that pixel, so that the first is of channel 0. */
KILN_IMPL_DEVICE void kiln_impl_rotate_group(const kiln_impl_cursor *c, kiln_impl_packet_group *b, int packets)
{
    const int size = kiln_impl_element_size(c->spec.sources), count = 4 * packets, items = packets * c->items;
    const uint32_t by = (0U - b->x) & (c->job->per_pixel.value - 1);
    uint32_t words[KILN_IMPL_PACKET_WORDS], selected = 0;
    if (by == 0)
        return;
    KILN_IMPL_UNROLL
    for (int w = 0; w < KILN_IMPL_PACKET_WORDS; w++)
        words[w] = b->packets[w % count / 4].src[0][w % 4];
    kiln_impl_shift_down(words, 4 * count, by * (uint32_t)size, size, KILN_IMPL_SLOTS * size);
    KILN_IMPL_UNROLL
    for (int w = 0; w < count; w++)
        b->packets[w / 4].src[0][w % 4] = words[w];
    KILN_IMPL_UNROLL
    for (int i = 0; i < packets; i++)
        selected |= (b->packets[i].selected & ((1U << c->items) - 1)) << i * c->items;
    KILN_IMPL_UNROLL
    for (int i = 0; i < packets; i++)
        b->packets[i].selected = (selected | selected << items) >> by >> i * c->items;
}

KILN_IMPL_DEVICE void kiln_impl_add_group(const kiln_impl_reducer *r, kiln_impl_accumulator *by_slot,
                                          kiln_impl_cursor c, kiln_impl_packet_group *b, int period)
{
    const int packets = kiln_impl_group_packets(r->what, period);
    const kiln_impl_divisor span = kiln_impl_span_for(r, period);
    c.row = b->row;
    KILN_IMPL_UNROLL
    for (int i = 0; c.spec.flags & KILN_IMPL_MASKED && i < packets; i++)
        b->packets[i].selected =
            kiln_impl_select(kiln_impl_row(&c, &c.job->mask), &span, b->x + (uint32_t)(i * c.items), c.items);
    if (period == KILN_IMPL_SLOTS)
        kiln_impl_rotate_group(&c, b, packets);
    KILN_IMPL_UNROLL
    for (int i = 0; i < packets; i++)
        kiln_impl_add_packet(r, by_slot, &c, &b->packets[i], b->x + (uint32_t)(i * c.items), i * c.items, period,
                             false);
}

/* Loads have conditions of their own, or ptxas would move each behind the test that comes before its use. */
KILN_IMPL_DEVICE void kiln_impl_add_groups(const kiln_impl_reducer *r, kiln_impl_accumulator *by_slot,
                                           kiln_impl_cursor c, uint32_t member, uint32_t members, int period)
{
    enum { most = KILN_IMPL_DEBUG_KERNELS ? 1 : (int)KILN_IMPL_REDUCE_MAX_DEPTH };
    const uint32_t depth = most > 1 ? (uint32_t)kiln_impl_group_depth(r->what, period) : 1, all = r->job->all_groups;
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = member; n < all; n += depth * members) {
        kiln_impl_packet_group b[most] = {{{{{{0}}, {{0}}, {0}, 0}}, 0, 0}};
        kiln_impl_start_group(r, c, &b[0], n, period);
        KILN_IMPL_UNROLL
        for (uint32_t d = 1; d < depth; d++) {
            if (n + d * members >= all)
                continue;
            kiln_impl_start_group(r, c, &b[d], n + d * members, period);
            c.row = b[d].row;
            if (c.spec.flags & KILN_IMPL_MASKED) /* which is read only once the first packet group has arrived */
                kiln_impl_prefetch_mask(&c, b[d].x);
        }
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < depth && (d == 0 || n + d * members < all); d++)
            kiln_impl_add_group(r, by_slot, c, &b[d], period);
    }
}

/* The last members take the first edges, since they have the fewest packet groups. */
KILN_IMPL_DEVICE void kiln_impl_add_edges(const kiln_impl_reducer *r, kiln_impl_accumulator *by_slot,
                                          kiln_impl_cursor c, uint32_t member, uint32_t members, int period)
{
    const kiln_impl_reduce_job *job = r->job;
    const uint32_t together = (uint32_t)kiln_impl_edge_items(r->what, period);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = members - 1 - member; n < job->all_edges; n += members) {
        kiln_impl_packets p[KILN_IMPL_SLOTS] = {{{{0}}, {{0}}, {0}, 0}};
        uint32_t x[KILN_IMPL_SLOTS];
        const uint32_t first = kiln_impl_seek(r, &c, n, &job->edges, period) * together;
        const uint32_t count = period == 3 ? 3 : c.job->edge_items - first;
        KILN_IMPL_UNROLL
        for (uint32_t i = 0; i < together; i++) {
            x[i] = kiln_impl_edge_item(&c, first + i);
            if ((i == 0 || i < count) && c.spec.flags & KILN_IMPL_MASKED)
                kiln_impl_start_masked_item(&c, &p[i], x[i], true);
            else if (i == 0 || i < count)
                kiln_impl_start_sources(&c, &p[i], x[i], true);
        }
        KILN_IMPL_UNROLL
        for (uint32_t i = 0; i < together; i++)
            if (i == 0 || i < count)
                kiln_impl_add_packet(r, by_slot, &c, &p[i], x[i], (int)i, period, true);
    }
}

/* An accumulator that notes places needs its items in row-major order, so there the edges have a slot of their own. */
KILN_IMPL_DEVICE void kiln_impl_walk_with(const kiln_impl_reducer *r, kiln_impl_accumulator *by_slot, uint32_t image,
                                          uint32_t member, uint32_t members, int period)
{
    kiln_impl_add_groups(r, by_slot, kiln_impl_cursor_in(r, image), member, members, period);
    kiln_impl_add_edges(r, r->note ? by_slot + 1 : by_slot, kiln_impl_cursor_in(r, image), member,
                        kiln_impl_word_opaque(members), period);
}

KILN_IMPL_DEVICE void kiln_impl_walk(const kiln_impl_reducer *r, kiln_impl_accumulator *by_slot, uint32_t image,
                                     uint32_t member, uint32_t members)
{
    if (kiln_impl_keeps_channels(r->what) && r->job->map.per_pixel.value == 3)
        kiln_impl_walk_with(r, by_slot, image, member, members, 3);
    else
        kiln_impl_walk_with(r, by_slot, image, member, members, kiln_impl_period(r->what, false));
}

#endif
