/* Shrinks up to four channels of bytes linearly. Taps share little here, so unlike resize.h a thread takes whole
 * pixels, down one column of a tile, and reads each pair of them as aligned words. Results pass through shared memory,
 * to leave as whole vectors. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_SHRINK_H
#define KILN_IMPL_ENGINE_SAMPLE_SHRINK_H

#include "../../block/row_store.h"
#include "taps.h"

/* Shared memory holds a vector for each row of the tile, with its two source rows and their weights; then the results,
 * each row with a vector that the row store may read. */
enum {
    KILN_IMPL_SHRINK_RESULTS_AT = KILN_IMPL_SHRINK_ROWS * (int)KILN_IMPL_VECTOR,
    KILN_IMPL_SHRINK_PITCH = 4 * KILN_IMPL_SHRINK_THREADS + KILN_IMPL_VECTOR,
    KILN_IMPL_SHRINK_SHARED = KILN_IMPL_SHRINK_RESULTS_AT + KILN_IMPL_SHRINK_ROWS * (int)KILN_IMPL_SHRINK_PITCH
};

#if KILN_IMPL_DEVICE_PASS
/* A thread's column. */
typedef struct {
    const char *from; /* its two taps in the source's first row */
    uint32_t step;
    uint32_t weights; /* theirs, in 16 bits each */
    bool inner;       /* the words around the taps lie inside the row */
} kiln_impl_shrunk_column;

/* Starts to load the taps in source row y, and gives their phase. */
KILN_IMPL_DEVICE uint32_t kiln_impl_load_shrunk(uint32_t *words, const kiln_impl_shrunk_column *column, uint32_t y,
                                                bool inner, int channels)
{
    const char *from = column->from + (uint64_t)y * column->step;
    if (inner)
        return kiln_impl_start_pair(words, from, channels);
    kiln_impl_load_pieces(words, from, 2 * channels, 1);
    return 0;
}

/* Makes the thread's pixel in `depth` rows from `row` on, with all their loads in flight together. */
KILN_IMPL_DEVICE void kiln_impl_shrink_rows(const kiln_impl_shrunk_column *column, int32_t row, int depth, bool inner,
                                            int channels)
{
    uint32_t down[KILN_IMPL_SHRINK_DEPTH][4], words[2 * KILN_IMPL_SHRINK_DEPTH][3] = {{0}};
    uint32_t phases[2 * KILN_IMPL_SHRINK_DEPTH];
    char *to = kiln_impl_shared() +
               (KILN_IMPL_SHRINK_RESULTS_AT + row * KILN_IMPL_SHRINK_PITCH + (int32_t)kiln_impl_thread() * channels);
    KILN_IMPL_UNROLL
    for (int n = 0; n < 2 * depth; n++) {
        if (n % 2 == 0)
            kiln_impl_load_shared(down[n / 2], kiln_impl_shared() + (ptrdiff_t)(row + n / 2) * KILN_IMPL_VECTOR,
                                  KILN_IMPL_VECTOR);
        phases[n] = kiln_impl_load_shrunk(words[n], column, down[n / 2][n % 2], inner, channels);
    }
    KILN_IMPL_UNROLL
    for (int d = 0; d < depth; d++, to += KILN_IMPL_SHRINK_PITCH) {
        const kiln_impl_value weights[2] = {down[d][2], down[d][3]};
        uint32_t pairs[2][2];
        KILN_IMPL_UNROLL
        for (int t = 0; t < 2; t++)
            kiln_impl_finish_pair(pairs[t], words[2 * d + t], phases[2 * d + t], channels);
        KILN_IMPL_UNROLL
        for (int c = 0; c < channels; c++) {
            const kiln_impl_value rows[2] = {kiln_impl_pair_across(column->weights, pairs[0][c / 2], c % 2),
                                             kiln_impl_pair_across(column->weights, pairs[1][c / 2], c % 2)};
            kiln_impl_put_shared(to + c, kiln_impl_taps_down(KILN_IMPL_LINEAR, KILN_UCHAR, weights, rows), 1);
        }
    }
}

