/* Binds accumulators to the reduction engine.
 *
 * A row's binder is its scope, its function the finalizer, and its option a kind of accumulator. A kind K is a macro
 * K(X) that gives X(words, add, start, note, widen, merge). job.h describes those functions, but for add(accumulator,
 * number, type), which adds one value. */
#ifndef KILN_IMPL_ENGINE_REDUCE_BIND_H
#define KILN_IMPL_ENGINE_REDUCE_BIND_H

#include "../map/formula.h"
#include "job.h"
#if KILN_IMPL_DEVICE_PASS
#include "columns.h"
#include "results.h"
#endif
#if KILN_IMPL_HOST_PASS
#include "lines_launch.h"
#endif

/* clang-format off */
#define KILN_IMPL_BIND_POOLED(...)      KILN_IMPL_BIND_IMAGES(KILN_IMPL_POOLED, __VA_ARGS__)
#define KILN_IMPL_BIND_ONE_CHANNEL(...) KILN_IMPL_BIND_IMAGES(KILN_IMPL_ONE_CHANNEL, __VA_ARGS__)
#define KILN_IMPL_BIND_BY_CHANNEL(...)  KILN_IMPL_BIND_IMAGES(KILN_IMPL_BY_CHANNEL, __VA_ARGS__)
#define KILN_IMPL_BIND_BY_ROW(...)      KILN_IMPL_BIND_LINES(KILN_IMPL_BY_ROW, kiln_impl_reduce, __VA_ARGS__)
#define KILN_IMPL_BIND_BY_COLUMN(...)   KILN_IMPL_BIND_LINES(KILN_IMPL_BY_COLUMN, kiln_impl_reduce_columns, __VA_ARGS__)

/* Whole images give doubles. */
#define KILN_IMPL_BIND_IMAGES(scope, stamp, name, type, to, form, batched, finalize, kind)                      \
    KILN_IMPL_SPEC(name, form, batched, KILN_IMPL_CODE(type), KILN_IMPL_CODE(_double), 0, 0, 0)                 \
    KILN_IMPL_REDUCTION(name, scope, KILN_IMPL_TYPE##type, kind)                                                \
    KILN_IMPL_KERNEL(name, KILN_IMPL_REDUCE_THREADS, KILN_IMPL_REDUCE_BLOCKS, kiln_impl_reduce_job,             \
                     kiln_impl_reduce(KILN_IMPL_REDUCER(name, job, NULL, kind, finalize)))                      \
    KILN_IMPL_LAUNCHER(stamp, kiln_impl_reduce_job job;                                                         \
        return kiln_impl_launch_reduce(&call, name##_entry, &job, name##_reduction(), kiln_impl_launch_images)) \
    KILN_IMPL_SIZER(stamp, return kiln_impl_reduction_size(name##_reduction(), call.src))

/* Rows and columns give the stamp's second type, and have another kernel for short lines. */
#define KILN_IMPL_BIND_LINES(scope, body, stamp, name, type, to, form, batched, finalize, kind)         \
    KILN_IMPL_SPEC(name, form, 0, KILN_IMPL_CODE(type), KILN_IMPL_CODE(to), 0, 0, 0)                    \
    KILN_IMPL_REDUCTION(name, scope, KILN_IMPL_TYPE##type, kind)                                        \
    KILN_IMPL_KERNEL(name, KILN_IMPL_REDUCE_THREADS, KILN_IMPL_REDUCE_BLOCKS, kiln_impl_reduce_job,     \
                     body(KILN_IMPL_REDUCER(name, job, NULL, kind, finalize)))                          \
    KILN_IMPL_KERNEL(name##_lines, KILN_IMPL_LINE_THREADS, KILN_IMPL_LINE_BLOCKS, kiln_impl_reduce_job, \
                     kiln_impl_reduce_lines(KILN_IMPL_REDUCER(name, job, NULL, kind, finalize)))        \
    KILN_IMPL_LAUNCHER(stamp,                                                                           \
        return kiln_impl_launch_lines(&call, name##_entry, name##_lines_entry, name##_reduction()))     \
    KILN_IMPL_SIZER(stamp, return kiln_impl_reduction_size(name##_reduction(), call.src))

/* Defines name_reduction() from name_spec(), and name_item(), which adds an element of one source or the difference of
 * two. */
#define KILN_IMPL_REDUCTION(name, scope, type, kind)                                                                  \
    KILN_IMPL_FN kiln_impl_reduction name##_reduction(void)                                                           \
    {                                                                                                                 \
        return kiln_impl_reduction_of(name##_spec(), scope, type, kind(KILN_IMPL_FIRST), 1);                          \
    }                                                                                                                 \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_DEVICE void name##_item(kiln_impl_accumulator *t, kiln_impl_packets *p, int k,     \
                                                           const kiln_impl_context *at)                               \
    {                                                                                                                 \
        (void)at;                                                                                                     \
        kind(KILN_IMPL_SECOND)(t, kiln_impl_reduced_value(p, k, type, kiln_impl_count(name##_spec().sources)), type); \
    })

/* The argument of a kernel's body. */
#define KILN_IMPL_REDUCER(name, job, params, kind, finalize) \
    kiln_impl_reducer_of(job, name##_reduction(), params, name##_item, kind(KILN_IMPL_ACCUMULATOR_STEPS), finalize)
#define KILN_IMPL_ACCUMULATOR_STEPS(words, add, ...) __VA_ARGS__
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE kiln_impl_reducer kiln_impl_reducer_of(const kiln_impl_reduce_job *job, kiln_impl_reduction what,
                                                        const void *params, kiln_impl_accumulator_item_fn *item,
                                                        kiln_impl_accumulator_fn *start, kiln_impl_note_fn *note,
                                                        kiln_impl_accumulator_fn *widen, kiln_impl_merge_fn *merge,
                                                        kiln_impl_finalizer *finalize)
{
    const kiln_impl_reducer r = {job, what, params, item, start, note, widen, merge, finalize, false};
    return r;
}

/* For an accumulator that starts from zeros, or needs no widening. */
KILN_IMPL_DEVICE void kiln_impl_unchanged(kiln_impl_accumulator *t, kiln_type type)
{
    (void)t, (void)type;
}

/* Element k of one source, or the difference of two. That of floats is taken in double. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_reduced_value(const kiln_impl_packets *p, int k, kiln_type type,
                                                          int sources)
{
    const kiln_impl_number first = kiln_impl_number_in(p->src[0], k, type);
    if (sources == 1)
        return first;
    return kiln_impl_minus(kiln_impl_as(kiln_impl_is_integer(type) ? KILN_INT : KILN_DOUBLE, first),
                           kiln_impl_number_in(p->src[1], k, type));
}
#endif

#endif
