/* Morphology by a rectangle. A pass takes the extreme of 3x3 taps that are as far apart as the passes before it have
 * reached, so each one triples the sides. The passes go between two buffers, over less and less of the halo. An opening
 * or a closing goes through them twice. */
#ifndef KILN_IMPL_ENGINE_STENCIL_RECTANGLE_H
#define KILN_IMPL_ENGINE_STENCIL_RECTANGLE_H

#include "words.h"

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_extreme_across(const kiln_impl_pass *pass, const char *at, kiln_type type,
                                                          bool minimum, bool usual)
{
    kiln_impl_value three[3];
    kiln_impl_three_words(three, at, pass->left, pass->right, type, usual);
    return kiln_impl_extreme_lanes(
        kiln_impl_extreme_lanes(kiln_impl_to_lanes(three[0], type), kiln_impl_to_lanes(three[1], type), type, minimum),
        kiln_impl_to_lanes(three[2], type), type, minimum);
}

/* One thread's `count` results. A `usual` pass has three taps down, and adjacent words across. */
KILN_IMPL_DEVICE void kiln_impl_walk_pass(const kiln_impl_pass *pass, const char *from, char *to, int32_t stride,
                                          int32_t count, kiln_type type, bool minimum, bool usual)
{
    const kiln_impl_value greatest = kiln_impl_greatest_lanes(type), flip = kiln_impl_order_flip(type);
    const kiln_impl_value none = minimum ? greatest : greatest ^ flip ^ (kiln_type_size(type) == 1 ? flip << 32 : 0);
    const int32_t taps = usual ? 3 : pass->taps;
    from += taps == 3 ? stride : 0;
    kiln_impl_value older =
        taps == 3 ? kiln_impl_extreme_across(pass, from - stride - stride, type, minimum, usual) : none;
    kiln_impl_value old = taps > 1 ? kiln_impl_extreme_across(pass, from - stride, type, minimum, usual) : none;
    KILN_IMPL_UNROLL_4
    for (int32_t n = 0; n < count; n++, from += stride, to += stride) {
        const kiln_impl_value now = kiln_impl_extreme_across(pass, from, type, minimum, usual);
        kiln_impl_value result =
            kiln_impl_extreme_lanes(kiln_impl_extreme_lanes(older, old, type, minimum), now, type, minimum);
        if (!kiln_impl_is_integer(type))
            result = kiln_impl_extreme_lanes(result, none, type, minimum); /* in place of NaN */
        kiln_impl_put_shared(to, kiln_impl_from_lanes(result, type), kiln_impl_lanes_bytes(type));
        older = taps == 3 ? old : none;
        old = taps > 1 ? now : none;
    }
}

KILN_IMPL_DEVICE void kiln_impl_run_stage(const kiln_impl_rectangle_job *job, const kiln_impl_stencil_tile *t,
                                          int32_t first, kiln_type type, bool minimum)
{
    KILN_IMPL_NO_UNROLL
    for (int32_t p = first; p < first + job->count; p++) {
        const kiln_impl_pass pass = job->passes[p];
        const int32_t rows = pass.rows - job->stencil.rows + t->rect.height, spacing = (int32_t)pass.spacing.value;
        const char *from = kiln_impl_shared() + (p % 2 ? job->buffer : 0);
        char *to = kiln_impl_shared() + (p % 2 ? 0 : job->buffer);
        if (p > 0)
            kiln_impl_sync_block();
        KILN_IMPL_NO_UNROLL
        for (uint32_t n = t->lanes.index; n < (uint32_t)pass.walks; n += t->lanes.count) {
            const uint32_t walk = kiln_impl_divide(n, &pass.columns), part = kiln_impl_divide(walk, &pass.spacing);
            const int32_t row = (int32_t)walk + (int32_t)part * spacing * (pass.length - 1);
            const int32_t at =
                pass.start + row * t->pitch + (int32_t)(n - walk * pass.columns.value) * kiln_impl_lanes_bytes(type);
            if (row >= rows)
                break;
            const int32_t count = kiln_impl_min_int(
                (int32_t)kiln_impl_divide((uint32_t)(rows - row - 1), &pass.spacing) + 1, pass.length);
            if (pass.taps == 3 && (pass.left <= 4 || kiln_type_size(type) >= 4))
                kiln_impl_walk_pass(&pass, from + at, to + at, spacing * t->pitch, count, type, minimum, true);
            else
                kiln_impl_walk_pass(&pass, from + at, to + at, spacing * t->pitch, count, type, minimum, false);
        }
    }
}

/* The first stage takes the `minimum`, or else the maximum. With `twice` there is a second, which takes the
 * other, and the job says which of them run. */
KILN_IMPL_DEVICE void kiln_impl_by_rectangle(const kiln_impl_rectangle_job *job, kiln_type type, bool minimum,
                                             bool twice)
{
    const kiln_impl_stencil_job *common = &job->stencil;
    const kiln_impl_stencil_tile t = kiln_impl_find_stencil_tile(common, KILN_IMPL_RECTANGLE_THREADS);
    const kiln_impl_patch once =
        kiln_impl_halo_patch(&t, common->window_width, common->window_height, (int)kiln_type_size(type));
    const bool both = twice && job->first && job->second;
    kiln_impl_patch patch = once;
    if (both) {
        patch.at -= (ptrdiff_t)((t.rect.x - once.x) * once.unit);
        patch.x -= t.rect.x - once.x;
        patch.y -= t.rect.y - once.y;
        patch.width += once.width - t.rect.width;
        patch.rows += once.rows - t.rect.height;
    }
    kiln_impl_start_halo(&t, &patch, true);
    kiln_impl_finish_halo();
    if (!twice || job->first)
        kiln_impl_run_stage(job, &t, 0, type, minimum);
    if (both) {
        patch = once;
        patch.at += (t.rect.y - once.y) * t.pitch + (job->count % 2 ? job->buffer : 0);
        kiln_impl_sync_block();
        kiln_impl_fill_outside(&common->src, job->second_value, &patch, t.lanes);
    }
    if (twice && job->second)
        kiln_impl_run_stage(job, &t, both ? job->count : 0, type, !minimum);
    kiln_impl_store_results(&t, &common->dst, 0, type, type);
}

#endif
