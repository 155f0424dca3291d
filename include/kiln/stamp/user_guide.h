/* The stamp of a search in which a user's function says which rows may match.
 *
 *     KILN_FN bool others(kiln_candidate c) { return c.query != c.train; }
 *     KILN_DEFINE_GUIDED(nearest_others, knn, l2, float, others, void)
 *
 * The macros here read and check the words, and engine/match/user.h has their binder. */
#ifndef KILN_IMPL_STAMP_USER_GUIDE_H
#define KILN_IMPL_STAMP_USER_GUIDE_H

#include "user_forms.h"
#include "user_metric.h"

/* clang-format off */
#define KILN_DEFINE_GUIDED(name, use, metric, type, guide, params)                                                   \
    KILN_IMPL_IF(KILN_IMPL_GUIDED_##use(KILN_IMPL_FOUND), KILN_IMPL_CHECK_GUIDED, KILN_IMPL_NOT_GUIDABLE)            \
    (#name ", " #use ", " #metric ", " #type, name, KILN_IMPL_GUIDED_##use, KILN_IMPL_METRIC_OF(metric##_), _##type, \
     guide, params, KILN_IMPL_IF(KILN_IMPL_VOID_##params, 0, 1))
#define KILN_IMPL_CHECK_GUIDED(text, name, use, metric, type, ...)                         \
    KILN_IMPL_IF_METRIC_TAKES(metric, type, KILN_IMPL_WITH_BACKEND(KILN_IMPL_USER_GUIDED)) \
    (text, name, use(KILN_IMPL_FIRST), use(KILN_IMPL_SECOND), metric, type, __VA_ARGS__)
#define KILN_IMPL_USER_GUIDED(text, name, form, ...) \
    KILN_IMPL_BIND_GUIDED(text, (KILN_IMPL_STATIC_API, name, form, 0), name, kiln_impl_user_##name, form, __VA_ARGS__)

/* X(form, its extra kernels, as in engine/match/bind.h) */
#define KILN_IMPL_GUIDED_knn(X)         X(KILN_IMPL_FORM_KNN, KILN_IMPL_NOTHING)
#define KILN_IMPL_GUIDED_radius(X)      X(KILN_IMPL_FORM_RADIUS, KILN_IMPL_NOTHING)
#define KILN_IMPL_GUIDED_match_pairs(X) X(KILN_IMPL_FORM_SET_PAIRS, KILN_IMPL_PAIRS_EXTRAS)
#define KILN_IMPL_NOT_GUIDABLE(text, ...) KILN_IMPL_ERROR("kiln (" text "): a guide is for knn, radius or match_pairs")
/* clang-format on */

#endif
