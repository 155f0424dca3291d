/* The host backend: a C twin of each primitive in cuda.h, so that the same kernels run on a CPU. Every access is
 * checked for what a GPU would fault on, and for staying inside the launch's views. */
#ifndef KILN_IMPL_BACKEND_HOST_H
#define KILN_IMPL_BACKEND_HOST_H

#include "host_threads.h"

#define KILN_IMPL_KERNEL(name, threads, blocks, job_type, ...) \
    static void name(const void *argument)                     \
    {                                                          \
        const job_type *job = (const job_type *)argument;      \
        __VA_ARGS__;                                           \
    }                                                          \
    static kiln_impl_kernel *const name##_entry = (kiln_impl_kernel *)name;

#define KILN_IMPL_ARCHITECTURE 90
#define KILN_IMPL_BLOCK_STATIC static KILN_IMPL_THREAD_LOCAL

/* Shared memory on a multiprocessor. Tests lower it. */
#ifndef KILN_IMPL_HOST_SHARED_KB
#define KILN_IMPL_HOST_SHARED_KB 228
#endif

/* A small card, so that small problems meet several waves of blocks. */
KILN_IMPL_HOST int kiln_impl_ask(kiln_impl_facts *facts)
{
    const kiln_impl_facts card = {KILN_IMPL_ARCHITECTURE, KILN_IMPL_ARCHITECTURE, false, KILN_IMPL_HOST_SHARED_KB, 2};
    *facts = card;
    return 0;
}

/* The kernel has run when this returns; the stream is ignored. */
KILN_IMPL_HOST int kiln_impl_enqueue(const kiln_impl_launch *launch)
{
    KILN_IMPL_REQUIRE(launch->blocks - 1 < INT32_MAX && launch->blocks_y - 1 < KILN_IMPL_MAX_BLOCKS_Y &&
                          launch->threads - 1 < KILN_IMPL_MAX_THREADS && launch->shared_bytes <= KILN_IMPL_MOST_SHARED,
                      "a launch is beyond CUDA's limits");
    kiln_impl_run_grid(launch);
    return 0;
}

KILN_IMPL_DEVICE void kiln_impl_await_stream(void)
{
}

KILN_IMPL_DEVICE void kiln_impl_launch_dependents(void)
{
}

KILN_IMPL_DEVICE void kiln_impl_trap(void)
{
    KILN_IMPL_REQUIRE(false, "a kernel that isn't compiled for this architecture");
}

