/* Every tested launcher, behind one signature. */
#ifndef OPS_H
#define OPS_H

#include "reference.h"
#include "stamp_list.h"

#define DECLARE_STAMPS(op) EACH_OF_EIGHT(ALONE, KILN_DECLARE, op) EACH_OF_EIGHT(PAIRED, KILN_DECLARE, op)
KILN_IMPL_EACH_OP(DECLARE_STAMPS)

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
const op_entry *find_pair(const char *name, kiln_type type, kiln_type to);
const op_entry *find_op(const char *name, kiln_type type);

#ifdef __cplusplus
}
#endif

#endif
