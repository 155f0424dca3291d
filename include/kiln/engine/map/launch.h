/* The element-wise engine's host side: turns a checked call into jobs, and launches them. */
#ifndef KILN_IMPL_ENGINE_MAP_LAUNCH_H
#define KILN_IMPL_ENGINE_MAP_LAUNCH_H

#include "check.h"
#include "runs.h"
#include "scalars.h"

/* All of a call, in pixels, or one launch's part, in items. */
typedef struct {
    int64_t width, rows, images;
} kiln_impl_box;

/* All that is added to a plane's address from one of the box's rows to another is a multiple of this. */
KILN_IMPL_HOST size_t kiln_impl_row_spacing(const kiln_impl_plane *plane, const kiln_impl_box *box)
{
    return (box->rows > 1 ? plane->step : 0) | (box->images > 1 ? plane->stride : 0);
}

/* Whether a view's packets are aligned in every row of the box, if each has this head. */
KILN_IMPL_HOST bool kiln_impl_in_phase(const kiln_impl_view *view, const kiln_impl_box *box, size_t head, int items)
{
    const int size = kiln_impl_item_size(view->code);
    const size_t places =
        ((uintptr_t)view->plane->data + head * (size_t)size) | kiln_impl_row_spacing(view->plane, box);
    return places % (size_t)kiln_impl_access_size(items * size) == 0;
}

/* Widens the job's margin for a view that is read out of phase. */
KILN_IMPL_HOST void kiln_impl_leave_margin(kiln_impl_map_job *job, const kiln_impl_view *view, int items)
{
    const int size = kiln_impl_item_size(view->code), access = kiln_impl_access_size(items * size);
    const int64_t reach = kiln_impl_divide_up(access - kiln_impl_element_size(view->code), size);
    if (view->argument == KILN_ARG_MASK ? job->mask_span.value == 1 : kiln_impl_is_walked(view->code))
        job->margin = (uint32_t)kiln_impl_max(job->margin, reach);
}

/* Sets the job's margin and what it stages, from which views' packets are aligned. */
KILN_IMPL_HOST void kiln_impl_plan_phases(kiln_impl_map_job *job, kiln_impl_spec spec, const kiln_impl_views *list,
                                          const kiln_impl_box *box, int items, bool same_heads)
{
    job->margin = job->staged = 0;
    const size_t head = kiln_impl_head(job, spec.destinations, job->dst[0].data);
    for (int i = 0; i < list->count; i++) {
        const kiln_impl_view *view = &list->views[i];
        const int size = kiln_impl_item_size(view->code), access = kiln_impl_access_size(items * size);
        const bool aligned = same_heads && kiln_impl_in_phase(view, box, head, items);
        const bool anchored = view->argument == KILN_ARG_DST && !kiln_impl_has_pixels(view->code);
        if (!list->regions[i].writable && !aligned)
            kiln_impl_leave_margin(job, view, items);
        if (list->regions[i].writable &&
            (kiln_impl_is_striped(spec) || access != items * size || !(aligned || anchored)))
            job->staged |= 1U << (view->argument - KILN_ARG_DST);
    }
}

