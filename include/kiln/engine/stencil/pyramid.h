/* Halves or doubles an image under the weights 1 4 6 4 1. A thread walks down a column of the destination, and keeps
 * the last few of the source's rows, filtered across. */
#ifndef KILN_IMPL_ENGINE_STENCIL_PYRAMID_H
#define KILN_IMPL_ENGINE_STENCIL_PYRAMID_H

#include "tile.h"

KILN_IMPL_DEVICE kiln_type kiln_impl_pyramid_sum_type(kiln_type type)
{
    return kiln_impl_sum_type(kiln_impl_filter_of(KILN_IMPL_EXACT_MEAN, type, type));
}

/* One row filtered across, from the tap at `from`. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_pyramid_row(const char *from, int32_t spacing, kiln_type type, bool up,
                                                       bool odd)
{
    const kiln_type sum = kiln_impl_pyramid_sum_type(type);
    kiln_impl_value taps[5];
    KILN_IMPL_UNROLL
    for (int n = 0; n < (up ? 3 : 5); n++, from += spacing)
        taps[n] = kiln_impl_value_as(kiln_impl_get_shared(from, (int)kiln_type_size(type)), type, sum);
    return up ? kiln_impl_half_binomial(taps, odd, sum) : kiln_impl_binomial(taps, sum);
}

KILN_IMPL_DEVICE void kiln_impl_walk_pyramid(const kiln_impl_stencil_tile *t, const kiln_impl_patch *patch, int32_t x,
                                             kiln_type type, bool up)
{
    const kiln_type sum = kiln_impl_pyramid_sum_type(type);
    const kiln_impl_column column = kiln_impl_patch_column(&t->job->src.channels, x);
    const int32_t spacing = t->channels * patch->unit, pitch = t->job->results_pitch;
    const int kept = up ? 2 : 3, taken = up ? 1 : 2, given = up ? 2 : 1; /* rows between steps, and in each */
    const char *from =
        kiln_impl_in_patch(patch, (up ? column.pixel / 2 : column.pixel * 2) * t->channels + column.channel, 0);
    char *to = kiln_impl_result_at(t, x * patch->unit, 0);
    kiln_impl_value rows[5];
    KILN_IMPL_UNROLL
    for (int n = 0; n < kept; n++, from += t->pitch)
        rows[n] = kiln_impl_pyramid_row(from, spacing, type, up, column.pixel % 2);
    KILN_IMPL_UNROLL_4
    for (int32_t row = 0; row < t->rect.height; row += given) {
        KILN_IMPL_UNROLL
        for (int n = 0; n < taken; n++, from += t->pitch)
            rows[kept + n] = kiln_impl_pyramid_row(from, spacing, type, up, column.pixel % 2);
        KILN_IMPL_UNROLL
        for (int n = 0; n < given; n++, to += pitch)
            kiln_impl_put_shared(
                to,
                kiln_impl_pyramid_element(up ? kiln_impl_half_binomial(rows, n, sum) : kiln_impl_binomial(rows, sum),
                                          up ? 6 : 8, type),
                patch->unit);
        KILN_IMPL_UNROLL
        for (int n = 0; n < kept; n++)
            rows[n] = rows[n + taken];
    }
}

/* One row of gray bytes filtered across, for the four results from `at` on, as the halves of two words. */
KILN_IMPL_DEVICE void kiln_impl_gray_row(kiln_impl_value (*rows)[5], int n, const char *at)
{
    uint32_t words[4], even[4], odd[4];
    kiln_impl_load_shared(words, at - 4, 4);
    kiln_impl_load_shared(words + 1, at, 8);
    kiln_impl_load_shared(words + 3, at + 8, 4);
    KILN_IMPL_UNROLL
    for (int w = 0; w < 4; w++) {
        even[w] = kiln_impl_pick_bytes(words[w], 0, 0x4240);
        odd[w] = kiln_impl_pick_bytes(words[w], 0, 0x4341);
    }
    KILN_IMPL_UNROLL
    for (int w = 0; w < 2; w++) {
        const kiln_impl_value taps[5] = {kiln_impl_funnel_shift(even[w], even[w + 1], 16),
                                         kiln_impl_funnel_shift(odd[w], odd[w + 1], 16), even[w + 1], odd[w + 1],
                                         kiln_impl_funnel_shift(even[w + 1], even[w + 2], 16)};
        rows[w][n] = kiln_impl_binomial(taps, KILN_INT);
    }
}

