/* The signatures of the distance and matching launchers, as call.h describes them. */
#ifndef KILN_IMPL_STAMP_MATCH_FORMS_H
#define KILN_IMPL_STAMP_MATCH_FORMS_H

#include "../core/call.h"

/* What a nearest neighbour must meet to count as a match. INFINITY turns a test off. */
typedef struct {
    double ratio; /* its distance is strictly below this times the second nearest's; similarities go the other way */
    double max_distance; /* and at most this */
    bool squared;        /* the distances given are squares: their roots are tested, and reported */
} kiln_match_rules;

KILN_IMPL_FN kiln_match_rules kiln_match_rules_of(double ratio, double max_distance)
{
    const kiln_match_rules rules = {ratio, max_distance, false};
    return rules;
}

/* A form's F_VARIANT is a set of these. */
enum { KILN_IMPL_PAIR_MASK = 1, KILN_IMPL_COLLECTION = 2, KILN_IMPL_WITHIN_RADIUS = 4, KILN_IMPL_CROSS_CHECKED = 8 };

/* clang-format off */
#define KILN_IMPL_SEARCH_SIZE_PARAMS (kiln_mat query, kiln_mat train, int k)
#define KILN_IMPL_SEARCH_SIZE_ARGS (query, train, k)
#define KILN_IMPL_SEARCH_SIZE_CALL {{&query, &train}, NULL, {NULL}, NULL, NULL, {NULL, NULL, {1, k}, {0}}}

#define KILN_IMPL_KNN_PARAMS (kiln_mat query, kiln_mat train, kiln_mat index, kiln_mat distance, \
    kiln_workspace workspace, kiln_stream stream)
#define KILN_IMPL_KNN_ARGS (query, train, index, distance, workspace, stream)
#define KILN_IMPL_KNN_CALL {{&query, &train}, NULL, {&index, &distance}, NULL, stream, {&workspace, NULL, {1, 0}, {0}}}
#define KILN_IMPL_KNN_VARIANT 0
#define KILN_IMPL_KNN_SIZED ~, KILN_IMPL_SEARCH

#define KILN_IMPL_KNN_MASKED_PARAMS (kiln_mat query, kiln_mat train, kiln_mat index, kiln_mat distance, \
    kiln_mat mask, kiln_workspace workspace, kiln_stream stream)
#define KILN_IMPL_KNN_MASKED_ARGS (query, train, index, distance, mask, workspace, stream)
#define KILN_IMPL_KNN_MASKED_CALL \
    {{&query, &train}, NULL, {&index, &distance}, &mask, stream, {&workspace, NULL, {1, 0}, {0}}}
#define KILN_IMPL_KNN_MASKED_VARIANT KILN_IMPL_PAIR_MASK
#define KILN_IMPL_KNN_MASKED_SIZED ~, KILN_IMPL_SEARCH

#define KILN_IMPL_RADIUS_PARAMS (kiln_mat query, kiln_mat train, double radius, kiln_mat index, kiln_mat distance, \
    kiln_mat count, kiln_workspace workspace, kiln_stream stream)
#define KILN_IMPL_RADIUS_ARGS (query, train, radius, index, distance, count, workspace, stream)
#define KILN_IMPL_RADIUS_CALL \
    {{&query, &train}, NULL, {&index, &distance, &count}, NULL, stream, {&workspace, &radius, {1, 0}, {0}}}
#define KILN_IMPL_RADIUS_VARIANT KILN_IMPL_WITHIN_RADIUS
#define KILN_IMPL_RADIUS_SIZED ~, KILN_IMPL_SEARCH

#define KILN_IMPL_RADIUS_MASKED_PARAMS (kiln_mat query, kiln_mat train, double radius, kiln_mat index, \
    kiln_mat distance, kiln_mat count, kiln_mat mask, kiln_workspace workspace, kiln_stream stream)
