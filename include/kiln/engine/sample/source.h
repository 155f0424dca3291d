/* A source that is read at any position: its checks, and the pixel that stands in for one outside it. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_SOURCE_H
#define KILN_IMPL_ENGINE_SAMPLE_SOURCE_H

#include "../../block/border.h"
#include "job.h"

enum { KILN_IMPL_WORD_MARGIN = 3 }; /* pixels that hold the rest of any aligned word */

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE const char *kiln_impl_pixel_at(const kiln_impl_sampled *s, const char *data, uint32_t x, uint32_t y,
                                                int pixel_bytes)
{
    return (const char *)((uintptr_t)data + (uint64_t)y * s->step + (uint64_t)x * (uint32_t)pixel_bytes);
}

/* Whether every tap of a position is the border's value. */
KILN_IMPL_DEVICE bool kiln_impl_is_all_border(const kiln_impl_sampled *s, double x, double y)
{
    return s->mode == KILN_BORDER_CONSTANT ? !(x > -2 && x < s->cols + 1 && y > -2 && y < s->rows + 1)
                                           : x != x || y != y;
}

KILN_IMPL_COLD_DEVICE int32_t kiln_impl_outer_index(kiln_border_mode mode, int64_t at, int32_t size)
{
    return (int32_t)kiln_impl_index_under(mode, at, size);
}

/* The row or column that stands in for any other. -1 stands for the border's value. */
KILN_IMPL_DEVICE int32_t kiln_impl_far_index(kiln_border_mode mode, int64_t at, int32_t size)
{
    return (uint64_t)at < (uint64_t)size  ? (int32_t)at
           : mode == KILN_BORDER_CONSTANT ? -1
                                          : kiln_impl_outer_index(mode, at, size);
}

/* The address of a pixel whose column and row that gave. It is always inside the source, so that loads need no branch,
 * and can all be in flight together. */
KILN_IMPL_DEVICE const char *kiln_impl_far_pixel(const kiln_impl_sampled *s, const char *data, int32_t x, int32_t y)
{
    return kiln_impl_pixel_at(s, data, (uint32_t)kiln_impl_max_int(x, 0), (uint32_t)kiln_impl_max_int(y, 0),
                              s->pixel_bytes);
}

/* Up to four channels of bytes as a word, from such a column and row. */
KILN_IMPL_DEVICE uint32_t kiln_impl_byte_pixel(const kiln_impl_sampled *s, const char *data, int32_t x, int32_t y)
{
    const char *from = kiln_impl_far_pixel(s, data, x, y);
    uint32_t bytes[4] = {0, 0, 0, 0};
    KILN_IMPL_UNROLL
    for (int c = 0; c < 4; c++)
        if (c == 0 || c < s->channels)
            kiln_impl_load(&bytes[c], from + c, 1);
    return (x | y) < 0 ? s->byte_values : bytes[0] | bytes[1] << 8 | bytes[2] << 16 | bytes[3] << 24;
}
#endif

#if KILN_IMPL_HOST_PASS
#include "../../core/check.h"

/* Checks what sampling asks of a source that has passed kiln_impl_check(), and of its border. */
KILN_IMPL_SHARED_HOST void kiln_impl_plan_sampled(kiln_impl_sampled *s, kiln_impl_call *call,
                                                  const kiln_impl_view *view, const kiln_border *border)
{
    const kiln_mat *m = &view->mat;
    const size_t size = kiln_type_size(m->type);
    kiln_impl_check_sides(call, view);
    kiln_impl_refuse_if(call, kiln_impl_is_empty(m) && kiln_impl_has_elements(call->dst), view->argument, KILN_EMPTY);
    kiln_impl_refuse_if(call, (unsigned)border->mode > KILN_BORDER_REFLECT_101, KILN_ARG_BORDER, KILN_BAD_VALUE);
    kiln_impl_check_scalar(call, &border->value, m->channels);
    if (call->status)
        return;
    s->step = (uint32_t)m->step;
    s->cols = (int32_t)m->cols;
    s->rows = (int32_t)m->rows;
    s->channels = (int32_t)kiln_impl_min(m->channels, 4);
    s->pixel_bytes = (int32_t)kiln_impl_pixel_bytes(m);
    s->inner_cols =
        s->pixel_bytes <= 4 ? (uint32_t)kiln_impl_max(m->cols - 1 - (int64_t)2 * KILN_IMPL_WORD_MARGIN, 0) : 0;
    s->whole = ((uintptr_t)m->data | m->step | kiln_impl_operand_of(view).stride) %
                   (size_t)kiln_impl_access_size(s->pixel_bytes) ==
               0;
    s->mode = border->mode;
    s->byte_values = 0;
    for (int c = 0; c < 4; c++) {
        s->value[c] = kiln_impl_element_bits(border->value.v[c], kiln_impl_read_as(m->type)) &
                      (size < 8 ? ((uint64_t)1 << 8 * size) - 1 : UINT64_MAX);
        s->byte_values |= (uint32_t)(s->value[c] & 255) << 8 * c;
    }
}
#endif

#endif
