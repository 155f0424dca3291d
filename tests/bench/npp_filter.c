/* NPP's filters and morphology. They replicate the border, which is the only mode that they take. */
#include "filter_bench.h"
#include "npp_peer.h"

#define DO(function, ...) \
    (function##_Ctx(__VA_ARGS__, NPP_BORDER_REPLICATE, context_for(bench_stream())) >= NPP_SUCCESS)
#define IMAGES                                                                                           \
    a->src.data, (int)a->src.step, size_in(a->src, 1), (NppiPoint){0, 0}, a->dst.data, (int)a->dst.step, \
        size_in(a->dst, 1)
#define BY_CHANNELS(head, ...) (a->src.channels == 1 ? DO(head##_C1R, __VA_ARGS__) : DO(head##_C3R, __VA_ARGS__))
#define BY_TYPE(head, ...) \
    (a->src.type == KILN_UCHAR ? BY_CHANNELS(head##_8u, __VA_ARGS__) : BY_CHANNELS(head##_32f, __VA_ARGS__))
#define WINDOW                                \
    (NppiSize){a->side, a->side}, (NppiPoint) \
    {                                         \
        a->side / 2, a->side / 2              \
    }

enum { MOST = KILN_MAX_SEPARABLE_SIDE };

typedef struct {
    float reals[MOST * MOST];
    int32_t integers[MOST * MOST];
    uint8_t ones[MOST * MOST];
    uint8_t ellipses[KILN_MAX_WINDOW_SIDE + 1][KILN_MAX_WINDOW_SIDE * KILN_MAX_WINDOW_SIDE];
} npp_weights;

/* On the device. */
static const npp_weights *weights(void)
{
    static npp_weights host;
    static void *device;
    if (device)
        return device;
    for (int n = 0; n < MOST * MOST; n++) {
        host.reals[n] = 0.01F;
        host.integers[n] = host.ones[n] = 1;
    }
    for (int side = 1; side <= KILN_MAX_WINDOW_SIDE; side++)
        kiln_element_ellipse(host.ellipses[side], side, side);
    check_cuda(cudaMalloc(&device, sizeof host));
    check_cuda(cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice));
    return device;
}

/* NPP's own weights for a side, where it has them, are faster than any that it is given. */
static bool gaussian(const filter_args *a)
{
    static const NppiMaskSize sizes[] = {NPP_MASK_SIZE_3_X_3,  NPP_MASK_SIZE_5_X_5,   NPP_MASK_SIZE_7_X_7,
                                         NPP_MASK_SIZE_9_X_9,  NPP_MASK_SIZE_11_X_11, NPP_MASK_SIZE_13_X_13,
                                         NPP_MASK_SIZE_15_X_15};
    if (a->side <= 15)
        return BY_TYPE(nppiFilterGaussBorder, IMAGES, sizes[a->side / 2 - 1]);
    return a->side <= 31 && BY_TYPE(nppiFilterGaussAdvancedBorder, IMAGES, a->side, weights()->reals);
}

static bool derivative(const char *op, const filter_args *a)
{
    const NppiMaskSize size = a->side == 3 ? NPP_MASK_SIZE_3_X_3 : NPP_MASK_SIZE_5_X_5;
    if (a->src.type == KILN_FLOAT)
        return BY_CHANNELS(nppiFilterSobelVertBorder_32f, IMAGES);
    return a->src.channels == 1 && (strcmp(op, "sobel") == 0 ? DO(nppiFilterSobelVertBorder_8u16s_C1R, IMAGES, size)
                                                             : DO(nppiFilterLaplaceBorder_8u16s_C1R, IMAGES, size));
}

static bool general(const filter_args *a)
{
    return a->src.type == KILN_UCHAR ? BY_CHANNELS(nppiFilterBorder_8u, IMAGES, weights()->integers, WINDOW, 100)
                                     : BY_CHANNELS(nppiFilterBorder_32f, IMAGES, weights()->reals, WINDOW);
}

static bool pyramid(const char *op, const filter_args *a)
{
    return strcmp(op, "pyr_down") == 0 ? BY_TYPE(nppiFilterGaussPyramidLayerDownBorder, IMAGES, 2, 5, weights()->reals)
                                       : BY_TYPE(nppiFilterGaussPyramidLayerUpBorder, IMAGES, 2, 5, weights()->reals);
}

static bool erosion(const filter_args *a)
{
    return a->side == 3 ? BY_TYPE(nppiErode3x3Border, IMAGES) : BY_TYPE(nppiFilterMinBorder, IMAGES, WINDOW);
}

static bool by_element(const char *op, const filter_args *a)
{
    return strcmp(op, "open") == 0
               ? BY_CHANNELS(nppiMorphOpenBorder_8u, IMAGES, weights()->ones, WINDOW, a->workspace.data)
               : BY_CHANNELS(nppiErodeBorder_8u, IMAGES, weights()->ellipses[a->side], WINDOW);
}

static bool box(const filter_args *a)
{
    return BY_TYPE(nppiFilterBoxBorder, IMAGES, WINDOW);
}

static bool median_filter(const filter_args *a)
{
    return a->side <= 9 && BY_TYPE(nppiFilterMedianBorder, IMAGES, WINDOW, a->workspace.data);
}

static bool bilateral(const filter_args *a)
{
    return BY_TYPE(nppiFilterBilateralGaussBorder, IMAGES, a->side / 2, 1, 2500, 9);
}

static bool adaptive(const filter_args *a)
{
    return a->src.channels == 1 &&
           DO(nppiFilterThresholdAdaptiveBoxBorder_8u_C1R, IMAGES, (NppiSize){a->side, a->side}, 2, 255, 0);
}

/* Windows that take NPP many milliseconds are left out. */
bool npp_filter(const char *op, const filter_args *args)
{
    static const struct {
        const char *op;
        bool (*run)(const filter_args *);
    } plain[] = {{"gaussian", gaussian},
                 {"box", box},
                 {"filter", general},
                 {"erode", erosion},
                 {"median", median_filter},
                 {"bilateral", bilateral},
                 {"adaptive_threshold_mean", adaptive}};
    for (size_t n = 0; n < sizeof plain / sizeof *plain; n++)
        if (strcmp(op, plain[n].op) == 0)
            return args->side <= KILN_MAX_WINDOW_SIDE && plain[n].run(args);
    if (strcmp(op, "sobel") == 0 || strcmp(op, "laplacian") == 0)
        return derivative(op, args);
    if (strcmp(op, "open") == 0 || strcmp(op, "erode_element") == 0)
        return by_element(op, args);
    return strncmp(op, "pyr_", 4) == 0 && pyramid(op, args);
}
