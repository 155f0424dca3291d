/* Measures a pair again, for a scale-free metric whose sums overflowed or underflowed. Each row is multiplied by the
 * power of two that brings its largest element near 1. That is exact, so the result is that of rows of ordinary size.
 */
#ifndef KILN_IMPL_ENGINE_DISTANCE_RESCALED_H
#define KILN_IMPL_ENGINE_DISTANCE_RESCALED_H

#include "job.h"

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE float kiln_impl_load_as_float(const char *element, kiln_type type)
{
    uint32_t word = 0;
    kiln_impl_load(&word, element, (int)kiln_type_size(type));
    return kiln_impl_get_as_float(&word, 0, type);
}

/* The bits of an element times a power of two. */
KILN_IMPL_DEVICE uint32_t kiln_impl_load_scaled(const char *element, kiln_type type, float scale)
{
    const float value = kiln_impl_load_as_float(element, type) * scale;
    return type == KILN_HALF ? kiln_impl_float_to_half(value)
                             : kiln_impl_bits_of(value) >> (type == KILN_FLOAT ? 0 : 16);
}

/* The power of two for a row, or 0 for one that is zero or isn't finite. */
KILN_IMPL_DEVICE float kiln_impl_row_scale(const char *row, int64_t bytes, kiln_type type)
{
    uint32_t peak = 0;
    KILN_IMPL_UNROLL_4
    for (int64_t at = 0; at < bytes; at += (int64_t)kiln_type_size(type)) {
        const uint32_t size = kiln_impl_bits_of(kiln_impl_load_as_float(row + at, type)) & INT32_MAX;
        peak = size > peak ? size : peak;
    }
    const uint32_t exponent = peak >> 23;
    return peak == 0 || exponent == 255 ? 0 : kiln_impl_float_of((exponent < 254 ? 254 - exponent : 1) << 23);
}

KILN_IMPL_DEVICE float kiln_impl_measure_rescaled(const kiln_impl_metric *metric, void *sum, const char *a,
                                                  const char *b, int64_t bytes)
{
    const kiln_type type = metric->traits.type;
    const float b_scale = kiln_impl_row_scale(b, bytes, type);
    const float a_scale = b_scale > 0 ? kiln_impl_row_scale(a, bytes, type) : 0;
    if (a_scale <= 0)
        return KILN_IMPL_NAN;
    metric->start(sum);
    KILN_IMPL_UNROLL_4
    for (int64_t at = 0; at < bytes; at += (int64_t)kiln_type_size(type)) {
        const uint32_t x[2] = {kiln_impl_load_scaled(a + at, type, a_scale), 0};
        const uint32_t y[2] = {kiln_impl_load_scaled(b + at, type, b_scale), 0};
        metric->step(sum, x, y, 0);
    }
    return (float)metric->finish(sum);
}

KILN_IMPL_DEVICE bool kiln_impl_needs_rescaling(const kiln_impl_metric *metric, double finished)
{
    return metric->traits.scale_free && finished == (double)KILN_IMPL_INFINITY;
}

/* `finished` is the sum of these two rows as they are. The branches meet in a float, or the compiler would convert. */
KILN_IMPL_DEVICE double kiln_impl_rescale_if_needed(const kiln_impl_metric *metric, void *sum, double finished,
                                                    const kiln_impl_pairs *pairs, int64_t query, int64_t train)
{
    float distance = (float)finished;
    if (kiln_impl_needs_rescaling(metric, finished))
        distance = kiln_impl_measure_rescaled(metric, sum, kiln_impl_byte_at(&pairs->query, query, 0),
                                              kiln_impl_byte_at(&pairs->train, train, 0), pairs->bytes);
    return metric->traits.scale_free ? (double)distance : finished;
}
#endif

#endif
