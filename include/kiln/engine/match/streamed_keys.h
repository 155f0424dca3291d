/* How the streamed scan's products bound distances, and the kernel that prepares its queries.
 *
 * A pair's score is its product times the train row's factor, plus the row's addend. The query's factor and addend turn
 * that into a bound in the same way. With u = q / |q|, and the products taken in halves:
 *
 *                  score                                bound
 *   squared L2     -q.t + (1 - slack) |t|^2 / 2         2 score + (1 - slack) |q|^2 - floor
 *   inner product  -u.t - slack |t| - floor             |q| score
 *   cosine         (-u.t - slack |t| - floor) / |t|     1 + score
 *
 * A row or query that halves can't stand for bounds nothing, and so is measured. */
#ifndef KILN_IMPL_ENGINE_MATCH_STREAMED_KEYS_H
#define KILN_IMPL_ENGINE_MATCH_STREAMED_KEYS_H

#include <float.h>

#include "tensor_keys.h"

/* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): places in registers and shared memory */

/* Prepared queries come in tiles of 16: their terms, and then for each step their operands, as a warp's lanes read
 * them. */
enum {
    KILN_IMPL_STEP_ELEMENTS = 32,
    KILN_IMPL_TILE_TERM_BYTES = 16 * 8,
    KILN_IMPL_TILE_STEP_BYTES = 16 * 2 * KILN_IMPL_STEP_ELEMENTS
};

/* Squared norms below this may have lost terms to underflow. */
#define KILN_IMPL_LEAST_NORM 1e-24F

/* A lane has 128 bytes of each of its rows in flight. */
KILN_IMPL_FN uint32_t kiln_impl_steps_in_flight(kiln_type source)
{
    return source == KILN_FLOAT ? 1 : 2;
}

/* A row's steps are a multiple of those. */
KILN_IMPL_FN int64_t kiln_impl_row_steps(int64_t length, kiln_type source)
{
    return kiln_impl_round_up(kiln_impl_divide_up(length, KILN_IMPL_STEP_ELEMENTS), kiln_impl_steps_in_flight(source));
}

KILN_IMPL_FN int64_t kiln_impl_prepared_tile_bytes(int64_t steps)
{
    return KILN_IMPL_TILE_TERM_BYTES + steps * KILN_IMPL_TILE_STEP_BYTES;
}

/* The errors are those beside KILN_IMPL_HALF_SLACK. The three that come from sums grow with the length. Elements of 16
 * bits become halves without rounding, unless they are a query's and are scaled first. */
KILN_IMPL_FN float kiln_impl_streamed_slack(int64_t length, const kiln_impl_metric_traits *traits)
{
    const int rounding = traits->type == KILN_FLOAT ? 16 : traits->expansion == KILN_IMPL_AS_SQUARES ? 0 : 8;
    return ((float)rounding + 2 + (float)length * 11 / 1024) / 16384;
}

/* An element that is subnormal as a half is off by up to 2^-25. This is twice what a whole row of them can do. */
KILN_IMPL_FN float kiln_impl_streamed_floor(int64_t length, bool squares)
{
    return squares ? (float)length / 17179869184.0F : sqrtf((float)length) / 16777216;
}

#if KILN_IMPL_DEVICE_PASS
typedef struct {
    float factor;
    float addend;
} kiln_impl_bound_terms;

/* Loads the 8 elements that one of a row's four lanes has in a step. `bytes` of the row lie at or after `from`. */
KILN_IMPL_DEVICE void kiln_impl_fetch_step(uint32_t *raw, const char *from, int bytes, kiln_type source, bool whole)
{
    KILN_IMPL_UNROLL
    for (int i = 0; i < kiln_impl_narrowing(source); i++) {
        const int at = 4 * i * KILN_IMPL_VECTOR;
        if (whole)
            kiln_impl_load(raw + 4 * i, from + at, KILN_IMPL_VECTOR);
        else
            kiln_impl_load_ragged(raw + 4 * i, from + at, KILN_IMPL_VECTOR, bytes - at, (int)kiln_type_size(source));
    }
}

