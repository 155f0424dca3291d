/* Distance and search launchers behind one signature. Every metric and numeric type has `distance` and `knn`. The other
 * uses, and the types for storage, share their engines, and are stamped for each size of sum and each kind of scan. */
#ifndef MATCH_OPS_H
#define MATCH_OPS_H

#include <stdlib.h>

#include "match_reference.h"

typedef enum {
    USE_distance,
    USE_pairwise,
    USE_knn,
    USE_knn_masked,
    USE_knn_collection,
    USE_knn_collection_masked,
    USE_radius,
    USE_radius_masked
} match_use;

/* Without a collection there is one image. `third` has the images or the counts, and `distance` alone is the
 * destination of `distance` and `pairwise`. */
typedef struct {
    kiln_mat query;
    const kiln_mat *trains, *masks;
    int images;
    double radius;
    kiln_mat index, distance, third;
    kiln_workspace workspace;
    kiln_stream stream;
} match_args;

typedef struct {
    const char *name;
    match_use use;
    metric_kind metric;
    kiln_type type;
    kiln_status (*run)(const match_args *args);
    size_t (*workspace_size)(const match_args *args);
} match_op;

static inline bool is_search(match_use use)
{
    return use != USE_distance && use != USE_pairwise;
}

static inline bool is_radius(match_use use)
{
    return use == USE_radius || use == USE_radius_masked;
}

static inline bool is_masked(match_use use)
{
    return use == USE_knn_masked || use == USE_knn_collection_masked || use == USE_radius_masked;
}

static inline bool is_collection(match_use use)
{
    return use == USE_knn_collection || use == USE_knn_collection_masked;
}

/* The stamps come in parts that compile side by side. Each ends with a null name. */
KILN_IMPL_EXTERN const match_op match_part_0[], match_part_1[], match_part_2[], match_part_3[];

/* The i-th of them all, or null. */
static inline const match_op *match_op_at(size_t i)
{
    const match_op *const parts[] = {match_part_0, match_part_1, match_part_2, match_part_3};
    for (size_t part = 0; part < 4; part++)
        for (const match_op *op = parts[part]; op->name; op++)
            if (i-- == 0)
                return op;
    return NULL;
}

/* It must be among them. */
static inline const match_op *find_match_op(match_use use, metric_kind metric, kiln_type type)
{
    for (size_t i = 0;; i++) {
        const match_op *op = match_op_at(i);
        if (!op)
            abort();
        if (op->use == use && op->metric == metric && op->type == type)
            return op;
    }
}

static inline const match_op *knn(metric_kind metric, kiln_type type)
{
    return find_match_op(USE_knn, metric, type);
}

/* clang-format off */
#define RESULT_OPS(X)                                                                           \
    X(knn_merge, float) X(knn_merge, double) X(knn_merge_sqrt, float) X(knn_merge_sqrt, double) \
    X(match_filter, float) X(match_filter, double) X(match_filter_cross, float)                 \
    X(match_filter_collection, float) X(match_filter_collection_cross, float) X(match_filter_collection_cross, double)
/* clang-format on */
RESULT_OPS(KILN_DECLARE)

#endif
