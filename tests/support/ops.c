#include "ops.h"

/* For each form: its sources, whether it has a scalar and a mask, and its arguments. */
/* clang-format off */
#define TRAITS_KILN_IMPL_UNARY         1, false, false
#define TRAITS_KILN_IMPL_UNARY_MASKED  1, false, true
#define TRAITS_KILN_IMPL_FILL          0, true, false
#define TRAITS_KILN_IMPL_FILL_MASKED   0, true, true
#define TRAITS_KILN_IMPL_BINARY        2, false, false
#define TRAITS_KILN_IMPL_BINARY_MASKED 2, false, true
#define TRAITS_KILN_IMPL_SCALAR        1, true, false
#define TRAITS_KILN_IMPL_SCALAR_MASKED 1, true, true

#define ARGS_KILN_IMPL_UNARY         (p->a, p->dst, p->stream)
#define ARGS_KILN_IMPL_UNARY_MASKED  (p->a, p->dst, p->mask, p->stream)
#define ARGS_KILN_IMPL_FILL          (p->scalar, p->dst, p->stream)
#define ARGS_KILN_IMPL_FILL_MASKED   (p->scalar, p->dst, p->mask, p->stream)
#define ARGS_KILN_IMPL_BINARY        (p->a, p->b, p->dst, p->stream)
#define ARGS_KILN_IMPL_BINARY_MASKED (p->a, p->b, p->dst, p->mask, p->stream)
#define ARGS_KILN_IMPL_SCALAR        (p->a, p->scalar, p->dst, p->stream)
#define ARGS_KILN_IMPL_SCALAR_MASKED (p->a, p->scalar, p->dst, p->mask, p->stream)
/* clang-format on */

#define BY_FORM(prefix, op) KILN_IMPL_JOIN(prefix, KILN_IMPL_OP_##op(KILN_IMPL_ROW_FORM))

#define RUNNER(op, type)                                   \
    static kiln_status run_##op##_##type(const op_args *p) \
    {                                                      \
        return kiln_##op##_##type BY_FORM(ARGS_, op);      \
    }
#define RUNNERS(op) KILN_EACH_TYPE(RUNNER, op)
KILN_IMPL_EACH_OP(RUNNERS)

#define ENTRY(op, type) \
    {#op, #type, {(op_kind)KIND_##op, KILN_IMPL_TYPE_##type, BY_FORM(TRAITS_, op)}, run_##op##_##type},
#define ENTRIES(op) KILN_EACH_TYPE(ENTRY, op)
const op_entry all_ops[] = {KILN_IMPL_EACH_OP(ENTRIES)};
const size_t op_count = sizeof all_ops / sizeof *all_ops;

const op_entry *find_op(const char *name, kiln_type type)
{
    for (size_t i = 0; i < op_count; i++)
        if (all_ops[i].traits.type == type && strcmp(all_ops[i].name, name) == 0)
            return &all_ops[i];
    return NULL;
}
