/* <kiln/memory.h>. */
#include "arena.h"

static void round_trip_through_views(void **state)
{
    (void)state;
    int16_t in[5][7][2], out[5][7][2] = {0};
    for (int n = 0; n < 70; n++)
        in[n / 14][n / 2 % 7][n % 2] = (int16_t)(n + 1);
    kiln_mat device = {0};
    assert_ok(kiln_mat_alloc(&device, 3, 4, 2, KILN_SHORT));
    assert_true(device.rows == 3 && device.cols == 4 && device.channels == 2 && device.step == 16);
    assert_ok(kiln_upload(kiln_mat_roi(kiln_mat_wrap(in, 5, 7, 2, KILN_SHORT, 0), 1, 1, 4, 3), device, NULL));
    assert_ok(kiln_download(device, kiln_mat_roi(kiln_mat_wrap(out, 5, 7, 2, KILN_SHORT, 0), 1, 1, 4, 3), NULL));
    assert_ok(kiln_synchronize(NULL));
    for (int n = 0; n < 70; n++) {
        const int y = n / 14, x = n / 2 % 7;
        assert_int_equal(out[y][x][n % 2], y >= 1 && y <= 3 && x >= 1 && x <= 4 ? n + 1 : 0);
    }
    assert_ok(kiln_mat_free(&device));
    assert_null(device.data);
    assert_ok(kiln_mat_free(&device));
}

static void empty_matrices(void **state)
{
    (void)state;
    kiln_mat m = {.rows = 42};
    assert_ok(kiln_mat_alloc(&m, 0, 9, 1, KILN_HALF));
    assert_true(m.data == NULL && m.rows == 0 && m.cols == 9);
    assert_ok(kiln_upload(m, m, NULL));
    assert_ok(kiln_mat_free(&m));
}

static void bad_requests(void **state)
{
    (void)state;
    kiln_mat m = {.rows = 42};
    assert_refused(kiln_mat_alloc(&m, -1, 1, 1, KILN_INT), KILN_ARG_DST, KILN_BAD_SHAPE);
    assert_refused(kiln_mat_alloc(&m, 1, 1, 0, KILN_INT), KILN_ARG_DST, KILN_BAD_CHANNELS);
    assert_refused(kiln_mat_alloc(&m, 1, 1, 1, (kiln_type)10), KILN_ARG_DST, KILN_BAD_TYPE);
    assert_refused(kiln_mat_alloc(&m, INT64_MAX, 2, 1, KILN_INT), KILN_ARG_DST, KILN_TOO_LARGE);
    assert_refused(kiln_mat_alloc(&m, 1 << 25, 1 << 25, 1, KILN_INT), KILN_ARG_DST, KILN_NO_MEMORY);
    assert_refused(kiln_mat_alloc(NULL, 1, 1, 1, KILN_INT), KILN_ARG_DST, KILN_NULL_DATA);
    assert_refused(kiln_mat_free(NULL), KILN_ARG_DST, KILN_NULL_DATA);
    assert_int_equal(m.rows, 42);
    assert_ok(kiln_mat_free(&m));

    int32_t host[6] = {0};
    arena_reset();
    const kiln_mat device = arena_view(2, 3, 1, KILN_INT, 0, 0);
    arena_upload();
    assert_refused(kiln_upload(kiln_mat_wrap(host, 3, 2, 1, KILN_INT, 0), device, NULL), KILN_ARG_DST,
                   KILN_SIZE_MISMATCH);
    assert_refused(kiln_upload(kiln_mat_wrap(host, 2, 3, 1, KILN_FLOAT, 0), device, NULL), KILN_ARG_DST, KILN_BAD_TYPE);
    assert_refused(kiln_upload(kiln_mat_wrap(host, 2, 3, 1, KILN_INT, 8), device, NULL), KILN_ARG_SRC, KILN_SHORT_STEP);
    arena_verify("a refused upload");
}

TEST_GROUP(cmocka_unit_test(round_trip_through_views), cmocka_unit_test(empty_matrices), cmocka_unit_test(bad_requests))
