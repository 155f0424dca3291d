/* Turns 32 crops of a frame into a batch for a network, with one kernel.
 * Build with: nvcc -arch=native -Iinclude examples/tensors/letterbox.cu */
#include "frame.h"
#include "letterbox.h"

enum { SIDE = 224 };

static kiln_half result[CROPS][3][SIDE][SIDE];

/* As the bytes that it stands for. */
static void print_pixel(int image, int x, int y)
{
    printf(" at %d,%d:", x, y);
    for (int plane = 0; plane < 3; plane++)
        printf(" %.0f", (double)(255 * kiln_half_value(result[image][plane][y][x])));
}

int main(void)
{
    kiln_rect crops[CROPS];
    for (int i = 0; i < CROPS; i++)
        crops[i] = kiln_rect_of(i, 2 * i, 224 - 6 * i, 56 + 4 * i);
    const kiln_mat host = kiln_mat_wrap(result, (int64_t)CROPS * 3 * SIDE, SIDE, 1, KILN_HALF, 0);
    kiln_mat frame = kiln_mat_wrap(NULL, 0, 0, 1, KILN_UCHAR, 0), tensor = frame;

    kiln_status status = make_frame(&frame);
    status = status ? status : kiln_mat_alloc(&tensor, host.rows, host.cols, 1, KILN_HALF);
    status = status ? status : crops_to_tensor(frame, crops, SIDE, (kiln_half *)tensor.data, NULL);
    status = status ? status : kiln_download(tensor, host, NULL);
    status = status ? status : kiln_synchronize(NULL);
    for (int i = 0; i < CROPS && !status; i++) {
        printf("crop %2d, %3d x %3d,", i, crops[i].width, crops[i].height);
        print_pixel(i, 0, 0);
        print_pixel(i, 100, 100);
        printf("\n");
    }
    return finish(status, &frame, &tensor);
}
