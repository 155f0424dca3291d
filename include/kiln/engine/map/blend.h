/* Joins weighted means to the element-wise engine. Their operands differ in type or in channels, so a blend has a
 * kernel for each number of those. */
#ifndef KILN_IMPL_ENGINE_MAP_BLEND_H
#define KILN_IMPL_ENGINE_MAP_BLEND_H

#include "formula.h"
#if KILN_IMPL_DEVICE_PASS
#include "staged.h"
#endif

/* The sources are the foreground, the background, and a weight unless `weight` is 0. */
KILN_IMPL_FN kiln_impl_spec kiln_impl_layers_spec(kiln_type type, uint32_t weight, int channels, uint32_t batched)
{
    const uint32_t pixels = KILN_IMPL_PIXELS(type, channels);
    return kiln_impl_spec_of(KILN_IMPL_CODES(weight ? pixels : KILN_IMPL_PIXELS(type, 4), pixels, weight, 0), pixels, 0,
                             batched * KILN_IMPL_BATCHED);
}

/* The destination is also the second source. */
KILN_IMPL_FN kiln_impl_spec kiln_impl_accumulating_spec(kiln_type from, kiln_type to, uint32_t flags)
{
    const uint32_t mean = KILN_IMPL_ELEMENTS(to);
    return kiln_impl_spec_of(KILN_IMPL_CODES(KILN_IMPL_ELEMENTS(from), mean, 0, 0), mean, mean, flags);
}