#define KILN_IMPL_RADIUS_MASKED_ARGS (query, train, radius, index, distance, count, mask, workspace, stream)
#define KILN_IMPL_RADIUS_MASKED_CALL \
    {{&query, &train}, NULL, {&index, &distance, &count}, &mask, stream, {&workspace, &radius, {1, 0}, {0}}}
#define KILN_IMPL_RADIUS_MASKED_VARIANT (KILN_IMPL_WITHIN_RADIUS | KILN_IMPL_PAIR_MASK)
#define KILN_IMPL_RADIUS_MASKED_SIZED ~, KILN_IMPL_SEARCH

/* For a collection, src[1] and mask point at arrays, whose length is integers[0]. */
#define KILN_IMPL_COLLECTION_SIZE_PARAMS (kiln_mat query, const kiln_mat *trains, int images, int k)
#define KILN_IMPL_COLLECTION_SIZE_ARGS (query, trains, images, k)
#define KILN_IMPL_COLLECTION_SIZE_CALL {{&query, trains}, NULL, {NULL}, NULL, NULL, {NULL, NULL, {images, k}, {0}}}

#define KILN_IMPL_KNN_COLLECTION_PARAMS (kiln_mat query, const kiln_mat *trains, int images, kiln_mat index, \
    kiln_mat distance, kiln_mat image, kiln_workspace workspace, kiln_stream stream)
#define KILN_IMPL_KNN_COLLECTION_ARGS (query, trains, images, index, distance, image, workspace, stream)
#define KILN_IMPL_KNN_COLLECTION_CALL \
    {{&query, trains}, NULL, {&index, &distance, &image}, NULL, stream, {&workspace, NULL, {images, 0}, {0}}}
#define KILN_IMPL_KNN_COLLECTION_VARIANT KILN_IMPL_COLLECTION
#define KILN_IMPL_KNN_COLLECTION_SIZED ~, KILN_IMPL_COLLECTION

#define KILN_IMPL_KNN_COLLECTION_MASKED_PARAMS (kiln_mat query, const kiln_mat *trains, int images, kiln_mat index, \
    kiln_mat distance, kiln_mat image, const kiln_mat *masks, kiln_workspace workspace, kiln_stream stream)
#define KILN_IMPL_KNN_COLLECTION_MASKED_ARGS (query, trains, images, index, distance, image, masks, workspace, stream)
#define KILN_IMPL_KNN_COLLECTION_MASKED_CALL \
    {{&query, trains}, NULL, {&index, &distance, &image}, masks, stream, {&workspace, NULL, {images, 0}, {0}}}
#define KILN_IMPL_KNN_COLLECTION_MASKED_VARIANT (KILN_IMPL_COLLECTION | KILN_IMPL_PAIR_MASK)
#define KILN_IMPL_KNN_COLLECTION_MASKED_SIZED ~, KILN_IMPL_COLLECTION

#define KILN_IMPL_MERGE_KEYED KILN_IMPL_FOUND()
#define KILN_IMPL_MERGE_PARAMS (kiln_mat index_a, kiln_mat distance_a, kiln_mat index_b, kiln_mat distance_b, \
    int offset_a, int offset_b, kiln_mat index, kiln_mat distance, kiln_stream stream)
#define KILN_IMPL_MERGE_ARGS (index_a, distance_a, index_b, distance_b, offset_a, offset_b, index, distance, stream)
#define KILN_IMPL_MERGE_CALL {{&index_a, &distance_a, &index_b, &distance_b}, NULL, {&index, &distance}, NULL, stream, \
    {NULL, NULL, {offset_a, offset_b}, {0}}}

#define KILN_IMPL_ANY_FILTER_SIZE_PARAMS (kiln_mat index, kiln_mat distance)
#define KILN_IMPL_ANY_FILTER_SIZE_ARGS (index, distance)
#define KILN_IMPL_ANY_FILTER_SIZE_CALL {{&index, &distance}, NULL, {NULL}, NULL, NULL, KILN_IMPL_NO_EXTRAS}
#define KILN_IMPL_FILTER_TAIL                                                                                    \
    kiln_match_rules rules, kiln_mat matches, kiln_mat match_distance, kiln_mat count, kiln_workspace workspace, \
    kiln_stream stream
