/* What both of to_tensor's kernels need: an image's frame and rectangles, that frame's pixels, and the tensor's values.
 * Between the two ends, a pixel's channels are always blue, green and red, or else gray. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_FRAME_H
#define KILN_IMPL_ENGINE_SAMPLE_FRAME_H

#include "job.h"

/* A box with a longer side than this and its frame's gives padding, so that rubbish can't keep the GPU for minutes. */
enum { KILN_IMPL_LONGEST_BOX = 1 << 15 };

#if KILN_IMPL_DEVICE_PASS
/* How a frame's pixels are read. */
typedef enum { KILN_IMPL_PACKED, KILN_IMPL_YUV_BYTES, KILN_IMPL_YUV_SHORTS } kiln_impl_frame_kind;

/* One image of the tensor. */
typedef struct {
    const kiln_impl_tensor_job *job;
    const kiln_impl_frame *frame; /* null if another launch has it */
    kiln_rect crop;
    kiln_rect place; /* empty if the image is all padding */
    char *data;      /* the image's first plane */
    kiln_type type;  /* of the tensor */
    bool boxed;      /* the crop may stick out of the frame */
} kiln_impl_tensor_image;

/* Number n of a box, rounded; or INT32_MIN for NaN. */
KILN_IMPL_DEVICE int32_t kiln_impl_box_number(const kiln_impl_tensor_job *job, uint32_t image, int32_t n)
{
    const int32_t word = kiln_impl_load_int(&job->views.src, image, n);
    const float real = kiln_impl_float_of((uint32_t)word);
    return !job->float_boxes ? word : real == real ? kiln_impl_float_to_int(real) : INT32_MIN;
}

/* Every launch sees every box. The first also pads the images that have no box, or no frame. */
KILN_IMPL_DEVICE void kiln_impl_read_box(kiln_impl_tensor_image *image, uint32_t index)
{
    const kiln_impl_tensor_job *job = image->job;
    const bool counted = (int64_t)job->first_box + index < (int32_t)kiln_impl_load_word(job->box_count);
    const int32_t number = !counted ? -1 : job->box_cols == 5 ? kiln_impl_box_number(job, index, 0) : 0;
    const bool framed = number >= 0 && number < job->frame_count;
    const uint32_t own = (uint32_t)(framed ? number : 0) - (uint32_t)job->first_frame;
    int32_t sides[4];
    bool in_range = true;
    image->frame = own < KILN_IMPL_TENSOR_FRAMES ? &job->frames[own] : NULL;
    if (!framed || !image->frame)
        return;
    KILN_IMPL_UNROLL
    for (int n = 0; n < 4; n++) {
        sides[n] = kiln_impl_box_number(job, index, job->box_cols - 4 + n);
        in_range = in_range && sides[n] > -KILN_IMPL_SIDE_LIMIT && sides[n] < KILN_IMPL_SIDE_LIMIT;
    }
    if (!in_range || sides[2] - sides[0] > kiln_impl_max_int(image->frame->cols, KILN_IMPL_LONGEST_BOX) ||
        sides[3] - sides[1] > kiln_impl_max_int(image->frame->rows, KILN_IMPL_LONGEST_BOX))
        return;
    image->crop = kiln_rect_of(sides[0], sides[1], sides[2] - sides[0], sides[3] - sides[1]);
    image->place = kiln_place_fitted(image->crop, job->fit, job->cols, job->rows);
}

/* With boxes, this must follow kiln_impl_await_stream(). */
KILN_IMPL_DEVICE kiln_impl_tensor_image kiln_impl_find_tensor_image(const kiln_impl_tensor_job *job, uint32_t index,
                                                                    kiln_type type, bool boxed)
{
    const size_t first_plane = (size_t)index * (size_t)(job->planar ? job->channels : 1);
    kiln_impl_tensor_image image = {
        job, NULL, {0, 0, 0, 0}, {0, 0, 0, 0}, job->views.dst.data + first_plane * job->views.dst.stride, type, boxed};
    if (boxed) {
        kiln_impl_read_box(&image, index);
        return image;
    }
    image.frame = &job->frames[index];
    image.crop = image.frame->crop;
    image.place = image.frame->place;
    return image;
}

KILN_IMPL_DEVICE kiln_impl_frame_kind kiln_impl_kind_of(const kiln_impl_frame *frame)
{
    return frame->format == KILN_NV12   ? KILN_IMPL_YUV_BYTES
           : frame->format == KILN_P010 ? KILN_IMPL_YUV_SHORTS
                                        : KILN_IMPL_PACKED;
}

/* One column of a frame. */
typedef struct {
    uintptr_t pixels; /* the address in the first row of its blue, gray or Y */
    uintptr_t chroma; /* likewise of its U */
    uint32_t step;    /* of the pixels */
    uint32_t chroma_step;
    int32_t channel_step; /* bytes from blue to green, and from green to red */
    uint32_t rows;        /* of the frame; 0 if the column is outside it */
} kiln_impl_frame_column;

