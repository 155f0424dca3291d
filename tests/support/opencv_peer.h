#ifndef OPENCV_PEER_H
#define OPENCV_PEER_H

#include "match_reference.h"
#include "reduce_ops.h"

/* Does the operation with OpenCV, on views of host memory. False if OpenCV refuses it or replaces the destination. */
KILN_IMPL_EXTERN bool opencv_apply(const op_traits *op, const op_args *args);

/* The same for a reduction, or an integral. Otsu's level is found from an image, and not from its histogram. */
KILN_IMPL_EXTERN bool opencv_reduce(const reduce_op *op, const reduce_args *args);

/* Finds the k nearest with cv::batchDistance, which is what OpenCV's CPU matcher calls. With `cross`, k is 1 and an
 * index stays only if the choice is mutual. */
KILN_IMPL_EXTERN void opencv_knn(metric_kind metric, const kiln_mat *query, const kiln_mat *train,
                                 const kiln_mat *index, const kiln_mat *distance, const kiln_mat *mask, bool cross);

#endif
