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
    if (rows < 0 || depth > KILN_BOOL || kiln_type_size((kiln_type)depth) == 0)
        return kiln_impl_no_view(kiln_mat_wrap(NULL, 0, 0, channels, KILN_UCHAR, 0));
    /* OpenCV 5 shows a matrix of one dimension as a row, whose step is that between its pixels. */
    kiln_mat m = kiln_mat_wrap(data, rows, cols, channels, (kiln_type)depth, step);
    if (rows == 1 && step < kiln_impl_row_bytes(&m))
        m.step = kiln_impl_row_bytes(&m);
    return m;
}

#endif
