/* The steps that every built-in filter's kernel shares: find the tile, load its source, and store its results. */
#ifndef KILN_IMPL_ENGINE_STENCIL_TILE_H
#define KILN_IMPL_ENGINE_STENCIL_TILE_H

#include "job.h"

typedef struct {
    const kiln_impl_stencil_job *job;
    kiln_impl_lanes lanes;
    uint32_t image;
    kiln_rect rect;   /* the part that is in the destination, in elements */
    int32_t skipped;  /* elements of the tile before that */
    int32_t channels; /* of the launch */
    int32_t pitch;    /* of the source's patch */
} kiln_impl_stencil_tile;

KILN_IMPL_DEVICE kiln_impl_stencil_tile kiln_impl_find_stencil_tile(const kiln_impl_stencil_job *job, uint32_t threads)
{
    const kiln_impl_tile_index index = kiln_impl_find_tile(&job->tiling);
    const kiln_impl_stencil_tile tile = {
        job,
        {kiln_impl_thread(), threads},
        index.image,
        kiln_impl_pixel_tile(index, job->width, job->rows, job->lead, job->dst_elements, job->dst_rows),
        index.column ? 0 : job->lead,
        (int32_t)job->src.channels.count.value,
        (int32_t)job->vectors.value * KILN_IMPL_VECTOR};
    return tile;
}

/* The source's patch, with the halo for a window of these sides. */
KILN_IMPL_DEVICE kiln_impl_patch kiln_impl_halo_patch(const kiln_impl_stencil_tile *t, int32_t width, int32_t height,
                                                      int unit)
{
    const int32_t before = width / 2 * t->channels, offset = t->job->margin + (t->skipped - before) * unit;
    const kiln_impl_patch patch = {kiln_impl_shared() + offset,
                                   t->pitch,
                                   t->rect.x - before,
                                   t->rect.y - height / 2,
                                   t->rect.width + (width - 1) * t->channels,
                                   t->rect.height + height - 1,
                                   unit};
    return patch;
}

KILN_IMPL_DEVICE void kiln_impl_start_halo(const kiln_impl_stencil_tile *t, const kiln_impl_patch *patch, bool early)
{
    kiln_impl_prefetch_patch(&t->job->src, t->image, patch, t->lanes);
    kiln_impl_begin_halo(early);
    kiln_impl_load_patch(&t->job->src, t->image, patch, &t->job->vectors, t->lanes);
}

/* Loads the patch for the job's window, and waits for it. */
KILN_IMPL_DEVICE void kiln_impl_load_halo(const kiln_impl_stencil_tile *t, kiln_type type)
{
    const kiln_impl_patch patch =
        kiln_impl_halo_patch(t, t->job->window_width, t->job->window_height, (int)kiln_type_size(type));
    kiln_impl_start_halo(t, &patch, true);
    kiln_impl_finish_halo();
}

/* A byte of the source's patch, counted across from the start of the tile, and down from the top of its halo. */
KILN_IMPL_DEVICE char *kiln_impl_source_at(const kiln_impl_stencil_tile *t, int32_t byte, int32_t row)
{
    const int32_t offset = t->job->margin + row * t->pitch + byte;
    return kiln_impl_shared() + offset;
}

/* A byte of the results. Those of a second destination follow the first's rows. */
KILN_IMPL_DEVICE char *kiln_impl_result_at(const kiln_impl_stencil_tile *t, int32_t byte, int32_t row)
{
    const int32_t offset = t->job->results + row * t->job->results_pitch + byte;
    return kiln_impl_shared() + offset;
}

/* Stores the results from `row` on, once every thread has finished its own. */
KILN_IMPL_DEVICE void kiln_impl_store_results(const kiln_impl_stencil_tile *t, const kiln_impl_operand *dst,
                                              int32_t row, kiln_type from, kiln_type to)
{
    const int unit = (int)kiln_type_size(to), source_unit = (int)kiln_type_size(from);
    const kiln_impl_channels *source = &t->job->src.channels;
    const kiln_impl_channels channels = {source->count, source->pixel_bytes / source_unit * unit};
    const kiln_impl_operand image = kiln_impl_image_of(dst, t->image);
    const kiln_impl_patch patch = {kiln_impl_result_at(t, t->skipped * unit, row),
                                   t->job->results_pitch,
                                   t->rect.x,
                                   t->rect.y,
                                   t->rect.width,
                                   t->rect.height,
                                   unit};
    kiln_impl_sync_block();
    if (kiln_impl_has_all_channels(source, source_unit))
        kiln_impl_store_patch(&image, &patch, t->lanes, t->job->store_bits);
    else
        kiln_impl_store_patch_elements(&image, &channels, &patch, NULL, t->lanes);
}

/* One thread's share of a tile: a column of items, from `row` up to `end`. */
typedef struct {
    int32_t x; /* of its first element, in the tile */
    int32_t row;
    int32_t end;
} kiln_impl_strip;

/* The tile is `columns` items of `elements` each, a power of two and no more than the threads. A strip starts at a
 * multiple of `run` rows. */
KILN_IMPL_DEVICE kiln_impl_strip kiln_impl_strip_of(const kiln_impl_stencil_tile *t, int32_t columns, int32_t elements,
                                                    int run)
{
    const uint32_t bits = kiln_impl_lowest_bit((uint32_t)columns);
    const int32_t rows = kiln_impl_max_int((int32_t)(((uint32_t)t->job->rows << bits) / t->lanes.count), run);
    const int32_t x = ((int32_t)t->lanes.index & (columns - 1)) * elements,
                  row = (int32_t)(t->lanes.index >> bits) * rows;
    const kiln_impl_strip strip = {x, row,
                                   x < t->skipped + t->rect.width ? kiln_impl_min_int(row + rows, t->rect.height) : 0};
    return strip;
}

/* Turns a tile of blurred bytes into an adaptive threshold. The source's patch has the tile from `top` on. */
KILN_IMPL_DEVICE void kiln_impl_threshold_results(const kiln_impl_stencil_tile *t, const kiln_impl_adaptive *adaptive,
                                                  int32_t top)
{
    const int32_t warps = (int32_t)(t->lanes.count / KILN_IMPL_WARP_SIZE);
    kiln_impl_sync_block();
    KILN_IMPL_NO_UNROLL
    for (int32_t x = 4 * (int32_t)(t->lanes.index % KILN_IMPL_WARP_SIZE); x < t->job->width;
         x += 4 * KILN_IMPL_WARP_SIZE) {
        KILN_IMPL_NO_UNROLL
        for (int32_t row = (int32_t)(t->lanes.index / KILN_IMPL_WARP_SIZE); row < t->rect.height; row += warps) {
            const uint32_t pixels = (uint32_t)kiln_impl_get_shared(kiln_impl_source_at(t, x, top + row), 4);
            const uint32_t blurs = (uint32_t)kiln_impl_get_shared(kiln_impl_result_at(t, x, row), 4);
            uint32_t word = 0;
            KILN_IMPL_UNROLL
            for (int k = 0; k < 4; k++) {
                const int32_t gap = kiln_impl_extend(pixels, k, 1, false) - kiln_impl_extend(blurs, k, 1, false);
                word |= (gap > adaptive->level ? adaptive->above : adaptive->below) << 8 * k;
            }
            kiln_impl_put_shared(kiln_impl_result_at(t, x, row), word, 4);
        }
    }
}

#endif
