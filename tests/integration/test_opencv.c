/* The same values as OpenCV on the CPU, apart from the differences that docs/opencv.md lists. */
#include "match_cases.h"
#include "opencv_peer.h"
#include "reduce_cases.h"

/* OpenCV on the CPU has no shifts, functions of reals alone, five types in threshold, little for half,
 * and no bfloat16. */
static bool opencv_has(const op_traits *op)
{
    if (op->type == KILN_BFLOAT16 || op->to == KILN_BFLOAT16)
        return false;
    if (is_in(op->kind, SHIFTS) || ((op->kind == SQRT || is_in(op->kind, TRANSCENDENTAL)) && is_integer(op->type)))
        return false;
    if (is_in(op->kind, THRESHOLDS))
        return op->type != KILN_SCHAR && op->type != KILN_INT;
    return (op->type != KILN_HALF && op->to != KILN_HALF) || is_in(op->kind, CONVERSIONS);
}

/* A value on which the two are meant to agree. Quarters keep float sums and products exact in any order. Between two
 * types OpenCV may round a source first, multiply ints in float, or divide by zero. */
static double agreed_value(const op_traits *op, double drawn)
{
    const op_kind kind = op->kind;
    const bool mixed = op->type != op->to && kind != CONVERT,
               small = op->numbers || mixed || kind == CONVERT_SCALED ||
                       is_in(kind, THRESHOLDS | TRANSCENDENTAL | COMPLEX | RANGES);
    const int most = kind == EXP ? 80 : small ? 500 : 16000;
    if (is_in(kind, COMPARISONS))
        return isnan(drawn) ? 1 : drawn;
    const bool whole = is_integer(op->type) || (mixed && is_in(kind, SUMS));
    const double value = size_of(op->type) == 1 ? drawn : (random_below(2 * most) - most) * (whole ? 2 : 0.25);
    if (kind == SQRT || kind == LOG || kind == POW || (value < 0 && op->type == KILN_USHORT))
        return fabs(value) + 1;
    return value == 0 && (kind == DIVIDE_INTO || (kind == DIVIDE && mixed)) ? 1 : value;
}

static void tame(const op_traits *op, kiln_mat view)
{
    const kiln_mat host = mirror_of(view);
    const bool computes = is_in(op->kind, COMPARISONS) || is_in(op->kind, COMPUTED | RANGES);
    for (int64_t y = 0; computes && y < view.rows; y++)
        for (int64_t x = 0; x < view.cols; x++)
            for (int channel = 0; channel < view.channels; channel++)
                mirror_put(view, y, x, channel,
                           nearest_element(agreed_value(op, value_at(&host, y, x, channel)), view.type));
}

/* Within int, not zero, and a value of the type for a bitwise operation or a range. */
static double agreed_scalar(const op_traits *op)
{
    const bool small = op->numbers || op->kind == CONVERT_SCALED || is_in(op->kind, PRODUCTS | QUOTIENTS);
    const double value = (small             ? random_below(24) - 8
                          : random_below(2) ? random_below(1200) - 400
                                            : random_below(280000) - 140000) /
                         2.0;
    if (is_in(op->kind, BITWISE) || op->kind == IN_RANGE)
        return value_of(nearest_element(value, op->type), op->type);
    return value == 0 ? 1 : value;
}

/* OpenCV's own functions are coarse: its angles are good to 0.3 degrees. Zeros may differ in sign. */
static void expect_close(const op_entry *op, const op_args *args, int plane)
{
    const kiln_mat theirs = mirror_of(args->dst[plane]), ours = device_copy_of(args->dst[plane]);
    const op_kind kind = op->traits.kind;
    const bool angles = is_in(kind, PHASES | TO_POLAR);
    const double relative = is_in(kind, TRANSCENDENTAL | (COMPLEX & ~SPECTRUM_PRODUCTS)) ||
                                    (is_in(kind, QUOTIENTS) && !is_integer(ours.type))
                                ? 1e-5
                                : 0;
    const double absolute = kind == PHASE_DEGREES || kind == POLAR_DEGREES   ? 0.3
                            : angles || kind == CART || kind == CART_DEGREES ? 0.01
                                                                             : 0;
    for (int64_t n = 0; n < ours.rows * ours.cols * ours.channels; n++) {
        const int64_t y = n / ours.channels / ours.cols, x = n / ours.channels % ours.cols;
        const double a = value_at(&ours, y, x, (int)(n % ours.channels)),
                     b = value_at(&theirs, y, x, (int)(n % ours.channels));
        if (a != b && !(isnan(a) && isnan(b)) && !(fabs(a - b) <= relative * fabs(b) + absolute))
            fail_msg("%s_%s gives %.17g, and OpenCV %.17g", op->name, op->type_name, a, b);
    }
}

