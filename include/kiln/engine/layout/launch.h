/* Checks flips, transposes and reorderings, and picks a kernel for each. Short dense rows and small dense images would
 * leave lanes idle, so the move kernel takes each of those as one pixel of many channels. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_LAUNCH_H
#define KILN_IMPL_ENGINE_LAYOUT_LAUNCH_H

#include "move_launch.h"
#include "transpose_launch.h"

/* Checks a source and a destination for the same pixels, perhaps transposed. They may be the same view. Returns whether
 * there is anything to launch. */
KILN_IMPL_HOST bool kiln_impl_check_pair(kiln_impl_call *call, kiln_type type, bool transposed, int channels)
{
    const kiln_mat *src = &call->src[0].mat;
    call->src[0].in_place = true;
    kiln_impl_check(call, call->src, type);
    kiln_impl_check(call, call->dst, type);
    kiln_impl_check_size(call, call->dst, call->src[0].images, transposed ? src->cols : src->rows,
                         transposed ? src->rows : src->cols, channels);
    return !kiln_impl_check_overlaps(call) && kiln_impl_has_elements(call->src);
}

/* The same bytes as one row, with a pixel for each dense row; or with `images`, for each image of a dense batch. */
KILN_IMPL_HOST kiln_impl_view kiln_impl_as_pixels(kiln_impl_view view, bool images)
{
    view.mat.channels *= (int)(view.mat.cols * (images ? view.mat.rows : 1));
    view.mat.cols = images ? view.images : view.mat.rows;
    view.mat.rows = 1;
    view.images = images ? 1 : view.images;
    return view;
}

KILN_IMPL_HOST bool kiln_impl_has_small_images(const kiln_impl_call *call)
{
    const kiln_impl_view *src = call->src;
    return src->images > 1 && kiln_impl_is_dense(src) && kiln_impl_is_dense(call->dst) &&
           (size_t)src->mat.rows * kiln_impl_row_bytes(&src->mat) <= KILN_IMPL_IMAGE_AS_PIXEL;
}

KILN_IMPL_HOST bool kiln_impl_has_thin_rows(const kiln_impl_view *view)
{
    return kiln_impl_has_dense_rows(view) && kiln_impl_row_bytes(&view->mat) <= KILN_IMPL_ROW_AS_PIXEL;
}

/* Flips or transposes by reordering the channels of pixels that are whole rows, or whole images. */
KILN_IMPL_HOST kiln_status kiln_impl_launch_as_pixels(kiln_impl_call *call, kiln_impl_kernel *kernel, int way,
                                                      bool transposed, bool images)
{
    const kiln_impl_view src = kiln_impl_as_pixels(call->src[0], images),
                         dst = kiln_impl_as_pixels(call->dst[0], images);
    const int channels = call->src[0].mat.channels, cols = (int)call->src[0].mat.cols;
    const int rows = images ? (int)call->src[0].mat.rows : 1;
    kiln_impl_move_job job;
    kiln_impl_begin_moves(&job);
    job.reorders = true;
    for (int pixel = 0, m = 0; pixel < rows * cols; pixel++) {
        const int y = transposed ? pixel % rows : pixel / cols, x = transposed ? pixel / rows : pixel % cols;
        const int from =
            (way & KILN_IMPL_UPWARDS ? rows - 1 - y : y) * cols + (way & KILN_IMPL_LEFTWARDS ? cols - 1 - x : x);
        for (int channel = 0; channel < channels; channel++)
            job.order[m++] = (uint16_t)(from * channels + channel);
    }
    kiln_impl_add_slice(&job, &src, !images && way & KILN_IMPL_UPWARDS ? KILN_IMPL_LEFTWARDS : KILN_IMPL_FORWARDS);
    kiln_impl_add_slice(&job, &dst, KILN_IMPL_FORWARDS);
    return kiln_impl_launch_moves(call, kernel, &job, src.images, 1, src.mat.cols);
}

