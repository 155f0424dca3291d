/* Shapes that overflow a grid's height or a 32-bit index. */
#include <stdlib.h>

#include "match_cases.h"
#include "reduce_cases.h"

static void more_rows_or_columns_than_a_grid_has(void **state)
{
    (void)state;
    const op_entry *transpose = find_op("transpose", KILN_FLOAT), *op = find_op("multiply", KILN_UCHAR);
    for (int tall = 0; tall <= 1; tall++) {
        op_args args = arena_operands(&transpose->traits, tall ? 1048561 : 4, tall ? 4 : 1048561, 1, false);
        expect_reference(transpose, &args);
        for (int padding = 0; padding <= 3; padding += 3) {
            arena_reset();
            kiln_mat *views[] = {&args.src[0], &args.src[1], &args.dst[0]};
            for (size_t i = 0; i < COUNT(views); i++)
                *views[i] = arena_view(tall ? 600000 : 1, tall ? 1 : 600000, 1, KILN_UCHAR, 0, padding);
            expect_reference(op, &args);
            expect_reference(find_op("flip_both", KILN_UCHAR), &args);
        }
    }
}

static kiln_mat allocate_or_skip(int64_t rows, int64_t cols)
{
    kiln_mat m = {0};
    const kiln_status status = kiln_mat_alloc(&m, rows, cols, 1, KILN_UCHAR);
    if (kiln_status_cause(status) == KILN_NO_MEMORY)
        skip();
    assert_ok(status);
    return m;
}

/* Narrow views and wide ones have different kernels, and so have short and tall ones. All reach past 2^32 bytes. */
typedef struct {
    int rows, cols;
    size_t step;
} far_shape;

static const far_shape far_shapes[] = {{3, 30, (size_t)1 << 31}, {3, 700, (size_t)1 << 31}, {34, 700, (size_t)1 << 27}};

static void move_far_views(kiln_mat parent, far_shape shape)
{
    const kiln_mat far = kiln_mat_wrap(parent.data, shape.rows, 2048, 1, KILN_UCHAR, shape.step);
    const kiln_mat left = kiln_mat_roi(far, 1, 0, shape.cols, shape.rows),
                   right = kiln_mat_roi(far, 1000, 0, shape.cols, shape.rows);
    const op_traits *invert = &find_op("bit_not", KILN_UCHAR)->traits;
    const op_args args = arena_operands(invert, shape.rows, shape.cols, 1, true);
    const op_args turn = {.src[0] = args.dst[0], .dst[0] = arena_view(shape.cols, shape.rows, 1, KILN_UCHAR, 0, 0)};
    const op_args flip = {.src[0] = args.dst[0], .dst[0] = arena_view(shape.rows, shape.cols, 1, KILN_UCHAR, 0, 0)};
    arena_upload();

    assert_ok(kiln_upload(mirror_of(args.src[0]), left, NULL));
    assert_ok(kiln_bit_not_uchar(left, right, NULL));
    assert_ok(kiln_rotate_cw_uchar(right, turn.dst[0], NULL));
    assert_ok(kiln_rotate_ccw_uchar(turn.dst[0], left, NULL));
    assert_ok(kiln_border_wrap_uchar(left, 0, 0, args.dst[0], NULL));
    assert_ok(kiln_flip_both_uchar(left, left, NULL));
    assert_ok(kiln_flip_horizontal_uchar(left, flip.dst[0], NULL));
    mirror_apply(invert, &args);
    mirror_apply(&find_op("rotate_cw", KILN_UCHAR)->traits, &turn);
    mirror_apply(&find_op("flip_vertical", KILN_UCHAR)->traits, &flip);
    arena_verify("a long step");
}

static void a_step_of_two_gigabytes(void **state)
{
    (void)state;
    kiln_mat parent = allocate_or_skip(1, (int64_t)34 << 27);
    for (size_t i = 0; i < COUNT(far_shapes); i++)
        move_far_views(parent, far_shapes[i]);
    assert_ok(kiln_mat_free(&parent));
}

/* Runs a reduction on a copy of its source or of its first result, which lies outside the arena. */
static void expect_through(const reduce_op *op, reduce_args args, kiln_mat src, kiln_mat dst)
{
    reduce_args far = args;
    far.src[0] = kiln_mat_roi(src, 0, 0, args.src[0].cols, args.src[0].rows);
    far.dst[0] = op->kind == R_integral ? dst : args.dst[0];
    far.workspace = dirty_workspace(op->workspace_size ? op->workspace_size(far.src[0]) : 0);
    arena_upload();
    assert_ok(kiln_upload(mirror_of(args.src[0]), far.src[0], NULL));
    assert_ok(op->run(&far));
    if (op->kind == R_integral)
        assert_ok(kiln_copy_int(dst, args.dst[0], NULL));
    mirror_reduce(op, &args);
    arena_verify(op->name);
}

