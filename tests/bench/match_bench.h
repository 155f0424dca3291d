/* The matcher benchmark's own kernels. */
#ifndef MATCH_BENCH_H
#define MATCH_BENCH_H

#include "match_ops.h"
#include "timing.h"

/* Random bytes, or reals from 0 to 1. */
typedef enum {
    UNIFORM,
    CLUSTER,    /* from 100 to 100.01 instead */
    CENTRED,    /* from -0.5 to 0.5 */
    CORRELATED, /* with a mean cosine of 0.9 */
    ROW_MASKED, /* uniform, under a mask of one row */
    OUTLIERS,   /* uniform, with 1e6 in two train rows */
    DUPLICATES, /* uniform, and each train row is there 20 times */
    CLUSTERS,   /* about unit vectors, in 100 clusters with a spread of 0.1 */
    HALF_SET    /* a mask, half of it zeros */
} filling;
KILN_IMPL_EXTERN void fill_descriptors(void *data, size_t bytes, kiln_type type, filling how);

/* Gives rows of floats that were filled with OUTLIERS, DUPLICATES or CLUSTERS their structure. */
KILN_IMPL_EXTERN void arrange_descriptors(kiln_mat rows, bool train, filling how);

/* Exits, with a message, unless the call succeeded. */
KILN_IMPL_EXTERN void check_status(kiln_status status);

/* A dense matrix on the device, for cudaFree. */
KILN_IMPL_EXTERN kiln_mat new_table(int64_t rows, int64_t cols, kiln_type type);

/* Starts a case's line, if its name was asked for. */
KILN_IMPL_EXTERN bool begin_case(const char *name);

/* Times match_pairs, with and without a guide. */
KILN_IMPL_EXTERN void run_pair_cases(void);

/* Whether the results equal the reference, for as many evenly spread queries as make 100 million pairs; or as many
 * elements, where rows have over 256. */
KILN_IMPL_EXTERN bool match_is_right(const match_op *op, const match_args *args);

/* knn_l2sqr on floats as a user's metric, which never takes the tensor cores. */
KILN_IMPL_EXTERN const match_op scalar_l2;

#endif
