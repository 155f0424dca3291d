/* The kernel for a user's stencil function. Its operands and window are constants, and so is the layout of a row in
 * shared memory. A thread takes a cell of a few pixels, so that the compiler loads their shared taps once. */
#ifndef KILN_IMPL_ENGINE_STENCIL_CELLS_H
#define KILN_IMPL_ENGINE_STENCIL_CELLS_H

#include "../map/job.h"
#include "job.h"

/* A source's code has KILN_IMPL_IS_WHOLE if the function gets a window of it. */
typedef struct {
    kiln_impl_spec operands;
    int width;
    int height;
} kiln_impl_stencil_spec;

enum { KILN_IMPL_MASK_PATCH = KILN_IMPL_OPERANDS, KILN_IMPL_PATCHES = 2 * KILN_IMPL_OPERANDS + 1 };

typedef struct {
    kiln_impl_bordered src[KILN_IMPL_OPERANDS + 1]; /* and the mask */
    kiln_impl_operand dst[KILN_IMPL_OPERANDS];
    int64_t image; /* the launch's first */
    kiln_impl_tiling tiling;
    kiln_impl_divisor vectors[KILN_IMPL_OPERANDS + 1]; /* in a row of each source's patch */
    kiln_impl_divisor channels[KILN_IMPL_OPERANDS];    /* of each destination */
    int32_t offsets[KILN_IMPL_PATCHES];                /* of the patches: the sources, the mask and the destinations */
    int32_t lead;                                      /* pixels by which the first tile starts before the row */
    int32_t rows;                                      /* of a tile */
} kiln_impl_cells_job;

/* The code of patch i; 0 if there is none. */
KILN_IMPL_FN uint32_t kiln_impl_patch_code(kiln_impl_stencil_spec spec, int i)
{
    if (i == KILN_IMPL_MASK_PATCH)
        return spec.operands.flags & KILN_IMPL_MASKED ? KILN_IMPL_ELEMENTS(KILN_UCHAR) : 0;
    return i < KILN_IMPL_MASK_PATCH ? kiln_impl_code(spec.operands.sources, i)
                                    : kiln_impl_code(spec.operands.destinations, i - KILN_IMPL_MASK_PATCH - 1);
}

typedef struct {
    int cols; /* of a tile */
    int cell_cols;
    int cell_rows;
} kiln_impl_cell_shape;

KILN_IMPL_FN int kiln_impl_widest_pixel(uint32_t codes)
{
    int widest = 1;
    KILN_IMPL_UNROLL
    for (int i = 0; i < KILN_IMPL_OPERANDS; i++)
        widest = kiln_impl_max_int(widest, kiln_impl_item_size(kiln_impl_code(codes, i)));
    return widest;
}

/* A cell's row is a word of the sources, and a large window leaves the function too long to repeat. */
KILN_IMPL_FN kiln_impl_cell_shape kiln_impl_shape_of_cells(kiln_impl_stencil_spec spec)
{
    const int read = kiln_impl_widest_pixel(spec.operands.sources), area = spec.width * spec.height;
    const int widest = kiln_impl_max_int(read, kiln_impl_widest_pixel(spec.operands.destinations));
    const kiln_impl_cell_shape shape = {widest > 8   ? 16
                                        : widest > 4 ? 32
                                        : widest > 2 ? 64
                                                     : KILN_IMPL_STENCIL_BYTES / widest,
                                        area > 9 || read > 2 ? 1 : 4 / read,
                                        area > 49 || read > 8 ? 1 : KILN_IMPL_CELL_ROWS >> (area > 9 || read > 4)};
    return shape;
}

/* Pixels in a row of a patch before the tile. As many come after it, and they fill whole vectors. */
KILN_IMPL_FN int kiln_impl_patch_margin(kiln_impl_stencil_spec spec, uint32_t code)
{
    const int pixels = KILN_IMPL_VECTOR / kiln_impl_access_size(kiln_impl_item_size(code));
    return code & KILN_IMPL_IS_WHOLE ? (spec.width / 2 + pixels - 1) & -pixels : 0;
}

/* In pixels. */
KILN_IMPL_FN int kiln_impl_patch_pitch(kiln_impl_stencil_spec spec, uint32_t code)
{
    return kiln_impl_shape_of_cells(spec).cols + 2 * kiln_impl_patch_margin(spec, code);
}

#if KILN_IMPL_DEVICE_PASS
/* What a stamp's function for one pixel is given. */
typedef struct {
    const kiln_impl_cells_job *job;
    const void *params;
    kiln_impl_stencil_spec spec;
    kiln_impl_lanes lanes;
    kiln_rect rect; /* the tile's part of the image */
    int32_t left;   /* the x at which the tile starts */
    uint32_t image;
} kiln_impl_cells;

