/* The argument checks that launchers share. They hold in every build. */
#ifndef KILN_IMPL_CORE_CHECK_H
#define KILN_IMPL_CORE_CHECK_H

#include "../backend/launch.h"
#include "../backend/reach.h"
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

/* Checks a view of any memory on its own, and describes its bytes as one image. */
KILN_IMPL_HOST kiln_cause kiln_impl_check_any_view(const kiln_mat *m, kiln_type type, bool writable,
                                                   kiln_impl_region *bytes)
{
    const kiln_impl_region region = {
        (uintptr_t)m->data, m->step, kiln_impl_row_bytes(m), (size_t)m->rows, 0, 1, writable};
    *bytes = region;
    const kiln_cause cause = kiln_impl_check_shape(m, !writable && kiln_impl_read_as(m->type) == type ? m->type : type);
    if (cause || kiln_impl_is_empty(m))
        return cause;
    if (!m->data)
        return KILN_NULL_DATA;
    if (region.step < region.row_bytes)
        return KILN_SHORT_STEP;
    if ((region.start | region.step) & (kiln_type_size(type) - 1))
        return KILN_MISALIGNED;
    if (!kiln_impl_product_fits(region.rows, region.step) || kiln_impl_extent(&region) > UINTPTR_MAX - region.start)
        return KILN_TOO_LARGE;
    return KILN_NO_CAUSE;
}

/* For a checked, non-empty region. If CUDA itself fails, the launch is left to report that. */
KILN_IMPL_HOST kiln_cause kiln_impl_check_reach(const kiln_impl_region *region)
{
#ifdef KILN_NO_POINTER_CHECK
    (void)region;
    return KILN_NO_CAUSE;
#else
    const uintptr_t last = region->start + kiln_impl_extent(region) - 1;
    return kiln_impl_find_reach(region->start, last) == KILN_IMPL_OUT_OF_REACH ? KILN_UNREACHABLE : KILN_NO_CAUSE;
#endif
}

/* Checks a view that a kernel will get. */
KILN_IMPL_HOST kiln_cause kiln_impl_check_view(const kiln_mat *m, kiln_type type, bool writable,
                                               kiln_impl_region *bytes)
{
    const kiln_cause cause = kiln_impl_check_any_view(m, type, writable, bytes);
    return cause || kiln_impl_is_empty(m) ? cause : kiln_impl_check_reach(bytes);
}

typedef kiln_cause kiln_impl_view_check(const kiln_mat *m, kiln_type type, bool writable, kiln_impl_region *bytes);

/* Widens a checked, non-empty view's region to a batch. Images follow each other; a source may also repeat one. */
KILN_IMPL_HOST kiln_cause kiln_impl_check_batch(kiln_impl_region *region, kiln_type type, size_t images, size_t stride)
{
    region->images = images;
    region->stride = stride;
    if (stride & (kiln_type_size(type) - 1))
        return KILN_MISALIGNED;
    if (stride < kiln_impl_image_extent(region) && (stride != 0 || region->writable))
        return KILN_OVERLAP;
    if (!kiln_impl_product_fits(images, stride) || kiln_impl_extent(region) > UINTPTR_MAX - region->start)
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

/* Checks a source and a destination for the same pixels, perhaps transposed. They may be the same view. */
KILN_IMPL_HOST kiln_status kiln_impl_check_pair(kiln_impl_view_check *checker, const kiln_mat *src, const kiln_mat *dst,
                                                kiln_type type, bool transposed, kiln_impl_region *from,
                                                kiln_impl_region *to)
{
    const kiln_cause source = checker(src, type, false, from);
    kiln_cause cause = checker(dst, type, true, to);
    if (source)
        return kiln_impl_refusal(KILN_ARG_SRC, source);
    if (!cause &&
        (dst->rows != (transposed ? src->cols : src->rows) || dst->cols != (transposed ? src->rows : src->cols)))
        cause = KILN_SIZE_MISMATCH;
    if (!cause && dst->channels != src->channels)
        cause = KILN_CHANNEL_MISMATCH;
    if (cause || kiln_impl_is_empty(src))
        return kiln_impl_refusal(KILN_ARG_DST, cause);
    if (kiln_impl_overlap(from, to) && !kiln_impl_same_bytes(from, to))
        return kiln_impl_refusal(KILN_ARG_SRC, KILN_OVERLAP);
    return KILN_OK;
}

KILN_IMPL_HOST kiln_cause kiln_impl_check_scalar(const kiln_scalar *scalar, int channels)
{
    uint64_t bits[4]; /* so that NaN equals itself, and 0.0 differs from -0.0 */
    memcpy(bits, scalar->v, sizeof bits);
    const bool uniform = bits[0] == bits[1] && bits[0] == bits[2] && bits[0] == bits[3];
    return channels <= 4 || uniform ? KILN_NO_CAUSE : KILN_NOT_UNIFORM;
}

#endif
