/* The element-wise engine's kernel. job.h explains its terms. */
#ifndef KILN_IMPL_ENGINE_MAP_KERNEL_H
#define KILN_IMPL_ENGINE_MAP_KERNEL_H

#include "cursor.h"

KILN_IMPL_DEVICE void kiln_impl_start_items(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, const char *from,
                                            bool edge)
{
    const uint32_t code = kiln_impl_code(c->spec.sources, i);
    const int size = kiln_impl_item_size(code), grain = kiln_impl_element_size(code);
    if (edge)
        kiln_impl_load_pieces(p->src[i], from, size, grain);
    else
        p->phases[i] = kiln_impl_start_load(p->src[i], from, c->items * size, grain);
}

KILN_IMPL_DEVICE void kiln_impl_start_source(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                             bool edge)
{
    const uint32_t code = kiln_impl_code(c->spec.sources, i);
    if (kiln_impl_is_walked(code))
        kiln_impl_start_items(i, c, p, kiln_impl_address(c, &c->job->src[i].view, code, x), edge);
}

/* Starts all the loads of the packet or the edge item at x. */
typedef void kiln_impl_starter(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge);

KILN_IMPL_DEVICE void kiln_impl_start_sources(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)
{
    kiln_impl_for_each(c->spec.sources, kiln_impl_start_source, c, p, x, edge);
}

/* The pattern of constant source i, from the channel of item x. Reading it by index is serialised for each channel that
 * a warp starts on, so it is shifted instead. Only for sixteen doubles does shifting cost more, in registers. */
KILN_IMPL_DEVICE void kiln_impl_get_constant(uint32_t *words, int i, const kiln_impl_cursor *c, uint32_t x, bool edge)
{
    const int size = kiln_impl_element_size(kiln_impl_code(c->spec.sources, i));
    const int bytes = size * (edge ? 1 : c->items > 4 && c->items * size > KILN_IMPL_VECTOR ? 4 : c->items);
    const bool by_index = size == 8 && c->items == 16;
    const uint32_t channel = x - kiln_impl_divide(x, &c->job->period) * c->job->period.value;
    KILN_IMPL_UNROLL
    for (int w = 0; w < kiln_impl_words_in(by_index ? bytes : bytes + 3 * size); w++)
        words[w] = c->job->src[i].pattern[(by_index ? 2 * channel : 0) + (uint32_t)w];
    if (!by_index)
        kiln_impl_shift_down(words, bytes, channel * (uint32_t)size, size, 4 * size);
}

/* Puts a source's items in place. */
KILN_IMPL_DEVICE void kiln_impl_finish_source(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                              bool edge)
{
    const uint32_t code = kiln_impl_code(c->spec.sources, i);
    if (code & KILN_IMPL_IS_CONSTANT)
        kiln_impl_get_constant(p->src[i], i, c, x, edge);
    else if (!edge)
        kiln_impl_finish_load(p->src[i], p->phases[i], c->items * kiln_impl_item_size(code),
                              kiln_impl_element_size(code));
}

KILN_IMPL_DEVICE kiln_place kiln_impl_place_of(const kiln_impl_cursor *c, uint32_t item)
{
    const kiln_impl_map_job *job = c->job;
    const bool pixels = kiln_impl_has_pixels(c->spec.sources | c->spec.destinations);
    const uint32_t pixel = pixels ? item : kiln_impl_divide(item, &job->per_pixel);
    const kiln_place place = {job->x + pixel, job->y + c->row, job->image + c->image,
                              pixels ? 0 : (int)(item - pixel * job->per_pixel.value)};
    return place;
}

/* Item k of the striped packet at x, which has one in each row of lanes. Past the last packet it repeats the last item,
 * so that a function's loads need no branch. */
KILN_IMPL_DEVICE uint32_t kiln_impl_striped_item(const kiln_impl_cursor *c, uint32_t x, int k)
{
    const uint32_t wanted = x + (uint32_t)k * c->lanes, last = c->head + c->job->packets * (uint32_t)c->items - 1;
    return wanted < last ? wanted : last;
}

/* Moves from item k - 1 of the packet at x to item k. */
KILN_IMPL_DEVICE void kiln_impl_advance(kiln_place *place, const kiln_impl_cursor *c, uint32_t x, int k, bool edge)
{
    if (!edge && kiln_impl_is_striped(c->spec)) {
        *place = kiln_impl_place_of(c, kiln_impl_striped_item(c, x, k));
    } else if (k == 0 || kiln_impl_has_pixels(c->spec.sources | c->spec.destinations)) {
        *place = kiln_impl_place_of(c, x + (uint32_t)k);
    } else {
        const uint32_t next = (uint32_t)place->channel + 1, wrapped = next - c->job->per_pixel.value;
        place->channel = (int)(wrapped < next ? wrapped : next);
        place->x += place->channel == 0;
    }
}

KILN_IMPL_DEVICE void kiln_impl_make_boolean(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                             bool edge)
{
    (void)x;
    KILN_IMPL_UNROLL
    for (int w = 0; w < kiln_impl_words_in(edge ? 1 : c->items); w++)
        p->src[i][w] = kiln_impl_nonzero_bytes(p->src[i][w]) >> 7;
}

