/* The YUV engine's two kernels. job.h explains how they share the work. */
#ifndef KILN_IMPL_ENGINE_YUV_KERNEL_H
#define KILN_IMPL_ENGINE_YUV_KERNEL_H

#include "../../block/row_store.h"
#include "job.h"

/* A warp's run. */
typedef struct {
    const kiln_impl_yuv_job *job;
    uint32_t image;
    int32_t x;
    int32_t y;
    int32_t cols; /* of the run */
    int32_t rows; /* 1 or 2; or 0 past the last run */
    int32_t lane;
    int32_t left; /* pixels from this thread's first to the row's end */
} kiln_impl_yuv_run;

KILN_IMPL_DEVICE kiln_impl_yuv_run kiln_impl_find_run(const kiln_impl_yuv_job *job)
{
    const uint32_t warp =
        kiln_impl_block() * (KILN_IMPL_YUV_THREADS / KILN_IMPL_WARP_SIZE) + kiln_impl_thread() / KILN_IMPL_WARP_SIZE;
    const uint32_t pair = kiln_impl_divide(warp, &job->runs), image = kiln_impl_divide(pair, &job->pairs);
    const int32_t x = (int32_t)(warp - pair * job->runs.value) * KILN_IMPL_YUV_RUN, cols = job->cols - x;
    const int32_t y = 2 * (int32_t)(pair - image * job->pairs.value),
                  lane = (int32_t)(kiln_impl_thread() % KILN_IMPL_WARP_SIZE);
    const kiln_impl_yuv_run run = {job,
                                   image,
                                   x,
                                   y,
                                   cols < KILN_IMPL_YUV_RUN ? cols : KILN_IMPL_YUV_RUN,
                                   warp >= job->warps  ? 0
                                   : y + 1 < job->rows ? 2
                                                       : 1,
                                   lane,
                                   cols - lane * KILN_IMPL_YUV_PIXELS};
    return run;
}

/* The run's first byte in row y of a view that has `pair_bytes` for two pixels. */
KILN_IMPL_DEVICE char *kiln_impl_run_at(const kiln_impl_yuv_run *run, const kiln_impl_operand *view, int32_t y,
                                        int pair_bytes)
{
    return view->data + (run->image * view->stride + (uint32_t)y * view->step +
                         (size_t)((uint32_t)run->x / 2 * (uint32_t)pair_bytes));
}

/* Starts to load the thread's bytes of such a row, where `present` bytes are left from its first. Away from the row's
 * ends those are the aligned pieces around them, and the result is their phase, for kiln_impl_finish_load(). */
KILN_IMPL_DEVICE uint32_t kiln_impl_load_yuv(uint32_t *words, const kiln_impl_yuv_run *run,
                                             const kiln_impl_operand *view, int32_t y, int pair_bytes, int32_t present,
                                             int grain)
{
    const int bytes = KILN_IMPL_YUV_PIXELS / 2 * pair_bytes, size = kiln_impl_access_size(bytes);
    const char *from = kiln_impl_run_at(run, view, y, pair_bytes) + (ptrdiff_t)(run->lane * bytes);
    if ((run->x || run->lane) && present >= bytes + size)
        return kiln_impl_start_load(words, from, bytes, grain);
    KILN_IMPL_UNROLL
    for (int at = 0; at < bytes; at += size)
        kiln_impl_load_ragged(words + at / 4, from + at, size, present - at, grain);
    return 0;
}

KILN_IMPL_DEVICE char *kiln_impl_yuv_line(int line)
{
    return kiln_impl_shared() +
           (size_t)((kiln_impl_thread() / KILN_IMPL_WARP_SIZE * 2 + (uint32_t)line) * KILN_IMPL_YUV_LINE);
}

/* Clamps the thread's `count` values to bytes, and puts them in its part of a line. */
KILN_IMPL_DEVICE void kiln_impl_stage_yuv(char *line, const kiln_impl_yuv_run *run, const int32_t *values, int count)
{
    const int size = kiln_impl_access_size(count);
    uint32_t words[KILN_IMPL_YUV_PIXELS];
    KILN_IMPL_UNROLL
    for (int w = 0; w < count / 4; w++)
        words[w] = kiln_impl_pack_clamped(values + (ptrdiff_t)4 * w, 1, false);
    KILN_IMPL_UNROLL
    for (int at = 0; at < count; at += size)
        kiln_impl_store_shared(line + (run->lane * count + at), words + at / 4, size);
}

