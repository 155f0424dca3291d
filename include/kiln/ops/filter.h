/* Filters that weigh a window. Each function here turns a call's arguments into weights, on the host. core/filter.h has
 * the arithmetic on taps. */
#ifndef KILN_IMPL_OPS_FILTER_H
#define KILN_IMPL_OPS_FILTER_H

#include "../core/geometry.h"
#include "../core/window.h"
#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_gaussian(X)         X(NUMERIC, GAUSSIAN, BLUR, gaussian, GAUSSIAN_KIND)
#define KILN_IMPL_OP_box(X)              X(NUMERIC, BOX, BLUR, box, BOX_KIND)
#define KILN_IMPL_OP_box_std_dev(X)      X(ANY_TO_REAL, BOX, SEPARABLE, box, DEVIATION)
#define KILN_IMPL_OP_filter(X)           X(ONE_OR_TWO, WEIGHTS, GENERAL, filter, NONE)
#define KILN_IMPL_OP_filter_separable(X) X(ONE_OR_TWO, TWO_WEIGHTS, SEPARABLE, filter_separable, PRODUCTS)
#define KILN_IMPL_OP_pyr_down(X)         X(NUMERIC, UNARY, PYRAMID, none, GOING_DOWN)
#define KILN_IMPL_OP_pyr_up(X)           X(NUMERIC, UNARY, PYRAMID, none, GOING_UP)
#define KILN_IMPL_OP_bilateral(X)        X(NUMERIC, BILATERAL, BILATERAL, bilateral, NONE)
#define KILN_IMPL_OP_adaptive_threshold_mean(X) \
    X(UNSIGNED_BYTE, ADAPTIVE, ADAPTIVE_BANDED, above_mean, EXACT_MEAN)
#define KILN_IMPL_OP_adaptive_threshold_mean_inv(X) \
    X(UNSIGNED_BYTE, ADAPTIVE, ADAPTIVE_BANDED, below_mean, EXACT_MEAN)
#define KILN_IMPL_OP_adaptive_threshold_gaussian(X) \
    X(UNSIGNED_BYTE, ADAPTIVE, ADAPTIVE, above_gaussian, BLUR)
#define KILN_IMPL_OP_adaptive_threshold_gaussian_inv(X) \
    X(UNSIGNED_BYTE, ADAPTIVE, ADAPTIVE, below_gaussian, BLUR)

#define KILN_IMPL_WEIGHTED_OPS(X)                                                                      \
    X(gaussian) X(box) X(box_std_dev) X(filter) X(filter_separable) X(pyr_down) X(pyr_up) X(bilateral) \
    X(adaptive_threshold_mean) X(adaptive_threshold_mean_inv) X(adaptive_threshold_gaussian)           \
    X(adaptive_threshold_gaussian_inv)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/stencil/bind.h"
#endif

#if KILN_IMPL_HOST_PASS
/* For bytes the weights are 256ths. Each carries its rounding error inwards, and the centre takes what is left. */
KILN_IMPL_SHARED_HOST void kiln_impl_gaussian_weights(double *weights, int side, double sigma, kiln_type type)
{
    static const uint8_t usual[][5] = {{1}, {2, 1}, {6, 4, 1}, {18, 14, 7, 2}, {60, 51, 30, 13, 4}};
    const int centre = side / 2;
    double sum = 0, error = 0, rest = 256;
    for (int n = 0; n < side; n++) {
        const int distance = n < centre ? centre - n : n - centre;
        const double x = distance / (sigma > 0 ? sigma : 0.15 * side + 0.35);
        weights[n] = sigma <= 0 && side <= 9 ? usual[centre][distance] : exp(-x * x / 2);
        sum += weights[n];
    }
    for (int n = 0; n < side; n++)
        weights[n] /= sum;
    for (int n = 0; type == KILN_UCHAR && n <= centre; n++) {
        const double exact = 256 * weights[n] + error;
        weights[n] = weights[side - 1 - n] = n == centre ? rest : (double)kiln_impl_round(exact);
        error = exact - weights[n];
        rest -= 2 * weights[n];
    }
}

/* A side of 0 comes from sigma. */
KILN_IMPL_HOST int kiln_impl_gaussian_side(int side, double sigma, kiln_type type)
{
    return side == 0 && sigma > 0 ? kiln_impl_double_to_int(sigma * (type == KILN_UCHAR ? 6 : 8) + 1) | 1 : side;
}

KILN_IMPL_HOST bool kiln_impl_check_finite(kiln_impl_call *call, double a, double b)
{
    kiln_impl_refuse_if(call, !(fabs(a) <= DBL_MAX && fabs(b) <= DBL_MAX), KILN_ARG_SCALAR, KILN_BAD_VALUE);
    return !call->status;
}

