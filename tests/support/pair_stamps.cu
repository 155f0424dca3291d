/* Stamps what pair_ops.h offers: each kind of scan, a wide distance and a user's metric. The build compiles
 * this in two parts, of which the first has the guides. */
#include "pair_ops.h"
#include "peak_metric.h"

KILN_FN bool draw(kiln_candidate c, const lottery *l, int32_t train_set)
{
    const char *rows = (const char *)l->set_rows.data;
    if (c.query < 0 || c.query >= *(const int32_t *)(rows + (size_t)c.query_set * l->set_rows.step) || c.train < 0 ||
        c.train >= *(const int32_t *)(rows + (size_t)train_set * l->set_rows.step))
        *l->stray = 1;
    return wins(c, l->percent);
}

KILN_FN bool draw_in_pair(kiln_candidate c, const lottery *l)
{
    return draw(c, l, c.train_set);
}

KILN_FN bool draw_in_search(kiln_candidate c, const lottery *l)
{
    return draw(c, l, 1);
}

/* clang-format off */
#define UNGUIDED_PAIRS(X)                                                                                \
    X(BUILT_IN, hamming, uchar) X(BUILT_IN, l2, uchar) X(BUILT_IN, l2, float) X(BUILT_IN, l2sqr, double) \
    X(BUILT_IN, cosine, half) X(OWN, peak, short)
#define GUIDED_PAIRS(X) X(GUIDED, hamming, uchar) X(GUIDED, l2, float) X(GUIDED, inner_product, float)
#define SEARCHES(X) X(knn, hamming, uchar) X(knn, l2, float) X(knn, l1, int) X(radius, l2, uchar) X(radius, peak, float)

#define STAMP_BUILT_IN(name, metric, type) KILN_DEFINE(match_pairs_##metric, type)
#define STAMP_OWN(name, metric, type) KILN_DEFINE_MATCHER(name, match_pairs, metric, type)
#define STAMP_GUIDED(name, metric, type) KILN_DEFINE_GUIDED(name, match_pairs, metric, type, draw_in_pair, lottery)
#define NAME_BUILT_IN(metric, type) kiln_match_pairs_##metric##_##type
#define NAME_OWN(metric, type) own_pairs_##metric##_##type
#define NAME_GUIDED(metric, type) guided_pairs_##metric##_##type
#define GUIDED_BUILT_IN(...)
#define GUIDED_OWN(...)
#define GUIDED_GUIDED(...) __VA_ARGS__

#define DECLARE_PAIRS(kind, metric, type)                                            \
    KILN_IMPL_EXTERN kiln_status run_##kind##_##metric##_##type(const pair_args *a); \
    KILN_IMPL_EXTERN size_t size_##kind##_##metric##_##type(kiln_batch sets, kiln_mat pairs);
#define STAMP_PAIRS(kind, metric, type)                                                                                   \
    STAMP_##kind(NAME_##kind(metric, type), metric, type)                                                                 \
    kiln_status run_##kind##_##metric##_##type(const pair_args *a)                                                        \
    {                                                                                                                     \
        return NAME_##kind(metric, type)(a->sets, a->pairs, a->set_rows, a->rules, a->checks, a->matches,                 \
                                         a->match_distance, a->count, GUIDED_##kind(a->guide, ) a->workspace, a->stream); \
    }                                                                                                                     \
    size_t size_##kind##_##metric##_##type(kiln_batch sets, kiln_mat pairs)                                               \
    {                                                                                                                     \
        return KILN_IMPL_JOIN(NAME_##kind(metric, type), _workspace_size)(sets, pairs);                                   \
    }
#define PAIRS_ROW(kind, metric, type)                                                                          \
    {KILN_IMPL_TEXT(NAME_##kind(metric, type)), METRIC_##metric, KILN_IMPL_TYPE_##type, 0 GUIDED_##kind(== 0), \
     run_##kind##_##metric##_##type, size_##kind##_##metric##_##type},

#define VIEWS_knn a->index, a->distance
#define VIEWS_radius a->radius, a->index, a->distance, a->third
#define STAMP_SEARCH(use, metric, type)                                                                    \
    KILN_DEFINE_GUIDED(guided_##use##_##metric, use, metric, type, draw_in_search, lottery)                \
    static kiln_status run_##use##_##metric(const match_args *a, lottery guide)                            \
    {                                                                                                      \
        return guided_##use##_##metric(a->query, *a->trains, VIEWS_##use, guide, a->workspace, a->stream); \
    }
#define SEARCH_ROW(use, metric, type)                                                                      \
    {{"guided_" #use "_" #metric, USE_##use##_masked, METRIC_##metric, KILN_IMPL_TYPE_##type, NULL, NULL}, \
     run_##use##_##metric, guided_##use##_##metric##_workspace_size},

UNGUIDED_PAIRS(DECLARE_PAIRS)
GUIDED_PAIRS(DECLARE_PAIRS)
#if MATCH_PART == 0
GUIDED_PAIRS(STAMP_PAIRS)
SEARCHES(STAMP_SEARCH)
const guided_op guided_ops[] = {SEARCHES(SEARCH_ROW)};
#else
UNGUIDED_PAIRS(STAMP_PAIRS)
const pair_op pair_ops[] = {UNGUIDED_PAIRS(PAIRS_ROW) GUIDED_PAIRS(PAIRS_ROW)};
#endif
/* clang-format on */
