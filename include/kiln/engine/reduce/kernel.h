/* The reduction engine's kernels: how a team's accumulators become one, and where that goes. */
#ifndef KILN_IMPL_ENGINE_REDUCE_KERNEL_H
#define KILN_IMPL_ENGINE_REDUCE_KERNEL_H

#include "walk.h"

KILN_IMPL_DEVICE kiln_impl_accumulator kiln_impl_empty_accumulator(const kiln_impl_reducer *r, bool widened)
{
    kiln_impl_accumulator t = {{0}};
    r->start(&t, r->what.type);
    if (widened)
        r->widen(&t, r->what.type);
    return t;
}

/* Words of a narrow accumulator of a row or a column. Two of those can be merged before they are widened. */
KILN_IMPL_DEVICE int kiln_impl_narrow_words(const kiln_impl_reducer *r)
{
    return kiln_impl_element_size(r->what.spec.sources) < 4 ? 1 : 2;
}

KILN_IMPL_DEVICE char *kiln_impl_shared_words(const kiln_impl_reducer *r, int w, uint32_t thread)
{
    return kiln_impl_shared() + (size_t)(4 * (uint32_t)w * r->job->threads + 8 * thread);
}

/* Merges each aligned team's accumulators into those of its first `kept` threads, a power of two. At each step half of
 * those that are left hand theirs down, so most warps never merge. The whole block comes here. */
KILN_IMPL_DEVICE void kiln_impl_merge_team(const kiln_impl_reducer *r, kiln_impl_accumulator *t, int words,
                                           uint32_t kept)
{
    const uint32_t size = 1U << r->job->team_bits, thread = kiln_impl_thread_opaque(), lane = thread & (size - 1);
    KILN_IMPL_NO_UNROLL
    for (uint32_t delta = size / 2; delta >= kept; delta /= 2) {
        kiln_impl_accumulator other = {{0}};
        if (delta >= KILN_IMPL_WARP_SIZE) {
            KILN_IMPL_UNROLL
            for (int w = 0; w < words; w += 2)
                if (lane - delta < delta)
                    kiln_impl_store_shared(kiln_impl_shared_words(r, w, thread), t->words + w, 8);
            kiln_impl_sync_block();
            if (lane >= delta)
                continue;
            KILN_IMPL_UNROLL
            for (int w = 0; w < words; w += 2)
                kiln_impl_load_shared(other.words + w, kiln_impl_shared_words(r, w, thread + delta), 8);
        } else if (lane < KILN_IMPL_WARP_SIZE) {
            kiln_impl_shuffle_xor_words(other.words, t->words, words, delta);
        } else {
            return;
        }
        r->merge(t, &other, r->what.type);
    }
}

KILN_IMPL_DEVICE char *kiln_impl_partial(const kiln_impl_reducer *r, uint32_t n)
{
    return r->job->partials + (size_t)n * (size_t)(4 * r->what.words);
}

KILN_IMPL_DEVICE void kiln_impl_load_partial(const kiln_impl_reducer *r, kiln_impl_accumulator *t, uint32_t n)
{
    kiln_impl_load_pieces(t->words, kiln_impl_partial(r, n), 4 * r->what.words, 8);
}

/* Writes out a block's part of accumulator `index`, where each team's accumulators follow those of the team before. */
KILN_IMPL_DEVICE void kiln_impl_emit(const kiln_impl_reducer *r, kiln_impl_accumulator *t, uint32_t index,
                                     uint32_t part)
{
    const kiln_impl_reduce_job *job = r->job;
    const uint32_t n = index * job->parts.value + part, team = kiln_impl_divide(index, &job->accumulators);
    if (job->finalizes) {
        const kiln_impl_results to = {job, r->what, r->params, team, index - team * job->accumulators.value, false};
        r->finalize(t, &to);
        return;
    }
    if (job->resumes) {
        kiln_impl_accumulator earlier = {{0}};
        kiln_impl_load_partial(r, &earlier, n);
        r->merge(t, &earlier, r->what.type);
    }
    kiln_impl_store_pieces(kiln_impl_partial(r, n), t->words, 4 * r->what.words, 8);
}

/* A thread's place among the teams. */
typedef struct {
    uint32_t team;
    uint32_t part; /* its block's number in the team */
    uint32_t lane; /* its number in that part */
    bool present;  /* false past the last team */
} kiln_impl_coordinates;

KILN_IMPL_DEVICE kiln_impl_coordinates kiln_impl_find_coordinates(const kiln_impl_reduce_job *job, uint32_t in_block)
{
    const uint32_t thread = kiln_impl_block() * job->threads + in_block;
    const uint32_t group = thread >> job->team_bits, team = kiln_impl_divide(group, &job->parts);
    const kiln_impl_coordinates me = {team, group - team * job->parts.value, thread - (group << job->team_bits),
                                      team < job->teams};
    return me;
}

/* In the finishing launch, a team has one accumulator's partials. Columns of joined rows have many, so those are loaded
 * together. */
KILN_IMPL_DEVICE void kiln_impl_gather_partials(const kiln_impl_reducer *r, kiln_impl_accumulator *t,
                                                kiln_impl_coordinates me)
{
    enum { most = KILN_IMPL_COLUMN_FINISH_DEPTH };
    const uint32_t each = r->job->partials_each, lanes = 1U << r->job->team_bits;
    const uint32_t depth = r->what.scope == KILN_IMPL_BY_COLUMN ? most : 1;
    KILN_IMPL_NO_UNROLL
    for (uint32_t part = me.lane; me.present && part < each; part += depth * lanes) {
        kiln_impl_accumulator others[most];
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < depth; d++) {
            others[d] = kiln_impl_empty_accumulator(r, true);
            if (d == 0 || part + d * lanes < each)
                kiln_impl_load_partial(r, &others[d], me.team * each + part + d * lanes);
        }
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < depth; d++)
            r->merge(t, &others[d], r->what.type);
    }
}

