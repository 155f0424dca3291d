/* Moves single elements, and values of a working type, as the low bytes of a kiln_impl_value. */
#ifndef KILN_IMPL_BLOCK_VALUES_H
#define KILN_IMPL_BLOCK_VALUES_H

#include "../core/blend.h"
#include "packet.h"

#if KILN_IMPL_DEVICE_PASS
/* Element k of a packet. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_value_at(const uint32_t *words, int k, int size)
{
    return size == 8 ? kiln_impl_value_from(words + (ptrdiff_t)2 * k, 2)
                     : kiln_impl_piece(words, k, size) & UINT32_MAX >> (32 - 8 * size);
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_load_value(const char *from, int size)
{
    uint32_t words[2] = {0, 0};
    kiln_impl_load(words, from, size);
    return kiln_impl_value_from(words, kiln_impl_words_in(size));
}

KILN_IMPL_DEVICE void kiln_impl_store_value(char *to, kiln_impl_value value, int size)
{
    const uint32_t words[2] = {(uint32_t)value, (uint32_t)(value >> 32)};
    kiln_impl_store(to, words, size);
}

/* These two need only the alignment of a word. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_get_shared(const char *from, int size)
{
    uint32_t words[2] = {0, 0};
    kiln_impl_load_shared(words, from, size < 4 ? size : 4);
    if (size == 8)
        kiln_impl_load_shared(words + 1, from + 4, 4);
    return kiln_impl_value_from(words, kiln_impl_words_in(size));
}

KILN_IMPL_DEVICE void kiln_impl_put_shared(char *to, kiln_impl_value value, int size)
{
    const uint32_t words[2] = {(uint32_t)value, (uint32_t)(value >> 32)};
    kiln_impl_store_shared(to, words, size < 4 ? size : 4);
    if (size == 8)
        kiln_impl_store_shared(to + 4, words + 1, 4);
}
#endif

#endif
