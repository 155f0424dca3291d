/* Separable filters. The pass down reads the image itself, with a warp's lanes side by side, and leaves its sums in
 * shared memory for the pass across. A patch of the source wouldn't fit there for a tall window. */
#ifndef KILN_IMPL_ENGINE_STENCIL_SEPARABLE_H
#define KILN_IMPL_ENGINE_STENCIL_SEPARABLE_H

#include "slide.h"

/* Where no tap is the border's, the line starts at its first. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_inner_tap(const kiln_impl_line *line, int32_t n, kiln_impl_filter f)
{
    const kiln_impl_value element =
        kiln_impl_load_value(line->at + (size_t)(uint32_t)n * line->stride, (int)kiln_type_size(f.from));
    return kiln_impl_value_as(element, f.from, kiln_impl_sum_type(f)) ^ line->flip;
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_image_tap(const kiln_impl_line *line, int32_t n, kiln_impl_filter f)
{
    const uint32_t row = (uint32_t)kiln_impl_get_shared(line->rows + (ptrdiff_t)4 * n, 4);
    kiln_impl_value element = line->fill;
    if ((int32_t)(row | line->outside) >= 0)
        element = kiln_impl_load_value(line->at + (size_t)row * line->stride, (int)kiln_type_size(f.from));
    return kiln_impl_value_as(element, f.from, kiln_impl_sum_type(f)) ^ line->flip;
}

KILN_IMPL_DEVICE kiln_impl_value kiln_impl_sum_tap(const kiln_impl_line *line, int32_t n, kiln_impl_filter f)
{
    return kiln_impl_get_shared(kiln_impl_along(line, n), kiln_impl_sum_bytes(f));
}

/* Lists the image's row for each of the halo's. Those after the last are negative, like those of a constant border. */
KILN_IMPL_DEVICE void kiln_impl_list_rows(const kiln_impl_stencil_tile *t, const kiln_impl_patch *halo)
{
    const kiln_impl_stencil_job *job = t->job;
    KILN_IMPL_NO_UNROLL
    for (int32_t n = (int32_t)t->lanes.index; n < job->rows + job->window_height + KILN_IMPL_TAP_GROUP;
         n += (int32_t)t->lanes.count) {
        const int32_t row = kiln_impl_is_loaded(&job->src, halo, n) ? kiln_impl_folded(&job->src.y, halo->y + n) : -1;
        kiln_impl_put_shared(kiln_impl_shared() + job->extra + (ptrdiff_t)4 * n, (uint32_t)row, 4);
    }
}

/* A deviation has three planes of sums: for each column of a window its base, its mean less that, and its variance. */
KILN_IMPL_DEVICE char *kiln_impl_column_sum_at(const kiln_impl_separable_job *job, int32_t x, int32_t row, int plane,
                                               kiln_impl_filter f)
{
    const int32_t offset = job->sums + (plane * job->stencil.rows + row) * job->sums_pitch + x * kiln_impl_sum_bytes(f);
    return kiln_impl_shared() + offset;
}

KILN_IMPL_DEVICE void kiln_impl_put_column_sum(const kiln_impl_separable_job *job, const kiln_impl_run *run, int i,
                                               int32_t x, int32_t row, kiln_impl_filter f)
{
    const kiln_type type = kiln_impl_sum_type(f);
    const int size = kiln_impl_sum_bytes(f);
    const bool spread = f.kind == KILN_IMPL_DEVIATION;
    kiln_impl_put_shared(kiln_impl_column_sum_at(job, x, row, 0, f), spread ? run->bases[i] : run->sums[i], size);
    if (!spread)
        return;
    const kiln_impl_moments m = kiln_impl_moments_of(run->sums[i], run->squares[i], job->inverses[1], type);
    kiln_impl_put_shared(kiln_impl_column_sum_at(job, x, row, 1, f), m.mean, size);
    kiln_impl_put_shared(kiln_impl_column_sum_at(job, x, row, 2, f), m.variance, size);
}

