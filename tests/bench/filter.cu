/* Times filters and morphology beside the floor and NPP. The tests check their results.
 * usage: kiln-bench-filter [REGULAR_EXPRESSION] */
#include <vector>

#include "filter_bench.h"
#include "filter_stamps.h"
#include "image_bench.h"

namespace
{
struct filter_case {
    std::string op;
    kiln_type from, to;
    std::vector<int> sides;
    std::function<kiln_status(const filter_args &)> launch;
};

const kiln_border mirrored = {KILN_BORDER_REFLECT_101, {}};

const double *some_weights()
{
    static const std::vector<double> weights((size_t)KILN_MAX_WINDOW_SIDE * KILN_MAX_WINDOW_SIDE, 0.01);
    return weights.data();
}

const uint8_t *ellipse(int side)
{
    static uint8_t elements[KILN_MAX_WINDOW_SIDE + 1][KILN_MAX_WINDOW_SIDE * KILN_MAX_WINDOW_SIDE];
    return elements[side][side / 2] ? elements[side] : kiln_element_ellipse(elements[side], side, side);
}

filter_args lay_out(const filter_case &c, size s, int channels, int side, allocator &a)
{
    const size halved = {s.cols / 2, s.rows / 2};
    filter_args args = {};
    args.side = side;
    args.src = a.take(c.op == "pyr_up" ? halved : s, channels, c.from);
    args.dst = a.take(c.op == "pyr_down" ? halved : s, channels, c.to);
    if (c.op == "sobel_xy")
        args.second = a.take(s, channels, c.to);
    args.workspace = {pool_start + pool_bytes * 3 / 4, pool_bytes / 4};
    return args;
}

void time_case(const filter_case &c, size s, int channels, int side, const std::string &layout)
{
    const std::string name = c.op + "/" + std::to_string(side) + (c.from == KILN_UCHAR ? "/uchar" : "/float") +
                             std::to_string(channels) + "/" + std::to_string(s.cols) + "x" + std::to_string(s.rows) +
                             "/" + layout;
    if (!is_wanted(name))
        return;
    allocator a = {layout, 0, 0};
    std::vector<filter_args> sets = {lay_out(c, s, channels, side, a)};
    const size_t bytes = a.bytes;
    while ((int)sets.size() < sets_for(bytes))
        sets.push_back(lay_out(c, s, channels, side, a));
    fill_noise(pool_start, a.used, bench_stream());
    const double kiln = time_calls(bytes, [&](int n) { require(c.launch(sets[n % sets.size()])); });
    double npp = NAN;
#ifdef HAVE_NPP
    if (npp_filter(c.op.c_str(), sets.data()))
        npp = time_calls(bytes, [&](int n) { npp_filter(c.op.c_str(), &sets[n % sets.size()]); });
#endif
    print_row(name, bytes, kiln, npp);
}

/* clang-format off */
#define CASE(op, from, to, launcher, sides, ...)                                        \
    {#op, KILN_IMPL_TYPE_##from, KILN_IMPL_TYPE_##to, std::vector<int> sides,           \
     [](const filter_args &a) { return launcher(a.src, __VA_ARGS__, bench_stream()); }}
#define SAME(op, type, ...) CASE(op, type, type, kiln_##op##_##type, __VA_ARGS__)
#define PAIR(op, from, to, ...) CASE(op, from, to, kiln_##op##_##from##_##to, __VA_ARGS__)
#define SIDES(...) ({__VA_ARGS__})

std::vector<filter_case> all_cases()
{
    return {
        SAME(gaussian, uchar, SIDES(3, 5, 9, 15, 19, 31, 63, 127), a.side, a.side, 0, 0, mirrored, a.dst),
        SAME(gaussian, float, SIDES(3, 5, 9, 15, 31, 127), a.side, a.side, 0, 0, mirrored, a.dst),
        SAME(box, uchar, SIDES(5, 12, 20, 31), a.side, a.side, mirrored, a.dst),
        SAME(box, float, SIDES(5, 31), a.side, a.side, mirrored, a.dst),
        PAIR(box_std_dev, uchar, float, SIDES(7), a.side, a.side, mirrored, a.dst),
        PAIR(sobel, uchar, short, SIDES(3, 5), 1, 0, a.side, mirrored, a.dst),
        SAME(sobel, float, SIDES(3), 1, 0, a.side, mirrored, a.dst),
        PAIR(sobel_xy, uchar, short, SIDES(3), a.side, mirrored, a.dst, a.second),
        PAIR(laplacian, uchar, short, SIDES(3, 5), a.side, mirrored, a.dst),
        SAME(filter, uchar, SIDES(3, 5, 15), some_weights(), a.side, a.side, mirrored, a.dst),
        SAME(filter, float, SIDES(3, 5, 15), some_weights(), a.side, a.side, mirrored, a.dst),
        SAME(pyr_down, uchar, SIDES(5), a.dst),
        SAME(pyr_down, float, SIDES(5), a.dst),
        SAME(pyr_up, uchar, SIDES(5), a.dst),
        SAME(erode, uchar, SIDES(3, 5, 9, 14, 15, 31, 127), a.side, a.side, a.dst),
        SAME(erode, float, SIDES(3, 15), a.side, a.side, a.dst),
        SAME(open, uchar, SIDES(3, 9, 15), a.side, a.side, a.dst, a.workspace),
        SAME(erode_element, uchar, SIDES(5, 15), ellipse(a.side), a.side, a.side, a.dst),
        SAME(median, uchar, SIDES(3, 5, 7, 9, 31), a.side, a.dst),
        SAME(median, float, SIDES(3, 5), a.side, a.dst),
        SAME(bilateral, uchar, SIDES(5, 9), a.side, 50, 3, mirrored, a.dst),
        SAME(bilateral, float, SIDES(5), a.side, 50, 3, mirrored, a.dst),
        SAME(adaptive_threshold_mean, uchar, SIDES(3, 11), a.side, 2, 255, a.dst),
        SAME(adaptive_threshold_gaussian, uchar, SIDES(11), a.side, 2, 255, a.dst),
        CASE(own_magnitude, uchar, uchar, own_magnitude, SIDES(3), mirrored, a.dst)};
}
/* clang-format on */
} // namespace

int main(int argc, char **argv)
{
    open_bench(argc, argv);
    for (const filter_case &c : all_cases()) {
        for (const int channels : {1, 3}) {
            for (const int side : c.sides) {
                if (channels > 1 && c.op == "own_magnitude")
                    continue;
                for (const char *layout : {"dense", "roi", "odd"})
                    time_case(c, uhd, channels, side, layout);
                time_case(c, vga, channels, side, "dense");
            }
        }
    }
    return EXIT_SUCCESS;
}
