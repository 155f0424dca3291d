/* Resizes with a fixed number of taps, element by element, so that one kernel serves any number of channels.
 *
 * A block copies the source rows that its tile needs to slots in shared memory. A thread then walks down a few columns.
 * It keeps the last source rows in registers, after their pass across, so an enlargement filters each only once.
 * Elements wider than a byte that shrink are read where they are, and a slot is then only a row's number. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_RESIZE_H
#define KILN_IMPL_ENGINE_SAMPLE_RESIZE_H

#include "job.h"

/* What a destination row needs. Shared memory holds these, then a word for each slot, the two words that stick out
 * of each row, and the slots. */
typedef struct {
    int32_t end;         /* of its slots */
    uint32_t weights[8]; /* each of one word, or two */
    int32_t first;       /* its first tap's source row */
    int32_t padding[2];
} kiln_impl_resize_row;

enum {
    KILN_IMPL_RESIZE_SPAN_AT = KILN_IMPL_RESIZE_ROWS * (int)sizeof(kiln_impl_resize_row), /* all in bytes */
    KILN_IMPL_RESIZE_PLACES_AT = KILN_IMPL_RESIZE_SPAN_AT + KILN_IMPL_VECTOR,
    KILN_IMPL_RESIZE_ENDS_AT = KILN_IMPL_RESIZE_PLACES_AT + 4 * 4 * (KILN_IMPL_RESIZE_ROWS + 1),
    KILN_IMPL_RESIZE_SLOTS_AT = KILN_IMPL_RESIZE_ENDS_AT + 2 * 4 * KILN_IMPL_RESIZE_ROWS
};

/* Bytes of a row that a warp stores at once. In shifted rows its last lane only helps the one before. */
KILN_IMPL_FN int32_t kiln_impl_resize_run(kiln_type type, bool shifted)
{
    return (KILN_IMPL_WARP_SIZE - shifted) * (type == KILN_DOUBLE ? 8 : 4);
}

KILN_IMPL_FN int32_t kiln_impl_resize_tile_bytes(kiln_impl_method method, kiln_type type, bool shifted)
{
    return kiln_impl_resize_run(type, shifted) * kiln_impl_resize_words(method, type) * KILN_IMPL_RESIZE_THREADS /
           KILN_IMPL_WARP_SIZE;
}

#if KILN_IMPL_DEVICE_PASS
#include "../../block/tile.h"

typedef struct {
    const kiln_impl_resize_job *job;
    kiln_impl_method method;
    kiln_type type;
    int size;     /* bytes in an element */
    int taps;     /* along each axis */
    int per_word; /* elements */
    int words;    /* of a thread, in each row */
    bool shifted;
    kiln_impl_operand src;
    int32_t start;     /* the tile's first byte in a destination row; negative before it */
    int32_t row_bytes; /* of the destination */
    int32_t y;         /* the tile's first row */
    int32_t rows;      /* in the tile */
} kiln_impl_resizer;

/* A thread's elements. Registers are indexed by element and then by tap. */
typedef struct {
    uint32_t offsets[8][4]; /* bytes into a slot, or into a source row */
    kiln_impl_value weights[8][4];
    kiln_impl_value rows[8][4]; /* the last source rows */
} kiln_impl_columns_taps;

KILN_IMPL_DEVICE kiln_impl_resize_row *kiln_impl_resize_row_at(int32_t row)
{
    return (kiln_impl_resize_row *)(void *)kiln_impl_shared() + row;
}

/* The taps of the element at this byte of a destination row, or of the nearest one inside it. */
KILN_IMPL_DEVICE kiln_impl_taps kiln_impl_taps_at(const kiln_impl_resizer *r, int32_t byte, uint32_t *channel)
{
    const uint32_t element = (uint32_t)kiln_impl_inside(byte, r->row_bytes) / (uint32_t)r->size;
    const uint32_t x = kiln_impl_divide(element, &r->job->channels);
    *channel = element - x * r->job->channels.value;
    return kiln_impl_taps_of(r->method, r->type, &r->job->across, (int32_t)x, true);
}

