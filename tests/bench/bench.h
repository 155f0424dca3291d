/* What the benchmark's parts share. docs/performance.md gives the method. */
#ifndef BENCH_H
#define BENCH_H

#include "ops.h"
#include "timing.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { DENSE, ROI, SKEWED, LAYOUTS } layout;
typedef enum { NO_MASK, BLOBS, RANDOM } mask_kind;
typedef enum { FULL_HD, ULTRA_HD, LARGE, SIZES } size_class;

typedef struct {
    const op_entry *op;
    int channels;
    size_class size;
    layout layout;
    mask_kind mask;
} bench_case;

/* One way to do a case. It returns false, having done nothing, if it has no such function. */
typedef bool contender(const bench_case *c, const op_args *args);
bool run_npp(const bench_case *c, const op_args *args);
bool run_cub(const bench_case *c, const op_args *args);

/* Microseconds for one call: NAN where there is no such function, and negative after a wrong result. */
typedef struct {
    double floor, kiln, npp, cub;
} timings;

/* measure.c */
timings measure(const bench_case *c);
double time_floor(size_t bytes);
void report_host_cost(void);

/* own_functions.cu. False if a result was wrong. */
bool report_own_maps(void);

/* kernels.cu */
void launch_floor(const void *src, void *dst, size_t bytes, cudaStream_t stream);
void launch_empty(cudaStream_t stream);
void fill_noise(void *data, size_t bytes, cudaStream_t stream);
void draw_mask(kiln_mat mask, mask_kind kind, cudaStream_t stream);
/* Whether the destinations, which held fill_noise before the operation, now equal the reference. Roughly, 99 elements
 * in 100 are within 1 of it, or for reals within 0.1%. */
bool matches_reference(const op_traits *op, const op_args *args, bool roughly);

#ifdef __cplusplus
}
#endif

#endif
