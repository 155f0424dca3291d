/* Binds searches, merges and filters to the matcher. */
#ifndef KILN_IMPL_ENGINE_MATCH_BIND_H
#define KILN_IMPL_ENGINE_MATCH_BIND_H

#include "../distance/bind.h"
#include "dense.h"
#include "direct.h"
#include "filter.h"
#include "scan.h"
#include "streamed.h"
#include "team.h"
#if KILN_IMPL_HOST_PASS
#include "launch.h"
#include "pairs_launch.h"
#endif

/* clang-format off */
/* For each form of search: X(its variant, the kernels that only some forms have, its launcher, its workspace's size).
 * A list of those kernels gives Y(name, kernel) for each. */
#define KILN_IMPL_FORM_KNN_SEARCH(X)               KILN_IMPL_ONE_SEARCH(X, KILN_IMPL_PLAIN, KILN_IMPL_PLAIN_EXTRAS)
#define KILN_IMPL_FORM_KNN_MASKED_SEARCH(X)        KILN_IMPL_ONE_SEARCH(X, KILN_IMPL_PAIR_MASK, KILN_IMPL_KNN_EXTRAS)
#define KILN_IMPL_FORM_COLLECTION_SEARCH(X)        KILN_IMPL_ONE_SEARCH(X, KILN_IMPL_COLLECTION, KILN_IMPL_KNN_EXTRAS)
#define KILN_IMPL_FORM_COLLECTION_MASKED_SEARCH(X) \
    KILN_IMPL_ONE_SEARCH(X, KILN_IMPL_COLLECTION | KILN_IMPL_PAIR_MASK, KILN_IMPL_KNN_EXTRAS)
#define KILN_IMPL_FORM_RADIUS_SEARCH(X)            KILN_IMPL_ONE_SEARCH(X, KILN_IMPL_WITHIN_RADIUS, KILN_IMPL_NOTHING)
#define KILN_IMPL_FORM_RADIUS_MASKED_SEARCH(X) \
    KILN_IMPL_ONE_SEARCH(X, KILN_IMPL_WITHIN_RADIUS | KILN_IMPL_PAIR_MASK, KILN_IMPL_NOTHING)
#define KILN_IMPL_FORM_SET_PAIRS_SEARCH(X) \
    X(KILN_IMPL_SET_PAIRS, KILN_IMPL_PAIRS_EXTRAS, kiln_impl_launch_pairs, kiln_impl_pairs_size)
#define KILN_IMPL_ONE_SEARCH(X, variant, extras) X(variant, extras, kiln_impl_launch_match, kiln_impl_match_size)
#define KILN_IMPL_KNN_EXTRAS(Y, name)   Y(name, team)
#define KILN_IMPL_PLAIN_EXTRAS(Y, name) Y(name, team) Y(name, direct) Y(name, dense_distances) Y(name, dense_select)
#define KILN_IMPL_PAIRS_EXTRAS(Y, name) Y(name, filter)

