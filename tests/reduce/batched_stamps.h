/* A sample of batched reductions, whose launches take few items. */
#ifndef BATCHED_STAMPS_H
#define BATCHED_STAMPS_H

#include "reduce_ops.h"

typedef struct {
    const char *name;
    kiln_type type;
    kiln_status (*run)(const reduce_args *args);
    size_t (*workspace_size)(kiln_batch src); /* null if it takes no workspace */
} batched_reduction;

/* Up to a null name. */
KILN_IMPL_EXTERN const batched_reduction batched_reductions[];

#endif
