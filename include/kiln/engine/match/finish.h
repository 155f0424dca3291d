/* The kernel in which a warp searches each query's cells, and writes its results or keeps them for the next slice. */
#ifndef KILN_IMPL_ENGINE_MATCH_FINISH_H
#define KILN_IMPL_ENGINE_MATCH_FINISH_H

#include "search.h"

#if KILN_IMPL_DEVICE_PASS
/* The last image that starts at or before a row. The current one's start isn't in the table yet. */
KILN_IMPL_DEVICE uint32_t kiln_impl_find_image(const kiln_impl_match_job *job, uint32_t *row)
{
    uint32_t low = 0, base = 0;
    for (uint32_t high = job->image; low < high;) {
        const uint32_t middle = (low + high + 1) / 2;
        const uint32_t start =
            middle == job->image ? job->image_base : kiln_impl_load_word(job->image_bases + 4 * (size_t)middle);
        if (start <= *row) {
            low = middle;
            base = start;
        } else {
            high = middle - 1;
        }
    }
    *row -= base;
    return low;
}

/* One thread enters the current image in the table. */
KILN_IMPL_DEVICE void kiln_impl_note_image(const kiln_impl_match_job *job, int variant)
{
    if (variant & KILN_IMPL_COLLECTION && (kiln_impl_block() | kiln_impl_thread()) == 0)
        kiln_impl_store_word(job->image_bases + 4 * (size_t)job->image, job->image_base);
}

KILN_IMPL_DEVICE void kiln_impl_begin_search(kiln_impl_search *search, const kiln_impl_match_job *job,
                                             const kiln_impl_metric *metric, void *sum, int variant, uint32_t slot)
{
    search->job = job;
    search->metric = metric;
    search->guide = NULL;
    search->sum = sum;
    search->variant = variant;
    search->slot = slot;
    search->query = job->retry ? kiln_impl_load_word(job->retry_list + 4 + 4 * (size_t)slot) : slot;
    search->within = 0;
}

KILN_IMPL_DEVICE char *kiln_impl_kept_keys(const kiln_impl_search *search)
{
    const size_t bytes = (size_t)kiln_impl_key_bytes(search->metric->traits.wide);
    return (char *)((uintptr_t)search->job->kept + (size_t)search->query * search->job->k * bytes);
}

KILN_IMPL_DEVICE void kiln_impl_ask_for_retry(const kiln_impl_search *search)
{
    char *list = search->job->retry_list;
    kiln_impl_store_word(list + 4 + 4 * (size_t)kiln_impl_fetch_add(list, 1), search->query);
}

KILN_IMPL_DEVICE void kiln_impl_write_or_keep(const kiln_impl_search *search, uint32_t i, kiln_impl_key key)
{
    const kiln_impl_match_job *job = search->job;
    const bool wide = search->metric->traits.wide, found = kiln_impl_is_key(key);
    if (!job->last) {
        kiln_impl_store_key(kiln_impl_kept_keys(search), i, key, wide);
        return;
    }
    if (search->variant & KILN_IMPL_COLLECTION) {
        uint32_t row = key.tag / 2;
        kiln_impl_store_int(&job->third, search->query, i, found ? (int32_t)kiln_impl_find_image(job, &row) : -1);
        key.tag = found ? 2 * row : key.tag;
    }
    kiln_impl_store_neighbour(&job->index, &job->distance, search->query, i, key, wide, search->metric->traits.root);
}

KILN_IMPL_DEVICE void kiln_impl_finish_query(kiln_impl_search *search)
{
    const kiln_impl_match_job *job = search->job;
    const bool wide = search->metric->traits.wide, radius = (search->variant & KILN_IMPL_WITHIN_RADIUS) != 0;
    const uint32_t lane = kiln_impl_lane_number();
    const size_t bytes = (size_t)kiln_impl_key_bytes(wide), room = (size_t)kiln_impl_list_room(job->k) * bytes;
    char *buffers = job->buffers + 2 * room * search->query;
    const kiln_impl_key nothing = {0, 0}, limit = radius ? job->beyond_radius : kiln_impl_no_key(wide);
    search->results = kiln_impl_empty_list(job->k, kiln_impl_either(!radius || job->k > 0, limit, nothing), buffers,
                                           search->variant, wide);
    if (job->resume && job->k > 0)
        kiln_impl_restore_list(&search->results, kiln_impl_kept_keys(search), wide);

    if (search->variant & KILN_IMPL_GUIDED && job->cut.cells == 0) {
        kiln_impl_try_allowed_rows(search);
    } else if (!(search->variant & KILN_IMPL_GUIDED) && search->metric->traits.packed && job->unscanned) {
        for (uint32_t row = 0; row < job->pairs.trains; row += KILN_IMPL_WARP_SIZE)
            kiln_impl_try_rows(search, row + lane, true);
    } else if (!kiln_impl_search_cells(search, buffers + room)) {
        if (lane == 0)
            kiln_impl_ask_for_retry(search);
        return;
    }

    if (kiln_impl_is_long(&search->results))
        kiln_impl_sort(&search->results.buffer, wide);
    for (uint32_t i = lane; i < job->k; i += KILN_IMPL_WARP_SIZE)
        kiln_impl_write_or_keep(search, i, kiln_impl_listed(&search->results, i, wide));
    if (radius && lane == 0)
        kiln_impl_store_int(&job->third, search->query, 0,
                            (int32_t)search->within +
                                (job->resume ? kiln_impl_load_int(&job->third, search->query, 0) : 0));
}

KILN_IMPL_DEVICE void kiln_impl_match_finish(const kiln_impl_match_job *job, const kiln_impl_metric *metric, void *sum,
                                             int variant, const kiln_impl_guide *guide)
{
    kiln_impl_match_job room;
    job = kiln_impl_own_job(job, &room, variant);
    kiln_impl_note_image(job, variant);
    const uint32_t queries = kiln_impl_active_queries(job);
    for (uint32_t slot = kiln_impl_search_block(job, variant) * KILN_IMPL_FINISH_WARPS + kiln_impl_warp_number();
         slot < queries; slot += job->blocks * KILN_IMPL_FINISH_WARPS) {
        kiln_impl_search search;
        kiln_impl_begin_search(&search, job, metric, sum, variant, slot);
        search.guide = guide;
        kiln_impl_finish_query(&search);
    }
}
#endif

#endif
