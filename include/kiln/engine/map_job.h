/* What the element-wise engine is told: a shape, which a stamp fixes, and a job, which each launch fills in.
 *
 * The engine maps items of up to four sources to items of up to four destinations. An item is an element, whatever the
 * channel count, or a whole pixel when the shape fixes each operand's channels. A row is cut like this:
 *
 *     | head | packet | packet | ... | packet | tail |
 *
 * Packets are aligned in the first destination, and move as vectors. Head and tail are the edge, and move item by item.
 * A run is the part of a row that one group of lanes takes: either packets or edge items, never both. */
#ifndef KILN_IMPL_ENGINE_MAP_JOB_H
#define KILN_IMPL_ENGINE_MAP_JOB_H

#include "../core/call.h"
#include "packet.h"

enum {
    KILN_IMPL_MAP_THREADS = 256, /* with 128, an H100 can't start blocks fast enough for a masked fill */
    KILN_IMPL_EDGE_ITEMS = 2,    /* that a thread takes, so that one warp covers a usual row's edge */
    KILN_IMPL_MAX_DEPTH = 2,     /* packets or edge items that any thread takes */
    KILN_IMPL_PATTERN_WORDS = 10 /* a vector, and three doubles more */
};

/* An operand's code is a byte: a view of elements, a view of pixels of 1 to 4 channels, or a per-channel constant. */
enum { KILN_IMPL_CHANNEL_SHIFT = 4, KILN_IMPL_IS_CONSTANT = 0x80 };
#define KILN_IMPL_ELEMENTS(type) ((uint32_t)(type) + 1)
#define KILN_IMPL_PIXELS(type, channels) (KILN_IMPL_ELEMENTS(type) | (uint32_t)(channels) << KILN_IMPL_CHANNEL_SHIFT)
#define KILN_IMPL_CONSTANT(type) (KILN_IMPL_ELEMENTS(type) | (uint32_t)KILN_IMPL_IS_CONSTANT)
#define KILN_IMPL_CODES(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

enum {
    KILN_IMPL_MASKED = 1,
    KILN_IMPL_PLACED = 2, /* the function reads its x and y, so dense rows can't be joined */
    KILN_IMPL_BATCHED = 4
};

/* Plain integers, which the compiler folds more readily than arrays. */
typedef struct {
    uint32_t sources, destinations; /* KILN_IMPL_CODES; 0 ends the list */
    uint32_t flags;
} kiln_impl_shape;

KILN_IMPL_FN kiln_impl_shape kiln_impl_shape_of(uint32_t sources, uint32_t destinations, uint32_t flags)
{
    const kiln_impl_shape shape = {sources, destinations, flags};
    return shape;
}

KILN_IMPL_FN uint32_t kiln_impl_code(uint32_t codes, int i)
{
    return codes >> 8 * i & 0xFF;
}

KILN_IMPL_FN int kiln_impl_count(uint32_t codes)
{
    return codes >> 24 ? 4 : codes >> 16 ? 3 : codes >> 8 ? 2 : codes != 0;
}

KILN_IMPL_FN kiln_type kiln_impl_type_of(uint32_t code)
{
    return (kiln_type)((code - 1) & 7);
}

/* 0 for an operand of elements. */
KILN_IMPL_FN int kiln_impl_fixed_channels(uint32_t code)
{
    return (int)(code >> KILN_IMPL_CHANNEL_SHIFT & 7);
}

KILN_IMPL_FN int kiln_impl_element_size(uint32_t code)
{
    return (int)kiln_type_size(kiln_impl_type_of(code));
}

KILN_IMPL_FN int kiln_impl_item_size(uint32_t code)
{
    const int channels = kiln_impl_fixed_channels(code);
    return kiln_impl_element_size(code) * (channels ? channels : 1);
}

/* Items in a packet: the fewest that fill whole vectors in some operand. More would spread a warp's accesses to the
 * widest operand apart. */
KILN_IMPL_FN int kiln_impl_packet_items(kiln_impl_shape shape)
{
    int widest = 1;
    KILN_IMPL_UNROLL
    for (int i = 0; i < 2 * KILN_IMPL_OPERANDS; i++) {
        const uint32_t code = kiln_impl_code(i % 2 ? shape.sources : shape.destinations, i / 2);
        const int size = code ? kiln_impl_access_size(kiln_impl_item_size(code)) : 1;
        widest = size > widest ? size : widest;
    }
    return KILN_IMPL_VECTOR / widest;
}

