/* The element-wise engine's host side: turns a checked call into jobs, and launches them. */
#ifndef KILN_IMPL_ENGINE_MAP_LAUNCH_H
#define KILN_IMPL_ENGINE_MAP_LAUNCH_H

#include "map_check.h"
#include "map_masked.h"

/* The most items of a row, and the most threads, in one launch. It keeps the kernel's indices within 31 bits; larger
 * calls take several launches. Tests lower it. */
#ifndef KILN_IMPL_SLICE
#define KILN_IMPL_SLICE ((int64_t)1 << 30)
#endif

/* Turns one channel of the call's scalar into an element for each constant source, or refuses it. */
typedef kiln_cause kiln_impl_scalar_fn(double value, kiln_type type, uint64_t *constants);

/* Writes the patterns of the constant sources. */
KILN_IMPL_HOST kiln_cause kiln_impl_plan_constants(kiln_impl_map_job *job, kiln_impl_shape shape, int items,
                                                   const kiln_impl_call *call, kiln_impl_scalar_fn *convert)
{
    const kiln_mat *key = kiln_impl_key(call, 0);
    const int period = key->channels <= 4 ? key->channels : 1;
    uint64_t constants[4][KILN_IMPL_OPERANDS] = {{0}};
    kiln_cause cause = kiln_impl_check_scalar(call->scalar, key->channels);
    for (int channel = 0; channel < period && !cause; channel++)
        cause = convert(call->scalar->v[channel], key->type, constants[channel]);

    job->period = kiln_impl_divisor_of(period);
    for (int i = 0, next = 0; i < KILN_IMPL_OPERANDS; i++) {
        const uint32_t code = kiln_impl_code(shape.sources, i);
        if (!(code & KILN_IMPL_IS_CONSTANT))
            continue;
        const int size = kiln_impl_element_size(code);
        unsigned char *pattern = (unsigned char *)job->src[i].pattern;
        for (int channel = 0; channel < period; channel++)
            memcpy(pattern + (ptrdiff_t)channel * size, &constants[channel][next], (size_t)size);
        for (int byte = period * size; byte < (items + 3) * size; byte++)
            pattern[byte] = pattern[byte - period * size];
        next++;
    }
    return cause;
}

/* A box of items: all of a call, or one launch's part. */
typedef struct {
    int64_t width, rows, images;
} kiln_impl_box;

/* All that is added to a plane's address from one of the box's rows to another is a multiple of this. */
KILN_IMPL_HOST size_t kiln_impl_row_spacing(const kiln_impl_plane *plane, const kiln_impl_box *box)
{
    return (box->rows > 1 ? plane->step : 0) | (box->images > 1 ? plane->stride : 0);
}

/* Whether every packet of every source and of the mask is aligned, when each row has the same head. */
KILN_IMPL_HOST bool kiln_impl_in_phase(const kiln_impl_map_job *job, const kiln_impl_views *list,
                                       const kiln_impl_box *box, int items, uint32_t head)
{
    for (int i = 0; i < list->count; i++) {
        const kiln_impl_view *view = &list->views[i];
        if (list->regions[i].writable || (view->argument == KILN_ARG_MASK && job->mask_span.value > 1))
            continue;
        const int size = kiln_impl_item_size(view->code);
        const size_t first = (uintptr_t)view->plane->data + (size_t)head * (size_t)size;
        if ((first | kiln_impl_row_spacing(view->plane, box)) & (size_t)(kiln_impl_access_size(items * size) - 1))
            return false;
    }
    return true;
}

/* Cuts a row into packets, edge items and runs, in a way that holds for every row of the box. */
KILN_IMPL_HOST void kiln_impl_plan_rows(kiln_impl_map_job *job, kiln_impl_shape shape, const kiln_impl_views *list,
                                        const kiln_impl_box *box, int items)
{
    /* Warps always store whole sectors. Whole cache lines need a longer head, which pays on a long row, and where
     * partly written sectors aren't prefetched. */
    enum { LONG_ROW = 4096, SECTOR_PACKETS = 2, LINE_PACKETS = 8 };
    const bool by_lines = shape.flags & KILN_IMPL_MASKED && !kiln_impl_prefetches(shape, items);
    const int short_row = by_lines ? LINE_PACKETS : SECTOR_PACKETS;
    const int align = items * (box->width >= (int64_t)LONG_ROW * items ? (int)KILN_IMPL_WARP : short_row);
    const int align_bytes = align * kiln_impl_item_size(kiln_impl_code(shape.destinations, 0));
    const bool same_heads = kiln_impl_row_spacing(&job->dst[0], box) % (size_t)align_bytes == 0;
    job->align_mask = (uint32_t)align - 1;
    job->margin = 0;
    if (!same_heads || !kiln_impl_in_phase(job, list, box, items, kiln_impl_head(job, shape, job->dst[0].data)))
        job->margin = (uint32_t)items - 1;
    const int64_t head = same_heads ? kiln_impl_head(job, shape, job->dst[0].data) : job->margin + job->align_mask;

    const int64_t packets = kiln_impl_greatest(box->width - head - job->margin, 0) / items;
    const int64_t edge_items = box->width - packets * items;
    const int64_t packet_lanes = kiln_impl_divide_up(packets, kiln_impl_depth(shape, items));
    const int64_t edge_lanes = kiln_impl_divide_up(edge_items, KILN_IMPL_EDGE_ITEMS);
    job->lane_bits = kiln_impl_log2_up(kiln_impl_least(kiln_impl_greatest(packet_lanes, edge_lanes), KILN_IMPL_WARP));
    const int64_t lanes = (int64_t)1 << job->lane_bits;
    job->packets = (uint32_t)packets;
    job->edge_items = (uint32_t)edge_items;
    job->packet_runs = (uint32_t)kiln_impl_divide_up(packet_lanes, lanes);
    job->runs = kiln_impl_divisor_of(job->packet_runs + kiln_impl_divide_up(edge_lanes, lanes));
}

