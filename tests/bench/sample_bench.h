/* What the parts of the benchmark of resizes, warps and colour share. */
#ifndef SAMPLE_BENCH_H
#define SAMPLE_BENCH_H

#include "timing.h"

typedef struct {
    kiln_mat src;
    kiln_mat second; /* the chroma, or the map of x */
    kiln_mat third;  /* the map of y */
    kiln_mat dst;
    kiln_transform transform;
} sample_args;

/* npp_sample.c. False if NPP has no such operation, or refuses it. */
KILN_IMPL_EXTERN bool npp_sample(const char *op, const sample_args *args);

#endif
