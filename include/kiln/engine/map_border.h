/* The element-wise engine's way of reading a source that is smaller than the destination. Packets lie between the left
 * and right borders, which are part of the edge. */
#ifndef KILN_IMPL_ENGINE_MAP_BORDER_H
#define KILN_IMPL_ENGINE_MAP_BORDER_H

#include "map.h"

/* The row or column that stands in for one outside 0 to size - 1. Below 0, the constant stands in. */
typedef int64_t kiln_impl_fold_fn(int64_t at, int64_t size);

KILN_IMPL_DEVICE int64_t kiln_impl_inside(kiln_impl_fold_fn *fold, int64_t at, int64_t size)
{
    return (uint64_t)at < (uint64_t)size ? at : fold(at, size);
}

KILN_IMPL_DEVICE void kiln_impl_start_bordered(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge,
                                               kiln_impl_fold_fn *fold)
{
    const kiln_impl_map_job *job = c->job;
    const kiln_impl_border *border = &job->with.border;
    const int64_t row = kiln_impl_inside(fold, job->y + c->row - border->top, border->rows);
    const uint32_t pixel = edge ? kiln_impl_divide(x, &job->per_pixel) : 0, rest = x - pixel * job->per_pixel.value;
    const int64_t across = job->x + pixel - border->left,
                  column = edge ? kiln_impl_inside(fold, across, border->cols) : across;
    if (kiln_impl_code(c->shape.sources, 1) && (row < 0 || (edge && column < 0))) {
        kiln_impl_get_constant(p->src[0], 1, c, x, edge);
        return;
    }
    const int64_t offset = (column * job->per_pixel.value + rest) * kiln_impl_element_size(c->shape.sources);
    kiln_impl_start_items(0, c, p, job->src[0].plane.data + (size_t)row * job->src[0].plane.step + offset, edge);
}

#endif
