#define KILN_IMPL_SLICE ((int64_t)1 << 17)
#include "batched_stamps.h"
#include "reduce_table.h"

/* clang-format off */
#define BATCHED_OPS(X)                                                                                            \
    X(sum, uchar) X(sqr_sum_masked, short) X(min_max, double) X(min_max_loc_masked, float) X(mean_std_dev, float) \
    X(mean_std_dev_masked, uchar) X(norm_diff_l1, int) X(histogram, uchar) X(histogram_masked, uchar)
#define STAMP(op, type) KILN_DEFINE_BATCHED(op, type) RUNNER(op, kiln_##op##_batched_##type, 1)
#define ROW(op, type) \
    {#op, KILN_IMPL_TYPE_##type, run_kiln_##op##_batched_##type, SIZER(op, kiln_##op##_batched_##type)},
BATCHED_OPS(STAMP)

const batched_reduction batched_reductions[] = {BATCHED_OPS(ROW) {NULL, KILN_UCHAR, NULL, NULL}};
/* clang-format on */
