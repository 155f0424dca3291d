/* The tested element-wise and layout launchers, behind one signature. A program has its engine's, or all. */
#ifndef OPS_H
#define OPS_H

#include "reference.h"
#include "stamp_list.h"

#define DECLARE_STAMPS(op) EACH_TYPE(ALONE, KILN_DECLARE, op) EACH_TYPE(PAIRED, KILN_DECLARE, op)
IMAGE_OPS(DECLARE_STAMPS)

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

/* A sample of batched launchers, up to a null name; and the same where a launch takes few items. */
extern const op_entry batched_ops[], sliced_ops[];

/* Null if there is none. */
const op_entry *find_pair(const char *name, kiln_type type, kiln_type to);
const op_entry *find_op(const char *name, kiln_type type);

#ifdef __cplusplus
}
#endif

#endif
