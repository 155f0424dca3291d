/* The tensor scan for short rows.
 *
 * Each warp keeps up to 64 queries in registers. The block's threads fetch a stage of train rows, turn them into
 * operands and norms, and put those in one of two shared buffers; the next stage is on its way while warps multiply
 * this one. A step is four groups, one for each lane of the four that share a query. */
#ifndef KILN_IMPL_ENGINE_MATCH_TENSOR_H
#define KILN_IMPL_ENGINE_MATCH_TENSOR_H

#include "guide.h"
#include "stage.h"

/* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): places in registers and shared memory */

#if KILN_IMPL_DEVICE_PASS
/* Multiplies the warp's queries with the eight rows of one of an iteration's products, and lowers each query's least
 * key by this lane's two. */
KILN_IMPL_DEVICE void kiln_impl_multiply_rows(const kiln_impl_tensor_shape *shape, const kiln_impl_lane *lane,
                                              const char *operands, const char *biases, const uint32_t *allowed,
                                              int product, uint32_t *least)
{
    const kiln_impl_mma_type operand = shape->operand;
    const int size = kiln_impl_lane_bytes(shape);
    uint32_t rows[32], bias[4], sums[16];
    KILN_IMPL_UNROLL
    for (int i = 0; i < shape->width / (4 * size); i++)
        kiln_impl_load_shared(rows + i * size / 4, operands + i * KILN_IMPL_WARP_SIZE * size, size);
    kiln_impl_load_shared(bias, biases, 2 * kiln_impl_bias_bytes(operand));
    KILN_IMPL_UNROLL
    for (int i = 0; i < 4 * shape->tiles; i++)
        sums[i] = operand == KILN_IMPL_HALVES ? bias[i % 4] : 0;
    kiln_impl_multiply(operand, sums, lane->fragments, rows, shape->tiles, shape->width / 32);
    KILN_IMPL_UNROLL
    for (int tile = 0; tile < shape->tiles; tile++) {
        const int count = shape->group * shape->steps, at = 2 * tile * count + 2 * product;
        const uint32_t bits[2] = {allowed[at / 32] >> at % 32, allowed[at / 32] >> (at % 32 + count)};
        kiln_impl_lower_scores(operand, least + 2 * tile, sums + 4 * tile, bias, bits,
                               product % (shape->group / 2) == 0);
    }
}

/* A bit for each of the lane's queries and each of its rows in the iteration that starts at this row. */
KILN_IMPL_DEVICE void kiln_impl_ask_guide(const kiln_impl_match_job *job, const kiln_impl_tensor_shape *shape,
                                          const kiln_impl_guide *guide, int variant, uint32_t first_query, uint32_t row,
                                          uint32_t *allowed)
{
    const uint32_t group = (uint32_t)shape->group, count = group * (uint32_t)shape->steps;
    KILN_IMPL_UNROLL
    for (int i = 0; i < 4; i++)
        allowed[i] = UINT32_MAX;
    if (!(variant & KILN_IMPL_GUIDED))
        return;
    row += kiln_impl_thread() % 4 * group;
    if (kiln_impl_is_reversed(job, variant))
        kiln_impl_allowed_pairs(job, guide, allowed, 2 * shape->tiles, first_query, row, count, group, true);
    else
        kiln_impl_allowed_pairs(job, guide, allowed, 2 * shape->tiles, first_query, row, count, group, false);
}

KILN_IMPL_DEVICE void kiln_impl_multiply_iteration(const kiln_impl_tensor_shape *shape, kiln_impl_lane *lane,
                                                   const char *operands, const char *biases, const uint32_t *allowed,
                                                   uint32_t number)
{
    const int products = shape->group / 2; /* in a step */
    uint32_t least[8];
    KILN_IMPL_UNROLL
    for (int j = 0; j < shape->steps * products; j++) {
        kiln_impl_multiply_rows(shape, lane, operands + j * 8 * shape->width,
                                biases + j * 8 * kiln_impl_bias_bytes(shape->operand), allowed, j, least);
        if ((j + 1) % products != 0)
            continue;
        KILN_IMPL_UNROLL
        for (int i = 0; i < 2 * shape->tiles; i++)
            kiln_impl_keep_packed_key(shape->operand, lane->keys[i],
                                      kiln_impl_pack_key(shape->operand, least + i / 2 * 2, i % 2, number));
        number += 4;
    }
}

