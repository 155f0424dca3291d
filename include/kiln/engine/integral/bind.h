/* Binds operations to the integral engine. */
#ifndef KILN_IMPL_ENGINE_INTEGRAL_BIND_H
#define KILN_IMPL_ENGINE_INTEGRAL_BIND_H

#include "../map/formula.h"
#include "job.h"
#if KILN_IMPL_DEVICE_PASS
#include "kernel.h"
#endif
#if KILN_IMPL_HOST_PASS
#include "launch.h"
#endif

/* clang-format off */
/* The option says what is summed. */
#define KILN_IMPL_OF_ELEMENTS false
#define KILN_IMPL_OF_SQUARES true
#define KILN_IMPL_BIND_INTEGRAL(stamp, name, type, to, form, batched, function, squared)                  \
    KILN_IMPL_FN kiln_impl_integral_spec name##_spec(void)                                                \
    {                                                                                                     \
        const kiln_impl_integral_spec spec = {KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to, squared};         \
        return spec;                                                                                      \
    }                                                                                                     \
    KILN_IMPL_KERNEL(name, KILN_IMPL_INTEGRAL_THREADS, KILN_IMPL_INTEGRAL_BLOCKS, kiln_impl_integral_job, \
                     kiln_impl_integrate(job, name##_spec()))                                             \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_integral(&call, name##_entry, name##_spec()))       \
    KILN_IMPL_SIZER(stamp, return kiln_impl_integral_size(name##_spec(), &call.src[0].mat))
/* clang-format on */

#endif
