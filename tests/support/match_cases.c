#include "match_cases.h"

#include <stdio.h>

static double pattern_value(row_pattern pattern, kiln_mat view, int64_t y, int64_t x, int row_kind)
{
    const double spread = view.type == KILN_UCHAR ? 255 * random_unit()
                          : is_integer(view.type) ? 255 * random_unit() - 128
                                                  : random_unit();
    switch (pattern) {
    case TIES:
        return (double)(row_kind % 8 >> x % 3 & 1);
    case EXTREMES:
        return (row_kind % 2 == 0) == (row_kind < 8 || random_below(50) > 0) ? 1e10 : -1e10;
    case TRACK:
        return 64 + 60 * sin((double)y / 40 * (double)(1 + x % 3) + (double)x) + random_unit();
    case CLUSTER:
        return 100 + random_unit() * (is_integer(view.type) ? 1 : 0.01);
    case VAST:
        return row_kind == 0 && x == view.cols / 2 ? (y % 2 ? NAN : INFINITY) : row_kind < 4 ? spread * 1e6 : spread;
    case MINUTE:
        return spread * (row_kind < 8 ? 1e-5 : 1e-7);
    default:
        return spread;
    }
}

static kiln_mat table(int rows, int cols, kiln_type type, bool scattered)
{
    return arena_view(rows, cols, 1, type, scattered ? random_below(19) : 0,
                      scattered ? random_below(3) * random_below(9) : 0);
}

kiln_mat arena_descriptors(int rows, kiln_type type, const match_shape *shape)
{
    const kiln_mat view = table(rows, shape->length, type, shape->scattered);
    for (int y = 0; y < rows && shape->pattern != WILD; y++) {
        const int row_kind = random_below(16);
        for (int x = 0; x < shape->length; x++)
            mirror_set(view, y, x, pattern_value(shape->pattern, view, y, x, row_kind));
    }
    return view;
}

static void add_destinations(match_args *args, const match_op *op, int k, bool scattered)
{
    const int queries = (int)args->query.rows;
    const int cols = op->use == USE_distance ? 1 : op->use == USE_pairwise ? (int)args->trains->rows : k;
    args->index = table(queries, k, KILN_INT, scattered);
    args->distance = table(queries, cols, distance_type(op->metric, op->type), scattered);
    args->third = table(queries, is_collection(op->use) ? k : 1, KILN_INT, scattered);
}

/* A radius that some pair has exactly, and that few are within. */
static double telling_radius(const match_op *op, const match_args *args)
{
    const kiln_mat query = mirror_of(args->query), train = mirror_of(*args->trains);
    double radius = INFINITY;
    for (int tries = random_below(60); tries >= 0 && query.rows > 0 && train.rows > 0; tries--)
        radius = fmin(radius, reference_score(op->metric, &query, random_below((int)query.rows), &train,
                                              random_below((int)train.rows)));
    return distance_from_score(op->metric, op->type, radius);
}

void arena_match(match_case *c, const match_op *op, match_shape shape)
{
    arena_reset();
    c->args = (match_args){.trains = c->trains, .masks = c->masks, .images = is_collection(op->use) ? MOST_IMAGES : 1};
    c->args.query = arena_descriptors(shape.queries, op->type, &shape);
    int left = op->use == USE_distance ? shape.queries : shape.trains;
    for (int i = 0; i < c->args.images; i++) {
        const int rows = i == c->args.images - 1 ? left : random_below(3) == 0 ? 0 : random_below(left + 1) / 2;
        left -= rows;
        c->trains[i] = arena_descriptors(rows, op->type, &shape);
        c->masks[i] = table(shape.queries, is_masked(op->use) ? rows : 0, KILN_UCHAR, shape.scattered);
        mirror_draw_mask(c->masks[i], random_below(2) ? MASK_RANDOM : MASK_BLOBS);
    }
    add_destinations(&c->args, op, shape.k, shape.scattered);
    c->args.radius = telling_radius(op, &c->args);
}

static kiln_mat rows_of(kiln_type type, int length, const double *values, size_t count)
{
    return kiln_mat_wrap(arena_values(type, 1, values, count).data, (int64_t)count / length, length, 1, type, 0);
}

