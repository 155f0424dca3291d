/* What the YUV engine is told. It converts between colour images and formats whose planes have other sizes.
 *
 * A warp takes a run of two rows, which share their chroma unless the format is packed. Its threads load from any
 * address, and its results pass through shared memory, to leave as whole vectors. */
#ifndef KILN_IMPL_ENGINE_YUV_JOB_H
#define KILN_IMPL_ENGINE_YUV_JOB_H

#include "../../block/operand.h"
#include "../../core/yuv.h"
#include "tuning.h"

typedef enum {
    KILN_IMPL_NV12,
    KILN_IMPL_NV21,
    KILN_IMPL_I420,
    KILN_IMPL_YUYV,
    KILN_IMPL_UYVY,
    KILN_IMPL_P010
} kiln_impl_yuv_format;

enum {
    KILN_IMPL_YUV_RUN = KILN_IMPL_WARP_SIZE * KILN_IMPL_YUV_PIXELS, /* pixels */
    KILN_IMPL_YUV_LINE = 4 * KILN_IMPL_YUV_RUN + KILN_IMPL_VECTOR, /* bytes of shared memory; a warp has two of these */
    KILN_IMPL_YUV_SHARED = 2 * KILN_IMPL_YUV_LINE * KILN_IMPL_YUV_THREADS / KILN_IMPL_WARP_SIZE
};

typedef struct {
    kiln_impl_operand planes[3]; /* Y or the packed pixels, and then any chroma */
    kiln_impl_operand color;
    int32_t channels; /* of the colour image: 3, or 4 with alpha */
    int32_t cols;
    int32_t rows;
    kiln_impl_divisor runs;  /* in a row */
    kiln_impl_divisor pairs; /* of rows, in an image */
    uint32_t warps;          /* that have a run */
    kiln_impl_yuv_decoder decoder;
    kiln_impl_yuv_encoder encoder;
} kiln_impl_yuv_job;

KILN_IMPL_FN int kiln_impl_plane_count(kiln_impl_yuv_format format)
{
    return format == KILN_IMPL_I420 ? 3 : format == KILN_IMPL_YUYV || format == KILN_IMPL_UYVY ? 1 : 2;
}

#endif
