/* Times some functions of a user's, and the two tensor examples beside NPP. Each function is checked against the same
 * function on the CPU, on a sample of rows. */
#include <kiln/memory.h>

#include "../map/user_maps.h"
#include "frames.h"
#include "letterbox.h"
#include "normalise.h"
#include "npp_tensors.h"

KILN_FN kiln_uchar3 inverted(kiln_uchar3 bgr)
{
    return {{(uint8_t)~bgr.v[2], (uint8_t)~bgr.v[1], (uint8_t)~bgr.v[0]}};
}

KILN_FN uint8_t grey(kiln_uchar3 bgr)
{
    return (uint8_t)((29 * bgr.v[0] + 150 * bgr.v[1] + 77 * bgr.v[2] + 128) >> 8);
}

KILN_FN float mixed(float a, float b, uint8_t weight)
{
    return fmaf(b - a, (float)weight / 256, a);
}

KILN_DEFINE_MAP(find_motion, moved, motion, (uchar, uchar), uchar)
KILN_DEFINE_MAP(invert, inverted, void, (uchar3), uchar3)
KILN_DEFINE_MAP(to_grey, grey, void, (uchar3), uchar)
KILN_DEFINE_MAP(put_alpha, add_alpha, void, (uchar3, uchar), uchar4)
KILN_DEFINE_MAP(mix, mixed, void, (float, float, uchar), float)

