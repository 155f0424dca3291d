#include "ops.h"

/* For each form: its counts of sources, destinations, scalars and numbers, and whether it has a mask; then its
 * arguments before the stream. */
/* clang-format off */
#define TRAITS_KILN_IMPL_UNARY         1, 1, 0, 0, false
#define TRAITS_KILN_IMPL_UNARY_MASKED  1, 1, 0, 0, true
#define TRAITS_KILN_IMPL_FILL          0, 1, 1, 0, false
#define TRAITS_KILN_IMPL_FILL_MASKED   0, 1, 1, 0, true
#define TRAITS_KILN_IMPL_BINARY        2, 1, 0, 0, false
#define TRAITS_KILN_IMPL_BINARY_MASKED 2, 1, 0, 0, true
#define TRAITS_KILN_IMPL_SCALAR        1, 1, 1, 0, false
#define TRAITS_KILN_IMPL_DIVISOR       1, 1, 1, 0, false
#define TRAITS_KILN_IMPL_SCALAR_MASKED 1, 1, 1, 0, true
#define TRAITS_KILN_IMPL_SCALARS       1, 1, 2, 0, false
#define TRAITS_KILN_IMPL_NUMBER        1, 1, 0, 1, false
#define TRAITS_KILN_IMPL_NUMBERS       1, 1, 0, 2, false
#define TRAITS_KILN_IMPL_SCALED        2, 1, 0, 1, false
#define TRAITS_KILN_IMPL_WEIGHTED      2, 1, 0, 3, false
#define TRAITS_KILN_IMPL_TWO_TO_TWO    2, 2, 0, 0, false
#define TRAITS_KILN_IMPL_FOUR_TO_TWO   4, 2, 0, 0, false
#define TRAITS_KILN_IMPL_FOUR_SCALED   4, 2, 0, 1, false
#define TRAITS_KILN_IMPL_SPLIT         1, 0, 0, 0, false
#define TRAITS_KILN_IMPL_INTERLEAVE    0, 1, 0, 0, false
#define TRAITS_KILN_IMPL_REORDER       1, 1, 0, 0, false
#define TRAITS_KILN_IMPL_BORDER        1, 1, 0, 0, false
#define TRAITS_KILN_IMPL_BORDER_FILL   1, 1, 1, 0, false

#define ARGS_KILN_IMPL_UNARY         p->src[0], p->dst[0]
#define ARGS_KILN_IMPL_UNARY_MASKED  p->src[0], p->dst[0], p->mask
#define ARGS_KILN_IMPL_FILL          p->scalar, p->dst[0]
#define ARGS_KILN_IMPL_FILL_MASKED   p->scalar, p->dst[0], p->mask
#define ARGS_KILN_IMPL_BINARY        p->src[0], p->src[1], p->dst[0]
#define ARGS_KILN_IMPL_BINARY_MASKED p->src[0], p->src[1], p->dst[0], p->mask
#define ARGS_KILN_IMPL_SCALAR        p->src[0], p->scalar, p->dst[0]
#define ARGS_KILN_IMPL_DIVISOR       p->src[0], p->scalar, p->dst[0]
#define ARGS_KILN_IMPL_SCALAR_MASKED p->src[0], p->scalar, p->dst[0], p->mask
#define ARGS_KILN_IMPL_SCALARS       p->src[0], p->scalar, p->scalar2, p->dst[0]
#define ARGS_KILN_IMPL_NUMBER        p->src[0], p->numbers[0], p->dst[0]
#define ARGS_KILN_IMPL_NUMBERS       p->src[0], p->numbers[0], p->numbers[1], p->dst[0]
#define ARGS_KILN_IMPL_SCALED        p->src[0], p->src[1], p->numbers[0], p->dst[0]
#define ARGS_KILN_IMPL_WEIGHTED      p->src[0], p->src[1], p->numbers[0], p->numbers[1], p->numbers[2], p->dst[0]
#define ARGS_KILN_IMPL_TWO_TO_TWO    p->src[0], p->src[1], p->dst[0], p->dst[1]
#define ARGS_KILN_IMPL_FOUR_TO_TWO   p->src[0], p->src[1], p->src[2], p->src[3], p->dst[0], p->dst[1]
#define ARGS_KILN_IMPL_FOUR_SCALED   p->src[0], p->src[1], p->src[2], p->src[3], p->numbers[0], p->dst[0], p->dst[1]
#define ARGS_KILN_IMPL_SPLIT         p->src[0], p->dst, p->src[0].channels
#define ARGS_KILN_IMPL_INTERLEAVE    p->src, p->dst[0].channels, p->dst[0]
#define ARGS_KILN_IMPL_REORDER       p->src[0], p->order, p->dst[0].channels, p->dst[0]
#define ARGS_KILN_IMPL_BORDER        p->src[0], p->top, p->left, p->dst[0]
#define ARGS_KILN_IMPL_BORDER_FILL   p->src[0], p->top, p->left, p->scalar, p->dst[0]
/* clang-format on */

#define BY_FORM(prefix, op) KILN_IMPL_JOIN(prefix, KILN_IMPL_OP_##op(KILN_IMPL_ROW_FORM))

#define RUNNER(op, suffix)                                          \
    static kiln_status run_##op##_##suffix(const op_args *p)        \
    {                                                               \
        return kiln_##op##_##suffix(BY_FORM(ARGS_, op), p->stream); \
    }
#define PAIR_RUNNER(op, type, to) RUNNER(op, type##_##to)
#define RUNNERS(op) EACH_OF_EIGHT(ALONE, RUNNER, op) EACH_OF_EIGHT(PAIRED, PAIR_RUNNER, op)
KILN_IMPL_EACH_OP(RUNNERS)

#define ENTRY(op, suffix, type, to)                                                          \
    {#op,                                                                                    \
     #suffix,                                                                                \
     {(op_kind)KIND_##op, KILN_IMPL_TYPE_##type, KILN_IMPL_TYPE_##to, BY_FORM(TRAITS_, op)}, \
     run_##op##_##suffix},
#define LONE_ENTRY(op, type) ENTRY(op, type, type, type)
#define PAIR_ENTRY(op, type, to) ENTRY(op, type##_##to, type, to)
#define ENTRIES(op) EACH_OF_EIGHT(ALONE, LONE_ENTRY, op) EACH_OF_EIGHT(PAIRED, PAIR_ENTRY, op)
const op_entry all_ops[] = {KILN_IMPL_EACH_OP(ENTRIES)};
const size_t op_count = sizeof all_ops / sizeof *all_ops;

const op_entry *find_pair(const char *name, kiln_type type, kiln_type to)
{
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++)
        if (op->traits.type == type && op->traits.to == to && strcmp(op->name, name) == 0)
            return op;
    return NULL;
}

const op_entry *find_op(const char *name, kiln_type type)
{
    return find_pair(name, type, type);
}