/* Calls the user's function at (x, y) of the tile, and leaves its results as item k of each destination's words. */
typedef void kiln_impl_pixel_fn(const kiln_impl_cells *c, int32_t x, int32_t y, uint32_t (*words)[32], int k);

/* Pixel (x, y) of the tile in patch i. */
KILN_IMPL_DEVICE char *kiln_impl_cell_pixel(const kiln_impl_cells *c, int i, int32_t x, int32_t y)
{
    const uint32_t code = kiln_impl_patch_code(c->spec, i);
    const int32_t row = y + (code & KILN_IMPL_IS_WHOLE ? c->spec.height / 2 : 0);
    const int32_t offset = (row * kiln_impl_patch_pitch(c->spec, code) + kiln_impl_patch_margin(c->spec, code) + x) *
                           kiln_impl_item_size(code);
    return kiln_impl_aligned_shared(i ? c->job->offsets[i] : 0) + offset;
}

KILN_IMPL_DEVICE kiln_place kiln_impl_cell_place(const kiln_impl_cells *c, int32_t x, int32_t y)
{
    const kiln_place place = {c->left + x, c->rect.y + y, c->job->image + c->image, 0};
    return place;
}

KILN_IMPL_DEVICE kiln_impl_patch kiln_impl_cell_patch(const kiln_impl_cells *c, int i)
{
    const uint32_t code = kiln_impl_patch_code(c->spec, i);
    const int unit = kiln_impl_element_size(code), channels = kiln_impl_item_size(code) / unit;
    const int width = code & KILN_IMPL_IS_WHOLE ? c->spec.width : 1,
              height = code & KILN_IMPL_IS_WHOLE ? c->spec.height : 1;
    const kiln_impl_patch patch = {kiln_impl_cell_pixel(c, i, c->rect.x - c->left - width / 2, -(height / 2)),
                                   kiln_impl_patch_pitch(c->spec, code) * channels * unit,
                                   (c->rect.x - width / 2) * channels,
                                   c->rect.y - height / 2,
                                   (c->rect.width + width - 1) * channels,
                                   c->rect.height + height - 1,
                                   unit};
    return patch;
}

/* A step for patch i. A loop would hide its size from the loops inside a step until too late for those to unroll. */
typedef void kiln_impl_patch_step(const kiln_impl_cells *c, int i);

KILN_IMPL_DEVICE void kiln_impl_each_patch(const kiln_impl_cells *c, uint32_t codes, int first,
                                           kiln_impl_patch_step *step)
{
    step(c, first);
    if (kiln_impl_code(codes, 1))
        step(c, first + 1);
    if (kiln_impl_code(codes, 2))
        step(c, first + 2);
    if (kiln_impl_code(codes, 3))
        step(c, first + 3);
}

KILN_IMPL_DEVICE void kiln_impl_prefetch_cells(const kiln_impl_cells *c, int i)
{
    const kiln_impl_patch patch = kiln_impl_cell_patch(c, i);
    kiln_impl_prefetch_patch(&c->job->src[i], c->image, &patch, c->lanes);
}

KILN_IMPL_DEVICE void kiln_impl_load_cells(const kiln_impl_cells *c, int i)
{
    const kiln_impl_patch patch = kiln_impl_cell_patch(c, i);
    kiln_impl_load_patch(&c->job->src[i], c->image, &patch, &c->job->vectors[i], c->lanes);
}

KILN_IMPL_DEVICE void kiln_impl_store_cells(const kiln_impl_cells *c, int i)
{
    const kiln_impl_patch patch = kiln_impl_cell_patch(c, i);
    const kiln_impl_operand image = kiln_impl_image_of(&c->job->dst[i - KILN_IMPL_MASK_PATCH - 1], c->image);
    if (c->spec.operands.flags & KILN_IMPL_MASKED) {
        const int32_t pixel = kiln_impl_item_size(kiln_impl_patch_code(c->spec, i));
        const kiln_impl_channels channels = {c->job->channels[i - KILN_IMPL_MASK_PATCH - 1], pixel};
        const kiln_impl_patch mask = kiln_impl_cell_patch(c, KILN_IMPL_MASK_PATCH);
        kiln_impl_store_patch_elements(&image, &channels, &patch, &mask, c->lanes);
    } else {
        kiln_impl_store_patch(&image, &patch, c->lanes, 4);
    }
}

