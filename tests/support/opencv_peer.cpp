#include "opencv_peer.h"

#include <opencv2/core.hpp>

static cv::Mat as_mat(const kiln_mat &m)
{
    if (!m.data)
        return {};
    return {static_cast<int>(m.rows), static_cast<int>(m.cols), CV_MAKETYPE(m.type, m.channels), m.data, m.step};
}

/* OpenCV compares every channel with one number. */
static void compare_channels(const cv::Mat &a, const kiln_scalar &scalar, cv::Mat &dst, int relation)
{
    for (int channel = 0; channel < a.channels(); channel++) {
        cv::Mat plane, result;
        cv::extractChannel(a, plane, channel);
        cv::compare(plane, scalar.v[channel], result, relation);
        cv::insertChannel(result, dst, channel);
    }
}

static void apply(const op_traits *op, const op_args *args, cv::Mat &dst)
{
    static const int relations[] = {cv::CMP_EQ, cv::CMP_NE, cv::CMP_LT, cv::CMP_LE, cv::CMP_GT, cv::CMP_GE};
    const cv::Mat a = as_mat(args->a), b = as_mat(args->b), mask = as_mat(args->mask);
    const cv::Scalar scalar(args->scalar.v[0], args->scalar.v[1], args->scalar.v[2], args->scalar.v[3]);
    const cv::_InputArray other = op->has_scalar ? cv::_InputArray(scalar) : cv::_InputArray(b);
    switch (op->kind) {
    case COPY:
        return a.copyTo(dst, mask);
    case SET:
        return (void)dst.setTo(scalar, mask);
    case NOT:
        return cv::bitwise_not(a, dst, mask);
    case AND:
        return cv::bitwise_and(a, other, dst, mask);
    case OR:
        return cv::bitwise_or(a, other, dst, mask);
    case XOR:
        return cv::bitwise_xor(a, other, dst, mask);
    case TRANSPOSE:
        return cv::transpose(a, dst);
    default:
        if (op->has_scalar)
            return compare_channels(a, args->scalar, dst, relations[op->kind - EQ]);
        return cv::compare(a, b, dst, relations[op->kind - EQ]);
    }
}

bool opencv_apply(const op_traits *op, const op_args *args)
{
    cv::Mat dst = as_mat(args->dst);
    try {
        apply(op, args, dst);
    } catch (const cv::Exception &) {
        return false;
    }
    return dst.data == args->dst.data;
}

void opencv_knn(metric_kind metric, const kiln_mat *query, const kiln_mat *train, const kiln_mat *index,
                const kiln_mat *distance, const kiln_mat *mask, bool cross)
{
    static const int norms[] = {cv::NORM_L1, cv::NORM_L2, cv::NORM_L2SQR, cv::NORM_HAMMING, cv::NORM_HAMMING2};
    cv::Mat found, distances;
    cv::batchDistance(as_mat(*query), as_mat(*train), distances, -1, found, norms[metric],
                      static_cast<int>(index->cols), mask ? as_mat(*mask) : cv::Mat(), 0, cross);
    found.copyTo(as_mat(*index));
    distances.convertTo(as_mat(*distance), CV_32F);
}
