/* Shrinks by area, where windows are short. No pass rounds, so unlike window.h it can go down first, on whole
 * vectors. A block makes part of one destination row: it copies that row's source, adds its rows, and then each
 * window's columns. Lengths along an axis are in units of which a source pixel has `to`, and a window `from`. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_AREA_H
#define KILN_IMPL_ENGINE_SAMPLE_AREA_H

#include "../../block/tile.h"
#include "job.h"

enum {
    KILN_IMPL_AREA_SPAN = KILN_IMPL_AREA_THREADS * (int)KILN_IMPL_VECTOR, /* bytes of a source row that a block adds */
    KILN_IMPL_AREA_PITCH = KILN_IMPL_AREA_SPAN + KILN_IMPL_VECTOR,        /* between those rows in shared memory */
    KILN_IMPL_AREA_ROWS_AT = 4 * KILN_IMPL_AREA_SPAN, /* after the sums, of up to a word for each byte */
    KILN_IMPL_AREA_ROW_WEIGHT = 1 << 15               /* of a whole row, unless the ratio is whole */
};

#if KILN_IMPL_DEVICE_PASS
/* Where a window lies along an axis. */
typedef struct {
    uint32_t first;  /* source pixel */
    uint32_t count;  /* of source pixels */
    uint32_t before; /* length of the first that is outside it */
    uint32_t after;  /* length of the last that is outside it */
} kiln_impl_cover;

KILN_IMPL_DEVICE kiln_impl_cover kiln_impl_cover_of(const kiln_impl_axis *axis, const kiln_impl_divisor *to, uint32_t x)
{
    const uint32_t start = x * (uint32_t)axis->from, end = start + (uint32_t)axis->from;
    const uint32_t first = kiln_impl_divide(start, to), past = kiln_impl_divide(end - 1, to) + 1;
    const kiln_impl_cover cover = {first, past - first, start - first * to->value, past * to->value - end};
    return cover;
}

/* The thread's vector of a row. Where rows differ in their phase, each is `shifted` to none. */
KILN_IMPL_DEVICE void kiln_impl_get_area_row(uint32_t *words, const kiln_impl_tile *tile, uint32_t row, bool shifted)
{
    const int shift = shifted ? kiln_impl_row_phase(tile, row) : 0;
    const char *from = tile->shared + (size_t)(row * KILN_IMPL_AREA_PITCH + kiln_impl_thread() * KILN_IMPL_VECTOR);
    kiln_impl_load_shared(words, from, KILN_IMPL_VECTOR);
    if (shift)
        kiln_impl_load_shared(words + 4, from + KILN_IMPL_VECTOR, KILN_IMPL_VECTOR);
    kiln_impl_finish_load(words, (uint32_t)shift, KILN_IMPL_VECTOR, tile->unit);
}

/* Adds two rows of bytes at a time, and leaves each byte's sum in shared memory. */
KILN_IMPL_DEVICE void kiln_impl_add_area_rows(const kiln_impl_area_job *job, const kiln_impl_tile *tile,
                                              const kiln_impl_cover *down, bool shifted)
{
    const float to = (float)job->down.to;
    const uint32_t whole = (uint32_t)kiln_impl_float_to_int(to * job->row_unit);
    const uint32_t first = whole - (uint32_t)kiln_impl_float_to_int((float)down->before * job->row_unit);
    const uint32_t cut = (uint32_t)kiln_impl_float_to_int((float)down->after * job->row_unit);
    uint32_t sums[KILN_IMPL_VECTOR] = {0};
    KILN_IMPL_NO_UNROLL
    for (uint32_t row = 0; row < down->count; row += 2) {
        const bool paired = row + 1 < down->count;
        const uint32_t last = row + 2 >= down->count ? cut << (paired ? 16 : 0) : 0;
        const uint32_t weights = (row ? whole : first) + (paired ? whole << 16 : 0) - last;
        uint32_t upper[KILN_IMPL_PACKET_WORDS] = {0}, lower[KILN_IMPL_PACKET_WORDS] = {0};
        kiln_impl_get_area_row(upper, tile, row, shifted);
        kiln_impl_get_area_row(lower, tile, row + paired, shifted);
        KILN_IMPL_UNROLL
        for (int b = 0; b < KILN_IMPL_VECTOR; b++)
            sums[b] = kiln_impl_add_pair(
                sums[b], weights, kiln_impl_pick_bytes(upper[b / 4], lower[b / 4], b & 2 ? 0x7362 : 0x5140), b & 1);
    }
    KILN_IMPL_UNROLL
    for (int b = 0; b < KILN_IMPL_VECTOR; b += 4)
        kiln_impl_store_shared(kiln_impl_shared() + (size_t)4 * (kiln_impl_thread() * KILN_IMPL_VECTOR + (uint32_t)b),
                               sums + b, KILN_IMPL_VECTOR);
}

