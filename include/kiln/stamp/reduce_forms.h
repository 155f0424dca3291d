/* The signatures of reductions and integrals, as call.h describes them. */
#ifndef KILN_IMPL_STAMP_REDUCE_FORMS_H
#define KILN_IMPL_STAMP_REDUCE_FORMS_H

#include "../core/call.h"

/* clang-format off */
#define KILN_IMPL_BY_SOURCE_SIZE_PARAMS (kiln_mat src)
#define KILN_IMPL_BY_SOURCE_SIZE_ARGS (src)
#define KILN_IMPL_BY_SOURCE_SIZE_CALL {{&src}, NULL, {NULL}, NULL, NULL, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_LAST_PARAMS kiln_workspace workspace, kiln_stream stream
#define KILN_IMPL_LAST_CALL(...) stream, {&workspace, NULL, {0, 0}, {__VA_ARGS__}}

#define KILN_IMPL_TOTAL_PARAMS (kiln_mat src, kiln_mat result, KILN_IMPL_LAST_PARAMS)
#define KILN_IMPL_TOTAL_ARGS (src, result, workspace, stream)
#define KILN_IMPL_TOTAL_CALL {{&src}, NULL, {&result}, NULL, KILN_IMPL_LAST_CALL(0)}
#define KILN_IMPL_TOTAL_SIZED ~, KILN_IMPL_BY_SOURCE

#define KILN_IMPL_TOTAL_MASKED_PARAMS (kiln_mat src, kiln_mat result, kiln_mat mask, KILN_IMPL_LAST_PARAMS)
#define KILN_IMPL_TOTAL_MASKED_ARGS (src, result, mask, workspace, stream)
#define KILN_IMPL_TOTAL_MASKED_CALL {{&src}, NULL, {&result}, &mask, KILN_IMPL_LAST_CALL(0)}
#define KILN_IMPL_TOTAL_MASKED_SIZED ~, KILN_IMPL_BY_SOURCE

#define KILN_IMPL_DIFFERENCE_PARAMS (kiln_mat a, kiln_mat b, kiln_mat result, KILN_IMPL_LAST_PARAMS)
#define KILN_IMPL_DIFFERENCE_ARGS (a, b, result, workspace, stream)
#define KILN_IMPL_DIFFERENCE_CALL {{&a, &b}, NULL, {&result}, NULL, KILN_IMPL_LAST_CALL(0)}
#define KILN_IMPL_DIFFERENCE_SIZED ~, KILN_IMPL_BY_SOURCE

#define KILN_IMPL_DIFFERENCE_MASKED_PARAMS \
    (kiln_mat a, kiln_mat b, kiln_mat result, kiln_mat mask, KILN_IMPL_LAST_PARAMS)
#define KILN_IMPL_DIFFERENCE_MASKED_ARGS (a, b, result, mask, workspace, stream)
#define KILN_IMPL_DIFFERENCE_MASKED_CALL {{&a, &b}, NULL, {&result}, &mask, KILN_IMPL_LAST_CALL(0)}
#define KILN_IMPL_DIFFERENCE_MASKED_SIZED ~, KILN_IMPL_BY_SOURCE

#define KILN_IMPL_TWO_VALUES_PARAMS (kiln_mat src, kiln_mat first, kiln_mat second, KILN_IMPL_LAST_PARAMS)
#define KILN_IMPL_TWO_VALUES_ARGS (src, first, second, workspace, stream)
#define KILN_IMPL_TWO_VALUES_CALL {{&src}, NULL, {&first, &second}, NULL, KILN_IMPL_LAST_CALL(0)}
#define KILN_IMPL_TWO_VALUES_SIZED ~, KILN_IMPL_BY_SOURCE

#define KILN_IMPL_TWO_VALUES_MASKED_PARAMS \
    (kiln_mat src, kiln_mat first, kiln_mat second, kiln_mat mask, KILN_IMPL_LAST_PARAMS)
#define KILN_IMPL_TWO_VALUES_MASKED_ARGS (src, first, second, mask, workspace, stream)
#define KILN_IMPL_TWO_VALUES_MASKED_CALL {{&src}, NULL, {&first, &second}, &mask, KILN_IMPL_LAST_CALL(0)}
#define KILN_IMPL_TWO_VALUES_MASKED_SIZED ~, KILN_IMPL_BY_SOURCE

#define KILN_IMPL_LOCATED_PARAMS \
    (kiln_mat src, kiln_mat least, kiln_mat greatest, kiln_mat least_at, kiln_mat greatest_at, KILN_IMPL_LAST_PARAMS)
#define KILN_IMPL_LOCATED_ARGS (src, least, greatest, least_at, greatest_at, workspace, stream)
#define KILN_IMPL_LOCATED_CALL \
    {{&src}, NULL, {&least, &greatest, &least_at, &greatest_at}, NULL, KILN_IMPL_LAST_CALL(0)}
