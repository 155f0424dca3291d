/* The bytes that a view covers: whether they can be addressed, and whether two views share any. */
#ifndef KILN_IMPL_CORE_REGION_H
#define KILN_IMPL_CORE_REGION_H

#include "../backend/launch.h"
#include "status.h"
#include "view.h"

/* No view reaches this far, so sums of two offsets can't overflow. */
#define KILN_IMPL_MAX_BYTES ((uint64_t)1 << 62)

/* Whether count * size is within KILN_IMPL_MAX_BYTES. Ordinary sizes need no division. */
KILN_IMPL_HOST bool kiln_impl_product_fits(uint64_t count, uint64_t size)
{
    return (count | size) >> 31 == 0 || size == 0 || count <= KILN_IMPL_MAX_BYTES / size;
}

/* Checks all of a view but its address and step. */
KILN_IMPL_HOST kiln_cause kiln_impl_check_shape(const kiln_mat *m, kiln_type type)
{
    if (m->rows < 0 || m->cols < 0)
        return KILN_BAD_SHAPE;
    if (m->type != type || kiln_type_size(type) == 0)
        return KILN_BAD_TYPE;
    if (m->channels < 1 || m->channels > KILN_MAX_CHANNELS)
        return KILN_BAD_CHANNELS;
    const size_t pixel = kiln_impl_pixel_bytes(m);
    if (!kiln_impl_product_fits((uint64_t)m->cols, pixel) ||
        !kiln_impl_product_fits((uint64_t)m->rows, (uint64_t)m->cols * pixel))
        return KILN_TOO_LARGE;
    return KILN_NO_CAUSE;
}

/* Bytes from the first of an image to just past its last. */
KILN_IMPL_HOST size_t kiln_impl_image_extent(const kiln_impl_region *region)
{
    return (region->rows - 1) * region->step + region->row_bytes;
}

KILN_IMPL_HOST size_t kiln_impl_extent(const kiln_impl_region *region)
{
    return (region->images - 1) * region->stride + kiln_impl_image_extent(region);
}

KILN_IMPL_HOST kiln_impl_region kiln_impl_region_of(const kiln_batch *batch, bool writable)
{
    const kiln_mat *m = &batch->first;
    const size_t stride = batch->images > 1 ? batch->stride : 0;
    const kiln_impl_region region = {(uintptr_t)m->data,    m->step, kiln_impl_row_bytes(m), (size_t)m->rows, stride,
                                     (size_t)batch->images, writable};
    return region;
}

/* Checks a batch of any memory on its own. Images follow each other, but a source may also repeat one. */
KILN_IMPL_HOST kiln_cause kiln_impl_check_layout(const kiln_batch *batch, kiln_type type, bool writable)
{
    const kiln_mat *m = &batch->first;
    const kiln_impl_region region = kiln_impl_region_of(batch, writable);
    const kiln_cause cause = kiln_impl_check_shape(m, !writable && kiln_impl_read_as(m->type) == type ? m->type : type);
    if (cause || batch->images <= 0 || kiln_impl_is_empty(m))
        return !cause && batch->images < 0 ? KILN_BAD_SHAPE : cause;
    if (!m->data)
        return KILN_NULL_DATA;
    if (region.step < region.row_bytes)
        return KILN_SHORT_STEP;
    if ((region.start | region.step | region.stride) & (kiln_type_size(type) - 1))
        return KILN_MISALIGNED;
    if (!kiln_impl_product_fits(region.rows, region.step))
        return KILN_TOO_LARGE;
    if (region.images > 1 && region.stride < kiln_impl_image_extent(&region) && (region.stride != 0 || writable))
        return KILN_OVERLAP;
    if (!kiln_impl_product_fits(region.images, region.stride) || kiln_impl_extent(&region) > UINTPTR_MAX - region.start)
        return KILN_TOO_LARGE;
    return KILN_NO_CAUSE;
}

KILN_IMPL_HOST bool kiln_impl_same_bytes(const kiln_impl_region *a, const kiln_impl_region *b)
{
    return a->start == b->start && a->step == b->step && a->rows == b->rows && a->row_bytes == b->row_bytes &&
           a->stride == b->stride;
}

/* Whether an image of `second` may share a byte with one of `first` that starts `gap` bytes earlier. */
KILN_IMPL_HOST bool kiln_impl_images_meet(const kiln_impl_region *first, const kiln_impl_region *second, size_t gap)
{
    if (gap >= kiln_impl_image_extent(first))
        return false;
    /* The second starts in one of the first's rows, or in the padding before another and may run into that. */
    const size_t column = gap % first->step;
    return first->step != second->step || column < first->row_bytes || column + second->row_bytes > first->step;
}

/* Whether two checked, non-empty regions may share a byte. The answer is exact for one step and one stride, and
 * otherwise goes by their address ranges. */
KILN_IMPL_HOST bool kiln_impl_overlap(const kiln_impl_region *a, const kiln_impl_region *b)
{
    const kiln_impl_region *first = a->start <= b->start ? a : b;
    const kiln_impl_region *second = first == a ? b : a;
    const size_t gap = second->start - first->start;
    if (gap >= kiln_impl_extent(first))
        return false;
    if (first->stride != second->stride)
        return true;
    if (first->stride == 0)
        return kiln_impl_images_meet(first, second, gap);
    const size_t offset = gap % first->stride;
    return kiln_impl_images_meet(first, second, offset) || kiln_impl_images_meet(second, first, first->stride - offset);
}

#endif
