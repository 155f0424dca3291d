/* bounding_box and find_nonzero. */
#include "arena.h"
#include "locating_stamps.h"

typedef struct {
    kiln_status (*run)(kiln_mat, kiln_mat, kiln_mat, kiln_workspace, kiln_stream);
    size_t (*workspace_size)(kiln_mat);
    kiln_type type;
} finder;

#define ROW(op, type) {kiln_##op##_##type, kiln_##op##_##type##_workspace_size, KILN_IMPL_TYPE_##type},
static const finder finders[] = {FIND_STAMPS(ROW)};

/* Leaves about one in `rarity` of the elements inside a random rectangle as they are, and makes the others 0 or -0. */
static void thin_out(kiln_mat view, int rarity)
{
    const int left = random_below((int)view.cols + 1) / 2,
              right = (int)view.cols - random_below((int)view.cols + 1) / 2;
    for (int64_t n = 0; n < view.rows * view.cols; n++)
        if (rarity > 1 && (n % view.cols < left || n % view.cols >= right || random_below(rarity) > 0))
            mirror_set(view, n / view.cols, n % view.cols, n % 2 ? 0.0 : -0.0);
}

static kiln_mat sparse_view(int64_t rows, int64_t cols, kiln_type type, int rarity)
{
    const kiln_mat view =
        random_below(3) && rows < 100000 ? scattered_view(rows, cols, 1, type) : arena_view(rows, cols, 1, type, 0, 0);
    thin_out(view, rarity);
    return view;
}

static void mirror_bounds(kiln_mat mask, kiln_mat boxes, kiln_mat counts, int image)
{
    int64_t low[2] = {INT64_MAX, INT64_MAX}, high[2] = {0, 0}, count = 0;
    for (int64_t n = 0; n < mask.rows * mask.cols; n++) {
        const int64_t at[2] = {n % mask.cols, n / mask.cols};
        for (int axis = 0; axis < 2 && mirror_value(mask, at[1], at[0]) != 0; axis++) {
            low[axis] = at[axis] < low[axis] ? at[axis] : low[axis];
            high[axis] = at[axis] > high[axis] ? at[axis] : high[axis];
            count += axis;
        }
    }
    for (int c = 0; c < 4; c++) {
        const int64_t value = c < 2 ? low[c] : high[c - 2] - low[c - 2] + 1;
        mirror_put(boxes, image, 0, c, nearest_element(count ? (double)value : 0, KILN_INT));
    }
    mirror_set(counts, image, 0, (double)count);
}

static void boxes(void **state)
{
    (void)state;
    for (int n = 0; n < 120; n++) {
        arena_reset();
        const kiln_mat mask = sparse_view(any_size(n % 10 ? 6 : 9), any_size(10), KILN_UCHAR, 1 << n % 4 * 4);
        const kiln_mat box = scattered_view(1, 1, 4, KILN_INT), count = scattered_view(1, 1, 1, KILN_DOUBLE);
        const kiln_workspace workspace = dirty_workspace(kiln_bounding_box_uchar_workspace_size(mask));
        arena_upload();
        assert_ok(kiln_bounding_box_uchar(mask, box, count, workspace, NULL));
        mirror_bounds(mask, box, count, 0);
        arena_verify("bounding_box");
    }
}

static void a_box_for_each_image(void **state)
{
    (void)state;
    enum { IMAGES = 9 };
    arena_reset();
    const kiln_batch masks = scattered_batch(IMAGES, 20, 90, 1, KILN_UCHAR);
    const kiln_mat box = scattered_view(IMAGES, 1, 4, KILN_INT), count = scattered_view(IMAGES, 1, 1, KILN_DOUBLE);
    const kiln_workspace workspace = dirty_workspace(kiln_bounding_box_batched_uchar_workspace_size(masks));
    for (int i = 0; i < IMAGES; i++)
        thin_out(kiln_batch_at(masks, i), 1 << 2 * i);
    arena_upload();
    assert_ok(kiln_bounding_box_batched_uchar(masks, box, count, workspace, NULL));
    for (int i = 0; i < IMAGES; i++)
        mirror_bounds(kiln_batch_at(masks, i), box, count, i);
    arena_verify("bounding_box");
}

