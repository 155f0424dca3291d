#include "reduce_ops.h"

#define DECLARE_PART(unused, type) extern const reduce_op reduce_ops_##type[];
#define LIST_PART(unused, type) reduce_ops_##type,
#define AS_TEXT(name) #name,
KILN_EACH_TYPE(DECLARE_PART, ~)

static reduce_op ops[512];
static size_t count;

size_t reduce_op_count(void)
{
    static const reduce_op *const parts[] = { KILN_EACH_TYPE(LIST_PART, ~) NULL };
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
    const bool per_channel = op->kind < R_min_max_loc || is_kind_among(op->kind, R_row_sum, R_row_max);
    return op->kind == R_min_max_loc ? 1 : per_channel || op->kind == R_histogram ? 4 : KILN_MAX_CHANNELS;
}

static kiln_mat first_result(const reduce_op *op, kiln_mat src, int width, int height)
{
    const reduce_kind kind = op->kind;
    if (kind <= R_norm_diff_max || kind == R_histogram || kind == R_otsu)
        return kiln_mat_wrap(NULL, 1, kind == R_histogram ? 256 : 1,
                             is_kind_among(kind, R_norm_l1, R_norm_diff_max) ? 1 : src.channels, KILN_DOUBLE, 0);
    if (kind == R_rect_std_dev)
        return kiln_mat_wrap(NULL, src.rows - height, src.cols - width, src.channels, KILN_FLOAT, 0);
    const int more = kind >= R_integral;
    return kiln_mat_wrap(NULL, is_kind_among(kind, R_col_sum, R_col_max) ? 1 : src.rows + more,
                         kind <= R_row_max ? 1 : src.cols + more, src.channels, op->to, 0);
}

reduce_args reduce_shapes(const reduce_op *op, int64_t rows, int64_t cols, int channels, int width, int height)
{
    const int more = op->kind == R_rect_std_dev;
    reduce_args args = {.width = width, .height = height};
    args.src[0] = op->kind == R_otsu ? kiln_mat_wrap(NULL, 1, 256, channels, op->type, 0)
                                     : kiln_mat_wrap(NULL, rows + more, cols + more, channels, op->type, 0);
    if (more || is_kind_among(op->kind, R_norm_diff_l1, R_norm_diff_max))
        args.src[1] = kiln_mat_wrap(NULL, rows + more, cols + more, channels, op->to, 0);
    args.dst[0] = first_result(op, args.src[0], width, height);
    if (is_kind_among(op->kind, R_min_max, R_min_max_loc))
        args.dst[1] = args.dst[0];
    if (op->kind == R_min_max_loc)
        args.dst[2] = args.dst[3] = kiln_mat_wrap(NULL, 1, 1, 2, KILN_DOUBLE, 0);
    if (op->masked)
        args.mask = kiln_mat_wrap(NULL, rows, cols, 1, KILN_UCHAR, 0);
    return args;
}
