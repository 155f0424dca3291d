/* What the benchmarks of sampling and of filters share: a pool of images, and a row of figures for each case. */
#ifndef IMAGE_BENCH_H
#define IMAGE_BENCH_H

#include <regex.h>

#include <cstdio>
#include <functional>
#include <string>

#include "bench.h"

struct size {
    int cols, rows;
};

const size uhd = {3840, 2160}, hd = {1920, 1080}, vga = {640, 480};
const size_t pool_bytes = (size_t)2 << 30;
inline char *pool_start;
inline regex_t case_filter;

/* Hands out a case's views from the pool. An ROI starts at (1, 1) of a parent with a pitch of 256 bytes. */
struct allocator {
    std::string layout;
    size_t used;  /* of the pool */
    size_t bytes; /* in the views */

    kiln_mat take(size s, int channels, kiln_type type)
    {
        const size_t element = kiln_type_size(type), pixel = channels * element, row = s.cols * pixel;
        const size_t step = layout == "roi" ? (row + pixel + 255) / 256 * 256 : layout == "odd" ? row + element : row;
        const kiln_mat m = kiln_mat_wrap(pool_start + used + (layout == "roi" ? step + pixel : 0), s.rows, s.cols,
                                         channels, type, step);
        used += whole_pages(step * (s.rows + 1));
        bytes += row * s.rows;
        return m;
    }
};

/* A slow call is long enough to time alone. */
inline double time_calls(size_t bytes, const std::function<void(int)> &call)
{
    const auto run = [](const void *f, int number) { (*static_cast<const std::function<void(int)> *>(f))(number); };
    const double rough = time_batches(run, &call, 1);
    return rough > 200 ? rough : time_batches(run, &call, calls_for(bytes));
}

inline void require(kiln_status status)
{
    if (status) {
        (void)fprintf(stderr, "kiln: %s\n", kiln_status_string(status));
        exit(EXIT_FAILURE);
    }
}

inline void print_row(const std::string &name, size_t bytes, double kiln, double npp)
{
    const size_t half = whole_pages(bytes / 2), sets = sets_for(bytes);
    const double floor = time_calls(bytes, [&](int n) {
        char *from = pool_start + n % sets * 2 * half;
        launch_floor(from, from + half, bytes / 2, bench_stream());
    });
    printf("%-66s %8.1f %8.1f %8.1f\n", name.c_str(), floor, kiln, npp);
    (void)fflush(stdout);
}

inline bool is_wanted(const std::string &name)
{
    return regexec(&case_filter, name.c_str(), 0, nullptr, 0) == 0;
}

inline void open_bench(int argc, char **argv)
{
    if (argc > 2 || regcomp(&case_filter, argc == 2 ? argv[1] : ".", REG_EXTENDED | REG_NOSUB) != 0) {
        (void)fprintf(stderr, "usage: %s [REGULAR_EXPRESSION]\n", argv[0]);
        exit(EXIT_FAILURE);
    }
    check_cuda(cudaMalloc(&pool_start, pool_bytes));
    printf("%-66s %8s %8s %8s\n", "microseconds", "floor", "kiln", "npp");
}

#endif
