/* Matrices as the distance and matching kernels see them: rows of bytes at any address. */
#ifndef KILN_IMPL_BLOCK_OPERAND_H
#define KILN_IMPL_BLOCK_OPERAND_H

#include <math.h>

#include "../core/view.h"
#include "packet.h"

typedef struct {
    char *data;
    size_t step;
} kiln_impl_rows;

#if KILN_IMPL_DEVICE_PASS
/* The address may be outside the view, or the view may have none, as long as nothing is read there. */
KILN_IMPL_DEVICE char *kiln_impl_byte_at(const kiln_impl_rows *rows, int64_t y, int64_t offset)
{
    return (char *)((uintptr_t)rows->data + (size_t)y * rows->step + (size_t)offset);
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

KILN_IMPL_DEVICE int32_t kiln_impl_load_int(const kiln_impl_rows *rows, int64_t y, int64_t x)
{
    return (int32_t)kiln_impl_load_word(kiln_impl_byte_at(rows, y, 4 * x));
}

KILN_IMPL_DEVICE void kiln_impl_store_int(const kiln_impl_rows *rows, int64_t y, int64_t x, int32_t value)
{
    kiln_impl_store_word(kiln_impl_byte_at(rows, y, 4 * x), (uint32_t)value);
}

/* A distance is a float, or a double if it is wide. Either travels as a double, which the compiler narrows again. */
KILN_IMPL_DEVICE double kiln_impl_load_distance(const kiln_impl_rows *rows, int64_t y, int64_t x, bool wide)
{
    uint32_t words[2] = {0, 0};
    kiln_impl_load(words, kiln_impl_byte_at(rows, y, x * (wide ? 8 : 4)), wide ? 8 : 4);
    return wide ? kiln_impl_get_double(words, 0) : (double)kiln_impl_get_float(words, 0);
}

KILN_IMPL_DEVICE void kiln_impl_store_distance(const kiln_impl_rows *rows, int64_t y, int64_t x, double value,
                                               bool wide)
{
    uint32_t words[2] = {kiln_impl_bits_of((float)value), 0};
    if (wide)
        memcpy(words, &value, sizeof value);
    kiln_impl_store(kiln_impl_byte_at(rows, y, x * (wide ? 8 : 4)), words, wide ? 8 : 4);
}

KILN_IMPL_DEVICE double kiln_impl_root(double square, bool wide)
{
    return wide ? sqrt(square) : (double)kiln_impl_root_float((float)square);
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
/* The view from row y and column x on. */
KILN_IMPL_HOST kiln_impl_rows kiln_impl_rows_of(const kiln_mat *m, int64_t y, int64_t x)
{
    const uintptr_t start = (uintptr_t)m->data + (size_t)y * m->step + (size_t)x * kiln_type_size(m->type);
    const kiln_impl_rows rows = {(char *)start, m->step};
    return rows;
}
#endif

#endif
