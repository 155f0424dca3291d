/* Puts a reduction's launcher behind reduce_op's one signature, by reading its form. */
#ifndef REDUCE_TABLE_H
#define REDUCE_TABLE_H

#include "reduce_ops.h"

/* clang-format off */
#define PLAIN_SRC(name)    const kiln_mat name = args->src[sources++];
#define PLAIN_IN           PLAIN_SRC
#define PLAIN_OUT(name)    const kiln_mat name = args->dst[results++];
#define PLAIN_XY           PLAIN_OUT
#define PLAIN_MASK(name)   const kiln_mat name = args->mask;
#define BATCHED_SRC(name) \
    const kiln_batch name = kiln_batch_of(args->src[sources], args->images, args->strides[sources]); sources++;
#define BATCHED_OUT        PLAIN_OUT
#define BATCHED_XY         PLAIN_OUT
#define BATCHED_MASK(name) const kiln_batch name = kiln_batch_of(args->mask, args->images, args->strides[2]);
#define TAKE_VIEW_0(role, name) PLAIN_##role(name)
#define TAKE_VIEW_1(role, name) BATCHED_##role(name)
#define TAKE_ARGUMENT(type, name) const type name = TAKE_##type;
#define TAKE_double args->numbers[numbers++]
#define TAKE_int (numbers++ ? args->height : args->width)
#define TAKE_WORKSPACE(form) const kiln_workspace workspace = args->workspace;

/* Defines run_<launcher>(args). */
#define RUNNER(op, launcher, batched) RUNNER_OF(KILN_IMPL_FORM_OF(_##op), launcher, batched)
#define RUNNER_OF(form, launcher, batched)                       \
    static kiln_status run_##launcher(const reduce_args *args)   \
    {                                                            \
        int sources = 0, results = 0, numbers = 0;               \
        form(TAKE_VIEW_##batched, TAKE_ARGUMENT, TAKE_WORKSPACE) \
        (void)&sources, (void)&results, (void)&numbers;          \
        return launcher(KILN_IMPL_NAMES(form), args->stream);    \
    }

/* Its _workspace_size, or null. */
#define SIZER(op, launcher) SIZER_OF(KILN_IMPL_FORM_OF(_##op), launcher)
#define SIZER_OF(form, launcher) \
    KILN_IMPL_IF(form(KILN_IMPL_NOTHING, KILN_IMPL_NOTHING, KILN_IMPL_FOUND), launcher##_workspace_size, NULL)
/* clang-format on */

#endif
