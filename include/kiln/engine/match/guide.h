/* Searches in which a user's function, the guide, says which rows may match.
 *
 * A small kernel first asks the guide about a sample of the rows. If it is narrow, the scans return at once: the finish
 * asks about every row, and measures all that are allowed. Otherwise the usual scan runs, and the finish asks about the
 * rows that it would measure. The tensor scan for short rows asks about every pair too, and leaves out the others. The
 * other scans don't, since their bounds hold for any subset. */
#ifndef KILN_IMPL_ENGINE_MATCH_GUIDE_H
#define KILN_IMPL_ENGINE_MATCH_GUIDE_H

#include "own_job.h"

/* Words of shared memory in which a warp gathers allowed rows. */
enum { KILN_IMPL_GUIDE_QUEUE = 2 * KILN_IMPL_WARP_SIZE };

#if KILN_IMPL_DEVICE_PASS
typedef struct {
    bool (*allows)(kiln_candidate candidate, const void *params);
    const void *params;
} kiln_impl_guide;

/* For a query of the batch and a row of the slice, which must exist. The guide never sees a pair reversed. */
KILN_IMPL_DEVICE bool kiln_impl_guide_allows(const kiln_impl_match_job *job, const kiln_impl_guide *guide,
                                             uint32_t query, uint32_t row, bool reversed)
{
    const int32_t own = job->first.query + (int32_t)query, other = (int32_t)(job->base + row);
    const kiln_candidate candidate = {reversed ? other : own, reversed ? own : other, job->first.pair,
                                      job->first.query_set, job->first.train_set};
    return guide->allows(candidate, guide->params);
}

KILN_IMPL_DEVICE bool kiln_impl_is_reversed(const kiln_impl_match_job *job, int variant)
{
    return variant & KILN_IMPL_SET_PAIRS && job->list.reversed;
}

/* Bit i says whether row first + 32 i exists and is allowed. Rows past the end repeat the last, so that no branch parts
 * the guide's loads. */
KILN_IMPL_DEVICE uint32_t kiln_impl_allowed_rows(const kiln_impl_match_job *job, const kiln_impl_guide *guide,
                                                 uint32_t query, uint32_t first, bool reversed)
{
    const uint32_t last = (uint32_t)job->pairs.trains - 1;
    const uint32_t count = first > last ? 0 : (uint32_t)kiln_impl_min((last - first) / KILN_IMPL_WARP_SIZE + 1, 32);
    uint32_t bits = 0;
    KILN_IMPL_NO_UNROLL
    for (uint32_t done = 0; done < count; done += KILN_IMPL_GUIDE_CALLS) {
        uint32_t answers = 0;
        KILN_IMPL_UNROLL
        for (uint32_t i = 0; i < KILN_IMPL_GUIDE_CALLS; i++) {
            const uint32_t row = first + (done + i) * KILN_IMPL_WARP_SIZE;
            answers |= kiln_impl_guide_allows(job, guide, query, row < last ? row : last, reversed) ? 1U << i : 0;
        }
        bits |= answers << done;
    }
    return count < 32 ? bits & ((1U << count) - 1) : bits;
}

/* Bit i * count + n of the words says whether query first_query + 8 i may match the n-th of 8 or 16 rows. Those come in
 * groups, which start 4 groups apart. The compiler keeps what the guide loads for them from one query to the next. */
KILN_IMPL_DEVICE void kiln_impl_allowed_pairs(const kiln_impl_match_job *job, const kiln_impl_guide *guide,
                                              uint32_t *words, int queries, uint32_t first_query, uint32_t first_row,
                                              uint32_t count, uint32_t group, bool reversed)
{
    const uint32_t last_query = (uint32_t)job->pairs.queries - 1, last_row = (uint32_t)job->pairs.trains - 1;
    const uint32_t length = (uint32_t)queries * count / 32;
    KILN_IMPL_NO_UNROLL
    for (int done = 0; done < queries; done++, first_query += 8) {
        const uint32_t query = first_query < last_query ? first_query : last_query;
        uint32_t bits = 0;
        KILN_IMPL_UNROLL
        for (uint32_t n = 0; n < count; n++) {
            const uint32_t row = first_row + n / group * 4 * group + n % group;
            bits |= kiln_impl_guide_allows(job, guide, query, row < last_row ? row : last_row, reversed) ? 1U << n : 0;
        }
        KILN_IMPL_UNROLL
        for (uint32_t w = 0; w < length; w++)
            words[w] = words[w] >> count | (w + 1 < length ? words[w + 1] : bits) << (32 - count);
    }
}

