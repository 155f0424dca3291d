/* Reads whole words of a patch, or doubles, at any element. */
#ifndef KILN_IMPL_ENGINE_STENCIL_WORDS_H
#define KILN_IMPL_ENGINE_STENCIL_WORDS_H

#include "tile.h"

/* For kiln_impl_pick_bytes(): the four bytes from number `first` on. */
KILN_IMPL_DEVICE uint32_t kiln_impl_picks_from(int32_t first)
{
    return 0x3210U + 0x1111U * (uint32_t)first;
}

/* `at` is aligned, and `offset` is any number of whole elements' bytes. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_word_near(const char *at, int32_t offset, kiln_type type)
{
    if (kiln_type_size(type) >= 4)
        return kiln_impl_get_shared(at + offset, kiln_impl_lanes_bytes(type));
    const char *word = at + (offset & -4);
    return kiln_impl_pick_bytes((uint32_t)kiln_impl_get_shared(word, 4), (uint32_t)kiln_impl_get_shared(word + 4, 4),
                                kiln_impl_picks_from(offset & 3));
}

/* The words `left` bytes before an aligned one, at it, and `right` bytes after. If both are `adjacent`, which is a
 * constant, they are at most 4 and three loads do. */
KILN_IMPL_DEVICE void kiln_impl_three_words(kiln_impl_value *three, const char *at, int32_t left, int32_t right,
                                            kiln_type type, bool adjacent)
{
    three[1] = kiln_impl_get_shared(at, kiln_impl_lanes_bytes(type));
    if (adjacent && kiln_type_size(type) < 4) {
        const uint32_t middle = (uint32_t)three[1];
        three[0] =
            kiln_impl_pick_bytes((uint32_t)kiln_impl_get_shared(at - 4, 4), middle, kiln_impl_picks_from(4 - left));
        three[2] = kiln_impl_pick_bytes(middle, (uint32_t)kiln_impl_get_shared(at + 4, 4), kiln_impl_picks_from(right));
    } else {
        three[0] = kiln_impl_word_near(at, -left, type);
        three[2] = kiln_impl_word_near(at, right, type);
    }
}

/* A strip of such words. */
KILN_IMPL_DEVICE kiln_impl_strip kiln_impl_word_strip(const kiln_impl_stencil_tile *t, kiln_type type, int run)
{
    const int elements = kiln_impl_lanes_bytes(type) / (int)kiln_type_size(type);
    return kiln_impl_strip_of(t, t->job->width / elements, elements, run);
}

#endif
