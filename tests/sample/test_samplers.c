/* Sampled sources of a user's function give what remap gives, and are checked like any source. */
#include "images.h"
#include "sample_stamps.h"

static kiln_mat random_map(int64_t rows, int64_t cols, int64_t side)
{
    const kiln_mat map = scattered_view(rows, cols, 2, KILN_FLOAT);
    mirror_scatter(map, 0, side);
    mirror_scatter(map, 1, side);
    return map;
}

/* Makes the mirror expect `dst` to equal `peer`, as that is on the device. */
static void expect_equal(kiln_mat dst, kiln_mat peer)
{
    assert_ok(kiln_download(peer, mirror_of(dst), NULL));
    mirror_adopt(peer);
}

static void bytes_equal_remap(void **state)
{
    (void)state;
    for (int n = 0; n < 30; n++) {
        const int64_t rows = 1 + any_size(4), cols = 1 + any_size(9), side = 1 + any_size(6);
        const kiln_border border = random_border(KILN_UCHAR, 3);
        arena_reset();
        const kiln_mat src = scattered_view(side, side + 1, 3, KILN_UCHAR), map = random_map(rows, cols, side);
        const kiln_mat dst = scattered_view(rows, cols, 3, KILN_UCHAR),
                       peer = scattered_view(rows, cols, 3, KILN_UCHAR);
        arena_upload();
        assert_ok(read_bgr(src, map, border, dst, NULL));
        assert_ok(kiln_remap_linear_uchar(src, map, kiln_mat_none(), border, peer, NULL));
        expect_equal(dst, peer);
        arena_verify("a sampled source");
    }
}

static void two_sources_in_a_batch(void **state)
{
    (void)state;
    for (int n = 0; n < 10; n++) {
        const kiln_border border = random_border(KILN_SHORT, 2);
        arena_reset();
        const kiln_batch depth = scattered_batch(3, 9, 11, 1, KILN_FLOAT),
                         flow = scattered_batch(3, 12, 7, 2, KILN_SHORT);
        const kiln_batch linear = scattered_batch(3, 5, 70, 1, KILN_FLOAT),
                         nearest = scattered_batch(3, 5, 70, 2, KILN_SHORT);
        const kiln_mat map = random_map(5, 70, 10), reals = scattered_view(5, 70, 1, KILN_FLOAT);
        const kiln_mat shorts = scattered_view(5, 70, 2, KILN_SHORT);
        for (int i = 0; i < 3; i++)
            mirror_scramble(kiln_batch_at(depth, i));
        arena_upload();
        assert_ok(read_floats(kiln_batch_of(map, 3, 0), depth, flow, border, linear, nearest, NULL));
        for (int i = 0; i < 3; i++) {
            assert_ok(kiln_remap_linear_float(kiln_batch_at(depth, i), map, kiln_mat_none(), border, reals, NULL));
            assert_ok(kiln_remap_nearest_short(kiln_batch_at(flow, i), map, kiln_mat_none(), border, shorts, NULL));
            expect_equal(kiln_batch_at(linear, i), reals);
            expect_equal(kiln_batch_at(nearest, i), shorts);
        }
        arena_verify("two sampled sources");
    }
}

static void size_place_parameters_and_mask(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat src = ARENA_ROW(KILN_UCHAR, 1, 1, 2, 3), dst = ARENA_ROW(KILN_UCHAR, 1, 0, 0, 0, 0, 0);
    const kiln_mat mask = ARENA_ROW(KILN_UCHAR, 1, 1, 1, 0, 1, 1);
    arena_upload();
    assert_ok(mirror_gray(src, 1, kiln_border_value(kiln_scalar_all(9)), dst, mask, NULL));
    expect_bytes(dst, (const uint8_t[]){9, 3, 0, 1, 9});
}

static void refusals(void **state)
{
    const kiln_border border = kiln_border_of(KILN_BORDER_WRAP);
    (void)state;
    arena_reset();
    const kiln_mat src = scattered_view(4, 6, 3, KILN_UCHAR), map = random_map(4, 6, 5),
                   dst = scattered_view(4, 6, 3, KILN_UCHAR);
    const kiln_mat shorts = scattered_view(4, 6, 3, KILN_SHORT), gray = scattered_view(4, 6, 1, KILN_UCHAR);
    arena_upload();
    assert_refused(read_bgr(shorts, map, border, dst, NULL), KILN_ARG_SRC, KILN_BAD_TYPE);
    assert_refused(read_bgr(gray, map, border, dst, NULL), KILN_ARG_SRC, KILN_CHANNEL_MISMATCH);
    assert_refused(read_bgr(dst, map, border, dst, NULL), KILN_ARG_SRC, KILN_OVERLAP);
    assert_refused(read_bgr(kiln_mat_roi(src, 0, 0, 0, 4), map, border, dst, NULL), KILN_ARG_SRC, KILN_EMPTY);
    assert_refused(read_bgr(src, kiln_mat_roi(map, 0, 0, 5, 4), border, dst, NULL), KILN_ARG_SRC2, KILN_SIZE_MISMATCH);
    assert_refused(read_bgr(src, map, kiln_border_of((kiln_border_mode)5), dst, NULL), KILN_ARG_BORDER, KILN_BAD_VALUE);
    if (ON_GPU)
        assert_refused(read_bgr(mirror_of(src), map, border, dst, NULL), KILN_ARG_SRC, KILN_UNREACHABLE);
    arena_verify("refused calls");
}

TEST_GROUP(cmocka_unit_test(bytes_equal_remap), cmocka_unit_test(two_sources_in_a_batch),
           cmocka_unit_test(size_place_parameters_and_mask), cmocka_unit_test(refusals))
