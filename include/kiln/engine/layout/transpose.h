/* The transpose engine's kernel, for every pixel size.
 *
 * A block copies a tile of the source to shared memory in aligned vectors. Then each thread gathers four units from it
 * and stores them as one aligned word of a destination row. A unit is an element, or half of a double; a pixel is a
 * run-time number of units.
 *
 * Where destination rows are out of phase with the tiles, a tile also reads a few rows above it, its halo. It then
 * takes over the sector that it shares with the tile above, and every store but a row's first and last is whole. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_TRANSPOSE_H
#define KILN_IMPL_ENGINE_LAYOUT_TRANSPOSE_H

#include "gather.h"

enum {
    KILN_IMPL_TRANSPOSE_THREADS = 256,
    KILN_IMPL_TILE_LOADS = 6, /* vectors that a thread has in flight: enough for a whole tile and its halo */
    KILN_IMPL_TILE_SLACK = 3  /* words by which a tile row may start early, out of phase; they make the pitch odd */
};

typedef struct {
    const char *src;
    char *dst;
    ptrdiff_t src_step, dst_step; /* a quarter turn walks one of them upwards */
    int64_t rows, cols;           /* of the source */
    int tile_rows, tile_cols, halo;
    kiln_impl_divisor units;   /* in a pixel */
    kiln_impl_divisor vectors; /* that hold a tile's row, in any phase */
    kiln_impl_divisor tiles;   /* down the source */
    uint32_t pass;             /* rows of a tile that the block's threads read at once */
    uint32_t align_mask;       /* stores are counted from a multiple of this many bytes, less one */
    uint32_t lane_bits;        /* threads along a destination row, as a power of two */
    bool dense;                /* a vector may run on from one of the source's rows into the next */
    bool in_phase;             /* every row of every tile starts a vector */
    uint32_t mirror;           /* in place, the offset of the mirror tile in shared memory; otherwise 0 */
} kiln_impl_transpose_job;

/* A matrix with few rows or columns goes to gather.h. Few rows make one narrow destination. Few columns make a
 * destination of each, which is one pixel wide. */
typedef struct {
    char *src, *dst;
    ptrdiff_t src_plane, src_row, src_pixel; /* steps to the next of each in the destinations */
    ptrdiff_t dst_plane, dst_row;
    kiln_impl_divisor channels;
    kiln_impl_sheets sheets;
} kiln_impl_thin_transpose_job;

typedef struct {
    int64_t x, y;       /* its first pixel in the source */
    int width, height;  /* in pixels, without the halo */
    int halo, pixel;    /* rows above y; bytes in a pixel */
    const char *origin; /* the first byte of the first row, halo included */
    char *shared;
} kiln_impl_tile;

/* Words from the start of a tile to where a row in phase starts. Lanes gather from rows up to four apart; the odd pitch
 * and one more word every 32 rows put those in different banks. */
KILN_IMPL_FN uint32_t kiln_impl_tile_row(uint32_t row, uint32_t vectors)
{
    return row * (4 * vectors + KILN_IMPL_TILE_SLACK) + row / 32 + KILN_IMPL_TILE_SLACK;
}

#if KILN_IMPL_DEVICE_PASS
/* The block's tile, or its mirror image across the diagonal. */
KILN_IMPL_DEVICE kiln_impl_tile kiln_impl_find_tile(const kiln_impl_transpose_job *job, uint32_t across, uint32_t down,
                                                    bool mirrored, int unit)
{
    kiln_impl_tile tile;
    tile.x = (int64_t)(mirrored ? down : across) * job->tile_cols;
    tile.y = (int64_t)(mirrored ? across : down) * job->tile_rows;
    tile.width = (int)kiln_impl_min(job->cols - tile.x, job->tile_cols);
    tile.height = (int)kiln_impl_min(job->rows - tile.y, job->tile_rows);
    tile.halo = tile.y ? job->halo : 0;
    tile.pixel = (int)job->units.value * unit;
    tile.origin = job->src + (tile.y - tile.halo) * job->src_step + tile.x * tile.pixel;
    tile.shared = kiln_impl_shared() + (mirrored ? job->mirror : 0);
    return tile;
}

