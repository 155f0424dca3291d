/* Resizes with windows of any length: areas, and antialiased kernels.
 *
 * A block reads its tile's source in bands of 32 rows, and each band in chunks of as many columns as fit, which is
 * usually all. In the pass across, a lane takes a source row and a warp a destination column, so that weights are
 * broadcast and the skewed chunk has no bank conflicts. In the pass down, a warp takes a destination row. A window that
 * goes on in the next chunk or band leaves its sum in shared memory. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_WINDOW_H
#define KILN_IMPL_ENGINE_SAMPLE_WINDOW_H

#include "../../block/tile.h"
#include "job.h"

enum { KILN_IMPL_BAND = KILN_IMPL_WARP_SIZE }; /* rows */

/* Bytes into shared memory. It starts with the windows of the tile's columns, and then those of its rows. */
typedef struct {
    int32_t weights_across;
    int32_t weights_down;
    int32_t chunk;
    int32_t band; /* after the pass across */
    int32_t sums; /* of the pass down */
    int32_t end;
} kiln_impl_window_memory;

/* Bytes in a sum so far. */
KILN_IMPL_FN int32_t kiln_impl_sum_size(kiln_impl_method method, kiln_type type, bool down)
{
    return type != KILN_UCHAR ? 8 * kiln_impl_working_words(type) : down && method == KILN_IMPL_AREA ? 8 : 4;
}

/* The most in a tile's row. */
KILN_IMPL_FN int32_t kiln_impl_window_elements(kiln_impl_method method, kiln_type type)
{
    return KILN_IMPL_WINDOW_ELEMENTS * 4 / kiln_impl_sum_size(method, type, false);
}

KILN_IMPL_FN uint32_t kiln_impl_chunk_vectors(const kiln_impl_window_shape *s, kiln_type type)
{
    return (uint32_t)(s->chunk * s->channels * (int32_t)kiln_type_size(type) + 2 * KILN_IMPL_VECTOR - 2) /
           KILN_IMPL_VECTOR;
}

/* Bytes between the band's rows: an odd number of words. */
KILN_IMPL_FN int32_t kiln_impl_band_pitch(const kiln_impl_window_shape *s, kiln_impl_method method, kiln_type type)
{
    return s->cols * s->channels * kiln_impl_sum_size(method, type, false) | 4;
}

KILN_IMPL_FN kiln_impl_window_memory kiln_impl_window_memory_of(const kiln_impl_window_shape *s,
                                                                kiln_impl_method method, kiln_type type)
{
    const int32_t weight = 4 * kiln_impl_working_words(type), overrun = 4 * 4 * 8; /* of a window's last four taps */
    kiln_impl_window_memory m;
    m.weights_across = (s->cols + s->rows) * (int32_t)sizeof(kiln_impl_window);
    m.weights_down = m.weights_across + s->cols * s->taps_across * weight;
    m.chunk = m.weights_down + s->rows * s->taps_down * weight;
    m.band = m.chunk + 4 * (int32_t)kiln_impl_skewed_row(KILN_IMPL_BAND, kiln_impl_chunk_vectors(s, type)) + overrun;
    m.sums = m.band + KILN_IMPL_BAND * kiln_impl_band_pitch(s, method, type);
    m.end = m.sums + s->rows * s->cols * s->channels * kiln_impl_sum_size(method, type, true);
    return m;
}

#if KILN_IMPL_DEVICE_PASS
/* A block's task. */
typedef struct {
    kiln_impl_method method;
    kiln_type type;
    kiln_impl_axis across;
    kiln_impl_axis down;
    kiln_impl_window_shape shape;
    kiln_rect tile;        /* of the resized image; not empty */
    int32_t view_channels; /* of which the shape's may be a part */
    const void *context;   /* for the two functions below */
} kiln_impl_windower;

/* Loads a rectangle of the source into a tile, whose size and memory are set. `below` more rows will follow. */
typedef void kiln_impl_chunk_loader(const kiln_impl_windower *w, kiln_impl_tile *tile, kiln_rect part, int32_t below);

/* Stores one element of the resized image's row y, counted from the tile's left. */
typedef void kiln_impl_element_storer(const kiln_impl_windower *w, int32_t y, int32_t element, kiln_impl_value value);

/* The window of the tile's column n; or of its row n - shape.cols. */
KILN_IMPL_DEVICE kiln_impl_window *kiln_impl_window_at(int32_t n)
{
    return (kiln_impl_window *)(void *)kiln_impl_shared() + n;
}

