/* Sizes a search's workspace, and cuts its work to fit that and the card. Queries go in batches and train rows in
 * slices, so the workspace stops growing with either. */
#ifndef KILN_IMPL_ENGINE_MATCH_PLAN_H
#define KILN_IMPL_ENGINE_MATCH_PLAN_H

#include "list.h"
#include "streamed.h"

#if KILN_IMPL_HOST_PASS
/* A workspace has a table of the images, and a pool that the queries of a batch share. All these are in bytes. */
typedef struct {
    int64_t table;
    int64_t pool;
    int64_t kept;     /* a query's results between slices */
    int64_t buffers;  /* its candidate buffers */
    int64_t prepared; /* its operands, for the streamed scan */
    int64_t own;      /* those three, with its place in the retry list */
    int64_t cell;
} kiln_impl_match_budget;

/* Whether the streamed scan suits a metric and rows of this length, if that isn't too great. */
KILN_IMPL_HOST bool kiln_impl_streams(const kiln_impl_metric_traits *traits, int64_t length)
{
    if (!traits->expansion || !kiln_impl_sums_floats(traits->type))
        return false;
    return traits->expansion == KILN_IMPL_AS_SQUARES ? length > KILN_IMPL_RESIDENT_FLOATS
                                                     : length >= KILN_IMPL_TENSOR_MIN_FLOATS;
}

/* Every term is a minimum or maximum of sizes and their products, so none shrinks as a size grows. */
KILN_IMPL_HOST kiln_impl_match_budget kiln_impl_budget(int64_t queries, int64_t longest, int64_t images, int64_t k,
                                                       int64_t length, const kiln_impl_metric_traits *traits)
{
    const int64_t batch = kiln_impl_min(queries, KILN_IMPL_BATCH_QUERIES), key = kiln_impl_key_bytes(traits->wide);
    const int64_t finest = kiln_impl_divide_up(kiln_impl_min(longest, KILN_IMPL_SLICE_ROWS), KILN_IMPL_MIN_CELL_ROWS);
    const bool streams = kiln_impl_streams(traits, length);
    const int64_t steps = kiln_impl_row_steps(kiln_impl_min(length, KILN_IMPL_STREAMED_FLOATS), traits->type);
    const int64_t wanted =
        streams ? kiln_impl_streamed_cells(k, KILN_IMPL_BATCH_QUERIES)
                : kiln_impl_max(kiln_impl_wanted_cells(k, !kiln_impl_sums_floats(traits->type)), KILN_IMPL_USUAL_CELLS);
    kiln_impl_match_budget bytes;
    bytes.prepared = streams ? kiln_impl_prepared_tile_bytes(steps) / 16 : 0;
    /* With the retry list's count, a guide's word, and what fills the last tile of prepared queries. */
    bytes.table = 4 * (2 + kiln_impl_max(images, 1)) + 15 * bytes.prepared;
    bytes.kept = images > 1 || longest > KILN_IMPL_SLICE_ROWS ? k * key : 0;
    bytes.buffers = 2 * kiln_impl_list_room(k) * key;
    bytes.own = bytes.kept + bytes.buffers + bytes.prepared + 4;
    bytes.cell = 2 * key;
    const int64_t ample =
        kiln_impl_min(batch * (bytes.own + kiln_impl_with_slack(wanted) * bytes.cell), KILN_IMPL_MAX_POOL_BYTES);
    bytes.pool = kiln_impl_min(batch * (bytes.own + finest * bytes.cell),
                               kiln_impl_max(ample, bytes.own + KILN_IMPL_MIN_CELL_BYTES));
    return bytes;
}

/* What the plan needs to know of a scan. */
typedef struct {
    int64_t query_blocks;
    int64_t resident;  /* blocks that the card runs at once */
    int64_t group;     /* rows */
    int64_t span_unit; /* rows of which a span has a multiple */
    int64_t cell_unit; /* and a cell */
    int64_t most_cell_rows;
    int64_t setup_rows; /* what it costs to start a block, in train rows */
    int64_t wanted_cells;
    int64_t block_spans;
} kiln_impl_scan_plan;

