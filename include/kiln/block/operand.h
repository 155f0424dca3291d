/* An operand is a view as a kernel sees it: rows of bytes at any address. Its size is in the engine's job. */
#ifndef KILN_IMPL_BLOCK_OPERAND_H
#define KILN_IMPL_BLOCK_OPERAND_H

#include <math.h>

#include "../core/call.h"
#include "packet.h"

typedef struct {
    char *data;
    size_t step;   /* bytes between rows; it wraps round to walk upwards */
    size_t stride; /* bytes between images; 0 outside a batch */
} kiln_impl_operand;

#if KILN_IMPL_DEVICE_PASS
/* The address may be outside the view, or the view may have none, as long as nothing is read there. */
KILN_IMPL_DEVICE char *kiln_impl_byte_at(const kiln_impl_operand *rows, int64_t y, int64_t offset)
{
    return (char *)((uintptr_t)rows->data + (size_t)y * rows->step + (size_t)offset);
}

KILN_IMPL_DEVICE kiln_impl_operand kiln_impl_image_of(const kiln_impl_operand *batch, uint32_t image)
{
    const kiln_impl_operand one = {batch->data + image * batch->stride, batch->step, 0};
    return one;
}

KILN_IMPL_DEVICE uint32_t kiln_impl_load_word(const char *from)
{
    uint32_t word = 0;
    kiln_impl_load(&word, from, 4);
    return word;
}

KILN_IMPL_DEVICE void kiln_impl_store_word(char *to, uint32_t word)
{
    kiln_impl_store(to, &word, 4);
}

KILN_IMPL_DEVICE int32_t kiln_impl_load_int(const kiln_impl_operand *rows, int64_t y, int64_t x)
{
    return (int32_t)kiln_impl_load_word(kiln_impl_byte_at(rows, y, 4 * x));
}

KILN_IMPL_DEVICE void kiln_impl_store_int(const kiln_impl_operand *rows, int64_t y, int64_t x, int32_t value)
{
    kiln_impl_store_word(kiln_impl_byte_at(rows, y, 4 * x), (uint32_t)value);
}

KILN_IMPL_DEVICE void kiln_impl_clear_words(uint32_t *words, int bytes)
{
    KILN_IMPL_UNROLL
    for (int w = 0; w < kiln_impl_words_in(bytes); w++)
        words[w] = 0;
}

/* Loads `size` bytes, a power of two from 4 to 16, from any multiple of `grain`. Only the first `present` exist, which
 * may be none or more than enough; the others read as zero. */
KILN_IMPL_DEVICE void kiln_impl_load_ragged(uint32_t *words, const char *from, int size, int present, int grain)
{
    const uint32_t address = (uint32_t)(uintptr_t)from;
    kiln_impl_clear_words(words, size);
    if (present >= size && address % (uint32_t)size == 0) {
        kiln_impl_load(words, from, size);
    } else if (grain >= 4 || (address | (uint32_t)(present < size ? present : 0)) % 4 == 0) {
        KILN_IMPL_UNROLL
        for (int k = 0; k < size / 4; k++)
            if (4 * k < present)
                kiln_impl_load_piece(words, from, k, 4);
    } else {
        KILN_IMPL_UNROLL
        for (int k = 0; k < size / grain; k++)
            if (grain * k < present)
                kiln_impl_load_piece(words, from, k, grain);
    }
}
#endif

#if KILN_IMPL_HOST_PASS
/* A view from an image, a row and a pixel on. */
KILN_IMPL_HOST kiln_impl_operand kiln_impl_operand_at(const kiln_impl_view *view, int64_t image, int64_t y, int64_t x)
{
    const size_t stride = view->images > 1 ? view->stride : 0;
    const size_t offset =
        (size_t)image * stride + (size_t)y * view->mat.step + (size_t)x * kiln_impl_pixel_bytes(&view->mat);
    const kiln_impl_operand operand = {(char *)((uintptr_t)view->mat.data + offset), view->mat.step, stride};
    return operand;
}

KILN_IMPL_HOST kiln_impl_operand kiln_impl_operand_of(const kiln_impl_view *view)
{
    return kiln_impl_operand_at(view, 0, 0, 0);
}
#endif

#endif
