/* How a finished tile of an integral leaves shared memory, with its share of the first row's and column's zeros. */
#ifndef KILN_IMPL_ENGINE_INTEGRAL_STORE_H
#define KILN_IMPL_ENGINE_INTEGRAL_STORE_H

#include "tile.h"

/* The tile's part of the destination, less the first row of all. */
typedef struct {
    char *corner;
    uint32_t zeros; /* elements with which the first strip's rows start */
    uint32_t width; /* elements in a row, with those */
} kiln_impl_integral_target;

KILN_IMPL_DEVICE kiln_impl_integral_target kiln_impl_target_of(const kiln_impl_integral_tile *t)
{
    const kiln_impl_integral_job *job = t->job;
    const uint32_t zeros = t->across.index ? 0 : job->slab.value;
    const size_t y = kiln_impl_first_pixel(&t->down) + (t->down.length > 0);
    const size_t x = (size_t)t->across.index * job->across.tile_length;
    const kiln_impl_integral_target target = {job->dst.data + y * job->dst.step + x * job->channels * t->size, zeros,
                                              zeros + t->across.length * job->slab.value};
    return target;
}

/* A lane's part of a run, from element x, where the row has `left` more. Entries past those are read from the next
 * row or the scratch space, and dropped. */
KILN_IMPL_DEVICE void kiln_impl_store_entries(char *to, const char *from, int x, int left, kiln_type type)
{
    enum { most = 9 };
    const uint32_t size = (uint32_t)kiln_type_size(type), length = kiln_impl_run_length(type);
    kiln_impl_total entries[most] = {{0, 0}};
    KILN_IMPL_UNROLL
    for (uint32_t d = 0; d < length; d += KILN_IMPL_WARP_SIZE)
        if (d || x >= 0)
            entries[d / KILN_IMPL_WARP_SIZE] = kiln_impl_load_shared_total(from + (size_t)(d * size), type);
    KILN_IMPL_UNROLL
    for (uint32_t d = 0; d < length; d += KILN_IMPL_WARP_SIZE)
        if ((d || x >= 0) && (int)d < left)
            kiln_impl_store_total(to + (size_t)(d * size), entries[d / KILN_IMPL_WARP_SIZE], type);
}

/* Wide rows. Runs start at cache lines, so the first may start before its row. */
KILN_IMPL_DEVICE void kiln_impl_store_runs(const kiln_impl_integral_tile *t, kiln_impl_integral_target target)
{
    const kiln_impl_integral_job *job = t->job;
    const uint32_t thread = kiln_impl_thread(), lane = thread % KILN_IMPL_WARP_SIZE;
    const kiln_impl_total nothing = {0, 0};
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = thread; n < t->down.length * target.zeros; n += KILN_IMPL_INTEGRAL_THREADS) {
        const uint32_t y = kiln_impl_divide(n, &job->slab), channel = n - y * target.zeros;
        kiln_impl_store_total(target.corner + y * job->dst.step + (size_t)(channel * t->size), nothing, t->spec.to);
    }
    const uintptr_t corner = (uintptr_t)target.corner + (size_t)(target.zeros * t->size);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = thread / KILN_IMPL_WARP_SIZE; n < t->down.length * job->parts.value;
         n += KILN_IMPL_INTEGRAL_THREADS / KILN_IMPL_WARP_SIZE) {
        const uint32_t y = kiln_impl_divide(n, &job->parts), run = n - y * job->parts.value;
        const uintptr_t row = corner + y * job->dst.step;
        const uint32_t early = (uint32_t)row % KILN_IMPL_CACHE_LINE / t->size;
        const int x = (int)(run * kiln_impl_run_length(t->spec.to) + lane - early);
        const int left = (int)(target.width - target.zeros) - x;
        const char *from = t->totals + (int)(y * job->down.apart + (uint32_t)x * t->size);
        char *to = (char *)kiln_impl_address_opaque(row + (uintptr_t)((ptrdiff_t)x * t->size));
        kiln_impl_store_entries(to, from, x, left, t->spec.to);
    }
}

/* Narrow rows, or a slab, element by element. */
KILN_IMPL_DEVICE void kiln_impl_store_elements(const kiln_impl_integral_tile *t, kiln_impl_integral_target target)
{
    const kiln_impl_integral_job *job = t->job;
    KILN_IMPL_UNROLL_4
    for (uint32_t n = kiln_impl_thread(); n < t->down.length * job->parts.value; n += KILN_IMPL_INTEGRAL_THREADS) {
        const uint32_t y = kiln_impl_divide(n, &job->parts), x = n - y * job->parts.value;
        kiln_impl_total entry = {0, 0};
        uint32_t element = 0;
        if (!kiln_impl_spread_slab(t, x, &element) || x >= target.width)
            continue;
        if (x >= target.zeros)
            entry = kiln_impl_load_shared_total(t->totals + (y * job->down.apart + (x - target.zeros) * t->size),
                                                t->spec.to);
        kiln_impl_store_total(target.corner + y * job->dst.step + (size_t)(element * t->size), entry, t->spec.to);
    }
}

KILN_IMPL_DEVICE void kiln_impl_store_integral_tile(const kiln_impl_integral_tile *t)
{
    const kiln_impl_integral_target target = kiln_impl_target_of(t);
    const kiln_impl_total nothing = {0, 0};
    char *top = target.corner - (t->down.length ? t->job->dst.step : 0);
    KILN_IMPL_NO_UNROLL
    for (uint32_t x = kiln_impl_thread(); t->down.index == 0 && x < target.width; x += KILN_IMPL_INTEGRAL_THREADS) {
        uint32_t element = 0;
        if (kiln_impl_spread_slab(t, x, &element))
            kiln_impl_store_total(top + (size_t)(element * t->size), nothing, t->spec.to);
    }
    if (t->job->stores_runs)
        kiln_impl_store_runs(t, target);
    else
        kiln_impl_store_elements(t, target);
}

#endif