/* Cuts a row into packets, edge items and runs, in a way that holds for every row of the box. */
KILN_IMPL_HOST void kiln_impl_plan_rows(kiln_impl_map_job *job, kiln_impl_spec spec, const kiln_impl_views *list,
                                        const kiln_impl_box *box, int items)
{
    /* Warps always store whole sectors. Whole cache lines need a longer head, which pays on a long row, and where
     * partly written sectors aren't prefetched. */
    enum { long_row = 4096, sector_packets = 2, line_packets = 8 };
    job->short_row = box->width < (int64_t)KILN_IMPL_FEW_PACKETS * items ? (uint32_t)box->width : 0;
    const bool by_lines = spec.flags & KILN_IMPL_MASKED && !kiln_impl_prefetches(spec, items) && !job->short_row;
    const int least_packets = by_lines ? line_packets : sector_packets;
    const int align = items * (box->width >= (int64_t)long_row * items ? (int)KILN_IMPL_WARP_SIZE : least_packets);
    const size_t size = (size_t)kiln_impl_item_size(kiln_impl_code(spec.destinations, 0));
    const bool same_heads =
        kiln_impl_row_spacing(&job->dst[0], box) % ((size_t)align * kiln_impl_alignment(size, 32)) == 0;
    job->align_mask = (uint32_t)align - 1;
    kiln_impl_plan_phases(job, spec, list, box, items, same_heads);

    int64_t end = box->width - job->margin; /* of the packets */
    if (spec.flags & KILN_IMPL_BORDERED) {
        const int64_t left = (job->with.border.left - job->x) * list->per_pixel;
        job->margin = (uint32_t)kiln_impl_min(kiln_impl_max(left + items - 1, 0), box->width);
        end = kiln_impl_min(left + job->with.border.cols * list->per_pixel - (items - 1), box->width);
    }
    const int64_t head =
        same_heads ? kiln_impl_head(job, spec.destinations, job->dst[0].data) : job->margin + job->align_mask;

    const int64_t whole = kiln_impl_max(end - head, 0) / items;
    const int64_t packets = kiln_impl_is_striped(spec) && whole < 4 ? 0 : whole; /* too few lanes to deal among */
    job->packets = (uint32_t)packets;
    job->edge_items = (uint32_t)(box->width - packets * items);
    kiln_impl_plan_runs(job, spec, box->rows, items);
}

/* Points the planes of the views that are walked at the job's x, y and image. */
KILN_IMPL_HOST void kiln_impl_aim(const kiln_impl_map_job *job, const kiln_impl_views *list)
{
    for (int i = 0; i < list->count; i++) {
        const kiln_impl_view *view = &list->views[i];
        const kiln_impl_plane plane = {(char *)view->mat->data, view->mat->step, list->regions[i].stride};
        *view->plane = plane;
        if (kiln_impl_is_walked(view->code))
            view->plane->data = (char *)kiln_mat_at(view->mat, job->x, job->y) + (size_t)job->image * plane.stride;
    }
}

/* Launches the part of the call that starts at the job's x and image, and has the box's size. */
KILN_IMPL_HOST int kiln_impl_launch_box(kiln_impl_launch *launch, kiln_impl_spec spec, const kiln_impl_views *list,
                                        const kiln_impl_box *box)
{
    kiln_impl_map_job *job = (kiln_impl_map_job *)launch->job;
    const int items = kiln_impl_packet_items(spec);
    job->y = 0;
    kiln_impl_aim(job, list);
    kiln_impl_plan_rows(job, spec, list, box, items);
    const bool shares = spec.flags & KILN_IMPL_MASKED || job->staged;
    launch->shared_bytes = shares ? KILN_IMPL_MAP_THREADS * kiln_impl_slots_before(spec, items, KILN_IMPL_OPERANDS) : 0;
    const int64_t sheaf_threads = (int64_t)job->runs.value * KILN_IMPL_WARP_SIZE;
    const int64_t most_rows =
        kiln_impl_max(kiln_impl_min(KILN_IMPL_SLICE * job->sheaf_rows / sheaf_threads, KILN_IMPL_SLICE), 1);
    for (;;) {
        job->rows = (uint32_t)kiln_impl_min(box->rows - job->y, most_rows);
        launch->blocks = (uint32_t)kiln_impl_divide_up(kiln_impl_divide_up(job->rows, job->sheaf_rows) * sheaf_threads,
                                                       KILN_IMPL_MAP_THREADS);
        launch->images = (uint32_t)box->images;
        const int error = kiln_impl_enqueue(launch);
        job->y += job->rows;
        if (error || job->y == box->rows)
            return error;
        kiln_impl_aim(job, list);
    }
}

/* Notes the call's channels in the job, and gives its size in pixels. Dense views count as one long row, if they may.
 */