namespace
{
const motion limit = {25};
const levels imagenet = {{0.0171F, 0.0175F, 0.0174F}, {-2.118F, -2.036F, -1.804F}};

/* Whether the first, middle and last rows of dst are the function of the sources. */
template <typename D, typename... S, typename F, typename... M> bool is_right(F function, kiln_mat dst, M... src)
{
    bool right = true;
    for (const int64_t y : {(int64_t)0, dst.rows / 2, dst.rows - 1}) {
        const auto compare = [&](const std::vector<D> &actual, const std::vector<S> &...in) {
            for (size_t x = 0; x < actual.size(); x++)
                right = right && function(actual[x], in[x]...);
        };
        compare(rows_of<D>(dst, y), rows_of<S>(src, y)...);
    }
    return right;
}

template <typename T> bool same(T a, T b)
{
    return memcmp(a.v, b.v, sizeof a.v) == 0;
}

bool report_functions(const frame_size &size)
{
    const int copies = sets_for(size.bytes(3));
    const auto make = [&](int channels, kiln_type type) {
        return rotation(size.rows, size.cols, channels, type, copies);
    };
    const rotation a = make(1, KILN_UCHAR), b = make(1, KILN_UCHAR), c = make(1, KILN_UCHAR), bgr = make(3, KILN_UCHAR),
                   rgb = make(3, KILN_UCHAR);
    const rotation rgba = make(4, KILN_UCHAR), x = make(1, KILN_FLOAT), y = make(1, KILN_FLOAT),
                   z = make(1, KILN_FLOAT);
    const bool roi = size.roi;
    cudaStream_t stream = bench_stream();
    bool right = true;
    const auto row = [&](const char *name, size_t per_pixel, auto call, auto check) {
        const double time = time_of(size.bytes(per_pixel), [&](int n) { return call(n) == KILN_OK; });
        right = print_row(name, size, size.bytes(per_pixel), time, check()) && right;
    };
    row(
        "motion", 3, [&](int n) { return find_motion(a.at(n, roi), b.at(n, roi), limit, c.at(n, roi), stream); },
        [&] {
            return is_right<uint8_t, uint8_t, uint8_t>(
                [](uint8_t d, uint8_t p, uint8_t q) { return d == moved(p, q, &limit); }, c.at(0, roi), a.at(0, roi),
                b.at(0, roi));
        });
    row(
        "invert", 6, [&](int n) { return invert(bgr.at(n, roi), rgb.at(n, roi), stream); },
        [&] {
            return is_right<kiln_uchar3, kiln_uchar3>([](kiln_uchar3 d, kiln_uchar3 p) { return same(d, inverted(p)); },
                                                      rgb.at(0, roi), bgr.at(0, roi));
        });
    row(
        "grey", 4, [&](int n) { return to_grey(bgr.at(n, roi), c.at(n, roi), stream); },
        [&] {
            return is_right<uint8_t, kiln_uchar3>([](uint8_t d, kiln_uchar3 p) { return d == grey(p); }, c.at(0, roi),
                                                  bgr.at(0, roi));
        });
    row(
        "alpha", 8, [&](int n) { return put_alpha(bgr.at(n, roi), a.at(n, roi), rgba.at(n, roi), stream); },
        [&] {
            return is_right<kiln_uchar4, kiln_uchar3, uint8_t>(
                [](kiln_uchar4 d, kiln_uchar3 p, uint8_t q) { return same(d, add_alpha(p, q)); }, rgba.at(0, roi),
                bgr.at(0, roi), a.at(0, roi));
        });
    row(
        "mix", 13, [&](int n) { return mix(x.at(n, roi), y.at(n, roi), a.at(n, roi), z.at(n, roi), stream); },
        [&] {
            return is_right<float, float, float, uint8_t>(
                [](float d, float p, float q, uint8_t w) { return d == mixed(p, q, w); }, z.at(0, roi), x.at(0, roi),
                y.at(0, roi), a.at(0, roi));
        });
    return right;
}

bool is_normalised(kiln_mat image, kiln_mat tensor)
{
    bool right = true;
    for (int i = 0; i < 3; i++) {
        const auto near = [&](float actual, kiln_uchar3 pixel) {
            float planes[3];
            normalise_pixel(pixel, &imagenet, planes, planes + 1, planes + 2);
            return fabsf(actual - planes[i]) < 1e-5F;
        };
        right = right && is_right<float, kiln_uchar3>(
                             near, kiln_mat_roi(tensor, 0, i * image.rows, image.cols, image.rows), image);
    }
    return right;
}

bool report_normalise(const frame_size &size)
{
    const size_t bytes = size.bytes(15);
    const rotation images(size.rows, size.cols, 3, KILN_UCHAR, sets_for(bytes));
    const rotation tensors(3 * (size.rows - size.roi), size.cols - size.roi, 1, KILN_FLOAT, sets_for(bytes));
    const auto tensor = [&](int n) { return static_cast<float *>(tensors.at(n, false).data); };
    const auto check = [&] { return is_normalised(images.at(0, size.roi), tensors.at(0, false)); };
    const double time = time_of(bytes, [&](int n) {
        return image_to_tensor(images.at(n, size.roi), imagenet, tensor(n), bench_stream()) == KILN_OK;
    });
    const bool right = print_row("normalise", size, bytes, time, check());
#ifdef HAVE_NPP
    const rotation scratch(size.rows, size.cols, NPP_SCRATCH, KILN_UCHAR, 1);
    for (const bool split_first : {false, true}) {
        fill_noise(tensor(0), size.bytes(12), bench_stream());
        const double peer = time_of(bytes, [&](int n) {
            return npp_normalise(images.at(n, size.roi), imagenet.scale, imagenet.offset, tensor(n),
                                 static_cast<char *>(scratch.at(0, false).data), split_first);
        });
        printf("    NPP, splitting %-5s %21.2f %6.1f times%s\n", split_first ? "first" : "last", peer, peer / time,
               check() ? "" : " wrong");
    }
#endif
    return right;
}

/* The tests check the example's values. */
void report_letterbox(int side)
{
    const size_t bytes = (size_t)CROPS * 6 * side * side;
    const rotation frames(1080, 1920, 3, KILN_UCHAR, sets_for(bytes)),
        tensors((int64_t)CROPS * 3 * side, side, 1, KILN_HALF, sets_for(bytes));
    const auto tensor = [&](int n) { return static_cast<kiln_half *>(tensors.at(n, false).data); };
    kiln_rect crops[CROPS];
    for (int i = 0; i < CROPS; i++)
        crops[i] = {i * 41, i * 7 % 32 * 15, 100 + i * 11 % 32 * 15, 100 + i * 19 % 32 * 15};
    const double time = time_of(bytes, [&](int n) {
        return crops_to_tensor(frames.at(n, false), crops, side, tensor(n), bench_stream()) == KILN_OK;
    });
    printf("letterbox, %d crops into %d x %d %13.2f\n", CROPS, side, side, time);
#ifdef HAVE_NPP
    kiln_rect boxes[CROPS][2];
    for (int i = 0; i < CROPS; i++) {
        boxes[i][0] = crops[i];
        boxes[i][1] = kiln_place_fitted(crops[i], KILN_LETTERBOX, side, side);
    }
    const rotation scratch((int64_t)CROPS * side, side, NPP_SCRATCH, KILN_UCHAR, 1);
    for (const int together : {1, (int)CROPS}) {
        const double peer = time_of(50 * bytes, [&](int n) {
            return npp_letterbox(frames.at(n, false), &boxes[0][0].x, CROPS, side, BAR_GREY, tensor(n),
                                 static_cast<char *>(scratch.at(0, false).data), together);
        });
        printf("    NPP, %2d crops together %19.2f %6.1f times\n", together, peer, peer / time);
    }
#endif
}
} // namespace

bool report_own_maps(void)
{
    bool right = true;
    start_report();
    for (const frame_size &size : frame_sizes) {
        right = report_functions(size) && right;
        right = report_normalise(size) && right;
    }
    report_letterbox(224);
    report_letterbox(640);
    return right;
}
