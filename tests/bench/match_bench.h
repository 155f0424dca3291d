/* The matcher benchmark's own kernels. */
#ifndef MATCH_BENCH_H
#define MATCH_BENCH_H

#include "match_ops.h"
#include "timing.h"

/* Random bytes, or floats from 0 to 1. A cluster's floats are from 100 to 100.01 instead. A mask is half zeros, and has
 * one row for ROW_MASKED data. */
typedef enum { UNIFORM, CLUSTER, ROW_MASKED, HALF_SET } filling;
KILN_IMPL_EXTERN void fill_descriptors(void *data, size_t bytes, kiln_type type, filling how);

/* Whether the results equal the reference, for as many evenly spread queries as make 100 million pairs. */
KILN_IMPL_EXTERN bool match_is_right(const match_op *op, const match_args *args);

/* knn_l2sqr on floats as a user's metric, which never takes the tensor cores. */
KILN_IMPL_EXTERN const match_op scalar_l2;

#endif