/* The first warp describes the tile's rows, and the second finds the bytes of a source row that it reads. */
KILN_IMPL_DEVICE void kiln_impl_describe_tile(const kiln_impl_resizer *r)
{
    const int32_t thread = (int32_t)kiln_impl_thread(), last = thread - KILN_IMPL_WARP_SIZE;
    if (thread < KILN_IMPL_WARP_SIZE) {
        const kiln_impl_taps taps =
            kiln_impl_taps_of(r->method, r->type, &r->job->down, r->y + kiln_impl_min_int(thread, r->rows - 1), false);
        const int32_t top = (int32_t)kiln_impl_shuffle((uint32_t)taps.first, 0);
        const int words = kiln_impl_working_words(r->type);
        kiln_impl_resize_row *row = kiln_impl_resize_row_at(thread);
        row->end = (r->job->sparse ? thread * r->taps : taps.first - top) + r->taps;
        row->first = taps.first;
        KILN_IMPL_UNROLL
        for (int w = 0; w < r->taps * words; w++)
            row->weights[w] = (uint32_t)(taps.weights[w / words] >> 32 * (w % words));
    } else if (last < 2) {
        uint32_t channel;
        const int32_t byte = r->start + last * (kiln_impl_resize_tile_bytes(r->method, r->type, r->shifted) + 3);
        const int32_t tap = kiln_impl_taps_at(r, byte, &channel).first + last * (r->taps - 1);
        const int32_t pixel = kiln_impl_inside(tap, r->job->across.from) + last;
        kiln_impl_put_shared(kiln_impl_shared() + (KILN_IMPL_RESIZE_SPAN_AT + 4 * last),
                             (uint32_t)(pixel * (int32_t)r->job->channels.value * r->size), 4);
    }
}

KILN_IMPL_DEVICE char *kiln_impl_slot_place(int32_t slot)
{
    return kiln_impl_shared() + (KILN_IMPL_RESIZE_PLACES_AT + 4 * slot);
}

/* A slot's source row. A tap of no weight repeats the one before the position, to spare memory. */
KILN_IMPL_DEVICE int32_t kiln_impl_slot_row(const kiln_impl_resizer *r, uint32_t slot)
{
    const uint32_t taps = (uint32_t)r->taps, tap = r->job->sparse ? slot % taps : slot;
    const kiln_impl_resize_row *row = kiln_impl_resize_row_at(r->job->sparse ? (int32_t)(slot / taps) : 0);
    const bool unused =
        r->job->sparse && taps > 1 && !(row->weights[(tap + 1) * (uint32_t)kiln_impl_working_words(r->type) - 1] << 1);
    return kiln_impl_inside(row->first + (int32_t)(unused ? taps / 2 - 1 : tap), r->job->down.from);
}

/* Starts to copy each slot's source row from byte `left` on, and notes where the walk will find it. */
KILN_IMPL_DEVICE void kiln_impl_stage_slots(const kiln_impl_resizer *r, int32_t left, int32_t right)
{
    const kiln_impl_resize_job *job = r->job;
    const kiln_impl_lanes lanes = {kiln_impl_thread() % KILN_IMPL_RESIZE_ROW_LANES, KILN_IMPL_RESIZE_ROW_LANES};
    const int32_t after = job->across.from * (int32_t)job->channels.value * r->size - right;
    const uint32_t count = (uint32_t)kiln_impl_resize_row_at(r->rows - 1)->end;
    KILN_IMPL_NO_UNROLL
    for (uint32_t slot = kiln_impl_thread() / lanes.count; slot < count;
         slot += KILN_IMPL_RESIZE_THREADS / lanes.count) {
        const int32_t y = kiln_impl_slot_row(r, slot);
        const uint32_t at = KILN_IMPL_RESIZE_SLOTS_AT + slot * job->vectors * KILN_IMPL_VECTOR;
        const kiln_impl_tile tile = {{kiln_impl_byte_at(&r->src, y, left), 0, 0},
                                     1,
                                     right - left,
                                     left,
                                     after,
                                     kiln_impl_shared() + at,
                                     job->vectors,
                                     r->size,
                                     false};
        if (lanes.index == 0)
            kiln_impl_put_shared(kiln_impl_slot_place((int32_t)slot),
                                 at + (uint32_t)(kiln_impl_row_phase(&tile, 0) - left), 4);
        kiln_impl_load_tile(&tile, lanes, 0, 1);
    }
}

