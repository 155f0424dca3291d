/* The signatures that go with a user's function: its own, and its launcher's. A list here has five words,
 * of which the last is blank, and a flag is 0 or 1. */
#ifndef KILN_IMPL_STAMP_USER_FORMS_H
#define KILN_IMPL_STAMP_USER_FORMS_H

#include "../core/pixel.h"
#include "stamp.h"

/* Bytes. A kernel's arguments are limited to 4,096, and the job needs room beside them. */
#define KILN_MAX_PARAMETERS 3072

/* clang-format off */
/* A stamp without parameters has void in place of their type. */
#define KILN_IMPL_VOID_void KILN_IMPL_FOUND()

/* Parameters go in a kernel's argument, as its member kiln_params. The second gives their address in a kernel. */
#define KILN_IMPL_CHECK_PARAMS(text, params, given)                                     \
    KILN_IMPL_ASSERT(KILN_IMPL_WHEN_##given(sizeof(params) +) 0 <= KILN_MAX_PARAMETERS, \
                     "kiln (" text "): the parameters are larger than KILN_MAX_PARAMETERS")
#define KILN_IMPL_USER_PARAMS(given) KILN_IMPL_WHEN_##given(&job->kiln_params) KILN_IMPL_UNLESS_##given(NULL)

/* X(with, i, word) for each word of a list. */
#define KILN_IMPL_EACH_WORD(X, with, list) KILN_IMPL_FOUR_OF(X, with, KILN_IMPL_ALL list)
#define KILN_IMPL_FOUR_OF(...) KILN_IMPL_FOUR(__VA_ARGS__)
#define KILN_IMPL_FOUR(X, with, a, b, c, d, e)                         \
    KILN_IMPL_IF(KILN_IMPL_BLANK##a, KILN_IMPL_NOTHING, X)(with, 0, a) \
    KILN_IMPL_IF(KILN_IMPL_BLANK##b, KILN_IMPL_NOTHING, X)(with, 1, b) \
    KILN_IMPL_IF(KILN_IMPL_BLANK##c, KILN_IMPL_NOTHING, X)(with, 2, c) \
    KILN_IMPL_IF(KILN_IMPL_BLANK##d, KILN_IMPL_NOTHING, X)(with, 3, d)

/* Whether a word, or any of a list, is one of user_sampled.h. Such a word's probe also holds its type. */
#define KILN_IMPL_IF_SAMPLED(word, yes, no) KILN_IMPL_IF(KILN_IMPL_SAMPLER##word, yes, no)
#define KILN_IMPL_IF_ANY_SAMPLED(list, yes, no) \
    KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_NO_, KILN_IMPL_EACH_WORD(KILN_IMPL_MARK_SAMPLED, ~, list) KILN_IMPL_SAMPLED), no, yes)
#define KILN_IMPL_MARK_SAMPLED(with, i, word) KILN_IMPL_IF_SAMPLED(word, KILN_IMPL_SOME, )
#define KILN_IMPL_NO_KILN_IMPL_SAMPLED KILN_IMPL_FOUND()

#define KILN_IMPL_AS_TYPE(word) KILN_IMPL_SECOND_OR(KILN_IMPL_SAMPLER##word, KILN_IMPL_WORD##word(KILN_IMPL_FIRST))
#define KILN_IMPL_SECOND_OR(probe, otherwise) KILN_IMPL_SECOND(probe, otherwise)
#define KILN_IMPL_AS_PARAMETER(star, i, word) , KILN_IMPL_AS_TYPE(word) star
#define KILN_IMPL_AS_VIEW(prefix, i, word) prefix##i,

/* Defines `pointer` as the type that the function's address must have. */
#define KILN_IMPL_USER_TYPE(pointer, params, given, ins, outs, listed, placed)                      \
    typedef KILN_IMPL_WHEN_##listed(void)                                                           \
            KILN_IMPL_UNLESS_##listed(KILN_IMPL_CALL_WITH(KILN_IMPL_AS_TYPE, KILN_IMPL_FIRST outs)) \
        (*pointer)(KILN_IMPL_USER_PARAMETERS(params, given, ins, outs, listed, placed));
#define KILN_IMPL_USER_PARAMETERS(params, given, ins, outs, listed, placed)                       \
    KILN_IMPL_REST(~ KILN_IMPL_EACH_WORD(KILN_IMPL_AS_PARAMETER, , ins)                           \
                   KILN_IMPL_WHEN_##placed(, kiln_place) KILN_IMPL_WHEN_##given(, const params *) \
                   KILN_IMPL_WHEN_##listed(KILN_IMPL_EACH_WORD(KILN_IMPL_AS_PARAMETER, *, outs)))

/* The same as text, for a compile error. */
#define KILN_IMPL_USER_SIGNATURE(function, params, given, ins, outs, listed, placed)                               \
    KILN_IMPL_TEXT(KILN_IMPL_WHEN_##listed(void)                                                                   \
        KILN_IMPL_UNLESS_##listed(KILN_IMPL_CALL_WITH(KILN_IMPL_AS_TYPE, KILN_IMPL_FIRST outs))) " " #function "(" \
    KILN_IMPL_TEXT(KILN_IMPL_USER_PARAMETERS(params, given, ins, outs, listed, placed)) ")"

#define KILN_IMPL_USER_HEAD(launcher, params, given, ins, outs, masked, batched)                                  \
    kiln_status launcher(KILN_IMPL_EACH_WORD(KILN_IMPL_AS_VIEW, KILN_IMPL_IMAGE_##batched kiln_src, ins)          \
                         KILN_IMPL_WHEN_##given(params kiln_params, )                                             \
                         KILN_IMPL_IF_ANY_SAMPLED(ins, KILN_IMPL_ALL, KILN_IMPL_NOTHING)(kiln_border kiln_edge, ) \
                         KILN_IMPL_EACH_WORD(KILN_IMPL_AS_VIEW, KILN_IMPL_IMAGE_##batched kiln_dst, outs)         \
                         KILN_IMPL_WHEN_##masked(KILN_IMPL_IMAGE_##batched kiln_mask, ) kiln_stream kiln_on)

#define KILN_IMPL_USER_REDUCE_HEAD(launcher, params, given, ins, masked, batched)                                    \
    kiln_status launcher(KILN_IMPL_EACH_WORD(KILN_IMPL_AS_VIEW, KILN_IMPL_IMAGE_##batched kiln_src, ins)             \
                         KILN_IMPL_WHEN_##given(params kiln_params, ) kiln_mat kiln_result,                          \
                         KILN_IMPL_WHEN_##masked(KILN_IMPL_IMAGE_##batched kiln_mask, ) kiln_workspace kiln_scratch, \
                         kiln_stream kiln_on)
#define KILN_IMPL_USER_SIZE_HEAD(name, batched) size_t name##_workspace_size(KILN_IMPL_IMAGE_##batched kiln_src0)
/* clang-format on */

#endif
