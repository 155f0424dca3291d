/* The distance between two vectors, measured by a group of threads inside a user's kernel.
 *
 * A vector is cut into runs of a few elements, which are striped across the group's threads. Each thread steps
 * through its runs in order, and then the sums of neighbouring threads are combined in a binary tree. */
#ifndef KILN_IMPL_ENGINE_DISTANCE_GROUP_H
#define KILN_IMPL_ENGINE_DISTANCE_GROUP_H

#include "metric.h"

/* Elements in a run: the largest power of two that fits 16 bytes and divides a thread's share. */
#define KILN_IMPL_RUN(a_size, b_size, group, length) \
    KILN_IMPL_LOWEST_POWER(((length) + (group)-1) / (group) | 16 / (int)((a_size) > (b_size) ? (a_size) : (b_size)))
#define KILN_IMPL_LOWEST_POWER(n) ((n) & -(n))

typedef struct {
    int a_size;     /* bytes in an element of the query */
    int b_size;     /* and of the train row */
    int group;      /* threads */
    int run;        /* elements */
    int runs;       /* that a thread caches */
    int most;       /* the longest vector, in elements */
    void *sum;      /* room for two sums */
    void *of_warps; /* shared memory for a sum from each warp, if the group has several */
} kiln_impl_thread_group;

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE const char *kiln_impl_element_at(const void *vector, int64_t element, int size)
{
    return (const char *)((uintptr_t)vector + (size_t)(element * size));
}

/* Loads the first `present` elements of a run, and zeros for the rest of 16 bytes. */
KILN_IMPL_DEVICE void kiln_impl_load_run(uint32_t *words, const char *from, int size, int run, int64_t present)
{
    kiln_impl_clear_words(words, KILN_IMPL_VECTOR);
    if (present >= run && (run == 1 || (uintptr_t)from % (size_t)(run * size) == 0)) {
        kiln_impl_load_plain(words, from, run * size);
        return;
    }
    KILN_IMPL_UNROLL
    for (int k = 0; k < run; k++) {
        uint32_t narrow = 0;
        if (k < present)
            kiln_impl_load_plain(size < 4 ? &narrow : words + k * size / 4, kiln_impl_element_at(from, k, size), size);
        if (size < 4)
            kiln_impl_set_piece(words, k, size, narrow);
    }
}

KILN_IMPL_DEVICE int kiln_impl_first_element(const kiln_impl_thread_group *team)
{
    return (int)(kiln_impl_flat_thread() % (uint32_t)team->group) * team->run;
}

/* How many elements there are from the start of a thread's r-th run. A full vector's runs are known to be whole. */
KILN_IMPL_DEVICE int kiln_impl_left_from_run(const kiln_impl_thread_group *team, int r, int length, bool full)
{
    const int round = team->group * team->run;
    length = length < 0 || length > team->most ? 0 : length;
    return full && (r + 1) * round <= length ? team->run : length - r * round - kiln_impl_first_element(team);
}

/* A run takes whole words of the cache. */
KILN_IMPL_DEVICE void kiln_impl_cache_query(const kiln_impl_thread_group *team, uint32_t *cache, const void *query,
                                            int length, bool full)
{
    const int words = kiln_impl_words_in(team->run * team->a_size);
    KILN_IMPL_UNROLL
    for (int r = 0; r < team->runs; r++) {
        const int first = r * team->group * team->run + kiln_impl_first_element(team);
        uint32_t run[4];
        kiln_impl_load_run(run, kiln_impl_element_at(query, first, team->a_size), team->a_size, team->run,
                           kiln_impl_left_from_run(team, r, length, full));
        KILN_IMPL_UNROLL
        for (int w = 0; w < words; w++)
            cache[r * words + w] = run[w];
    }
}

