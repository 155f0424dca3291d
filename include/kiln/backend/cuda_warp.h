/* What the threads of a warp do together. All 32 take part, unless a function names a smaller group. */
#ifndef KILN_IMPL_BACKEND_CUDA_WARP_H
#define KILN_IMPL_BACKEND_CUDA_WARP_H

#include "cuda.h"

KILN_IMPL_DEVICE void kiln_impl_sync_warp(void)
{
    __syncwarp();
}

/* A bit for each lane of the caller's aligned group. */
KILN_IMPL_DEVICE uint32_t kiln_impl_group_lanes(uint32_t group)
{
    return UINT32_MAX >> (KILN_IMPL_WARP_SIZE - group)
                             << (kiln_impl_flat_thread() % KILN_IMPL_WARP_SIZE & (0U - group));
}

KILN_IMPL_DEVICE void kiln_impl_sync_group(uint32_t group)
{
    __syncwarp(kiln_impl_group_lanes(group));
}

KILN_IMPL_DEVICE bool kiln_impl_warp_any(bool vote)
{
    return __any_sync(UINT32_MAX, vote);
}

/* A bit for each lane's vote. */
KILN_IMPL_DEVICE uint32_t kiln_impl_ballot(bool vote)
{
    return __ballot_sync(UINT32_MAX, vote);
}

/* The word of lane `from` % 32. */
KILN_IMPL_DEVICE uint32_t kiln_impl_shuffle(uint32_t word, uint32_t from)
{
    return __shfl_sync(UINT32_MAX, word, (int)from);
}

/* The word of the lane whose number differs in the bits `flip`. Only the caller's aligned group takes part. */
KILN_IMPL_DEVICE uint32_t kiln_impl_shuffle_xor(uint32_t word, uint32_t flip, uint32_t group)
{
    return __shfl_xor_sync(kiln_impl_group_lanes(group), word, (int)flip);
}

/* The same for several words, and the whole warp. */
KILN_IMPL_DEVICE void kiln_impl_shuffle_xor_words(uint32_t *theirs, const uint32_t *mine, int count, uint32_t flip)
{
    KILN_IMPL_UNROLL
    for (int w = 0; w < count; w++)
        theirs[w] = __shfl_xor_sync(UINT32_MAX, mine[w], (int)flip);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_warp_min(uint32_t word)
{
#if KILN_IMPL_ARCHITECTURE >= 80
    return __reduce_min_sync(UINT32_MAX, word);
#else
    for (uint32_t flip = 1; flip < KILN_IMPL_WARP_SIZE; flip *= 2) {
        const uint32_t other = kiln_impl_shuffle_xor(word, flip, KILN_IMPL_WARP_SIZE);
        word = other < word ? other : word;
    }
    return word;
#endif
}

KILN_IMPL_DEVICE uint32_t kiln_impl_warp_sum(uint32_t word)
{
#if KILN_IMPL_ARCHITECTURE >= 80
    return __reduce_add_sync(UINT32_MAX, word);
#else
    for (uint32_t flip = 1; flip < KILN_IMPL_WARP_SIZE; flip *= 2)
        word += kiln_impl_shuffle_xor(word, flip, KILN_IMPL_WARP_SIZE);
    return word;
#endif
}

#if KILN_IMPL_ARCHITECTURE >= 80
#define KILN_IMPL_MMA(spec, c, a, b)                                                                         \
    asm("mma.sync.aligned." spec " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %11, %12, %13};"      \
        : "=r"(c[0]), "=r"(c[1]), "=r"(c[2]), "=r"(c[3])                                                     \
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(c[0]), "r"(c[1]), "r"(c[2]), \
          "r"(c[3]))

/* One tile and 32 bytes of kiln_impl_multiply(). */
KILN_IMPL_DEVICE void kiln_impl_multiply_tile(kiln_impl_mma_type operand, uint32_t *c, const uint32_t *a,
                                              const uint32_t *b)
{
    if (operand == KILN_IMPL_HALVES)
        KILN_IMPL_MMA("m16n8k16.row.col.f32.f16.f16.f32", c, a, b);
    else if (operand == KILN_IMPL_BYTES)
        KILN_IMPL_MMA("m16n8k32.row.col.s32.s8.s8.s32", c, a, b);
    else if (operand == KILN_IMPL_UNSIGNED_BYTES)
        KILN_IMPL_MMA("m16n8k32.row.col.s32.u8.u8.s32", c, a, b);
#if KILN_IMPL_ARCHITECTURE <= 90
    else
        KILN_IMPL_MMA("m16n8k256.row.col.s32.b1.b1.s32.and.popc", c, a, b);
#endif
}
#else
/* sm_75 multiplies 16 bytes at a time, and for integers 8 rows of A. */
KILN_IMPL_DEVICE void kiln_impl_multiply_tile(kiln_impl_mma_type operand, uint32_t *c, const uint32_t *a,
                                              const uint32_t *b)
{
#if KILN_IMPL_ARCHITECTURE >= 75
    KILN_IMPL_UNROLL
    for (int n = 0; n < 4; n++) {
        const int w = n / 2, h = n % 2;
        if (operand == KILN_IMPL_BYTES)
            asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                : "+r"(c[2 * h]), "+r"(c[2 * h + 1])
                : "r"(a[n]), "r"(b[w]));
        else if (operand == KILN_IMPL_HALVES && h == 0)
            asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])
                : "r"(a[n]), "r"(a[n + 1]), "r"(b[w]));
    }
#else
    (void)operand, (void)c, (void)a, (void)b;
#endif
}
#endif

/* Adds to `sums` the dot products of 16 * tiles rows of A with 8 rows of B, each of 32 * depth bytes. It exists where
 * kiln_impl_has_products() is true.
 *
 * Lane 4g + t holds, of every 32 bytes, words 2t and 2t + 1: b[2d + w] of B's row g, and a[4 * (tile * depth + d) + 2w
 * + h] of A's row 16 * tile + 8h + g. Its sums[4 * tile + 2h + i] belongs to that row of A and row 2t + i of B. The
 * sums are integers, or floats for halves. */
KILN_IMPL_DEVICE void kiln_impl_multiply(kiln_impl_mma_type operand, uint32_t *sums, const uint32_t *a,
                                         const uint32_t *b, int tiles, int depth)
{
    KILN_IMPL_UNROLL
    for (int i = 0; i < tiles * depth; i++) {
        const int tile = i % tiles, d = i / tiles;
        kiln_impl_multiply_tile(operand, sums + 4 * tile, a + 4 * (tile * depth + d), b + 2 * d);
    }
}

#endif
