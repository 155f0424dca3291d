/* Windows of 3x3 with arithmetic on whole words. A thread walks down a column of words, and keeps what it has worked
 * out of the last two rows. */
#ifndef KILN_IMPL_ENGINE_STENCIL_THREE_H
#define KILN_IMPL_ENGINE_STENCIL_THREE_H

#include "general.h"

/* A row's three keys, in order. */
KILN_IMPL_DEVICE void kiln_impl_sort_three(kiln_impl_value *sorted, const char *at, int32_t spacing, kiln_type type)
{
    kiln_impl_value keys[3];
    kiln_impl_three_words(keys, at, spacing, spacing, type, kiln_type_size(type) == 1);
    KILN_IMPL_UNROLL
    for (int n = 0; n < 3; n++)
        keys[n] = kiln_impl_to_key(kiln_impl_to_lanes(keys[n], type), type);
    sorted[0] = kiln_impl_extreme_of_three(keys[0], keys[1], keys[2], type, true);
    sorted[1] = kiln_impl_middle_of_three(keys[0], keys[1], keys[2], type);
    sorted[2] = kiln_impl_extreme_of_three(keys[0], keys[1], keys[2], type, false);
}

/* Of three sorted rows, the median is the middle one of the greatest first key, the middle second and the least third.
 * Two results share two rows, whose second keys are compared once. */
KILN_IMPL_DEVICE void kiln_impl_median_3(const kiln_impl_stencil_job *job, kiln_type type)
{
    const kiln_impl_stencil_tile t = kiln_impl_find_stencil_tile(job, KILN_IMPL_WALK_THREADS);
    const kiln_impl_strip strip = kiln_impl_word_strip(&t, type, 4);
    const int32_t unit = (int32_t)kiln_type_size(type), spacing = t.channels * unit, x = strip.x * unit;
    kiln_impl_value rows[4][3];
    kiln_impl_load_halo(&t, type);
    KILN_IMPL_UNROLL
    for (int n = 0; n < 2; n++)
        kiln_impl_sort_three(rows[n], kiln_impl_source_at(&t, x, kiln_impl_min_int(strip.row, strip.end) + n), spacing,
                             type);
    KILN_IMPL_UNROLL_2
    for (int32_t row = strip.row; row < strip.end; row += 2) {
        kiln_impl_sort_three(rows[2], kiln_impl_source_at(&t, x, row + 2), spacing, type);
        kiln_impl_sort_three(rows[3], kiln_impl_source_at(&t, x, row + 3), spacing, type);
        const kiln_impl_value low = kiln_impl_extreme_key(rows[1][1], rows[2][1], type, true);
        const kiln_impl_value high = kiln_impl_extreme_key(rows[1][1], rows[2][1], type, false);
        KILN_IMPL_UNROLL
        for (int n = 0; n < 2; n++) {
            const kiln_impl_value *own = rows[n ? 3 : 0];
            const kiln_impl_value median = kiln_impl_middle_of_three(
                kiln_impl_extreme_of_three(own[0], rows[1][0], rows[2][0], type, false),
                kiln_impl_extreme_key(low, kiln_impl_extreme_key(high, own[1], type, true), type, false),
                kiln_impl_extreme_of_three(own[2], rows[1][2], rows[2][2], type, true), type);
            kiln_impl_put_shared(kiln_impl_result_at(&t, x, row + n),
                                 kiln_impl_from_lanes(kiln_impl_from_key(median, type), type),
                                 kiln_impl_lanes_bytes(type));
        }
        KILN_IMPL_UNROLL
        for (int n = 0; n < 6; n++)
            rows[n / 3][n % 3] = rows[2 + n / 3][n % 3];
    }
    kiln_impl_store_results(&t, &job->dst, 0, type, type);
}

/* Stores four results, from the signed halves of two words: the first two, and the last two. */
KILN_IMPL_DEVICE void kiln_impl_put_four(char *to, const uint32_t *halves, kiln_type type)
{
    const int size = (int)kiln_type_size(type), bytes = size < 4 ? 4 * size : KILN_IMPL_VECTOR;
    uint32_t words[8] = {0};
    KILN_IMPL_UNROLL
    for (int k = 0; k < 4; k++) {
        const kiln_impl_value value = kiln_impl_value_as(kiln_impl_value_at(halves, k, 2), KILN_SHORT, type);
        const int piece = size == 8 ? 2 * k : k;
        kiln_impl_set_piece(words, piece, size < 4 ? size : 4,
                            (uint32_t)value & (size < 4 ? (1U << 8 * size) - 1 : UINT32_MAX));
        if (size == 8)
            words[piece + 1] = (uint32_t)(value >> 32);
    }
    KILN_IMPL_UNROLL
    for (int at = 0; at < 4 * size; at += bytes)
        kiln_impl_store_shared(to + at, words + at / 4, bytes);
}

/* Adds one row to the sums of the three results that it is in: ends the oldest's, and starts the newest's. A sum holds
 * two results in its halves, which start at 2^15 so that neither borrows. */
KILN_IMPL_DEVICE void kiln_impl_add_row_of_3(uint32_t (*sums)[2], const kiln_impl_value *three, const uint32_t *weights)
{
    KILN_IMPL_UNROLL
    for (int n = 0; n < 6; n++) {
        const int y = 2 - n / 2, pair = n % 2;
        uint32_t sum = y ? sums[y - 1][pair] : 0x80008000U;
        KILN_IMPL_UNROLL
        for (int x = 0; x < 3; x++)
            sum += weights[3 * x + y] * kiln_impl_pick_bytes((uint32_t)three[x], 0, pair ? 0x4342 : 0x4140);
        sums[y][pair] = sum;
    }
}

KILN_IMPL_DEVICE void kiln_impl_derivatives_3(const kiln_impl_general_job *job, const uint32_t *weights,
                                              int destinations, kiln_type to)
{
    const kiln_impl_stencil_tile t = kiln_impl_find_stencil_tile(&job->stencil, KILN_IMPL_WALK_THREADS);
    const kiln_impl_strip strip = kiln_impl_word_strip(&t, KILN_UCHAR, 4);
    uint32_t sums[2][3][2] = {{{0}}};
    const kiln_impl_patch patch = kiln_impl_halo_patch(&t, 3, 3, 1);
    kiln_impl_start_halo(&t, &patch, kiln_type_size(to) == 1 && destinations == 1);
    kiln_impl_finish_halo();
    KILN_IMPL_UNROLL_2
    for (int32_t row = strip.row - 2; row < (strip.row < strip.end ? strip.end : -2); row++) {
        kiln_impl_value three[3];
        kiln_impl_three_words(three, kiln_impl_source_at(&t, strip.x, row + 2), t.channels, t.channels, KILN_UCHAR,
                              true);
        KILN_IMPL_UNROLL
        for (int d = 0; d < destinations; d++) {
            kiln_impl_add_row_of_3(sums[d], three, weights + (ptrdiff_t)9 * d);
            const uint32_t halves[2] = {sums[d][2][0] ^ 0x80008000U, sums[d][2][1] ^ 0x80008000U};
            if (row >= strip.row)
                kiln_impl_put_four(
                    kiln_impl_result_at(&t, strip.x * (int32_t)kiln_type_size(to), d * job->stencil.rows + row), halves,
                    to);
        }
    }
    kiln_impl_store_each(job, &t, destinations, kiln_impl_filter_of(KILN_IMPL_DIFFERENCES, KILN_UCHAR, to));
}

#endif
