/* What the parts of the benchmark of filters share. */
#ifndef FILTER_BENCH_H
#define FILTER_BENCH_H

#include "timing.h"

typedef struct {
    kiln_mat src;
    kiln_mat dst;
    kiln_mat second; /* a destination */
    kiln_workspace workspace;
    int side;
} filter_args;

/* npp_filter.c. False if NPP has no such operation, or refuses it. */
KILN_IMPL_EXTERN bool npp_filter(const char *op, const filter_args *args);

#endif