/* Flips some rows and columns. In place, a group takes a segment and its mirror image, so those are half of all. */
KILN_IMPL_HOST kiln_status kiln_impl_flip_part(kiln_impl_call *call, kiln_impl_kernel *kernel, int way, int64_t rows,
                                               int64_t cols)
{
    const bool in_place = call->src[0].mat.data == call->dst[0].mat.data;
    kiln_impl_move_job job;
    kiln_impl_begin_moves(&job);
    kiln_impl_add_slice(&job, call->src, way);
    if (in_place)
        kiln_impl_add_slice(&job, call->src, KILN_IMPL_FORWARDS);
    kiln_impl_add_slice(&job, call->dst, KILN_IMPL_FORWARDS);
    if (in_place)
        kiln_impl_add_slice(&job, call->dst, way);
    return kiln_impl_launch_moves(call, kernel, &job, call->src[0].images, rows, cols);
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_flip(kiln_impl_call *call, kiln_impl_kernel *kernel, kiln_type type,
                                                        int way)
{
    kiln_mat *src = &call->src[0].mat, *dst = &call->dst[0].mat;
    if (!kiln_impl_check_pair(call, type, false, src->channels))
        return call->status;
    const bool in_place = src->data == dst->data, tiny = kiln_impl_has_small_images(call);
    if (tiny || (!in_place && kiln_impl_has_thin_rows(call->src) && kiln_impl_has_thin_rows(call->dst)))
        return kiln_impl_launch_as_pixels(call, kernel, way, false, tiny);
    if (way == KILN_IMPL_UPWARDS) { /* pixels don't matter here, and single elements leave no lane idle */
        src->cols = dst->cols = dst->cols * dst->channels;
        src->channels = dst->channels = 1;
    }
    if (!in_place || way == KILN_IMPL_LEFTWARDS)
        return kiln_impl_flip_part(call, kernel, way, dst->rows, in_place ? dst->cols / 2 : dst->cols);
    kiln_impl_flip_part(call, kernel, way, dst->rows / 2, dst->cols);
    if (way == KILN_IMPL_UPWARDS || dst->rows % 2 == 0)
        return call->status;
    *src = *dst = kiln_mat_roi(*dst, 0, dst->rows / 2, dst->cols, 1); /* the middle row */
    return kiln_impl_flip_part(call, kernel, KILN_IMPL_LEFTWARDS, 1, dst->cols / 2);
}

/* The transpose of a few dense columns is a split into rows, and that of a few rows a merge. */
KILN_IMPL_HOST kiln_status kiln_impl_launch_thin_transpose(kiln_impl_call *call, kiln_impl_kernel *kernel, int way,
                                                           bool splitting)
{
    const kiln_impl_view whole = kiln_impl_as_pixels(splitting ? call->src[0] : call->dst[0], false);
    const kiln_impl_view *planes = splitting ? call->dst : call->src;
    const int along = splitting ? KILN_IMPL_UPWARDS : KILN_IMPL_LEFTWARDS; /* the source's long side */
    kiln_impl_move_job job;
    kiln_impl_begin_moves(&job);
    if (splitting)
        kiln_impl_add_slice(&job, &whole, way & along ? KILN_IMPL_LEFTWARDS : KILN_IMPL_FORWARDS);
    for (int64_t i = 0; i < planes->mat.rows; i++) {
        kiln_impl_view row = *planes;
        row.mat = kiln_mat_roi(row.mat, 0, way & ~along ? row.mat.rows - 1 - i : i, row.mat.cols, 1);
        kiln_impl_add_slice(&job, &row, KILN_IMPL_FORWARDS);
    }
    if (!splitting)
        kiln_impl_add_slice(&job, &whole, way & along ? KILN_IMPL_LEFTWARDS : KILN_IMPL_FORWARDS);
    return kiln_impl_launch_moves(call, kernel, &job, whole.images, 1, whole.mat.cols);
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_transpose(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                             kiln_impl_kernel *move_kernel, kiln_type type, int way)
{
    const kiln_mat *src = &call->src[0].mat;
    if (!kiln_impl_check_pair(call, type, true, src->channels))
        return call->status;
    const bool in_place = src->data == call->dst[0].mat.data, tall = src->cols <= src->rows;
    if (in_place && way != KILN_IMPL_FORWARDS)
        return kiln_impl_refusal(KILN_ARG_SRC, KILN_OVERLAP);
    if (kiln_impl_has_small_images(call))
        return kiln_impl_launch_as_pixels(call, move_kernel, way, true, true);
    const kiln_impl_view *thin = tall ? call->src : call->dst;
    if (!in_place && thin->mat.cols <= KILN_IMPL_MOVE_PLANES && kiln_impl_has_thin_rows(thin))
        return kiln_impl_launch_thin_transpose(call, move_kernel, way, tall);
    return kiln_impl_launch_transpose_tiles(call, kernel, way);
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_reorder(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                           kiln_type type, const int *order, int count)
{
    const kiln_impl_view *src = call->src;
    const bool has_work = kiln_impl_check_pair(call, type, false, count);
    kiln_impl_move_job job;
    kiln_impl_begin_moves(&job);
    job.reorders = true;
    kiln_impl_refuse_if(call, !order, KILN_ARG_SCALAR, KILN_NULL_DATA);
    for (int i = 0; order && !call->status && i < count; i++) {
        kiln_impl_refuse_if(call, order[i] < 0 || order[i] >= src->mat.channels, KILN_ARG_SCALAR, KILN_BAD_VALUE);
        job.order[i] = (uint16_t)order[i];
    }
    if (call->status || !has_work)
        return call->status;
    kiln_impl_add_slice(&job, src, KILN_IMPL_FORWARDS);
    kiln_impl_add_slice(&job, call->dst, KILN_IMPL_FORWARDS);
    return kiln_impl_launch_moves(call, kernel, &job, src->images, src->mat.rows, src->mat.cols);
}

#endif
