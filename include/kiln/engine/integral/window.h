/* Slides a rectangle over the integrals of bytes and of their squares, with the element-wise engine. */
#ifndef KILN_IMPL_ENGINE_INTEGRAL_WINDOW_H
#define KILN_IMPL_ENGINE_INTEGRAL_WINDOW_H

#include "../map/bind.h"

typedef struct {
    size_t elements; /* across the rectangle */
    size_t rows;
    double area; /* in pixels */
    double inverse_area;
} kiln_impl_window_params;

typedef struct {
    kiln_impl_map_job map;
    kiln_impl_window_params params;
} kiln_impl_window_job;

/* clang-format off */
/* The function takes a rectangle's sum, its sum of squares and the parameters, and gives a float. */
#define KILN_IMPL_BIND_WINDOW(stamp, name, type, to, form, batched, function, option)                        \
    KILN_IMPL_SPEC(name, form, 0, KILN_IMPL_WHOLE(KILN_INT), KILN_IMPL_CODE(_float), 0, 0, KILN_IMPL_PLACED) \
    KILN_IMPL_ITEM(name, p->dst[0][k] = kiln_impl_bits_of(                                                   \
        function((int32_t)p->src[0][k], p->src[1][k], (const kiln_impl_window_params *)at->params)))         \
    KILN_IMPL_MAP_KERNEL(name, KILN_IMPL_MAP_GATHER_BLOCKS, kiln_impl_window_job, kiln_impl_map_windows,     \
                         name##_spec(), name##_item, NULL)                                                   \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_window(&call, name##_entry, name##_spec(), width, height))
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* The sums over a striped packet's rectangles, or an edge item's, from the integral that is source i. */
KILN_IMPL_DEVICE void kiln_impl_sum_rects(int i, const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)
{
    const kiln_impl_map_job *job = c->job;
    const kiln_impl_window_params *window = (const kiln_impl_window_params *)c->params;
    const size_t size = sizeof(int32_t), across = window->elements * size;
    const uintptr_t top =
        (uintptr_t)kiln_impl_byte_at(&job->src[i].view, job->y + c->row, job->x * job->per_pixel.value * 4);
    const uintptr_t bottom = top + window->rows * job->src[i].view.step;
    const uintptr_t corners[4] = {kiln_impl_address_opaque(top), kiln_impl_address_opaque(top + across),
                                  kiln_impl_address_opaque(bottom), kiln_impl_address_opaque(bottom + across)};
    KILN_IMPL_UNROLL
    for (int k = 0; k < (edge ? 1 : c->items); k++) {
        const size_t offset = (edge ? x : kiln_impl_striped_item(c, x, k)) * size;
        uint32_t sums[4];
        KILN_IMPL_UNROLL
        for (int n = 0; n < 4; n++)
            sums[n] = kiln_impl_load_word((const char *)(corners[n] + offset));
        p->src[i][k] = (sums[3] - sums[2]) - (sums[1] - sums[0]);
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
#endif

#if KILN_IMPL_HOST_PASS
/* The destination has a pixel for each place of the rectangle that is wholly inside the image. */
KILN_IMPL_HOST kiln_status kiln_impl_launch_window(kiln_impl_call *call, kiln_impl_kernel *kernel, kiln_impl_spec spec,
                                                   int width, int height)
{
    const int64_t most_pixels = UINT32_MAX / (255 * 255); /* whose squares are sure to fit 32 bits */
    const kiln_mat *sums = &call->src[0].mat;
    const bool inside = width >= 1 && height >= 1 && width <= sums->cols && height <= sums->rows;
    kiln_impl_window_job job;
    kiln_impl_map_plan plan;
    kiln_impl_check_map(&plan, call, &job.map, spec);
    kiln_impl_check_size(call, &call->src[1], 1, sums->rows, sums->cols, sums->channels);
    kiln_impl_refuse_if(call, !inside || (int64_t)width * height > most_pixels, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    if (call->status)
        return call->status;
    kiln_impl_check_size(call, call->dst, 1, sums->rows - height, sums->cols - width, sums->channels);
    const kiln_impl_window_params window = {(size_t)width * (size_t)sums->channels, (size_t)height,
                                            (double)width * height, 1 / ((double)width * height)};
    job.params = window;
    return kiln_impl_launch_map(&plan, kernel);
}
#endif

#endif
