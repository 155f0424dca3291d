/* The element-wise engine under a mask: which items of a packet are selected, and storing just those. */
#ifndef KILN_IMPL_ENGINE_MAP_MASK_H
#define KILN_IMPL_ENGINE_MAP_MASK_H

#include "map_job.h"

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

/* A mask whose bytes each cover `span` items, two or more. The first byte's cover began `skipped` items earlier. */
KILN_IMPL_DEVICE uint32_t kiln_impl_select_pixels(const char *mask, int items, uint32_t span, uint32_t skipped)
{
    uint32_t bytes[KILN_IMPL_VECTOR / 2 + 1] = {0};
    KILN_IMPL_UNROLL
    for (int i = 0; i <= items / 2; i++)
        if ((uint32_t)i * span < skipped + (uint32_t)items)
            kiln_impl_load(&bytes[i], mask + i, 1);

    const uint32_t first = span - skipped;
    const uint32_t cover = span < 32 ? (1U << span) - 1 : ~0U;
    uint32_t selected = !bytes[0] ? 0 : first < 32 ? (1U << first) - 1 : ~0U;
    KILN_IMPL_UNROLL
    for (int i = 1; i <= items / 2; i++)
        selected |= bytes[i] ? cover << ((uint32_t)i * span - skipped) % 32 : 0;
    return selected;
}

/* Bit k is set if the mask row selects item x + k. */
KILN_IMPL_DEVICE uint32_t kiln_impl_select(const char *row, const kiln_impl_divisor *span, uint32_t x, int items)
{
    const uint32_t pixel = kiln_impl_divide(x, span);
    const uint32_t selected = span->value == 1
                                  ? kiln_impl_select_items(row + x, items)
                                  : kiln_impl_select_pixels(row + pixel, items, span->value, x - pixel * span->value);
    return selected & ((1U << items) - 1);
}

/* Shared memory for kiln_impl_store_selected: each thread's selection, then each thread's packet. */
KILN_IMPL_HOST uint32_t kiln_impl_staging_bytes(kiln_impl_shape shape, int items)
{
    int widest = 0;
    for (int i = 0; i < kiln_impl_count(shape.destinations); i++)
        widest = (int)kiln_impl_greatest(widest, kiln_impl_item_size(kiln_impl_code(shape.destinations, i)));
    return (uint32_t)(KILN_IMPL_MAP_THREADS * (4 + items * widest));
}

/* Stores element `e` of the packets that the threads from `leader` on have staged, if it is selected. */
KILN_IMPL_DEVICE void kiln_impl_store_staged(char *run, uint32_t leader, uint32_t e, int items, uint32_t code)
{
    const uint32_t size = (uint32_t)kiln_impl_element_size(code), item_size = (uint32_t)kiln_impl_item_size(code);
    const uint32_t item = e / (item_size / size);
    const char *selections = kiln_impl_shared();
    const char *packets = selections + (size_t)4 * KILN_IMPL_MAP_THREADS;
    uint32_t selected = 0, value[2] = {0};
    kiln_impl_load_shared(&selected, selections + (size_t)4 * (leader + item / (uint32_t)items), 4);
    kiln_impl_load_shared(value, packets + (size_t)(leader * (uint32_t)items * item_size + e * size), (int)size);
    if (selected >> item % (uint32_t)items & 1)
        kiln_impl_store(run + (size_t)e * size, value, (int)size);
}

/* Stores the selected items of a warp's packets; `run` is where the first packet of this thread's group goes.
 *
 * If each thread stored its own elements one by one, every store would touch all of the warp's sectors. So the packets
 * pass through shared memory and are dealt out again, with neighbouring elements going to neighbouring lanes. */
KILN_IMPL_DEVICE void kiln_impl_store_selected(char *run, const uint32_t *words, uint32_t selected, uint32_t lanes,
                                               int items, uint32_t code)
{
    const int bytes = items * kiln_impl_item_size(code), size = kiln_impl_access_size(bytes);
    const uint32_t elements = (uint32_t)(bytes / kiln_impl_element_size(code));
    const uint32_t thread = kiln_impl_thread();
    char *staged = kiln_impl_shared() + (size_t)4 * KILN_IMPL_MAP_THREADS + (size_t)(thread * (uint32_t)bytes);
    kiln_impl_store_shared(kiln_impl_shared() + (size_t)4 * thread, &selected, 4);
    KILN_IMPL_UNROLL
    for (int offset = 0; offset < bytes; offset += size)
        kiln_impl_store_shared(staged + offset, words + offset / 4, size);
    kiln_impl_sync_warp();

    if (lanes == KILN_IMPL_WARP) { /* the usual case, in which every offset is a constant */
        const uint32_t lane = thread % KILN_IMPL_WARP;
        KILN_IMPL_UNROLL
        for (uint32_t round = 0; round < elements; round++)
            kiln_impl_store_staged(run, thread - lane, round * KILN_IMPL_WARP + lane, items, code);
    } else {
        const uint32_t lane = thread & (lanes - 1);
        KILN_IMPL_NO_UNROLL
        for (uint32_t round = 0; round < elements; round++)
            kiln_impl_store_staged(run, thread - lane, round * lanes + lane, items, code);
    }
}

#endif
