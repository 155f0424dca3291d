/* Macros that put a launcher behind op_entry's one signature. They read the operation's form, so a new signature needs
 * nothing here. */
#ifndef OP_TABLE_H
#define OP_TABLE_H

#include "ops.h"

/* How far a launcher's parameters have got through op_args. */
typedef struct {
    const op_args *args;
    int sources, destinations, scalars, numbers;
    bool has_order;
    kiln_batch planes[MOST_OPERANDS];
} argument_cursor;

/* These give the next view of their kind. Planes are destinations if they come after a source. */
KILN_IMPL_EXTERN kiln_batch next_source(argument_cursor *c);
KILN_IMPL_EXTERN kiln_batch next_destination(argument_cursor *c);
KILN_IMPL_EXTERN kiln_batch the_mask(const argument_cursor *c);
KILN_IMPL_EXTERN const kiln_mat *plane_views(const argument_cursor *c);
KILN_IMPL_EXTERN const kiln_batch *plane_batches(argument_cursor *c);

/* Copies any other argument, which its name or else its size identifies. */
KILN_IMPL_EXTERN void next_argument(argument_cursor *c, const char *name, void *value, size_t size);

/* clang-format off */
#define PLAIN_SRC(name)      const kiln_mat name = next_source(&c).first;
#define PLAIN_IN(name)       const kiln_mat name = next_source(&c).first;
#define PLAIN_DST(name)      const kiln_mat name = next_destination(&c).first;
#define PLAIN_MASK(name)     const kiln_mat name = the_mask(&c).first;
#define PLAIN_PLANES(name)   const kiln_mat *const name = plane_views(&c);
#define BATCHED_SRC(name)    const kiln_batch name = next_source(&c);
#define BATCHED_IN(name)     const kiln_mat name = next_source(&c).first;
#define BATCHED_DST(name)    const kiln_batch name = next_destination(&c);
#define BATCHED_MASK(name)   const kiln_batch name = the_mask(&c);
#define BATCHED_PLANES(name) const kiln_batch *const name = plane_batches(&c);
#define TAKE_VIEW_0(role, name) PLAIN_##role(name)
#define TAKE_VIEW_1(role, name) BATCHED_##role(name)
#define TAKE_ARGUMENT(type, name) type name; next_argument(&c, #name, &name, sizeof(type));

/* Defines name(launcher, args), for any launcher of the operation. */
#define CALLER(name, op, batched) CALLER_OF(name, KILN_IMPL_FORM_OF(_##op), batched)
#define CALLER_OF(name, form, batched)                                                                  \
    __attribute__((noinline)) static kiln_status name(                                                  \
        kiln_status (*launcher)(KILN_IMPL_PARAMETERS(form, batched), kiln_stream), const op_args *args) \
    {                                                                                                   \
        argument_cursor c;                                                                              \
        memset(&c, 0, offsetof(argument_cursor, planes));                                               \
        c.args = args;                                                                                  \
        form(TAKE_VIEW_##batched, TAKE_ARGUMENT, KILN_IMPL_NOTHING)                                     \
        return launcher(KILN_IMPL_NAMES(form), args->stream);                                           \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses): these are terms of a sum */
#define READS_SRC KILN_IMPL_FOUND()
#define READS_IN KILN_IMPL_FOUND()
#define WRITES_DST KILN_IMPL_FOUND()
#define ONE_IF_SOURCE(role, name) + KILN_IMPL_IF(READS_##role, 1, 0)
#define ONE_IF_DESTINATION(role, name) + KILN_IMPL_IF(WRITES_##role, 1, 0)
#define ONE_IF_SCALAR(type, name) + (sizeof(type) == sizeof(kiln_scalar))
#define IS_NUMBER_double KILN_IMPL_FOUND()
#define ONE_IF_NUMBER(type, name) + KILN_IMPL_IF(IS_NUMBER_##type, 1, 0)
/* NOLINTEND(bugprone-macro-parentheses) */
#define COUNTS_OF(form)                                                                            \
    0 form(ONE_IF_SOURCE, KILN_IMPL_NOTHING, ~), 0 form(ONE_IF_DESTINATION, KILN_IMPL_NOTHING, ~), \
    0 form(KILN_IMPL_NOTHING, ONE_IF_SCALAR, ~), 0 form(KILN_IMPL_NOTHING, ONE_IF_NUMBER, ~),      \
    KILN_IMPL_IF_MASKED(form, true, false)

/* The op_entry for a function run_<op>_<suffix>. */
#define ENTRY(op, suffix, type, to)                                                                         \
    {#op, #suffix,                                                                                          \
     {(op_kind)KIND_##op, KILN_IMPL_TYPE_##type, KILN_IMPL_TYPE_##to, COUNTS_OF(KILN_IMPL_FORM_OF(_##op))}, \
     run_##op##_##suffix},
#define LONE_ENTRY(op, type) ENTRY(op, type, type, type)
#define PAIR_ENTRY(op, type, to) ENTRY(op, type##_##to, type, to)
/* clang-format on */

#endif
