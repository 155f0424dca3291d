/* Views of DLPack tensors, and tensors of views. Nothing is copied or owned, and a refusal writes nothing.
 *
 *     kiln_mat image;
 *     kiln_status status = kiln_mat_from_dlpack(tensor, KILN_LAYOUT_HWC, &image);
 *
 * It needs DLPack 0.6 or later: <dlpack/dlpack.h>, or another copy that is included first. */
#ifndef KILN_IMPL_INTEROP_DLPACK_H
#define KILN_IMPL_INTEROP_DLPACK_H

#ifndef DLPACK_DLPACK_H_
#include <dlpack/dlpack.h>
#endif

#include "../backend/reach.h"
#include "../core/region.h"

/* What a tensor's axes are, in order: N images, H rows, W columns and C channels. Channels before the rows are planes,
 * and each plane is an image of the batch. */
typedef enum {
    KILN_LAYOUT_W,
    KILN_LAYOUT_HW,
    KILN_LAYOUT_HWC,
    KILN_LAYOUT_CHW,
    KILN_LAYOUT_NHW,
    KILN_LAYOUT_NHWC,
    KILN_LAYOUT_NCHW
} kiln_layout;

/* Where a tensor that kiln fills in keeps its shape and strides. It must last as long as the tensor. */
typedef struct {
    int64_t shape[4], strides[4];
} kiln_dlpack_axes;

enum { KILN_IMPL_IMAGES, KILN_IMPL_PLANES, KILN_IMPL_ROWS, KILN_IMPL_COLS, KILN_IMPL_CHANNELS, KILN_IMPL_AXES };

/* A bit for each of those that a layout has; 0 for a value that is no layout. */
KILN_IMPL_HOST unsigned kiln_impl_axes_in(kiln_layout layout)
{
    enum {
        n = 1 << KILN_IMPL_IMAGES,
        p = 1 << KILN_IMPL_PLANES,
        h = 1 << KILN_IMPL_ROWS,
        w = 1 << KILN_IMPL_COLS,
        c = 1 << KILN_IMPL_CHANNELS
    };
    static const unsigned axes[] = {w, h | w, h | w | c, p | h | w, n | h | w, n | h | w | c, n | p | h | w};
    return (unsigned)layout <= KILN_LAYOUT_NCHW ? axes[layout] : 0;
}

KILN_IMPL_HOST DLDataType kiln_impl_dlpack_type(kiln_type type)
{
    enum { boolean_code = 6 }; /* kDLBool, which early headers lack */
    const int real = type == KILN_BFLOAT16 ? kDLBfloat : kDLFloat;
    const int code = type >= KILN_FLOAT ? real : type == KILN_UCHAR || type == KILN_USHORT ? kDLUInt : kDLInt;
    const DLDataType made = {(uint8_t)(type == KILN_BOOL ? (int)boolean_code : code),
                             (uint8_t)(8 * kiln_type_size(type)), 1};
    return made;
}

KILN_IMPL_HOST bool kiln_impl_find_type(DLDataType given, kiln_type *type)
{
    for (int n = KILN_UCHAR; n <= KILN_BOOL; n++) {
        const DLDataType own = kiln_impl_dlpack_type(*type = (kiln_type)n);
        if (own.bits && given.code == own.code && given.bits == own.bits)
            return given.lanes == 1;
    }
    return false;
}

/* PyTorch labels pinned memory as the CPU's, so for that label the address decides. */
KILN_IMPL_HOST bool kiln_impl_reaches(const DLTensor *tensor)
{
    const DLDeviceType label = tensor->device.device_type;
    const uintptr_t first = (uintptr_t)tensor->data + tensor->byte_offset;
    if (label == kDLCPU)
        return !tensor->data || kiln_impl_find_reach(first, first) == KILN_IMPL_IN_REACH;
#ifndef KILN_HOST
    if (label == kDLCUDA)
        return true;
#endif
    return label == kDLCUDAHost || label == kDLCUDAManaged;
}

