/* Selections: which items of a packet a mask picks, and storing just those. */
#ifndef KILN_IMPL_ENGINE_MAP_SELECTION_H
#define KILN_IMPL_ENGINE_MAP_SELECTION_H

#include "job.h"

/* A mask with a byte for each item is read like any source. */
KILN_IMPL_DEVICE uint32_t kiln_impl_select_items(const char *mask, int items)
{
    uint32_t words[KILN_IMPL_PACKET_WORDS] = {0};
    kiln_impl_finish_load(words, kiln_impl_start_load(words, mask, items, 1), items, 1);
    uint32_t selected = 0;
    KILN_IMPL_UNROLL
    for (int w = 0; w < kiln_impl_words_in(items); w++) /* the product gathers bits 7, 15, 23 and 31 at the top */
        selected |= kiln_impl_nonzero_bytes(words[w]) * 0x00204081U >> 28 << 4 * w;
    return selected;
}

/* A mask whose bytes each cover `span` items, from `least_span` to 16. The first byte's cover began `skipped` items
 * earlier. */
KILN_IMPL_DEVICE uint32_t kiln_impl_select_pixels(const char *mask, int items, uint32_t span, int least_span,
                                                  uint32_t skipped)
{
    const int most_bytes = (items - 2 + 2 * least_span) / least_span;
    uint32_t bytes[KILN_IMPL_VECTOR / 2 + 1] = {0}, selected = 0;
    KILN_IMPL_UNROLL
    for (int i = 0; i < most_bytes; i++)
        if ((uint32_t)i * span < (uint32_t)items || (uint32_t)i * span - (uint32_t)items < skipped)
            kiln_impl_load(&bytes[i], mask + i, 1);
    KILN_IMPL_UNROLL
    for (int i = 0; i < most_bytes; i++)
        selected += (bytes[i] < 1 ? bytes[i] : 1) * (((1U << span) - 1) << (uint32_t)i * span % 32);
    return selected >> skipped;
}

/* Bit k is set if the mask row selects item x + k; higher bits are arbitrary. Two to four channels get code of their
 * own, in which the shifts are constants. */
KILN_IMPL_DEVICE uint32_t kiln_impl_select(const char *row, const kiln_impl_divisor *span, uint32_t x, int items)
{
    if (span->value == 1)
        return kiln_impl_select_items(row + x, items);
    const uint32_t pixel = kiln_impl_divide(x, span), skipped = x - pixel * span->value;
    if (span->value == 3)
        return kiln_impl_select_pixels(row + pixel, items, 3, 3, skipped);
    if (span->value == 4)
        return kiln_impl_select_pixels(row + pixel, items, 4, 4, skipped);
    if (span->value == 2)
        return kiln_impl_select_pixels(row + pixel, items, 2, 2, skipped);
    /* A packet sees no more than 16 items of a pixel. */
    const uint32_t seen = span->value < 16 ? span->value : 16, left = span->value - skipped;
    return kiln_impl_select_pixels(row + pixel, items, seen, 5, left < seen ? seen - left : 0);
}

/* Stores item `offset` + lane of a warp's staged packets, if it is selected. The offset is a whole number of packets.
 */
KILN_IMPL_DEVICE void kiln_impl_store_if_selected(char *to, const char *staged, uint32_t offset, int items,
                                                  uint32_t code)
{
    const int size = kiln_impl_element_size(code), item_size = kiln_impl_item_size(code);
    const uint32_t thread = kiln_impl_thread(), lane = thread % KILN_IMPL_WARP_SIZE;
    const char *selection = kiln_impl_shared() + (size_t)(4 * (thread - lane + lane / (uint32_t)items));
    const char *item = staged + (size_t)(lane * (uint32_t)item_size);
    uint32_t selected = 0;
    kiln_impl_load_shared(&selected, selection + (size_t)(4 * (offset / (uint32_t)items)), 4);
    KILN_IMPL_UNROLL
    for (int byte = 0; byte < item_size; byte += size) {
        uint32_t value[2] = {0};
        kiln_impl_load_shared(value, item + (size_t)(offset * (uint32_t)item_size) + byte, size);
        if (selected & 1U << lane % (uint32_t)items)
            kiln_impl_store(to + byte, value, size);
    }
}

/* Stores the selected items of a warp's packets, which lie side by side at `staged`. This thread's goes to `packet`,
 * and with `one_run` the others go beside it.
 *
 * If each thread stored its own elements one by one, every store would touch all of the warp's sectors. So they are
 * striped across the warp, with neighbouring items going to neighbouring lanes. */
KILN_IMPL_DEVICE void kiln_impl_store_selected(char *packet, const char *staged, uint32_t selected, bool one_run,
                                               int items, uint32_t code)
{
    const uint32_t thread = kiln_impl_thread_opaque(), lane = thread % KILN_IMPL_WARP_SIZE, count = (uint32_t)items;
    const uint32_t size = (uint32_t)kiln_impl_item_size(code);
    kiln_impl_store_shared(kiln_impl_shared() + (size_t)4 * thread, &selected, 4);
    kiln_impl_sync_warp();

    if (one_run) {
        const uintptr_t first = (uintptr_t)packet - (size_t)(lane * (count - 1) * size);
        KILN_IMPL_UNROLL
        for (uint32_t offset = 0; offset < count * KILN_IMPL_WARP_SIZE; offset += KILN_IMPL_WARP_SIZE)
            kiln_impl_store_if_selected((char *)(first + (size_t)(offset * size)), staged, offset, items, code);
    } else {
        KILN_IMPL_NO_UNROLL
        for (uint32_t round = 0, owner = lane / count; round < count; round++, owner += KILN_IMPL_WARP_SIZE / count) {
            const uint64_t high = kiln_impl_shuffle((uint32_t)((uint64_t)(uintptr_t)packet >> 32), owner);
            const uint64_t theirs = high << 32 | kiln_impl_shuffle((uint32_t)(uintptr_t)packet, owner);
            kiln_impl_store_if_selected((char *)(uintptr_t)(theirs + (size_t)(lane % count * size)), staged,
                                        round * KILN_IMPL_WARP_SIZE, items, code);
        }
    }
    kiln_impl_sync_warp(); /* before the next packets are staged */
}

#endif