/* Column x of the crop. Its fields are opaque, or nvcc would read the frame again for each pixel. */
KILN_IMPL_DEVICE kiln_impl_frame_column kiln_impl_find_frame_column(const kiln_impl_tensor_image *image, int32_t x,
                                                                    kiln_impl_frame_kind kind)
{
    const kiln_impl_frame *f = image->frame;
    const uint32_t column = (uint32_t)(image->crop.x + x), size = kind == KILN_IMPL_YUV_SHORTS ? 2 : 1;
    const uint32_t offset =
        kind == KILN_IMPL_PACKED ? column * f->channels + (f->format == KILN_RGB ? 2 : 0) : column * size;
    const kiln_impl_frame_column found = {
        kiln_impl_address_opaque((uintptr_t)f->pixels + offset),
        kind == KILN_IMPL_PACKED ? 0 : kiln_impl_address_opaque((uintptr_t)f->chroma + (size_t)((column & ~1U) * size)),
        f->step,
        f->chroma_step,
        f->format == KILN_RGB ? -1 : f->format == KILN_BGR,
        column < (uint32_t)f->cols ? (uint32_t)f->rows : 0};
    return found;
}

/* Starts to load a pixel in a frame's row, as blue, green and red, or as Y, U and V. The first is -1 outside the frame.
 */
KILN_IMPL_DEVICE void kiln_impl_load_pixel(int32_t *raw, const kiln_impl_frame_column *column, uint32_t row, bool boxed,
                                           kiln_impl_frame_kind kind)
{
    const int size = kind == KILN_IMPL_YUV_SHORTS ? 2 : 1;
    const char *first = (const char *)(column->pixels + (uint64_t)row * column->step);
    raw[0] = -1;
    raw[1] = raw[2] = 0;
    if (boxed && row >= column->rows)
        return;
    const char *second = kind == KILN_IMPL_PACKED
                             ? first + column->channel_step
                             : (const char *)(column->chroma + (uint64_t)(row / 2) * column->chroma_step);
    raw[0] = (int32_t)kiln_impl_load_value(first, size);
    raw[1] = (int32_t)kiln_impl_load_value(second, size);
    raw[2] = (int32_t)kiln_impl_load_value(second + (kind == KILN_IMPL_PACKED ? column->channel_step : size), size);
}

/* From that to the tensor's channels, in place. */
KILN_IMPL_DEVICE void kiln_impl_convert_pixel(int32_t *pixel, const kiln_impl_tensor_image *image,
                                              const kiln_impl_yuv_decoder *decoder, kiln_impl_frame_kind kind,
                                              bool gray)
{
    const bool outside = image->boxed && pixel[0] < 0;
    const int unused = kind == KILN_IMPL_YUV_SHORTS ? 6 : 0; /* bits */
    if (kind != KILN_IMPL_PACKED) {
        kiln_impl_decode_yuv(pixel, decoder, pixel[0] >> unused, pixel[1] >> unused, pixel[2] >> unused);
        KILN_IMPL_UNROLL
        for (int c = 0; c < 3; c++)
            pixel[c] = kiln_impl_clamp_byte(pixel[c]);
    }
    if (gray)
        pixel[0] = kiln_impl_gray_of(pixel[0], pixel[1], pixel[2]);
    KILN_IMPL_UNROLL
    for (int c = 0; c < 3; c++)
        pixel[c] = outside ? image->job->padding[c] : pixel[c];
}

/* As convert_scaled gives it. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_normalized(const kiln_impl_tensor_image *image, int32_t byte,
                                                      int32_t channel)
{
    const float value = fmaf(kiln_impl_float_of_int(byte), image->job->scale[channel], image->job->offset[channel]);
    return kiln_impl_to_element(kiln_impl_bits_of(value), image->type);
}

/* Where a channel goes in the tensor's order. */
KILN_IMPL_DEVICE int32_t kiln_impl_tensor_channel(const kiln_impl_tensor_job *job, int32_t channel)
{
    return job->rgb ? 2 - channel : channel;
}

KILN_IMPL_DEVICE char *kiln_impl_tensor_at(const kiln_impl_tensor_image *image, int32_t x, int32_t y, int32_t position)
{
    const kiln_impl_tensor_job *job = image->job;
    const size_t element = (size_t)(job->planar ? x : x * job->channels + position);
    return image->data + ((job->planar ? (size_t)position * job->views.dst.stride : 0) +
                          (size_t)y * job->views.dst.step + element * kiln_type_size(image->type));
}

/* The part of a rectangle of the tensor that the place covers, counted from the place's corner. It may be empty. */
KILN_IMPL_DEVICE kiln_rect kiln_impl_placed_part(kiln_rect place, kiln_rect tile)
{
    const int64_t x = kiln_impl_max((int64_t)tile.x - place.x, 0), y = kiln_impl_max((int64_t)tile.y - place.y, 0);
    const int64_t right = kiln_impl_min((int64_t)tile.x + tile.width - place.x, place.width);
    const int64_t bottom = kiln_impl_min((int64_t)tile.y + tile.height - place.y, place.height);
    return x < right && y < bottom ? kiln_rect_of((int)x, (int)y, (int)(right - x), (int)(bottom - y))
                                   : kiln_rect_of(0, 0, 0, 0);
}

#endif

#endif
