/* Binds a metric to the distance and matching engines. */
#ifndef KILN_IMPL_ENGINE_MATCH_BIND_H
#define KILN_IMPL_ENGINE_MATCH_BIND_H

#include "../distance/group.h"
#include "../distance/kernel.h"
#include "launch.h"

/* clang-format off */
/* Defines the types name_sum and name_result, and name_traits() and name_metric(). `sums` is a prefix, to which state,
 * result, start, combine and finish are added. `step` takes a sum and an element of each type, and returns the sum. */
#define KILN_IMPL_METRIC_FROM(name, a_type, b_type, kind, sums, step, packed, packed_step, scans)                 \
    typedef sums##state name##_sum;                                                                               \
    typedef sums##result name##_result;                                                                           \
    enum { name##_packed = (packed) && KILN_IMPL_TYPE##a_type == KILN_IMPL_TYPE##b_type };                        \
    KILN_IMPL_FN kiln_impl_metric_traits name##_traits(void)                                                      \
    {                                                                                                             \
        const kiln_impl_metric_traits kiln_is = {KILN_IMPL_TYPE##a_type, (int)sizeof(name##_sum),                 \
                                                 sizeof(name##_result) == 8, ((kind) & KILN_IMPL_ROOTED) != 0,    \
                                                 ((kind) & KILN_IMPL_SCALE_FREE) != 0, name##_packed != 0};       \
        return kiln_is;                                                                                           \
    }                                                                                                             \
    KILN_IMPL_FOR_DEVICE(                                                                                         \
    KILN_IMPL_DEVICE void name##_start(void *kiln_sum)                                                            \
    {                                                                                                             \
        *(name##_sum *)kiln_sum = sums##start();                                                                  \
    }                                                                                                             \
    KILN_IMPL_DEVICE void name##_step(void *kiln_sum, const uint32_t *kiln_a, const uint32_t *kiln_b, int kiln_k) \
    {                                                                                                             \
        KILN_IMPL_C_TYPE##a_type kiln_x = kiln_impl_get##a_type(kiln_a, kiln_k);                                  \
        KILN_IMPL_C_TYPE##b_type kiln_y = kiln_impl_get##b_type(kiln_b, kiln_k);                                  \
        kiln_impl_isolate(kind, &kiln_x, (int)sizeof kiln_x, false);                                              \
        kiln_impl_isolate(kind, &kiln_y, (int)sizeof kiln_y, false);                                              \
        *(name##_sum *)kiln_sum = step(*(name##_sum *)kiln_sum, kiln_x, kiln_y);                                  \
        kiln_impl_isolate(kind, kiln_sum, (int)sizeof(name##_sum), true);                                         \
    }                                                                                                             \
    KILN_IMPL_DEVICE void name##_combine(void *kiln_sum, const void *kiln_a, const void *kiln_b)                  \
    {                                                                                                             \
        *(name##_sum *)kiln_sum = sums##combine(*(const name##_sum *)kiln_a, *(const name##_sum *)kiln_b);        \
    }                                                                                                             \
    KILN_IMPL_DEVICE double name##_finish(const void *kiln_sum)                                                   \
    {                                                                                                             \
        name##_sum kiln_whole = *(const name##_sum *)kiln_sum;                                                    \
        kiln_impl_isolate(kind, &kiln_whole, (int)sizeof kiln_whole, true);                                       \
        return (double)(name##_result)sums##finish(kiln_whole);                                                   \
    }                                                                                                             \
    KILN_IMPL_DEVICE kiln_impl_metric name##_metric(void)                                                         \
    {                                                                                                             \
        const kiln_impl_metric kiln_metric = {name##_traits(), name##_start, name##_step, name##_combine,         \
                                              name##_finish, packed_step};                                        \
        return kiln_metric;                                                                                       \
    })

/* A kernel in which `call` has the metric and room for some sums. */
#define KILN_IMPL_METRIC_KERNEL(kernel, name, threads, blocks, job_type, count, call) \
    KILN_IMPL_RESIDENT_KERNEL(kernel, threads, blocks, job_type,                      \
                              const kiln_impl_metric metric = name##_metric(); name##_sum sums[count]; call)

/* Any bound makes the compiler spill a packed tile a little. Left to itself, with 0, it takes fewer registers. */
#define KILN_IMPL_BLOCKS_FOR(name) (name##_packed ? 0 : KILN_IMPL_PAIR_TILE_BLOCKS(sizeof(name##_sum)))

#define KILN_IMPL_DISTANCE_KERNEL(name, engine, count, all_pairs)                                \
    KILN_IMPL_METRIC_KERNEL(name, name, KILN_IMPL_PAIR_TILE_THREADS, KILN_IMPL_BLOCKS_FOR(name), \
                            kiln_impl_distance_job, count, engine(job, &metric, sums))           \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_distances(kernel, name##_traits(), all_pairs, call))

/* The tensor scans: X(name, operand, width, tiles, group, steps, vectors, warps, blocks), as in kiln_impl_tensor_shape.
 * A warp's queries take up to 128 registers of each lane, and the rest of the shape fits what they leave. Large blocks
 * share the work of staging. Cheaper products need larger groups, since keeping a key costs the same for all; smaller
 * groups leave the finish less to measure. */
#define KILN_IMPL_NO_SCANS(X, name)
#define KILN_IMPL_BIT_SCANS(X, name)               \
    X(name, KILN_IMPL_BITS, 32, 4, 16, 1, 2, 8, 2) \
    X(name, KILN_IMPL_BITS, 64, 4, 16, 1, 4, 12, 1)
#define KILN_IMPL_BYTE_SCANS(X, name)                \
    X(name, KILN_IMPL_BYTES, 64, 4, 8, 1, 4, 12, 1)  \
    X(name, KILN_IMPL_BYTES, 128, 4, 8, 1, 4, 12, 1) \
    X(name, KILN_IMPL_BYTES, 256, 4, 8, 1, 4, 8, 1)
#define KILN_IMPL_HALF_SCANS(X, name)                \
    X(name, KILN_IMPL_HALVES, 128, 4, 4, 2, 4, 8, 1) \
    X(name, KILN_IMPL_HALVES, 256, 4, 4, 2, 4, 8, 1) \
    X(name, KILN_IMPL_HALVES, 512, 2, 4, 2, 4, 8, 1)

#define KILN_IMPL_TENSOR_KERNEL(name, operand, width, tiles, group, steps, vectors, warps, blocks)             \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_DEVICE void name##_tensor_##width##_scan(const kiln_impl_match_job *job)    \
    {                                                                                                          \
        const kiln_impl_tensor_shape shape = {operand, width, tiles, group, steps, vectors, warps, blocks};    \
        kiln_impl_tensor_scan(job, &shape);                                                                    \
    })                                                                                                         \
    KILN_IMPL_RESIDENT_KERNEL(name##_tensor_##width, warps * KILN_IMPL_WARP_SIZE, blocks, kiln_impl_match_job, \
                              name##_tensor_##width##_scan(job))
#define KILN_IMPL_TENSOR_ENTRY(name, operand, width, ...) \
    {{operand, width, __VA_ARGS__}, KILN_IMPL_ENTRY(name##_tensor_##width)},

#define KILN_IMPL_SEARCH_KERNELS(name, variant, scans)                                                        \
    KILN_IMPL_METRIC_KERNEL(name, name, KILN_IMPL_FINISH_THREADS, KILN_IMPL_FINISH_BLOCKS(name, variant),     \
                            kiln_impl_match_job, 1, kiln_impl_match_finish(job, &metric, sums, variant))      \
    KILN_IMPL_METRIC_KERNEL(name##_scan, name, KILN_IMPL_PAIR_TILE_THREADS, KILN_IMPL_BLOCKS_FOR(name),       \
                            kiln_impl_match_job, KILN_IMPL_PAIR_TILE_SUMS,                                    \
                            kiln_impl_match_scan(job, &metric, sums, ((variant) & KILN_IMPL_PAIR_MASK) != 0)) \
    scans(KILN_IMPL_TENSOR_KERNEL, name)                                                                      \
    KILN_IMPL_HANDLE(name##_plain, name##_scan)                                                               \
    static kiln_impl_tensor_kernel name##_tensors[] KILN_IMPL_UNUSED = {                                      \
        scans(KILN_IMPL_TENSOR_ENTRY, name) {{KILN_IMPL_BITS, 0, 0, 0, 0, 0, 0, 0}, NULL}};                   \
    KILN_IMPL_FOR_HOST(                                                                                       \
    KILN_IMPL_HOST kiln_status name##_search(kiln_impl_kernel *finish, const kiln_impl_call *call)            \
    {                                                                                                         \
        const kiln_impl_matcher matcher = {name##_traits(), variant, finish, name##_plain, name##_tensors};   \
        return kiln_impl_launch_match(&matcher, call);                                                        \
    }                                                                                                         \
    KILN_IMPL_HOST size_t name##_size(const kiln_impl_call *call)                                             \
    {                                                                                                         \
        return kiln_impl_match_size(call, call->extras.integers[1], name##_traits());                         \
    })                                                                                                        \
    KILN_IMPL_LAUNCHER(name, name##_search(kernel, call))

/* The finish waits on memory, so it wants as many blocks as it can have without spilling registers. */
#define KILN_IMPL_FINISH_BLOCKS(name, variant) \
    (sizeof(name##_sum) > 4 && !name##_packed ? 4 : name##_packed || (variant) ? 5 : 6)

/* The user's device functions `name_*`, for the metric that `impl` was bound to. */
#define KILN_IMPL_GROUP_FUNCTIONS(text, name, impl, a_type, b_type, group, most)                                       \
    KILN_IMPL_ASSERT((group) >= 1 && (group) <= 1024 && ((group) & ((group) - 1)) == 0 && (most) >= 1,                 \
                     "kiln (" text "): the group is a power of two up to 1024, and the length is positive")            \
    typedef impl##_result name##_result;                                                                               \
    typedef KILN_IMPL_C_TYPE##a_type impl##_a;                                                                         \
    typedef KILN_IMPL_C_TYPE##b_type impl##_b;                                                                         \
    enum { impl##_run = KILN_IMPL_RUN(sizeof(impl##_a), sizeof(impl##_b), group, most) };                              \
    enum { impl##_runs = ((most) + (group) * impl##_run - 1) / ((group) * impl##_run) };                               \
    typedef struct {                                                                                                   \
        uint32_t kiln_impl_words[impl##_runs * ((impl##_run * sizeof(impl##_a) + 3) / 4)];                             \
        int kiln_impl_length;                                                                                          \
    } name##_query;                                                                                                    \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_DEVICE kiln_impl_thread_group impl##_team(impl##_sum *kiln_sums)                    \
    {                                                                                                                  \
        KILN_IMPL_BLOCK_STATIC impl##_sum kiln_of_warps[KILN_IMPL_WARP_SIZE];                                          \
        const kiln_impl_thread_group kiln_team = {(int)sizeof(impl##_a), (int)sizeof(impl##_b), group, impl##_run,     \
            impl##_runs, most, kiln_sums, (group) > KILN_IMPL_WARP_SIZE ? kiln_of_warps : NULL};                       \
        return kiln_team;                                                                                              \
    })                                                                                                                 \
    KILN_IMPL_DEVICE name##_query impl##_load(const impl##_a *kiln_query, int kiln_length, bool kiln_full)             \
    {                                                                                                                  \
        name##_query kiln_cached;                                                                                      \
        (void)kiln_query, (void)kiln_full;                                                                             \
        kiln_cached.kiln_impl_length = kiln_length;                                                                    \
        KILN_IMPL_FOR_DEVICE(const kiln_impl_thread_group kiln_team = impl##_team(NULL);                               \
            kiln_impl_cache_query(&kiln_team, kiln_cached.kiln_impl_words, kiln_query, kiln_length, kiln_full);)       \
        return kiln_cached;                                                                                            \
    }                                                                                                                  \
    KILN_IMPL_DEVICE name##_query name##_load(const impl##_a *kiln_query, int kiln_length)                             \
    {                                                                                                                  \
        return impl##_load(kiln_query, kiln_length, false);                                                            \
    }                                                                                                                  \
    KILN_IMPL_DEVICE name##_query name##_load_full(const impl##_a *kiln_query)                                         \
    {                                                                                                                  \
        return impl##_load(kiln_query, most, true);                                                                    \
    }                                                                                                                  \
    KILN_IMPL_GROUP_DISTANCE(name##_distance, impl, (const name##_query *kiln_query, const impl##_b *kiln_train),      \
        kiln_impl_cached_distance, kiln_query->kiln_impl_words, kiln_train, kiln_query->kiln_impl_length, false)       \
    KILN_IMPL_GROUP_DISTANCE(name##_distance_full, impl, (const name##_query *kiln_query, const impl##_b *kiln_train), \
        kiln_impl_cached_distance, kiln_query->kiln_impl_words, kiln_train, most, true)                                \
    KILN_IMPL_GROUP_DISTANCE(name##_distance_uncached, impl,                                                           \
        (const impl##_a *kiln_query, const impl##_b *kiln_train, int64_t kiln_length KILN_IMPL_UNUSED),                \
        kiln_impl_uncached_distance, kiln_query, kiln_train, kiln_length)
#define KILN_IMPL_GROUP_DISTANCE(function, impl, parameters, engine, ...)                     \
    KILN_IMPL_DEVICE impl##_result function parameters                                        \
    {                                                                                         \
        double kiln_distance = 0;                                                             \
        (void)kiln_query, (void)kiln_train;                                                   \
        KILN_IMPL_FOR_DEVICE(impl##_sum kiln_sums[2];                                         \
                             const kiln_impl_metric kiln_metric = impl##_metric();            \
                             const kiln_impl_thread_group kiln_team = impl##_team(kiln_sums); \
                             kiln_distance = engine(&kiln_metric, &kiln_team, __VA_ARGS__);)  \
        return (impl##_result)kiln_distance;                                                  \
    }
/* clang-format on */

#endif
