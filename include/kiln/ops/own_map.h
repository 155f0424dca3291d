/* Stamps for a user's own element-wise function.
 *
 *     typedef struct { int limit; } motion;
 *     KILN_FN uint8_t moved(uint8_t before, uint8_t now, const motion *m) { ... }
 *     KILN_DEFINE_MAP(motion_mask, moved, motion, (uchar, uchar), uchar)
 *
 * The arguments are the launcher's name, the function, its parameters' type or void, the sources, the destination or a
 * list of them, and any of the options masked, placed and batched. The macros here only spell out argument lists. */
#ifndef KILN_IMPL_OPS_OWN_MAP_H
#define KILN_IMPL_OPS_OWN_MAP_H

#include "../core/pixel.h"
#include "../core/stamp.h"

/* clang-format off */
/* Pasting keeps the user's macros out of all the arguments. So does pasting a list to the empty argument `none`. */
#define KILN_DEFINE_MAP(...)  KILN_IMPL_OWN(KILN_IMPL_DEFINE_OWN, #__VA_ARGS__, KILN_IMPL_FIRST(__VA_ARGS__, ~), , kiln_impl_own_##__VA_ARGS__, , , , , )
#define KILN_EXPORT_MAP(...)  KILN_IMPL_OWN(KILN_IMPL_EXPORT_OWN, #__VA_ARGS__, KILN_IMPL_FIRST(__VA_ARGS__, ~), , kiln_impl_own_##__VA_ARGS__, , , , , )
#define KILN_DECLARE_MAP(...) KILN_IMPL_OWN(KILN_IMPL_DECLARE_OWN, #__VA_ARGS__, KILN_IMPL_FIRST(__VA_ARGS__, ~), , kiln_impl_own_##__VA_ARGS__, , , , , )

