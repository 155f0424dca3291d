/* How a tile's source comes into shared memory, as the terms of an integral. */
#ifndef KILN_IMPL_ENGINE_INTEGRAL_LOAD_H
#define KILN_IMPL_ENGINE_INTEGRAL_LOAD_H

#include "../map/formula.h"
#include "tile.h"

/* What an element that was loaded alone adds to the sums. No compiler fuses this square with a sum. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_term_in(const uint32_t *words, kiln_impl_integral_spec spec)
{
    const bool extended = spec.from == KILN_UCHAR || spec.from == KILN_USHORT; /* by the load */
    const kiln_impl_number n = kiln_impl_number_in(words, 0, extended ? KILN_INT : spec.from);
    const uint32_t whole = (uint32_t)n.i;
    const double real = kiln_impl_as_double(n);
    const kiln_impl_total term = {spec.squared ? whole * whole : whole, spec.squared ? fma(real, real, 0.0) : real};
    return term;
}

KILN_IMPL_DEVICE uintptr_t kiln_impl_source_corner(const kiln_impl_integral_tile *t)
{
    return (uintptr_t)t->job->src.data + kiln_impl_first_pixel(&t->down) * t->job->src.step +
           kiln_impl_first_pixel(&t->across) * t->job->channels * kiln_type_size(t->spec.from);
}

/* The last warp asks for the source of a tile that will start soon. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_later_tile(const kiln_impl_integral_job *job, kiln_impl_integral_spec spec)
{
    const uint32_t lane = kiln_impl_thread() - (KILN_IMPL_INTEGRAL_THREADS - KILN_IMPL_WARP_SIZE);
    if (!job->tiles_ahead || lane >= KILN_IMPL_WARP_SIZE)
        return;
    const kiln_impl_integral_tile t = kiln_impl_find_integral_tile(job, spec, kiln_impl_block() + job->tiles_ahead);
    const uint32_t row_bytes = t.across.length * job->channels * (uint32_t)kiln_type_size(spec.from);
    const uint32_t rows = t.down.index >= job->down.tiles ? 0 : t.down.length;
    const uintptr_t corner = kiln_impl_source_corner(&t);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = lane; n < rows * job->pieces.value; n += KILN_IMPL_WARP_SIZE) {
        const uint32_t y = kiln_impl_divide(n, &job->pieces), x = (n - y * job->pieces.value) * KILN_IMPL_CACHE_LINE;
        if (x < row_bytes)
            kiln_impl_prefetch((const char *)(corner + y * job->src.step + x));
    }
}

/* Elements in a batch of loads. */
KILN_IMPL_DEVICE uint32_t kiln_impl_load_depth(kiln_type from)
{
    return from == KILN_DOUBLE ? KILN_IMPL_INTEGRAL_LOADED_WORDS / 2 : KILN_IMPL_INTEGRAL_LOADED_WORDS;
}

/* Loads a batch of evenly spaced elements, and stores their terms in shared memory. Those after `last` repeat it, so
 * that no access has a condition: with those, the compiler would wait for a few loads at a time. */
KILN_IMPL_DEVICE void kiln_impl_load_batch(char *to, uint32_t apart, uintptr_t from, size_t step, uint32_t last,
                                           kiln_impl_integral_spec spec)
{
    uint32_t words[KILN_IMPL_INTEGRAL_LOADED_WORDS][2];
    KILN_IMPL_UNROLL
    for (uint32_t d = 0; d < kiln_impl_load_depth(spec.from); from += d++ < last ? step : 0)
        kiln_impl_load(words[d], (const char *)from, (int)kiln_type_size(spec.from));
    KILN_IMPL_UNROLL
    for (uint32_t d = 0; d < kiln_impl_load_depth(spec.from); d++)
        kiln_impl_store_shared_total(to + (size_t)((d < last ? d : last) * apart), kiln_impl_term_in(words[d], spec),
                                     spec.to);
}

/* The same for any count. The last batch may overlap the one before. */
KILN_IMPL_DEVICE void kiln_impl_load_terms(char *to, uint32_t apart, uintptr_t from, size_t step, uint32_t count,
                                           kiln_impl_integral_spec spec)
{
    const uint32_t depth = kiln_impl_load_depth(spec.from);
    if (count < depth) {
        kiln_impl_load_batch(to, apart, from, step, count - 1, spec);
        return;
    }
    KILN_IMPL_NO_UNROLL
    for (uint32_t next = 0; next < count; next += depth) {
        const uint32_t first = next < count - depth ? next : count - depth;
        kiln_impl_load_batch(to + (size_t)(first * apart), apart, from + first * step, step, depth, spec);
    }
}

