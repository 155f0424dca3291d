/* What the element-wise engine is told: a spec, which a stamp fixes, and a job, which each launch fills in.
 *
 * The engine maps items of up to four sources to items of up to four destinations. An item is an element, whatever the
 * channel count, or a whole pixel when the spec fixes each operand's channels. A row is cut like this:
 *
 *     | head | packet | packet | ... | packet | tail |
 *
 * Packets are aligned in the first destination, and move as vectors. Head and tail are the edge, and move item by item.
 * A run is the part of a row that one group of lanes takes: either packets or edge items, never both. A group is a
 * power of two, and the groups of a warp take the same run of neighbouring rows, so no warp has to do both. */
#ifndef KILN_IMPL_ENGINE_MAP_JOB_H
#define KILN_IMPL_ENGINE_MAP_JOB_H

#include "../../core/pixel.h"
#include "tuning.h"

enum { KILN_IMPL_PATTERN_WORDS = 14 }; /* four doubles, from any of four channels */

typedef union {
    kiln_impl_operand view;
    uint32_t pattern[KILN_IMPL_PATTERN_WORDS]; /* a constant's channels, repeated from the first */
} kiln_impl_source;

/* A kernel's argument is this, followed by its function's parameters. */
typedef struct {
    uint32_t rows;                /* of all this launch's images together */
    uint32_t lane_bits;           /* log2 of the lanes in a group */
    kiln_impl_divisor runs;       /* in a row */
    uint32_t packet_runs;         /* those of packets, which come first */
    uint32_t packets;             /* in a row */
    uint32_t edge_items;          /* in a row */
    bool short_rows;              /* their ends are prefetched */
    uint32_t margin;              /* items in the shortest head, so that loads out of phase stay inside the row */
    uint32_t align_mask;          /* the first packet lies at a multiple of this many items, less one */
    uint32_t staged;              /* a bit for each destination whose packets pass through shared memory */
    uint32_t true_bytes;          /* each byte is what a true result is: 1 in a bool destination, or else 255 */
    kiln_impl_divisor period;     /* items after which the constants repeat */
    kiln_impl_divisor mask_span;  /* items under one mask byte */
    kiln_impl_divisor per_pixel;  /* items in a pixel */
    kiln_impl_divisor image_rows; /* rows in an image of a batch */
    kiln_impl_operand dst[KILN_IMPL_OPERANDS];
    kiln_impl_operand mask;
    kiln_impl_source src[KILN_IMPL_OPERANDS];
    int64_t x; /* these three place the launch's first pixel in the caller's views */
    int64_t y;
    int64_t image;
} kiln_impl_map_job;

/* Items before the first packet of the row at `address`, which is of the first operand in `codes`. */
KILN_IMPL_FN uint32_t kiln_impl_head(const kiln_impl_map_job *job, uint32_t codes, const char *address)
{
    const uint32_t size = (uint32_t)kiln_impl_item_size(kiln_impl_code(codes, 0));
    const uint32_t even = kiln_impl_alignment(size, 32);
    const uint32_t inverse = size == even ? 1 : 0xAAAAAAABU; /* of the size's odd factor, 1 or 3, modulo 2^32 */
    const uint32_t to_go = (0U - (uint32_t)(uintptr_t)address) / even * inverse;
    return job->margin + ((to_go - job->margin) & job->align_mask);
}

/* The operands of one packet, or of one edge item as item 0. Destinations start as zeros. A constant that would be
 * wider than a vector has only its first four items. */
typedef struct {
    uint32_t src[KILN_IMPL_OPERANDS][KILN_IMPL_PACKET_WORDS];
    uint32_t dst[KILN_IMPL_OPERANDS][KILN_IMPL_PACKET_WORDS];
    uint32_t phases[KILN_IMPL_OPERANDS]; /* of sources whose loads have started */
    uint32_t selected;                   /* bit k for item k; any value but 0 for an edge item */
} kiln_impl_packets;

typedef struct {
    kiln_place place; /* if the spec is placed or counted */
    const kiln_impl_map_job *job;
    const void *params; /* the function's */
} kiln_impl_context;

/* What is computed. `item` gives item k of the destinations; for an unclamped spec it leaves an int in dst[1][k].
 * `word` gives four bytes of the one destination from four bytes of each source, where all have one element size. With
 * both, `word` takes the packets and `item` the edges. */
typedef void kiln_impl_item_fn(kiln_impl_packets *p, int k, const kiln_impl_context *at);
typedef uint32_t kiln_impl_word_fn(const uint32_t *in);

#if KILN_IMPL_DEVICE_PASS
/* Copies item k of a packet to a variable of its C type. */
KILN_IMPL_DEVICE void kiln_impl_get_item(void *item, const uint32_t *words, int k, uint32_t code)
{
    const int size = kiln_impl_item_size(code), piece = (int)kiln_impl_min(kiln_impl_element_size(code), 4);
    KILN_IMPL_UNROLL
    for (int n = 0; n < size / piece; n++) {
        const uint32_t bits = kiln_impl_piece(words, k * size / piece + n, piece);
        memcpy((char *)item + (ptrdiff_t)n * piece, &bits, (size_t)piece);
    }
}

KILN_IMPL_DEVICE void kiln_impl_put_item(uint32_t *words, int k, const void *item, uint32_t code)
{
    const int size = kiln_impl_item_size(code), piece = (int)kiln_impl_min(kiln_impl_element_size(code), 4);
    KILN_IMPL_UNROLL
    for (int n = 0; n < size / piece; n++) {
        uint32_t bits = 0;
        memcpy(&bits, (const char *)item + (ptrdiff_t)n * piece, (size_t)piece);
        kiln_impl_set_piece(words, k * size / piece + n, piece, bits);
    }
}
#endif

#endif
