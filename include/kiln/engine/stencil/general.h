/* Windows that aren't separable. A thread takes a run of results down a column, and slides each of the window's columns
 * over it in turn. */
#ifndef KILN_IMPL_ENGINE_STENCIL_GENERAL_H
#define KILN_IMPL_ENGINE_STENCIL_GENERAL_H

#include "slide.h"
#include "words.h"

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_element_tap(const kiln_impl_line *line, int32_t n, kiln_impl_filter f)
{
    return kiln_impl_value_as(kiln_impl_get_shared(kiln_impl_along(line, n), (int)kiln_type_size(f.from)), f.from,
                              kiln_impl_sum_type(f));
}

/* The run from (x, row) of the tile, for destination d. */
KILN_IMPL_DEVICE void kiln_impl_weigh_run(const kiln_impl_general_job *job, const kiln_impl_stencil_tile *t,
                                          const uint32_t *weights, int32_t x, int32_t row, int32_t d,
                                          kiln_impl_filter f)
{
    const int32_t width = job->stencil.window_width, height = job->stencil.window_height;
    const int32_t unit = (int32_t)kiln_type_size(f.from), spacing = t->channels * unit;
    const int32_t words = height * kiln_impl_sum_bytes(f) / 4, left = x * unit - width / 2 * spacing;
    const int size = (int)kiln_type_size(f.to);
    kiln_impl_run run;
    kiln_impl_start_run(&run, f);
    if (kiln_impl_has_base(f)) {
        const kiln_impl_line line = kiln_impl_shared_line(
            kiln_impl_source_at(t, left + job->bases[d][0] * spacing, row + job->bases[d][1]), t->pitch);
        KILN_IMPL_UNROLL
        for (int i = 0; i < KILN_IMPL_LONG_RUN; i++) {
            const kiln_impl_value tap = kiln_impl_element_tap(&line, i, f);
            run.bases[i] = kiln_impl_is_finite_sum(tap, kiln_impl_sum_type(f)) ? tap : 0;
        }
    }
    KILN_IMPL_NO_UNROLL
    for (int32_t column = 0; column < width; column++) {
        const kiln_impl_line line =
            kiln_impl_shared_line(kiln_impl_source_at(t, left + column * spacing, row), t->pitch);
        const kiln_impl_weights part = {weights + (ptrdiff_t)((d * width + column) * words), height,
                                        job->stencil.zeros};
        kiln_impl_slide(&run, KILN_IMPL_LONG_RUN, &line, kiln_impl_element_tap, &part, f);
    }
    KILN_IMPL_UNROLL
    for (int i = 0; i < KILN_IMPL_LONG_RUN; i++)
        kiln_impl_put_shared(kiln_impl_result_at(t, x * size, d * job->stencil.rows + row + i),
                             kiln_impl_element_of_sum(run.sums[i], NULL, f), size);
}

KILN_IMPL_DEVICE void kiln_impl_store_each(const kiln_impl_general_job *job, const kiln_impl_stencil_tile *t,
                                           int destinations, kiln_impl_filter f)
{
    KILN_IMPL_NO_UNROLL
    for (int32_t d = 0; d < destinations; d++)
        kiln_impl_store_results(t, d ? &job->second : &job->stencil.dst, d * job->stencil.rows, f.from, f.to);
}

/* The weights go to shared memory, since a large window's would thrash the cache of a kernel's arguments. */
KILN_IMPL_DEVICE void kiln_impl_general(const kiln_impl_general_job *job, const uint32_t *weights, int destinations,
                                        kiln_impl_filter f)
{
    const kiln_impl_stencil_tile t = kiln_impl_find_stencil_tile(&job->stencil, KILN_IMPL_GENERAL_THREADS);
    const kiln_impl_strip strip = kiln_impl_strip_of(&t, job->stencil.width, 1, KILN_IMPL_LONG_RUN);
    const int32_t words =
        destinations * job->stencil.window_width * job->stencil.window_height * kiln_impl_sum_bytes(f) / 4;
    char *copy = kiln_impl_shared() + job->stencil.extra;
    KILN_IMPL_NO_UNROLL
    for (int32_t n = (int32_t)t.lanes.index; n < words; n += (int32_t)t.lanes.count)
        kiln_impl_put_shared(copy + (ptrdiff_t)4 * n, weights[n], 4);
    kiln_impl_load_halo(&t, f.from);
    KILN_IMPL_NO_UNROLL
    for (int32_t row = strip.row; row < strip.end; row += KILN_IMPL_LONG_RUN) {
        KILN_IMPL_NO_UNROLL
        for (int32_t d = 0; d < destinations; d++)
            kiln_impl_weigh_run(job, &t, (const uint32_t *)(const void *)copy, strip.x, row, d, f);
    }
    kiln_impl_store_each(job, &t, destinations, f);
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_lanes_tap(const kiln_impl_line *line, int32_t n, kiln_impl_filter f)
{
    return kiln_impl_to_lanes(kiln_impl_word_near(kiln_impl_along(line, n), line->offset, f.from) ^ line->flip, f.from);
}

/* Morphology by an element. Each unbroken part of its columns is a line of taps. */
KILN_IMPL_DEVICE void kiln_impl_by_element(const kiln_impl_element_job *job, kiln_type type)
{
    const kiln_impl_filter f = kiln_impl_filter_of(KILN_IMPL_LEAST_LANES, type, type);
    const kiln_impl_stencil_tile t = kiln_impl_find_stencil_tile(&job->stencil, KILN_IMPL_WALK_THREADS);
    const kiln_impl_strip strip = kiln_impl_word_strip(&t, type, KILN_IMPL_SHORT_RUN);
    const int32_t unit = (int32_t)kiln_type_size(type), width = job->stencil.window_width;
    kiln_impl_load_halo(&t, type);
    KILN_IMPL_NO_UNROLL
    for (int32_t row = strip.row; row < strip.end; row += KILN_IMPL_SHORT_RUN) {
        kiln_impl_run run;
        kiln_impl_start_run(&run, f);
        KILN_IMPL_NO_UNROLL
        for (int32_t n = 0; n < 2 * width; n++) {
            KILN_IMPL_NO_UNROLL
            for (uint32_t bits = job->columns[n / 2][n % 2]; bits;) {
                const uint32_t first = kiln_impl_lowest_bit(bits), rest = bits & (bits + (1U << first));
                kiln_impl_line line = kiln_impl_shared_line(
                    kiln_impl_source_at(&t, strip.x * unit, row + n % 2 * 32 + (int32_t)first), t.pitch);
                line.offset = (n / 2 - width / 2) * t.channels * unit;
                line.flip = job->flip;
                const kiln_impl_weights part = {NULL, (int32_t)kiln_impl_count_bits(bits ^ rest), false};
                kiln_impl_slide(&run, KILN_IMPL_SHORT_RUN, &line, kiln_impl_lanes_tap, &part, f);
                bits = rest;
            }
        }
        KILN_IMPL_UNROLL
        for (int i = 0; i < KILN_IMPL_SHORT_RUN; i++)
            kiln_impl_put_shared(kiln_impl_result_at(&t, strip.x * unit, row + i),
                                 kiln_impl_from_lanes(run.sums[i], type) ^ job->flip, kiln_impl_lanes_bytes(type));
    }
    kiln_impl_store_results(&t, &job->stencil.dst, 0, type, type);
}

#endif
