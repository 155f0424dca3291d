/* The element-wise engine's kernel. map_job.h explains its terms. */
#ifndef KILN_IMPL_ENGINE_MAP_H
#define KILN_IMPL_ENGINE_MAP_H

#include "map_mask.h"

/* Defines the kernel `name` for a shape and its functions, either of which may be null. */
#define KILN_IMPL_MAP_KERNEL(name, shape, item, word) \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MAP_THREADS, kiln_impl_map_job, kiln_impl_map(job, shape, item, word, NULL))

/* A thread's place in the job, with the constants of its stamp. */
typedef struct {
    const kiln_impl_map_job *job;
    kiln_impl_shape shape;
    kiln_impl_item_fn *item;
    kiln_impl_word_fn *word;
    const void *params;
    int items; /* in a packet */
    uint32_t row, head, lane, lanes;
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

/* A loop over operands would hide their sizes from the loops inside it until too late for those to unroll. */
#define KILN_IMPL_EACH_OPERAND(step, ...) \
    (step(0, __VA_ARGS__), step(1, __VA_ARGS__), step(2, __VA_ARGS__), step(3, __VA_ARGS__))

/* Starts to read a view from item x on: a packet, or one item of the edge. */
KILN_IMPL_DEVICE void kiln_impl_start_source(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x,
                                             bool edge)
{
    const uint32_t code = kiln_impl_code(c->shape.sources, i);
    if (!code || code & KILN_IMPL_IS_CONSTANT)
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
    if (!code)
        return;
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

KILN_IMPL_DEVICE void kiln_impl_store_result(int i, const kiln_impl_cursor *c, const kiln_impl_packets *p, uint32_t x,
                                             bool edge)
{
    const uint32_t code = kiln_impl_code(c->shape.destinations, i);
    if (!code)
        return;
    char *to = kiln_impl_address(c, &c->job->dst[i], code, x);
    const int bytes = (edge ? 1 : c->items) * kiln_impl_item_size(code), size = kiln_impl_access_size(bytes);
    /* A head aligns the first destination, unless its pixels have an even number of channels. */
    const bool aligned = i == 0 && kiln_impl_fixed_channels(code) != 2 && kiln_impl_fixed_channels(code) != 4;
    if (!edge && (aligned || (uintptr_t)to % (size_t)size == 0))
        kiln_impl_store_pieces(to, p->dst[i], bytes, size);
    else
        kiln_impl_store_pieces(to, p->dst[i], bytes, kiln_impl_element_size(code));
}

/* Memory has to read a sector that is partly written. Asking for it early, a line at a time, is worth up to a quarter
 * of the speed under a random mask. */
KILN_IMPL_DEVICE void kiln_impl_expect_partial_store(int i, const kiln_impl_cursor *c, uint32_t x)
{
    const uint32_t code = kiln_impl_code(c->shape.destinations, i);
    if (code)
        kiln_impl_prefetch(kiln_impl_address(c, &c->job->dst[i], code, x));
}

/* The whole warp comes here when one of its packets is partly selected. */
KILN_IMPL_DEVICE void kiln_impl_store_mixed(int i, const kiln_impl_cursor *c, const kiln_impl_packets *p, uint32_t x,
                                            uint32_t selected)
{
    const uint32_t code = kiln_impl_code(c->shape.destinations, i);
    if (!code)
        return;
    char *run = kiln_impl_address(c, &c->job->dst[i], code, x - c->lane * (uint32_t)c->items);
    if (i > 0) /* the staging area is still being read */
        kiln_impl_sync_warp();
    kiln_impl_store_selected(run, p->dst[i], selected, c->lanes, c->items, code);
}

/* Maps the packets or edge items first, first + lanes, and so on, with all their loads in flight together. A mask on
 * packets takes kiln_impl_map_masked instead. */
KILN_IMPL_DEVICE void kiln_impl_map_run(const kiln_impl_cursor *c, uint32_t run, bool edge)
{
    const kiln_impl_map_job *job = c->job;
    const int depth = edge ? (int)KILN_IMPL_EDGE_ITEMS : kiln_impl_depth(c->shape);
    const uint32_t first = run * (uint32_t)depth * c->lanes + c->lane, end = edge ? job->edge_items : job->packets;
    kiln_impl_packets p[KILN_IMPL_MAX_DEPTH] = {{{{0}}, {{0}}, {0}}};
    uint32_t x[KILN_IMPL_MAX_DEPTH] = {0}, selected[KILN_IMPL_MAX_DEPTH] = {0};

    KILN_IMPL_UNROLL
    for (int d = 0; d < depth; d++) {
        const uint32_t n = first + (uint32_t)d * c->lanes;
        x[d] = !edge ? c->head + n * (uint32_t)c->items : n < c->head ? n : n + job->packets * (uint32_t)c->items;
        if (n >= end)
            continue;
        selected[d] = 1;
        if (c->shape.flags & KILN_IMPL_MASKED)
            kiln_impl_load(&selected[d], kiln_impl_row(c, &job->mask) + kiln_impl_divide(x[d], &job->mask_span), 1);
        KILN_IMPL_EACH_OPERAND(kiln_impl_start_source, c, &p[d], x[d], edge);
    }
    KILN_IMPL_UNROLL
    for (int d = 0; d < depth; d++) {
        if (!selected[d])
            continue;
        KILN_IMPL_EACH_OPERAND(kiln_impl_finish_source, c, &p[d], x[d], edge);
        kiln_impl_compute(c, &p[d], x[d], edge);
        KILN_IMPL_EACH_OPERAND(kiln_impl_store_result, c, &p[d], x[d], edge);
    }
}

/* Maps one packet under a mask. The whole warp comes here, even threads with no packet. */
KILN_IMPL_DEVICE void kiln_impl_map_masked(const kiln_impl_cursor *c, uint32_t run, bool has_run)
{
    const kiln_impl_map_job *job = c->job;
    const uint32_t n = run * c->lanes + c->lane, x = c->head + n * (uint32_t)c->items;
    const uint32_t all = (1U << c->items) - 1;
    kiln_impl_packets p = {{{0}}, {{0}}, {0}};
    uint32_t selected = 0;
    if (has_run && n < job->packets)
        selected = kiln_impl_select(kiln_impl_row(c, &job->mask), &job->mask_span, x, c->items) & all;
    const bool partial = selected != 0 && selected != all;
    if (selected) {
        if (partial)
            KILN_IMPL_EACH_OPERAND(kiln_impl_expect_partial_store, c, x);
        KILN_IMPL_EACH_OPERAND(kiln_impl_start_source, c, &p, x, false);
        KILN_IMPL_EACH_OPERAND(kiln_impl_finish_source, c, &p, x, false);
        kiln_impl_compute(c, &p, x, false);
    }
    if (kiln_impl_warp_any(partial))
        KILN_IMPL_EACH_OPERAND(kiln_impl_store_mixed, c, &p, x, selected);
    else if (selected)
        KILN_IMPL_EACH_OPERAND(kiln_impl_store_result, c, &p, x, false);
}

KILN_IMPL_DEVICE void kiln_impl_map(const kiln_impl_map_job *job, kiln_impl_shape shape, kiln_impl_item_fn *item,
                                    kiln_impl_word_fn *word, const void *params)
{
    const uint32_t thread = kiln_impl_block() * KILN_IMPL_MAP_THREADS + kiln_impl_thread();
    const uint32_t lanes = 1U << job->lane_bits, group = thread >> job->lane_bits;
    const uint32_t row = kiln_impl_divide(group, &job->runs), run = group - row * job->runs.value;
    const bool in_view = row < job->rows, on_packets = run < job->packet_runs;
    kiln_impl_cursor c = {job,  shape, item, word, params, kiln_impl_packet_items(shape), row, 0, thread & (lanes - 1),
                          lanes};
    c.head = kiln_impl_head(job, shape, kiln_impl_row(&c, &job->dst[0]));
    kiln_impl_await_stream();

    if (in_view && !on_packets)
        kiln_impl_map_run(&c, run - job->packet_runs, true);
    if (shape.flags & KILN_IMPL_MASKED)
        kiln_impl_map_masked(&c, run, in_view && on_packets);
    else if (in_view && on_packets)
        kiln_impl_map_run(&c, run, false);
}

#endif
