/* What the benchmark's parts share. docs/performance.md gives the method. */
#ifndef BENCH_H
#define BENCH_H

#include "ops.h"
#include "reduce_ops.h"
#include "timing.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { DENSE, PADDED, ODD, ROI, SKEWED, LAYOUTS } layout;
typedef enum { NO_MASK, BLOBS, RANDOM } mask_kind;
typedef enum {
    VGA,
    FULL_HD,
    ULTRA_HD,
    LARGE,
    UNDER_4096,
    OVER_4096,
    TENFOLD, /* the pixels of 4K */
    COLS_1,
    COLS_3,
    COLS_17,
    ROWS_3,
    SIZES
} size_class;

typedef struct {
    const op_entry *op; /* or else */
    const reduce_op *reduction;
    int channels;
    size_class size;
    layout layout;
    mask_kind mask;
} bench_case;

/* NPP and CUB aren't given shapes beyond a grid's height, more channels than they know, or odd steps, on which NPP can
 * fault. */
static inline bool has_peers(const bench_case *c)
{
    return c->size < COLS_1 && c->channels <= 4 && c->layout != ODD;
}

/* One way to do a case. It returns false, having done nothing, if it has no such function. */
typedef bool contender(const bench_case *c, const op_args *args);
bool run_npp(const bench_case *c, const op_args *args);
bool run_cub(const bench_case *c, const op_args *args);

/* The same for a reduction. A peer changes the results' types to those that it writes. In `int`, its histograms are
 * planar, and a place with one channel is an index in row-major order. */
typedef bool reduce_contender(const reduce_op *op, reduce_args *args);
bool reduce_with_npp(const reduce_op *op, reduce_args *args);
bool reduce_with_cub(const reduce_op *op, reduce_args *args);

/* The motion example's count, into an `int` in the first result. NPP needs the second as a temporary image. */
bool npp_count_motion(const reduce_args *args, int limit);
bool cub_count_motion(const reduce_args *args, int limit);

/* Microseconds for one call: NAN where there is no such function, and negative after a wrong result. */
typedef struct {
    double floor, kiln, npp, cub;
} timings;

/* operands.c */
char *pool(int operand, size_t bytes);                                 /* at least this many bytes of noise */
kiln_mat frame_of(size_class size, int channels, size_t element_size); /* only its rows and columns */
kiln_mat parent_in(kiln_mat shape, layout how);
kiln_mat view_in(kiln_mat parent, layout how, int operand);
size_t bytes_in(kiln_mat m);                                     /* with its padding */
size_t bytes_moved(kiln_mat m, bool written);                    /* at the least */
size_t bytes_selected(kiln_mat m, bool written, mask_kind mask); /* the same under a mask */
double time_floor(size_t bytes);

/* measure.c */
timings measure(const bench_case *c);
void report_host_cost(void);

/* measure_reductions.c */
timings measure_reduction(const bench_case *c);

/* reduce_check.cu. Whether the results are right, or roughly, which is within 0.1%. */
bool is_reduced(const reduce_op *op, const reduce_args *args, bool roughly);

/* own_functions.cu, motion.cu and batches.cu. False if a result was wrong. */
bool report_own_maps(void);
bool report_motion(void);
bool report_batches(void);

/* kernels.cu */
void launch_floor(const void *src, void *dst, size_t bytes, cudaStream_t stream);
void launch_empty(cudaStream_t stream);
void fill_noise(void *data, size_t bytes, cudaStream_t stream);
/* The shares of a view's sectors in which such a mask selects some pixels, and all. */
typedef struct {
    double some, all;
} sector_shares;
sector_shares shares_under(kiln_mat view, mask_kind kind);
void draw_mask(kiln_mat mask, mask_kind kind, cudaStream_t stream);
/* Whether the destinations, which held fill_noise before the operation, now equal the reference. Roughly, 99 elements
 * in 100 are within 1 of it, or for reals within 0.1%. */
bool matches_reference(const op_traits *op, const op_args *args, bool roughly);

#ifdef __cplusplus
}
#endif

#endif
