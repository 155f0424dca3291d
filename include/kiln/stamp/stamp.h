/* The stamping macros. They look an operation up in the table (ops/table.h), check its type, and let the row's binder
 * write the kernel and the launcher. Stamps stand at file scope and take no semicolon. */
#ifndef KILN_IMPL_STAMP_STAMP_H
#define KILN_IMPL_STAMP_STAMP_H

#include "../core/call.h"
#include "type_sets.h"

/* A macro's argument is expanded when it is passed on, but not when it is pasted. So each word of the user's gets its
 * underscore at the first chance, and `#define uchar unsigned char` does no harm. */

/* A kernel, and its static launcher kiln_<op>_<type>, or kiln_<op>_<type>_<type>. */
#define KILN_DEFINE(op, ...) KILN_IMPL_LOOK_UP(KILN_IMPL_DEFINE, #op ", " #__VA_ARGS__, _##op, _##__VA_ARGS__, , , )

/* The same with C linkage, once in a program. */
#define KILN_EXPORT(op, ...) KILN_IMPL_LOOK_UP(KILN_IMPL_EXPORT, #op ", " #__VA_ARGS__, _##op, _##__VA_ARGS__, , , )

/* The prototype of an exported launcher. It needs no CUDA. */
#define KILN_DECLARE(op, ...) KILN_IMPL_LOOK_UP(KILN_IMPL_DECLARE, #op ", " #__VA_ARGS__, _##op, _##__VA_ARGS__, , , )

/* A static kiln_<op> that picks among the listed types' launchers, which must be stamped or declared already. */
#define KILN_DISPATCH(op, ...) KILN_IMPL_DISPATCH_WORDS(#op ", " #__VA_ARGS__, _##op, _##__VA_ARGS__, , , , , , , , )

/* A name that is defined as KILN_IMPL_FOUND() moves `yes` into the place of `no`. */
#define KILN_IMPL_FOUND(...) ~, ~
#define KILN_IMPL_THIRD(a, b, c, ...) c
#define KILN_IMPL_IF(probe, yes, no) KILN_IMPL_THIRD(probe, yes, no, ~)
#define KILN_IMPL_JOIN(a, b) KILN_IMPL_PASTE(a, b)
#define KILN_IMPL_PASTE(a, b) a##b
#define KILN_IMPL_FIRST(a, ...) a
#define KILN_IMPL_SECOND(a, b) b
#define KILN_IMPL_SPREAD(...) __VA_ARGS__
#define KILN_IMPL_CALL_WITH(macro, ...) macro(__VA_ARGS__) /* for arguments that expand into several */
#define KILN_IMPL_NOTHING(...)

/* A word that was left out is a lone underscore. */
#define KILN_IMPL_BLANK_ KILN_IMPL_FOUND()

/* The fields of a table row. */
#define KILN_IMPL_ROW_TYPES(types, form, binder, detail) types
#define KILN_IMPL_ROW_FORM(types, form, binder, detail) form
#define KILN_IMPL_ROW_BINDER(types, form, binder, detail) binder
#define KILN_IMPL_ROW_DETAIL(types, form, binder, detail) detail
#define KILN_IMPL_TYPES_OF(op, part) KILN_IMPL_JOIN(KILN_IMPL_OP##op(KILN_IMPL_ROW_TYPES), part)
#define KILN_IMPL_FORM_OF(op, part) KILN_IMPL_JOIN(KILN_IMPL_OP##op(KILN_IMPL_ROW_FORM), part)