/* The list's rows past the count stay as they were. */
static void expect_places(const finder *op, int64_t rows, int64_t cols, int rarity, int64_t capacity)
{
    arena_reset();
    const kiln_mat src = sparse_view(rows, cols, op->type, rarity);
    const kiln_mat places = scattered_view(capacity, 2, 1, KILN_INT), count = scattered_view(1, 1, 1, KILN_INT);
    const kiln_workspace workspace = dirty_workspace(op->workspace_size(src));
    arena_upload();
    assert_ok(op->run(src, places, count, workspace, NULL));
    int64_t found = 0;
    for (int64_t n = 0; n < rows * cols; n++) {
        const int64_t x = n % cols, y = n / cols;
        if (mirror_value(src, y, x) == 0 || found++ >= capacity)
            continue;
        mirror_set(places, found - 1, 0, (double)x);
        mirror_set(places, found - 1, 1, (double)y);
    }
    mirror_set(count, 0, 0, (double)found);
    arena_verify("find_nonzero");
}

static void lists(void **state)
{
    (void)state;
    for (size_t n = 0; n < 30 * COUNT(finders); n++) {
        const int64_t rows = any_size(n % 7 ? 5 : 8), cols = any_size(9);
        expect_places(&finders[n / 30], rows, cols, 1 << n % 4 * 3, n % 3 ? rows * cols : any_size(10));
    }
    expect_places(&finders[0], 3000, 1, 2, 3000);
    expect_places(&finders[0], 1, 70000, 1, 70000);
}

/* A column has a vector for each element, so this one has more than the most blocks take in a round. */
static void a_list_from_long_spans(void **state)
{
    (void)state;
    if (!ON_GPU)
        skip();
    expect_places(&finders[0], 2200000, 1, 50, 30000);
}

static void refusals(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat mask = scattered_view(4, 9, 1, KILN_UCHAR), pair = scattered_view(4, 9, 2, KILN_UCHAR),
                   box = scattered_view(1, 1, 4, KILN_INT), total = scattered_view(1, 1, 1, KILN_DOUBLE),
                   places = scattered_view(5, 2, 1, KILN_INT), count = scattered_view(1, 1, 1, KILN_INT),
                   corner = kiln_mat_roi(places, 0, 0, 1, 1);
    const size_t size = kiln_find_nonzero_uchar_workspace_size(mask);
    const kiln_workspace ample = dirty_workspace(1 << 20), small = {ample.data, size - 1};
    arena_upload();
    assert_refused(kiln_bounding_box_uchar(pair, box, total, ample, NULL), KILN_ARG_SRC, KILN_TOO_MANY_CHANNELS);
    assert_refused(kiln_bounding_box_uchar(mask, count, total, ample, NULL), KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_bounding_box_uchar(mask, box, count, ample, NULL), KILN_ARG_DST2, KILN_BAD_TYPE);
    assert_refused(kiln_find_nonzero_uchar(pair, places, count, ample, NULL), KILN_ARG_SRC, KILN_TOO_MANY_CHANNELS);
    assert_refused(kiln_find_nonzero_uchar(mask, corner, count, ample, NULL), KILN_ARG_DST, KILN_SIZE_MISMATCH);
    assert_refused(kiln_find_nonzero_uchar(mask, places, total, ample, NULL), KILN_ARG_DST2, KILN_BAD_TYPE);
    assert_refused(kiln_find_nonzero_uchar(mask, places, corner, ample, NULL), KILN_ARG_DST2, KILN_OVERLAP);
    assert_refused(kiln_find_nonzero_uchar(mask, places, count, small, NULL), KILN_ARG_WORKSPACE, KILN_TOO_SMALL);
    assert_int_equal(kiln_find_nonzero_uchar_workspace_size(kiln_mat_wrap(NULL, 1 << 16, 1 << 15, 1, KILN_UCHAR, 0)),
                     0);
    arena_verify("refusals");
}

TEST_GROUP(cmocka_unit_test(boxes), cmocka_unit_test(a_box_for_each_image), cmocka_unit_test(lists),
           cmocka_unit_test(a_list_from_long_spans), cmocka_unit_test(refusals))
