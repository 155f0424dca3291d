/* Distances between descriptors, searches for the nearest ones, and what follows a search. */
#ifndef KILN_IMPL_OPS_MATCH_H
#define KILN_IMPL_OPS_MATCH_H

#include "../core/match_rules.h"
#include "../stamp/user_guide.h"
#include "metrics.h"

/* clang-format off */
#define KILN_IMPL_OP_distance_l1(X) X(STORAGE, DISTANCE, ROWS, none, METRIC_l1_)
#define KILN_IMPL_OP_pairwise_l1(X) X(STORAGE, DISTANCE, PAIRS, none, METRIC_l1_)
#define KILN_IMPL_OP_knn_l1(X) X(STORAGE, KNN, SEARCH, none, METRIC_l1_)
#define KILN_IMPL_OP_knn_l1_masked(X) X(STORAGE, KNN_MASKED, SEARCH, none, METRIC_l1_)
#define KILN_IMPL_OP_knn_l1_collection(X) X(STORAGE, COLLECTION, SEARCH, none, METRIC_l1_)
#define KILN_IMPL_OP_knn_l1_collection_masked(X) X(STORAGE, COLLECTION_MASKED, SEARCH, none, METRIC_l1_)
#define KILN_IMPL_OP_radius_l1(X) X(STORAGE, RADIUS, SEARCH, none, METRIC_l1_)
#define KILN_IMPL_OP_radius_l1_masked(X) X(STORAGE, RADIUS_MASKED, SEARCH, none, METRIC_l1_)
#define KILN_IMPL_OP_match_pairs_l1(X) X(STORAGE, SET_PAIRS, SEARCH, none, METRIC_l1_)

#define KILN_IMPL_OP_distance_l2(X) X(STORAGE, DISTANCE, ROWS, none, METRIC_l2_)
#define KILN_IMPL_OP_pairwise_l2(X) X(STORAGE, DISTANCE, PAIRS, none, METRIC_l2_)
#define KILN_IMPL_OP_knn_l2(X) X(STORAGE, KNN, SEARCH, none, METRIC_l2_)
#define KILN_IMPL_OP_knn_l2_masked(X) X(STORAGE, KNN_MASKED, SEARCH, none, METRIC_l2_)
#define KILN_IMPL_OP_knn_l2_collection(X) X(STORAGE, COLLECTION, SEARCH, none, METRIC_l2_)
#define KILN_IMPL_OP_knn_l2_collection_masked(X) X(STORAGE, COLLECTION_MASKED, SEARCH, none, METRIC_l2_)
#define KILN_IMPL_OP_radius_l2(X) X(STORAGE, RADIUS, SEARCH, none, METRIC_l2_)
#define KILN_IMPL_OP_radius_l2_masked(X) X(STORAGE, RADIUS_MASKED, SEARCH, none, METRIC_l2_)
#define KILN_IMPL_OP_match_pairs_l2(X) X(STORAGE, SET_PAIRS, SEARCH, none, METRIC_l2_)

#define KILN_IMPL_OP_distance_l2sqr(X) X(STORAGE, DISTANCE, ROWS, none, METRIC_l2sqr_)
#define KILN_IMPL_OP_pairwise_l2sqr(X) X(STORAGE, DISTANCE, PAIRS, none, METRIC_l2sqr_)
#define KILN_IMPL_OP_knn_l2sqr(X) X(STORAGE, KNN, SEARCH, none, METRIC_l2sqr_)
#define KILN_IMPL_OP_knn_l2sqr_masked(X) X(STORAGE, KNN_MASKED, SEARCH, none, METRIC_l2sqr_)
#define KILN_IMPL_OP_knn_l2sqr_collection(X) X(STORAGE, COLLECTION, SEARCH, none, METRIC_l2sqr_)
#define KILN_IMPL_OP_knn_l2sqr_collection_masked(X) X(STORAGE, COLLECTION_MASKED, SEARCH, none, METRIC_l2sqr_)
#define KILN_IMPL_OP_radius_l2sqr(X) X(STORAGE, RADIUS, SEARCH, none, METRIC_l2sqr_)
#define KILN_IMPL_OP_radius_l2sqr_masked(X) X(STORAGE, RADIUS_MASKED, SEARCH, none, METRIC_l2sqr_)
#define KILN_IMPL_OP_match_pairs_l2sqr(X) X(STORAGE, SET_PAIRS, SEARCH, none, METRIC_l2sqr_)

