/* Warps and remaps, against values worked out on paper and a reference in double. */
#include "images.h"
#include "sample_stamps.h"

typedef kiln_status warp_fn(kiln_mat src, kiln_transform transform, kiln_border border, kiln_mat dst,
                            kiln_stream stream);
typedef kiln_status remap_fn(kiln_mat src, kiln_mat x, kiln_mat y, kiln_border border, kiln_mat dst,
                             kiln_stream stream);

/* By log2 of the taps, and then by type. */
#define NAME(op, type) [KILN_IMPL_TYPE_##type] = kiln_##op##_##type,
#define EACH_OF(X, op)      \
    {                       \
        EACH_STORAGE(X, op) \
    }                       \
    ,
#define SOME_OF(X, op)      \
    {                       \
        SOME_STORAGE(X, op) \
    }                       \
    ,
static warp_fn *const affines[3][STORAGE_TYPES] = {EACH_TAPS(EACH_OF, NAME, warp_affine)};
static warp_fn *const perspectives[3][STORAGE_TYPES] = {EACH_TAPS(SOME_OF, NAME, warp_perspective)};
static remap_fn *const remaps[3][STORAGE_TYPES] = {EACH_TAPS(SOME_OF, NAME, remap)};
static const kiln_type some_types[] = {KILN_UCHAR, KILN_SHORT, KILN_FLOAT, KILN_DOUBLE};

/* Linear bytes have weights of 16 bits. `drift` is the error of a position, in pixels. */
static void expect_sample(const kiln_mat *src, const kiln_mat *dst, int64_t y, int64_t x, kiln_point at, int taps,
                          const kiln_border *border, double drift)
{
    const bool on_a_tie = fabs(at.x - floor(at.x) - 0.5) < drift || fabs(at.y - floor(at.y) - 0.5) < drift;
    const double arithmetic = src->type == KILN_UCHAR ? 0.03 : working_error(src->type, 16);
    for (int c = 0; c < src->channels && !(taps == 1 && on_a_tie); c++)
        expect_near(dst, y, x, c, sample_exactly(src, at.x, at.y, c, taps, border),
                    taps == 1 ? 0 : arithmetic + 4 * drift * image_scale(src->type));
}

/* `back` takes the destination to the source. */
static void expect_warped(kiln_mat source, kiln_mat destination, const kiln_transform *back, int taps,
                          const kiln_border *border)
{
    const kiln_mat src = mirror_of(source), dst = mirror_of(destination);
    for (int64_t n = 0; n < dst.rows * dst.cols; n++) {
        const int64_t x = n % dst.cols, y = n / dst.cols;
        const kiln_point at = kiln_transform_point(*back, (double)x, (double)y);
        const double size = 100 + fabs(at.x) + fabs(at.y), bent = back->m[2][0] != 0 ? size : 1;
        expect_sample(&src, &dst, y, x, at, taps, border, 1e-13 * size * bent);
    }
}

/* Any angle, and scales on both sides of the largest that is staged. The horizon may cross the destination. */
static kiln_transform random_transform(kiln_mat src, kiln_mat dst, bool perspective)
{
    const double scale = random_below(4) ? 0.5 + random_unit() : exp(6 * random_unit() - 3);
    const double degrees = random_below(3) ? 360 * random_unit() : 90 * random_below(4),
                 bend = random_below(4) ? 0.003 : 0.05;
    kiln_transform middle = kiln_transform_rotation(0, 0, degrees, scale);
    middle.m[2][0] = perspective ? bend * (random_unit() - 0.5) : 0;
    middle.m[2][1] = perspective ? bend * (random_unit() - 0.5) : 0;
    return kiln_transform_compose(
        kiln_transform_compose(kiln_transform_affine(1, 0, -0.5 * (double)dst.cols, 0, 1, -0.5 * (double)dst.rows),
                               middle),
        kiln_transform_affine(1, 0, random_unit() * (double)src.cols, 0, 1, random_unit() * (double)src.rows));
}