/* The mean of a window whose first sum is at `from`: all its columns, less the parts outside it. */
KILN_IMPL_DEVICE uint32_t kiln_impl_area_mean(const kiln_impl_area_job *job, const char *from,
                                              const kiln_impl_cover *across)
{
    const uint32_t first = (uint32_t)kiln_impl_get_shared(from, 4);
    uint32_t sum = first, last = first;
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = 1; n < across->count; n++) {
        from += (size_t)4 * job->channels.value;
        last = (uint32_t)kiln_impl_get_shared(from, 4);
        sum += last;
    }
    const float outside = fmaf((float)first, (float)across->before, (float)last * (float)across->after);
    return (uint32_t)kiln_impl_float_to_int(fmaf(-outside, job->column_unit, (float)sum + job->bias) * job->scale);
}

/* The weight of a window's source pixel n, in the working type. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_cover_weight(const kiln_impl_cover *cover, uint32_t n, int32_t to,
                                                        double share, kiln_type type)
{
    const int32_t length = to - (int32_t)((n == 0 ? cover->before : 0) + (n + 1 == cover->count ? cover->after : 0));
    return kiln_impl_works_wide(type) ? kiln_impl_bits_of_double(length * share)
                                      : kiln_impl_bits_of((float)length * (float)share);
}

/* For the other types, leaves each element's mean down the rows in shared memory, in the working type. */
KILN_IMPL_DEVICE void kiln_impl_blend_area_rows(const kiln_impl_area_job *job, const kiln_impl_tile *tile,
                                                const kiln_impl_cover *down, bool shifted, kiln_type type)
{
    const int size = (int)kiln_type_size(type), count = KILN_IMPL_VECTOR / size, each = kiln_impl_working_words(type);
    uint32_t words[KILN_IMPL_PACKET_WORDS] = {0};
    kiln_impl_blend blends[KILN_IMPL_VECTOR];
    kiln_impl_get_area_row(words, tile, 0, shifted);
    KILN_IMPL_UNROLL
    for (int k = 0; k < count; k++)
        blends[k] = kiln_impl_start_blend(kiln_impl_to_working(kiln_impl_value_at(words, k, size), type), type);
    KILN_IMPL_NO_UNROLL
    for (uint32_t row = 0; row < down->count; row++) {
        const kiln_impl_value weight = kiln_impl_cover_weight(down, row, job->down.to, job->shares[1], type);
        kiln_impl_get_area_row(words, tile, row, shifted);
        KILN_IMPL_UNROLL
        for (int k = 0; k < count; k++)
            kiln_impl_add_tap(&blends[k], weight, kiln_impl_to_working(kiln_impl_value_at(words, k, size), type), type);
    }
    KILN_IMPL_UNROLL
    for (int w = 0; w < count * each; w++)
        words[w] = (uint32_t)(kiln_impl_finish_blend(blends[w / each], type, true) >> 32 * (w % each));
    KILN_IMPL_UNROLL
    for (int w = 0; w < count * each; w += 4)
        kiln_impl_store_shared(kiln_impl_shared() +
                                   (size_t)4 * (kiln_impl_thread() * (uint32_t)(count * each) + (uint32_t)w),
                               words + w, KILN_IMPL_VECTOR);
}

