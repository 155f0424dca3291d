/* The element-wise engine's kernels with a mask. One that governs the stores skips packets with no item selected, and
 * stores whole ones as usual. */
#ifndef KILN_IMPL_ENGINE_MAP_MASKED_H
#define KILN_IMPL_ENGINE_MAP_MASKED_H

#include "selection.h"
#include "staged.h"

KILN_IMPL_DEVICE void kiln_impl_start_masked_item(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                                  bool edge)
{
    kiln_impl_load(&p->selected, kiln_impl_row(c, &c->job->mask) + kiln_impl_divide(x, &c->job->mask_span), 1);
    kiln_impl_start_sources(c, p, x, edge);
}

KILN_IMPL_DEVICE void kiln_impl_prefetch_partial_store(int i, const kiln_impl_cursor *c, kiln_impl_packets *p,
                                                       uint32_t x, bool edge)
{
    (void)p, (void)edge;
    kiln_impl_prefetch(kiln_impl_address(c, &c->job->dst[i], kiln_impl_code(c->spec.destinations, i), x));
}

KILN_IMPL_DEVICE void kiln_impl_store_mixed(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                            bool edge)
{
    const uint32_t code = kiln_impl_code(c->spec.destinations, i);
    const int bytes = c->items * kiln_impl_item_size(code);
    const uint32_t lane = kiln_impl_thread() % KILN_IMPL_WARP_SIZE;
    char *staged = kiln_impl_staged_from(i, c, kiln_impl_thread() - lane);
    (void)edge;
    kiln_impl_stage_pieces(staged + (size_t)(lane * (uint32_t)bytes), p->dst[i], bytes, bytes, 0);
    kiln_impl_store_selected(kiln_impl_address(c, &c->job->dst[i], code, x), staged, p->selected,
                             c->lanes == KILN_IMPL_WARP_SIZE, c->items, code);
}

/* Stores a warp's packets. The whole warp comes here, even threads with no packet. */
typedef void kiln_impl_masked_store(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool partial);

KILN_IMPL_DEVICE void kiln_impl_store_masked(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool partial)
{
    if (kiln_impl_warp_any(partial))
        kiln_impl_for_each(c->spec.destinations, kiln_impl_store_mixed, c, p, x, false);
    else if (p->selected)
        kiln_impl_for_each(c->spec.destinations, kiln_impl_store_result, c, p, x, false);
}

/* A staged run is stored whole, so it needs all of the warp's packets to be selected. */
KILN_IMPL_DEVICE void kiln_impl_store_masked_staged(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                                    bool partial)
{
    if (!kiln_impl_may_stage(c->spec) || !c->job->staged)
        kiln_impl_store_masked(c, p, x, partial);
    else if (!kiln_impl_warp_any(partial || !p->selected))
        kiln_impl_store_staged(c, p, x, true);
    else if (kiln_impl_warp_any(p->selected))
        kiln_impl_for_each(c->spec.destinations, kiln_impl_store_mixed, c, p, x, false);
}

KILN_IMPL_DEVICE void kiln_impl_map_masked_with(kiln_impl_cursor c, kiln_impl_masked_store *store)
{
    const uint32_t depth = (uint32_t)kiln_impl_depth(c.spec, c.items), all = (1U << c.items) - 1;
    kiln_impl_await_stream();
    if (c.on_edge)
        kiln_impl_map_edge(c, kiln_impl_start_masked_item);
    KILN_IMPL_NO_UNROLL
    for (uint32_t d = 0; d < depth; d++) {
        const uint32_t n = (c.run * depth + d) * c.lanes + c.lane, x = c.head + n * (uint32_t)c.items;
        kiln_impl_packets p = {{{0}}, {{0}}, {0}, 0};
        if (c.on_packets && n < c.job->packets)
            p.selected = kiln_impl_select(kiln_impl_row(&c, &c.job->mask), &c.job->mask_span, x, c.items) & all;
        const bool partial = p.selected != 0 && p.selected != all;
        if (p.selected) {
            if (partial && (kiln_impl_prefetches(c.spec, c.items) || c.job->short_rows))
                kiln_impl_for_each(c.spec.destinations, kiln_impl_prefetch_partial_store, &c, &p, x, false);
            kiln_impl_start_sources(&c, &p, x, false);
            kiln_impl_compute(&c, &p, x, false);
        }
        store(&c, &p, x, partial);
    }
}

/* The body for one destination of elements under a mask. */
KILN_IMPL_DEVICE void kiln_impl_map_masked(kiln_impl_cursor c)
{
    kiln_impl_map_masked_with(c, kiln_impl_store_masked);
}

/* The body for any spec under a mask. */
KILN_IMPL_DEVICE void kiln_impl_map_masked_staged(kiln_impl_cursor c)
{
    kiln_impl_map_masked_with(c, kiln_impl_store_masked_staged);
}

KILN_IMPL_DEVICE void kiln_impl_start_choosing(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)
{
    if (edge) {
        kiln_impl_start_masked_item(c, p, x, true);
        p->selected = p->selected != 0;
    } else {
        kiln_impl_start_sources(c, p, x, false);
        p->selected = kiln_impl_select(kiln_impl_row(c, &c->job->mask), &c->job->mask_span, x, c->items);
    }
}

/* Item k of a selection: an element's words start as the second source's, and take the first's bits where selected. */
KILN_IMPL_DEVICE void kiln_impl_choose(kiln_impl_packets *p, int k, int size)
{
    const uint32_t bits = size < 4 ? ((1U << 8 * size) - 1) << k * size % 4 * 8 : UINT32_MAX;
    KILN_IMPL_UNROLL
    for (int i = 0; i < kiln_impl_words_in(size); i++) {
        const int w = k * size / 4 + i;
        const uint32_t before = k * size % 4 == 0 ? p->src[1][w] : p->dst[0][w];
        p->dst[0][w] = p->selected >> k & 1 ? (before & ~bits) | (p->src[0][w] & bits) : before;
    }
}

/* The body for a mask that only informs the function, in bit k of `selected`. */
KILN_IMPL_DEVICE void kiln_impl_map_choosing(kiln_impl_cursor c)
{
    kiln_impl_map_from(c, kiln_impl_start_choosing);
}

#endif