/* The byte of a destination row at which the thread's word starts. */
KILN_IMPL_DEVICE int32_t kiln_impl_word_start(const kiln_impl_resizer *r, int word)
{
    const int32_t thread = (int32_t)kiln_impl_thread(), warp = (int32_t)(kiln_impl_thread() / KILN_IMPL_WARP_SIZE);
    return r->start + (warp * r->words + word) * kiln_impl_resize_run(r->type, r->shifted) +
           (thread - warp * KILN_IMPL_WARP_SIZE) * r->per_word * r->size;
}

KILN_IMPL_DEVICE void kiln_impl_find_columns(const kiln_impl_resizer *r, kiln_impl_columns_taps *c)
{
    KILN_IMPL_UNROLL
    for (int k = 0; k < r->per_word * r->words; k++) {
        uint32_t channel;
        const int32_t byte = kiln_impl_word_start(r, k / r->per_word) + k % r->per_word * r->size;
        const kiln_impl_taps taps = kiln_impl_taps_at(r, byte, &channel);
        KILN_IMPL_UNROLL
        for (int t = 0; t < r->taps; t++) {
            const uint32_t x = (uint32_t)kiln_impl_inside(taps.first + t, r->job->across.from);
            c->offsets[k][t] = kiln_impl_word_opaque((x * r->job->channels.value + channel) * (uint32_t)r->size);
            c->weights[k][t] = taps.weights[t];
        }
    }
}

/* Takes a slot's source row through the pass across, in place of the oldest. */
KILN_IMPL_DEVICE void kiln_impl_filter_slot(const kiln_impl_resizer *r, kiln_impl_columns_taps *c, int32_t slot,
                                            bool staged)
{
    const uint32_t place = (uint32_t)kiln_impl_get_shared(kiln_impl_slot_place(slot), 4);
    const char *row =
        staged ? NULL : (const char *)kiln_impl_address_opaque((uintptr_t)kiln_impl_byte_at(&r->src, place, 0));
    kiln_impl_value elements[8][4] = {{0}};
    KILN_IMPL_UNROLL
    for (int n = 0; n < r->per_word * r->words * r->taps; n++) {
        const uint32_t offset = c->offsets[n / r->taps][n % r->taps];
        elements[n / r->taps][n % r->taps] = staged
                                                 ? kiln_impl_get_shared(kiln_impl_shared() + (place + offset), r->size)
                                                 : kiln_impl_load_value(row + offset, r->size);
    }
    KILN_IMPL_UNROLL
    for (int n = 0; n < r->per_word * r->words * r->taps; n++) {
        const int k = n / r->taps, t = n % r->taps;
        c->rows[k][t] =
            t + 1 < r->taps ? c->rows[k][t + 1] : kiln_impl_taps_across(r->method, r->type, c->weights[k], elements[k]);
    }
}

/* The pass down, for one of the thread's words. */
KILN_IMPL_DEVICE kiln_impl_value kiln_impl_resized_word(const kiln_impl_resizer *r, kiln_impl_columns_taps *c,
                                                        const kiln_impl_value *weights, int word)
{
    int32_t rounded[4] = {0, 0, 0, 0};
    kiln_impl_value all = 0;
    if (r->taps == 2 && r->type == KILN_UCHAR)
        return kiln_impl_four_bytes_down(weights, c->rows + (ptrdiff_t)4 * word);
    KILN_IMPL_UNROLL
    for (int k = 0; k < r->per_word; k++) {
        const kiln_impl_value *rows = c->rows[word * r->per_word + k];
        rounded[k] = kiln_impl_float_to_int(kiln_impl_float_in(kiln_impl_blend_taps(weights, rows, r->taps, r->type)));
        all |= kiln_impl_taps_down(r->method, r->type, weights, rows) << 8 * r->size * k;
    }
    return r->taps > 1 && kiln_impl_is_narrow(r->type)
               ? kiln_impl_pack_clamped(rounded, r->size, kiln_impl_lowest(r->type) < 0)
               : all;
}

