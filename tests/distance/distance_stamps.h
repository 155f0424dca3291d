/* Kernels that call the device functions as a user's would. Each group measures one query against every train row. */
#ifndef DISTANCE_STAMPS_H
#define DISTANCE_STAMPS_H

#include "match_reference.h"

typedef enum { CHECKED, FULL, UNCACHED } distance_form;

/* dst holds doubles. Each of its columns comes from another thread of the group, since all have the result. */
typedef struct {
    kiln_mat query, train, dst;
    distance_form form;
} distance_job;

typedef struct {
    metric_kind metric;
    kiln_type query_type, train_type;
    int group, most, result_size;
    kiln_status (*run)(distance_job job);
} distance_stamp;

/* It ends with a group of 0. */
KILN_IMPL_EXTERN const distance_stamp distance_stamps[];

#endif