/* Ends in action(text, op, suffix, source type, destination type), or in one error that names the mistake. */
#define KILN_IMPL_LOOK_UP(action, text, op, type, second, third, ...)                            \
    KILN_IMPL_IF(KILN_IMPL_OP##op(KILN_IMPL_FOUND), KILN_IMPL_COUNT_TYPES, KILN_IMPL_NO_SUCH_OP) \
    (action, text, op, type, _##second, _##second##_##third)
#define KILN_IMPL_COUNT_TYPES(action, text, op, type, to, key) \
    KILN_IMPL_IF(KILN_IMPL_BLANK##to, KILN_IMPL_CHECK_TYPE, KILN_IMPL_CHECK_PAIR)(action, text, op, type, to, key)
#define KILN_IMPL_CHECK_TYPE(action, text, op, type, ...) \
    KILN_IMPL_IF_TYPE(op, type, action, KILN_IMPL_NO_SUCH_TYPE)(text, op, type, type, type)
#define KILN_IMPL_CHECK_PAIR(action, text, op, type, to, key) \
    KILN_IMPL_IF_PAIR(op, type, key, action, KILN_IMPL_NO_SUCH_TYPE)(text, op, type##to, type, to)

/* Whether an operation takes a type, or a pair. The key is the second type's word between underscores. */
#define KILN_IMPL_IF_TYPE(op, type, yes, no) KILN_IMPL_IF(KILN_IMPL_TYPES_OF(op, type##_), yes, no)
#define KILN_IMPL_IF_PAIR(op, type, key, yes, no)                                                  \
    KILN_IMPL_IF(KILN_IMPL_PAIR_SET(op, KILN_IMPL_FIRST, type##_),                                 \
                 KILN_IMPL_IF(KILN_IMPL_PAIR_SET(op, KILN_IMPL_SECOND, key),                       \
                              KILN_IMPL_IF(KILN_IMPL_TYPES_OF(op, _BUT##type##key), no, yes), no), \
                 no)
#define KILN_IMPL_PAIR_SET(op, which, key)                                                                            \
    KILN_IMPL_JOIN(KILN_IMPL_IF(KILN_IMPL_TYPES_OF(op, _PAIR)(KILN_IMPL_FOUND), KILN_IMPL_TYPES_OF(op, _PAIR)(which), \
                                KILN_IMPL_NO_SET),                                                                    \
                   key)
#define KILN_IMPL_NO_SUCH_OP(action, text, ...) KILN_IMPL_ERROR("kiln (" text "): no such operation")
#define KILN_IMPL_NO_SUCH_TYPE(text, op, ...) \
    KILN_IMPL_ERROR("kiln (" text "): wrong type; this operation takes " KILN_IMPL_TYPES_OF(op, _PHRASE))

#define KILN_IMPL_DECLARE(text, op, suffix, ...) \
    KILN_IMPL_PROTOTYPES(kiln##op##suffix, KILN_IMPL_OP##op(KILN_IMPL_ROW_FORM))
#define KILN_IMPL_DEFINE(...) KILN_IMPL_STAMP_ROW(KILN_IMPL_STATIC_API, __VA_ARGS__)
#define KILN_IMPL_EXPORT(...) KILN_IMPL_DECLARE(__VA_ARGS__) KILN_IMPL_STAMP_ROW(KILN_IMPL_EXTERN_API, __VA_ARGS__)
#define KILN_IMPL_STAMP_ROW(linkage, text, op, suffix, type, to)                                  \
    KILN_IMPL_STAMP(text, linkage, kiln##op##suffix, kiln_impl_kernel##op##suffix, type, to,      \
                    KILN_IMPL_OP##op(KILN_IMPL_ROW_FORM), KILN_IMPL_OP##op(KILN_IMPL_ROW_BINDER), \
                    KILN_IMPL_OP##op(KILN_IMPL_ROW_DETAIL))

#define KILN_IMPL_IF_SIZED(form, action) KILN_IMPL_IF(KILN_IMPL_JOIN(form, _SIZED), action, KILN_IMPL_NOTHING)
#define KILN_IMPL_SIZE_PART(sized, part) KILN_IMPL_JOIN(KILN_IMPL_SECOND(sized), part)
#define KILN_IMPL_PROTOTYPES(launcher, form)                                 \
    KILN_IMPL_EXTERN_API kiln_status launcher KILN_IMPL_JOIN(form, _PARAMS); \
    KILN_IMPL_IF_SIZED(form, KILN_IMPL_SIZE_PROTOTYPE)(launcher, form)
#define KILN_IMPL_SIZE_PROTOTYPE(launcher, form) \
    KILN_IMPL_EXTERN_API size_t launcher##_workspace_size KILN_IMPL_SIZE_PART(form##_SIZED, _SIZE_PARAMS);

/* binder(name, type, to, form, detail) defines the kernel `name`, and a KILN_IMPL_LAUNCHER. For a form with a workspace
 * it also defines a KILN_IMPL_SIZER. */
#if KILN_IMPL_HAS_BACKEND
#define KILN_IMPL_STAMP(text, ...) KILN_IMPL_BIND(__VA_ARGS__)
#else
#define KILN_IMPL_STAMP(text, ...) KILN_IMPL_NO_BACKEND(text)
#endif
#define KILN_IMPL_NO_BACKEND(text) \
    KILN_IMPL_ERROR("kiln (" text "): compile stamps with nvcc or -DKILN_HOST; other files use KILN_DECLARE")
/* clang-format off */
#define KILN_IMPL_BIND(linkage, launcher, name, type, to, form, binder, detail) \
    binder(name, type, to, form, detail)                                        \
    linkage kiln_status launcher form##_PARAMS                                  \
    {                                                                           \
        const kiln_impl_call call = form##_CALL;                                \
        return name##_launch(KILN_IMPL_ENTRY(name), &call);                     \
    }                                                                           \
    KILN_IMPL_IF_SIZED(form, KILN_IMPL_BIND_SIZE)(linkage, launcher, name, form)
#define KILN_IMPL_BIND_SIZE(linkage, launcher, name, form)                                   \
    linkage size_t launcher##_workspace_size KILN_IMPL_SIZE_PART(form##_SIZED, _SIZE_PARAMS) \
    {                                                                                        \
        const kiln_impl_call call = KILN_IMPL_SIZE_PART(form##_SIZED, _SIZE_CALL);           \
        (void)call;                                                                          \
        return KILN_IMPL_RESULT(name##_size(&call));                                         \
    }

/* Defines name_launch(), which gives `result` from `kernel` and `call`. */
#define KILN_IMPL_LAUNCHER(name, result)                                                           \
    KILN_IMPL_HOST kiln_status name##_launch(kiln_impl_kernel *kernel, const kiln_impl_call *call) \
    {                                                                                              \
        (void)kernel, (void)call;                                                                  \
        return KILN_IMPL_RESULT(result);                                                           \
    }

/* Names a further kernel of a stamp for its launcher. Unlike the launcher's body, this is in every pass of nvcc, which
 * would otherwise take the kernel for unused. */
#define KILN_IMPL_HANDLE(handle, name) static kiln_impl_kernel *const handle KILN_IMPL_UNUSED = KILN_IMPL_ENTRY(name);
#define KILN_IMPL_ENTRY(name) ((kiln_impl_kernel *)name)

/* Defines name_size(), which gives `result` from `call`. */
#define KILN_IMPL_SIZER(name, result) \
    KILN_IMPL_FOR_HOST(KILN_IMPL_HOST size_t name##_size(const kiln_impl_call *call) { return result; })
/* clang-format on */

/* There is a place for each kiln_type. */
#define KILN_IMPL_DISPATCH_WORDS(text, op, t0, t1, t2, t3, t4, t5, t6, t7, ...)               \
    KILN_IMPL_IF(KILN_IMPL_OP##op(KILN_IMPL_FOUND), KILN_IMPL_DISPATCH, KILN_IMPL_NO_SUCH_OP) \
    (~, text, op, t0, _##t1, _##t2, _##t3, _##t4, _##t5, _##t6, _##t7)
/* clang-format off */
#define KILN_IMPL_DISPATCH(action, text, op, ...)                                                          \
    KILN_IMPL_STATIC_API kiln_status kiln##op KILN_IMPL_FORM_OF(op, _PARAMS)                               \
    {                                                                                                      \
        const kiln_impl_call call = KILN_IMPL_FORM_OF(op, _CALL);                                          \
        KILN_IMPL_CASES(KILN_IMPL_FORWARD, text, op, __VA_ARGS__)                                          \
        return kiln_impl_refusal(kiln_impl_dispatch_argument(&call, KILN_IMPL_KEY_OF(op)), KILN_BAD_TYPE); \
    }                                                                                                      \
    KILN_IMPL_IF_SIZED(KILN_IMPL_OP##op(KILN_IMPL_ROW_FORM), KILN_IMPL_DISPATCH_SIZE)(text, op, __VA_ARGS__)
#define KILN_IMPL_DISPATCH_SIZE(text, op, ...)                                                                       \
    KILN_IMPL_HOST size_t kiln##op##_workspace_size KILN_IMPL_SIZE_PART(KILN_IMPL_FORM_OF(op, _SIZED), _SIZE_PARAMS) \
    {                                                                                                                \
        const kiln_impl_call call = KILN_IMPL_SIZE_PART(KILN_IMPL_FORM_OF(op, _SIZED), _SIZE_CALL);                  \
        KILN_IMPL_CASES(KILN_IMPL_FORWARD_SIZE, text, op, __VA_ARGS__)                                               \
        return 0;                                                                                                    \
    }
#define KILN_IMPL_CASES(to, text, op, t0, t1, t2, t3, t4, t5, t6, t7)                                  \
    KILN_IMPL_CASE(to, text, op, t0) KILN_IMPL_CASE(to, text, op, t1) KILN_IMPL_CASE(to, text, op, t2) \
    KILN_IMPL_CASE(to, text, op, t3) KILN_IMPL_CASE(to, text, op, t4) KILN_IMPL_CASE(to, text, op, t5) \
    KILN_IMPL_CASE(to, text, op, t6) KILN_IMPL_CASE(to, text, op, t7)
/* clang-format on */
#define KILN_IMPL_KEY_OF(op) KILN_IMPL_IF(KILN_IMPL_FORM_OF(op, _KEYED), 1, 0)
#define KILN_IMPL_CASE(to, text, op, word) \
    KILN_IMPL_IF(KILN_IMPL_BLANK##word, KILN_IMPL_NOTHING, KILN_IMPL_CHECK_TYPE)(to, text, op, word, ~)
#define KILN_IMPL_FORWARD(text, op, word, ...)                                        \
    if (kiln_impl_dispatch_type(&call, KILN_IMPL_KEY_OF(op)) == KILN_IMPL_TYPE##word) \
        return kiln##op##word KILN_IMPL_FORM_OF(op, _ARGS);
#define KILN_IMPL_FORWARD_SIZE(text, op, word, ...)                                   \
    if (kiln_impl_dispatch_type(&call, KILN_IMPL_KEY_OF(op)) == KILN_IMPL_TYPE##word) \
        return kiln##op##word##_workspace_size KILN_IMPL_SIZE_PART(KILN_IMPL_FORM_OF(op, _SIZED), _SIZE_ARGS);

#endif
