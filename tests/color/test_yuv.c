/* Video's formats against the standards in double. sample/peers.py compares BT.601 with OpenCV. */
#include "arena.h"
#include "color_stamps.h"

typedef enum { NV12, NV21, I420, YUYV, UYVY, P010, FORMATS } format;

static double blue_share(kiln_yuv yuv)
{
    return yuv % 3 == 0 ? 0.114 : yuv % 3 == 1 ? 0.0722 : 0.0593;
}

static double red_share(kiln_yuv yuv)
{
    return yuv % 3 == 0 ? 0.299 : yuv % 3 == 1 ? 0.2126 : 0.2627;
}

/* `top` is the largest sample. */
static void decode(double *bgr, const double *yuv, kiln_yuv standard, double top)
{
    const bool full = standard >= KILN_BT601_FULL;
    const double unit = (top + 1) / 256, y = full ? yuv[0] / top : fmax(yuv[0] / unit - 16, 0) / 219;
    const double chroma = full ? top : 224 * unit, blue = blue_share(standard), red = red_share(standard);
    bgr[0] = 255 * (y + 2 * (1 - blue) * (yuv[1] - 128 * unit) / chroma);
    bgr[2] = 255 * (y + 2 * (1 - red) * (yuv[2] - 128 * unit) / chroma);
    bgr[1] = (255 * y - blue * bgr[0] - red * bgr[2]) / (1 - blue - red);
}

static void encode(double *yuv, const double *bgr, kiln_yuv standard)
{
    const bool full = standard >= KILN_BT601_FULL;
    const double blue = blue_share(standard), red = red_share(standard), chroma = full ? 1 : 224.0 / 255;
    const double y = blue * bgr[0] + (1 - blue - red) * bgr[1] + red * bgr[2];
    yuv[0] = full ? y : 16 + y * 219 / 255;
    yuv[1] = 128 + chroma * (bgr[0] - y) / (2 - 2 * blue);
    yuv[2] = 128 + chroma * (bgr[2] - y) / (2 - 2 * red);
}

static double sample_at(kiln_mat view, int64_t y, int64_t x, int channel)
{
    const kiln_mat host = mirror_of(view);
    return floor(value_of(read_element(&host, y, x, channel), view.type) / (view.type == KILN_USHORT ? 64 : 1));
}

static void expect_byte(kiln_mat view, int64_t y, int64_t x, int channel, double exact, double bound)
{
    if (fabs(sample_at(view, y, x, channel) - fmin(fmax(exact, 0), 255)) > bound)
        fail_msg("%d x %d, row %d, column %d, channel %d: %g, not %g", (int)view.rows, (int)view.cols, (int)y, (int)x,
                 channel, sample_at(view, y, x, channel), exact);
}

static kiln_status convert(format f, bool rgb, const kiln_mat *p, kiln_yuv yuv, kiln_mat dst)
{
    switch (f) {
    case NV12:
        return (rgb ? kiln_nv12_to_rgb_uchar : kiln_nv12_to_bgr_uchar)(p[0], p[1], yuv, dst, NULL);
    case NV21:
        return (rgb ? kiln_nv21_to_rgb_uchar : kiln_nv21_to_bgr_uchar)(p[0], p[1], yuv, dst, NULL);
    case I420:
        return (rgb ? kiln_i420_to_rgb_uchar : kiln_i420_to_bgr_uchar)(p[0], p[1], p[2], yuv, dst, NULL);
    case YUYV:
        return (rgb ? kiln_yuyv_to_rgb_uchar : kiln_yuyv_to_bgr_uchar)(p[0], yuv, dst, NULL);
    case UYVY:
        return (rgb ? kiln_uyvy_to_rgb_uchar : kiln_uyvy_to_bgr_uchar)(p[0], yuv, dst, NULL);
    default:
        return (rgb ? kiln_p010_to_rgb_ushort_uchar : kiln_p010_to_bgr_ushort_uchar)(p[0], p[1], yuv, dst, NULL);
    }
}

static void read_yuv(double *yuv, format f, const kiln_mat *p, int64_t y, int64_t x)
{
    yuv[0] = sample_at(p[0], y, x, f == UYVY);
    for (int c = 0; c < 2; c++)
        yuv[1 + c] = f == YUYV || f == UYVY ? sample_at(p[0], y, x / 2 * 2 + c, f == YUYV)
                     : f == I420            ? sample_at(p[1 + c], y / 2, x / 2, 0)
                                            : sample_at(p[1], y / 2, x / 2, f == NV21 ? 1 - c : c);
}

static int64_t random_width(int n)
{
    return n % 3 == 0 ? 1 + any_size(5) : 256 * (n % 3) - 9 + random_below(18);
}

