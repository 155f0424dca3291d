#include "picture.h"

#include <stdio.h>
#include <stdlib.h>

enum { RGB = 3 };

kiln_mat new_picture(int64_t rows, int64_t cols, int channels, kiln_type type)
{
    kiln_mat picture = kiln_mat_wrap(NULL, rows, cols, channels, type, 0);
    picture.data = calloc((size_t)rows, picture.step);
    if (!picture.data)
        (void)fprintf(stderr, "%s: out of memory\n", program);
    return picture;
}

/* A landscape with a ball, at a place that depends on the frame. */
static kiln_mat draw_scene(int frame)
{
    enum { ROWS = 360, COLS = 640, HORIZON = 240, RADIUS = 70 };
    const kiln_mat scene = new_picture(ROWS, COLS, RGB, KILN_UCHAR);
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

bool draw_pair(kiln_mat *pair)
{
    pair[0] = draw_scene(0);
    pair[1] = draw_scene(1);
    return pair[0].data && pair[1].data;
}