KILN_IMPL_HOST void kiln_impl_op_gaussian(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type,
                                          int width, int height, double sigma_x, double sigma_y, kiln_border border)
{
    (void)kiln_impl_check_finite(call, sigma_x, sigma_y);
    sigma_y = sigma_y > 0 ? sigma_y : sigma_x;
    if (!kiln_impl_set_window(call, window, kiln_impl_gaussian_side(width, sigma_x, type),
                              kiln_impl_gaussian_side(height, sigma_y, type), KILN_MAX_SEPARABLE_SIDE, true, border))
        return;
    kiln_impl_gaussian_weights(window->own[0], window->width, sigma_x, type);
    if (window->height == window->width && sigma_y == sigma_x)
        window->weights[1] = window->own[0];
    else
        kiln_impl_gaussian_weights(window->own[1], window->height, sigma_y, type);
}

/* Integers are summed, and divided at the end. */
KILN_IMPL_HOST void kiln_impl_op_box(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type, int width,
                                     int height, kiln_border border)
{
    if (!kiln_impl_set_window(call, window, width, height, KILN_MAX_SEPARABLE_SIDE, false, border))
        return;
    for (int n = 0; n < width; n++)
        window->own[0][n] = kiln_impl_is_integer(type) ? 1 : 1.0 / width;
    for (int n = 0; n < height; n++)
        window->own[1][n] = kiln_impl_is_integer(type) ? 1 : 1.0 / height;
}

KILN_IMPL_HOST void kiln_impl_op_filter(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type,
                                        const double *weights, int width, int height, kiln_border border)
{
    (void)type;
    (void)kiln_impl_set_window(call, window, width, height, KILN_MAX_WINDOW_SIDE, false, border);
    kiln_impl_refuse_if(call, !weights, KILN_ARG_WINDOW, KILN_NULL_DATA);
    window->weights[0] = weights;
}

KILN_IMPL_HOST void kiln_impl_op_filter_separable(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type,
                                                  const double *weights_x, int width, const double *weights_y,
                                                  int height, kiln_border border)
{
    (void)type;
    (void)kiln_impl_set_window(call, window, width, height, KILN_MAX_SEPARABLE_SIDE, false, border);
    kiln_impl_refuse_if(call, !weights_x || !weights_y, KILN_ARG_WINDOW, KILN_NULL_DATA);
    window->weights[0] = weights_x;
    window->weights[1] = weights_y;
}

/* A side of 0 comes from sigma_space. */
KILN_IMPL_HOST void kiln_impl_op_bilateral(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type,
                                           int size, double sigma_color, double sigma_space, kiln_border border)
{
    (void)type;
    kiln_impl_refuse_if(call, sigma_color <= 0 || sigma_space <= 0, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    if (kiln_impl_check_finite(call, sigma_color, sigma_space) && size == 0)
        size = 2 * kiln_impl_max_int(kiln_impl_double_to_int(fmin(1.5 * sigma_space, KILN_MAX_WINDOW_SIDE)), 1) + 1;
    (void)kiln_impl_set_window(call, window, size, size, KILN_MAX_WINDOW_SIDE, true, border);
    window->sigma_color = sigma_color;
    window->sigma_space = sigma_space;
}

/* A pixel is above if it is over its blur less the offset. OpenCV rounds the offset up for that, and down for the
 * inverse, so with a fraction the two aren't each other's complement. */
KILN_IMPL_SHARED_HOST void kiln_impl_adaptive_window(kiln_impl_call *call, kiln_impl_window_args *window, int size,
                                                     double offset, double maximum, bool gaussian, bool inverse)
{
    const kiln_border border = kiln_border_of(KILN_BORDER_REPLICATE);
    const uint32_t set = (uint32_t)kiln_impl_element_bits(maximum, KILN_UCHAR);
    (void)kiln_impl_check_finite(call, offset, maximum);
    kiln_impl_refuse_if(call, size < 3, KILN_ARG_WINDOW, KILN_BAD_SIDE);
    if (!kiln_impl_set_window(call, window, size, size, KILN_MAX_SEPARABLE_SIDE, true, border))
        return;
    if (gaussian)
        kiln_impl_op_gaussian(call, window, KILN_FLOAT, size, size, 0, 0, border);
    else
        kiln_impl_op_box(call, window, KILN_UCHAR, size, size, border);
    const kiln_impl_adaptive adaptive = {kiln_impl_double_to_int(inverse ? -floor(offset) : -ceil(offset)),
                                         inverse ? 0 : set, inverse ? set : 0, true};
    window->adaptive = adaptive;
}

/* clang-format off */
#define KILN_IMPL_ADAPTIVE_OP(name, gaussian, inverse)                                                      \
    KILN_IMPL_HOST void name(kiln_impl_call *call, kiln_impl_window_args *window, kiln_type type, int size, \
                             double offset, double maximum)                                                 \
    {                                                                                                       \
        (void)type;                                                                                         \
        kiln_impl_adaptive_window(call, window, size, offset, maximum, gaussian, inverse);                  \
    }
KILN_IMPL_ADAPTIVE_OP(kiln_impl_op_above_mean, false, false)
KILN_IMPL_ADAPTIVE_OP(kiln_impl_op_below_mean, false, true)
KILN_IMPL_ADAPTIVE_OP(kiln_impl_op_above_gaussian, true, false)
KILN_IMPL_ADAPTIVE_OP(kiln_impl_op_below_gaussian, true, true)
/* clang-format on */
#endif

#endif
