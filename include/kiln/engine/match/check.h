/* Checks a search's arguments against its stamp. */
#ifndef KILN_IMPL_ENGINE_MATCH_CHECK_H
#define KILN_IMPL_ENGINE_MATCH_CHECK_H

#include <float.h>

#include "../distance/launch.h"
#include "plan.h"

typedef struct {
    kiln_impl_tensor_shape shape;
    kiln_impl_kernel *kernel;
} kiln_impl_tensor_kernel;

/* A stamp's kernels. The tensor scans go from narrow to wide, and end with one of no width. */
typedef struct {
    kiln_impl_metric_traits traits;
    int variant;
    kiln_impl_kernel *finish;
    kiln_impl_kernel *scan;
    kiln_impl_tensor_kernel *tensor_scans;
    kiln_impl_kernel *team;   /* null for match_pairs, within a radius, and with a guide */
    kiln_impl_kernel *direct; /* these three are null unless the variant is plain */
    kiln_impl_kernel *dense_distances;
    kiln_impl_kernel *dense_select;
    kiln_impl_kernel *prepare; /* these two are null unless the metric has a streamed scan */
    kiln_impl_kernel *streamed;
    kiln_impl_kernel *filter;       /* null except for match_pairs */
    kiln_impl_kernel *sample_guide; /* this and the next are null without a guide */
    kiln_impl_match_job *argument;  /* room for a job, which the guide's parameters follow */
} kiln_impl_matcher;

/* With the kernels that every stamp has. */
KILN_IMPL_HOST kiln_impl_matcher kiln_impl_matcher_of(kiln_impl_metric_traits traits, int variant,
                                                      kiln_impl_kernel *finisher, kiln_impl_kernel *scanner,
                                                      kiln_impl_tensor_kernel *tensor_scans)
{
    kiln_impl_matcher matcher;
    memset(&matcher, 0, sizeof matcher);
    matcher.traits = traits;
    matcher.variant = variant;
    matcher.finish = finisher;
    matcher.scan = scanner;
    matcher.tensor_scans = tensor_scans;
    return matcher;
}

/* A search's arguments beside its views, under their names in the forms. Without a collection there is one image. */
typedef struct {
    const kiln_mat *trains;
    const kiln_mat *masks; /* null without them */
    int images;
    double radius;
    int64_t k;
    kiln_match_rules rules;
    int checks;
} kiln_impl_search_args;

KILN_IMPL_HOST kiln_impl_search_args kiln_impl_search_defaults(const kiln_impl_call *call)
{
    const kiln_impl_search_args args = {
        &call->src[1].mat, call->mask.argument ? &call->mask.mat : NULL, 1, 0, call->dst[0].mat.cols, {0, 0, false}, 0};
    return args;
}

KILN_IMPL_HOST int64_t kiln_impl_longest_image(const kiln_impl_search_args *args)
{
    int64_t longest = 0;
    for (int i = 0; args->trains && i < args->images; i++)
        longest = kiln_impl_max(longest, args->trains[i].rows);
    return longest;
}

/* Elements in a row. The view may be unchecked. */
KILN_IMPL_HOST int64_t kiln_impl_descriptor_length(const kiln_impl_call *call)
{
    const kiln_mat *query = &call->src[0].mat;
    return kiln_impl_max(kiln_impl_min(query->cols, INT32_MAX), 0) * kiln_impl_max(query->channels, 0);
}

KILN_IMPL_HOST kiln_impl_match_budget kiln_impl_budget_for(const kiln_impl_call *call,
                                                           const kiln_impl_search_args *args,
                                                           const kiln_impl_metric_traits *traits)
{
    return kiln_impl_budget(kiln_impl_max(call->src[0].mat.rows, 0), kiln_impl_longest_image(args), args->images,
                            kiln_impl_max(args->k, 0), kiln_impl_descriptor_length(call), traits);
}

KILN_IMPL_HOST size_t kiln_impl_match_size(const kiln_impl_call *call, const kiln_impl_search_args *args,
                                           kiln_impl_metric_traits traits)
{
    const kiln_impl_match_budget bytes = kiln_impl_budget_for(call, args, &traits);
    return bytes.pool > 0 ? (size_t)(bytes.table + bytes.pool) : 0;
}

KILN_IMPL_HOST kiln_impl_view kiln_impl_image_view(const kiln_mat *views, int image, kiln_argument argument)
{
    return kiln_impl_view_of(kiln_batch_of(views[image], 1, 0), (int)argument);
}

/* Checks everything, and leaves in the call the regions that every image shares. */
KILN_IMPL_HOST kiln_status kiln_impl_check_match(kiln_impl_call *call, const kiln_impl_matcher *matcher,
                                                 const kiln_impl_search_args *args)
{
    const int images = args->images, variant = matcher->variant;
    const int64_t queries = call->src[0].mat.rows, k = args->k;
    kiln_impl_check(call, call->src, matcher->traits.type);
    kiln_impl_refuse_if(call, variant & KILN_IMPL_GUIDED && queries > INT32_MAX, KILN_ARG_SRC, KILN_TOO_LARGE);
    kiln_impl_refuse_if(call, images < 0, KILN_ARG_SRC2, KILN_BAD_SHAPE);
    kiln_impl_refuse_if(call, images > 0 && !args->trains, KILN_ARG_SRC2, KILN_NULL_DATA);
    kiln_impl_refuse_if(call, images > 0 && variant & KILN_IMPL_PAIR_MASK && !args->masks, KILN_ARG_MASK,
                        KILN_NULL_DATA);
    kiln_impl_check_matrix(call, call->dst, KILN_INT, queries, k, 1);
    kiln_impl_refuse_if(call, call->dst[0].mat.rows != queries, KILN_ARG_DST, KILN_SIZE_MISMATCH);
    kiln_impl_refuse_if(call, k > KILN_IMPL_MOST_K, KILN_ARG_DST, KILN_TOO_LARGE);
    kiln_impl_check_matrix(call, &call->dst[1], kiln_impl_distance_type(&matcher->traits), queries, k, 1);
    if (call->destinations > 2)
        kiln_impl_check_matrix(call, &call->dst[2], KILN_INT, queries, variant & KILN_IMPL_COLLECTION ? k : 1, 1);
    kiln_impl_refuse_if(call, args->radius != args->radius, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    kiln_impl_check_workspace(call, call->status ? 0 : kiln_impl_match_size(call, args, matcher->traits));

    const int shared = call->checked;
    int64_t rows = 0;
    for (int image = 0; image < images && !call->status; image++, call->checked = shared) {
        const kiln_impl_view train = kiln_impl_image_view(args->trains, image, KILN_ARG_SRC2);
        const kiln_impl_view mask =
            kiln_impl_image_view(args->masks ? args->masks : args->trains, image, KILN_ARG_MASK);
        kiln_impl_check_vectors(call, &train);
        if (args->masks)
            kiln_impl_check_matrix(call, &mask, KILN_UCHAR, mask.mat.rows == 1 ? 1 : queries, train.mat.rows, 1);
        rows += kiln_impl_check_overlaps(call) ? 0 : kiln_impl_min(train.mat.rows, INT32_MAX);
        kiln_impl_refuse_if(call, rows > KILN_IMPL_MOST_TRAINS, KILN_ARG_SRC2, KILN_TOO_LARGE);
    }
    return kiln_impl_check_overlaps(call);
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