/* For each column, or each row, writes the weights of its taps from source pixel `start` on, and then zeros. */
KILN_IMPL_DEVICE void kiln_impl_weigh_windows(const kiln_impl_windower *w, bool down, int32_t start, int32_t end)
{
    const kiln_impl_window_memory memory = kiln_impl_window_memory_of(&w->shape, w->method, w->type);
    const uint32_t taps = (uint32_t)(down ? w->shape.taps_down : w->shape.taps_across);
    const int size = 4 * kiln_impl_working_words(w->type);
    char *table = kiln_impl_shared() + (down ? memory.weights_down : memory.weights_across);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = kiln_impl_thread(); n < taps * (uint32_t)(down ? w->tile.height : w->tile.width);
         n += KILN_IMPL_WINDOW_THREADS) {
        const int32_t i = (int32_t)(n / taps);
        const kiln_impl_window window = *kiln_impl_window_at(i + (down ? w->shape.cols : 0));
        const int32_t j = kiln_impl_max_int(window.first, start) + (int32_t)(n % taps);
        kiln_impl_value weight = 0;
        if (j < window.end && j < end)
            weight = kiln_impl_window_weight(w->method, w->type, down ? &w->down : &w->across,
                                             i + (down ? w->tile.y : w->tile.x), &window, j);
        kiln_impl_put_shared(table + (size_t)(n * (uint32_t)size), weight, size);
    }
}

/* A sum of bytes is in fixed point, in the total alone. */
KILN_IMPL_DEVICE kiln_impl_blend kiln_impl_get_sum(const kiln_impl_windower *w, const char *from, bool down)
{
    const int size = kiln_impl_sum_size(w->method, w->type, down) / (w->type == KILN_UCHAR ? 1 : 2);
    const kiln_impl_blend sum = {kiln_impl_get_shared(from, size),
                                 w->type == KILN_UCHAR ? 0 : kiln_impl_get_shared(from + size, size)};
    return sum;
}

KILN_IMPL_DEVICE void kiln_impl_put_sum(const kiln_impl_windower *w, char *to, kiln_impl_blend sum, bool down)
{
    const int size = kiln_impl_sum_size(w->method, w->type, down) / (w->type == KILN_UCHAR ? 1 : 2);
    kiln_impl_put_shared(to, sum.total, size);
    if (w->type != KILN_UCHAR)
        kiln_impl_put_shared(to + size, sum.flat, size);
}

/* A tap is an element in the pass across, and that pass's result in the pass down. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_get_tap(const kiln_impl_windower *w, const char *from, bool down)
{
    const kiln_impl_value tap =
        kiln_impl_get_shared(from, down ? 4 * kiln_impl_working_words(w->type) : (int)kiln_type_size(w->type));
    return down || w->type == KILN_UCHAR ? tap : kiln_impl_to_working(tap, w->type);
}

/* The sum that is kept at `kept`, or a new one if the window `starts` with the tap at `first`. */
KILN_IMPL_DEVICE kiln_impl_blend kiln_impl_open_sum(const kiln_impl_windower *w, const char *kept, const char *first,
                                                    bool starts, bool down)
{
    const kiln_impl_blend zero = {0, 0};
    if (!starts)
        return kiln_impl_get_sum(w, kept, down);
    return w->type == KILN_UCHAR ? zero : kiln_impl_start_blend(kiln_impl_get_tap(w, first, down), w->type);
}

KILN_IMPL_DEVICE void kiln_impl_add_to_sum(const kiln_impl_windower *w, kiln_impl_blend *sum, kiln_impl_value weight,
                                           const char *from, bool down)
{
    const kiln_impl_value tap = kiln_impl_get_tap(w, from, down);
    if (w->type != KILN_UCHAR)
        kiln_impl_add_tap(sum, weight, tap, w->type);
    else if (down && w->method == KILN_IMPL_AREA)
        sum->total += (uint64_t)(uint32_t)weight * (uint32_t)tap;
    else
        sum->total = (uint32_t)sum->total + (uint32_t)weight * (uint32_t)tap;
}

/* The result of a pass. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_close_sum(const kiln_impl_windower *w, kiln_impl_blend sum, bool down)
{
    if (w->type != KILN_UCHAR) {
        const kiln_impl_value result = kiln_impl_finish_blend(sum, w->type, false);
        return down ? kiln_impl_to_element(result, w->type) : result;
    }
    if (w->method != KILN_IMPL_AREA)
        return kiln_impl_window_byte((uint32_t)sum.total);
    return down ? kiln_impl_area_byte(sum.total, kiln_impl_area_total(&w->across), kiln_impl_area_total(&w->down),
                                      w->view_channels)
                : sum.total;
}

/* Adds the taps of a chunk, which holds source pixels `start` to `end`, for this lane's row. `channels` is a constant.
 */
