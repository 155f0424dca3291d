/* NPP's arithmetic, on one channel of a wider image wherever the channels are treated alike. */
#include "npp_peer.h"

#define ONE VIEW(src[0]), VIEW(dst[0]), elements
#define TWO VIEW(src[1]), VIEW(src[0]), VIEW(dst[0]), elements /* NPP subtracts and divides the second by the first */

/* Functions on integers take a power of two to scale by. */
#define NARROW_OR_FLOAT(head, ...)                                       \
    (op->type == KILN_UCHAR    ? CALL(head##_8u_C1RSfs, __VA_ARGS__, 0)  \
     : op->type == KILN_USHORT ? CALL(head##_16u_C1RSfs, __VA_ARGS__, 0) \
     : op->type == KILN_SHORT  ? CALL(head##_16s_C1RSfs, __VA_ARGS__, 0) \
                               : op->type == KILN_FLOAT && CALL(head##_32f_C1R, __VA_ARGS__))
#define ON_TWO(head) (op->type == KILN_INT ? CALL(head##_32s_C1RSfs, TWO, 0) : NARROW_OR_FLOAT(head, TWO))
#define WITH_SCALAR(head, tail, value, size)                                                                   \
    (op->type == KILN_UCHAR    ? CALL(head##_8u_##tail##Sfs, VIEW(src[0]), value(u8), VIEW(dst[0]), size, 0)   \
     : op->type == KILN_USHORT ? CALL(head##_16u_##tail##Sfs, VIEW(src[0]), value(u16), VIEW(dst[0]), size, 0) \
     : op->type == KILN_SHORT  ? CALL(head##_16s_##tail##Sfs, VIEW(src[0]), value(s16), VIEW(dst[0]), size, 0) \
     : op->type == KILN_INT                                                                                    \
         ? CALL(head##_32s_##tail##Sfs, VIEW(src[0]), value(s32), VIEW(dst[0]), size, 0)                       \
         : op->type == KILN_FLOAT && CALL(head##_32f_##tail, VIEW(src[0]), value(f32), VIEW(dst[0]), size))
#define FIRST(member) first.member
#define EACH(member) (void *)&pixel
#define ON_SCALAR(head) \
    (channels == 1 ? WITH_SCALAR(head, C1R, FIRST, pixels) : channels == 3 && WITH_SCALAR(head, C3R, EACH, pixels))

static bool with_scalar(const op_traits *op, const op_args *args)
{
    const int channels = args->dst[0].channels;
    const NppiSize pixels = size_in(args->dst[0], 1);
    const element first = nearest_element(args->scalar.v[0], op->type);
    const npp_pixel pixel = pixel_of(args->scalar, op->type);
    return op->kind == ADD        ? ON_SCALAR(nppiAddC)
           : op->kind == SUBTRACT ? ON_SCALAR(nppiSubC)
           : op->kind == MULTIPLY ? ON_SCALAR(nppiMulC)
                                  : op->kind == DIVIDE && ON_SCALAR(nppiDivC);
}

static bool convert(const op_traits *op, const op_args *args, NppiSize elements)
{
#define PAIR(from, to) (KILN_##from * 8 + KILN_##to)
    switch (op->type * 8 + op->to) {
    case PAIR(UCHAR, SHORT):
        return CALL(nppiConvert_8u16s_C1R, ONE);
    case PAIR(UCHAR, FLOAT):
        return CALL(nppiConvert_8u32f_C1R, ONE);
    case PAIR(USHORT, FLOAT):
        return CALL(nppiConvert_16u32f_C1R, ONE);
    case PAIR(FLOAT, UCHAR):
        return CALL(nppiConvert_32f8u_C1R, ONE, NPP_RND_NEAR);
    case PAIR(FLOAT, HALF):
        return CALL(nppiConvert_32f16f_C1R, ONE, NPP_RND_NEAR);
    default:
        return false;
    }
}

bool npp_arithmetic(const op_traits *op, const op_args *args)
{
    const NppiSize elements = size_in(args->dst[0], (size_t)args->dst[0].channels);
    if (op->kind == CONVERT)
        return convert(op, args, elements);
    if (op->to != op->type || op->has_mask || op->numbers)
        return false;
    if (op->scalars)
        return with_scalar(op, args);
    switch (op->kind) {
    case ADD:
        return ON_TWO(nppiAdd);
    case SUBTRACT:
        return ON_TWO(nppiSub);
    case MULTIPLY:
        return ON_TWO(nppiMul);
    case DIVIDE:
        return ON_TWO(nppiDiv);
    case SQR:
        return NARROW_OR_FLOAT(nppiSqr, ONE);
    case SQRT:
        return NARROW_OR_FLOAT(nppiSqrt, ONE);
    case EXP:
        return NARROW_OR_FLOAT(nppiExp, ONE);
    case LOG:
        return NARROW_OR_FLOAT(nppiLn, ONE);
    case MAGNITUDE:
        return op->type == KILN_FLOAT && is_interleaved(op) && CALL(nppiMagnitude_32fc32f_C1R, ONE);
    case MAGNITUDE_SQR:
        return op->type == KILN_FLOAT && is_interleaved(op) && CALL(nppiMagnitudeSqr_32fc32f_C1R, ONE);
    default:
        return op->kind == LUT && op->type == KILN_UCHAR && args->src[1].channels == 1 &&
               CALL(nppiLUTPalette_8u_C1R, ONE, args->src[1].data, 8);
    }
}