#define KILN_IMPL_FILTER_TAIL_ARGS rules, matches, match_distance, count, workspace, stream
#define KILN_IMPL_FILTER_TAIL_CALL \
    NULL, {&matches, &match_distance, &count}, NULL, stream, {&workspace, &rules, {0, 0}, {0}}

#define KILN_IMPL_FILTER_PARAMS (kiln_mat index, kiln_mat distance, KILN_IMPL_FILTER_TAIL)
#define KILN_IMPL_FILTER_ARGS (index, distance, KILN_IMPL_FILTER_TAIL_ARGS)
#define KILN_IMPL_FILTER_CALL {{&index, &distance}, KILN_IMPL_FILTER_TAIL_CALL}
#define KILN_IMPL_FILTER_VARIANT 0
#define KILN_IMPL_FILTER_SIZED ~, KILN_IMPL_ANY_FILTER
#define KILN_IMPL_FILTER_KEYED KILN_IMPL_FOUND()

#define KILN_IMPL_FILTER_CROSS_PARAMS (kiln_mat index, kiln_mat distance, kiln_mat reverse, KILN_IMPL_FILTER_TAIL)
#define KILN_IMPL_FILTER_CROSS_ARGS (index, distance, reverse, KILN_IMPL_FILTER_TAIL_ARGS)
#define KILN_IMPL_FILTER_CROSS_CALL {{&index, &distance, &reverse}, KILN_IMPL_FILTER_TAIL_CALL}
#define KILN_IMPL_FILTER_CROSS_VARIANT KILN_IMPL_CROSS_CHECKED
#define KILN_IMPL_FILTER_CROSS_SIZED ~, KILN_IMPL_ANY_FILTER
#define KILN_IMPL_FILTER_CROSS_KEYED KILN_IMPL_FOUND()

#define KILN_IMPL_FILTER_COLLECTION_PARAMS (kiln_mat index, kiln_mat distance, kiln_mat image, KILN_IMPL_FILTER_TAIL)
#define KILN_IMPL_FILTER_COLLECTION_ARGS (index, distance, image, KILN_IMPL_FILTER_TAIL_ARGS)
#define KILN_IMPL_FILTER_COLLECTION_CALL {{&index, &distance, &image}, KILN_IMPL_FILTER_TAIL_CALL}
#define KILN_IMPL_FILTER_COLLECTION_VARIANT KILN_IMPL_COLLECTION
#define KILN_IMPL_FILTER_COLLECTION_SIZED ~, KILN_IMPL_ANY_FILTER
#define KILN_IMPL_FILTER_COLLECTION_KEYED KILN_IMPL_FOUND()

#define KILN_IMPL_FILTER_COLLECTION_CROSS_PARAMS \
    (kiln_mat index, kiln_mat distance, kiln_mat image, kiln_mat reverse, KILN_IMPL_FILTER_TAIL)
#define KILN_IMPL_FILTER_COLLECTION_CROSS_ARGS (index, distance, image, reverse, KILN_IMPL_FILTER_TAIL_ARGS)
#define KILN_IMPL_FILTER_COLLECTION_CROSS_CALL {{&index, &distance, &image, &reverse}, KILN_IMPL_FILTER_TAIL_CALL}
#define KILN_IMPL_FILTER_COLLECTION_CROSS_VARIANT (KILN_IMPL_COLLECTION | KILN_IMPL_CROSS_CHECKED)
#define KILN_IMPL_FILTER_COLLECTION_CROSS_SIZED ~, KILN_IMPL_ANY_FILTER
#define KILN_IMPL_FILTER_COLLECTION_CROSS_KEYED KILN_IMPL_FOUND()
/* clang-format on */

#endif
