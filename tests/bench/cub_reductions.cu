/* CUB as a peer for reductions, with one type of each size and one channel. Only its rows and its histogram take a
 * step. Each statistic is one fused pass, except for the places of the extremes, for which CUB has two functions. */
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include "bench.h"

namespace
{
template <typename T> using limits = cuda::std::numeric_limits<T>;
template <typename T> using total = cuda::std::conditional_t<limits<T>::is_integer, int64_t, double>;
template <typename T> struct two {
    T first, second;
};

/* Each of these has the accumulator of an element, a merge of two, and the result from the last. */
template <typename T, reduce_kind kind> struct adding {
    using accumulator = cuda::std::conditional_t<kind == R_count_nonzero, uint32_t, total<T>>;
    static constexpr accumulator none = 0;
    __device__ accumulator operator()(T a) const
    {
        return kind == R_sum ? a : kind == R_count_nonzero ? a != 0 : (accumulator)a * a;
    }
    __device__ accumulator operator()(cuda::std::tuple<T, T> pair) const
    {
        const accumulator gap = (accumulator)cuda::std::get<0>(pair) - cuda::std::get<1>(pair);
        return gap < 0 ? -gap : gap;
    }
    using merge = cuda::std::plus<>;
    struct finish {
        double count;
        __device__ double operator()(accumulator t) const
        {
            return kind == R_norm_l2 ? sqrt((double)t) : (double)t;
        }
    };
};

template <typename T> struct extremes {
    using accumulator = two<T>;
    static constexpr accumulator none = {limits<T>::max(), limits<T>::lowest()};
    __device__ accumulator operator()(T a) const
    {
        return {a, a};
    }
    struct merge {
        __device__ accumulator operator()(accumulator a, accumulator b) const
        {
            return {a.first < b.first ? a.first : b.first, a.second > b.second ? a.second : b.second};
        }
    };
    struct finish {
        double count;
        __device__ two<double> operator()(accumulator t) const
        {
            return {(double)t.first, (double)t.second};
        }
    };
};

template <typename T> struct moments {
    using accumulator = two<total<T>>;
    static constexpr accumulator none = {0, 0};
    __device__ accumulator operator()(T a) const
    {
        return {a, (total<T>)a * a};
    }
    struct merge {
        __device__ accumulator operator()(accumulator a, accumulator b) const
        {
            return {a.first + b.first, a.second + b.second};
        }
    };
    struct finish {
        double count;
        __device__ two<double> operator()(accumulator t) const
        {
            return {t.first / count, sqrt(t.second / count - t.first / count * (t.first / count))};
        }
    };
};

template <typename S, typename Result, typename In> bool reduce(In in, const reduce_args *args)
{
    const int count = (int)(args->src[0].rows * args->src[0].cols * args->src[0].channels);
    const auto out = thrust::make_transform_output_iterator(static_cast<Result *>(args->dst[0].data),
                                                            typename S::finish{(double)count});
    size_t size = args->workspace.size;
    return cub::DeviceReduce::TransformReduce(args->workspace.data, size, in, out, count, typename S::merge(), S(),
                                              S::none, args->stream) == cudaSuccess;
}

template <typename T> bool places(const T *in, reduce_args *args)
{
    kiln_mat *dst = args->dst;
    const int64_t count = args->src[0].rows * args->src[0].cols;
    size_t size = args->workspace.size;
    dst[0].type = dst[1].type = args->src[0].type;
    dst[2].type = dst[3].type = KILN_INT;
    dst[2].channels = dst[3].channels = 1;
    return cub::DeviceReduce::ArgMin(args->workspace.data, size, in, (T *)dst[0].data, (int *)dst[2].data, count,
                                     args->stream) == cudaSuccess &&
           cub::DeviceReduce::ArgMax(args->workspace.data, size, in, (T *)dst[1].data, (int *)dst[3].data, count,
                                     args->stream) == cudaSuccess;
}

struct row_offset {
    int step, more;
    __host__ __device__ int operator()(int y) const
    {
        return y * step + more;
    }
};

template <typename T, typename Result, typename F> bool rows(const T *in, const reduce_args *args, F merge, Result none)
{
    const kiln_mat &src = args->src[0];
    const auto offsets = [&](int64_t more) {
        return thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                               row_offset{(int)(src.step / sizeof(T)), (int)more});
    };
    size_t size = args->workspace.size;
    return cub::DeviceSegmentedReduce::Reduce(args->workspace.data, size, in, static_cast<Result *>(args->dst[0].data),
                                              (int)src.rows, offsets(0), offsets(src.cols), merge, none,
                                              args->stream) == cudaSuccess;
}

