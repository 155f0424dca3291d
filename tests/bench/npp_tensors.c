#include "npp_tensors.h"

#include "npp_peer.h"

#define DO(function, ...) (function##_Ctx(__VA_ARGS__, context_for(bench_stream())) >= NPP_SUCCESS)

/* From dense BGR to the planes of red, green and blue. */
static bool split_floats(const float *pixels, float *planes, NppiSize size)
{
    const ptrdiff_t count = (ptrdiff_t)size.width * size.height;
    float *const backwards[] = {planes + 2 * count, planes + count, planes};
    return DO(nppiCopy_32f_C3P3R, pixels, 12 * size.width, backwards, 4 * size.width, size);
}

bool npp_normalise(kiln_mat image, const float *scale, const float *offset, float *tensor, char *scratch,
                   bool split_first)
{
    const NppiSize size = size_in(image, 1), tall = {size.width, 3 * size.height};
    const ptrdiff_t count = (ptrdiff_t)size.width * size.height;
    const float scales[] = {scale[2], scale[1], scale[0]}, offsets[] = {offset[2], offset[1], offset[0]};
    if (!split_first)
        return DO(nppiConvert_8u32f_C3R, image.data, (int)image.step, (float *)scratch, 12 * size.width, size) &&
               DO(nppiMulC_32f_C3IR, scales, (float *)scratch, 12 * size.width, size) &&
               DO(nppiAddC_32f_C3IR, offsets, (float *)scratch, 12 * size.width, size) &&
               split_floats((float *)scratch, tensor, size);
    Npp8u *bytes = (Npp8u *)scratch, *const backwards[] = {bytes + 2 * count, bytes + count, bytes};
    bool done = DO(nppiCopy_8u_C3P3R, image.data, (int)image.step, backwards, size.width, size) &&
                DO(nppiConvert_8u32f_C1R, bytes, size.width, tensor, 4 * size.width, tall);
    for (int i = 0; i < 3; i++)
        done = done && DO(nppiMulC_32f_C1IR, scale[i], tensor + i * count, 4 * size.width, size) &&
               DO(nppiAddC_32f_C1IR, offset[i], tensor + i * count, 4 * size.width, size);
    return done;
}

bool npp_letterbox(kiln_mat frame, const int *boxes, int crops, int side, int grey, kiln_half *tensor, char *scratch,
                   int together)
{
    const ptrdiff_t each = (ptrdiff_t)3 * side * side;
    const NppiSize square = {side, side}, stack = {side, together * side}, elements = {3 * side, stack.height};
    const Npp8u bars[] = {(Npp8u)grey, (Npp8u)grey, (Npp8u)grey};
    float *pixels = (float *)scratch, *planes = pixels + together * each;
    Npp8u *bytes = (Npp8u *)(planes + together * each);
    bool done = true;
    for (ptrdiff_t first = 0; first < crops; first += together) {
        done = done && DO(nppiSet_8u_C3R, bars, bytes, 3 * side, stack);
        for (ptrdiff_t i = 0; i < together; i++) {
            const int *box = boxes + 8 * (first + i);
            const NppiSize from = {box[2], box[3]}, to = {box[6], box[7]};
            done = done && DO(nppiResize_8u_C3R, kiln_mat_at(&frame, box[0], box[1]), (int)frame.step, from,
                              (NppiRect){0, 0, from.width, from.height},
                              bytes + i * each + (ptrdiff_t)3 * (box[5] * side + box[4]), 3 * side, to,
                              (NppiRect){0, 0, to.width, to.height}, NPPI_INTER_LINEAR);
        }
        done = done && DO(nppiConvert_8u32f_C1R, bytes, 3 * side, pixels, 12 * side, elements) &&
               DO(nppiMulC_32f_C1IR, 1.0F / 255, pixels, 12 * side, elements);
        for (ptrdiff_t i = 0; i < together; i++)
            done = done && split_floats(pixels + i * each, planes + i * each, square);
        done = done && DO(nppiConvert_32f16f_C1R, planes, 12 * side, (Npp16f *)(tensor + first * each), 6 * side,
                          elements, NPP_RND_NEAR);
    }
    return done;
}
