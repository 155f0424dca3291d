/* The shape of an integral's tiles, and the workspace that they need. The shape also depends on `bytes`, the
 * shared memory that a block may take. */
#ifndef KILN_IMPL_ENGINE_INTEGRAL_PLAN_H
#define KILN_IMPL_ENGINE_INTEGRAL_PLAN_H

#include "../../core/launch.h"
#include "job.h"

#define KILN_IMPL_INTEGRAL_COLS_UNIT 8 /* pixels that fill whole sectors */

/* A tile's pixels and channels. */
typedef struct {
    int64_t rows;
    int64_t cols;
    int64_t slab;
} kiln_impl_integral_shape;

/* Totals that fit a tile's shared memory. */
KILN_IMPL_HOST int64_t kiln_impl_integral_room(kiln_type type, int64_t bytes)
{
    return (bytes - kiln_impl_scratch_bytes(type)) / (int64_t)kiln_type_size(type);
}

/* Totals in a row of shared memory. The padding keeps threads that go along different rows in different banks. */
KILN_IMPL_HOST int64_t kiln_impl_integral_pitch(int64_t pixels, int64_t slab, kiln_type type)
{
    const int64_t banks = type == KILN_INT ? KILN_IMPL_WARP_SIZE : KILN_IMPL_WARP_SIZE / 2, width = pixels * slab;
    const int64_t padding = (slab - width) & (banks - 1);
    return kiln_impl_max(8 * padding <= width ? width + padding : (pixels | 1) * slab, 1);
}

/* Whole usual stretches, unless that leaves much room empty. */
KILN_IMPL_HOST int64_t kiln_impl_rows_in_tile(int64_t cols, int64_t slab, kiln_type type, int64_t bytes)
{
    const int64_t rows = kiln_impl_integral_room(type, bytes) / kiln_impl_integral_pitch(cols, slab, type);
    const int64_t stretches = kiln_impl_max(KILN_IMPL_INTEGRAL_THREADS / kiln_impl_max(cols * slab, 1), 1);
    const int64_t usual = kiln_impl_usual_stretch(type) * stretches;
    return usual <= rows && 3 * usual >= 2 * rows ? usual : rows / 4 * 4;
}

KILN_IMPL_HOST int64_t kiln_impl_cols_within(int64_t elements, int64_t slab)
{
    return elements / slab / KILN_IMPL_INTEGRAL_COLS_UNIT * KILN_IMPL_INTEGRAL_COLS_UNIT;
}

/* The tile of a large image. No other has more tile prefixes. */
KILN_IMPL_HOST kiln_impl_integral_shape kiln_impl_usual_integral_shape(int channels, kiln_type type, int64_t bytes)
{
    const int64_t width = kiln_impl_usual_width(channels, type, bytes);
    kiln_impl_integral_shape tile;
    tile.slab = kiln_impl_divide_up(channels, kiln_impl_divide_up(channels, KILN_IMPL_WARP_SIZE));
    tile.cols = kiln_impl_max(kiln_impl_cols_within(width, tile.slab), KILN_IMPL_INTEGRAL_MIN_COLS);
    tile.rows = kiln_impl_rows_in_tile(tile.cols, tile.slab, type, bytes);
    return tile;
}

/* A tile grows taller where the image is narrow, and wider where it is short. Strips are about equal. */
KILN_IMPL_HOST kiln_impl_integral_shape kiln_impl_integral_shape_for(const kiln_mat *src, kiln_type type, int64_t bytes)
{
    const int64_t room = kiln_impl_integral_room(type, bytes);
    kiln_impl_integral_shape tile = kiln_impl_usual_integral_shape(src->channels, type, bytes);
    if (src->rows < tile.rows) {
        const int64_t width = room / kiln_impl_max(src->rows, 1) - KILN_IMPL_WARP_SIZE; /* less the padding */
        tile.cols = kiln_impl_max(kiln_impl_cols_within(width, tile.slab), tile.cols);
    }
    const int64_t strips = src->cols / tile.cols + 1;
    tile.cols = strips > 1 ? kiln_impl_round_up(src->cols / strips + 1, KILN_IMPL_INTEGRAL_COLS_UNIT) : src->cols + 1;
    const int64_t cols = kiln_impl_min(tile.cols, src->cols);
    const bool one_band = src->rows <= room / kiln_impl_integral_pitch(cols, tile.slab, type);
    tile.rows = one_band ? src->rows + 1 : kiln_impl_rows_in_tile(cols, tile.slab, type, bytes);
    return tile;
}

/* A tile prefix has a total for each of these pixels of the source, placed as in the destination. */
KILN_IMPL_HOST size_t kiln_impl_prefix_bytes(int64_t pixels, int channels, kiln_type type)
{
    const int64_t bytes = (pixels + 1) * channels * (int64_t)kiln_type_size(type);
    return pixels ? (size_t)kiln_impl_round_up(bytes, KILN_IMPL_SECTOR) : 0;
}

/* For the smallest tiles of any card, and 0 for a shape that the launcher refuses. The last band and strip count too,
 * so that the size grows no faster than the source. Ints have a second table. */
KILN_IMPL_HOST size_t kiln_impl_integral_size(kiln_impl_integral_spec spec, const kiln_mat *src)
{
    const kiln_mat as_totals = kiln_mat_wrap(NULL, src->rows, src->cols, src->channels, spec.to, 0);
    if (kiln_impl_check_shape(&as_totals, spec.to) || kiln_impl_is_empty(src))
        return 0;
    const kiln_impl_integral_shape tile = kiln_impl_usual_integral_shape(
        src->channels, spec.to, kiln_impl_integral_block_bytes(KILN_IMPL_INTEGRAL_LEAST_KB));
    const size_t down = (size_t)(src->rows / tile.rows + 1) * kiln_impl_prefix_bytes(src->cols, src->channels, spec.to);
    const size_t across =
        (size_t)(src->cols / tile.cols + 1) * kiln_impl_prefix_bytes(src->rows, src->channels, spec.to);
    return (down + across) * (spec.to == KILN_INT ? 2 : 1);
}

#endif