KILN_IMPL_DEVICE void kiln_impl_pass_across(const kiln_impl_windower *w, const char *row, int32_t start, int32_t end,
                                            int channels)
{
    const kiln_impl_window_memory memory = kiln_impl_window_memory_of(&w->shape, w->method, w->type);
    const int size = (int)kiln_type_size(w->type), words = kiln_impl_working_words(w->type);
    const int32_t sum_size = kiln_impl_sum_size(w->method, w->type, false);
    const int32_t lane = (int32_t)(kiln_impl_thread() % KILN_IMPL_WARP_SIZE);
    char *band = kiln_impl_shared() + (memory.band + lane * kiln_impl_band_pitch(&w->shape, w->method, w->type));
    KILN_IMPL_NO_UNROLL
    for (int32_t x = (int32_t)(kiln_impl_thread() / KILN_IMPL_WARP_SIZE); x < w->tile.width;
         x += KILN_IMPL_WINDOW_THREADS / KILN_IMPL_WARP_SIZE) {
        const kiln_impl_window window = *kiln_impl_window_at(x);
        const int32_t first = kiln_impl_max_int(window.first, start);
        int32_t left = kiln_impl_min_int(window.end, end) - first;
        const char *from = row + (ptrdiff_t)((first - start) * channels * size);
        const char *table = kiln_impl_shared() + (memory.weights_across + x * w->shape.taps_across * 4 * words);
        char *kept = band + (ptrdiff_t)(x * channels * sum_size);
        kiln_impl_blend sums[4];
        if (left <= 0)
            continue;
        KILN_IMPL_UNROLL
        for (int c = 0; c < channels; c++)
            sums[c] = kiln_impl_open_sum(w, kept + (ptrdiff_t)c * sum_size, from + (ptrdiff_t)c * size,
                                         first == window.first, false);
        KILN_IMPL_NO_UNROLL
        for (; left > 0; left -= 4 / words, from += (ptrdiff_t)4 / words * channels * size, table += KILN_IMPL_VECTOR) {
            uint32_t weights[4];
            kiln_impl_load_shared(weights, table, KILN_IMPL_VECTOR);
            KILN_IMPL_UNROLL
            for (int n = 0; n < 4 / words * channels; n++)
                kiln_impl_add_to_sum(w, &sums[n % channels],
                                     kiln_impl_value_from(weights + (ptrdiff_t)(n / channels * words), words),
                                     from + (ptrdiff_t)n * size, false);
        }
        KILN_IMPL_UNROLL
        for (int c = 0; c < channels; c++) {
            sums[c].total = window.end <= end ? kiln_impl_close_sum(w, sums[c], false) : sums[c].total;
            kiln_impl_put_sum(w, kept + (ptrdiff_t)c * sum_size, sums[c], false);
        }
    }
}

/* Adds the band's source rows, `start` to `end`, to the tile's row y. Lanes past its end repeat its last element. */
KILN_IMPL_DEVICE void kiln_impl_pass_down(const kiln_impl_windower *w, kiln_impl_element_storer *store, int32_t y,
                                          int32_t start, int32_t end)
{
    const kiln_impl_window_memory memory = kiln_impl_window_memory_of(&w->shape, w->method, w->type);
    const kiln_impl_window window = *kiln_impl_window_at(w->shape.cols + y);
    const int32_t first = kiln_impl_max_int(window.first, start), taps = kiln_impl_min_int(window.end, end) - first;
    const int32_t elements = w->tile.width * w->shape.channels, weight_size = 4 * kiln_impl_working_words(w->type);
    const int32_t pitch = kiln_impl_band_pitch(&w->shape, w->method, w->type),
                  size = kiln_impl_sum_size(w->method, w->type, true);
    const int32_t lane = (int32_t)(kiln_impl_thread() % KILN_IMPL_WARP_SIZE);
    const int depth = kiln_impl_window_elements(w->method, w->type) / KILN_IMPL_WARP_SIZE;
    const char *table = kiln_impl_shared() + (memory.weights_down + y * w->shape.taps_down * weight_size), *from[4];
    char *kept = kiln_impl_shared() + (memory.sums + (y * elements + lane) * size);
    kiln_impl_blend sums[4];
    if (taps <= 0)
        return;
    KILN_IMPL_UNROLL
    for (int d = 0; d < depth; d++) {
        const int32_t e = lane + d * KILN_IMPL_WARP_SIZE;
        from[d] =
            kiln_impl_shared() + (memory.band + (first - start) * pitch +
                                  kiln_impl_min_int(e, elements - 1) * kiln_impl_sum_size(w->method, w->type, false));
        sums[d] = kiln_impl_open_sum(w, kept + (ptrdiff_t)((e - lane) * size), from[d],
                                     first == window.first || e >= elements, true);
    }
    KILN_IMPL_UNROLL_2
    for (int32_t t = 0; t < taps; t++) {
        const kiln_impl_value weight = kiln_impl_get_shared(table + (ptrdiff_t)(t * weight_size), weight_size);
        KILN_IMPL_UNROLL
        for (int d = 0; d < depth; d++)
            kiln_impl_add_to_sum(w, &sums[d], weight, from[d] + (ptrdiff_t)(t * pitch), true);
    }
    KILN_IMPL_UNROLL
    for (int d = 0; d < depth; d++) {
        const int32_t e = lane + d * KILN_IMPL_WARP_SIZE;
        if (e < elements && window.end <= end)
            store(w, w->tile.y + y, e, kiln_impl_close_sum(w, sums[d], true));
        else if (e < elements)
            kiln_impl_put_sum(w, kept + (ptrdiff_t)((e - lane) * size), sums[d], true);
    }
}