static void reductions_with_a_step_of_two_gigabytes(void **state)
{
    (void)state;
    static const char *const names[] = {"sum", "min_max_loc", "row_max", "col_min", "histogram", "integral"};
    kiln_mat parent = allocate_or_skip(1, ((int64_t)3 << 31) + 4096);
    for (size_t i = 0; i < COUNT(names) * COUNT(far_shapes); i++) {
        const far_shape shape = far_shapes[i / COUNT(names)];
        const size_t n = i % COUNT(names);
        const kiln_mat src = kiln_mat_wrap((char *)parent.data + 1, shape.rows, shape.cols, 1, KILN_UCHAR, shape.step);
        const kiln_mat sums =
            kiln_mat_wrap((char *)parent.data + 1024, shape.rows + 1, shape.cols + 1, 1, KILN_INT, shape.step);
        const reduce_op *op = find_reduction(names[n], KILN_UCHAR, n + 1 < COUNT(names) ? KILN_UCHAR : KILN_INT);
        expect_through(op, arena_reduction(op, src.rows, src.cols, 1, true, false), src, sums);
    }
    assert_ok(kiln_mat_free(&parent));
}

static void searches_with_a_step_of_two_gigabytes(void **state)
{
    (void)state;
    kiln_mat parent = allocate_or_skip(1, ((int64_t)1 << 32) + 4096);
    for (size_t n = 0; match_op_at(n); n++) {
        const match_op *op = match_op_at(n);
        match_case c;
        if (is_collection(op->use))
            continue;
        arena_match(&c, op, (match_shape){3, 3, 32, 2, SPREAD, true});
        const kiln_mat train = kiln_mat_wrap((char *)parent.data + 1024, 3, 32, 1, op->type, (size_t)1 << 31);
        match_args far = c.args;
        far.query = kiln_mat_wrap(parent.data, 3, 32, 1, op->type, train.step);
        far.trains = &train;
        far.workspace = dirty_workspace(op->workspace_size(&far));
        arena_upload();
        assert_ok(kiln_upload(mirror_of(c.args.query), far.query, NULL));
        assert_ok(kiln_upload(mirror_of(c.trains[0]), train, NULL));
        assert_ok(op->run(&far));
        mirror_match(op, &c.args);
        arena_verify(op->name);
    }
    assert_ok(kiln_mat_free(&parent));
}

#ifndef KILN_HOST /* where these would take hours */
/* Checks that each row is the three bytes repeated, except for the last pixel of the last row. */
static void expect_stripes(kiln_mat m, const uint8_t *pixel, const uint8_t *last)
{
    enum { BAND = 1024 };
    uint8_t *band = malloc(BAND * m.step), *row = malloc(m.step);
    assert_true(band && row);
    for (size_t x = 0; x < m.step; x++)
        row[x] = pixel[x % 3];
    for (int64_t y = 0; y < m.rows; y++) {
        if (y % BAND == 0) {
            assert_ok(kiln_download(kiln_mat_roi(m, 0, y, m.cols, BAND),
                                    kiln_mat_wrap(band, BAND, m.cols, 3, m.type, 0), NULL));
            assert_ok(kiln_synchronize(NULL));
        }
        if (y == m.rows - 1)
            memcpy(row + m.step - 3, last, 3);
        assert_int_equal(memcmp(band + (size_t)(y % BAND) * m.step, row, m.step), 0);
    }
    free(band);
    free(row);
}

