/* Every tested reduction and integral, behind one signature. */
#ifndef REDUCE_OPS_H
#define REDUCE_OPS_H

#include "element.h"

/* Kinds of reduction come in families, which are bits, so that a test can ask for several. */
/* clang-format off */
enum {
    CHANNEL_SUMS = 1 << 0, CHANNEL_STATISTICS = 1 << 1, NORMS = 1 << 2, DIFFERENCE_NORMS = 1 << 3, OF_ROWS = 1 << 4,
    OF_COLUMNS = 1 << 5, NORMALIZATIONS = 1 << 6, HISTOGRAMS = 1 << 7, OF_HISTOGRAMS = 1 << 8, INTEGRALS = 1 << 9,
    OF_INTEGRALS = 1 << 10,

    POOLED = NORMS | DIFFERENCE_NORMS, /* all channels together */
    OF_IMAGES = CHANNEL_SUMS | CHANNEL_STATISTICS | POOLED,
    OF_LINES = OF_ROWS | OF_COLUMNS
};

/* X(a name in kiln's table without _masked, its family) */
#define REDUCE_KINDS(X)                                                                                         \
    X(sum, CHANNEL_SUMS) X(abs_sum, CHANNEL_SUMS) X(sqr_sum, CHANNEL_SUMS) X(count_nonzero, CHANNEL_STATISTICS) \
    X(min_max, CHANNEL_STATISTICS) X(mean_std_dev, CHANNEL_STATISTICS) X(min_max_loc, CHANNEL_STATISTICS)       \
    X(norm_l1, NORMS) X(norm_l2, NORMS) X(norm_max, NORMS)                                                      \
    X(norm_diff_l1, DIFFERENCE_NORMS) X(norm_diff_l2, DIFFERENCE_NORMS) X(norm_diff_max, DIFFERENCE_NORMS)      \
    X(row_sum, OF_ROWS) X(row_mean, OF_ROWS) X(row_min, OF_ROWS) X(row_max, OF_ROWS)                            \
    X(col_sum, OF_COLUMNS) X(col_mean, OF_COLUMNS) X(col_min, OF_COLUMNS) X(col_max, OF_COLUMNS)                \
    X(normalize_l1, NORMALIZATIONS) X(normalize_l2, NORMALIZATIONS) X(normalize_max, NORMALIZATIONS)            \
    X(normalize_min_max, NORMALIZATIONS) X(histogram, HISTOGRAMS) X(otsu, OF_HISTOGRAMS)                        \
    X(integral, INTEGRALS) X(integral_sqr, INTEGRALS) X(rect_std_dev, OF_INTEGRALS)
/* clang-format on */
#define REDUCE_KIND_NAME(name, family) R_##name,
typedef enum { REDUCE_KINDS(REDUCE_KIND_NAME) } reduce_kind;

/* A view that an operation lacks has no channels. */
typedef struct {
    kiln_mat src[2], dst[4], mask;
    double numbers[2];
    int width, height;
    kiln_workspace workspace;
    kiln_stream stream;
    int64_t images;    /* for a batched launcher, whose sources and mask are then the first images */
    size_t strides[3]; /* of those three */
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

/* Null if the program has no such stamp. */
KILN_IMPL_EXTERN const reduce_op *reduce_op_for(const char *name, kiln_type type, kiln_type to);

KILN_IMPL_EXTERN int most_channels(const reduce_op *op);

/* Dense views with no data, for an image of this size. A window is the arguments' width and height. */
KILN_IMPL_EXTERN reduce_args reduce_shapes(const reduce_op *op, int64_t rows, int64_t cols, int channels, int width,
                                           int height);

REFERENCE_FN bool is_one_of(reduce_kind kind, int families)
{
#define REDUCE_KIND_FAMILY(name, family) family,
    static const int family_of[] = {REDUCE_KINDS(REDUCE_KIND_FAMILY)};
    return (family_of[kind] & families) != 0;
}

#endif
