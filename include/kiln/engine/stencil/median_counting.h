/* Medians of bytes in large windows. A thread walks down a column, and keeps a histogram of its window. */
#ifndef KILN_IMPL_ENGINE_STENCIL_MEDIAN_COUNTING_H
#define KILN_IMPL_ENGINE_STENCIL_MEDIAN_COUNTING_H

#include "tile.h"

/* A thread's histogram has two counts in each word, and its words are a block's threads apart. */
typedef struct {
    char *bins;
    uint32_t sign;   /* the bit that makes a byte's order unsigned */
    uint32_t median; /* so far */
    int32_t below;   /* bytes of the window under that */
} kiln_impl_counts;

KILN_IMPL_DEVICE char *kiln_impl_bin_of(const kiln_impl_counts *counts, uint32_t value)
{
    const uint32_t offset = value / 2 * 4 * KILN_IMPL_COUNTING_THREADS;
    return counts->bins + offset;
}

KILN_IMPL_DEVICE int32_t kiln_impl_count_of(const kiln_impl_counts *counts, uint32_t value)
{
    return (int32_t)kiln_impl_get_shared(kiln_impl_bin_of(counts, value) + (size_t)2 * (value % 2), 2);
}

/* Counts a row of the window in, or with a `change` of -1, out. */
KILN_IMPL_DEVICE void kiln_impl_count_row(kiln_impl_counts *counts, const char *from, int32_t spacing, int32_t side,
                                          int32_t change)
{
    KILN_IMPL_UNROLL_4
    for (int32_t n = 0; n < side; n++, from += spacing) {
        const uint32_t value = (uint32_t)kiln_impl_get_shared(from, 1) ^ counts->sign;
        kiln_impl_add_shared(kiln_impl_bin_of(counts, value), (uint32_t)change << value % 2 * 16);
        counts->below += value < counts->median ? change : 0;
    }
}

KILN_IMPL_DEVICE void kiln_impl_move_median(kiln_impl_counts *counts, int32_t rank)
{
    KILN_IMPL_NO_UNROLL
    while (counts->below > rank)
        counts->below -= kiln_impl_count_of(counts, --counts->median);
    KILN_IMPL_NO_UNROLL
    for (int32_t next; (next = counts->below + kiln_impl_count_of(counts, counts->median)) <= rank; counts->median++)
        counts->below = next;
}

KILN_IMPL_DEVICE void kiln_impl_median_counting(const kiln_impl_stencil_job *job, kiln_type type)
{
    const kiln_impl_stencil_tile t = kiln_impl_find_stencil_tile(job, KILN_IMPL_COUNTING_THREADS);
    const kiln_impl_strip strip = kiln_impl_strip_of(&t, job->width, 1, 1);
    const int32_t side = job->window_width, left = strip.x - side / 2 * t.channels;
    kiln_impl_counts counts = {kiln_impl_shared() + job->extra + (size_t)4 * t.lanes.index,
                               type == KILN_SCHAR ? 128U : 0, 128, 0};
    KILN_IMPL_UNROLL_4
    for (uint32_t value = 0; value < 256; value += 2)
        kiln_impl_put_shared(kiln_impl_bin_of(&counts, value), 0, 4);
    kiln_impl_load_halo(&t, type);
    KILN_IMPL_NO_UNROLL
    for (int32_t row = strip.row + 1 - side; strip.row < strip.end && row < strip.end; row++) {
        kiln_impl_count_row(&counts, kiln_impl_source_at(&t, left, row + side - 1), t.channels, side, 1);
        if (row < strip.row)
            continue;
        kiln_impl_move_median(&counts, side * side / 2);
        kiln_impl_put_shared(kiln_impl_result_at(&t, strip.x, row), counts.median ^ counts.sign, 1);
        kiln_impl_count_row(&counts, kiln_impl_source_at(&t, left, row), t.channels, side, -1);
    }
    kiln_impl_store_results(&t, &job->dst, 0, type, type);
}

#endif
