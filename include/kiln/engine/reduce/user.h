/* Binds a user's function to the reduction engine. Local names have kiln's prefix, so that none hides the user's. */
#ifndef KILN_IMPL_ENGINE_REDUCE_USER_H
#define KILN_IMPL_ENGINE_REDUCE_USER_H

#include "../map/user.h"
#include "bind.h"

/* clang-format off */
#define KILN_IMPL_BIND_USER_REDUCE(text, linkage, ins, outs, masked, placed, batched, launcher, name, function,    \
                                   params, given, way)                                                             \
    KILN_IMPL_USER_JOB(text, name, kiln_impl_reduce_job kiln_common;, function, params, given, ins, outs, 0,       \
                       placed)                                                                                     \
    KILN_IMPL_USER_SPEC(name, ins, outs, masked, placed, batched, given)                                           \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_USER_ITEM(name##_value, 0, function, params, given, ins, outs, 0, placed))      \
    KILN_IMPL_CALL_WITH(KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_IS, KILN_IMPL_FIRST way),                            \
                                     KILN_IMPL_COMBINED, KILN_IMPL_ACCUMULATED),                                   \
                        text, name, given, KILN_IMPL_FIRST outs, KILN_IMPL_ALL way)                                \
    linkage KILN_IMPL_USER_REDUCE_HEAD(launcher, params, given, ins, masked, batched)                              \
    {                                                                                                              \
        KILN_IMPL_USER_CALL(name, given, ins, masked, batched)                                                     \
        kiln_impl_add_destination(&kiln_call, kiln_batch_of(kiln_result, 1, 0));                                   \
        kiln_call.workspace = kiln_scratch;                                                                        \
        KILN_IMPL_HOST_BODY(return kiln_impl_launch_reduce(&kiln_call, name##_entry, &kiln_job.kiln_common,        \
                                                           name##_reduction(), kiln_impl_launch_images);)          \
    }                                                                                                              \
    linkage KILN_IMPL_USER_SIZE_HEAD(launcher, batched)                                                            \
    {                                                                                                              \
        const kiln_impl_view kiln_view = kiln_impl_view_of(KILN_IMPL_AS_BATCH_##batched(kiln_src0), KILN_ARG_SRC); \
        (void)kiln_view;                                                                                           \
        KILN_IMPL_HOST_BODY(return kiln_impl_reduction_size(name##_reduction(), &kiln_view);)                      \
    }
#define KILN_IMPL_IS_PAIR KILN_IMPL_FOUND()

#define KILN_IMPL_USER_ACCUMULATOR_ITEM(name, ...)                                                          \
    KILN_IMPL_DEVICE void name##_item(kiln_impl_accumulator *kiln_t, kiln_impl_packets *kiln_p, int kiln_k, \
                                      const kiln_impl_context *kiln_at)                                     \
    {                                                                                                       \
        memset(kiln_p->dst[0], 0, sizeof(kiln_double4));                                                    \
        name##_value(kiln_p, kiln_k, kiln_at);                                                              \
        __VA_ARGS__;                                                                                        \
    }

/* One of kiln's accumulators for each channel of the function's value. The result is double. */
#define KILN_IMPL_ACCUMULATED(text, name, given, word, way, pair)                                                       \
    KILN_IMPL_FN kiln_impl_reduction name##_reduction(void)                                                             \
    {                                                                                                                   \
        return kiln_impl_user_accumulation(name##_spec(), KILN_IMPL_WAY##way(KILN_IMPL_FIRST)(KILN_IMPL_FIRST));        \
    }                                                                                                                   \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_USER_ACCUMULATOR_ITEM(name, kiln_impl_add_values(                                    \
        kiln_t, kiln_p->dst[0], name##_reduction(), KILN_IMPL_WAY##way(KILN_IMPL_FIRST)(KILN_IMPL_SECOND))))            \
    KILN_IMPL_KERNEL(name, KILN_IMPL_REDUCE_THREADS, KILN_IMPL_REDUCE_BLOCKS, name##_job, kiln_impl_reduce(             \
        KILN_IMPL_REDUCER(name, &job->kiln_common, KILN_IMPL_CACHED_PARAMS(given), KILN_IMPL_WAY##way(KILN_IMPL_FIRST), \
                          KILN_IMPL_WAY##way(KILN_IMPL_SECOND))))

/* The accumulator is the function's value itself, and so is the result. */
#define KILN_IMPL_COMBINED(text, name, given, word, way, pair)                                                   \
    KILN_IMPL_COMBINED_AS(text, name, given, KILN_IMPL_WORD##word(KILN_IMPL_CODE_FROM), KILN_IMPL_AS_TYPE(word), \
                          KILN_IMPL_FIRST pair, KILN_IMPL_SECOND pair)
#define KILN_IMPL_COMBINED_AS(text, name, given, code, c_type, combine, identity)                                   \
    typedef c_type (*name##_combiner)(c_type, c_type);                                                              \
    typedef c_type (*name##_identity)(void);                                                                        \
    KILN_IMPL_ASSERT_TYPE(name##_combiner, combine,                                                                 \
                          "kiln (" text "): the signature must be " KILN_IMPL_TEXT(c_type combine(c_type, c_type))) \
    KILN_IMPL_ASSERT_TYPE(name##_identity, identity,                                                                \
                          "kiln (" text "): the signature must be " KILN_IMPL_TEXT(c_type identity(void)))          \
    KILN_IMPL_FN kiln_impl_reduction name##_reduction(void)                                                         \
    {                                                                                                               \
        return kiln_impl_reduction_of(name##_spec(), KILN_IMPL_POOLED, kiln_impl_type_of(code),                     \
                                      (int)(sizeof(c_type) + 7) / 8 * 2, 1);                                        \
    }                                                                                                               \
    KILN_IMPL_FOR_DEVICE(                                                                                           \
        KILN_IMPL_DEVICE void name##_start(kiln_impl_accumulator *kiln_t, kiln_type kiln_of)                        \
        {                                                                                                           \
            const c_type kiln_none = identity();                                                                    \
            (void)kiln_of;                                                                                          \
            kiln_impl_put_item(kiln_t->words, 0, &kiln_none, code);                                                 \
        }                                                                                                           \
        KILN_IMPL_DEVICE void name##_add(kiln_impl_accumulator *kiln_t, const uint32_t *kiln_words)                 \
        {                                                                                                           \
            c_type kiln_a;                                                                                          \
            c_type kiln_b;                                                                                          \
            kiln_impl_get_item(&kiln_a, kiln_t->words, 0, code);                                                    \
            kiln_impl_get_item(&kiln_b, kiln_words, 0, code);                                                       \
            kiln_a = combine(kiln_a, kiln_b);                                                                       \
            memset(kiln_t, 0, sizeof *kiln_t);                                                                      \
            kiln_impl_put_item(kiln_t->words, 0, &kiln_a, code);                                                    \
        }                                                                                                           \
        KILN_IMPL_DEVICE void name##_merge(kiln_impl_accumulator *kiln_t, const kiln_impl_accumulator *kiln_other,  \
                                           kiln_type kiln_of)                                                       \
        {                                                                                                           \
            (void)kiln_of;                                                                                          \
            name##_add(kiln_t, kiln_other->words);                                                                  \
        }                                                                                                           \
        KILN_IMPL_USER_ACCUMULATOR_ITEM(name, name##_add(kiln_t, kiln_p->dst[0])))                                  \
    KILN_IMPL_KERNEL(name, KILN_IMPL_REDUCE_THREADS, KILN_IMPL_REDUCE_BLOCKS, name##_job, kiln_impl_reduce(         \
        kiln_impl_reducer_of(&job->kiln_common, name##_reduction(), KILN_IMPL_CACHED_PARAMS(given), name##_item,    \
                             name##_start, NULL, kiln_impl_unchanged, name##_merge, kiln_impl_write_item)))
/* clang-format on */

/* The spec's destination is the function's value. */
KILN_IMPL_FN kiln_impl_reduction kiln_impl_user_accumulation(kiln_impl_spec spec, int words)
{
    const uint32_t value = spec.destinations;
    spec.destinations = KILN_IMPL_ELEMENTS(KILN_DOUBLE);
    return kiln_impl_reduction_of(spec, KILN_IMPL_POOLED, kiln_impl_type_of(value), words,
                                  kiln_impl_item_size(value) / kiln_impl_element_size(value));
}

#if KILN_IMPL_DEVICE_PASS
/* As kiln_impl_number_in(), in plain C, so that the compiler can join it to the function that made the value. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_value_in(const uint32_t *words, int k, kiln_type type)
{
    kiln_impl_number n = kiln_impl_number_in(words, k, type);
    if (type <= KILN_SCHAR)
        n.i = type == KILN_UCHAR ? kiln_impl_get_uchar(words, k) : kiln_impl_get_schar(words, k);
    else if (type <= KILN_SHORT)
        n.i = type == KILN_USHORT ? kiln_impl_get_ushort(words, k) : kiln_impl_get_short(words, k);
    return n;
}

KILN_IMPL_DEVICE void kiln_impl_add_values(kiln_impl_accumulator *accumulators, const uint32_t *words,
                                           kiln_impl_reduction what,
                                           void (*add)(kiln_impl_accumulator *t, kiln_impl_number n, kiln_type type))
{
    KILN_IMPL_UNROLL
    for (int i = 0; i < what.values; i++)
        add(&accumulators[i], kiln_impl_value_in(words, i, what.type), what.type);
}

KILN_IMPL_DEVICE void kiln_impl_write_item(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    kiln_impl_store_pieces(kiln_impl_result_address(to, 0, 0), t->words, kiln_impl_item_size(to->what.results),
                           kiln_impl_element_size(to->what.results));
}
#endif

#endif
