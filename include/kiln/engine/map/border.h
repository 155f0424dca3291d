/* Copies a source to somewhere inside a larger destination, with the element-wise engine. Packets lie between the left
 * and right borders, which are part of the edge. */
#ifndef KILN_IMPL_ENGINE_MAP_BORDER_H
#define KILN_IMPL_ENGINE_MAP_BORDER_H

#include "../../block/border.h"
#include "bind.h"

/* Where the source lies in the destination, in pixels. */
typedef struct {
    int64_t top;
    int64_t left;
    int64_t rows;
    int64_t cols;
} kiln_impl_border_params;

typedef struct {
    kiln_impl_map_job map;
    kiln_impl_border_params params;
} kiln_impl_border_job;

/* clang-format off */
/* The function is a kiln_impl_border_fn. */
#define KILN_IMPL_BIND_BORDER(stamp, name, type, to, form, batched, function, option)                            \
    KILN_IMPL_SPEC(name, form, batched, KILN_IMPL_WHOLE(KILN_IMPL_TYPE##type), KILN_IMPL_CODE(type),             \
                   KILN_IMPL_TYPE##type, 0, KILN_IMPL_BORDERED)                                                  \
    KILN_IMPL_FOR_DEVICE(                                                                                        \
    KILN_IMPL_DEVICE void name##_start(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)   \
    {                                                                                                            \
        kiln_impl_start_bordered(c, p, x, edge, function);                                                       \
    })                                                                                                           \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MAP_THREADS, 0, kiln_impl_border_job, kiln_impl_map_from(                   \
        kiln_impl_find_place(&job->map, name##_spec(), NULL, kiln_impl_first_word, &job->params), name##_start)) \
    KILN_IMPL_LAUNCHER(stamp, KILN_IMPL_VALUES(form)                                                             \
                       return kiln_impl_launch_border(&call, name##_entry, name##_spec(), top, left, scalars))
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE uint32_t kiln_impl_first_word(const uint32_t *in)
{
    return in[0];
}

KILN_IMPL_DEVICE void kiln_impl_start_bordered(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge,
                                               kiln_impl_border_fn *mode)
{
    const kiln_impl_map_job *job = c->job;
    const kiln_impl_border_params *border = (const kiln_impl_border_params *)c->params;
    const int64_t row = kiln_impl_border_index(mode, job->y + c->row - border->top, border->rows);
    const uint32_t pixel = edge ? kiln_impl_divide(x, &job->per_pixel) : 0, rest = x - pixel * job->per_pixel.value;
    const int64_t across = job->x + pixel - border->left;
    const int64_t column = edge ? kiln_impl_border_index(mode, across, border->cols) : across;
    if (kiln_impl_code(c->spec.sources, 1) && (row < 0 || (edge && column < 0))) {
        kiln_impl_get_constant(p->src[0], 1, c, x, edge);
        return;
    }
    const int64_t offset = (column * job->per_pixel.value + rest) * kiln_impl_element_size(c->spec.sources);
    const char *from = kiln_impl_byte_at(&job->src[0].view, row, offset);
    kiln_impl_start_items(0, c, p, from + c->image * job->src[0].view.stride, edge);
}
#endif

#if KILN_IMPL_HOST_PASS
/* The source has `top` rows above it and `left` columns before it, and the rest of the destination is border too. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_border(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                          kiln_impl_spec spec, int top, int left,
                                                          const kiln_scalar *const *scalars)
{
    const kiln_mat *src = &call->src[0].mat, *dst = &call->dst[0].mat;
    const kiln_impl_border_params border = {top, left, src->rows, src->cols};
    kiln_impl_border_job job;
    kiln_impl_map_plan plan;
    kiln_impl_check_map(&plan, call, &job.map, spec);
    kiln_impl_refuse_if(call, top < 0 || left < 0, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    if (call->status)
        return call->status;
    const bool nothing_to_repeat = !*scalars && kiln_impl_is_empty(src) && !kiln_impl_is_empty(dst);
    kiln_impl_refuse_if(call, dst->rows - top < src->rows || dst->cols - left < src->cols || nothing_to_repeat,
                        KILN_ARG_DST, KILN_SIZE_MISMATCH);
    kiln_impl_check_size(call, call->dst, call->src[0].images, dst->rows, dst->cols, src->channels);
    kiln_impl_set_constants(&plan, scalars, kiln_impl_nearest_scalar);
    job.params = border;
    plan.inner_x = left;
    plan.inner_cols = src->cols;
    return kiln_impl_launch_map(&plan, kernel);
}
#endif

#endif