/* Cells for each query, where the longest image has this many rows. */
KILN_IMPL_HOST int64_t kiln_impl_planned_cells(const kiln_impl_scan_plan *plan, int64_t longest)
{
    const int64_t rows = kiln_impl_min(longest, KILN_IMPL_SLICE_ROWS);
    const int64_t needed = kiln_impl_max(plan->wanted_cells, kiln_impl_divide_up(rows, plan->most_cell_rows));
    return kiln_impl_min(kiln_impl_with_slack(needed), kiln_impl_divide_up(rows, KILN_IMPL_MIN_CELL_ROWS));
}

/* The size of the fewest batches, all about alike, that hold no more than `most` each. */
KILN_IMPL_HOST int64_t kiln_impl_even_batch(int64_t count, int64_t most)
{
    return count <= most ? count : kiln_impl_divide_up(count, kiln_impl_divide_up(count, most));
}

/* Queries in a batch: as many as the pool has room for. */
KILN_IMPL_HOST int64_t kiln_impl_batch_size(const kiln_impl_scan_plan *plan, int64_t queries, int64_t longest,
                                            const kiln_impl_match_budget *bytes)
{
    const int64_t cells = kiln_impl_planned_cells(plan, longest);
    const int64_t most = kiln_impl_min(KILN_IMPL_BATCH_QUERIES, bytes->pool / (bytes->own + cells * bytes->cell));
    return kiln_impl_even_batch(queries, most);
}

/* The number of spans with which whole waves of blocks end soonest. */
KILN_IMPL_HOST int64_t kiln_impl_best_spans(const kiln_impl_scan_plan *plan, int64_t rows)
{
    const int64_t unit = plan->span_unit * plan->block_spans, units = kiln_impl_divide_up(rows, unit),
                  ideal = rows * plan->query_blocks / plan->resident;
    int64_t best = 1, least = INT64_MAX;
    for (int64_t waves = 1; waves <= KILN_IMPL_MAX_WAVES && least > ideal + ideal / 32; waves++) {
        const int64_t spans = kiln_impl_min(waves * plan->resident / plan->query_blocks, units);
        const int64_t time = spans ? waves * (kiln_impl_divide_up(units, spans) * unit + plan->setup_rows) : least;
        best = time < least ? spans : best;
        least = kiln_impl_min(time, least);
        if (spans == units || waves * plan->setup_rows + ideal >= least)
            break;
    }
    return best * plan->block_spans;
}

/* Cuts some rows, one at least, into no more than `room` cells. kiln_impl_batch_size() has left room for one span's. */
KILN_IMPL_HOST kiln_impl_cut kiln_impl_cut_rows(const kiln_impl_scan_plan *plan, int64_t rows, int64_t room)
{
    for (int64_t tried = kiln_impl_min(kiln_impl_min(kiln_impl_best_spans(plan, rows), room), KILN_IMPL_MAX_BLOCKS_Y);;
         tried = tried * 3 / 4) {
        const int64_t span_rows = kiln_impl_round_up(kiln_impl_divide_up(rows, tried), plan->span_unit);
        const int64_t spans = kiln_impl_divide_up(rows, span_rows), first = kiln_impl_min(span_rows, rows);
        const int64_t wanted = kiln_impl_min(kiln_impl_divide_up(plan->wanted_cells, spans), room / spans);
        const int64_t even = kiln_impl_max(wanted, kiln_impl_divide_up(first, plan->most_cell_rows));
        const int64_t cell_rows = kiln_impl_round_up(kiln_impl_divide_up(first, even), plan->cell_unit);
        const int64_t span_cells = kiln_impl_divide_up(first, cell_rows);
        const int64_t cells = (spans - 1) * span_cells + kiln_impl_divide_up(rows - (spans - 1) * span_rows, cell_rows);
        const kiln_impl_cut cut = {(uint32_t)spans,     (uint32_t)span_rows,   (uint32_t)span_cells,
                                   (uint32_t)cell_rows, (uint32_t)plan->group, (uint32_t)cells,
                                   (uint32_t)cells};
        if (cells <= room || tried == 1)
            return cut;
    }
}

