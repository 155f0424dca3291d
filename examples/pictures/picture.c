#include "picture.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { RGB = 3 };

kiln_mat new_picture(int64_t rows, int64_t cols)
{
    void *data = malloc((size_t)(rows * cols * RGB));
    if (!data)
        (void)fprintf(stderr, "%s: out of memory\n", program);
    return kiln_mat_wrap(data, rows, cols, RGB, KILN_UCHAR, 0);
}

static kiln_mat read_picture(const char *path)
{
    int cols = 0, rows = 0;
    FILE *file = fopen(path, "rb");
    void *data = file ? stbi_load_from_file(file, &cols, &rows, NULL, RGB) : NULL;
    if (!file || (!data && ferror(file)))
        (void)fprintf(stderr, "%s: can't read %s: %s\n", program, path, strerror(errno));
    else if (!data)
        (void)fprintf(stderr, "%s: %s is damaged or not an image (%s)\n", program, path, stbi_failure_reason());
    if (file)
        (void)fclose(file);
    return kiln_mat_wrap(data, rows, cols, RGB, KILN_UCHAR, 0);
}

/* A landscape with a ball, at a place that depends on the frame. */
static kiln_mat draw_scene(int frame)
{
    enum { ROWS = 360, COLS = 640, HORIZON = 240, RADIUS = 70 };
    const kiln_mat scene = new_picture(ROWS, COLS);
    uint8_t *pixel = scene.data;
    for (int n = 0; pixel && n < ROWS * COLS; n++, pixel += RGB) {
        const int x = n % COLS, y = n / COLS, dx = x - 220 - 90 * frame, dy = y - 200 + 30 * frame;
        const uint8_t ball[RGB] = {240, (uint8_t)(200 - dy / 2), 40};
        const uint8_t sky[RGB] = {(uint8_t)(40 + y / 3), (uint8_t)(80 + y / 3), 200};
        const uint8_t ground[RGB] = {50, (x / 40 + y / 20) % 2 ? 110 : 90, 50};
        memcpy(pixel, dx * dx + dy * dy < RADIUS * RADIUS ? ball : y < HORIZON ? sky : ground, RGB);
    }
    return scene;
}

bool read_pair(kiln_mat *pair, char *const *paths)
{
    const kiln_mat a = pair[0] = paths ? read_picture(paths[0]) : draw_scene(0);
    const kiln_mat b = pair[1] = paths ? read_picture(paths[1]) : draw_scene(1);
    if (a.data && b.data && a.rows == b.rows && a.cols == b.cols)
        return true;
    if (a.data && b.data && paths)
        (void)fprintf(stderr, "%s: the sizes differ: %s is %lld x %lld, and %s is %lld x %lld\n", program, paths[0],
                      (long long)a.cols, (long long)a.rows, paths[1], (long long)b.cols, (long long)b.rows);
    free(a.data);
    free(b.data);
    return false;
}

static void append(void *file, void *bytes, int count)
{
    (void)fwrite(bytes, 1, (size_t)count, file);
}

/* stbi_write_png wouldn't notice a full disk. */
bool write_png(const char *path, kiln_mat picture)
{
    FILE *file = fopen(path, "wb");
    bool written = file && stbi_write_png_to_func(append, file, (int)picture.cols, (int)picture.rows, RGB, picture.data,
                                                  (int)picture.step);
    if (file) {
        written = written && !ferror(file);
        written = fclose(file) == 0 && written;
    }
    if (!written)
        (void)fprintf(stderr, "%s: can't write %s: %s\n", program, path, strerror(errno));
    return written;
}
