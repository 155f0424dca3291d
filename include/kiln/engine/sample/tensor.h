/* to_tensor with one or two taps along each axis. A thread takes a column of a tile, and converts each tap before it
 * blends them, as the separate steps would. Results pass through shared memory, to leave as whole vectors. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_TENSOR_H
#define KILN_IMPL_ENGINE_SAMPLE_TENSOR_H

#include "../../block/row_store.h"
#include "frame.h"

/* Shared memory holds a vector for each row of the tile, with its two source rows and their weights; then the results,
 * as a line for each row of each plane, each with a vector that the row store may read. */
enum { KILN_IMPL_TENSOR_LINES_AT = KILN_IMPL_TENSOR_ROWS * (int)KILN_IMPL_VECTOR };

KILN_IMPL_FN int32_t kiln_impl_line_pitch(int32_t interleaved, kiln_type type)
{
    return KILN_IMPL_TENSOR_THREADS * interleaved * (int32_t)kiln_type_size(type) + KILN_IMPL_VECTOR;
}

KILN_IMPL_FN int32_t kiln_impl_tensor_shared(kiln_type type)
{
    return KILN_IMPL_TENSOR_LINES_AT + 3 * KILN_IMPL_TENSOR_ROWS * kiln_impl_line_pitch(1, type);
}

#if KILN_IMPL_DEVICE_PASS
/* A thread's results in shared memory. */
typedef struct {
    char *channels[3]; /* in the tile's first row */
    int32_t pitch;     /* bytes between rows */
} kiln_impl_tensor_column;

KILN_IMPL_DEVICE void kiln_impl_put_pixel(const kiln_impl_tensor_image *image, const kiln_impl_tensor_column *column,
                                          int32_t row, const int32_t *pixel, bool gray)
{
    KILN_IMPL_UNROLL
    for (int c = 0; c < 3; c++)
        if (c == 0 || !gray)
            kiln_impl_put_shared(column->channels[c] + (ptrdiff_t)(row * column->pitch),
                                 kiln_impl_normalized(image, pixel[c], c), (int)kiln_type_size(image->type));
}

/* Two source pixels, counted from `origin`, and their weights. */
KILN_IMPL_DEVICE void kiln_impl_tensor_taps(uint32_t *words, kiln_impl_method method, int32_t from, int32_t to,
                                            int32_t x, int32_t origin, bool across)
{
    const kiln_impl_axis axis = kiln_impl_axis_of(method, from, to);
    const kiln_impl_taps taps = kiln_impl_taps_of(method, KILN_UCHAR, &axis, x, across);
    KILN_IMPL_UNROLL
    for (int t = 0; t < 2; t++) {
        words[t] = (uint32_t)(origin + kiln_impl_inside(taps.first + t, from));
        words[2 + t] = (uint32_t)taps.weights[t];
    }
}

/* How a thread reads its column. */
typedef struct {
    kiln_impl_frame_column taps[2];
    kiln_impl_value weights[2];
    kiln_impl_yuv_decoder decoder;
    kiln_impl_frame_kind kind;
    bool gray;
} kiln_impl_column_reader;

/* From one tap or from four, in the rows that `down` names. */
KILN_IMPL_DEVICE void kiln_impl_read_pixel(int32_t *pixel, const kiln_impl_tensor_image *image,
                                           const kiln_impl_column_reader *r, const uint32_t *down, int count)
{
    const kiln_impl_value weights[2] = {down[2], down[3]};
    int32_t raw[4][3] = {{0}};
    KILN_IMPL_UNROLL
    for (int n = 0; n < count; n++)
        kiln_impl_load_pixel(raw[n], &r->taps[n % 2], down[n / 2], image->boxed, r->kind);
    KILN_IMPL_UNROLL
    for (int n = 0; n < count; n++)
        kiln_impl_convert_pixel(raw[n], image, &r->decoder, r->kind, r->gray);
    KILN_IMPL_UNROLL
    for (int c = 0; c < 3; c++) {
        const kiln_impl_value upper[2] = {(uint32_t)raw[0][c], (uint32_t)raw[1][c]};
        const kiln_impl_value lower[2] = {(uint32_t)raw[2][c], (uint32_t)raw[3][c]};
        const kiln_impl_value rows[2] = {kiln_impl_taps_across(KILN_IMPL_LINEAR, KILN_UCHAR, r->weights, upper),
                                         kiln_impl_taps_across(KILN_IMPL_LINEAR, KILN_UCHAR, r->weights, lower)};
        pixel[c] = count == 1 ? raw[0][c] : (int32_t)kiln_impl_taps_down(KILN_IMPL_LINEAR, KILN_UCHAR, weights, rows);
    }
}

