/* Checks a reduction of an image that is too large for the tests' reference, with plain loops in double. */
#include <vector>

#include "bench.h"

namespace
{
enum { THREADS = 128, MOST_LINES = 16384, MOST_PIECES = 5 * MOST_LINES };

/* Places are indices in row-major order. */
struct facts {
    double count = 0, nonzero = 0, sum = 0, sizes = 0, squares = 0, peak = 0;
    double least = HUGE_VAL, greatest = -HUGE_VAL, least_at = 0, greatest_at = 0;

    __host__ __device__ void add(const facts &f)
    {
        count += f.count, nonzero += f.nonzero, sum += f.sum, sizes += f.sizes, squares += f.squares;
        peak = fmax(peak, f.peak);
        if (f.least < least || (f.least == least && f.least_at < least_at))
            least = f.least, least_at = f.least_at;
        if (f.greatest > greatest || (f.greatest == greatest && f.greatest_at < greatest_at))
            greatest = f.greatest, greatest_at = f.greatest_at;
    }
};

struct verdict {
    unsigned long long wrong;
    unsigned bins[4][256];
};

__host__ __device__ double at(const kiln_mat &m, int64_t y, int64_t x, int channel)
{
    return value_of(read_element(&m, y, x, channel), m.type);
}

__device__ bool selects(const reduce_args &args, int64_t y, int64_t x)
{
    return !args.mask.channels || at(args.mask, y, x, 0) != 0;
}

/* Whether an element is the rounding of something within `slack` of the value. */
__host__ __device__ bool is_close(double actual, kiln_type type, double value, double slack)
{
    return actual >= value_of(nearest_element(value - slack, type), type) &&
           actual <= value_of(nearest_element(value + slack, type), type);
}

/* Each channel of each row or column is shared among `parts` threads. */
__global__ void study_lines(const __grid_constant__ reduce_args args, bool by_row, int parts, facts *lines, verdict *v,
                            bool bins)
{
    const kiln_mat &src = args.src[0];
    const int n = (int)(blockIdx.x * THREADS + threadIdx.x), count = (int)(by_row ? src.rows : src.cols);
    const int channel = n % src.channels, line = n / src.channels % count, part = n / src.channels / count;
    facts f;
    if (part >= parts)
        return;
    for (int64_t i = part; i < (by_row ? src.cols : src.rows); i += parts) {
        const int64_t y = by_row ? line : i, x = by_row ? i : line;
        const double value = at(src, y, x, channel) - (args.src[1].channels ? at(args.src[1], y, x, channel) : 0);
        const auto index = (double)(y * src.cols + x);
        if (!selects(args, y, x))
            continue;
        f.add({1, value != 0 ? 1.0 : 0, value, fabs(value), value * value, fabs(value), value, value, index, index});
        if (bins)
            atomicAdd(&v->bins[channel][(int)value], 1);
    }
    lines[n] = f;
}

/* The sum over a rectangle, from an integral, and the size of the entries that gave it. */
__device__ double rect_sum(const kiln_mat &m, int64_t y, int64_t x, int channel, int side, double *size)
{
    const double sum = at(m, y + side, x + side, channel) - at(m, y + side, x, channel) -
                       (at(m, y, x + side, channel) - at(m, y, x, channel));
    *size = m.type == KILN_INT ? 0 : fabs(at(m, y + side, x + side, channel)) + 1e3;
    return m.type == KILN_INT ? (int32_t)(int64_t)sum : sum;
}

__device__ bool is_integrated(const reduce_op &op, const reduce_args &args, int64_t y, int64_t x, int channel)
{
    if (y == 0 || x == 0)
        return at(args.dst[0], y, x, channel) == 0;
    double size = 0;
    const double sum = rect_sum(args.dst[0], y - 1, x - 1, channel, 1, &size),
                 value = at(args.src[0], y - 1, x - 1, channel);
    const double factor = op.kind == R_integral_sqr ? value : 1;
    return op.to == KILN_INT ? sum == (int32_t)((int64_t)value * (int64_t)factor)
                             : fabs(sum - value * factor) <= 1e-13 * size;
}

__device__ bool is_deviation(const reduce_args &args, int64_t y, int64_t x, int channel)
{
    double size = 0;
    const double area = args.width * args.width, sum = rect_sum(args.src[0], y, x, channel, args.width, &size);
    const double squares = rect_sum(args.src[1], y, x, channel, args.width, &size);
    const double spread = area * (uint32_t)(int32_t)squares - sum * sum;
    return is_close(at(args.dst[0], y, x, channel), KILN_FLOAT, sqrt(fmax(spread, 0.0)) / area,
                    1e-6 * sqrt(fabs(spread) + sum * sum));
}

/* A thread for each pixel of the destination. A normalization has these facts about the source. */
__global__ void check_image(const __grid_constant__ reduce_op op, const __grid_constant__ reduce_args args, facts f,
                            verdict *v)
{
    const kiln_mat &dst = args.dst[0];
    const unsigned n = blockIdx.x * THREADS + threadIdx.x, x = n % (unsigned)dst.cols, y = n / (unsigned)dst.cols;
    const double origin = op.kind == R_normalize_min_max ? f.least : 0;
    const double size = op.kind == R_normalize_l1    ? f.sizes
                        : op.kind == R_normalize_l2  ? sqrt(f.squares)
                        : op.kind == R_normalize_max ? f.peak
                                                     : f.greatest - f.least;
    for (int channel = 0; y < dst.rows && channel < dst.channels && selects(args, y, x); channel++) {
        bool right = false;
        if (is_one_of(op.kind, NORMALIZATIONS)) {
            const double value = (at(args.src[0], y, x, channel) - origin) * args.numbers[0] / size;
            right = is_close(at(dst, y, x, channel), dst.type, value, 1e-6 * fabs(value));
        } else {
            right =
                op.kind == R_rect_std_dev ? is_deviation(args, y, x, channel) : is_integrated(op, args, y, x, channel);
        }
        if (!right)
            atomicAdd(&v->wrong, 1);
    }
}

template <typename T> std::vector<T> downloaded(const void *data, size_t count)
{
    std::vector<T> values(count);
    check_cuda(cudaMemcpyAsync(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost, bench_stream()));
    check_cuda(cudaStreamSynchronize(bench_stream()));
    return values;
}

/* A dense result, as doubles. */
std::vector<double> values_in(kiln_mat result)
{
    std::vector<char> bytes =
        downloaded<char>(result.data, result.rows * result.cols * result.channels * size_of(result.type));
    std::vector<double> values(result.rows * result.cols * result.channels);
    result.data = bytes.data();
    for (size_t n = 0; n < values.size(); n++)
        values[n] = at(result, 0, 0, (int)n);
    return values;
}

/* Result i, and the size that its error is measured by. */
std::pair<double, double> expected(reduce_kind kind, int i, const facts &f)
{
    const double mean = f.sum / f.count, deviation = sqrt(f.squares / f.count - mean * mean);
    if (kind == R_sum || kind == R_row_sum || kind == R_col_sum)
        return {f.sum, f.sizes};
    if (kind == R_mean_std_dev || kind == R_row_mean || kind == R_col_mean)
        return {i ? deviation : mean, f.sizes / f.count};
    if (kind == R_abs_sum || kind == R_norm_l1 || kind == R_norm_diff_l1)
        return {f.sizes, f.sizes};
    if (kind == R_norm_l2 || kind == R_norm_diff_l2)
        return {sqrt(f.squares), sqrt(f.squares)};
    if (kind == R_sqr_sum)
        return {f.squares, f.squares};
    if (kind == R_norm_max || kind == R_norm_diff_max)
        return {f.peak, f.peak};
    return {kind == R_count_nonzero                       ? f.nonzero
            : i || kind == R_row_max || kind == R_col_max ? f.greatest
                                                          : f.least,
            0};
}

bool has_results(reduce_kind kind, const reduce_args *args, const std::vector<facts> &all, bool roughly)
{
    const double error = roughly ? 1e-3 : 1e-11;
    bool right = true;
    for (int i = 0; i < 2 && args->dst[i].channels; i++) {
        const std::vector<double> actual = values_in(args->dst[i]);
        for (size_t n = 0; n < all.size(); n++) {
            const auto [value, size] = expected(kind, i, all[n]);
            right = right && is_close(actual[n], args->dst[i].type, value, error * size);
        }
    }
    for (int i = 2; i < 4 && args->dst[i].channels && !roughly; i++) { /* a peer may give any of several equals */
        const std::vector<double> place = values_in(args->dst[i]);
        const double index = place[0] + (place.size() > 1 ? place[1] * (double)args->src[0].cols : 0);
        right = right && index == (i == 2 ? all[0].least_at : all[0].greatest_at);
    }
    return right;
}

bool has_bins(const kiln_mat &result, const verdict &v)
{
    const std::vector<double> actual = values_in(result);
    bool right = true;
    for (int n = 0; n < 256 * result.channels; n++)
        right = right && actual[n] == (result.type == KILN_INT ? v.bins[n / 256][n % 256]
                                                               : v.bins[n % result.channels][n / result.channels]);
    return right;
}

/* Of very many rows' or columns' results, the last are checked. */
reduce_args last_lines(reduce_kind kind, reduce_args args)
{
    for (kiln_mat *m : {args.src, args.dst}) {
        const int64_t y = is_one_of(kind, OF_ROWS) && m->rows > MOST_LINES ? m->rows - MOST_LINES : 0;
        const int64_t x = is_one_of(kind, OF_COLUMNS) && m->cols > MOST_LINES ? m->cols - MOST_LINES : 0;
        *m = kiln_mat_roi(*m, x, y, m->cols - x, m->rows - y);
    }
    return args;
}
} // namespace

