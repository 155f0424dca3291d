/* Derivatives. Each function here writes a call's weights, on the host. */
#ifndef KILN_IMPL_OPS_DERIVATIVE_H
#define KILN_IMPL_OPS_DERIVATIVE_H

#include "../core/geometry.h"
#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_sobel(X)     X(ONE_OR_TWO, SOBEL, DERIVATIVES, sobel, ONE_DESTINATION)
#define KILN_IMPL_OP_sobel_xy(X)  X(ONE_OR_TWO, SOBEL_XY, DERIVATIVES, sobel_xy, TWO_DESTINATIONS)
#define KILN_IMPL_OP_scharr(X)    X(ONE_OR_TWO, SCHARR, DERIVATIVES, scharr, ONE_DESTINATION)
#define KILN_IMPL_OP_scharr_xy(X) X(ONE_OR_TWO, SCHARR_XY, DERIVATIVES, scharr_xy, TWO_DESTINATIONS)
#define KILN_IMPL_OP_laplacian(X) X(ONE_OR_TWO, LAPLACIAN, DERIVATIVES, laplacian, ONE_DESTINATION)

#define KILN_IMPL_DERIVATIVE_OPS(X) X(sobel) X(sobel_xy) X(scharr) X(scharr_xy) X(laplacian)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/stencil/bind.h"
#endif

#if KILN_IMPL_HOST_PASS
enum { KILN_IMPL_DERIVATIVE_SIDE = 7 };

/* Along one axis: `order` differences of neighbours, and sums of them up to the side. */
KILN_IMPL_HOST void kiln_impl_derivative_line(int *line, int side, int order)
{
    for (int n = 0; n < side; n++) {
        line[n] = 1;
        for (int k = n - 1; k >= 0; k--)
            line[k] = (k ? line[k - 1] : 0) + (n <= order ? -line[k] : line[k]);
    }
}

/* Adds a derivative to one destination's weights. `smoothing` is null, or three weights for an axis of order 0. */
KILN_IMPL_SHARED_HOST void kiln_impl_add_derivative(double *weights, int side, int dx, int dy, const int *smoothing)
{
    int across[KILN_IMPL_DERIVATIVE_SIDE], down[KILN_IMPL_DERIVATIVE_SIDE];
    kiln_impl_derivative_line(across, side, dx);
    kiln_impl_derivative_line(down, side, dy);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            weights[y * side + x] +=
                (smoothing && !dx ? smoothing : across)[x] * (smoothing && !dy ? smoothing : down)[y];
}

KILN_IMPL_HOST bool kiln_impl_derivative_window(kiln_impl_call *call, kiln_impl_window_args *window, int side,
                                                kiln_border border)
{
    kiln_impl_refuse_if(call, side < 3, KILN_ARG_WINDOW, KILN_BAD_SIDE);
    for (int d = 0; d < 2; d++)
        memset(window->own[d], 0, sizeof(double) * KILN_IMPL_DERIVATIVE_SIDE * KILN_IMPL_DERIVATIVE_SIDE);
    return kiln_impl_set_window(call, window, side, side, KILN_IMPL_DERIVATIVE_SIDE, true, border);
}

KILN_IMPL_HOST void kiln_impl_op_sobel(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type, int dx,
                                       int dy, int size, kiln_border border)
{
    (void)type;
    (void)kiln_impl_derivative_window(call, window, size, border);
    kiln_impl_refuse_if(call, dx < 0 || dy < 0 || dx >= size || dy >= size || (dx | dy) == 0, KILN_ARG_SCALAR,
                        KILN_BAD_VALUE);
    if (!call->status)
        kiln_impl_add_derivative(window->own[0], size, dx, dy, NULL);
}

KILN_IMPL_HOST void kiln_impl_op_sobel_xy(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type, int size,
                                          kiln_border border)
{
    kiln_impl_op_sobel(call, window, type, 1, 0, size, border);
    if (!call->status)
        kiln_impl_add_derivative(window->own[1], size, 0, 1, NULL);
}

static const int kiln_impl_scharr_smoothing[3] KILN_IMPL_UNUSED = {3, 10, 3};

KILN_IMPL_HOST void kiln_impl_op_scharr(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type, int dx,
                                        int dy, kiln_border border)
{
    (void)type;
    kiln_impl_refuse_if(call, (dx | dy) != 1 || dx == dy, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    if (kiln_impl_derivative_window(call, window, 3, border))
        kiln_impl_add_derivative(window->own[0], 3, dx, dy, kiln_impl_scharr_smoothing);
}

KILN_IMPL_HOST void kiln_impl_op_scharr_xy(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type,
                                           kiln_border border)
{
    kiln_impl_op_scharr(call, window, type, 1, 0, border);
    kiln_impl_add_derivative(window->own[1], 3, 0, 1, kiln_impl_scharr_smoothing);
}

/* A size of 1 is the 3x3 cross, which doesn't smooth. */
KILN_IMPL_HOST void kiln_impl_op_laplacian(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type,
                                           int size, kiln_border border)
{
    const int middle[3] = {0, 1, 0}, side = size == 1 ? 3 : size;
    (void)type;
    if (!kiln_impl_derivative_window(call, window, side, border))
        return;
    kiln_impl_add_derivative(window->own[0], side, 2, 0, size == 1 ? middle : NULL);
    kiln_impl_add_derivative(window->own[0], side, 0, 2, size == 1 ? middle : NULL);
}
#endif

#endif
