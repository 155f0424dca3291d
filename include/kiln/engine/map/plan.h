/* An element-wise call on the host: its views matched to the stamp's spec, and checked against that. */
#ifndef KILN_IMPL_ENGINE_MAP_PLAN_H
#define KILN_IMPL_ENGINE_MAP_PLAN_H

#include "../../core/launch.h"
#include "job.h"

typedef struct {
    kiln_impl_view *view;
    kiln_impl_operand *operand; /* its entry in the job */
    uint32_t code;
    size_t plane_stride; /* bytes to other planes that are read at the same places, or 0 */
} kiln_impl_map_view;

typedef struct {
    kiln_impl_call *call;
    kiln_impl_map_job *job;
    kiln_impl_spec spec;
    kiln_impl_map_view views[2 * KILN_IMPL_OPERANDS + 1]; /* the sources, the destinations and the mask */
    int count;
    const kiln_impl_view *first; /* of those that are walked; it sets the size */
    int per_pixel;               /* items */
    int64_t inner_x;             /* under a border, packets keep to the columns from this one on */
    int64_t inner_cols;          /* and to this many */
} kiln_impl_map_plan;

/* All of a call, in pixels, or one launch's part, in items. */
typedef struct {
    int64_t width;
    int64_t rows;
    int64_t images;
} kiln_impl_box;

KILN_IMPL_HOST void kiln_impl_list_view(kiln_impl_map_plan *plan, kiln_impl_view *view, kiln_impl_operand *operand,
                                        uint32_t code)
{
    const kiln_impl_map_view listed = {view, operand, code, 0};
    if (view->argument && code)
        plan->views[plan->count++] = listed;
}

/* Zeroes the job, and starts a plan for it. */
KILN_IMPL_SHARED_HOST void kiln_impl_begin_map(kiln_impl_map_plan *plan, kiln_impl_call *call, kiln_impl_map_job *job,
                                               kiln_impl_spec spec)
{
    memset(job, 0, sizeof *job);
    plan->call = call;
    plan->job = job;
    plan->spec = spec;
    plan->count = 0;
    for (int i = 0; i < KILN_IMPL_OPERANDS; i++)
        kiln_impl_list_view(plan, &call->src[i], &job->src[i].view, kiln_impl_code(spec.sources, i));
    for (int i = 0; i < KILN_IMPL_OPERANDS; i++)
        kiln_impl_list_view(plan, &call->dst[i], &job->dst[i], kiln_impl_code(spec.destinations, i));
    kiln_impl_list_view(plan, &call->mask, &job->mask, KILN_IMPL_ELEMENTS(KILN_UCHAR));
    plan->first = kiln_impl_is_walked(kiln_impl_code(spec.sources, 0)) ? call->src : call->dst;
    plan->per_pixel = kiln_impl_has_pixels(spec.sources | spec.destinations) ? 1 : plan->first->mat.channels;
}

/* Checks each view. Those that are walked have one size, and a destination may be exactly any of them. */
KILN_IMPL_SHARED_HOST void kiln_impl_check_map_views(const kiln_impl_map_plan *plan)
{
    const kiln_impl_spec spec = plan->spec;
    kiln_impl_call *call = plan->call;
    const bool boolean = spec.flags & KILN_IMPL_GIVES_TRUTH && call->dst[0].mat.type == KILN_BOOL;
    plan->job->true_bytes = boolean ? 0x01010101U : UINT32_MAX;
    for (int i = 0; i < plan->count; i++) {
        kiln_impl_view *view = plan->views[i].view;
        const uint32_t code = plan->views[i].code;
        const int fixed = view == &call->mask && view->mat.channels == 1 ? 1 : kiln_impl_fixed_channels(code);
        view->in_place =
            spec.destinations && kiln_impl_is_walked(code) && !kiln_impl_is_destination((int)view->argument);
        kiln_impl_check(call, view, boolean && view == call->dst ? KILN_BOOL : kiln_impl_type_of(code));
        if (kiln_impl_is_walked(code))
            kiln_impl_check_size(call, view, plan->first->images, plan->first->mat.rows, plan->first->mat.cols,
                                 fixed ? fixed : plan->per_pixel);
    }
}