bool is_reduced(const reduce_op *op, const reduce_args *whole, bool roughly)
{
    const reduce_args part = last_lines(op->kind, *whole), *args = &part;
    static facts *lines;
    static verdict *v;
    const kiln_mat &src = args->src[0], &dst = args->dst[0];
    const bool by_row = is_one_of(op->kind, OF_ROWS) || src.cols > MOST_LINES;
    const int64_t each_part = (by_row ? src.rows : src.cols) * src.channels;
    const int parts = (int)(each_part < MOST_LINES ? MOST_LINES / each_part : 1);
    const size_t count = each_part * parts;
    if (!lines) {
        check_cuda(cudaMalloc(&lines, MOST_PIECES * sizeof *lines));
        check_cuda(cudaMalloc(&v, sizeof *v));
    }
    check_cuda(cudaMemsetAsync(v, 0, sizeof *v, args->stream));
    std::vector<facts> all(is_one_of(op->kind, OF_IMAGES | OF_LINES) ? dst.rows * dst.cols * dst.channels : 1);
    if (!is_one_of(op->kind, OF_HISTOGRAMS | INTEGRALS | OF_INTEGRALS)) {
        study_lines<<<count / THREADS + 1, THREADS, 0, args->stream>>>(*args, by_row, parts, lines, v,
                                                                       op->kind == R_histogram);
        const std::vector<facts> each = downloaded<facts>(lines, count);
        for (size_t n = 0; n < count; n++)
            all[n % all.size()].add(each[n]);
    }
    if (is_one_of(op->kind, OF_IMAGES | OF_LINES))
        return has_results(op->kind, args, all, roughly);
    if (op->kind == R_histogram)
        return has_bins(dst, downloaded<verdict>(v, 1)[0]);
    check_image<<<dst.rows * dst.cols / THREADS + 1, THREADS, 0, args->stream>>>(*op, *args, all[0], v);
    check_cuda(cudaGetLastError());
    return downloaded<verdict>(v, 1)[0].wrong == 0;
}