static void more_than_four_billion_elements(void **state)
{
    (void)state;
    enum { ROWS = 65536, COLS = 21846 };
    kiln_mat block = allocate_or_skip(2 * (int64_t)ROWS, 3 * (int64_t)COLS);
    const kiln_mat image = kiln_mat_wrap(block.data, ROWS, COLS, 3, KILN_UCHAR, 0);
    const kiln_mat turned = kiln_mat_wrap((char *)block.data + ROWS * block.step, COLS, ROWS, 3, KILN_UCHAR, 0);
    assert_ok(kiln_set_uchar(kiln_scalar_of(1, 2, 3, 0), image, NULL));
    assert_ok(kiln_set_uchar(kiln_scalar_all(8), kiln_mat_roi(image, 0, 0, 1, 1), NULL));
    assert_ok(kiln_flip_both_uchar(image, image, NULL));
    assert_ok(kiln_reorder_uchar(image, (const int[]){2, 1, 0}, 3, image, NULL));
    assert_ok(kiln_add_scalar_uchar(image, kiln_scalar_of(-2, 0, 2, 0), image, NULL));
    assert_ok(kiln_transpose_uchar(image, turned, NULL));
    assert_ok(kiln_bit_xor_scalar_masked_uchar(turned, kiln_scalar_of(16, 32, 64, 0), turned, turned, NULL));
    assert_ok(kiln_transpose_uchar(turned, image, NULL));

    const int64_t pairs = (int64_t)ROWS * COLS / 2;
    const kiln_mat narrow = kiln_mat_wrap(image.data, pairs, 2, 3, KILN_UCHAR, 0);
    const kiln_mat flipped = kiln_mat_wrap(turned.data, pairs, 2, 3, KILN_UCHAR, 0);
    assert_ok(kiln_flip_vertical_uchar(narrow, flipped, NULL));
    assert_ok(kiln_rotate_cw_uchar(flipped, kiln_mat_wrap(image.data, 2, pairs, 3, KILN_UCHAR, 0), NULL));
    expect_stripes(image, (const uint8_t[]){17, 34, 67}, (const uint8_t[]){22, 40, 74});
    assert_ok(kiln_mat_free(&block));
}

static reduce_args reduce_outside_the_arena(const char *name, kiln_type to, kiln_mat src)
{
    const reduce_op *op = find_reduction(name, src.type, to);
    reduce_args args = {.src[0] = src, .workspace = dirty_workspace(op->workspace_size ? op->workspace_size(src) : 0)};
    arena_reset();
    arena_results(op, &args, true);
    arena_upload();
    assert_ok(op->run(&args));
    for (size_t i = 0; i < COUNT(args.dst) && args.dst[i].channels; i++)
        mirror_adopt(args.dst[i]);
    return args;
}

static void reductions_of_more_than_four_billion_elements(void **state)
{
    (void)state;
    enum { ROWS = 65536, COLS = 65537 };
    kiln_mat ones = allocate_or_skip(ROWS, COLS);
    assert_ok(kiln_set_uchar(kiln_scalar_all(1), ones, NULL));
    assert_values(reduce_outside_the_arena("sum", KILN_UCHAR, ones).dst[0], VALUES(4295032832));
    assert_ok(kiln_set_uchar(kiln_scalar_all(2), kiln_mat_roi(ones, COLS - 3, ROWS - 1, 2, 1), NULL));
    assert_elements(reduce_outside_the_arena("min_max_loc", KILN_UCHAR, ones).dst[3], VALUES(COLS - 3, ROWS - 1));
    assert_values(kiln_mat_roi(reduce_outside_the_arena("histogram", KILN_UCHAR, ones).dst[0], 0, 0, 3, 1),
                  VALUES(0, 4295032830, 2));
    assert_values(kiln_mat_roi(reduce_outside_the_arena("row_sum", KILN_INT, ones).dst[0], 0, ROWS - 2, 1, 2),
                  VALUES(COLS, COLS + 2));
    assert_values(kiln_mat_roi(reduce_outside_the_arena("col_sum", KILN_INT, ones).dst[0], COLS - 2, 0, 2, 1),
                  VALUES(ROWS + 1, ROWS));
    const kiln_mat narrow = kiln_mat_wrap(ones.data, (int64_t)ROWS * COLS / 4, 4, 1, KILN_UCHAR, 0);
    assert_values(reduce_outside_the_arena("col_sum", KILN_INT, narrow).dst[0],
                  VALUES(1073758208, 1073758209, 1073758209, 1073758208));
    assert_ok(kiln_mat_free(&ones));
}

/* The entries wrap, as the product of their place does. */
static void an_integral_of_more_than_four_billion_elements(void **state)
{
    (void)state;
    enum { ROWS = 65536, COLS = 65537 };
    static uint32_t row[COLS + 1];
    const reduce_op *op = find_reduction("integral", KILN_UCHAR, KILN_INT);
    kiln_mat block = allocate_or_skip(5 * (int64_t)(ROWS + 1), COLS + 1);
    const kiln_mat sums = kiln_mat_wrap(block.data, ROWS + 1, COLS + 1, 1, KILN_INT, 0);
    const kiln_mat ones = kiln_mat_roi(block, 0, 4 * (int64_t)(ROWS + 1), COLS, ROWS);
    assert_ok(kiln_set_uchar(kiln_scalar_all(1), ones, NULL));
    assert_ok(op->run(
        &(reduce_args){.src[0] = ones, .dst[0] = sums, .workspace = dirty_workspace(op->workspace_size(ones))}));
    for (int64_t y = ROWS; y >= 0; y -= 4093) {
        assert_ok(kiln_download(kiln_mat_roi(sums, 0, y, COLS + 1, 1), kiln_mat_wrap(row, 1, COLS + 1, 1, KILN_INT, 0),
                                NULL));
        assert_ok(kiln_synchronize(NULL));
        for (int64_t x = 0; x <= COLS; x++)
            assert_int_equal(row[x], (uint32_t)(x * y));
    }
    assert_ok(kiln_mat_free(&block));
}