#define KILN_IMPL_OP_distance_hamming(X) X(INTEGERS, DISTANCE, ROWS, none, METRIC_hamming_)
#define KILN_IMPL_OP_pairwise_hamming(X) X(INTEGERS, DISTANCE, PAIRS, none, METRIC_hamming_)
#define KILN_IMPL_OP_knn_hamming(X) X(INTEGERS, KNN, SEARCH, none, METRIC_hamming_)
#define KILN_IMPL_OP_knn_hamming_masked(X) X(INTEGERS, KNN_MASKED, SEARCH, none, METRIC_hamming_)
#define KILN_IMPL_OP_knn_hamming_collection(X) X(INTEGERS, COLLECTION, SEARCH, none, METRIC_hamming_)
#define KILN_IMPL_OP_knn_hamming_collection_masked(X) X(INTEGERS, COLLECTION_MASKED, SEARCH, none, METRIC_hamming_)
#define KILN_IMPL_OP_radius_hamming(X) X(INTEGERS, RADIUS, SEARCH, none, METRIC_hamming_)
#define KILN_IMPL_OP_radius_hamming_masked(X) X(INTEGERS, RADIUS_MASKED, SEARCH, none, METRIC_hamming_)
#define KILN_IMPL_OP_match_pairs_hamming(X) X(INTEGERS, SET_PAIRS, SEARCH, none, METRIC_hamming_)

#define KILN_IMPL_OP_distance_hamming2(X) X(INTEGERS, DISTANCE, ROWS, none, METRIC_hamming2_)
#define KILN_IMPL_OP_pairwise_hamming2(X) X(INTEGERS, DISTANCE, PAIRS, none, METRIC_hamming2_)
#define KILN_IMPL_OP_knn_hamming2(X) X(INTEGERS, KNN, SEARCH, none, METRIC_hamming2_)
#define KILN_IMPL_OP_knn_hamming2_masked(X) X(INTEGERS, KNN_MASKED, SEARCH, none, METRIC_hamming2_)
#define KILN_IMPL_OP_knn_hamming2_collection(X) X(INTEGERS, COLLECTION, SEARCH, none, METRIC_hamming2_)
#define KILN_IMPL_OP_knn_hamming2_collection_masked(X) X(INTEGERS, COLLECTION_MASKED, SEARCH, none, METRIC_hamming2_)
#define KILN_IMPL_OP_radius_hamming2(X) X(INTEGERS, RADIUS, SEARCH, none, METRIC_hamming2_)
#define KILN_IMPL_OP_radius_hamming2_masked(X) X(INTEGERS, RADIUS_MASKED, SEARCH, none, METRIC_hamming2_)
#define KILN_IMPL_OP_match_pairs_hamming2(X) X(INTEGERS, SET_PAIRS, SEARCH, none, METRIC_hamming2_)

#define KILN_IMPL_OP_distance_cosine(X) X(EMBEDDINGS, DISTANCE, ROWS, none, METRIC_cosine_)
#define KILN_IMPL_OP_pairwise_cosine(X) X(EMBEDDINGS, DISTANCE, PAIRS, none, METRIC_cosine_)
#define KILN_IMPL_OP_knn_cosine(X) X(EMBEDDINGS, KNN, SEARCH, none, METRIC_cosine_)
#define KILN_IMPL_OP_knn_cosine_masked(X) X(EMBEDDINGS, KNN_MASKED, SEARCH, none, METRIC_cosine_)
#define KILN_IMPL_OP_knn_cosine_collection(X) X(EMBEDDINGS, COLLECTION, SEARCH, none, METRIC_cosine_)
#define KILN_IMPL_OP_knn_cosine_collection_masked(X) X(EMBEDDINGS, COLLECTION_MASKED, SEARCH, none, METRIC_cosine_)
#define KILN_IMPL_OP_radius_cosine(X) X(EMBEDDINGS, RADIUS, SEARCH, none, METRIC_cosine_)
#define KILN_IMPL_OP_radius_cosine_masked(X) X(EMBEDDINGS, RADIUS_MASKED, SEARCH, none, METRIC_cosine_)
#define KILN_IMPL_OP_match_pairs_cosine(X) X(EMBEDDINGS, SET_PAIRS, SEARCH, none, METRIC_cosine_)

