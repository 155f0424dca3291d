/* Views: a pointer, a step and a shape. A view owns nothing, and is passed by value. */
#ifndef KILN_IMPL_CORE_VIEW_H
#define KILN_IMPL_CORE_VIEW_H

#include "types.h"

#define KILN_MAX_CHANNELS 512

typedef struct {
    void *data;
    size_t step; /* bytes from one row to the next */
    int64_t rows, cols;
    int channels; /* interleaved */
    kiln_type type;
} kiln_mat;

/* Images of one shape and step. */
typedef struct {
    kiln_mat first;
    int64_t images;
    size_t stride; /* bytes from one image to the next */
} kiln_batch;

/* Sizes are unsigned, so a senseless view wraps round here and is refused by the launcher that gets it. */
KILN_IMPL_FN size_t kiln_impl_pixel_bytes(const kiln_mat *m)
{
    return (size_t)m->channels * kiln_type_size(m->type);
}

KILN_IMPL_FN size_t kiln_impl_row_bytes(const kiln_mat *m)
{
    return (size_t)m->cols * kiln_impl_pixel_bytes(m);
}

KILN_IMPL_FN bool kiln_impl_is_empty(const kiln_mat *m)
{
    return m->rows == 0 || m->cols == 0;
}

/* A view of existing memory. A step of 0 means dense rows. */
KILN_IMPL_FN kiln_mat kiln_mat_wrap(const void *data, int64_t rows, int64_t cols, int channels, kiln_type type,
                                    size_t step)
{
    kiln_mat m = {(void *)(uintptr_t)data, step, rows, cols, channels, type};
    if (step == 0)
        m.step = kiln_impl_row_bytes(&m);
    return m;
}

/* For an argument that a call has no use for. */
KILN_IMPL_FN kiln_mat kiln_mat_none(void)
{
    return kiln_mat_wrap(NULL, 0, 0, 1, KILN_UCHAR, 0);
}

KILN_IMPL_FN kiln_mat kiln_impl_no_view(kiln_mat m)
{
    m.data = NULL;
    m.rows = m.cols = -1;
    return m;
}

/* A rectangle of m, in pixels. One that isn't wholly inside m gives a view that every launcher refuses. */
KILN_IMPL_FN kiln_mat kiln_mat_roi(kiln_mat m, int64_t x, int64_t y, int64_t width, int64_t height)
{
    const bool across = x >= 0 && width >= 0 && x <= m.cols && width <= m.cols - x;
    const bool down = y >= 0 && height >= 0 && y <= m.rows && height <= m.rows - y;
    if (!across || !down)
        return kiln_impl_no_view(m);
    if (m.data)
        m.data = (void *)((uintptr_t)m.data + (size_t)y * m.step + (size_t)x * kiln_impl_pixel_bytes(&m));
    m.rows = height;
    m.cols = width;
    return m;
}

/* The address of a pixel, which must be inside m. Nothing is checked. */
KILN_IMPL_FN void *kiln_mat_at(const kiln_mat *m, int64_t x, int64_t y)
{
    return (char *)m->data + (size_t)y * m->step + (size_t)x * kiln_impl_pixel_bytes(m);
}

/* A source with a stride of 0 repeats one image. */
KILN_IMPL_FN kiln_batch kiln_batch_of(kiln_mat first, int64_t images, size_t stride)
{
    const kiln_batch batch = {first, images, stride};
    return batch;
}

/* One image of a batch. One that it lacks gives a view that every launcher refuses. */
KILN_IMPL_FN kiln_mat kiln_batch_at(kiln_batch batch, int64_t image)
{
    if (image < 0 || image >= batch.images)
        return kiln_impl_no_view(batch.first);
    if (batch.first.data)
        batch.first.data = (void *)((uintptr_t)batch.first.data + (size_t)image * batch.stride);
    return batch.first;
}

#endif
