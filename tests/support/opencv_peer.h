#ifndef OPENCV_PEER_H
#define OPENCV_PEER_H

#include "reference.h"

/* Does the operation with OpenCV, on views of host memory. False if OpenCV refuses it or replaces the destination. */
KILN_IMPL_EXTERN bool opencv_apply(const op_traits *op, const op_args *args);

#endif