bool histogram(reduce_args *args)
{
    const kiln_mat &src = args->src[0];
    size_t size = args->workspace.size;
    args->dst[0].type = KILN_INT;
    return cub::DeviceHistogram::HistogramEven(args->workspace.data, size, static_cast<const uint8_t *>(src.data),
                                               static_cast<int *>(args->dst[0].data), 257, 0, 256, (int)src.cols,
                                               (int)src.rows, src.step, args->stream) == cudaSuccess;
}

template <typename T, typename Sum> bool by_kind(const reduce_op *op, reduce_args *args, kiln_type sum_type)
{
    const kiln_mat &src = args->src[0];
    const auto *in = static_cast<const T *>(src.data);
    if (op->kind == R_row_sum || op->kind == R_row_max)
        return op->kind == R_row_max ? rows(in, args, cuda::maximum<>(), limits<T>::lowest())
                                     : op->to == sum_type && rows(in, args, cuda::std::plus<>(), Sum());
    if (src.step != src.cols * src.channels * sizeof(T))
        return false;
    switch (op->kind) {
    case R_sum:
        return reduce<adding<T, R_sum>, double>(in, args);
    case R_count_nonzero:
        return reduce<adding<T, R_count_nonzero>, double>(in, args);
    case R_norm_l2:
        return reduce<adding<T, R_norm_l2>, double>(in, args);
    case R_norm_diff_l1:
        return reduce<adding<T, R_norm_diff_l1>, double>(
            thrust::make_zip_iterator(in, static_cast<const T *>(args->src[1].data)), args);
    case R_min_max:
        return reduce<extremes<T>, two<double>>(in, args);
    case R_mean_std_dev:
        return reduce<moments<T>, two<double>>(in, args);
    default:
        return op->kind == R_min_max_loc && places(in, args);
    }
}

struct motion_test {
    int limit;
    __device__ int operator()(cuda::std::tuple<uint8_t, uint8_t, uint8_t> three) const
    {
        const auto [before, now, region] = three;
        return region && abs(now - before) > limit;
    }
};
} // namespace

bool reduce_with_cub(const reduce_op *op, reduce_args *args)
{
    if (op->masked || args->dst[0].channels > 1)
        return false;
    if (op->kind == R_histogram)
        return histogram(args);
    if (op->type == KILN_UCHAR || op->type == KILN_FLOAT)
        return op->type == KILN_UCHAR ? by_kind<uint8_t, int>(op, args, KILN_INT)
                                      : by_kind<float, double>(op, args, KILN_DOUBLE);
#ifndef FEW_TYPES /* each type takes 12 s to compile */
    if (op->type == KILN_USHORT || op->type == KILN_DOUBLE)
        return op->type == KILN_USHORT ? by_kind<uint16_t, int>(op, args, KILN_INT)
                                       : by_kind<double, double>(op, args, KILN_DOUBLE);
#endif
    return false;
}

bool cub_count_motion(const reduce_args *args, int limit)
{
    const auto bytes = [](const kiln_mat &m) { return static_cast<const uint8_t *>(m.data); };
    const kiln_mat &src = args->src[0];
    size_t size = args->workspace.size;
    return src.step == (size_t)src.cols &&
           cub::DeviceReduce::TransformReduce(
               args->workspace.data, size,
               thrust::make_zip_iterator(bytes(src), bytes(args->src[1]), bytes(args->mask)),
               static_cast<int *>(args->dst[0].data), (int)(src.rows * src.cols), cuda::std::plus<>(),
               motion_test{limit}, 0, args->stream) == cudaSuccess;
}
