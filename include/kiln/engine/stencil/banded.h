/* Blurs of bytes as products with banded matrices, on integer tensor cores. They are exact. A warp walks down 16
 * columns, 16 rows at a time. The product across gives sums of 16 bits, in just the lanes where the product down takes
 * its operand, which it does twice: for their high bytes and for their low ones.
 *
 * backend/cuda_warp.h has the lanes' layout. The band's row 8h + g across is column 4 (g / 2) + g % 2 + 2h, so that a
 * lane ends up with four neighbouring bytes. */
#ifndef KILN_IMPL_ENGINE_STENCIL_BANDED_H
#define KILN_IMPL_ENGINE_STENCIL_BANDED_H

#include "tile.h"

/* Each row of a band is the one above, moved along by one. So the bands are kept as one list of words in shared memory,
 * of the four weights that a lane needs from each position on: across the next four, and down numbers 0, 1, 8 and 9. */
KILN_IMPL_DEVICE void kiln_impl_list_bands(const kiln_impl_banded_job *job, kiln_impl_lanes lanes)
{
    const uint32_t across = (uint32_t)(job->products[0] + 1) * KILN_IMPL_BAND_DEPTH;
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = lanes.index; n < across + (uint32_t)(job->products[1] + 1) * KILN_IMPL_BAND_DEPTH;
         n += lanes.count) {
        const uint32_t *words = job->bands + n / 4;
        const uint32_t next = kiln_impl_funnel_shift(words[0], words[1], 8 * n);
        const uint32_t later = kiln_impl_funnel_shift(words[2], words[3], 8 * n);
        kiln_impl_put_shared(kiln_impl_shared() + job->stencil.extra + (size_t)4 * n,
                             n < across ? next : kiln_impl_pick_bytes(next, later, 0x5410), 4);
    }
}

/* A lane's part of a band. `at` is its first word; its second half and its lower row are some words away. */
KILN_IMPL_DEVICE void kiln_impl_load_band(uint32_t *band, const char *at, int halves, int rows)
{
    KILN_IMPL_UNROLL
    for (int n = 0; n < 4; n++)
        kiln_impl_load_shared(band + n, at + (ptrdiff_t)4 * (n / 2 * halves - n % 2 * rows), 4);
}

/* What a lane keeps for all its walks. The numbers are opaque, or the compiler would make them again in every step. */
typedef struct {
    const char *lists[2];  /* its first word of the list across, and of that down */
    uint32_t across[2][4]; /* its part of the first two products' bands across */
    uint32_t down[4];      /* and of the first down */
    uint32_t start[4];     /* what the sums across start at */
    int32_t source_pitch;
    int32_t results_pitch;
} kiln_impl_bands;

/* The sums across of 16 rows, as [high bytes or low][which of a lane's two columns]. */
typedef struct {
    uint32_t bytes[2][2];
} kiln_impl_row_sums;

KILN_IMPL_DEVICE void kiln_impl_add_across(uint32_t (*sums)[4], const uint32_t *band, const char *from, int32_t pitch)
{
    KILN_IMPL_UNROLL
    for (int u = 0; u < 2; u++) {
        uint32_t pixels[2];
        kiln_impl_load_shared(pixels, from + (ptrdiff_t)(8 * u * pitch), 8);
        kiln_impl_multiply(KILN_IMPL_UNSIGNED_BYTES, sums[u], band, pixels, 1, 1);
    }
}

KILN_IMPL_DEVICE kiln_impl_row_sums kiln_impl_sum_across(const kiln_impl_bands *bands, int32_t products,
                                                         const char *from)
{
    uint32_t sums[2][4];
    KILN_IMPL_UNROLL
    for (int n = 0; n < 8; n++)
        sums[n / 4][n % 4] = bands->start[n % 4];
    kiln_impl_add_across(sums, bands->across[0], from, bands->source_pitch);
    if (products > 1)
        kiln_impl_add_across(sums, bands->across[1], from + KILN_IMPL_BAND_DEPTH, bands->source_pitch);
    KILN_IMPL_NO_UNROLL
    for (int32_t at = 2 * KILN_IMPL_BAND_DEPTH; at < products * KILN_IMPL_BAND_DEPTH; at += KILN_IMPL_BAND_DEPTH) {
        uint32_t band[4];
        kiln_impl_load_band(band, bands->lists[0] + (ptrdiff_t)4 * at, 4, 2);
        kiln_impl_add_across(sums, band, from + at, bands->source_pitch);
    }
    kiln_impl_row_sums split;
    KILN_IMPL_UNROLL
    for (int q = 0; q < 2; q++) {
        const int first = 2 * q;
        const uint32_t upper = kiln_impl_pick_bytes(sums[0][first], sums[0][first + 1], 0x5140);
        const uint32_t lower = kiln_impl_pick_bytes(sums[1][first], sums[1][first + 1], 0x5140);
        split.bytes[0][q] = kiln_impl_pick_bytes(upper, lower, 0x7632);
        split.bytes[1][q] = kiln_impl_pick_bytes(upper, lower, 0x5410);
    }
    return split;
}

