/* Binds searches, merges and filters to the matcher. */
#ifndef KILN_IMPL_ENGINE_MATCH_BIND_H
#define KILN_IMPL_ENGINE_MATCH_BIND_H

#include "../distance/bind.h"
#include "direct.h"
#include "filter.h"
#include "finish.h"
#include "scan.h"
#include "streamed.h"
#if KILN_IMPL_HOST_PASS
#include "launch.h"
#endif

/* clang-format off */
/* The variant of each form of search. */
#define KILN_IMPL_FORM_KNN_VARIANT               KILN_IMPL_PLAIN
#define KILN_IMPL_FORM_KNN_MASKED_VARIANT        KILN_IMPL_PAIR_MASK
#define KILN_IMPL_FORM_RADIUS_VARIANT            KILN_IMPL_WITHIN_RADIUS
#define KILN_IMPL_FORM_RADIUS_MASKED_VARIANT     (KILN_IMPL_WITHIN_RADIUS | KILN_IMPL_PAIR_MASK)
#define KILN_IMPL_FORM_COLLECTION_VARIANT        KILN_IMPL_COLLECTION
#define KILN_IMPL_FORM_COLLECTION_MASKED_VARIANT (KILN_IMPL_COLLECTION | KILN_IMPL_PAIR_MASK)

/* The form that has a direct search. */
#define KILN_IMPL_FORM_KNN_DIRECT KILN_IMPL_FOUND()

/* The option is the metric. */
#define KILN_IMPL_BIND_SEARCH(stamp, name, type, to, form, batched, function, option)    \
    KILN_IMPL_WITH_METRIC(name, option, type, type)                                      \
    KILN_IMPL_SEARCH(stamp, name, form, form##_VARIANT,                                  \
                     KILN_IMPL_IF(form##_DIRECT, KILN_IMPL_DIRECT, KILN_IMPL_NO_DIRECT), \
                     KILN_IMPL_CALL_WITH(KILN_IMPL_SCANS_IN, KILN_IMPL_PARTS(option, type, type)))
#define KILN_IMPL_SCANS_IN(kind, sums, step, packed, packed_step, scans) scans

#define KILN_IMPL_SEARCH(stamp, name, form, variant, direct, scans)                                             \
    enum { name##_has_mask = ((variant) & KILN_IMPL_PAIR_MASK) != 0 };                                          \
    KILN_IMPL_METRIC_KERNEL(name, name, KILN_IMPL_FINISH_THREADS, KILN_IMPL_FINISH_BLOCKS(name, variant),       \
                            kiln_impl_match_job, 1, kiln_impl_match_finish(job, &metric, sums, variant))        \
    KILN_IMPL_METRIC_KERNEL(name##_scan, name, KILN_IMPL_PAIR_TILE_THREADS, KILN_IMPL_BLOCKS_FOR(name),         \
                            kiln_impl_match_job, KILN_IMPL_PAIR_TILE_SUMS,                                      \
                            kiln_impl_match_scan(job, &metric, sums, name##_has_mask))                          \
    scans(KILN_IMPL_TENSOR_KERNEL, KILN_IMPL_STREAMED_KERNELS, name)                                            \
    direct(KILN_IMPL_DIRECT_KERNEL, name)                                                                       \
    KILN_IMPL_LAUNCHER(stamp, KILN_IMPL_SEARCH_ARGS(form)                                                       \
        kiln_impl_tensor_kernel tensors[] = {                                                                   \
            scans(KILN_IMPL_TENSOR_ENTRY, KILN_IMPL_NOTHING, name)                                              \
            {{KILN_IMPL_BITS, 0, 0, 0, 0, 0, 0, 0, KILN_UCHAR}, NULL}};                                         \
        kiln_impl_matcher matcher = {name##_traits(), variant, name##_entry, name##_scan_entry, tensors,        \
                                     NULL, NULL, NULL};                                                         \
        scans(KILN_IMPL_NOTHING, KILN_IMPL_STREAMED_ENTRIES, name)                                              \
        direct(KILN_IMPL_DIRECT_ENTRY, name)                                                                    \
        return kiln_impl_launch_match(&call, &matcher, &args))                                                  \
    KILN_IMPL_SIZER(stamp, KILN_IMPL_SEARCH_ARGS(KILN_IMPL_SIZE_FORM(form))                                     \
                    return kiln_impl_match_size(&call, &args, name##_traits()))
#define KILN_IMPL_SEARCH_ARGS(form)                                \
    kiln_impl_search_args args = kiln_impl_search_defaults(&call); \
    form(KILN_IMPL_NOTHING, KILN_IMPL_SEARCH_ARG, KILN_IMPL_NOTHING)
#define KILN_IMPL_SEARCH_ARG(type, name) args.name = name;

#define KILN_IMPL_TENSOR_KERNEL(name, operand, width, tiles, group, steps, vectors, warps, blocks)         \
    KILN_IMPL_KERNEL(name##_tensor_##width, warps * KILN_IMPL_WARP_SIZE, blocks, kiln_impl_match_job,      \
        const kiln_impl_tensor_shape shape = {operand, width, tiles, group, steps, vectors, warps, blocks, \
                                              name##_traits().type};                                       \
        kiln_impl_tensor_scan(job, &shape, name##_has_mask))
#define KILN_IMPL_TENSOR_ENTRY(name, mma, width, ...) \
    {{mma, width, __VA_ARGS__, name##_traits().type}, name##_tensor_##width##_entry},

#define KILN_IMPL_STREAMED_KERNELS(name)                                                                 \
    KILN_IMPL_KERNEL(name##_prepare, KILN_IMPL_FINISH_THREADS, 0, kiln_impl_match_job,                   \
        const kiln_impl_metric_traits traits = name##_traits(); kiln_impl_prepare_queries(job, &traits)) \
    KILN_IMPL_KERNEL(name##_streamed, KILN_IMPL_STREAMED_THREADS, 1, kiln_impl_match_job,                \
        const kiln_impl_metric_traits traits = name##_traits(); kiln_impl_streamed_scan(job, &traits, name##_has_mask))
#define KILN_IMPL_STREAMED_ENTRIES(name) \
    matcher.prepare = name##_prepare_entry, matcher.streamed = name##_streamed_entry;

#define KILN_IMPL_DIRECT(X, name) X(name)
#define KILN_IMPL_NO_DIRECT(X, name)
#define KILN_IMPL_DIRECT_KERNEL(name)                                                                  \
    KILN_IMPL_METRIC_KERNEL(name##_direct, name, KILN_IMPL_DIRECT_THREADS, 0, kiln_impl_direct_job, 1, \
                            kiln_impl_direct_search(job, &metric, sums))
#define KILN_IMPL_DIRECT_ENTRY(name) matcher.direct = name##_direct_entry;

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