/* A thread goes down some columns, or along each row. */
KILN_IMPL_DEVICE void kiln_impl_load_integral_tile(const kiln_impl_integral_tile *t)
{
    const kiln_impl_integral_job *job = t->job;
    const uint32_t size = (uint32_t)kiln_type_size(t->spec.from), width = t->across.length * job->slab.value;
    const uintptr_t corner = kiln_impl_source_corner(t);
    const uint32_t top = kiln_impl_divide(kiln_impl_thread(), &job->down.block_lines), rows = job->down.stretches.value;
    const uint32_t left = kiln_impl_thread() - top * job->down.block_lines.value;
    const bool along = job->loads_along;
    const uint32_t count = along ? (width + KILN_IMPL_INTEGRAL_THREADS - 1 - left) / KILN_IMPL_INTEGRAL_THREADS
                                 : kiln_impl_divide(t->down.length + rows - 1 - top, &job->down.stretches);
    const uint32_t apart = along ? KILN_IMPL_INTEGRAL_THREADS * t->size : rows * job->down.apart;
    const size_t step = along ? (size_t)KILN_IMPL_INTEGRAL_THREADS * size : rows * job->src.step;
    KILN_IMPL_NO_UNROLL
    for (uint32_t x = left, y = top; top < rows && x < width && y < t->down.length;
         y += along, x += along ? 0 : KILN_IMPL_INTEGRAL_THREADS) {
        uint32_t element = 0;
        if (kiln_impl_spread_slab(t, x, &element))
            kiln_impl_load_terms(t->totals + (y * job->down.apart + x * t->size), apart,
                                 corner + y * job->src.step + (size_t)element * size, step, count, t->spec);
    }
}

/* A usual stretch of narrow elements can stay in registers until its running sums are known, which saves two passes
 * over shared memory. */
KILN_IMPL_DEVICE bool kiln_impl_can_hold(kiln_impl_integral_spec spec)
{
    return kiln_type_size(spec.from) * kiln_impl_usual_stretch(spec.to) / 4 <= KILN_IMPL_INTEGRAL_HELD_WORDS;
}

/* Packs such a stretch into zeroed words, and returns its sum. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_hold_stretch(uint32_t *held, uintptr_t from, uint32_t step,
                                                        kiln_impl_integral_spec spec)
{
    const int size = (int)kiln_type_size(spec.from), count = (int)kiln_impl_usual_stretch(spec.to);
    kiln_impl_total sum = {0, 0};
    KILN_IMPL_UNROLL
    for (int k = 0; k < count; k++) {
        uint32_t words[2] = {0};
        /* Afresh, an address is one instruction. Stepping on from the last is two. */
        kiln_impl_load(words, (const char *)(from + (size_t)kiln_impl_word_opaque(step) * (uint32_t)k), size);
        held[k * size / 4] += words[0] << k * size % 4 * 8;
        sum = kiln_impl_total_plus(sum, kiln_impl_term_in(words, spec));
    }
    KILN_IMPL_UNROLL
    for (int w = 0; w < count * size / 4; w++)
        held[w] = kiln_impl_word_opaque(held[w]);
    if (size == 1 || !spec.squared) /* an int holds it, and spares the conversion of each term */
        sum.d = (int32_t)sum.i;
    return sum;
}

/* Stores its running sums, which start from `sum`. */
KILN_IMPL_DEVICE void kiln_impl_store_held_sums(char *at, uint32_t apart, const uint32_t *held, kiln_impl_total sum,
                                                kiln_impl_integral_spec spec)
{
    const int size = (int)kiln_type_size(spec.from);
    KILN_IMPL_UNROLL
    for (int k = 0; k < (int)kiln_impl_usual_stretch(spec.to); k++, at += apart) {
        const uint32_t words[2] = {(uint32_t)kiln_impl_extend(held[k * size / 4], k * size % 4 / size, size, false), 0};
        sum = kiln_impl_total_plus(sum, kiln_impl_term_in(words, spec));
        kiln_impl_store_shared_total(at, sum, spec.to);
    }
}

#endif