KILN_IMPL_DEVICE char *kiln_impl_end_word(int32_t y, bool right)
{
    return kiln_impl_shared() + (KILN_IMPL_RESIZE_ENDS_AT + 8 * y + 4 * right);
}

/* Stores a word that starts at byte `at` of the tile's row y, and address `to`. One that sticks out of the row waits in
 * shared memory, since storing its bytes here would slow the whole walk. */
KILN_IMPL_DEVICE void kiln_impl_store_resized(const kiln_impl_resizer *r, char *to, int32_t at, int32_t y,
                                              kiln_impl_value word)
{
    const int bytes = r->per_word * r->size;
    const uint32_t lane = kiln_impl_thread() % KILN_IMPL_WARP_SIZE, head = (0U - (uint32_t)(uintptr_t)to) % 4;
    if (r->shifted) {
        word = kiln_impl_funnel_shift((uint32_t)word, kiln_impl_shuffle((uint32_t)word, lane + 1), 8 * head);
        to += head;
        at = (lane == KILN_IMPL_WARP_SIZE - 1 ? r->row_bytes : at) + (int32_t)head;
    }
    const bool whole = at >= 0 && at + bytes <= r->row_bytes;
    if (whole)
        kiln_impl_store_value(to, word, bytes);
    if (r->per_word > 1 && !whole && at > -bytes && at < r->row_bytes)
        kiln_impl_put_shared(kiln_impl_end_word(y, at >= 0), word, 4);
}

/* Each lane stores the bytes that its warp left at the two ends of one row, which starts at `to`. */
KILN_IMPL_DEVICE void kiln_impl_store_ends(const kiln_impl_resizer *r, char *to, int32_t y)
{
    const int32_t head = (int32_t)((0U - (uint32_t)(uintptr_t)to) % 4), tail = head + ((r->row_bytes - head) & -4);
    const int32_t first = kiln_impl_word_start(r, 0) - 4 * y + (r->shifted ? head : 0);
    KILN_IMPL_NO_UNROLL
    for (int32_t at = head - 4; at <= tail; at = at < tail ? tail : tail + 1) {
        if (at < first || at >= first + r->words * kiln_impl_resize_run(r->type, r->shifted))
            continue;
        KILN_IMPL_UNROLL
        for (int n = 0; n < 4; n += r->size)
            if ((uint32_t)(at + n) < (uint32_t)r->row_bytes)
                kiln_impl_store_value(to + (at + n), kiln_impl_get_shared(kiln_impl_end_word(y, at >= 0) + n, r->size),
                                      r->size);
    }
}

/* Only a warp that is `plain` has all its words aligned and inside the row. */
KILN_IMPL_DEVICE void kiln_impl_walk_down(const kiln_impl_resizer *r, kiln_impl_columns_taps *c, char *to, bool staged,
                                          bool plain)
{
    const int words = kiln_impl_working_words(r->type);
    const int32_t at = kiln_impl_word_start(r, 0), run = kiln_impl_resize_run(r->type, !plain && r->shifted);
    int32_t slot = 0;
    KILN_IMPL_NO_UNROLL
    for (int32_t y = 0; y < r->rows; y++, to += r->job->views.dst.step) {
        uint32_t row[12] = {0};
        kiln_impl_value weights[4] = {0, 0, 0, 0};
        KILN_IMPL_UNROLL
        for (int w = 0; w <= r->taps * words; w += 4)
            kiln_impl_load_shared(row + w, (const char *)kiln_impl_resize_row_at(y) + (ptrdiff_t)4 * w,
                                  KILN_IMPL_VECTOR);
        KILN_IMPL_UNROLL
        for (int t = 0; t < r->taps; t++)
            weights[t] = kiln_impl_value_from(row + 1 + (ptrdiff_t)t * words, words);
        KILN_IMPL_NO_UNROLL
        for (; slot < (int32_t)row[0]; slot++)
            kiln_impl_filter_slot(r, c, slot, staged);
        KILN_IMPL_UNROLL
        for (int w = 0; w < r->words; w++) {
            const kiln_impl_value word = kiln_impl_resized_word(r, c, weights, w);
            if (plain)
                kiln_impl_store_value(to + (ptrdiff_t)w * run, word, r->per_word * r->size);
            else
                kiln_impl_store_resized(r, to + (ptrdiff_t)w * run, at + w * run, y, word);
        }
    }
}

