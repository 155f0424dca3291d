/* A patch is a rectangle of an image's elements in shared memory. An element has the same place in every row, whatever
 * the rows' addresses in the image, so that a kernel can work on whole words of it. */
#ifndef KILN_IMPL_BLOCK_PATCH_H
#define KILN_IMPL_BLOCK_PATCH_H

#include "operand.h"
#include "row_store.h"
#include "values.h"

/* The channels that a launch takes, of a view that may have more. They are the elements of a patch's rows. */
typedef struct {
    kiln_impl_divisor count;
    int32_t pixel_bytes; /* of the view */
} kiln_impl_channels;

#if KILN_IMPL_DEVICE_PASS
typedef struct {
    char *at;      /* the first element */
    int32_t pitch; /* bytes between rows, in whole vectors */
    int32_t x;     /* of the first element, in elements; a patch may stick out of the image */
    int32_t y;
    int32_t width; /* elements */
    int32_t rows;
    int unit; /* bytes in an element; a constant */
} kiln_impl_patch;

KILN_IMPL_DEVICE char *kiln_impl_in_patch(const kiln_impl_patch *patch, int32_t column, int32_t row)
{
    const int32_t offset = row * patch->pitch + column * patch->unit;
    return patch->at + offset;
}

/* Whether a patch's rows are runs of bytes in the view. */
KILN_IMPL_DEVICE bool kiln_impl_has_all_channels(const kiln_impl_channels *channels, int unit)
{
    return channels->pixel_bytes == (int32_t)channels->count.value * unit;
}

typedef struct {
    int32_t pixel;
    int32_t channel;
} kiln_impl_column;

/* The element may be up to a window before the row. */
KILN_IMPL_DEVICE kiln_impl_column kiln_impl_patch_column(const kiln_impl_channels *channels, int32_t x)
{
    const int32_t count = (int32_t)channels->count.value, bias = 1024; /* pixels */
    const int32_t pixel = (int32_t)kiln_impl_divide((uint32_t)(x + bias * count), &channels->count) - bias;
    const kiln_impl_column column = {pixel, x - pixel * count};
    return column;
}

/* Bytes from the start of a row of the view. */
KILN_IMPL_DEVICE int32_t kiln_impl_column_offset(const kiln_impl_channels *channels, kiln_impl_column column, int unit)
{
    return column.pixel * channels->pixel_bytes + column.channel * unit;
}

/* Stores a patch that is inside the image, element by element. `mask` is null, or the same pixels of a mask. */
KILN_IMPL_DEVICE void kiln_impl_store_patch_elements(const kiln_impl_operand *image, const kiln_impl_channels *channels,
                                                     const kiln_impl_patch *patch, const kiln_impl_patch *mask,
                                                     kiln_impl_lanes lanes)
{
    const int32_t warps = (int32_t)(lanes.count / KILN_IMPL_WARP_SIZE);
    KILN_IMPL_NO_UNROLL
    for (int32_t x = (int32_t)(lanes.index % KILN_IMPL_WARP_SIZE); x < patch->width; x += KILN_IMPL_WARP_SIZE) {
        const kiln_impl_column column = kiln_impl_patch_column(channels, patch->x + x);
        const int32_t offset = kiln_impl_column_offset(channels, column, patch->unit);
        KILN_IMPL_NO_UNROLL
        for (int32_t row = (int32_t)(lanes.index / KILN_IMPL_WARP_SIZE); row < patch->rows; row += warps)
            if (!mask || kiln_impl_get_shared(kiln_impl_in_patch(mask, column.pixel - mask->x, row), 1))
                kiln_impl_store_value(kiln_impl_byte_at(image, patch->y + row, offset),
                                      kiln_impl_get_shared(kiln_impl_in_patch(patch, x, row), patch->unit),
                                      patch->unit);
    }
}

