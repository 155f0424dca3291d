/* The reduction engine's kernel for short rows or columns. A thread makes a few results alone, so nothing is merged. */
#ifndef KILN_IMPL_ENGINE_REDUCE_LINES_H
#define KILN_IMPL_ENGINE_REDUCE_LINES_H

#include "reduce.h"

/* Adds one element, which is already loaded. */
KILN_IMPL_DEVICE void kiln_impl_take_element(const kiln_impl_reducer *r, kiln_impl_tally *t, const uint32_t *words)
{
    kiln_impl_packets p = {{{words[0], words[1]}}, {{0}}, {0}, 0};
    const kiln_impl_context at = {{0, 0, 0, 0}, &r->job->map, NULL};
    r->item(t, &p, 0, &at);
}

/* Adds the next `count` elements of each line. */
KILN_IMPL_DEVICE void kiln_impl_take_lines(const kiln_impl_reducer *r, kiln_impl_tally *tallies, const char **lines,
                                           int count)
{
    const int size = kiln_impl_element_size(r->what.shape.sources), each = kiln_impl_lines_each(r->what);
    uint32_t words[KILN_IMPL_COLUMN_DEPTH * KILN_IMPL_SLOTS][2] = {{0}};
    KILN_IMPL_UNROLL
    for (int n = 0; n < count * each; n++) {
        kiln_impl_load(words[n], lines[n % each], size);
        lines[n % each] += r->job->map.src[0].plane.step;
    }
    KILN_IMPL_UNROLL
    for (int n = 0; n < count * each; n++)
        kiln_impl_take_element(r, &tallies[n % each], words[n]);
}

KILN_IMPL_DEVICE kiln_impl_outlet kiln_impl_line_outlet(const kiln_impl_reducer *r, uint32_t n)
{
    const bool by_row = r->what.scope == KILN_IMPL_BY_ROW;
    const uint32_t team = by_row ? kiln_impl_divide(n, &r->job->tallies) : n;
    const kiln_impl_outlet to = {r->job, r->what, team, by_row ? n - team * r->job->tallies.value : 0};
    return to;
}

/* The source's step is along a line, and its stride from one team's line to the next. Past the last result, a thread
 * reads that one's line. */
KILN_IMPL_DEVICE void kiln_impl_reduce_lines(kiln_impl_reducer r)
{
    const kiln_impl_reduce_job *job = r.job;
    const kiln_impl_plane *src = &job->map.src[0].plane;
    const uint32_t each = (uint32_t)kiln_impl_lines_each(r.what), all = job->teams * job->tallies.value;
    const uint32_t first = kiln_impl_block() * each * KILN_IMPL_LINE_THREADS + kiln_impl_thread();
    kiln_impl_tally tallies[KILN_IMPL_SLOTS];
    const char *lines[KILN_IMPL_SLOTS];
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < each; i++) {
        const uint32_t n = first + i * KILN_IMPL_LINE_THREADS;
        const kiln_impl_outlet to = kiln_impl_line_outlet(&r, n < all ? n : all - 1);
        lines[i] = src->data + to.team * src->stride +
                   (size_t)(to.channel * (uint32_t)kiln_impl_element_size(r.what.shape.sources));
        tallies[i] = kiln_impl_empty_tally(&r, false);
    }
    kiln_impl_await_stream();
    uint32_t left = job->map.rows;
    KILN_IMPL_NO_UNROLL
    for (; left >= KILN_IMPL_COLUMN_DEPTH; left -= KILN_IMPL_COLUMN_DEPTH)
        kiln_impl_take_lines(&r, tallies, lines, KILN_IMPL_COLUMN_DEPTH);
    if (left == 3)
        kiln_impl_take_lines(&r, tallies, lines, 3);
    else if (left == 2)
        kiln_impl_take_lines(&r, tallies, lines, 2);
    else if (left == 1)
        kiln_impl_take_lines(&r, tallies, lines, 1);
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < each; i++) {
        r.settle(&tallies[i], r.what.type);
        const uint32_t n = first + i * KILN_IMPL_LINE_THREADS;
        const kiln_impl_outlet to = kiln_impl_line_outlet(&r, n);
        if (n < all)
            r.conclude(&tallies[i], &to);
    }
}

#endif