void arena_match_values(match_case *c, const match_op *op, int length, int k, const double *queries,
                        size_t query_values, const double *trains, size_t train_values)
{
    arena_reset();
    c->args = (match_args){.trains = c->trains, .masks = c->masks, .images = 1};
    c->args.query = rows_of(op->type, length, queries, query_values);
    c->trains[0] = rows_of(op->type, length, trains, train_values);
    c->masks[0] = table((int)c->args.query.rows, (int)c->trains[0].rows, KILN_UCHAR, false);
    mirror_fill(c->masks[0], 1);
    add_destinations(&c->args, op, k, false);
}

typedef struct {
    double score;
    int image, row;
} candidate;

static int in_order(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->score != b->score)
        return a->score < b->score ? -1 : 1;
    return a->image != b->image ? a->image - b->image : a->row - b->row;
}

static size_t list_candidates(const match_op *op, const match_args *args, int64_t y, candidate *list)
{
    const kiln_mat query = mirror_of(args->query);
    const double radius = is_radius(op->use)
                              ? value_of(nearest_element(args->radius, args->distance.type), args->distance.type)
                              : INFINITY;
    size_t count = 0;
    for (int image = 0; image < args->images; image++) {
        const kiln_mat train = mirror_of(args->trains[image]);
        for (int row = 0; row < train.rows; row++) {
            if (is_masked(op->use) && mirror_value(args->masks[image], args->masks[image].rows == 1 ? 0 : y, row) == 0)
                continue;
            const double score = reference_score(op->metric, &query, y, &train, row) + 0.0;
            if (isfinite(score) && distance_from_score(op->metric, op->type, score) <= radius)
                list[count++] = (candidate){score, image, row};
        }
    }
    qsort(list, count, sizeof *list, in_order);
    return count;
}

static void mirror_search(const match_op *op, const match_args *args)
{
    size_t rows = 1;
    for (int image = 0; image < args->images; image++)
        rows += (size_t)args->trains[image].rows;
    candidate *list = test_malloc(rows * sizeof *list);
    for (int64_t y = 0; y < args->query.rows; y++) {
        const size_t count = list_candidates(op, args, y, list);
        for (int64_t i = 0; i < args->index.cols; i++) {
            const candidate c = (size_t)i < count ? list[i] : (candidate){INFINITY, -1, -1};
            mirror_set(args->index, y, i, c.row);
            mirror_set(args->distance, y, i, distance_from_score(op->metric, op->type, c.score));
            if (is_collection(op->use))
                mirror_set(args->third, y, i, c.image);
        }
        if (is_radius(op->use))
            mirror_set(args->third, y, 0, (double)count);
    }
    test_free(list);
}

/* A NaN's payload and a zero's sign are the device's to choose. */
static void mirror_distances(const match_op *op, const match_args *args)
{
    const kiln_mat query = mirror_of(args->query), train = mirror_of(*args->trains);
    mirror_adopt(args->distance);
    for (int64_t y = 0; y < query.rows; y++) {
        for (int64_t x = 0; x < args->distance.cols; x++) {
            const double score = reference_score(op->metric, &query, y, &train, op->use == USE_distance ? y : x);
            const double distance = distance_from_score(op->metric, op->type, score),
                         got = mirror_value(args->distance, y, x);
            if (got != distance && !(isnan(got) && isnan(distance)))
                mirror_set(args->distance, y, x, distance);
        }
    }
}

void mirror_match(const match_op *op, const match_args *args)
{
    if (is_search(op->use))
        mirror_search(op, args);
    else
        mirror_distances(op, args);
}

void expect_match(const match_op *op, match_args *args)
{
    char what[160];
    (void)snprintf(what, sizeof what, "%s of %lld queries of %lld, first image %lld, k %lld", op->name,
                   (long long)args->query.rows, (long long)args->query.cols,
                   (long long)(args->images ? args->trains->rows : 0), (long long)args->index.cols);
    args->workspace = dirty_workspace(op->workspace_size(args));
    arena_upload();
    assert_ok(op->run(args));
    mirror_match(op, args);
    arena_verify(what);
}

void expect_shape(const match_op *op, match_shape shape)
{
    match_case c;
    arena_match(&c, op, shape);
    expect_match(op, &c.args);
}
