#include "opencv_peer.h"

#include <vector>

#include <kiln/interop/opencv.h>
#include <map>

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <opencv2/imgproc.hpp>

static cv::Mat as_mat(const kiln_mat &m)
{
    if (!m.data)
        return {};
    return {static_cast<int>(m.rows), static_cast<int>(m.cols), CV_MAKETYPE(m.type, m.channels), m.data, m.step};
}

kiln_mat opencv_rectangle(const kiln_mat *parent, bool gpu, int x, int y, int width, int height)
{
    const cv::Mat whole = as_mat(*parent);
    const cv::cuda::GpuMat on_gpu(whole.size(), whole.type(), whole.data, whole.step);
    const cv::Rect part(x, y, width, height);
    return gpu ? KILN_MAT_FROM_OPENCV(on_gpu(part)) : KILN_MAT_FROM_OPENCV(whole(part));
}

kiln_mat opencv_cube(int dimensions)
{
    const cv::Mat cube = dimensions ? cv::Mat(std::vector<int>(dimensions, 2), CV_8U) : cv::Mat();
    return KILN_MAT_FROM_OPENCV(cube);
}

/* What OpenCV 5 shows of a cv::Mat made from a std::vector. */
struct one_dimension {
    const void *data;
    int rows, cols, kind;

    static int channels()
    {
        return 3;
    }
    int depth() const
    {
        return kind;
    }
    size_t elemSize1() const
    {
        return kind == KILN_FLOAT ? 4 : 1;
    }
    static size_t step1()
    {
        return 3;
    }
};

kiln_mat opencv_5_vector(const void *data, int length, int depth)
{
    const one_dimension vector = {data, 1, length, depth};
    return KILN_MAT_FROM_OPENCV(vector);
}

static cv::Scalar as_scalar(const kiln_scalar &s)
{
    return {s.v[0], s.v[1], s.v[2], s.v[3]};
}

using mats = std::vector<cv::Mat>;

/* For what OpenCV does with one number for all channels. */
static cv::Mat channel_by_channel(const op_traits *op, const op_args *args, const cv::Mat &a, int relation)
{
    mats planes;
    cv::split(a, planes);
    for (size_t i = 0; i < planes.size(); i++) {
        cv::Mat result;
        if (op->kind == CONVERT_SCALED)
            planes[i].convertTo(result, op->to, args->scalar.v[i], args->scalar2.v[i]);
        else
            cv::compare(planes[i], args->scalar.v[i], result, relation);
        planes[i] = result;
    }
    cv::Mat whole;
    cv::merge(planes, whole);
    return whole;
}

static cv::Mat interleave(const cv::Mat &re, const cv::Mat &im)
{
    cv::Mat both;
    cv::merge(mats{re.reshape(1), im.reshape(1)}, both);
    return both;
}

static void apply_complex(const op_traits *op, const op_args *args, const mats &src, mats &dst)
{
    const op_kind kind = op->kind;
    const bool interleaved = is_interleaved(op);
    const bool degrees = kind == PHASE_DEGREES || kind == POLAR_DEGREES || kind == CART_DEGREES;
    const cv::Mat a = interleaved ? src[0] : interleave(src[0], src[1]);
    mats in, out(2);
    cv::split(a, in);
    if (is_in(kind, SPECTRUM_PRODUCTS)) {
        cv::Mat product;
        cv::mulSpectrums(a, interleaved ? src[1] : interleave(src[2], src[3]), product, 0, kind == SPECTRA_CONJ);
        cv::split(product * (op->numbers ? args->numbers[0] : 1), out);
    } else if (kind == CART || kind == CART_DEGREES) {
        cv::polarToCart(in[0], in[1], out[0], out[1], degrees);
    } else {
        cv::cartToPolar(in[0], in[1], out[0], out[1], degrees);
    }
    if (kind == PHASE || kind == PHASE_DEGREES)
        out[0] = out[1];
    if (kind == MAGNITUDE_SQR)
        out[0] = out[0].mul(out[0]);
    if (interleaved && has_two_results(kind))
        return cv::merge(out, dst[0]);
    for (int i = 0; i < op->destinations; i++)
        out[i].reshape(dst[i].channels()).copyTo(dst[i]);
}

