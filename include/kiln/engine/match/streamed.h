/* The tensor scan for rows of reals that are too long for registers, and for cosines and inner products.
 *
 * A block takes 128 prepared queries, which pass through shared memory a few steps at a time. Each of its warps has a
 * span of its own, and reads 32 of those rows straight into registers, a step ahead of their products. So a train row
 * is read and converted once for all 128. */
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
    uint32_t raw[4][8];
    float negated[4]; /* parts of the rows' squared norms */
    uint32_t sums[KILN_IMPL_STREAMED_TILES][4][4];
    uint32_t keys[2 * KILN_IMPL_STREAMED_TILES][2];
    uint32_t first_tile;
    uint32_t tiles;  /* that have queries */
    uint32_t buffer; /* the place of the stage in use */
} kiln_impl_streamed_lane;

/* A product gives lane t its columns 2t and 2t + 1. The rows are striped so that two products give it one group. */
KILN_IMPL_DEVICE uint32_t kiln_impl_row_in_column(int product, uint32_t column)
{
    return (uint32_t)(product / 2 * 16 + product % 2 * 2) + column / 2 * 4 + column % 2;
}

/* A bit for each of 32 rows that takes part. */
KILN_IMPL_DEVICE uint32_t kiln_impl_rows_taking_part(const kiln_impl_match_job *job, uint32_t row, uint32_t end,
                                                     bool masked)
{
    return kiln_impl_ballot(kiln_impl_takes_part(job, row + kiln_impl_lane_number(), end, masked));
}

/* Starts to copy the stage that begins with this step into the buffer that isn't in use. */
KILN_IMPL_DEVICE void kiln_impl_stage_queries(const kiln_impl_match_job *job, const kiln_impl_streamed_lane *lane,
                                              uint32_t step)
{
    const uint32_t skip = kiln_impl_thread() * KILN_IMPL_VECTOR, at = step * KILN_IMPL_TILE_STEP_BYTES + skip;
    char *to = kiln_impl_shared() + (KILN_IMPL_QUERY_STAGE_BYTES - lane->buffer + skip);
    const uint32_t tiles = at < job->steps * KILN_IMPL_TILE_STEP_BYTES ? lane->tiles : 0;
    KILN_IMPL_UNROLL
    for (uint32_t tile = 0; tile < KILN_IMPL_STREAMED_TILES; tile++)
        if (tile < tiles)
            kiln_impl_start_copy(to + tile * KILN_IMPL_STAGE_TILE_BYTES,
                                 kiln_impl_prepared_tile(job, lane->first_tile + tile) +
                                     (KILN_IMPL_TILE_TERM_BYTES + at),
                                 KILN_IMPL_VECTOR);
}

KILN_IMPL_DEVICE void kiln_impl_fetch_rows(const kiln_impl_match_job *job, kiln_type source,
                                           kiln_impl_streamed_lane *lane, uint32_t first, uint32_t present,
                                           uint32_t step, bool plain)
{
    const int at = kiln_impl_step_offset(step, source);
    const uint32_t own = kiln_impl_row_in_column(0, kiln_impl_lane_number() / 4);
    const char *from = kiln_impl_byte_at(&job->pairs.train, first + own, at);
    KILN_IMPL_UNROLL
    for (int j = 0; j < 4; j++) {
        const uint32_t row = kiln_impl_row_in_column(j, 0);
        kiln_impl_fetch_step(lane->raw[j], from + row * job->pairs.train.step,
                             present >> own >> row & 1 ? (int)job->pairs.bytes - at : 0, source, plain);
    }
}

