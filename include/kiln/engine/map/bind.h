/* Binds operations to the element-wise engine. */
#ifndef KILN_IMPL_ENGINE_MAP_BIND_H
#define KILN_IMPL_ENGINE_MAP_BIND_H

#include "../../stamp/stamp.h"
#include "job.h"
#if KILN_IMPL_DEVICE_PASS
#include "masked.h"
#endif
#if KILN_IMPL_HOST_PASS
#include "launch.h"
#endif

/* clang-format off */
#define KILN_IMPL_MAP_KERNEL(name, body, spec, item, word)           \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MAP_THREADS, kiln_impl_map_job, \
                     body(kiln_impl_find_place(job, spec, item, word, NULL)))

/* For a body that gathers. To save registers, ptxas would otherwise wait for a few of its loads at a time. */
#define KILN_IMPL_ROOMY_MAP_KERNEL(name, body, spec, item, word)                 \
    KILN_IMPL_RESIDENT_KERNEL(name, KILN_IMPL_MAP_THREADS, 5, kiln_impl_map_job, \
                              body(kiln_impl_find_place(job, spec, item, word, NULL)))

/* What a binder in ops/ ends in. */
#define KILN_IMPL_BIND_MAP(name, body, spec, item, word, prepare, convert) \
    KILN_IMPL_MAP_KERNEL(name, body, spec, item, word)                     \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_map(kernel, spec, call, prepare, convert))

/* The same with a form's own body and preparation. */
#define KILN_IMPL_BIND_FORM(name, form, spec, item, word, convert)             \
    KILN_IMPL_BIND_MAP(name, form##_ENGINE(KILN_IMPL_FIRST), spec, item, word, \
                       form##_ENGINE(KILN_IMPL_SECOND), convert)

/* Defines name_item(), whose statement has the arguments of a kiln_impl_item_fn. */
#define KILN_IMPL_ITEM(name, ...)                                                                                    \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_DEVICE void name##_item(kiln_impl_packets *p, int k, const kiln_impl_context *at) \
    {                                                                                                                \
        (void)at;                                                                                                    \
        __VA_ARGS__;                                                                                                 \
    })

/* The shape of each form in stamp/image_forms.h: s and d are the codes of its views, t is the type of its scalars or
 * numbers, and f is more flags. */
#define KILN_IMPL_SPEC(a, b, c, d, numbers, flags) kiln_impl_spec_of(KILN_IMPL_CODES(a, b, c, 0), d, numbers, flags)
#define KILN_IMPL_UNARY_SPEC(s, t, d, f)    KILN_IMPL_SPEC(s, 0, 0, d, 0, f)
#define KILN_IMPL_FILL_SPEC(s, t, d, f)     KILN_IMPL_SPEC(KILN_IMPL_CONSTANT(t), 0, 0, d, 0, f)
#define KILN_IMPL_BINARY_SPEC(s, t, d, f)   KILN_IMPL_SPEC(s, s, 0, d, 0, f)
#define KILN_IMPL_SCALAR_SPEC(s, t, d, f)   KILN_IMPL_SPEC(s, KILN_IMPL_CONSTANT(t), 0, d, 0, f)
#define KILN_IMPL_SCALARS_SPEC(s, t, d, f)  KILN_IMPL_SPEC(s, KILN_IMPL_CONSTANT(t), KILN_IMPL_CONSTANT(t), d, 0, f)
#define KILN_IMPL_DIVISOR_SPEC(s, t, d, f)  KILN_IMPL_SCALARS_SPEC(s, t, d, f)
#define KILN_IMPL_NUMBER_SPEC(s, t, d, f)   KILN_IMPL_SPEC(s, 0, 0, d, KILN_IMPL_ELEMENTS(t), f)
#define KILN_IMPL_NUMBERS_SPEC(s, t, d, f)  KILN_IMPL_SPEC(s, 0, 0, d, KILN_IMPL_ELEMENTS(t) * 0x101, f)
#define KILN_IMPL_SCALED_SPEC(s, t, d, f)   KILN_IMPL_SPEC(s, s, 0, d, KILN_IMPL_ELEMENTS(t), f)
#define KILN_IMPL_WEIGHTED_SPEC(s, t, d, f) KILN_IMPL_SPEC(s, s, 0, d, KILN_IMPL_ELEMENTS(t) * 0x10101, f)
#define KILN_IMPL_TWO_TO_TWO_SPEC(s, t, d, f)    KILN_IMPL_SPEC(s, s, 0, d * 0x101, 0, f)
#define KILN_IMPL_FOUR_TO_TWO_SPEC(s, t, d, f)   kiln_impl_spec_of(s * 0x1010101, d * 0x101, 0, f)
#define KILN_IMPL_FOUR_SCALED_SPEC(s, t, d, f)   kiln_impl_spec_of(s * 0x1010101, d * 0x101, KILN_IMPL_ELEMENTS(t), f)
#define KILN_IMPL_UNARY_MASKED_SPEC(s, t, d, f)  KILN_IMPL_UNARY_SPEC(s, t, d, f | KILN_IMPL_MASKED)
#define KILN_IMPL_FILL_MASKED_SPEC(s, t, d, f)   KILN_IMPL_FILL_SPEC(s, t, d, f | KILN_IMPL_MASKED)
#define KILN_IMPL_BINARY_MASKED_SPEC(s, t, d, f) KILN_IMPL_BINARY_SPEC(s, t, d, f | KILN_IMPL_MASKED)
#define KILN_IMPL_SCALAR_MASKED_SPEC(s, t, d, f) KILN_IMPL_SCALAR_SPEC(s, t, d, f | KILN_IMPL_MASKED)

