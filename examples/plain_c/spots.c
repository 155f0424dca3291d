#include "spots.h"

#include <kiln/memory.h>

#include "kernels.h"

kiln_status count_spots(kiln_mat image, double level, double *count)
{
    kiln_mat bright = {0}, result = {0}, scratch = {0};
    kiln_status status = kiln_mat_alloc(&bright, image.rows, image.cols, 1, KILN_UCHAR);
    const size_t size = kiln_count_nonzero_uchar_workspace_size(bright);
    if (!status)
        status = kiln_mat_alloc(&result, 1, 1, 1, KILN_DOUBLE);
    if (!status)
        status = kiln_mat_alloc(&scratch, 1, (int64_t)size, 1, KILN_UCHAR);
    if (!status)
        status = kiln_cmp_gt_scalar_float(image, kiln_scalar_all(level), bright, NULL);
    if (!status)
        status = kiln_count_nonzero_uchar(bright, result, (kiln_workspace){scratch.data, size}, NULL);
    if (!status)
        status = kiln_download(result, kiln_mat_wrap(count, 1, 1, 1, KILN_DOUBLE, 0), NULL);
    if (!status)
        status = kiln_synchronize(NULL);
    kiln_mat_free(&bright);
    kiln_mat_free(&result);
    kiln_mat_free(&scratch);
    return status;
}
