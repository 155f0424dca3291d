/* Views of OpenCV's matrices. This header includes none of OpenCV's.
 *
 *     cv::cuda::GpuMat a, b, dst;
 *     kiln_add_uchar(KILN_MAT_FROM_OPENCV(a), KILN_MAT_FROM_OPENCV(b), KILN_MAT_FROM_OPENCV(dst), stream);
 */
#ifndef KILN_IMPL_INTEROP_OPENCV_H
#define KILN_IMPL_INTEROP_OPENCV_H

#include "../core/view.h"

/* A view of a cv::cuda::GpuMat, cv::cuda::HostMem or cv::Mat, which is evaluated several times. More than two
 * dimensions, or a depth that kiln lacks, gives a view that every launcher refuses. */
#define KILN_MAT_FROM_OPENCV(m) \
    kiln_impl_from_opencv((m).data, (m).rows, (m).cols, (m).channels(), (m).depth(), (m).step1() * (m).elemSize1())

KILN_IMPL_HOST kiln_mat kiln_impl_from_opencv(const void *data, int rows, int cols, int channels, int depth,
                                              size_t step)
{
    if (rows < 0 || depth > KILN_HALF)
        return kiln_impl_no_view(kiln_mat_wrap(NULL, 0, 0, channels, KILN_UCHAR, 0));
    return kiln_mat_wrap(data, rows, cols, channels, (kiln_type)depth, step);
}

#endif
