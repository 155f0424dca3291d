/* Brings the tensor scan its operands: queries into registers, and stages of train rows into shared memory. */
#ifndef KILN_IMPL_ENGINE_MATCH_STAGE_H
#define KILN_IMPL_ENGINE_MATCH_STAGE_H

#include "tensor_keys.h"

/* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): places in registers and shared memory */

typedef struct {
    kiln_impl_mma_type operand;
    int width; /* bytes of operand in a row; shorter rows are padded */
    int tiles; /* of 16 queries, in a warp */
    int group; /* train rows */
    int steps; /* in an iteration, which is unrolled so that keeping one step's keys overlaps the next one's products */
    int vectors; /* of operand, that a thread brings to each stage */
    int warps;   /* in a block, at most */
    int blocks;  /* of that size on a multiprocessor */
    kiln_type source;
} kiln_impl_tensor_shape;

/* A lane's part of its warp's work. It shares each of its 2 * tiles queries with three neighbours, and reports on every
 * fourth of them. */
typedef struct {
    uint32_t fragments[128];
    uint32_t keys[8][2];
    uint32_t norms[2];
    uint32_t first_query;
} kiln_impl_lane;

KILN_IMPL_FN int kiln_impl_iteration_rows(const kiln_impl_tensor_shape *shape)
{
    return 4 * shape->group * shape->steps;
}

KILN_IMPL_FN int kiln_impl_stage_rows(const kiln_impl_tensor_shape *shape, int threads)
{
    return threads * shape->vectors * KILN_IMPL_VECTOR / shape->width;
}

/* A float bias starts two of a product's sums. Two rows' biases are stored twice over, which loads as those four. */
KILN_IMPL_FN int kiln_impl_bias_bytes(kiln_impl_mma_type operand)
{
    return operand == KILN_IMPL_HALVES ? 8 : 4;
}

/* A buffer holds a stage's operands, and then a bias for each row. */
KILN_IMPL_FN int kiln_impl_stage_bytes(const kiln_impl_tensor_shape *shape, int rows)
{
    return rows * (shape->width + kiln_impl_bias_bytes(shape->operand));
}

#if KILN_IMPL_DEVICE_PASS
/* The bytes of a row that each of its four lanes takes at a time. */
KILN_IMPL_DEVICE int kiln_impl_lane_bytes(const kiln_impl_tensor_shape *shape)
{
    return shape->width < 64 ? 8 : 16;
}

/* Fetches the source of `count` pieces of operand, of `size` bytes each, that start at `first` and are `stride` apart.
 * A row that doesn't exist has no bytes, and one that is known to be long enough has INT32_MAX. */
KILN_IMPL_DEVICE void kiln_impl_fetch_pieces(const kiln_impl_tensor_shape *shape, uint32_t *raw, const char *row,
                                             int bytes, int first, int stride, int size, int count, bool plain)
{
    const int narrowing = kiln_impl_narrowing(shape->source), words = size / 4;
    const int grain = shape->operand == KILN_IMPL_HALVES ? (int)kiln_type_size(shape->source) : 1;
    row += first * narrowing;
    bytes -= bytes == INT32_MAX ? 0 : first * narrowing;
    KILN_IMPL_UNROLL
    for (int i = 0; i < count * narrowing; i++) {
        const int at = i / narrowing * stride * narrowing + i % narrowing * size;
        kiln_impl_clear_words(raw + i * words, size);
        if (!plain)
            kiln_impl_load_ragged(raw + i * words, row + at, size, bytes - at, grain);
        else if (at < bytes)
            kiln_impl_load(raw + i * words, row + at, size);
    }
}