/* Loads a chunk, and takes it through the pass across. */
KILN_IMPL_DEVICE void kiln_impl_take_chunk(const kiln_impl_windower *w, kiln_impl_chunk_loader *load, kiln_rect part,
                                           int32_t below)
{
    const int size = (int)kiln_type_size(w->type), channels = w->shape.channels;
    const uint32_t lane = kiln_impl_thread() % KILN_IMPL_WARP_SIZE;
    kiln_impl_tile tile = {{NULL, 0, 0},
                           (uint32_t)part.height,
                           part.width * channels * size,
                           0,
                           0,
                           kiln_impl_shared() + kiln_impl_window_memory_of(&w->shape, w->method, w->type).chunk,
                           kiln_impl_chunk_vectors(&w->shape, w->type),
                           size < 4 ? size : 4,
                           true};
    load(w, &tile, part, below);
    kiln_impl_sync_block();
    const char *row = tile.shared + kiln_impl_row_offset(&tile, lane, kiln_impl_row_phase(&tile, lane));
    if (lane >= tile.rows)
        return;
    if (channels == 1)
        kiln_impl_pass_across(w, row, part.x, part.x + part.width, 1);
    else if (channels == 2)
        kiln_impl_pass_across(w, row, part.x, part.x + part.width, 2);
    else if (channels == 3)
        kiln_impl_pass_across(w, row, part.x, part.x + part.width, 3);
    else
        kiln_impl_pass_across(w, row, part.x, part.x + part.width, 4);
}

/* All of a block's threads come here, and it calls kiln_impl_await_stream() before `load` or `store`. */
KILN_IMPL_DEVICE void kiln_impl_resize_windows(const kiln_impl_windower *w, kiln_impl_chunk_loader *load,
                                               kiln_impl_element_storer *store)
{
    const int32_t thread = (int32_t)kiln_impl_thread(), row = thread - w->shape.cols;
    const kiln_impl_axis axis = row < 0 ? w->across : w->down;
    if (row < 0 ? thread < w->tile.width : row < w->tile.height)
        *kiln_impl_window_at(thread) =
            kiln_impl_window_of(w->method, &axis, row < 0 ? w->tile.x + thread : w->tile.y + row);
    kiln_impl_sync_block();
    const int32_t left = kiln_impl_window_at(0)->first, right = kiln_impl_window_at(w->tile.width - 1)->end;
    const int32_t top = kiln_impl_window_at(w->shape.cols)->first;
    const int32_t bottom = kiln_impl_window_at(w->shape.cols + w->tile.height - 1)->end;
    const int32_t chunk = kiln_impl_most_taps(w->method, &w->across) > w->shape.taps_across
                              ? kiln_impl_min_int(w->shape.taps_across, w->shape.chunk)
                              : w->shape.chunk;
    KILN_IMPL_NO_UNROLL
    for (int32_t y = top; y < bottom; y += KILN_IMPL_BAND) {
        const int32_t rows = kiln_impl_min_int(bottom - y, KILN_IMPL_BAND);
        KILN_IMPL_NO_UNROLL
        for (int32_t x = left; x < right; x += chunk) {
            const int32_t cols = kiln_impl_min_int(right - x, chunk);
            if (y == top || right - left > chunk)
                kiln_impl_weigh_windows(w, false, x, x + cols);
            kiln_impl_await_stream();
            kiln_impl_take_chunk(w, load, kiln_rect_of(x, y, cols, rows), bottom - y - rows);
            if (x + cols == right)
                kiln_impl_weigh_windows(w, true, y, y + rows);
            kiln_impl_sync_block();
        }
        KILN_IMPL_NO_UNROLL
        for (int32_t r = thread / KILN_IMPL_WARP_SIZE; r < w->tile.height;
             r += KILN_IMPL_WINDOW_THREADS / KILN_IMPL_WARP_SIZE)
            kiln_impl_pass_down(w, store, r, y, y + rows);
    }
}

