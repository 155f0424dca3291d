/* One call of a launcher: its views, the bytes that have passed the checks, and its status so far. */
#ifndef KILN_IMPL_CORE_CALL_H
#define KILN_IMPL_CORE_CALL_H

#include "region.h"

enum {
    KILN_IMPL_OPERANDS = 4,                            /* sources, or destinations */
    KILN_IMPL_MAX_REGIONS = 2 * KILN_IMPL_OPERANDS + 2 /* those, a mask and a workspace */
};

/* A matrix is a batch of one image. */
typedef struct {
    kiln_mat mat; /* the first image */
    int64_t images;
    size_t stride;          /* bytes between images */
    kiln_argument argument; /* its name in a status, which also tells whether it is written */
    bool in_place;          /* a destination may be exactly this source */
} kiln_impl_view;

typedef struct {
    kiln_impl_view src[KILN_IMPL_OPERANDS];
    kiln_impl_view dst[KILN_IMPL_OPERANDS];
    kiln_impl_view mask;
    int sources;
    int destinations;
    int key; /* the source whose type picks among an operation's launchers; -1 for the destination */
    kiln_workspace workspace;
    kiln_stream stream;
    kiln_status status; /* the first refusal or CUDA error, after which checks and launches do nothing */
    int checked;        /* views that have passed and have elements; the next three describe each */
    kiln_impl_region regions[KILN_IMPL_MAX_REGIONS];
    kiln_argument arguments[KILN_IMPL_MAX_REGIONS];
    bool in_place[KILN_IMPL_MAX_REGIONS];
} kiln_impl_call;

KILN_IMPL_HOST void kiln_impl_begin_call(kiln_impl_call *call, kiln_stream stream)
{
    memset(call, 0, offsetof(kiln_impl_call, regions));
    call->stream = stream;
}

KILN_IMPL_HOST kiln_impl_view kiln_impl_view_of(kiln_batch batch, int argument)
{
    const kiln_impl_view view = {batch.first, batch.images, batch.stride, (kiln_argument)argument, false};
    return view;
}

KILN_IMPL_HOST void kiln_impl_add_source(kiln_impl_call *call, kiln_batch batch)
{
    call->src[call->sources] = kiln_impl_view_of(batch, KILN_ARG_SRC + call->sources);
    call->sources++;
}

KILN_IMPL_HOST void kiln_impl_add_destination(kiln_impl_call *call, kiln_batch batch)
{
    call->dst[call->destinations] = kiln_impl_view_of(batch, KILN_ARG_DST + call->destinations);
    call->destinations++;
}

KILN_IMPL_HOST void kiln_impl_add_mask(kiln_impl_call *call, kiln_batch batch)
{
    call->mask = kiln_impl_view_of(batch, KILN_ARG_MASK);
}

KILN_IMPL_HOST const kiln_impl_view *kiln_impl_key_view(const kiln_impl_call *call)
{
    return call->sources && call->key >= 0 ? &call->src[call->key] : &call->dst[0];
}

KILN_IMPL_HOST bool kiln_impl_has_elements(const kiln_impl_view *view)
{
    return view->images > 0 && !kiln_impl_is_empty(&view->mat);
}

/* Whether an image's rows follow each other with no padding. */
KILN_IMPL_HOST bool kiln_impl_has_dense_rows(const kiln_impl_view *view)
{
    return view->mat.rows == 1 || view->mat.step == kiln_impl_row_bytes(&view->mat);
}

/* Whether the images do too. */
KILN_IMPL_HOST bool kiln_impl_is_dense(const kiln_impl_view *view)
{
    return kiln_impl_has_dense_rows(view) &&
           (view->images == 1 || view->stride == (size_t)view->mat.rows * kiln_impl_row_bytes(&view->mat));
}

#endif