/* X(the form's kernel body, what prepares its scalars or numbers) */
#define KILN_IMPL_UNARY_ENGINE(X)         X(kiln_impl_map, NULL)
#define KILN_IMPL_FILL_ENGINE(X)          X(kiln_impl_map, kiln_impl_plan_constants)
#define KILN_IMPL_BINARY_ENGINE(X)        X(kiln_impl_map, NULL)
#define KILN_IMPL_SCALAR_ENGINE(X)        X(kiln_impl_map, kiln_impl_plan_constants)
#define KILN_IMPL_SCALARS_ENGINE(X)       X(kiln_impl_map, kiln_impl_plan_constants)
#define KILN_IMPL_DIVISOR_ENGINE(X)       X(kiln_impl_map, kiln_impl_plan_constants)
#define KILN_IMPL_NUMBER_ENGINE(X)        X(kiln_impl_map, kiln_impl_plan_numbers)
#define KILN_IMPL_NUMBERS_ENGINE(X)       X(kiln_impl_map, kiln_impl_plan_numbers)
#define KILN_IMPL_SCALED_ENGINE(X)        X(kiln_impl_map, kiln_impl_plan_numbers)
#define KILN_IMPL_WEIGHTED_ENGINE(X)      X(kiln_impl_map, kiln_impl_plan_numbers)
#define KILN_IMPL_UNARY_MASKED_ENGINE(X)  X(kiln_impl_map_masked, NULL)
#define KILN_IMPL_FILL_MASKED_ENGINE(X)   X(kiln_impl_map_masked, kiln_impl_plan_constants)
#define KILN_IMPL_BINARY_MASKED_ENGINE(X) X(kiln_impl_map_masked, NULL)
#define KILN_IMPL_SCALAR_MASKED_ENGINE(X) X(kiln_impl_map_masked, kiln_impl_plan_constants)

/* For a function on words, which serves every type. The detail is (function, how a scalar becomes an element). */
#define KILN_IMPL_BIND_WORDS(name, type, to, form, detail) KILN_IMPL_WORDS_WITH(name, type, form, detail, 0)
#define KILN_IMPL_WORDS_WITH(name, type, form, detail, flags)                                                 \
    KILN_IMPL_BIND_FORM(name, form,                                                                           \
                        form##_SPEC(KILN_IMPL_CODE(type), KILN_IMPL_TYPE##type, KILN_IMPL_CODE(type), flags), \
                        NULL, KILN_IMPL_FIRST detail, KILN_IMPL_SECOND detail)
#define KILN_IMPL_CODE(word) KILN_IMPL_ELEMENTS(KILN_IMPL_TYPE##word)
/* clang-format on */

#endif
