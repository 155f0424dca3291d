/* Joins functions of a colour to the element-wise engine. A stamp has a kernel for views without alpha, and one for
 * views with it. */
#ifndef KILN_IMPL_ENGINE_MAP_COLOR_H
#define KILN_IMPL_ENGINE_MAP_COLOR_H

#include "formula.h"
#if KILN_IMPL_DEVICE_PASS
#include "staged.h"
#endif

/* clang-format off */
/* The function is a kiln_impl_color_fn, and ops/color.h describes the option. ALPHA has one choice of channels. */
#define KILN_IMPL_BIND_COLOR(stamp, name, type, to, form, batched, function, option) \
    KILN_IMPL_CALL_WITH(KILN_IMPL_COLOR_WITH, stamp, name, type, batched, function, option(KILN_IMPL_ALL))
#define KILN_IMPL_BIND_ALPHA(stamp, name, type, to, form, batched, function, option)                                       \
    KILN_IMPL_COLOR_KERNEL(name, type, batched, function, option(KILN_IMPL_FIRST), option(KILN_IMPL_SECOND), false, false) \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_color(&call, name##_entry, name##_spec()))
#define KILN_IMPL_COLOR_WITH(stamp, name, type, batched, function, from, to, alpha_from, alpha_to, before, after) \
    KILN_IMPL_COLOR_KERNEL(name, type, batched, function, from, to, before, after)                                \
    KILN_IMPL_COLOR_KERNEL(name##_alpha, type, batched, function, alpha_from, alpha_to, before, after)            \
    KILN_IMPL_LAUNCHER(stamp, return (alpha_from == 4 ? call.src : call.dst)->mat.channels == 4                   \
                                  ? kiln_impl_launch_color(&call, name##_alpha_entry, name##_alpha_spec())        \
                                  : kiln_impl_launch_color(&call, name##_entry, name##_spec()))
#define KILN_IMPL_COLOR_KERNEL(name, type, batched, function, from, to, before, after)                           \
    KILN_IMPL_SPEC(name, KILN_IMPL_FORM_UNARY, batched, KILN_IMPL_PIXELS(KILN_IMPL_TYPE##type, from),            \
                   KILN_IMPL_PIXELS(KILN_IMPL_TYPE##type, to), 0, 0, 0)                                          \
    KILN_IMPL_ITEM(name, kiln_impl_convert_color(function, p, k, KILN_IMPL_TYPE##type, from, to, before, after)) \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MAP_THREADS, 0, kiln_impl_map_job,                                          \
                     kiln_impl_map_staged(kiln_impl_find_place(job, name##_spec(), name##_item, NULL, NULL)))
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* A function converts the first three channels in place. The type says which array counts, and the engine saturates. */
typedef struct {
    kiln_type type;
    int32_t whole[4];
    float real[4];
} kiln_impl_color;

typedef void kiln_impl_color_fn(kiln_impl_color *c);

/* Alpha passes through, and is opaque where the source has none. */
KILN_IMPL_DEVICE void kiln_impl_convert_color(kiln_impl_color_fn *convert, kiln_impl_packets *p, int k, kiln_type type,
                                              int from, int to, bool swap_before, bool swap_after)
{
    const int size = (int)kiln_type_size(type);
    kiln_impl_color c = {type, {0, 0, 0, type == KILN_FLOAT ? 0 : kiln_impl_highest(type)}, {0, 0, 0, 1}};
    KILN_IMPL_UNROLL
    for (int n = 0; n < from; n++) {
        const kiln_impl_number given =
            kiln_impl_number_in(p->src[0], k * from + (swap_before && n < 3 ? 2 - n : n), type);
        c.whole[n] = (int32_t)given.i;
        c.real[n] = given.f;
    }
    convert(&c);
    KILN_IMPL_UNROLL
    for (int n = 0; n < to; n++) {
        const int channel = swap_after && n < 3 ? 2 - n : n, at = k * to + n, per_word = 4 / size;
        int32_t *unclamped = (int32_t *)p->dst[1];
        unclamped[at % per_word] = c.whole[channel];
        p->dst[0][at / per_word] =
            type == KILN_FLOAT ? kiln_impl_bits_of(c.real[channel]) : kiln_impl_pack_clamped(unclamped, size, false);
    }
}
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_color(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                         kiln_impl_spec spec)
{
    kiln_impl_map_job job;
    kiln_impl_map_plan plan;
    kiln_impl_check_map(&plan, call, &job, spec);
    return kiln_impl_launch_map(&plan, kernel);
}
#endif

#endif