/* Halves gray bytes, whose sums fit 16 bits. The patch's third byte is aligned. */
KILN_IMPL_DEVICE void kiln_impl_halve_gray(const kiln_impl_stencil_tile *t, const kiln_impl_patch *patch)
{
    const kiln_impl_strip strip = kiln_impl_strip_of(t, t->job->width / 4, 4, 2);
    const char *from = kiln_impl_in_patch(patch, 2 + 2 * strip.x, 2 * strip.row);
    kiln_impl_value rows[2][5];
    if (strip.row >= strip.end)
        return;
    KILN_IMPL_UNROLL
    for (int n = 0; n < 3; n++, from += t->pitch)
        kiln_impl_gray_row(rows, n, from);
    KILN_IMPL_UNROLL_2
    for (int32_t row = strip.row; row < strip.end; row++) {
        KILN_IMPL_UNROLL
        for (int n = 3; n < 5; n++, from += t->pitch)
            kiln_impl_gray_row(rows, n, from);
        kiln_impl_put_shared(kiln_impl_result_at(t, strip.x, row),
                             kiln_impl_pick_bytes((uint32_t)kiln_impl_binomial(rows[0], KILN_INT) + 0x800080,
                                                  (uint32_t)kiln_impl_binomial(rows[1], KILN_INT) + 0x800080, 0x7531),
                             4);
        KILN_IMPL_UNROLL
        for (int n = 0; n < 6; n++)
            rows[n / 3][n % 3] = rows[n / 3][n % 3 + 2];
    }
}

/* Tiles are whole pixels, and start at even ones. A patch that is read by element keeps the source's phase. */
KILN_IMPL_DEVICE void kiln_impl_pyramid(const kiln_impl_stencil_job *job, kiln_type type, bool up)
{
    const kiln_impl_stencil_tile t = kiln_impl_find_stencil_tile(job, KILN_IMPL_PYRAMID_THREADS);
    const int unit = (int)kiln_type_size(type);
    const int32_t pixels = kiln_impl_patch_column(&job->src.channels, t.rect.width).pixel;
    const int32_t x = up ? t.rect.x / 2 - t.channels : 2 * (t.rect.x - t.channels);
    const uint32_t address =
        (uint32_t)(uintptr_t)kiln_impl_image_of(&job->src.view, t.image).data + (uint32_t)(x * unit);
    const bool gray = type == KILN_UCHAR && !up && t.channels == 1;
    const kiln_impl_patch patch = {kiln_impl_shared() + (gray ? KILN_IMPL_VECTOR - 2 : address % KILN_IMPL_VECTOR),
                                   t.pitch,
                                   x,
                                   up ? t.rect.y / 2 - 1 : 2 * t.rect.y - 2,
                                   (up ? (pixels + 1) / 2 + 2 : 2 * pixels + 3) * t.channels,
                                   up ? (t.rect.height + 1) / 2 + 2 : 2 * t.rect.height + 3,
                                   unit};
    kiln_impl_start_halo(&t, &patch, true);
    kiln_impl_finish_halo();
    if (gray)
        kiln_impl_halve_gray(&t, &patch);
    KILN_IMPL_NO_UNROLL
    for (int32_t n = (int32_t)t.lanes.index; !gray && n < t.rect.width; n += (int32_t)t.lanes.count)
        kiln_impl_walk_pyramid(&t, &patch, n, type, up);
    kiln_impl_store_results(&t, &job->dst, 0, type, type);
}

#endif