/* The tile's rows from `first` to `end`. One tap is all that has weight where a crop keeps its size, or shrinks by an
 * odd whole ratio, as 1080p does to 640 columns. */
KILN_IMPL_DEVICE void kiln_impl_read_column(const kiln_impl_tensor_image *image, const kiln_impl_tensor_column *column,
                                            const kiln_impl_column_reader *r, int32_t first, int32_t end,
                                            kiln_impl_method method)
{
    KILN_IMPL_NO_UNROLL
    for (int32_t row = first; row < end; row++) {
        uint32_t down[4];
        int32_t pixel[3];
        kiln_impl_load_shared(down, kiln_impl_shared() + (ptrdiff_t)row * KILN_IMPL_VECTOR, KILN_IMPL_VECTOR);
        if (method != KILN_IMPL_LINEAR || ((uint32_t)r->weights[1] | down[3]) == 0)
            kiln_impl_read_pixel(pixel, image, r, down, 1);
        else
            kiln_impl_read_pixel(pixel, image, r, down, 4);
        kiln_impl_put_pixel(image, column, row, pixel, r->gray);
    }
}

KILN_IMPL_DEVICE void kiln_impl_resize_column(const kiln_impl_tensor_image *image,
                                              const kiln_impl_tensor_column *column, const uint32_t *across,
                                              int32_t first, int32_t end, kiln_impl_method method,
                                              kiln_impl_frame_kind kind)
{
    kiln_impl_column_reader r = {{kiln_impl_find_frame_column(image, (int32_t)across[0], kind),
                                  kiln_impl_find_frame_column(image, (int32_t)across[1], kind)},
                                 {across[2], across[3]},
                                 image->job->decoders[image->frame->decoder],
                                 kind,
                                 false};
    if (image->job->channels == 3) {
        kiln_impl_read_column(image, column, &r, first, end, method);
    } else {
        r.gray = true;
        kiln_impl_read_column(image, column, &r, first, end, method);
    }
}