KILN_IMPL_DEVICE int kiln_impl_row_phase(const kiln_impl_transpose_job *job, const kiln_impl_tile *tile, uint32_t row)
{
    return (int)(((uint32_t)(uintptr_t)tile->origin + row * (uint32_t)job->src_step) % KILN_IMPL_VECTOR);
}

/* Where in shared memory to keep the aligned vector that starts `start` bytes into a row of the tile. Only the phase
 * within a word is kept, so that it doesn't disturb the banks. */
KILN_IMPL_DEVICE int kiln_impl_vector_slot(const kiln_impl_transpose_job *job, uint32_t row, int start)
{
    return 4 * (int)kiln_impl_tile_row(row, job->vectors.value) + ((start + 3) & ~3);
}

KILN_IMPL_DEVICE void kiln_impl_keep_vector(const kiln_impl_tile *tile, int slot, const uint32_t *words)
{
    KILN_IMPL_UNROLL
    for (int w = 0; w < 4; w++)
        kiln_impl_store_shared(tile->shared + (slot + 4 * w), &words[w], 4);
}

/* The source row's bytes, counted from the tile's first and cut off well beyond the tile. */
typedef struct {
    int first, end;
} kiln_impl_reach;

KILN_IMPL_DEVICE bool kiln_impl_within(kiln_impl_reach reach, int start)
{
    return start >= reach.first && start + KILN_IMPL_VECTOR <= reach.end;
}

/* Reads, unit by unit, the vectors that stick out of the view at either end of the tile's rows. */
KILN_IMPL_DEVICE void kiln_impl_read_row_ends(const kiln_impl_transpose_job *job, const kiln_impl_tile *tile,
                                              kiln_impl_reach reach, int unit)
{
    const int bytes = tile->width * tile->pixel;
    const uint32_t rows = (uint32_t)(tile->halo + tile->height);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = kiln_impl_thread(); n < (job->in_phase ? rows : 2 * rows); n += KILN_IMPL_TRANSPOSE_THREADS) {
        const bool left = n >= rows;
        const uint32_t row = left ? n - rows : n;
        const int phase = kiln_impl_row_phase(job, tile, row);
        const int last = (phase + bytes - 1) & -KILN_IMPL_VECTOR, start = (left ? 0 : last) - phase;
        if (kiln_impl_within(reach, start) || (left && last == 0))
            continue;
        const char *from = tile->origin + row * job->src_step + start;
        uint32_t units[KILN_IMPL_VECTOR] = {0}, words[4] = {0};
        const int begin = start < 0 ? -start : 0,
                  end = bytes - start < KILN_IMPL_VECTOR ? bytes - start : KILN_IMPL_VECTOR;
        const uint32_t inside = (1U << end) - (1U << begin);
        KILN_IMPL_UNROLL
        for (int k = 0; k < KILN_IMPL_VECTOR / unit && (k * unit != 4 || end > 4); k++)
            if (inside >> k * unit & 1)
                kiln_impl_load(&units[k], from + (ptrdiff_t)k * unit, unit);
        KILN_IMPL_UNROLL
        for (int k = 0; k < KILN_IMPL_VECTOR / unit; k++)
            kiln_impl_set_piece(words, k, unit, units[k]);
        kiln_impl_keep_vector(tile, kiln_impl_vector_slot(job, row, start), words);
    }
}