/* And the mean of a window of those, whose first is at `from`. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_blend_area_columns(const kiln_impl_area_job *job, const char *from,
                                                              const kiln_impl_cover *across, kiln_type type)
{
    const int size = 4 * kiln_impl_working_words(type);
    kiln_impl_blend blend = kiln_impl_start_blend(kiln_impl_get_shared(from, size), type);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = 0; n < across->count; n++, from += (size_t)size * job->channels.value)
        kiln_impl_add_tap(&blend, kiln_impl_cover_weight(across, n, job->across.to, job->shares[0], type),
                          kiln_impl_get_shared(from, size), type);
    return kiln_impl_to_element(kiln_impl_finish_blend(blend, type, true), type);
}

KILN_IMPL_DEVICE void kiln_impl_resize_area(const kiln_impl_area_job *job, kiln_type type)
{
    const kiln_impl_tile_index index = kiln_impl_find_tile(&job->views.tiling);
    const kiln_impl_operand src = kiln_impl_image_of(&job->views.src, index.image),
                            dst = kiln_impl_image_of(&job->views.dst, index.image);
    const uint32_t channels = job->channels.value, x = (uint32_t)(index.column * job->cols);
    const uint32_t cols = (uint32_t)kiln_impl_min_int(job->cols, job->across.to - (int32_t)x);
    const kiln_impl_cover down = kiln_impl_cover_of(&job->down, &job->new_rows, (uint32_t)index.row);
    const kiln_impl_cover last = kiln_impl_cover_of(&job->across, &job->new_cols, x + cols - 1);
    const int size = (int)kiln_type_size(type);
    const int left = (int)(kiln_impl_cover_of(&job->across, &job->new_cols, x).first * channels),
              right = (int)((last.first + last.count) * channels);
    const kiln_impl_tile tile = {{kiln_impl_byte_at(&src, down.first, (int64_t)left * size), src.step, 0},
                                 down.count,
                                 (right - left) * size,
                                 left * size,
                                 (job->across.from * (int)channels - right) * size,
                                 kiln_impl_shared() + KILN_IMPL_AREA_ROWS_AT,
                                 KILN_IMPL_AREA_PITCH / (int)KILN_IMPL_VECTOR,
                                 size,
                                 false};
    const kiln_impl_lanes lanes = {kiln_impl_thread(), KILN_IMPL_AREA_THREADS};
    const bool shifted = src.step % KILN_IMPL_VECTOR != 0;
    const int lead = shifted ? 0 : kiln_impl_row_phase(&tile, 0); /* bytes before the tile's first */
    kiln_impl_await_stream();
    kiln_impl_load_tile(&tile, lanes, 0, 1);
    kiln_impl_await_copies();
    kiln_impl_sync_block();
    if ((int)lanes.index * KILN_IMPL_VECTOR < lead + tile.bytes) {
        if (type == KILN_UCHAR)
            kiln_impl_add_area_rows(job, &tile, &down, shifted);
        else
            kiln_impl_blend_area_rows(job, &tile, &down, shifted, type);
    }
    kiln_impl_sync_block();

    char *to = kiln_impl_byte_at(&dst, index.row, (int64_t)x * channels * size);
    KILN_IMPL_NO_UNROLL
    for (uint32_t element = lanes.index; element < cols * channels; element += lanes.count) {
        const uint32_t column = kiln_impl_divide(element, &job->channels);
        const kiln_impl_cover across = kiln_impl_cover_of(&job->across, &job->new_cols, x + column);
        const uint32_t first = (across.first - column) * channels + element + (uint32_t)(lead / size - left);
        const char *from = kiln_impl_shared() + (size_t)(4 * first * (uint32_t)kiln_impl_working_words(type));
        kiln_impl_store_value(to + (size_t)(element * (uint32_t)size),
                              type == KILN_UCHAR ? kiln_impl_area_mean(job, from, &across)
                                                 : kiln_impl_blend_area_columns(job, from, &across, type),
                              size);
    }
}
#endif

#endif
