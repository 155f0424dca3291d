/* A launcher for a type that is known only at run time. */
#ifndef KILN_IMPL_STAMP_DISPATCH_H
#define KILN_IMPL_STAMP_DISPATCH_H

#include "stamp.h"

/* clang-format off */
/* A static kiln_<op> that picks among the listed types' launchers, which must be stamped or declared already. */
#define KILN_DISPATCH(op, ...) KILN_IMPL_DISPATCH_WORDS(#op ", " #__VA_ARGS__, _##op, _##__VA_ARGS__, , , , , , , , , )

/* There is a place for each type word. */
#define KILN_IMPL_DISPATCH_WORDS(text, op, t0, t1, t2, t3, t4, t5, t6, t7, t8, ...)           \
    KILN_IMPL_IF(KILN_IMPL_OP##op(KILN_IMPL_FOUND), KILN_IMPL_DISPATCH, KILN_IMPL_NO_SUCH_OP) \
    (text, op, KILN_IMPL_FORM_OF(op), t0, _##t1, _##t2, _##t3, _##t4, _##t5, _##t6, _##t7, _##t8)
#define KILN_IMPL_DISPATCH(text, op, form, ...)                                            \
    KILN_IMPL_HEAD(KILN_IMPL_STATIC_API, kiln##op, form, 0)                                \
    {                                                                                      \
        KILN_IMPL_GATHER(form, 0, stream)                                                  \
        KILN_IMPL_CASES(KILN_IMPL_FORWARD, text, op, form, __VA_ARGS__)                    \
        return kiln_impl_refusal((int)kiln_impl_key_view(&call)->argument, KILN_BAD_TYPE); \
    }                                                                                      \
    KILN_IMPL_IF_SIZED(form, KILN_IMPL_DISPATCH_SIZE)(text, op, form, __VA_ARGS__)
#define KILN_IMPL_DISPATCH_SIZE(text, op, form, ...)                         \
    KILN_IMPL_SIZE_HEAD(KILN_IMPL_HOST, kiln##op, form, 0)                   \
    {                                                                        \
        KILN_IMPL_GATHER(KILN_IMPL_SIZE_FORM(form), 0, NULL)                 \
        KILN_IMPL_CASES(KILN_IMPL_FORWARD_SIZE, text, op, form, __VA_ARGS__) \
        return 0;                                                            \
    }
#define KILN_IMPL_CASES(X, text, op, form, t0, t1, t2, t3, t4, t5, t6, t7, t8)                                        \
    KILN_IMPL_CASE(X, text, op, form, t0) KILN_IMPL_CASE(X, text, op, form, t1) KILN_IMPL_CASE(X, text, op, form, t2) \
    KILN_IMPL_CASE(X, text, op, form, t3) KILN_IMPL_CASE(X, text, op, form, t4) KILN_IMPL_CASE(X, text, op, form, t5) \
    KILN_IMPL_CASE(X, text, op, form, t6) KILN_IMPL_CASE(X, text, op, form, t7) KILN_IMPL_CASE(X, text, op, form, t8)
#define KILN_IMPL_CASE(X, text, op, form, type)                                                                    \
    KILN_IMPL_IF(KILN_IMPL_BLANK##type, KILN_IMPL_NOTHING, KILN_IMPL_IF_TYPE(op, type, X, KILN_IMPL_NO_SUCH_TYPE)) \
    (text, op, form, type)
#define KILN_IMPL_FORWARD(text, op, form, word)                                         \
    if (kiln_impl_read_as(kiln_impl_key_view(&call)->mat.type) == KILN_IMPL_TYPE##word) \
        return kiln##op##word(KILN_IMPL_NAMES(form), stream);
#define KILN_IMPL_FORWARD_SIZE(text, op, form, word)                                    \
    if (kiln_impl_read_as(kiln_impl_key_view(&call)->mat.type) == KILN_IMPL_TYPE##word) \
        return kiln##op##word##_workspace_size(KILN_IMPL_NAMES(KILN_IMPL_SIZE_FORM(form)));
/* clang-format on */

#endif