KILN_IMPL_HOST int64_t kiln_impl_pair_tile_wave(const kiln_impl_metric_traits *traits, int64_t multiprocessors)
{
    return multiprocessors * KILN_IMPL_PAIR_TILE_BLOCKS(traits->sum_bytes);
}

KILN_IMPL_HOST kiln_impl_scan_plan kiln_impl_plan_scan(const kiln_impl_metric_traits *traits, int64_t queries,
                                                       int64_t multiprocessors, int64_t wanted_cells)
{
    const kiln_impl_scan_plan plan = {kiln_impl_divide_up(queries, kiln_impl_pair_tile_queries(traits)),
                                      KILN_IMPL_SCAN_WAVES * kiln_impl_pair_tile_wave(traits, multiprocessors),
                                      kiln_impl_thread_trains(traits),
                                      kiln_impl_pair_tile_trains(traits),
                                      KILN_IMPL_MIN_CELL_ROWS,
                                      KILN_IMPL_SLICE_ROWS,
                                      KILN_IMPL_SCAN_SETUP_ROWS,
                                      wanted_cells,
                                      1};
    return plan;
}

/* Few queries get small blocks, so that all warps have some. A stage must still hold whole iterations. */
KILN_IMPL_HOST int64_t kiln_impl_tensor_warps(const kiln_impl_tensor_shape *shape, int64_t queries)
{
    const int64_t unit =
        kiln_impl_divide_up(kiln_impl_iteration_rows(shape), kiln_impl_stage_rows(shape, KILN_IMPL_WARP_SIZE));
    const int64_t needed = kiln_impl_divide_up(queries, 16 * (int64_t)shape->tiles);
    const int64_t tolerated = kiln_impl_round_up(needed, unit) * 8 / 7;
    int64_t warps = shape->warps;
    while ((int64_t)shape->warps * shape->blocks % warps != 0 || kiln_impl_round_up(needed, warps) > tolerated)
        warps -= unit;
    return warps;
}

KILN_IMPL_HOST kiln_impl_scan_plan kiln_impl_plan_tensor_scan(const kiln_impl_tensor_shape *shape, int64_t queries,
                                                              int64_t multiprocessors, int64_t wanted_cells)
{
    const int64_t warps = kiln_impl_tensor_warps(shape, queries), group = shape->group;
    const kiln_impl_scan_plan plan = {kiln_impl_divide_up(queries, warps * 16 * shape->tiles),
                                      multiprocessors * shape->blocks * shape->warps / warps,
                                      group,
                                      kiln_impl_iteration_rows(shape),
                                      kiln_impl_iteration_rows(shape),
                                      KILN_IMPL_CELL_GROUPS * group,
                                      KILN_IMPL_TENSOR_SETUP_ROWS,
                                      wanted_cells,
                                      1};
    return plan;
}

KILN_IMPL_HOST kiln_impl_scan_plan kiln_impl_plan_streamed_scan(int64_t queries, int64_t multiprocessors,
                                                                int64_t wanted_cells)
{
    const kiln_impl_scan_plan plan = {kiln_impl_divide_up(queries, 16 * (int64_t)KILN_IMPL_STREAMED_TILES),
                                      multiprocessors,
                                      1,
                                      KILN_IMPL_WARP_SIZE,
                                      KILN_IMPL_WARP_SIZE,
                                      KILN_IMPL_CELL_GROUPS,
                                      KILN_IMPL_TENSOR_SETUP_ROWS,
                                      wanted_cells,
                                      KILN_IMPL_STREAMED_WARPS};
    return plan;
}
#endif

#endif
