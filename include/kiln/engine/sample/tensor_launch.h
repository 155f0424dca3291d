/* to_tensor's host side. It checks every frame before the first launch, and then passes them on a group at a time. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_TENSOR_LAUNCH_H
#define KILN_IMPL_ENGINE_SAMPLE_TENSOR_LAUNCH_H

#include "launch.h"
#include "tensor.h"
#include "tensor_window.h"

/* A launcher's arguments, other than its views. */
typedef struct {
    const kiln_frame *frames;
    int count;
    const kiln_tensor_format *format;
    const kiln_fit *fit; /* null without boxes, which are the call's first source, and their count the second */
} kiln_impl_tensor_call;

KILN_IMPL_HOST bool kiln_impl_is_yuv(kiln_format format)
{
    return format == KILN_NV12 || format == KILN_P010;
}

KILN_IMPL_HOST kiln_impl_view kiln_impl_plane_of(const kiln_frame *f, bool chroma)
{
    return kiln_impl_view_of(kiln_batch_of(chroma ? f->chroma : f->pixels, 1, 0),
                             chroma ? KILN_ARG_CHROMA : KILN_ARG_FRAME);
}

/* Checks a frame against the views that the call has so far, and leaves those as they were. */
KILN_IMPL_HOST void kiln_impl_check_frame(kiln_impl_call *call, const kiln_frame *f, bool boxed)
{
    const kiln_impl_view pixels = kiln_impl_plane_of(f, false), chroma = kiln_impl_plane_of(f, true);
    const kiln_type type = f->format == KILN_P010 ? KILN_USHORT : KILN_UCHAR;
    const kiln_mat *m = &f->pixels;
    const bool colored = f->format == KILN_BGR || f->format == KILN_RGB, yuv = kiln_impl_is_yuv(f->format);
    const int checked = call->checked;
    kiln_impl_refuse_if(call, (unsigned)f->format > KILN_P010 || (yuv && (unsigned)f->yuv > KILN_BT2020_FULL),
                        KILN_ARG_FRAME, KILN_BAD_VALUE);
    kiln_impl_check(call, &pixels, type);
    kiln_impl_check_sides(call, &pixels);
    kiln_impl_refuse_if(call, colored ? m->channels != 3 && m->channels != 4 : m->channels != 1, KILN_ARG_FRAME,
                        KILN_CHANNEL_MISMATCH);
    kiln_impl_refuse_if(call, kiln_impl_is_empty(m), KILN_ARG_FRAME, KILN_EMPTY);
    if (yuv && !call->status) {
        kiln_impl_check_matrix(call, &chroma, type, (m->rows + 1) / 2, (m->cols + 1) / 2, 2);
        kiln_impl_check_sides(call, &chroma);
    }
    if (!boxed) {
        const kiln_mat crop = kiln_mat_roi(*m, f->crop.x, f->crop.y, f->crop.width, f->crop.height);
        kiln_impl_refuse_if(call, crop.rows < 1 || crop.cols < 1, KILN_ARG_FRAME, KILN_BAD_CROP);
        kiln_impl_refuse_if(call, kiln_impl_min(f->place.width, f->place.height) < 1, KILN_ARG_FRAME, KILN_BAD_PLACE);
    }
    kiln_impl_check_overlaps(call);
    call->checked = checked;
}

KILN_IMPL_HOST void kiln_impl_plan_format(kiln_impl_tensor_job *job, kiln_impl_call *call,
                                          const kiln_tensor_format *format)
{
    job->channels = format->order == KILN_GRAY ? 1 : 3;
    job->rgb = format->order == KILN_RGB;
    job->planar = call->dst[0].mat.channels == 1;
    kiln_impl_refuse_if(call, (unsigned)format->order > KILN_GRAY, KILN_ARG_TENSOR, KILN_BAD_VALUE);
    for (int c = 0; c < job->channels; c++) {
        const int n = job->rgb ? 2 - c : c;
        const double deviation = format->deviation.v[n], padding = format->padding.v[n];
        const double scale = deviation != 0 ? 1 / deviation : 0,
                     offset = -format->mean.v[n] / (scale != 0 ? deviation : 1);
        const bool right = scale != 0 && fabs(scale) < 1e38 && fabs(offset) < 1e38 && padding >= 0 && padding <= 255;
        kiln_impl_refuse_if(call, !right, KILN_ARG_TENSOR, KILN_BAD_VALUE);
        job->scale[c] = right ? (float)scale : 0;
        job->offset[c] = right ? (float)offset : 0;
        job->padding[c] = kiln_impl_double_to_int(padding);
    }
}

