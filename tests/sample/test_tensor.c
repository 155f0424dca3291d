/* to_tensor, against the separate steps: convert, crop, resize, pad, reorder and normalise. */
#include "images.h"
#include "sample_stamps.h"

typedef kiln_status resize_fn(kiln_mat src, kiln_mat dst, kiln_stream stream);
typedef kiln_status frames_fn(const kiln_frame *frames, int count, kiln_tensor_format format, kiln_batch dst,
                              kiln_stream stream);
typedef kiln_status boxes_fn(const kiln_frame *frames, int count, kiln_mat boxes, kiln_mat box_count, kiln_fit fit,
                             kiln_tensor_format format, kiln_batch dst, kiln_stream stream);
typedef kiln_status scale_fn(kiln_mat src, kiln_scalar alpha, kiln_scalar beta, kiln_mat dst, kiln_stream stream);

typedef struct {
    frames_fn *frames;
    boxes_fn *boxes;
    resize_fn *resize;
    scale_fn *scale;
    kiln_type type;
} recipe;

#define STEPS(way, type) kiln_resize_##way##_uchar, kiln_convert_scaled_uchar_##type, KILN_IMPL_TYPE_##type
#define FRAMES(way, type)                                     \
    {                                                         \
        kiln_to_tensor_##way##_##type, NULL, STEPS(way, type) \
    }
#define BOXES(way, type)                                            \
    {                                                               \
        NULL, kiln_boxes_to_tensor_##way##_##type, STEPS(way, type) \
    }
static const recipe of_frames[] = {FRAMES(linear, half),           FRAMES(linear, uchar),
                                   FRAMES(linear, float),          FRAMES(linear, bfloat16),
                                   FRAMES(nearest, uchar),         FRAMES(linear_antialiased, float),
                                   FRAMES(cubic_antialiased, half)};
static const recipe of_boxes[] = {BOXES(linear, half), BOXES(nearest, float), BOXES(linear_antialiased, uchar),
                                  BOXES(cubic_antialiased, bfloat16)};

enum { MARGIN = 40 }; /* pixels by which a box may stick out of its frame */

static kiln_frame random_frame(int rows, int cols)
{
    const kiln_format format = (kiln_format)random_below(5);
    const kiln_type type = format == KILN_P010 ? KILN_USHORT : KILN_UCHAR;
    const int x = random_below(cols), y = random_below(rows);
    const kiln_mat pixels = scattered_view(rows, cols, format <= KILN_RGB ? 3 + random_below(2) : 1, type);
    kiln_frame frame = format < KILN_NV12
                           ? kiln_frame_of(format, pixels)
                           : kiln_frame_of_yuv(format, pixels, scattered_view((rows + 1) / 2, (cols + 1) / 2, 2, type),
                                               (kiln_yuv)random_below(6));
    if (random_below(2))
        frame.crop = kiln_rect_of(x, y, 1 + random_below(cols - x), 1 + random_below(rows - y));
    return frame;
}

static kiln_tensor_format random_format(void)
{
    kiln_tensor_format format = kiln_tensor_format_of(
        (kiln_format)random_below(3), kiln_scalar_of(123.675, 16.28, 3.5, 0), kiln_scalar_of(58.395, 0.9, 255, 0), 0);
    format.padding = kiln_scalar_of(random_below(256), random_below(256), random_below(256), 0);
    return format;
}

static int channels_of(const kiln_tensor_format *format)
{
    return format->order == KILN_GRAY ? 1 : 3;
}

static kiln_batch random_tensor(int64_t images, int rows, int cols, const kiln_tensor_format *format, kiln_type type)
{
    return random_below(2) ? scattered_batch(images * channels_of(format), rows, cols, 1, type)
                           : scattered_batch(images, rows, cols, channels_of(format), type);
}

