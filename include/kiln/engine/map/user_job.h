/* The parts of a binder that a user's maps, reductions and stencils share. Local names have kiln's prefix, so that none
 * hides the user's. */
#ifndef KILN_IMPL_ENGINE_MAP_USER_JOB_H
#define KILN_IMPL_ENGINE_MAP_USER_JOB_H

#include "../../stamp/user_forms.h"
#include "tuning.h"

#if KILN_IMPL_DEVICE_PASS
/* A kernel's argument is in constant memory, which serves a warp one address at a time. Parameters that may hold a
 * table are read through a plain address instead, and so through L1. */
KILN_IMPL_DEVICE const void *kiln_impl_params_at(const void *params, size_t bytes)
{
    return bytes < KILN_IMPL_MAP_TABLE_BYTES ? params : (const void *)kiln_impl_address_opaque((uintptr_t)params);
}
#endif

/* clang-format off */
/* What a word becomes in each place. */
#define KILN_IMPL_CODE_FROM(c_type, type, channels) KILN_IMPL_PIXELS(type, channels)
#define KILN_IMPL_AS_CODE(with, i, word) \
    | (KILN_IMPL_WORD##word(KILN_IMPL_CODE_FROM) | KILN_IMPL_IF_SAMPLED(word, KILN_IMPL_IS_WHOLE, 0)) << 8 * i
#define KILN_IMPL_AS_ARGUMENT(prefix, i, word) , prefix##i
#define KILN_IMPL_AS_SOURCE(as_batch, i, word) kiln_impl_add_source(&kiln_call, as_batch(kiln_src##i));
#define KILN_IMPL_AS_DESTINATION(as_batch, i, word) kiln_impl_add_destination(&kiln_call, as_batch(kiln_dst##i));
#define KILN_IMPL_AS_OUTPUT(with, i, word)       \
    KILN_IMPL_AS_TYPE(word) kiln_out##i;         \
    memset(&kiln_out##i, 0, sizeof kiln_out##i);

/* Calls the function on kiln_in0 and on, and leaves its results in kiln_out0 and on. */
#define KILN_IMPL_USER_RESULTS(function, place, values, c_params, given, ins, outs, listed, placed) \
    KILN_IMPL_EACH_WORD(KILN_IMPL_AS_OUTPUT, ~, outs)                                               \
    KILN_IMPL_UNLESS_##listed(kiln_out0 =) function(KILN_IMPL_REST(~                                \
        KILN_IMPL_EACH_WORD(KILN_IMPL_AS_ARGUMENT, kiln_in, ins)                                    \
        KILN_IMPL_WHEN_##placed(, place) KILN_IMPL_WHEN_##given(, (const c_params *)values)         \
        KILN_IMPL_WHEN_##listed(KILN_IMPL_EACH_WORD(KILN_IMPL_AS_ARGUMENT, &kiln_out, outs))));

/* Defines name_job, a kernel argument with the engine's members and the parameters, and checks the function. */
#define KILN_IMPL_USER_JOB(text, name, members, function, params, given, ins, outs, listed, placed)     \
    KILN_IMPL_USER_TYPE(name##_signature, params, given, ins, outs, listed, placed)                     \
    typedef struct {                                                                                    \
        members                                                                                         \
        KILN_IMPL_WHEN_##given(params kiln_params;)                                                     \
    } name##_job;                                                                                       \
    KILN_IMPL_ASSERT_TYPE(name##_signature, function, "kiln (" text "): the signature must be "         \
                          KILN_IMPL_USER_SIGNATURE(function, params, given, ins, outs, listed, placed)) \
    KILN_IMPL_CHECK_PARAMS(text, params, given)
#define KILN_IMPL_USER_CODES(list) (0 KILN_IMPL_EACH_WORD(KILN_IMPL_AS_CODE, ~, list))

/* The parameters of a map or a reduction, or null. */
#define KILN_IMPL_CACHED_PARAMS(given) \
    KILN_IMPL_WHEN_##given(kiln_impl_params_at(&job->kiln_params, sizeof job->kiln_params)) KILN_IMPL_UNLESS_##given(NULL)

/* Starts a launcher's body, with kiln_call and kiln_job. */
#define KILN_IMPL_USER_CALL(name, given, ins, masked, batched)                                        \
    kiln_impl_call kiln_call;                                                                         \
    name##_job kiln_job;                                                                              \
    kiln_impl_begin_call(&kiln_call, kiln_on);                                                        \
    KILN_IMPL_EACH_WORD(KILN_IMPL_AS_SOURCE, KILN_IMPL_AS_BATCH_##batched, ins)                       \
    KILN_IMPL_WHEN_##masked(kiln_impl_add_mask(&kiln_call, KILN_IMPL_AS_BATCH_##batched(kiln_mask));) \
    KILN_IMPL_WHEN_##given(kiln_job.kiln_params = kiln_params;)                                       \
    (void)&kiln_job;
/* clang-format on */

#endif