static void every_format_and_standard(void **state)
{
    (void)state;
    for (int n = 0; n < FORMATS * 6 * 4; n++) {
        const format f = (format)(n / 24);
        const kiln_yuv standard = (kiln_yuv)(n / 4 % 6);
        const kiln_type type = f == P010 ? KILN_USHORT : KILN_UCHAR;
        const bool packed = f == YUYV || f == UYVY, rgb = n % 2;
        const int64_t rows = 1 + random_below(7), width = random_width(n), cols = width + (packed ? width % 2 : 0);
        const double bound = standard == KILN_BT601 && f != P010 ? 0.7 : 0.501; /* OpenCV's coefficients are short */
        arena_reset();
        const kiln_mat planes[] = {scattered_view(rows, cols, 1 + packed, type),
                                   scattered_view((rows + 1) / 2, (cols + 1) / 2, f == I420 ? 1 : 2, type),
                                   scattered_view((rows + 1) / 2, (cols + 1) / 2, 1, type)};
        const kiln_mat dst = scattered_view(rows, cols, 3 + n / 2 % 2, KILN_UCHAR);
        arena_upload();
        assert_ok(convert(f, rgb, planes, standard, dst));
        mirror_adopt(dst);
        arena_verify("the bytes around the destination");
        for (int64_t k = 0; k < rows * cols; k++) {
            double yuv[3], bgr[4] = {0, 0, 0, 255};
            read_yuv(yuv, f, planes, k / cols, k % cols);
            decode(bgr, yuv, standard, f == P010 ? 1023 : 255);
            for (int c = 0; c < dst.channels; c++)
                expect_byte(dst, k / cols, k % cols, c, bgr[rgb && c < 3 ? 2 - c : c], bound);
        }
    }
}

/* Checks the Y of a block of 2x2 pixels, and its chroma. A side's last odd pixel counts twice. */
static void expect_block(kiln_mat src, kiln_mat y, kiln_mat uv, int64_t row, int64_t column, kiln_yuv standard,
                         bool rgb)
{
    double mean[3] = {0, 0, 0}, bgr[3], yuv[3];
    for (int n = 0; n < 4; n++) {
        const int64_t down = 2 * row + (2 * row + 1 < src.rows && n / 2),
                      across = 2 * column + (2 * column + 1 < src.cols && n % 2);
        for (int c = 0; c < 3; c++) {
            bgr[c] = sample_at(src, down, across, rgb ? 2 - c : c);
            mean[c] += bgr[c] / 4;
        }
        encode(yuv, bgr, standard);
        expect_byte(y, down, across, 0, yuv[0], 0.501);
    }
    encode(yuv, mean, standard);
    expect_byte(uv, row, column, 0, yuv[1], 0.501);
    expect_byte(uv, row, column, 1, yuv[2], 0.501);
}

static void to_nv12(void **state)
{
    (void)state;
    for (int n = 0; n < 48; n++) {
        const int64_t rows = 1 + random_below(7), cols = random_width(n);
        const kiln_yuv standard = (kiln_yuv)(n / 8);
        arena_reset();
        const kiln_mat src = scattered_view(rows, cols, 3 + n / 2 % 2, KILN_UCHAR),
                       y = scattered_view(rows, cols, 1, KILN_UCHAR);
        const kiln_mat uv = scattered_view((rows + 1) / 2, (cols + 1) / 2, 2, KILN_UCHAR);
        arena_upload();
        assert_ok((n % 2 ? kiln_rgb_to_nv12_uchar : kiln_bgr_to_nv12_uchar)(src, standard, y, uv, NULL));
        mirror_adopt(y);
        mirror_adopt(uv);
        arena_verify("the bytes around the planes");
        for (int64_t k = 0; k < uv.rows * uv.cols; k++)
            expect_block(src, y, uv, k / uv.cols, k % uv.cols, standard, n % 2);
    }
}

static void known_values(void **state)
{
    static const uint8_t colors[][3] = {{188, 102, 44}, {196, 107, 41}, {179, 103, 53}, {186, 107, 49}};
    static const kiln_yuv standards[] = {KILN_BT601, KILN_BT709, KILN_BT601_FULL, KILN_BT709_FULL};
    (void)state;
    arena_reset();
    const kiln_mat y = arena_view(4, 2, 1, KILN_UCHAR, 0, 6), dst = arena_view(4, 2, 3, KILN_UCHAR, 0, 0);
    const kiln_mat uv = kiln_mat_wrap(ARENA_ROW(KILN_UCHAR, 1, 90, 170, 128, 128).data, 2, 1, 2, KILN_UCHAR, 2);
    mirror_fill(y, 120);
    arena_upload();
    for (size_t s = 0; s < COUNT(standards); s++) {
        assert_ok(kiln_nv12_to_rgb_uchar(y, uv, standards[s], dst, NULL));
        for (int k = 0; k < 24; k++)
            mirror_put(dst, k / 6, k / 3 % 2, k % 3, (element){k < 12 ? colors[s][k % 3] : s < 2 ? 121U : 120U});
        arena_verify("planes with steps of their own");
    }
}

