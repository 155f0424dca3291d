/* From frames to a network's input. The arithmetic is that of the separate steps, in core/. */
#ifndef KILN_IMPL_OPS_TENSOR_H
#define KILN_IMPL_OPS_TENSOR_H

#include "../core/frame.h"
#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_to_tensor_nearest(X)                  X(TENSORS, FRAMES, FRAME_TAPS, none, NEAREST)
#define KILN_IMPL_OP_to_tensor_linear(X)                   X(TENSORS, FRAMES, FRAME_TAPS, none, LINEAR)
#define KILN_IMPL_OP_to_tensor_linear_antialiased(X)       X(TENSORS, FRAMES, FRAME_WINDOWS, none, LINEAR_ANTIALIASED)
#define KILN_IMPL_OP_to_tensor_cubic_antialiased(X)        X(TENSORS, FRAMES, FRAME_WINDOWS, none, CUBIC_ANTIALIASED)
#define KILN_IMPL_OP_boxes_to_tensor_nearest(X)            X(TENSORS, BOXES, BOX_TAPS, none, NEAREST)
#define KILN_IMPL_OP_boxes_to_tensor_linear(X)             X(TENSORS, BOXES, BOX_TAPS, none, LINEAR)
#define KILN_IMPL_OP_boxes_to_tensor_linear_antialiased(X) X(TENSORS, BOXES, BOX_WINDOWS, none, LINEAR_ANTIALIASED)
#define KILN_IMPL_OP_boxes_to_tensor_cubic_antialiased(X)  X(TENSORS, BOXES, BOX_WINDOWS, none, CUBIC_ANTIALIASED)

#define KILN_IMPL_TENSOR_OPS(X)                                                                             \
    X(to_tensor_nearest) X(to_tensor_linear) X(to_tensor_linear_antialiased) X(to_tensor_cubic_antialiased) \
    X(boxes_to_tensor_nearest) X(boxes_to_tensor_linear) X(boxes_to_tensor_linear_antialiased)              \
    X(boxes_to_tensor_cubic_antialiased)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/sample/bind.h"
#endif

#endif
