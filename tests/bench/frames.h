/* Frames of noise, and rows of a report, for timing functions of a user's. This is C++. */
#ifndef FRAMES_H
#define FRAMES_H

#include <cstdio>
#include <vector>

#include "bench.h"

template <typename F> double time_of(size_t bytes, F call)
{
    const auto run = [](const void *f, int number) {
        check_cuda((*static_cast<const F *>(f))(number) ? cudaSuccess : cudaErrorInvalidValue);
    };
    return time_batches(run, &call, calls_for(bytes));
}

/* Copies of a matrix of noise, one after another. */
class rotation
{
  public:
    rotation(int64_t rows, int64_t cols, int channels, kiln_type type, int copies)
        : first(kiln_mat_wrap(nullptr, rows, cols, channels, type, 0)), spacing(whole_pages(first.step * rows)),
          count(copies)
    {
        check_cuda(cudaMallocAsync(&first.data, spacing * count, bench_stream()));
        fill_noise(first.data, spacing * count, bench_stream());
    }
    rotation(const rotation &) = delete;
    rotation &operator=(const rotation &) = delete;
    ~rotation()
    {
        cudaFreeAsync(first.data, bench_stream());
    }
    kiln_mat at(int number, bool roi) const
    {
        kiln_mat m = first;
        m.data = static_cast<char *>(m.data) + spacing * (number % count);
        return roi ? kiln_mat_roi(m, 1, 1, m.cols - 1, m.rows - 1) : m;
    }

  private:
    kiln_mat first;
    size_t spacing;
    int count;
};

template <typename T> std::vector<T> rows_of(kiln_mat m, int64_t y, int64_t rows = 1)
{
    std::vector<T> values(rows * m.cols);
    check_cuda(cudaStreamSynchronize(bench_stream()));
    check_cuda(cudaMemcpy2D(values.data(), m.cols * sizeof(T), kiln_mat_at(&m, 0, y), m.step, m.cols * sizeof(T), rows,
                            cudaMemcpyDeviceToHost));
    return values;
}

struct frame_size {
    const char *name;
    int64_t rows, cols;
    bool roi;
    size_t bytes(size_t per_pixel) const
    {
        return (rows - roi) * (cols - roi) * per_pixel;
    }
};

const frame_size frame_sizes[] = {{"1080p", 1080, 1920, true},
                                  {"4k", 2160, 3840, false},
                                  {"4k", 2160, 3840, true},
                                  {"large", 16384, 16384, false},
                                  {"large", 16384, 16384, true}};

/* Freed memory stays in the pool. Given back to the driver, it slows whatever is timed next. */
inline void start_report()
{
    cudaMemPool_t memory = nullptr;
    uint64_t keep_all = UINT64_MAX;
    check_cuda(cudaDeviceGetDefaultMemPool(&memory, 0));
    check_cuda(cudaMemPoolSetAttribute(memory, cudaMemPoolAttrReleaseThreshold, &keep_all));
    printf("%-26s %9s %9s %6s\n", "microseconds", "floor", "kiln", "eff.");
}

inline bool print_row(const char *name, const frame_size &size, size_t bytes, double kiln, bool right)
{
    const double floor = time_floor(bytes);
    printf("%-12s %-6s %-6s %9.2f %9.2f %6.3f%s\n", name, size.name, size.roi ? "roi" : "dense", floor, kiln,
           floor / kiln, right ? "" : " wrong");
    return right;
}

#endif
