/* Checks a call whose views differ in shape and type, one view at a time. The first refusal stands. */
#ifndef KILN_IMPL_CORE_OPERANDS_H
#define KILN_IMPL_CORE_OPERANDS_H

#include "check.h"

enum { KILN_IMPL_MOST_VIEWS = 8, KILN_IMPL_WORKSPACE_ALIGNMENT = 16 };

/* Start from all zeros. */
typedef struct {
    kiln_status status;
    bool in_place; /* a destination may be exactly a source */
    int count;     /* of the views that have elements */
    kiln_impl_region regions[KILN_IMPL_MOST_VIEWS];
    kiln_argument arguments[KILN_IMPL_MOST_VIEWS];
} kiln_impl_operands;

#if KILN_IMPL_HOST_PASS
KILN_IMPL_HOST void kiln_impl_refuse_if(kiln_impl_operands *all, bool wrong, kiln_argument argument, kiln_cause cause)
{
    if (wrong && !all->status)
        all->status = kiln_impl_refusal((int)argument, cause);
}

KILN_IMPL_HOST void kiln_impl_admit_region(kiln_impl_operands *all, const kiln_impl_region *region,
                                           kiln_argument argument)
{
    for (int i = 0; i < all->count; i++) {
        const kiln_impl_region *other = &all->regions[i];
        const bool twins = all->in_place && region->writable != other->writable && kiln_impl_same_bytes(region, other);
        const bool clash = (region->writable || other->writable) && !twins && kiln_impl_overlap(region, other);
        const bool blame_new =
            argument == KILN_ARG_WORKSPACE || (other->writable && all->arguments[i] != KILN_ARG_WORKSPACE);
        kiln_impl_refuse_if(all, clash, blame_new ? argument : all->arguments[i], KILN_OVERLAP);
    }
    all->regions[all->count] = *region;
    all->arguments[all->count++] = argument;
}

/* A view of any shape. The argument tells whether it is a destination. */
KILN_IMPL_SHARED_HOST void kiln_impl_admit(kiln_impl_operands *all, const kiln_mat *m, kiln_argument argument,
                                           kiln_type type)
{
    kiln_impl_region region;
    kiln_impl_refuse_if(all, true, argument,
                        kiln_impl_check_view(m, type, kiln_impl_is_destination((int)argument), &region));
    if (!all->status && !kiln_impl_is_empty(m))
        kiln_impl_admit_region(all, &region, argument);
}

/* A view of this shape. Where that has no elements, any view without elements will do. */
KILN_IMPL_HOST void kiln_impl_admit_shaped(kiln_impl_operands *all, const kiln_mat *m, kiln_argument argument,
                                           kiln_type type, int64_t rows, int64_t cols, int channels)
{
    kiln_impl_admit(all, m, argument, type);
    const bool fits = rows == 0 || cols == 0 ? kiln_impl_is_empty(m) : m->rows == rows && m->cols == cols;
    kiln_impl_refuse_if(all, !fits, argument, KILN_SIZE_MISMATCH);
    kiln_impl_refuse_if(all, m->channels != channels, argument, KILN_CHANNEL_MISMATCH);
}

KILN_IMPL_HOST void kiln_impl_admit_table(kiln_impl_operands *all, const kiln_mat *m, kiln_argument argument,
                                          kiln_type type, int64_t rows, int64_t cols)
{
    kiln_impl_admit_shaped(all, m, argument, type, rows, cols, 1);
}

/* Rows to be measured against those of `first`. A set with no rows needn't say how long they would be. */
KILN_IMPL_HOST void kiln_impl_admit_vectors(kiln_impl_operands *all, const kiln_mat *m, const kiln_mat *first)
{
    kiln_impl_admit(all, m, KILN_ARG_SRC2, kiln_impl_read_as(first->type));
    if (m->rows == 0 || first->rows == 0)
        return;
    kiln_impl_refuse_if(all, m->cols != first->cols, KILN_ARG_SRC2, KILN_SIZE_MISMATCH);
    kiln_impl_refuse_if(all, m->channels != first->channels, KILN_ARG_SRC2, KILN_CHANNEL_MISMATCH);
}

KILN_IMPL_HOST void kiln_impl_admit_workspace(kiln_impl_operands *all, const kiln_workspace *workspace, size_t needed)
{
    const kiln_impl_region whole = {(uintptr_t)workspace->data, workspace->size, workspace->size, 1, 0, 1, true};
    if (needed == 0)
        return;
    kiln_impl_refuse_if(all, workspace->size < needed, KILN_ARG_WORKSPACE, KILN_TOO_SMALL);
    kiln_impl_refuse_if(all, !workspace->data, KILN_ARG_WORKSPACE, KILN_NULL_DATA);
    kiln_impl_refuse_if(all, whole.start % KILN_IMPL_WORKSPACE_ALIGNMENT != 0, KILN_ARG_WORKSPACE, KILN_MISALIGNED);
    kiln_impl_refuse_if(all, workspace->size > UINTPTR_MAX - whole.start, KILN_ARG_WORKSPACE, KILN_TOO_LARGE);
    if (!all->status)
        kiln_impl_refuse_if(all, true, KILN_ARG_WORKSPACE, kiln_impl_check_reach(&whole));
    if (!all->status)
        kiln_impl_admit_region(all, &whole, KILN_ARG_WORKSPACE);
}
#endif

#endif