static void batches_equal_their_images(void **state)
{
    (void)state;
    arena_reset();
    const kiln_batch src = scattered_batch(3, 5, 301, 3, KILN_UCHAR), dst = scattered_batch(3, 5, 301, 4, KILN_UCHAR);
    const kiln_batch y = scattered_batch(3, 5, 301, 1, KILN_UCHAR), uv = scattered_batch(3, 3, 151, 2, KILN_UCHAR);
    arena_upload();
    for (int i = 0; i < 3; i++) {
        const kiln_mat views[] = {kiln_batch_at(y, i), kiln_batch_at(uv, i), kiln_batch_at(dst, i)};
        assert_ok(kiln_bgr_to_nv12_uchar(kiln_batch_at(src, i), KILN_BT2020, views[0], views[1], NULL));
        assert_ok(kiln_nv12_to_bgr_uchar(views[0], views[1], KILN_BT2020, views[2], NULL));
        for (int k = 0; k < 3; k++)
            mirror_adopt(views[k]);
        assert_ok(kiln_rgb_to_nv12_uchar(kiln_batch_at(src, i), KILN_BT601, views[0], views[1], NULL));
        assert_ok(kiln_nv21_to_bgr_uchar(views[0], views[1], KILN_BT709, views[2], NULL));
    }
    assert_ok(kiln_bgr_to_nv12_batched_uchar(src, KILN_BT2020, y, uv, NULL));
    assert_ok(kiln_nv12_to_bgr_batched_uchar(y, uv, KILN_BT2020, dst, NULL));
    arena_verify("batches");
}

static void refusals(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat y = scattered_view(5, 7, 1, KILN_UCHAR), uv = scattered_view(3, 4, 2, KILN_UCHAR);
    const kiln_mat dst = scattered_view(5, 7, 3, KILN_UCHAR), packed = scattered_view(5, 7, 2, KILN_UCHAR);
    const kiln_mat inside = kiln_mat_wrap(dst.data, 3, 4, 2, KILN_UCHAR, dst.step);
    arena_upload();
    assert_refused(kiln_nv12_to_bgr_uchar(y, kiln_mat_roi(uv, 0, 0, 3, 3), KILN_BT601, dst, NULL), KILN_ARG_SRC2,
                   KILN_SIZE_MISMATCH);
    assert_refused(kiln_nv12_to_bgr_uchar(y, kiln_mat_roi(y, 0, 0, 4, 3), KILN_BT601, dst, NULL), KILN_ARG_SRC2,
                   KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_nv12_to_bgr_uchar(y, uv, KILN_BT601, packed, NULL), KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_nv12_to_bgr_uchar(y, uv, (kiln_yuv)6, dst, NULL), KILN_ARG_SCALAR, KILN_BAD_VALUE);
    assert_refused(kiln_nv12_to_bgr_uchar(y, inside, KILN_BT601, dst, NULL), KILN_ARG_SRC2, KILN_OVERLAP);
    assert_refused(kiln_i420_to_bgr_uchar(y, kiln_mat_roi(y, 0, 0, 4, 3), y, KILN_BT601, dst, NULL), KILN_ARG_SRC3,
                   KILN_SIZE_MISMATCH);
    assert_refused(kiln_p010_to_bgr_ushort_uchar(y, uv, KILN_BT601, dst, NULL), KILN_ARG_SRC, KILN_BAD_TYPE);
    assert_refused(kiln_yuyv_to_bgr_uchar(packed, KILN_BT601, dst, NULL), KILN_ARG_SRC, KILN_ODD_WIDTH);
    assert_refused(kiln_bgr_to_nv12_uchar(dst, KILN_BT601, y, packed, NULL), KILN_ARG_DST2, KILN_SIZE_MISMATCH);
    assert_refused(kiln_bgr_to_nv12_uchar(dst, KILN_BT601, y, inside, NULL), KILN_ARG_SRC, KILN_OVERLAP);
    if (ON_GPU)
        assert_refused(kiln_nv12_to_bgr_uchar(y, mirror_of(uv), KILN_BT601, dst, NULL), KILN_ARG_SRC2,
                       KILN_UNREACHABLE);
    arena_verify("refused calls");
}

TEST_GROUP(cmocka_unit_test(every_format_and_standard), cmocka_unit_test(to_nv12), cmocka_unit_test(known_values),
           cmocka_unit_test(batches_equal_their_images), cmocka_unit_test(refusals))
