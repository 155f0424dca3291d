/* Weighted means of two images: by a weight for each pixel, by alpha, and over time. */
#ifndef KILN_IMPL_OPS_BLEND_H
#define KILN_IMPL_OPS_BLEND_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_blend(X)                      X(WITH_WEIGHT, BLEND, BLEND, blend, NONE)
#define KILN_IMPL_OP_blend_alpha(X)                X(COLORS, LAYERS, LAYERS, over, NONE)
#define KILN_IMPL_OP_accumulate_weighted(X)        X(ANY_TO_REAL, ACCUMULATE, ACCUMULATE, running_mean, NONE)
#define KILN_IMPL_OP_accumulate_weighted_masked(X) X(ANY_TO_REAL, ACCUMULATE_MASKED, ACCUMULATE, running_mean, NONE)

#define KILN_IMPL_BLEND_OPS(X) \
    X(blend) X(blend_alpha) X(accumulate_weighted) X(accumulate_weighted_masked)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/blend.h"
#endif

#if KILN_IMPL_DEVICE_PASS
/* An integer weight as a part of its type's highest value. That one gives exactly 1. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_weight_of(kiln_impl_number n, kiln_type type, kiln_type work)
{
    if (!kiln_impl_is_integer(type))
        return kiln_impl_as(work, n);
    return kiln_impl_times(n, kiln_impl_as(work, kiln_impl_double(1.0 / kiln_impl_highest(type))));
}

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_one_less(kiln_impl_number weight)
{
    return kiln_impl_minus(kiln_impl_single(1), weight);
}

/* Weights of 0 and 1 give one side's very elements. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_weighted_mean(kiln_impl_number front, kiln_impl_number back,
                                                          kiln_impl_number weight)
{
    return kiln_impl_fused(front, weight, kiln_impl_times(back, kiln_impl_one_less(weight)));
}

KILN_IMPL_DEVICE kiln_impl_number kiln_impl_op_blend(const kiln_impl_layers *l, int channel)
{
    const kiln_type work = kiln_impl_working_type(l->type, l->type);
    return kiln_impl_weighted_mean(kiln_impl_layer_element(l, 0, channel), kiln_impl_layer_element(l, 1, channel),
                                   kiln_impl_weight_of(kiln_impl_layer_element(l, 2, 0), l->weight_type, work));
}

/* Colours aren't premultiplied. Where both layers are clear, the background stays. */
KILN_IMPL_DEVICE kiln_impl_number kiln_impl_op_over(const kiln_impl_layers *l, int channel)
{
    const kiln_impl_number front = kiln_impl_layer_element(l, 0, channel),
                           back = kiln_impl_layer_element(l, 1, channel);
    const kiln_impl_number alpha = kiln_impl_weight_of(kiln_impl_layer_element(l, 0, 3), l->type, KILN_FLOAT);
    if (l->channels == 3)
        return kiln_impl_weighted_mean(front, back, alpha);
    if (channel == 3)
        return kiln_impl_fused(back, kiln_impl_one_less(alpha), front);
    const float below = kiln_impl_weight_of(kiln_impl_layer_element(l, 1, 3), l->type, KILN_FLOAT).f;
    const float both = alpha.f != 0 ? fmaf(below, 1 - alpha.f, alpha.f) : 1;
    const float share =
        l->type == KILN_FLOAT ? kiln_impl_divide_floats(alpha.f, both) : kiln_impl_rough_quotient(alpha.f, both);
    return kiln_impl_weighted_mean(front, back, kiln_impl_single(share));
}

/* The terms are the source, the mean so far, and alpha. A mean that equals its source stays as it is. */
KILN_IMPL_DEVICE void kiln_impl_op_running_mean(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_fused(kiln_impl_minus(kiln_impl_as(t->to, t->in[0]), t->in[1]), t->in[2], t->in[1]);
}
#endif

#endif
