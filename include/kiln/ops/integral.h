/* Integral images, and the standard deviation over a sliding rectangle from two of them. */
#ifndef KILN_IMPL_OPS_INTEGRAL_H
#define KILN_IMPL_OPS_INTEGRAL_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_integral(X)     X(ANY_TO_TOTAL, SUMMARY, INTEGRAL, none, OF_ELEMENTS)
#define KILN_IMPL_OP_integral_sqr(X) X(ANY_TO_SQUARES, SUMMARY, INTEGRAL, none, OF_SQUARES)
#define KILN_IMPL_OP_rect_std_dev(X) X(TWO_INTS, WINDOW, WINDOW, rect_std_dev, NONE)

#define KILN_IMPL_INTEGRAL_OPS(X) \
    X(integral) X(integral_sqr) X(rect_std_dev)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/integral/bind.h"
#include "../engine/integral/window.h"
#endif

#if KILN_IMPL_DEVICE_PASS
/* The products are below 2^53, so the spread is exact. */
KILN_IMPL_DEVICE float kiln_impl_op_rect_std_dev(double sum, double squares, const kiln_impl_window_params *window)
{
    const double spread = window->area * squares - sum * sum;
    const double root = sqrt(spread <= 0 ? 1 : spread); /* that of zero takes a slow path */
    return spread <= 0 ? 0 : (float)(root * window->inverse_area);
}
#endif

#endif
