/* Distances between descriptors, searches for the nearest ones, and what follows a search. */
#ifndef KILN_IMPL_OPS_MATCH_H
#define KILN_IMPL_OPS_MATCH_H

#include "../stamp/match_forms.h"
#include "metrics.h"

/* clang-format off */
/* What can be done with any metric. */
#define KILN_IMPL_USE(X, metric, form, binder) X(KILN_IMPL_METRIC_TYPES(metric), form, binder, metric)
#define KILN_IMPL_USE_distance(X, m)           KILN_IMPL_USE(X, m, KILN_IMPL_BINARY, KILN_IMPL_BIND_ROWS)
#define KILN_IMPL_USE_pairwise(X, m)           KILN_IMPL_USE(X, m, KILN_IMPL_BINARY, KILN_IMPL_BIND_PAIRS)
#define KILN_IMPL_USE_knn(X, m)                KILN_IMPL_USE(X, m, KILN_IMPL_KNN, KILN_IMPL_BIND_SEARCH)
#define KILN_IMPL_USE_knn_masked(X, m)         KILN_IMPL_USE(X, m, KILN_IMPL_KNN_MASKED, KILN_IMPL_BIND_MASKED_SEARCH)
#define KILN_IMPL_USE_knn_collection(X, m)     KILN_IMPL_USE(X, m, KILN_IMPL_KNN_COLLECTION, KILN_IMPL_BIND_SEARCH)
#define KILN_IMPL_USE_knn_collection_masked(X, m) \
    KILN_IMPL_USE(X, m, KILN_IMPL_KNN_COLLECTION_MASKED, KILN_IMPL_BIND_MASKED_SEARCH)
#define KILN_IMPL_USE_radius(X, m)             KILN_IMPL_USE(X, m, KILN_IMPL_RADIUS, KILN_IMPL_BIND_SEARCH)
#define KILN_IMPL_USE_radius_masked(X, m) \
    KILN_IMPL_USE(X, m, KILN_IMPL_RADIUS_MASKED, KILN_IMPL_BIND_MASKED_SEARCH)

#define KILN_IMPL_OP_distance_l1(X)                         KILN_IMPL_USE_distance(X, l1_)
#define KILN_IMPL_OP_pairwise_l1(X)                         KILN_IMPL_USE_pairwise(X, l1_)
#define KILN_IMPL_OP_knn_l1(X)                              KILN_IMPL_USE_knn(X, l1_)
#define KILN_IMPL_OP_knn_l1_masked(X)                       KILN_IMPL_USE_knn_masked(X, l1_)
#define KILN_IMPL_OP_knn_l1_collection(X)                   KILN_IMPL_USE_knn_collection(X, l1_)
#define KILN_IMPL_OP_knn_l1_collection_masked(X)            KILN_IMPL_USE_knn_collection_masked(X, l1_)
#define KILN_IMPL_OP_radius_l1(X)                           KILN_IMPL_USE_radius(X, l1_)
#define KILN_IMPL_OP_radius_l1_masked(X)                    KILN_IMPL_USE_radius_masked(X, l1_)

#define KILN_IMPL_OP_distance_l2(X)                         KILN_IMPL_USE_distance(X, l2_)
#define KILN_IMPL_OP_pairwise_l2(X)                         KILN_IMPL_USE_pairwise(X, l2_)
#define KILN_IMPL_OP_knn_l2(X)                              KILN_IMPL_USE_knn(X, l2_)
#define KILN_IMPL_OP_knn_l2_masked(X)                       KILN_IMPL_USE_knn_masked(X, l2_)
#define KILN_IMPL_OP_knn_l2_collection(X)                   KILN_IMPL_USE_knn_collection(X, l2_)
#define KILN_IMPL_OP_knn_l2_collection_masked(X)            KILN_IMPL_USE_knn_collection_masked(X, l2_)
#define KILN_IMPL_OP_radius_l2(X)                           KILN_IMPL_USE_radius(X, l2_)
#define KILN_IMPL_OP_radius_l2_masked(X)                    KILN_IMPL_USE_radius_masked(X, l2_)

