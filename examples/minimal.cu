/* Build with: nvcc -arch=native -Iinclude examples/minimal.cu */
#include <kiln/kiln.h>
#include <kiln/memory.h>
#include <stdio.h>

KILN_DEFINE(cmp_lt_scalar, float) /* the one kernel that this program holds */

int main(void)
{
    float depth[2][3] = {{0.5F, 2, 1}, {9, 1.25F, 4}};
    unsigned char nearer[2][3] = {{0}};
    kiln_mat src = kiln_mat_wrap(NULL, 0, 0, 1, KILN_FLOAT, 0), mask = src;
    kiln_status status = kiln_mat_alloc(&src, 2, 3, 1, KILN_FLOAT);
    status = status ? status : kiln_mat_alloc(&mask, 2, 3, 1, KILN_UCHAR);
    status = status ? status : kiln_upload(kiln_mat_wrap(depth, 2, 3, 1, KILN_FLOAT, 0), src, NULL);
    status = status ? status : kiln_cmp_lt_scalar_float(src, kiln_scalar_all(1.5), mask, NULL);
    status = status ? status : kiln_download(mask, kiln_mat_wrap(nearer, 2, 3, 1, KILN_UCHAR, 0), NULL);
    status = status ? status : kiln_synchronize(NULL);
    for (int y = 0; y < 2 && !status; y++)
        printf("%3d %3d %3d\n", nearer[y][0], nearer[y][1], nearer[y][2]);
    puts(kiln_status_string(status));
    kiln_mat_free(&src);
    kiln_mat_free(&mask);
    return status != KILN_OK;
}
