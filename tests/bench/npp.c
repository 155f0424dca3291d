/* NPP as a peer. An operation that only sees bits uses NPP's function for that element size, and one that treats all
 * channels alike uses the one-channel function on a wider image, so NPP is timed wherever it can do the job. */
#include "npp_peer.h"

/* These pick a function by `size`, in bytes, and by the channel count. */
#define BY_SIZE(head, tail, ...)                        \
    (size == 1   ? CALL(head##_8u_##tail, __VA_ARGS__)  \
     : size == 2 ? CALL(head##_16u_##tail, __VA_ARGS__) \
                 : CALL(head##_32s_##tail, __VA_ARGS__))
#define BY_CHANNELS(head, tail, ...)                        \
    (channels == 1   ? BY_SIZE(head, C1##tail, __VA_ARGS__) \
     : channels == 3 ? BY_SIZE(head, C3##tail, __VA_ARGS__) \
                     : BY_SIZE(head, C4##tail, __VA_ARGS__))

/* The same for functions with a constant, which is a value for one channel and an array for more. */
#define WITH_CONSTANT(head, tail, ARGUMENTS)                                           \
    (channels == 1   ? (size == 1   ? CALL(head##_8u_C1##tail, ARGUMENTS(first.u8))    \
                        : size == 2 ? CALL(head##_16u_C1##tail, ARGUMENTS(first.u16))  \
                                    : CALL(head##_32s_C1##tail, ARGUMENTS(first.s32))) \
     : channels == 3 ? BY_SIZE(head, C3##tail, ARGUMENTS((void *)&constant))           \
                     : BY_SIZE(head, C4##tail, ARGUMENTS((void *)&constant)))
#define SET_ARGUMENTS(value) value, VIEW(dst[0]), pixels
#define SET_MASKED_ARGUMENTS(value) value, VIEW(dst[0]), pixels, VIEW(mask)
#define BITWISE_ARGUMENTS(value) VIEW(src[0]), value, VIEW(dst[0]), pixels

static bool compare(const op_traits *op, const op_args *args)
{
    static const NppCmpOp relations[] = {[EQ] = NPP_CMP_EQ,
                                         [LT] = NPP_CMP_LESS,
                                         [LE] = NPP_CMP_LESS_EQ,
                                         [GT] = NPP_CMP_GREATER,
                                         [GE] = NPP_CMP_GREATER_EQ};
    const NppiSize elements = size_in(args->dst[0], (size_t)args->dst[0].channels);
    const element s = nearest_element(args->scalar.v[0], op->type);
    if (op->kind == NE || (op->scalars && args->dst[0].channels > 1))
        return false;
#define COMPARE(suffix, value)                                                                                 \
    (op->scalars                                                                                               \
         ? CALL(nppiCompareC_##suffix##_C1R, VIEW(src[0]), value, VIEW(dst[0]), elements, relations[op->kind]) \
         : CALL(nppiCompare_##suffix##_C1R, VIEW(src[0]), VIEW(src[1]), VIEW(dst[0]), elements, relations[op->kind]))
    return op->type == KILN_UCHAR    ? COMPARE(8u, s.u8)
           : op->type == KILN_USHORT ? COMPARE(16u, s.u16)
           : op->type == KILN_SHORT  ? COMPARE(16s, s.s16)
                                     : op->type == KILN_FLOAT && COMPARE(32f, s.f32);
}

static bool with_scalar(const op_traits *op, const op_args *args)
{
    const size_t size = size_of(op->type);
    const int channels = args->dst[0].channels;
    const NppiSize pixels = size_in(args->dst[0], 1);
    const element first = nearest_element(args->scalar.v[0], op->type);
    const npp_pixel constant = pixel_of(args->scalar, op->type);
    if (op->has_mask)
        return op->kind == SET && WITH_CONSTANT(nppiSet, MR, SET_MASKED_ARGUMENTS);
    return op->kind == SET   ? WITH_CONSTANT(nppiSet, R, SET_ARGUMENTS)
           : op->kind == AND ? WITH_CONSTANT(nppiAndC, R, BITWISE_ARGUMENTS)
           : op->kind == OR  ? WITH_CONSTANT(nppiOrC, R, BITWISE_ARGUMENTS)
                             : WITH_CONSTANT(nppiXorC, R, BITWISE_ARGUMENTS);
}

static bool on_pixels(const op_traits *op, const op_args *args)
{
    const size_t size = size_of(op->type);
    const int channels = args->dst[0].channels;
    if (op->kind == TRANSPOSE)
        return BY_CHANNELS(nppiTranspose, R, VIEW(src[0]), VIEW(dst[0]), size_in(args->src[0], 1));
    return op->kind == COPY &&
           BY_CHANNELS(nppiCopy, MR, VIEW(src[0]), VIEW(dst[0]), size_in(args->dst[0], 1), VIEW(mask));
}

static bool on_bits(const op_traits *op, const op_args *args)
{
    const size_t pixel = (size_t)args->dst[0].channels * size_of(op->type);
    const size_t size = op->type == KILN_DOUBLE ? 4 : size_of(op->type);
    const NppiSize elements = size_in(args->dst[0], pixel / size);
    return op->kind == COPY  ? BY_SIZE(nppiCopy, C1R, VIEW(src[0]), VIEW(dst[0]), elements)
           : op->kind == NOT ? CALL(nppiNot_8u_C1R, VIEW(src[0]), VIEW(dst[0]), size_in(args->dst[0], pixel))
           : op->kind == AND ? BY_SIZE(nppiAnd, C1R, VIEW(src[0]), VIEW(src[1]), VIEW(dst[0]), elements)
           : op->kind == OR  ? BY_SIZE(nppiOr, C1R, VIEW(src[0]), VIEW(src[1]), VIEW(dst[0]), elements)
                             : BY_SIZE(nppiXor, C1R, VIEW(src[0]), VIEW(src[1]), VIEW(dst[0]), elements);
}

#define BORDER_ARGUMENTS VIEW(src[0]), size_in(args->src[0], 1), VIEW(dst[0]), pixels, args->top, args->left
#define FILL_ARGUMENTS(value) BORDER_ARGUMENTS, value

/* Its functions for planes take three or four, with one step. */
#define BY_PLANES(tail3, tail4, ...) \
    (channels == 3 ? BY_SIZE(nppiCopy, tail3, __VA_ARGS__) : BY_SIZE(nppiCopy, tail4, __VA_ARGS__))

static bool layout_of(const op_traits *op, const op_args *args, int channels)
{
    static const NppiAxis axes[] = {
        [FLIP_HORIZONTAL] = NPP_VERTICAL_AXIS, [FLIP_VERTICAL] = NPP_HORIZONTAL_AXIS, [FLIP_BOTH] = NPP_BOTH_AXIS};
    const size_t size = size_of(op->type);
    const NppiSize pixels = size_in(args->dst[0], 1);
    const kiln_mat *planes = op->kind == SPLIT ? args->dst : args->src;
    void *pointers[] = {planes[0].data, planes[1].data, planes[2].data, planes[3].data};
    const element first = nearest_element(args->scalar.v[0], op->type);
    const npp_pixel constant = pixel_of(args->scalar, op->type);
    if (is_in(op->kind, FLIPS))
        return BY_CHANNELS(nppiMirror, R, VIEW(src[0]), VIEW(dst[0]), pixels, axes[op->kind]);
    switch (op->kind) {
    case SPLIT:
        return channels > 1 && BY_PLANES(C3P3R, C4P4R, VIEW(src[0]), (void *)pointers, (int)planes->step, pixels);
    case MERGE:
        return channels > 1 && BY_PLANES(P3C3R, P4C4R, (void *)pointers, (int)planes->step, VIEW(dst[0]), pixels);
    case REORDER:
        return channels == 3
                   ? BY_SIZE(nppiSwapChannels, C3R, VIEW(src[0]), VIEW(dst[0]), pixels, args->order)
                   : channels == 4 && BY_SIZE(nppiSwapChannels, C4R, VIEW(src[0]), VIEW(dst[0]), pixels, args->order);
    case PAD_CONSTANT:
        return WITH_CONSTANT(nppiCopyConstBorder, R, FILL_ARGUMENTS);
    case PAD_REPLICATE:
        return BY_CHANNELS(nppiCopyReplicateBorder, R, BORDER_ARGUMENTS);
    default:
        return op->kind == PAD_WRAP && BY_CHANNELS(nppiCopyWrapBorder, R, BORDER_ARGUMENTS);
    }
}

bool run_npp(const bench_case *c, const op_args *args)
{
    const op_traits *op = &c->op->traits;
    if (is_in(op->kind, COMPARISONS))
        return compare(op, args);
    if (is_in(op->kind, COMPUTED | RANGES | TABLES))
        return npp_arithmetic(op, args);
    if (!op->scalars && !op->has_mask && is_in(op->kind, COPIES | BITWISE | COMPARISONS))
        return on_bits(op, args);
    /* Its four-channel functions can fault on pixels that aren't aligned as a whole. */
    if ((c->channels == 4 && c->layout == SKEWED) || c->channels == 2 || op->type == KILN_DOUBLE)
        return false;
    if ((is_in(op->kind, REARRANGEMENTS) && op->kind != TRANSPOSE))
        return layout_of(op, args, c->channels);
    return (op->scalars ? with_scalar(op, args) : on_pixels(op, args));
}