KILN_IMPL_DEVICE int32_t kiln_impl_yuv_sample(const uint32_t *words, int k, bool deep)
{
    return deep ? kiln_impl_extend(words[k / 2], k % 2, 2, false) >> 6
                : kiln_impl_extend(words[k / 4], k % 4, 1, false);
}

/* From the thread's words of one row, and of the chroma planes. */
KILN_IMPL_DEVICE void kiln_impl_decode_row(int32_t *values, const kiln_impl_yuv_job *job, const uint32_t *row,
                                           const uint32_t *chroma, kiln_impl_yuv_format format, bool rgb, int channels)
{
    const bool packed = kiln_impl_plane_count(format) == 1, deep = format == KILN_IMPL_P010;
    const int luma_at = format == KILN_IMPL_UYVY, swapped = format == KILN_IMPL_NV21;
    const uint32_t *colors = packed ? row : chroma;
    KILN_IMPL_UNROLL
    for (int k = 0; k < KILN_IMPL_YUV_PIXELS; k++) {
        const int pair = k / 2, u = packed                     ? 4 * pair + 1 - luma_at
                                    : format == KILN_IMPL_I420 ? pair
                                                               : 2 * pair + swapped;
        const int v = packed ? u + 2 : format == KILN_IMPL_I420 ? u + KILN_IMPL_YUV_PIXELS / 2 : u ^ 1;
        int32_t bgr[3];
        kiln_impl_decode_yuv(bgr, &job->decoder, kiln_impl_yuv_sample(row, packed ? 2 * k + luma_at : k, deep),
                             kiln_impl_yuv_sample(colors, u, deep), kiln_impl_yuv_sample(colors, v, deep));
        KILN_IMPL_UNROLL
        for (int c = 0; c < channels; c++)
            values[k * channels + c] = c == 3 ? 255 : bgr[rgb ? 2 - c : c];
    }
}

KILN_IMPL_DEVICE void kiln_impl_decode_rows(const kiln_impl_yuv_run *run, uint32_t rows[][KILN_IMPL_PACKET_WORDS],
                                            const uint32_t *chroma, kiln_impl_yuv_format format, bool rgb, int channels)
{
    KILN_IMPL_UNROLL
    for (int r = 0; r < 2; r++) {
        int32_t values[4 * KILN_IMPL_YUV_PIXELS];
        kiln_impl_decode_row(values, run->job, rows[r], chroma, format, rgb, channels);
        kiln_impl_stage_yuv(kiln_impl_yuv_line(r), run, values, channels * KILN_IMPL_YUV_PIXELS);
    }
}

KILN_IMPL_DEVICE void kiln_impl_from_yuv(const kiln_impl_yuv_job *job, kiln_impl_yuv_format format, bool rgb)
{
    const kiln_impl_yuv_run run = kiln_impl_find_run(job);
    const int planes = kiln_impl_plane_count(format), size = format == KILN_IMPL_P010 ? 2 : 1;
    const int pixel = planes == 1 ? 2 : size, pair = planes == 3 ? 1 : 2 * size; /* bytes of luma, and of chroma */
    const kiln_impl_lanes lanes = {(uint32_t)run.lane % 16, 16};
    uint32_t rows[2][KILN_IMPL_PACKET_WORDS] = {{0}}, chroma[2][KILN_IMPL_PACKET_WORDS] = {{0}}, phases[4];
    kiln_impl_await_stream();
    if (run.rows == 0)
        return;
    KILN_IMPL_UNROLL
    for (int r = 0; r < 2; r++)
        phases[r] = kiln_impl_load_yuv(rows[r], &run, &job->planes[0], run.y + (r < run.rows ? r : 0), 2 * pixel,
                                       run.left * pixel, size);
    KILN_IMPL_UNROLL
    for (int p = 1; p < planes; p++)
        phases[1 + p] = kiln_impl_load_yuv(chroma[p - 1], &run, &job->planes[p], run.y / 2, pair,
                                           ((run.left + 1) >> 1) * pair, size);
    KILN_IMPL_UNROLL
    for (int n = 0; n <= planes; n++)
        kiln_impl_finish_load(n < 2 ? rows[n] : chroma[n - 2], phases[n],
                              KILN_IMPL_YUV_PIXELS / 2 * (n < 2 ? 2 * pixel : pair), size);
    if (planes == 3)
        chroma[0][1] = chroma[1][0];
    if (job->channels == 3)
        kiln_impl_decode_rows(&run, rows, chroma[0], format, rgb, 3);
    else
        kiln_impl_decode_rows(&run, rows, chroma[0], format, rgb, 4);
    kiln_impl_sync_warp();
    if (run.lane / 16 < run.rows)
        kiln_impl_store_row(kiln_impl_run_at(&run, &job->color, run.y + run.lane / 16, 2 * job->channels),
                            kiln_impl_yuv_line(run.lane / 16), (uint32_t)(run.cols * job->channels), lanes, false, 1,
                            3);
}

