/* The element-wise engine's kernel. map_job.h explains its terms. */
#ifndef KILN_IMPL_ENGINE_MAP_H
#define KILN_IMPL_ENGINE_MAP_H

#include "map_job.h"

/* A thread's place in the job, with the constants of its stamp. */
typedef struct {
    const kiln_impl_map_job *job;
    kiln_impl_shape shape;
    kiln_impl_item_fn *item;
    kiln_impl_word_fn *word;
    const void *params;
    int items; /* in a packet */
    uint32_t image, row, head, run, lane, lanes;
    bool on_packets, on_edge; /* neither, past the last row */
} kiln_impl_cursor;

KILN_IMPL_DEVICE char *kiln_impl_row(const kiln_impl_cursor *c, const kiln_impl_plane *plane)
{
    const size_t image = c->shape.flags & KILN_IMPL_BATCHED ? c->image : 0;
    return plane->data + image * plane->stride + c->row * plane->step;
}

KILN_IMPL_DEVICE char *kiln_impl_address(const kiln_impl_cursor *c, const kiln_impl_plane *plane, uint32_t code,
                                         uint32_t x)
{
    return kiln_impl_row(c, plane) + (size_t)x * (size_t)kiln_impl_item_size(code);
}

/* Either function may be null. */
KILN_IMPL_DEVICE kiln_impl_cursor kiln_impl_find_place(const kiln_impl_map_job *job, kiln_impl_shape shape,
                                                       kiln_impl_item_fn *item, kiln_impl_word_fn *word,
                                                       const void *params)
{
    const uint32_t thread = kiln_impl_block() * KILN_IMPL_MAP_THREADS + kiln_impl_thread();
    const uint32_t warp = thread / KILN_IMPL_WARP, sheaf = kiln_impl_divide(warp, &job->runs);
    kiln_impl_cursor c = {job, shape, item, word,  params, kiln_impl_packet_items(shape), 0, 0, 0,
                          0,   0,     0,    false, false};
    c.image = kiln_impl_image();
    c.lanes = 1U << job->lane_bits;
    c.lane = thread & (c.lanes - 1);
    c.row = (sheaf * KILN_IMPL_WARP + thread % KILN_IMPL_WARP) >> job->lane_bits;
    c.run = warp - sheaf * job->runs.value;
    c.head = kiln_impl_head(job, shape.destinations, kiln_impl_row(&c, &job->dst[0]));
    c.on_packets = c.row < job->rows && c.run < job->packet_runs;
    c.on_edge = c.row < job->rows && c.run >= job->packet_runs;
    return c;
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

KILN_IMPL_DEVICE void kiln_impl_start_items(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, const char *from,
                                            bool edge)
{
    const uint32_t code = kiln_impl_code(c->shape.sources, i);
    const int size = kiln_impl_item_size(code), grain = kiln_impl_element_size(code);
    if (edge)
        kiln_impl_load_pieces(p->src[i], from, size, grain);
    else
        p->phases[i] = kiln_impl_start_load(p->src[i], from, c->items * size, grain);
}

KILN_IMPL_DEVICE void kiln_impl_start_source(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                             bool edge)
{
    const uint32_t code = kiln_impl_code(c->shape.sources, i);
    if (kiln_impl_is_walked(code))
        kiln_impl_start_items(i, c, p, kiln_impl_address(c, &c->job->src[i].plane, code, x), edge);
}

/* Starts all the loads of the packet or the edge item at x. */
typedef void kiln_impl_starter(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge);

KILN_IMPL_DEVICE void kiln_impl_start_sources(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)
{
    kiln_impl_for_each(c->shape.sources, kiln_impl_start_source, c, p, x, edge);
}

/* The pattern of constant source i, from the channel of item x. Reading it by index takes a turn for each channel that
 * a warp starts on, so it is shifted instead. Only for sixteen doubles does shifting cost more, in registers. */
KILN_IMPL_DEVICE void kiln_impl_get_constant(uint32_t *words, int i, const kiln_impl_cursor *c, uint32_t x, bool edge)
{
    const int size = kiln_impl_element_size(kiln_impl_code(c->shape.sources, i));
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
    const uint32_t code = kiln_impl_code(c->shape.sources, i);
    if (code & KILN_IMPL_IS_CONSTANT)
        kiln_impl_get_constant(p->src[i], i, c, x, edge);
    else if (!edge)
        kiln_impl_finish_load(p->src[i], p->phases[i], c->items * kiln_impl_item_size(code),
                              kiln_impl_element_size(code));
}

KILN_IMPL_DEVICE kiln_place kiln_impl_place_of(const kiln_impl_cursor *c, uint32_t item)
{
    const kiln_impl_map_job *job = c->job;
    const bool pixels = kiln_impl_has_pixels(c->shape.sources | c->shape.destinations);
    const uint32_t pixel = pixels ? item : kiln_impl_divide(item, &job->per_pixel);
    const kiln_place place = {job->x + pixel, job->y + c->row, job->image + c->image,
                              pixels ? 0 : (int)(item - pixel * job->per_pixel.value)};
    return place;
}

/* Moves from item k - 1 of the packet at x to item k. A dealt packet has an item in each row of lanes; past the last
 * packet it repeats the last item, so that a function's loads need no branch. */
KILN_IMPL_DEVICE void kiln_impl_advance(kiln_place *place, const kiln_impl_cursor *c, uint32_t x, int k, bool edge)
{
    if (!edge && kiln_impl_is_dealt(c->shape)) {
        const uint32_t wanted = x + (uint32_t)k * c->lanes, last = c->head + c->job->packets * (uint32_t)c->items - 1;
        *place = kiln_impl_place_of(c, wanted < last ? wanted : last);
    } else if (k == 0 || kiln_impl_has_pixels(c->shape.sources | c->shape.destinations)) {
        *place = kiln_impl_place_of(c, x + (uint32_t)k);
    } else {
        const uint32_t next = (uint32_t)place->channel + 1, wrapped = next - c->job->per_pixel.value;
        place->channel = (int)(wrapped < next ? wrapped : next);
        place->x += place->channel == 0;
    }
}

KILN_IMPL_DEVICE void kiln_impl_compute(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)
{
    const uint32_t code = kiln_impl_code(c->shape.destinations, 0);
    const int items = edge ? 1 : c->items, size = kiln_impl_item_size(code), words = kiln_impl_words_in(items * size);
    kiln_impl_for_each(c->shape.sources, kiln_impl_finish_source, c, p, x, edge);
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
            if (c->shape.flags & (KILN_IMPL_PLACED | KILN_IMPL_COUNTED))
                kiln_impl_advance(&at.place, c, x, k, edge);
            c->item(p, k, &at);
        }
    }
    if (c->shape.flags & KILN_IMPL_UNCLAMPED) {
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
    const uint32_t code = kiln_impl_code(c->shape.destinations, i);
    char *to = kiln_impl_address(c, &c->job->dst[i], code, x);
    const int bytes = (edge ? 1 : c->items) * kiln_impl_item_size(code);
    kiln_impl_store_pieces(to, p->dst[i], bytes, edge ? kiln_impl_element_size(code) : kiln_impl_access_size(bytes));
}

