/* Measures a pair again, for a scale-free metric whose sums overflowed or underflowed. Each row is multiplied by the
 * power of two that brings its largest element near 1. That is exact, so the result is that of rows of ordinary size.
 */
#ifndef KILN_IMPL_ENGINE_DISTANCE_RESCALED_H
#define KILN_IMPL_ENGINE_DISTANCE_RESCALED_H

#include "metric.h"

#if KILN_IMPL_DEVICE_PASS
/* That power of two, or 0 for a row that is zero or isn't finite. */
KILN_IMPL_DEVICE float kiln_impl_row_scale(const char *row, int64_t bytes)
{
    uint32_t peak = 0;
    KILN_IMPL_UNROLL_4
    for (int64_t at = 0; at < bytes; at += 4) {
        const uint32_t size = kiln_impl_load_word(row + at) & INT32_MAX;
        peak = size > peak ? size : peak;
    }
    const uint32_t exponent = peak >> 23;
    return peak == 0 || exponent == 255 ? 0 : kiln_impl_float_of((exponent < 254 ? 254 - exponent : 1) << 23);
}

KILN_IMPL_DEVICE double kiln_impl_measure_rescaled(const kiln_impl_metric *metric, void *sum, const char *a,
                                                   const char *b, int64_t bytes)
{
    const float b_scale = kiln_impl_row_scale(b, bytes), a_scale = b_scale > 0 ? kiln_impl_row_scale(a, bytes) : 0;
    if (a_scale <= 0)
        return (double)KILN_IMPL_NAN;
    metric->start(sum);
    KILN_IMPL_UNROLL_4
    for (int64_t at = 0; at < bytes; at += 4) {
        const uint32_t x[2] = {kiln_impl_bits_of(kiln_impl_float_of(kiln_impl_load_word(a + at)) * a_scale), 0};
        const uint32_t y[2] = {kiln_impl_bits_of(kiln_impl_float_of(kiln_impl_load_word(b + at)) * b_scale), 0};
        metric->step(sum, x, y, 0);
    }
    return metric->finish(sum);
}

KILN_IMPL_DEVICE bool kiln_impl_needs_rescaling(const kiln_impl_metric *metric, double finished)
{
    return metric->traits.scale_free && finished == (double)KILN_IMPL_INFINITY;
}
#endif

#endif
