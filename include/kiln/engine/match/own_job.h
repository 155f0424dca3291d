/* A block's own job, where that depends on what is in device memory.
 *
 * The host plans a search of match_pairs as if both sets were full, and launches job->blocks blocks for each pair. A
 * block then points the job at its pair's sets and share of the workspace, and cuts it down to the rows that they have.
 * A guided search loses its cells if the guide is narrow. For every other variant, all of this compiles to nothing. */
#ifndef KILN_IMPL_ENGINE_MATCH_OWN_JOB_H
#define KILN_IMPL_ENGINE_MATCH_OWN_JOB_H

#include "job.h"

#if KILN_IMPL_DEVICE_PASS
typedef struct {
    uint32_t number;
    uint32_t rows;
} kiln_impl_set;

/* One of a pair's two sets. A number that names no set gives one without rows. */
KILN_IMPL_DEVICE kiln_impl_set kiln_impl_set_in(const kiln_impl_pair_list *list, uint32_t pair, bool second)
{
    const uint32_t number = (uint32_t)kiln_impl_load_int(&list->pairs, pair, second);
    const int32_t rows = number < list->sets ? kiln_impl_load_int(&list->set_rows, number, 0) : 0;
    const int32_t fitting = rows < list->most_rows ? rows : list->most_rows;
    const kiln_impl_set set = {number < list->sets ? number : 0, (uint32_t)(fitting > 0 ? fitting : 0)};
    return set;
}

/* How many of `count` rows from `first` on are in a set. */
KILN_IMPL_DEVICE uint32_t kiln_impl_rows_present(kiln_impl_set set, uint32_t first, uint32_t count)
{
    return set.rows < first ? 0 : set.rows - first < count ? set.rows - first : count;
}

/* Leaves the spans and cells that have some of these rows. */
KILN_IMPL_DEVICE void kiln_impl_shorten_cut(kiln_impl_cut *cut, uint32_t rows)
{
    if (cut->cells == 0 || rows == 0) {
        cut->spans = cut->cells = 0;
        return;
    }
    const uint32_t last_span = (rows - 1) / cut->span_rows;
    cut->spans = last_span + 1;
    cut->cells = last_span * cut->span_cells + (rows - 1 - last_span * cut->span_rows) / cut->cell_rows + 1;
}

KILN_IMPL_DEVICE void kiln_impl_turn_to_pair(kiln_impl_match_job *job, uint32_t pair)
{
    const kiln_impl_pair_list *list = &job->list;
    const kiln_impl_set query = kiln_impl_set_in(list, pair, list->reversed),
                        train = kiln_impl_set_in(list, pair, !list->reversed);
    const size_t stride = job->pairs.query.stride;
    const uint32_t share = pair * (uint32_t)list->spacing; /* a share of over 224 MB is the only one */
    job->pairs.query.data = kiln_impl_byte_at(&job->pairs.query, 0, (int64_t)(query.number * stride));
    job->pairs.train.data = kiln_impl_byte_at(&job->pairs.train, 0, (int64_t)(train.number * stride));
    job->pairs.queries = kiln_impl_rows_present(query, (uint32_t)job->first.query, (uint32_t)job->pairs.queries);
    job->pairs.trains = kiln_impl_rows_present(train, job->base, (uint32_t)job->pairs.trains);
    kiln_impl_shorten_cut(&job->cut, (uint32_t)job->pairs.trains);
    job->first.pair += (int32_t)pair;
    job->first.query_set = (int32_t)(list->reversed ? train.number : query.number);
    job->first.train_set = (int32_t)(list->reversed ? query.number : train.number);
    job->prepared += share;
    job->cells += share;
    job->kept += share;
    job->retry_list += share;
    job->guide_is_narrow += share;
    job->index.data += share;
    job->distance.data += share;
}

/* The block's number within its search. */
KILN_IMPL_DEVICE uint32_t kiln_impl_search_block(const kiln_impl_match_job *job, int variant)
{
    return variant & KILN_IMPL_SET_PAIRS ? kiln_impl_block() % job->blocks : kiln_impl_block();
}

KILN_IMPL_DEVICE bool kiln_impl_has_own_job(int variant)
{
    return (variant & (KILN_IMPL_SET_PAIRS | KILN_IMPL_GUIDED)) != 0;
}

/* Awaits the stream, and returns `job` itself or a changed copy in `room`. */
KILN_IMPL_DEVICE const kiln_impl_match_job *kiln_impl_own_job(const kiln_impl_match_job *job, kiln_impl_match_job *room,
                                                              int variant)
{
    kiln_impl_await_stream();
    if (!kiln_impl_has_own_job(variant))
        return job;
    *room = *job;
    if (variant & KILN_IMPL_SET_PAIRS)
        kiln_impl_turn_to_pair(room, kiln_impl_block() / job->blocks);
    if (variant & KILN_IMPL_GUIDED && room->cut.cells > 0 && kiln_impl_load_word(room->guide_is_narrow))
        kiln_impl_shorten_cut(&room->cut, 0);
    return room;
}

/* Whether that left nothing to a block of a tensor scan that starts at this query and span. */
KILN_IMPL_DEVICE bool kiln_impl_is_spare_block(const kiln_impl_match_job *job, int variant, uint32_t query,
                                               uint32_t span)
{
    return kiln_impl_has_own_job(variant) && (query >= job->pairs.queries || span >= job->cut.spans);
}
#endif

#endif