#define KILN_IMPL_OP_distance_l2sqr(X)                      KILN_IMPL_USE_distance(X, l2sqr_)
#define KILN_IMPL_OP_pairwise_l2sqr(X)                      KILN_IMPL_USE_pairwise(X, l2sqr_)
#define KILN_IMPL_OP_knn_l2sqr(X)                           KILN_IMPL_USE_knn(X, l2sqr_)
#define KILN_IMPL_OP_knn_l2sqr_masked(X)                    KILN_IMPL_USE_knn_masked(X, l2sqr_)
#define KILN_IMPL_OP_knn_l2sqr_collection(X)                KILN_IMPL_USE_knn_collection(X, l2sqr_)
#define KILN_IMPL_OP_knn_l2sqr_collection_masked(X)         KILN_IMPL_USE_knn_collection_masked(X, l2sqr_)
#define KILN_IMPL_OP_radius_l2sqr(X)                        KILN_IMPL_USE_radius(X, l2sqr_)
#define KILN_IMPL_OP_radius_l2sqr_masked(X)                 KILN_IMPL_USE_radius_masked(X, l2sqr_)

#define KILN_IMPL_OP_distance_hamming(X)                    KILN_IMPL_USE_distance(X, hamming_)
#define KILN_IMPL_OP_pairwise_hamming(X)                    KILN_IMPL_USE_pairwise(X, hamming_)
#define KILN_IMPL_OP_knn_hamming(X)                         KILN_IMPL_USE_knn(X, hamming_)
#define KILN_IMPL_OP_knn_hamming_masked(X)                  KILN_IMPL_USE_knn_masked(X, hamming_)
#define KILN_IMPL_OP_knn_hamming_collection(X)              KILN_IMPL_USE_knn_collection(X, hamming_)
#define KILN_IMPL_OP_knn_hamming_collection_masked(X)       KILN_IMPL_USE_knn_collection_masked(X, hamming_)
#define KILN_IMPL_OP_radius_hamming(X)                      KILN_IMPL_USE_radius(X, hamming_)
#define KILN_IMPL_OP_radius_hamming_masked(X)               KILN_IMPL_USE_radius_masked(X, hamming_)

#define KILN_IMPL_OP_distance_hamming2(X)                   KILN_IMPL_USE_distance(X, hamming2_)
#define KILN_IMPL_OP_pairwise_hamming2(X)                   KILN_IMPL_USE_pairwise(X, hamming2_)
#define KILN_IMPL_OP_knn_hamming2(X)                        KILN_IMPL_USE_knn(X, hamming2_)
#define KILN_IMPL_OP_knn_hamming2_masked(X)                 KILN_IMPL_USE_knn_masked(X, hamming2_)
#define KILN_IMPL_OP_knn_hamming2_collection(X)             KILN_IMPL_USE_knn_collection(X, hamming2_)
#define KILN_IMPL_OP_knn_hamming2_collection_masked(X)      KILN_IMPL_USE_knn_collection_masked(X, hamming2_)
#define KILN_IMPL_OP_radius_hamming2(X)                     KILN_IMPL_USE_radius(X, hamming2_)
#define KILN_IMPL_OP_radius_hamming2_masked(X)              KILN_IMPL_USE_radius_masked(X, hamming2_)

#define KILN_IMPL_OP_distance_cosine(X)                     KILN_IMPL_USE_distance(X, cosine_)
#define KILN_IMPL_OP_pairwise_cosine(X)                     KILN_IMPL_USE_pairwise(X, cosine_)
#define KILN_IMPL_OP_knn_cosine(X)                          KILN_IMPL_USE_knn(X, cosine_)
#define KILN_IMPL_OP_knn_cosine_masked(X)                   KILN_IMPL_USE_knn_masked(X, cosine_)
#define KILN_IMPL_OP_knn_cosine_collection(X)               KILN_IMPL_USE_knn_collection(X, cosine_)
#define KILN_IMPL_OP_knn_cosine_collection_masked(X)        KILN_IMPL_USE_knn_collection_masked(X, cosine_)
#define KILN_IMPL_OP_radius_cosine(X)                       KILN_IMPL_USE_radius(X, cosine_)
#define KILN_IMPL_OP_radius_cosine_masked(X)                KILN_IMPL_USE_radius_masked(X, cosine_)

