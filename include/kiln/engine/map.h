/* The element-wise engine's kernel. map_job.h explains its terms. */
#ifndef KILN_IMPL_ENGINE_MAP_H
#define KILN_IMPL_ENGINE_MAP_H

#include "map_job.h"

/* Defines the kernel `name` for a shape and its functions, either of which may be null. The body is kiln_impl_map, or
 * kiln_impl_map_masked for a masked shape; naming it here spares the compiler the other one. */
#define KILN_IMPL_MAP_KERNEL(name, body, shape, item, word) \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MAP_THREADS, kiln_impl_map_job, body(job, shape, item, word, NULL))

/* A thread's place in the job, with the constants of its stamp. */
typedef struct {
    const kiln_impl_map_job *job;
    kiln_impl_shape shape;
    kiln_impl_item_fn *item;
    kiln_impl_word_fn *word;
    const void *params;
    int items; /* in a packet */
    uint32_t row, head, run, lane, lanes;
    bool on_packets, on_edge; /* neither, past the last row */
} kiln_impl_cursor;

KILN_IMPL_DEVICE char *kiln_impl_row(const kiln_impl_cursor *c, const kiln_impl_plane *plane)
{
    const size_t image = c->shape.flags & KILN_IMPL_BATCHED ? kiln_impl_image() : 0;
    return plane->data + image * plane->stride + c->row * plane->step;
}

KILN_IMPL_DEVICE char *kiln_impl_address(const kiln_impl_cursor *c, const kiln_impl_plane *plane, uint32_t code,
                                         uint32_t x)
{
    return kiln_impl_row(c, plane) + (size_t)x * (size_t)kiln_impl_item_size(code);
}