/* Checks the boxes, and gives their rows. */
KILN_IMPL_HOST int64_t kiln_impl_plan_boxes(kiln_impl_tensor_job *job, kiln_impl_call *call,
                                            const kiln_impl_tensor_call *t)
{
    const kiln_mat *boxes = &call->src[0].mat;
    job->float_boxes = boxes->type != KILN_INT;
    job->box_cols = boxes->cols == 4 && t->count == 1 ? 4 : 5;
    job->box_count = (const char *)call->src[1].mat.data;
    job->fit = *t->fit;
    kiln_impl_check_matrix(call, call->src, job->float_boxes ? KILN_FLOAT : KILN_INT, boxes->rows, job->box_cols, 1);
    kiln_impl_check_sides(call, call->src);
    kiln_impl_check_matrix(call, call->src + 1, KILN_INT, 1, 1, 1);
    kiln_impl_refuse_if(call, (unsigned)job->fit > KILN_CENTER_CROP, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    kiln_impl_refuse_if(call, t->count == 0 && boxes->rows > 0, KILN_ARG_FRAME, KILN_EMPTY);
    return call->status ? 0 : boxes->rows;
}

/* Puts a group of frames in the job, and their bytes after the launch's regions. */
KILN_IMPL_HOST void kiln_impl_list_frames(kiln_impl_tensor_job *job, const kiln_frame *frames, int count,
                                          kiln_impl_region *regions, int *listed)
{
    for (int i = 0; i < count; i++) {
        const kiln_frame *f = &frames[i];
        const bool yuv = kiln_impl_is_yuv(f->format), deep = f->format == KILN_P010;
        const kiln_impl_frame frame = {(const char *)f->pixels.data,
                                       yuv ? (const char *)f->chroma.data : NULL,
                                       (uint32_t)f->pixels.step,
                                       yuv ? (uint32_t)f->chroma.step : 0,
                                       (int32_t)f->pixels.cols,
                                       (int32_t)f->pixels.rows,
                                       f->crop,
                                       f->place,
                                       (uint8_t)f->format,
                                       (uint8_t)f->pixels.channels,
                                       (uint8_t)(yuv ? 2 * (int)f->yuv + deep : 0)};
        job->frames[i] = frame;
        if (yuv && !job->decoders[frame.decoder].y)
            job->decoders[frame.decoder] = kiln_impl_decoder_of(f->yuv, deep ? 10 : 8);
        for (int plane = 0; plane <= (int)yuv; plane++) {
            const kiln_batch batch = kiln_batch_of(plane ? f->chroma : f->pixels, 1, 0);
            regions[(*listed)++] = kiln_impl_region_of(&batch, false);
        }
    }
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_tensor(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                          kiln_impl_method method, kiln_type type,
                                                          const kiln_impl_tensor_call *t)
{
    const kiln_impl_view *dst = call->dst;
    const bool windowed = method >= KILN_IMPL_AREA;
    kiln_impl_tensor_job job;
    memset(&job, 0, sizeof job);
    kiln_impl_refuse_if(call, t->count < 0, KILN_ARG_FRAME, KILN_BAD_SHAPE);
    kiln_impl_refuse_if(call, t->count > 0 && !t->frames, KILN_ARG_FRAME, KILN_NULL_DATA);
    kiln_impl_plan_format(&job, call, t->format);
    const int64_t images = t->fit ? kiln_impl_plan_boxes(&job, call, t) : t->count,
                  planes = job.planar ? job.channels : 1;
    kiln_impl_check(call, dst, type);
    kiln_impl_check_size(call, dst, images * planes, dst->mat.rows, dst->mat.cols, job.planar ? 1 : job.channels);
    kiln_impl_check_sides(call, dst);
    for (int i = 0; i < t->count && !call->status; i++)
        kiln_impl_check_frame(call, &t->frames[i], t->fit != NULL);
    if (call->status || !kiln_impl_has_elements(dst))
        return call->status;

    const kiln_impl_window_shape largest = kiln_impl_frame_windows(3, KILN_IMPL_SIDE_LIMIT, KILN_IMPL_SIDE_LIMIT);
    const int64_t across = kiln_impl_divide_up(dst->mat.cols, windowed ? largest.cols : (int)KILN_IMPL_TENSOR_THREADS);
    const int64_t down = kiln_impl_divide_up(dst->mat.rows, windowed ? largest.rows : (int)KILN_IMPL_TENSOR_ROWS);
    const int64_t most = kiln_impl_plan_tiles(&job.views.tiling, call, across, down);
    const int64_t group = kiln_impl_min(t->fit ? INT32_MAX : most, KILN_IMPL_TENSOR_FRAMES);
    const int32_t shared =
        windowed ? kiln_impl_window_memory_of(&largest, method, KILN_UCHAR).end : kiln_impl_tensor_shared(type);
    kiln_impl_region regions[KILN_IMPL_MAX_REGIONS + 2 * KILN_IMPL_TENSOR_FRAMES];
    kiln_impl_launch launch = {kernel,
                               &job,
                               0,
                               1,
                               (uint32_t)(windowed ? KILN_IMPL_WINDOW_THREADS : KILN_IMPL_TENSOR_THREADS),
                               (uint32_t)shared,
                               call->stream,
                               regions,
                               0};
    memcpy(regions, call->regions, (size_t)call->checked * sizeof *regions);
    job.cols = (int32_t)dst->mat.cols;
    job.rows = (int32_t)dst->mat.rows;
    job.frame_count = t->count;
    for (int64_t first = 0; first < t->count; first += group) {
        const int64_t count = kiln_impl_min(t->count - first, group), end = t->fit ? images : first + count;
        launch.region_count = call->checked;
        kiln_impl_list_frames(&job, t->frames + first, (int)count, regions, &launch.region_count);
        job.first_frame = (int32_t)first;
        for (int64_t image = t->fit ? 0 : first; image < end && !call->status; image += most) {
            job.first_box = (int32_t)image;
            job.views.src = kiln_impl_operand_at(call->src, 0, image, 0);
            job.views.dst = kiln_impl_operand_at(dst, image * planes, 0, 0);
            launch.blocks = (uint32_t)(kiln_impl_min(end - image, most) * across * down);
            call->status = kiln_impl_from_cuda(kiln_impl_enqueue(&launch));
        }
    }
    return call->status;
}

#endif
