/* Times resizes, warps, colour conversions and to_tensor beside the floor and NPP. The tests check their results.
 * usage: kiln-bench-sample [REGULAR_EXPRESSION] */
#include <vector>

#include "image_bench.h"
#include "sample_bench.h"
#include "sample_stamps.h"

namespace
{
using launcher = std::function<kiln_status(const sample_args &)>;

struct sample_case {
    std::string op;
    size from, to;
    int channels;
    kiln_type type;
    launcher launch;

    bool has(const char *word) const
    {
        return op.find(word) != std::string::npos;
    }
};

/* Ten degrees about the centre, and for a perspective a tilt as well. */
kiln_transform transform_for(const sample_case &c)
{
    const double x = c.from.cols / 2.0, y = c.from.rows / 2.0;
    kiln_transform turn = kiln_transform_rotation(0, 0, 10, 1);
    turn.m[2][1] = c.has("perspective") ? 0.05 / y : 0;
    return kiln_transform_compose(kiln_transform_compose(kiln_transform_affine(1, 0, -x, 0, 1, -y), turn),
                                  kiln_transform_affine(1, 0, x, 0, 1, y));
}

/* A lens's barrel distortion. */
__global__ void write_maps(kiln_mat xs, kiln_mat ys)
{
    const int x = (int)(blockIdx.x * blockDim.x + threadIdx.x), y = (int)blockIdx.y;
    const float cx = (float)xs.cols / 2, cy = (float)xs.rows / 2, dx = (float)x - cx, dy = (float)y - cy;
    const float shrink = 1 - 0.05F * (dx * dx + dy * dy) / (cx * cx + cy * cy);
    if (x >= xs.cols)
        return;
    *static_cast<float *>(kiln_mat_at(&xs, x, y)) = cx + dx * shrink;
    *static_cast<float *>(kiln_mat_at(&ys, x, y)) = cy + dy * shrink;
}

sample_args lay_out(const sample_case &c, allocator &a)
{
    const size half = {c.from.cols / 2, c.from.rows / 2};
    sample_args args = {};
    args.transform = transform_for(c);
    args.src = a.take(c.from, c.has("nv12_to") ? 1 : c.channels, c.type);
    args.dst = a.take(c.to, c.has("to_gray") || c.has("to_nv12") ? 1 : c.channels, c.type);
    if (c.has("nv12"))
        args.second = a.take(half, 2, KILN_UCHAR);
    if (c.has("remap")) {
        args.second = a.take(c.to, 1, KILN_FLOAT);
        args.third = a.take(c.to, 1, KILN_FLOAT);
        write_maps<<<dim3((c.to.cols + 255) / 256, c.to.rows), 256, 0, bench_stream()>>>(args.second, args.third);
    }
    return args;
}

std::string name_of(const std::string &op, kiln_type type, int channels, size from, size to, const std::string &layout)
{
    const auto text = [](size s) { return std::to_string(s.cols) + "x" + std::to_string(s.rows); };
    return op +
           (type == KILN_UCHAR    ? "/uchar"
            : type == KILN_USHORT ? "/ushort"
                                  : "/float") +
           std::to_string(channels) + "/" + text(from) + "/" + text(to) + "/" + layout;
}

void time_case(const sample_case &c, const std::string &layout)
{
    const std::string name = name_of(c.op, c.type, c.channels, c.from, c.to, layout);
    if (!is_wanted(name))
        return;
    allocator a = {layout, 0, 0};
    fill_noise(pool_start, pool_bytes / 2, bench_stream());
    std::vector<sample_args> sets = {lay_out(c, a)};
    const size_t bytes = a.bytes;
    while ((int)sets.size() < sets_for(bytes))
        sets.push_back(lay_out(c, a));
    const double kiln = time_calls(bytes, [&](int n) { require(c.launch(sets[n % sets.size()])); });
    double npp = NAN;
#ifdef HAVE_NPP
    if (npp_sample(c.op.c_str(), sets.data()))
        npp = time_calls(bytes, [&](int n) { npp_sample(c.op.c_str(), &sets[n % sets.size()]); });
#endif
    print_row(name, bytes, kiln, npp);
}

/* 32 frames to NCHW half. The floor counts every byte of them, though a resize may skip rows. */
void time_tensor(const std::string &op, bool nv12, size from, int side, const std::string &layout)
{
    enum { frames = 32, sets = 4 };
    const bool smooth = op.find("antialiased") != std::string::npos;
    const std::string name = name_of(op + (nv12 ? "/nv12" : "/bgr"), KILN_UCHAR, 3, from, {side, side}, layout);
    const kiln_tensor_format format = kiln_tensor_format_of(KILN_RGB, kiln_scalar_all(0), kiln_scalar_all(255), 114);
    if (!is_wanted(name))
        return;
    allocator a = {layout, 0, 0};
    std::vector<kiln_frame> all;
    std::vector<kiln_batch> tensors;
    fill_noise(pool_start, pool_bytes / 2, bench_stream());
    for (int n = 0; n < frames * sets; n++) {
        const kiln_mat pixels = a.take(from, nv12 ? 1 : 3, KILN_UCHAR);
        kiln_frame f = nv12 ? kiln_frame_of_yuv(KILN_NV12, pixels,
                                                a.take({from.cols / 2, from.rows / 2}, 2, KILN_UCHAR), KILN_BT709)
                            : kiln_frame_of(KILN_BGR, pixels);
        f.place = smooth ? kiln_place_resized(f.crop, 256, side, side)
                         : kiln_place_fitted(f.crop, KILN_LETTERBOX, side, side);
        all.push_back(f);
    }
    a.layout = "dense";
    while (tensors.size() < sets)
        tensors.push_back(
            kiln_nchw(a.take({side, 3 * frames * side}, 1, KILN_HALF).data, frames, 3, side, side, KILN_HALF));
    const auto launch = smooth ? kiln_to_tensor_linear_antialiased_half : kiln_to_tensor_linear_half;
    const double kiln = time_calls(a.bytes / sets, [&](int n) {
        require(launch(&all[(size_t)n % sets * frames], frames, format, tensors[n % sets], bench_stream()));
    });
    print_row(name, a.bytes / sets, kiln, NAN);
}

kiln_status own_warp(const sample_args &a)
{
    const kiln_transform back = kiln_transform_invert(a.transform);
    affine_map map;
    for (int n = 0; n < 6; n++)
        map.m[n / 3][n % 3] = (float)back.m[n / 3][n % 3];
    return own_affine(a.src, map, kiln_border_of(KILN_BORDER_CONSTANT), a.dst, bench_stream());
}

/* clang-format off */
#define CALL(op, type, ...)                                                                \
    {#op, uhd, uhd, 3, KILN_IMPL_TYPE_##type,                                              \
     [](const sample_args &a) { return kiln_##op##_##type(__VA_ARGS__, bench_stream()); }}
#define UNARY(op, type) CALL(op, type, a.src, a.dst)
#define WARP(op, type) CALL(op, type, a.src, a.transform, kiln_border_of(KILN_BORDER_CONSTANT), a.dst)
#define REMAP(op, type) CALL(op, type, a.src, a.second, a.third, kiln_border_of(KILN_BORDER_CONSTANT), a.dst)
#define LISTED(op, type) UNARY(op, type),
#define EACH(X, op) X(op, uchar), X(op, ushort), X(op, float)
/* clang-format on */

/* Three channels of bytes in each layout; and every other kind of pixel, dense. */
void time_variants(sample_case c, size from, size to, bool other_channels)
{
    c.from = from;
    c.to = to;
    for (const int channels : {3, 1, 4}) {
        c.channels = channels;
        for (const char *layout : {"dense", "roi", "odd"})
            if ((channels == 3 && c.type == KILN_UCHAR) || (*layout == 'd' && (other_channels || channels == 3)))
                time_case(c, layout);
    }
}

void time_resizes()
{
    const std::vector<sample_case> cases = {RESIZE_STAMPS(LISTED)};
    const size windowed[][2] = {{uhd, {640, 360}}, {uhd, {1000, 562}}, {vga, {224, 224}}};
    const size tapped[][2] = {{uhd, hd},          {uhd, {1600, 900}}, {hd, uhd},
                              {{1600, 900}, uhd}, {hd, vga},          {vga, {416, 312}}};
    for (const sample_case &c : cases) {
        const bool windows = c.has("area") || c.has("antialiased");
        for (size_t n = 0; n < (windows ? 3 : 6); n++)
            time_variants(c, (windows ? windowed[n] : tapped[n])[0], (windows ? windowed[n] : tapped[n])[1], true);
    }
}

void time_warps_and_colors()
{
    const std::vector<sample_case> warps = {WARP(warp_affine_nearest, uchar), EACH(WARP, warp_affine_linear),
                                            WARP(warp_affine_cubic, uchar), EACH(WARP, warp_perspective_linear),
                                            EACH(REMAP, remap_linear)};
    const std::vector<sample_case> others = {{"own_affine", uhd, uhd, 3, KILN_UCHAR, own_warp},
                                             UNARY(bgr_to_gray, uchar),
                                             UNARY(bgr_to_hsv, uchar),
                                             CALL(nv12_to_bgr, uchar, a.src, a.second, KILN_BT601, a.dst),
                                             CALL(bgr_to_nv12, uchar, a.src, KILN_BT601, a.dst, a.second)};
    for (const size s : {uhd, vga}) {
        for (const sample_case &c : warps)
            time_variants(c, s, s, true);
        for (const sample_case &c : others)
            time_variants(c, s, s, false);
    }
}
} // namespace

int main(int argc, char **argv)
{
    open_bench(argc, argv);
    time_resizes();
    time_warps_and_colors();
    for (const char *layout : {"dense", "roi", "odd"})
        time_tensor("to_tensor_linear", true, hd, 640, layout);
    time_tensor("to_tensor_linear", true, {1600, 900}, 640, "dense");
    time_tensor("to_tensor_linear", false, hd, 640, "dense");
    time_tensor("to_tensor_linear_antialiased", true, hd, 224, "dense");
    time_tensor("to_tensor_linear_antialiased", false, {500, 375}, 224, "dense");
    return EXIT_SUCCESS;
}
