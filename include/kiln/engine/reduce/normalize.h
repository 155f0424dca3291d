/* Normalisation in two steps: a reduction leaves a scaling at the start of the workspace, and a map reads it. */
#ifndef KILN_IMPL_ENGINE_REDUCE_NORMALIZE_H
#define KILN_IMPL_ENGINE_REDUCE_NORMALIZE_H

#include <float.h>

#include "bind.h"

enum { KILN_IMPL_SCALING_FIELDS = 6, KILN_IMPL_SCALING_BYTES = KILN_IMPL_SCALING_FIELDS * sizeof(double) };

typedef struct {
    kiln_impl_reduce_job reduce;
    double params[2]; /* the call's numbers: a norm, or the ends of a range */
} kiln_impl_measure_job;

typedef struct {
    kiln_impl_map_job map;
    const char *params; /* the scaling */
} kiln_impl_rescale_job;

/* A float source is scaled in double, since its range or the scale may be beyond a float. */
KILN_IMPL_FN kiln_type kiln_impl_scaling_type(kiln_type from, kiln_type to)
{
    return kiln_impl_is_narrow(from) ? kiln_impl_working_type(from, to) : KILN_DOUBLE;
}

/* clang-format off */
/* The option gives X(kind of accumulator, finalizer), which writes the scaling. The function applies that. */
#define KILN_IMPL_BIND_NORMALIZE(stamp, name, type, to, form, batched, function, measure)                        \
    KILN_IMPL_SPEC(name##_measure, form, 0, KILN_IMPL_CODE(type),                                                \
        KILN_IMPL_ELEMENTS(kiln_impl_scaling_type(KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to)), KILN_DOUBLE, 0, 0) \
    KILN_IMPL_REDUCTION(name##_measure, KILN_IMPL_POOLED, KILN_IMPL_TYPE##type, measure(KILN_IMPL_FIRST))        \
    KILN_IMPL_KERNEL(name##_measure, KILN_IMPL_REDUCE_THREADS, KILN_IMPL_REDUCE_BLOCKS, kiln_impl_measure_job,   \
        kiln_impl_reduce(KILN_IMPL_REDUCER(name##_measure, &job->reduce, job->params, measure(KILN_IMPL_FIRST),  \
                                           measure(KILN_IMPL_SECOND))))                                          \
    KILN_IMPL_SPEC(name, form, 0, KILN_IMPL_CODE(type), KILN_IMPL_CODE(to), KILN_DOUBLE, 0,                      \
                   kiln_impl_is_narrow(KILN_IMPL_TYPE##to) ? KILN_IMPL_UNCLAMPED : 0)                            \
    KILN_IMPL_ITEM(name, kiln_impl_rescale(name##_spec(), function, p, k, at))                                   \
    KILN_IMPL_MAP_KERNEL(name, KILN_IMPL_IF_MASKED(form, KILN_IMPL_MAP_GATHER_BLOCKS, 0), kiln_impl_rescale_job, \
                         KILN_IMPL_MAP_BODY(form), name##_spec(), name##_item, NULL)                             \
    KILN_IMPL_LAUNCHER(stamp, KILN_IMPL_VALUES(form) return kiln_impl_launch_normalize(                          \
        &call, name##_measure_entry, name##_measure_reduction(), name##_entry, name##_spec(), numbers))          \
    KILN_IMPL_SIZER(stamp, return kiln_impl_normalize_size(name##_measure_reduction(), call.src))
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* With `centred`, the scaling is about zero, and not from the least element. */
typedef kiln_impl_number kiln_impl_rescale_fn(kiln_impl_number x, const uint32_t *scaling, kiln_type from,
                                              bool centred);

KILN_IMPL_DEVICE void kiln_impl_rescale(kiln_impl_spec spec, kiln_impl_rescale_fn *rescale, kiln_impl_packets *p, int k,
                                        const kiln_impl_context *at)
{
    const kiln_type from = kiln_impl_type_of(spec.sources), to = kiln_impl_type_of(spec.destinations);
    const kiln_type work = kiln_impl_scaling_type(from, to);
    const int size = (int)kiln_type_size(work);
    if (k == 0)
        kiln_impl_load_pieces(p->src[1], *(const char *const *)at->params, KILN_IMPL_SCALING_FIELDS * size, 2 * size);
    const kiln_impl_number value = rescale(kiln_impl_as(work, kiln_impl_number_in(p->src[0], k, from)), p->src[1], from,
                                           kiln_impl_count(spec.numbers) == 1);
    if (spec.flags & KILN_IMPL_UNCLAMPED)
        p->dst[1][k] = (uint32_t)kiln_impl_as_int(value);
    else
        kiln_impl_put_number(p->dst[0], k, to, value);
}
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_HOST size_t kiln_impl_normalize_size(kiln_impl_reduction what, const kiln_impl_view *src)
{
    const size_t partials = kiln_impl_reduction_size(what, src);
    return partials ? KILN_IMPL_SCALING_BYTES + partials : 0;
}

/* `numbers` has a zero after the call's. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_normalize(kiln_impl_call *call, kiln_impl_kernel *measuring,
                                                             kiln_impl_reduction what, kiln_impl_kernel *rescaling,
                                                             kiln_impl_spec spec, const double *numbers)
{
    const kiln_type work = kiln_impl_type_of(what.results);
    const double a = numbers[0], b = numbers[1], largest = work == KILN_FLOAT ? (double)FLT_MAX : DBL_MAX;
    const kiln_mat fields = kiln_mat_wrap(call->workspace.data, 1, 1, KILN_IMPL_SCALING_FIELDS, work, 0);
    const kiln_impl_view scaling = kiln_impl_view_of(kiln_batch_of(fields, 1, 0), KILN_ARG_WORKSPACE);
    kiln_impl_measure_job measure;
    kiln_impl_rescale_job rescale;
    kiln_impl_reduce_plan first;
    kiln_impl_map_plan second;
    kiln_impl_begin_reduce(&first, call, measuring, &measure.reduce, what);
    kiln_impl_check_map(&second, call, &rescale.map, spec);
    kiln_impl_refuse_if(call, !(fabs(a) <= largest && fabs(b) <= largest && fabs(b - a) <= largest), KILN_ARG_SCALAR,
                        KILN_BAD_VALUE);
    kiln_impl_check_workspace(call, kiln_impl_normalize_size(what, call->src));
    if (!kiln_impl_reduce_passes(&first) || !kiln_impl_has_elements(call->src))
        return call->status;
    first.results = &scaling;
    measure.reduce.partials += KILN_IMPL_SCALING_BYTES;
    memcpy(measure.params, numbers, sizeof measure.params);
    rescale.params = (const char *)fields.data;
    kiln_impl_launch_images(&first);
    return kiln_impl_launch_map(&second, rescaling);
}
#endif

#endif