KILN_IMPL_DEVICE uint32_t kiln_impl_thread(void)
{
    return kiln_impl_running->current->thread;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_thread_opaque(void)
{
    return kiln_impl_thread();
}

KILN_IMPL_DEVICE uintptr_t kiln_impl_address_opaque(uintptr_t value)
{
    return value;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_word_opaque(uint32_t value)
{
    return value;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_flat_thread(void)
{
    return kiln_impl_thread();
}

KILN_IMPL_DEVICE uint32_t kiln_impl_block(void)
{
    return kiln_impl_running->block;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_block_y(void)
{
    return kiln_impl_running->block_y;
}

KILN_IMPL_DEVICE char *kiln_impl_shared(void)
{
    return kiln_impl_running->shared;
}

KILN_IMPL_DEVICE char *kiln_impl_aligned_shared(int32_t offset)
{
    return kiln_impl_shared() + offset;
}

KILN_IMPL_DEVICE void kiln_impl_sync_block(void)
{
    kiln_impl_arrive(&kiln_impl_running->block_barrier, kiln_impl_running->launch->threads);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_funnel_shift(uint32_t low, uint32_t high, uint32_t bits)
{
    return (uint32_t)(((uint64_t)high << 32 | low) >> bits % 32);
}

KILN_IMPL_HOST bool kiln_impl_region_holds(const kiln_impl_region *region, uintptr_t at, size_t bytes)
{
    size_t offset = at - region->start;
    if (at < region->start)
        return false;
    if (region->step == region->row_bytes && region->stride == region->rows * region->step)
        return offset + bytes <= region->images * region->stride;
    if (region->stride) {
        const size_t image = offset / region->stride;
        offset -= (image < region->images ? image : region->images - 1) * region->stride;
    }
    if (region->step == region->row_bytes)
        return offset + bytes <= region->rows * region->step;
    return offset / region->step < region->rows && offset % region->step + bytes <= region->row_bytes;
}

KILN_IMPL_HOST bool kiln_impl_is_allowed(const char *at, int bytes, bool writing)
{
    const kiln_impl_launch *launch = kiln_impl_running->launch;
    KILN_IMPL_REQUIRE(((uintptr_t)at & (size_t)(bytes - 1)) == 0, "a misaligned access to global memory");
    for (int i = 0; i < launch->region_count; i++) {
        const kiln_impl_region *region = &launch->regions[i];
        if ((region->writable || !writing) && kiln_impl_region_holds(region, (uintptr_t)at, (size_t)bytes))
            return true;
    }
    return false;
}

KILN_IMPL_HOST void kiln_impl_require_shared(const char *at, int bytes)
{
    const size_t offset = (uintptr_t)at - (uintptr_t)kiln_impl_running->shared;
    const size_t size = kiln_impl_running->launch->shared_bytes;
    KILN_IMPL_REQUIRE(offset < size && offset + (size_t)bytes <= size && offset % (size_t)bytes == 0,
                      "a misaligned or stray access to shared memory");
}

KILN_IMPL_DEVICE void kiln_impl_load(uint32_t *w, const char *from, int bytes)
{
    KILN_IMPL_REQUIRE(kiln_impl_is_allowed(from, bytes, false), "a load from outside the views");
    w[0] = 0;
    memcpy(w, from, (size_t)bytes);
}

KILN_IMPL_DEVICE void kiln_impl_store(char *to, const uint32_t *w, int bytes)
{
    KILN_IMPL_REQUIRE(kiln_impl_is_allowed(to, bytes, true), "a store outside the destinations");
    memcpy(to, w, (size_t)bytes);
}

KILN_IMPL_DEVICE void kiln_impl_load_relaxed(uint32_t *w, const char *from, int bytes)
{
    kiln_impl_load(w, from, bytes);
}

KILN_IMPL_DEVICE void kiln_impl_store_relaxed(char *to, const uint32_t *w, int bytes)
{
    kiln_impl_store(to, w, bytes);
}

KILN_IMPL_DEVICE void kiln_impl_fence(void)
{
}

/* Earlier blocks have ended by now. */
KILN_IMPL_DEVICE void kiln_impl_keep_waiting(void)
{
    KILN_IMPL_REQUIRE(false, "a block waits for what no earlier one wrote");
}

KILN_IMPL_DEVICE void kiln_impl_prefetch(const char *at)
{
    KILN_IMPL_REQUIRE(kiln_impl_is_allowed(at, 1, false), "a prefetch from outside the views");
}

KILN_IMPL_DEVICE void kiln_impl_prefetch_half(const char *at)
{
    kiln_impl_prefetch(at);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_fetch_add(char *at, uint32_t amount)
{
    uint32_t before = 0;
    kiln_impl_load(&before, at, 4);
    const uint32_t after = before + amount;
    kiln_impl_store(at, &after, 4);
    return before;
}

KILN_IMPL_DEVICE void kiln_impl_add_double(char *at, double amount)
{
    uint32_t words[2];
    double sum;
    kiln_impl_load(words, at, 8);
    memcpy(&sum, words, sizeof sum);
    sum += amount;
    memcpy(words, &sum, sizeof sum);
    kiln_impl_store(at, words, 8);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_add_shared(char *at, uint32_t amount)
{
    kiln_impl_require_shared(at, 4);
    return (*(uint32_t *)(void *)at += amount) - amount;
}

KILN_IMPL_DEVICE void kiln_impl_load_plain(uint32_t *w, const char *from, int bytes)
{
    KILN_IMPL_REQUIRE((uintptr_t)from % (size_t)bytes == 0, "a misaligned load");
    w[0] = 0;
    memcpy(w, from, (size_t)bytes);
}

KILN_IMPL_DEVICE void kiln_impl_load_shared(uint32_t *w, const char *from, int bytes)
{
    kiln_impl_require_shared(from, bytes);
    kiln_impl_load_plain(w, from, bytes);
}

KILN_IMPL_DEVICE void kiln_impl_store_shared(char *to, const uint32_t *w, int bytes)
{
    kiln_impl_require_shared(to, bytes);
    memcpy(to, w, (size_t)bytes);
}

KILN_IMPL_DEVICE void kiln_impl_start_copy(char *to, const char *from, int bytes)
{
    uint32_t w[4];
    kiln_impl_load(w, from, bytes);
    kiln_impl_store_shared(to, w, bytes);
}

KILN_IMPL_DEVICE void kiln_impl_await_copies(void)
{
}

#endif
