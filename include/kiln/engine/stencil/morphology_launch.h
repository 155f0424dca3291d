/* The host side of morphology. */
#ifndef KILN_IMPL_ENGINE_STENCIL_MORPHOLOGY_LAUNCH_H
#define KILN_IMPL_ENGINE_STENCIL_MORPHOLOGY_LAUNCH_H

#include "separable_launch.h"

/* The border that never wins. */
KILN_IMPL_HOST kiln_border kiln_impl_neutral_border(bool minimum)
{
    return kiln_border_value(kiln_scalar_all(minimum ? HUGE_VAL : -HUGE_VAL));
}

/* How far before and after its centre each pass reaches along an axis, from the last pass back. An even side has one
 * of two taps. Returns their count. */
KILN_IMPL_HOST int kiln_impl_list_spacings(int32_t (*spacings)[2], int32_t side)
{
    int count = 0;
    memset(spacings, 0, KILN_IMPL_MOST_PASSES * sizeof *spacings);
    for (int32_t span = 1; span < side; count++) {
        const bool two = (side - span) % 2 != 0;
        const int32_t before = two ? 1 : kiln_impl_min_int(span, (side - span) / 2), after = two ? 0 : before;
        spacings[count][0] = before;
        spacings[count][1] = after;
        span += before + after;
    }
    return count;
}

/* `halo` is what later passes need around the tile: bytes left and right, and rows above and below. */
KILN_IMPL_HOST void kiln_impl_place_pass(kiln_impl_pass *pass, const kiln_impl_stencil_plan *plan, const int32_t *halo,
                                         int32_t top)
{
    const kiln_impl_stencil_job *job = plan->job;
    const int32_t word = kiln_impl_lanes_bytes(plan->filter.from), left = (int32_t)kiln_impl_round_up(halo[0], word);
    const int64_t columns =
        kiln_impl_divide_up(left + job->width * (int32_t)kiln_type_size(plan->filter.from) + halo[1], word);
    const int64_t lines = columns * pass->spacing.value, parts = kiln_impl_max(plan->threads / lines, 1);
    pass->columns = kiln_impl_divisor_of(columns);
    pass->start = (top - halo[2]) * (int32_t)job->vectors.value * KILN_IMPL_VECTOR + job->margin - left;
    pass->rows = halo[2] + job->rows + halo[3];
    pass->length = (int32_t)kiln_impl_divide_up(pass->rows, pass->spacing.value * parts);
    pass->walks = (int32_t)(lines * parts);
}

/* The widest passes come first, since they leave the least halo. */
KILN_IMPL_HOST int32_t kiln_impl_lay_out_rectangle(const kiln_impl_stencil_plan *plan, int32_t width)
{
    kiln_impl_rectangle_job *job = (kiln_impl_rectangle_job *)(void *)plan->job;
    kiln_impl_stencil_job *common = plan->job;
    const int32_t stages = job->first + job->second, pixel = kiln_impl_patch_pixel(plan);
    const int32_t reach = stages * (common->window_width / 2) * pixel + 4, top = stages * (common->window_height / 2);
    int32_t across[KILN_IMPL_MOST_PASSES][2], down[KILN_IMPL_MOST_PASSES][2], halo[4] = {0, 0, 0, 0};
    job->count = kiln_impl_max_int(kiln_impl_max_int(kiln_impl_list_spacings(across, common->window_width),
                                                     kiln_impl_list_spacings(down, common->window_height)),
                                   1);
    common->width = width;
    (void)kiln_impl_place_patches(plan, reach, reach, common->rows + stages * (common->window_height - 1));
    job->buffer = common->results;
    common->results_pitch = (int32_t)common->vectors.value * KILN_IMPL_VECTOR;
    common->results = stages * job->count % 2 * job->buffer + top * common->results_pitch + common->margin;
    for (int n = 0; n < stages * job->count; n++) {
        kiln_impl_pass *pass = &job->passes[stages * job->count - 1 - n];
        const int32_t *x = across[n % job->count], *y = down[n % job->count];
        pass->left = x[0] * pixel;
        pass->right = x[1] * pixel;
        pass->taps = 1 + (y[0] > 0) + (y[1] > 0);
        pass->spacing = kiln_impl_divisor_of(kiln_impl_max_int(y[0], 1));
        kiln_impl_place_pass(pass, plan, halo, top);
        halo[0] += pass->left;
        halo[1] += pass->right;
        halo[2] += y[0];
        halo[3] += y[1];
    }
    return 2 * job->buffer;
}

typedef struct {
    kiln_impl_kernel *rectangle; /* these two are null for an element */
    kiln_impl_kernel *separable;
    kiln_impl_kernel *element;
    kiln_type type;
    int stages; /* KILN_IMPL_ERODE or its like */
} kiln_impl_morphology;

