#include "device.h"

#include <stdio.h>
#include <stdlib.h>

void require_gpu(void)
{
#ifndef KILN_HOST
    const cudaError_t error = cudaGetDeviceCount(&(int){0});
    if (error == cudaSuccess)
        return;
    (void)fprintf(stderr, "%s: no usable GPU: %s\n", program, cudaGetErrorString(error));
    exit(EXIT_NO_GPU);
#endif
}

void check(kiln_status status)
{
    if (status == KILN_OK)
        return;
    (void)fprintf(stderr, "%s: %s (status %d)\n", program, kiln_status_string(status), status);
    exit(EXIT_FAILURE);
}

kiln_mat on_device(int64_t rows, int64_t cols, int channels, kiln_type type)
{
    kiln_mat m = {0};
    check(kiln_mat_alloc(&m, rows, cols, channels, type));
    return m;
}

kiln_workspace new_workspace(size_t size)
{
    return (kiln_workspace){on_device(1, (int64_t)size, 1, KILN_UCHAR).data, size};
}

void fetch(kiln_mat device, void *host, kiln_stream stream)
{
    check(
        kiln_download(device, kiln_mat_wrap(host, device.rows, device.cols, device.channels, device.type, 0), stream));
    check(kiln_synchronize(stream));
}

void save(kiln_mat device, const char *path, kiln_stream stream)
{
    const kiln_mat picture = new_picture(device.rows, device.cols, device.channels, device.type);
    if (picture.data)
        fetch(device, picture.data, stream);
    const bool written = picture.data && write_png(path, picture);
    free(picture.data);
    if (!written)
        exit(EXIT_FAILURE);
    printf("wrote %s\n", path);
}