/* A matrix outside the arena, which replaces the last one in *m. */
static kiln_mat renewed(kiln_mat *m, int64_t rows, int64_t cols, int channels, kiln_type type)
{
    assert_ok(kiln_synchronize(NULL));
    assert_ok(kiln_mat_free(m));
    assert_ok(kiln_mat_alloc(m, rows, cols, channels, type));
    return *m;
}

/* A whole frame, in the tensor's order of channels. `steps` has room for three matrices. */
static kiln_mat converted(const kiln_frame *f, kiln_format order, kiln_mat *steps)
{
    kiln_mat image = f->pixels;
    const bool rgb = f->format == KILN_RGB;
    if (image.channels != 3)
        image = renewed(&steps[0], image.rows, image.cols, 3, KILN_UCHAR);
    if (f->format >= KILN_NV12)
        assert_ok((f->format == KILN_NV12 ? kiln_nv12_to_bgr_uchar
                                          : kiln_p010_to_bgr_ushort_uchar)(f->pixels, f->chroma, f->yuv, image, NULL));
    else if (f->pixels.channels != 3)
        assert_ok((f->format == KILN_GRAY ? kiln_gray_to_bgr_uchar : kiln_drop_alpha_uchar)(f->pixels, image, NULL));
    if (rgb != (order == KILN_RGB)) {
        assert_ok(kiln_bgr_to_rgb_uchar(image, renewed(&steps[1], image.rows, image.cols, 3, KILN_UCHAR), NULL));
        image = steps[1];
    }
    if (order == KILN_GRAY)
        assert_ok(kiln_bgr_to_gray_uchar(image, renewed(&steps[2], image.rows, image.cols, 1, KILN_UCHAR), NULL));
    return order == KILN_GRAY ? steps[2] : image;
}

/* Writes what the steps give for one image into the mirror. An empty place gives padding. */
static void mirror_steps(const recipe *r, const kiln_frame *f, const kiln_tensor_format *format, kiln_batch dst,
                         int64_t image)
{
    const int channels = channels_of(format), rows = (int)dst.first.rows, cols = (int)dst.first.cols;
    const kiln_rect place = f->place, crop = f->crop;
    const int top = place.y > 0 ? place.y : 0, left = place.x > 0 ? place.x : 0;
    kiln_mat steps[7] = {{0}};
    kiln_scalar alpha = kiln_scalar_all(1), beta = kiln_scalar_all(0);
    const kiln_mat resized = renewed(&steps[3], place.height, place.width, channels, KILN_UCHAR);
    if (place.width > 0) {
        const kiln_mat whole = converted(f, format->order, steps);
        const kiln_mat framed =
            renewed(&steps[4], whole.rows + 2L * MARGIN, whole.cols + 2L * MARGIN, channels, KILN_UCHAR);
        assert_ok(kiln_border_constant_uchar(whole, MARGIN, MARGIN, format->padding, framed, NULL));
        assert_ok(
            r->resize(kiln_mat_roi(framed, crop.x + MARGIN, crop.y + MARGIN, crop.width, crop.height), resized, NULL));
    }
    const kiln_mat padded =
        renewed(&steps[5], rows + place.height + abs(place.y), cols + place.width + abs(place.x), channels, KILN_UCHAR);
    assert_ok(kiln_border_constant_uchar(resized, top, left, format->padding, padded, NULL));
    for (int c = 0; c < channels; c++) {
        alpha.v[c] = 1 / format->deviation.v[c];
        beta.v[c] = -format->mean.v[c] / format->deviation.v[c];
    }
    assert_ok(r->scale(kiln_mat_roi(padded, left - place.x, top - place.y, cols, rows), alpha, beta,
                       renewed(&steps[6], rows, cols, channels, r->type), NULL));
    const kiln_mat host = kiln_mat_wrap(malloc((size_t)rows * (size_t)cols * 12), rows, cols, channels, r->type, 0);
    assert_ok(kiln_download(steps[6], host, NULL));
    assert_ok(kiln_synchronize(NULL));
    for (int n = 0; n < rows * cols * channels; n++) {
        const int c = n % channels, x = n / channels % cols, y = n / channels / cols, planar = dst.first.channels == 1;
        mirror_put(kiln_batch_at(dst, planar ? image * channels + c : image), y, x, planar ? 0 : c,
                   read_element(&host, y, x, c));
    }
    free(host.data);
    for (size_t i = 0; i < COUNT(steps); i++)
        assert_ok(kiln_mat_free(&steps[i]));
}

