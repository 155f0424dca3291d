/* Integral images, and the standard deviation over a sliding rectangle from two of them. */
#ifndef KILN_IMPL_OPS_INTEGRAL_H
#define KILN_IMPL_OPS_INTEGRAL_H

#include "../stamp/reduce_forms.h"

/* clang-format off */
#define KILN_IMPL_OP_integral(X)     X(KILN_IMPL_ANY_TO_TOTAL, KILN_IMPL_TOTAL, KILN_IMPL_BIND_INTEGRAL, false)
#define KILN_IMPL_OP_integral_sqr(X) X(KILN_IMPL_ANY_TO_SQUARES, KILN_IMPL_TOTAL, KILN_IMPL_BIND_INTEGRAL, true)
#define KILN_IMPL_OP_rect_std_dev(X) X(KILN_IMPL_TWO_INTS, KILN_IMPL_WINDOWED, KILN_IMPL_BIND_RECT_STD_DEV, ~)

#define KILN_IMPL_INTEGRAL_OPS(X) \
    X(integral) X(integral_sqr) X(rect_std_dev)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../block/operand.h"
#include "../engine/integral/job.h"
#include "../engine/map/formula.h"

/* clang-format off */
#define KILN_IMPL_BIND_INTEGRAL(name, type, to, form, squared) \
    KILN_IMPL_INTEGRAL_PARTS(name, kiln_impl_integral_spec_of(KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to, squared))
#define KILN_IMPL_INTEGRAL_PARTS(name, kind)                                                                       \
    KILN_IMPL_RESIDENT_KERNEL(name, KILN_IMPL_INTEGRAL_THREADS, KILN_IMPL_INTEGRAL_BLOCKS, kiln_impl_integral_job, \
                              kiln_impl_integrate(job, kind))                                                      \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_integral(kernel, kind, call))                                        \
    KILN_IMPL_SIZER(name, kiln_impl_integral_size(kind, call->src[0]))

#define KILN_IMPL_BIND_RECT_STD_DEV(name, sums, squares, form, detail)                                   \
    KILN_IMPL_ITEM(name, kiln_impl_rect_std_dev(p, k, at))                                               \
    KILN_IMPL_WINDOW_PARTS(name, KILN_IMPL_SPEC(KILN_IMPL_WHOLE(KILN_INT), KILN_IMPL_WHOLE(KILN_INT), 0, \
                                                 KILN_IMPL_ELEMENTS(KILN_FLOAT), 0, KILN_IMPL_PLACED))
#define KILN_IMPL_WINDOW_PARTS(name, spec)                                           \
    KILN_IMPL_ROOMY_MAP_KERNEL(name, kiln_impl_map_windows, spec, name##_item, NULL) \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_map(kernel, spec, call, kiln_impl_plan_window, NULL))
/* clang-format on */
#endif

#if KILN_IMPL_HOST_PASS
#include "../engine/integral/launch.h"

/* The destination has a pixel for each place of the rectangle that is wholly inside the image. */
KILN_IMPL_HOST kiln_status kiln_impl_plan_window(kiln_impl_map_job *job, kiln_impl_spec spec,
                                                 const kiln_impl_call *call, kiln_impl_scalar_fn *convert)
{
    const int64_t most_pixels = UINT32_MAX / (255 * 255); /* whose squares are sure to fit 32 bits */
    const kiln_mat *sums = call->src[0], *squares = call->src[1], *dst = call->dst[0];
    const int width = call->extras.integers[0], height = call->extras.integers[1];
    (void)spec, (void)convert;
    if (squares->rows != sums->rows || squares->cols != sums->cols)
        return kiln_impl_refusal(KILN_ARG_SRC2, KILN_SIZE_MISMATCH);
    if (squares->channels != sums->channels)
        return kiln_impl_refusal(KILN_ARG_SRC2, KILN_CHANNEL_MISMATCH);
    if (width < 1 || height < 1 || width > sums->cols || height > sums->rows || (int64_t)width * height > most_pixels)
        return kiln_impl_refusal(KILN_ARG_SCALAR, KILN_BAD_VALUE);
    if (dst->rows != sums->rows - height || dst->cols != sums->cols - width)
        return kiln_impl_refusal(KILN_ARG_DST, KILN_SIZE_MISMATCH);
    const kiln_impl_window window = {(size_t)width * (size_t)dst->channels, (size_t)height, (double)width * height,
                                     1 / ((double)width * height)};
    job->with.window = window;
    return kiln_impl_refusal(KILN_ARG_DST, dst->channels == sums->channels ? KILN_NO_CAUSE : KILN_CHANNEL_MISMATCH);
}
#endif

#if KILN_IMPL_DEVICE_PASS
#include "../engine/integral/kernel.h"

/* The sums over a striped packet's rectangles, or an edge item's, from the integral that is source i. */
KILN_IMPL_DEVICE void kiln_impl_sum_rects(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)
{
    const kiln_impl_map_job *job = c->job;
    const kiln_impl_plane *plane = &job->src[i].plane;
    const size_t size = sizeof(int32_t), across = job->with.window.elements * size;
    const uintptr_t top = kiln_impl_whole_row(c, plane, job->per_pixel.value * size);
    const uintptr_t bottom = top + job->with.window.rows * plane->step;
    const uintptr_t corners[4] = {kiln_impl_address_opaque(top), kiln_impl_address_opaque(top + across),
                                  kiln_impl_address_opaque(bottom), kiln_impl_address_opaque(bottom + across)};
    KILN_IMPL_UNROLL
    for (int k = 0; k < (edge ? 1 : c->items); k++) {
        const size_t offset = (edge ? x : kiln_impl_striped_item(c, x, k)) * size;
        const uint32_t a = kiln_impl_load_word((const char *)(corners[0] + offset)),
                       b = kiln_impl_load_word((const char *)(corners[1] + offset)),
                       e = kiln_impl_load_word((const char *)(corners[2] + offset)),
                       f = kiln_impl_load_word((const char *)(corners[3] + offset));
        p->src[i][k] = (f - e) - (b - a);
    }
}

KILN_IMPL_DEVICE void kiln_impl_start_windows(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)
{
    kiln_impl_for_each(c->spec.sources, kiln_impl_sum_rects, c, p, x, edge);
}

KILN_IMPL_DEVICE void kiln_impl_map_windows(kiln_impl_cursor c)
{
    kiln_impl_map_staged_from(c, kiln_impl_start_windows);
}

/* A sum is signed and a sum of squares is not. Their products are below 2^53, so the spread is exact. */
KILN_IMPL_DEVICE void kiln_impl_rect_std_dev(kiln_impl_packets *p, int k, const kiln_impl_context *at)
{
    const kiln_impl_window *window = &at->job->with.window;
    const double sum = (int32_t)p->src[0][k], spread = window->area * p->src[1][k] - sum * sum;
    const double root = sqrt(spread <= 0 ? 1 : spread); /* that of zero takes a slow path */
    p->dst[0][k] = spread <= 0 ? 0 : kiln_impl_bits_of((float)(root * window->inverse_area));
}
#endif

#endif
