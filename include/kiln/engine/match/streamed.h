/* The tensor scan for rows of reals that are too long for registers, and for cosines and inner products.
 *
 * A block takes 128 prepared queries, which pass through shared memory a few steps at a time. Each of its warps has a
 * span of its own, and reads 32 of those rows straight into registers, a step or two ahead of their products. So a
 * train row is read and converted once for all 128. Each row is a group of its own, since measuring one costs so much.
 */
#ifndef KILN_IMPL_ENGINE_MATCH_STREAMED_H
#define KILN_IMPL_ENGINE_MATCH_STREAMED_H

#include "streamed_keys.h"
#include "tensor.h"

/* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): places in registers and shared memory */

/* A stage has a vector of each tile for each thread. */
enum {
    KILN_IMPL_STAGE_TILE_BYTES = (int)KILN_IMPL_STREAMED_THREADS * KILN_IMPL_VECTOR,
    KILN_IMPL_STAGE_STEPS = (int)KILN_IMPL_STAGE_TILE_BYTES / KILN_IMPL_TILE_STEP_BYTES,
    KILN_IMPL_QUERY_STAGE_BYTES = (int)KILN_IMPL_STAGE_TILE_BYTES * KILN_IMPL_STREAMED_TILES
};

#if KILN_IMPL_DEVICE_PASS
/* A lane's part of its warp's work. Each of four products has 8 of the warp's 32 rows. */
typedef struct {
    uint32_t rows[4]; /* that it fetches */
    uint32_t raw[4][8];
    float negated[4]; /* parts of the rows' squared norms */
    uint32_t sums[KILN_IMPL_STREAMED_TILES][4][4];
    uint32_t keys[2 * KILN_IMPL_STREAMED_TILES][2];
    uint32_t first_tile;
    uint32_t tiles;  /* of the block, that have queries */
    uint32_t buffer; /* the place of the stage in use */
} kiln_impl_streamed_lane;

/* 32 rows, with a bit for each that takes part. */
typedef struct {
    uint32_t first;
    uint32_t present;
} kiln_impl_row_set;

KILN_IMPL_DEVICE kiln_impl_row_set kiln_impl_rows_from(const kiln_impl_match_job *job, uint32_t first, uint32_t end,
                                                       bool masked)
{
    const kiln_impl_row_set rows = {
        first, kiln_impl_ballot(kiln_impl_takes_part(job, first + kiln_impl_lane_number(), end, masked))};
    return rows;
}

/* Starts to copy the stage that begins with this step into the buffer that isn't in use. */
KILN_IMPL_DEVICE void kiln_impl_stage_queries(const kiln_impl_match_job *job, const kiln_impl_streamed_lane *lane,
                                              uint32_t step)
{
    const uint32_t skip = kiln_impl_thread() * KILN_IMPL_VECTOR, at = step * KILN_IMPL_TILE_STEP_BYTES + skip;
    char *to = kiln_impl_shared() + (KILN_IMPL_QUERY_STAGE_BYTES - lane->buffer + skip);
    const char *from = kiln_impl_prepared_tile(job, lane->first_tile) + (KILN_IMPL_TILE_TERM_BYTES + at);
    if (at >= job->steps * KILN_IMPL_TILE_STEP_BYTES)
        return;
    KILN_IMPL_UNROLL
    for (uint32_t tile = 0; tile < KILN_IMPL_STREAMED_TILES; tile++) {
        if (tile == 1 && lane->tiles == 1)
            return;
        kiln_impl_start_copy(to + tile * KILN_IMPL_STAGE_TILE_BYTES, from, KILN_IMPL_VECTOR);
        from += tile + 1 < lane->tiles ? (uint32_t)kiln_impl_prepared_tile_bytes(job->steps) : 0;
    }
}

/* A row that takes no part is replaced by the first of all, which stays in the cache. */
KILN_IMPL_DEVICE void kiln_impl_turn_to_rows(kiln_impl_streamed_lane *lane, kiln_impl_row_set rows)
{
    KILN_IMPL_UNROLL
    for (uint32_t j = 0; j < 4; j++) {
        const uint32_t row = 8 * j + kiln_impl_lane_number() / 4;
        lane->rows[j] = rows.present >> row & 1 ? rows.first + row : 0;
    }
}

/* The steps that are aligned vectors from end to end. */
KILN_IMPL_DEVICE uint32_t kiln_impl_whole_steps(const kiln_impl_match_job *job, kiln_type source)
{
    return job->pairs.plain ? (uint32_t)job->pairs.bytes / kiln_impl_step_bytes(source) : 0;
}