/* The queries are zeros, and so are two train rows but for their last elements. The longer rows make over 2^32. */
static void ten_million_train_rows(void **state)
{
    (void)state;
    enum { ROWS = 10000000, NEAREST = ROWS - 2, SECOND = 4200000 };
    const match_op *const ops[] = {knn(METRIC_hamming, KILN_UCHAR), knn(METRIC_l2, KILN_UCHAR),
                                   knn(METRIC_l1, KILN_FLOAT), knn(METRIC_l2, KILN_FLOAT)};
    for (size_t n = 0; n < 2 * COUNT(ops); n++) {
        const match_op *op = ops[n / 2];
        const int length = n % 2 ? 432 : 32;
        kiln_mat block = allocate_or_skip(ROWS, length * (int64_t)size_of(op->type));
        const kiln_mat train = kiln_mat_wrap(block.data, ROWS, length, 1, op->type, 0);
        const kiln_mat parts[] = {train, kiln_mat_roi(train, 0, NEAREST, length, 1),
                                  kiln_mat_roi(train, 0, SECOND, length - 1, 1)};
        for (size_t i = 0; i < COUNT(parts); i++)
            assert_ok(find_op("set", op->type)->run(&(op_args){.dst[0] = parts[i], .scalar = kiln_scalar_all(i == 0)}));
        match_case c;
        arena_match(&c, op, (match_shape){5, 0, length, 2, SPREAD, true});
        c.trains[0] = train;
        c.args.workspace = dirty_workspace(op->workspace_size(&c.args));
        mirror_fill(c.args.query, 0);
        arena_upload();
        assert_ok(op->run(&c.args));
        for (int x = 0; x < 2; x++) {
            mirror_fill(kiln_mat_roi(c.args.index, x, 0, 1, 5), x ? SECOND : NEAREST);
            mirror_fill(kiln_mat_roi(c.args.distance, x, 0, 1, 5), x);
        }
        arena_verify(op->name);
        assert_ok(kiln_mat_free(&block));
    }
}

/* Every row is one bit from zeros, but the last. */
static void distances_of_more_than_four_billion_elements(void **state)
{
    (void)state;
    enum { ROWS = 10000000, LENGTH = 432 };
    kiln_mat block = allocate_or_skip(ROWS, 2 * LENGTH + 4);
    const kiln_mat a = kiln_mat_roi(block, 4, 0, LENGTH, ROWS), b = kiln_mat_roi(block, 4 + LENGTH, 0, LENGTH, ROWS);
    const kiln_mat distance = kiln_mat_wrap(block.data, ROWS, 1, 1, KILN_FLOAT, block.step);
    assert_ok(kiln_set_uchar(kiln_scalar_all(0), block, NULL));
    assert_ok(kiln_set_uchar(kiln_scalar_all(4), kiln_mat_roi(b, LENGTH - 1, 0, 1, ROWS - 1), NULL));
    const match_args args = {.query = a, .trains = &b, .distance = distance};
    assert_ok(find_match_op(USE_distance, METRIC_hamming, KILN_UCHAR)->run(&args));
    assert_values(reduce_outside_the_arena("sum", KILN_FLOAT, distance).dst[0], VALUES(ROWS - 1));
    assert_ok(kiln_mat_free(&block));
}
#define GPU_ONLY                                                                                                    \
    , cmocka_unit_test(more_than_four_billion_elements),                                                            \
        cmocka_unit_test(reductions_of_more_than_four_billion_elements),                                            \
        cmocka_unit_test(an_integral_of_more_than_four_billion_elements), cmocka_unit_test(ten_million_train_rows), \
        cmocka_unit_test(distances_of_more_than_four_billion_elements)
#else
#define GPU_ONLY
#endif

TEST_GROUP(cmocka_unit_test(more_rows_or_columns_than_a_grid_has), cmocka_unit_test(a_step_of_two_gigabytes),
           cmocka_unit_test(searches_with_a_step_of_two_gigabytes),
           cmocka_unit_test(reductions_with_a_step_of_two_gigabytes) GPU_ONLY)
