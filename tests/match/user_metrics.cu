#include "user_metrics.h"

#include <math.h>

/* The variance of the differences, whose finish adds products and cancels nearly all of them. */
typedef struct {
    float a, b, squares, products, count;
} spread_state;
typedef float spread_result;

KILN_FN spread_state spread_start(void)
{
    const spread_state nothing = {0, 0, 0, 0, 0};
    return nothing;
}

KILN_FN spread_state spread_combine(spread_state s, spread_state t)
{
    const spread_state both = {s.a + t.a, s.b + t.b, s.squares + t.squares, s.products + t.products, s.count + t.count};
    return both;
}

KILN_FN spread_state spread_step(spread_state s, float a, float b)
{
    const spread_state one = {a, b, a * a + b * b, a * b, 1};
    return spread_combine(s, one);
}

KILN_FN float spread_finish(spread_state s)
{
    return s.squares - 2 * s.products - (s.a * s.a + s.b * s.b - 2 * s.a * s.b) / s.count;
}

/* clang-format off */
#define ONE_NUMBER(name, type, stepped, finished)                        \
    typedef type name##_state, name##_result;                            \
    KILN_FN type name##_start(void) { return 0; }                        \
    KILN_FN type name##_step(type s, type a, type b) { return stepped; } \
    KILN_FN type name##_combine(type s, type t) { return s + t; }        \
    KILN_FN type name##_finish(type s) { return finished; }

/* Each step ends in a product, which the next one adds to. */
ONE_NUMBER(fading, float, (s + fabsf(a - b)) * 0.99F, s + 1)

/* Every pair of a row shares some of the products. */
ONE_NUMBER(weighted, double, (s + (a * 0.1 - b * 0.11) * (a * 0.3 + b * 0.7)) * 0.999, s * s - s * 0.3)

#define STAMP(name) \
    KILN_DEFINE_MATCHER(name##_pairs, pairwise, name, float) KILN_DEFINE_MATCHER(name##_knn, knn, name, float)
#define ROW(name, type) {type, name##_pairs, name##_knn, name##_knn_workspace_size}
STAMP(spread) STAMP(fading) STAMP(weighted)

const own_metric own_metrics[] = {ROW(spread, KILN_FLOAT), ROW(fading, KILN_FLOAT), ROW(weighted, KILN_DOUBLE)};
/* clang-format on */