/* A slot is one of the steps that a lane has in flight. */
KILN_IMPL_DEVICE void kiln_impl_fetch_rows(const kiln_impl_match_job *job, kiln_type source,
                                           kiln_impl_streamed_lane *lane, uint32_t step, int slot, bool whole)
{
    const int at = kiln_impl_step_offset(step, source);
    KILN_IMPL_UNROLL
    for (int j = 0; j < 4; j++)
        kiln_impl_fetch_step(lane->raw[j] + 4 * slot, kiln_impl_byte_at(&job->pairs.train, lane->rows[j], at),
                             (int)job->pairs.bytes - at, source, whole);
}

/* Asks L2 for the next few lines of each row. Of the blocks that read the same rows, only some ask. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_rows(const kiln_impl_match_job *job, kiln_type source,
                                              const kiln_impl_streamed_lane *lane, const kiln_impl_row_set *rows,
                                              uint32_t step)
{
    const uint32_t later = step + KILN_IMPL_STREAMED_AHEAD / kiln_impl_step_bytes(source);
    const bool wraps = later >= job->steps;
    const uint32_t at = (wraps ? later - job->steps : later) * kiln_impl_step_bytes(source);
    if (at % KILN_IMPL_STREAMED_BURST != 0 || lane->first_tile % KILN_IMPL_PREFETCHING_TILES != 0)
        return;
    const uint32_t row = (wraps ? rows[1].first : rows[0].first) + kiln_impl_lane_number();
    const bool present = (wraps ? rows[1].present : rows[0].present) >> kiln_impl_lane_number() & 1;
    KILN_IMPL_UNROLL
    for (uint32_t line = 0; line < KILN_IMPL_STREAMED_BURST; line += KILN_IMPL_CACHE_LINE)
        if (present && at + line < (uint32_t)job->pairs.bytes)
            kiln_impl_prefetch(kiln_impl_byte_at(&job->pairs.train, row, at) + line);
}

KILN_IMPL_DEVICE void kiln_impl_convert_step(kiln_type source, kiln_impl_streamed_lane *lane, int slot,
                                             uint32_t *operands)
{
    KILN_IMPL_UNROLL
    for (int j = 0; j < 4; j++) {
        lane->negated[j] = kiln_impl_subtract_squares(lane->negated[j], lane->raw[j] + 4 * slot, source);
        KILN_IMPL_UNROLL
        for (int w = 0; w < 4; w++)
            operands[4 * j + w] = kiln_impl_halves_at(lane->raw[j] + 4 * slot, w, source);
    }
}

/* The sums of tiles without queries are never used. */
KILN_IMPL_DEVICE void kiln_impl_multiply_step(kiln_impl_streamed_lane *lane, const uint32_t *operands, uint32_t step,
                                              bool one_tile)
{
    const char *queries =
        kiln_impl_shared() + (lane->buffer + step % KILN_IMPL_STAGE_STEPS * KILN_IMPL_TILE_STEP_BYTES +
                              kiln_impl_lane_number() * KILN_IMPL_VECTOR);
    KILN_IMPL_UNROLL
    for (int n = 0; n < 2 * KILN_IMPL_STREAMED_TILES; n++) {
        const int tile = n / 2, d = n % 2;
        uint32_t a[4];
        if (n == 2 && one_tile)
            return;
        kiln_impl_load_shared(a, queries + (tile * KILN_IMPL_STAGE_TILE_BYTES + d * KILN_IMPL_TILE_STEP_BYTES / 2),
                              KILN_IMPL_VECTOR);
        KILN_IMPL_UNROLL
        for (int j = 0; j < 4; j++)
            kiln_impl_multiply(KILN_IMPL_HALVES, lane->sums[tile][j], a, operands + 4 * j + 2 * d, 1, 1);
    }
}

/* Multiplies the steps that are in flight, from `first` on, and fetches the next ones in their place. After the last of
 * rows[0] come the first of rows[1]. A `usual` step has no branch between its conversions, loads and products, so those
 * overlap. With two steps in flight, that would take too many registers. */
