/* Draws the pictures of images.md and filters.md with kiln's host backend, into the current folder. draw.sh runs it. */
#include <stdio.h>
#include <stdlib.h>

#include "picture.h"

/* clang-format off */
#define BYTES(op) KILN_DEFINE(op, uchar)
BYTES(set) BYTES(resize_nearest) BYTES(resize_linear) BYTES(resize_cubic) BYTES(resize_area)
BYTES(resize_linear_antialiased) BYTES(resize_cubic_antialiased) BYTES(warp_perspective_linear) BYTES(to_tensor_linear)
BYTES(gaussian) BYTES(median) BYTES(bilateral) BYTES(erode) BYTES(dilate) BYTES(open)
BYTES(close) BYTES(box)
    /* clang-format on */

    enum {
        SIDE = 128,
        GAP = 8
    }; /* pixels of a panel, and between two */

const char program[] = "draw";

typedef kiln_status resize_fn(kiln_mat src, kiln_mat dst, kiln_stream stream);

static void check(bool done)
{
    if (!done) {
        (void)fprintf(stderr, "%s: a step failed\n", program);
        exit(EXIT_FAILURE);
    }
}

static kiln_mat white(int rows, int cols)
{
    const kiln_mat picture = new_picture(rows, cols, 3, KILN_UCHAR);
    check(picture.data && kiln_set_uchar(kiln_scalar_all(255), picture, NULL) == KILN_OK);
    return picture;
}

static kiln_mat strip_of(int panels)
{
    return white(SIDE, panels * (SIDE + GAP) - GAP);
}

static kiln_mat panel(kiln_mat strip, int n)
{
    return kiln_mat_roi(strip, (int64_t)n * (SIDE + GAP), 0, SIDE, SIDE);
}

static void save(const char *path, kiln_mat strip)
{
    check(write_png(path, strip));
    free(strip.data);
}

/* Rings that grow finer outwards, where any sampling without a filter shows false ones. */
static void draw_shrinking(void)
{
    resize_fn *const ways[] = {kiln_resize_nearest_uchar, kiln_resize_linear_uchar, kiln_resize_area_uchar,
                               kiln_resize_linear_antialiased_uchar, kiln_resize_cubic_antialiased_uchar};
    const kiln_mat rings = white(600, 600), strip = strip_of(5);
    for (int y = 0; y < rings.rows; y++)
        for (int x = 0; x < rings.cols; x++)
            memset(kiln_mat_at(&rings, x, y),
                   (int)(127.5 + 127 * cos(((x - 300) * (x - 300) + (y - 300) * (y - 300)) / 400.0)), 3);
    for (int n = 0; n < 5; n++)
        check(ways[n](rings, panel(strip, n), NULL) == KILN_OK);
    free(rings.data);
    save("shrinking.png", strip);
}

static void draw_enlarging(kiln_mat scene)
{
    resize_fn *const ways[] = {kiln_resize_nearest_uchar, kiln_resize_linear_uchar, kiln_resize_cubic_uchar};
    const kiln_mat tiny = white(12, 12), strip = strip_of(3);
    check(kiln_resize_area_uchar(scene, tiny, NULL) == KILN_OK);
    for (int n = 0; n < 3; n++)
        check(ways[n](tiny, panel(strip, n), NULL) == KILN_OK);
    free(tiny.data);
    save("enlarging.png", strip);
}

static void draw_borders(kiln_mat scene)
{
    const kiln_mat small = white(45, 60), strip = strip_of(5);
    const kiln_transform tilt = {{{1.2, 0.1, 30}, {-0.15, 1.2, 45}, {0.002, 0, 1}}};
    check(kiln_resize_area_uchar(scene, small, NULL) == KILN_OK);
    for (int n = 0; n < 5; n++)
        check(kiln_warp_perspective_linear_uchar(small, tilt, kiln_border_of((kiln_border_mode)n), panel(strip, n),
                                                 NULL) == KILN_OK);
    free(small.data);
    save("borders.png", strip);
}

static void draw_fits(kiln_mat scene)
{
    const kiln_tensor_format format = kiln_tensor_format_of(KILN_RGB, kiln_scalar_all(0), kiln_scalar_all(1), 114);
    const kiln_mat strip = strip_of(3);
    kiln_frame frame = kiln_frame_of(KILN_RGB, scene);
    for (int n = 0; n < 3; n++) {
        frame.place = kiln_place_fitted(frame.crop, (kiln_fit)n, SIDE, SIDE);
        check(kiln_to_tensor_linear_uchar(&frame, 1, format, kiln_batch_of(panel(strip, n), 1, 0), NULL) == KILN_OK);
    }
    save("fits.png", strip);
}

/* A small generator, so that the pictures are the same everywhere. */
static int next_below(int limit)
{
    static uint32_t state = 1;
    state = state * 1664525U + 1013904223U;
    return (int)(state >> 8) % limit;
}

static void draw_smoothing(kiln_mat scene)
{
    const kiln_border border = kiln_border_of(KILN_BORDER_REFLECT_101);
    const kiln_mat strip = strip_of(5), noisy = panel(strip, 0);
    check(kiln_resize_area_uchar(kiln_mat_roi(scene, 0, 0, scene.rows, scene.rows), noisy, NULL) == KILN_OK);
    for (int n = 0; n < SIDE * SIDE; n++) {
        uint8_t *pixel = kiln_mat_at(&noisy, n % SIDE, n / SIDE);
        const int noise = next_below(80) ? next_below(41) - 20 : 255;
        for (int c = 0; c < 3; c++)
            pixel[c] = KILN_SATURATE(uchar, pixel[c] + noise);
    }
    check(kiln_box_uchar(noisy, 7, 7, border, panel(strip, 1), NULL) == KILN_OK);
    check(kiln_gaussian_uchar(noisy, 7, 7, 0, 0, border, panel(strip, 2), NULL) == KILN_OK);
    check(kiln_median_uchar(noisy, 7, panel(strip, 3), NULL) == KILN_OK);
    check(kiln_bilateral_uchar(noisy, 7, 70, 3, border, panel(strip, 4), NULL) == KILN_OK);
    save("smoothing.png", strip);
}

/* A white ring with holes in it, and specks around it. */
static void draw_morphology(void)
{
    const kiln_workspace none = {NULL, 0};
    const kiln_mat strip = strip_of(5), mask = panel(strip, 0);
    for (int n = 0; n < SIDE * SIDE; n++) {
        const int x = n % SIDE, y = n / SIDE;
        const bool speck = x % 19 < 3 && (y + x / 19 * 7) % 23 < 3;
        memset(kiln_mat_at(&mask, x, y), (fabs(hypot(x - 64, y - 64) - 36) < 14) != speck ? 255 : 0, 3);
    }
    check(kiln_erode_uchar(mask, 5, 5, panel(strip, 1), NULL) == KILN_OK);
    check(kiln_dilate_uchar(mask, 5, 5, panel(strip, 2), NULL) == KILN_OK);
    check(kiln_open_uchar(mask, 5, 5, panel(strip, 3), none, NULL) == KILN_OK);
    check(kiln_close_uchar(mask, 5, 5, panel(strip, 4), none, NULL) == KILN_OK);
    save("morphology.png", strip);
}

int main(void)
{
    kiln_mat pair[2];
    check(draw_pair(pair));
    draw_shrinking();
    draw_enlarging(pair[0]);
    draw_borders(pair[0]);
    draw_fits(pair[0]);
    draw_smoothing(pair[0]);
    draw_morphology();
    free(pair[0].data);
    free(pair[1].data);
    return EXIT_SUCCESS;
}
