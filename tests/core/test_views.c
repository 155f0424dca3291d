/* Making views, views that share a parent, and picking a launcher by a view's type. */
#include "arena.h"

KILN_DISPATCH(bit_not, uchar, float)
KILN_DISPATCH(set, uchar, schar, ushort, short, int, float, double)

static void wrap_and_roi(void **state)
{
    (void)state;
    static float parent[10][20][3];
    const kiln_mat whole = kiln_mat_wrap(parent, 10, 20, 3, KILN_FLOAT, 0);
    assert_int_equal(whole.step, sizeof parent[0]);
    const kiln_mat part = kiln_mat_roi(kiln_mat_roi(whole, 1, 2, 19, 8), 3, 1, 5, 6);
    assert_ptr_equal(part.data, parent[3][4]);
    assert_true(part.step == whole.step && part.rows == 6 && part.cols == 5);
    assert_true(part.channels == 3 && part.type == KILN_FLOAT);
    assert_int_equal(kiln_mat_roi(whole, 20, 10, 0, 0).rows, 0);
    assert_null(kiln_mat_roi(kiln_mat_wrap(NULL, 4, 4, 1, KILN_INT, 0), 1, 1, 2, 2).data);
}

static void images_of_a_batch(void **state)
{
    (void)state;
    static short images[3][4][5];
    const kiln_batch batch = kiln_batch_of(kiln_mat_wrap(images, 2, 5, 1, KILN_SHORT, 0), 3, sizeof images[0]);
    const kiln_mat last = kiln_batch_at(batch, 2);
    assert_ptr_equal(last.data, images[2]);
    assert_true(last.rows == 2 && last.cols == 5 && last.step == sizeof images[0][0]);
    assert_refused(kiln_set(kiln_scalar_all(0), kiln_batch_at(batch, 3), NULL), KILN_ARG_DST, KILN_BAD_SHAPE);
    assert_refused(kiln_set(kiln_scalar_all(0), kiln_batch_at(batch, -1), NULL), KILN_ARG_DST, KILN_BAD_SHAPE);
}

static void type_numbers_and_sizes(void **state)
{
    (void)state;
    const kiln_type types[] = {KILN_UCHAR, KILN_SCHAR,  KILN_USHORT, KILN_SHORT,    KILN_INT,
                               KILN_FLOAT, KILN_DOUBLE, KILN_HALF,   KILN_BFLOAT16, KILN_BOOL};
    const size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 2, 2, 1};
    for (size_t i = 0; i < COUNT(types); i++) {
        assert_int_equal(types[i], i);
        assert_int_equal(kiln_type_size(types[i]), sizes[i]);
    }
    assert_int_equal(kiln_type_size((kiln_type)10), 0);
}

static bool rectangles_meet(int dx, int dy, int width, int height)
{
    return dx > -width && dx < width && dy > -height && dy < height;
}

/* A view against its copy at every other place in one parent: refused exactly when they share a pixel. */
static void overlap_is_exact_within_a_parent(void **state)
{
    (void)state;
    enum { SIDE = 4, COLS = 13, ROWS = 12 };
    static const char *const names[] = {"copy", "transpose"};
    for (int n = 0; n < 2 * (COLS - SIDE + 1) * (ROWS - SIDE + 1); n++) {
        const op_entry *op = find_op(names[n % 2], KILN_SHORT);
        const int x = n / 2 % (COLS - SIDE + 1), y = n / 2 / (COLS - SIDE + 1);
        arena_reset();
        const kiln_mat parent = arena_view(ROWS, COLS, 3, KILN_SHORT, 1, 0);
        const op_args args = {.src[0] = kiln_mat_roi(parent, SIDE, SIDE, SIDE, SIDE),
                              .dst[0] = kiln_mat_roi(parent, x, y, SIDE, SIDE)};
        if (rectangles_meet(x - SIDE, y - SIDE, SIDE, SIDE) && args.src[0].data != args.dst[0].data) {
            arena_upload();
            assert_refused(op->run(&args), KILN_ARG_SRC, KILN_OVERLAP);
            arena_verify("an overlap");
        } else {
            expect_reference(op, &args);
        }
    }
}

static void one_shared_byte_is_an_overlap(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat line = arena_view(1, 40, 1, KILN_UCHAR, 0, 0), first = kiln_mat_roi(line, 0, 0, 20, 1);
    arena_upload();
    assert_refused(kiln_copy_uchar(first, kiln_mat_roi(line, 19, 0, 20, 1), NULL), KILN_ARG_SRC, KILN_OVERLAP);
    assert_refused(kiln_copy_uchar(kiln_mat_roi(line, 19, 0, 20, 1), first, NULL), KILN_ARG_SRC, KILN_OVERLAP);
    arena_verify("an overlap");
    expect_reference(find_op("copy", KILN_UCHAR),
                     &(op_args){.src[0] = first, .dst[0] = kiln_mat_roi(line, 20, 0, 20, 1)});
}