KILN_IMPL_DEVICE void kiln_impl_add_down(uint32_t (*sums)[4], const uint32_t *band, const kiln_impl_row_sums *newest)
{
    KILN_IMPL_UNROLL
    for (int n = 0; n < 4; n++) {
        const uint32_t rows[2] = {newest[1].bytes[n / 2][n % 2], newest[0].bytes[n / 2][n % 2]};
        kiln_impl_multiply(KILN_IMPL_UNSIGNED_BYTES, sums[n], band, rows, 1, 1);
    }
}

/* A Gaussian's result is byte 2 of its sum. A box's quotient is rounded twice: first to 15 binary places, which is too
 * coarse for the error of `inverse` to move a tie, and too fine to make one with up to 127 x 127 taps. Then it is
 * rounded to even, and is byte 0. */
KILN_IMPL_DEVICE void kiln_impl_put_blurs(char *to, int32_t pitch, uint32_t (*sums)[4], float inverse, bool box)
{
    const uint32_t picks = box ? 0x40 : 0x62;
    KILN_IMPL_UNROLL
    for (int h = 0; h < 2; h++) {
        uint32_t values[4];
        KILN_IMPL_UNROLL
        for (int n = 0; n < 4; n++) {
            const uint32_t sum = sums[n / 2][2 * h + n % 2] * 256 + sums[2 + n / 2][2 * h + n % 2];
            values[n] = box ? kiln_impl_bits_of(kiln_impl_scale_subnormal(sum, inverse, 1.0F / 32768) + 1) : sum;
        }
        kiln_impl_put_shared(to + (ptrdiff_t)(8 * h * pitch),
                             kiln_impl_pick_bytes(kiln_impl_pick_bytes(values[0], values[1], picks),
                                                  kiln_impl_pick_bytes(values[2], values[3], picks), 0x5410),
                             4);
    }
}

/* The results of 16 rows. Up to 2, `most` is the products down; otherwise the job has their count. */
KILN_IMPL_DEVICE void kiln_impl_sum_down(const kiln_impl_banded_job *job, const kiln_impl_bands *bands,
                                         const kiln_impl_row_sums *held, char *to, int most, bool box)
{
    uint32_t sums[4][4] = {{0}};
    KILN_IMPL_UNROLL
    for (int k = 0; k < most; k++) {
        uint32_t band[4];
        if (k > 2 && k >= job->products[1])
            break;
        if (k > 0)
            kiln_impl_load_band(band, bands->lists[1] - (ptrdiff_t)4 * k * KILN_IMPL_BAND_DEPTH, 16, 8);
        kiln_impl_add_down(sums, k ? band : bands->down, held + (ptrdiff_t)2 * k);
    }
    kiln_impl_put_blurs(to, bands->results_pitch, sums, job->inverse, box);
}

