/* The frame that both examples start from. Its blue grows to the right, its green grows downwards, and its red is 200.
 */
#ifndef FRAME_H
#define FRAME_H

#include <stdio.h>

#include <kiln/memory.h>

enum { FRAME_SIDE = 256 };

static inline kiln_status make_frame(kiln_mat *frame)
{
    static uint8_t pixels[FRAME_SIDE][FRAME_SIDE][3];
    for (int y = 0; y < FRAME_SIDE; y++) {
        for (int x = 0; x < FRAME_SIDE; x++) {
            pixels[y][x][0] = (uint8_t)x;
            pixels[y][x][1] = (uint8_t)y;
            pixels[y][x][2] = 200;
        }
    }
    const kiln_status status = kiln_mat_alloc(frame, FRAME_SIDE, FRAME_SIDE, 3, KILN_UCHAR);
    return status ? status : kiln_upload(kiln_mat_wrap(pixels, FRAME_SIDE, FRAME_SIDE, 3, KILN_UCHAR, 0), *frame, NULL);
}

/* Frees both matrices, and gives the program's exit code. */
static inline int finish(kiln_status status, kiln_mat *frame, kiln_mat *tensor)
{
    if (status)
        (void)fprintf(stderr, "%s\n", kiln_status_string(status));
    kiln_mat_free(frame);
    kiln_mat_free(tensor);
    return status != KILN_OK;
}

#endif
