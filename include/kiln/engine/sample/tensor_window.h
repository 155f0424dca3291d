/* to_tensor with antialiasing: window.h, between a loader that converts and a storer that normalises. Tiles have one
 * size, since frames differ in their ratios. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_TENSOR_WINDOW_H
#define KILN_IMPL_ENGINE_SAMPLE_TENSOR_WINDOW_H

#include "frame.h"
#include "window.h"

/* For windows of at most these many taps. */
KILN_IMPL_FN kiln_impl_window_shape kiln_impl_frame_windows(int32_t channels, int64_t taps_across, int64_t taps_down)
{
    const kiln_impl_window_shape shape = {
        KILN_IMPL_TENSOR_WINDOW_COLS,
        KILN_IMPL_TENSOR_WINDOW_ROWS,
        channels,
        (int32_t)kiln_impl_min((taps_across + 3) & ~3, KILN_IMPL_WINDOW_WEIGHTS / KILN_IMPL_TENSOR_WINDOW_COLS),
        (int32_t)kiln_impl_min(taps_down, KILN_IMPL_BAND),
        KILN_IMPL_WINDOW_CHUNK / 3};
    return shape;
}

#if KILN_IMPL_DEVICE_PASS
/* A warp takes every eighth row, and has a pixel of each in flight for each lane. */
KILN_IMPL_DEVICE void kiln_impl_convert_rows(const kiln_impl_tensor_image *image, const kiln_impl_tile *tile,
                                             kiln_rect part, kiln_impl_frame_kind kind)
{
    enum { warps = KILN_IMPL_WINDOW_THREADS / KILN_IMPL_WARP_SIZE, depth = KILN_IMPL_WARP_SIZE / warps };
    const kiln_impl_yuv_decoder decoder = image->job->decoders[image->frame->decoder];
    const int32_t warp = (int32_t)(kiln_impl_thread() / KILN_IMPL_WARP_SIZE), channels = image->job->channels;
    KILN_IMPL_NO_UNROLL
    for (int32_t x = (int32_t)(kiln_impl_thread() % KILN_IMPL_WARP_SIZE); x < part.width; x += KILN_IMPL_WARP_SIZE) {
        const kiln_impl_frame_column column = kiln_impl_find_frame_column(image, part.x + x, kind);
        int32_t pixels[depth][3];
        KILN_IMPL_UNROLL
        for (int d = 0; d < depth; d++)
            kiln_impl_load_pixel(
                pixels[d], &column,
                (uint32_t)(image->crop.y + part.y + kiln_impl_min_int(warp + d * warps, part.height - 1)), image->boxed,
                kind);
        KILN_IMPL_UNROLL
        for (int d = 0; d < depth; d++) {
            char *to = tile->shared + (kiln_impl_row_offset(tile, (uint32_t)(warp + d * warps), 0) + x * channels);
            kiln_impl_convert_pixel(pixels[d], image, &decoder, kind, channels == 1);
            KILN_IMPL_UNROLL
            for (int c = 0; c < 3; c++)
                if (c < channels)
                    kiln_impl_put_shared(to + c, (uint32_t)pixels[d][c], 1);
        }
    }
}

KILN_IMPL_DEVICE void kiln_impl_convert_chunk(const kiln_impl_windower *w, kiln_impl_tile *tile, kiln_rect part,
                                              int32_t below)
{
    const kiln_impl_tensor_image *image = (const kiln_impl_tensor_image *)w->context;
    (void)below;
    if (kiln_impl_kind_of(image->frame) == KILN_IMPL_PACKED)
        kiln_impl_convert_rows(image, tile, part, KILN_IMPL_PACKED);
    else if (kiln_impl_kind_of(image->frame) == KILN_IMPL_YUV_BYTES)
        kiln_impl_convert_rows(image, tile, part, KILN_IMPL_YUV_BYTES);
    else
        kiln_impl_convert_rows(image, tile, part, KILN_IMPL_YUV_SHORTS);
}

KILN_IMPL_DEVICE void kiln_impl_store_in_tensor(const kiln_impl_tensor_image *image, int32_t x, int32_t y,
                                                int32_t channel, int32_t byte)
{
    kiln_impl_store_value(kiln_impl_tensor_at(image, x, y, kiln_impl_tensor_channel(image->job, channel)),
                          kiln_impl_normalized(image, byte, channel), (int)kiln_type_size(image->type));
}

KILN_IMPL_DEVICE void kiln_impl_store_placed(const kiln_impl_windower *w, int32_t y, int32_t element,
                                             kiln_impl_value value)
{
    const kiln_impl_tensor_image *image = (const kiln_impl_tensor_image *)w->context;
    const int32_t x = w->shape.channels == 3 ? element / 3 : element;
    kiln_impl_store_in_tensor(image, image->place.x + w->tile.x + x, image->place.y + y,
                              element - x * w->shape.channels, (int32_t)value);
}

KILN_IMPL_DEVICE void kiln_impl_pad_tile(const kiln_impl_tensor_image *image, kiln_rect tile)
{
    KILN_IMPL_NO_UNROLL
    for (int32_t n = (int32_t)kiln_impl_thread(); n < KILN_IMPL_TENSOR_WINDOW_COLS * tile.height;
         n += KILN_IMPL_WINDOW_THREADS) {
        const kiln_rect pixel = {tile.x + n % KILN_IMPL_TENSOR_WINDOW_COLS, tile.y + n / KILN_IMPL_TENSOR_WINDOW_COLS,
                                 1, 1};
        const bool padded = pixel.x < tile.x + tile.width && !kiln_impl_placed_part(image->place, pixel).width;
        KILN_IMPL_NO_UNROLL
        for (int32_t c = 0; padded && c < image->job->channels; c++)
            kiln_impl_store_in_tensor(image, pixel.x, pixel.y, c, image->job->padding[c]);
    }
}

KILN_IMPL_DEVICE void kiln_impl_to_tensor_windowed(const kiln_impl_tensor_job *job, kiln_impl_method method,
                                                   kiln_type type, bool boxed)
{
    const kiln_impl_tile_index index = kiln_impl_find_tile(&job->views.tiling);
    const kiln_rect tile = kiln_impl_pixel_tile(index, KILN_IMPL_TENSOR_WINDOW_COLS, KILN_IMPL_TENSOR_WINDOW_ROWS, 0,
                                                job->cols, job->rows);
    kiln_impl_await_stream();
    const kiln_impl_tensor_image image = kiln_impl_find_tensor_image(job, index.image, type, boxed);
    const kiln_rect part = kiln_impl_placed_part(image.place, tile);
    if (image.frame && (part.width < tile.width || part.height < tile.height))
        kiln_impl_pad_tile(&image, tile);
    if (!part.width)
        return;
    const kiln_impl_axis across = kiln_impl_axis_of(method, image.crop.width, image.place.width);
    const kiln_impl_axis down = kiln_impl_axis_of(method, image.crop.height, image.place.height);
    const kiln_impl_windower w = {method,
                                  KILN_UCHAR,
                                  across,
                                  down,
                                  kiln_impl_frame_windows(job->channels == 1 ? 1 : 3,
                                                          kiln_impl_most_taps(method, &across),
                                                          kiln_impl_most_taps(method, &down)),
                                  part,
                                  job->channels,
                                  &image};
    kiln_impl_resize_windows(&w, kiln_impl_convert_chunk, kiln_impl_store_placed);
}
#endif

#endif