static void check_against_opencv(const op_entry *op, int channels, bool scattered)
{
    const op_traits *t = &op->traits;
    op_args args = arena_operands(t, 5 + random_below(9), 5 + random_below(150), channels, scattered);
    for (int i = 0; i < 4; i++) {
        args.scalar.v[i] = args.numbers[i % 3] = agreed_scalar(t);
        args.scalar2.v[i] = agreed_scalar(t);
        tame(t, args.src[i]);
    }
    arena_upload();
    assert_ok(op->run(&args));
    op_args host = args;
    for (int i = 0; i < VIEWS; i++)
        *view_at(&host, i) = mirror_of(*view_at(&args, i));
    if (!opencv_apply(t, &host))
        fail_msg("OpenCV refuses %s_%s", op->name, op->type_name);
    if (!is_in(t->kind, COMPUTED))
        arena_verify(op->name);
    for (int plane = 0; plane < t->destinations; plane++)
        expect_close(op, &args, plane);
}

static void same_as_opencv(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++)
        for (int trial = 0; opencv_has(&op->traits) && trial < 8; trial++)
            check_against_opencv(op, 1 + trial / 2, trial % 2);
}

/* OpenCV scales a normalization and subtracts floats in float, and takes a deviation from sums that cancel. */
static void expect_opencv_reduction(const reduce_op *op, const reduce_args *args)
{
    reduce_args host = *args;
    host.mask = mirror_of(args->mask);
    for (size_t i = 0; i < COUNT(host.dst); i++) {
        host.src[i % 2] = mirror_of(args->src[i % 2]);
        host.dst[i] = mirror_of(args->dst[i]);
    }
    if (!opencv_reduce(op, &host))
        fail_msg("OpenCV refuses %s_%s", op->name, op->type_name);
    const bool scales = is_one_of(op->kind, NORMALIZATIONS);
    const bool rounds = scales || op->kind == R_row_mean || op->kind == R_col_mean;
    for (size_t i = 0; i < COUNT(host.dst) && host.dst[i].channels; i++) {
        const kiln_mat ours = device_copy_of(args->dst[i]);
        const double absolute = rounds && is_integer(ours.type) ? 1 : scales ? 1e-4 : 1e-9;
        const double relative = rounds || !is_integer(op->type) ? 1e-6 : 1e-12;
        for (int64_t n = 0, width = ours.cols * ours.channels; n < ours.rows * width; n++) {
            const double a = value_at(&ours, n / width, 0, (int)(n % width)),
                         b = value_at(&host.dst[i], n / width, 0, (int)(n % width));
            if (a != b && !(isnan(a) && isnan(b)) && !(fabs(a - b) <= relative * fabs(b) + absolute))
                fail_msg("%s_%s gives %.17g, and OpenCV %.17g", op->name, op->type_name, a, b);
        }
    }
}