/* Points the job's planes at its x, y and image. */
KILN_IMPL_HOST void kiln_impl_aim(kiln_impl_map_job *job, const kiln_impl_views *list)
{
    for (int i = 0; i < list->count; i++) {
        const kiln_impl_view *view = &list->views[i];
        view->plane->data = (char *)view->mat->data;
        view->plane->step = view->mat->step;
        view->plane->stride = view->stride;
        if ((job->x | job->y | job->image) == 0)
            continue;
        const size_t pixel = (size_t)(job->x / kiln_impl_items_per_pixel(&list->views[0]));
        view->plane->data += (size_t)job->image * view->stride + (size_t)job->y * view->mat->step +
                             pixel * kiln_impl_pixel_bytes(view->mat);
    }
}

/* Launches the part of the call that starts at the job's x and image, and has the box's size. */
KILN_IMPL_HOST int kiln_impl_launch_box(kiln_impl_launch *launch, kiln_impl_shape shape, const kiln_impl_views *list,
                                        const kiln_impl_box *box, int items)
{
    kiln_impl_map_job *job = (kiln_impl_map_job *)launch->job;
    job->y = 0;
    kiln_impl_aim(job, list);
    kiln_impl_plan_rows(job, shape, list, box, items);
    const int64_t row_threads = (int64_t)job->runs.value << job->lane_bits;
    const int64_t most_rows = kiln_impl_greatest(KILN_IMPL_SLICE / row_threads, 1);
    for (;;) {
        job->rows = (uint32_t)kiln_impl_least(box->rows - job->y, most_rows);
        launch->blocks = (uint32_t)kiln_impl_divide_up(job->rows * row_threads, KILN_IMPL_MAP_THREADS);
        launch->images = (uint32_t)box->images;
        const int error = kiln_impl_enqueue(launch);
        job->y += job->rows;
        if (error || job->y == box->rows)
            return error;
        kiln_impl_aim(job, list);
    }
}

/* The call's size in items. Dense views count as one long row. */
KILN_IMPL_HOST kiln_impl_box kiln_impl_whole_box(kiln_impl_shape shape, const kiln_impl_views *list, size_t images)
{
    const kiln_mat *first = list->views[0].mat;
    kiln_impl_box box = {first->cols * kiln_impl_items_per_pixel(&list->views[0]), first->rows, (int64_t)images};
    bool dense = !(shape.flags & KILN_IMPL_PLACED);
    for (int i = 0; i < list->count; i++)
        dense = dense && list->regions[i].step == list->regions[i].row_bytes;
    if (dense) {
        box.width *= box.rows;
        box.rows = 1;
    }
    return box;
}

/* Checks a call and enqueues its kernel. The job is zeroed by the caller, and may be the first member of a larger
 * kernel argument that holds a function's parameters. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_map_job(kiln_impl_kernel *kernel, kiln_impl_map_job *job,
                                                           kiln_impl_shape shape, const kiln_impl_call *call,
                                                           const kiln_impl_batch *batch, kiln_impl_scalar_fn *convert)
{
    enum { MOST_IMAGES = 65535 }; /* CUDA's limit on a grid's height */
    const int items = kiln_impl_packet_items(shape);
    kiln_impl_views list;
    kiln_impl_list_views(&list, job, shape, call, batch);
    kiln_status status = kiln_impl_check_views(&list, batch->images);
    if (!status && call->scalar)
        status = kiln_impl_refusal(KILN_ARG_SCALAR, kiln_impl_plan_constants(job, shape, items, call, convert));
    if (status || kiln_impl_is_empty(call->dst[0]))
        return status;

    const int per_pixel = kiln_impl_items_per_pixel(&list.views[0]);
    kiln_impl_launch launch = {kernel, job, 0, 0, KILN_IMPL_MAP_THREADS, 0, call->stream, list.regions, list.count};
    if (call->mask) {
        job->mask_span = kiln_impl_divisor_of(per_pixel / call->mask->channels);
        launch.shared_bytes = kiln_impl_staging_bytes(shape, items);
    }
    const kiln_impl_box whole = kiln_impl_whole_box(shape, &list, batch->images);
    const int64_t most_items = KILN_IMPL_SLICE / KILN_MAX_CHANNELS * per_pixel * (KILN_MAX_CHANNELS / per_pixel);
    int error = 0;
    for (job->image = 0; job->image < whole.images && !error; job->image += MOST_IMAGES) {
        for (job->x = 0; job->x < whole.width && !error; job->x += most_items) {
            const kiln_impl_box box = {kiln_impl_least(whole.width - job->x, most_items), whole.rows,
                                       kiln_impl_least(whole.images - job->image, MOST_IMAGES)};
            error = kiln_impl_launch_box(&launch, shape, &list, &box, items);
        }
    }
    return kiln_impl_from_cuda(error);
}

/* The same for one image and no parameters. */
KILN_IMPL_HOST kiln_status kiln_impl_launch_map(kiln_impl_kernel *kernel, kiln_impl_shape shape,
                                                const kiln_impl_call *call, kiln_impl_scalar_fn *convert)
{
    static const kiln_impl_batch single = {1, {0}, {0}, 0};
    kiln_impl_map_job job;
    memset(&job, 0, sizeof job);
    return kiln_impl_launch_map_job(kernel, &job, shape, call, &single, convert);
}

#endif