/* clang-format off */
/* The function of these two is a kiln_impl_layers_fn. A blend's second type is its weight's. */
#define KILN_IMPL_BIND_BLEND(stamp, name, type, to, form, batched, function, option)                          \
    KILN_IMPL_LAYERS_KERNEL(name##_1, type, KILN_IMPL_CODE(to), 1, batched, function)                         \
    KILN_IMPL_LAYERS_KERNEL(name##_2, type, KILN_IMPL_CODE(to), 2, batched, function)                         \
    KILN_IMPL_LAYERS_KERNEL(name##_3, type, KILN_IMPL_CODE(to), 3, batched, function)                         \
    KILN_IMPL_LAYERS_KERNEL(name##_4, type, KILN_IMPL_CODE(to), 4, batched, function)                         \
    KILN_IMPL_LAUNCHER(stamp,                                                                                 \
        kiln_impl_kernel *const kernels[] = {name##_1_entry, name##_2_entry, name##_3_entry, name##_4_entry}; \
        return kiln_impl_launch_layers(&call, kernels, KILN_IMPL_TYPE##type, KILN_IMPL_CODE(to), batched))
#define KILN_IMPL_BIND_LAYERS(stamp, name, type, to, form, batched, function, option)                           \
    KILN_IMPL_LAYERS_KERNEL(name##_3, type, 0, 3, batched, function)                                            \
    KILN_IMPL_LAYERS_KERNEL(name##_4, type, 0, 4, batched, function)                                            \
    KILN_IMPL_LAUNCHER(stamp, kiln_impl_kernel *const kernels[] = {NULL, NULL, name##_3_entry, name##_4_entry}; \
                       return kiln_impl_launch_layers(&call, kernels, KILN_IMPL_TYPE##type, 0, batched))
#define KILN_IMPL_LAYERS_KERNEL(name, type, weight, channels, batched, function)                                   \
    KILN_IMPL_ITEM(name, kiln_impl_blend_pixel(function, p, k, KILN_IMPL_TYPE##type, weight, channels))            \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MAP_THREADS, 0, kiln_impl_map_job, kiln_impl_map_staged(kiln_impl_find_place( \
        job, kiln_impl_layers_spec(KILN_IMPL_TYPE##type, weight, channels, batched), name##_item, NULL, NULL)))

/* The function is a kiln_impl_formula. */
#define KILN_IMPL_BIND_ACCUMULATE(stamp, name, type, to, form, batched, function, option)                                 \
    KILN_IMPL_FN kiln_impl_spec name##_spec(void)                                                                         \
    {                                                                                                                     \
        return kiln_impl_accumulating_spec(KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to,                                      \
                                           KILN_IMPL_IF_MASKED(form, KILN_IMPL_MASKED, 0) | batched * KILN_IMPL_BATCHED); \
    }                                                                                                                     \
    KILN_IMPL_ITEM(name, kiln_impl_evaluate(name##_spec(), function, p, k, at))                                           \
    KILN_IMPL_MAP_KERNEL(name, 0, kiln_impl_numbers_job, KILN_IMPL_MAP_BODY(form), name##_spec(), name##_item, NULL)      \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_accumulate(&call, name##_entry, name##_spec(), alpha))
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* One pixel of each source. */
typedef struct {
    const kiln_impl_packets *packets;
    int k;
    kiln_type type;
    kiln_type weight_type;
    int front_channels;
    int channels; /* of the background and the destination */
} kiln_impl_layers;

/* Gives one channel of the destination, which the engine saturates. */
typedef kiln_impl_number kiln_impl_layers_fn(const kiln_impl_layers *l, int channel);

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_layer_element(const kiln_impl_layers *l, int source, int channel)
{
    const int channels = source == 0 ? l->front_channels : source == 1 ? l->channels : 1;
    return kiln_impl_number_in(l->packets->src[source], l->k * channels + channel,
                               source == 2 ? l->weight_type : l->type);
}

KILN_IMPL_DEVICE void kiln_impl_blend_pixel(kiln_impl_layers_fn *blend, kiln_impl_packets *p, int k, kiln_type type,
                                            uint32_t weight, int channels)
{
    const kiln_impl_layers l = {p, k, type, weight ? kiln_impl_type_of(weight) : type, weight ? channels : 4, channels};
    const int size = (int)kiln_type_size(type), per_word = size < 4 ? 4 / size : 1;
    int32_t *unclamped = (int32_t *)p->dst[1];
    KILN_IMPL_UNROLL
    for (int channel = 0; channel < channels; channel++) {
        const kiln_impl_number mean = blend(&l, channel);
        const int at = k * channels + channel;
        if (kiln_impl_is_narrow(type)) {
            unclamped[at % per_word] = kiln_impl_as_int(mean);
            p->dst[0][at / per_word] = kiln_impl_pack_clamped(unclamped, size, kiln_impl_lowest(type) < 0);
        } else {
            kiln_impl_put_number(p->dst[0], at, type, mean);
        }
    }
}
#endif

#if KILN_IMPL_HOST_PASS
/* `kernels` has one for each number of channels from 1 to 4, or null. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_layers(kiln_impl_call *call, kiln_impl_kernel *const *kernels,
                                                          kiln_type type, uint32_t weight, uint32_t batched)
{
    const int given = call->src[weight ? 0 : 1].mat.channels;
    const int channels = (int)kiln_impl_min(kiln_impl_max(given, weight ? 1 : 3), 4);
    kiln_impl_map_job job;
    kiln_impl_map_plan plan;
    kiln_impl_refuse_if(call, weight && given > 4 && given <= KILN_MAX_CHANNELS, KILN_ARG_SRC, KILN_TOO_MANY_CHANNELS);
    kiln_impl_check_map(&plan, call, &job, kiln_impl_layers_spec(type, weight, channels, batched));
    return kiln_impl_launch_map(&plan, kernels[channels - 1]);
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_accumulate(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                              kiln_impl_spec spec, double alpha)
{
    const kiln_type type = kiln_impl_type_of(spec.destinations);
    kiln_impl_numbers_job job;
    kiln_impl_map_plan plan;
    kiln_impl_check_map(&plan, call, &job.map, spec);
    kiln_impl_refuse_if(call, !(alpha >= 0 && alpha <= 1), KILN_ARG_SCALAR, KILN_BAD_VALUE);
    if (kiln_impl_check_overlaps(call))
        return call->status;
    /* The caller gave one view, so it joins the sources only once a refusal can no longer name it as one. */
    kiln_impl_add_source(call, kiln_batch_of(call->dst[0].mat, call->dst[0].images, call->dst[0].stride));
    kiln_impl_list_view(&plan, &call->src[1], &job.map.src[1].view, KILN_IMPL_ELEMENTS(type));
    job.params[0] = kiln_impl_element_bits(alpha, type);
    return kiln_impl_launch_map(&plan, kernel);
}
#endif

#endif
