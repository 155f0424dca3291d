/* Views of memory from cudaMalloc3D. A plain C file needs CUDA's include folder for this header. */
#ifndef KILN_IMPL_INTEROP_PITCHED_H
#define KILN_IMPL_INTEROP_PITCHED_H

#include <driver_types.h>

#include "../core/view.h"

/* The first slice. You give the columns, since xsize counts bytes in some programs and elements in others. */
KILN_IMPL_HOST kiln_mat kiln_mat_from_pitched(struct cudaPitchedPtr memory, int64_t cols, int channels, kiln_type type)
{
    const kiln_mat m = {memory.ptr, memory.pitch, (int64_t)memory.ysize, cols, channels, type};
    return m;
}

/* The first `depth` slices. */
KILN_IMPL_HOST kiln_batch kiln_batch_from_pitched(struct cudaPitchedPtr memory, int64_t cols, int channels,
                                                  kiln_type type, int64_t depth)
{
    return kiln_batch_of(kiln_mat_from_pitched(memory, cols, channels, type), depth, memory.pitch * memory.ysize);
}

#endif