#define KILN_IMPL_OP_distance_inner_product(X)              KILN_IMPL_USE_distance(X, inner_product_)
#define KILN_IMPL_OP_pairwise_inner_product(X)              KILN_IMPL_USE_pairwise(X, inner_product_)
#define KILN_IMPL_OP_knn_inner_product(X)                   KILN_IMPL_USE_knn(X, inner_product_)
#define KILN_IMPL_OP_knn_inner_product_masked(X)            KILN_IMPL_USE_knn_masked(X, inner_product_)
#define KILN_IMPL_OP_knn_inner_product_collection(X)        KILN_IMPL_USE_knn_collection(X, inner_product_)
#define KILN_IMPL_OP_knn_inner_product_collection_masked(X) KILN_IMPL_USE_knn_collection_masked(X, inner_product_)
#define KILN_IMPL_OP_radius_inner_product(X)                KILN_IMPL_USE_radius(X, inner_product_)
#define KILN_IMPL_OP_radius_inner_product_masked(X)         KILN_IMPL_USE_radius_masked(X, inner_product_)

#define KILN_IMPL_OP_knn_merge(X)      X(KILN_IMPL_REALS, KILN_IMPL_MERGE, KILN_IMPL_BIND_MERGE, false)
#define KILN_IMPL_OP_knn_merge_sqrt(X) X(KILN_IMPL_REALS, KILN_IMPL_MERGE, KILN_IMPL_BIND_MERGE, true)

#define KILN_IMPL_OP_match_filter(X)       X(KILN_IMPL_REALS, KILN_IMPL_FILTER, KILN_IMPL_BIND_FILTER, ~)
#define KILN_IMPL_OP_match_filter_cross(X) X(KILN_IMPL_REALS, KILN_IMPL_FILTER_CROSS, KILN_IMPL_BIND_FILTER, ~)
#define KILN_IMPL_OP_match_filter_collection(X) \
    X(KILN_IMPL_REALS, KILN_IMPL_FILTER_COLLECTION, KILN_IMPL_BIND_FILTER, ~)
#define KILN_IMPL_OP_match_filter_collection_cross(X) \
    X(KILN_IMPL_REALS, KILN_IMPL_FILTER_COLLECTION_CROSS, KILN_IMPL_BIND_FILTER, ~)