KILN_IMPL_DEVICE uint32_t kiln_impl_step_bytes(kiln_type source)
{
    return KILN_IMPL_STEP_ELEMENTS * (uint32_t)kiln_type_size(source);
}

/* Where that lane's elements start. */
KILN_IMPL_DEVICE int kiln_impl_step_offset(uint32_t step, kiln_type source)
{
    return (int)(step * kiln_impl_step_bytes(source) + kiln_impl_thread() % 4 * KILN_IMPL_VECTOR);
}

/* Squares are subtracted from +0, so that only a row of zeros ends as +0: a square that underflows leaves -0. */
KILN_IMPL_DEVICE float kiln_impl_subtract_squares(float negated, const uint32_t *raw, kiln_type source)
{
    KILN_IMPL_UNROLL
    for (int k = 0; k < 8; k++) {
        const float value = kiln_impl_get_as_float(raw, k, source);
        negated = fmaf(-value, value, negated);
    }
    return negated;
}

/* Adds up the parts that `sharers` neighbouring lanes hold, and keeps that sign. */
KILN_IMPL_DEVICE float kiln_impl_join_squares(float negated, uint32_t sharers)
{
    KILN_IMPL_UNROLL
    for (uint32_t flip = 1; flip < sharers; flip *= 2) {
        const uint32_t mine = kiln_impl_bits_of(negated),
                       other = kiln_impl_shuffle_xor(mine, flip, KILN_IMPL_WARP_SIZE);
        negated =
            kiln_impl_float_of(kiln_impl_bits_of(negated + kiln_impl_float_of(other)) | ((mine | other) & 1U << 31));
    }
    return negated;
}

/* A train row's terms. They are NaN for one that can't match, as one with a NaN or, for a cosine, one of zeros. */
KILN_IMPL_DEVICE kiln_impl_bound_terms kiln_impl_row_terms(const kiln_impl_match_job *job,
                                                           const kiln_impl_metric_traits *traits, float negated)
{
    const float size = kiln_impl_rough_root(-negated);
    kiln_impl_bound_terms terms = {1, -fmaf(job->slack, size, job->floor)};
    if (traits->expansion == KILN_IMPL_AS_SQUARES) {
        terms.addend = negated * (job->slack / 2 - 0.5F);
    } else if (traits->scale_free) {
        terms.factor = kiln_impl_bits_of(negated) == 0 ? KILN_IMPL_NAN : kiln_impl_rough_reciprocal(size);
        terms.addend *= terms.factor;
    }
    return terms;
}

KILN_IMPL_DEVICE bool kiln_impl_row_bounds_nothing(const kiln_impl_metric_traits *traits, float negated)
{
    return -negated >= KILN_IMPL_HALF_RANGE ||
           (traits->scale_free && -negated < KILN_IMPL_LEAST_NORM && kiln_impl_bits_of(negated) != 0);
}

/* A query's terms. The factor is 0 for one that bounds nothing. */
KILN_IMPL_DEVICE kiln_impl_bound_terms kiln_impl_query_terms(const kiln_impl_match_job *job,
                                                             const kiln_impl_metric_traits *traits, float norm)
{
    const kiln_impl_bound_terms none = {0, norm == norm ? -FLT_MAX : norm};
    const kiln_impl_bound_terms squares = {2, fmaf(norm, 1 - job->slack, -job->floor)};
    const kiln_impl_bound_terms cosine = {1, 1}, inner = {kiln_impl_root_float(norm), 0};
    if (traits->expansion == KILN_IMPL_AS_SQUARES)
        return norm < KILN_IMPL_HALF_RANGE ? squares : none;
    if (norm >= KILN_IMPL_LEAST_NORM && norm < 1 / KILN_IMPL_LEAST_NORM)
        return traits->scale_free ? cosine : inner;
    return none;
}

