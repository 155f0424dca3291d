/* Times blends, arg_max, masks' boxes and lists, maps by a histogram, work that is easy to get slow, and the motion
 * example, beside the floor. The tests check their results.
 * usage: kiln-bench-steps [REGULAR_EXPRESSION] */
#include <vector>

#include "image_bench.h"
#include "scramble.h"
#include "step_stamps.h"

namespace
{
using step_call = std::function<kiln_status()>;

/* Takes its views from the allocator, and returns the call on them. */
struct step_case {
    std::string name;
    std::function<step_call(allocator &, size)> prepare;
};

const size large = {12288, 8192};

__global__ void keep_some(kiln_mat mask, unsigned percent)
{
    const int64_t n = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    uint8_t *byte = (uint8_t *)mask.data + n / mask.cols * mask.step + n % mask.cols;
    if (n < mask.rows * mask.cols)
        *byte = scramble((uintptr_t)byte) % 100 < percent ? *byte | 1 : 0;
}

/* Bytes of which this many in 100 aren't zero. */
kiln_mat take_sparse(allocator &a, size s, unsigned percent)
{
    const kiln_mat mask = a.take(s, 1, KILN_UCHAR);
    keep_some<<<(unsigned)(mask.rows * mask.cols / 256 + 1), 256, 0, bench_stream()>>>(mask, percent);
    return mask;
}

/* For a view that is read twice, or read and written. */
kiln_mat count_again(allocator &a, kiln_mat m)
{
    a.bytes += (size_t)(m.rows * m.cols * m.channels) * kiln_type_size(m.type);
    return m;
}

kiln_batch take_planes(allocator &a, size s, int count, kiln_type type)
{
    const kiln_mat all = a.take({s.cols, s.rows * count}, 1, type);
    return kiln_batch_of(kiln_mat_roi(all, 0, 0, s.cols, s.rows), count, (size_t)s.rows * all.step);
}

/* So that many channels take about as many bytes as four. */
size shortened(size s, int channels)
{
    return {s.cols, 4 * s.rows / channels};
}

kiln_workspace workspace()
{
    return {pool_start + pool_bytes / 16 * 15, pool_bytes / 16};
}

kiln_mat take_result(allocator &a, int channels, kiln_type type)
{
    return a.take({1, 1}, channels, type);
}

/* clang-format off */
#define CASE(name, views, call) \
    {name, [=](allocator &a, size s) { const std::vector<kiln_mat> v views; return step_call([=] { return call; }); }}
#define VIEWS(...) {__VA_ARGS__}
#define BYTES(channels) a.take(s, channels, KILN_UCHAR)
#define FLOATS(channels) a.take(s, channels, KILN_FLOAT)
#define ON bench_stream()

void add_blends(std::vector<step_case> &cases)
{
    cases.insert(cases.end(), {
        CASE("accumulate_weighted/uchar1", VIEWS(BYTES(1), count_again(a, FLOATS(1))),
             kiln_accumulate_weighted_uchar_float(v[0], 0.1, v[1], ON)),
        CASE("blend/uchar1", VIEWS(BYTES(1), BYTES(1), BYTES(1), BYTES(1)), kiln_blend_uchar(v[0], v[1], v[2], v[3], ON)),
        CASE("blend/uchar3", VIEWS(BYTES(3), BYTES(3), BYTES(1), BYTES(3)), kiln_blend_uchar(v[0], v[1], v[2], v[3], ON)),
        CASE("blend/float1", VIEWS(FLOATS(1), FLOATS(1), FLOATS(1), FLOATS(1)), kiln_blend_float(v[0], v[1], v[2], v[3], ON)),
        CASE("blend_alpha/uchar3", VIEWS(BYTES(4), BYTES(3), BYTES(3)), kiln_blend_alpha_uchar(v[0], v[1], v[2], ON)),
        CASE("blend_alpha/uchar4", VIEWS(BYTES(4), BYTES(4), BYTES(4)), kiln_blend_alpha_uchar(v[0], v[1], v[2], ON))});
}

void add_masks_and_histograms(std::vector<step_case> &cases)
{
    for (const unsigned percent : {1, 50}) {
        const std::string share = "/uchar1/" + std::to_string(percent) + "%";
        cases.insert(cases.end(), {
            CASE("bounding_box" + share,
                 VIEWS(take_sparse(a, s, percent), take_result(a, 4, KILN_INT), take_result(a, 1, KILN_DOUBLE)),
                 kiln_bounding_box_uchar(v[0], v[1], v[2], workspace(), ON)),
            CASE("find_nonzero" + share,
                 VIEWS(take_sparse(a, s, percent), a.take({2 * s.cols / 100 * (int)percent, s.rows}, 1, KILN_INT),
                       take_result(a, 1, KILN_INT)),
                 kiln_find_nonzero_uchar(v[0], kiln_mat_wrap(v[1].data, v[1].rows * v[1].cols / 2, 2, 1, KILN_INT, 0),
                                         v[2], workspace(), ON))});
    }
    cases.insert(cases.end(), {
        CASE("threshold_otsu/uchar1", VIEWS(count_again(a, BYTES(1)), BYTES(1), take_result(a, 1, KILN_DOUBLE)),
             kiln_threshold_otsu_uchar(v[0], 255, v[1], v[2], workspace(), ON)),
        CASE("equalize_histogram/uchar1", VIEWS(count_again(a, BYTES(1)), BYTES(1)),
             kiln_equalize_histogram_uchar(v[0], v[1], workspace(), ON))});
}

void add_cliffs(std::vector<step_case> &cases)
{
    const byte_table table = {{0}};
    const polynomial terms = {{0}};
    for (const int channels : {1, 3})
        cases.push_back(CASE("transpose/uchar" + std::to_string(channels),
                             VIEWS(BYTES(channels), a.take({s.rows, s.cols}, channels, KILN_UCHAR)),
                             kiln_transpose_uchar(v[0], v[1], ON)));
    for (const unsigned percent : {100, 90})
        cases.push_back(CASE("divide_scaled/uchar1/" + std::to_string(percent) + "%",
                             VIEWS(take_sparse(a, s, percent), take_sparse(a, s, percent), BYTES(1)),
                             kiln_divide_scaled_uchar(v[0], v[1], 255, v[2], ON)));
    cases.insert(cases.end(), {
        CASE("own_table/uchar1", VIEWS(BYTES(1), BYTES(1)), by_table(v[0], table, v[1], ON)),
        CASE("own_polynomial/float1", VIEWS(FLOATS(1), FLOATS(1)), by_polynomial(v[0], terms, v[1], ON))});
}
/* clang-format on */

template <class Channels, class Planes>
void add_arg_max(std::vector<step_case> &cases, const std::string &word, kiln_type type, int count, Channels *channels,
                 Planes *planes)
{
    const std::string suffix = "/" + word + std::to_string(count);
    cases.push_back(CASE("arg_max" + suffix,
                         VIEWS(a.take(shortened(s, count), count, type), a.take(shortened(s, count), 1, KILN_UCHAR)),
                         channels(v[0], v[1], ON)));
    cases.push_back({"arg_max_planes" + suffix, [=](allocator &a, size s) {
                         const kiln_batch src = take_planes(a, shortened(s, count), count, type);
                         const kiln_mat dst = a.take(shortened(s, count), 1, KILN_UCHAR);
                         return step_call([=] { return planes(src, dst, ON); });
                     }});
}

void add_planes(std::vector<step_case> &cases, int count, bool splitting)
{
    cases.push_back({(splitting ? "split/uchar" : "merge/uchar") + std::to_string(count), [=](allocator &a, size s) {
                         const kiln_mat whole = a.take(shortened(s, count), count, KILN_UCHAR);
                         const kiln_batch all = take_planes(a, shortened(s, count), count, KILN_UCHAR);
                         std::vector<kiln_mat> planes((size_t)count);
                         for (int i = 0; i < count; i++)
                             planes[(size_t)i] = kiln_batch_at(all, i);
                         return step_call([=] {
                             return splitting ? kiln_split_uchar(whole, planes.data(), count, ON)
                                              : kiln_merge_uchar(planes.data(), count, whole, ON);
                         });
                     }});
}

/* Each frame comes from memory. The other images are the same from frame to frame, as in the example. */
void time_detector()
{
    const std::string name = "detect_motion/uchar1/3840x2160/dense";
    if (!is_wanted(name))
        return;
    allocator a = {"dense", 0, 0};
    const size s = uhd;
    detector d = {{},
                  FLOATS(1),
                  BYTES(1),
                  BYTES(1),
                  BYTES(1),
                  take_result(a, 4, KILN_INT),
                  take_result(a, 1, KILN_DOUBLE),
                  workspace()};
    std::vector<cudaGraphExec_t> graphs((size_t)sets_for((size_t)s.rows * s.cols));
    for (cudaGraphExec_t &ready : graphs) {
        cudaGraph_t graph = nullptr;
        d.luma = BYTES(1);
        check_cuda(cudaStreamBeginCapture(ON, cudaStreamCaptureModeGlobal));
        require(detect_motion(&d, ON));
        check_cuda(cudaStreamEndCapture(ON, &graph));
        check_cuda(cudaGraphInstantiateWithFlags(&ready, graph, 0));
        check_cuda(cudaGraphUpload(ready, ON));
        check_cuda(cudaGraphDestroy(graph));
    }
    fill_noise(pool_start, a.used, ON);
    const size_t bytes = 10 * (size_t)s.rows * s.cols; /* the frame and the mask, and the background twice */
    print_row(name, bytes,
              time_calls(bytes, [&](int n) { check_cuda(cudaGraphLaunch(graphs[n % graphs.size()], ON)); }), NAN);
    for (cudaGraphExec_t ready : graphs)
        check_cuda(cudaGraphExecDestroy(ready));
}

void time_case(const step_case &c, size s, const std::string &layout)
{
    const std::string name = c.name + "/" + std::to_string(s.cols) + "x" + std::to_string(s.rows) + "/" + layout;
    if (!is_wanted(name))
        return;
    fill_noise(pool_start, pool_bytes, bench_stream());
    allocator a = {layout, 0, 0};
    std::vector<step_call> sets = {c.prepare(a, s)};
    const size_t bytes = a.bytes;
    while ((int)sets.size() < sets_for(bytes))
        sets.push_back(c.prepare(a, s));
    print_row(name, bytes, time_calls(bytes, [&](int n) { require(sets[n % sets.size()]()); }), NAN);
}
} // namespace

int main(int argc, char **argv)
{
    open_bench(argc, argv);
    std::vector<step_case> cases;
    add_blends(cases);
    for (const int count : {4, 21, 32, 150}) {
        add_arg_max(cases, "float", KILN_FLOAT, count, kiln_arg_max_float_uchar, kiln_arg_max_planes_float_uchar);
        add_arg_max(cases, "half", KILN_HALF, count, kiln_arg_max_half_uchar, kiln_arg_max_planes_half_uchar);
    }
    add_masks_and_histograms(cases);
    add_cliffs(cases);
    for (const int count : {16, 200}) {
        add_planes(cases, count, true);
        add_planes(cases, count, false);
    }
    for (const step_case &c : cases)
        for (const size s : {uhd, large})
            for (const char *layout : {"dense", "roi", "odd"})
                time_case(c, s, layout);
    time_detector();
    return EXIT_SUCCESS;
}