/* Gives the size of every axis, and its stride in elements. One that the layout lacks has a size of 1. A stride that
 * leads nowhere, in an axis of 1 or an empty tensor, may hold anything, so it becomes that of dense memory. */
KILN_IMPL_HOST kiln_cause kiln_impl_read_axes(const DLTensor *tensor, unsigned axes, size_t element, int64_t *sizes,
                                              int64_t *strides)
{
    int left = tensor->ndim, count = 0;
    bool empty = false;
    for (int axis = 0; axis < KILN_IMPL_AXES; axis++)
        count += (int)(axes >> axis & 1);
    if (count != left)
        return KILN_BAD_LAYOUT;
    if (!tensor->shape)
        return KILN_NULL_DATA;
    for (int i = 0; i < count; i++)
        empty |= tensor->shape[i] == 0;
    uint64_t dense = 1;
    for (int axis = KILN_IMPL_AXES - 1; axis >= 0; axis--) {
        sizes[axis] = axes >> axis & 1 ? tensor->shape[--left] : 1;
        strides[axis] = tensor->strides && sizes[axis] > 1 && !empty ? tensor->strides[left] : (int64_t)dense;
        if (sizes[axis] < 0 || strides[axis] < 0)
            return sizes[axis] < 0 ? KILN_BAD_SHAPE : KILN_BAD_LAYOUT;
        if (!kiln_impl_product_fits((uint64_t)strides[axis], element) ||
            !kiln_impl_product_fits((uint64_t)strides[axis] * element, (uint64_t)sizes[axis]))
            return KILN_TOO_LARGE;
        dense = (uint64_t)strides[axis] * (uint64_t)sizes[axis];
    }
    return KILN_NO_CAUSE;
}

KILN_IMPL_HOST kiln_cause kiln_impl_read_tensor(const DLTensor *tensor, unsigned axes, kiln_batch *batch)
{
    int64_t sizes[KILN_IMPL_AXES], strides[KILN_IMPL_AXES];
    kiln_type type = KILN_UCHAR;
    if (!kiln_impl_find_type(tensor->dtype, &type))
        return KILN_BAD_TYPE;
    if (!kiln_impl_reaches(tensor))
        return KILN_UNREACHABLE;
    const size_t element = kiln_type_size(type);
    const kiln_cause cause = kiln_impl_read_axes(tensor, axes, element, sizes, strides);
    if (cause)
        return cause;
    const int64_t channels = sizes[KILN_IMPL_CHANNELS], planes = sizes[KILN_IMPL_PLANES];
    if (channels < 1 || channels > KILN_MAX_CHANNELS)
        return KILN_BAD_CHANNELS;
    if (!kiln_impl_product_fits((uint64_t)sizes[KILN_IMPL_IMAGES], (uint64_t)planes) ||
        tensor->byte_offset > UINTPTR_MAX - (uintptr_t)tensor->data)
        return KILN_TOO_LARGE;
    if (strides[KILN_IMPL_CHANNELS] != 1 || strides[KILN_IMPL_COLS] != channels ||
        (planes > 1 && strides[KILN_IMPL_IMAGES] != planes * strides[KILN_IMPL_PLANES]))
        return KILN_BAD_LAYOUT;
    const kiln_mat first = {tensor->data ? (void *)((uintptr_t)tensor->data + tensor->byte_offset) : NULL,
                            (size_t)strides[KILN_IMPL_ROWS] * element,
                            sizes[KILN_IMPL_ROWS],
                            sizes[KILN_IMPL_COLS],
                            (int)channels,
                            type};
    const int64_t stride = strides[planes > 1 ? KILN_IMPL_PLANES : KILN_IMPL_IMAGES];
    *batch = kiln_batch_of(first, sizes[KILN_IMPL_IMAGES] * planes, (size_t)stride * element);
    const kiln_cause refused = kiln_impl_check_layout(batch, type, false);
    return refused == KILN_SHORT_STEP || refused == KILN_OVERLAP ? KILN_BAD_LAYOUT : refused;
}