#define KILN_IMPL_LOCATED_SIZED ~, KILN_IMPL_BY_SOURCE

#define KILN_IMPL_LOCATED_MASKED_PARAMS (kiln_mat src, kiln_mat least, kiln_mat greatest, kiln_mat least_at, \
    kiln_mat greatest_at, kiln_mat mask, KILN_IMPL_LAST_PARAMS)
#define KILN_IMPL_LOCATED_MASKED_ARGS (src, least, greatest, least_at, greatest_at, mask, workspace, stream)
#define KILN_IMPL_LOCATED_MASKED_CALL \
    {{&src}, NULL, {&least, &greatest, &least_at, &greatest_at}, &mask, KILN_IMPL_LAST_CALL(0)}
#define KILN_IMPL_LOCATED_MASKED_SIZED ~, KILN_IMPL_BY_SOURCE

#define KILN_IMPL_TO_NORM_PARAMS (kiln_mat src, double norm, kiln_mat dst, KILN_IMPL_LAST_PARAMS)
#define KILN_IMPL_TO_NORM_ARGS (src, norm, dst, workspace, stream)
#define KILN_IMPL_TO_NORM_CALL {{&src}, NULL, {&dst}, NULL, KILN_IMPL_LAST_CALL(norm)}
#define KILN_IMPL_TO_NORM_SIZED ~, KILN_IMPL_BY_SOURCE

#define KILN_IMPL_TO_NORM_MASKED_PARAMS (kiln_mat src, double norm, kiln_mat dst, kiln_mat mask, KILN_IMPL_LAST_PARAMS)
#define KILN_IMPL_TO_NORM_MASKED_ARGS (src, norm, dst, mask, workspace, stream)
#define KILN_IMPL_TO_NORM_MASKED_CALL {{&src}, NULL, {&dst}, &mask, KILN_IMPL_LAST_CALL(norm)}
#define KILN_IMPL_TO_NORM_MASKED_SIZED ~, KILN_IMPL_BY_SOURCE

#define KILN_IMPL_TO_RANGE_PARAMS (kiln_mat src, double low, double high, kiln_mat dst, KILN_IMPL_LAST_PARAMS)
#define KILN_IMPL_TO_RANGE_ARGS (src, low, high, dst, workspace, stream)
#define KILN_IMPL_TO_RANGE_CALL {{&src}, NULL, {&dst}, NULL, KILN_IMPL_LAST_CALL(low, high)}
#define KILN_IMPL_TO_RANGE_SIZED ~, KILN_IMPL_BY_SOURCE

#define KILN_IMPL_TO_RANGE_MASKED_PARAMS \
    (kiln_mat src, double low, double high, kiln_mat dst, kiln_mat mask, KILN_IMPL_LAST_PARAMS)
#define KILN_IMPL_TO_RANGE_MASKED_ARGS (src, low, high, dst, mask, workspace, stream)
#define KILN_IMPL_TO_RANGE_MASKED_CALL {{&src}, NULL, {&dst}, &mask, KILN_IMPL_LAST_CALL(low, high)}
#define KILN_IMPL_TO_RANGE_MASKED_SIZED ~, KILN_IMPL_BY_SOURCE

#define KILN_IMPL_WINDOWED_PARAMS \
    (kiln_mat sums, kiln_mat squares, int width, int height, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_WINDOWED_ARGS (sums, squares, width, height, dst, stream)
#define KILN_IMPL_WINDOWED_CALL {{&sums, &squares}, NULL, {&dst}, NULL, stream, {NULL, NULL, {width, height}, {0}}}

/* X(sources, masked) */
#define KILN_IMPL_TOTAL_READS(X)             X(1, 0)
#define KILN_IMPL_TOTAL_MASKED_READS(X)      X(1, 1)
#define KILN_IMPL_DIFFERENCE_READS(X)        X(2, 0)
#define KILN_IMPL_DIFFERENCE_MASKED_READS(X) X(2, 1)
#define KILN_IMPL_TWO_VALUES_READS(X)        X(1, 0)
#define KILN_IMPL_TWO_VALUES_MASKED_READS(X) X(1, 1)
#define KILN_IMPL_LOCATED_READS(X)           X(1, 0)
#define KILN_IMPL_LOCATED_MASKED_READS(X)    X(1, 1)
#define KILN_IMPL_TO_NORM_READS(X)           X(1, 0)
#define KILN_IMPL_TO_NORM_MASKED_READS(X)    X(1, 1)
#define KILN_IMPL_TO_RANGE_READS(X)          X(1, 0)
#define KILN_IMPL_TO_RANGE_MASKED_READS(X)   X(1, 1)
/* clang-format on */

#endif