/* How many of a thread's slots belong to one accumulator: a power of two. */
KILN_IMPL_DEVICE uint32_t kiln_impl_slots_each(const kiln_impl_reducer *r)
{
    const uint32_t accumulators = r->job->accumulators.value;
    if (r->job->partials_each)
        return 1;
    return !kiln_impl_keeps_channels(r->what) ? 1 + (r->note != NULL)
           : accumulators == 1                ? 4
           : accumulators == 2                ? 2
                                              : 1;
}

/* Fills the slots and returns the first one widened, or in the finishing launch returns the thread's partials. */
KILN_IMPL_DEVICE kiln_impl_accumulator kiln_impl_add_share(const kiln_impl_reducer *r, kiln_impl_accumulator *by_slot)
{
    const kiln_impl_reduce_job *job = r->job;
    const kiln_impl_coordinates me = kiln_impl_find_coordinates(job, kiln_impl_thread());
    const uint32_t member = (me.part << job->team_bits) + me.lane, members = job->parts.value << job->team_bits;
    kiln_impl_accumulator t = kiln_impl_empty_accumulator(r, true);
    by_slot[0] = by_slot[1] = by_slot[2] = by_slot[3] = kiln_impl_empty_accumulator(r, false);
    if (job->partials_each)
        kiln_impl_launch_dependents();
    else if (me.present)
        kiln_impl_prefetch_walk(r, me.team, member, members);
    kiln_impl_await_stream();
    if (job->partials_each) {
        kiln_impl_gather_partials(r, &t, me);
    } else if (me.present) {
        kiln_impl_walk(r, by_slot, me.team, member, members);
        t = by_slot[0];
        r->widen(&t, r->what.type);
    }
    return t;
}

/* Leaves thread n of every four with their merge of narrow slot n, in slot 0. At each step a thread keeps half of its
 * slots, and trades the others. */
KILN_IMPL_DEVICE void kiln_impl_transpose_slots(const kiln_impl_reducer *r, kiln_impl_accumulator *by_slot)
{
    const uint32_t thread = kiln_impl_thread_opaque();
    KILN_IMPL_UNROLL
    for (uint32_t n = 0; n < KILN_IMPL_SLOTS - 1; n++) {
        const uint32_t delta = n < 2 ? 2 : 1, i = n % 2;
        kiln_impl_accumulator given = {{0}}, other = {{0}};
        KILN_IMPL_UNROLL
        for (int w = 0; w < kiln_impl_narrow_words(r); w++) {
            const uint32_t lower = by_slot[i].words[w], upper = by_slot[i + delta].words[w];
            by_slot[i].words[w] = thread & delta ? upper : lower;
            given.words[w] = thread & delta ? lower : upper;
        }
        kiln_impl_shuffle_xor_words(other.words, given.words, kiln_impl_narrow_words(r), delta);
        r->merge(&by_slot[i], &other, r->what.type);
    }
}

/* A short row's accumulators are merged while they are still narrow, and for all its channels at once. */
KILN_IMPL_DEVICE void kiln_impl_finalize_short_row(const kiln_impl_reducer *r, kiln_impl_accumulator *by_slot)
{
    const uint32_t channels = r->job->accumulators.value;
    kiln_impl_transpose_slots(r, by_slot);
    kiln_impl_merge_team(r, by_slot, kiln_impl_narrow_words(r), channels + (channels == 3));
    const kiln_impl_coordinates me = kiln_impl_find_coordinates(r->job, kiln_impl_thread_opaque());
    const kiln_impl_results to = {r->job, r->what, r->params, me.team, me.lane, true};
    r->widen(by_slot, r->what.type);
    if (me.present && me.lane < channels)
        r->finalize(by_slot, &to);
}

/* The body for every scope but columns. Slots are widened one at a time, since a widened one takes more registers. */
KILN_IMPL_DEVICE void kiln_impl_reduce(kiln_impl_reducer r)
{
    const kiln_impl_reduce_job *job = r.job;
    kiln_impl_accumulator by_slot[KILN_IMPL_SLOTS], t = kiln_impl_add_share(&r, by_slot);
    if (r.what.scope == KILN_IMPL_BY_ROW && job->short_row) {
        kiln_impl_finalize_short_row(&r, by_slot);
        return;
    }
    const bool several = !job->partials_each && (kiln_impl_keeps_channels(r.what) || r.what.values > 1);
    const uint32_t rounds = several ? job->accumulators.value : 1, each = kiln_impl_slots_each(&r);
    if (kiln_impl_keeps_channels(r.what) && each == 2) { /* brings each channel's two slots together */
        const kiln_impl_accumulator second = by_slot[1];
        by_slot[1] = by_slot[2];
        by_slot[2] = second;
    }
    KILN_IMPL_NO_UNROLL
    for (uint32_t taken = 1, round = 0;; taken++) {
        if ((taken & (each - 1)) == 0) {
            kiln_impl_merge_team(&r, &t, r.what.words, 1);
            const kiln_impl_coordinates me = kiln_impl_find_coordinates(job, kiln_impl_thread_opaque());
            if (me.present && me.lane == 0)
                kiln_impl_emit(&r, &t, me.team * rounds + round, me.part);
            if (++round == rounds)
                return;
            kiln_impl_sync_block();
            t = kiln_impl_empty_accumulator(&r, true);
        }
        r.widen(&by_slot[1], r.what.type);
        r.merge(&t, &by_slot[1], r.what.type);
        by_slot[1] = by_slot[2];
        by_slot[2] = by_slot[3];
    }
}

#endif
