/* Binds accumulators to the reduction engine, and writes their results.
 *
 * A kind of accumulator K is a macro K(X) that gives X(words, take, start, note, widen, merge). job.h describes those
 * functions, but for take(accumulator, number, type), which adds one value. */
#ifndef KILN_IMPL_ENGINE_REDUCE_BIND_H
#define KILN_IMPL_ENGINE_REDUCE_BIND_H

#include "../map/formula.h"
#include "job.h"
#if KILN_IMPL_DEVICE_PASS
#include "columns.h"
#endif
#if KILN_IMPL_HOST_PASS
#include "lines_launch.h"
#endif

/* clang-format off */
#define KILN_IMPL_ACCUMULATOR_SIZE(words, ...) words
#define KILN_IMPL_ACCUMULATOR_ADD(words, add, ...) add
#define KILN_IMPL_ACCUMULATOR_STEPS(words, add, ...) __VA_ARGS__

/* X(kernel body, what launches it) */
#define KILN_IMPL_POOLED_ENGINE(X)      X(kiln_impl_reduce, KILN_IMPL_IMAGES_LAUNCHER)
#define KILN_IMPL_ONE_CHANNEL_ENGINE(X) X(kiln_impl_reduce, KILN_IMPL_IMAGES_LAUNCHER)
#define KILN_IMPL_BY_CHANNEL_ENGINE(X)  X(kiln_impl_reduce, KILN_IMPL_IMAGES_LAUNCHER)
#define KILN_IMPL_BY_ROW_ENGINE(X)      X(kiln_impl_reduce, KILN_IMPL_LINES_LAUNCHER)
#define KILN_IMPL_BY_COLUMN_ENGINE(X)   X(kiln_impl_reduce_columns, KILN_IMPL_LINES_LAUNCHER)