#define KILN_IMPL_METRIC_OPS(X, m)                                                         \
    X(distance_##m) X(pairwise_##m) X(knn_##m) X(knn_##m##_masked) X(knn_##m##_collection) \
    X(knn_##m##_collection_masked) X(radius_##m) X(radius_##m##_masked)
#define KILN_IMPL_MATCH_OPS(X)                                                                                  \
    KILN_IMPL_METRIC_OPS(X, l1) KILN_IMPL_METRIC_OPS(X, l2) KILN_IMPL_METRIC_OPS(X, l2sqr)                      \
    KILN_IMPL_METRIC_OPS(X, hamming) KILN_IMPL_METRIC_OPS(X, hamming2) KILN_IMPL_METRIC_OPS(X, cosine)          \
    KILN_IMPL_METRIC_OPS(X, inner_product) X(knn_merge) X(knn_merge_sqrt) X(match_filter) X(match_filter_cross) \
    X(match_filter_collection) X(match_filter_collection_cross)
/* clang-format on */

/* A static launcher `name` for one of the uses above, such as knn or radius_masked, with the user's own metric. */
#define KILN_DEFINE_MATCHER(name, use, metric, type)                                                           \
    KILN_IMPL_IF(KILN_IMPL_USE_##use(KILN_IMPL_FOUND, metric##_), KILN_IMPL_OWN_MATCHER, KILN_IMPL_NO_SUCH_OP) \
    (name, #name ", " #use ", " #metric ", " #type, _##use, metric##_, _##type)
#define KILN_IMPL_OWN_MATCHER(name, text, use, metric, type)                                      \
    KILN_IMPL_IF(KILN_IMPL_METRIC_TAKES(metric, type), KILN_IMPL_STAMP, KILN_IMPL_NOT_FOR_METRIC) \
    (text, KILN_IMPL_STATIC_API, name, kiln_impl_own_##name, type, type,                          \
     KILN_IMPL_USE##use(KILN_IMPL_ROW_FORM, metric), KILN_IMPL_USE##use(KILN_IMPL_ROW_BINDER, metric), metric)

/* Device functions name_load(), name_distance() and their kin, for `group` threads of the user's own kernel. */
#define KILN_DEFINE_DISTANCE(name, metric, query_type, train_type, group, max_length)                           \
    KILN_IMPL_CHECK_QUERY(#name ", " #metric ", " #query_type ", " #train_type, name, metric##_, _##query_type, \
                          _##train_type, group, max_length)
#define KILN_IMPL_CHECK_QUERY(text, name, metric, a, b, group, length)                               \
    KILN_IMPL_IF(KILN_IMPL_METRIC_TAKES(metric, a), KILN_IMPL_CHECK_TRAIN, KILN_IMPL_NOT_FOR_METRIC) \
    (text, name, metric, a, b, group, length)
#define KILN_IMPL_CHECK_TRAIN(text, name, metric, a, b, group, length)                                \
    KILN_IMPL_IF(KILN_IMPL_METRIC_TAKES(metric, b), KILN_IMPL_OWN_DISTANCE, KILN_IMPL_NOT_FOR_METRIC) \
    (text, name, metric, a, b, group, length)
#define KILN_IMPL_NOT_FOR_METRIC(text, ...) KILN_IMPL_ERROR("kiln (" text "): wrong type for this metric")

#if KILN_IMPL_HAS_BACKEND
#include "../engine/match/bind.h"
#include "../engine/match/filter.h"

#define KILN_IMPL_OWN_DISTANCE(text, name, metric, a, b, group, length)           \
    KILN_IMPL_WITH_METRIC(kiln_impl_own_##name, KILN_IMPL_IN_GROUP(metric), a, b) \
    KILN_IMPL_GROUP_FUNCTIONS(text, name, kiln_impl_own_##name, a, b, group, length)
#define KILN_IMPL_BIND_ROWS(name, type, to, form, metric) \
    KILN_IMPL_WITH_METRIC(name, metric, type, type) KILN_IMPL_DISTANCE_KERNEL(name, kiln_impl_row_distances, 1, false)
#define KILN_IMPL_BIND_PAIRS(name, type, to, form, metric) \
    KILN_IMPL_WITH_METRIC(name, metric, type, type)        \
    KILN_IMPL_DISTANCE_KERNEL(name, kiln_impl_pair_distances, KILN_IMPL_PAIR_TILE_SUMS, true)
#define KILN_IMPL_BIND_SEARCH(name, type, to, form, metric) \
    KILN_IMPL_WITH_METRIC(name, metric, type, type)         \
    KILN_IMPL_SEARCH_KERNELS(name, form##_VARIANT, KILN_IMPL_SCANS_OF(metric, type))
#define KILN_IMPL_BIND_MASKED_SEARCH(name, type, to, form, metric) \
    KILN_IMPL_WITH_METRIC(name, metric, type, type)                \
    KILN_IMPL_SEARCH_KERNELS(name, form##_VARIANT, KILN_IMPL_NO_SCANS)
#else
#define KILN_IMPL_OWN_DISTANCE(text, ...) KILN_IMPL_NO_BACKEND(text)
#endif

#endif
