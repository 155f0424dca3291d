/* What launchers.py needs from a library of stamps. */
#ifndef PEER_MEMORY_H
#define PEER_MEMORY_H

#include <kiln/memory.h>

KILN_IMPL_EXTERN kiln_status to_device(kiln_mat host, kiln_mat *device);
KILN_IMPL_EXTERN kiln_status from_device(kiln_mat *device, kiln_mat host);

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

#endif
