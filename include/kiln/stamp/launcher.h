/* Writes a launcher, and its _workspace_size, from a form. */
#ifndef KILN_IMPL_STAMP_LAUNCHER_H
#define KILN_IMPL_STAMP_LAUNCHER_H

#include "../core/call.h"
#include "forms.h"
#include "macros.h"

/* clang-format off */
/* What an image is without batches, and with them. */
#define KILN_IMPL_IMAGE_0 kiln_mat
#define KILN_IMPL_IMAGE_1 kiln_batch
#define KILN_IMPL_AS_BATCH_0(view) kiln_batch_of(view, 1, 0)
#define KILN_IMPL_AS_BATCH_1(view) view

/* The roles of a view: X(its parameter, how it joins the call, whether it lets the form take batches). SRC, DST, MASK
 * and PLANES become batches in a batched launcher. IN and OUT are always one matrix. KEY is an IN whose type, and not
 * the first source's, picks among an operation's launchers. XY is an OUT of two channels. */
#define KILN_IMPL_ROLE_SRC(X, batched, name) \
    X(KILN_IMPL_IMAGE_##batched name, kiln_impl_add_source(&call, KILN_IMPL_AS_BATCH_##batched(name)), true)
#define KILN_IMPL_ROLE_DST(X, batched, name) \
    X(KILN_IMPL_IMAGE_##batched name, kiln_impl_add_destination(&call, KILN_IMPL_AS_BATCH_##batched(name)), true)
#define KILN_IMPL_ROLE_MASK(X, batched, name) \
    X(KILN_IMPL_IMAGE_##batched name, kiln_impl_add_mask(&call, KILN_IMPL_AS_BATCH_##batched(name)), 0)
#define KILN_IMPL_ROLE_PLANES(X, batched, name) X(const KILN_IMPL_IMAGE_##batched *name, (void)name, true)
#define KILN_IMPL_ROLE_IN(X, batched, name)  X(kiln_mat name, kiln_impl_add_source(&call, kiln_batch_of(name, 1, 0)), 0)
#define KILN_IMPL_ROLE_OUT(X, batched, name) \
    X(kiln_mat name, kiln_impl_add_destination(&call, kiln_batch_of(name, 1, 0)), 0)
#define KILN_IMPL_ROLE_KEY(X, batched, name) \
    X(kiln_mat name, call.key = call.sources; kiln_impl_add_source(&call, kiln_batch_of(name, 1, 0)), 0)
#define KILN_IMPL_ROLE_XY KILN_IMPL_ROLE_OUT

/* A TRANSFORM is a value, and for a batch a matrix with a row for each image. A TENSOR is always a batch, and its type
 * picks the launcher. */
#define KILN_IMPL_ROLE_TRANSFORM(X, batched, name) \
    KILN_IMPL_UNLESS_##batched(X(kiln_transform name, (void)name, 0)) KILN_IMPL_WHEN_##batched(KILN_IMPL_ROLE_IN(X, 0, name))
#define KILN_IMPL_ROLE_TENSOR(X, batched, name) X(kiln_batch name, call.key = -1; kiln_impl_add_destination(&call, name), 0)

/* SETS and LISTS are a source and a destination that are always batches. */
#define KILN_IMPL_ROLE_SETS(X, batched, name)  X(kiln_batch name, kiln_impl_add_source(&call, name), 0)
#define KILN_IMPL_ROLE_LISTS(X, batched, name) X(kiln_batch name, kiln_impl_add_destination(&call, name), 0)

/* A form's parameters, with commas between them. */
#define KILN_IMPL_PARAMETERS(form, batched) \
    KILN_IMPL_REST(~ form(KILN_IMPL_VIEW_PARAMETER_##batched, KILN_IMPL_PARAMETER, KILN_IMPL_WORKSPACE_PARAMETER))
#define KILN_IMPL_VIEW_PARAMETER_0(role, name) , KILN_IMPL_ROLE_##role(KILN_IMPL_FIRST, 0, name)
#define KILN_IMPL_VIEW_PARAMETER_1(role, name) , KILN_IMPL_ROLE_##role(KILN_IMPL_FIRST, 1, name)
#define KILN_IMPL_PARAMETER(type, name) , type name
#define KILN_IMPL_WORKSPACE_PARAMETER(form) , kiln_workspace workspace

/* The same as arguments. */
#define KILN_IMPL_NAMES(form) KILN_IMPL_REST(~ form(KILN_IMPL_NAME, KILN_IMPL_NAME, KILN_IMPL_WORKSPACE_NAME))
#define KILN_IMPL_NAME(kind, name) , name
#define KILN_IMPL_WORKSPACE_NAME(form) , workspace

/* Statements that declare `call`, and put a form's views and workspace in it. */
#define KILN_IMPL_GATHER(form, batched, stream) \
    kiln_impl_call call;                        \
    kiln_impl_begin_call(&call, stream);        \
    form(KILN_IMPL_GATHER_VIEW_##batched, KILN_IMPL_NOTHING, KILN_IMPL_GATHER_WORKSPACE)
#define KILN_IMPL_GATHER_VIEW_0(role, name) KILN_IMPL_ROLE_##role(KILN_IMPL_SECOND, 0, name);
#define KILN_IMPL_GATHER_VIEW_1(role, name) KILN_IMPL_ROLE_##role(KILN_IMPL_SECOND, 1, name);
#define KILN_IMPL_GATHER_WORKSPACE(form) call.workspace = workspace;

/* Questions about a form. The first is a constant expression. */
#define KILN_IMPL_TAKES_BATCHES(form) (false form(KILN_IMPL_OR_BATCHES, KILN_IMPL_NOTHING, KILN_IMPL_NOTHING))
#define KILN_IMPL_OR_BATCHES(role, name) || KILN_IMPL_ROLE_##role(KILN_IMPL_THIRD, 0, name)
#define KILN_IMPL_IF_MASKED(form, yes, no) \
    KILN_IMPL_IF(form(KILN_IMPL_FIND_MASK, KILN_IMPL_NOTHING, KILN_IMPL_NOTHING), yes, no)
#define KILN_IMPL_FIND_MASK(role, name) KILN_IMPL_MASK_IS_##role
#define KILN_IMPL_MASK_IS_MASK KILN_IMPL_FOUND()
#define KILN_IMPL_IF_SIZED(form, yes) \
    KILN_IMPL_IF(form(KILN_IMPL_NOTHING, KILN_IMPL_NOTHING, KILN_IMPL_FOUND), yes, KILN_IMPL_NOTHING)
#define KILN_IMPL_SIZE_FORM(form) form(KILN_IMPL_NOTHING, KILN_IMPL_NOTHING, KILN_IMPL_ALL)

/* A `stamp` is the four arguments of these, in parentheses. */
#define KILN_IMPL_HEAD(linkage, launcher, form, batched) \
    linkage kiln_status launcher(KILN_IMPL_PARAMETERS(form, batched), kiln_stream stream)
#define KILN_IMPL_SIZE_HEAD(linkage, launcher, form, batched) \
    linkage size_t launcher##_workspace_size(KILN_IMPL_PARAMETERS(KILN_IMPL_SIZE_FORM(form), batched))
#define KILN_IMPL_PROLOGUE(linkage, launcher, form, batched)                  \
    form(KILN_IMPL_USE, KILN_IMPL_USE, KILN_IMPL_USE_WORKSPACE) (void)stream; \
    KILN_IMPL_FOR_HOST(KILN_IMPL_GATHER(form, batched, stream))
#define KILN_IMPL_SIZE_PROLOGUE(linkage, launcher, form, batched)              \
    KILN_IMPL_SIZE_FORM(form)(KILN_IMPL_USE, KILN_IMPL_USE, KILN_IMPL_NOTHING) \
    KILN_IMPL_FOR_HOST(KILN_IMPL_GATHER(KILN_IMPL_SIZE_FORM(form), batched, NULL))
#define KILN_IMPL_USE(kind, name) (void)name;
#define KILN_IMPL_USE_WORKSPACE(form) (void)workspace;

/* A binder ends in these. Their statements have `call`, and the form's other arguments by name. */
#define KILN_IMPL_LAUNCHER(stamp, ...) \
    KILN_IMPL_HEAD stamp { KILN_IMPL_PROLOGUE stamp KILN_IMPL_HOST_BODY(__VA_ARGS__;) }
#define KILN_IMPL_SIZER(stamp, ...) \
    KILN_IMPL_SIZE_HEAD stamp { KILN_IMPL_SIZE_PROLOGUE stamp KILN_IMPL_HOST_BODY(__VA_ARGS__;) }
/* clang-format on */

#endif
