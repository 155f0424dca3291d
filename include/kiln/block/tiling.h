/* Cuts the images of a launch into tiles, one for each block. */
#ifndef KILN_IMPL_BLOCK_TILING_H
#define KILN_IMPL_BLOCK_TILING_H

#include "../core/geometry.h"
#include "operand.h"

/* The most rows of an image, and bytes in a row or between two, so that indices fit 31 bits. */
#define KILN_IMPL_SIDE_LIMIT ((int64_t)1 << 30)

/* Blocks go through tiles across, then down, and then through the images. */
typedef struct {
    kiln_impl_divisor across; /* tiles in a row of them */
    kiln_impl_divisor down;   /* rows of tiles in an image */
} kiln_impl_tiling;

/* A block's tile. */
typedef struct {
    int32_t column; /* in tiles */
    int32_t row;    /* in tiles */
    uint32_t image; /* of the launch */
} kiln_impl_tile_index;

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE kiln_impl_tile_index kiln_impl_find_tile(const kiln_impl_tiling *tiling)
{
    const uint32_t block = kiln_impl_block(), row = kiln_impl_divide(block, &tiling->across);
    const uint32_t image = kiln_impl_divide(row, &tiling->down);
    const kiln_impl_tile_index index = {(int32_t)(block - row * tiling->across.value),
                                        (int32_t)(row - image * tiling->down.value), image};
    return index;
}

/* A tile of `cols` by `rows`, where the first starts `lead` pixels before the image, and each is cut to the image. */
KILN_IMPL_DEVICE kiln_rect kiln_impl_pixel_tile(kiln_impl_tile_index index, int32_t cols, int32_t rows, int32_t lead,
                                                int32_t image_cols, int32_t image_rows)
{
    const int32_t right = (index.column + 1) * cols - lead, left = kiln_impl_max_int(right - cols, 0);
    return kiln_rect_of(left, index.row * rows, kiln_impl_min_int(right, image_cols) - left,
                        kiln_impl_min_int(image_rows - index.row * rows, rows));
}
#endif

#if KILN_IMPL_HOST_PASS
#include "../core/check.h"

KILN_IMPL_HOST void kiln_impl_check_sides(kiln_impl_call *call, const kiln_impl_view *view)
{
    kiln_impl_refuse_if(
        call,
        kiln_impl_has_elements(view) &&
            (view->mat.rows > KILN_IMPL_SIDE_LIMIT ||
             (view->mat.rows > 1 ? view->mat.step : kiln_impl_row_bytes(&view->mat)) > KILN_IMPL_SIDE_LIMIT),
        view->argument, KILN_TOO_LARGE);
}

/* Cuts each image into tiles, and gives how many images one launch takes. */
KILN_IMPL_HOST int64_t kiln_impl_plan_tiles(kiln_impl_tiling *tiling, kiln_impl_call *call, int64_t across,
                                            int64_t down)
{
    kiln_impl_refuse_if(call, across * down > INT32_MAX, KILN_ARG_DST, KILN_TOO_LARGE);
    tiling->across = kiln_impl_divisor_of(across);
    tiling->down = kiln_impl_divisor_of(down);
    return kiln_impl_max(KILN_IMPL_SLICE / (across * down), 1);
}
#endif

#endif
