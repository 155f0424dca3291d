/* Which tile of an integral a block has. */
#ifndef KILN_IMPL_ENGINE_INTEGRAL_TILE_H
#define KILN_IMPL_ENGINE_INTEGRAL_TILE_H

#include "../../block/warp_scan.h"
#include "job.h"

/* Where a tile is on one axis. The first has the destination's zeros, and so a pixel less of the source. */
typedef struct {
    const kiln_impl_integral_axis *axis;
    uint32_t index;
    uint32_t length; /* in pixels of the source */
} kiln_impl_integral_extent;

typedef struct {
    const kiln_impl_integral_job *job;
    kiln_impl_integral_spec spec;
    uint32_t size; /* of a total */
    char *totals;  /* in shared memory */
    kiln_impl_integral_extent down;
    kiln_impl_integral_extent across;
    uint32_t channel; /* the first */
} kiln_impl_integral_tile;

KILN_IMPL_DEVICE kiln_impl_integral_extent kiln_impl_extent_at(const kiln_impl_integral_axis *axis, uint32_t index)
{
    const uint32_t pixels = index + 1 < axis->tiles ? axis->tile_length : axis->last_length;
    const kiln_impl_integral_extent extent = {axis, index, pixels - (index == 0)};
    return extent;
}

/* In the source. */
KILN_IMPL_DEVICE size_t kiln_impl_first_pixel(const kiln_impl_integral_extent *extent)
{
    return (size_t)extent->index * extent->axis->tile_length - (extent->index > 0);
}

/* The skew leaves some blocks with a band that the image lacks. */
KILN_IMPL_DEVICE kiln_impl_integral_tile kiln_impl_find_integral_tile(const kiln_impl_integral_job *job,
                                                                      kiln_impl_integral_spec spec, uint32_t block)
{
    const uint32_t place = kiln_impl_divide(block, &job->slabs);
    const uint32_t turn = kiln_impl_divide(place, &job->strips), strip = place - turn * job->strips.value;
    const kiln_impl_integral_tile tile = {job,
                                          spec,
                                          (uint32_t)kiln_type_size(spec.to),
                                          kiln_impl_shared(),
                                          kiln_impl_extent_at(&job->down, turn - (strip >> job->skew_bits)),
                                          kiln_impl_extent_at(&job->across, strip),
                                          (block - place * job->slabs.value) * job->slab.value};
    return tile;
}

/* Element n of a tile's pixels, counted in the image's. Returns false for a channel that the last slab lacks. */
KILN_IMPL_DEVICE bool kiln_impl_spread_slab(const kiln_impl_integral_tile *t, uint32_t n, uint32_t *element)
{
    const uint32_t pixel = kiln_impl_divide(n, &t->job->slab), channel = t->channel + n - pixel * t->job->slab.value;
    *element = pixel * t->job->channels + channel;
    return channel < t->job->channels;
}

#endif