static void apply_layout(const op_traits *op, const op_args *args, const mats &src, mats &dst)
{
    static const std::map<int, int> borders = {{PAD_CONSTANT, cv::BORDER_CONSTANT},
                                               {PAD_REPLICATE, cv::BORDER_REPLICATE},
                                               {PAD_REFLECT, cv::BORDER_REFLECT},
                                               {PAD_REFLECT_101, cv::BORDER_REFLECT_101},
                                               {PAD_WRAP, cv::BORDER_WRAP}};
    std::vector<int> pairs;
    switch (op->kind) {
    case TRANSPOSE:
        return cv::transpose(src[0], dst[0]);
    case ROTATE_CW:
    case ROTATE_CCW:
        return cv::rotate(src[0], dst[0],
                          op->kind == ROTATE_CW ? cv::ROTATE_90_CLOCKWISE : cv::ROTATE_90_COUNTERCLOCKWISE);
    case FLIP_HORIZONTAL:
    case FLIP_VERTICAL:
    case FLIP_BOTH:
        return cv::flip(src[0], dst[0], op->kind == FLIP_BOTH ? -1 : op->kind == FLIP_HORIZONTAL);
    case SPLIT:
        return cv::split(src[0], dst.data());
    case MERGE:
        return cv::merge(src.data(), dst[0].channels(), dst[0]);
    case REORDER:
        for (int i = 0; i < dst[0].channels(); i++)
            pairs.insert(pairs.end(), {args->order[i], i});
        return cv::mixChannels(src.data(), 1, dst.data(), 1, pairs.data(), pairs.size() / 2);
    default:
        return cv::copyMakeBorder(src[0], dst[0], args->top, dst[0].rows - src[0].rows - args->top, args->left,
                                  dst[0].cols - src[0].cols - args->left, borders.at(op->kind),
                                  as_scalar(args->scalar));
    }
}

static void apply_to_elements(const op_traits *op, const op_args *args, const cv::Mat &a, const cv::Mat &b,
                              cv::Mat &dst)
{
    static const std::map<int, int> relations = {{EQ, cv::CMP_EQ}, {NE, cv::CMP_NE}, {LT, cv::CMP_LT},
                                                 {LE, cv::CMP_LE}, {GT, cv::CMP_GT}, {GE, cv::CMP_GE}};
    static const std::map<int, int> thresholds = {{BINARY, cv::THRESH_BINARY},
                                                  {BINARY_INV, cv::THRESH_BINARY_INV},
                                                  {TRUNC, cv::THRESH_TRUNC},
                                                  {TOZERO, cv::THRESH_TOZERO},
                                                  {TOZERO_INV, cv::THRESH_TOZERO_INV}};
    const cv::Mat mask = as_mat(args->mask);
    const cv::Scalar scalar = as_scalar(args->scalar);
    const cv::_InputArray other = op->scalars ? cv::_InputArray(scalar) : cv::_InputArray(b);
    const double *numbers = args->numbers, scale = op->numbers ? numbers[0] : 1;
    if (is_in(op->kind, THRESHOLDS))
        return (void)cv::threshold(a, dst, numbers[0], numbers[1], thresholds.at(op->kind));
    switch (op->kind) {
    case COPY:
        return a.copyTo(dst, mask);
    case SET:
        return (void)dst.setTo(scalar, mask);
    case SELECT:
        b.copyTo(dst);
        return a.copyTo(dst, mask);
    case NOT:
        return cv::bitwise_not(a, dst, mask);
    case AND:
        return cv::bitwise_and(a, other, dst, mask);
    case OR:
        return cv::bitwise_or(a, other, dst, mask);
    case XOR:
        return cv::bitwise_xor(a, other, dst, mask);
    case ADD:
        return cv::add(a, other, dst, mask, op->to);
    case SUBTRACT:
        return cv::subtract(a, other, dst, mask, op->to);
    case SUBTRACT_FROM:
        return cv::subtract(other, a, dst, mask, op->to);
    case ABSDIFF:
        return cv::absdiff(a, other, dst);
    case MULTIPLY:
        return cv::multiply(a, other, dst, scale, op->to);
    case DIVIDE:
        return cv::divide(a, other, dst, scale, op->to);
    case DIVIDE_INTO:
        return cv::divide(other, a, dst, 1, op->to);
    case WEIGHTED:
        return cv::addWeighted(a, numbers[0], b, numbers[1], numbers[2], dst, op->to);
    case LEAST:
        return cv::min(a, other, dst);
    case GREATEST:
        return cv::max(a, other, dst);
    case ABS:
        return cv::absdiff(a, cv::Scalar::all(0), dst);
    case SQR:
        return cv::multiply(a, a, dst);
    case SQRT:
        return cv::sqrt(a, dst);
    case EXP:
        return cv::exp(a, dst);
    case LOG:
        return cv::log(a, dst);
    case POW:
        return cv::pow(a, numbers[0], dst);
    case CONVERT:
        return a.convertTo(dst, op->to);
    case CONVERT_SCALED:
        return channel_by_channel(op, args, a, 0).copyTo(dst);
    case IN_RANGE:
        return cv::inRange(a, scalar, as_scalar(args->scalar2), dst);
    case LUT:
        return cv::LUT(a, b.clone(), dst);
    default:
        if (op->scalars)
            return channel_by_channel(op, args, a, relations.at(op->kind)).copyTo(dst);
        return cv::compare(a, b, dst, relations.at(op->kind));
    }
}