#define KILN_IMPL_IMAGES_LAUNCHER(name, ...) \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_reduce(kernel, name##_reduction(), call, kiln_impl_launch_images))
#define KILN_IMPL_LINES_LAUNCHER(name, ...)                                                                    \
    KILN_IMPL_RESIDENT_KERNEL(name##_lines, KILN_IMPL_LINE_THREADS, 4, kiln_impl_reduce_job,                   \
        kiln_impl_reduce_lines(kiln_impl_reducer_of(job, name##_reduction(), NULL, name##_item, __VA_ARGS__))) \
    KILN_IMPL_HANDLE(name##_for_lines, name##_lines)                                                           \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_lines(kernel, name##_for_lines, name##_reduction(), call))

/* A kernel from name_reduction(), name_item() and the other steps, in the order of a kiln_impl_reducer. `common` is the
 * address of the kiln_impl_reduce_job in `job`. */
#define KILN_IMPL_REDUCE_KERNEL(name, body, job_type, common, params, ...)                         \
    KILN_IMPL_RESIDENT_KERNEL(name, KILN_IMPL_REDUCE_THREADS, KILN_IMPL_REDUCE_RESIDENT, job_type, \
        body(kiln_impl_reducer_of(common, name##_reduction(), params, name##_item, __VA_ARGS__)))

/* A kernel that accumulates the elements of a form's source, or the differences of its two. */
#define KILN_IMPL_ACCUMULATOR_KERNEL(name, type, form, scope, accumulator, finalize, results)                                \
    KILN_IMPL_FN kiln_impl_reduction name##_reduction(void)                                                                  \
    {                                                                                                                        \
        return kiln_impl_reduction_of(KILN_IMPL_ELEMENTS(type) * (form##_READS(KILN_IMPL_FIRST) == 2 ? 0x101 : 1),           \
                                      form##_READS(KILN_IMPL_SECOND) * KILN_IMPL_MASKED, scope, type, results,               \
                                      accumulator(KILN_IMPL_ACCUMULATOR_SIZE), 1);                                           \
    }                                                                                                                        \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_DEVICE void name##_item(kiln_impl_accumulator *t, kiln_impl_packets *p, int k,            \
                                                           const kiln_impl_context *at)                                      \
    {                                                                                                                        \
        (void)at;                                                                                                            \
        accumulator(KILN_IMPL_ACCUMULATOR_ADD)(t, kiln_impl_reduced_value(p, k, type, form##_READS(KILN_IMPL_FIRST)), type); \
    })                                                                                                                       \
    KILN_IMPL_REDUCE_KERNEL(name, scope##_ENGINE(KILN_IMPL_FIRST), kiln_impl_reduce_job, job, NULL,                          \
                            accumulator(KILN_IMPL_ACCUMULATOR_STEPS), finalize)

/* The detail is (scope, accumulator, finalizer, results), where results(code) gives the results' codes from that of the
 * stamp's second type. */
#define KILN_IMPL_BIND_REDUCTION(name, type, to, form, detail)                                           \
    KILN_IMPL_CALL_WITH(KILN_IMPL_REDUCTION_PARTS, name, KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to, form, \
                        KILN_IMPL_SPREAD detail)
#define KILN_IMPL_REDUCTION_PARTS(name, type, to, form, scope, accumulator, finalize, results)                    \
    KILN_IMPL_ACCUMULATOR_KERNEL(name, type, form, scope, accumulator, finalize, results(KILN_IMPL_ELEMENTS(to))) \
    scope##_ENGINE(KILN_IMPL_SECOND)(name, accumulator(KILN_IMPL_ACCUMULATOR_STEPS), finalize)                    \
    KILN_IMPL_SIZER(name, kiln_impl_reduction_size(name##_reduction(), call->src[0]))

#define KILN_IMPL_ONE_DOUBLE(code) KILN_IMPL_ELEMENTS(KILN_DOUBLE)
#define KILN_IMPL_TWO_DOUBLES(code) (KILN_IMPL_ELEMENTS(KILN_DOUBLE) * 0x101)
#define KILN_IMPL_AS_STAMPED(code) (code)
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

KILN_IMPL_DEVICE char *kiln_impl_result_address(const kiln_impl_results *to, int i, int channel)
{
    const kiln_impl_plane *plane = &to->job->map.dst[i];
    const size_t size = (size_t)kiln_impl_element_size(kiln_impl_code(to->what.results, i));
    return plane->data + to->team * plane->stride + (to->channel + (size_t)channel) * size;
}

/* Writes the nearest element to result i, `channel` places after the accumulator's own channel. */
KILN_IMPL_DEVICE void kiln_impl_write_number(const kiln_impl_results *to, int i, int channel, kiln_impl_number n)
{
    const kiln_type type = kiln_impl_type_of(kiln_impl_code(to->what.results, i));
    uint32_t words[2] = {0};
    if (kiln_impl_is_narrow(type))
        words[0] = (uint32_t)kiln_impl_clamp(kiln_impl_as_int(n), type);
    else
        kiln_impl_put_number(words, 0, type, n);
    kiln_impl_store(kiln_impl_result_address(to, i, channel), words, (int)kiln_type_size(type));
}

KILN_IMPL_DEVICE void kiln_impl_put_result(const kiln_impl_results *to, int i, int channel, double value)
{
    kiln_impl_write_number(to, i, channel, kiln_impl_double(value));
}

/* The first index from `index` on at which a one-channel source is selected and equals `value`, down to a zero's sign.
 * The packet that starts there has one. */
KILN_IMPL_DEVICE void kiln_impl_locate(const kiln_impl_results *to, int64_t index, double value, int64_t *x, int64_t *y)
{
    const kiln_impl_reduce_job *job = to->job;
    const kiln_impl_plane *src = &job->map.src[0].plane, *mask = &job->map.mask;
    const int size = (int)kiln_type_size(to->what.type);
    *y = index / job->cols;
    KILN_IMPL_NO_UNROLL
    for (*x = index - *y * job->cols;; *x = *x + 1 < job->cols ? *x + 1 : 0, *y += *x == 0) {
        uint32_t words[2] = {0}, selected = 1;
        kiln_impl_load(words, src->data + (size_t)*y * src->step + *x * size, size);
        if (to->what.spec.flags & KILN_IMPL_MASKED)
            kiln_impl_load(&selected, mask->data + (size_t)*y * mask->step + *x, 1);
        const double found = kiln_impl_as_double(kiln_impl_number_in(words, 0, to->what.type));
        if (selected && kiln_impl_bits_of_double(found) == kiln_impl_bits_of_double(value))
            return;
    }
}
#endif

#endif
