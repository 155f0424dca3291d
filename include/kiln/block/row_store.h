/* Stores a row of bytes from shared memory to any address: aligned vectors in the middle, and single elements at the
 * two ends. */
#ifndef KILN_IMPL_BLOCK_ROW_STORE_H
#define KILN_IMPL_BLOCK_ROW_STORE_H

#include "packet.h"

/* Threads that work together. */
typedef struct {
    uint32_t index; /* this thread's */
    uint32_t count;
} kiln_impl_lanes;

#if KILN_IMPL_DEVICE_PASS
/* With `in_phase`, both addresses are equally far past a vector's start; otherwise the vector after the last that
 * holds the row may be read. `unit` is the bytes in an element, and a lane has `depth` vectors in flight. */
KILN_IMPL_DEVICE void kiln_impl_store_row(char *to, const char *from, uint32_t bytes, kiln_impl_lanes lanes,
                                          bool in_phase, int unit, int depth)
{
    const uint32_t head = (0U - (uint32_t)(uintptr_t)to) % KILN_IMPL_VECTOR;
    const uint32_t shift = in_phase ? 0 : ((uint32_t)(uintptr_t)from + head) % KILN_IMPL_VECTOR;
    const char *aligned = from + head - shift;
    const uint32_t middle = bytes > head ? (bytes - head) & (0U - KILN_IMPL_VECTOR) : 0;
    KILN_IMPL_NO_UNROLL
    for (uint32_t at = lanes.index * KILN_IMPL_VECTOR; at < middle;) {
        KILN_IMPL_UNROLL
        for (int d = 0; d < depth; d++, at += lanes.count * KILN_IMPL_VECTOR) {
            uint32_t words[KILN_IMPL_PACKET_WORDS] = {0};
            if (d > 0 && at >= middle)
                continue;
            kiln_impl_load_shared(words, aligned + at, KILN_IMPL_VECTOR);
            if (shift)
                kiln_impl_load_shared(words + 4, aligned + at + KILN_IMPL_VECTOR, KILN_IMPL_VECTOR);
            kiln_impl_finish_load(words, shift, KILN_IMPL_VECTOR, unit);
            kiln_impl_store(to + head + at, words, KILN_IMPL_VECTOR);
        }
    }
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = lanes.index * (uint32_t)unit; n < bytes - middle; n += lanes.count * (uint32_t)unit) {
        const uint32_t at = n < head ? n : n + middle;
        uint32_t value[2] = {0};
        kiln_impl_load_shared(value, from + at, unit);
        kiln_impl_store(to + at, value, unit);
    }
}
#endif

#endif