KILN_IMPL_DEVICE char *kiln_impl_prepared_tile(const kiln_impl_match_job *job, uint32_t tile)
{
    return job->prepared + tile * (size_t)kiln_impl_prepared_tile_bytes(job->steps);
}

/* The key of a packed key's group, for a query with these terms and a cell that starts at this row. */
KILN_IMPL_DEVICE kiln_impl_key kiln_impl_streamed_group_key(uint32_t key, kiln_impl_bound_terms terms,
                                                            uint32_t first_row)
{
    const uint32_t number = key % KILN_IMPL_CELL_GROUPS;
    const float score = kiln_impl_float_of(key - number);
    const float bound = score < KILN_IMPL_NO_BOUND / 2 ? -FLT_MAX : fmaf(score, terms.factor, terms.addend);
    return kiln_impl_key_of(kiln_impl_score_of(bound, false), first_row + number, false);
}

/* A warp takes a query, eight steps at a time. Those that fill the last tile get zeros. */
KILN_IMPL_DEVICE void kiln_impl_prepare_queries(const kiln_impl_match_job *job, const kiln_impl_metric_traits *traits,
                                                int variant)
{
    kiln_impl_match_job room;
    job = kiln_impl_own_job(job, &room, variant & KILN_IMPL_SET_PAIRS);
    const kiln_type source = traits->type;
    const uint32_t query = kiln_impl_search_block(job, variant) * KILN_IMPL_FINISH_WARPS + kiln_impl_warp_number(),
                   lane = kiln_impl_lane_number();
    const char *row = kiln_impl_byte_at(&job->pairs.query, query, 0);
    const int bytes = query < job->pairs.queries ? (int)job->pairs.bytes : 0;
    uint32_t raw[8];
    float negated = 0;
    KILN_IMPL_NO_UNROLL
    for (uint32_t step = lane / 4; step < job->steps; step += 8) {
        const int at = kiln_impl_step_offset(step, source);
        kiln_impl_fetch_step(raw, row + at, bytes - at, source, false);
        negated = kiln_impl_subtract_squares(negated, raw, source);
    }
    const float norm = -kiln_impl_join_squares(negated, KILN_IMPL_WARP_SIZE);
    const kiln_impl_bound_terms terms = kiln_impl_query_terms(job, traits, norm);
    const float scale =
        traits->expansion == KILN_IMPL_AS_SQUARES ? -1 : -kiln_impl_rough_reciprocal(kiln_impl_root_float(norm));
    const uint32_t words[2] = {kiln_impl_bits_of(terms.factor), kiln_impl_bits_of(terms.addend)};
    char *tile = kiln_impl_prepared_tile(job, query / 16);
    if (lane == 0)
        kiln_impl_store(tile + query % 16 * 8, words, 8);
    tile += KILN_IMPL_TILE_TERM_BYTES + (query % 8 * 4 + lane % 4) * KILN_IMPL_VECTOR + query / 8 % 2 * 4;
    KILN_IMPL_NO_UNROLL
    for (uint32_t step = lane / 4; step < job->steps; step += 8) {
        const int at = kiln_impl_step_offset(step, source);
        kiln_impl_fetch_step(raw, row + at, bytes - at, source, false);
        KILN_IMPL_UNROLL
        for (int w = 0; w < 4; w++) {
            const uint32_t halves = kiln_impl_to_halves(kiln_impl_get_as_float(raw, 2 * w, source) * scale,
                                                        kiln_impl_get_as_float(raw, 2 * w + 1, source) * scale);
            kiln_impl_store_word(tile + step * KILN_IMPL_TILE_STEP_BYTES +
                                     (w / 2 * KILN_IMPL_TILE_STEP_BYTES / 2 + w % 2 * 8),
                                 terms.factor > 0 ? halves : 0);
        }
    }
}
#endif

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */

#endif