/* Combines each thread's sum with those of the lanes around it. All of them end with the same bits. */
KILN_IMPL_DEVICE void kiln_impl_combine_lanes(const kiln_impl_metric *metric, const kiln_impl_thread_group *team,
                                              int lanes)
{
    const int bytes = metric->traits.sum_bytes;
    void *other = (char *)team->sum + bytes;
    KILN_IMPL_UNROLL
    for (int level = 0; level < 5; level++) {
        const uint32_t flip = 1U << level;
        if (flip >= (uint32_t)lanes)
            break;
        const bool later = (kiln_impl_flat_thread() & flip) != 0;
        KILN_IMPL_UNROLL
        for (int at = 0; at < bytes; at += 4) {
            const size_t size = (size_t)kiln_impl_min(bytes - at, 4);
            uint32_t mine = 0;
            memcpy(&mine, (char *)team->sum + at, size);
            const uint32_t theirs =
                kiln_impl_shuffle_xor(mine, flip, (uint32_t)kiln_impl_min(team->group, KILN_IMPL_WARP_SIZE));
            const uint32_t first = later ? theirs : mine, second = later ? mine : theirs;
            memcpy((char *)team->sum + at, &first, size);
            memcpy((char *)other + at, &second, size);
        }
        metric->combine(team->sum, team->sum, other);
    }
}

KILN_IMPL_DEVICE double kiln_impl_group_result(const kiln_impl_metric *metric, const kiln_impl_thread_group *team)
{
    kiln_impl_combine_lanes(metric, team, team->group);
    if (team->group > KILN_IMPL_WARP_SIZE) {
        const uint32_t thread = kiln_impl_flat_thread(), warp = thread / KILN_IMPL_WARP_SIZE;
        const uint32_t warps = (uint32_t)team->group / KILN_IMPL_WARP_SIZE;
        const size_t bytes = (size_t)metric->traits.sum_bytes;
        if (thread % KILN_IMPL_WARP_SIZE == 0)
            memcpy((char *)team->of_warps + warp * bytes, team->sum, bytes);
        kiln_impl_sync_block();
        memcpy(team->sum, (char *)team->of_warps + (warp / warps * warps + thread % warps) * bytes, bytes);
        kiln_impl_sync_block();
        kiln_impl_combine_lanes(metric, team, (int)warps);
    }
    return kiln_impl_reported(metric, metric->finish(team->sum));
}

KILN_IMPL_DEVICE double kiln_impl_cached_distance(const kiln_impl_metric *metric, const kiln_impl_thread_group *team,
                                                  const uint32_t *cache, const void *train, int length, bool full)
{
    const int words = kiln_impl_words_in(team->run * team->a_size);
    metric->start(team->sum);
    KILN_IMPL_UNROLL
    for (int r = 0; r < team->runs; r++) {
        const int first = r * team->group * team->run + kiln_impl_first_element(team);
        const int present = kiln_impl_left_from_run(team, r, length, full);
        uint32_t a[4], b[4];
        KILN_IMPL_UNROLL
        for (int w = 0; w < 4; w++)
            a[w] = w < words ? cache[r * words + w] : 0;
        kiln_impl_load_run(b, kiln_impl_element_at(train, first, team->b_size), team->b_size, team->run, present);
        kiln_impl_step_packet(metric, team->sum, a, b, team->run, present);
    }
    const double distance = kiln_impl_group_result(metric, team);
    return length >= 0 && length <= team->most ? distance : (double)KILN_IMPL_NAN;
}

KILN_IMPL_DEVICE double kiln_impl_uncached_distance(const kiln_impl_metric *metric, const kiln_impl_thread_group *team,
                                                    const void *query, const void *train, int64_t length)
{
    metric->start(team->sum);
    for (int64_t first = kiln_impl_first_element(team); first < length; first += (int64_t)team->group * team->run) {
        const int present = (int)kiln_impl_min(length - first, team->run);
        uint32_t a[4], b[4];
        kiln_impl_load_run(a, kiln_impl_element_at(query, first, team->a_size), team->a_size, team->run, present);
        kiln_impl_load_run(b, kiln_impl_element_at(train, first, team->b_size), team->b_size, team->run, present);
        kiln_impl_step_packet(metric, team->sum, a, b, team->run, present);
    }
    return kiln_impl_group_result(metric, team);
}
#endif

#endif