/* Reduces the arguments to five-word lists, and to flags that are 0 or 1. */
#define KILN_IMPL_OWN(action, text, launcher, none, name, function, params, sources, destinations, a, b, c, d, ...) \
    KILN_IMPL_CHECK_OWN(action, text, launcher, name, function, params, KILN_IMPL_IF(KILN_IMPL_VOID_##params, 0, 1), \
        KILN_IMPL_IF(KILN_IMPL_FOUND sources##none, KILN_IMPL_WORDS_OF, KILN_IMPL_WORD_OF)(, sources##none),         \
        KILN_IMPL_IF(KILN_IMPL_FOUND destinations##none, KILN_IMPL_WORDS_OF, KILN_IMPL_WORD_OF)(, destinations##none), \
        KILN_IMPL_IF(KILN_IMPL_FOUND destinations##none, 1, 0), _##a, _##b, _##c, _##d)
#define KILN_IMPL_VOID_void KILN_IMPL_FOUND()
#define KILN_IMPL_WORD_OF(none, word) (_##word, _, _, _, _)
#define KILN_IMPL_WORDS_OF(none, list) KILN_IMPL_PADDED list##none
#define KILN_IMPL_PADDED(...) KILN_IMPL_FIVE(_##__VA_ARGS__, , , , , )
#define KILN_IMPL_FIVE(a, b, c, d, e, ...) (a, _##b, _##c, _##d, _##e)

#define KILN_IMPL_OPTION_(X)        X(0, 0, 0)
#define KILN_IMPL_OPTION_masked(X)  X(1, 0, 0)
#define KILN_IMPL_OPTION_placed(X)  X(0, 1, 0)
#define KILN_IMPL_OPTION_batched(X) X(0, 0, 1)
#define KILN_IMPL_LAST(a, b, c) c
#define KILN_IMPL_MIDDLE(a, b, c) b
#define KILN_IMPL_OPTED(X, a, b, c) \
    KILN_IMPL_CALL_WITH(KILN_IMPL_ANY_OF, KILN_IMPL_OPTION##a(X), KILN_IMPL_OPTION##b(X), KILN_IMPL_OPTION##c(X))
#define KILN_IMPL_ANY_OF(a, b, c) KILN_IMPL_IF(KILN_IMPL_ZEROS_##a##b##c, 0, 1)
#define KILN_IMPL_ZEROS_000 KILN_IMPL_FOUND()

/* Each wrong word leaves a token, and the stamp goes on only if there is none. */
#define KILN_IMPL_CHECK_OWN(action, text, launcher, name, function, params, given, sources, destinations, listed, a, b, c, d) \
    KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_ALL_, KILN_IMPL_WRONG_WORDS sources KILN_IMPL_WRONG_WORDS destinations   \
                     KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_BLANK, KILN_IMPL_FIRST destinations), KILN_IMPL_WRONG, )            \
                     KILN_IMPL_UNKNOWN(KILN_IMPL_OPTION##a) KILN_IMPL_UNKNOWN(KILN_IMPL_OPTION##b)                   \
                     KILN_IMPL_UNKNOWN(KILN_IMPL_OPTION##c) KILN_IMPL_IF(KILN_IMPL_BLANK##d, , KILN_IMPL_WRONG) WORDS_ARE_RIGHT),              \
                 action, KILN_IMPL_WRONG_OWN)                                                                        \
    (text, launcher, name, function, params, given, sources, destinations, listed,                                  \
     KILN_IMPL_OPTED(KILN_IMPL_FIRST, a, b, c), KILN_IMPL_OPTED(KILN_IMPL_MIDDLE, a, b, c), KILN_IMPL_OPTED(KILN_IMPL_LAST, a, b, c))
#define KILN_IMPL_ALL_WORDS_ARE_RIGHT KILN_IMPL_FOUND()
#define KILN_IMPL_UNKNOWN(macro) KILN_IMPL_IF(macro(KILN_IMPL_FOUND), , KILN_IMPL_WRONG)
#define KILN_IMPL_WRONG_WORDS(a, b, c, d, e) KILN_IMPL_FOUR(KILN_IMPL_WRONG_WORD, ~, a, b, c, d, e) KILN_IMPL_IF(KILN_IMPL_BLANK##e, , KILN_IMPL_WRONG)
#define KILN_IMPL_WRONG_WORD(with, i, word) KILN_IMPL_UNKNOWN(KILN_IMPL_WORD##word)
#define KILN_IMPL_WRONG_OWN(text, ...)                                                                          \
    KILN_IMPL_ERROR("kiln (" text "): a map has 0 to 4 sources and 1 to 4 destinations, each a type such as float " \
                    "or uchar3; its options are masked, placed and batched")

/* X(with, i, word) for each word of a list. */
#define KILN_IMPL_EACH_WORD(X, with, list) KILN_IMPL_FOUR_OF(X, with, KILN_IMPL_SPREAD list)
#define KILN_IMPL_FOUR_OF(...) KILN_IMPL_FOUR(__VA_ARGS__)
#define KILN_IMPL_FOUR(X, with, a, b, c, d, e)                          \
    KILN_IMPL_IF(KILN_IMPL_BLANK##a, KILN_IMPL_NOTHING, X)(with, 0, a)  \
    KILN_IMPL_IF(KILN_IMPL_BLANK##b, KILN_IMPL_NOTHING, X)(with, 1, b)  \
    KILN_IMPL_IF(KILN_IMPL_BLANK##c, KILN_IMPL_NOTHING, X)(with, 2, c)  \
    KILN_IMPL_IF(KILN_IMPL_BLANK##d, KILN_IMPL_NOTHING, X)(with, 3, d)
#define KILN_IMPL_WHEN_0(...)
#define KILN_IMPL_WHEN_1(...) __VA_ARGS__
#define KILN_IMPL_UNLESS_0(...) __VA_ARGS__
#define KILN_IMPL_UNLESS_1(...)
#define KILN_IMPL_REST(...) KILN_IMPL_AFTER_FIRST(__VA_ARGS__)
#define KILN_IMPL_AFTER_FIRST(first, ...) __VA_ARGS__
#define KILN_IMPL_VIEW_0 kiln_mat
#define KILN_IMPL_VIEW_1 kiln_batch

/* What a word becomes in each place. */
#define KILN_IMPL_CODE_FROM(c_type, type, channels) KILN_IMPL_PIXELS(type, channels)
#define KILN_IMPL_AS_TYPE(word)               KILN_IMPL_WORD##word(KILN_IMPL_FIRST)
#define KILN_IMPL_AS_CODE(with, i, word)      | KILN_IMPL_WORD##word(KILN_IMPL_CODE_FROM) << 8 * i
#define KILN_IMPL_AS_PARAMETER(star, i, word) , KILN_IMPL_AS_TYPE(word) star
#define KILN_IMPL_AS_ARGUMENT(prefix, i, word) , prefix##i
#define KILN_IMPL_AS_VIEW(prefix, i, word)    prefix##i,
#define KILN_IMPL_AS_OPERAND(side, i, word)   kiln_call.side[i] = (const kiln_mat *)&kiln_##side##i;
#define KILN_IMPL_AS_INPUT(with, i, word) \
    KILN_IMPL_AS_TYPE(word) kiln_in##i; kiln_impl_get_item(&kiln_in##i, kiln_p->src[i], kiln_k, KILN_IMPL_WORD##word(KILN_IMPL_CODE_FROM));
#define KILN_IMPL_AS_OUTPUT(with, i, word) KILN_IMPL_AS_TYPE(word) kiln_out##i; memset(&kiln_out##i, 0, sizeof kiln_out##i);
#define KILN_IMPL_AS_RESULT(with, i, word) \
    kiln_impl_put_item(kiln_p->dst[i], kiln_k, &kiln_out##i, KILN_IMPL_WORD##word(KILN_IMPL_CODE_FROM));

#define KILN_IMPL_OWN_HEAD(launcher, params, given, sources, destinations, masked, batched)                  \
    kiln_status launcher(KILN_IMPL_EACH_WORD(KILN_IMPL_AS_VIEW, KILN_IMPL_VIEW_##batched kiln_src, sources)  \
                         KILN_IMPL_WHEN_##given(params kiln_params, )                                        \
                         KILN_IMPL_EACH_WORD(KILN_IMPL_AS_VIEW, KILN_IMPL_VIEW_##batched kiln_dst, destinations) \
                         KILN_IMPL_WHEN_##masked(KILN_IMPL_VIEW_##batched kiln_mask, ) kiln_stream kiln_on)

#define KILN_IMPL_DECLARE_OWN(...) KILN_IMPL_OWN_PROTOTYPE(__VA_ARGS__)
#define KILN_IMPL_OWN_PROTOTYPE(text, launcher, name, function, params, given, sources, destinations, listed, masked, placed, batched) \
    KILN_IMPL_EXTERN KILN_IMPL_OWN_HEAD(launcher, params, given, sources, destinations, masked, batched);
#if KILN_IMPL_HAS_BACKEND
#define KILN_IMPL_DEFINE_OWN(...) KILN_IMPL_BIND_OWN(KILN_IMPL_HOST, __VA_ARGS__)
#define KILN_IMPL_EXPORT_OWN(...) KILN_IMPL_OWN_PROTOTYPE(__VA_ARGS__) KILN_IMPL_BIND_OWN(KILN_IMPL_EXTERN, __VA_ARGS__)
#else
#define KILN_IMPL_DEFINE_OWN(text, ...) KILN_IMPL_NO_BACKEND(text)
#define KILN_IMPL_EXPORT_OWN(text, ...) KILN_IMPL_NO_BACKEND(text)
#endif

#define KILN_IMPL_OWN_BODY_0 kiln_impl_map_staged
#define KILN_IMPL_OWN_BODY_1 kiln_impl_map_masked_staged
#define KILN_IMPL_BIND_OWN(linkage, text, launcher, name, function, params, given, sources, destinations, listed, masked, placed, batched) \
    typedef KILN_IMPL_WHEN_##listed(void) KILN_IMPL_UNLESS_##listed(KILN_IMPL_CALL_WITH(KILN_IMPL_AS_TYPE, KILN_IMPL_FIRST destinations)) \
        (*name##_must_be)(KILN_IMPL_REST(~ KILN_IMPL_EACH_WORD(KILN_IMPL_AS_PARAMETER, , sources)                \
            KILN_IMPL_WHEN_##placed(, kiln_place) KILN_IMPL_WHEN_##given(, const params *)                       \
            KILN_IMPL_WHEN_##listed(KILN_IMPL_EACH_WORD(KILN_IMPL_AS_PARAMETER, *, destinations))));             \
    typedef struct {                                                                                             \
        kiln_impl_map_job kiln_map;                                                                              \
        KILN_IMPL_WHEN_##given(params kiln_params;)                                                              \
    } name##_job;                                                                                                \
    KILN_IMPL_ASSERT(KILN_IMPL_IS_A(name##_must_be, &function), "kiln (" text "): the function's signature doesn't fit") \
    KILN_IMPL_ASSERT(sizeof(name##_job) <= KILN_IMPL_MOST_ARGUMENT, "kiln (" text "): the parameters are too large") \
    KILN_IMPL_FN kiln_impl_shape name##_shape(void)                                                              \
    {                                                                                                            \
        return kiln_impl_shape_of(0 KILN_IMPL_EACH_WORD(KILN_IMPL_AS_CODE, ~, sources),                          \
                                  0 KILN_IMPL_EACH_WORD(KILN_IMPL_AS_CODE, ~, destinations), 0,                  \
                                  masked * KILN_IMPL_MASKED | placed * KILN_IMPL_PLACED | batched * KILN_IMPL_BATCHED); \
    }                                                                                                            \
    KILN_IMPL_FOR_DEVICE(                                                                                        \
    KILN_IMPL_DEVICE void name##_item(kiln_impl_packets *kiln_p, int kiln_k, const kiln_impl_context *kiln_at)   \
    {                                                                                                            \
        (void)kiln_at;                                                                                           \
        KILN_IMPL_EACH_WORD(KILN_IMPL_AS_INPUT, ~, sources)                                                      \
        KILN_IMPL_EACH_WORD(KILN_IMPL_AS_OUTPUT, ~, destinations)                                                \
        KILN_IMPL_UNLESS_##listed(kiln_out0 =) function(KILN_IMPL_REST(~ KILN_IMPL_EACH_WORD(KILN_IMPL_AS_ARGUMENT, kiln_in, sources) \
            KILN_IMPL_WHEN_##placed(, kiln_at->place) KILN_IMPL_WHEN_##given(, (const params *)kiln_at->user) \
            KILN_IMPL_WHEN_##listed(KILN_IMPL_EACH_WORD(KILN_IMPL_AS_ARGUMENT, &kiln_out, destinations))));      \
        KILN_IMPL_EACH_WORD(KILN_IMPL_AS_RESULT, ~, destinations)                                                \
    })                                                                                                           \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MAP_THREADS, name##_job, KILN_IMPL_OWN_BODY_##masked(kiln_impl_find_place(  \
        &job->kiln_map, name##_shape(), name##_item, NULL, KILN_IMPL_WHEN_##given(&job->kiln_params) KILN_IMPL_UNLESS_##given(NULL)))) \
    linkage KILN_IMPL_OWN_HEAD(launcher, params, given, sources, destinations, masked, batched)                  \
    {                                                                                                            \
        static kiln_impl_kernel kiln_kernel = {(void (*)(void))name, {0}};                                       \
        kiln_impl_call kiln_call = {{NULL}, NULL, {NULL}, NULL, kiln_on, KILN_IMPL_NO_EXTRAS};                   \
        name##_job kiln_job;                                                                                     \
        memset((void *)&kiln_job, 0, sizeof kiln_job);                                                           \
        KILN_IMPL_EACH_WORD(KILN_IMPL_AS_OPERAND, src, sources)                                                  \
        KILN_IMPL_EACH_WORD(KILN_IMPL_AS_OPERAND, dst, destinations)                                             \
        KILN_IMPL_WHEN_##masked(kiln_call.mask = (const kiln_mat *)&kiln_mask;)                                  \
        KILN_IMPL_WHEN_##given(kiln_job.kiln_params = kiln_params;)                                              \
        (void)&kiln_kernel, (void)&kiln_call;                                                                    \
        return KILN_IMPL_RESULT(kiln_impl_launch_map_job(&kiln_kernel, &kiln_job.kiln_map, name##_shape(), &kiln_call, NULL, NULL)); \
    }
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map_bind.h"
#endif

#endif
