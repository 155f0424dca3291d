/* The description of one kernel launch, which an engine fills in and either backend carries out. */
#ifndef KILN_IMPL_BACKEND_LAUNCH_H
#define KILN_IMPL_BACKEND_LAUNCH_H

#include "compiler.h"

#define KILN_IMPL_WARP_SIZE 32 /* no enumerator, since C++20 frowns on arithmetic between two enums */
#define KILN_IMPL_WARP_BITS 5
#define KILN_IMPL_MAX_BLOCKS_Y 65535

/* The shared memory that a block gets without asking, and what every card grants from sm_75 on. */
enum { KILN_IMPL_USUAL_SHARED = 48 * 1024, KILN_IMPL_MOST_SHARED = 64 * 1024 };

/* The most items of a row, and the most threads, in one launch. It keeps a kernel's indices within 31 bits; larger
 * calls take several launches. Tests lower it. */
#ifndef KILN_IMPL_SLICE
#define KILN_IMPL_SLICE ((int64_t)1 << 30)
#endif

/* A stamped kernel, whatever its argument's type. */
typedef void kiln_impl_kernel(void);

/* The current device, and this file's kernels on it. Architectures are numbered as in sm_90. */
typedef struct {
    uint8_t compiled_for;  /* the __CUDA_ARCH__ of the kernels' source, which a linker or the driver may retarget */
    uint8_t runs_on;       /* the device's major version, times ten */
    bool dependent_launch; /* a kernel may start before the one ahead of it ends */
    uint8_t shared_kb;     /* on a multiprocessor, up to 255 */
    uint32_t multiprocessors;
} kiln_impl_facts;

/* What the tensor cores multiply: bits, by counting those that both have set; signed bytes; halves; or unsigned
 * bytes. */
typedef enum { KILN_IMPL_BITS, KILN_IMPL_BYTES, KILN_IMPL_HALVES, KILN_IMPL_UNSIGNED_BYTES } kiln_impl_mma_type;

/* sm_75 has smaller products, which kiln uses for halves and signed bytes. After sm_90 one-bit products are emulated,
 * slowly. */
KILN_IMPL_FN bool kiln_impl_has_products(kiln_impl_mma_type operand, int architecture)
{
    const int first = operand == KILN_IMPL_HALVES || operand == KILN_IMPL_BYTES ? 75 : 80;
    return architecture >= first && (operand != KILN_IMPL_BITS || architecture <= 90);
}

/* The bytes of one view. */
typedef struct {
    uintptr_t start;
    size_t step; /* bytes between rows */
    size_t row_bytes;
    size_t rows;
    size_t stride; /* bytes between images; 0 if there is one */
    size_t images;
    bool writable;
} kiln_impl_region;

typedef struct {
    kiln_impl_kernel *kernel;
    void *job;         /* the kernel's one argument */
    uint32_t blocks;   /* gridDim.x */
    uint32_t blocks_y; /* gridDim.y */
    uint32_t threads;
    uint32_t shared_bytes;
    struct CUstream_st *stream;
    const kiln_impl_region *regions; /* all that the kernel may touch; the host backend holds it to that */
    int region_count;
} kiln_impl_launch;

#endif
