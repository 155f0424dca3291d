/* What to_tensor is told: frames, where each goes, and the tensor's format. These work in any file. */
#ifndef KILN_IMPL_CORE_FRAME_H
#define KILN_IMPL_CORE_FRAME_H

#include "geometry.h"
#include "view.h"
#include "yuv.h"

typedef enum {
    KILN_BGR,  /* bytes in three channels, or in four with an alpha that is ignored */
    KILN_RGB,  /* likewise */
    KILN_GRAY, /* bytes in one channel */
    KILN_NV12, /* a plane of Y bytes, and one of half the size with two channels, U and V */
    KILN_P010  /* the same in ushort, with ten bits at the top of each */
} kiln_format;

typedef struct {
    kiln_format format;
    kiln_yuv yuv;    /* the standard of NV12 and P010 */
    kiln_mat pixels; /* their Y plane */
    kiln_mat chroma; /* their UV plane */
    kiln_rect crop;  /* of the frame */
    kiln_rect place; /* to which the crop is resized. What sticks out of the tensor is cut off. */
} kiln_frame;

/* A tensor holds (pixel - mean) / deviation. The scalars are in its own order of channels, and on a scale of 255. */
typedef struct {
    kiln_format order; /* KILN_BGR, KILN_RGB or KILN_GRAY */
    kiln_scalar mean;
    kiln_scalar deviation;
    kiln_scalar padding; /* the pixel around each place */
} kiln_tensor_format;

/* How a crop meets a tensor of other proportions. */
typedef enum {
    KILN_STRETCH,    /* it changes its own */
    KILN_LETTERBOX,  /* all of it shows, between bars of padding */
    KILN_CENTER_CROP /* it covers the tensor, and its ends are cut off */
} kiln_fit;

/* A whole frame, which has no place yet. */
KILN_IMPL_FN kiln_frame kiln_frame_of_yuv(kiln_format format, kiln_mat y, kiln_mat uv, kiln_yuv yuv)
{
    const kiln_frame frame = {format, yuv, y, uv, {0, 0, (int)y.cols, (int)y.rows}, {0, 0, 0, 0}};
    return frame;
}

KILN_IMPL_FN kiln_frame kiln_frame_of(kiln_format format, kiln_mat pixels)
{
    return kiln_frame_of_yuv(format, pixels, kiln_mat_none(), KILN_BT601);
}

KILN_IMPL_FN kiln_tensor_format kiln_tensor_format_of(kiln_format order, kiln_scalar mean, kiln_scalar deviation,
                                                      double padding)
{
    const kiln_tensor_format format = {order, mean, deviation, kiln_scalar_all(padding)};
    return format;
}

/* A dense tensor as a batch: of planes for NCHW, and of images for NHWC. */
KILN_IMPL_FN kiln_batch kiln_nhwc(const void *data, int64_t images, int64_t rows, int64_t cols, int channels,
                                  kiln_type type)
{
    const kiln_mat first = kiln_mat_wrap(data, rows, cols, channels, type, 0);
    return kiln_batch_of(first, images, (size_t)rows * first.step);
}

KILN_IMPL_FN kiln_batch kiln_nchw(const void *data, int64_t images, int channels, int64_t rows, int64_t cols,
                                  kiln_type type)
{
    return kiln_nhwc(data, (int64_t)((uint64_t)images * (uint64_t)channels), rows, cols, 1, type);
}

/* A side of 1 or more, from one that is scaled by to / from. */
KILN_IMPL_FN int kiln_impl_scaled_side(int side, int to, int from, bool nearest)
{
    const double scaled = (double)side * to / from;
    return scaled < 1 ? 1 : scaled >= INT32_MAX ? INT32_MAX : nearest ? kiln_impl_double_to_int(scaled) : (int)scaled;
}

/* The place of a crop in a tensor of this size, whose shorter side is first resized to `side`. It is that of
 * torchvision's Resize(side) and CenterCrop. An empty crop or side gives an empty place. */
KILN_IMPL_FN kiln_rect kiln_place_resized(kiln_rect crop, int side, int width, int height)
{
    const int shorter = crop.width < crop.height ? crop.width : crop.height;
    if (shorter < 1 || side < 1 || width < 1 || height < 1)
        return kiln_rect_of(0, 0, 0, 0);
    const int across = kiln_impl_scaled_side(crop.width, side, shorter, false);
    const int down = kiln_impl_scaled_side(crop.height, side, shorter, false);
    return kiln_rect_of(across < width ? (width - across) / 2 : kiln_impl_double_to_int((width - across) / 2.0),
                        down < height ? (height - down) / 2 : kiln_impl_double_to_int((height - down) / 2.0), across,
                        down);
}

/* The place of a crop in the middle of a tensor of this size. An empty crop or an unknown fit gives an empty place. */
KILN_IMPL_FN kiln_rect kiln_place_fitted(kiln_rect crop, kiln_fit fit, int width, int height)
{
    if (crop.width < 1 || crop.height < 1 || width < 1 || height < 1 || (unsigned)fit > KILN_CENTER_CROP)
        return kiln_rect_of(0, 0, 0, 0);
    if (fit == KILN_STRETCH)
        return kiln_rect_of(0, 0, width, height);
    const bool wide = (int64_t)crop.width * height > (int64_t)crop.height * width, bars = fit == KILN_LETTERBOX;
    const int across = wide == bars ? width : kiln_impl_scaled_side(crop.width, height, crop.height, bars);
    const int down = wide == bars ? kiln_impl_scaled_side(crop.height, width, crop.width, bars) : height;
    return kiln_rect_of(bars ? (width - across) / 2 : kiln_impl_double_to_int((width - across) / 2.0),
                        bars ? (height - down) / 2 : kiln_impl_double_to_int((height - down) / 2.0), across, down);
}

/* Where a point of the tensor lies in the frame. As in a detector's boxes, whole coordinates are pixel corners. */
KILN_IMPL_FN kiln_point kiln_point_in_frame(kiln_rect crop, kiln_rect place, double x, double y)
{
    const kiln_point point = {crop.x + (x - place.x) * crop.width / place.width,
                              crop.y + (y - place.y) * crop.height / place.height};
    return point;
}

#endif
