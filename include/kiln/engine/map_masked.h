/* The element-wise engine's kernel under a mask. It skips packets with no item selected, and stores whole ones as
 * usual. */
#ifndef KILN_IMPL_ENGINE_MAP_MASKED_H
#define KILN_IMPL_ENGINE_MAP_MASKED_H

#include "map.h"
#include "selection.h"

KILN_IMPL_DEVICE void kiln_impl_expect_partial_store(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                                     bool edge)
{
    (void)p;
    (void)edge;
    kiln_impl_prefetch(kiln_impl_address(c, &c->job->dst[i], kiln_impl_code(c->shape.destinations, i), x));
}

KILN_IMPL_DEVICE void kiln_impl_store_mixed(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                            bool edge)
{
    const uint32_t code = kiln_impl_code(c->shape.destinations, i);
    char *run = kiln_impl_address(c, &c->job->dst[i], code, x - c->lane * (uint32_t)c->items);
    (void)edge;
    kiln_impl_store_selected(run, p->dst[i], p->selected, c->lanes, c->items, code);
}

/* Maps packet n of the row under a mask. The whole warp comes here, even threads with no packet. */
KILN_IMPL_DEVICE void kiln_impl_map_masked_packet(const kiln_impl_cursor *c, uint32_t n)
{
    const kiln_impl_map_job *job = c->job;
    const uint32_t x = c->head + n * (uint32_t)c->items, all = (1U << c->items) - 1;
    kiln_impl_packets p = {{{0}}, {{0}}, {0}, 0};
    if (c->on_packets && n < job->packets)
        p.selected = kiln_impl_select(kiln_impl_row(c, &job->mask), &job->mask_span, x, c->items) & all;
    const bool partial = p.selected != 0 && p.selected != all;
    if (p.selected) {
        if (partial && kiln_impl_prefetches(c->shape, c->items))
            kiln_impl_for_each(c->shape.destinations, kiln_impl_expect_partial_store, c, &p, x, false);
        kiln_impl_for_each(c->shape.sources, kiln_impl_start_source, c, &p, x, false);
        kiln_impl_compute(c, &p, x, false);
    }
    if (kiln_impl_warp_any(partial))
        kiln_impl_for_each(c->shape.destinations, kiln_impl_store_mixed, c, &p, x, false);
    else if (p.selected)
        kiln_impl_for_each(c->shape.destinations, kiln_impl_store_result, c, &p, x, false);
}

KILN_IMPL_DEVICE void kiln_impl_map_masked(const kiln_impl_map_job *job, kiln_impl_shape shape, kiln_impl_item_fn *item,
                                           kiln_impl_word_fn *word, const void *params)
{
    const kiln_impl_cursor c = kiln_impl_find_place(job, shape, item, word, params);
    const uint32_t depth = (uint32_t)kiln_impl_depth(shape, c.items);
    kiln_impl_await_stream();
    if (c.on_edge)
        kiln_impl_map_run(&c, true);
    KILN_IMPL_NO_UNROLL
    for (uint32_t d = 0; d < depth; d++)
        kiln_impl_map_masked_packet(&c, (c.run * depth + d) * c.lanes + c.lane);
}

#endif