/* Walks down each of the warp's strips of 16 columns. */
KILN_IMPL_DEVICE void kiln_impl_walk_bands(const kiln_impl_banded_job *job, const kiln_impl_stencil_tile *t,
                                           const kiln_impl_bands *bands, int32_t products, int most, bool box)
{
    const int32_t lane = (int32_t)(t->lanes.index % KILN_IMPL_WARP_SIZE), g = lane / 4, quad = lane % 4;
    const int32_t stride = KILN_IMPL_BAND_SIDE * bands->source_pitch;
    KILN_IMPL_NO_UNROLL
    for (int32_t x = (int32_t)(t->lanes.index / KILN_IMPL_WARP_SIZE) * KILN_IMPL_BAND_SIDE;
         x < t->skipped + t->rect.width; x += KILN_IMPL_BANDED_THREADS / KILN_IMPL_WARP_SIZE * KILN_IMPL_BAND_SIDE) {
        const char *from = kiln_impl_source_at(t, x - job->left + 8 * quad, g);
        char *to = kiln_impl_result_at(t, x + 4 * quad, g);
        kiln_impl_row_sums held[2 * KILN_IMPL_MOST_PRODUCTS_DOWN] = {{{{0}}}}; /* the newest first */
        KILN_IMPL_UNROLL
        for (int n = 2 * most - 1; n > 0; n--) {
            if (n >= job->groups)
                continue;
            held[n] = kiln_impl_sum_across(bands, products, from);
            from += stride;
        }
        KILN_IMPL_NO_UNROLL
        for (int32_t row = 0; row < t->rect.height; row += KILN_IMPL_BAND_SIDE, from += stride) {
            held[0] = kiln_impl_sum_across(bands, products, from);
            kiln_impl_sum_down(job, bands, held, to + (ptrdiff_t)(row * bands->results_pitch), most, box);
            KILN_IMPL_UNROLL
            for (int n = 2 * most - 1; n > 0; n--)
                held[n] = held[n - 1];
        }
    }
}

/* `most` is 1, 2 or KILN_IMPL_MOST_PRODUCTS_DOWN, for a window that needs more than the one before. */
KILN_IMPL_DEVICE void kiln_impl_banded(const kiln_impl_banded_job *job, int most, bool box, bool adaptive)
{
    if (!kiln_impl_has_products(KILN_IMPL_UNSIGNED_BYTES, KILN_IMPL_ARCHITECTURE)) {
        kiln_impl_trap();
        return;
    }
    const kiln_impl_stencil_job *common = &job->stencil;
    const kiln_impl_stencil_tile t = kiln_impl_find_stencil_tile(common, KILN_IMPL_BANDED_THREADS);
    const kiln_impl_patch patch = kiln_impl_halo_patch(&t, common->window_width, common->window_height, 1);
    kiln_impl_list_bands(job, t.lanes);
    kiln_impl_start_halo(&t, &patch, true);
    kiln_impl_finish_halo();

    const int32_t lane = (int32_t)(t.lanes.index % KILN_IMPL_WARP_SIZE), g = lane / 4, quad = lane % 4;
    const char *lists = kiln_impl_shared() + common->extra + (ptrdiff_t)4 * (KILN_IMPL_BAND_SIDE - 1);
    kiln_impl_bands bands;
    bands.lists[0] = lists + (ptrdiff_t)4 * (8 * quad - g / 2 * 4 - g % 2);
    bands.lists[1] =
        lists + (ptrdiff_t)4 * ((job->products[0] + job->products[1]) * KILN_IMPL_BAND_DEPTH + 2 * quad - g);
    bands.source_pitch = (int32_t)kiln_impl_word_opaque((uint32_t)t.pitch);
    bands.results_pitch = (int32_t)kiln_impl_word_opaque((uint32_t)common->results_pitch);
    KILN_IMPL_UNROLL
    for (int k = 0; k < 2; k++)
        kiln_impl_load_band(bands.across[k], bands.lists[0] + (ptrdiff_t)4 * k * KILN_IMPL_BAND_DEPTH, 4, 2);
    kiln_impl_load_band(bands.down, bands.lists[1], 16, 8);
    KILN_IMPL_UNROLL
    for (int n = 0; n < 4; n++) /* the weights down add up to 256, so this is a Gaussian's half */
        bands.start[n] = box ? 0 : most > 1 ? 128 : kiln_impl_word_opaque(128);
    if (most == 1 && job->products[0] == 1)
        kiln_impl_walk_bands(job, &t, &bands, 1, most, box);
    else if (most <= 2 && job->products[0] == 2)
        kiln_impl_walk_bands(job, &t, &bands, 2, most, box);
    else
        kiln_impl_walk_bands(job, &t, &bands, job->products[0], most, box);
    if (adaptive)
        kiln_impl_threshold_results(&t, &job->adaptive, common->window_height / 2);
    kiln_impl_stencil_tile again = kiln_impl_find_stencil_tile(common, KILN_IMPL_BANDED_THREADS);
    again.lanes.index = kiln_impl_thread_opaque(); /* which frees registers for the walk */
    kiln_impl_store_results(&again, &common->dst, 0, KILN_UCHAR, KILN_UCHAR);
}

#endif
