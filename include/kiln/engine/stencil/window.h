/* What a filter's function in ops/ makes of a call's arguments, for the launcher. */
#ifndef KILN_IMPL_ENGINE_STENCIL_WINDOW_H
#define KILN_IMPL_ENGINE_STENCIL_WINDOW_H

#include "../../core/check.h"
#include "job.h"

typedef struct {
    int width;
    int height;
    kiln_border border;
    const double *weights[2]; /* across and down; or each destination's, row by row */
    const uint8_t *element;
    kiln_impl_adaptive adaptive;
    double sigma_color;
    double sigma_space;
    double own[2][KILN_MAX_SEPARABLE_SIDE]; /* the weights, unless they are the caller's */
} kiln_impl_window_args;

/* Starts the description, and returns whether the call can go on. */
KILN_IMPL_SHARED_HOST bool kiln_impl_set_window(kiln_impl_call *call, kiln_impl_window_args *window, int width,
                                                int height, int longest, bool odd, kiln_border border)
{
    memset(window, 0, offsetof(kiln_impl_window_args, own));
    window->width = width;
    window->height = height;
    window->border = border;
    window->weights[0] = window->own[0];
    window->weights[1] = window->own[1];
    kiln_impl_refuse_if(call, width < 1 || height < 1 || width > longest || height > longest, KILN_ARG_WINDOW,
                        KILN_BAD_SIDE);
    kiln_impl_refuse_if(call, odd && (width % 2 == 0 || height % 2 == 0), KILN_ARG_WINDOW, KILN_EVEN_SIDE);
    return !call->status;
}

#endif
