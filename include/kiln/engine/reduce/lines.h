/* The reduction engine's kernel for short rows or columns. A few lanes share a line, or one has it alone, and each
 * takes several lines at once, to keep enough bytes in flight. */
#ifndef KILN_IMPL_ENGINE_REDUCE_LINES_H
#define KILN_IMPL_ENGINE_REDUCE_LINES_H

#include "kernel.h"

/* Adds one element, which is already loaded. */
KILN_IMPL_DEVICE void kiln_impl_add_element(const kiln_impl_reducer *r, kiln_impl_accumulator *t, const uint32_t *words)
{
    kiln_impl_packets p = {{{words[0], words[1]}}, {{0}}, {0}, 0};
    const kiln_impl_context at = {{0, 0, 0, 0}, &r->job->map, NULL};
    r->item(t, &p, 0, &at);
}

/* Adds the lane's next `count` elements of each line. */
KILN_IMPL_DEVICE void kiln_impl_add_lines(const kiln_impl_reducer *r, kiln_impl_accumulator *accumulators,
                                          uintptr_t *lines, int count)
{
    const int size = kiln_impl_element_size(r->what.spec.sources), each = kiln_impl_lines_each(r->what);
    uint32_t words[KILN_IMPL_COLUMN_DEPTH * KILN_IMPL_MAX_LINES][2] = {{0}};
    KILN_IMPL_UNROLL
    for (int n = 0; n < count * each; n++) {
        kiln_impl_load(words[n], (const char *)lines[n % each], size);
        lines[n % each] += r->job->map.src[0].view.step << r->job->team_bits;
    }
    KILN_IMPL_UNROLL
    for (int n = 0; n < count * each; n++)
        kiln_impl_add_element(r, &accumulators[n % each], words[n]);
}

KILN_IMPL_DEVICE void kiln_impl_walk_lines(const kiln_impl_reducer *r, kiln_impl_accumulator *accumulators,
                                           uintptr_t *lines, uint32_t left)
{
    const int depth = kiln_impl_lines_each(r->what) == KILN_IMPL_MAX_LINES ? 3 : 4; /* as the registers allow */
    KILN_IMPL_NO_UNROLL
    for (; left >= (uint32_t)depth; left -= (uint32_t)depth)
        kiln_impl_add_lines(r, accumulators, lines, depth);
    if (depth > 3 && left == 3)
        kiln_impl_add_lines(r, accumulators, lines, 3);
    else if (left == 2)
        kiln_impl_add_lines(r, accumulators, lines, 2);
    else if (left == 1)
        kiln_impl_add_lines(r, accumulators, lines, 1);
}

KILN_IMPL_DEVICE void kiln_impl_merge_lanes(const kiln_impl_reducer *r, kiln_impl_accumulator *accumulators)
{
    KILN_IMPL_NO_UNROLL
    for (uint32_t delta = 1U << r->job->team_bits >> 1; delta; delta /= 2) {
        KILN_IMPL_UNROLL
        for (int i = 0; i < kiln_impl_lines_each(r->what); i++) {
            kiln_impl_accumulator other = {{0}};
            kiln_impl_shuffle_xor_words(other.words, accumulators[i].words, kiln_impl_narrow_words(r), delta);
            r->merge(&accumulators[i], &other, r->what.type);
        }
    }
}

/* The source's step is along a line, and its stride from one team's line to the next. A thread keeps to one channel.
 * Where it has no line, it reads another's. */
KILN_IMPL_DEVICE void kiln_impl_reduce_lines(kiln_impl_reducer r)
{
    const kiln_impl_reduce_job *job = r.job;
    const kiln_impl_operand *src = &job->map.src[0].view;
    const bool by_row = r.what.scope == KILN_IMPL_BY_ROW;
    const uint32_t each = (uint32_t)kiln_impl_lines_each(r.what), lane_bits = by_row ? job->team_bits : 0;
    const uint32_t block_teams = by_row ? job->block_teams : (uint32_t)KILN_IMPL_LINE_THREADS;
    const uint32_t group = kiln_impl_thread() >> lane_bits, lane = kiln_impl_thread() - (group << lane_bits);
    const uint32_t place = by_row ? kiln_impl_divide(group, &job->accumulators) : group;
    const uint32_t channel = by_row ? group - place * job->accumulators.value : 0;
    const uint32_t first = kiln_impl_block() * each * block_teams + place;
    const uint32_t left = place < block_teams && first < job->teams ? job->teams - first : 0;
    kiln_impl_accumulator accumulators[KILN_IMPL_MAX_LINES];
    uintptr_t lines[KILN_IMPL_MAX_LINES];
    lines[0] = (uintptr_t)src->data + (left ? first : 0) * src->stride + lane * src->step +
               (size_t)(channel * (uint32_t)kiln_impl_element_size(r.what.spec.sources));
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < each; i++) {
        lines[i] = lines[0] + (i * block_teams < left ? (size_t)(i * block_teams) * src->stride : 0);
        accumulators[i] = kiln_impl_empty_accumulator(&r, false);
    }
    kiln_impl_await_stream();
    kiln_impl_walk_lines(&r, accumulators, lines, (job->length + (1U << lane_bits) - 1 - lane) >> lane_bits);
    if (by_row)
        kiln_impl_merge_lanes(&r, accumulators);
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < each && lane == 0; i++) {
        const kiln_impl_results to = {job, r.what, r.params, first + i * block_teams, channel, true};
        r.widen(&accumulators[i], r.what.type);
        if (i * block_teams < left)
            r.finalize(&accumulators[i], &to);
    }
}

#endif
