/* What the distance engine is told. The matcher's jobs hold the same pairs. */
#ifndef KILN_IMPL_ENGINE_DISTANCE_JOB_H
#define KILN_IMPL_ENGINE_DISTANCE_JOB_H

#include "tuning.h"

typedef struct {
    kiln_impl_operand query;
    kiln_impl_operand train;
    int64_t queries;
    int64_t trains;
    int64_t bytes; /* in a row */
    bool plain;    /* all rows are whole, aligned vectors */
} kiln_impl_pairs;

typedef struct {
    kiln_impl_pairs pairs;
    kiln_impl_operand dst;
    uint32_t tiles_across;
    bool long_rows;
} kiln_impl_distance_job;

#endif
