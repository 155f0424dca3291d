/* The element-wise engine's kernel for results that a thread can't store well itself.
 *
 * A packet of several pieces would have each store touch only part of its sectors, and a later destination may be out
 * of phase with the first. So a group lays its packets side by side in shared memory, and stores that run as aligned
 * vectors with neighbouring lanes on neighbouring ones. */
#ifndef KILN_IMPL_ENGINE_MAP_STAGED_H
#define KILN_IMPL_ENGINE_MAP_STAGED_H

#include "../../block/row_store.h"
#include "kernel.h"

/* Shared memory for destination i, from that of a thread on. */
KILN_IMPL_DEVICE char *kiln_impl_staged_from(int i, const kiln_impl_cursor *c, uint32_t thread)
{
    return kiln_impl_shared() + (KILN_IMPL_MAP_THREADS * kiln_impl_slots_before(c->spec, c->items, i) +
                                 thread * kiln_impl_slot(c->spec, c->items, i));
}

/* The group's run there. */
KILN_IMPL_DEVICE char *kiln_impl_staged_run(int i, const kiln_impl_cursor *c)
{
    return kiln_impl_staged_from(i, c, kiln_impl_thread() - c->lane);
}

/* Writes a packet's pieces to shared memory, with the stretches of `together` bytes `apart`. */
KILN_IMPL_DEVICE void kiln_impl_stage_pieces(char *to, const uint32_t *words, int bytes, int together, uint32_t apart)
{
    const int size = kiln_impl_access_size(together);
    KILN_IMPL_UNROLL
    for (int at = 0; at < bytes; at += size) {
        const uint32_t narrow = kiln_impl_piece(words, at / size, size);
        kiln_impl_store_shared(to + ((uint32_t)(at / together) * apart + (uint32_t)(at % together)),
                               size >= 4 ? words + at / 4 : &narrow, size);
    }
}

/* A packet that is one aligned piece needs no staging. */
KILN_IMPL_DEVICE bool kiln_impl_is_staged(int i, const kiln_impl_cursor *c)
{
    const int bytes = c->items * kiln_impl_item_size(kiln_impl_code(c->spec.destinations, i));
    const bool anchored = i == 0 && !kiln_impl_has_pixels(c->spec.destinations & 0xFF);
    return kiln_impl_is_striped(c->spec) || bytes != kiln_impl_access_size(bytes) ||
           (!anchored && c->job->staged >> i & 1);
}

KILN_IMPL_DEVICE void kiln_impl_stage_result(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                             bool edge)
{
    const int size = kiln_impl_item_size(kiln_impl_code(c->spec.destinations, i)), bytes = c->items * size;
    const int together = kiln_impl_is_striped(c->spec) ? size : bytes;
    if (kiln_impl_is_staged(i, c))
        kiln_impl_stage_pieces(kiln_impl_staged_run(i, c) + (size_t)(c->lane * (uint32_t)together), p->dst[i], bytes,
                               together, c->lanes * (uint32_t)size);
    else
        kiln_impl_store_result(i, c, p, x, edge);
}

/* Stores the run that starts at item x. */
KILN_IMPL_DEVICE void kiln_impl_store_run(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)
{
    const uint32_t code = kiln_impl_code(c->spec.destinations, i), left = c->job->packets - c->run * c->lanes;
    const int bytes = c->items * kiln_impl_item_size(code);
    const kiln_impl_lanes lanes = {c->lane, c->lanes};
    (void)p, (void)edge;
    if (kiln_impl_is_staged(i, c))
        kiln_impl_store_row(kiln_impl_address(c, &c->job->dst[i], code, x), kiln_impl_staged_run(i, c),
                            (left < c->lanes ? left : c->lanes) * (uint32_t)bytes, lanes, false,
                            kiln_impl_element_size(code), (bytes + KILN_IMPL_VECTOR - 1) / KILN_IMPL_VECTOR);
}

/* Stores a group's packets, of which this thread's is at x. The whole group comes here, even threads with none. */
KILN_IMPL_DEVICE void kiln_impl_store_staged(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool present)
{
    if (present)
        kiln_impl_for_each(c->spec.destinations, kiln_impl_stage_result, c, p, x, false);
    if (!c->job->staged)
        return;
    kiln_impl_sync_group(c->lanes);
    kiln_impl_for_each(c->spec.destinations, kiln_impl_store_run, c, p,
                       kiln_impl_word_opaque(x) - c->lane * (uint32_t)c->items, false);
}

KILN_IMPL_DEVICE void kiln_impl_map_staged_from(kiln_impl_cursor c, kiln_impl_starter *start)
{
    if (!kiln_impl_may_stage(c.spec)) {
        kiln_impl_map_from(c, start);
        return;
    }
    kiln_impl_await_stream();
    if (c.on_edge)
        kiln_impl_map_edge(c, start);
    if (!c.on_packets)
        return;
    const bool striped = kiln_impl_is_striped(c.spec), present = striped || c.run * c.lanes + c.lane < c.job->packets;
    const uint32_t run = c.head + c.run * c.lanes * (uint32_t)c.items, x = run + c.lane * (uint32_t)c.items;
    kiln_impl_packets p = {{{0}}, {{0}}, {0}, 0};
    if (present) {
        start(&c, &p, striped ? run + c.lane : x, false);
        kiln_impl_compute(&c, &p, striped ? run + c.lane : x, false);
    }
    kiln_impl_store_staged(&c, &p, x, present);
}

/* The body for any spec without a mask. */
KILN_IMPL_DEVICE void kiln_impl_map_staged(kiln_impl_cursor c)
{
    kiln_impl_map_staged_from(c, kiln_impl_start_sources);
}

#endif
