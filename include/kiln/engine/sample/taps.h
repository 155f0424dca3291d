/* Loads taps that need no border, in as few instructions as their alignment allows, and blends them. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_TAPS_H
#define KILN_IMPL_ENGINE_SAMPLE_TAPS_H

#include "job.h"

#if KILN_IMPL_DEVICE_PASS
/* Two neighbours' channels in turn, as kiln_impl_blend_bytes() takes them, from two words whose second pixel starts at
 * byte `second`. */
KILN_IMPL_DEVICE void kiln_impl_pair_up(uint32_t *pairs, uint32_t low, uint32_t high, uint32_t second)
{
    pairs[0] = kiln_impl_pick_bytes(low, high, 0x1100 + second * 0x1010);
    pairs[1] = kiln_impl_pick_bytes(low, high, 0x3322 + second * 0x1010);
}

/* Starts to load two neighbours as the aligned words around them, and gives their phase. */
KILN_IMPL_DEVICE uint32_t kiln_impl_start_pair(uint32_t *words, const char *from, int channels)
{
    const uint32_t phase = (uint32_t)(uintptr_t)from % 4;
    KILN_IMPL_UNROLL
    for (int w = 0; w < 3; w++)
        if (w == 0 || (int)phase + 2 * channels > 4 * w)
            kiln_impl_load(&words[w], (const char *)((uintptr_t)from & ~(uintptr_t)3) + (ptrdiff_t)4 * w, 4);
    return phase;
}

KILN_IMPL_DEVICE void kiln_impl_finish_pair(uint32_t *pairs, const uint32_t *words, uint32_t phase, int channels)
{
    kiln_impl_pair_up(pairs, kiln_impl_funnel_shift(words[0], words[1], 8 * phase),
                      kiln_impl_funnel_shift(words[1], words[2], 8 * phase), (uint32_t)channels);
}

KILN_IMPL_DEVICE kiln_impl_method kiln_impl_method_of(int taps)
{
    return taps == 1 ? KILN_IMPL_NEAREST : taps == 2 ? KILN_IMPL_LINEAR : KILN_IMPL_CUBIC;
}

/* Taps that are all present, in the source or in shared memory. Only the first three members aren't constants. */
typedef struct {
    const char *first;
    uint32_t step;
    bool whole; /* pixels are aligned to their size, or to a vector if they are larger */
    bool shared;
    int pixel_bytes;
    int taps; /* along each axis */
    kiln_type type;
    int channels;
} kiln_impl_tap_grid;

/* Loads up to four taps from number `start` on, by channel and then by tap. */
KILN_IMPL_DEVICE void kiln_impl_load_taps(kiln_impl_value elements[][4], const kiln_impl_tap_grid *g, int start,
                                          bool whole)
{
    const int size = (int)kiln_type_size(g->type), piece = whole ? kiln_impl_access_size(g->pixel_bytes) : size;
    KILN_IMPL_UNROLL
    for (int n = 0; n < (g->taps == 1 ? 1 : 4); n++) {
        const char *from =
            g->first + (size_t)((start + n) / g->taps) * g->step + (ptrdiff_t)(n % g->taps) * g->pixel_bytes;
        uint32_t words[8] = {0};
        if (g->shared)
            kiln_impl_load_shared(words, from, piece);
        else if (piece > size)
            kiln_impl_load_pieces(words, from, g->pixel_bytes, piece);
        KILN_IMPL_UNROLL
        for (int c = 0; c < g->channels; c++)
            elements[c][n] = piece == size ? kiln_impl_load_value(from + (ptrdiff_t)c * size, size)
                                           : kiln_impl_value_at(words, c, size);
    }
}

/* The elements at a position that is `across` and `down` past the pixel before it. */
KILN_IMPL_DEVICE void kiln_impl_blend_grid(kiln_impl_value *pixel, const kiln_impl_tap_grid *g, double across,
                                           double down)
{
    const kiln_impl_method method = kiln_impl_method_of(g->taps);
    const int together = g->taps == 2 ? 2 : 1; /* rows */
    kiln_impl_value weights[2][4], rows[4][4] = {{0}};
    kiln_impl_weigh_taps(weights[0], across, g->taps, g->type);
    kiln_impl_weigh_taps(weights[1], down, g->taps, g->type);
    KILN_IMPL_UNROLL
    for (int row = 0; row < g->taps; row += together) {
        kiln_impl_value elements[4][4] = {{0}};
        if (g->pixel_bytes % 3 && g->pixel_bytes > (int)kiln_type_size(g->type) && g->whole)
            kiln_impl_load_taps(elements, g, row * g->taps, true);
        else
            kiln_impl_load_taps(elements, g, row * g->taps, false);
        KILN_IMPL_UNROLL
        for (int n = 0; n < together * g->channels; n++)
            rows[n / together][row + n % together] = kiln_impl_taps_across(
                method, g->type, weights[0], elements[n / together] + (ptrdiff_t)(n % together) * 2);
    }
    KILN_IMPL_UNROLL
    for (int c = 0; c < g->channels; c++)
        pixel[c] = kiln_impl_taps_down(method, g->type, weights[1], rows[c]);
}
#endif

#endif
