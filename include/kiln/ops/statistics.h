/* Sums, counts, extremes, moments and norms: of a whole matrix, or of each row or column. */
#ifndef KILN_IMPL_OPS_STATISTICS_H
#define KILN_IMPL_OPS_STATISTICS_H

#include "../stamp/reduce_forms.h"

/* clang-format off */
/* A row for engine/reduce/bind.h, with the prefixes left out. */
#define KILN_IMPL_REDUCTION(X, types, form, scope, accumulator, finalizer, results) \
    X(KILN_IMPL_##types, KILN_IMPL_##form, KILN_IMPL_BIND_REDUCTION,                \
      (KILN_IMPL_##scope, KILN_IMPL_##accumulator, kiln_impl_write_##finalizer, KILN_IMPL_##results))
#define KILN_IMPL_STATISTIC(X, form, scope, accumulator, finalizer, results) \
    X(KILN_IMPL_NUMERIC, KILN_IMPL_##form, KILN_IMPL_BIND_REDUCTION,         \
      (KILN_IMPL_##scope, KILN_IMPL_##accumulator, kiln_impl_write_##finalizer, KILN_IMPL_##results))

#define KILN_IMPL_OP_sum(X)                  KILN_IMPL_STATISTIC(X, TOTAL, BY_CHANNEL, SUMS, sum, ONE_DOUBLE)
#define KILN_IMPL_OP_sum_masked(X)           KILN_IMPL_STATISTIC(X, TOTAL_MASKED, BY_CHANNEL, SUMS, sum, ONE_DOUBLE)
#define KILN_IMPL_OP_abs_sum(X)              KILN_IMPL_STATISTIC(X, TOTAL, BY_CHANNEL, ABS_SUMS, sum, ONE_DOUBLE)
#define KILN_IMPL_OP_abs_sum_masked(X)       KILN_IMPL_STATISTIC(X, TOTAL_MASKED, BY_CHANNEL, ABS_SUMS, sum, ONE_DOUBLE)
#define KILN_IMPL_OP_sqr_sum(X)              KILN_IMPL_STATISTIC(X, TOTAL, BY_CHANNEL, SQUARES, sum, ONE_DOUBLE)
#define KILN_IMPL_OP_sqr_sum_masked(X)       KILN_IMPL_STATISTIC(X, TOTAL_MASKED, BY_CHANNEL, SQUARES, sum, ONE_DOUBLE)
#define KILN_IMPL_OP_count_nonzero(X)        KILN_IMPL_STATISTIC(X, TOTAL, BY_CHANNEL, NONZEROS, count, ONE_DOUBLE)
#define KILN_IMPL_OP_count_nonzero_masked(X) \
    KILN_IMPL_STATISTIC(X, TOTAL_MASKED, BY_CHANNEL, NONZEROS, count, ONE_DOUBLE)
#define KILN_IMPL_OP_min_max(X) \
    KILN_IMPL_STATISTIC(X, TWO_VALUES, BY_CHANNEL, EXTREMES, extremes, TWO_DOUBLES)
#define KILN_IMPL_OP_min_max_masked(X) \
    KILN_IMPL_STATISTIC(X, TWO_VALUES_MASKED, BY_CHANNEL, EXTREMES, extremes, TWO_DOUBLES)
#define KILN_IMPL_OP_min_max_loc(X) \
    KILN_IMPL_STATISTIC(X, LOCATED, ONE_CHANNEL, PLACES, places, VALUES_AND_PLACES)
#define KILN_IMPL_OP_min_max_loc_masked(X) \
    KILN_IMPL_STATISTIC(X, LOCATED_MASKED, ONE_CHANNEL, PLACES, places, VALUES_AND_PLACES)
#define KILN_IMPL_OP_mean_std_dev(X) \
    KILN_IMPL_STATISTIC(X, TWO_VALUES, BY_CHANNEL, MOMENTS, moments, TWO_DOUBLES)
#define KILN_IMPL_OP_mean_std_dev_masked(X) \
    KILN_IMPL_STATISTIC(X, TWO_VALUES_MASKED, BY_CHANNEL, MOMENTS, moments, TWO_DOUBLES)
#define KILN_IMPL_OP_norm_l1(X)              KILN_IMPL_STATISTIC(X, TOTAL, POOLED, ABS_SUMS, sum, ONE_DOUBLE)
#define KILN_IMPL_OP_norm_l1_masked(X)       KILN_IMPL_STATISTIC(X, TOTAL_MASKED, POOLED, ABS_SUMS, sum, ONE_DOUBLE)
#define KILN_IMPL_OP_norm_l2(X)              KILN_IMPL_STATISTIC(X, TOTAL, POOLED, SQUARES, root, ONE_DOUBLE)
#define KILN_IMPL_OP_norm_l2_masked(X)       KILN_IMPL_STATISTIC(X, TOTAL_MASKED, POOLED, SQUARES, root, ONE_DOUBLE)
#define KILN_IMPL_OP_norm_max(X)             KILN_IMPL_STATISTIC(X, TOTAL, POOLED, PEAK, peak, ONE_DOUBLE)
#define KILN_IMPL_OP_norm_max_masked(X)      KILN_IMPL_STATISTIC(X, TOTAL_MASKED, POOLED, PEAK, peak, ONE_DOUBLE)
#define KILN_IMPL_OP_norm_diff_l1(X)         KILN_IMPL_STATISTIC(X, DIFFERENCE, POOLED, ABS_SUMS, sum, ONE_DOUBLE)
#define KILN_IMPL_OP_norm_diff_l1_masked(X)  KILN_IMPL_STATISTIC(X, DIFFERENCE_MASKED, POOLED, ABS_SUMS, sum, ONE_DOUBLE)
#define KILN_IMPL_OP_norm_diff_l2(X)         KILN_IMPL_STATISTIC(X, DIFFERENCE, POOLED, SQUARES, root, ONE_DOUBLE)
#define KILN_IMPL_OP_norm_diff_l2_masked(X) \
    KILN_IMPL_STATISTIC(X, DIFFERENCE_MASKED, POOLED, SQUARES, root, ONE_DOUBLE)
#define KILN_IMPL_OP_norm_diff_max(X)        KILN_IMPL_STATISTIC(X, DIFFERENCE, POOLED, PEAK, peak, ONE_DOUBLE)
#define KILN_IMPL_OP_norm_diff_max_masked(X) KILN_IMPL_STATISTIC(X, DIFFERENCE_MASKED, POOLED, PEAK, peak, ONE_DOUBLE)

#define KILN_IMPL_STATISTIC_OPS(X)                                                                            \
    X(sum) X(sum_masked) X(abs_sum) X(abs_sum_masked) X(sqr_sum) X(sqr_sum_masked) X(count_nonzero)           \
    X(count_nonzero_masked) X(min_max) X(min_max_masked) X(min_max_loc) X(min_max_loc_masked) X(mean_std_dev) \
    X(mean_std_dev_masked) X(norm_l1) X(norm_l1_masked) X(norm_l2) X(norm_l2_masked) X(norm_max)              \
    X(norm_max_masked) X(norm_diff_l1) X(norm_diff_l1_masked) X(norm_diff_l2) X(norm_diff_l2_masked)          \
    X(norm_diff_max) X(norm_diff_max_masked)

#define KILN_IMPL_OP_row_sum(X)  KILN_IMPL_REDUCTION(X, ONE_OR_TWO, TOTAL, BY_ROW, SUMS, sum, AS_STAMPED)
#define KILN_IMPL_OP_row_mean(X) KILN_IMPL_REDUCTION(X, ONE_OR_TWO, TOTAL, BY_ROW, SUMS, mean, AS_STAMPED)
#define KILN_IMPL_OP_row_min(X)  KILN_IMPL_REDUCTION(X, NUMERIC, TOTAL, BY_ROW, MIN, extreme, AS_STAMPED)
#define KILN_IMPL_OP_row_max(X)  KILN_IMPL_REDUCTION(X, NUMERIC, TOTAL, BY_ROW, MAX, extreme, AS_STAMPED)
#define KILN_IMPL_OP_col_sum(X)  KILN_IMPL_REDUCTION(X, ONE_OR_TWO, TOTAL, BY_COLUMN, SUMS, sum, AS_STAMPED)
#define KILN_IMPL_OP_col_mean(X) KILN_IMPL_REDUCTION(X, ONE_OR_TWO, TOTAL, BY_COLUMN, SUMS, mean, AS_STAMPED)
#define KILN_IMPL_OP_col_min(X)  KILN_IMPL_REDUCTION(X, NUMERIC, TOTAL, BY_COLUMN, MIN, extreme, AS_STAMPED)
#define KILN_IMPL_OP_col_max(X)  KILN_IMPL_REDUCTION(X, NUMERIC, TOTAL, BY_COLUMN, MAX, extreme, AS_STAMPED)

#define KILN_IMPL_LINE_OPS(X) \
    X(row_sum) X(row_mean) X(row_min) X(row_max) X(col_sum) X(col_mean) X(col_min) X(col_max)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "moments.h"
#include "places.h"
#endif

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE void kiln_impl_write_extremes(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    kiln_impl_write_extreme(t, to);
    kiln_impl_put_result(to, 1, 0, kiln_impl_max_in(t, to->what.type));
}

/* Of a row or a column. */
KILN_IMPL_DEVICE void kiln_impl_write_mean(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    const int64_t count = to->what.scope == KILN_IMPL_BY_ROW ? to->job->cols : to->job->rows;
    const double sum = kiln_impl_as_double(kiln_impl_sum_for(t, to)), n = (double)(count ? count : 1);
    const bool whole = kiln_impl_is_integer(to->what.type);
    kiln_impl_put_result(to, 0, 0, whole ? kiln_impl_quotient_from(sum, n, to->job->reciprocal) : sum / n);
}
#endif

#endif
