/* Tests all of a pixel's channels against bounds, with the element-wise engine. One to four channels each have a kernel
 * that walks pixels. With more, a thread loads its pixel's channels one by one. */
#ifndef KILN_IMPL_ENGINE_MAP_RANGE_H
#define KILN_IMPL_ENGINE_MAP_RANGE_H

#include "formula.h"

enum { KILN_IMPL_RANGE_KERNELS = 5 };

typedef struct {
    uint64_t bounds[4][2]; /* each channel's lower and upper element */
    uint32_t channels;
} kiln_impl_range_params;

typedef struct {
    kiln_impl_map_job map;
    kiln_impl_range_params params;
} kiln_impl_range_job;

KILN_IMPL_FN kiln_impl_spec kiln_impl_range_spec(kiln_type type, int channels, uint32_t batched)
{
    const uint32_t flags = KILN_IMPL_GIVES_TRUTH | batched * KILN_IMPL_BATCHED;
    return kiln_impl_spec_of(channels > 4 ? KILN_IMPL_WHOLE(type) : KILN_IMPL_PIXELS(type, channels),
                             KILN_IMPL_ELEMENTS(KILN_UCHAR), 0, flags | (channels > 4 ? KILN_IMPL_PLACED : 0));
}

/* clang-format off */
/* function() tests a number against two bounds, and function_bounds() makes those from the caller's. */
#define KILN_IMPL_BIND_RANGE(stamp, name, type, to, form, batched, function, option)                         \
    KILN_IMPL_RANGE_KERNEL(name##_1, KILN_IMPL_TYPE##type, 1, batched, function, kiln_impl_map)              \
    KILN_IMPL_RANGE_KERNEL(name##_2, KILN_IMPL_TYPE##type, 2, batched, function, kiln_impl_map)              \
    KILN_IMPL_RANGE_KERNEL(name##_3, KILN_IMPL_TYPE##type, 3, batched, function, kiln_impl_map)              \
    KILN_IMPL_RANGE_KERNEL(name##_4, KILN_IMPL_TYPE##type, 4, batched, function, kiln_impl_map)              \
    KILN_IMPL_RANGE_KERNEL(name##_5, KILN_IMPL_TYPE##type, 5, batched, function, kiln_impl_map_staged)       \
    KILN_IMPL_LAUNCHER(stamp,                                                                                \
        kiln_impl_kernel *const kernels[] = {name##_1_entry, name##_2_entry, name##_3_entry, name##_4_entry, \
                                             name##_5_entry};                                                \
        return kiln_impl_launch_range(&call, kernels, KILN_IMPL_TYPE##type, batched, &lower, &upper, function##_bounds))
#define KILN_IMPL_RANGE_KERNEL(name, type, channels, batched, function, body)                               \
    KILN_IMPL_ITEM(name, kiln_impl_test_range(p, k, at, type, channels, function))                          \
    KILN_IMPL_MAP_KERNEL(name, 0, kiln_impl_range_job, body, kiln_impl_range_spec(type, channels, batched), \
                         name##_item, NULL)
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
typedef bool kiln_impl_range_fn(kiln_impl_number value, kiln_impl_number lower, kiln_impl_number upper);

KILN_IMPL_DEVICE void kiln_impl_test_range(kiln_impl_packets *p, int k, const kiln_impl_context *at, kiln_type type,
                                           int channels, kiln_impl_range_fn *within)
{
    const kiln_impl_range_params *range = (const kiln_impl_range_params *)at->params;
    const kiln_impl_operand *src = &at->job->src[0].view;
    const int size = (int)kiln_type_size(type);
    bool inside = true;
    KILN_IMPL_UNROLL
    for (int c = 0; channels <= 4 && c < channels; c++)
        inside &=
            within(kiln_impl_number_in(p->src[0], k * channels + c, type),
                   kiln_impl_number_of(range->bounds[c][0], type), kiln_impl_number_of(range->bounds[c][1], type));
    const char *pixel = kiln_impl_byte_at(src, at->place.y, at->place.x * range->channels * size);
    KILN_IMPL_NO_UNROLL
    for (uint32_t c = 0; channels > 4 && c < range->channels; c += 4) {
        KILN_IMPL_UNROLL
        for (uint32_t n = 0; n < 4; n++) { /* past the last channel, that one is tested again */
            const size_t image = (size_t)(at->place.image - at->job->image);
            uint32_t words[2] = {0};
            kiln_impl_load(words, pixel + image * src->stride + kiln_impl_min(c + n, range->channels - 1) * size, size);
            inside &= within(kiln_impl_number_in(words, 0, type), kiln_impl_number_of(range->bounds[0][0], type),
                             kiln_impl_number_of(range->bounds[0][1], type));
        }
    }
    kiln_impl_set_piece(p->dst[0], k, 1, inside ? 255 : 0);
}
#endif

#if KILN_IMPL_HOST_PASS
typedef void kiln_impl_bounds_fn(uint64_t *bounds, double lower, double upper, kiln_type type);

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_range(kiln_impl_call *call, kiln_impl_kernel *const *kernels,
                                                         kiln_type type, uint32_t batched, const kiln_scalar *lower,
                                                         const kiln_scalar *upper, kiln_impl_bounds_fn *set_bounds)
{
    const kiln_mat *src = &call->src[0].mat;
    const int channels = (int)kiln_impl_min(kiln_impl_max(src->channels, 1), KILN_IMPL_RANGE_KERNELS);
    kiln_impl_range_job job;
    kiln_impl_map_plan plan;
    kiln_impl_check_map(&plan, call, &job.map, kiln_impl_range_spec(type, channels, batched));
    kiln_impl_check_size(call, call->dst, call->src[0].images, src->rows, src->cols, 1);
    kiln_impl_check_scalar(call, lower, src->channels);
    kiln_impl_check_scalar(call, upper, src->channels);
    for (int c = 0; c < 4; c++)
        set_bounds(job.params.bounds[c], lower->v[c], upper->v[c], type);
    job.params.channels = (uint32_t)src->channels;
    return kiln_impl_launch_map(&plan, kernels[channels - 1]);
}
#endif

#endif