#define KILN_IMPL_OP_distance_inner_product(X) X(EMBEDDINGS, DISTANCE, ROWS, none, METRIC_inner_product_)
#define KILN_IMPL_OP_pairwise_inner_product(X) X(EMBEDDINGS, DISTANCE, PAIRS, none, METRIC_inner_product_)
#define KILN_IMPL_OP_knn_inner_product(X) X(EMBEDDINGS, KNN, SEARCH, none, METRIC_inner_product_)
#define KILN_IMPL_OP_knn_inner_product_masked(X) X(EMBEDDINGS, KNN_MASKED, SEARCH, none, METRIC_inner_product_)
#define KILN_IMPL_OP_knn_inner_product_collection(X) X(EMBEDDINGS, COLLECTION, SEARCH, none, METRIC_inner_product_)
#define KILN_IMPL_OP_knn_inner_product_collection_masked(X) \
    X(EMBEDDINGS, COLLECTION_MASKED, SEARCH, none, METRIC_inner_product_)
#define KILN_IMPL_OP_radius_inner_product(X) X(EMBEDDINGS, RADIUS, SEARCH, none, METRIC_inner_product_)
#define KILN_IMPL_OP_radius_inner_product_masked(X) X(EMBEDDINGS, RADIUS_MASKED, SEARCH, none, METRIC_inner_product_)
#define KILN_IMPL_OP_match_pairs_inner_product(X) X(EMBEDDINGS, SET_PAIRS, SEARCH, none, METRIC_inner_product_)

#define KILN_IMPL_OP_knn_merge(X) X(REALS, TWO_LISTS, MERGE, none, AS_GIVEN)
#define KILN_IMPL_OP_knn_merge_sqrt(X) X(REALS, TWO_LISTS, MERGE, none, AS_ROOTS)
#define KILN_IMPL_OP_match_filter(X) X(REALS, FILTER, FILTER, none, PLAIN)
#define KILN_IMPL_OP_match_filter_cross(X) X(REALS, FILTER_CROSS, FILTER, none, CROSS_CHECKED)
#define KILN_IMPL_OP_match_filter_collection(X) X(REALS, FILTER_IMAGES, FILTER, none, COLLECTION)
#define KILN_IMPL_OP_match_filter_collection_cross(X) X(REALS, FILTER_IMAGES_CROSS, FILTER, none, CROSS_COLLECTION)

#define KILN_IMPL_METRIC_OPS(X, m)                                                         \
    X(distance_##m) X(pairwise_##m) X(knn_##m) X(knn_##m##_masked) X(knn_##m##_collection) \
    X(knn_##m##_collection_masked) X(radius_##m) X(radius_##m##_masked) X(match_pairs_##m)
#define KILN_IMPL_MATCH_OPS(X)                                                                         \
    KILN_IMPL_METRIC_OPS(X, l1) KILN_IMPL_METRIC_OPS(X, l2) KILN_IMPL_METRIC_OPS(X, l2sqr)             \
    KILN_IMPL_METRIC_OPS(X, hamming) KILN_IMPL_METRIC_OPS(X, hamming2) KILN_IMPL_METRIC_OPS(X, cosine) \
    KILN_IMPL_METRIC_OPS(X, inner_product)                                                             \
    X(knn_merge) X(knn_merge_sqrt) X(match_filter) X(match_filter_cross) X(match_filter_collection)    \
    X(match_filter_collection_cross)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/match/user.h"
#endif

#endif