/* Stores the bytes of each row that are before `head`, or from `end` on. Half a warp takes each end of a row. */
KILN_IMPL_DEVICE void kiln_impl_store_patch_ends(const kiln_impl_operand *image, const kiln_impl_patch *patch,
                                                 kiln_impl_lanes lanes, uint32_t head, uint32_t end)
{
    const uint32_t n = lanes.index % KILN_IMPL_VECTOR * (uint32_t)patch->unit;
    const bool tail = lanes.index & KILN_IMPL_VECTOR;
    const int32_t at = (int32_t)(tail ? end + n : n), warps = (int32_t)(lanes.count / KILN_IMPL_WARP_SIZE);
    if (at >= (tail ? patch->width * patch->unit : (int32_t)head))
        return;
    KILN_IMPL_UNROLL_4
    for (int32_t row = (int32_t)(lanes.index / KILN_IMPL_WARP_SIZE); row < patch->rows; row += warps)
        kiln_impl_store_value(kiln_impl_byte_at(image, patch->y + row, patch->x * patch->unit + at),
                              kiln_impl_get_shared(kiln_impl_in_patch(patch, 0, row) + at, patch->unit), patch->unit);
}

/* A row of whole words that is out of phase takes fewer instructions word by word than shifted into vectors. */
KILN_IMPL_DEVICE void kiln_impl_store_words(char *to, const char *from, uint32_t bytes, kiln_impl_lanes lanes)
{
    KILN_IMPL_NO_UNROLL
    for (uint32_t at = 4 * lanes.index; at < bytes;) {
        KILN_IMPL_UNROLL
        for (int n = 0; n < 4; n++, at += 4 * lanes.count)
            if (at < bytes)
                kiln_impl_store_value(to + at, kiln_impl_get_shared(from + at, 4), 4);
    }
}

/* Stores a patch with vectors, for all channels and no mask. Up to a vector after each row is read. A row goes to a
 * group of 2^bits lanes. */
KILN_IMPL_DEVICE void kiln_impl_store_patch(const kiln_impl_operand *image, const kiln_impl_patch *patch,
                                            kiln_impl_lanes lanes, uint32_t bits)
{
    const uint32_t group = 1U << bits, bytes = (uint32_t)(patch->width * patch->unit);
    const kiln_impl_lanes mine = {lanes.index & (group - 1), group};
    const int32_t first = (int32_t)(lanes.index >> bits), pass = (int32_t)(lanes.count >> bits);
    const size_t stride = (size_t)(uint32_t)pass * (uint32_t)image->step;
    char *to = kiln_impl_byte_at(image, patch->y + first, (int64_t)patch->x * patch->unit);
    if ((((uint32_t)(uintptr_t)to - (uint32_t)(uintptr_t)patch->at) | (uint32_t)image->step) % KILN_IMPL_VECTOR) {
        KILN_IMPL_NO_UNROLL
        for (int32_t row = first; row < patch->rows; row += pass, to += stride) {
            if (patch->unit >= 4)
                kiln_impl_store_words(to, kiln_impl_in_patch(patch, 0, row), bytes, mine);
            else
                kiln_impl_store_row(to, kiln_impl_in_patch(patch, 0, row), bytes, mine, false, patch->unit, 1);
        }
        return;
    }
    const uint32_t before = (0U - (uint32_t)(uintptr_t)to) % KILN_IMPL_VECTOR, head = before < bytes ? before : bytes;
    const uint32_t end = bytes - (bytes - head) % KILN_IMPL_VECTOR;
    if (end - head < bytes)
        kiln_impl_store_patch_ends(image, patch, lanes, head, end);
    KILN_IMPL_NO_UNROLL
    for (uint32_t at = head + mine.index * KILN_IMPL_VECTOR; at < end; at += group * KILN_IMPL_VECTOR) {
        char *next = to + at;
        KILN_IMPL_UNROLL_2
        for (int32_t row = first; row < patch->rows; row += pass, next += stride) {
            uint32_t words[4];
            kiln_impl_load_shared(words, kiln_impl_in_patch(patch, 0, row) + at, KILN_IMPL_VECTOR);
            kiln_impl_store(next, words, KILN_IMPL_VECTOR);
        }
    }
}
#endif

#endif
