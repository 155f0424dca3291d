/* Histograms of bytes, Otsu's threshold, and equalisation. */
#ifndef KILN_IMPL_OPS_HISTOGRAM_H
#define KILN_IMPL_OPS_HISTOGRAM_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_histogram(X)        X(UNSIGNED_BYTE, HISTOGRAM, HISTOGRAM, none, NONE)
#define KILN_IMPL_OP_histogram_masked(X) X(UNSIGNED_BYTE, HISTOGRAM_MASKED, HISTOGRAM, none, NONE)
#define KILN_IMPL_OP_otsu(X)             X(DOUBLE_ONLY, OTSU, OTSU, otsu, NONE)

#define KILN_IMPL_HISTOGRAM_OPS(X) \
    X(histogram) X(histogram_masked) X(otsu)

#define KILN_IMPL_OP_threshold_otsu(X)     X(UNSIGNED_BYTE, FOUND_LEVEL, BY_HISTOGRAM, above_otsu, NONE)
#define KILN_IMPL_OP_threshold_otsu_inv(X) X(UNSIGNED_BYTE, FOUND_LEVEL, BY_HISTOGRAM, up_to_otsu, NONE)
#define KILN_IMPL_OP_equalize_histogram(X) X(UNSIGNED_BYTE, SUMMARY, BY_HISTOGRAM, equalize, NONE)

#define KILN_IMPL_BY_HISTOGRAM_OPS(X) \
    X(threshold_otsu) X(threshold_otsu_inv) X(equalize_histogram)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/reduce/by_histogram.h"
#endif

#if KILN_IMPL_DEVICE_PASS
/* a * b - c * d, with no cancellation between the rounded products. */
KILN_IMPL_DEVICE double kiln_impl_cross_difference(double a, double b, double c, double d)
{
    const double product = c * d;
    return fma(a, b, -product) + fma(-c, d, product);
}

/* The variance between two classes, times the square of their joint size. */
KILN_IMPL_DEVICE double kiln_impl_op_otsu(double count, double sum, double all_count, double all_sum)
{
    const double gap = kiln_impl_cross_difference(all_count, sum, count, all_sum), pairs = count * (all_count - count);
    return pairs > 0 ? gap * gap / pairs : 0;
}

KILN_IMPL_DEVICE void kiln_impl_op_above_otsu(uint32_t *entries, const kiln_impl_cumulative *h,
                                              const kiln_impl_table_job *job)
{
    const uint32_t level = kiln_impl_put_otsu(&job->histogram, h, kiln_impl_op_otsu);
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < KILN_IMPL_LANE_BINS; i++)
        entries[i] = h->first + i > level ? job->maximum : 0;
}

KILN_IMPL_DEVICE void kiln_impl_op_up_to_otsu(uint32_t *entries, const kiln_impl_cumulative *h,
                                              const kiln_impl_table_job *job)
{
    kiln_impl_op_above_otsu(entries, h, job);
    KILN_IMPL_UNROLL
    for (int i = 0; i < KILN_IMPL_LANE_BINS; i++)
        entries[i] = job->maximum - entries[i];
}

/* The least byte becomes 0 and the greatest 255, unless they are the same. The scale is a float, as OpenCV's is. */
KILN_IMPL_DEVICE void kiln_impl_op_equalize(uint32_t *entries, const kiln_impl_cumulative *h,
                                            const kiln_impl_table_job *job)
{
    kiln_impl_total least = {0, 0};
    (void)job;
    KILN_IMPL_UNROLL
    for (int i = 0; i < KILN_IMPL_LANE_BINS; i++)
        least.d = least.d > 0 ? least.d : h->counts[i];
    const uint32_t lane = kiln_impl_lowest_bit(kiln_impl_ballot(least.d > 0) | 1U << 31);
    const double darkest = kiln_impl_total_of_lane(least, lane, KILN_DOUBLE).d, others = h->all_count - darkest;
    const float scale = kiln_impl_divide_floats(255, others > 0 ? (float)others : 1);
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < KILN_IMPL_LANE_BINS; i++) {
        const int32_t spread = kiln_impl_float_to_int((float)(h->counts[i] - darkest) * scale);
        entries[i] = others > 0 ? (uint32_t)kiln_impl_clamp(spread, KILN_UCHAR) : h->first + i;
    }
}
#endif

#endif