static void try_warp(int log_taps, kiln_type type, int channels, bool perspective, int64_t side)
{
    arena_reset();
    const kiln_mat src = random_image(1 + random_below((int)side), 1 + random_below((int)side), channels, type);
    const kiln_mat dst = scattered_view(1 + random_below((int)side / 2), 1 + random_below((int)side), channels, type);
    const kiln_transform back = random_transform(src, dst, perspective);
    const kiln_border border = random_border(type, channels);
    arena_upload();
    assert_ok(
        (perspective ? perspectives : affines)[log_taps][type](src, kiln_transform_invert(back), border, dst, NULL));
    adopt_and_verify(dst);
    expect_warped(src, dst, &back, 1 << log_taps, &border);
}

static void known_values(void **state)
{
    const kiln_border zero = kiln_border_of(KILN_BORDER_CONSTANT), seven = kiln_border_value(kiln_scalar_all(7));
    (void)state;
    arena_reset();
    const kiln_mat two = ARENA_ROW(KILN_UCHAR, 1, 0, 100), four = arena_view(1, 4, 1, KILN_UCHAR, 0, 0);
    const kiln_mat ramp = ARENA_ROW(KILN_FLOAT, 1, 0, 1000), one = arena_view(1, 1, 1, KILN_FLOAT, 0, 0);
    const kiln_mat pair = ARENA_ROW(KILN_UCHAR, 1, 10, 20), five = arena_view(1, 5, 1, KILN_UCHAR, 0, 0);
    const kiln_mat x = ARENA_ROW(KILN_FLOAT, 1, NAN, INFINITY, -INFINITY, 0.5, 1.5),
                   y = ARENA_ROW(KILN_FLOAT, 1, 0, 0, 0, 0, 0);
    const kiln_mat nine =
        kiln_mat_wrap(ARENA_ROW(KILN_FLOAT, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9).data, 3, 3, 1, KILN_FLOAT, 0);
    const kiln_mat turned = arena_view(3, 3, 1, KILN_FLOAT, 0, 0);
    arena_upload();
    assert_ok(kiln_warp_affine_linear_uchar(two, kiln_transform_affine(2, 0, 0, 0, 2, 0), zero, four, NULL));
    assert_ok(kiln_warp_affine_linear_float(ramp, kiln_transform_affine(1, 0, -0.01, 0, 1, 0), zero, one, NULL));
    assert_ok(kiln_remap_linear_uchar(pair, x, y, seven, five, NULL));
    assert_ok(
        kiln_warp_affine_linear_float(nine, kiln_transform_affine(-4.4e-8, 1, 0, -1, -4.4e-8, 2), zero, turned, NULL));
    mirror_adopt(four);
    mirror_adopt(one);
    mirror_adopt(five);
    adopt_and_verify(turned);
    assert_values(four, VALUES(0, 50, 100, 50));
    assert_values(one, VALUES(10));
    assert_values(five, VALUES(7, 7, 7, 15, 14));
    for (int n = 0; n < 9; n++)
        assert_true(fabs(mirror_value(turned, n / 3, n % 3) - (3 * (n % 3 + 1) - (int)(n / 3))) < 1e-5);
}

static void transform_helpers(void **state)
{
    const kiln_transform turn = kiln_transform_rotation(10, 20, 90, 2), shift = kiln_transform_affine(1, 0, 5, 0, 1, 0);
    const kiln_point moved = kiln_transform_point(kiln_transform_compose(shift, turn), 6, 20);
    const kiln_point back = kiln_transform_point(kiln_transform_invert(turn), 10, 18);
    (void)state;
    assert_true(fabs(moved.x - 10) < 1e-12 && fabs(moved.y - 18) < 1e-12);
    assert_true(fabs(back.x - 11) < 1e-12 && fabs(back.y - 20) < 1e-12);
    assert_true(isnan(kiln_transform_invert(kiln_transform_affine(0.1, 0.2, 0, 0.3, 0.6, 0)).m[1][2]));
}