KILN_IMPL_DEVICE void kiln_impl_take_steps(const kiln_impl_match_job *job, kiln_type source,
                                           kiln_impl_streamed_lane *lane, const kiln_impl_row_set *rows, uint32_t first,
                                           bool usual)
{
    const uint32_t count = kiln_impl_steps_in_flight(source),
                   next = usual || first + count < job->steps ? first + count : 0;
    kiln_impl_prefetch_rows(job, source, lane, rows, first);
    if (first % KILN_IMPL_STAGE_STEPS == 0) {
        kiln_impl_await_copies();
        kiln_impl_sync_block();
        lane->buffer = KILN_IMPL_QUERY_STAGE_BYTES - lane->buffer;
        kiln_impl_stage_queries(job, lane,
                                first + KILN_IMPL_STAGE_STEPS < job->steps ? first + KILN_IMPL_STAGE_STEPS : 0);
    }
    if (!usual && next == 0)
        kiln_impl_turn_to_rows(lane, rows[1]);
    KILN_IMPL_UNROLL
    for (uint32_t slot = 0; slot < count; slot++) {
        uint32_t operands[16];
        kiln_impl_convert_step(source, lane, (int)slot, operands);
        if (count > 1) /* then another step is in flight, and there are no registers for a third */
            kiln_impl_multiply_step(lane, operands, first + slot, !usual && lane->tiles == 1);
        if (usual || next + slot < kiln_impl_whole_steps(job, source))
            kiln_impl_fetch_rows(job, source, lane, next + slot, (int)slot, true);
        else
            kiln_impl_fetch_rows(job, source, lane, next + slot, (int)slot, false);
        if (count == 1)
            kiln_impl_multiply_step(lane, operands, first + slot, !usual && lane->tiles == 1);
    }
}

/* Keeps the keys of the 32 rows, of which the first has this number in its cell. A product gives lane t its columns 2t
 * and 2t + 1. */
KILN_IMPL_DEVICE void kiln_impl_keep_streamed_rows(const kiln_impl_match_job *job,
                                                   const kiln_impl_metric_traits *traits, kiln_impl_streamed_lane *lane,
                                                   uint32_t present, uint32_t number)
{
    const uint32_t thread = kiln_impl_thread_opaque();
    KILN_IMPL_UNROLL
    for (int n = 0; n < 8; n++) {
        const int product = n / 2, side = n % 2;
        const uint32_t column = thread % 4 * 2 + (uint32_t)side, row = 8 * (uint32_t)product + column;
        const float joined =
            kiln_impl_float_of(kiln_impl_shuffle(kiln_impl_bits_of(lane->negated[product]), 4 * column));
        const float negated = present >> row & 1 ? joined : KILN_IMPL_NAN;
        const bool unbounded = kiln_impl_row_bounds_nothing(traits, negated);
        const kiln_impl_bound_terms terms = kiln_impl_row_terms(job, traits, negated);
        KILN_IMPL_UNROLL
        for (int query = 0; query < 2 * KILN_IMPL_STREAMED_TILES; query++) {
            const float sum = kiln_impl_float_of(lane->sums[query / 2][product][query % 2 * 2 + side]);
            const uint32_t score =
                kiln_impl_bits_of(unbounded ? KILN_IMPL_NO_BOUND : fmaf(sum, terms.factor, terms.addend));
            kiln_impl_keep_packed_key(KILN_IMPL_HALVES, lane->keys[query],
                                      kiln_impl_pack_key(KILN_IMPL_HALVES, &score, 0, number + row));
        }
    }
}

KILN_IMPL_DEVICE void kiln_impl_reset_streamed_keys(kiln_impl_streamed_lane *lane)
{
    KILN_IMPL_UNROLL
    for (int i = 0; i < 2 * KILN_IMPL_STREAMED_TILES; i++)
        lane->keys[i][0] = lane->keys[i][1] = kiln_impl_last_packed_key(KILN_IMPL_HALVES);
}

KILN_IMPL_DEVICE void kiln_impl_close_streamed_cell(const kiln_impl_match_job *job, kiln_impl_streamed_lane *lane,
                                                    uint32_t number, uint32_t first_row)
{
    const uint32_t thread = kiln_impl_thread_opaque();
    KILN_IMPL_UNROLL
    for (int i = 0; i < 2 * KILN_IMPL_STREAMED_TILES; i += 4) {
        kiln_impl_deal_packed_keys(KILN_IMPL_HALVES, lane->keys + i);
        const uint32_t query =
            16 * lane->first_tile + 8 * ((uint32_t)i + thread % 4) + thread % KILN_IMPL_WARP_SIZE / 4;
        if (query >= job->pairs.queries)
            continue;
        uint32_t words[2];
        kiln_impl_load(words, kiln_impl_prepared_tile(job, query / 16) + query % 16 * 8, 8);
        const kiln_impl_bound_terms terms = {kiln_impl_float_of(words[0]), kiln_impl_float_of(words[1])};
        kiln_impl_store_cell(job, query, number,
                             kiln_impl_cell_of(kiln_impl_streamed_group_key(lane->keys[i][0], terms, first_row),
                                               kiln_impl_streamed_group_key(lane->keys[i][1], terms, first_row)),
                             false);
    }
    kiln_impl_reset_streamed_keys(lane);
}