KILN_IMPL_HOST void kiln_impl_launch_element(kiln_impl_call *call, const kiln_impl_morphology *m,
                                             const kiln_impl_window_args *window, const kiln_impl_view *views,
                                             bool minimum)
{
    const kiln_border border = kiln_impl_neutral_border(minimum);
    kiln_impl_element_job job;
    kiln_impl_stencil_plan plan = kiln_impl_plan_stencil(
        m->element, &job.stencil, window, kiln_impl_filter_of(KILN_IMPL_LEAST_LANES, m->type, m->type),
        KILN_IMPL_WALK_THREADS, kiln_impl_elements_in_words(KILN_IMPL_WALK_WIDTH, m->type), KILN_IMPL_WALK_ROWS);
    plan.spare_rows = KILN_IMPL_TAP_GROUP - 1;
    job.flip = minimum ? 0 : kiln_impl_order_flip(m->type);
    memset(job.columns, 0, sizeof job.columns);
    for (int y = 0; y < window->height; y++)
        for (int x = 0; x < window->width; x++)
            job.columns[x][y / 32] |= (uint32_t)(window->element[y * window->width + x] != 0) << y % 32;
    (void)kiln_impl_launch_stencil(call, &plan, views, views + 1, &border);
}

/* Runs the `first` stage, the `second` or both, from views[0] to views[1]. A rectangle whose halo leaves no room for a
 * tile is a separable filter. */
KILN_IMPL_SHARED_HOST void kiln_impl_launch_stages(kiln_impl_call *call, const kiln_impl_morphology *m,
                                                   const kiln_impl_window_args *window, const kiln_impl_view *views,
                                                   bool first, bool second)
{
    const bool minimum = first != (m->stages % 2 != 0);
    if (m->element) {
        kiln_impl_launch_element(call, m, window, views, minimum);
        return;
    }
    const kiln_impl_filter f = kiln_impl_filter_of(KILN_IMPL_LEAST, m->type, m->type);
    const kiln_border border = kiln_impl_neutral_border(minimum);
    kiln_impl_rectangle_job job;
    kiln_impl_separable_job lines;
    kiln_impl_stencil_plan plan = kiln_impl_plan_stencil(
        m->rectangle, &job.stencil, window, f, KILN_IMPL_RECTANGLE_THREADS,
        kiln_impl_elements_in_words(KILN_IMPL_RECTANGLE_WIDTH, m->type), KILN_IMPL_RECTANGLE_ROWS);
    plan.lay_out = kiln_impl_lay_out_rectangle;
    plan.least.width = plan.wanted.width / (first && second ? 4 : 2);
    plan.blocks = KILN_IMPL_RECTANGLE_BLOCKS;
    job.first = first;
    job.second = second;
    for (int c = 0; c < 4; c++)
        job.second_value[c] = kiln_impl_element_bits(-border.value.v[0], m->type);
    if (!(first && second) && !kiln_impl_stencil_fits(&plan, views)) {
        plan = kiln_impl_plan_separable(m->separable, &lines, window, f, views->mat.channels);
        lines.flip = minimum ? 0 : kiln_impl_order_flip(m->type);
    }
    (void)kiln_impl_launch_stencil(call, &plan, views, views + 1, &border);
}

/* The image between two stages that aren't one kernel. Its rows are whole vectors. */
KILN_IMPL_HOST kiln_batch kiln_impl_between_stages(const kiln_impl_view *src, void *workspace)
{
    kiln_mat m = src->mat;
    m.data = workspace;
    m.type = kiln_impl_read_as(m.type);
    m.step = (kiln_impl_row_bytes(&m) + KILN_IMPL_VECTOR - 1) / KILN_IMPL_VECTOR * KILN_IMPL_VECTOR;
    return kiln_batch_of(m, src->images, (size_t)m.rows * m.step);
}

/* 0 for a source that the launcher would refuse. */
KILN_IMPL_SHARED_HOST size_t kiln_impl_stages_workspace(const kiln_impl_view *src, kiln_type type, bool rectangle,
                                                        int width, int height)
{
    const kiln_batch batch = kiln_batch_of(src->mat, src->images, src->stride),
                     between = kiln_impl_between_stages(src, NULL);
    if ((rectangle && width <= KILN_IMPL_FUSED_SIDE && height <= KILN_IMPL_FUSED_SIDE) ||
        kiln_impl_check_layout(&batch, type, false))
        return 0;
    return (double)between.images * (double)between.stride < (double)KILN_IMPL_MAX_BYTES
               ? (size_t)between.images * between.stride
               : SIZE_MAX;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_morphology(kiln_impl_call *call, const kiln_impl_morphology *m,
                                                              const kiln_impl_window_args *window)
{
    const bool twice = m->stages >= KILN_IMPL_OPEN;
    const size_t bytes =
        twice ? kiln_impl_stages_workspace(call->src, m->type, !m->element, window->width, window->height) : 0;
    kiln_impl_check_filtered(call, window, kiln_impl_filter_of(KILN_IMPL_LEAST, m->type, m->type),
                             call->src[0].mat.rows, call->src[0].mat.cols);
    kiln_impl_check_workspace(call, bytes);
    if (kiln_impl_check_overlaps(call) || !kiln_impl_has_elements(call->src))
        return call->status;
    const kiln_impl_view between =
        kiln_impl_view_of(kiln_impl_between_stages(call->src, call->workspace.data), KILN_ARG_WORKSPACE);
    const kiln_impl_view views[3] = {call->src[0], bytes ? between : call->dst[0], call->dst[0]};
    kiln_impl_launch_stages(call, m, window, views, true, twice && !bytes);
    if (bytes)
        kiln_impl_launch_stages(call, m, window, views + 1, false, true);
    return call->status;
}

#endif