static void every_type(void **state)
{
    (void)state;
    for (int n = 0; n < 3 * STORAGE_TYPES * 5; n++)
        try_warp(n % 3, (kiln_type)(n / 15), n / 3 % 5 < 4 ? n / 3 % 5 + 1 : 5 + random_below(6), false,
                 n % 4 ? 8 : 80);
    for (int n = 0; n < 3 * 4 * 4; n++)
        try_warp(n % 3, some_types[n / 12], n / 3 % 4 + 1, true, n % 4 ? 30 : 90);
}

static void staged_bytes(void **state)
{
    (void)state;
    for (int n = 0; n < 160; n++)
        try_warp(1, KILN_UCHAR, n % 4 + 1, n / 4 % 2, n % 3 ? 140 : 12);
}

static void maps(void **state)
{
    (void)state;
    for (int n = 0; n < 3 * 4 * 10; n++) {
        const kiln_type type = some_types[n / 30];
        const int channels = n / 3 % 5 + 1, paired = random_below(2), taps = 1 << n % 3;
        arena_reset();
        const kiln_mat src = random_image(1 + any_size(5), 1 + any_size(6), channels, type);
        const kiln_mat dst = scattered_view(1 + any_size(6), 1 + any_size(7), channels, type);
        const kiln_mat x = scattered_view(dst.rows, dst.cols, 1 + paired, KILN_FLOAT);
        const kiln_mat y = paired ? x : scattered_view(dst.rows, dst.cols, 1, KILN_FLOAT);
        const kiln_border border = random_border(type, channels);
        mirror_scatter(x, 0, src.cols);
        mirror_scatter(y, paired, src.rows);
        arena_upload();
        assert_ok(remaps[n % 3][type](src, x, paired ? kiln_mat_none() : y, border, dst, NULL));
        adopt_and_verify(dst);
        const kiln_mat from = mirror_of(src), to = mirror_of(dst), across = mirror_of(x), down = mirror_of(y);
        for (int64_t k = 0; k < dst.rows * dst.cols; k++) {
            const int64_t row = k / dst.cols, column = k % dst.cols;
            const kiln_point at = {element_value(&across, row, column, 0), element_value(&down, row, column, paired)};
            expect_sample(&from, &to, row, column, at, taps, &border, 0);
        }
    }
}

/* Positions keep their fractions on wide images, and past 2^31 and 2^35, where the border brings them back. */
static void far_positions(void **state)
{
    static const double shifts[] = {32700.3, 69900.7, 3e9 + 0.25, -5e10 + 0.5};
    (void)state;
    for (size_t n = 0; n < 2 * COUNT(shifts); n++) {
        arena_reset();
        const kiln_mat src = random_image(3, 70001, 1, KILN_UCHAR), dst = scattered_view(2, 200, 1, KILN_UCHAR);
        const kiln_transform back = kiln_transform_affine(1, 0, shifts[n / 2], 0, 1, 0.25);
        const kiln_border border = kiln_border_of(n % 2 ? KILN_BORDER_WRAP : KILN_BORDER_REFLECT);
        arena_upload();
        assert_ok(kiln_warp_affine_linear_uchar(src, kiln_transform_invert(back), border, dst, NULL));
        adopt_and_verify(dst);
        const kiln_mat from = mirror_of(src), to = mirror_of(dst);
        for (int k = 0; k < 400; k++)
            expect_sample(&from, &to, k / 200, k % 200, kiln_transform_point(back, k % 200, (int)(k / 200)), 2, &border,
                          0);
    }
}

/* Runs kind 0, 1 or 2 of these on a batch, or on one image. */
static kiln_status warp_batch(int kind, kiln_batch src, kiln_mat transforms, kiln_border border, kiln_batch dst)
{
    return (kind == 0   ? kiln_warp_affine_linear_batched_uchar
            : kind == 1 ? kiln_warp_perspective_linear_batched_uchar
                        : kiln_warp_affine_cubic_batched_float)(src, transforms, border, dst, NULL);
}

