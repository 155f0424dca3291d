#include "reduce_cases.h"

#include <stdio.h>

const reduce_op *find_reduction(const char *name, kiln_type type, kiln_type to)
{
    const reduce_op *op = reduce_op_for(name, type, to);
    if (op)
        return op;
    fail_msg("this program has no %s of type %d", name, type);
    abort(); /* not reached, which cmocka doesn't tell the analyser */
}

void mirror_draw_modest(kiln_mat view)
{
    const double spread = size_of(view.type) == 1 ? 100 : 3000;
    const double offset = view.type == KILN_SCHAR ? 0 : size_of(view.type) <= 2 ? spread : random_below(3) * 1e6;
    for (int64_t y = 0; y < view.rows; y++)
        for (int64_t x = 0; x < view.cols * view.channels; x++)
            mirror_put(
                view, y, 0, (int)x,
                nearest_element(random_below(50) ? offset + spread * (2 * random_unit() - 1) : offset, view.type));
}

/* A few of the values that sums can't absorb. */
static void sprinkle(kiln_mat view)
{
    const double values[] = {NAN, INFINITY, -INFINITY};
    for (int n = random_below(3); n >= 0 && view.rows && view.cols; n--)
        mirror_put(view, random_below((int)view.rows), random_below((int)view.cols), random_below(view.channels),
                   nearest_element(values[random_below(3)], view.type));
}

static kiln_mat placed(kiln_mat shape, bool scattered)
{
    if (!shape.channels)
        return shape;
    return scattered ? scattered_view(shape.rows, shape.cols, shape.channels, shape.type)
                     : arena_view(shape.rows, shape.cols, shape.channels, shape.type, 0, 0);
}

void arena_results(const reduce_op *op, reduce_args *args, bool scattered)
{
    const int more = op->kind == R_rect_std_dev;
    const kiln_mat *src = args->src;
    reduce_args shapes =
        reduce_shapes(op, src->rows - more, src->cols - more, src->channels, args->width, args->height);
    for (size_t i = 0; i < COUNT(args->dst); i++)
        args->dst[i] = placed(shapes.dst[i], scattered);
    if (op->masked && !args->mask.channels) {
        shapes.mask.channels = random_below(4) ? 1 : src->channels;
        args->mask = placed(shapes.mask, scattered);
        mirror_draw_mask(args->mask, random_below(2) ? MASK_RANDOM : (mask_pattern)random_below(MASK_PATTERNS));
    }
}

/* The sources become the integrals of one image of bytes. */
static void draw_integrals(const reduce_args *args)
{
    const kiln_mat *sums = args->src;
    reduce_args part = {.src[0] = arena_view(sums->rows - 1, sums->cols - 1, sums->channels, KILN_UCHAR, 0, 0)};
    arena_upload(); /* since the reference looks at the device */
    for (int i = 0; i < 2; i++) {
        part.dst[0] = args->src[i];
        mirror_reduce(&(reduce_op){.kind = i ? R_integral_sqr : R_integral}, &part);
    }
}

static void draw_histogram(kiln_mat bins)
{
    const int sparseness = 1 + (int)any_size(8);
    for (int n = 0; n < 256 * bins.channels; n++)
        mirror_put(bins, 0, 0, n, nearest_element(random_below(sparseness) ? 0 : (double)any_size(24), bins.type));
}

reduce_args arena_reduction(const reduce_op *op, int64_t rows, int64_t cols, int channels, bool scattered, bool modest)
{
    const reduce_kind kind = op->kind;
    const bool only_compares =
        kind == R_count_nonzero || kind == R_min_max || kind == R_min_max_loc || kind == R_norm_max;
    reduce_args args = reduce_shapes(op, rows, cols, channels, 1 + random_below((int)fmin((double)cols + 1, 40)),
                                     1 + random_below((int)fmin((double)rows + 1, 40)));
    arena_reset();
    for (size_t i = 0; i < COUNT(args.src) && args.src[i].channels; i++) {
        args.src[i] = placed(args.src[i], scattered);
        if (modest || !(is_integer(op->type) || only_compares) || (only_compares && random_below(2)))
            mirror_draw_modest(args.src[i]);
        if (!modest && !is_integer(op->type) && is_one_of(kind, OF_IMAGES | OF_LINES | NORMALIZATIONS) &&
            random_below(5) == 0)
            sprinkle(args.src[i]);
    }
    if (kind == R_rect_std_dev)
        draw_integrals(&args);
    if (kind == R_otsu)
        draw_histogram(args.src[0]);
    args.numbers[0] = kind == R_normalize_l1 ? 50.0 * (double)(rows * cols) : random_below(200) - 20;
    args.numbers[1] = random_below(300);
    args.mask.channels = 0;
    arena_results(op, &args, scattered);
    return args;
}

void expect_reduction(const reduce_op *op, reduce_args *args)
{
    char what[128];
    const kiln_mat *src = args->src;
    (void)snprintf(what, sizeof what, "%s %s, %lld x %lld x %d, step %zu, at %d", op->name, op->type_name,
                   (long long)src->rows, (long long)src->cols, src->channels, src->step,
                   (int)((uintptr_t)src->data % 256));
    args->workspace = dirty_workspace(op->workspace_size ? op->workspace_size(*src) : 0);
    arena_upload();
    assert_ok(op->run(args));
    mirror_reduce(op, args);
    arena_verify(what);
}

void assert_elements(kiln_mat view, const double *values, size_t count)
{
    view.cols *= view.channels;
    view.channels = 1;
    assert_values(view, values, count);
}

int channels_in_turn(const reduce_op *op, int turn)
{
    const int channels = 1 + turn % 5;
    return channels <= most_channels(op) ? channels : 1;
}

void expect_shape_of(const reduce_op *op, int64_t rows, int64_t cols, int channels, bool scattered)
{
    reduce_args args = arena_reduction(op, rows, cols, channels, scattered, false);
    expect_reduction(op, &args);
}

kiln_mat in_rows(kiln_mat row, int64_t rows)
{
    return kiln_mat_wrap(row.data, rows, row.cols / rows, row.channels, row.type, 0);
}

reduce_args run_with(const char *name, kiln_type to, reduce_args args)
{
    const reduce_op *op = find_reduction(name, args.src[0].type, to);
    arena_results(op, &args, true);
    if (is_one_of(op->kind, NORMALIZATIONS))
        mirror_fill(args.dst[0], 9);
    expect_reduction(op, &args);
    return args;
}