/* `channels` is a constant. */
KILN_IMPL_DEVICE void kiln_impl_shrink_column(const kiln_impl_shrunk_column *column, int32_t rows, int channels)
{
    KILN_IMPL_NO_UNROLL
    for (int32_t row = 0; column->inner && row < rows; row += KILN_IMPL_SHRINK_DEPTH)
        kiln_impl_shrink_rows(column, row, KILN_IMPL_SHRINK_DEPTH, true, channels);
    KILN_IMPL_NO_UNROLL
    for (int32_t row = 0; !column->inner && row < rows; row += 2)
        kiln_impl_shrink_rows(column, row, 2, false, channels);
}

/* A tap past the row's end has no weight, so the pair moves back inside. */
KILN_IMPL_DEVICE kiln_impl_shrunk_column kiln_impl_find_shrunk_column(const kiln_impl_shrink_job *job, uint32_t image,
                                                                      int32_t x)
{
    const kiln_impl_taps taps = kiln_impl_taps_of(KILN_IMPL_LINEAR, KILN_UCHAR, &job->across, x, true);
    const int32_t first = kiln_impl_inside(taps.first, job->across.from - 1), at = first * job->channels;
    const uint32_t weights = (uint32_t)taps.weights[0] | (uint32_t)taps.weights[1] << 16;
    const kiln_impl_shrunk_column column = {
        (const char *)kiln_impl_address_opaque((uintptr_t)kiln_impl_image_of(&job->views.src, image).data +
                                               (uint32_t)at),
        (uint32_t)job->views.src.step, taps.first > first ? weights << 16 : weights,
        at >= job->margin && at + job->margin <= (job->across.from - 2) * job->channels};
    return column;
}

KILN_IMPL_DEVICE void kiln_impl_shrink(const kiln_impl_shrink_job *job)
{
    const kiln_impl_tile_index index = kiln_impl_find_tile(&job->views.tiling);
    const kiln_rect tile = kiln_impl_pixel_tile(index, KILN_IMPL_SHRINK_THREADS, KILN_IMPL_SHRINK_ROWS, job->lead,
                                                job->across.to, job->down.to);
    const int32_t thread = (int32_t)kiln_impl_thread();
    const kiln_impl_shrunk_column column =
        kiln_impl_find_shrunk_column(job, index.image, tile.x + kiln_impl_min_int(thread, tile.width - 1));
    const int32_t rows = thread < tile.width ? tile.height : 0;
    if (thread < KILN_IMPL_SHRINK_ROWS) {
        const kiln_impl_taps taps = kiln_impl_taps_of(KILN_IMPL_LINEAR, KILN_UCHAR, &job->down,
                                                      tile.y + kiln_impl_min_int(thread, tile.height - 1), false);
        const uint32_t down[4] = {(uint32_t)kiln_impl_inside(taps.first, job->down.from),
                                  (uint32_t)kiln_impl_inside(taps.first + (taps.weights[1] != 0), job->down.from),
                                  (uint32_t)taps.weights[0], (uint32_t)taps.weights[1]};
        kiln_impl_store_shared(kiln_impl_shared() + (ptrdiff_t)thread * KILN_IMPL_VECTOR, down, KILN_IMPL_VECTOR);
    }
    kiln_impl_sync_block();
    kiln_impl_await_stream();
    if (job->channels == 1)
        kiln_impl_shrink_column(&column, rows, 1);
    else if (job->channels == 2)
        kiln_impl_shrink_column(&column, rows, 2);
    else if (job->channels == 3)
        kiln_impl_shrink_column(&column, rows, 3);
    else
        kiln_impl_shrink_column(&column, rows, 4);
    kiln_impl_sync_block();

    const uint32_t per_row = KILN_IMPL_SHRINK_THREADS / KILN_IMPL_SHRINK_ROWS, row = kiln_impl_thread() / per_row;
    const kiln_impl_lanes lanes = {kiln_impl_thread() % per_row, per_row};
    const kiln_impl_operand dst = kiln_impl_image_of(&job->views.dst, index.image);
    if ((int32_t)row < tile.height)
        kiln_impl_store_row(kiln_impl_byte_at(&dst, tile.y + (int32_t)row, (int64_t)tile.x * job->channels),
                            kiln_impl_shared() + (size_t)(KILN_IMPL_SHRINK_RESULTS_AT + row * KILN_IMPL_SHRINK_PITCH),
                            (uint32_t)(tile.width * job->channels), lanes, false, 1, 1);
}
#endif

#endif
