/* The table of the launchers in the list OPS, which the build sets. */
#include "op_table.h"

/* clang-format off */
#define RUNNER(op, suffix) \
    static kiln_status run_##op##_##suffix(const op_args *args) { return call_##op(kiln_##op##_##suffix, args); }
#define PAIR_RUNNER(op, type, to) RUNNER(op, type##_##to)
#define RUNNERS(op) CALLER(call_##op, op, 0) EACH_TYPE(ALONE, RUNNER, op) EACH_TYPE(PAIRED, PAIR_RUNNER, op)
#define ENTRIES(op) EACH_TYPE(ALONE, LONE_ENTRY, op) EACH_TYPE(PAIRED, PAIR_ENTRY, op)
/* clang-format on */
OPS(RUNNERS)

const op_entry all_ops[] = {OPS(ENTRIES)};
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
