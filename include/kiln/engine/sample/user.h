/* Samplers: the sources that a user's function reads at any position. KILN_DEFINE_MAP's word for one is sampled(word),
 * and engine/map/user.h calls the macros at the end. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_USER_H
#define KILN_IMPL_ENGINE_SAMPLE_USER_H

#include "../../stamp/user_sampled.h"
#include "gather.h"

/* clang-format off */
/* Defines kiln_sample_nearest_<word>() and kiln_sample_linear_<word>(). */
#define KILN_IMPL_SAMPLERS(word)                                                                               \
    KILN_IMPL_SAMPLE_FN(kiln_sample_nearest##word, kiln_sampler##word, 1, KILN_IMPL_WORD##word(KILN_IMPL_ALL)) \
    KILN_IMPL_SAMPLE_FN(kiln_sample_linear##word, kiln_sampler##word, 2, KILN_IMPL_WORD##word(KILN_IMPL_ALL))
#define KILN_IMPL_SAMPLE_FN(...) KILN_IMPL_SAMPLE_FN_OF(__VA_ARGS__)
#define KILN_IMPL_SAMPLE_FN_OF(name, sampler, taps, c_type, type, channels)                                   \
    KILN_FN c_type name(sampler source, double x, double y)                                                   \
    {                                                                                                         \
        c_type pixel;                                                                                         \
        kiln_impl_sample(&pixel, source.kiln_impl_source, source.kiln_impl_data, x, y, taps, type, channels); \
        return pixel;                                                                                         \
    }
/* clang-format on */

/* Only a kernel is ever given a sampler, so nvcc's host pass needs no more than the name. */
KILN_FN void kiln_impl_sample(void *pixel, const void *source, const char *data, double x, double y, int taps,
                              kiln_type type, int channels)
{
    const size_t size = kiln_type_size(type);
    kiln_impl_value values[4] = {0, 0, 0, 0};
    (void)source, (void)data, (void)x, (void)y, (void)taps;
    KILN_IMPL_FOR_DEVICE(kiln_impl_gather(values, (const kiln_impl_sampled *)source, data, x, y, taps, type, channels);)
    KILN_IMPL_UNROLL
    for (int c = 0; c < channels; c++)
        memcpy((char *)pixel + (size_t)c * size, &values[c], size);
}

KILN_IMPL_EACH_PIXEL_WORD(KILN_IMPL_SAMPLERS)

/* clang-format off */
/* The members that follow the engine's job; source i as the function's argument; and that source's checks. */
#define KILN_IMPL_SAMPLED_MEMBERS kiln_impl_sampled kiln_sampled[KILN_IMPL_OPERANDS];
#define KILN_IMPL_SAMPLED_INPUT(i, word)                                                                       \
    const kiln_impl_sampled *kiln_source##i = (const kiln_impl_sampled *)(const void *)(kiln_at->job + 1) + i; \
    const KILN_IMPL_AS_TYPE(word) kiln_in##i = {kiln_source##i->cols, kiln_source##i->rows, kiln_source##i,    \
        kiln_impl_image_of(&kiln_at->job->src[i].view, (uint32_t)(kiln_at->place.image - kiln_at->job->image)).data};
#define KILN_IMPL_SAMPLED_CHECK(i, word)                                                                    \
    kiln_impl_check_size(&kiln_call, &kiln_call.src[i], kiln_call.dst[0].images, kiln_call.src[i].mat.rows, \
                         kiln_call.src[i].mat.cols, KILN_IMPL_WORD##word(KILN_IMPL_THIRD));                 \
    kiln_impl_plan_sampled(&kiln_job.kiln_sampled[i], &kiln_call, &kiln_call.src[i], &kiln_edge);
/* clang-format on */

#endif