KILN_IMPL_DEVICE void kiln_impl_reset_packed_keys(const kiln_impl_tensor_shape *shape, kiln_impl_lane *lane)
{
    KILN_IMPL_UNROLL
    for (int i = 0; i < 2 * shape->tiles; i++)
        lane->keys[i][0] = lane->keys[i][1] = kiln_impl_last_packed_key(shape->operand);
}

/* Two lanes each hold keys for the queries `low` and `high`. Each ends with the best two for one of them, in `low`. */
KILN_IMPL_DEVICE void kiln_impl_merge_packed_keys(kiln_impl_mma_type operand, uint32_t *low, const uint32_t *high,
                                                  uint32_t flip)
{
    const bool upper = (kiln_impl_thread() & flip) != 0;
    const uint32_t first = kiln_impl_shuffle_xor(upper ? low[0] : high[0], flip, KILN_IMPL_WARP_SIZE);
    const uint32_t second = kiln_impl_shuffle_xor(upper ? low[1] : high[1], flip, KILN_IMPL_WARP_SIZE);
    const uint32_t own = upper ? high[0] : low[0],
                   next = kiln_impl_min_packed_key(operand, upper ? high[1] : low[1], second);
    low[0] = kiln_impl_min_packed_key(operand, own, first);
    low[1] = kiln_impl_min_packed_key(operand, kiln_impl_max_packed_key(operand, own, first), next);
}

/* Four lanes each hold keys for four queries. Lane t ends with the best two for query t, in keys[0]. */
KILN_IMPL_DEVICE void kiln_impl_deal_packed_keys(kiln_impl_mma_type operand, uint32_t (*keys)[2])
{
    kiln_impl_merge_packed_keys(operand, keys[0], keys[1], 1);
    kiln_impl_merge_packed_keys(operand, keys[2], keys[3], 1);
    kiln_impl_merge_packed_keys(operand, keys[0], keys[2], 2);
}

/* Rounding can make two groups' bounds tie, and then their rows decide the order. */
KILN_IMPL_DEVICE kiln_impl_cell kiln_impl_cell_of(kiln_impl_key a, kiln_impl_key b)
{
    const bool swapped = kiln_impl_before(b, a, false);
    const kiln_impl_cell cell = {kiln_impl_either(swapped, b, a), kiln_impl_either(swapped, a, b)};
    return cell;
}

KILN_IMPL_DEVICE void kiln_impl_close_cell(const kiln_impl_match_job *job, const kiln_impl_tensor_shape *shape,
                                           kiln_impl_lane *lane, uint32_t number, uint32_t first_row)
{
    const kiln_impl_mma_type operand = shape->operand;
    KILN_IMPL_UNROLL
    for (int i = 0; i < 2 * shape->tiles; i += 4) {
        kiln_impl_deal_packed_keys(operand, lane->keys + i);
        const uint32_t query = lane->first_query + 8 * ((uint32_t)i + kiln_impl_thread() % 4),
                       norm = lane->norms[i / 4];
        const kiln_impl_key a = kiln_impl_unpack_group_key(operand, lane->keys[i][0], norm, first_row, shape->group);
        const kiln_impl_key b = kiln_impl_unpack_group_key(operand, lane->keys[i][1], norm, first_row, shape->group);
        const kiln_impl_cell exact = {a, b};
        if (query < job->pairs.queries)
            kiln_impl_store_cell(job, query, number, operand == KILN_IMPL_HALVES ? kiln_impl_cell_of(a, b) : exact,
                                 false);
    }
    kiln_impl_reset_packed_keys(shape, lane);
}