/* Bytes that an item reads from the source views. */
KILN_IMPL_FN int kiln_impl_read_size(kiln_impl_shape shape)
{
    int bytes = 0;
    KILN_IMPL_UNROLL
    for (int i = 0; i < KILN_IMPL_OPERANDS; i++) {
        const uint32_t code = kiln_impl_code(shape.sources, i);
        bytes += code && !(code & KILN_IMPL_IS_CONSTANT) ? kiln_impl_item_size(code) : 0;
    }
    return bytes;
}

/* Packets that a thread takes. One suits memory best. Two share the work of finding the thread's place, which wins
 * where a packet moves little: when it reads nothing but a few mask bytes, or reads one vector and writes less. */
KILN_IMPL_FN int kiln_impl_depth(kiln_impl_shape shape, int items)
{
    const int read = items * kiln_impl_read_size(shape);
    const int written = items * kiln_impl_item_size(kiln_impl_code(shape.destinations, 0));
    if (shape.flags & KILN_IMPL_MASKED)
        return read == 0 && items <= 4 ? 2 : 1;
    return read == 0 || (read <= KILN_IMPL_VECTOR && written < read) ? 2 : 1;
}

/* Memory has to read a sector that is partly written, and asking for it early is worth up to a quarter of the speed
 * under a random mask. Wide items with sources to read do better without, if their warps are aligned to cache lines. */
KILN_IMPL_FN bool kiln_impl_prefetches(kiln_impl_shape shape, int items)
{
    return items > 4 || kiln_impl_read_size(shape) == 0;
}

typedef struct {
    char *data;
    size_t step, stride;
} kiln_impl_plane;

typedef union {
    kiln_impl_plane plane;
    uint32_t pattern[KILN_IMPL_PATTERN_WORDS]; /* a constant's channels, repeated from the first */
} kiln_impl_source;

typedef struct {
    uint32_t rows, lane_bits;
    kiln_impl_divisor runs; /* in a row; those of packets come first */
    uint32_t packet_runs, packets, edge_items;
    uint32_t margin;             /* the least head, so that loads out of phase stay inside the row */
    uint32_t align_mask;         /* the first packet lies at a multiple of this many items, less one */
    kiln_impl_divisor period;    /* items after which the constants repeat */
    kiln_impl_divisor mask_span; /* items under one mask byte */
    kiln_impl_plane dst[KILN_IMPL_OPERANDS], mask;
    kiln_impl_source src[KILN_IMPL_OPERANDS];
    int64_t x, y, image; /* of this launch's first item, in the caller's views */
} kiln_impl_map_job;

/* Items before the first packet of the destination row at `address`. */
KILN_IMPL_FN uint32_t kiln_impl_head(const kiln_impl_map_job *job, kiln_impl_shape shape, const char *address)
{
    const uint32_t size = (uint32_t)kiln_impl_item_size(kiln_impl_code(shape.destinations, 0));
    const uint32_t even = kiln_impl_alignment(size, 32);
    const uint32_t inverse = size == even ? 1 : 0xAAAAAAABU; /* of the size's odd factor, 1 or 3, modulo 2^32 */
    const uint32_t to_go = (0U - (uint32_t)(uintptr_t)address) / even * inverse;
    return job->margin + ((to_go - job->margin) & job->align_mask);
}

/* The operands of one packet, or of one edge item as item 0. Destinations start as zeros. */
typedef struct {
    uint32_t src[KILN_IMPL_OPERANDS][KILN_IMPL_PACKET_WORDS], dst[KILN_IMPL_OPERANDS][KILN_IMPL_PACKET_WORDS];
    uint32_t phases[KILN_IMPL_OPERANDS]; /* of sources whose loads have started */
    uint32_t selected;                   /* bit k for item k; any value but 0 for an edge item */
} kiln_impl_packets;

typedef struct {
    int64_t x, y, image;
    const void *params;
} kiln_impl_place;

/* What is computed. `item` gives item k of the destinations. `word` gives four bytes of the one destination from four
 * bytes of each source, where all have one element size. With both, `word` takes the packets and `item` the edges. */
typedef void kiln_impl_item_fn(kiln_impl_packets *p, int k, const kiln_impl_place *at);
typedef uint32_t kiln_impl_word_fn(const uint32_t *in);

#endif
