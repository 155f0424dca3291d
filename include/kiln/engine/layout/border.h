/* Reads a source that lies somewhere inside a larger destination.
 *
 * In the element-wise engine, packets lie between the left and right borders, which are part of the edge. Where that
 * would be much of a row, the call goes to the kernel for narrow matrices instead. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_BORDER_H
#define KILN_IMPL_ENGINE_LAYOUT_BORDER_H

#include "../map/bind.h"
#include "gather.h"

typedef struct {
    kiln_impl_map_job map;
    kiln_impl_sheets sheets;
} kiln_impl_border_job;

/* The detail is a kiln_impl_border_index_fn. */
/* clang-format off */
#define KILN_IMPL_BIND_BORDER(name, type, to, form, fold)                                                      \
    KILN_IMPL_FOR_DEVICE(                                                                                      \
    KILN_IMPL_DEVICE void name##_start(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge) \
    {                                                                                                          \
        kiln_impl_start_bordered(c, p, x, edge, fold);                                                         \
    }                                                                                                          \
    KILN_IMPL_DEVICE void name##_body(kiln_impl_cursor c)                                                      \
    {                                                                                                          \
        kiln_impl_map_from(c, name##_start);                                                                   \
    }                                                                                                          \
    KILN_IMPL_DEVICE kiln_impl_trail name##_origin(const void *job, uint32_t plane, int64_t y, uint32_t x,     \
                                                   uint32_t *value, int size)                                  \
    {                                                                                                          \
        (void)plane, (void)size;                                                                               \
        return kiln_impl_bordered_origin((const kiln_impl_map_job *)job, y, x, value,                          \
                                         form##_SPEC(KILN_IMPL_TYPE##type), fold);                             \
    })                                                                                                         \
    KILN_IMPL_MAP_KERNEL(name, name##_body, form##_SPEC(KILN_IMPL_TYPE##type), NULL, kiln_impl_same)           \
    KILN_IMPL_GATHER_KERNEL(name, KILN_IMPL_TYPE##type, kiln_impl_border_job, sheets,                          \
                            kiln_impl_bordered_outlet, name##_origin)                                          \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_border(kernel, name##_narrow, form##_SPEC(KILN_IMPL_TYPE##type), call))
#define KILN_IMPL_BORDER_SPEC(t) \
    KILN_IMPL_SPEC(KILN_IMPL_WHOLE(t), 0, 0, KILN_IMPL_ELEMENTS(t), 0, KILN_IMPL_BORDERED)
#define KILN_IMPL_BORDER_FILL_SPEC(t) \
    KILN_IMPL_SPEC(KILN_IMPL_WHOLE(t), KILN_IMPL_CONSTANT(t), 0, KILN_IMPL_ELEMENTS(t), 0, KILN_IMPL_BORDERED)
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* The row or column that stands in for one outside 0 to size - 1. Below 0, the constant stands in. */
typedef int64_t kiln_impl_border_index_fn(int64_t at, int64_t size);

KILN_IMPL_DEVICE int64_t kiln_impl_inside(kiln_impl_border_index_fn *fold, int64_t at, int64_t size)
{
    return (uint64_t)at < (uint64_t)size ? at : fold(at, size);
}

KILN_IMPL_DEVICE void kiln_impl_start_bordered(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge,
                                               kiln_impl_border_index_fn *fold)
{
    const kiln_impl_map_job *job = c->job;
    const kiln_impl_border *border = &job->with.border;
    const int64_t row = kiln_impl_inside(fold, job->y + c->row - border->top, border->rows);
    const uint32_t pixel = edge ? kiln_impl_divide(x, &job->per_pixel) : 0, rest = x - pixel * job->per_pixel.value;
    const int64_t across = job->x + pixel - border->left,
                  column = edge ? kiln_impl_inside(fold, across, border->cols) : across;
    if (kiln_impl_code(c->spec.sources, 1) && (row < 0 || (edge && column < 0))) {
        kiln_impl_get_constant(p->src[0], 1, c, x, edge);
        return;
    }
    const int64_t offset = (column * job->per_pixel.value + rest) * kiln_impl_element_size(c->spec.sources);
    kiln_impl_start_items(0, c, p, job->src[0].plane.data + (size_t)row * job->src[0].plane.step + offset, edge);
}

KILN_IMPL_DEVICE kiln_impl_trail kiln_impl_bordered_outlet(const void *job, uint32_t plane)
{
    const kiln_impl_plane *dst = &((const kiln_impl_map_job *)job)->dst[0];
    const kiln_impl_trail trail = {dst->data, (ptrdiff_t)dst->step};
    (void)plane;
    return trail;
}

KILN_IMPL_DEVICE kiln_impl_trail kiln_impl_bordered_origin(const kiln_impl_map_job *job, int64_t y, uint32_t x,
                                                           uint32_t *value, kiln_impl_spec spec,
                                                           kiln_impl_border_index_fn *fold)
{
    const kiln_impl_border *border = &job->with.border;
    const kiln_impl_plane *src = &job->src[0].plane;
    const uint32_t pixel = kiln_impl_divide(x, &job->per_pixel), channel = x - pixel * job->per_pixel.value;
    const int64_t row = kiln_impl_inside(fold, y - border->top, border->rows);
    const int64_t column = kiln_impl_inside(fold, pixel - border->left, border->cols);
    const int size = kiln_impl_element_size(spec.sources);
    kiln_impl_trail trail = {NULL, (ptrdiff_t)src->step};
    if (kiln_impl_code(spec.sources, 1) && (row < 0 || column < 0))
        kiln_impl_load_plain(
            value, (const char *)job->src[1].pattern + (job->period.value > 1 ? (int)channel * size : 0), size);
    else
        trail.at = src->data + (size_t)row * src->step + (column * job->per_pixel.value + channel) * size;
    return trail;
}
#endif

#if KILN_IMPL_HOST_PASS
#include "gather_launch.h"

/* The source has `top` rows above it and `left` columns before it, and the rest of the destination is border too. */
KILN_IMPL_HOST kiln_status kiln_impl_plan_border(kiln_impl_map_job *job, kiln_impl_spec spec,
                                                 const kiln_impl_call *call, kiln_impl_scalar_fn *convert)
{
    const kiln_mat *src = call->src[0], *dst = call->dst[0];
    const kiln_impl_border border = {call->extras.integers[0], call->extras.integers[1], src->rows, src->cols};
    job->with.border = border;
    if (border.top < 0 || border.left < 0)
        return kiln_impl_refusal(KILN_ARG_SCALAR, KILN_BAD_VALUE);
    const bool nothing_to_repeat = !call->scalar && kiln_impl_is_empty(src) && !kiln_impl_is_empty(dst);
    if (dst->rows - border.top < src->rows || dst->cols - border.left < src->cols || nothing_to_repeat)
        return kiln_impl_refusal(KILN_ARG_DST, KILN_SIZE_MISMATCH);
    if (dst->channels != src->channels)
        return kiln_impl_refusal(KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
    return kiln_impl_plan_constants(job, spec, call, convert);
}

/* Whether the call is better off in the narrow kernel, for which it is then planned. */
KILN_IMPL_HOST bool kiln_impl_gathers_border(kiln_impl_border_job *job, kiln_impl_launch *launch,
                                             const kiln_impl_views *list)
{
    enum { widest = 4096 }; /* elements in a row */
    const kiln_mat *dst = list->first;
    const kiln_impl_border *border = &job->map.with.border;
    const int size = (int)kiln_type_size(dst->type);
    const int64_t width = dst->cols * dst->channels;
    const int64_t edge = (width - border->cols * dst->channels) * size + (int64_t)2 * KILN_IMPL_SECTOR; /* in bytes */
    kiln_impl_narrow_views views = kiln_impl_narrow_view(dst->data, dst->step, dst->rows, width, size);
    views.costly = true;
    views.first = border->top;
    views.end = border->top + border->rows;
    return width <= widest && edge * 4 >= width * size && kiln_impl_plan_gather(&job->sheets, launch, &views);
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_border(kiln_impl_kernel *kernel, kiln_impl_kernel *narrow,
                                                          kiln_impl_spec spec, const kiln_impl_call *call)
{
    const kiln_mat *src = call->src[0], *dst = call->dst[0];
    kiln_impl_border_job job;
    kiln_impl_views list;
    memset(&job, 0, sizeof job);
    const kiln_status status =
        kiln_impl_check_map(&list, &job.map, spec, call, kiln_impl_plan_border, kiln_impl_nearest_scalar);
    if (status || kiln_impl_is_empty(dst))
        return status;
    kiln_impl_launch launch = {narrow, &job, 0, 1, 0, 0, call->stream, list.regions, list.count};
    if (kiln_impl_gathers_border(&job, &launch, &list)) {
        job.map.per_pixel = kiln_impl_divisor_of(list.per_pixel);
        kiln_impl_aim(&job.map, &list);
        return kiln_impl_from_cuda(kiln_impl_enqueue(&launch));
    }
    /* Where the border mostly repeats a few rows, each launch takes as much of them as stays in L2. */
    enum { cached = 4 << 20, least_slice = 4096 }; /* bytes; pixels */
    const bool repeats = !call->scalar && dst->rows > 2 * src->rows;
    const int64_t fitting = repeats ? cached / kiln_impl_max(src->rows * (int64_t)kiln_impl_pixel_bytes(src), 1) : 0;
    return kiln_impl_launch_checked_map(kernel, &job.map, spec, call, &list,
                                        fitting >= least_slice ? fitting : INT64_MAX);
}
#endif

#endif