/* A thread waits for its taps in each row, so neighbouring lanes ask for different rows' in advance. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_taps(const kiln_impl_tensor_image *image, uint32_t x, int32_t first,
                                              int32_t end)
{
    const kiln_impl_frame *f = image->frame;
    const int32_t row = (int32_t)(kiln_impl_thread() / 2 % KILN_IMPL_TENSOR_ROWS);
    const uint32_t column = (uint32_t)image->crop.x + x, size = f->format == KILN_P010 ? 2 : 1;
    uint32_t down[4];
    if (row < first || row >= end)
        return;
    kiln_impl_load_shared(down, kiln_impl_shared() + (ptrdiff_t)row * KILN_IMPL_VECTOR, KILN_IMPL_VECTOR);
    const uint32_t y = kiln_impl_thread() % 2 && down[3] ? down[1] : down[0];
    if (column >= (uint32_t)f->cols || y >= (uint32_t)f->rows)
        return;
    kiln_impl_prefetch(f->pixels + ((size_t)y * f->step + (size_t)(column * f->channels * size)));
    if (f->chroma)
        kiln_impl_prefetch(f->chroma + ((size_t)(y / 2) * f->chroma_step + (size_t)(column * size)));
}

/* Fills the thread's column of the tile. */
KILN_IMPL_DEVICE void kiln_impl_fill_column(const kiln_impl_tensor_image *image, const kiln_impl_tensor_column *column,
                                            kiln_rect tile, kiln_impl_method method)
{
    const kiln_rect part = kiln_impl_placed_part(image->place, tile);
    const int32_t thread = (int32_t)kiln_impl_thread(), first = part.height ? part.y + image->place.y - tile.y : 0;
    const int32_t x = part.width ? thread - (part.x + image->place.x - tile.x) : 0; /* in the part */
    const int32_t end = x >= 0 && x < part.width ? first + part.height : first;
    uint32_t taps[4] = {0, 0, 0, 0};
    if (thread < part.height) {
        kiln_impl_tensor_taps(taps, method, image->crop.height, image->place.height, part.y + thread, image->crop.y,
                              false);
        kiln_impl_store_shared(kiln_impl_shared() + (ptrdiff_t)(first + thread) * KILN_IMPL_VECTOR, taps,
                               KILN_IMPL_VECTOR);
    }
    if (end - first < tile.height) {
        KILN_IMPL_UNROLL
        for (int32_t row = 0; row < KILN_IMPL_TENSOR_ROWS; row++)
            kiln_impl_put_pixel(image, column, row, image->job->padding, image->job->channels == 1);
    }
    if (end > first)
        kiln_impl_tensor_taps(taps, method, image->crop.width, image->place.width, part.x + x, 0, true);
    kiln_impl_sync_block();
    if (end > first)
        kiln_impl_prefetch_taps(image, taps[0], first, end);
    kiln_impl_await_stream();
    if (end == first)
        return;
    if (kiln_impl_kind_of(image->frame) == KILN_IMPL_PACKED)
        kiln_impl_resize_column(image, column, taps, first, end, method, KILN_IMPL_PACKED);
    else if (kiln_impl_kind_of(image->frame) == KILN_IMPL_YUV_BYTES)
        kiln_impl_resize_column(image, column, taps, first, end, method, KILN_IMPL_YUV_BYTES);
    else
        kiln_impl_resize_column(image, column, taps, first, end, method, KILN_IMPL_YUV_SHORTS);
}

KILN_IMPL_DEVICE void kiln_impl_to_tensor(const kiln_impl_tensor_job *job, kiln_impl_method method, kiln_type type,
                                          bool boxed)
{
    const kiln_impl_tile_index index = kiln_impl_find_tile(&job->views.tiling);
    const kiln_rect tile =
        kiln_impl_pixel_tile(index, KILN_IMPL_TENSOR_THREADS, KILN_IMPL_TENSOR_ROWS, 0, job->cols, job->rows);
    const int32_t size = (int32_t)kiln_type_size(type), interleaved = job->planar ? 1 : job->channels;
    const uint32_t thread = kiln_impl_thread();
    char *lines = kiln_impl_shared() + KILN_IMPL_TENSOR_LINES_AT;
    kiln_impl_tensor_column column = {{NULL, NULL, NULL}, kiln_impl_line_pitch(interleaved, type)};
    KILN_IMPL_UNROLL
    for (int c = 0; c < 3; c++)
        column.channels[c] =
            lines + ((int32_t)thread * interleaved * size +
                     kiln_impl_tensor_channel(job, c) * (job->planar ? KILN_IMPL_TENSOR_ROWS * column.pitch : size));
    if (boxed)
        kiln_impl_await_stream();
    const kiln_impl_tensor_image image = kiln_impl_find_tensor_image(job, index.image, type, boxed);
    if (boxed && !image.frame)
        return;
    kiln_impl_fill_column(&image, &column, tile, method);
    kiln_impl_sync_block();

    const uint32_t lane_bits = job->channels > interleaved ? 2 : 4, line = thread >> lane_bits;
    const kiln_impl_lanes lanes = {thread - (line << lane_bits), 1U << lane_bits};
    const int32_t row = (int32_t)(line % KILN_IMPL_TENSOR_ROWS), plane = (int32_t)(line / KILN_IMPL_TENSOR_ROWS);
    if (row < tile.height && plane < job->channels)
        kiln_impl_store_row(kiln_impl_tensor_at(&image, tile.x, tile.y + row, plane),
                            lines + (size_t)(line * (uint32_t)column.pitch),
                            (uint32_t)(tile.width * interleaved * size), lanes, false, size, 1);
}
#endif

#endif
