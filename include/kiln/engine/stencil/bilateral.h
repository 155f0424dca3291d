/* The bilateral filter. A thread takes a few pixels down a column, and adds to each the weighted mean of its taps'
 * differences from it. For bytes, the block first lists the weight of every distance in colour. */
#ifndef KILN_IMPL_ENGINE_STENCIL_BILATERAL_H
#define KILN_IMPL_ENGINE_STENCIL_BILATERAL_H

#include "tile.h"

typedef struct {
    kiln_impl_value centre[4]; /* ints for narrow types */
    kiln_impl_value sums[4];   /* of weighted differences, in the working type */
    float total;               /* of the weights */
} kiln_impl_bilateral_sum;

KILN_IMPL_DEVICE kiln_type kiln_impl_real_type(kiln_type type)
{
    return kiln_impl_works_wide(type) ? KILN_DOUBLE : KILN_FLOAT;
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_bilateral_tap(const char *pixel, int channel, kiln_type type)
{
    const int size = (int)kiln_type_size(type);
    return kiln_impl_value_as(kiln_impl_get_shared(pixel + (ptrdiff_t)channel * size, size), type,
                              kiln_impl_is_narrow(type) ? KILN_INT : kiln_impl_real_type(type));
}

KILN_IMPL_DEVICE void kiln_impl_add_bilateral(kiln_impl_bilateral_sum *sum, const kiln_impl_bilateral_job *job,
                                              const char *pixel, float spatial, int channels, kiln_type type)
{
    const kiln_type real = kiln_impl_real_type(type);
    kiln_impl_value gaps[4];
    uint32_t whole = 0; /* the distance, for narrow types */
    float distance = 0;
    KILN_IMPL_UNROLL
    for (int c = 0; c < channels; c++) {
        const kiln_impl_value tap = kiln_impl_bilateral_tap(pixel, c, type);
        whole = kiln_impl_add_gap(whole, (int32_t)(uint32_t)tap, (int32_t)(uint32_t)sum->centre[c]);
        gaps[c] = kiln_impl_is_narrow(type)
                      ? kiln_impl_value_as((uint32_t)tap - (uint32_t)sum->centre[c], KILN_INT, real)
                      : kiln_impl_real_gap(tap, sum->centre[c], real);
        distance += fabsf(kiln_impl_float_in(kiln_impl_value_as(gaps[c], real, KILN_FLOAT)));
    }
    const float range =
        kiln_type_size(type) == 1
            ? kiln_impl_float_in(kiln_impl_get_shared(kiln_impl_shared() + job->stencil.extra + (size_t)4 * whole, 4))
            : kiln_impl_bell(distance * job->scale);
    const kiln_impl_value weight = kiln_impl_value_as(kiln_impl_bits_of(range * spatial), KILN_FLOAT, real);
    sum->total = fmaf(range, spatial, sum->total);
    KILN_IMPL_UNROLL
    for (int c = 0; c < channels; c++)
        if (kiln_impl_is_integer(type) || range != 0)
            sum->sums[c] = kiln_impl_times_plus(weight, gaps[c], sum->sums[c], real);
}

/* A pixel that isn't finite has no weights, and stays as it is. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_bilateral_element(const kiln_impl_bilateral_sum *sum, int c, kiln_type type)
{
    const kiln_type real = kiln_impl_real_type(type);
    const float share = sum->total > 0 ? kiln_impl_divide_floats(1, sum->total) : 0;
    const kiln_impl_value centre =
        kiln_impl_value_as(sum->centre[c], kiln_impl_is_narrow(type) ? KILN_INT : real, real);
    return kiln_impl_value_as(kiln_impl_times_plus(kiln_impl_value_as(kiln_impl_bits_of(share), KILN_FLOAT, real),
                                                   sum->sums[c], centre, real),
                              real, type);
}

KILN_IMPL_DEVICE void kiln_impl_bilateral_run(const kiln_impl_bilateral_job *job, const kiln_impl_stencil_tile *t,
                                              int32_t x, int32_t row, int channels, kiln_type type)
{
    const int size = (int)kiln_type_size(type);
    const int32_t radius = job->stencil.window_width / 2;
    kiln_impl_bilateral_sum sums[KILN_IMPL_BILATERAL_RUN];
    KILN_IMPL_UNROLL
    for (int n = 0; n < KILN_IMPL_BILATERAL_RUN * channels; n++) {
        kiln_impl_bilateral_sum *sum = &sums[n / channels];
        sum->centre[n % channels] =
            kiln_impl_bilateral_tap(kiln_impl_source_at(t, x * size, row + radius + n / channels), n % channels, type);
        sum->sums[n % channels] = 0;
        sum->total = 0;
    }
    KILN_IMPL_NO_UNROLL
    for (int32_t y = -radius; y <= radius; y++) {
        const int32_t dy = y < 0 ? -y : y, reach = job->reach[dy];
        KILN_IMPL_NO_UNROLL
        for (int32_t dx = -reach; dx <= reach; dx++) {
            const float spatial = job->spatial[dy] * job->spatial[dx < 0 ? -dx : dx];
            KILN_IMPL_UNROLL
            for (int i = 0; i < KILN_IMPL_BILATERAL_RUN; i++)
                kiln_impl_add_bilateral(&sums[i], job,
                                        kiln_impl_source_at(t, (x + dx * channels) * size, row + radius + y + i),
                                        spatial, channels, type);
        }
    }
    KILN_IMPL_UNROLL
    for (int n = 0; n < KILN_IMPL_BILATERAL_RUN * channels; n++)
        kiln_impl_put_shared(kiln_impl_result_at(t, (x + n % channels) * size, row + n / channels),
                             kiln_impl_bilateral_element(&sums[n / channels], n % channels, type), size);
}

KILN_IMPL_DEVICE void kiln_impl_bilateral(const kiln_impl_bilateral_job *job, kiln_type type)
{
    const kiln_impl_stencil_job *common = &job->stencil;
    const kiln_impl_stencil_tile t = kiln_impl_find_stencil_tile(common, KILN_IMPL_BILATERAL_THREADS);
    const kiln_impl_strip strip = kiln_impl_strip_of(
        &t, kiln_impl_patch_column(&common->src.channels, common->width).pixel, t.channels, KILN_IMPL_BILATERAL_RUN);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = t.lanes.index; kiln_type_size(type) == 1 && n < 256U * (uint32_t)t.channels; n += t.lanes.count)
        kiln_impl_put_shared(kiln_impl_shared() + common->extra + (size_t)4 * n,
                             kiln_impl_bits_of(kiln_impl_bell((float)n * job->scale)), 4);
    kiln_impl_load_halo(&t, type);
    KILN_IMPL_NO_UNROLL
    for (int32_t row = strip.row; row < strip.end; row += KILN_IMPL_BILATERAL_RUN) {
        if (t.channels == 1)
            kiln_impl_bilateral_run(job, &t, strip.x, row, 1, type);
        else if (t.channels == 2)
            kiln_impl_bilateral_run(job, &t, strip.x, row, 2, type);
        else if (t.channels == 3)
            kiln_impl_bilateral_run(job, &t, strip.x, row, 3, type);
        else
            kiln_impl_bilateral_run(job, &t, strip.x, row, 4, type);
    }
    kiln_impl_store_results(&t, &common->dst, 0, type, type);
}

#endif
