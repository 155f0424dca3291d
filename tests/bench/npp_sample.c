/* NPP's resizes, warps and colour conversions. ResizeSqrPixel is the resize that aligns pixel centres. */
#include "npp_peer.h"
#include "sample_bench.h"

#define DO(function, ...) (function##_Ctx(__VA_ARGS__, context_for(bench_stream())) >= NPP_SUCCESS)
#define BY_CHANNELS(head, ...)                            \
    (a->src.channels == 1   ? DO(head##_C1R, __VA_ARGS__) \
     : a->src.channels == 3 ? DO(head##_C3R, __VA_ARGS__) \
                            : DO(head##_C4R, __VA_ARGS__))

/* Defines a function of sample_args and a mode. The arguments are those after the source's. */
#define BY_TYPE(name, head, ...)                                                            \
    static bool name##_bytes(const sample_args *a, int mode)                                \
    {                                                                                       \
        return BY_CHANNELS(head##_8u, SOURCE, __VA_ARGS__);                                 \
    }                                                                                       \
    static bool name(const sample_args *a, int mode)                                        \
    {                                                                                       \
        return a->src.type == KILN_UCHAR    ? name##_bytes(a, mode)                         \
               : a->src.type == KILN_USHORT ? BY_CHANNELS(head##_16u, SOURCE, __VA_ARGS__)  \
                                            : BY_CHANNELS(head##_32f, SOURCE, __VA_ARGS__); \
    }
#define SOURCE a->src.data, size_in(a->src, 1), (int)a->src.step, whole(a->src)
#define ROWS(m) a->m.data, (int)a->m.step

static NppiRect whole(kiln_mat m)
{
    return (NppiRect){0, 0, (int)m.cols, (int)m.rows};
}

static double ratio(int64_t to, int64_t from)
{
    return (double)to / (double)from;
}

BY_TYPE(resize, nppiResizeSqrPixel, ROWS(dst), whole(a->dst), ratio(a->dst.cols, a->src.cols),
        ratio(a->dst.rows, a->src.rows), 0, 0, mode)
BY_TYPE(affine, nppiWarpAffine, ROWS(dst), whole(a->dst), a->transform.m, mode)
BY_TYPE(perspective, nppiWarpPerspective, ROWS(dst), whole(a->dst), a->transform.m, mode)
BY_TYPE(remap, nppiRemap, ROWS(second), ROWS(third), ROWS(dst), size_in(a->dst, 1), mode)

static bool convert(const char *op, const sample_args *a)
{
    const Npp8u *const planes[] = {a->src.data, a->second.data};
    if (strcmp(op, "bgr_to_gray") == 0)
        return a->src.channels == 3 && a->src.type == KILN_UCHAR &&
               DO(nppiRGBToGray_8u_C3C1R, ROWS(src), ROWS(dst), size_in(a->dst, 1));
    if (strcmp(op, "bgr_to_hsv") == 0)
        return DO(nppiRGBToHSV_8u_C3R, ROWS(src), ROWS(dst), size_in(a->dst, 1));
    return strcmp(op, "nv12_to_bgr") == 0 && a->src.step == a->second.step && a->dst.channels == 3 &&
           DO(nppiNV12ToBGR_8u_P2C3R, planes, (int)a->src.step, ROWS(dst), size_in(a->dst, 1));
}

bool npp_sample(const char *op, const sample_args *args)
{
    const int mode = strstr(op, "nearest") ? NPPI_INTER_NN
                     : strstr(op, "cubic") ? NPPI_INTER_CUBIC
                     : strstr(op, "area")  ? NPPI_INTER_SUPER
                                           : NPPI_INTER_LINEAR;
    if (strstr(op, "resize"))
        return !strstr(op, "antialiased") && resize(args, mode);
    if (strstr(op, "affine"))
        return affine(args, mode);
    if (strstr(op, "perspective"))
        return perspective(args, mode);
    return strstr(op, "remap") ? remap(args, mode) : convert(op, args);
}
