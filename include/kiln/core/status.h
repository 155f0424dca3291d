/* What a call returns. The numbers are fixed: 0 is success, a refusal is 100 * argument + cause, and a failed CUDA call
 * is minus its cudaError_t. */
#ifndef KILN_IMPL_CORE_STATUS_H
#define KILN_IMPL_CORE_STATUS_H

#include "../backend/compiler.h"

typedef int kiln_status;
enum { KILN_OK = 0 };

/* clang-format off */
#define KILN_IMPL_ARGUMENTS(X)                     \
    X(KILN_ARG_SRC, 1, "first source")             \
    X(KILN_ARG_SRC2, 2, "second source")           \
    X(KILN_ARG_SRC3, 3, "third source")            \
    X(KILN_ARG_SRC4, 4, "fourth source")           \
    X(KILN_ARG_DST, 5, "destination")              \
    X(KILN_ARG_DST2, 6, "second destination")      \
    X(KILN_ARG_DST3, 7, "third destination")       \
    X(KILN_ARG_DST4, 8, "fourth destination")      \
    X(KILN_ARG_MASK, 9, "mask")                    \
    X(KILN_ARG_SCALAR, 10, "scalar")               \
    X(KILN_ARG_WORKSPACE, 11, "workspace")         \
    X(KILN_ARG_TENSOR, 12, "tensor")               \
    X(KILN_ARG_TRANSFORM, 13, "transform")         \
    X(KILN_ARG_BORDER, 14, "border")               \
    X(KILN_ARG_FRAME, 15, "frame")                 \
    X(KILN_ARG_CHROMA, 16, "frame's chroma plane") \
    X(KILN_ARG_WINDOW, 17, "window")

#define KILN_IMPL_CAUSES(X, argument)                                                                           \
    X(KILN_BAD_TYPE, 1, argument ": wrong element type for this launcher")                                      \
    X(KILN_BAD_CHANNELS, 2, argument ": channel count is not 1 to 512")                                         \
    X(KILN_BAD_SHAPE, 3, argument ": negative size, or an ROI outside its parent")                              \
    X(KILN_NULL_DATA, 4, argument ": null pointer")                                                             \
    X(KILN_SHORT_STEP, 5, argument ": step is less than a row")                                                 \
    X(KILN_MISALIGNED, 6, argument ": address or step is not a multiple of the element size")                   \
    X(KILN_TOO_LARGE, 7, argument ": too large to address")                                                     \
    X(KILN_SIZE_MISMATCH, 8, argument ": rows, columns or images don't match the other operands")               \
    X(KILN_CHANNEL_MISMATCH, 9, argument ": channel count doesn't match the other operands")                    \
    X(KILN_OVERLAP, 10, argument ": overlaps a destination, and can't be used in place like this")              \
    X(KILN_NOT_INTEGER, 11, argument ": shifts and bitwise operations on integers need whole numbers")          \
    X(KILN_NOT_UNIFORM, 12, argument ": more than four channels need four equal values")                        \
    X(KILN_NO_MEMORY, 13, argument ": out of memory")                                                           \
    X(KILN_TOO_SMALL, 14, argument ": smaller than the launcher's _workspace_size")                             \
    X(KILN_BAD_VALUE, 15, argument ": NaN, or outside the range that this launcher takes")                      \
    X(KILN_TOO_MANY_CHANNELS, 16, argument ": more channels than this launcher takes")                          \
    X(KILN_UNREACHABLE, 17, argument ": memory that the kernels can't reach, such as the host's")               \
    X(KILN_BAD_LAYOUT, 18, argument ": axes or strides that don't fit the layout, or that no view can express") \
    X(KILN_SINGULAR, 19, argument ": singular, or not finite")                                                  \
    X(KILN_EMPTY, 20, argument ": has no pixels, and the destination has")                                      \
    X(KILN_BAD_CROP, 21, argument ": the crop is empty, or not inside the frame")                               \
    X(KILN_BAD_PLACE, 22, argument ": the place in the tensor is empty")                                        \
    X(KILN_NOT_AFFINE, 23, argument ": the last row is not 0, 0, 1; warp_perspective takes any")                \
    X(KILN_ODD_WIDTH, 24, argument ": an odd number of columns, where pixels come in pairs")                    \
    X(KILN_BAD_SIDE, 25, argument ": a side is below or above this launcher's limits")                          \
    X(KILN_EVEN_SIDE, 26, argument ": a side is even, where it must be odd")
/* clang-format on */

#define KILN_IMPL_ENUMERATOR(name, number, text) name = (number),
typedef enum { KILN_ARG_NONE = 0, KILN_IMPL_ARGUMENTS(KILN_IMPL_ENUMERATOR) } kiln_argument;
typedef enum { KILN_NO_CAUSE = 0, KILN_IMPL_CAUSES(KILN_IMPL_ENUMERATOR, "") KILN_CUDA_FAILED = 99 } kiln_cause;

enum { KILN_IMPL_CAUSE_SPAN = 100 };

KILN_IMPL_HOST bool kiln_impl_is_destination(int argument)
{
    return argument >= KILN_ARG_DST && argument <= KILN_ARG_DST4;
}

/* KILN_OK when there is no cause. */
KILN_IMPL_HOST kiln_status kiln_impl_refusal(int argument, kiln_cause cause)
{
    return cause == KILN_NO_CAUSE ? (int)KILN_OK : argument * KILN_IMPL_CAUSE_SPAN + (int)cause;
}

KILN_IMPL_HOST kiln_status kiln_impl_from_cuda(int error)
{
    return -error;
}

/* The argument that was refused; KILN_ARG_NONE for any other status. */
KILN_IMPL_HOST kiln_argument kiln_status_argument(kiln_status status)
{
    return status > 0 ? (kiln_argument)(status / KILN_IMPL_CAUSE_SPAN) : KILN_ARG_NONE;
}

KILN_IMPL_HOST kiln_cause kiln_status_cause(kiln_status status)
{
    return status < 0 ? KILN_CUDA_FAILED : (kiln_cause)(status % KILN_IMPL_CAUSE_SPAN);
}

/* The cudaError_t of a failed CUDA call; 0 for any other status. */
KILN_IMPL_HOST int kiln_status_cuda_error(kiln_status status)
{
    return status < 0 ? -status : 0;
}

#define KILN_IMPL_CAUSE_TEXT(name, number, text) text,
#define KILN_IMPL_ARGUMENT_TEXTS(name, number, text) {KILN_IMPL_CAUSES(KILN_IMPL_CAUSE_TEXT, text)},

/* A message in static storage, such as "mask: step is less than a row". */
KILN_IMPL_HOST const char *kiln_status_string(kiln_status status)
{
    enum { causes = KILN_EVEN_SIDE };
    static const char *const texts[][causes] = {KILN_IMPL_ARGUMENTS(KILN_IMPL_ARGUMENT_TEXTS)};
    if (status == KILN_OK)
        return "success";
    if (status < 0)
        return kiln_impl_cuda_message(-status);
    const size_t argument = (size_t)(status / KILN_IMPL_CAUSE_SPAN) - 1;
    const size_t cause = (size_t)(status % KILN_IMPL_CAUSE_SPAN) - 1;
    return argument < sizeof texts / sizeof *texts && cause < causes ? texts[argument][cause] : "not a kiln status";
}

#endif
