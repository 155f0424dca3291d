/* The rows that a finish measures: which they are, and their keys. A warp's search and a team's share this. */
#ifndef KILN_IMPL_ENGINE_MATCH_ROWS_H
#define KILN_IMPL_ENGINE_MATCH_ROWS_H

#include "guide.h"
#include "list.h"

#if KILN_IMPL_DEVICE_PASS
/* One query's search. A team keeps its results elsewhere. */
typedef struct {
    const kiln_impl_match_job *job;
    const kiln_impl_metric *metric;
    const kiln_impl_guide *guide;
    void *sum;
    int variant;
    uint32_t query;  /* its row in the batch */
    uint32_t slot;   /* its place among the cells */
    uint32_t within; /* the rows found within the radius */
    kiln_impl_list results;
} kiln_impl_search;

/* Each lane measures a row of the slice, or none, and gets its key. */
KILN_IMPL_DEVICE kiln_impl_key kiln_impl_measure_rows(const kiln_impl_search *search, uint32_t row, bool wanted)
{
    const kiln_impl_match_job *job = search->job;
    const bool wide = search->metric->traits.wide;
    const double finished =
        kiln_impl_measure_in_warp(search->metric, search->sum, &job->pairs, search->query, 0, row, wanted, true);
    return kiln_impl_either(wanted, kiln_impl_key_of(kiln_impl_score_of(finished, wide), job->base + row, wide),
                            kiln_impl_no_key(wide));
}

/* Whether a wanted row is in the slice, and no mask or guide rules it out. */
KILN_IMPL_DEVICE bool kiln_impl_may_match(const kiln_impl_search *search, uint32_t row, bool wanted)
{
    const kiln_impl_match_job *job = search->job;
    uint32_t allowed = wanted && row < job->pairs.trains;
    if (search->variant & KILN_IMPL_PAIR_MASK && allowed)
        kiln_impl_load(&allowed, kiln_impl_byte_at(&job->mask, search->query, row), 1);
    if (search->variant & KILN_IMPL_GUIDED && allowed)
        allowed =
            kiln_impl_guide_allows(job, search->guide, search->query, row, kiln_impl_is_reversed(job, search->variant));
    return allowed != 0;
}

KILN_IMPL_DEVICE char *kiln_impl_cells_of(const kiln_impl_search *search)
{
    const size_t cell_bytes = 2 * (size_t)kiln_impl_key_bytes(search->metric->traits.wide);
    return search->job->cells + (size_t)search->slot * search->job->cut.pitch * cell_bytes;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_row_of(const kiln_impl_match_job *job, uint32_t tag)
{
    return tag / 2 - job->base;
}

/* A cell's rows, and the first rows of its two groups, which aren't part of its rest. */
typedef struct {
    uint32_t start;
    uint32_t end;
    uint32_t first;
    uint32_t second;
} kiln_impl_rest;

/* For the cell whose second group starts at this row. */
KILN_IMPL_DEVICE kiln_impl_rest kiln_impl_rest_of(const kiln_impl_search *search, uint32_t second)
{
    const kiln_impl_cut *cut = &search->job->cut;
    const uint32_t span = second / cut->span_rows, in_span = second % cut->span_rows / cut->cell_rows;
    const uint32_t start = span * cut->span_rows + in_span * cut->cell_rows;
    const uint32_t end = (uint32_t)kiln_impl_min(start + cut->cell_rows, (int64_t)(span + 1) * cut->span_rows);
    const kiln_impl_cell cell =
        kiln_impl_load_cell(search->job, search->slot, span * cut->span_cells + in_span, search->metric->traits.wide);
    const kiln_impl_rest rest = {start, end, kiln_impl_row_of(search->job, cell.first.tag), second};
    return rest;
}

KILN_IMPL_DEVICE bool kiln_impl_is_in_rest(const kiln_impl_rest *rest, uint32_t group, uint32_t row)
{
    return row < rest->end && row - rest->first >= group && row - rest->second >= group;
}
#endif

#endif