bool opencv_apply(const op_traits *op, const op_args *args)
{
    mats src, dst;
    for (int i = 0; i < MOST_OPERANDS; i++) {
        src.push_back(as_mat(args->src[i]));
        dst.push_back(as_mat(args->dst[i]));
    }
    try {
        if (is_in(op->kind, REARRANGEMENTS))
            apply_layout(op, args, src, dst);
        else if (is_in(op->kind, COMPLEX))
            apply_complex(op, args, src, dst);
        else
            apply_to_elements(op, args, src[0], src[1], dst[0]);
    } catch (const cv::Exception &) {
        return false;
    }
    return dst[0].data == args->dst[0].data;
}

/* For what OpenCV does on one channel. Gives a row of doubles for each result. */
static mats reduce_plane(reduce_kind kind, const cv::Mat &plane, const cv::Mat &mask)
{
    const auto row = [](const std::vector<double> &values) { return cv::Mat(values, true).reshape(1, 1); };
    cv::Mat result;
    if (kind == R_abs_sum || kind == R_sqr_sum)
        return {row({cv::norm(plane, kind == R_abs_sum ? cv::NORM_L1 : cv::NORM_L2SQR, mask)})};
    if (kind == R_sum || kind == R_count_nonzero) {
        plane.copyTo(result, mask);
        return {row({kind == R_sum ? cv::sum(result)[0] : cv::countNonZero(result)})};
    }
    if (kind == R_mean_std_dev) {
        cv::Mat deviation;
        cv::meanStdDev(plane, result, deviation, mask);
        return {result, deviation};
    }
    if (kind == R_otsu)
        return {row({cv::threshold(plane, result, 0, 1, cv::THRESH_OTSU)})};
    if (kind == R_histogram) {
        cv::calcHist(mats{plane}, {0}, mask, result, {256}, {0, 256});
        return {result.reshape(1, 1)};
    }
    double least = 0, greatest = 0;
    cv::Point2i least_at, greatest_at;
    cv::minMaxLoc(plane, &least, &greatest, &least_at, &greatest_at, mask);
    return {row({least}), row({greatest}), row({1.0 * least_at.x, 1.0 * least_at.y}),
            row({1.0 * greatest_at.x, 1.0 * greatest_at.y})};
}

static void reduce_planes(reduce_kind kind, const reduce_args *args)
{
    mats planes, results[4];
    cv::split(as_mat(args->src[0]), planes);
    for (const cv::Mat &plane : planes) {
        const mats own = reduce_plane(kind, plane, as_mat(args->mask));
        for (size_t i = 0; i < own.size(); i++)
            results[i].push_back(own[i]);
    }
    for (int i = 0; i < 4 && args->dst[i].channels; i++) {
        cv::Mat whole;
        cv::merge(results[i], whole);
        whole.reshape(args->dst[i].channels).convertTo(as_mat(args->dst[i]), CV_64F);
    }
}