KILN_IMPL_DEVICE void kiln_impl_compute(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)
{
    const uint32_t code = kiln_impl_code(c->spec.destinations, 0);
    const int items = edge ? 1 : c->items, size = kiln_impl_item_size(code), words = kiln_impl_words_in(items * size);
    kiln_impl_for_each(c->spec.sources, kiln_impl_finish_source, c, p, x, edge);
    if (c->spec.flags & KILN_IMPL_TAKES_TRUTH && c->job->true_bytes != UINT32_MAX)
        kiln_impl_for_each(c->spec.sources, kiln_impl_make_boolean, c, p, x, edge);
    if (c->word && !(edge && c->item)) {
        KILN_IMPL_UNROLL
        for (int w = 0; w < words; w++) {
            const uint32_t in[KILN_IMPL_OPERANDS] = {p->src[0][w], p->src[1][w], p->src[2][w], p->src[3][w]};
            p->dst[0][w] = c->word(in);
        }
    } else if (c->item) {
        kiln_impl_context at = {{0, 0, 0, 0}, c->job, c->params};
        KILN_IMPL_UNROLL
        for (int k = 0; k < items; k++) {
            if (c->spec.flags & (KILN_IMPL_PLACED | KILN_IMPL_COUNTED))
                kiln_impl_advance(&at.place, c, x, k, edge);
            c->item(p, k, &at);
        }
    }
    if (c->spec.flags & KILN_IMPL_GIVES_TRUTH) {
        KILN_IMPL_UNROLL
        for (int w = 0; w < words; w++)
            p->dst[0][w] &= c->job->true_bytes;
    }
    if (c->spec.flags & KILN_IMPL_UNCLAMPED) {
        const bool is_signed = kiln_impl_type_of(code) == KILN_SCHAR || kiln_impl_type_of(code) == KILN_SHORT;
        KILN_IMPL_UNROLL
        for (int w = 0; w < words; w++)
            p->dst[0][w] =
                kiln_impl_pack_clamped((const int32_t *)p->dst[1] + (ptrdiff_t)(4 / size * w), size, is_signed);
    }
}

KILN_IMPL_DEVICE void kiln_impl_store_result(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                             bool edge)
{
    const uint32_t code = kiln_impl_code(c->spec.destinations, i);
    char *to = kiln_impl_address(c, &c->job->dst[i], code, x);
    const int bytes = (edge ? 1 : c->items) * kiln_impl_item_size(code);
    kiln_impl_store_pieces(to, p->dst[i], bytes, edge ? kiln_impl_element_size(code) : kiln_impl_access_size(bytes));
}

/* Maps the packets or edge items at x[d], with all their loads in flight together. */
KILN_IMPL_DEVICE void kiln_impl_map_together(const kiln_impl_cursor *c, kiln_impl_starter *start, const uint32_t *x,
                                             const bool *present, bool edge)
{
    const int depth = edge ? kiln_impl_edge_depth(c->spec) : kiln_impl_depth(c->spec, c->items);
    kiln_impl_packets p[KILN_IMPL_MAP_MAX_DEPTH] = {{{{0}}, {{0}}, {0}, 0}};
    KILN_IMPL_UNROLL
    for (int d = 0; d < depth; d++) {
        if (present[d]) /* NOLINT(clang-analyzer-core.uninitialized.Branch): it forgets that depth is 1 or 2 */
            start(c, &p[d], x[d], edge);
    }
    KILN_IMPL_UNROLL
    for (int d = 0; d < depth; d++) {
        if (c->spec.flags & KILN_IMPL_MASKED ? !p[d].selected : !present[d])
            continue;
        kiln_impl_compute(c, &p[d], x[d], edge);
        kiln_impl_for_each(c->spec.destinations, kiln_impl_store_result, c, &p[d], x[d], edge);
    }
}

KILN_IMPL_DEVICE void kiln_impl_map_packets(const kiln_impl_cursor *c, kiln_impl_starter *start)
{
    const uint32_t first = c->run * (uint32_t)kiln_impl_depth(c->spec, c->items) * c->lanes + c->lane;
    const uint32_t second = first + c->lanes;
    const uint32_t x[KILN_IMPL_MAP_MAX_DEPTH] = {c->head + first * (uint32_t)c->items,
                                                 c->head + second * (uint32_t)c->items};
    const bool present[KILN_IMPL_MAP_MAX_DEPTH] = {first < c->job->packets, second < c->job->packets};
    kiln_impl_map_together(c, start, x, present, false);
}

KILN_IMPL_DEVICE void kiln_impl_map_edge(kiln_impl_cursor c, kiln_impl_starter *start)
{
    const uint32_t first = (c.run - c.job->packet_runs) * (uint32_t)kiln_impl_edge_depth(c.spec) * c.lanes + c.lane;
    const uint32_t second = first + c.lanes;
    const uint32_t x[KILN_IMPL_MAP_MAX_DEPTH] = {kiln_impl_edge_item(&c, first), kiln_impl_edge_item(&c, second)};
    const bool present[KILN_IMPL_MAP_MAX_DEPTH] = {true, second < c.job->edge_items};
    if (first >= c.job->edge_items)
        return;
    kiln_impl_map_together(&c, start, x, present, true);
}

KILN_IMPL_DEVICE void kiln_impl_map_from(kiln_impl_cursor c, kiln_impl_starter *start)
{
    kiln_impl_await_stream();
    if (c.on_edge)
        kiln_impl_map_edge(c, start);
    else if (c.on_packets)
        kiln_impl_map_packets(&c, start);
}

/* The plainest of the kernel bodies. A stamp names the one that it needs, which spares the compiler the others. */
KILN_IMPL_DEVICE void kiln_impl_map(kiln_impl_cursor c)
{
    kiln_impl_map_from(c, kiln_impl_start_sources);
}

#endif