/* Reads one column of vectors, from `first_row` down in steps of the job's `pass` rows. */
KILN_IMPL_DEVICE void kiln_impl_read_column(const kiln_impl_transpose_job *job, const kiln_impl_tile *tile,
                                            kiln_impl_reach reach, int column, uint32_t first_row)
{
    const uint32_t rows = (uint32_t)(tile->halo + tile->height);
    const int last_byte = tile->width * tile->pixel - 1;
    const int last_start = last_byte < reach.end - KILN_IMPL_VECTOR ? last_byte : reach.end - KILN_IMPL_VECTOR;
    const char *from = tile->origin + first_row * job->src_step + column;
    KILN_IMPL_NO_UNROLL
    for (uint32_t row = first_row; row < rows;) {
        uint32_t words[KILN_IMPL_TILE_LOADS][4];
        int places[KILN_IMPL_TILE_LOADS];
        KILN_IMPL_UNROLL
        for (int i = 0; i < KILN_IMPL_TILE_LOADS; i++, row += job->pass, from += job->pass * job->src_step) {
            const int phase = (int)((uintptr_t)from % KILN_IMPL_VECTOR), start = column - phase;
            const bool wanted = row < rows && start >= reach.first && start <= last_start;
            places[i] = wanted ? kiln_impl_vector_slot(job, row, start) : -1;
            if (wanted)
                kiln_impl_load(words[i], from - phase, KILN_IMPL_VECTOR);
        }
        KILN_IMPL_UNROLL
        for (int i = 0; i < KILN_IMPL_TILE_LOADS; i++)
            if (places[i] >= 0)
                kiln_impl_keep_vector(tile, places[i], words[i]);
    }
}

KILN_IMPL_DEVICE void kiln_impl_read_tile(const kiln_impl_transpose_job *job, const kiln_impl_tile *tile, int unit)
{
    const int bytes = tile->width * tile->pixel;
    const bool enclosed = job->dense && tile->y > tile->halo && tile->y + tile->height < job->rows;
    const int beyond = enclosed ? KILN_IMPL_VECTOR : 0;
    const kiln_impl_reach reach = {
        -(int)kiln_impl_min(tile->x * tile->pixel + beyond, KILN_IMPL_VECTOR),
        (int)kiln_impl_min((job->cols - tile->x) * tile->pixel + beyond, bytes + KILN_IMPL_VECTOR)};
    const uint32_t first_row = kiln_impl_divide(kiln_impl_thread(), &job->vectors);
    KILN_IMPL_NO_UNROLL
    for (uint32_t v = kiln_impl_thread() - first_row * job->vectors.value;
         v < job->vectors.value && first_row < job->pass; v += KILN_IMPL_TRANSPOSE_THREADS)
        kiln_impl_read_column(job, tile, reach, (int)v * KILN_IMPL_VECTOR, first_row);
    if (reach.first > -KILN_IMPL_VECTOR || reach.end < bytes + KILN_IMPL_VECTOR)
        kiln_impl_read_row_ends(job, tile, reach, unit);
}

/* Where in shared memory unit n of the tile's first column is, counted down from its first row below the halo. */
KILN_IMPL_DEVICE uint32_t kiln_impl_unit_slot(const kiln_impl_transpose_job *job, const kiln_impl_tile *tile, int n,
                                              int unit)
{
    const uint32_t from_top = (uint32_t)(n + tile->halo * (int)job->units.value);
    const uint32_t row = kiln_impl_divide(from_top, &job->units);
    const uint32_t phase = unit < 4 ? (uint32_t)kiln_impl_row_phase(job, tile, row) % 4 : 0;
    return 4 * kiln_impl_tile_row(row, job->vectors.value) + phase +
           (from_top - row * job->units.value) * (uint32_t)unit;
}

KILN_IMPL_DEVICE void kiln_impl_gather(uint32_t *words, const char *column, const uint32_t *places, int unit)
{
    KILN_IMPL_UNROLL
    for (int k = 0; k < 4; k++) {
        uint32_t value = 0;
        kiln_impl_load_shared(&value, column + places[k], unit);
        kiln_impl_set_piece(words, k, unit, value);
    }
}

/* Writes the word at `to`, and the one at the same place in each of the thread's later rows. */
KILN_IMPL_DEVICE void kiln_impl_write_words(const kiln_impl_transpose_job *job, const kiln_impl_tile *tile, char *to,
                                            const uint32_t *places, const bool *owned, int unit)
{
    const int first_x = (int)(kiln_impl_thread() >> job->lane_bits);
    const int x_step = KILN_IMPL_TRANSPOSE_THREADS >> job->lane_bits;
    if (owned[0] && owned[3]) {
        KILN_IMPL_UNROLL_4
        for (int x = first_x; x < tile->width; x += x_step, to += x_step * job->dst_step) {
            uint32_t words[4] = {0};
            kiln_impl_gather(words, tile->shared + (ptrdiff_t)(x * tile->pixel), places, unit);
            kiln_impl_store(to, words, 4 * unit);
        }
        return;
    }
    KILN_IMPL_NO_UNROLL
    for (int x = first_x; x < tile->width; x += x_step, to += x_step * job->dst_step) {
        uint32_t words[4] = {0};
        kiln_impl_gather(words, tile->shared + (ptrdiff_t)(x * tile->pixel), places, unit);
        KILN_IMPL_UNROLL
        for (int k = 0; k < 4; k++)
            if (owned[k])
                kiln_impl_store_piece(to, words, k, unit);
    }
}

