/* Puts a call's scalars and numbers into an element-wise job. */
#ifndef KILN_IMPL_ENGINE_MAP_SCALARS_H
#define KILN_IMPL_ENGINE_MAP_SCALARS_H

#include "../../core/check.h"
#include "../../core/saturate.h"
#include "job.h"

/* Turns a value of the caller's into an element of `type` for the shape's constant or number n, or refuses it. */
typedef kiln_cause kiln_impl_scalar_fn(double value, int n, kiln_type type, kiln_impl_spec spec, uint64_t *bits);

/* Checks and notes whatever a call has besides its views, which have passed. */
typedef kiln_status kiln_impl_prepare_fn(kiln_impl_map_job *job, kiln_impl_spec spec, const kiln_impl_call *call,
                                         kiln_impl_scalar_fn *convert);

KILN_IMPL_HOST kiln_cause kiln_impl_nearest_scalar(double value, int n, kiln_type type, kiln_impl_spec spec,
                                                   uint64_t *bits)
{
    (void)n, (void)spec;
    *bits = kiln_impl_element_bits(value, type);
    return KILN_NO_CAUSE;
}

/* Every constant comes from the call's scalar, but the second from its second, if it has one. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_plan_constants(kiln_impl_map_job *job, kiln_impl_spec spec,
                                                           const kiln_impl_call *call, kiln_impl_scalar_fn *convert)
{
    const int channels = call->dst[0]->channels, period = channels <= 4 ? channels : 1;
    kiln_cause cause = KILN_NO_CAUSE;
    job->period = kiln_impl_divisor_of(period);
    for (int i = 0, n = 0; i < KILN_IMPL_OPERANDS && !cause; i++) {
        const uint32_t code = kiln_impl_code(spec.sources, i);
        if (!(code & KILN_IMPL_IS_CONSTANT))
            continue;
        const kiln_scalar *scalar =
            n && call->extras.options ? (const kiln_scalar *)call->extras.options : call->scalar;
        const int size = kiln_impl_element_size(code);
        unsigned char *pattern = (unsigned char *)job->src[i].pattern;
        cause = kiln_impl_check_scalar(scalar, channels);
        for (int channel = 0; channel < period && !cause; channel++) {
            uint64_t bits = 0;
            cause = convert(scalar->v[channel], n, kiln_impl_type_of(code), spec, &bits);
            memcpy(pattern + (ptrdiff_t)channel * size, &bits, (size_t)size);
        }
        for (int byte = period * size; byte < (int)sizeof job->src[i].pattern; byte++)
            pattern[byte] = pattern[byte - period * size];
        n++;
    }
    return kiln_impl_refusal(KILN_ARG_SCALAR, cause);
}

KILN_IMPL_HOST kiln_status kiln_impl_plan_numbers(kiln_impl_map_job *job, kiln_impl_spec spec,
                                                  const kiln_impl_call *call, kiln_impl_scalar_fn *convert)
{
    kiln_cause cause = KILN_NO_CAUSE;
    for (int n = 0; n < kiln_impl_count(spec.numbers) && !cause; n++)
        cause = convert(call->extras.numbers[n], n, kiln_impl_type_of(kiln_impl_code(spec.numbers, n)), spec,
                        &job->with.numbers[n]);
    return kiln_impl_refusal(KILN_ARG_SCALAR, cause);
}

#endif