KILN_IMPL_DEVICE void kiln_impl_filter_down(const kiln_impl_separable_job *job, const kiln_impl_stencil_tile *t,
                                            const kiln_impl_patch *halo, bool inner, kiln_impl_filter f)
{
    const kiln_impl_bordered *src = &job->stencil.src;
    const kiln_impl_weights weights = {job->weights[1], job->stencil.window_height, job->stencil.zeros};
    const kiln_impl_operand image = kiln_impl_image_of(&src->view, t->image);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = t->lanes.index;; n += t->lanes.count) {
        const uint32_t part = kiln_impl_divide(n, &job->loaded);
        const int32_t x = (int32_t)(n - part * job->loaded.value), row = (int32_t)part * kiln_impl_run_down(f);
        if (row >= t->rect.height)
            return;
        if (x >= halo->width)
            continue;
        kiln_impl_column column = kiln_impl_patch_column(&src->channels, halo->x + x);
        const bool outside = src->constant && kiln_impl_is_outside(&src->x, column.pixel);
        column.pixel = kiln_impl_folded(&src->x, column.pixel);
        const char *at = kiln_impl_byte_at(&image, inner ? halo->y + row : 0,
                                           kiln_impl_column_offset(&src->channels, column, halo->unit));
        const kiln_impl_line line = {(const char *)kiln_impl_address_opaque((uintptr_t)at),
                                     kiln_impl_word_opaque((uint32_t)image.step),
                                     kiln_impl_shared() + job->stencil.extra + (ptrdiff_t)4 * row,
                                     0U - (uint32_t)outside,
                                     0,
                                     src->value[column.channel],
                                     f.kind == KILN_IMPL_LEAST ? job->flip : 0};
        kiln_impl_run run;
        kiln_impl_start_run(&run, f);
        kiln_impl_slide(&run, kiln_impl_run_down(f), &line, inner ? kiln_impl_inner_tap : kiln_impl_image_tap, &weights,
                        f);
        KILN_IMPL_UNROLL
        for (int i = 0; i < kiln_impl_run_down(f); i++)
            kiln_impl_put_column_sum(job, &run, i, x, row + i, f);
    }
}

