/* Sums, counts, extremes, moments and norms: of a whole matrix, or of each row or column. */
#ifndef KILN_IMPL_OPS_STATISTICS_H
#define KILN_IMPL_OPS_STATISTICS_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_sum(X)                  X(NUMERIC, TOTAL, BY_CHANNEL, sum, SUMS)
#define KILN_IMPL_OP_sum_masked(X)           X(NUMERIC, TOTAL_MASKED, BY_CHANNEL, sum, SUMS)
#define KILN_IMPL_OP_abs_sum(X)              X(NUMERIC, TOTAL, BY_CHANNEL, sum, ABS_SUMS)
#define KILN_IMPL_OP_abs_sum_masked(X)       X(NUMERIC, TOTAL_MASKED, BY_CHANNEL, sum, ABS_SUMS)
#define KILN_IMPL_OP_sqr_sum(X)              X(NUMERIC, TOTAL, BY_CHANNEL, sum, SQUARES)
#define KILN_IMPL_OP_sqr_sum_masked(X)       X(NUMERIC, TOTAL_MASKED, BY_CHANNEL, sum, SQUARES)
#define KILN_IMPL_OP_count_nonzero(X)        X(NUMERIC, TOTAL, BY_CHANNEL, count, NONZEROS)
#define KILN_IMPL_OP_count_nonzero_masked(X) X(NUMERIC, TOTAL_MASKED, BY_CHANNEL, count, NONZEROS)
#define KILN_IMPL_OP_min_max(X)              X(NUMERIC, MIN_MAX, BY_CHANNEL, extremes, EXTREMES)
#define KILN_IMPL_OP_min_max_masked(X)       X(NUMERIC, MIN_MAX_MASKED, BY_CHANNEL, extremes, EXTREMES)
#define KILN_IMPL_OP_min_max_loc(X)          X(NUMERIC, LOCATED, ONE_CHANNEL, places, PLACES)
#define KILN_IMPL_OP_min_max_loc_masked(X)   X(NUMERIC, LOCATED_MASKED, ONE_CHANNEL, places, PLACES)
#define KILN_IMPL_OP_mean_std_dev(X)         X(NUMERIC, MOMENTS, BY_CHANNEL, moments, MOMENTS)
#define KILN_IMPL_OP_mean_std_dev_masked(X)  X(NUMERIC, MOMENTS_MASKED, BY_CHANNEL, moments, MOMENTS)
#define KILN_IMPL_OP_norm_l1(X)              X(NUMERIC, TOTAL, POOLED, sum, ABS_SUMS)
#define KILN_IMPL_OP_norm_l1_masked(X)       X(NUMERIC, TOTAL_MASKED, POOLED, sum, ABS_SUMS)
#define KILN_IMPL_OP_norm_l2(X)              X(NUMERIC, TOTAL, POOLED, root, SQUARES)
#define KILN_IMPL_OP_norm_l2_masked(X)       X(NUMERIC, TOTAL_MASKED, POOLED, root, SQUARES)
#define KILN_IMPL_OP_norm_max(X)             X(NUMERIC, TOTAL, POOLED, peak, PEAK)
#define KILN_IMPL_OP_norm_max_masked(X)      X(NUMERIC, TOTAL_MASKED, POOLED, peak, PEAK)
#define KILN_IMPL_OP_norm_diff_l1(X)         X(NUMERIC, DIFFERENCE, POOLED, sum, ABS_SUMS)
#define KILN_IMPL_OP_norm_diff_l1_masked(X)  X(NUMERIC, DIFFERENCE_MASKED, POOLED, sum, ABS_SUMS)
#define KILN_IMPL_OP_norm_diff_l2(X)         X(NUMERIC, DIFFERENCE, POOLED, root, SQUARES)
#define KILN_IMPL_OP_norm_diff_l2_masked(X)  X(NUMERIC, DIFFERENCE_MASKED, POOLED, root, SQUARES)
#define KILN_IMPL_OP_norm_diff_max(X)        X(NUMERIC, DIFFERENCE, POOLED, peak, PEAK)
#define KILN_IMPL_OP_norm_diff_max_masked(X) X(NUMERIC, DIFFERENCE_MASKED, POOLED, peak, PEAK)

#define KILN_IMPL_OP_row_sum(X)              X(ONE_OR_TWO, SUMMARY, BY_ROW, sum, SUMS)
#define KILN_IMPL_OP_row_mean(X)             X(ONE_OR_TWO, SUMMARY, BY_ROW, mean, SUMS)
#define KILN_IMPL_OP_row_min(X)              X(NUMERIC, SUMMARY, BY_ROW, extreme, MIN)
#define KILN_IMPL_OP_row_max(X)              X(NUMERIC, SUMMARY, BY_ROW, extreme, MAX)
#define KILN_IMPL_OP_col_sum(X)              X(ONE_OR_TWO, SUMMARY, BY_COLUMN, sum, SUMS)
#define KILN_IMPL_OP_col_mean(X)             X(ONE_OR_TWO, SUMMARY, BY_COLUMN, mean, SUMS)
#define KILN_IMPL_OP_col_min(X)              X(NUMERIC, SUMMARY, BY_COLUMN, extreme, MIN)
#define KILN_IMPL_OP_col_max(X)              X(NUMERIC, SUMMARY, BY_COLUMN, extreme, MAX)

#define KILN_IMPL_STATISTIC_OPS(X)                                                                            \
    X(sum) X(sum_masked) X(abs_sum) X(abs_sum_masked) X(sqr_sum) X(sqr_sum_masked) X(count_nonzero)           \
    X(count_nonzero_masked) X(min_max) X(min_max_masked) X(min_max_loc) X(min_max_loc_masked) X(mean_std_dev) \
    X(mean_std_dev_masked) X(norm_l1) X(norm_l1_masked) X(norm_l2) X(norm_l2_masked) X(norm_max)              \
    X(norm_max_masked) X(norm_diff_l1) X(norm_diff_l1_masked) X(norm_diff_l2) X(norm_diff_l2_masked)          \
    X(norm_diff_max) X(norm_diff_max_masked)

#define KILN_IMPL_LINE_OPS(X) \
    X(row_sum) X(row_mean) X(row_min) X(row_max) X(col_sum) X(col_mean) X(col_min) X(col_max)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "moments.h"
#include "places.h"
#endif

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE void kiln_impl_op_extremes(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    kiln_impl_op_extreme(t, to);
    kiln_impl_put_result(to, 1, 0, kiln_impl_max_in(t, to->what.type));
}

/* Of a row or a column. */
KILN_IMPL_DEVICE void kiln_impl_op_mean(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    const int64_t count = to->what.scope == KILN_IMPL_BY_ROW ? to->job->cols : to->job->rows;
    const double sum = kiln_impl_as_double(kiln_impl_sum_for(t, to)), n = (double)(count ? count : 1);
    const bool whole = kiln_impl_is_integer(to->what.type);
    kiln_impl_put_result(to, 0, 0, whole ? kiln_impl_quotient_from(sum, n, to->job->reciprocal) : sum / n);
}
#endif

#endif
