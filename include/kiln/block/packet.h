/* Packets: a few consecutive elements of one operand, held in 32-bit registers. Every size and index here is a constant
 * once a kernel is stamped, which is what keeps the words out of local memory. */
#ifndef KILN_IMPL_BLOCK_PACKET_H
#define KILN_IMPL_BLOCK_PACKET_H

#include "../backend/backend.h"
#include "../core/integer.h"

enum {
    KILN_IMPL_VECTOR = 16,      /* bytes in the widest load or store */
    KILN_IMPL_SECTOR = 32,      /* bytes that memory reads or writes together */
    KILN_IMPL_PACKET_WORDS = 16 /* three vectors of three-channel pixels, and one more to shift from */
};

#define KILN_IMPL_CACHE_LINE 128

KILN_IMPL_FN int kiln_impl_words_in(int bytes)
{
    return (bytes + 3) / 4;
}

/* The widest access that a packet divides into. */
KILN_IMPL_FN int kiln_impl_access_size(int packet_bytes)
{
    return (int)kiln_impl_alignment((uint64_t)packet_bytes, KILN_IMPL_VECTOR);
}

#if KILN_IMPL_DEVICE_PASS
/* Piece k of a packet that is cut into pieces of 1, 2 or 4 bytes, in the low bytes of the result. */
KILN_IMPL_FN uint32_t kiln_impl_piece(const uint32_t *words, int k, int size)
{
    return words[k * size / 4] >> k * size % 4 * 8;
}

/* The piece must still be zero, and the value must fit it. */
KILN_IMPL_FN void kiln_impl_set_piece(uint32_t *words, int k, int size, uint32_t value)
{
    words[k * size / 4] |= value << k * size % 4 * 8;
}

/* Element k of a packet, by type word. */
#define KILN_IMPL_GETTER(word, c_type)                                                                \
    KILN_IMPL_FN c_type kiln_impl_get##word(const uint32_t *words, int k)                             \
    {                                                                                                 \
        const int size = (int)sizeof(c_type);                                                         \
        const uint32_t bits[2] = {kiln_impl_piece(words, k, size), size == 8 ? words[2 * k + 1] : 0}; \
        c_type value;                                                                                 \
        memcpy(&value, bits, sizeof value);                                                           \
        return value;                                                                                 \
    }
KILN_IMPL_GETTER(_uchar, uint8_t)
KILN_IMPL_GETTER(_schar, int8_t)
KILN_IMPL_GETTER(_ushort, uint16_t)
KILN_IMPL_GETTER(_short, int16_t)
KILN_IMPL_GETTER(_int, int32_t)
KILN_IMPL_GETTER(_float, float)
KILN_IMPL_GETTER(_double, double)

/* The types for storage give their values as floats. */
KILN_IMPL_FN float kiln_impl_get_half(const uint32_t *words, int k)
{
    return kiln_impl_half_to_float(kiln_impl_piece(words, k, 2));
}

KILN_IMPL_FN float kiln_impl_get_bfloat16(const uint32_t *words, int k)
{
    return kiln_impl_float_of(k % 2 ? words[k / 2] & 0xFFFF0000U : words[k / 2] << 16);
}

/* For either of those, or float. */
KILN_IMPL_FN float kiln_impl_get_as_float(const uint32_t *words, int k, kiln_type type)
{
    return type == KILN_HALF       ? kiln_impl_get_half(words, k)
           : type == KILN_BFLOAT16 ? kiln_impl_get_bfloat16(words, k)
                                   : kiln_impl_get_float(words, k);
}

/* Sets the top bit of each byte that isn't zero, and clears all other bits. */
KILN_IMPL_FN uint32_t kiln_impl_nonzero_bytes(uint32_t word)
{
    return (((word & 0x7F7F7F7FU) + 0x7F7F7F7FU) | word) & 0x80808080U;
}

/* Loads piece k, of `size` bytes, into a packet in which it is still zero. */
KILN_IMPL_DEVICE void kiln_impl_load_piece(uint32_t *words, const char *packet, int k, int size)
{
    const int offset = k * size;
    if (size >= 4) {
        kiln_impl_load(words + offset / 4, packet + offset, size);
    } else {
        uint32_t value = 0;
        kiln_impl_load(&value, packet + offset, size);
        kiln_impl_set_piece(words, k, size, value);
    }
}