static void left_half_into_right_half(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat parent = arena_view(9, 202, 3, KILN_UCHAR, 0, 0);
    const op_args args = {.src[0] = kiln_mat_roi(parent, 0, 0, 101, 9), .dst[0] = kiln_mat_roi(parent, 101, 0, 101, 9)};
    expect_reference(find_op("copy", KILN_UCHAR), &args);
}

static void planes_of_one_buffer(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat parent = arena_view(15, 37, 1, KILN_UCHAR, 0, 0);
    const op_args args = {.src[0] = kiln_mat_roi(parent, 0, 0, 37, 5),
                          .dst[0] = kiln_mat_roi(parent, 0, 5, 37, 5),
                          .src[1] = kiln_mat_roi(parent, 0, 10, 37, 5)};
    expect_reference(find_op("bit_xor", KILN_UCHAR), &args);
}

static void sources_may_overlap_each_other(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat parent = arena_view(4, 200, 1, KILN_INT, 0, 0);
    const op_args args = {.src[0] = kiln_mat_roi(parent, 0, 0, 199, 4),
                          .src[1] = kiln_mat_roi(parent, 1, 0, 199, 4),
                          .dst[0] = arena_view(4, 199, 1, KILN_UCHAR, 0, 0)};
    expect_reference(find_op("cmp_lt", KILN_INT), &args);
}

static void dispatch_picks_by_type(void **state)
{
    (void)state;
    for (kiln_type type = 0; (int)type < NUMERIC_TYPES; type++) {
        const op_traits *invert = &find_op("bit_not", type)->traits;
        const op_args args = arena_operands(invert, 3, 40, 2, true);
        arena_upload();
        assert_ok(kiln_set(kiln_scalar_all(7), args.src[0], NULL));
        mirror_fill(args.src[0], 7);
        if (type == KILN_UCHAR || type == KILN_FLOAT) {
            assert_ok(kiln_bit_not(args.src[0], args.dst[0], NULL));
            mirror_apply(invert, &args);
        } else {
            assert_refused(kiln_bit_not(args.src[0], args.dst[0], NULL), KILN_ARG_SRC, KILN_BAD_TYPE);
        }
        arena_verify("dispatch");
    }
    const kiln_mat half = kiln_mat_wrap(NULL, 0, 0, 1, KILN_HALF, 0);
    assert_refused(kiln_set(kiln_scalar_all(0), half, NULL), KILN_ARG_DST, KILN_BAD_TYPE);
}

static void rois_out_of_range(void **state)
{
    (void)state;
    static const int64_t rectangles[][4] = {
        {-1, 0, 2, 2}, {0, -1, 2, 2}, {0, 0, -1, 2},        {0, 0, 2, -1},        {9, 0, 2, 2},        {0, 5, 2, 2},
        {11, 0, 0, 0}, {0, 7, 0, 0},  {1, 0, INT64_MAX, 1}, {INT64_MAX, 0, 1, 1}, {INT64_MIN, 0, 1, 1}};
    arena_reset();
    const kiln_mat parent = arena_view(6, 10, 1, KILN_UCHAR, 0, 0);
    for (size_t i = 0; i < COUNT(rectangles); i++) {
        const int64_t *r = rectangles[i];
        const kiln_mat roi = kiln_mat_roi(parent, r[0], r[1], r[2], r[3]);
        assert_refused(kiln_copy_uchar(roi, roi, NULL), KILN_ARG_SRC, KILN_BAD_SHAPE);
        assert_refused(kiln_set_uchar(kiln_scalar_all(0), kiln_mat_roi(roi, 0, 0, 0, 0), NULL), KILN_ARG_DST,
                       KILN_BAD_SHAPE);
    }
}

TEST_GROUP(cmocka_unit_test(wrap_and_roi), cmocka_unit_test(images_of_a_batch),
           cmocka_unit_test(type_numbers_and_sizes), cmocka_unit_test(overlap_is_exact_within_a_parent),
           cmocka_unit_test(one_shared_byte_is_an_overlap), cmocka_unit_test(left_half_into_right_half),
           cmocka_unit_test(planes_of_one_buffer), cmocka_unit_test(sources_may_overlap_each_other),
           cmocka_unit_test(dispatch_picks_by_type), cmocka_unit_test(rois_out_of_range))