/* Loads the lane's words of its i-th query, and returns the query's norm. */
KILN_IMPL_DEVICE uint32_t kiln_impl_fetch_query(const kiln_impl_match_job *job, const kiln_impl_tensor_shape *shape,
                                                uint32_t query, uint32_t *words, bool plain)
{
    const int size = kiln_impl_lane_bytes(shape), first = (int)(kiln_impl_thread() % 4) * size;
    uint32_t raw[64];
    kiln_impl_fetch_pieces(shape, raw, kiln_impl_byte_at(&job->pairs.query, query, 0),
                           query < job->pairs.queries ? (int)job->pairs.bytes : 0, first, 4 * size, size,
                           shape->width / (4 * size), plain);
    const uint32_t flip = kiln_impl_operand_flip(job, shape->operand, true);
    const uint32_t own = kiln_impl_to_operand(shape->operand, shape->source, words, raw, shape->width / 16, flip);
    if (kiln_impl_out_of_range(shape->operand, own))
        kiln_impl_clear_words(words, shape->width / 4);
    return kiln_impl_whole_norm(shape->operand, own, 4);
}

KILN_IMPL_DEVICE void kiln_impl_keep_query(const kiln_impl_tensor_shape *shape, kiln_impl_lane *lane, int i,
                                           const uint32_t *words, uint32_t norm)
{
    const int count = shape->width / 16;
    KILN_IMPL_UNROLL
    for (int w = 0; w < count; w++)
        lane->fragments[2 * (i / 2 * count + w) + i % 2] = words[w];
    if (i % 4 == 0 || (uint32_t)i % 4 == kiln_impl_thread() % 4)
        lane->norms[i / 4] = norm;
}

/* Plain rows are all asked for at once, where the registers allow. The others take more code, so they go in a loop. */
KILN_IMPL_DEVICE void kiln_impl_load_queries(const kiln_impl_match_job *job, const kiln_impl_tensor_shape *shape,
                                             kiln_impl_lane *lane, bool in_halves)
{
    uint32_t words[32];
    if (job->pairs.plain && shape->width < 512) {
        KILN_IMPL_UNROLL
        for (int i = 0; i < 2 * shape->tiles; i++) {
            const uint32_t norm = kiln_impl_fetch_query(job, shape, lane->first_query + 8 * (uint32_t)i, words, true);
            kiln_impl_keep_query(shape, lane, i, words, norm);
            if (in_halves && i + 1 == shape->tiles)
                kiln_impl_sync_warp(); /* no load is moved across this */
        }
        return;
    }
    KILN_IMPL_NO_UNROLL
    for (int n = 0; n < 2 * shape->tiles; n++) {
        const uint32_t norm = kiln_impl_fetch_query(job, shape, lane->first_query + 8 * (uint32_t)n, words, false);
        KILN_IMPL_UNROLL
        for (int i = 0; i < 2 * shape->tiles; i++)
            if (i >= n) /* the later ones are overwritten in their turn */
                kiln_impl_keep_query(shape, lane, i, words, norm);
    }
}

KILN_IMPL_DEVICE int kiln_impl_row_sharers(const kiln_impl_tensor_shape *shape)
{
    return shape->width / KILN_IMPL_VECTOR / shape->vectors;
}

/* The row of a stage that this thread brings. A product gives lane t its rows 2t and 2t + 1, so the rows of a step are
 * striped such that each lane meets one group. */
KILN_IMPL_DEVICE uint32_t kiln_impl_stage_row(const kiln_impl_tensor_shape *shape)
{
    const uint32_t slot = kiln_impl_thread() / (uint32_t)kiln_impl_row_sharers(shape), group = (uint32_t)shape->group;
    const uint32_t in_step = slot % (4 * group);
    return slot - in_step + slot % 8 / 2 * group + in_step / 8 * 2 + slot % 2;
}

/* Whether a train row takes part. A tensor scan's mask is one row for all queries. */
KILN_IMPL_DEVICE bool kiln_impl_takes_part(const kiln_impl_match_job *job, uint32_t row, uint32_t end, bool masked)
{
    uint32_t allowed = row < end;
    if (masked && allowed)
        kiln_impl_load(&allowed, kiln_impl_byte_at(&job->mask, 0, row), 1);
    return allowed != 0;
}

