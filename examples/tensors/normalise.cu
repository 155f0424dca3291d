/* Crops a frame and turns it into a network's input, with one kernel.
 * Build with: nvcc -arch=native -Iinclude examples/tensors/normalise.cu */
#include "frame.h"
#include "normalise.h"

enum { SIDE = 223 };

int main(void)
{
    static const float mean[3] = {0.485F, 0.456F, 0.406F}, deviation[3] = {0.229F, 0.224F, 0.225F};
    static float result[3][SIDE][SIDE];
    const kiln_mat host = kiln_mat_wrap(result, 3 * (int64_t)SIDE, SIDE, 1, KILN_FLOAT, 0);
    kiln_mat frame = kiln_mat_wrap(NULL, 0, 0, 1, KILN_UCHAR, 0), tensor = frame;

    kiln_status status = make_frame(&frame);
    status = status ? status : kiln_mat_alloc(&tensor, host.rows, host.cols, 1, KILN_FLOAT);
    status = status ? status
                    : image_to_tensor(kiln_mat_roi(frame, 17, 5, SIDE, SIDE), levels_for(mean, deviation),
                                      (float *)tensor.data, NULL);
    status = status ? status : kiln_download(tensor, host, NULL);
    status = status ? status : kiln_synchronize(NULL);
    for (int at = 0; at < SIDE && !status; at += SIDE / 2)
        printf("at %3d,%3d: red %6.3f, green %6.3f, blue %6.3f\n", at, at, (double)result[0][at][at],
               (double)result[1][at][at], (double)result[2][at][at]);
    return finish(status, &frame, &tensor);
}
