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

/* kiln's view of the rectangle that OpenCV cuts from a cv::Mat, or a cv::cuda::GpuMat, with the parent's memory. */
KILN_IMPL_EXTERN kiln_mat opencv_rectangle(const kiln_mat *parent, bool gpu, int x, int y, int width, int height);

/* kiln's view of a cv::Mat with no dimensions, or with this many of size 2. Its memory is gone. */
KILN_IMPL_EXTERN kiln_mat opencv_cube(int dimensions);

/* kiln's view of a stand-in for OpenCV 5's matrix of one dimension, with three channels. */
KILN_IMPL_EXTERN kiln_mat opencv_5_vector(const void *data, int length, int depth);

#endif