static void try_frames(const recipe *r, int count, int side, int rows, int cols)
{
    static kiln_frame frames[1500];
    const kiln_tensor_format format = random_format();
    arena_reset();
    const kiln_batch dst = random_tensor(count, rows, cols, &format, r->type);
    for (int i = 0; i < count; i++) {
        frames[i] = random_frame(1 + random_below(side / 4 + 1), 1 + random_below(side));
        frames[i].place = kiln_place_fitted(frames[i].crop, (kiln_fit)random_below(2), cols, rows);
        if (random_below(2))
            frames[i].place = kiln_rect_of(random_below(cols + 9) - 8, random_below(rows + 9) - 8,
                                           1 + random_below(cols + 9), 1 + random_below(rows + 9));
    }
    arena_upload();
    assert_ok(r->frames(frames, count, format, dst, NULL));
    for (int i = 0; i < count; i++)
        mirror_steps(r, &frames[i], &format, dst, i);
    arena_verify("to_tensor");
}

static void frames_equal_the_steps(void **state)
{
    (void)state;
    for (size_t n = 0; n < 6 * COUNT(of_frames); n++)
        try_frames(&of_frames[n / 6], 1 + random_below(4), n % 3 ? 90 : 500, 1 + random_below(24),
                   1 + random_below(n % 2 ? 40 : 200));
}

static void long_windows(void **state)
{
    (void)state;
    try_frames(&of_frames[5], 2, 1000, 2, 7);
    try_frames(&of_frames[6], 2, 700, 3, 35);
}

static void many_frames(void **state)
{
    (void)state;
    try_frames(&of_frames[0], ON_GPU ? 1500 : 90, 6, 2, 3);
}

/* A box in or around a frame, as a row of the matrix. Some are empty, not numbers, huge, or of no frame. */
static kiln_frame random_box(kiln_mat boxes, int64_t row, const kiln_frame *frames, int count)
{
    static const double rubbish[] = {NAN, 3e9, -INFINITY};
    const int number = random_below(count), spoiled = random_below(20), first = (int)boxes.cols - 4;
    kiln_frame f = frames[number];
    const int x = random_below((int)f.pixels.cols + 20) - 20, y = random_below((int)f.pixels.rows + 20) - 20;
    f.crop = kiln_rect_of(x, y, random_below((int)f.pixels.cols + MARGIN - x),
                          random_below((int)f.pixels.rows + MARGIN - y));
    const double sides[] = {x, y, x + f.crop.width, y + f.crop.height};
    mirror_set(boxes, row, 0, spoiled == 0 ? count : spoiled == 1 ? -1 : number);
    for (int k = 0; k < 4; k++)
        mirror_set(boxes, row, first + k, sides[k] + 0.8 * random_unit() - 0.4);
    if (spoiled == 2 || spoiled == 3)
        mirror_set(boxes, row, first + 2, spoiled == 2 ? 1e6 : rubbish[boxes.type == KILN_INT ? 1 : random_below(3)]);
    f.crop.width *= spoiled > 3 || (spoiled < 2 && first == 0);
    return f;
}

