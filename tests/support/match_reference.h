/* The distance between two rows, written without any of kiln's code. The tests run it on the CPU, and the benchmark on
 * the GPU. */
#ifndef MATCH_REFERENCE_H
#define MATCH_REFERENCE_H

#include "reference.h"

/* `peak` is the tests' own metric: the greatest difference, plus one for each pair of equal elements. Padding with
 * zeros would change it. */
typedef enum {
    METRIC_l1,
    METRIC_l2,
    METRIC_l2sqr,
    METRIC_hamming,
    METRIC_hamming2,
    METRIC_cosine,
    METRIC_inner_product,
    METRIC_peak
} metric_kind;

REFERENCE_FN bool is_minkowski(metric_kind metric)
{
    return metric == METRIC_l1 || metric == METRIC_l2 || metric == METRIC_l2sqr;
}

REFERENCE_FN bool is_hamming(metric_kind metric)
{
    return metric == METRIC_hamming || metric == METRIC_hamming2;
}

REFERENCE_FN kiln_type distance_type(metric_kind metric, kiln_type type)
{
    return is_minkowski(metric) && (type == KILN_INT || type == KILN_DOUBLE) ? KILN_DOUBLE : KILN_FLOAT;
}

REFERENCE_FN element element_in_row(const kiln_mat *m, int64_t y, int64_t i)
{
    return read_element(m, y, i / m->channels, (int)(i % m->channels));
}

REFERENCE_FN int differing_fields(uint64_t a, uint64_t b, int width)
{
    int count = 0;
    for (uint64_t rest = a ^ b; rest; rest >>= width)
        count += rest % (1U << width) != 0;
    return count;
}

/* The sum is exact, in two words, until it is rounded once. */
REFERENCE_FN double integer_score(metric_kind metric, const kiln_mat *a, int64_t row_a, const kiln_mat *b,
                                  int64_t row_b)
{
    uint64_t low = 0, high = 0;
    for (int64_t i = 0; i < a->cols * a->channels; i++) {
        const element x = element_in_row(a, row_a, i), y = element_in_row(b, row_b, i);
        const uint64_t gap = (uint64_t)fabs(value_of(x, a->type) - value_of(y, b->type));
        const uint64_t term = metric == METRIC_l1 ? gap
                              : is_minkowski(metric)
                                  ? gap * gap
                                  : (uint64_t)differing_fields(x.bits, y.bits, metric == METRIC_hamming ? 1 : 2);
        low += term;
        high += low < term;
    }
    if (distance_type(metric, a->type) == KILN_FLOAT)
        return (float)low;
    int shift = 0;
    for (; high; high >>= 1, shift++)
        low = high << 63 | low >> 1 | (low & 1);
    return ldexp((double)low, shift);
}

/* The exponent that brings a row's largest element near 1, where its squares can neither overflow nor vanish. */
REFERENCE_FN int steadying_exponent(const kiln_mat *m, int64_t y)
{
    double peak = 0;
    int exponent = 0;
    for (int64_t i = 0; i < m->cols * m->channels; i++)
        peak = fmax(peak, fabs(value_of(element_in_row(m, y, i), m->type)));
    (void)frexp(peak, &exponent);
    return peak > 1e9 || peak < 1e-9 ? -exponent : 0;
}

/* Each step rounds as a float's would, but the product of the norms can't leave the range. */
REFERENCE_FN float cosine_distance(float ab, float aa, float bb)
{
    int exponent = 0;
    (void)frexp((double)aa * bb, &exponent);
    const float lengths = sqrtf((float)ldexp((double)aa * bb, -(exponent / 2 * 2)));
    return fminf(fmaxf((lengths - ldexpf(ab, -(exponent / 2))) / lengths, 0), 2);
}

REFERENCE_FN double float_score(metric_kind metric, const kiln_mat *a, int64_t row_a, const kiln_mat *b, int64_t row_b)
{
    const int scale_a = metric == METRIC_cosine ? steadying_exponent(a, row_a) : 0;
    const int scale_b = metric == METRIC_cosine ? steadying_exponent(b, row_b) : 0;
    float sum = 0, aa = 0, bb = 0, equal = 0;
    for (int64_t i = 0; i < a->cols * a->channels; i++) {
        const float x = (float)ldexp(value_of(element_in_row(a, row_a, i), a->type), scale_a);
        const float y = (float)ldexp(value_of(element_in_row(b, row_b, i), b->type), scale_b);
        sum = metric == METRIC_l1     ? sum + fabsf(x - y)
              : is_minkowski(metric)  ? fmaf(x - y, x - y, sum)
              : metric == METRIC_peak ? (fabsf(x - y) > sum ? fabsf(x - y) : sum)
                                      : fmaf(x, y, sum);
        aa = fmaf(x, x, aa);
        bb = fmaf(y, y, bb);
        equal += (float)(x == y);
    }
    if (metric == METRIC_cosine)
        return isfinite(aa) && isfinite(bb) && aa > 0 && bb > 0 ? cosine_distance(sum, aa, bb) : NAN;
    return metric == METRIC_inner_product ? 0 - sum : metric == METRIC_peak ? sum + equal : sum;
}

/* What the matcher ranks on: the distance, squared for L2. */
REFERENCE_FN double reference_score(metric_kind metric, const kiln_mat *a, int64_t row_a, const kiln_mat *b,
                                    int64_t row_b)
{
    if (a->type == KILN_FLOAT || is_storage_only(a->type) || metric == METRIC_peak)
        return float_score(metric, a, row_a, b, row_b);
    if (a->type != KILN_DOUBLE)
        return integer_score(metric, a, row_a, b, row_b);
    double sum = 0;
    for (int64_t i = 0; i < a->cols * a->channels; i++) {
        const double gap = element_in_row(a, row_a, i).f64 - element_in_row(b, row_b, i).f64;
        sum = metric == METRIC_l1 ? sum + fabs(gap) : fma(gap, gap, sum);
    }
    return sum;
}

REFERENCE_FN double distance_from_score(metric_kind metric, kiln_type type, double score)
{
    if (metric != METRIC_l2)
        return score;
    return distance_type(metric, type) == KILN_FLOAT ? sqrtf((float)score) : sqrt(score);
}

#endif
