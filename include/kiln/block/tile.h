/* Loads a tile, which is part of some rows, from any address into shared memory. It reads aligned vectors, and goes
 * element by element only where a vector would stick out of the view. A halo is just more rows or bytes of the tile.
 *
 * A tile has one of two layouts. In the plain one, rows are whole vectors and keep their phase in memory, so they are
 * copied asynchronously. In the skewed one, rows are an odd number of words, so that a warp can read down a column
 * without bank conflicts. */
#ifndef KILN_IMPL_BLOCK_TILE_H
#define KILN_IMPL_BLOCK_TILE_H

#include "operand.h"
#include "row_store.h"

enum {
    KILN_IMPL_TILE_SLACK = 3, /* words by which a skewed row may start early, out of phase */
    KILN_IMPL_TILE_DEPTH = 6  /* vectors of one that a thread has in flight: 16 KB and a halo, for 256 threads */
};

/* Words from the start of a skewed tile to where a row in phase starts. One more word every 32 rows also parts the
 * banks of rows that are four apart. */
KILN_IMPL_FN uint32_t kiln_impl_skewed_row(uint32_t row, uint32_t vectors)
{
    return row * (4 * vectors + KILN_IMPL_TILE_SLACK) + row / 32 + KILN_IMPL_TILE_SLACK;
}

#if KILN_IMPL_DEVICE_PASS
typedef struct {
    kiln_impl_operand source; /* from the tile's first byte */
    uint32_t rows;
    int bytes;        /* of each row */
    int before;       /* bytes that may be read before each row; more than a vector's make no difference */
    int after;        /* and after it */
    char *shared;     /* aligned to a vector in the plain layout */
    uint32_t vectors; /* that hold a row in any phase */
    int unit;         /* bytes in an element; a constant */
    bool skewed;      /* a constant */
} kiln_impl_tile;

/* Bytes by which a row of the source starts past an aligned vector. */
KILN_IMPL_DEVICE int kiln_impl_row_phase(const kiln_impl_tile *tile, uint32_t row)
{
    return (int)(((uint32_t)(uintptr_t)tile->source.data + row * (uint32_t)tile->source.step) % KILN_IMPL_VECTOR);
}

/* The offset in shared memory of a row's first byte. A skewed row keeps only its phase within a word. */
KILN_IMPL_DEVICE int kiln_impl_row_offset(const kiln_impl_tile *tile, uint32_t row, int phase)
{
    if (tile->skewed)
        return 4 * (int)kiln_impl_skewed_row(row, tile->vectors) + (tile->unit < 4 ? phase & 3 : 0);
    return (int)(row * tile->vectors * KILN_IMPL_VECTOR) + phase;
}

/* The last offset in a row at which a vector is wanted, and may be read whole. */
KILN_IMPL_DEVICE int kiln_impl_last_vector(const kiln_impl_tile *tile)
{
    return tile->bytes + (tile->after < KILN_IMPL_VECTOR ? tile->after - KILN_IMPL_VECTOR : -1);
}

/* Copies every `stride`th vector of a plain tile's row, from `column` on. */
KILN_IMPL_DEVICE void kiln_impl_copy_vectors(const kiln_impl_tile *tile, uint32_t row, uint32_t column, uint32_t stride)
{
    const int phase = kiln_impl_row_phase(tile, row), last = kiln_impl_last_vector(tile);
    const char *from = (const char *)kiln_impl_address_opaque((uintptr_t)kiln_impl_byte_at(&tile->source, row, 0));
    char *to = tile->shared + kiln_impl_row_offset(tile, row, phase);
    KILN_IMPL_NO_UNROLL
    for (int at = (int)(column + (phase > tile->before)) * KILN_IMPL_VECTOR - phase; at <= last;
         at += (int)stride * KILN_IMPL_VECTOR)
        kiln_impl_start_copy(to + at, from + at, KILN_IMPL_VECTOR);
}

