/* The argument checker. A launcher passes each of its views to kiln_impl_check(), states its own conditions with
 * kiln_impl_refuse_if(), and ends with kiln_impl_check_overlaps(). The first refusal stays in the call's status. */
#ifndef KILN_IMPL_CORE_CHECK_H
#define KILN_IMPL_CORE_CHECK_H

#include "../backend/reach.h"
#include "call.h"

enum { KILN_IMPL_WORKSPACE_ALIGNMENT = 16 };

KILN_IMPL_HOST void kiln_impl_refuse_if(kiln_impl_call *call, bool wrong, kiln_argument argument, kiln_cause cause)
{
    if (wrong && !call->status)
        call->status = kiln_impl_refusal((int)argument, cause);
}

/* Lists a view's bytes among those that the call's kernels may touch. */
KILN_IMPL_HOST void kiln_impl_add_region(kiln_impl_call *call, const kiln_impl_view *view)
{
    const kiln_batch batch = kiln_batch_of(view->mat, view->images, view->stride);
    const bool writable = kiln_impl_is_destination((int)view->argument) || view->argument == KILN_ARG_WORKSPACE;
    kiln_impl_refuse_if(call, call->checked == KILN_IMPL_MAX_REGIONS, view->argument, KILN_TOO_LARGE);
    if (call->status || !kiln_impl_has_elements(view))
        return;
    call->regions[call->checked] = kiln_impl_region_of(&batch, writable);
    call->arguments[call->checked] = view->argument;
    call->in_place[call->checked++] = view->in_place;
}

/* Checks a view of any memory and any size. */
KILN_IMPL_HOST void kiln_impl_check_anywhere(kiln_impl_call *call, const kiln_impl_view *view, kiln_type type)
{
    const kiln_batch batch = kiln_batch_of(view->mat, view->images, view->stride);
    kiln_impl_refuse_if(call, true, view->argument,
                        kiln_impl_check_layout(&batch, type, kiln_impl_is_destination((int)view->argument)));
    kiln_impl_add_region(call, view);
}

/* The same for a view that a kernel will get. If CUDA can't tell where it is, the launch is left to report why. */
KILN_IMPL_SHARED_HOST void kiln_impl_check(kiln_impl_call *call, const kiln_impl_view *view, kiln_type type)
{
    kiln_impl_check_anywhere(call, view, type);
#ifndef KILN_NO_POINTER_CHECK
    if (call->status || !kiln_impl_has_elements(view))
        return;
    const kiln_impl_region *region = &call->regions[call->checked - 1];
    const uintptr_t last = region->start + kiln_impl_extent(region) - 1;
    kiln_impl_refuse_if(call, kiln_impl_find_reach(region->start, last) == KILN_IMPL_OUT_OF_REACH, view->argument,
                        KILN_UNREACHABLE);
#endif
}

/* Compares a checked view's size with what it must be. */
KILN_IMPL_HOST void kiln_impl_check_size(kiln_impl_call *call, const kiln_impl_view *view, int64_t images, int64_t rows,
                                         int64_t cols, int channels)
{
    kiln_impl_refuse_if(call, view->images != images || view->mat.rows != rows || view->mat.cols != cols,
                        view->argument, KILN_SIZE_MISMATCH);
    kiln_impl_refuse_if(call, view->mat.channels != channels, view->argument, KILN_CHANNEL_MISMATCH);
}

/* Checks one matrix of a known size. Where that has no elements, any view without elements will do. */
KILN_IMPL_HOST void kiln_impl_check_matrix(kiln_impl_call *call, const kiln_impl_view *view, kiln_type type,
                                           int64_t rows, int64_t cols, int channels)
{
    const bool empty = (rows == 0 || cols == 0) && kiln_impl_is_empty(&view->mat);
    kiln_impl_check(call, view, type);
    kiln_impl_check_size(call, view, 1, empty ? view->mat.rows : rows, empty ? view->mat.cols : cols, channels);
}

KILN_IMPL_HOST void kiln_impl_check_workspace(kiln_impl_call *call, size_t needed)
{
    const kiln_workspace *given = &call->workspace;
    const kiln_mat bytes = kiln_mat_wrap(given->data, 1, (int64_t)given->size, 1, KILN_UCHAR, 0);
    const kiln_impl_view view = kiln_impl_view_of(kiln_batch_of(bytes, 1, 0), KILN_ARG_WORKSPACE);
    if (needed == 0)
        return;
    kiln_impl_refuse_if(call, given->size < needed, KILN_ARG_WORKSPACE, KILN_TOO_SMALL);
    kiln_impl_refuse_if(call, (uintptr_t)given->data % KILN_IMPL_WORKSPACE_ALIGNMENT != 0, KILN_ARG_WORKSPACE,
                        KILN_MISALIGNED);
    kiln_impl_refuse_if(call, given->size > KILN_IMPL_MAX_BYTES, KILN_ARG_WORKSPACE, KILN_TOO_LARGE);
    kiln_impl_check(call, &view, KILN_UCHAR);
}

/* On more than four channels, a scalar's values must be equal. */
KILN_IMPL_HOST void kiln_impl_check_scalar(kiln_impl_call *call, const kiln_scalar *scalar, int channels)
{
    uint64_t bits[4]; /* so that NaN equals itself, and 0.0 differs from -0.0 */
    memcpy(bits, scalar->v, sizeof bits);
    const bool uniform = bits[0] == bits[1] && bits[0] == bits[2] && bits[0] == bits[3];
    kiln_impl_refuse_if(call, channels > 4 && !uniform, KILN_ARG_SCALAR, KILN_NOT_UNIFORM);
}

/* Nothing may share a byte with what is written, unless it is exactly in place. The status names the workspace if that
 * is one of the two, and otherwise the view that is read, or the later destination. Returns the call's status. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_check_overlaps(kiln_impl_call *call)
{
    for (int w = 0; w < call->checked && !call->status; w++) {
        const kiln_impl_region *written = &call->regions[w];
        const bool workspace = call->arguments[w] == KILN_ARG_WORKSPACE;
        for (int i = 0; written->writable && i < call->checked; i++) {
            const bool in_place = call->in_place[i] && !workspace && kiln_impl_same_bytes(written, &call->regions[i]);
            kiln_impl_refuse_if(call, i != w && !in_place && kiln_impl_overlap(written, &call->regions[i]),
                                call->arguments[workspace ? w : i], KILN_OVERLAP);
        }
    }
    return call->status;
}

#endif
