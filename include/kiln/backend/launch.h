/* The description of one kernel launch, which an engine fills in and either backend carries out. */
#ifndef KILN_IMPL_BACKEND_LAUNCH_H
#define KILN_IMPL_BACKEND_LAUNCH_H

#include "compiler.h"

enum { KILN_IMPL_WARP = 32, KILN_IMPL_CACHED_DEVICES = 64 };

/* A stamped kernel, and what is known about it on each device. A launcher keeps one in static storage. */
typedef struct {
    void (*entry)(void);
    unsigned char facts[KILN_IMPL_CACHED_DEVICES];
} kiln_impl_kernel;

/* The bytes of one operand: `rows` runs of `row_bytes`, `step` apart, in each of `images`, `stride` apart. */
typedef struct {
    uintptr_t start;
    size_t step, row_bytes, rows, stride, images;
    bool writable;
} kiln_impl_region;

typedef struct {
    kiln_impl_kernel *kernel;
    void *job; /* the kernel's one argument */
    uint32_t blocks, images, threads, shared_bytes;
    struct CUstream_st *stream;
    const kiln_impl_region *regions; /* all that the kernel may touch; the host backend holds it to that */
    int region_count;
} kiln_impl_launch;

#endif