/* Maps a thread's aligned packets or its edge items, with all their loads in flight together. */
KILN_IMPL_DEVICE void kiln_impl_map_run(const kiln_impl_cursor *c, kiln_impl_starter *start, bool edge)
{
    const kiln_impl_map_job *job = c->job;
    const int depth = edge ? kiln_impl_edge_depth(c->shape) : kiln_impl_depth(c->shape, c->items);
    const uint32_t first = (c->run - (edge ? job->packet_runs : 0)) * (uint32_t)depth * c->lanes + c->lane;
    kiln_impl_packets p[KILN_IMPL_MAX_DEPTH] = {{{{0}}, {{0}}, {0}, 0}};
    uint32_t x[KILN_IMPL_MAX_DEPTH] = {0};
    bool present[KILN_IMPL_MAX_DEPTH] = {false};

    KILN_IMPL_UNROLL
    for (int d = 0; d < depth; d++) {
        const uint32_t n = first + (uint32_t)d * c->lanes;
        x[d] = !edge ? c->head + n * (uint32_t)c->items : n < c->head ? n : n + job->packets * (uint32_t)c->items;
        present[d] = n < (edge ? job->edge_items : job->packets);
        if (present[d])
            start(c, &p[d], x[d], edge);
    }
    KILN_IMPL_UNROLL
    for (int d = 0; d < depth; d++) {
        if (c->shape.flags & KILN_IMPL_MASKED ? !p[d].selected : !present[d])
            continue;
        kiln_impl_compute(c, &p[d], x[d], edge);
        kiln_impl_for_each(c->shape.destinations, kiln_impl_store_result, c, &p[d], x[d], edge);
    }
}

KILN_IMPL_DEVICE void kiln_impl_expect_row_ends(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                                bool edge)
{
    (void)p, (void)edge;
    kiln_impl_expect_ends(kiln_impl_row(c, &c->job->dst[i]),
                          x * (uint32_t)kiln_impl_item_size(kiln_impl_code(c->shape.destinations, i)));
}

/* Waits for the kernel ahead. Meanwhile the first thread of a short row asks for its ends. */
KILN_IMPL_DEVICE void kiln_impl_begin_map(const kiln_impl_cursor *c)
{
    if (c->job->short_row && c->run == 0 && c->lane == 0 && c->row < c->job->rows)
        kiln_impl_for_each(c->shape.destinations, kiln_impl_expect_row_ends, c, NULL, c->job->short_row, false);
    kiln_impl_await_stream();
}

KILN_IMPL_DEVICE void kiln_impl_map_from(kiln_impl_cursor c, kiln_impl_starter *start)
{
    kiln_impl_begin_map(&c);
    if (c.on_edge)
        kiln_impl_map_run(&c, start, true);
    if (c.on_packets)
        kiln_impl_map_run(&c, start, false);
}

/* The plainest of the kernel bodies. A stamp names the one that it needs, which spares the compiler the others. */
KILN_IMPL_DEVICE void kiln_impl_map(kiln_impl_cursor c)
{
    kiln_impl_map_from(c, kiln_impl_start_sources);
}

#endif