KILN_IMPL_HOST kiln_impl_box kiln_impl_size_up(kiln_impl_map_job *job, const kiln_impl_views *list,
                                               const kiln_mat *mask, bool may_join)
{
    job->per_pixel = kiln_impl_divisor_of(list->per_pixel);
    if (mask)
        job->mask_span = kiln_impl_divisor_of(list->per_pixel / mask->channels);
    bool dense = may_join;
    for (int i = 0; i < list->count; i++)
        dense =
            dense && (list->regions[i].step == list->regions[i].row_bytes || !kiln_impl_is_walked(list->views[i].code));
    const kiln_impl_box whole = {list->first->cols * (dense ? list->first->rows : 1), dense ? 1 : list->first->rows,
                                 list->images};
    return whole;
}

/* The most pixels of a row that one launch takes. */
KILN_IMPL_HOST int64_t kiln_impl_most_cols(const kiln_impl_views *list)
{
    return KILN_IMPL_SLICE / KILN_MAX_CHANNELS * (KILN_MAX_CHANNELS / list->per_pixel);
}

/* Checks a call, and puts its scalars and numbers in the job. */
KILN_IMPL_HOST kiln_status kiln_impl_check_map(kiln_impl_views *list, kiln_impl_map_job *job, kiln_impl_spec spec,
                                               const kiln_impl_call *call, kiln_impl_prepare_fn *prepare,
                                               kiln_impl_scalar_fn *convert)
{
    kiln_impl_list_views(list, job, spec, call);
    const kiln_status status = kiln_impl_check_views(list, spec.flags);
    job->true_bytes = call->dst[0]->type == KILN_BOOL ? 0x01010101U : UINT32_MAX;
    return status || !prepare ? status : prepare(job, spec, call, convert);
}

/* Enqueues a call that has passed and isn't empty, with at most `slice` pixels of a row in each launch. */
KILN_IMPL_HOST kiln_status kiln_impl_launch_checked_map(kiln_impl_kernel *kernel, kiln_impl_map_job *job,
                                                        kiln_impl_spec spec, const kiln_impl_call *call,
                                                        const kiln_impl_views *list, int64_t slice)
{
    enum { most_images = 65535 }; /* CUDA's limit on a grid's height */
    const bool may_join = !(spec.flags & (KILN_IMPL_PLACED | KILN_IMPL_BORDERED));
    const kiln_impl_box whole = kiln_impl_size_up(job, list, call->mask, may_join);
    const int64_t cols = whole.width, rows = whole.rows, most_cols = kiln_impl_min(kiln_impl_most_cols(list), slice);
    kiln_impl_launch launch = {kernel, job, 0, 0, KILN_IMPL_MAP_THREADS, 0, call->stream, list->regions, list->count};
    int error = 0;
    for (job->image = 0; job->image < list->images && !error; job->image += most_images) {
        for (job->x = 0; job->x < cols && !error; job->x += most_cols) {
            const kiln_impl_box box = {kiln_impl_min(cols - job->x, most_cols) * list->per_pixel, rows,
                                       kiln_impl_min(list->images - job->image, most_images)};
            error = kiln_impl_launch_box(&launch, spec, list, &box);
        }
    }
    return kiln_impl_from_cuda(error);
}

/* Checks a call and enqueues its kernel. The job is zeroed by the caller, and may be the first member of a larger
 * kernel argument that holds a function's parameters. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_map_job(kiln_impl_kernel *kernel, kiln_impl_map_job *job,
                                                           kiln_impl_spec spec, const kiln_impl_call *call,
                                                           kiln_impl_prepare_fn *prepare, kiln_impl_scalar_fn *convert)
{
    kiln_impl_views list;
    const kiln_status status = kiln_impl_check_map(&list, job, spec, call, prepare, convert);
    if (status || kiln_impl_is_empty(list.first))
        return status;
    return kiln_impl_launch_checked_map(kernel, job, spec, call, &list, INT64_MAX);
}

/* The same for a function with no parameters. */
KILN_IMPL_HOST kiln_status kiln_impl_launch_map(kiln_impl_kernel *kernel, kiln_impl_spec spec,
                                                const kiln_impl_call *call, kiln_impl_prepare_fn *prepare,
                                                kiln_impl_scalar_fn *convert)
{
    kiln_impl_map_job job;
    memset(&job, 0, sizeof job);
    return kiln_impl_launch_map_job(kernel, &job, spec, call, prepare, convert);
}

#endif