/* A row that takes no part isn't read, and gives zeros. */
KILN_IMPL_DEVICE void kiln_impl_fetch_stage(const kiln_impl_match_job *job, const kiln_impl_tensor_shape *shape,
                                            uint32_t *raw, uint32_t row, bool exists, bool masked)
{
    const int sharers = kiln_impl_row_sharers(shape),
              first = (int)(kiln_impl_thread() % (uint32_t)sharers) * KILN_IMPL_VECTOR;
    const int bytes = exists ? (int)job->pairs.bytes : 0, stride = sharers * KILN_IMPL_VECTOR;
    const char *from = kiln_impl_byte_at(&job->pairs.train, row, 0);
    const int full = shape->width * kiln_impl_narrowing(shape->source);
    if (job->pairs.plain && bytes == full)
        kiln_impl_fetch_pieces(shape, raw, from, INT32_MAX, first, stride, KILN_IMPL_VECTOR, shape->vectors, true);
    else if (masked && !exists)
        kiln_impl_clear_words(raw, shape->vectors * KILN_IMPL_VECTOR * kiln_impl_narrowing(shape->source));
    else
        kiln_impl_fetch_pieces(shape, raw, from, bytes, first, stride, KILN_IMPL_VECTOR, shape->vectors, false);
}

/* Returns whether the row takes part. */
KILN_IMPL_DEVICE bool kiln_impl_fetch_first_stage(const kiln_impl_match_job *job, const kiln_impl_tensor_shape *shape,
                                                  uint32_t *raw, uint32_t row, uint32_t end, bool masked)
{
    const bool exists = kiln_impl_takes_part(job, row, end, masked);
    kiln_impl_fetch_stage(job, shape, raw, row, exists, masked);
    return exists;
}

/* Eight rows are stored in the order in which a warp's lanes read them, so that no two meet in a bank. */
KILN_IMPL_DEVICE void kiln_impl_store_stage(const kiln_impl_match_job *job, const kiln_impl_tensor_shape *shape,
                                            const uint32_t *raw, bool exists, char *operands, char *biases)
{
    const uint32_t sharers = (uint32_t)kiln_impl_row_sharers(shape), slot = kiln_impl_thread() / sharers;
    const uint32_t part = kiln_impl_thread() % sharers, run = 4 * (uint32_t)kiln_impl_lane_bytes(shape);
    const uint32_t flip = exists ? kiln_impl_operand_flip(job, shape->operand, false) : 0;
    const uint32_t zeros[4] = {0, 0, 0, 0};
    uint32_t words[16];
    const uint32_t own = kiln_impl_to_operand(shape->operand, shape->source, words, raw, 4 * shape->vectors, flip);
    char *row = operands + (slot / 8 * 8 * (uint32_t)shape->width + slot % 8 * run);
    KILN_IMPL_UNROLL
    for (int i = 0; i < shape->vectors; i++) {
        const uint32_t at = (part + sharers * (uint32_t)i) * KILN_IMPL_VECTOR;
        kiln_impl_store_shared(row + (at / run * 8 * run + at % run), words + 4 * i, KILN_IMPL_VECTOR);
        if (kiln_impl_out_of_range(shape->operand, own))
            kiln_impl_store_shared(row + (at / run * 8 * run + at % run), zeros, KILN_IMPL_VECTOR);
    }
    const uint32_t norm = kiln_impl_whole_norm(shape->operand, own, (int)sharers);
    const uint32_t bias = kiln_impl_bias_of(shape->operand, norm, exists);
    const uint32_t copies = (uint32_t)kiln_impl_bias_bytes(shape->operand) / 4;
    if (part < copies)
        kiln_impl_store_shared(biases + 4 * (2 * (slot / 2 * copies + part) + slot % 2), &bias, 4);
}
#endif

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */

#endif