/* Sums the products of rows[0]. The whole block calls this, and its barriers part the stages. */
KILN_IMPL_DEVICE void kiln_impl_multiply_long_rows(const kiln_impl_match_job *job, kiln_type source,
                                                   kiln_impl_streamed_lane *lane, const kiln_impl_row_set *rows)
{
    const uint32_t count = kiln_impl_steps_in_flight(source);
    const uint32_t whole = count == 1 && lane->tiles > 1 ? kiln_impl_whole_steps(job, source) : 0;
    uint32_t step = 0;
    memset(lane->sums, 0, sizeof lane->sums);
    memset(lane->negated, 0, sizeof lane->negated);
    KILN_IMPL_NO_UNROLL
    for (; step + 1 < whole; step++)
        kiln_impl_take_steps(job, source, lane, rows, step, true);
    KILN_IMPL_NO_UNROLL
    for (; step < job->steps; step += count)
        kiln_impl_take_steps(job, source, lane, rows, step, false);
    KILN_IMPL_UNROLL
    for (int j = 0; j < 4; j++)
        lane->negated[j] = kiln_impl_join_squares(lane->negated[j], 4);
}

/* The grid has a block for each set of queries, and an image for each set of spans. */
KILN_IMPL_DEVICE void kiln_impl_streamed_scan(const kiln_impl_match_job *job, const kiln_impl_metric_traits *traits,
                                              int variant)
{
    kiln_impl_match_job room;
    job = kiln_impl_own_job(job, &room, variant);
    if (!kiln_impl_has_products(KILN_IMPL_HALVES, KILN_IMPL_ARCHITECTURE)) {
        kiln_impl_trap();
        return;
    }
    const kiln_impl_cut *cut = &job->cut;
    const uint32_t first_span = kiln_impl_block_y() * KILN_IMPL_STREAMED_WARPS,
                   span = first_span + kiln_impl_warp_number();
    const uint32_t start = span * cut->span_rows,
                   end = (uint32_t)kiln_impl_min(start + cut->span_rows, job->pairs.trains);
    const uint32_t longest = (uint32_t)kiln_impl_min(cut->span_rows, job->pairs.trains - first_span * cut->span_rows);
    const uint32_t block = kiln_impl_search_block(job, variant);
    const bool masked = (variant & KILN_IMPL_PAIR_MASK) != 0;
    if ((kiln_impl_thread() | block | kiln_impl_block_y()) == 0)
        kiln_impl_store_word(job->retry_list, 0);
    if (kiln_impl_is_spare_block(job, variant, block * 16 * KILN_IMPL_STREAMED_TILES, first_span))
        return;

    kiln_impl_streamed_lane lane;
    lane.first_tile = block * KILN_IMPL_STREAMED_TILES;
    /* The shuffle moves this to a register of the whole warp's, since a lane has none to spare. */
    lane.tiles = kiln_impl_shuffle(((uint32_t)job->pairs.queries + 15) / 16 - lane.first_tile, 0);
    lane.buffer = 0;
    kiln_impl_stage_queries(job, &lane, 0);
    kiln_impl_reset_streamed_keys(&lane);
    kiln_impl_row_set rows[2];
    rows[1] = kiln_impl_rows_from(job, start, end, masked);
    kiln_impl_turn_to_rows(&lane, rows[1]);
    KILN_IMPL_UNROLL
    for (uint32_t slot = 0; slot < kiln_impl_steps_in_flight(traits->type); slot++)
        kiln_impl_fetch_rows(job, traits->type, &lane, slot, (int)slot, false);

    uint32_t cell_start = start;
    KILN_IMPL_NO_UNROLL
    for (uint32_t row = start; row < start + longest; row += KILN_IMPL_WARP_SIZE) {
        const uint32_t next = row + KILN_IMPL_WARP_SIZE;
        rows[0] = rows[1];
        rows[1] = kiln_impl_rows_from(job, next, end, masked);
        kiln_impl_multiply_long_rows(job, traits->type, &lane, rows);
        kiln_impl_keep_streamed_rows(job, traits, &lane, rows[0].present, row - cell_start);
        if (row >= end || (next - cell_start < cut->cell_rows && next < end))
            continue;
        const uint32_t cell = span * cut->span_cells + (cell_start - start) / cut->cell_rows;
        kiln_impl_close_streamed_cell(job, &lane, cell, job->base + cell_start);
        cell_start = next;
    }
    kiln_impl_await_copies();
}
#endif

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */

#endif