static kiln_transform stored_transform(kiln_mat transforms, int64_t row, kiln_transform given)
{
    for (int k = 0; k < transforms.cols; k++) {
        mirror_set(transforms, row, k, given.m[k / 3][k % 3]);
        given.m[k / 3][k % 3] = mirror_value(transforms, row, k);
    }
    return given;
}

/* Each image equals a single call. The last has a singular transform, and is all border. */
static void batches_take_transforms_from_the_device(void **state)
{
    enum { images = 4 };
    (void)state;
    for (int n = 0; n < 12; n++) {
        const int kind = n % 3;
        const kiln_type type = kind == 2 ? KILN_FLOAT : KILN_UCHAR;
        kiln_transform forward[images];
        arena_reset();
        const kiln_batch src = scattered_batch(images, 50, 60, 3, type), dst = scattered_batch(images, 35, 70, 3, type);
        const kiln_mat transforms =
            scattered_view(images, kind != 1 && n < 6 ? 6 : 9, 1, n % 2 ? KILN_FLOAT : KILN_DOUBLE);
        const kiln_mat single = scattered_view(35, 70, 3, type);
        const kiln_border border = {(kiln_border_mode)(n % 5), {{9, 9, 9, 9}}};
        for (int i = 0; i < images; i++) {
            const kiln_transform any = kiln_transform_invert(random_transform(src.first, single, kind == 1));
            mirror_scramble(kiln_batch_at(src, i));
            forward[i] =
                stored_transform(transforms, i, i + 1 < images ? any : kiln_transform_affine(1, 2, 0, 2, 4, 0));
        }
        arena_upload();
        assert_ok(warp_batch(kind, src, transforms, border, dst));
        for (int i = 0; i + 1 < images; i++) {
            assert_ok((kind == 1 ? perspectives : affines)[kind == 2 ? 2 : 1][type](kiln_batch_at(src, i), forward[i],
                                                                                    border, single, NULL));
            assert_ok(kiln_download(single, mirror_of(kiln_batch_at(dst, i)), NULL));
            mirror_adopt(single);
        }
        mirror_fill(kiln_batch_at(dst, images - 1), 9);
        arena_verify("a batch of warps");
    }
}

static void batches_share_maps(void **state)
{
    (void)state;
    arena_reset();
    const kiln_batch src = scattered_batch(3, 20, 30, 3, KILN_UCHAR), dst = scattered_batch(3, 40, 70, 3, KILN_UCHAR);
    const kiln_batch x = scattered_batch(3, 40, 70, 1, KILN_FLOAT);
    const kiln_mat y = scattered_view(40, 70, 1, KILN_FLOAT), single = scattered_view(40, 70, 3, KILN_UCHAR);
    const kiln_border border = kiln_border_of(KILN_BORDER_REFLECT_101);
    for (int i = 0; i < 3; i++)
        mirror_scatter(kiln_batch_at(x, i), 0, 30);
    mirror_scatter(y, 0, 20);
    arena_upload();
    assert_ok(kiln_remap_linear_batched_uchar(src, x, kiln_batch_of(y, 3, 0), border, dst, NULL));
    for (int i = 0; i < 3; i++) {
        assert_ok(kiln_remap_linear_uchar(kiln_batch_at(src, i), kiln_batch_at(x, i), y, border, single, NULL));
        assert_ok(kiln_download(single, mirror_of(kiln_batch_at(dst, i)), NULL));
        mirror_adopt(single);
    }
    arena_verify("a batch of remaps");
}

TEST_GROUP(cmocka_unit_test(known_values), cmocka_unit_test(transform_helpers), cmocka_unit_test(every_type),
           cmocka_unit_test(staged_bytes), cmocka_unit_test(maps), cmocka_unit_test(far_positions),
           cmocka_unit_test(batches_take_transforms_from_the_device), cmocka_unit_test(batches_share_maps))
