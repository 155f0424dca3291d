/* An element-wise stamp's operand spec: what its operands are, and how they are walked. It is a constant in the kernel.
 */
#ifndef KILN_IMPL_ENGINE_MAP_SPEC_H
#define KILN_IMPL_ENGINE_MAP_SPEC_H

#include "../../block/operand.h"

/* An operand's code is a byte: its type plus one in bits 0 to 3, its channels less one in bits 4 and 5, and two flags.
 * With neither flag, the engine walks it: as pixels if any operand has 2 to 4 channels, and otherwise as elements. */
enum {
    KILN_IMPL_IS_WHOLE = 0x40,   /* a view of any size, which the stamp reads wherever it chooses */
    KILN_IMPL_IS_CONSTANT = 0x80 /* a value for each channel */
};
#define KILN_IMPL_ELEMENTS(type) ((uint32_t)(type) + 1)
#define KILN_IMPL_PIXELS(type, channels) (KILN_IMPL_ELEMENTS(type) | (uint32_t)((channels)-1) << 4)
#define KILN_IMPL_CONSTANT(type) (KILN_IMPL_ELEMENTS(type) | (uint32_t)KILN_IMPL_IS_CONSTANT)
#define KILN_IMPL_WHOLE(type) (KILN_IMPL_ELEMENTS(type) | (uint32_t)KILN_IMPL_IS_WHOLE)
#define KILN_IMPL_CODES(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

enum {
    KILN_IMPL_MASKED = 1,        /* the mask says what is stored */
    KILN_IMPL_PLACED = 2,        /* the function reads its x and y, so dense rows can't be joined */
    KILN_IMPL_BATCHED = 4,       /* the views may have several images */
    KILN_IMPL_BORDERED = 8,      /* the source is whole, and lies somewhere inside the destination */
    KILN_IMPL_UNCLAMPED = 16,    /* the function leaves an int, which the engine clamps as it packs */
    KILN_IMPL_COUNTED = 32,      /* the function reads its channel */
    KILN_IMPL_GIVES_TRUTH = 64,  /* the destination may be bool, which gets the lowest bit of each byte */
    KILN_IMPL_TAKES_TRUTH = 128, /* for a bool destination, the function on words sees each source byte as 0 or 1 */
    KILN_IMPL_HAS_PARAMS = 256,  /* the function is a user's, and reads parameters */
    KILN_IMPL_SAMPLES = 512,     /* the function is a user's, and has a sampler */
    KILN_IMPL_BY_ROWS = 1024,    /* a reduction notes each packet's x and y, so dense rows can't be joined */
    KILN_IMPL_PLANAR = 2048      /* a packet is read from many planes */
};

/* Plain integers, which the compiler folds more readily than arrays. */
typedef struct {
    uint32_t sources;      /* KILN_IMPL_CODES, views first; 0 ends the list */
    uint32_t destinations; /* likewise */
    uint32_t numbers;      /* likewise, for parameters that are the same in every channel */
    uint32_t flags;
} kiln_impl_spec;

KILN_IMPL_FN kiln_impl_spec kiln_impl_spec_of(uint32_t sources, uint32_t destinations, uint32_t numbers, uint32_t flags)
{
    const kiln_impl_spec spec = {sources, destinations, numbers, flags};
    return spec;
}

KILN_IMPL_FN uint32_t kiln_impl_code(uint32_t codes, int i)
{
    return codes >> 8 * i & 0xFF; /* NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult): i is under 4 */
}

KILN_IMPL_FN int kiln_impl_count(uint32_t codes)
{
    return codes >> 24 ? 4 : codes >> 16 ? 3 : codes >> 8 ? 2 : codes != 0;
}

KILN_IMPL_FN uint32_t kiln_impl_append(uint32_t codes, uint32_t more)
{
    return more ? codes | more << 8 * kiln_impl_count(codes) : codes;
}

/* The type of the first operand in `codes`. */
KILN_IMPL_FN kiln_type kiln_impl_type_of(uint32_t codes)
{
    return (kiln_type)((codes - 1) & 15);
}

/* 0 unless the operand is of pixels. */
KILN_IMPL_FN int kiln_impl_fixed_channels(uint32_t code)
{
    return code & 0x30 ? (int)(code >> 4 & 3) + 1 : 0;
}

KILN_IMPL_FN bool kiln_impl_has_pixels(uint32_t codes)
{
    return (codes & 0x30303030U) != 0;
}

KILN_IMPL_FN bool kiln_impl_is_walked(uint32_t code)
{
    return code != 0 && code < KILN_IMPL_IS_WHOLE;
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
KILN_IMPL_FN int kiln_impl_packet_items(kiln_impl_spec spec)
{
    int widest = 1;
    KILN_IMPL_UNROLL
    for (int i = 0; i < 2 * KILN_IMPL_OPERANDS; i++) {
        const uint32_t code = kiln_impl_code(i % 2 ? spec.sources : spec.destinations, i / 2);
        const int size = kiln_impl_is_walked(code) ? kiln_impl_access_size(kiln_impl_item_size(code)) : 1;
        widest = size > widest ? size : widest;
    }
    return KILN_IMPL_VECTOR / widest;
}

/* Bytes that an item reads from the sources that are walked. */
KILN_IMPL_FN int kiln_impl_read_size(kiln_impl_spec spec)
{
    int bytes = 0;
    KILN_IMPL_UNROLL
    for (int i = 0; i < KILN_IMPL_OPERANDS; i++) {
        const uint32_t code = kiln_impl_code(spec.sources, i);
        bytes += kiln_impl_is_walked(code) ? kiln_impl_item_size(code) : 0;
    }
    return bytes;
}

/* A function with a place and no source usually gathers. Its items are striped across the lanes, so that a warp's
 * loads fall close together. */
KILN_IMPL_FN bool kiln_impl_is_striped(kiln_impl_spec spec)
{
    return (spec.flags & (KILN_IMPL_PLACED | KILN_IMPL_MASKED)) == KILN_IMPL_PLACED && kiln_impl_read_size(spec) == 0;
}

/* Whether results may have to pass through shared memory, as staged.h explains. */
KILN_IMPL_FN bool kiln_impl_may_stage(kiln_impl_spec spec)
{
    return spec.destinations > 0xFF || kiln_impl_has_pixels(spec.destinations) || kiln_impl_is_striped(spec);
}

/* Shared memory for each thread's packet of destination i, in whole vectors. */
KILN_IMPL_FN uint32_t kiln_impl_slot(kiln_impl_spec spec, int items, int i)
{
    const uint32_t code = kiln_impl_code(spec.destinations, i);
    return code ? (uint32_t)(items * kiln_impl_item_size(code) + KILN_IMPL_VECTOR - 1) & (0U - KILN_IMPL_VECTOR) : 0;
}

/* For each thread, the shared memory before that of destination i. A word for its selection comes first. */
KILN_IMPL_FN uint32_t kiln_impl_slots_before(kiln_impl_spec spec, int items, int i)
{
    return 4 + (i > 0 ? kiln_impl_slot(spec, items, 0) : 0) + (i > 1 ? kiln_impl_slot(spec, items, 1) : 0) +
           (i > 2 ? kiln_impl_slot(spec, items, 2) : 0) + (i > 3 ? kiln_impl_slot(spec, items, 3) : 0);
}

#endif