/* A thread writes the same word of several destination rows. Those rows have one phase, so it works out once where the
 * word's units are. */
KILN_IMPL_DEVICE void kiln_impl_write_tile(const kiln_impl_transpose_job *job, const kiln_impl_tile *tile, int unit)
{
    const int lanes = 1 << job->lane_bits, lane = (int)kiln_impl_thread() & (lanes - 1);
    const int first_x = (int)(kiln_impl_thread() >> job->lane_bits);
    if (first_x >= tile->width)
        return;
    char *first_row = job->dst + (tile->x + first_x) * job->dst_step + tile->y * tile->pixel;
    const int phase = (int)((uint32_t)(uintptr_t)first_row & job->align_mask) / unit;
    const bool halo_below = job->halo && tile->y + tile->height < job->rows;
    const int begin = tile->halo ? -phase : 0, end = tile->height * (int)job->units.value - (halo_below ? phase : 0);

    KILN_IMPL_NO_UNROLL
    for (int n = 4 * lane - phase; n < end; n += 4 * lanes) {
        uint32_t places[4];
        bool owned[4];
        KILN_IMPL_UNROLL
        for (int k = 0; k < 4; k++) {
            owned[k] = n + k >= begin && n + k < end;
            places[k] = kiln_impl_unit_slot(job, tile, owned[k] ? n + k : 0, unit);
        }
        kiln_impl_write_words(job, tile, first_row + (ptrdiff_t)n * unit, places, owned, unit);
    }
}

/* In place, a block on or above the diagonal reads both its tile and the mirror tile before it writes either. */
KILN_IMPL_DEVICE void kiln_impl_transpose(const kiln_impl_transpose_job *job, int unit)
{
    const uint32_t across = kiln_impl_divide(kiln_impl_block(), &job->tiles);
    const uint32_t down = kiln_impl_block() - across * job->tiles.value;
    kiln_impl_await_stream();
    if (job->mirror && down > across)
        return;

    const int count = job->mirror && down != across ? 2 : 1;
    KILN_IMPL_NO_UNROLL
    for (int i = 0; i < count; i++) {
        const kiln_impl_tile tile = kiln_impl_find_tile(job, across, down, i == 1, unit);
        kiln_impl_read_tile(job, &tile, unit);
    }
    kiln_impl_sync_block();
    KILN_IMPL_NO_UNROLL
    for (int i = 0; i < count; i++) {
        const kiln_impl_tile tile = kiln_impl_find_tile(job, across, down, i == 1, unit);
        kiln_impl_write_tile(job, &tile, unit);
    }
}

KILN_IMPL_DEVICE kiln_impl_trail kiln_impl_transposed_outlet(const void *whole, uint32_t plane)
{
    const kiln_impl_thin_transpose_job *job = (const kiln_impl_thin_transpose_job *)whole;
    const kiln_impl_trail trail = {job->dst + plane * job->dst_plane, job->dst_row};
    return trail;
}

KILN_IMPL_DEVICE kiln_impl_trail kiln_impl_transposed_origin(const void *whole, uint32_t plane, int64_t y, uint32_t x,
                                                             uint32_t *value, int size)
{
    const kiln_impl_thin_transpose_job *job = (const kiln_impl_thin_transpose_job *)whole;
    const uint32_t pixel = kiln_impl_divide(x, &job->channels), channel = x - pixel * job->channels.value;
    const ptrdiff_t offset =
        plane * job->src_plane + y * job->src_row + pixel * job->src_pixel + (ptrdiff_t)channel * size;
    const kiln_impl_trail trail = {job->src + offset, job->src_row};
    (void)value;
    return trail;
}
#endif

#endif