KILN_IMPL_DEVICE void kiln_impl_resize(const kiln_impl_resize_job *job, kiln_impl_method method, kiln_type type)
{
    const kiln_impl_tile_index tile = kiln_impl_find_tile(&job->views.tiling);
    const kiln_impl_operand dst = kiln_impl_image_of(&job->views.dst, tile.image);
    const int size = (int)kiln_type_size(type);
    const bool shifted = size < 4 && job->shifted;
    const kiln_impl_resizer r = {job,
                                 method,
                                 type,
                                 size,
                                 kiln_impl_tap_count(method),
                                 size < 4 ? 4 / size : 1,
                                 kiln_impl_resize_words(method, type),
                                 shifted,
                                 kiln_impl_image_of(&job->views.src, tile.image),
                                 tile.column * kiln_impl_resize_tile_bytes(method, type, shifted) - job->lead,
                                 job->across.to * (int32_t)job->channels.value * size,
                                 tile.row * job->rows,
                                 kiln_impl_min_int(job->rows, job->down.to - tile.row * job->rows)};
    kiln_impl_columns_taps columns = {{{0}}, {{0}}, {{0}}};
    const char *span = kiln_impl_shared() + KILN_IMPL_RESIZE_SPAN_AT;
    kiln_impl_describe_tile(&r);
    kiln_impl_sync_block();
    kiln_impl_await_stream();
    if (job->vectors)
        kiln_impl_stage_slots(&r, (int32_t)kiln_impl_get_shared(span, 4), (int32_t)kiln_impl_get_shared(span + 4, 4));
    KILN_IMPL_NO_UNROLL
    for (uint32_t slot = kiln_impl_thread(); !job->vectors && slot < (uint32_t)kiln_impl_resize_row_at(r.rows - 1)->end;
         slot += KILN_IMPL_RESIZE_THREADS)
        kiln_impl_put_shared(kiln_impl_slot_place((int32_t)slot), (uint32_t)kiln_impl_slot_row(&r, slot), 4);
    kiln_impl_find_columns(&r, &columns);
    kiln_impl_await_copies();
    kiln_impl_sync_block();

    const int32_t at = kiln_impl_word_start(&r, 0), lane = (int32_t)(kiln_impl_thread() % KILN_IMPL_WARP_SIZE);
    char *to = kiln_impl_byte_at(&dst, r.y, at);
    if (!kiln_impl_warp_any(at < r.row_bytes))
        return;
    if (job->vectors && !shifted &&
        !kiln_impl_warp_any(at < 0 || kiln_impl_word_start(&r, r.words - 1) + r.per_word * size > r.row_bytes)) {
        kiln_impl_walk_down(&r, &columns, to, true, true);
        return;
    }
    if (job->vectors)
        kiln_impl_walk_down(&r, &columns, to, true, false);
    else
        kiln_impl_walk_down(&r, &columns, to, false, false);
    kiln_impl_sync_warp();
    if (size < 4 && lane < r.rows)
        kiln_impl_store_ends(&r, kiln_impl_byte_at(&dst, r.y + lane, 0), lane);
}
#endif

#endif
