/* Binds a user's function to the element-wise engine. Local names have kiln's prefix, so that none hides the user's. */
#ifndef KILN_IMPL_ENGINE_MAP_USER_H
#define KILN_IMPL_ENGINE_MAP_USER_H

#include "bind.h"
#include "user_job.h"

/* clang-format off */
/* What a word becomes in each place. */
#define KILN_IMPL_AS_CHECK(with, i, word) KILN_IMPL_IF_SAMPLED(word, KILN_IMPL_SAMPLED_CHECK, KILN_IMPL_NOTHING)(i, word)
#define KILN_IMPL_AS_INPUT(with, i, word) KILN_IMPL_IF_SAMPLED(word, KILN_IMPL_SAMPLED_INPUT, KILN_IMPL_WALKED_INPUT)(i, word)
#define KILN_IMPL_WALKED_INPUT(i, word) \
    KILN_IMPL_AS_TYPE(word) kiln_in##i; \
    kiln_impl_get_item(&kiln_in##i, kiln_p->src[i], kiln_k, KILN_IMPL_WORD##word(KILN_IMPL_CODE_FROM));
#define KILN_IMPL_AS_RESULT(where, i, word) \
    kiln_impl_put_item(kiln_p->dst[i], where, &kiln_out##i, KILN_IMPL_WORD##word(KILN_IMPL_CODE_FROM));

/* Calls the function on item kiln_k, and leaves its results as item `where` of the destinations. */
#define KILN_IMPL_USER_ITEM(name, where, function, c_params, given, ins, outs, listed, placed)          \
    KILN_IMPL_DEVICE void name(kiln_impl_packets *kiln_p, int kiln_k, const kiln_impl_context *kiln_at) \
    {                                                                                                   \
        (void)kiln_at;                                                                                  \
        KILN_IMPL_EACH_WORD(KILN_IMPL_AS_INPUT, ~, ins)                                                 \
        KILN_IMPL_USER_RESULTS(function, kiln_at->place, kiln_at->params, c_params, given, ins, outs,   \
                               listed, placed)                                                          \
        KILN_IMPL_EACH_WORD(KILN_IMPL_AS_RESULT, where, outs)                                           \
    }

#define KILN_IMPL_USER_SPEC(name, ins, outs, masked, placed, batched, given)                   \
    KILN_IMPL_FN kiln_impl_spec name##_spec(void)                                              \
    {                                                                                          \
        return kiln_impl_spec_of(KILN_IMPL_USER_CODES(ins), KILN_IMPL_USER_CODES(outs), 0,     \
                                 KILN_IMPL_IF_ANY_SAMPLED(ins, 1, placed) * KILN_IMPL_PLACED | \
                                 KILN_IMPL_IF_ANY_SAMPLED(ins, 1, 0) * KILN_IMPL_SAMPLES |     \
                                 masked * KILN_IMPL_MASKED |                                   \
                                 batched * KILN_IMPL_BATCHED | given * KILN_IMPL_HAS_PARAMS);  \
    }

#define KILN_IMPL_USER_BODY_0 kiln_impl_map_staged
#define KILN_IMPL_USER_BODY_1 kiln_impl_map_masked_staged
#define KILN_IMPL_BIND_USER(text, linkage, ins, outs, masked, placed, batched, launcher, name, function, params,       \
                           given, listed)                                                                              \
    KILN_IMPL_USER_JOB(text, name,                                                                                     \
                       kiln_impl_map_job kiln_common; KILN_IMPL_IF_ANY_SAMPLED(ins, KILN_IMPL_SAMPLED_MEMBERS, ),      \
                       function, params, given, ins, outs, listed, placed)                                             \
    KILN_IMPL_USER_SPEC(name, ins, outs, masked, placed, batched, given)                                               \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_USER_ITEM(name##_item, kiln_k, function, params, given, ins, outs, listed, placed)) \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MAP_THREADS, 0, name##_job, KILN_IMPL_USER_BODY_##masked(                         \
        kiln_impl_find_place(&job->kiln_common, name##_spec(), name##_item, NULL, KILN_IMPL_CACHED_PARAMS(given))))    \
    linkage KILN_IMPL_USER_HEAD(launcher, params, given, ins, outs, masked, batched)                                   \
    {                                                                                                                  \
        KILN_IMPL_USER_CALL(name, given, ins, masked, batched)                                                         \
        KILN_IMPL_EACH_WORD(KILN_IMPL_AS_DESTINATION, KILN_IMPL_AS_BATCH_##batched, outs)                              \
        KILN_IMPL_HOST_BODY(kiln_impl_map_plan kiln_plan;                                                              \
                            kiln_impl_check_map(&kiln_plan, &kiln_call, &kiln_job.kiln_common, name##_spec());         \
                            KILN_IMPL_EACH_WORD(KILN_IMPL_AS_CHECK, ~, ins)                                            \
                            return kiln_impl_launch_map(&kiln_plan, name##_entry);)                                    \
    }
/* clang-format on */

#endif
