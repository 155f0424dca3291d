/* Stamps for a user's own metric, and for any metric inside a user's kernel. */
#ifndef KILN_IMPL_STAMP_USER_METRIC_H
#define KILN_IMPL_STAMP_USER_METRIC_H

#include "stamp.h"

/* clang-format off */
/* A static launcher `name` for one of the uses below, with the user's own metric. */
#define KILN_DEFINE_MATCHER(name, use, metric, type)                                                  \
    KILN_IMPL_IF(KILN_IMPL_USE_##use(KILN_IMPL_FOUND), KILN_IMPL_CHECK_MATCHER, KILN_IMPL_NO_SUCH_OP) \
    (#name ", " #use ", " #metric ", " #type, name, KILN_IMPL_USE_##use, KILN_IMPL_METRIC_OF(metric##_), _##type)
#define KILN_IMPL_CHECK_MATCHER(text, name, use, metric, type)                              \
    KILN_IMPL_IF_METRIC_TAKES(metric, type, KILN_IMPL_WITH_BACKEND(KILN_IMPL_USER_MATCHER)) \
    (text, name, use(KILN_IMPL_FIRST), use(KILN_IMPL_SECOND), metric, type)
#define KILN_IMPL_USER_MATCHER(text, name, form, binder, metric, type) \
    binder((KILN_IMPL_STATIC_API, name, form, 0), kiln_impl_user_##name, type, type, form, 0, ~, metric)

/* X(form, binder) */
#define KILN_IMPL_USE_distance(X)              X(KILN_IMPL_FORM_DISTANCE, KILN_IMPL_BIND_ROWS)
#define KILN_IMPL_USE_pairwise(X)              X(KILN_IMPL_FORM_DISTANCE, KILN_IMPL_BIND_PAIRS)
#define KILN_IMPL_USE_knn(X)                   X(KILN_IMPL_FORM_KNN, KILN_IMPL_BIND_SEARCH)
#define KILN_IMPL_USE_knn_masked(X)            X(KILN_IMPL_FORM_KNN_MASKED, KILN_IMPL_BIND_SEARCH)
#define KILN_IMPL_USE_knn_collection(X)        X(KILN_IMPL_FORM_COLLECTION, KILN_IMPL_BIND_SEARCH)
#define KILN_IMPL_USE_knn_collection_masked(X) X(KILN_IMPL_FORM_COLLECTION_MASKED, KILN_IMPL_BIND_SEARCH)
#define KILN_IMPL_USE_radius(X)                X(KILN_IMPL_FORM_RADIUS, KILN_IMPL_BIND_SEARCH)
#define KILN_IMPL_USE_radius_masked(X)         X(KILN_IMPL_FORM_RADIUS_MASKED, KILN_IMPL_BIND_SEARCH)
#define KILN_IMPL_USE_match_pairs(X)           X(KILN_IMPL_FORM_SET_PAIRS, KILN_IMPL_BIND_SEARCH)

/* Device functions name_load(), name_distance() and their kin, for `group` threads of the user's own kernel. A built-in
 * metric may have another version for that. */
#define KILN_DEFINE_DISTANCE(name, metric, query_type, train_type, group, max_length)                         \
    KILN_IMPL_CHECK_DISTANCE(#name ", " #metric ", " #query_type ", " #train_type, name,                      \
        KILN_IMPL_IF(KILN_IMPL_GROUP_METRIC_##metric##_(KILN_IMPL_FOUND), KILN_IMPL_GROUP_METRIC_##metric##_, \
                     KILN_IMPL_METRIC_OF(metric##_)), _##query_type, _##train_type, group, max_length)
#define KILN_IMPL_CHECK_DISTANCE(text, name, metric, a, b, group, length)                   \
    KILN_IMPL_IF_METRIC_TAKES(metric, a,                                                    \
        KILN_IMPL_IF_METRIC_TAKES(metric, b, KILN_IMPL_WITH_BACKEND(KILN_IMPL_BIND_GROUP))) \
    (text, name, kiln_impl_user_##name, metric, a, b, group, length)

/* A built-in metric's macro, or else the word itself, as the prefix of the user's functions. */
#define KILN_IMPL_METRIC_OF(word) KILN_IMPL_IF(KILN_IMPL_METRIC_##word(KILN_IMPL_FOUND), KILN_IMPL_METRIC_##word, word)
#define KILN_IMPL_IF_METRIC_TAKES(metric, type, yes)                                                                  \
    KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_IF(metric(KILN_IMPL_FOUND), metric(KILN_IMPL_FIRST), KILN_IMPL_IN_STORAGE), \
                                type##_), yes, KILN_IMPL_NOT_FOR_METRIC)
#define KILN_IMPL_NOT_FOR_METRIC(text, ...) KILN_IMPL_ERROR("kiln (" text "): wrong type for this metric")
/* clang-format on */

#endif
