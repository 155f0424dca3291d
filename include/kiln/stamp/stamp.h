/* The stamping macros. They look an operation up in its family's table, check its types, and let the row's binder write
 * the kernels and the launcher. Stamps stand at file scope and take no semicolon. */
#ifndef KILN_IMPL_STAMP_STAMP_H
#define KILN_IMPL_STAMP_STAMP_H

#include "launcher.h"
#include "type_sets.h"

/* A macro's argument is expanded when it is passed on, but not when it is pasted. So each word of the user's gets its
 * underscore at the first chance, and `#define uchar unsigned char` does no harm. */

/* clang-format off */
/* A kernel, and its static launcher kiln_<op>_<type>, or kiln_<op>_<type>_<type>. */
#define KILN_DEFINE(op, ...) \
    KILN_IMPL_LOOK_UP(#op ", " #__VA_ARGS__, KILN_IMPL_DEFINE, 0, _##op, _##op, _##__VA_ARGS__, , , )

/* The same with C linkage, once in a program. */
#define KILN_EXPORT(op, ...) \
    KILN_IMPL_LOOK_UP(#op ", " #__VA_ARGS__, KILN_IMPL_EXPORT, 0, _##op, _##op, _##__VA_ARGS__, , , )

/* The prototype of an exported launcher. It needs no CUDA. */
#define KILN_DECLARE(op, ...) \
    KILN_IMPL_LOOK_UP(#op ", " #__VA_ARGS__, KILN_IMPL_DECLARE, 0, _##op, _##op, _##__VA_ARGS__, , , )

/* The same three for kiln_<op>_batched_<type>, whose images are each a kiln_batch. */
#define KILN_DEFINE_BATCHED(op, ...) \
    KILN_IMPL_LOOK_UP(#op ", " #__VA_ARGS__, KILN_IMPL_DEFINE, 1, _##op, _##op##_batched, _##__VA_ARGS__, , , )
#define KILN_EXPORT_BATCHED(op, ...) \
    KILN_IMPL_LOOK_UP(#op ", " #__VA_ARGS__, KILN_IMPL_EXPORT, 1, _##op, _##op##_batched, _##__VA_ARGS__, , , )
#define KILN_DECLARE_BATCHED(op, ...) \
    KILN_IMPL_LOOK_UP(#op ", " #__VA_ARGS__, KILN_IMPL_DECLARE, 1, _##op, _##op##_batched, _##__VA_ARGS__, , , )

/* A row of the table is KILN_IMPL_OP_<name>(X), which gives X(types, form, binder, function, option). These put the
 * prefixes on its words. */
#define KILN_IMPL_ROW(types, form, binder, function, option) \
    KILN_IMPL_FORM_##form, KILN_IMPL_BIND_##binder, kiln_impl_op_##function, KILN_IMPL_##option
#define KILN_IMPL_ROW_SET(types, ...) KILN_IMPL_SET_##types
#define KILN_IMPL_ROW_FORM(types, form, ...) KILN_IMPL_FORM_##form
#define KILN_IMPL_SET_OF(op) KILN_IMPL_OP##op(KILN_IMPL_ROW_SET)
#define KILN_IMPL_FORM_OF(op) KILN_IMPL_OP##op(KILN_IMPL_ROW_FORM)

/* Ends in the action, or in one error that names the mistake. `key` is the second type's word between underscores. */
#define KILN_IMPL_LOOK_UP(text, action, batched, op, stem, type, second, third, ...)           \
    KILN_IMPL_IF(KILN_IMPL_OP##op(KILN_IMPL_FOUND), KILN_IMPL_CHECK_ROW, KILN_IMPL_NO_SUCH_OP) \
    (text, action, batched, op, stem, type, _##second, _##second##_##third)
#define KILN_IMPL_CHECK_ROW(text, action, batched, op, stem, type, to, key)                                           \
    KILN_IMPL_WHEN_##batched(KILN_IMPL_ASSERT(KILN_IMPL_TAKES_BATCHES(KILN_IMPL_FORM_OF(op)),                         \
                                              "kiln (" text "): this operation takes no batches") KILN_IMPL_NEW_LINE) \
    KILN_IMPL_IF(KILN_IMPL_BLANK##to, KILN_IMPL_IF_TYPE(op, type, action, KILN_IMPL_NO_SUCH_TYPE),                    \
                 KILN_IMPL_IF_PAIR(op, type, key, action, KILN_IMPL_NO_SUCH_TYPE))                                    \
    (text, op, batched, KILN_IMPL_IF(KILN_IMPL_BLANK##to, stem##type, stem##type##to), type,                          \
     KILN_IMPL_IF(KILN_IMPL_BLANK##to, type, to), KILN_IMPL_OP##op(KILN_IMPL_ROW))

#define KILN_IMPL_IF_TYPE(op, type, yes, no) \
    KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_SET_OF(op)(KILN_IMPL_ALONE_CLASS), type##_), yes, no)
#define KILN_IMPL_IF_PAIR(op, type, key, yes, no)                                            \
    KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_SET_OF(op)(KILN_IMPL_SOURCE_CLASS), type##_),      \
        KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_SET_OF(op)(KILN_IMPL_DESTINATION_CLASS), key), \
                     KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_SET_OF(op), _BUT##type##key), no, yes), no), no)
#define KILN_IMPL_NO_SUCH_OP(text, ...) KILN_IMPL_ERROR("kiln (" text "): no such operation in the included headers")
#define KILN_IMPL_NO_SUCH_TYPE(text, op, ...) \
    KILN_IMPL_ERROR("kiln (" text "): wrong type; this operation takes " KILN_IMPL_SET_OF(op)(KILN_IMPL_PHRASE))
#define KILN_IMPL_NO_BACKEND(text, ...) \
    KILN_IMPL_ERROR("kiln (" text "): compile stamps with nvcc or -DKILN_HOST; other files use KILN_DECLARE")

/* The three actions. */
#define KILN_IMPL_DEFINE(text, ...) KILN_IMPL_WITH_BACKEND(KILN_IMPL_STAMP)(text, KILN_IMPL_STATIC_API, __VA_ARGS__)
#define KILN_IMPL_EXPORT(text, ...) \
    KILN_IMPL_PROTOTYPES(__VA_ARGS__) KILN_IMPL_WITH_BACKEND(KILN_IMPL_STAMP)(text, KILN_IMPL_EXTERN_API, __VA_ARGS__)
#define KILN_IMPL_DECLARE(text, ...) KILN_IMPL_PROTOTYPES(__VA_ARGS__)
#define KILN_IMPL_PROTOTYPES(op, batched, suffix, type, to, form, ...) \
    KILN_IMPL_HEAD(KILN_IMPL_EXTERN_API, kiln##suffix, form, batched); \
    KILN_IMPL_IF_SIZED(form, KILN_IMPL_SIZE_PROTOTYPE)(KILN_IMPL_EXTERN_API, kiln##suffix, form, batched)
#define KILN_IMPL_SIZE_PROTOTYPE(...) KILN_IMPL_SIZE_HEAD(__VA_ARGS__);

/* The binder defines the kernel `name`, and any others with that in front, and then the launcher. */
#define KILN_IMPL_STAMP(text, linkage, op, batched, suffix, type, to, form, binder, function, option) \
    binder((linkage, kiln##suffix, form, batched), kiln_impl_kernel##suffix, type, to, form, batched, function, option)
#if KILN_IMPL_HAS_BACKEND
#define KILN_IMPL_WITH_BACKEND(macro) macro
#else
#define KILN_IMPL_WITH_BACKEND(macro) KILN_IMPL_NO_BACKEND
#endif
/* clang-format on */

#endif