/* A warp's way through all the rows of a slice. */
typedef struct {
    char *queue;
    uint32_t queued;
    uint32_t next; /* the first row that the guide hasn't been asked about */
    uint32_t bits; /* the lane's allowed rows, of the 1,024 before that, which aren't queued yet */
} kiln_impl_guided_walk;

/* Gives each lane another allowed row, or UINT32_MAX where they have run out. */
KILN_IMPL_DEVICE uint32_t kiln_impl_next_allowed(const kiln_impl_match_job *job, const kiln_impl_guide *guide,
                                                 uint32_t query, int variant, kiln_impl_guided_walk *walk)
{
    enum { asked_together = 32 * KILN_IMPL_WARP_SIZE };
    const uint32_t lane = kiln_impl_lane_number();
    while (walk->queued < KILN_IMPL_WARP_SIZE) {
        const uint32_t having = kiln_impl_ballot(walk->bits != 0);
        if (!having && walk->next >= job->pairs.trains)
            break;
        if (!having) { /* the branch lets the compiler keep what the guide loads for the query */
            walk->bits = kiln_impl_is_reversed(job, variant)
                             ? kiln_impl_allowed_rows(job, guide, query, walk->next + lane, true)
                             : kiln_impl_allowed_rows(job, guide, query, walk->next + lane, false);
            walk->next += asked_together;
        } else if (walk->bits) {
            const uint32_t row =
                walk->next - asked_together + kiln_impl_lowest_bit(walk->bits) * KILN_IMPL_WARP_SIZE + lane;
            const uint32_t place = walk->queued + kiln_impl_count_bits(having & ((1U << lane) - 1));
            kiln_impl_store_shared(walk->queue + 4 * (size_t)place, &row, 4);
            walk->bits &= walk->bits - 1;
        }
        walk->queued += kiln_impl_count_bits(having);
    }
    const uint32_t given = (uint32_t)kiln_impl_min(walk->queued, KILN_IMPL_WARP_SIZE);
    uint32_t row = UINT32_MAX;
    walk->queued -= given;
    kiln_impl_sync_warp();
    if (lane < given)
        kiln_impl_load_shared(&row, walk->queue + 4 * (size_t)(walk->queued + lane), 4);
    kiln_impl_sync_warp();
    return row;
}

/* The grid has a warp for each search. The samples are a lattice, by the golden ratio. */
KILN_IMPL_DEVICE void kiln_impl_sample_guide(const kiln_impl_match_job *job, const kiln_impl_guide *guide, int variant)
{
    kiln_impl_match_job room;
    job = kiln_impl_own_job(job, &room, variant & KILN_IMPL_SET_PAIRS);
    const uint32_t samples = job->pairs.queries > 0 && job->pairs.trains > 0 ? KILN_IMPL_GUIDE_SAMPLES : 0;
    uint32_t allowed = 0;
    KILN_IMPL_UNROLL_4
    for (uint32_t i = kiln_impl_thread(); i < samples; i += KILN_IMPL_WARP_SIZE) {
        const uint32_t query = i * (uint32_t)job->pairs.queries / KILN_IMPL_GUIDE_SAMPLES, turn = i * 0x9E3779B9U;
        const uint32_t row = (uint32_t)(turn * (uint64_t)job->pairs.trains >> 32);
        allowed += kiln_impl_guide_allows(job, guide, query, row, kiln_impl_is_reversed(job, variant));
    }
    allowed = kiln_impl_warp_sum(allowed);
    if (kiln_impl_thread() == 0)
        kiln_impl_store_word(job->guide_is_narrow, allowed < job->narrow_samples);
}
#endif

#endif
