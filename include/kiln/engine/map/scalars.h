/* Scalars and numbers: how a call's values reach its kernel.
 *
 * A scalar has a value for each channel, and becomes one constant source or more. A number is one value for all. A
 * row's rule R is a macro R(X, from, to) that gives X(the type in which they travel, a kiln_impl_scalar_fn, the codes
 * of any more constants that are made from the last scalar). */
#ifndef KILN_IMPL_ENGINE_MAP_SCALARS_H
#define KILN_IMPL_ENGINE_MAP_SCALARS_H

#include "../../core/saturate.h"
#include "job.h"

typedef struct {
    kiln_impl_map_job map;
    uint64_t params[KILN_IMPL_OPERANDS]; /* the numbers, each an element in its low bytes */
} kiln_impl_numbers_job;

/* The type in which arithmetic that can't be exact is done. */
KILN_IMPL_FN kiln_type kiln_impl_working_type(kiln_type from, kiln_type to)
{
    return from == KILN_INT || from == KILN_DOUBLE || to == KILN_INT || to == KILN_DOUBLE ? KILN_DOUBLE : KILN_FLOAT;
}

/* The two plain rules: the nearest value of the working type, and the nearest element. */
#define KILN_IMPL_WORKING(X, from, to) X(kiln_impl_working_type(from, to), kiln_impl_nearest_scalar, 0)
#define KILN_IMPL_ELEMENT(X, from, to) X(from, kiln_impl_nearest_scalar, 0)

/* A scalar that travels as an int is kept within this, which is beyond any sum of narrow elements. */
enum { KILN_IMPL_SCALAR_BITS = 22, KILN_IMPL_SCALAR_LIMIT = 1 << (KILN_IMPL_SCALAR_BITS - 2) };

#if KILN_IMPL_HOST_PASS
#include "launch.h"

/* Turns a value of the caller's into an element of `type` for the spec's constant or number n, or refuses it. */
typedef kiln_cause kiln_impl_scalar_fn(double value, int n, kiln_type type, kiln_impl_spec spec, uint64_t *bits);

KILN_IMPL_HOST kiln_cause kiln_impl_nearest_scalar(double value, int n, kiln_type type, kiln_impl_spec spec,
                                                   uint64_t *bits)
{
    (void)n, (void)spec;
    *bits = kiln_impl_element_bits(value, type);
    return KILN_NO_CAUSE;
}

/* Brings a scalar that meets integers into the range that rounding takes, with no change to any result. */
KILN_IMPL_HOST double kiln_impl_limited(double value, kiln_type travels_as)
{
    const double limit = travels_as == KILN_INT ? (double)KILN_IMPL_SCALAR_LIMIT : 1e10;
    return value != value ? 0 : value < -limit ? -limit : value > limit ? limit : value;
}

/* Fills in the job's constants from a list that ends with a null. */
KILN_IMPL_SHARED_HOST void kiln_impl_set_constants(const kiln_impl_map_plan *plan, const kiln_scalar *const *scalars,
                                                   kiln_impl_scalar_fn *convert)
{
    kiln_impl_call *call = plan->call;
    const int channels = call->dst[0].mat.channels, period = channels <= 4 ? channels : 1;
    for (int n = 0, i = call->sources; *scalars && i < kiln_impl_count(plan->spec.sources) && !call->status; i++, n++) {
        const kiln_type type = kiln_impl_type_of(kiln_impl_code(plan->spec.sources, i));
        const int size = (int)kiln_type_size(type);
        unsigned char *pattern = (unsigned char *)plan->job->src[i].pattern;
        plan->job->period = kiln_impl_divisor_of(period);
        kiln_impl_check_scalar(call, *scalars, channels);
        for (int channel = 0; channel < period; channel++) {
            uint64_t bits = 0;
            kiln_impl_refuse_if(call, true, KILN_ARG_SCALAR,
                                convert((*scalars)->v[channel], n, type, plan->spec, &bits));
            memcpy(pattern + (ptrdiff_t)channel * size, &bits, (size_t)size);
        }
        for (int byte = period * size; byte < (int)sizeof plan->job->src[i].pattern; byte++)
            pattern[byte] = pattern[byte - period * size];
        scalars += scalars[1] != NULL;
    }
}

/* Checks and enqueues a call whose other arguments are scalars and numbers. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_values(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                          kiln_impl_spec spec, const kiln_scalar *const *scalars,
                                                          const double *numbers, kiln_impl_scalar_fn *convert)
{
    kiln_impl_numbers_job job;
    kiln_impl_map_plan plan;
    kiln_impl_check_map(&plan, call, &job.map, spec);
    kiln_impl_set_constants(&plan, scalars, convert);
    for (int n = 0; n < kiln_impl_count(spec.numbers); n++) {
        const kiln_type type = kiln_impl_type_of(kiln_impl_code(spec.numbers, n));
        kiln_impl_refuse_if(call, true, KILN_ARG_SCALAR, convert(numbers[n], n, type, spec, &job.params[n]));
    }
    return kiln_impl_launch_map(&plan, kernel);
}
#endif

#endif