/* Stages a row of U and V, and then two of Y. Chroma is the mean of the pixels that share it. */
KILN_IMPL_DEVICE void kiln_impl_encode_rows(const kiln_impl_yuv_run *run, bool rgb, int channels)
{
    const kiln_impl_yuv_encoder *encoder = &run->job->encoder;
    uint32_t rows[2][KILN_IMPL_PACKET_WORDS] = {{0}}, phases[2];
    int32_t luma[2][KILN_IMPL_YUV_PIXELS], chroma[KILN_IMPL_YUV_PIXELS];
    KILN_IMPL_UNROLL
    for (int r = 0; r < 2; r++)
        phases[r] = kiln_impl_load_yuv(rows[r], run, &run->job->color, run->y + (r < run->rows ? r : 0), 2 * channels,
                                       run->left * channels, 1);
    KILN_IMPL_UNROLL
    for (int r = 0; r < 2; r++)
        kiln_impl_finish_load(rows[r], phases[r], KILN_IMPL_YUV_PIXELS * channels, 1);
    KILN_IMPL_UNROLL
    for (int k = 0; k < KILN_IMPL_YUV_PIXELS; k += 2) {
        int32_t sums[3] = {0, 0, 0};
        KILN_IMPL_UNROLL
        for (int n = 0; n < 4; n++) {
            int32_t bgr[3];
            KILN_IMPL_UNROLL
            for (int c = 0; c < 3; c++) {
                bgr[c] = kiln_impl_yuv_sample(rows[n / 2], (k + n % 2) * channels + (rgb ? 2 - c : c), false);
                sums[c] += bgr[c];
            }
            luma[n / 2][k + n % 2] = kiln_impl_encode_yuv(encoder->y, bgr, 0, encoder->black);
        }
        KILN_IMPL_UNROLL
        for (int c = 0; c < 3; c++)
            sums[c] <<= k + 1 == run->left; /* a last odd column's neighbour reads as zero */
        chroma[k] = kiln_impl_encode_yuv(encoder->u, sums, 2, 128);
        chroma[k + 1] = kiln_impl_encode_yuv(encoder->v, sums, 2, 128);
    }
    KILN_IMPL_UNROLL
    for (int line = 0; line < 3; line++)
        kiln_impl_stage_yuv(kiln_impl_yuv_line(0) + (ptrdiff_t)line * KILN_IMPL_YUV_RUN, run,
                            line ? luma[line - 1] : chroma, KILN_IMPL_YUV_PIXELS);
}

KILN_IMPL_DEVICE void kiln_impl_to_nv12(const kiln_impl_yuv_job *job, bool rgb)
{
    const kiln_impl_yuv_run run = kiln_impl_find_run(job);
    const kiln_impl_lanes lanes = {(uint32_t)run.lane % 8, 8};
    const int32_t line = run.lane / 8;
    kiln_impl_await_stream();
    if (run.rows == 0)
        return;
    if (job->channels == 3)
        kiln_impl_encode_rows(&run, rgb, 3);
    else
        kiln_impl_encode_rows(&run, rgb, 4);
    kiln_impl_sync_warp();
    if (line <= run.rows)
        kiln_impl_store_row(line ? kiln_impl_run_at(&run, &job->planes[0], run.y + line - 1, 2)
                                 : kiln_impl_run_at(&run, &job->planes[1], run.y / 2, 2),
                            kiln_impl_yuv_line(0) + (ptrdiff_t)(line * KILN_IMPL_YUV_RUN),
                            (uint32_t)(line ? run.cols : (run.cols + 1) & ~1), lanes, false, 1, 2);
}

#endif
