/* Binds a metric to the distance engine. A metric is a macro from ops/metrics.h, or the prefix of a user's functions.
 */
#ifndef KILN_IMPL_ENGINE_DISTANCE_BIND_H
#define KILN_IMPL_ENGINE_DISTANCE_BIND_H

#include "../../stamp/user_metric.h"
#include "group.h"
#include "kernel.h"
#if KILN_IMPL_HOST_PASS
#include "launch.h"
#endif

/* clang-format off */
/* The class that holds the values of two types: a row for one, from which the other picks. */
#define KILN_IMPL_MIX_uchar  8, 16, 32, 32F, 64F
#define KILN_IMPL_MIX_schar  KILN_IMPL_MIX_uchar
#define KILN_IMPL_MIX_ushort 16, 16, 32, 32F, 64F
#define KILN_IMPL_MIX_short  KILN_IMPL_MIX_ushort
#define KILN_IMPL_MIX_int    32, 32, 32, 64F, 64F
#define KILN_IMPL_MIX_float  32F, 32F, 64F, 32F, 64F
#define KILN_IMPL_MIX_double 64F, 64F, 64F, 64F, 64F
#define KILN_IMPL_MIX_half     KILN_IMPL_MIX_float
#define KILN_IMPL_MIX_bfloat16 KILN_IMPL_MIX_float
#define KILN_IMPL_PICK_uchar(b, s, i, f, d, family)  family##_##b
#define KILN_IMPL_PICK_schar(b, s, i, f, d, family)  family##_##b
#define KILN_IMPL_PICK_ushort(b, s, i, f, d, family) family##_##s
#define KILN_IMPL_PICK_short(b, s, i, f, d, family)  family##_##s
#define KILN_IMPL_PICK_int(b, s, i, f, d, family)    family##_##i
#define KILN_IMPL_PICK_float(b, s, i, f, d, family)  family##_##f
#define KILN_IMPL_PICK_double(b, s, i, f, d, family) family##_##d
#define KILN_IMPL_PICK_half     KILN_IMPL_PICK_float
#define KILN_IMPL_PICK_bfloat16 KILN_IMPL_PICK_float

/* What a step gets for an element. */
#define KILN_IMPL_STEP_TYPE(type) KILN_IMPL_IF(KILN_IMPL_IN_NUMERIC##type##_, KILN_IMPL_C_TYPE##type, float)

/* Expands to: kind, sum, step, packed, packed step, tensor scans. */
#define KILN_IMPL_PARTS(metric, a, b) \
    KILN_IMPL_IF(metric(KILN_IMPL_FOUND), KILN_IMPL_BUILT_IN_PARTS, KILN_IMPL_USER_PARTS)(metric, a, b)
#define KILN_IMPL_USER_PARTS(metric, a, b) KILN_IMPL_USER_WRITTEN, metric, metric##step, KILN_IMPL_UNPACKED
#define KILN_IMPL_BUILT_IN_PARTS(metric, a, b) \
    metric(KILN_IMPL_THIRD), KILN_IMPL_PICK(KILN_IMPL_PICK##b, KILN_IMPL_MIX##a, metric(KILN_IMPL_SECOND))
#define KILN_IMPL_PICK(picker, ...) picker(__VA_ARGS__)
#define KILN_IMPL_UNPACKED false, NULL, KILN_IMPL_NO_SCANS
#define KILN_IMPL_WITH_METRIC(name, metric, a, b) \
    KILN_IMPL_CALL_WITH(KILN_IMPL_METRIC_FROM, name, a, b, KILN_IMPL_PARTS(metric, a, b))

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
                                                 ((kind) & KILN_IMPL_SCALE_FREE) != 0, name##_packed != 0,        \
                                                 (kind) & (KILN_IMPL_AS_SQUARES | KILN_IMPL_AS_PRODUCT)};         \
        return kiln_is;                                                                                           \
    }                                                                                                             \
    KILN_IMPL_FOR_DEVICE(                                                                                         \
    KILN_IMPL_DEVICE void name##_start(void *kiln_sum)                                                            \
    {                                                                                                             \
        *(name##_sum *)kiln_sum = sums##start();                                                                  \
    }                                                                                                             \
    KILN_IMPL_DEVICE void name##_step(void *kiln_sum, const uint32_t *kiln_a, const uint32_t *kiln_b, int kiln_k) \
    {                                                                                                             \
        KILN_IMPL_STEP_TYPE(a_type) kiln_x = kiln_impl_get##a_type(kiln_a, kiln_k);                               \
        KILN_IMPL_STEP_TYPE(b_type) kiln_y = kiln_impl_get##b_type(kiln_b, kiln_k);                               \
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

/* A kernel whose statements have the metric and room for some sums. */
#define KILN_IMPL_METRIC_KERNEL(kernel, name, threads, blocks, job_type, count, ...)  \
    KILN_IMPL_KERNEL(kernel, threads, blocks, job_type,                               \
                     const kiln_impl_metric metric = name##_metric(); name##_sum sums[count]; __VA_ARGS__)

/* The option is the metric. */
#define KILN_IMPL_BIND_ROWS(...) KILN_IMPL_BIND_DISTANCES(kiln_impl_row_distances, false, __VA_ARGS__)
#define KILN_IMPL_BIND_PAIRS(...) KILN_IMPL_BIND_DISTANCES(kiln_impl_pair_distances, true, __VA_ARGS__)
#define KILN_IMPL_BIND_DISTANCES(body, all_pairs, stamp, name, type, to, form, batched, function, option) \
    KILN_IMPL_WITH_METRIC(name, option, type, type)                                                       \
    KILN_IMPL_METRIC_KERNEL(name, name, KILN_IMPL_PAIR_TILE_THREADS, KILN_IMPL_BLOCKS_FOR(name),          \
        kiln_impl_distance_job, all_pairs ? KILN_IMPL_PAIR_TILE_SUMS : 1, body(job, &metric, sums))       \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_distances(&call, name##_entry, name##_traits(), all_pairs))

/* The user's device functions `name_*`. Those that are kiln's own have `impl` in front. */
#define KILN_IMPL_BIND_GROUP(text, name, impl, metric, a_type, b_type, group, most)                                    \
    KILN_IMPL_WITH_METRIC(impl, metric, a_type, b_type)                                                                \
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
