/* The integral engine's kernel that adds up the borders from tile to tile. */
#ifndef KILN_IMPL_ENGINE_SCAN_CARRY_H
#define KILN_IMPL_ENGINE_SCAN_CARRY_H

#include "scan_terms.h"

/* Adds a few lines of one column to `sum`. With `replace`, each total gives way to the sum so far. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_carry_lines(char *at, int64_t lines, size_t apart, kiln_impl_total sum,
                                                       bool replace, kiln_type type)
{
    KILN_IMPL_NO_UNROLL
    for (; lines > 0; lines -= KILN_IMPL_CARRY_DEPTH, at += KILN_IMPL_CARRY_DEPTH * apart) {
        const int count = (int)kiln_impl_least(lines, KILN_IMPL_CARRY_DEPTH);
        kiln_impl_total own[KILN_IMPL_CARRY_DEPTH] = {{0, 0}};
        KILN_IMPL_UNROLL
        for (int d = 0; d < KILN_IMPL_CARRY_DEPTH; d++)
            if (d < count)
                own[d] = kiln_impl_load_total(at + (size_t)d * apart, type);
        KILN_IMPL_UNROLL
        for (int d = 0; d < KILN_IMPL_CARRY_DEPTH; d++) {
            sum = kiln_impl_total_plus(sum, own[d]);
            if (replace && d < count)
                kiln_impl_store_total(at + (size_t)d * apart, sum, type);
        }
    }
    return sum;
}

/* A block has a few columns of one chunk of a table, and cuts each into a stretch for each of its threads. */
KILN_IMPL_DEVICE void kiln_impl_carry_borders(const kiln_impl_scan_job *job, kiln_type type)
{
    const bool bottoms = kiln_impl_block() < job->bottoms.blocks;
    const kiln_impl_borders *table = bottoms ? &job->bottoms : &job->rights;
    const uint32_t block = kiln_impl_block() - (bottoms ? 0 : job->bottoms.blocks), thread = kiln_impl_thread();
    const uint32_t across = 1U << table->across_bits, chunk = kiln_impl_image();
    const int64_t column = (int64_t)block * across + (thread & (across - 1));
    const int64_t first = table->stretch * ((chunk * KILN_IMPL_CARRY_THREADS + thread) >> table->across_bits);
    const bool present = column < table->width;
    const int64_t lines = present ? kiln_impl_least(table->lines - first, table->stretch) : 0;
    const size_t size = kiln_type_size(type), apart = (size_t)table->width * size;
    char *top = table->data + (size_t)column * size, *at = top + (size_t)first * apart;
    char *chunk_sums = top + (size_t)table->lines * apart;
    const kiln_impl_total nothing = {0, 0};

    kiln_impl_await_stream();
    if (chunk + job->sums_chunks >= table->chunks)
        return;
    const kiln_impl_total own = kiln_impl_carry_lines(at, lines, apart, nothing, false, type);
    kiln_impl_total above = kiln_impl_total_above(own, across, KILN_IMPL_CARRY_THREADS, type);
    if (!job->sums_chunks) {
        above = kiln_impl_carry_lines(chunk_sums, present ? chunk : 0, apart, above, false, type);
        kiln_impl_carry_lines(at, lines, apart, above, true, type);
    } else if (present && thread >= KILN_IMPL_CARRY_THREADS - across) {
        kiln_impl_store_total(chunk_sums + chunk * apart, kiln_impl_total_plus(above, own), type);
    }
}

#endif
