/* Checks an element-wise call against its stamp's shape. */
#ifndef KILN_IMPL_ENGINE_MAP_CHECK_H
#define KILN_IMPL_ENGINE_MAP_CHECK_H

#include "../core/check.h"
#include "map_job.h"

enum { KILN_IMPL_MAX_VIEWS = 2 * KILN_IMPL_OPERANDS + 1 };

/* A call's views are its first image. The strides, in bytes, lead to the next. */
typedef struct {
    size_t images, src[KILN_IMPL_OPERANDS], dst[KILN_IMPL_OPERANDS], mask;
} kiln_impl_batch;

typedef struct {
    const kiln_mat *mat;
    kiln_impl_plane *plane; /* its entry in the job */
    int argument;
    uint32_t code;
    size_t stride;
} kiln_impl_view;

/* The views of a call in the order of its arguments, so the first sets the size and a mask comes last. */
typedef struct {
    int count;
    kiln_impl_view views[KILN_IMPL_MAX_VIEWS];
    kiln_impl_region regions[KILN_IMPL_MAX_VIEWS];
} kiln_impl_views;

KILN_IMPL_HOST void kiln_impl_list_views(kiln_impl_views *list, kiln_impl_map_job *job, kiln_impl_shape shape,
                                         const kiln_impl_call *call, const kiln_impl_batch *batch)
{
    list->count = 0;
    for (int i = 0; i < KILN_IMPL_OPERANDS; i++) {
        if (!call->src[i])
            continue;
        const kiln_impl_view view = {call->src[i], &job->src[i].plane, KILN_ARG_SRC + i,
                                     kiln_impl_code(shape.sources, i), batch->src[i]};
        list->views[list->count++] = view;
    }
    for (int i = 0; i < KILN_IMPL_OPERANDS && call->dst[i]; i++) {
        const kiln_impl_view view = {call->dst[i], &job->dst[i], KILN_ARG_DST + i,
                                     kiln_impl_code(shape.destinations, i), batch->dst[i]};
        list->views[list->count++] = view;
    }
    if (call->mask) {
        const kiln_impl_view view = {call->mask, &job->mask, KILN_ARG_MASK, KILN_IMPL_ELEMENTS(KILN_UCHAR),
                                     batch->mask};
        list->views[list->count++] = view;
    }
}

/* Items that make up one pixel of a view. */
KILN_IMPL_HOST int kiln_impl_items_per_pixel(const kiln_impl_view *view)
{
    return kiln_impl_fixed_channels(view->code) ? 1 : view->mat->channels;
}

KILN_IMPL_HOST kiln_cause kiln_impl_check_operand(const kiln_impl_view *view, const kiln_impl_view *first,
                                                  size_t images, kiln_impl_region *region)
{
    const kiln_mat *m = view->mat;
    const kiln_cause cause = kiln_impl_check_view(m, kiln_impl_type_of(view->code), region);
    if (cause)
        return cause;
    if (m->rows != first->mat->rows || m->cols != first->mat->cols)
        return KILN_SIZE_MISMATCH;
    const int fixed = kiln_impl_fixed_channels(view->code);
    const bool pixel_mask = view->argument == KILN_ARG_MASK && m->channels == 1;
    if (m->channels != (fixed ? fixed : kiln_impl_items_per_pixel(first)) && !pixel_mask)
        return KILN_CHANNEL_MISMATCH;
    region->writable = view->argument >= KILN_ARG_DST && view->argument <= KILN_ARG_DST4;
    if (images > 1 && !kiln_impl_is_empty(m))
        return kiln_impl_check_batch(region, m->type, images, view->stride);
    return KILN_NO_CAUSE;
}

/* A destination may be exactly a source or the mask. The status names the other view of an overlapping pair. */
KILN_IMPL_HOST kiln_status kiln_impl_check_overlaps(const kiln_impl_views *list)
{
    for (int d = 0; d < list->count; d++) {
        const kiln_impl_region *dst = &list->regions[d];
        for (int i = 0; dst->writable && i < list->count; i++) {
            const kiln_impl_region *other = &list->regions[i];
            if (i != d && kiln_impl_overlap(dst, other) && (other->writable || !kiln_impl_same_bytes(dst, other)))
                return kiln_impl_refusal(list->views[i].argument, KILN_OVERLAP);
        }
    }
    return KILN_OK;
}

KILN_IMPL_HOST kiln_status kiln_impl_check_views(kiln_impl_views *list, size_t images)
{
    for (int i = 0; i < list->count; i++) {
        const kiln_cause cause = kiln_impl_check_operand(&list->views[i], &list->views[0], images, &list->regions[i]);
        if (cause)
            return kiln_impl_refusal(list->views[i].argument, cause);
    }
    if (images == 0 || kiln_impl_is_empty(list->views[0].mat))
        return KILN_OK;
    return kiln_impl_check_overlaps(list);
}

#endif
