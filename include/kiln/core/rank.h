/* Comparisons of several elements at once. Lanes are a kiln_impl_value that holds a word of an image, or a double:
 *
 *     bytes    the word, and above it the word moved up by a byte, so that each byte tops one 16-bit half
 *     16 bits  the word, which is two halves
 *     others   one element
 *
 * A GPU compares halves in one instruction, and bytes in several. What lies under a byte only breaks ties. */
#ifndef KILN_IMPL_CORE_RANK_H
#define KILN_IMPL_CORE_RANK_H

#include "blend.h"
#include "integer.h"

/* Bytes of an image in one value of lanes. */
KILN_IMPL_FN int kiln_impl_lanes_bytes(kiln_type type)
{
    return type == KILN_DOUBLE ? 8 : 4;
}

/* XOR with this reverses the order of elements, of lanes and of sum types. */
KILN_IMPL_FN kiln_impl_value kiln_impl_order_flip(kiln_type type)
{
    return type == KILN_DOUBLE ? (uint64_t)1 << 63 : type == KILN_FLOAT ? 0x80000000U : UINT32_MAX;
}

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_to_lanes(kiln_impl_value word, kiln_type type)
{
    return kiln_type_size(type) == 1 ? (uint32_t)word | (uint64_t)((uint32_t)word << 8) << 32 : word;
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_from_lanes(kiln_impl_value lanes, kiln_type type)
{
    return kiln_type_size(type) == 1 ? kiln_impl_pick_bytes((uint32_t)(lanes >> 32), (uint32_t)lanes, 0x7351) : lanes;
}

/* What no element is above. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_greatest_lanes(kiln_type type)
{
    const uint32_t halves = kiln_impl_lowest(type) ? 0x7FFF7FFFU : UINT32_MAX;
    if (kiln_impl_is_narrow(type))
        return kiln_type_size(type) == 1 ? (uint64_t)halves << 32 | halves : halves;
    return type == KILN_INT ? (uint64_t)INT32_MAX : kiln_impl_working((double)KILN_IMPL_INFINITY, type);
}

/* NaN loses, and -0 is below +0. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_extreme_lanes(kiln_impl_value a, kiln_impl_value b, kiln_type type,
                                                         bool minimum)
{
    const uint32_t x = (uint32_t)a, y = (uint32_t)b;
    const bool is_signed = kiln_impl_lowest(type) != 0;
    if (type == KILN_DOUBLE)
        return kiln_impl_bits_of_double(minimum ? kiln_impl_min_double(kiln_impl_double_in(a), kiln_impl_double_in(b))
                                                : kiln_impl_max_double(kiln_impl_double_in(a), kiln_impl_double_in(b)));
    if (type == KILN_FLOAT)
        return minimum ? kiln_impl_min_float_bits(x, y) : kiln_impl_max_float_bits(x, y);
    if (type == KILN_INT)
        return (uint32_t)(minimum ? kiln_impl_min_int((int32_t)x, (int32_t)y)
                                  : kiln_impl_max_int((int32_t)x, (int32_t)y));
    const uint64_t above = kiln_type_size(type) == 1
                               ? kiln_impl_extreme_pairs((uint32_t)(a >> 32), (uint32_t)(b >> 32), is_signed, minimum)
                               : 0;
    return above << 32 | kiln_impl_extreme_pairs(x, y, is_signed, minimum);
}

/* A median sorts keys. They are lanes, but a real becomes an integer of its size, with NaN above all. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_to_key(kiln_impl_value lanes, kiln_type type)
{
    const uint32_t word = (uint32_t)lanes;
    if (type == KILN_FLOAT)
        return (word & INT32_MAX) > 0x7F800000U ? (uint32_t)INT32_MAX : word ^ (0U - (word >> 31)) >> 1;
    if (type == KILN_DOUBLE)
        return (lanes & INT64_MAX) > (uint64_t)0x7FF << 52 ? (uint64_t)INT64_MAX : lanes ^ (0U - (lanes >> 63)) >> 1;
    return lanes;
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_from_key(kiln_impl_value key, kiln_type type)
{
    if (type == KILN_FLOAT)
        return (uint32_t)key ^ (0U - ((uint32_t)key >> 31)) >> 1;
    return type == KILN_DOUBLE ? key ^ (0U - (key >> 63)) >> 1 : key;
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_extreme_key(kiln_impl_value a, kiln_impl_value b, kiln_type type,
                                                       bool minimum)
{
    if (type == KILN_DOUBLE)
        return ((int64_t)a < (int64_t)b) == minimum ? a : b;
    return kiln_impl_extreme_lanes(a, b, type == KILN_FLOAT ? KILN_INT : type, minimum);
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_extreme_of_three(kiln_impl_value a, kiln_impl_value b, kiln_impl_value c,
                                                            kiln_type type, bool minimum)
{
    return kiln_impl_extreme_key(kiln_impl_extreme_key(a, b, type, minimum), c, type, minimum);
}

/* The one that is neither the least nor the greatest. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_middle_of_three(kiln_impl_value a, kiln_impl_value b, kiln_impl_value c,
                                                           kiln_type type)
{
    return a ^ b ^ c ^ kiln_impl_extreme_of_three(a, b, c, type, true) ^
           kiln_impl_extreme_of_three(a, b, c, type, false);
}

/* Merges the sorted lists keys[0, m) and keys[m, m + n), by Batcher's odd-even network. Each is thought of as padded to
 * `power`, the first in front and the second behind, where comparisons would change nothing. The sizes are constants,
 * so the compiler drops whatever leads to keys that go unused. */
KILN_IMPL_DEVICE void kiln_impl_merge_keys(kiln_impl_value *keys, int m, int n, kiln_type type)
{
    const int longer = m > n ? m : n;
    const int levels = longer > 16 ? 6 : longer > 8 ? 5 : longer > 4 ? 4 : longer > 2 ? 3 : longer;
    const int power = 1 << (levels - 1);
    KILN_IMPL_UNROLL
    for (int step = 0; step < levels * (m + n); step++) {
        const int gap = power >> step / (m + n), i = step % (m + n), padded = i + power - m;
        if (i + gap < m + n && (gap == power || padded & gap)) {
            const kiln_impl_value a = keys[i], b = keys[i + gap];
            keys[i] = kiln_impl_extreme_key(a, b, type, true);
            keys[i + gap] = kiln_impl_extreme_key(a, b, type, false);
        }
    }
}
#endif

#endif