/* Fetches a step of the rows from `first` on, and asks L2 for a later one. */
KILN_IMPL_DEVICE void kiln_impl_fetch_ahead(const kiln_impl_match_job *job, kiln_type source,
                                            kiln_impl_streamed_lane *lane, uint32_t first, uint32_t present,
                                            uint32_t step)
{
    const uint32_t later = step * KILN_IMPL_STEP_ELEMENTS * (uint32_t)kiln_type_size(source) + KILN_IMPL_STREAMED_AHEAD;
    if (job->pairs.plain)
        kiln_impl_fetch_rows(job, source, lane, first, present, step, true);
    else
        kiln_impl_fetch_rows(job, source, lane, first, present, step, false);
    if (present >> kiln_impl_lane_number() & 1 && later < (uint32_t)job->pairs.bytes &&
        later % KILN_IMPL_CACHE_LINE == 0)
        kiln_impl_prefetch(kiln_impl_byte_at(&job->pairs.train, first + kiln_impl_lane_number(), later));
}

KILN_IMPL_DEVICE void kiln_impl_convert_step(kiln_type source, kiln_impl_streamed_lane *lane, uint32_t *operands)
{
    KILN_IMPL_UNROLL
    for (int j = 0; j < 4; j++) {
        lane->negated[j] = kiln_impl_subtract_squares(lane->negated[j], lane->raw[j], source);
        KILN_IMPL_UNROLL
        for (int w = 0; w < 4; w++)
            operands[4 * j + w] = kiln_impl_halves_at(lane->raw[j], w, source);
    }
}

/* Missing tiles keep what their places held, and their sums are never used. */
KILN_IMPL_DEVICE void kiln_impl_multiply_step(kiln_impl_streamed_lane *lane, const uint32_t *operands, uint32_t step)
{
    const char *queries =
        kiln_impl_shared() + (lane->buffer + step % KILN_IMPL_STAGE_STEPS * KILN_IMPL_TILE_STEP_BYTES +
                              kiln_impl_lane_number() * KILN_IMPL_VECTOR);
    KILN_IMPL_UNROLL
    for (int n = 0; n < 2 * KILN_IMPL_STREAMED_TILES; n++) {
        const int tile = n / 2, d = n % 2;
        uint32_t a[4];
        if (n == 2 && lane->tiles == 1)
            return;
        kiln_impl_load_shared(a, queries + (tile * KILN_IMPL_STAGE_TILE_BYTES + d * KILN_IMPL_TILE_STEP_BYTES / 2),
                              KILN_IMPL_VECTOR);
        KILN_IMPL_UNROLL
        for (int j = 0; j < 4; j++)
            kiln_impl_multiply(KILN_IMPL_HALVES, lane->sums[tile][j], a, operands + 4 * j + 2 * d, 1, 1);
    }
}