/* The values are small enough for OpenCV's sums, and for an integral not to wrap. */
static reduce_args agreed_reduction(const reduce_op *op, int channels)
{
    const bool one_channel = op->kind == R_min_max_loc || (op->kind == R_normalize_min_max && op->masked);
    reduce_args args =
        arena_reduction(op, 5 + random_below(9), 20 + random_below(150), one_channel ? 1 : channels, true, true);
    const int lowest = op->type == KILN_UCHAR || op->type == KILN_USHORT ? 0 : -100;
    for (int i = 0; i < 2; i++)
        for (int64_t n = 0, width = args.src[i].cols * args.src[i].channels; n < args.src[i].rows * width; n++)
            mirror_put(args.src[i], n / width, 0, (int)(n % width),
                       nearest_element(lowest + 220 * random_unit(), op->type));
    if (op->masked) {
        args.mask = scattered_view(args.mask.rows, args.mask.cols, 1, KILN_UCHAR);
        mirror_draw_mask(args.mask, MASK_RANDOM);
    }
    return args;
}

static void same_reductions_as_opencv(void **state)
{
    (void)state;
    for (size_t n = 0; n < 4 * reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n / 4);
        if (op->kind == R_otsu || op->kind == R_rect_std_dev)
            continue;
        reduce_args args = agreed_reduction(op, 1 + (int)(n % 4));
        expect_reduction(op, &args);
        expect_opencv_reduction(op, &args);
    }
}

static void same_otsu_level_as_opencv(void **state)
{
    (void)state;
    const reduce_op *histogram = find_reduction("histogram", KILN_UCHAR, KILN_UCHAR),
                    *otsu = find_reduction("otsu", KILN_DOUBLE, KILN_DOUBLE);
    for (int trial = 0; trial < 20; trial++) {
        reduce_args counting = agreed_reduction(histogram, 1 + trial % 4), args = {.src[0] = counting.dst[0]};
        expect_reduction(histogram, &counting);
        arena_results(otsu, &args, true);
        expect_reduction(otsu, &args);
        args.src[0] = counting.src[0];
        expect_opencv_reduction(otsu, &args);
    }
}

/* Whole numbers, as SIFT's are, keep float sums exact in OpenCV's order too. */
static void arena_whole_match(match_case *c, const match_op *op, match_shape shape)
{
    arena_match(c, op, shape);
    const kiln_mat views[] = {c->args.query, c->trains[0]};
    for (size_t i = 0; i < COUNT(views) && op->type == KILN_FLOAT; i++)
        for (int64_t n = 0; n < views[i].rows * shape.length; n++)
            mirror_set(views[i], n / shape.length, n % shape.length,
                       floor(100 * mirror_value(views[i], n / shape.length, n % shape.length)));
    if (is_masked(op->use))
        mirror_draw_mask(c->masks[0], MASK_RANDOM);
}

static void mirror_opencv_knn(const match_op *op, const match_args *args, bool cross)
{
    const kiln_mat query = mirror_of(args->query), train = mirror_of(*args->trains), mask = mirror_of(*args->masks);
    const kiln_mat index = mirror_of(args->index), distance = mirror_of(args->distance);
    opencv_knn(op->metric, &query, &train, &index, &distance, is_masked(op->use) ? &mask : NULL, cross);
}

static void same_neighbours_as_opencv(void **state)
{
    (void)state;
    for (size_t i = 0; match_op_at(i); i++) {
        const match_op *op = match_op_at(i);
        if ((op->use != USE_knn && op->use != USE_knn_masked) ||
            !(is_minkowski(op->metric) || is_hamming(op->metric)) || (op->type != KILN_UCHAR && op->type != KILN_FLOAT))
            continue;
        for (int trial = 0; trial < 4; trial++) {
            const int length = trial == 3 ? 61 : 32 << trial;
            match_case c;
            arena_whole_match(&c, op,
                              (match_shape){ON_GPU ? 300 : 6, ON_GPU ? 1000 : 150, length, 1 + trial,
                                            trial == 1 ? TIES : SPREAD, trial % 2});
            c.args.workspace = dirty_workspace(op->workspace_size(&c.args));
            arena_upload();
            assert_ok(op->run(&c.args));
            mirror_opencv_knn(op, &c.args, false);
            arena_verify(op->name);
        }
    }
}

