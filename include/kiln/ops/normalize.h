/* Scales a matrix to a range or a norm: a reduction of the finite elements leaves a scaling in the workspace, and a map
 * reads it. */
#ifndef KILN_IMPL_OPS_NORMALIZE_H
#define KILN_IMPL_OPS_NORMALIZE_H

#include "../stamp/reduce_forms.h"

/* clang-format off */
#define KILN_IMPL_NORMALIZER(X, form, accumulator, measure)             \
    X(KILN_IMPL_ONE_OR_TWO, KILN_IMPL_##form, KILN_IMPL_BIND_NORMALIZE, \
      (KILN_IMPL_##accumulator, kiln_impl_scale_by_##measure))

#define KILN_IMPL_OP_normalize_min_max(X)        KILN_IMPL_NORMALIZER(X, TO_RANGE, FINITE_EXTREMES, range)
#define KILN_IMPL_OP_normalize_min_max_masked(X) KILN_IMPL_NORMALIZER(X, TO_RANGE_MASKED, FINITE_EXTREMES, range)
#define KILN_IMPL_OP_normalize_l1(X)             KILN_IMPL_NORMALIZER(X, TO_NORM, FINITE_ABS_SUMS, sum)
#define KILN_IMPL_OP_normalize_l1_masked(X)      KILN_IMPL_NORMALIZER(X, TO_NORM_MASKED, FINITE_ABS_SUMS, sum)
#define KILN_IMPL_OP_normalize_l2(X)             KILN_IMPL_NORMALIZER(X, TO_NORM, FINITE_SQUARES, root)
#define KILN_IMPL_OP_normalize_l2_masked(X)      KILN_IMPL_NORMALIZER(X, TO_NORM_MASKED, FINITE_SQUARES, root)
#define KILN_IMPL_OP_normalize_max(X)            KILN_IMPL_NORMALIZER(X, TO_NORM, FINITE_PEAK, peak)
#define KILN_IMPL_OP_normalize_max_masked(X)     KILN_IMPL_NORMALIZER(X, TO_NORM_MASKED, FINITE_PEAK, peak)

#define KILN_IMPL_NORMALIZE_OPS(X)                                                                          \
    X(normalize_min_max) X(normalize_min_max_masked) X(normalize_l1) X(normalize_l1_masked) X(normalize_l2) \
    X(normalize_l2_masked) X(normalize_max) X(normalize_max_masked)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include <float.h>

#include "accumulators.h"

/* clang-format off */
/* The detail is (accumulator, finalizer). */
#define KILN_IMPL_BIND_NORMALIZE(name, type, to, form, detail)                                              \
    KILN_IMPL_NORMALIZE_PARTS(name, KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to, form, KILN_IMPL_FIRST detail, \
                              KILN_IMPL_SECOND detail, form##_READS(KILN_IMPL_SECOND), form##_CENTRED)
#define KILN_IMPL_NORMALIZE_PARTS(name, from, to, form, accumulator, finalize, masked, centred)               \
    KILN_IMPL_ACCUMULATOR_KERNEL(name##_measure, from, form, KILN_IMPL_POOLED, accumulator, finalize,         \
                           KILN_IMPL_PIXELS(kiln_impl_scaling_type(from, to), KILN_IMPL_SCALING_FIELDS))      \
    KILN_IMPL_HANDLE(name##_measuring, name##_measure)                                                        \
    KILN_IMPL_ITEM(name, kiln_impl_rescale(p, k, at, from, to, centred))                                      \
KILN_IMPL_JOIN(KILN_IMPL_RESCALING_, masked)(name, kiln_impl_rescaling(from, to, masked))                     \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_normalize(name##_measuring, name##_measure_reduction(), kernel, \
                                                        kiln_impl_rescaling(from, to, masked), call))         \
    KILN_IMPL_SIZER(name, kiln_impl_normalize_size(name##_measure_reduction(), call->src[0]))
#define KILN_IMPL_RESCALING_0(name, spec) KILN_IMPL_MAP_KERNEL(name, kiln_impl_map, spec, name##_item, NULL)
#define KILN_IMPL_RESCALING_1(name, spec) \
    KILN_IMPL_ROOMY_MAP_KERNEL(name, kiln_impl_map_masked, spec, name##_item, NULL)

/* Whether a form scales about zero, and not from the least element. */
#define KILN_IMPL_TO_NORM_CENTRED         true
#define KILN_IMPL_TO_NORM_MASKED_CENTRED  true
#define KILN_IMPL_TO_RANGE_CENTRED        false
#define KILN_IMPL_TO_RANGE_MASKED_CENTRED false

#define KILN_IMPL_FINITE_EXTREMES(X) \
    X(4, kiln_impl_add_finite_extremes, kiln_impl_start_extremes, NULL, kiln_impl_unchanged, kiln_impl_merge_extremes)
#define KILN_IMPL_FINITE_ABS_SUMS(X) \
    X(4, kiln_impl_add_finite_abs, kiln_impl_unchanged, NULL, kiln_impl_widen_sum, kiln_impl_merge_sums)
#define KILN_IMPL_FINITE_SQUARES(X) \
    X(4, kiln_impl_add_finite_square, kiln_impl_unchanged, NULL, kiln_impl_unchanged, kiln_impl_merge_sums)
#define KILN_IMPL_FINITE_PEAK(X) \
    X(4, kiln_impl_add_finite_peak, kiln_impl_unchanged, NULL, kiln_impl_widen_peak, kiln_impl_merge_peaks)
/* clang-format on */

/* The numbers at the start of the workspace. A norm N gives a source range of -N to N. */
enum {
    KILN_IMPL_FROM_LOW,  /* an element at or below this becomes exactly KILN_IMPL_TO_LOW */
    KILN_IMPL_FROM_HIGH, /* and one at or above this, exactly KILN_IMPL_TO_HIGH */
    KILN_IMPL_TO_LOW,
    KILN_IMPL_TO_HIGH,
    KILN_IMPL_SCALE,    /* for those between */
    KILN_IMPL_PRESCALE, /* a power of two that keeps the differences of reals, and the scale, within range */
    KILN_IMPL_SCALING_FIELDS
};
enum { KILN_IMPL_SCALING_BYTES = 48 };

/* A float source is scaled in double, since its range or the scale may be beyond a float. */
KILN_IMPL_FN kiln_type kiln_impl_scaling_type(kiln_type from, kiln_type to)
{
    return kiln_impl_is_narrow(from) ? kiln_impl_working_type(from, to) : KILN_DOUBLE;
}

KILN_IMPL_FN kiln_impl_spec kiln_impl_rescaling(kiln_type from, kiln_type to, uint32_t masked)
{
    return KILN_IMPL_SPEC(KILN_IMPL_ELEMENTS(from), KILN_IMPL_WHOLE(kiln_impl_scaling_type(from, to)), 0,
                          KILN_IMPL_ELEMENTS(to), 0,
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
KILN_IMPL_HOST kiln_status kiln_impl_check_normalize(kiln_impl_spec spec, const kiln_impl_call *call, size_t needed)
{
    kiln_impl_map_job job;
    kiln_impl_views list;
    kiln_impl_operands all;
    memset(&all, 0, sizeof all);
    all.status = kiln_impl_check_map(&list, &job, spec, call, NULL, NULL);
    all.in_place = true;
    const double a = call->extras.numbers[0], b = call->extras.numbers[1];
    const double largest = kiln_impl_type_of(kiln_impl_code(spec.sources, 1)) == KILN_FLOAT ? (double)FLT_MAX : DBL_MAX;
    kiln_impl_refuse_if(&all, !(fabs(a) <= largest && fabs(b) <= largest && fabs(b - a) <= largest), KILN_ARG_SCALAR,
                        KILN_BAD_VALUE);
    for (int i = 0; !all.status && needed && i < list.count; i++)
        kiln_impl_admit_region(&all, &list.regions[i], (kiln_argument)list.views[i].argument);
    all.in_place = false;
    kiln_impl_admit_workspace(&all, call->extras.workspace, needed);
    return all.status;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_normalize(kiln_impl_kernel *measuring, kiln_impl_reduction what,
                                                             kiln_impl_kernel *rescaling, kiln_impl_spec spec,
                                                             const kiln_impl_call *call)
{
    const size_t needed = kiln_impl_normalize_size(what, call->src[0]);
    kiln_status status = kiln_impl_check_normalize(spec, call, needed);
    if (status || !needed)
        return status;
    char *start = (char *)call->extras.workspace->data;
    const kiln_mat scaling = kiln_mat_wrap(start, 1, 1, KILN_IMPL_SCALING_FIELDS, kiln_impl_type_of(what.results), 0);
    const kiln_workspace rest = {start + KILN_IMPL_SCALING_BYTES, needed - KILN_IMPL_SCALING_BYTES};
    kiln_impl_call measure = *call, rescale = *call;
    measure.dst[0] = rescale.src[1] = &scaling;
    measure.extras.workspace = &rest;
    status = kiln_impl_launch_reduce(measuring, what, &measure, kiln_impl_launch_images);
    return status ? status : kiln_impl_launch_map(rescaling, spec, &rescale, NULL, NULL);
}
#endif

#if KILN_IMPL_DEVICE_PASS
/* Defines kiln_impl_add_finite_<part>(), which takes `neutral` in place of NaN or an infinity. */
#define KILN_IMPL_FINITE_TAKER(part, neutral)                                                                       \
    KILN_IMPL_DEVICE void kiln_impl_add_finite_##part(kiln_impl_accumulator *t, kiln_impl_number n, kiln_type type) \
    {                                                                                                               \
        n.f = fabsf(n.f) < KILN_IMPL_INFINITY ? n.f : neutral;                                                      \
        n.d = fabs(n.d) < (double)KILN_IMPL_INFINITY ? n.d : (double)neutral;                                       \
        kiln_impl_add_##part(t, n, type);                                                                           \
    }
KILN_IMPL_FINITE_TAKER(extremes, KILN_IMPL_NAN)
KILN_IMPL_FINITE_TAKER(abs, 0)
KILN_IMPL_FINITE_TAKER(square, 0)
KILN_IMPL_FINITE_TAKER(peak, 0)

/* The power of two that brings a positive double near 1. */
KILN_IMPL_DEVICE double kiln_impl_inverse_power(double size)
{
    const uint32_t exponent = (uint32_t)(kiln_impl_bits_of_double(size) >> 52);
    const uint32_t words[2] = {0, (exponent < 2046 ? 2046 - exponent : 1) << 20};
    return kiln_impl_get_double(words, 0);
}

/* Maps `origin` to `base`, and `high` to `top`; with `centred`, the range goes as far the other way. If the source has
 * no range, all that is finite becomes `base`. */
KILN_IMPL_DEVICE void kiln_impl_put_scaling(const kiln_impl_results *to, double origin, double high, double base,
                                            double top, bool centred)
{
    const bool flat = !(high > origin);
    const double prescale = !kiln_impl_is_integer(to->what.type) && !flat ? kiln_impl_inverse_power(high - origin) : 1;
    const double end = flat ? (double)KILN_IMPL_INFINITY : high;
    kiln_impl_put_result(to, 0, KILN_IMPL_FROM_LOW, centred ? -end : origin <= high ? origin : 0);
    kiln_impl_put_result(to, 0, KILN_IMPL_FROM_HIGH, end);
    kiln_impl_put_result(to, 0, KILN_IMPL_TO_LOW, centred ? -top : base);
    kiln_impl_put_result(to, 0, KILN_IMPL_TO_HIGH, top);
    kiln_impl_put_result(to, 0, KILN_IMPL_SCALE, flat ? 0 : (top - base) / (high * prescale - origin * prescale));
    kiln_impl_put_result(to, 0, KILN_IMPL_PRESCALE, prescale);
}

/* The call's n-th number, as the map will see it. */
KILN_IMPL_DEVICE double kiln_impl_wanted(const kiln_impl_results *to, int n)
{
    const kiln_impl_number given = kiln_impl_job_number(&to->job->map, n, KILN_DOUBLE);
    return kiln_impl_as_double(kiln_impl_as(kiln_impl_type_of(to->what.results), given));
}

KILN_IMPL_DEVICE void kiln_impl_scale_by_range(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    const double a = kiln_impl_wanted(to, 0), b = kiln_impl_wanted(to, 1);
    kiln_impl_put_scaling(to, kiln_impl_extreme_in(t, to->what.type), kiln_impl_max_in(t, to->what.type), a < b ? a : b,
                          a < b ? b : a, false);
}

#define KILN_IMPL_SCALER(norm)                                                                                   \
    KILN_IMPL_DEVICE void kiln_impl_scale_by_##norm(const kiln_impl_accumulator *t, const kiln_impl_results *to) \
    {                                                                                                            \
        kiln_impl_put_scaling(to, 0, kiln_impl_##norm##_in(t, to->what.type), 0, kiln_impl_wanted(to, 0), true); \
    }
KILN_IMPL_SCALER(sum)
KILN_IMPL_SCALER(root)
KILN_IMPL_SCALER(peak)

/* Keeps NaN. The bounds may come in either order. */
KILN_IMPL_DEVICE double kiln_impl_between(double value, double a, double b)
{
    const double low = a < b ? a : b, high = a < b ? b : a;
    return value < low ? low : value > high ? high : value;
}

KILN_IMPL_DEVICE void kiln_impl_rescale(kiln_impl_packets *p, int k, const kiln_impl_context *at, kiln_type from,
                                        kiln_type to, bool centred)
{
    const kiln_type work = kiln_impl_scaling_type(from, to);
    const int size = (int)kiln_type_size(work);
    uint32_t *scaling = p->src[1];
    if (k == 0)
        kiln_impl_load_pieces(scaling, at->job->src[1].plane.data, KILN_IMPL_SCALING_FIELDS * size, 2 * size);
    const kiln_impl_number x = kiln_impl_as(work, kiln_impl_number_in(p->src[0], k, from));
    const kiln_impl_number low = kiln_impl_number_in(scaling, KILN_IMPL_FROM_LOW, work);
    const kiln_impl_number high = kiln_impl_number_in(scaling, KILN_IMPL_FROM_HIGH, work);
    const kiln_impl_number bottom = kiln_impl_number_in(scaling, KILN_IMPL_TO_LOW, work);
    const kiln_impl_number top = kiln_impl_number_in(scaling, KILN_IMPL_TO_HIGH, work);
    kiln_impl_number moved = centred ? x : kiln_impl_minus(x, low);
    if (!kiln_impl_is_integer(from)) {
        const double prescale = kiln_impl_get_double(scaling, KILN_IMPL_PRESCALE);
        moved.d = centred ? x.d * prescale : fma(x.d, prescale, -low.d * prescale);
    }
    kiln_impl_number value = kiln_impl_fused(moved, kiln_impl_number_in(scaling, KILN_IMPL_SCALE, work),
                                             centred ? kiln_impl_as(work, kiln_impl_single(-0.0F)) : bottom);
    if (from == KILN_DOUBLE) /* whose elements lie close enough for rounding to take one past an end */
        value.d = kiln_impl_between(value.d, bottom.d, top.d);
    value = kiln_impl_one_of(kiln_impl_at_most(high, x), top, value);
    if (!kiln_impl_is_integer(from) || (centred && kiln_impl_lowest(from) < 0))
        value = kiln_impl_one_of(kiln_impl_at_most(x, low), bottom, value);
    if (kiln_impl_is_narrow(to))
        p->dst[1][k] = (uint32_t)kiln_impl_as_int(value);
    else
        kiln_impl_put_number(p->dst[0], k, to, value);
}
#endif

#endif