/* Keeps the keys of the lane's first or second group, which has this number in its cell. */
KILN_IMPL_DEVICE void kiln_impl_keep_streamed_group(const kiln_impl_match_job *job,
                                                    const kiln_impl_metric_traits *traits,
                                                    kiln_impl_streamed_lane *lane, int group, uint32_t present,
                                                    uint32_t number)
{
    const uint32_t no_bound = kiln_impl_bits_of(KILN_IMPL_NO_BOUND);
    uint32_t ceiling = kiln_impl_last_packed_key(KILN_IMPL_HALVES);
    kiln_impl_bound_terms terms[KILN_IMPL_STREAMED_GROUP];
    KILN_IMPL_UNROLL
    for (int i = 0; i < KILN_IMPL_STREAMED_GROUP; i++) {
        const int product = 2 * group + i / 2;
        const uint32_t column = kiln_impl_thread() % 4 * 2 + (uint32_t)i % 2;
        const float joined =
            kiln_impl_float_of(kiln_impl_shuffle(kiln_impl_bits_of(lane->negated[product]), 4 * column));
        const float negated = present >> kiln_impl_row_in_column(product, column) & 1 ? joined : KILN_IMPL_NAN;
        terms[i] = kiln_impl_row_terms(job, traits, negated);
        ceiling = kiln_impl_row_bounds_nothing(traits, negated) ? no_bound : ceiling;
    }
    KILN_IMPL_UNROLL
    for (int query = 0; query < 2 * KILN_IMPL_STREAMED_TILES; query++) {
        uint32_t least = ceiling;
        KILN_IMPL_UNROLL
        for (int i = 0; i < KILN_IMPL_STREAMED_GROUP; i++) {
            const float sum = kiln_impl_float_of(lane->sums[query / 2][2 * group + i / 2][query % 2 * 2 + i % 2]);
            least = kiln_impl_min_float_bits(least, kiln_impl_bits_of(fmaf(sum, terms[i].factor, terms[i].addend)));
        }
        least = kiln_impl_max_float_bits(least, no_bound); /* halves that overflowed may have given -Inf */
        kiln_impl_keep_packed_key(KILN_IMPL_HALVES, lane->keys[query],
                                  kiln_impl_pack_key(KILN_IMPL_HALVES, &least, 0, number));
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
    KILN_IMPL_UNROLL
    for (int i = 0; i < 2 * KILN_IMPL_STREAMED_TILES; i += 4) {
        kiln_impl_deal_packed_keys(KILN_IMPL_HALVES, lane->keys + i);
        const uint32_t query =
            16 * lane->first_tile + 8 * ((uint32_t)i + kiln_impl_thread() % 4) + kiln_impl_lane_number() / 4;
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

/* Sums the products of the 32 rows from `first` on. The first step of those has been fetched, as will be the next 32's.
 * The whole block calls this, and its barriers part the stages. */
KILN_IMPL_DEVICE void kiln_impl_multiply_long_rows(const kiln_impl_match_job *job, kiln_type source,
                                                   kiln_impl_streamed_lane *lane, uint32_t first, uint32_t present,
                                                   uint32_t coming)
{
    memset(lane->sums, 0, sizeof lane->sums);
    memset(lane->negated, 0, sizeof lane->negated);
    KILN_IMPL_NO_UNROLL
    for (uint32_t step = 0; step < job->steps; step++) {
        const bool last = step + 1 == job->steps;
        uint32_t operands[16];
        kiln_impl_convert_step(source, lane, operands);
        kiln_impl_fetch_ahead(job, source, lane, last ? first + KILN_IMPL_WARP_SIZE : first, last ? coming : present,
                              last ? 0 : step + 1);
        if (step % KILN_IMPL_STAGE_STEPS == 0) {
            kiln_impl_await_copies();
            kiln_impl_sync_block();
            lane->buffer = KILN_IMPL_QUERY_STAGE_BYTES - lane->buffer;
            kiln_impl_stage_queries(job, lane,
                                    step + KILN_IMPL_STAGE_STEPS < job->steps ? step + KILN_IMPL_STAGE_STEPS : 0);
        }
        if (present)
            kiln_impl_multiply_step(lane, operands, step);
    }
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
    lane.tiles = ((uint32_t)job->pairs.queries + 15) / 16 - lane.first_tile;
    lane.buffer = 0;
    kiln_impl_stage_queries(job, &lane, 0);
    kiln_impl_reset_streamed_keys(&lane);
    uint32_t present = kiln_impl_rows_taking_part(job, start, end, masked);
    kiln_impl_fetch_rows(job, traits->type, &lane, start, present, 0, false);

    uint32_t cell = span * cut->span_cells, cell_start = start;
    KILN_IMPL_NO_UNROLL
    for (uint32_t row = start; row < start + longest; row += KILN_IMPL_WARP_SIZE) {
        const uint32_t next = row + KILN_IMPL_WARP_SIZE, coming = kiln_impl_rows_taking_part(job, next, end, masked);
        const uint32_t number = (row - cell_start) / KILN_IMPL_STREAMED_GROUP + kiln_impl_thread() % 4;
        kiln_impl_multiply_long_rows(job, traits->type, &lane, row, present, coming);
        kiln_impl_keep_streamed_group(job, traits, &lane, 0, present, number);
        kiln_impl_keep_streamed_group(job, traits, &lane, 1, present, number + 4);
        present = coming;
        if (row >= end || (next - cell_start < cut->cell_rows && next < end))
            continue;
        kiln_impl_close_streamed_cell(job, &lane, cell++, job->base + cell_start);
        cell_start = next;
    }
    kiln_impl_await_copies();
}
#endif

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */

#endif