static void same_cross_check_as_opencv(void **state)
{
    (void)state;
    enum { QUERIES = 50, TRAINS = 60 };
    const match_op *op = find_match_op(USE_knn, METRIC_l2, KILN_UCHAR);
    match_case c;
    arena_whole_match(&c, op, (match_shape){QUERIES, TRAINS, 128, 1, SPREAD, false});
    const match_args back = {.query = c.trains[0],
                             .trains = &c.args.query,
                             .images = 1,
                             .index = arena_view(TRAINS, 1, 1, KILN_INT, 0, 0),
                             .distance = arena_view(TRAINS, 1, 1, KILN_FLOAT, 0, 0),
                             .workspace = dirty_workspace(1 << 20)};
    const kiln_mat matches = arena_view(QUERIES, 3, 1, KILN_INT, 0, 0),
                   distances = arena_view(QUERIES, 1, 1, KILN_FLOAT, 0, 0);
    const kiln_mat count = arena_view(1, 1, 1, KILN_INT, 0, 0);
    c.args.workspace = back.workspace;
    arena_upload();
    assert_ok(op->run(&c.args));
    assert_ok(op->run(&back));
    assert_ok(kiln_match_filter_cross_float(c.args.index, c.args.distance, back.index,
                                            kiln_match_rules_of(INFINITY, INFINITY), matches, distances, count,
                                            back.workspace, NULL));
    mirror_adopt(matches);
    mirror_adopt(count);
    mirror_opencv_knn(op, &c.args, true);
    int found = 0;
    for (int query = 0; query < QUERIES; query++)
        if (mirror_value(c.args.index, query, 0) >= 0)
            assert_values(kiln_mat_roi(matches, 0, found++, 3, 1),
                          VALUES(query, mirror_value(c.args.index, query, 0), 0));
    assert_in_range(found, 1, QUERIES - 1);
    assert_values(count, VALUES(found));
}

static void views_of_opencv_matrices(void **state)
{
    (void)state;
    for (int n = 0; n < 2 * (KILN_HALF + 1); n++) {
        arena_reset();
        const kiln_mat parent = scattered_view(9, 14, 1 + n % 5, (kiln_type)(n / 2));
        const kiln_mat seen = opencv_rectangle(&parent, n % 2, 3, 2, 7, 5), wanted = kiln_mat_roi(parent, 3, 2, 7, 5);
        assert_ptr_equal(seen.data, wanted.data);
        assert_true(seen.step == wanted.step && seen.rows == 5 && seen.cols == 7);
        assert_true(seen.channels == wanted.channels && seen.type == wanted.type);
    }
    assert_ok(kiln_set_uchar(kiln_scalar_all(1), opencv_cube(0), NULL));
    assert_refused(kiln_set_uchar(kiln_scalar_all(1), opencv_cube(3), NULL), KILN_ARG_DST, KILN_BAD_SHAPE);
}

static void views_of_opencv_5_matrices(void **state)
{
    (void)state;
    enum { CV_BOOL = 9, CV_32U = 12 };
    arena_reset();
    const kiln_mat points = arena_view(1, 7, 3, KILN_FLOAT, 0, 0), flags = arena_view(1, 7, 3, KILN_UCHAR, 0, 0);
    mirror_fill(flags, 1);
    arena_upload();
    assert_ok(kiln_set_masked_float(kiln_scalar_all(5), opencv_5_vector(points.data, 7, KILN_FLOAT),
                                    opencv_5_vector(flags.data, 7, CV_BOOL), NULL));
    assert_refused(kiln_set_int(kiln_scalar_all(5), opencv_5_vector(points.data, 7, CV_32U), NULL), KILN_ARG_DST,
                   KILN_BAD_SHAPE);
    mirror_fill(points, 5);
    arena_verify("a vector");
}

TEST_GROUP(cmocka_unit_test(views_of_opencv_matrices), cmocka_unit_test(same_as_opencv),
           cmocka_unit_test(same_reductions_as_opencv), cmocka_unit_test(same_otsu_level_as_opencv),
           cmocka_unit_test(same_neighbours_as_opencv), cmocka_unit_test(same_cross_check_as_opencv),
           cmocka_unit_test(views_of_opencv_5_matrices))
