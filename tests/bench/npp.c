/* NPP as a peer. An operation that only sees bits uses NPP's function for that element size, and one that treats all
 * channels alike uses the one-channel function on a wider image, so NPP is timed wherever it can do the job. */
#include <npp.h>

#include "bench.h"

static NppStreamContext context_for(cudaStream_t stream)
{
    static NppStreamContext context;
    if (context.hStream != stream) {
        struct cudaDeviceProp card;
        check_cuda(cudaGetDevice(&context.nCudaDeviceId));
        check_cuda(cudaGetDeviceProperties(&card, context.nCudaDeviceId));
        check_cuda(cudaStreamGetFlags(stream, &context.nStreamFlags));
        context.hStream = stream;
        context.nMultiProcessorCount = card.multiProcessorCount;
        context.nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor;
        context.nMaxThreadsPerBlock = card.maxThreadsPerBlock;
        context.nSharedMemPerBlock = card.sharedMemPerBlock;
        context.nCudaDevAttrComputeCapabilityMajor = card.major;
        context.nCudaDevAttrComputeCapabilityMinor = card.minor;
    }
    return context;
}

#define VIEW(m) args->m.data, (int)args->m.step
#define CALL(function, ...) (function##_Ctx(__VA_ARGS__, context_for(args->stream)) == NPP_SUCCESS)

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
     : channels == 3 ? BY_SIZE(head, C3##tail, ARGUMENTS((void *)constant))            \
                     : BY_SIZE(head, C4##tail, ARGUMENTS((void *)constant)))
#define SET_ARGUMENTS(value) value, VIEW(dst), pixels
#define SET_MASKED_ARGUMENTS(value) value, VIEW(dst), pixels, VIEW(mask)
#define BITWISE_ARGUMENTS(value) VIEW(a), value, VIEW(dst), pixels

static NppiSize size_in(kiln_mat m, size_t per_pixel)
{
    return (NppiSize){(int)((size_t)m.cols * per_pixel), (int)m.rows};
}

static bool compare(const op_traits *op, const op_args *args)
{
    static const NppCmpOp relations[] = {[EQ] = NPP_CMP_EQ,
                                         [LT] = NPP_CMP_LESS,
                                         [LE] = NPP_CMP_LESS_EQ,
                                         [GT] = NPP_CMP_GREATER,
                                         [GE] = NPP_CMP_GREATER_EQ};
    const NppiSize elements = size_in(args->dst, (size_t)args->dst.channels);
    const element s = nearest_element(args->scalar.v[0], op->type);
    if (op->kind == NE || (op->has_scalar && args->dst.channels > 1))
        return false;
#define COMPARE(suffix, value)                                                                                    \
    (op->has_scalar ? CALL(nppiCompareC_##suffix##_C1R, VIEW(a), value, VIEW(dst), elements, relations[op->kind]) \
                    : CALL(nppiCompare_##suffix##_C1R, VIEW(a), VIEW(b), VIEW(dst), elements, relations[op->kind]))
    return op->type == KILN_UCHAR    ? COMPARE(8u, s.u8)
           : op->type == KILN_USHORT ? COMPARE(16u, s.u16)
           : op->type == KILN_SHORT  ? COMPARE(16s, s.s16)
                                     : op->type == KILN_FLOAT && COMPARE(32f, s.f32);
}

static bool with_scalar(const op_traits *op, const op_args *args)
{
    const size_t size = size_of(op->type);
    const int channels = args->dst.channels;
    const NppiSize pixels = size_in(args->dst, 1);
    const element first = nearest_element(args->scalar.v[0], op->type);
    int32_t constant[4];
    for (size_t i = 0; i < 4; i++) {
        const element value = nearest_element(args->scalar.v[i], op->type);
        memcpy((char *)constant + i * size, &value, size);
    }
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
    const int channels = args->dst.channels;
    if (op->kind == TRANSPOSE)
        return BY_CHANNELS(nppiTranspose, R, VIEW(a), VIEW(dst), size_in(args->a, 1));
    return op->kind == COPY && BY_CHANNELS(nppiCopy, MR, VIEW(a), VIEW(dst), size_in(args->dst, 1), VIEW(mask));
}

static bool on_bits(const op_traits *op, const op_args *args)
{
    const size_t pixel = (size_t)args->dst.channels * size_of(op->type);
    const size_t size = op->type == KILN_DOUBLE ? 4 : size_of(op->type);
    const NppiSize elements = size_in(args->dst, pixel / size);
    return op->kind == COPY  ? BY_SIZE(nppiCopy, C1R, VIEW(a), VIEW(dst), elements)
           : op->kind == NOT ? CALL(nppiNot_8u_C1R, VIEW(a), VIEW(dst), size_in(args->dst, pixel))
           : op->kind == AND ? BY_SIZE(nppiAnd, C1R, VIEW(a), VIEW(b), VIEW(dst), elements)
           : op->kind == OR  ? BY_SIZE(nppiOr, C1R, VIEW(a), VIEW(b), VIEW(dst), elements)
                             : BY_SIZE(nppiXor, C1R, VIEW(a), VIEW(b), VIEW(dst), elements);
}

bool run_npp(const bench_case *c, const op_args *args)
{
    const op_traits *op = &c->op->traits;
    if (is_comparison(op->kind))
        return compare(op, args);
    if (!op->has_scalar && !op->has_mask && op->kind != TRANSPOSE)
        return on_bits(op, args);
    /* Its four-channel functions can fault on pixels that aren't aligned as a whole. */
    if (c->channels == 4 && c->layout == SKEWED)
        return false;
    return op->type != KILN_DOUBLE && (op->has_scalar ? with_scalar(op, args) : on_pixels(op, args));
}