/* Loads one column of a skewed tile's vectors, in every `pass`th row from `row` on. */
KILN_IMPL_DEVICE void kiln_impl_load_vectors(const kiln_impl_tile *tile, int column, uint32_t row, uint32_t pass)
{
    const int last = kiln_impl_last_vector(tile);
    uintptr_t from = (uintptr_t)kiln_impl_byte_at(&tile->source, row, column);
    KILN_IMPL_NO_UNROLL
    while (row < tile->rows) {
        uint32_t words[KILN_IMPL_TILE_DEPTH][4];
        int places[KILN_IMPL_TILE_DEPTH];
        KILN_IMPL_UNROLL
        for (int d = 0; d < KILN_IMPL_TILE_DEPTH; d++, row += pass, from += pass * tile->source.step) {
            const int phase = (int)(from % KILN_IMPL_VECTOR), start = column - phase;
            const bool wanted = row < tile->rows && start >= -tile->before && start <= last;
            places[d] = wanted ? kiln_impl_row_offset(tile, row, 0) + ((start + 3) & ~3) : -1;
            if (wanted)
                kiln_impl_load(words[d], (const char *)(from - (uint32_t)phase), KILN_IMPL_VECTOR);
        }
        KILN_IMPL_UNROLL
        for (int n = 0; n < 4 * KILN_IMPL_TILE_DEPTH; n++)
            if (places[n / 4] >= 0)
                kiln_impl_store_shared(tile->shared + (places[n / 4] + n % 4 * 4), &words[n / 4][n % 4], 4);
    }
}

/* Loads the vectors that stick out of the view at the rows' ends. A thread takes `depth` elements of one together. */
KILN_IMPL_DEVICE void kiln_impl_load_ends(const kiln_impl_tile *tile, kiln_impl_lanes lanes, int depth)
{
    const int unit = tile->unit;
    const uint32_t parts = (uint32_t)(KILN_IMPL_VECTOR / unit / depth);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = lanes.index; n < 2 * tile->rows * parts; n += lanes.count) {
        const bool left = n / parts >= tile->rows;
        const uint32_t row = n / parts - (left ? tile->rows : 0);
        const int phase = kiln_impl_row_phase(tile, row), last = (phase + tile->bytes - 1) & -KILN_IMPL_VECTOR;
        const int start = (left ? 0 : last) - phase, first = start + (int)(n % parts) * depth * unit;
        if ((start >= -tile->before && start <= kiln_impl_last_vector(tile)) || (left && last == 0))
            continue;
        const char *from = kiln_impl_byte_at(&tile->source, row, first);
        char *to = tile->shared + (kiln_impl_row_offset(tile, row, phase) + first);
        uint32_t values[KILN_IMPL_VECTOR][2] = {{0}};
        KILN_IMPL_UNROLL
        for (int d = 0; d < depth; d++)
            if ((uint32_t)(first + d * unit) < (uint32_t)tile->bytes)
                kiln_impl_load(values[d], from + (ptrdiff_t)d * unit, unit);
        KILN_IMPL_UNROLL
        for (int d = 0; d < depth; d++)
            kiln_impl_store_shared(to + (ptrdiff_t)d * unit, values[d], unit);
    }
}

/* The threads stand in `pass` rows of tile->vectors, or in one row if they are fewer than that; this one is in `row`.
 * The tile is ready after a barrier, which for a plain one must follow kiln_impl_await_copies(). */
KILN_IMPL_DEVICE void kiln_impl_load_tile(const kiln_impl_tile *tile, kiln_impl_lanes lanes, uint32_t row,
                                          uint32_t pass)
{
    const uint32_t column = lanes.index - row * tile->vectors;
    KILN_IMPL_NO_UNROLL
    for (uint32_t v = column; tile->skewed && row < pass && v < tile->vectors; v += lanes.count)
        kiln_impl_load_vectors(tile, (int)v * KILN_IMPL_VECTOR, row, pass);
    KILN_IMPL_NO_UNROLL
    for (uint32_t y = row; !tile->skewed && row < pass && y < tile->rows; y += pass)
        kiln_impl_copy_vectors(tile, y, column, lanes.count);
    const uint32_t phases = (uint32_t)(uintptr_t)tile->source.data | (tile->rows > 1 ? (uint32_t)tile->source.step : 0);
    const bool ragged_start = tile->before < KILN_IMPL_VECTOR && phases % KILN_IMPL_VECTOR;
    if (ragged_start || (tile->after < KILN_IMPL_VECTOR && (phases | (uint32_t)tile->bytes) % KILN_IMPL_VECTOR))
        kiln_impl_load_ends(tile, lanes, tile->skewed ? KILN_IMPL_VECTOR / tile->unit : 1);
}
#endif

#endif
