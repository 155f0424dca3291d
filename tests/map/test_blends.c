/* Blends and running means, against their definitions in double. reduce/peers.py compares them with OpenCV and Pillow.
 */
#include "blend_stamps.h"
#include "images.h"

/* clang-format off */
#define ROW(op, type, second) {kiln_##op##_##type##_##second, KILN_IMPL_TYPE_##type, KILN_IMPL_TYPE_##second},
#define ALPHA_ROW(op, type) {kiln_##op##_##type, KILN_IMPL_TYPE_##type},
/* clang-format on */

static double opaque(kiln_type type)
{
    return type == KILN_UCHAR ? 255 : type == KILN_USHORT ? 65535 : 1;
}

/* Gives a channel weights from clear to opaque, with many of both. */
static void draw_weights(kiln_mat view, int channel)
{
    for (int64_t n = 0; n < view.rows * view.cols; n++) {
        const double weight = fmin(fmax(random_unit() * 1.5 - 0.25, 0), 1) * opaque(view.type);
        mirror_put(view, n / view.cols, n % view.cols, channel, nearest_element(weight, view.type));
    }
}

static double saved(kiln_mat view, int64_t pixel, int channel)
{
    const kiln_mat host = saved_copy_of(view);
    return element_value(&host, pixel / view.cols, pixel % view.cols, channel);
}

static void expect_element(kiln_mat dst, int64_t pixel, int channel, double exact, double slack)
{
    const kiln_mat host = mirror_of(dst);
    expect_near(&host, pixel / dst.cols, pixel % dst.cols, channel, exact, slack);
}

static void by_a_weight(void **state)
{
    (void)state;
    static const struct {
        kiln_status (*run)(kiln_mat, kiln_mat, kiln_mat, kiln_mat, kiln_stream);
        kiln_type type, weight;
    } ops[] = {WEIGHTED_STAMPS(ROW)};
    for (size_t n = 0; n < 24 * COUNT(ops); n++) {
        const kiln_type type = ops[n / 24].type;
        const int rows = 1 + random_below(5), cols = 1 + (int)any_size(10), channels = 1 + (int)n % 4;
        arena_reset();
        const kiln_mat front = random_image(rows, cols, channels, type),
                       back = random_image(rows, cols, channels, type);
        const kiln_mat weight = scattered_view(rows, cols, 1, ops[n / 24].weight);
        const kiln_mat dst = n % 3 ? scattered_view(rows, cols, channels, type) : back;
        const double slack = type == KILN_UCHAR && weight.type == KILN_UCHAR ? 0 : working_error(type, 4);
        draw_weights(weight, 0);
        mirror_save();
        arena_upload();
        assert_ok(ops[n / 24].run(front, back, weight, dst, NULL));
        adopt_and_verify(dst);
        for (int i = 0; i < rows * cols * channels; i++) {
            const int pixel = i / channels, c = i % channels;
            const double w = saved(weight, pixel, 0) / opaque(weight.type);
            expect_element(dst, pixel, c, w * saved(front, pixel, c) + (1 - w) * saved(back, pixel, c),
                           w == 0 || w == 1 ? 0 : slack);
        }
    }
}

static void expect_over(kiln_mat front, kiln_mat back, kiln_mat dst)
{
    const double top = opaque(dst.type),
                 slack = dst.type == KILN_UCHAR && dst.channels == 3 ? 0 : working_error(dst.type, 8);
    for (int64_t pixel = 0; pixel < dst.rows * dst.cols; pixel++) {
        const double above = saved(front, pixel, 3) / top;
        const double below = (dst.channels == 4 ? saved(back, pixel, 3) / top : 1) * (1 - above);
        for (int c = 0; c < 3; c++) {
            const double light = above * saved(front, pixel, c) + below * saved(back, pixel, c);
            expect_element(dst, pixel, c, above > 0 ? light / (above + below) : saved(back, pixel, c), slack);
        }
        if (dst.channels == 4)
            expect_element(dst, pixel, 3, (above + below) * top, slack);
    }
}

static void by_alpha(void **state)
{
    (void)state;
    static const struct {
        kiln_status (*run)(kiln_mat, kiln_mat, kiln_mat, kiln_stream);
        kiln_type type;
    } ops[] = {ALPHA_STAMPS(ALPHA_ROW)};
    for (size_t n = 0; n < 24 * COUNT(ops); n++) {
        const kiln_type type = ops[n / 24].type;
        const int rows = 1 + random_below(5), cols = 1 + (int)any_size(10), channels = 3 + (int)n % 2;
        arena_reset();
        const kiln_mat front = random_image(rows, cols, 4, type), back = random_image(rows, cols, channels, type);
        const kiln_mat dst = n % 3 ? scattered_view(rows, cols, channels, type) : back;
        draw_weights(front, 3);
        draw_weights(back, channels - 1);
        mirror_save();
        arena_upload();
        assert_ok(ops[n / 24].run(front, back, dst, NULL));
        adopt_and_verify(dst);
        expect_over(front, back, dst);
    }
}

/* The mask may be empty. */
static void mirror_accumulate(kiln_mat src, double alpha, kiln_mat dst, kiln_mat mask)
{
    const kiln_mat from = mirror_of(src), to = mirror_of(dst);
    for (int64_t i = 0; i < dst.rows * dst.cols * dst.channels; i++) {
        const int64_t y = i / dst.channels / dst.cols, x = i / dst.channels % dst.cols;
        const int c = (int)(i % dst.channels);
        const double value = element_value(&from, y, x, c), mean = element_value(&to, y, x, c);
        const double next = dst.type == KILN_DOUBLE ? fma(value - mean, alpha, mean)
                                                    : fmaf((float)value - (float)mean, (float)alpha, (float)mean);
        if (!mask.data || mirror_value(mask, y, x) != 0)
            mirror_put(dst, y, x, c, nearest_element(next, dst.type));
    }
}

