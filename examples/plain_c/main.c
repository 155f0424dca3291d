/* Plain C that calls kiln. The build finds the calls, and writes kernels.h and the one .cu file. */
#include <stdio.h>

#include <kiln/memory.h>

#include "kernels.h"
#include "spots.h"

int main(void)
{
    kiln_mat image = {0};
    double count = 0;
    kiln_status status = kiln_mat_alloc(&image, 480, 640, 1, KILN_FLOAT);
    if (!status)
        status = kiln_set_float(kiln_scalar_all(0.1), image, NULL);
    if (!status)
        status = kiln_set_float(kiln_scalar_all(0.9), kiln_mat_roi(image, 101, 57, 30, 20), NULL);
    if (!status)
        status = count_spots(image, 0.5, &count);
    kiln_mat_free(&image);
    if (status) {
        (void)fprintf(stderr, "plain_c: %s (status %d)\n", kiln_status_string(status), status);
        return 1;
    }
    printf("%.0f bright pixels (%s backend)\n", count, kiln_backend_name());
    return 0;
}
