/* Colour spaces against their definitions in double. sample/peers.py compares every byte colour with OpenCV. */
#include "arena.h"
#include "color_stamps.h"

typedef kiln_status color_fn(kiln_mat src, kiln_mat dst, kiln_stream stream);

/* Converts blue, green and red in place, on a scale of 0 to `top`. */
typedef void definition(double *v, double top);

static void gray(double *v, double top)
{
    (void)top;
    v[0] = 0.114 * v[0] + 0.587 * v[1] + 0.299 * v[2];
}

static void from_gray(double *v, double top)
{
    (void)top;
    v[1] = v[2] = v[0];
}

static void hsv(double *v, double top)
{
    const double value = fmax(fmax(v[0], v[1]), v[2]), range = value - fmin(fmin(v[0], v[1]), v[2]);
    const double sixths = range == 0      ? 0
                          : value == v[2] ? (v[1] - v[0]) / range
                          : value == v[1] ? 2 + (v[0] - v[2]) / range
                                          : 4 + (v[2] - v[1]) / range;
    v[0] = fmod(sixths + 6, 6) * (top > 1 ? 30 : 60);
    v[1] = value > 0 ? top * range / value : 0;
    v[2] = value;
}

static void from_hsv(double *v, double top)
{
    const double sixths = v[0] / (top > 1 ? 30 : 60), saturation = v[1] / top, value = v[2];
    for (int c = 0; c < 3; c++) {
        const double k = fmod(sixths + 1 + 2 * c + 60, 6);
        v[c] = value * (1 - saturation * fmax(0, fmin(fmin(k, 4 - k), 1)));
    }
}

static void ycrcb(double *v, double top)
{
    const double blue = v[0], red = v[2], neutral = top > 1 ? 128 : 0.5;
    gray(v, top);
    v[1] = (red - v[0]) * 0.713 + neutral;
    v[2] = (blue - v[0]) * 0.564 + neutral;
}

static void from_ycrcb(double *v, double top)
{
    const double neutral = top > 1 ? 128 : 0.5, y = v[0], cr = v[1] - neutral, cb = v[2] - neutral;
    v[0] = y + 1.773 * cb;
    v[1] = y - 0.714 * cr - 0.344 * cb;
    v[2] = y + 1.403 * cr;
}

typedef struct {
    color_fn *launcher;
    definition *define; /* null for none */
    kiln_type type;
    int channels[2][2]; /* of the source and the destination, without alpha and with it */
    int swapped;        /* 1 if the source is RGB, and 2 if the destination is */
} conversion;

