/* Binds a user's guide to the matcher. */
#ifndef KILN_IMPL_ENGINE_MATCH_USER_H
#define KILN_IMPL_ENGINE_MATCH_USER_H

#include "../../stamp/user_forms.h"
#include "bind.h"

/* clang-format off */
/* The launcher has the form's parameters, with the guide's before the workspace. */
#define KILN_IMPL_BIND_GUIDED(text, stamp, launcher, name, form, extras, option, type, function, params, given) \
    KILN_IMPL_GUIDE(text, name, function, params, given)                                                        \
    KILN_IMPL_SEARCH_KERNELS(name, type, option, form##_SEARCH(KILN_IMPL_FIRST) | KILN_IMPL_GUIDED, extras,     \
                             KILN_IMPL_GUIDED_TENSOR_KERNEL)                                                    \
    KILN_IMPL_FINISH_KERNEL(name, name##_job, KILN_IMPL_WITH_GUIDE(name)                                        \
        kiln_impl_match_finish(&job->search, &metric, sums, name##_variant, &guide))                            \
    KILN_IMPL_KERNEL(name##_sample, KILN_IMPL_WARP_SIZE, 0, name##_job, KILN_IMPL_WITH_GUIDE(name)              \
        kiln_impl_sample_guide(&job->search, &guide, name##_variant))                                           \
    KILN_IMPL_STATIC_API kiln_status launcher(                                                                  \
        KILN_IMPL_REST(~ form(KILN_IMPL_VIEW_PARAMETER_0, KILN_IMPL_PARAMETER, KILN_IMPL_NOTHING)),             \
        KILN_IMPL_WHEN_##given(name##_params kiln_params, ) kiln_workspace workspace, kiln_stream stream)       \
    {                                                                                                           \
        name##_job kiln_job;                                                                                    \
        KILN_IMPL_WHEN_##given(kiln_job.kiln_params = kiln_params;)                                             \
        (void)&kiln_job;                                                                                        \
        KILN_IMPL_PROLOGUE stamp                                                                                \
        KILN_IMPL_HOST_BODY(KILN_IMPL_MATCHER(name, type, form, option, extras)                                 \
                            matcher.sample_guide = name##_sample_entry;                                         \
                            matcher.argument = &kiln_job.search;                                                \
                            return form##_SEARCH(KILN_IMPL_THIRD)(&call, &matcher, &args);)                     \
    }                                                                                                           \
    KILN_IMPL_SEARCH_SIZER(stamp, name, form)

/* Checks the user's function, and defines name_params, name_job, name_allows() and name_params_in(). */
#define KILN_IMPL_GUIDE(text, name, function, params, given)                                                    \
    typedef params name##_params;                                                                               \
    typedef bool (*name##_signature)(kiln_candidate KILN_IMPL_WHEN_##given(, const params *));                  \
    typedef struct {                                                                                            \
        kiln_impl_match_job search;                                                                             \
        KILN_IMPL_WHEN_##given(params kiln_params;)                                                             \
    } name##_job;                                                                                               \
    KILN_IMPL_ASSERT_TYPE(name##_signature, function, "kiln (" text "): the signature must be bool " #function  \
                          "(kiln_candidate" KILN_IMPL_WHEN_##given(", const " #params " *") ")")                \
    KILN_IMPL_CHECK_PARAMS(text, params, given)                                                                 \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_DEVICE bool name##_allows(kiln_candidate kiln_rows, const void *kiln_params) \
    {                                                                                                           \
        (void)kiln_params;                                                                                      \
        return function(kiln_rows KILN_IMPL_WHEN_##given(, (const name##_params *)kiln_params));                \
    }                                                                                                           \
    KILN_IMPL_DEVICE const void *name##_params_in(const name##_job *job)                                        \
    {                                                                                                           \
        (void)job;                                                                                              \
        return KILN_IMPL_USER_PARAMS(given);                                                                    \
    })
#define KILN_IMPL_WITH_GUIDE(name) const kiln_impl_guide guide = {name##_allows, name##_params_in(job)};
#define KILN_IMPL_GUIDED_TENSOR_KERNEL(name, ...)                      \
    KILN_IMPL_TENSOR_SCAN(name, name##_job, KILN_IMPL_WITH_GUIDE(name) \
        kiln_impl_tensor_scan(&job->search, &shape, name##_variant, &guide), __VA_ARGS__)
/* clang-format on */

#endif
