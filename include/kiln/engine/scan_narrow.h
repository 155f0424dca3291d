/* The integral engine's kernel for a narrow source, which both measures a band and writes it.
 *
 * Each thread sums a few rows of one column, and learns what is above them. A band's bottom is its columns' sums. To
 * write it, the block then sums along the rows in shared memory. */
#ifndef KILN_IMPL_ENGINE_SCAN_NARROW_H
#define KILN_IMPL_ENGINE_SCAN_NARROW_H

#include "scan_terms.h"

enum { KILN_IMPL_MOST_NARROW_ROWS = 15 };

KILN_IMPL_DEVICE char *kiln_impl_band_entry(const kiln_impl_scan_job *job, uint32_t row, uint32_t x, kiln_type type)
{
    const uint32_t offset = (row * job->pitch + x) * (uint32_t)kiln_type_size(type);
    return kiln_impl_shared() + (size_t)(KILN_IMPL_SCAN_THREADS * KILN_IMPL_STACK_BYTES + offset);
}

/* Gives the running sums down column x from row y, of which `count` rows exist. */
KILN_IMPL_DEVICE void kiln_impl_sum_down(const kiln_impl_scan_job *job, kiln_impl_scan_kind kind, kiln_impl_total *sums,
                                         uint32_t x, int64_t y, int count)
{
    const int size = (int)kiln_type_size(kind.from);
    uintptr_t from = (uintptr_t)job->src.data + (size_t)y * job->src.step + (size_t)(x * (uint32_t)size);
    uint32_t words[KILN_IMPL_MOST_NARROW_ROWS][2] = {{0}};
    KILN_IMPL_UNROLL
    for (int d = 0; d < kiln_impl_narrow_rows(kind); d++, from += job->src.step)
        if (d < count)
            kiln_impl_load(words[d], (const char *)from, size);
    kiln_impl_total sum = {0, 0};
    KILN_IMPL_UNROLL
    for (int d = 0; d < kiln_impl_narrow_rows(kind); d++) {
        sum = kiln_impl_total_plus(sum, kiln_impl_term_in(words[d], kind));
        sums[d] = kiln_impl_widened(sum, kind);
    }
}

/* A thread takes one channel of a row at a time. */
KILN_IMPL_DEVICE void kiln_impl_sum_along(const kiln_impl_scan_job *job, uint32_t rows, kiln_type type)
{
    enum { depth = 4 };
    const uint32_t channels = job->channels.value, cols = (uint32_t)job->cols;
    const size_t apart = channels * kiln_type_size(type);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = kiln_impl_thread(); cols > 1 && n < rows * channels; n += KILN_IMPL_SCAN_THREADS) {
        const uint32_t row = kiln_impl_divide(n, &job->channels);
        char *at = kiln_impl_band_entry(job, row, n - row * channels, type);
        kiln_impl_total sum = kiln_impl_posted_total(at, type);
        KILN_IMPL_NO_UNROLL
        for (uint32_t x = 1; x < cols; x += depth, at += depth * apart) {
            kiln_impl_total own[depth] = {{0, 0}};
            KILN_IMPL_UNROLL
            for (uint32_t d = 0; d < depth; d++)
                if (x + d < cols)
                    own[d] = kiln_impl_posted_total(at + (d + 1) * apart, type);
            KILN_IMPL_UNROLL
            for (uint32_t d = 0; d < depth; d++) {
                sum = kiln_impl_total_plus(sum, own[d]);
                if (x + d < cols)
                    kiln_impl_post_total(at + (d + 1) * apart, sum, type);
            }
        }
    }
}

/* Stores the band's rows, each after a pixel of zeros. In dense rows, each warp covers an aligned stretch. */
KILN_IMPL_DEVICE void kiln_impl_store_band(const kiln_impl_scan_job *job, int64_t y, uint32_t rows, kiln_type type)
{
    const uint32_t size = (uint32_t)kiln_type_size(type), channels = job->channels.value, all = rows * job->wider.value;
    char *top = job->dst.data + (size_t)(y + 1) * job->dst.step;
    const kiln_impl_total nothing = {0, 0};
    if (y == 0 && kiln_impl_thread() < job->wider.value)
        kiln_impl_store_total(job->dst.data + (size_t)(kiln_impl_thread() * size), nothing, type);
    const uint32_t first = (kiln_impl_thread() - (uint32_t)(uintptr_t)top / size) % KILN_IMPL_SCAN_THREADS;
    KILN_IMPL_UNROLL_4
    for (uint32_t n = first; n < all; n += KILN_IMPL_SCAN_THREADS) {
        const uint32_t row = kiln_impl_divide(n, &job->wider), x = n - row * job->wider.value;
        kiln_impl_total entry = nothing;
        if (x >= channels)
            entry = kiln_impl_posted_total(kiln_impl_band_entry(job, row, x - channels, type), type);
        kiln_impl_store_total(top + row * job->dst.step + (size_t)(x * size), entry, type);
    }
}

KILN_IMPL_DEVICE void kiln_impl_scan_narrow(const kiln_impl_scan_job *job, kiln_impl_scan_kind kind, bool writing)
{
    const uint32_t each = (uint32_t)kiln_impl_narrow_rows(kind), band = kiln_impl_block(), width = job->width.value;
    const uint32_t stretch = kiln_impl_divide(kiln_impl_thread(), &job->width),
                   x = kiln_impl_thread() - stretch * width;
    const int64_t y = (int64_t)band * job->band_rows;
    const uint32_t rows = (uint32_t)kiln_impl_least(job->rows - y, job->band_rows), top = stretch * each;
    const size_t size = kiln_type_size(kind.to), bottom = ((size_t)band * width + x) * size;
    kiln_impl_total sums[KILN_IMPL_MOST_NARROW_ROWS], above = {0, 0};
    for (uint32_t row = kiln_impl_thread(); writing && job->dst.step != job->wider.value * size && row < rows;
         row += KILN_IMPL_SCAN_THREADS)
        kiln_impl_expect_ends(job->dst.data + (size_t)(y + 1 + row) * job->dst.step, job->wider.value * (uint32_t)size);
    kiln_impl_await_stream();
    if (writing && band)
        above = kiln_impl_load_total(job->bottoms.data + (bottom - width * size), kind.to);
    kiln_impl_sum_down(job, kind, sums, x, y + top, (int)(rows - top));
    above = kiln_impl_total_plus(above, kiln_impl_total_above(sums[each - 1], width, KILN_IMPL_SCAN_THREADS, kind.to));
    if (!writing) {
        if (top + each == rows)
            kiln_impl_store_total(job->bottoms.data + bottom, kiln_impl_total_plus(above, sums[each - 1]), kind.to);
        return;
    }
    KILN_IMPL_UNROLL
    for (uint32_t d = 0; d < each && top < rows; d++)
        kiln_impl_post_total(kiln_impl_band_entry(job, top + d, x, kind.to), kiln_impl_total_plus(above, sums[d]),
                             kind.to);
    kiln_impl_sync_block();
    kiln_impl_sum_along(job, rows, kind.to);
    kiln_impl_sync_block();
    kiln_impl_store_band(job, y, rows, kind.to);
}

#endif
