#include "pair_cases.h"

#include <stdio.h>

void mirror_draw_pairs(const pair_args *args)
{
    const int sets = (int)args->sets.images, rows = (int)args->sets.first.rows;
    const double odd_counts[] = {0, 1, 2, rows, rows + 1, INT32_MAX, -1, INT32_MIN};
    const double no_sets[] = {-1, sets, INT32_MAX, INT32_MIN};
    for (int set = 0; set < sets; set++)
        mirror_set(args->set_rows, set, 0, random_below(3) ? random_below(rows + 1) : odd_counts[random_below(8)]);
    for (int i = 0; i < 2 * args->pairs.rows; i++)
        mirror_set(args->pairs, i / 2, i % 2, sets && random_below(12) ? random_below(sets) : no_sets[random_below(4)]);
}

pair_args arena_pairs(const pair_op *op, pair_shape shape)
{
    static const double ratios[] = {INFINITY, INFINITY, 0.9, 0.98};
    static const uint32_t percents[] = {0, 2, 8, 20, 70};
    const match_shape rows = {0, 0, shape.length, 0, shape.pattern, shape.scattered};
    pair_args args = {.rules = kiln_match_rules_of(ratios[random_below(4)], INFINITY), .checks = random_below(4)};
    args.rules.squared = op->metric == METRIC_l2sqr && random_below(2);
    arena_reset();
    const kiln_mat all = arena_descriptors(shape.sets * shape.rows, op->type, &rows);
    args.sets = kiln_batch_of(all, shape.sets, (size_t)shape.rows * all.step);
    args.sets.first.rows = shape.rows;
    args.pairs = scattered_view(shape.pairs, 2, 1, KILN_INT);
    args.set_rows = scattered_view(shape.sets, 1, 1, KILN_INT);
    const int listed = shape.rows < 1000 ? shape.rows : 1000;
    args.matches = scattered_batch(shape.pairs, listed, 2, 1, KILN_INT);
    args.match_distance = scattered_batch(shape.pairs, listed, 1, 1, distance_type(op->metric, op->type));
    args.count = scattered_view(shape.pairs, 1, 1, KILN_INT);
    args.guide = (lottery){percents[random_below(5)], args.set_rows, ARENA_ROW(KILN_INT, 1, 0).data};
    mirror_draw_pairs(&args);
    return args;
}

/* A row's two least scores, of which the earlier wins a tie. */
typedef struct {
    double first, second;
    int nearest;
} two_nearest;

static void consider(two_nearest *two, double score, int row)
{
    if (score < two->first)
        *two = (two_nearest){score, two->first, row};
    else if (score < two->second)
        two->second = score;
}

static double reported(const pair_op *op, const pair_args *args, double score)
{
    return distance_from_score(args->rules.squared ? METRIC_l2 : op->metric, op->type, score);
}

static bool passes_ratio(const pair_op *op, const pair_args *args, two_nearest two)
{
    const double first = reported(op, args, two.first), second = reported(op, args, two.second),
                 ratio = args->rules.ratio;
    return isinf(ratio) || (isfinite(second) && (first < 0 ? -second < ratio * -first : first < ratio * second));
}

static kiln_mat rows_in_use(const pair_args *args, int set)
{
    if (set < 0 || set >= args->sets.images)
        return kiln_mat_wrap(NULL, 0, 0, 1, KILN_INT, 0);
    kiln_mat rows = mirror_of(kiln_batch_at(args->sets, set));
    rows.rows = (int64_t)fmax(fmin(mirror_value(args->set_rows, set, 0), (double)rows.rows), 0);
    return rows;
}

static int64_t mirror_pair(const pair_op *op, const pair_args *args, int pair)
{
    kiln_candidate c = {0, 0, pair, (int)mirror_value(args->pairs, pair, 0), (int)mirror_value(args->pairs, pair, 1)};
    const kiln_mat query = rows_in_use(args, c.query_set), train = rows_in_use(args, c.train_set);
    two_nearest *forward = test_malloc((size_t)(query.rows + train.rows + 1) * sizeof *forward),
                *reverse = forward + query.rows;
    for (int64_t i = 0; i < query.rows + train.rows; i++)
        forward[i] = (two_nearest){INFINITY, INFINITY, -1};
    for (c.query = 0; c.query < query.rows; c.query++) {
        for (c.train = 0; c.train < train.rows; c.train++) {
            const double score = reference_score(op->metric, &query, c.query, &train, c.train) + 0.0;
            if (!isfinite(score) || (op->guided && !wins(c, args->guide.percent)))
                continue;
            consider(&forward[c.query], score, c.train);
            consider(&reverse[c.train], score, c.query);
        }
    }
    const kiln_type type = distance_type(op->metric, op->type);
    const double most = value_of(nearest_element(args->rules.max_distance, type), type);
    int64_t count = 0;
    for (int q = 0; q < query.rows; q++) {
        const int t = forward[q].nearest;
        const double distance = reported(op, args, forward[q].first);
        if (t < 0 || distance > most || !passes_ratio(op, args, forward[q]) ||
            (args->checks & KILN_CROSS_CHECK && reverse[t].nearest != q) ||
            (args->checks & KILN_REVERSE_RATIO && !passes_ratio(op, args, reverse[t])))
            continue;
        if (count < args->matches.first.rows) {
            mirror_set(kiln_batch_at(args->matches, pair), count, 0, q);
            mirror_set(kiln_batch_at(args->matches, pair), count, 1, t);
            mirror_set(kiln_batch_at(args->match_distance, pair), count, 0, distance);
        }
        count++;
    }
    mirror_set(args->count, pair, 0, (double)count);
    test_free(forward);
    return count;
}

int64_t mirror_pairs(const pair_op *op, const pair_args *args)
{
    int64_t matches = 0;
    for (int pair = 0; pair < args->pairs.rows; pair++)
        matches += mirror_pair(op, args, pair);
    return matches;
}

int64_t expect_pairs(const pair_op *op, pair_args *args)
{
    char what[200];
    (void)snprintf(what, sizeof what, "%s of %lld pairs of %lld x %lld, ratio %g, checks %d, guide %u", op->name,
                   (long long)args->pairs.rows, (long long)args->sets.first.rows, (long long)args->sets.first.cols,
                   args->rules.ratio, args->checks, args->guide.percent);
    args->workspace = dirty_workspace(op->workspace_size(args->sets, args->pairs));
    arena_upload();
    assert_ok(op->run(args));
    const int64_t matches = mirror_pairs(op, args);
    arena_verify(what);
    return matches;
}