static void running_means(void **state)
{
    (void)state;
    static const struct {
        kiln_status (*run)(kiln_mat, double, kiln_mat, kiln_stream);
        kiln_type from, to;
    } ops[] = {ACCUMULATE_STAMPS(ROW)};
    static const struct {
        kiln_status (*run)(kiln_mat, double, kiln_mat, kiln_mat, kiln_stream);
        kiln_type from, to;
    } masked_ops[] = {MASKED_STAMPS(ROW)};
    for (size_t n = 0; n < 16 * (COUNT(ops) + COUNT(masked_ops)); n++) {
        const bool masked = n / 16 >= COUNT(ops);
        const size_t i = n / 16 - (masked ? COUNT(ops) : 0);
        const int rows = 1 + random_below(5), cols = 1 + (int)any_size(9), channels = 1 + (int)n % 5;
        const double alpha = n % 16 < 2 ? (double)(n % 2) : random_unit();
        arena_reset();
        const kiln_mat src = random_image(rows, cols, channels, masked ? masked_ops[i].from : ops[i].from);
        const kiln_mat dst = random_image(rows, cols, channels, masked ? masked_ops[i].to : ops[i].to);
        const kiln_mat mask = masked ? scattered_view(rows, cols, 1, KILN_UCHAR) : (kiln_mat){0};
        if (masked)
            mirror_draw_mask(mask, (mask_pattern)(n % MASK_PATTERNS));
        arena_upload();
        assert_ok(masked ? masked_ops[i].run(src, alpha, dst, mask, NULL) : ops[i].run(src, alpha, dst, NULL));
        mirror_accumulate(src, alpha, dst, mask);
        arena_verify("accumulate_weighted");
    }
}

static void batches(void **state)
{
    (void)state;
    enum { IMAGES = 3, ROWS = 4, COLS = 77 };
    arena_reset();
    const kiln_batch front = scattered_batch(IMAGES, ROWS, COLS, 4, KILN_UCHAR),
                     back = scattered_batch(IMAGES, ROWS, COLS, 3, KILN_UCHAR),
                     mean = scattered_batch(IMAGES, ROWS, COLS, 3, KILN_FLOAT);
    for (int i = 0; i < IMAGES; i++)
        mirror_scramble(kiln_batch_at(mean, i));
    mirror_save();
    arena_upload();
    assert_ok(kiln_blend_alpha_batched_uchar(front, back, back, NULL));
    assert_ok(kiln_accumulate_weighted_batched_uchar_float(back, 0.3, mean, NULL));
    for (int i = 0; i < IMAGES; i++) {
        mirror_adopt(kiln_batch_at(back, i));
        expect_over(kiln_batch_at(front, i), kiln_batch_at(back, i), kiln_batch_at(back, i));
        mirror_accumulate(kiln_batch_at(back, i), 0.3, kiln_batch_at(mean, i), (kiln_mat){0});
    }
    arena_verify("batches");
}

static void refusals(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat gray = scattered_view(3, 9, 1, KILN_UCHAR), bgr = scattered_view(3, 9, 3, KILN_UCHAR),
                   bgra = scattered_view(3, 9, 4, KILN_UCHAR), five = scattered_view(3, 9, 5, KILN_UCHAR),
                   mean = scattered_view(3, 9, 1, KILN_FLOAT), narrow = kiln_mat_roi(mean, 0, 0, 8, 3);
    arena_upload();
    assert_refused(kiln_blend_uchar_uchar(five, five, gray, five, NULL), KILN_ARG_SRC, KILN_TOO_MANY_CHANNELS);
    assert_refused(kiln_blend_uchar_uchar(bgr, bgra, gray, bgr, NULL), KILN_ARG_SRC2, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_blend_uchar_uchar(bgr, bgr, bgr, bgr, NULL), KILN_ARG_SRC3, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_blend_uchar_uchar(bgr, bgr, mean, bgr, NULL), KILN_ARG_SRC3, KILN_BAD_TYPE);
    assert_refused(kiln_blend_alpha_uchar(bgr, bgr, bgr, NULL), KILN_ARG_SRC, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_blend_alpha_uchar(bgra, gray, gray, NULL), KILN_ARG_SRC2, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_blend_alpha_uchar(bgra, bgr, bgra, NULL), KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_accumulate_weighted_uchar_float(gray, 0.5, gray, NULL), KILN_ARG_DST, KILN_BAD_TYPE);
    assert_refused(kiln_accumulate_weighted_uchar_float(gray, 0.5, narrow, NULL), KILN_ARG_DST, KILN_SIZE_MISMATCH);
    assert_refused(kiln_accumulate_weighted_float_float(kiln_mat_roi(mean, 1, 0, 8, 3), 0.5, narrow, NULL),
                   KILN_ARG_SRC, KILN_OVERLAP);
    for (int i = 0; i < 3; i++)
        assert_refused(kiln_accumulate_weighted_uchar_float(gray, i == 2 ? NAN : i * 1.2 - 0.1, mean, NULL),
                       KILN_ARG_SCALAR, KILN_BAD_VALUE);
    arena_verify("refusals");
}

TEST_GROUP(cmocka_unit_test(by_a_weight), cmocka_unit_test(by_alpha), cmocka_unit_test(running_means),
           cmocka_unit_test(batches), cmocka_unit_test(refusals))
