/* Binds operations to the element-wise engine: the pieces that its binders share, and the two on plain bits. */
#ifndef KILN_IMPL_ENGINE_MAP_BIND_H
#define KILN_IMPL_ENGINE_MAP_BIND_H

#include "../../stamp/stamp.h"
#include "scalars.h"
#if KILN_IMPL_DEVICE_PASS
#include "masked.h"
#endif

/* clang-format off */
/* Defines name_spec() from a form. Its views have the codes `from` and `to`, and its scalars and numbers the type
 * `values`. `more` is further constants. */
#define KILN_IMPL_SPEC(name, form, batched, from, to, values, more, flags)                  \
    KILN_IMPL_FN kiln_impl_spec name##_spec(void)                                           \
    {                                                                                       \
        const uint32_t source = from, destination = to, value = KILN_IMPL_ELEMENTS(values); \
        kiln_impl_spec spec = {0, 0, 0, (uint32_t)(flags) | batched * KILN_IMPL_BATCHED};   \
        (void)source, (void)value;                                                          \
        form(KILN_IMPL_SPEC_VIEW, KILN_IMPL_SPEC_VALUE, KILN_IMPL_NOTHING)                  \
        spec.sources = kiln_impl_append(spec.sources, more);                                \
        return spec;                                                                        \
    }
#define KILN_IMPL_SPEC_VIEW(role, name) KILN_IMPL_SPEC_##role;
#define KILN_IMPL_SPEC_VALUE(type, name) KILN_IMPL_SPEC_##type;
#define KILN_IMPL_SPEC_ADD(list, code) spec.list = kiln_impl_append(spec.list, code)
#define KILN_IMPL_SPEC_SRC         KILN_IMPL_SPEC_ADD(sources, source)
#define KILN_IMPL_SPEC_IN          KILN_IMPL_SPEC_ADD(sources, source)
#define KILN_IMPL_SPEC_DST         KILN_IMPL_SPEC_ADD(destinations, destination)
#define KILN_IMPL_SPEC_OUT         KILN_IMPL_SPEC_ADD(destinations, destination)
#define KILN_IMPL_SPEC_XY          KILN_IMPL_SPEC_ADD(destinations, KILN_IMPL_PIXELS(KILN_DOUBLE, 2))
#define KILN_IMPL_SPEC_MASK        spec.flags |= KILN_IMPL_MASKED
#define KILN_IMPL_SPEC_kiln_scalar KILN_IMPL_SPEC_ADD(sources, value | KILN_IMPL_IS_CONSTANT)
#define KILN_IMPL_SPEC_double      KILN_IMPL_SPEC_ADD(numbers, value)
#define KILN_IMPL_SPEC_int
#define KILN_IMPL_CODE(word) KILN_IMPL_ELEMENTS(KILN_IMPL_TYPE##word)

/* Statements that list a form's `scalars` and `numbers`. */
#define KILN_IMPL_VALUES(form)                                                                                     \
    const kiln_scalar *const scalars[] = {form(KILN_IMPL_NOTHING, KILN_IMPL_LIST_SCALAR, KILN_IMPL_NOTHING) NULL}; \
    const double numbers[] = {form(KILN_IMPL_NOTHING, KILN_IMPL_LIST_NUMBER, KILN_IMPL_NOTHING) 0};                \
    (void)scalars, (void)numbers;
#define KILN_IMPL_LIST_SCALAR(type, name) KILN_IMPL_IF_SCALAR(type, KILN_IMPL_ALL, KILN_IMPL_NOTHING)(&name, )
#define KILN_IMPL_LIST_NUMBER(type, name) KILN_IMPL_IF_SCALAR(type, KILN_IMPL_NOTHING, KILN_IMPL_ALL)((double)name, )
#define KILN_IMPL_IF_SCALAR(type, yes, no) KILN_IMPL_IF(KILN_IMPL_SCALAR_IS_##type, yes, no)
#define KILN_IMPL_SCALAR_IS_kiln_scalar KILN_IMPL_FOUND()

/* Defines name_item(), whose statement has the arguments of a kiln_impl_item_fn. */
#define KILN_IMPL_ITEM(name, ...)                                                                                    \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_DEVICE void name##_item(kiln_impl_packets *p, int k, const kiln_impl_context *at) \
    {                                                                                                                \
        (void)at;                                                                                                    \
        __VA_ARGS__;                                                                                                 \
    })

/* A kernel whose argument has the members `map` and `params`. The body is kiln_impl_map or its like. */
#define KILN_IMPL_MAP_KERNEL(name, blocks, job_type, body, spec, item, word) \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MAP_THREADS, blocks, job_type,          \
                     body(kiln_impl_find_place(&job->map, spec, item, word, &job->params)))
#define KILN_IMPL_MAP_BODY(form) KILN_IMPL_IF_MASKED(form, kiln_impl_map_masked, kiln_impl_map)

/* The kernel and the launcher, for a form whose other arguments are scalars and numbers. */
#define KILN_IMPL_BIND_MAP(stamp, name, form, body, spec, item, word, convert)   \
    KILN_IMPL_MAP_KERNEL(name, 0, kiln_impl_numbers_job, body, spec, item, word) \
    KILN_IMPL_LAUNCHER(stamp, KILN_IMPL_VALUES(form)                             \
                       return kiln_impl_launch_values(&call, name##_entry, spec, scalars, numbers, convert))

/* The function is a kiln_impl_word_fn, which serves every type. For logic, a uchar stamp also writes to bool. */
#define KILN_IMPL_BIND_WORDS(...) KILN_IMPL_WORDS_WITH(0, __VA_ARGS__)
#define KILN_IMPL_BIND_LOGIC(...) KILN_IMPL_WORDS_WITH(KILN_IMPL_GIVES_TRUTH | KILN_IMPL_TAKES_TRUTH, __VA_ARGS__)
#define KILN_IMPL_WORDS_WITH(uchar_flags, stamp, name, type, to, form, batched, function, rule)              \
    KILN_IMPL_SPEC(name, form, batched, KILN_IMPL_CODE(type), KILN_IMPL_CODE(type), KILN_IMPL_TYPE##type, 0, \
                   (KILN_IMPL_TYPE##type == KILN_UCHAR) * (uchar_flags))                                     \
    KILN_IMPL_BIND_MAP(stamp, name, form, KILN_IMPL_MAP_BODY(form), name##_spec(), NULL, function,           \
                       rule(KILN_IMPL_SECOND, ~, ~))

/* The mask chooses between two sources, and every element is stored. */
#define KILN_IMPL_BIND_SELECT(stamp, name, type, to, form, batched, function, option)                         \
    KILN_IMPL_SPEC(name, KILN_IMPL_FORM_BINARY, batched, KILN_IMPL_CODE(type), KILN_IMPL_CODE(type), 0, 0, 0) \
    KILN_IMPL_ITEM(name, kiln_impl_choose(p, k, (int)sizeof(KILN_IMPL_C_TYPE##type)))                         \
    KILN_IMPL_BIND_MAP(stamp, name, form, kiln_impl_map_choosing, name##_spec(), name##_item, NULL, NULL)
/* clang-format on */

#endif
