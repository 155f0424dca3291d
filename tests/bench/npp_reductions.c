/* NPP as a peer for reductions. It pools channels by taking a wider image of one. */
#include "npp_peer.h"

/* These pick a function by `type` and `channels`. Most exist for one of two sets of types. */
#define BY_TYPE(head, second_type, second, tail, ...)              \
    (type == KILN_UCHAR    ? CALL(head##_8u_##tail, __VA_ARGS__)   \
     : type == second_type ? CALL(head##second##tail, __VA_ARGS__) \
     : type == KILN_USHORT ? CALL(head##_16u_##tail, __VA_ARGS__)  \
                           : type == KILN_FLOAT && CALL(head##_32f_##tail, __VA_ARGS__))
#define WITH_SHORT(head, ...) BY_TYPE(head, KILN_SHORT, _16s_, __VA_ARGS__)
#define WITH_SCHAR(head, ...) BY_TYPE(head, KILN_SCHAR, _8s_, __VA_ARGS__)
#define BY_CHANNELS(head, ...)                            \
    (channels == 1   ? WITH_SHORT(head, C1R, __VA_ARGS__) \
     : channels == 3 ? WITH_SHORT(head, C3R, __VA_ARGS__) \
                     : channels == 4 && WITH_SHORT(head, C4R, __VA_ARGS__))
#define BY_NORM(BY, head, first, ...)                       \
    (op->kind == (first)       ? BY(head##_L1, __VA_ARGS__) \
     : op->kind == (first) + 1 ? BY(head##_L2, __VA_ARGS__) \
                               : BY(head##_Inf, __VA_ARGS__))
#define RESULT(i) args->dst[i].data
#define SCRATCH args->workspace.data

static bool norm(const reduce_op *op, const reduce_args *args)
{
    const kiln_type type = op->type;
    const NppiSize size = size_in(args->src[0], (size_t)args->src[0].channels);
    if (op->masked)
        return BY_NORM(WITH_SCHAR, nppiNorm, R_norm_l1, C1MR, VIEW(src[0]), VIEW(mask), size, RESULT(0), SCRATCH);
    return BY_NORM(WITH_SHORT, nppiNorm, R_norm_l1, C1R, VIEW(src[0]), size, RESULT(0), SCRATCH);
}

static bool norm_of_difference(const reduce_op *op, const reduce_args *args)
{
    const kiln_type type = op->type;
    const NppiSize size = size_in(args->src[0], (size_t)args->src[0].channels);
    if (op->masked)
        return BY_NORM(WITH_SCHAR, nppiNormDiff, R_norm_diff_l1, C1MR, VIEW(src[0]), VIEW(src[1]), VIEW(mask), size,
                       RESULT(0), SCRATCH);
    return BY_NORM(WITH_SHORT, nppiNormDiff, R_norm_diff_l1, C1R, VIEW(src[0]), VIEW(src[1]), size, RESULT(0), SCRATCH);
}

static bool on_one_channel(const reduce_op *op, reduce_args *args, NppiSize size)
{
    const kiln_type type = op->type;
    if (op->kind == R_mean_std_dev)
        return op->masked
                   ? WITH_SCHAR(nppiMean_StdDev, C1MR, VIEW(src[0]), VIEW(mask), size, SCRATCH, RESULT(0), RESULT(1))
                   : WITH_SCHAR(nppiMean_StdDev, C1R, VIEW(src[0]), size, SCRATCH, RESULT(0), RESULT(1));
    args->dst[0].type = args->dst[1].type = type;
    args->dst[2].type = args->dst[3].type = KILN_INT;
    return op->masked ? WITH_SCHAR(nppiMinMaxIndx, C1MR, VIEW(src[0]), VIEW(mask), size, RESULT(0), RESULT(1),
                                   RESULT(2), RESULT(3), SCRATCH)
                      : WITH_SCHAR(nppiMinMaxIndx, C1R, VIEW(src[0]), size, RESULT(0), RESULT(1), RESULT(2), RESULT(3),
                                   SCRATCH);
}

static bool by_channel(const reduce_op *op, reduce_args *args, NppiSize size)
{
    const kiln_type type = op->type;
    const int channels = args->src[0].channels;
    if (op->kind == R_sum)
        return BY_CHANNELS(nppiSum, VIEW(src[0]), size, SCRATCH, RESULT(0));
    if (op->kind == R_abs_sum)
        return BY_CHANNELS(nppiNorm_L1, VIEW(src[0]), size, RESULT(0), SCRATCH);
    args->dst[0].type = args->dst[1].type = type;
    return op->kind == R_min_max && BY_CHANNELS(nppiMinMax, VIEW(src[0]), size, RESULT(0), RESULT(1), SCRATCH);
}

static bool on_bytes(const reduce_op *op, reduce_args *args, NppiSize size)
{
    const int channels = args->src[0].channels;
    Npp32s *counts = RESULT(0), *planes[] = {counts, counts + 256, counts + 512, counts + 768};
    int levels[] = {257, 257, 257, 257}, lowest[4] = {0}, ends[] = {256, 256, 256, 256};
    args->dst[0].type = KILN_INT;
    if (op->kind == R_integral)
        return channels == 1 && op->to == KILN_INT && CALL(nppiIntegral_8u32s_C1R, VIEW(src[0]), VIEW(dst[0]), size, 0);
    if (op->kind == R_count_nonzero)
        return channels == 1 && CALL(nppiCountInRange_8u_C1R, VIEW(src[0]), size, counts, 1, 255, SCRATCH);
    if (op->kind != R_histogram || channels == 2)
        return false;
    return channels == 1   ? CALL(nppiHistogramEven_8u_C1R, VIEW(src[0]), size, counts, 257, 0, 256, SCRATCH)
           : channels == 3 ? CALL(nppiHistogramEven_8u_C3R, VIEW(src[0]), size, planes, levels, lowest, ends, SCRATCH)
                           : CALL(nppiHistogramEven_8u_C4R, VIEW(src[0]), size, planes, levels, lowest, ends, SCRATCH);
}

bool reduce_with_npp(const reduce_op *op, reduce_args *args)
{
    const kiln_mat *src = args->src;
    const NppiSize size = size_in(*src, 1);
    if (op->masked && src->channels > 1)
        return false;
    if (is_one_of(op->kind, POOLED))
        return (is_one_of(op->kind, NORMS) ? norm : norm_of_difference)(op, args);
    if (op->kind == R_mean_std_dev || op->kind == R_min_max_loc)
        return src->channels == 1 && on_one_channel(op, args, size);
    /* Its four-channel functions can fault on pixels that aren't aligned as a whole. */
    if (op->masked || (src->channels == 4 && (uintptr_t)src->data % (4 * size_of(src->type)) != 0))
        return false;
    if (is_one_of(op->kind, CHANNEL_SUMS) || op->kind == R_min_max)
        return by_channel(op, args, size);
    return op->type == KILN_UCHAR && on_bytes(op, args, size);
}

bool npp_count_motion(const reduce_args *args, int limit)
{
    const NppiSize size = size_in(args->src[0], 1);
    return CALL(nppiAbsDiff_8u_C1R, VIEW(src[0]), VIEW(src[1]), VIEW(dst[1]), size) &&
           CALL(nppiCompareC_8u_C1R, VIEW(dst[1]), (Npp8u)limit, VIEW(dst[1]), size, NPP_CMP_GREATER) &&
           CALL(nppiAnd_8u_C1IR, VIEW(mask), VIEW(dst[1]), size) &&
           CALL(nppiCountInRange_8u_C1R, VIEW(dst[1]), size, RESULT(0), 1, 255, SCRATCH);
}
