/* Bad calls name their cause, and write nothing. */
#include "images.h"
#include "sample_stamps.h"

static const kiln_border zero = {KILN_BORDER_CONSTANT, {{0, 0, 0, 0}}};
static const kiln_transform same = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static kiln_status affine(kiln_mat src, kiln_mat dst, kiln_stream stream)
{
    return kiln_warp_affine_linear_uchar(src, same, zero, dst, stream);
}

static void sources_and_destinations(void **state)
{
    kiln_status (*const calls[])(kiln_mat, kiln_mat, kiln_stream) = {kiln_resize_linear_uchar, kiln_resize_area_uchar,
                                                                     affine};
    (void)state;
    arena_reset();
    const kiln_mat src = scattered_view(4, 6, 3, KILN_UCHAR), dst = scattered_view(5, 7, 3, KILN_UCHAR);
    const kiln_mat gray = scattered_view(5, 7, 1, KILN_UCHAR), reals = scattered_view(5, 7, 3, KILN_FLOAT);
    const kiln_mat nothing = kiln_mat_roi(src, 0, 0, 6, 0);
    arena_upload();
    for (size_t i = 0; i < COUNT(calls); i++) {
        assert_refused(calls[i](nothing, dst, NULL), KILN_ARG_SRC, KILN_EMPTY);
        assert_refused(calls[i](src, gray, NULL), KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
        assert_refused(calls[i](reals, dst, NULL), KILN_ARG_SRC, KILN_BAD_TYPE);
        assert_refused(calls[i](src, reals, NULL), KILN_ARG_DST, KILN_BAD_TYPE);
        assert_refused(calls[i](dst, dst, NULL), KILN_ARG_SRC, KILN_OVERLAP);
        assert_refused(calls[i](dst, kiln_mat_roi(dst, 6, 4, 1, 1), NULL), KILN_ARG_SRC, KILN_OVERLAP);
        assert_refused(calls[i](kiln_mat_roi(src, 1, 0, 6, 4), dst, NULL), KILN_ARG_SRC, KILN_BAD_SHAPE);
        assert_refused(calls[i](kiln_mat_wrap(src.data, 1, 1 << 29, 3, KILN_UCHAR, 0), dst, NULL), KILN_ARG_SRC,
                       ON_GPU ? KILN_UNREACHABLE : KILN_TOO_LARGE);
        if (ON_GPU)
            assert_refused(calls[i](mirror_of(src), dst, NULL), KILN_ARG_SRC, KILN_UNREACHABLE);
        assert_ok(calls[i](src, kiln_mat_roi(dst, 0, 0, 0, 5), NULL));
        assert_ok(calls[i](nothing, nothing, NULL));
    }
    assert_refused(kiln_resize_linear_batched_uchar(kiln_batch_of(src, 2, 0), kiln_batch_of(dst, 1, 0), NULL),
                   KILN_ARG_DST, KILN_SIZE_MISMATCH);
    arena_verify("refused calls");
}

static void transforms_borders_and_maps(void **state)
{
    const kiln_transform bent = {{{1, 0, 0}, {0, 1, 0}, {0.01, 0, 1}}}, flat = {{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}};
    const double spoilers[] = {NAN, INFINITY, -INFINITY};
    (void)state;
    arena_reset();
    const kiln_mat src = scattered_view(4, 6, 1, KILN_FLOAT), dst = scattered_view(5, 9, 1, KILN_FLOAT);
    const kiln_mat map = scattered_view(5, 9, 1, KILN_FLOAT), pairs = scattered_view(5, 9, 2, KILN_FLOAT);
    const kiln_mat wide = scattered_view(2, 2, 5, KILN_FLOAT), other = scattered_view(2, 2, 5, KILN_FLOAT);
    const kiln_batch one = kiln_batch_of(src, 1, 0), out = kiln_batch_of(dst, 1, 0);
    arena_upload();
    for (int n = 0; n < 27; n++) {
        kiln_transform spoiled = same;
        spoiled.m[n / 9][n / 3 % 3] = spoilers[n % 3];
        assert_refused(kiln_warp_perspective_linear_float(src, spoiled, zero, dst, NULL), KILN_ARG_TRANSFORM,
                       KILN_SINGULAR);
    }
    assert_refused(kiln_warp_perspective_linear_float(src, flat, zero, dst, NULL), KILN_ARG_TRANSFORM, KILN_SINGULAR);
    assert_refused(kiln_warp_affine_linear_float(src, kiln_transform_affine(1, 2, 0, 2, 4, 0), zero, dst, NULL),
                   KILN_ARG_TRANSFORM, KILN_SINGULAR);
    assert_refused(kiln_warp_affine_linear_float(src, bent, zero, dst, NULL), KILN_ARG_TRANSFORM, KILN_NOT_AFFINE);
    assert_refused(kiln_warp_affine_linear_float(src, same, kiln_border_of((kiln_border_mode)5), dst, NULL),
                   KILN_ARG_BORDER, KILN_BAD_VALUE);
    assert_refused(
        kiln_warp_affine_linear_float(wide, same, kiln_border_value(kiln_scalar_of(1, 2, 3, 4)), other, NULL),
        KILN_ARG_SCALAR, KILN_NOT_UNIFORM);
    assert_refused(kiln_warp_affine_cubic_batched_float(one, kiln_mat_roi(map, 0, 0, 9, 2), zero, out, NULL),
                   KILN_ARG_TRANSFORM, KILN_SIZE_MISMATCH);
    assert_refused(kiln_warp_affine_cubic_batched_float(one, kiln_mat_roi(dst, 0, 0, 9, 1), zero, out, NULL),
                   KILN_ARG_TRANSFORM, KILN_OVERLAP);
    assert_refused(kiln_remap_linear_float(src, map, src, zero, dst, NULL), KILN_ARG_SRC3, KILN_SIZE_MISMATCH);
    assert_refused(kiln_remap_linear_float(src, map, kiln_mat_none(), zero, dst, NULL), KILN_ARG_SRC3, KILN_BAD_TYPE);
    assert_refused(kiln_remap_linear_float(src, pairs, map, zero, dst, NULL), KILN_ARG_SRC2, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_remap_linear_float(src, dst, map, zero, dst, NULL), KILN_ARG_SRC2, KILN_OVERLAP);
    arena_verify("refused calls");
}

enum { FRAMES = 50 };

/* The bad frame comes after more good ones than one launch takes. */
static kiln_status with_last_frame(kiln_frame good, kiln_frame last, kiln_batch dst)
{
    kiln_frame frames[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        frames[i] = i + 1 < FRAMES ? good : last;
    return kiln_to_tensor_linear_uchar(
        frames, FRAMES, kiln_tensor_format_of(KILN_RGB, kiln_scalar_all(0), kiln_scalar_all(1), 0), dst, NULL);
}

#define assert_frame_refused(change, argument, cause)                   \
    do {                                                                \
        kiln_frame f = good;                                            \
        change;                                                         \
        assert_refused(with_last_frame(good, f, dst), argument, cause); \
    } while (0)

static void frames(void **state)
{
    (void)state;
    arena_reset();
    const kiln_batch dst = scattered_batch(3L * FRAMES, 5, 6, 1, KILN_UCHAR);
    kiln_frame good = kiln_frame_of_yuv(KILN_NV12, scattered_view(5, 6, 1, KILN_UCHAR),
                                        scattered_view(3, 3, 2, KILN_UCHAR), KILN_BT709);
    good.place = good.crop;
    arena_upload();
    assert_frame_refused(f.crop.x = 1, KILN_ARG_FRAME, KILN_BAD_CROP);
    assert_frame_refused(f.crop.y = -1, KILN_ARG_FRAME, KILN_BAD_CROP);
    assert_frame_refused(f.crop.height = 0, KILN_ARG_FRAME, KILN_BAD_CROP);
    assert_frame_refused(f.place.width = 0, KILN_ARG_FRAME, KILN_BAD_PLACE);
    assert_frame_refused(f.chroma.rows = 2, KILN_ARG_CHROMA, KILN_SIZE_MISMATCH);
    assert_frame_refused(f.chroma.channels = 1, KILN_ARG_CHROMA, KILN_CHANNEL_MISMATCH);
    assert_frame_refused(f.format = KILN_P010, KILN_ARG_FRAME, KILN_BAD_TYPE);
    assert_frame_refused(f.format = KILN_BGR, KILN_ARG_FRAME, KILN_CHANNEL_MISMATCH);
    assert_frame_refused(f.format = (kiln_format)5, KILN_ARG_FRAME, KILN_BAD_VALUE);
    assert_frame_refused(f.yuv = (kiln_yuv)6, KILN_ARG_FRAME, KILN_BAD_VALUE);
    assert_frame_refused(f.pixels.rows = 0, KILN_ARG_FRAME, KILN_EMPTY);
    assert_frame_refused(f.pixels = kiln_batch_at(dst, 7), KILN_ARG_FRAME, KILN_OVERLAP);
    if (ON_GPU)
        assert_frame_refused(f.chroma = mirror_of(f.chroma), KILN_ARG_CHROMA, KILN_UNREACHABLE);
    assert_refused(with_last_frame(good, good, kiln_batch_of(dst.first, FRAMES, dst.stride)), KILN_ARG_DST,
                   KILN_SIZE_MISMATCH);
    arena_verify("refused calls");
}

static void formats_and_boxes(void **state)
{
    const kiln_tensor_format plain = kiln_tensor_format_of(KILN_BGR, kiln_scalar_all(0), kiln_scalar_all(1), 0);
    kiln_tensor_format bad[] = {plain, plain, plain, plain};
    (void)state;
    arena_reset();
    const kiln_batch dst = scattered_batch(1, 5, 6, 3, KILN_HALF);
    const kiln_mat box = ARENA_ROW(KILN_FLOAT, 1, 0, 0, 2, 2), count = ARENA_ROW(KILN_INT, 1, 1);
    kiln_frame two[2] = {kiln_frame_of(KILN_BGR, scattered_view(5, 6, 3, KILN_UCHAR))};
    two[0].place = two[0].crop;
    two[1] = two[0];
    bad[0].order = KILN_NV12;
    bad[1].deviation.v[2] = 0;
    bad[2].mean.v[1] = NAN;
    bad[3].padding.v[0] = 256;
    arena_upload();
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_refused(kiln_to_tensor_linear_half(two, 1, bad[i], dst, NULL), KILN_ARG_TENSOR, KILN_BAD_VALUE);
    assert_refused(kiln_to_tensor_linear_half(NULL, 1, plain, dst, NULL), KILN_ARG_FRAME, KILN_NULL_DATA);
    assert_refused(kiln_to_tensor_linear_half(two, -1, plain, dst, NULL), KILN_ARG_FRAME, KILN_BAD_SHAPE);
    assert_refused(kiln_to_tensor_linear_float(two, 1, plain, dst, NULL), KILN_ARG_DST, KILN_BAD_TYPE);
    assert_ok(kiln_to_tensor_linear_half(NULL, 0, plain, kiln_batch_of(dst.first, 0, 0), NULL));
    assert_refused(kiln_boxes_to_tensor_linear_half(two, 2, box, count, KILN_STRETCH, plain, dst, NULL), KILN_ARG_SRC,
                   KILN_SIZE_MISMATCH);
    assert_refused(kiln_boxes_to_tensor_linear_half(two, 1, box, box, KILN_STRETCH, plain, dst, NULL), KILN_ARG_SRC2,
                   KILN_BAD_TYPE);
    assert_refused(kiln_boxes_to_tensor_linear_half(two, 1, box, count, (kiln_fit)3, plain, dst, NULL), KILN_ARG_SCALAR,
                   KILN_BAD_VALUE);
    arena_verify("refused calls");
}

TEST_GROUP(cmocka_unit_test(sources_and_destinations), cmocka_unit_test(transforms_borders_and_maps),
           cmocka_unit_test(frames), cmocka_unit_test(formats_and_boxes))
