/* Checks a search's arguments against its stamp. */
#ifndef KILN_IMPL_ENGINE_MATCH_CHECK_H
#define KILN_IMPL_ENGINE_MATCH_CHECK_H

#include <float.h>

#include "../../core/operands.h"
#include "plan.h"

typedef struct {
    kiln_impl_tensor_shape shape;
    kiln_impl_kernel *kernel;
} kiln_impl_tensor_kernel;

/* A stamp's kernels. The tensor scans go from narrow to wide, and end with one of no width. */
typedef struct {
    kiln_impl_metric_traits traits;
    int variant;
    kiln_impl_kernel *finish, *scan;
    kiln_impl_tensor_kernel *tensor_scans;
} kiln_impl_matcher;

#if KILN_IMPL_HOST_PASS
KILN_IMPL_HOST int64_t kiln_impl_longest_image(const kiln_impl_call *call)
{
    int64_t longest = 0;
    for (int i = 0; call->src[1] && i < call->extras.integers[0]; i++)
        longest = kiln_impl_max(longest, call->src[1][i].rows);
    return longest;
}

KILN_IMPL_HOST kiln_impl_match_budget kiln_impl_budget_for(const kiln_impl_call *call, int64_t k,
                                                           const kiln_impl_metric_traits *traits)
{
    return kiln_impl_budget(kiln_impl_max(call->src[0]->rows, 0), kiln_impl_longest_image(call),
                            call->extras.integers[0], kiln_impl_max(k, 0), traits);
}

KILN_IMPL_HOST size_t kiln_impl_match_size(const kiln_impl_call *call, int64_t k, kiln_impl_metric_traits traits)
{
    const kiln_impl_match_budget bytes = kiln_impl_budget_for(call, k, &traits);
    return bytes.pool > 0 ? (size_t)(bytes.table + bytes.pool) : 0;
}

/* Adds one image's train rows and mask to the other operands. */
KILN_IMPL_HOST void kiln_impl_admit_image(kiln_impl_operands *all, const kiln_impl_call *call, int image)
{
    const kiln_mat *query = call->src[0], *train = &call->src[1][image];
    kiln_impl_admit_vectors(all, train, query);
    if (call->mask)
        kiln_impl_admit_table(all, &call->mask[image], KILN_ARG_MASK, KILN_UCHAR, query->rows, train->rows);
}

/* Checks everything, and leaves in `all` the operands that every image shares. */
KILN_IMPL_HOST kiln_status kiln_impl_check_match(const kiln_impl_matcher *matcher, const kiln_impl_call *call,
                                                 kiln_impl_operands *all)
{
    const int images = call->extras.integers[0], variant = matcher->variant;
    const int64_t queries = call->src[0]->rows, k = call->dst[0]->cols;
    kiln_impl_admit(all, call->src[0], KILN_ARG_SRC, matcher->traits.type);
    kiln_impl_refuse_if(all, images < 0, KILN_ARG_SRC2, KILN_BAD_SHAPE);
    kiln_impl_refuse_if(all, images > 0 && !call->src[1], KILN_ARG_SRC2, KILN_NULL_DATA);
    kiln_impl_refuse_if(all, images > 0 && variant & KILN_IMPL_PAIR_MASK && !call->mask, KILN_ARG_MASK, KILN_NULL_DATA);
    kiln_impl_admit_table(all, call->dst[0], KILN_ARG_DST, KILN_INT, queries, k);
    kiln_impl_refuse_if(all, call->dst[0]->rows != queries, KILN_ARG_DST, KILN_SIZE_MISMATCH);
    kiln_impl_refuse_if(all, k > KILN_IMPL_MOST_K, KILN_ARG_DST, KILN_TOO_LARGE);
    kiln_impl_admit_table(all, call->dst[1], KILN_ARG_DST2, kiln_impl_distance_type(&matcher->traits), queries, k);
    if (call->dst[2])
        kiln_impl_admit_table(all, call->dst[2], KILN_ARG_DST3, KILN_INT, queries,
                              variant & KILN_IMPL_COLLECTION ? k : 1);
    const double radius = variant & KILN_IMPL_WITHIN_RADIUS ? *(const double *)call->extras.options : 0;
    kiln_impl_refuse_if(all, radius != radius, KILN_ARG_SCALAR, KILN_BAD_VALUE);

    if (!all->status)
        kiln_impl_admit_workspace(all, call->extras.workspace, kiln_impl_match_size(call, k, matcher->traits));
    const int shared = all->count;
    int64_t rows = 0;
    for (int image = 0; image < images && !all->status; image++, all->count = shared) {
        kiln_impl_admit_image(all, call, image);
        rows += all->status ? 0 : kiln_impl_min(call->src[1][image].rows, INT32_MAX);
        kiln_impl_refuse_if(all, rows > KILN_IMPL_MOST_TRAINS, KILN_ARG_SRC2, KILN_TOO_LARGE);
    }
    return all->status;
}

/* The first key beyond a radius, which is rounded to the distances' type. A root can give one distance for several
 * squares, so the last of those is found by bisection. */
KILN_IMPL_HOST kiln_impl_key kiln_impl_radius_key(double radius, const kiln_impl_metric_traits *traits)
{
    const double largest = traits->wide ? DBL_MAX : FLT_MAX;
    const double limit = traits->wide || fabs(radius) > largest ? radius : (double)(float)radius;
    uint64_t low = kiln_impl_score_of(traits->root ? 0 : -largest, traits->wide),
             high = kiln_impl_score_of(largest, traits->wide) + 1;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        const double finished = kiln_impl_distance_of(middle, traits->wide);
        const double distance = !traits->root  ? finished
                                : traits->wide ? sqrt(finished)
                                               : (double)sqrtf((float)finished);
        if (distance <= limit)
            low = middle + 1;
        else
            high = middle;
    }
    const kiln_impl_key beyond = {low, 0};
    return beyond;
}
#endif

#endif
