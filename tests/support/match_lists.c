#include "match_lists.h"

typedef struct {
    double distance, index;
} neighbour;

static const neighbour nobody = {INFINITY, -1};

static int in_order(const void *left, const void *right)
{
    const neighbour *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static neighbour neighbour_at(neighbours list, int64_t query, int64_t i)
{
    const neighbour n = {mirror_value(list.distance, query, i) + 0.0, mirror_value(list.index, query, i)};
    return n.index >= 0 && isfinite(n.distance) ? (neighbour){n.distance, n.index + list.offset} : nobody;
}

static void put_neighbour(neighbours list, int64_t query, int64_t i, neighbour n)
{
    mirror_set(list.index, query, i, n.index);
    mirror_set(list.distance, query, i, n.distance);
}

static double root_of(double distance, kiln_type type)
{
    return type == KILN_FLOAT ? sqrtf((float)distance) : sqrt(distance);
}

neighbours arena_neighbours(int queries, int k, kiln_type type)
{
    neighbours list = {.index = scattered_view(queries, k, 1, KILN_INT)};
    list.distance = scattered_view(queries, k, 1, type);
    for (int query = 0; query < queries; query++) {
        neighbour n = {random_below(3), random_below(3)};
        const int filled = random_below(2) ? k : random_below(k + 1);
        for (int i = 0; i < k; i++) {
            put_neighbour(list, query, i, i < filled ? n : nobody);
            const int further = random_below(3);
            n.distance += further;
            n.index = further ? random_below(3) : n.index + 1;
        }
    }
    return list;
}

/* Copies a query's list, and tells whether a search could have given it. */
static bool take_list(neighbours list, int64_t query, bool root, neighbour *out)
{
    bool valid = true;
    for (int64_t i = 0; i < list.index.cols; i++) {
        out[i] = neighbour_at(list, query, i);
        valid &= !root || out[i].distance >= 0;
        valid &= i == 0 || in_order(&out[i - 1], &out[i]) <= 0;
    }
    return valid;
}

int64_t mirror_merge(neighbours a, neighbours b, neighbours dst, bool root)
{
    const int64_t k = dst.index.cols, given = a.index.cols + b.index.cols;
    neighbour *both = test_malloc((size_t)(given + 1) * sizeof *both);
    int64_t merged = 0;
    for (int64_t query = 0; query < dst.index.rows && k > 0; query++) {
        if (!take_list(a, query, root, both) || !take_list(b, query, root, both + a.index.cols)) {
            mirror_adopt(kiln_mat_roi(dst.index, 0, query, k, 1));
            mirror_adopt(kiln_mat_roi(dst.distance, 0, query, k, 1));
            continue;
        }
        qsort(both, (size_t)given, sizeof *both, in_order);
        int64_t fitting = 0;
        while (fitting < given && both[fitting].index <= INT32_MAX)
            fitting++;
        for (int64_t i = 0; i < k; i++) {
            neighbour n = i < fitting ? both[i] : nobody;
            n.distance = root ? root_of(n.distance, dst.distance.type) : n.distance;
            put_neighbour(dst, query, i, n);
        }
        merged++;
    }
    test_free(both);
    return merged;
}

/* NaN where there is no such neighbour. */
static double distance_to(const filter_args *args, int64_t query, int i)
{
    const neighbour n = neighbour_at((neighbours){args->index, args->distance, 0}, query, i);
    return n.index < 0 ? NAN : args->rules.squared ? root_of(n.distance, args->distance.type) : n.distance;
}

static bool is_mutual(kiln_mat reverse, int64_t query, int64_t train, int64_t image)
{
    return train < reverse.rows && image >= 0 && image < reverse.cols &&
           mirror_value(reverse, train, image) == (double)query;
}

void mirror_filter(const filter_args *args)
{
    const kiln_type type = args->distance.type;
    const double most = value_of(nearest_element(args->rules.max_distance, type), type), ratio = args->rules.ratio;
    int64_t count = 0;
    for (int64_t query = 0; query < args->index.rows; query++) {
        const double nearest = distance_to(args, query, 0), train = mirror_value(args->index, query, 0),
                     image = args->image.channels ? mirror_value(args->image, query, 0) : 0;
        const double second = isinf(ratio) ? NAN : distance_to(args, query, 1);
        const bool distinct = nearest < 0 ? -second < ratio * -nearest : nearest < ratio * second;
        const bool passes =
            nearest <= most && (isinf(ratio) || distinct) &&
            (!args->reverse.channels || is_mutual(args->reverse, query, (int64_t)train, (int64_t)image));
        if (passes && count < args->matches.rows) {
            mirror_set(args->matches, count, 0, (double)query);
            mirror_set(args->matches, count, 1, train);
            mirror_set(args->matches, count, 2, image);
            mirror_set(args->match_distance, count, 0, nearest);
        }
        count += passes;
    }
    mirror_fill(args->count, (double)count);
}