/* A status blames the tensor, which may be on its way to any argument of a launcher. It calls the layout the scalar,
 * and the pointer that gets the result the destination. */
KILN_IMPL_STATIC_API kiln_status kiln_batch_from_dlpack(const DLTensor *tensor, kiln_layout layout, kiln_batch *batch)
{
    kiln_batch made;
    if (!tensor || !batch)
        return kiln_impl_refusal(tensor ? KILN_ARG_DST : KILN_ARG_TENSOR, KILN_NULL_DATA);
    if (!kiln_impl_axes_in(layout))
        return kiln_impl_refusal(KILN_ARG_SCALAR, KILN_BAD_VALUE);
    const kiln_cause cause = kiln_impl_read_tensor(tensor, kiln_impl_axes_in(layout), &made);
    if (!cause)
        *batch = made;
    return kiln_impl_refusal(KILN_ARG_TENSOR, cause);
}

/* The same for a tensor that holds exactly one image or plane. */
KILN_IMPL_STATIC_API kiln_status kiln_mat_from_dlpack(const DLTensor *tensor, kiln_layout layout, kiln_mat *m)
{
    kiln_batch batch = {{NULL, 0, 0, 0, 0, KILN_UCHAR}, 0, 0};
    const kiln_status status = kiln_batch_from_dlpack(tensor, layout, m ? &batch : NULL);
    if (status || batch.images != 1)
        return status ? status : kiln_impl_refusal(KILN_ARG_TENSOR, KILN_BAD_LAYOUT);
    *m = batch.first;
    return KILN_OK;
}

/* What the layout has no axis for must number 1. For NCHW, C is 1. */
KILN_IMPL_STATIC_API kiln_status kiln_batch_to_dlpack(kiln_batch batch, kiln_layout layout, DLDevice device,
                                                      kiln_dlpack_axes *axes, DLTensor *tensor)
{
    const kiln_mat *m = &batch.first;
    const unsigned present = kiln_impl_axes_in(layout);
    if (!axes || !tensor)
        return kiln_impl_refusal(KILN_ARG_DST, KILN_NULL_DATA);
    if (!present)
        return kiln_impl_refusal(KILN_ARG_SCALAR, KILN_BAD_VALUE);
    const kiln_cause cause = kiln_impl_check_layout(&batch, m->type, false);
    if (cause)
        return kiln_impl_refusal(KILN_ARG_TENSOR, cause);

    const bool planar = layout == KILN_LAYOUT_CHW;
    const size_t element = kiln_type_size(m->type);
    const int64_t apart = (int64_t)(batch.stride / element);
    const int64_t sizes[] = {planar ? 1 : batch.images, planar ? batch.images : 1, m->rows, m->cols, m->channels};
    const int64_t strides[] = {apart, apart, (int64_t)(m->step / element), m->channels, 1};
    kiln_dlpack_axes filled = {{0}, {0}};
    int count = 0;
    for (int axis = 0; axis < KILN_IMPL_AXES; axis++) {
        if (present >> axis & 1) {
            filled.shape[count] = sizes[axis];
            filled.strides[count++] = strides[axis];
        } else if (sizes[axis] != 1) {
            return kiln_impl_refusal(KILN_ARG_TENSOR, KILN_BAD_LAYOUT);
        }
    }
    const DLTensor made = {m->data, device, count, kiln_impl_dlpack_type(m->type), axes->shape, axes->strides, 0};
    *axes = filled;
    *tensor = made;
    return KILN_OK;
}

KILN_IMPL_STATIC_API kiln_status kiln_mat_to_dlpack(kiln_mat m, kiln_layout layout, DLDevice device,
                                                    kiln_dlpack_axes *axes, DLTensor *tensor)
{
    return kiln_batch_to_dlpack(kiln_batch_of(m, 1, (size_t)m.rows * m.step), layout, device, axes, tensor);
}

#endif
