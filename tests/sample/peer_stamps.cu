/* A shared library for peers.py. */
#include <kiln/kiln.h>
#include <kiln/memory.h>

/* clang-format off */
#define BYTES(op) KILN_EXPORT(op, uchar)
#define BOTH(op) BYTES(op) KILN_EXPORT(op, float)
BYTES(resize_nearest) BOTH(resize_linear) BOTH(resize_cubic) BOTH(resize_area)
BOTH(resize_linear_antialiased) BYTES(resize_cubic_antialiased) BYTES(warp_affine_linear) BYTES(warp_perspective_linear)
BOTH(bgr_to_gray) KILN_EXPORT(bgr_to_gray, ushort) BOTH(bgr_to_hsv) BOTH(hsv_to_bgr) BOTH(bgr_to_ycrcb)
BOTH(ycrcb_to_bgr)
BYTES(nv12_to_bgr) BYTES(nv21_to_rgb) BYTES(i420_to_bgr) BYTES(yuyv_to_bgr) BYTES(uyvy_to_rgb)

KILN_IMPL_EXTERN kiln_status to_device(kiln_mat host, kiln_mat *device);
KILN_IMPL_EXTERN kiln_status from_device(kiln_mat *device, kiln_mat host);
/* clang-format on */

kiln_status to_device(kiln_mat host, kiln_mat *device)
{
    const kiln_status status = kiln_mat_alloc(device, host.rows, host.cols, host.channels, host.type);
    return status ? status : kiln_upload(host, *device, NULL);
}

/* It frees the device's copy. */
kiln_status from_device(kiln_mat *device, kiln_mat host)
{
    kiln_status status = kiln_download(*device, host, NULL);
    status = status ? status : kiln_synchronize(NULL);
    return status ? status : kiln_mat_free(device);
}