/* clang-format off */
#define ROW(op, type, define, from, to, alpha_from, alpha_to, swapped) \
    {kiln_##op##_##type, define, KILN_IMPL_TYPE_##type, {{from, to}, {alpha_from, alpha_to}}, swapped},
#define TWO(op, ...) ROW(op, uchar, __VA_ARGS__) ROW(op, float, __VA_ARGS__)
#define THREE(op, ...) TWO(op, __VA_ARGS__) ROW(op, ushort, __VA_ARGS__)
static const conversion conversions[] = {
    THREE(bgr_to_gray, gray, 3, 1, 4, 1, 0)      ROW(rgb_to_gray, uchar, gray, 3, 1, 4, 1, 1)
    THREE(gray_to_bgr, from_gray, 1, 3, 1, 4, 0) ROW(gray_to_rgb, uchar, from_gray, 1, 3, 1, 4, 2)
    TWO(bgr_to_hsv, hsv, 3, 3, 4, 3, 0)          ROW(rgb_to_hsv, uchar, hsv, 3, 3, 4, 3, 1)
    TWO(hsv_to_bgr, from_hsv, 3, 3, 3, 4, 0)     ROW(hsv_to_rgb, uchar, from_hsv, 3, 3, 3, 4, 2)
    TWO(bgr_to_ycrcb, ycrcb, 3, 3, 4, 3, 0)      ROW(rgb_to_ycrcb, float, ycrcb, 3, 3, 4, 3, 1)
    TWO(ycrcb_to_bgr, from_ycrcb, 3, 3, 3, 4, 0) ROW(ycrcb_to_rgb, float, from_ycrcb, 3, 3, 3, 4, 2)
    THREE(bgr_to_rgb, NULL, 3, 3, 4, 4, 2)       ROW(rgb_to_bgr, uchar, NULL, 3, 3, 4, 4, 1)
    THREE(add_alpha, NULL, 3, 4, 3, 4, 0)        THREE(drop_alpha, NULL, 4, 3, 4, 3, 0)};
/* clang-format on */

static double allowed_error(const conversion *c, int channel)
{
    if (!c->define || c->define == from_gray)
        return 0;
    if (c->type != KILN_FLOAT)
        return c->type == KILN_UCHAR ? 1 : 2;
    return c->define != hsv ? 2e-6 : channel == 0 ? 2e-3 : 2e-5;
}

/* Both views are on the host. */
static void expect_pixel(const conversion *c, const kiln_mat *src, const kiln_mat *dst, int64_t y, int64_t x)
{
    const double top = c->type == KILN_FLOAT ? 1 : c->type == KILN_UCHAR ? 255 : 65535;
    double v[4] = {0, 0, 0, top};
    for (int n = 0; n < src->channels; n++)
        v[n] = value_of(read_element(src, y, x, c->swapped == 1 && n < 3 ? 2 - n : n), c->type);
    if (c->define)
        c->define(v, top);
    for (int n = 0; n < dst->channels; n++) {
        const double got = value_of(read_element(dst, y, x, c->swapped == 2 && n < 3 ? 2 - n : n), c->type);
        const double error = got - (top > 1 ? fmin(fmax(v[n], 0), top) : v[n]), turn = top > 1 ? 180 : 360;
        if (!(fabs(c->define == hsv && n == 0 ? remainder(error, turn) : error) <= allowed_error(c, n)))
            fail_msg("conversion %d, channel %d: %.9g, not %.9g", (int)(c - conversions), n, got, v[n]);
    }
}

static void every_conversion(void **state)
{
    (void)state;
    for (size_t n = 0; n < 6 * COUNT(conversions); n++) {
        const conversion *c = &conversions[n / 6];
        const int *channels = c->channels[n % 2];
        const int64_t rows = 1 + any_size(3), cols = n % 6 < 2 ? 600 + random_below(50) : 1 + any_size(7);
        const bool in_place = channels[0] == channels[1] && n % 6 >= 4;
        arena_reset();
        const kiln_mat src = scattered_view(rows, cols, channels[0], c->type);
        const kiln_mat dst = in_place ? src : scattered_view(rows, cols, channels[1], c->type);
        for (int64_t k = 0; c->type == KILN_FLOAT && k < rows * cols * src.channels; k++) {
            const int channel = (int)(k % src.channels);
            const double value =
                c->define == from_hsv && channel == 0 ? 1080 * random_unit() - 360 : random_below(17) / 16.0;
            mirror_put(src, k / src.channels / cols, k / src.channels % cols, channel,
                       nearest_element(value, KILN_FLOAT));
        }
        arena_upload();
        mirror_save();
        assert_ok(c->launcher(src, dst, NULL));
        mirror_adopt(dst);
        arena_verify("the bytes around the destination");
        const kiln_mat from = saved_copy_of(src), to = mirror_of(dst);
        for (int64_t k = 0; k < rows * cols; k++)
            expect_pixel(c, &from, &to, k / cols, k % cols);
    }
}

static void known_values(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat four = ARENA_ROW(KILN_UCHAR, 4, 10, 200, 90, 0), one = arena_view(1, 1, 1, KILN_UCHAR, 0, 0);
    const kiln_mat three = ARENA_ROW(KILN_UCHAR, 3, 255, 0, 0, 0, 0, 0, 1, 0, 255),
                   out = arena_view(1, 3, 3, KILN_UCHAR, 0, 0);
    arena_upload();
    assert_ok(kiln_bgr_to_gray_uchar(four, one, NULL));
    expect_bytes(one, (const uint8_t[]){145});
    assert_ok(kiln_rgb_to_gray_uchar(four, one, NULL));
    expect_bytes(one, (const uint8_t[]){131});
    assert_ok(kiln_bgr_to_hsv_uchar(three, out, NULL));
    expect_bytes(out, (const uint8_t[]){120, 255, 255, 0, 0, 0, 0, 255, 255});
}

static void a_batch_equals_its_images(void **state)
{
    (void)state;
    arena_reset();
    const kiln_batch src = scattered_batch(4, 3, 70, 4, KILN_UCHAR), dst = scattered_batch(4, 3, 70, 1, KILN_UCHAR);
    arena_upload();
    for (int i = 0; i < 4; i++) {
        assert_ok(kiln_bgr_to_gray_uchar(kiln_batch_at(src, i), kiln_batch_at(dst, i), NULL));
        mirror_adopt(kiln_batch_at(dst, i));
        assert_ok(kiln_rgb_to_gray_uchar(kiln_batch_at(src, 0), kiln_batch_at(dst, i), NULL));
    }
    assert_ok(kiln_bgr_to_gray_batched_uchar(src, dst, NULL));
    arena_verify("a batch");
}

static void refusals(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat one = scattered_view(2, 5, 1, KILN_UCHAR), two = scattered_view(2, 5, 2, KILN_UCHAR);
    const kiln_mat three = scattered_view(2, 5, 3, KILN_UCHAR), four = scattered_view(2, 5, 4, KILN_UCHAR);
    arena_upload();
    assert_refused(kiln_bgr_to_gray_uchar(two, one, NULL), KILN_ARG_SRC, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_bgr_to_hsv_uchar(three, four, NULL), KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_bgr_to_rgb_uchar(four, three, NULL), KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_bgr_to_gray_float(three, one, NULL), KILN_ARG_SRC, KILN_BAD_TYPE);
    assert_refused(kiln_add_alpha_uchar(three, kiln_mat_roi(four, 0, 0, 4, 2), NULL), KILN_ARG_DST, KILN_SIZE_MISMATCH);
    assert_refused(kiln_drop_alpha_uchar(four, kiln_mat_wrap(four.data, 2, 5, 3, KILN_UCHAR, four.step), NULL),
                   KILN_ARG_SRC, KILN_OVERLAP);
    arena_verify("refused calls");
}

TEST_GROUP(cmocka_unit_test(every_conversion), cmocka_unit_test(known_values),
           cmocka_unit_test(a_batch_equals_its_images), cmocka_unit_test(refusals))