/* Stores `count` results of destination d, from (x, y) on. */
KILN_IMPL_DEVICE void kiln_impl_put_cell_row(const kiln_impl_cells *c, int d, int32_t x, int32_t y,
                                             const uint32_t *words, int count)
{
    const uint32_t code = kiln_impl_code(c->spec.operands.destinations, d);
    const int bytes = count * kiln_impl_item_size(code), size = kiln_impl_access_size(bytes);
    KILN_IMPL_UNROLL
    for (int k = 0; k < bytes / size; k++) {
        const uint32_t narrow = kiln_impl_piece(words, k, size);
        kiln_impl_store_shared(kiln_impl_cell_pixel(c, KILN_IMPL_MASK_PATCH + 1 + d, x, y) + (ptrdiff_t)k * size,
                               size >= 4 ? words + k * size / 4 : &narrow, size);
    }
}

/* Nothing is stored until all is computed, since a store might change a tap for all that the compiler knows. */
KILN_IMPL_DEVICE void kiln_impl_run_cell(const kiln_impl_cells *c, kiln_impl_pixel_fn *pixel, int32_t x, int32_t y,
                                         int cols, int rows)
{
    uint32_t words[KILN_IMPL_CELL_ROWS][KILN_IMPL_OPERANDS][32] = {{{0}}};
    KILN_IMPL_UNROLL
    for (int n = 0; n < cols * rows; n++)
        pixel(c, x + n % cols, y + n / cols, words[n / cols], n % cols);
    KILN_IMPL_UNROLL
    for (int row = 0; row < rows; row++) {
        kiln_impl_put_cell_row(c, 0, x, y + row, words[row][0], cols);
        kiln_impl_put_cell_row(c, 1, x, y + row, words[row][1], cols);
        kiln_impl_put_cell_row(c, 2, x, y + row, words[row][2], cols);
        kiln_impl_put_cell_row(c, 3, x, y + row, words[row][3], cols);
    }
}

/* The function is called only for pixels of the image. Those outside whole cells, at the left, the right and the
 * bottom, go one by one. */
KILN_IMPL_DEVICE void kiln_impl_run_cells(const kiln_impl_cells *c, kiln_impl_pixel_fn *pixel,
                                          kiln_impl_cell_shape shape)
{
    const int32_t first = c->rect.x - c->left, end = first + c->rect.width, bottom = c->rect.height & -shape.cell_rows;
    const int32_t left = kiln_impl_min_int((first + shape.cell_cols - 1) & -shape.cell_cols, end);
    const int32_t right = kiln_impl_max_int(end & -shape.cell_cols, left), beside = c->rect.width - (right - left);
    const uint32_t across = (uint32_t)(shape.cols / shape.cell_cols);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = c->lanes.index; (int32_t)(n / across) * shape.cell_rows < bottom; n += c->lanes.count) {
        const int32_t x = (int32_t)(n % across) * shape.cell_cols;
        if (x >= left && x < right)
            kiln_impl_run_cell(c, pixel, x, (int32_t)(n / across) * shape.cell_rows, shape.cell_cols, shape.cell_rows);
    }
    if (shape.cell_cols * shape.cell_rows == 1)
        return;
    KILN_IMPL_NO_UNROLL
    for (int32_t n = (int32_t)c->lanes.index; n < c->rect.width * c->rect.height - (right - left) * bottom;
         n += (int32_t)c->lanes.count) {
        const bool below = n >= beside * bottom;
        const int32_t k = below ? n - beside * bottom : n, row = below ? c->rect.width : beside, x = first + k % row;
        kiln_impl_run_cell(c, pixel, below || x < left ? x : x + right - left, k / row + (below ? bottom : 0), 1, 1);
    }
}

KILN_IMPL_DEVICE void kiln_impl_user_stencil(const kiln_impl_cells_job *job, kiln_impl_stencil_spec spec,
                                             kiln_impl_pixel_fn *pixel, const void *params)
{
    const kiln_impl_cell_shape shape = kiln_impl_shape_of_cells(spec);
    const kiln_impl_tile_index index = kiln_impl_find_tile(&job->tiling);
    const kiln_impl_cells c = {
        job,
        params,
        spec,
        {kiln_impl_thread(), KILN_IMPL_STENCIL_THREADS},
        kiln_impl_pixel_tile(index, shape.cols, job->rows, job->lead, job->src[0].x.size, job->src[0].y.size),
        index.column * shape.cols - job->lead,
        index.image};
    kiln_impl_each_patch(&c, spec.operands.sources, 0, kiln_impl_prefetch_cells);
    kiln_impl_begin_halo(true);
    kiln_impl_each_patch(&c, spec.operands.sources, 0, kiln_impl_load_cells);
    if (spec.operands.flags & KILN_IMPL_MASKED)
        kiln_impl_load_cells(&c, KILN_IMPL_MASK_PATCH);
    kiln_impl_finish_halo();

    kiln_impl_run_cells(&c, pixel, shape);
    kiln_impl_sync_block();
    kiln_impl_each_patch(&c, spec.operands.destinations, KILN_IMPL_MASK_PATCH + 1, kiln_impl_store_cells);
}
#endif

#endif