/* OpenCV's rows, columns and integrals take few pairs of types, so most go through double. */
static void reduce_whole(const reduce_op *op, const reduce_args *args)
{
    static const std::map<int, int> norms = {{R_norm_l1, cv::NORM_L1},        {R_norm_l2, cv::NORM_L2},
                                             {R_norm_max, cv::NORM_INF},      {R_norm_diff_l1, cv::NORM_L1},
                                             {R_norm_diff_l2, cv::NORM_L2},   {R_norm_diff_max, cv::NORM_INF},
                                             {R_normalize_l1, cv::NORM_L1},   {R_normalize_l2, cv::NORM_L2},
                                             {R_normalize_max, cv::NORM_INF}, {R_normalize_min_max, cv::NORM_MINMAX}};
    static const std::map<int, int> ways = {{R_row_sum, cv::REDUCE_SUM}, {R_row_mean, cv::REDUCE_AVG},
                                            {R_row_min, cv::REDUCE_MIN}, {R_row_max, cv::REDUCE_MAX},
                                            {R_col_sum, cv::REDUCE_SUM}, {R_col_mean, cv::REDUCE_AVG},
                                            {R_col_min, cv::REDUCE_MIN}, {R_col_max, cv::REDUCE_MAX}};
    const cv::Mat a = as_mat(args->src[0]), mask = as_mat(args->mask);
    cv::Mat dst = as_mat(args->dst[0]), wide, result, squares;
    a.convertTo(wide, is_one_of(op->kind, INTEGRALS) && op->type == KILN_UCHAR ? CV_8U : CV_64F);
    if (is_one_of(op->kind, NORMS)) {
        dst = cv::norm(a, norms.at(op->kind), mask);
    } else if (is_one_of(op->kind, DIFFERENCE_NORMS)) {
        dst = cv::norm(a, as_mat(args->src[1]), norms.at(op->kind), mask);
    } else if (is_one_of(op->kind, OF_LINES)) {
        cv::reduce(wide, result, is_one_of(op->kind, OF_ROWS), ways.at(op->kind));
        result.convertTo(dst, op->to);
    } else if (is_one_of(op->kind, NORMALIZATIONS)) {
        cv::normalize(a, dst, args->numbers[0], args->numbers[1], norms.at(op->kind), op->to, mask);
    } else {
        cv::integral(wide, result, squares, wide.depth() == CV_8U ? op->to : CV_64F, CV_64F);
        (op->kind == R_integral ? result : squares).convertTo(dst, op->to);
    }
}

bool opencv_reduce(const reduce_op *op, const reduce_args *args)
{
    try {
        if (is_one_of(op->kind, CHANNEL_SUMS | CHANNEL_STATISTICS) || op->kind == R_histogram || op->kind == R_otsu)
            reduce_planes(op->kind, args);
        else
            reduce_whole(op, args);
    } catch (const cv::Exception &) {
        return false;
    }
    return true;
}

void opencv_knn(metric_kind metric, const kiln_mat *query, const kiln_mat *train, const kiln_mat *index,
                const kiln_mat *distance, const kiln_mat *mask, bool cross)
{
    static const std::map<int, int> norms = {{METRIC_l1, cv::NORM_L1},
                                             {METRIC_l2, cv::NORM_L2},
                                             {METRIC_l2sqr, cv::NORM_L2SQR},
                                             {METRIC_hamming, cv::NORM_HAMMING},
                                             {METRIC_hamming2, cv::NORM_HAMMING2}};
    cv::Mat found, distances;
    cv::batchDistance(as_mat(*query), as_mat(*train), distances, -1, found, norms.at(metric),
                      static_cast<int>(index->cols), mask ? as_mat(*mask) : cv::Mat(), 0, cross);
    found.copyTo(as_mat(*index));
    distances.convertTo(as_mat(*distance), CV_32F);
}
