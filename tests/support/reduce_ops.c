#include "reduce_ops.h"

/* The build sets PARTS to one of these. reduce_stamps.cu makes a table for each family and type. */
#define REDUCTION_PARTS(X) KILN_EACH_TYPE(X, reductions)
#define INTEGRAL_PARTS(X) KILN_EACH_TYPE(X, integrals)
#define ALL_PARTS(X) REDUCTION_PARTS(X) INTEGRAL_PARTS(X)

#define DECLARE_PART(family, type) extern const reduce_op family##_of_##type[];
#define LIST_PART(family, type) family##_of_##type,
#define AS_TEXT(name, family) #name,
PARTS(DECLARE_PART)

static reduce_op ops[512];
static size_t count;

size_t reduce_op_count(void)
{
    static const reduce_op *const parts[] = {PARTS(LIST_PART) NULL};
    static const char *const kinds[] = {REDUCE_KINDS(AS_TEXT) NULL};
    if (count)
        return count;
    for (const reduce_op *const *part = parts; *part; part++) {
        for (const reduce_op *row = *part; row->name; row++) {
            const char *suffix = strstr(row->name, "_masked");
            const size_t length = suffix ? (size_t)(suffix - row->name) : strlen(row->name);
            reduce_op op = *row;
            while (strlen(kinds[op.kind]) != length || strncmp(kinds[op.kind], op.name, length) != 0)
                op.kind++;
            op.masked = suffix != NULL;
            ops[count++] = op;
        }
    }
    return count;
}

const reduce_op *reduce_op_at(size_t n)
{
    return n < reduce_op_count() ? &ops[n] : NULL;
}

const reduce_op *reduce_op_for(const char *name, kiln_type type, kiln_type to)
{
    for (size_t n = 0; n < reduce_op_count(); n++)
        if (strcmp(ops[n].name, name) == 0 && ops[n].type == type && ops[n].to == to)
            return &ops[n];
    return NULL;
}

int most_channels(const reduce_op *op)
{
    const bool per_channel = is_one_of(op->kind, CHANNEL_SUMS | CHANNEL_STATISTICS) || is_one_of(op->kind, OF_ROWS);
    return op->kind == R_min_max_loc ? 1 : per_channel || op->kind == R_histogram ? 4 : KILN_MAX_CHANNELS;
}

static kiln_mat first_result(const reduce_op *op, kiln_mat src, int width, int height)
{
    const reduce_kind kind = op->kind;
    if (is_one_of(kind, OF_IMAGES) || kind == R_histogram || kind == R_otsu)
        return kiln_mat_wrap(NULL, 1, kind == R_histogram ? 256 : 1, is_one_of(kind, POOLED) ? 1 : src.channels,
                             KILN_DOUBLE, 0);
    if (kind == R_rect_std_dev)
        return kiln_mat_wrap(NULL, src.rows - height, src.cols - width, src.channels, KILN_FLOAT, 0);
    const int more = is_one_of(kind, INTEGRALS);
    return kiln_mat_wrap(NULL, is_one_of(kind, OF_COLUMNS) ? 1 : src.rows + more,
                         is_one_of(kind, OF_ROWS) ? 1 : src.cols + more, src.channels, op->to, 0);
}

reduce_args reduce_shapes(const reduce_op *op, int64_t rows, int64_t cols, int channels, int width, int height)
{
    const int more = op->kind == R_rect_std_dev;
    reduce_args args = {.width = width, .height = height};
    args.src[0] = op->kind == R_otsu ? kiln_mat_wrap(NULL, 1, 256, channels, op->type, 0)
                                     : kiln_mat_wrap(NULL, rows + more, cols + more, channels, op->type, 0);
    if (more || is_one_of(op->kind, DIFFERENCE_NORMS))
        args.src[1] = kiln_mat_wrap(NULL, rows + more, cols + more, channels, op->to, 0);
    args.dst[0] = first_result(op, args.src[0], width, height);
    if (op->kind == R_min_max || op->kind == R_mean_std_dev || op->kind == R_min_max_loc)
        args.dst[1] = args.dst[0];
    if (op->kind == R_min_max_loc)
        args.dst[2] = args.dst[3] = kiln_mat_wrap(NULL, 1, 1, 2, KILN_DOUBLE, 0);
    if (op->masked)
        args.mask = kiln_mat_wrap(NULL, rows, cols, 1, KILN_UCHAR, 0);
    return args;
}