KILN_IMPL_HOST void kiln_impl_check_map(kiln_impl_map_plan *plan, kiln_impl_call *call, kiln_impl_map_job *job,
                                        kiln_impl_spec spec)
{
    kiln_impl_begin_map(plan, call, job, spec);
    kiln_impl_check_map_views(plan);
}

/* Notes the call's channels in the job, and gives its size in pixels. Dense rows become one long row if `join_rows`,
 * and then so do dense images if `join_images`. */
KILN_IMPL_HOST kiln_impl_box kiln_impl_size_up(const kiln_impl_map_plan *plan, bool join_rows, bool join_images)
{
    const kiln_impl_view *first = plan->first;
    plan->job->per_pixel = kiln_impl_divisor_of(plan->per_pixel);
    if (plan->call->mask.argument)
        plan->job->mask_span = kiln_impl_divisor_of(plan->per_pixel / plan->call->mask.mat.channels);
    for (const kiln_impl_map_view *v = plan->views; v < plan->views + plan->count; v++) {
        join_rows = join_rows && (kiln_impl_has_dense_rows(v->view) || !kiln_impl_is_walked(v->code));
        join_images = join_images && join_rows && (kiln_impl_is_dense(v->view) || !kiln_impl_is_walked(v->code));
    }
    const kiln_impl_box whole = {first->mat.cols * (join_rows ? first->mat.rows : 1) *
                                     (join_images ? first->images : 1),
                                 join_rows ? 1 : first->mat.rows, join_images ? 1 : first->images};
    return whole;
}

/* The most pixels of a row that one launch takes. */
KILN_IMPL_HOST int64_t kiln_impl_most_cols(const kiln_impl_map_plan *plan)
{
    return KILN_IMPL_SLICE / KILN_MAX_CHANNELS * (KILN_MAX_CHANNELS / plan->per_pixel);
}

/* Points the operands at the job's image, and those that are walked at its x and y too. */
KILN_IMPL_HOST void kiln_impl_aim(const kiln_impl_map_plan *plan)
{
    const kiln_impl_map_job *job = plan->job;
    for (const kiln_impl_map_view *v = plan->views; v < plan->views + plan->count; v++) {
        const bool walked = kiln_impl_is_walked(v->code);
        *v->operand = kiln_impl_operand_at(v->view, job->image, walked ? job->y : 0, walked ? job->x : 0);
    }
}

/* All that is added to an operand's address from one of the box's rows to another is a multiple of this. */
KILN_IMPL_HOST size_t kiln_impl_row_spacing(const kiln_impl_operand *operand, const kiln_impl_box *box)
{
    return (box->rows > 1 ? operand->step : 0) | (box->images > 1 ? operand->stride : 0);
}

/* Whether a view's packets are aligned in every row of the box, if each has this head. */
KILN_IMPL_HOST bool kiln_impl_in_phase(const kiln_impl_map_view *v, const kiln_impl_box *box, size_t head, int items)
{
    const int size = kiln_impl_item_size(v->code);
    const size_t places =
        ((uintptr_t)v->operand->data + head * (size_t)size) | kiln_impl_row_spacing(v->operand, box) | v->plane_stride;
    return places % (size_t)kiln_impl_access_size(items * size) == 0;
}

/* Widens the job's margin for a view that is read out of phase. */
KILN_IMPL_HOST void kiln_impl_leave_margin(kiln_impl_map_job *job, const kiln_impl_map_view *v, int items)
{
    const int size = kiln_impl_item_size(v->code), access = kiln_impl_access_size(items * size);
    const int64_t overhang = kiln_impl_divide_up(access - kiln_impl_element_size(v->code), size);
    if (v->operand == &job->mask ? job->mask_span.value == 1 : kiln_impl_is_walked(v->code))
        job->margin = (uint32_t)kiln_impl_max(job->margin, overhang);
}

#endif