/* The grid has a block for each set of queries, and an image for each span. */
KILN_IMPL_DEVICE void kiln_impl_tensor_scan(const kiln_impl_match_job *job, const kiln_impl_tensor_shape *shape,
                                            int variant, const kiln_impl_guide *guide)
{
    kiln_impl_match_job room;
    job = kiln_impl_own_job(job, &room, variant);
    if (!kiln_impl_has_products(shape->operand, KILN_IMPL_ARCHITECTURE)) {
        kiln_impl_trap();
        return;
    }
    const uint32_t thread = kiln_impl_thread(), rows = job->stage_rows, own_row = kiln_impl_stage_row(shape);
    const uint32_t start = kiln_impl_block_y() * job->cut.span_rows, trains = (uint32_t)job->pairs.trains;
    const uint32_t end = start + job->cut.span_rows < trains ? start + job->cut.span_rows : trains;
    const uint32_t block = kiln_impl_search_block(job, variant);
    const bool masked = (variant & KILN_IMPL_PAIR_MASK) != 0;
    const uint32_t warp_query =
        (block * job->threads / KILN_IMPL_WARP_SIZE + kiln_impl_warp_number()) * 16 * (uint32_t)shape->tiles;
    if (shape->operand == KILN_IMPL_HALVES && (thread | block | kiln_impl_block_y()) == 0)
        kiln_impl_store_word(job->retry_list, 0);
    if (kiln_impl_is_spare_block(job, variant, block * job->threads / 2 * (uint32_t)shape->tiles, kiln_impl_block_y()))
        return;

    uint32_t raw[32];
    kiln_impl_lane lane;
    lane.first_query = warp_query + thread % KILN_IMPL_WARP_SIZE / 4;
    /* A crowded lane has no registers for a stage while the queries load. A job of the block's own takes some more. */
    const bool crowded = shape->tiles * shape->width >= (kiln_impl_has_own_job(variant) ? 256 : 1024);
    bool fetched = !crowded && kiln_impl_fetch_first_stage(job, shape, raw, start + own_row, end, masked);
    kiln_impl_load_queries(job, shape, &lane, variant & KILN_IMPL_SET_PAIRS && shape->source == KILN_FLOAT);
    if (crowded)
        fetched = kiln_impl_fetch_first_stage(job, shape, raw, start + own_row, end, masked);
    kiln_impl_reset_packed_keys(shape, &lane);

    const uint32_t width = (uint32_t)shape->width, iteration = (uint32_t)kiln_impl_iteration_rows(shape);
    const uint32_t bias_bytes = (uint32_t)kiln_impl_bias_bytes(shape->operand);
    uint32_t cell = kiln_impl_block_y() * job->cut.span_cells, cell_start = start, buffer = 0;
    KILN_IMPL_NO_UNROLL
    for (uint32_t stage = start; stage < end; stage += rows) {
        char *operands = kiln_impl_shared() + buffer, *biases = operands + rows * width;
        buffer = (uint32_t)kiln_impl_stage_bytes(shape, (int)rows) - buffer;
        const bool coming = kiln_impl_takes_part(job, stage + rows + own_row, end, masked);
        kiln_impl_store_stage(job, shape, raw, masked ? fetched : stage + own_row < end, operands, biases);
        kiln_impl_fetch_stage(job, shape, raw, stage + rows + own_row, coming, masked);
        fetched = coming;
        kiln_impl_sync_block();
        if (warp_query >= (uint32_t)job->pairs.queries)
            continue;
        operands += thread % KILN_IMPL_WARP_SIZE * (uint32_t)kiln_impl_lane_bytes(shape);
        biases += thread % 4 * 2 * bias_bytes;
        const uint32_t stage_end = stage + rows < end ? stage + rows : end;
        KILN_IMPL_NO_UNROLL
        for (uint32_t row = stage; row < stage_end; operands += iteration * width, biases += iteration * bias_bytes) {
            uint32_t allowed[4];
            kiln_impl_ask_guide(job, shape, guide, variant, lane.first_query, row, allowed);
            kiln_impl_multiply_iteration(shape, &lane, operands, biases, allowed,
                                         (row - cell_start) / (uint32_t)shape->group + thread % 4);
            row += iteration;
            if (row - cell_start < job->cut.cell_rows && row < end)
                continue;
            kiln_impl_close_cell(job, shape, &lane, cell++, job->base + cell_start);
            cell_start = row;
        }
    }
}
#endif

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */

#endif
