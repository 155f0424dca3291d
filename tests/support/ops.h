/* Every launcher in kiln's table, behind one signature. */
#ifndef OPS_H
#define OPS_H

#include "reference.h"

#define DECLARE_ALL_TYPES(op) KILN_EACH_TYPE(KILN_DECLARE, op)
KILN_IMPL_EACH_OP(DECLARE_ALL_TYPES)

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name, *type_name;
    op_traits traits;
    kiln_status (*run)(const op_args *args);
} op_entry;

extern const op_entry all_ops[];
extern const size_t op_count;

/* Null if there is none. */
const op_entry *find_op(const char *name, kiln_type type);

#ifdef __cplusplus
}
#endif

#endif
