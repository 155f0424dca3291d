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
#include "pairs_launch.h"
#endif

/* clang-format off */
/* The variant of each form of search. */
#define KILN_IMPL_FORM_KNN_VARIANT               KILN_IMPL_PLAIN
#define KILN_IMPL_FORM_KNN_MASKED_VARIANT        KILN_IMPL_PAIR_MASK
#define KILN_IMPL_FORM_RADIUS_VARIANT            KILN_IMPL_WITHIN_RADIUS
#define KILN_IMPL_FORM_RADIUS_MASKED_VARIANT     (KILN_IMPL_WITHIN_RADIUS | KILN_IMPL_PAIR_MASK)
#define KILN_IMPL_FORM_COLLECTION_VARIANT        KILN_IMPL_COLLECTION
#define KILN_IMPL_FORM_COLLECTION_MASKED_VARIANT (KILN_IMPL_COLLECTION | KILN_IMPL_PAIR_MASK)
#define KILN_IMPL_FORM_SET_PAIRS_VARIANT         KILN_IMPL_SET_PAIRS

/* The form that has a direct search, and the one that has a filter and a host side of its own. */
#define KILN_IMPL_FORM_KNN_DIRECT KILN_IMPL_FOUND()
#define KILN_IMPL_FORM_SET_PAIRS_FILTERS KILN_IMPL_FOUND()
#define KILN_IMPL_IF_DIRECT(form, macro) KILN_IMPL_IF(form##_DIRECT, macro, KILN_IMPL_NOTHING)
#define KILN_IMPL_IF_PAIRS(form, yes, no) KILN_IMPL_IF(form##_FILTERS, yes, no)

/* The option is the metric. */
#define KILN_IMPL_BIND_SEARCH(stamp, name, type, to, form, batched, function, option)                                    \
    KILN_IMPL_SEARCH_KERNELS(name, type, form, option, form##_VARIANT)                                                   \
    KILN_IMPL_FINISH_KERNEL(name, kiln_impl_match_job, kiln_impl_match_finish(job, &metric, sums, name##_variant, NULL)) \
    KILN_IMPL_IF_DIRECT(form, KILN_IMPL_DIRECT_KERNEL)(name)                                                             \
    KILN_IMPL_LAUNCHER(stamp, KILN_IMPL_LAUNCH_SEARCH(name, type, form, option,                                          \
                                                      KILN_IMPL_IF_DIRECT(form, KILN_IMPL_DIRECT_ENTRY)(name)))          \
    KILN_IMPL_SEARCH_SIZER(stamp, name, form)

/* The metric, and the kernels that are the same with a guide as without. */
#define KILN_IMPL_SEARCH_KERNELS(name, type, form, option, variant)                                     \
    KILN_IMPL_WITH_METRIC(name, option, type, type)                                                     \
    enum { name##_variant = (variant) };                                                                \
    KILN_IMPL_METRIC_KERNEL(name##_scan, name, KILN_IMPL_PAIR_TILE_THREADS, KILN_IMPL_BLOCKS_FOR(name), \
                            kiln_impl_match_job, KILN_IMPL_PAIR_TILE_SUMS,                              \
                            kiln_impl_match_scan(job, &metric, sums, name##_variant))                   \
    KILN_IMPL_SCANS_OF(option, type)(KILN_IMPL_TENSOR_KERNEL, KILN_IMPL_STREAMED_KERNELS, name)         \
    KILN_IMPL_IF_PAIRS(form, KILN_IMPL_PAIR_FILTER_KERNEL, KILN_IMPL_NOTHING)(name)
#define KILN_IMPL_SCANS_OF(option, type) KILN_IMPL_CALL_WITH(KILN_IMPL_SCANS_IN, KILN_IMPL_PARTS(option, type, type))
#define KILN_IMPL_SCANS_IN(kind, sums, step, packed, packed_step, scans) scans
#define KILN_IMPL_FINISH_KERNEL(name, job_type, ...)                                                                  \
    KILN_IMPL_METRIC_KERNEL(name, name, KILN_IMPL_FINISH_THREADS, KILN_IMPL_FINISH_BLOCKS(name, (int)name##_variant), \
                            job_type, 1, __VA_ARGS__)

/* A launcher's statements. The last argument adds to `matcher`. */
#define KILN_IMPL_LAUNCH_SEARCH(name, type, form, option, ...)                                                       \
    KILN_IMPL_SEARCH_ARGS(form)                                                                                      \
    kiln_impl_tensor_kernel tensors[] = {                                                                            \
        KILN_IMPL_SCANS_OF(option, type)(KILN_IMPL_TENSOR_ENTRY, KILN_IMPL_NOTHING, name)                            \
        {{KILN_IMPL_BITS, 0, 0, 0, 0, 0, 0, 0, KILN_UCHAR}, NULL}};                                                  \
    kiln_impl_matcher matcher = {name##_traits(), name##_variant, name##_entry, name##_scan_entry, tensors,          \
                                 NULL, NULL, NULL, KILN_IMPL_IF_PAIRS(form, name##_filter_entry, NULL), NULL, NULL}; \
    KILN_IMPL_SCANS_OF(option, type)(KILN_IMPL_NOTHING, KILN_IMPL_STREAMED_ENTRIES, name)                            \
    __VA_ARGS__                                                                                                      \
    return KILN_IMPL_IF_PAIRS(form, kiln_impl_launch_pairs, kiln_impl_launch_match)(&call, &matcher, &args)
#define KILN_IMPL_SEARCH_SIZER(stamp, name, form)                           \
    KILN_IMPL_SIZER(stamp, KILN_IMPL_SEARCH_ARGS(KILN_IMPL_SIZE_FORM(form)) \
        return KILN_IMPL_IF_PAIRS(form, kiln_impl_pairs_size, kiln_impl_match_size)(&call, &args, name##_traits()))
#define KILN_IMPL_SEARCH_ARGS(form)                                \
    kiln_impl_search_args args = kiln_impl_search_defaults(&call); \
    form(KILN_IMPL_NOTHING, KILN_IMPL_SEARCH_ARG, KILN_IMPL_NOTHING)
#define KILN_IMPL_SEARCH_ARG(type, name) args.name = name;

#define KILN_IMPL_TENSOR_KERNEL(name, operand, width, tiles, group, steps, vectors, warps, blocks)         \
    KILN_IMPL_KERNEL(name##_tensor_##width, warps * KILN_IMPL_WARP_SIZE, blocks, kiln_impl_match_job,      \
        const kiln_impl_tensor_shape shape = {operand, width, tiles, group, steps, vectors, warps, blocks, \
                                              name##_traits().type};                                       \
        kiln_impl_tensor_scan(job, &shape, name##_variant))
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

#define KILN_IMPL_DIRECT_KERNEL(name)                                                                  \
    KILN_IMPL_METRIC_KERNEL(name##_direct, name, KILN_IMPL_DIRECT_THREADS, 0, kiln_impl_direct_job, 1, \
                            kiln_impl_direct_search(job, &metric, sums))
#define KILN_IMPL_DIRECT_ENTRY(name) matcher.direct = name##_direct_entry;

#define KILN_IMPL_PAIR_FILTER_KERNEL(name)                                                         \
    KILN_IMPL_KERNEL(name##_filter, KILN_IMPL_MATCH_FILTER_THREADS, 0, kiln_impl_match_filter_job, \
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
