/* Morphology and medians. Each function here checks a call's window, on the host. core/rank.h has the comparisons. */
#ifndef KILN_IMPL_OPS_RANK_H
#define KILN_IMPL_OPS_RANK_H

#include "../core/window.h"
#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_erode(X)          X(NUMERIC, RECTANGLE, RECTANGLE, rectangle, ERODE)
#define KILN_IMPL_OP_dilate(X)         X(NUMERIC, RECTANGLE, RECTANGLE, rectangle, DILATE)
#define KILN_IMPL_OP_open(X)           X(NUMERIC, RECTANGLE_TWICE, RECTANGLE, rectangle, OPEN)
#define KILN_IMPL_OP_close(X)          X(NUMERIC, RECTANGLE_TWICE, RECTANGLE, rectangle, CLOSE)
#define KILN_IMPL_OP_erode_element(X)  X(NUMERIC, ELEMENT, ELEMENT, element, ERODE)
#define KILN_IMPL_OP_dilate_element(X) X(NUMERIC, ELEMENT, ELEMENT, element, DILATE)
#define KILN_IMPL_OP_open_element(X)   X(NUMERIC, ELEMENT_TWICE, ELEMENT, element, OPEN)
#define KILN_IMPL_OP_close_element(X)  X(NUMERIC, ELEMENT_TWICE, ELEMENT, element, CLOSE)
#define KILN_IMPL_OP_median(X)         X(NUMERIC, MEDIAN, MEDIAN, median, NONE)

#define KILN_IMPL_RANK_OPS(X)                                                                               \
    X(erode) X(dilate) X(open) X(close) X(erode_element) X(dilate_element) X(open_element) X(close_element) \
    X(median)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/stencil/bind.h"
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_HOST void kiln_impl_op_rectangle(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type,
                                           int width, int height)
{
    (void)type;
    (void)kiln_impl_set_window(call, window, width, height, KILN_MAX_RECTANGLE_SIDE, false,
                               kiln_border_of(KILN_BORDER_CONSTANT));
}

KILN_IMPL_HOST void kiln_impl_op_element(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type,
                                         const uint8_t *element, int width, int height)
{
    bool any = false;
    (void)type;
    (void)kiln_impl_set_window(call, window, width, height, KILN_MAX_ELEMENT_SIDE, false,
                               kiln_border_of(KILN_BORDER_CONSTANT));
    kiln_impl_refuse_if(call, !element, KILN_ARG_WINDOW, KILN_NULL_DATA);
    for (int n = 0; element && !call->status && !any && n < width * height; n++)
        any = element[n] != 0;
    kiln_impl_refuse_if(call, !any, KILN_ARG_WINDOW, KILN_EMPTY);
    window->element = element;
}

KILN_IMPL_HOST void kiln_impl_op_median(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type, int size)
{
    kiln_impl_refuse_if(call, size == 1, KILN_ARG_WINDOW, KILN_BAD_SIDE);
    (void)kiln_impl_set_window(call, window, size, size, kiln_type_size(type) == 1 ? KILN_MAX_WINDOW_SIDE : 7, true,
                               kiln_border_of(KILN_BORDER_REPLICATE));
}
#endif

#endif