/* The option is the metric. */
#define KILN_IMPL_BIND_SEARCH(stamp, name, type, to, form, batched, function, option)                             \
    KILN_IMPL_SEARCH_KERNELS(name, type, option, form##_SEARCH(KILN_IMPL_FIRST), form##_SEARCH(KILN_IMPL_SECOND), \
                             KILN_IMPL_TENSOR_KERNEL)                                                             \
    KILN_IMPL_FINISH_KERNEL(name, kiln_impl_match_job,                                                            \
                            kiln_impl_match_finish(job, &metric, sums, name##_variant, NULL))                     \
    KILN_IMPL_LAUNCHER(stamp, KILN_IMPL_MATCHER(name, type, form, option, form##_SEARCH(KILN_IMPL_SECOND))        \
                       return form##_SEARCH(KILN_IMPL_THIRD)(&call, &matcher, &args))                             \
    KILN_IMPL_SEARCH_SIZER(stamp, name, form)

/* The metric, and all the kernels but the finish. */
#define KILN_IMPL_SEARCH_KERNELS(name, type, option, variant, extras, tensor_kernel)                    \
    KILN_IMPL_WITH_METRIC(name, option, type, type)                                                     \
    enum { name##_variant = (variant) };                                                                \
    KILN_IMPL_METRIC_KERNEL(name##_scan, name, KILN_IMPL_PAIR_TILE_THREADS, KILN_IMPL_BLOCKS_FOR(name), \
                            kiln_impl_match_job, KILN_IMPL_PAIR_TILE_SUMS,                              \
                            kiln_impl_match_scan(job, &metric, sums, name##_variant))                   \
    KILN_IMPL_SCANS_OF(option, type)(tensor_kernel, KILN_IMPL_STREAMED_KERNELS, name)                   \
    extras(KILN_IMPL_EXTRA_KERNEL, name)
#define KILN_IMPL_SCANS_OF(option, type) KILN_IMPL_CALL_WITH(KILN_IMPL_SCANS_IN, KILN_IMPL_PARTS(option, type, type))
#define KILN_IMPL_SCANS_IN(kind, sums, step, packed, packed_step, scans) scans
#define KILN_IMPL_FINISH_KERNEL(name, job_type, ...)                                                                  \
    KILN_IMPL_METRIC_KERNEL(name, name, KILN_IMPL_FINISH_THREADS, KILN_IMPL_FINISH_BLOCKS(name, (int)name##_variant), \
                            job_type, 1, __VA_ARGS__)

/* Statements that declare a launcher's `args` and `matcher`. */
#define KILN_IMPL_MATCHER(name, type, form, option, extras)                                              \
    KILN_IMPL_SEARCH_ARGS(form)                                                                          \
    kiln_impl_tensor_kernel tensors[] = {                                                                \
        KILN_IMPL_SCANS_OF(option, type)(KILN_IMPL_TENSOR_ENTRY, KILN_IMPL_NOTHING, name)                \
        {{KILN_IMPL_BITS, 0, 0, 0, 0, 0, 0, 0, KILN_UCHAR}, NULL}};                                      \
    kiln_impl_matcher matcher =                                                                          \
        kiln_impl_matcher_of(name##_traits(), name##_variant, name##_entry, name##_scan_entry, tensors); \
    KILN_IMPL_SCANS_OF(option, type)(KILN_IMPL_NOTHING, KILN_IMPL_STREAMED_ENTRIES, name)                \
    extras(KILN_IMPL_EXTRA_ENTRY, name)
#define KILN_IMPL_SEARCH_SIZER(stamp, name, form)                           \
    KILN_IMPL_SIZER(stamp, KILN_IMPL_SEARCH_ARGS(KILN_IMPL_SIZE_FORM(form)) \
                    return form##_SEARCH(KILN_IMPL_SIZE_FUNCTION)(&call, &args, name##_traits()))
#define KILN_IMPL_SIZE_FUNCTION(variant, extras, launch, size) size
#define KILN_IMPL_SEARCH_ARGS(form)                                \
    kiln_impl_search_args args = kiln_impl_search_defaults(&call); \
    form(KILN_IMPL_NOTHING, KILN_IMPL_SEARCH_ARG, KILN_IMPL_NOTHING)
#define KILN_IMPL_SEARCH_ARG(type, name) args.name = name;

#define KILN_IMPL_TENSOR_KERNEL(name, ...)           \
    KILN_IMPL_TENSOR_SCAN(name, kiln_impl_match_job, \
        kiln_impl_tensor_scan(job, &shape, name##_variant, NULL), __VA_ARGS__)
#define KILN_IMPL_TENSOR_SCAN(name, job_type, body, operand, width, tiles, group, steps, vectors, warps, blocks) \
    KILN_IMPL_KERNEL(name##_tensor_##width, warps * KILN_IMPL_WARP_SIZE, blocks, job_type,                       \
        const kiln_impl_tensor_shape shape = {operand, width, tiles, group, steps, vectors, warps, blocks,       \
                                              name##_traits().type};                                             \
        body)
#define KILN_IMPL_TENSOR_ENTRY(name, mma, width, ...) \
    {{mma, width, __VA_ARGS__, name##_traits().type}, name##_tensor_##width##_entry},

#define KILN_IMPL_STREAMED_KERNELS(name)                                                  \
    KILN_IMPL_KERNEL(name##_prepare, KILN_IMPL_FINISH_THREADS, 0, kiln_impl_match_job,    \
        const kiln_impl_metric_traits traits = name##_traits();                           \
        kiln_impl_prepare_queries(job, &traits, name##_variant))                          \
    KILN_IMPL_KERNEL(name##_streamed, KILN_IMPL_STREAMED_THREADS, 1, kiln_impl_match_job, \
        const kiln_impl_metric_traits traits = name##_traits();                           \
        kiln_impl_streamed_scan(job, &traits, name##_variant))
#define KILN_IMPL_STREAMED_ENTRIES(name) \
    matcher.prepare = name##_prepare_entry, matcher.streamed = name##_streamed_entry;

#define KILN_IMPL_EXTRA_KERNEL(name, kernel) KILN_IMPL_EXTRA_##kernel(name##_##kernel, name)
#define KILN_IMPL_EXTRA_ENTRY(name, kernel) matcher.kernel = name##_##kernel##_entry;
#define KILN_IMPL_EXTRA_team(kernel, name)                                                                        \
    KILN_IMPL_METRIC_KERNEL(kernel, name, KILN_IMPL_TEAM_THREADS, KILN_IMPL_TEAM_QUERIES, kiln_impl_match_job, 1, \
                            kiln_impl_team_finish(job, &metric, sums, name##_variant))
#define KILN_IMPL_EXTRA_direct(kernel, name)                                                    \
    KILN_IMPL_METRIC_KERNEL(kernel, name, KILN_IMPL_DIRECT_THREADS, 0, kiln_impl_direct_job, 1, \
                            kiln_impl_direct_search(job, &metric, sums))
#define KILN_IMPL_EXTRA_dense_distances(kernel, name)                                              \
    KILN_IMPL_METRIC_KERNEL(kernel, name, KILN_IMPL_PAIR_TILE_THREADS, KILN_IMPL_BLOCKS_FOR(name), \
        kiln_impl_distance_job, KILN_IMPL_PAIR_TILE_SUMS, kiln_impl_dense_distances(job, &metric, sums))
#define KILN_IMPL_EXTRA_dense_select(kernel, name)                           \
    KILN_IMPL_KERNEL(kernel, KILN_IMPL_TEAM_THREADS, 0, kiln_impl_dense_job, \
                     kiln_impl_dense_select(job, name##_traits().root))
#define KILN_IMPL_EXTRA_filter(kernel, name)                                                \
    KILN_IMPL_KERNEL(kernel, KILN_IMPL_MATCH_FILTER_THREADS, 0, kiln_impl_match_filter_job, \
                     kiln_impl_filter_pair(job, name##_traits().wide))

/* The option says how the merged distances are written. */
#define KILN_IMPL_AS_GIVEN false
#define KILN_IMPL_AS_ROOTS true
#define KILN_IMPL_BIND_MERGE(stamp, name, type, to, form, batched, function, roots)          \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MERGE_THREADS, 0, kiln_impl_match_merge_job,            \
                     kiln_impl_match_merge(job, KILN_IMPL_TYPE##type == KILN_DOUBLE, roots)) \
    KILN_IMPL_LAUNCHER(stamp,                                                                \
                       return kiln_impl_launch_merge(&call, name##_entry, KILN_IMPL_TYPE##type, offset_a, offset_b))

#define KILN_IMPL_BIND_FILTER(stamp, name, type, to, form, batched, function, variant)                   \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MATCH_FILTER_THREADS, 0, kiln_impl_match_filter_job,                \
                     kiln_impl_match_filter(job, KILN_IMPL_TYPE##type == KILN_DOUBLE, variant))          \
    KILN_IMPL_LAUNCHER(stamp,                                                                            \
        return kiln_impl_launch_match_filter(&call, name##_entry, KILN_IMPL_TYPE##type, variant, rules)) \
    KILN_IMPL_SIZER(stamp, return kiln_impl_match_filter_size(&call))
/* clang-format on */

#endif
