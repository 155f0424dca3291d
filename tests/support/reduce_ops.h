/* Every tested reduction and integral, behind one signature. */
#ifndef REDUCE_OPS_H
#define REDUCE_OPS_H

#include "element.h"

/* A name in kiln's table, without _masked. */
/* clang-format off */
#define REDUCE_KINDS(X)                                                                       \
    X(sum) X(abs_sum) X(sqr_sum) X(count_nonzero) X(min_max) X(mean_std_dev) X(min_max_loc)   \
    X(norm_l1) X(norm_l2) X(norm_max) X(norm_diff_l1) X(norm_diff_l2) X(norm_diff_max)        \
    X(row_sum) X(row_mean) X(row_min) X(row_max) X(col_sum) X(col_mean) X(col_min) X(col_max) \
    X(normalize_l1) X(normalize_l2) X(normalize_max) X(normalize_min_max)                     \
    X(histogram) X(otsu) X(integral) X(integral_sqr) X(rect_std_dev)
/* clang-format on */
#define AS_REDUCE_KIND(name) R_##name,
typedef enum { REDUCE_KINDS(AS_REDUCE_KIND) } reduce_kind;

/* A view that an operation lacks has no channels. */
typedef struct {
    kiln_mat src[2], dst[4], mask;
    double numbers[2];
    int width, height;
    kiln_workspace workspace;
    kiln_stream stream;
} reduce_args;

typedef struct {
    const char *name, *type_name;
    kiln_type type, to; /* the stamp's two words */
    kiln_status (*run)(const reduce_args *args);
    size_t (*workspace_size)(kiln_mat src); /* null if it takes no workspace */
    reduce_kind kind;
    bool masked;
} reduce_op;

KILN_IMPL_EXTERN size_t reduce_op_count(void);
KILN_IMPL_EXTERN const reduce_op *reduce_op_at(size_t n);

/* Null if the build has no such stamp. */
KILN_IMPL_EXTERN const reduce_op *reduce_op_for(const char *name, kiln_type type, kiln_type to);

KILN_IMPL_EXTERN int most_channels(const reduce_op *op);

/* Dense views with no data, for an image of this size. A window is the arguments' width and height. */
KILN_IMPL_EXTERN reduce_args reduce_shapes(const reduce_op *op, int64_t rows, int64_t cols, int channels, int width,
                                           int height);

REFERENCE_FN bool is_kind_among(reduce_kind kind, reduce_kind first, reduce_kind last)
{
    return kind >= first && kind <= last;
}

#endif