KILN_IMPL_DEVICE void kiln_impl_load_pieces(uint32_t *words, const char *from, int bytes, int size)
{
    KILN_IMPL_UNROLL
    for (int k = 0; k < bytes / size; k++)
        kiln_impl_load_piece(words, from, k, size);
}

KILN_IMPL_DEVICE void kiln_impl_store_piece(char *packet, const uint32_t *words, int k, int size)
{
    const int offset = k * size;
    const uint32_t narrow = kiln_impl_piece(words, k, size);
    kiln_impl_store(packet + offset, size >= 4 ? words + offset / 4 : &narrow, size);
}

KILN_IMPL_DEVICE void kiln_impl_store_pieces(char *to, const uint32_t *words, int bytes, int size)
{
    KILN_IMPL_UNROLL
    for (int k = 0; k < bytes / size; k++)
        kiln_impl_store_piece(to, words, k, size);
}

/* Drops `by` words from the front if `offset` has that bit. */
KILN_IMPL_DEVICE void kiln_impl_drop_words(uint32_t *words, int count, uint32_t offset, int by)
{
    KILN_IMPL_UNROLL
    for (int w = 0; w < count + by; w++) {
        const uint32_t stay = words[w], move = words[w + by];
        words[w] = offset & (uint32_t)(4 * by) ? move : stay;
    }
}

/* Drops `offset` bytes from the front, so that the first `bytes` are the packet. The offset is a multiple of `grain`
 * and less than `bound`, both powers of two. Registers can't be indexed, so each of its bits is a round of selections.
 */
KILN_IMPL_DEVICE void kiln_impl_shift_down(uint32_t *words, int bytes, uint32_t offset, int grain, int bound)
{
    const int count = kiln_impl_words_in(bytes);
    if (bound > 16)
        kiln_impl_drop_words(words, count, offset, 4);
    if (bound > 8)
        kiln_impl_drop_words(words, count, offset, 2);
    if (bound > 4 && grain <= 4)
        kiln_impl_drop_words(words, count, offset, 1);
    if (grain >= 4)
        return;
    KILN_IMPL_UNROLL
    for (int w = 0; w < count; w++)
        words[w] = kiln_impl_funnel_shift(words[w], words[w + 1], 8 * offset);
}

/* Starts to load a packet from any address that is a multiple of `grain`, as the aligned pieces around it. Out of phase
 * that reaches up to one piece, less a grain, beyond each end. Returns the phase, for kiln_impl_finish_load. */
KILN_IMPL_DEVICE uint32_t kiln_impl_start_load(uint32_t *words, const char *from, int bytes, int grain)
{
    const int size = kiln_impl_access_size(bytes);
    const uint32_t phase = (uint32_t)(uintptr_t)from & (uint32_t)(size - grain);
    kiln_impl_load_pieces(words, from - phase, bytes, size);
    if (phase)
        kiln_impl_load_piece(words, from - phase, bytes / size, size);
    return phase;
}

/* This is the first use of the data, so a thread starts all of its loads before it finishes one. */
KILN_IMPL_DEVICE void kiln_impl_finish_load(uint32_t *words, uint32_t phase, int bytes, int grain)
{
    if (phase)
        kiln_impl_shift_down(words, bytes, phase, grain, kiln_impl_access_size(bytes));
}

/* Prefetches a sector that is about to be partly written, in a view with this step. Memory has to read the rest of it,
 * which takes up to twice as long if it is left until eviction. Only close rows have a use for the whole line. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_sector(const char *at, size_t step)
{
    if (step + KILN_IMPL_CACHE_LINE / 2 <= KILN_IMPL_CACHE_LINE) /* upwards too */
        kiln_impl_prefetch(at);
    else
        kiln_impl_prefetch_half(at);
}

/* The same for those ends of a row that lie inside sectors. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_ends(const char *row, uint32_t bytes, size_t step)
{
    if ((uintptr_t)row % KILN_IMPL_SECTOR)
        kiln_impl_prefetch_sector(row, step);
    if (((uintptr_t)row + bytes) % KILN_IMPL_SECTOR)
        kiln_impl_prefetch_sector(row + (bytes - 1), step);
}
#endif

#endif