KILN_IMPL_DEVICE kiln_impl_cursor kiln_impl_find_place(const kiln_impl_map_job *job, kiln_impl_shape shape,
                                                       kiln_impl_item_fn *item, kiln_impl_word_fn *word,
                                                       const void *params)
{
    const uint32_t thread = kiln_impl_block() * KILN_IMPL_MAP_THREADS + kiln_impl_thread();
    const uint32_t group = thread >> job->lane_bits;
    kiln_impl_cursor c = {job, shape, item, word, params, kiln_impl_packet_items(shape), 0, 0, 0, 0, 0, false, false};
    c.lanes = 1U << job->lane_bits;
    c.lane = thread & (c.lanes - 1);
    c.row = kiln_impl_divide(group, &job->runs);
    c.run = group - c.row * job->runs.value;
    c.head = kiln_impl_head(job, shape, kiln_impl_row(&c, &job->dst[0]));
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

KILN_IMPL_DEVICE void kiln_impl_start_source(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                             bool edge)
{
    const uint32_t code = kiln_impl_code(c->shape.sources, i);
    if (code & KILN_IMPL_IS_CONSTANT)
        return;
    const char *from = kiln_impl_address(c, &c->job->src[i].plane, code, x);
    const int size = kiln_impl_item_size(code), grain = kiln_impl_element_size(code);
    if (edge)
        kiln_impl_load_pieces(p->src[i], from, size, grain);
    else
        p->phases[i] = kiln_impl_start_load(p->src[i], from, c->items * size, grain);
}

/* Puts a source's items in place. A constant is its pattern, shifted to the channel of item x. */
KILN_IMPL_DEVICE void kiln_impl_finish_source(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                              bool edge)
{
    const uint32_t code = kiln_impl_code(c->shape.sources, i);
    const int size = kiln_impl_item_size(code), bytes = edge ? size : c->items * size;
    if (code & KILN_IMPL_IS_CONSTANT) {
        const uint32_t channel = x - kiln_impl_divide(x, &c->job->period) * c->job->period.value;
        KILN_IMPL_UNROLL
        for (int w = 0; w < kiln_impl_words_in(bytes + 3 * size); w++)
            p->src[i][w] = c->job->src[i].pattern[w];
        kiln_impl_shift_down(p->src[i], bytes, channel * (uint32_t)size, size, 4 * size);
    } else if (!edge) {
        kiln_impl_finish_load(p->src[i], p->phases[i], bytes, kiln_impl_element_size(code));
    }
}

KILN_IMPL_DEVICE void kiln_impl_compute(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)
{
    const int items = edge ? 1 : c->items;
    kiln_impl_for_each(c->shape.sources, kiln_impl_finish_source, c, p, x, edge);
    if (c->word && !(edge && c->item)) {
        const int bytes = items * kiln_impl_item_size(kiln_impl_code(c->shape.destinations, 0));
        KILN_IMPL_UNROLL
        for (int w = 0; w < kiln_impl_words_in(bytes); w++) {
            const uint32_t in[KILN_IMPL_OPERANDS] = {p->src[0][w], p->src[1][w], p->src[2][w], p->src[3][w]};
            p->dst[0][w] = c->word(in);
        }
    } else if (c->item) {
        KILN_IMPL_UNROLL
        for (int k = 0; k < items; k++) {
            const kiln_impl_place at = {c->job->x + x + k, c->job->y + c->row, c->job->image + kiln_impl_image(),
                                        c->params};
            c->item(p, k, &at);
        }
    }
}

KILN_IMPL_DEVICE void kiln_impl_store_result(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                             bool edge)
{
    const uint32_t code = kiln_impl_code(c->shape.destinations, i);
    char *to = kiln_impl_address(c, &c->job->dst[i], code, x);
    const int bytes = (edge ? 1 : c->items) * kiln_impl_item_size(code), size = kiln_impl_access_size(bytes);
    /* A head aligns the first destination, unless its pixels have an even number of channels. */
    const bool aligned = i == 0 && kiln_impl_fixed_channels(code) != 2 && kiln_impl_fixed_channels(code) != 4;
    if (!edge && (aligned || (uintptr_t)to % (size_t)size == 0))
        kiln_impl_store_pieces(to, p->dst[i], bytes, size);
    else
        kiln_impl_store_pieces(to, p->dst[i], bytes, kiln_impl_element_size(code));
}

/* Maps a thread's packets or edge items, with all their loads in flight together. Packets under a mask go elsewhere. */
KILN_IMPL_DEVICE void kiln_impl_map_run(const kiln_impl_cursor *c, bool edge)
{
    const kiln_impl_map_job *job = c->job;
    const int depth = edge ? (int)KILN_IMPL_EDGE_ITEMS : kiln_impl_depth(c->shape, c->items);
    const uint32_t first = (c->run - (edge ? job->packet_runs : 0)) * (uint32_t)depth * c->lanes + c->lane;
    kiln_impl_packets p[KILN_IMPL_MAX_DEPTH] = {{{{0}}, {{0}}, {0}, 0}};
    uint32_t x[KILN_IMPL_MAX_DEPTH] = {0};

    KILN_IMPL_UNROLL
    for (int d = 0; d < depth; d++) {
        const uint32_t n = first + (uint32_t)d * c->lanes;
        x[d] = !edge ? c->head + n * (uint32_t)c->items : n < c->head ? n : n + job->packets * (uint32_t)c->items;
        if (n >= (edge ? job->edge_items : job->packets))
            continue;
        p[d].selected = 1;
        if (c->shape.flags & KILN_IMPL_MASKED)
            kiln_impl_load(&p[d].selected, kiln_impl_row(c, &job->mask) + kiln_impl_divide(x[d], &job->mask_span), 1);
        kiln_impl_for_each(c->shape.sources, kiln_impl_start_source, c, &p[d], x[d], edge);
    }
    KILN_IMPL_UNROLL
    for (int d = 0; d < depth; d++) {
        if (!p[d].selected)
            continue;
        kiln_impl_compute(c, &p[d], x[d], edge);
        kiln_impl_for_each(c->shape.destinations, kiln_impl_store_result, c, &p[d], x[d], edge);
    }
}

KILN_IMPL_DEVICE void kiln_impl_map(const kiln_impl_map_job *job, kiln_impl_shape shape, kiln_impl_item_fn *item,
                                    kiln_impl_word_fn *word, const void *params)
{
    const kiln_impl_cursor c = kiln_impl_find_place(job, shape, item, word, params);
    kiln_impl_await_stream();
    if (c.on_edge)
        kiln_impl_map_run(&c, true);
    if (c.on_packets)
        kiln_impl_map_run(&c, false);
}

#endif
