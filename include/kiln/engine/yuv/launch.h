/* The YUV engine's host side. */
#ifndef KILN_IMPL_ENGINE_YUV_LAUNCH_H
#define KILN_IMPL_ENGINE_YUV_LAUNCH_H

#include "../../core/launch.h"
#include "job.h"

/* Plane p of a format. The call's first source sets the size. */
KILN_IMPL_HOST void kiln_impl_check_plane(kiln_impl_call *call, const kiln_impl_view *view, kiln_impl_yuv_format format,
                                          int p)
{
    const int count = kiln_impl_plane_count(format);
    const int64_t rows = call->src[0].mat.rows, cols = call->src[0].mat.cols;
    kiln_impl_check(call, view, format == KILN_IMPL_P010 ? KILN_USHORT : KILN_UCHAR);
    kiln_impl_check_size(call, view, call->src[0].images, p ? rows - rows / 2 : rows, p ? cols - cols / 2 : cols,
                         p + 1 == count && count < 3 ? 2 : 1);
}

KILN_IMPL_HOST void kiln_impl_check_color(kiln_impl_call *call, const kiln_impl_view *view)
{
    const kiln_impl_view *first = call->src;
    kiln_impl_check(call, view, KILN_UCHAR);
    kiln_impl_check_size(call, view, first->images, first->mat.rows, first->mat.cols, 3 + (view->mat.channels == 4));
}

/* The planes are the call's sources, or its destinations if it `encodes`. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_yuv(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                       kiln_impl_yuv_format format, kiln_yuv yuv, bool encodes)
{
    const kiln_impl_view *first = call->src, *planes = encodes ? call->dst : call->src;
    const kiln_impl_view *color = encodes ? call->src : call->dst;
    const int count = kiln_impl_plane_count(format);
    const int64_t rows = first->mat.rows, cols = first->mat.cols;
    const int64_t limit = (int64_t)1 << 28; /* so that a row's bytes fit 31 bits */
    if (encodes)
        kiln_impl_check_color(call, color);
    for (int p = 0; p < count; p++)
        kiln_impl_check_plane(call, planes + p, format, p);
    if (!encodes)
        kiln_impl_check_color(call, color);
    kiln_impl_refuse_if(call, count == 1 && cols % 2 != 0, KILN_ARG_SRC, KILN_ODD_WIDTH);
    kiln_impl_refuse_if(call, (unsigned)yuv > KILN_BT2020_FULL, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    if (kiln_impl_check_overlaps(call) || !kiln_impl_has_elements(first))
        return call->status;
    const int64_t runs = kiln_impl_divide_up(cols, KILN_IMPL_YUV_RUN), pairs = kiln_impl_divide_up(rows, 2);
    kiln_impl_refuse_if(call, rows > limit || cols > limit || runs * pairs > 4 * limit, KILN_ARG_SRC, KILN_TOO_LARGE);
    if (call->status)
        return call->status;

    kiln_impl_yuv_job job;
    job.channels = color->mat.channels;
    job.cols = (int32_t)cols;
    job.rows = (int32_t)rows;
    job.runs = kiln_impl_divisor_of(runs);
    job.pairs = kiln_impl_divisor_of(pairs);
    job.decoder = kiln_impl_decoder_of(yuv, format == KILN_IMPL_P010 ? 10 : 8);
    job.encoder = kiln_impl_encoder_of(yuv);
    const int64_t most = kiln_impl_max(KILN_IMPL_SLICE / (runs * pairs), 1);
    for (int64_t image = 0; image < first->images; image += most) {
        for (int p = 0; p < 3; p++)
            job.planes[p] = kiln_impl_operand_at(planes + p, image, 0, 0);
        job.color = kiln_impl_operand_at(color, image, 0, 0);
        job.warps = (uint32_t)(kiln_impl_min(first->images - image, most) * runs * pairs);
        kiln_impl_launch_kernel(call, kernel, &job,
                                kiln_impl_divide_up(job.warps, KILN_IMPL_YUV_THREADS / KILN_IMPL_WARP_SIZE), 1,
                                KILN_IMPL_YUV_THREADS, KILN_IMPL_YUV_SHARED);
    }
    return call->status;
}

#endif