/* The context of a plain resize. */
typedef struct {
    kiln_impl_operand src;
    kiln_impl_operand dst;
} kiln_impl_image_pair;

KILN_IMPL_DEVICE void kiln_impl_load_chunk(const kiln_impl_windower *w, kiln_impl_tile *tile, kiln_rect part,
                                           int32_t below)
{
    const kiln_impl_operand *src = &((const kiln_impl_image_pair *)w->context)->src;
    const int32_t size = (int32_t)kiln_type_size(w->type), pixel = w->view_channels * size,
                  channels = w->shape.channels;
    const kiln_impl_lanes lanes = {kiln_impl_thread(), KILN_IMPL_WINDOW_THREADS};
    const kiln_impl_operand from = {kiln_impl_byte_at(src, part.y, (int64_t)part.x * pixel), src->step, 0};
    const int32_t row = (int32_t)(lanes.index % KILN_IMPL_BAND), group = (int32_t)(lanes.index / KILN_IMPL_BAND);
    if (channels == w->view_channels) {
        tile->source = from;
        tile->before = part.x * pixel;
        tile->after = (w->across.from - part.x - part.width) * pixel;
        if (row < below && group * KILN_IMPL_CACHE_LINE < tile->bytes + KILN_IMPL_CACHE_LINE)
            kiln_impl_prefetch(kiln_impl_byte_at(&from, KILN_IMPL_BAND + row,
                                                 kiln_impl_min_int(group * KILN_IMPL_CACHE_LINE, tile->bytes - 1)));
        kiln_impl_load_tile(tile, lanes, lanes.index / tile->vectors, lanes.count / tile->vectors);
        return;
    }
    char *to = tile->shared + kiln_impl_row_offset(tile, (uint32_t)row, 0);
    KILN_IMPL_NO_UNROLL
    for (int32_t e = group; row < part.height && e < part.width * channels;
         e += KILN_IMPL_WINDOW_THREADS / (int)KILN_IMPL_BAND)
        kiln_impl_put_shared(
            to + (ptrdiff_t)e * size,
            kiln_impl_load_value(kiln_impl_byte_at(&from, row, e / channels * pixel + e % channels * size), size),
            size);
}

KILN_IMPL_DEVICE void kiln_impl_store_windowed(const kiln_impl_windower *w, int32_t y, int32_t element,
                                               kiln_impl_value value)
{
    const int32_t size = (int32_t)kiln_type_size(w->type), channels = w->shape.channels;
    if (channels != w->view_channels)
        element = element / channels * w->view_channels + element % channels;
    const int32_t at = (w->tile.x * w->view_channels + element) * size;
    kiln_impl_store_value(kiln_impl_byte_at(&((const kiln_impl_image_pair *)w->context)->dst, y, at), value, size);
}

KILN_IMPL_DEVICE void kiln_impl_resize_windowed(const kiln_impl_windowed_job *job, kiln_impl_method method,
                                                kiln_type type)
{
    const kiln_impl_tile_index tile = kiln_impl_find_tile(&job->views.tiling);
    const int32_t x = tile.column * job->shape.cols, y = tile.row * job->shape.rows;
    const kiln_impl_image_pair images = {kiln_impl_image_of(&job->views.src, tile.image),
                                         kiln_impl_image_of(&job->views.dst, tile.image)};
    const kiln_impl_windower w = {method,
                                  type,
                                  job->across,
                                  job->down,
                                  job->shape,
                                  {x, y, kiln_impl_min_int(job->shape.cols, job->across.to - x),
                                   kiln_impl_min_int(job->shape.rows, job->down.to - y)},
                                  job->view_channels,
                                  &images};
    kiln_impl_resize_windows(&w, kiln_impl_load_chunk, kiln_impl_store_windowed);
}
#endif

#endif
