/* Checks an element-wise call against its stamp's shape. */
#ifndef KILN_IMPL_ENGINE_MAP_CHECK_H
#define KILN_IMPL_ENGINE_MAP_CHECK_H

#include "../../core/check.h"
#include "job.h"

enum { KILN_IMPL_MAX_VIEWS = 2 * KILN_IMPL_OPERANDS + 1 };

typedef struct {
    const kiln_mat *mat;
    kiln_impl_plane *plane; /* its entry in the job */
    int argument;
    uint32_t code;
} kiln_impl_view;

/* The views of a call in the order of its arguments, so a mask comes last. */
typedef struct {
    int count;
    const kiln_mat *first; /* of those that are walked; it sets the size */
    int per_pixel;         /* items */
    int64_t images;
    kiln_impl_view views[KILN_IMPL_MAX_VIEWS];
    kiln_impl_region regions[KILN_IMPL_MAX_VIEWS];
} kiln_impl_views;

KILN_IMPL_HOST void kiln_impl_list_view(kiln_impl_views *list, const kiln_mat *mat, kiln_impl_plane *plane,
                                        int argument, uint32_t code)
{
    const kiln_impl_view view = {mat, plane, argument, code};
    if (mat)
        list->views[list->count++] = view;
    if (!list->first && kiln_impl_is_walked(code))
        list->first = mat;
}

KILN_IMPL_HOST void kiln_impl_list_views(kiln_impl_views *list, kiln_impl_map_job *job, kiln_impl_spec spec,
                                         const kiln_impl_call *call)
{
    list->count = 0;
    list->first = NULL;
    for (int i = 0; i < KILN_IMPL_OPERANDS; i++)
        kiln_impl_list_view(list, call->src[i], &job->src[i].plane, KILN_ARG_SRC + i, kiln_impl_code(spec.sources, i));
    for (int i = 0; i < KILN_IMPL_OPERANDS; i++)
        kiln_impl_list_view(list, call->dst[i], &job->dst[i], KILN_ARG_DST + i, kiln_impl_code(spec.destinations, i));
    kiln_impl_list_view(list, call->mask, &job->mask, KILN_ARG_MASK, KILN_IMPL_ELEMENTS(KILN_UCHAR));
    list->per_pixel = kiln_impl_has_pixels(spec.sources | spec.destinations) ? 1 : list->first->channels;
    list->images = spec.flags & KILN_IMPL_BATCHED ? ((const kiln_batch *)list->first)->images : 1;
}

KILN_IMPL_HOST kiln_cause kiln_impl_check_operand(const kiln_impl_views *list, const kiln_impl_view *view,
                                                  uint32_t flags, kiln_impl_region *region)
{
    const kiln_mat *m = view->mat;
    const bool boolean = flags & KILN_IMPL_GIVES_TRUTH && view->argument == KILN_ARG_DST && m->type == KILN_BOOL;
    const kiln_cause cause = kiln_impl_check_view(m, boolean ? KILN_BOOL : kiln_impl_type_of(view->code),
                                                  kiln_impl_is_destination(view->argument), region);
    if (cause || !kiln_impl_is_walked(view->code))
        return cause;
    const int64_t images = flags & KILN_IMPL_BATCHED ? ((const kiln_batch *)m)->images : 1;
    if (images < 0)
        return KILN_BAD_SHAPE;
    if (m->rows != list->first->rows || m->cols != list->first->cols || images != list->images)
        return KILN_SIZE_MISMATCH;
    const int fixed = kiln_impl_fixed_channels(view->code);
    const bool pixel_mask = view->argument == KILN_ARG_MASK && m->channels == 1;
    if (m->channels != (fixed ? fixed : list->per_pixel) && !pixel_mask)
        return KILN_CHANNEL_MISMATCH;
    if (images <= 1 || kiln_impl_is_empty(m))
        return KILN_NO_CAUSE;
    const kiln_cause of_batch = kiln_impl_check_batch(region, m->type, (size_t)images, ((const kiln_batch *)m)->stride);
    return of_batch ? of_batch : kiln_impl_check_reach(region);
}

/* A destination may be exactly a source that is walked, or the mask. The status names the other view of an overlapping
 * pair. */
KILN_IMPL_HOST kiln_status kiln_impl_check_overlaps(const kiln_impl_views *list)
{
    for (int d = 0; d < list->count; d++) {
        const kiln_impl_region *dst = &list->regions[d];
        for (int i = 0; dst->writable && i < list->count; i++) {
            const kiln_impl_region *other = &list->regions[i];
            if (i == d || kiln_impl_is_empty(list->views[i].mat) || !kiln_impl_overlap(dst, other))
                continue;
            if (other->writable || !kiln_impl_is_walked(list->views[i].code) || !kiln_impl_same_bytes(dst, other))
                return kiln_impl_refusal(list->views[i].argument, KILN_OVERLAP);
        }
    }
    return KILN_OK;
}

KILN_IMPL_HOST kiln_status kiln_impl_check_views(kiln_impl_views *list, uint32_t flags)
{
    for (int i = 0; i < list->count; i++) {
        const kiln_cause cause = kiln_impl_check_operand(list, &list->views[i], flags, &list->regions[i]);
        if (cause)
            return kiln_impl_refusal(list->views[i].argument, cause);
    }
    if (list->images == 0 || kiln_impl_is_empty(list->first))
        return KILN_OK;
    return kiln_impl_check_overlaps(list);
}

#endif