/* A window's variance is the mean of its columns' variances, plus the variance of their means. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_deviation_across(const kiln_impl_separable_job *job, int32_t x, int32_t row,
                                                            int32_t channels, kiln_impl_filter f)
{
    const kiln_type type = kiln_impl_sum_type(f);
    const int size = kiln_impl_sum_bytes(f);
    const kiln_impl_value one = kiln_impl_working(1, type);
    const kiln_impl_value base = kiln_impl_get_shared(kiln_impl_column_sum_at(job, x, row, 0, f), size);
    const kiln_impl_value mean = kiln_impl_get_shared(kiln_impl_column_sum_at(job, x, row, 1, f), size);
    kiln_impl_value sum = 0, squares = 0, variances = 0;
    KILN_IMPL_UNROLL_2
    for (int32_t at = x; at < x + job->stencil.window_width * channels; at += channels) {
        const kiln_impl_value gap = kiln_impl_times_plus(
            one,
            kiln_impl_real_gap(kiln_impl_get_shared(kiln_impl_column_sum_at(job, at, row, 0, f), size), base, type),
            kiln_impl_real_gap(kiln_impl_get_shared(kiln_impl_column_sum_at(job, at, row, 1, f), size), mean, type),
            type);
        sum = kiln_impl_times_plus(one, gap, sum, type);
        squares = kiln_impl_times_plus(gap, gap, squares, type);
        variances = kiln_impl_times_plus(one, kiln_impl_get_shared(kiln_impl_column_sum_at(job, at, row, 2, f), size),
                                         variances, type);
    }
    const kiln_impl_value between = kiln_impl_moments_of(sum, squares, job->inverses[0], type).variance;
    return kiln_impl_deviation_of(
        kiln_impl_times_plus(variances, kiln_impl_working(job->inverses[0], type), between, type), type);
}

/* A thread takes a run of neighbouring pixels, in one channel. */
KILN_IMPL_DEVICE void kiln_impl_filter_across(const kiln_impl_separable_job *job, const kiln_impl_stencil_tile *t,
                                              kiln_impl_filter f)
{
    const int size = (int)kiln_type_size(f.to);
    const kiln_impl_weights weights = {job->weights[0], job->stencil.window_width, job->stencil.zeros};
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = t->lanes.index; n < job->runs.value * (uint32_t)t->rect.height; n += t->lanes.count) {
        const uint32_t row = kiln_impl_divide(n, &job->runs), in_row = n - row * job->runs.value;
        const uint32_t earlier = kiln_impl_divide(in_row, &job->stencil.src.channels.count);
        const int32_t x = (int32_t)in_row + (int32_t)earlier * (kiln_impl_run_across(f) - 1) * t->channels;
        char *to = kiln_impl_result_at(t, (t->skipped + x) * size, (int32_t)row);
        if (x >= t->rect.width)
            continue;
        if (f.kind == KILN_IMPL_DEVIATION) {
            const kiln_impl_value deviation = kiln_impl_deviation_across(job, x, (int32_t)row, t->channels, f);
            kiln_impl_put_shared(to, kiln_impl_value_as(deviation, kiln_impl_sum_type(f), f.to), size);
            continue;
        }
        const kiln_impl_line line = kiln_impl_shared_line(kiln_impl_column_sum_at(job, x, (int32_t)row, 0, f),
                                                          t->channels * kiln_impl_sum_bytes(f));
        const kiln_impl_value flip = f.kind == KILN_IMPL_LEAST ? job->flip : 0;
        kiln_impl_run run;
        kiln_impl_start_run(&run, f);
        kiln_impl_slide(&run, kiln_impl_run_across(f), &line, kiln_impl_sum_tap, &weights, f);
        KILN_IMPL_UNROLL
        for (int i = 0; i < kiln_impl_run_across(f); i++)
            kiln_impl_put_shared(to + (ptrdiff_t)(i * t->channels * size),
                                 kiln_impl_element_of_sum(run.sums[i] ^ flip, &job->area, f), size);
    }
}

KILN_IMPL_DEVICE void kiln_impl_separable(const kiln_impl_separable_job *job, kiln_impl_filter f, bool adaptive)
{
    const kiln_impl_stencil_job *common = &job->stencil;
    const kiln_impl_stencil_tile t = kiln_impl_find_stencil_tile(common, KILN_IMPL_SEPARABLE_THREADS);
    const int unit = (int)kiln_type_size(f.from);
    const kiln_impl_patch halo = kiln_impl_halo_patch(&t, common->window_width, common->window_height, unit);
    const kiln_impl_patch centres = kiln_impl_halo_patch(&t, 1, 1, unit);
    kiln_impl_prefetch_patch(&common->src, t.image, &centres, t.lanes);
    const kiln_impl_span inside = kiln_impl_inside_span(&common->src, &halo);
    const bool inner = halo.y >= 0 &&
                       halo.y + common->rows + common->window_height + KILN_IMPL_TAP_GROUP <= common->src.y.size &&
                       (!common->src.constant || inside.end - inside.first == halo.width);
    if (!inner) {
        kiln_impl_list_rows(&t, &halo);
        kiln_impl_sync_block();
    }
    kiln_impl_begin_halo(true);
    if (adaptive)
        kiln_impl_load_patch(&common->src, t.image, &centres, &common->vectors, t.lanes);
    if (inner)
        kiln_impl_filter_down(job, &t, &halo, true, f);
    else
        kiln_impl_filter_down(job, &t, &halo, false, f);
    kiln_impl_finish_halo();
    kiln_impl_filter_across(job, &t, f);
    if (adaptive)
        kiln_impl_threshold_results(&t, &job->adaptive, 0);
    kiln_impl_store_results(&t, &common->dst, 0, f.from, f.to);
}

#endif