static void boxes_equal_the_steps(void **state)
{
    enum { most_boxes = 8 };
    kiln_frame frames[45], boxed[most_boxes];
    (void)state;
    for (size_t n = 0; n < 6 * COUNT(of_boxes); n++) {
        const recipe *r = &of_boxes[n / 6];
        const int count = n % 3 == 0   ? 1
                          : n % 6 == 1 ? (int)COUNT(frames)
                                       : 3,
                  given = random_below(most_boxes + 4) - 1;
        const kiln_tensor_format format = random_format();
        const kiln_fit fit = (kiln_fit)random_below(3);
        arena_reset();
        const kiln_batch dst = random_tensor(most_boxes, 1 + random_below(20), 1 + random_below(40), &format, r->type);
        const kiln_mat boxes =
            scattered_view(most_boxes, n % 6 == 0 ? 4 : 5, 1, random_below(2) ? KILN_INT : KILN_FLOAT);
        const kiln_mat box_count = ARENA_ROW(KILN_INT, 1, given);
        for (int i = 0; i < count; i++)
            frames[i] = random_frame(1 + random_below(40), 1 + random_below(60));
        for (int i = 0; i < most_boxes; i++) {
            boxed[i] = random_box(boxes, i, frames, count);
            boxed[i].place =
                kiln_place_fitted(boxed[i].crop, fit, i < given ? (int)dst.first.cols : 0, (int)dst.first.rows);
        }
        arena_upload();
        assert_ok(r->boxes(frames, count, boxes, box_count, fit, format, dst, NULL));
        for (int i = 0; i < most_boxes; i++)
            mirror_steps(r, &boxed[i], &format, dst, i);
        arena_verify("boxes_to_tensor");
    }
}

static void padding_is_normalised(void **state)
{
    const kiln_tensor_format format =
        kiln_tensor_format_of(KILN_GRAY, kiln_scalar_all(123.675), kiln_scalar_all(58.395), 114);
    (void)state;
    arena_reset();
    const kiln_mat dst = arena_view(1, 2, 1, KILN_FLOAT, 0, 0);
    kiln_frame frame = kiln_frame_of(KILN_GRAY, ARENA_ROW(KILN_UCHAR, 1, 255));
    frame.place = kiln_rect_of(1, 0, 1, 1);
    arena_upload();
    assert_ok(kiln_to_tensor_linear_float(&frame, 1, format, kiln_nchw(dst.data, 1, 1, 1, 2, KILN_FLOAT), NULL));
    adopt_and_verify(dst);
    assert_true(fabs(mirror_value(dst, 0, 0) + 0.16568) < 1e-5 && fabs(mirror_value(dst, 0, 1) - 2.24891) < 1e-5);
}

static void expect_rect(kiln_rect rect, int x, int y, int width, int height)
{
    const kiln_rect wanted = {x, y, width, height};
    assert_memory_equal(&rect, &wanted, sizeof rect);
}

static void places(void **state)
{
    const kiln_rect video = {0, 0, 1920, 1080}, photo = {10, 20, 375, 500};
    (void)state;
    expect_rect(kiln_place_fitted(video, KILN_STRETCH, 640, 480), 0, 0, 640, 480);
    expect_rect(kiln_place_fitted(video, KILN_LETTERBOX, 640, 640), 0, 140, 640, 360);
    expect_rect(kiln_place_fitted(photo, KILN_LETTERBOX, 640, 640), 80, 0, 480, 640);
    expect_rect(kiln_place_fitted(video, KILN_CENTER_CROP, 224, 224), -87, 0, 398, 224);
    expect_rect(kiln_place_fitted(kiln_rect_of(0, 0, 5000, 1), KILN_LETTERBOX, 64, 64), 0, 31, 64, 1);
    expect_rect(kiln_place_resized(photo, 256, 224, 224), -16, -58, 256, 341);
    const kiln_point corner = kiln_point_in_frame(photo, kiln_rect_of(80, 0, 480, 640), 560, 320);
    assert_true(corner.x == 385 && corner.y == 270);
}

TEST_GROUP(cmocka_unit_test(frames_equal_the_steps), cmocka_unit_test(long_windows), cmocka_unit_test(many_frames),
           cmocka_unit_test(boxes_equal_the_steps), cmocka_unit_test(padding_is_normalised), cmocka_unit_test(places))
