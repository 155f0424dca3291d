/* Stamps the part MATCH_PART of what match_ops.h offers. The build compiles this once for each part and backend. */
#include "match_ops.h"
#include "peak_metric.h"

/* clang-format off */
#define BOTH(X, metric, type) X(distance, , metric, type) X(knn, , metric, type)
#define SMALL_TYPES(X, metric) \
    BOTH(X, metric, uchar) BOTH(X, metric, schar) BOTH(X, metric, ushort) BOTH(X, metric, short)
#define LARGE_TYPES(X, metric) BOTH(X, metric, int) BOTH(X, metric, float) BOTH(X, metric, double)

#define PART_0(X) SMALL_TYPES(X, l2) LARGE_TYPES(X, l2) SMALL_TYPES(X, l1) LARGE_TYPES(X, l1)
#define PART_1(X) SMALL_TYPES(X, hamming) BOTH(X, hamming, int) SMALL_TYPES(X, hamming2) BOTH(X, hamming2, int) \
    BOTH(X, cosine, float) BOTH(X, inner_product, float) BOTH(X, cosine, half) BOTH(X, cosine, bfloat16) \
    X(knn, , inner_product, half) X(distance, , l1, bfloat16)
#define PART_2(X) SMALL_TYPES(X, l2sqr) LARGE_TYPES(X, l2sqr) \
    X(pairwise, , l2, uchar) X(pairwise, , l1, short) X(pairwise, , l2sqr, int) X(pairwise, , l2, float) \
    X(pairwise, , l2, double) X(pairwise, , hamming, uchar) X(pairwise, , cosine, float) \
    BOTH(X, l2, half) X(knn, , l2sqr, bfloat16) X(pairwise, , inner_product, bfloat16)
#define PART_3(X) \
    X(knn, _masked, l2, float) X(knn, _masked, hamming, uchar) X(knn, _masked, l1, double) \
    X(knn, _collection, l2, float) X(knn, _collection, hamming, uchar) X(knn, _collection_masked, l2, int) \
    X(knn, _collection_masked, l2sqr, uchar) X(knn, _collection_masked, cosine, half) \
    X(radius, , l2, float) X(radius, , hamming, uchar) X(radius, , inner_product, float) X(radius, _masked, l2, double)
#define OWN_3(X) \
    X(distance, , peak, short) X(pairwise, , peak, half) X(knn, , peak, float) X(radius, _masked, peak, uchar)

#define RUN_distance(f) f(a->query, *a->trains, a->distance, a->stream)
#define RUN_pairwise RUN_distance
#define RUN_knn(f) f(a->query, *a->trains, a->index, a->distance, a->workspace, a->stream)
#define RUN_knn_masked(f) f(a->query, *a->trains, a->index, a->distance, *a->masks, a->workspace, a->stream)
#define RUN_knn_collection(f) \
    f(a->query, a->trains, a->images, a->index, a->distance, a->third, a->workspace, a->stream)
#define RUN_knn_collection_masked(f) \
    f(a->query, a->trains, a->images, a->index, a->distance, a->third, a->masks, a->workspace, a->stream)
#define RUN_radius(f) f(a->query, *a->trains, a->radius, a->index, a->distance, a->third, a->workspace, a->stream)
#define RUN_radius_masked(f) \
    f(a->query, *a->trains, a->radius, a->index, a->distance, a->third, *a->masks, a->workspace, a->stream)

#define SIZE_distance(f) ((void)a, 0)
#define SIZE_pairwise SIZE_distance
#define SIZE_knn(f) f##_workspace_size(a->query, *a->trains, (int)a->index.cols)
#define SIZE_knn_masked SIZE_knn
#define SIZE_knn_collection(f) f##_workspace_size(a->query, a->trains, a->images, (int)a->index.cols)
#define SIZE_knn_collection_masked SIZE_knn_collection
#define SIZE_radius SIZE_knn
#define SIZE_radius_masked SIZE_knn

#define WRAP(use, name, launcher) \
    static kiln_status run_##name(const match_args *a) { return RUN_##use(launcher); } \
    static size_t size_##name(const match_args *a) { return SIZE_##use(launcher); }
#define STAMP(use, variant, metric, type) \
    KILN_DEFINE(use##_##metric##variant, type) \
    WRAP(use##variant, use##_##metric##variant##_##type, kiln_##use##_##metric##variant##_##type)
#define STAMP_OWN(use, variant, metric, type) \
    KILN_DEFINE_MATCHER(own_##use##variant, use##variant, metric, type) \
    WRAP(use##variant, use##_##metric##variant##_##type, own_##use##variant)
#define ROW(use, variant, metric, type) \
    {#use "_" #metric #variant "_" #type, USE_##use##variant, METRIC_##metric, KILN_IMPL_TYPE_##type, \
     run_##use##_##metric##variant##_##type, size_##use##_##metric##variant##_##type},
/* clang-format on */

#define PART KILN_IMPL_JOIN(PART_, MATCH_PART)
PART(STAMP)
#if MATCH_PART == 3
#define OWN OWN_3
RESULT_OPS(KILN_EXPORT)
#else
#define OWN(X)
#endif
OWN(STAMP_OWN)

const match_op KILN_IMPL_JOIN(match_part_, MATCH_PART)[] = {
    PART(ROW) OWN(ROW){NULL, USE_distance, METRIC_l1, KILN_UCHAR, NULL, NULL}};
