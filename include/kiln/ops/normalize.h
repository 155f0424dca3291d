/* Scales a matrix to a range or a norm: a reduction leaves an origin and a scale in the workspace, and a map reads
 * them. */
#ifndef KILN_IMPL_OPS_NORMALIZE_H
#define KILN_IMPL_OPS_NORMALIZE_H

#include "../core/reduce_call.h"

/* clang-format off */
#define KILN_IMPL_NORMALIZER(X, form, tally, measure)                   \
    X(KILN_IMPL_ONE_OR_TWO, KILN_IMPL_##form, KILN_IMPL_BIND_NORMALIZE, \
      (KILN_IMPL_##tally, kiln_impl_scale_by_##measure))

#define KILN_IMPL_OP_normalize_min_max(X)        KILN_IMPL_NORMALIZER(X, TO_RANGE, EXTREMES, range)
#define KILN_IMPL_OP_normalize_min_max_masked(X) KILN_IMPL_NORMALIZER(X, TO_RANGE_MASKED, EXTREMES, range)
#define KILN_IMPL_OP_normalize_l1(X)             KILN_IMPL_NORMALIZER(X, TO_NORM, SIZES, sum)
#define KILN_IMPL_OP_normalize_l1_masked(X)      KILN_IMPL_NORMALIZER(X, TO_NORM_MASKED, SIZES, sum)
#define KILN_IMPL_OP_normalize_l2(X)             KILN_IMPL_NORMALIZER(X, TO_NORM, SQUARES, root)
#define KILN_IMPL_OP_normalize_l2_masked(X)      KILN_IMPL_NORMALIZER(X, TO_NORM_MASKED, SQUARES, root)
#define KILN_IMPL_OP_normalize_max(X)            KILN_IMPL_NORMALIZER(X, TO_NORM, PEAK, peak)
#define KILN_IMPL_OP_normalize_max_masked(X)     KILN_IMPL_NORMALIZER(X, TO_NORM_MASKED, PEAK, peak)

#define KILN_IMPL_NORMALIZE_OPS(X)                                                                          \
    X(normalize_min_max) X(normalize_min_max_masked) X(normalize_l1) X(normalize_l1_masked) X(normalize_l2) \
    X(normalize_l2_masked) X(normalize_max) X(normalize_max_masked)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "tallies.h"

/* clang-format off */
/* The detail is (tally, conclusion). */
#define KILN_IMPL_BIND_NORMALIZE(name, type, to, form, detail)                                              \
    KILN_IMPL_NORMALIZE_PARTS(name, KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to, form, KILN_IMPL_FIRST detail, \
                              KILN_IMPL_SECOND detail, form##_READS(KILN_IMPL_SECOND))
#define KILN_IMPL_NORMALIZE_PARTS(name, from, to, form, tally, conclude, masked)                                    \
    KILN_IMPL_TALLY_KERNEL(name##_measure, from, form, KILN_IMPL_POOLED, tally, conclude, KILN_IMPL_SCALING_CODE)   \
    KILN_IMPL_HANDLE(name##_measuring, name##_measure)                                                              \
    KILN_IMPL_ITEM(name, kiln_impl_rescale(p, k, at, from, to))                                                     \
    KILN_IMPL_MAP_KERNEL(name, KILN_IMPL_JOIN(KILN_IMPL_RESCALING_, masked), kiln_impl_rescaling(from, to, masked), \
                         name##_item, NULL)                                                                         \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_normalize(name##_measuring, name##_measure_reduction(), kernel,       \
                                                        kiln_impl_rescaling(from, to, masked), call))               \
    KILN_IMPL_SIZER(name, kiln_impl_normalize_size(name##_measure_reduction(), call->src[0]))
#define KILN_IMPL_RESCALING_0 kiln_impl_map
#define KILN_IMPL_RESCALING_1 kiln_impl_map_masked
/* clang-format on */

/* An element becomes (element - origin) * scale + base. The three are doubles at the start of the workspace. */
enum { KILN_IMPL_ORIGIN, KILN_IMPL_SCALE, KILN_IMPL_BASE, KILN_IMPL_SCALING_BYTES = 32 };
#define KILN_IMPL_SCALING_CODE KILN_IMPL_PIXELS(KILN_DOUBLE, 3)

KILN_IMPL_FN kiln_impl_shape kiln_impl_rescaling(kiln_type from, kiln_type to, uint32_t masked)
{
    return KILN_IMPL_SHAPE(KILN_IMPL_ELEMENTS(from), KILN_IMPL_WHOLE(KILN_DOUBLE), 0, KILN_IMPL_ELEMENTS(to), 0,
                           masked * KILN_IMPL_MASKED | (kiln_impl_is_narrow(to) ? KILN_IMPL_UNCLAMPED : 0));
}
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_HOST size_t kiln_impl_normalize_size(kiln_impl_reduction what, const kiln_mat *src)
{
    const size_t partials = kiln_impl_reduction_size(what, src);
    return partials ? KILN_IMPL_SCALING_BYTES + partials : 0;
}

/* Checks all that either kernel would, before the first is launched. */
KILN_IMPL_HOST kiln_status kiln_impl_check_normalize(kiln_impl_shape shape, const kiln_impl_call *call, size_t needed)
{
    kiln_impl_map_job job;
    kiln_impl_views list;
    kiln_impl_operands all;
    memset(&all, 0, sizeof all);
    all.status = kiln_impl_check_map(&list, &job, shape, call, NULL, NULL);
    all.in_place = true;
    for (int n = 0; n < 2; n++)
        kiln_impl_refuse_if(&all, call->extras.numbers[n] != call->extras.numbers[n], KILN_ARG_SCALAR, KILN_BAD_VALUE);
    for (int i = 0; !all.status && needed && i < list.count; i++)
        kiln_impl_admit_region(&all, &list.regions[i], (kiln_argument)list.views[i].argument);
    all.in_place = false;
    kiln_impl_admit_workspace(&all, call->extras.workspace, needed);
    return all.status;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_normalize(kiln_impl_kernel *measuring, kiln_impl_reduction what,
                                                             kiln_impl_kernel *rescaling, kiln_impl_shape shape,
                                                             const kiln_impl_call *call)
{
    const size_t needed = kiln_impl_normalize_size(what, call->src[0]);
    kiln_status status = kiln_impl_check_normalize(shape, call, needed);
    if (status || !needed)
        return status;
    char *start = (char *)call->extras.workspace->data;
    const kiln_mat scaling = kiln_mat_wrap(start, 1, 1, 3, KILN_DOUBLE, 0);
    const kiln_workspace rest = {start + KILN_IMPL_SCALING_BYTES, needed - KILN_IMPL_SCALING_BYTES};
    kiln_impl_call measure = *call, rescale = *call;
    measure.dst[0] = rescale.src[1] = &scaling;
    measure.extras.workspace = &rest;
    status = kiln_impl_launch_reduce(measuring, what, &measure, kiln_impl_launch_images);
    return status ? status : kiln_impl_launch_map(rescaling, shape, &rescale, NULL, NULL);
}
#endif

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE void kiln_impl_put_scaling(const kiln_impl_outlet *to, double origin, double wanted, double actual,
                                            double base)
{
    kiln_impl_put_result(to, 0, KILN_IMPL_ORIGIN, origin);
    kiln_impl_put_result(to, 0, KILN_IMPL_SCALE, actual <= 0 ? 0 : wanted / actual);
    kiln_impl_put_result(to, 0, KILN_IMPL_BASE, base);
}

KILN_IMPL_DEVICE double kiln_impl_wanted(const kiln_impl_outlet *to, int n)
{
    return kiln_impl_job_number(&to->job->map, n, KILN_DOUBLE).d;
}

KILN_IMPL_DEVICE void kiln_impl_scale_by_range(const kiln_impl_tally *t, const kiln_impl_outlet *to)
{
    const double least = kiln_impl_extreme_in(t, to->what.type), a = kiln_impl_wanted(to, 0),
                 b = kiln_impl_wanted(to, 1);
    kiln_impl_put_scaling(to, least, fabs(b - a), kiln_impl_greatest_in(t, to->what.type) - least, a < b ? a : b);
}

#define KILN_IMPL_SCALER(norm)                                                                                \
    KILN_IMPL_DEVICE void kiln_impl_scale_by_##norm(const kiln_impl_tally *t, const kiln_impl_outlet *to)     \
    {                                                                                                         \
        kiln_impl_put_scaling(to, 0, kiln_impl_wanted(to, 0), kiln_impl_##norm##_in(t, to->what.type), -0.0); \
    }
KILN_IMPL_SCALER(sum)
KILN_IMPL_SCALER(root)
KILN_IMPL_SCALER(peak)

/* A float source is scaled in double, since its range or the scale may be beyond a float. */
KILN_IMPL_DEVICE void kiln_impl_rescale(kiln_impl_packets *p, int k, const kiln_impl_context *at, kiln_type from,
                                        kiln_type to)
{
    const kiln_type work = kiln_impl_is_narrow(from) ? kiln_impl_working_type(from, to) : KILN_DOUBLE;
    uint32_t *scaling = p->src[1];
    if (k == 0)
        kiln_impl_load_pieces(scaling, at->job->src[1].plane.data, 24, 8);
    const kiln_impl_number origin = kiln_impl_as(work, kiln_impl_number_in(scaling, KILN_IMPL_ORIGIN, KILN_DOUBLE));
    const kiln_impl_number scale = kiln_impl_as(work, kiln_impl_number_in(scaling, KILN_IMPL_SCALE, KILN_DOUBLE));
    const kiln_impl_number value = kiln_impl_fused(kiln_impl_minus(kiln_impl_number_in(p->src[0], k, from), origin),
                                                   scale, kiln_impl_number_in(scaling, KILN_IMPL_BASE, KILN_DOUBLE));
    if (kiln_impl_is_narrow(to))
        p->dst[1][k] = (uint32_t)kiln_impl_as_int(value);
    else
        kiln_impl_put_number(p->dst[0], k, to, value);
}
#endif

#endif
