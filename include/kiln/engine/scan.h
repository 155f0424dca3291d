/* The integral engine's kernel. scan_job.h explains its passes. */
#ifndef KILN_IMPL_ENGINE_SCAN_H
#define KILN_IMPL_ENGINE_SCAN_H

#include "formula.h"
#include "scan_job.h"
#include "totals.h"

enum { KILN_IMPL_MOST_PIXELS = KILN_IMPL_LANE_BYTES / 4, KILN_IMPL_MOST_ROWS = 8 };

/* A lane's place in its warp's tile. Beside it goes an array of running totals, one for each of its pixels. */
typedef struct {
    const kiln_impl_scan_job *job;
    kiln_impl_scan_kind kind;
    int pixels, size; /* of a lane in a row; of a total */
    uint32_t band, strip, channel, lane, rows;
    int64_t x, y;
} kiln_impl_scanner;

KILN_IMPL_DEVICE char *kiln_impl_border_at(const kiln_impl_scanner *s, const kiln_impl_borders *table, int64_t line,
                                           int64_t n)
{
    return table->data + ((line * s->job->channels.value + s->channel) * table->length + n) * s->size;
}

/* A lane's pixels in one row of its tile, as a packet, or else with a word or two for each. */
typedef struct {
    uint32_t words[KILN_IMPL_PACKET_WORDS], phase;
    kiln_impl_total left; /* the sum of the right borders to the left */
} kiln_impl_lane_row;

/* Prefetches `count` rows of a packed tile, a sector for each lane at a time. */
KILN_IMPL_DEVICE void kiln_impl_expect_rows(const kiln_impl_scanner *s, uint32_t top, uint32_t count)
{
    const size_t size = kiln_type_size(s->kind.from);
    const uint32_t sectors = (uint32_t)s->pixels * (uint32_t)size; /* in a row */
    const char *corner =
        s->job->src.data + (size_t)s->strip * sectors * KILN_IMPL_WARP + (size_t)(s->lane % sectors * 32);
    KILN_IMPL_UNROLL
    for (uint32_t n = 0; n < count * sectors; n += KILN_IMPL_WARP) {
        const uint32_t row = top + (n + s->lane) / sectors;
        if (row < s->rows)
            kiln_impl_prefetch(corner + (size_t)(s->y + row) * s->job->src.step);
    }
}

KILN_IMPL_DEVICE void kiln_impl_start_row(const kiln_impl_scanner *s, kiln_impl_lane_row *in, uint32_t row, bool packed)
{
    const kiln_impl_scan_job *job = s->job;
    const int size = (int)kiln_type_size(s->kind.from);
    const char *from = job->src.data + (size_t)(s->y + row) * job->src.step;
    if (packed) {
        in->phase = kiln_impl_start_load(in->words, from + s->x * size, s->pixels * size, size);
        return;
    }
    const uint32_t apart = job->channels.value * (uint32_t)size;
    from += (size_t)s->x * apart + (size_t)s->channel * (size_t)size;
    KILN_IMPL_UNROLL
    for (int k = 0; k < s->pixels; k++)
        if (k < kiln_impl_least(job->cols - s->x, KILN_IMPL_MOST_PIXELS))
            kiln_impl_load(in->words + (ptrdiff_t)k * kiln_impl_words_in(size), from + (size_t)k * apart, size);
}

/* Gives the terms of a row whose loads have started. */
KILN_IMPL_DEVICE void kiln_impl_finish_row(const kiln_impl_scanner *s, kiln_impl_lane_row *in, kiln_impl_total *terms,
                                           bool packed)
{
    const int size = (int)kiln_type_size(s->kind.from);
    if (packed)
        kiln_impl_finish_load(in->words, in->phase, s->pixels * size, size);
    KILN_IMPL_UNROLL
    for (int k = 0; k < s->pixels; k++) {
        const kiln_impl_number n = kiln_impl_number_in(in->words, packed || size >= 4 ? k : k * 4 / size, s->kind.from);
        const uint32_t whole = (uint32_t)n.i;
        const double real = kiln_impl_as_double(n);
        terms[k].i = s->kind.squared ? whole * whole : whole;
        terms[k].d = s->kind.squared ? fma(real, real, 0.0) : real; /* which no compiler fuses with the sum */
    }
}

/* Turns a lane's terms into their running sums along the whole strip. */
KILN_IMPL_DEVICE void kiln_impl_scan_across(const kiln_impl_scanner *s, kiln_impl_total *terms)
{
    KILN_IMPL_UNROLL
    for (int k = 1; k < s->pixels; k++)
        terms[k] = kiln_impl_total_plus(terms[k - 1], terms[k]);
    const kiln_impl_total before = kiln_impl_total_before(terms[s->pixels - 1], s->kind.to);
    KILN_IMPL_UNROLL
    for (int k = 0; k < s->pixels; k++)
        terms[k] = kiln_impl_total_plus(before, terms[k]);
}

KILN_IMPL_DEVICE void kiln_impl_pack_totals(const kiln_impl_scanner *s, uint32_t *words, const kiln_impl_total *totals,
                                            kiln_impl_total offset)
{
    KILN_IMPL_UNROLL
    for (int k = 0; k < s->pixels; k++)
        kiln_impl_put_total(words, k, kiln_impl_total_plus(totals[k], offset), s->kind.to);
}

/* Sums the tile's columns into the totals, and stores its right border. */
KILN_IMPL_DEVICE void kiln_impl_measure_rows(const kiln_impl_scanner *s, kiln_impl_total *totals, bool packed)
{
    const int depth = packed && s->pixels * (int)kiln_type_size(s->kind.from) <= 8 ? KILN_IMPL_MOST_ROWS : 4;
    char *right = kiln_impl_border_at(s, &s->job->rights, s->strip, s->y);
    kiln_impl_total so_far = {0, 0};
    KILN_IMPL_NO_UNROLL
    for (uint32_t top = 0; top < s->rows; top += (uint32_t)depth) {
        kiln_impl_lane_row in[KILN_IMPL_MOST_ROWS] = {{{0}, 0, {0, 0}}};
        kiln_impl_total mine = {0, 0};
        KILN_IMPL_UNROLL
        for (int d = 0; d < depth; d++)
            if (top + (uint32_t)d < s->rows)
                kiln_impl_start_row(s, &in[d], top + (uint32_t)d, packed);
        if (packed)
            kiln_impl_expect_rows(s, top + (uint32_t)depth, (uint32_t)depth);
        KILN_IMPL_UNROLL
        for (int d = 0; d < depth; d++) {
            kiln_impl_total terms[KILN_IMPL_MOST_PIXELS];
            kiln_impl_finish_row(s, &in[d], terms, packed);
            KILN_IMPL_UNROLL
            for (int k = 0; k < s->pixels; k++) {
                totals[k] = kiln_impl_total_plus(totals[k], terms[k]);
                so_far = kiln_impl_total_plus(so_far, terms[k]);
            }
            const kiln_impl_total all = kiln_impl_warp_total(so_far, s->kind.to);
            if (s->lane == (uint32_t)d)
                mine = all;
        }
        if (s->lane < (uint32_t)depth && top + s->lane < s->rows)
            kiln_impl_store_total(right + (size_t)(top + s->lane) * (size_t)s->size, mine, s->kind.to);
    }
}

KILN_IMPL_DEVICE void kiln_impl_store_bottom(const kiln_impl_scanner *s, kiln_impl_total *totals)
{
    const kiln_impl_total nothing = {0, 0};
    uint32_t words[KILN_IMPL_LANE_BYTES / 4];
    kiln_impl_scan_across(s, totals);
    kiln_impl_pack_totals(s, words, totals, nothing);
    if (s->x < s->job->cols)
        kiln_impl_store_pieces(kiln_impl_border_at(s, &s->job->bottoms, s->band, s->x), words, KILN_IMPL_LANE_BYTES,
                               16);
}

/* The sum of all tiles above and to the left. Either table has it, so the shorter way is taken. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_corner(const kiln_impl_scanner *s)
{
    const bool across = s->strip < s->band;
    const int64_t apart = across ? (int64_t)KILN_IMPL_WARP * s->pixels : s->job->band_rows;
    const char *last = across ? kiln_impl_border_at(s, &s->job->bottoms, s->band, apart - 1)
                              : kiln_impl_border_at(s, &s->job->rights, s->strip, apart - 1);
    kiln_impl_total sum = {0, 0};
    for (uint32_t n = s->lane; n < (across ? s->strip : s->band); n += KILN_IMPL_WARP)
        sum = kiln_impl_total_plus(sum, kiln_impl_load_total(last + n * apart * s->size, s->kind.to));
    return kiln_impl_warp_total(sum, s->kind.to);
}

/* Starts the totals as the integral's row above the tile. */
KILN_IMPL_DEVICE void kiln_impl_load_top(const kiln_impl_scanner *s, kiln_impl_total *totals)
{
    uint32_t words[KILN_IMPL_LANE_BYTES / 4] = {0};
    if (s->x < s->job->cols)
        kiln_impl_load_pieces(words, kiln_impl_border_at(s, &s->job->bottoms, s->band, s->x), KILN_IMPL_LANE_BYTES, 16);
    const kiln_impl_total corner = kiln_impl_corner(s);
    KILN_IMPL_UNROLL
    for (int k = 0; k < s->pixels; k++)
        totals[k] = kiln_impl_total_plus(kiln_impl_total_in(words, k, s->kind.to), corner);
}

KILN_IMPL_DEVICE char *kiln_impl_staged_row(uint32_t d)
{
    const uint32_t warp = kiln_impl_thread() / KILN_IMPL_WARP;
    return kiln_impl_shared() + (size_t)((warp * KILN_IMPL_STAGED_ROWS + d) * KILN_IMPL_WARP * KILN_IMPL_LANE_BYTES);
}

/* Stores the tile's part of the destination's row y, from shared memory or else as zeros. The first strip also has
 * column 0. Rows have any alignment, so the entries are dealt out for each store to cover an aligned stretch. */
KILN_IMPL_DEVICE void kiln_impl_store_row(const kiln_impl_scanner *s, int64_t y, const char *staged, bool packed)
{
    const kiln_impl_scan_job *job = s->job;
    const int width = KILN_IMPL_WARP * s->pixels, apart = packed ? s->size : (int)job->channels.value * s->size;
    const int64_t x = (int64_t)s->strip * width;
    const int count = packed ? width : (int)kiln_impl_least(job->cols - x, width), lowest = s->strip ? 0 : -1;
    char *before = job->dst.data + (size_t)y * job->dst.step + x * apart + (size_t)s->channel * (size_t)s->size;
    const int first = (int)s->lane - 1 - (int)((uint32_t)(uintptr_t)before / (uint32_t)s->size % KILN_IMPL_WARP);
    char *to = before + (ptrdiff_t)(first + 1) * apart;
    KILN_IMPL_UNROLL
    for (int j = 0; j <= s->pixels; j++) {
        const int i = first + j * KILN_IMPL_WARP;
        uint32_t words[2] = {0};
        if (staged && (j > 0 || i >= 0) && (j < s->pixels || i < width))
            kiln_impl_load_shared(words, staged + (ptrdiff_t)i * s->size, s->size);
        if ((j > 0 || i >= lowest) && ((packed && j < s->pixels) || i < count))
            kiln_impl_store(to + (ptrdiff_t)j * KILN_IMPL_WARP * apart, words, s->size);
    }
}

KILN_IMPL_DEVICE void kiln_impl_stage_totals(const kiln_impl_scanner *s, kiln_impl_total *totals,
                                             kiln_impl_lane_row *in, uint32_t d, bool packed)
{
    kiln_impl_total terms[KILN_IMPL_MOST_PIXELS];
    uint32_t words[KILN_IMPL_LANE_BYTES / 4];
    char *to = kiln_impl_staged_row(d) + (size_t)(s->lane * KILN_IMPL_LANE_BYTES);
    kiln_impl_finish_row(s, in, terms, packed);
    kiln_impl_scan_across(s, terms);
    KILN_IMPL_UNROLL
    for (int k = 0; k < s->pixels; k++)
        totals[k] = kiln_impl_total_plus(totals[k], terms[k]);
    kiln_impl_pack_totals(s, words, totals, in->left);
    kiln_impl_store_shared(to, words, 16);
    kiln_impl_store_shared(to + 16, words + 4, 16);
}

/* Each turn starts its loads, and stores the rows of the turn before while it waits for them. */
KILN_IMPL_DEVICE void kiln_impl_write_rows(const kiln_impl_scanner *s, kiln_impl_total *totals, bool packed)
{
    const char *left = kiln_impl_border_at(s, &s->job->rights, s->strip, s->y);
    KILN_IMPL_NO_UNROLL
    for (uint32_t top = 0;; top += KILN_IMPL_STAGED_ROWS) {
        kiln_impl_lane_row in[KILN_IMPL_STAGED_ROWS] = {{{0}, 0, {0, 0}}};
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < KILN_IMPL_STAGED_ROWS; d++) {
            if (top + d < s->rows)
                kiln_impl_start_row(s, &in[d], top + d, packed);
            if (top + d < s->rows && s->strip)
                in[d].left = kiln_impl_load_total(left + (size_t)(top + d) * (size_t)s->size, s->kind.to);
        }
        if (packed)
            kiln_impl_expect_rows(s, top + KILN_IMPL_STAGED_ROWS, KILN_IMPL_STAGED_ROWS);
        KILN_IMPL_NO_UNROLL
        for (uint32_t row = top ? top - KILN_IMPL_STAGED_ROWS : 0; row < top && row < s->rows; row++)
            kiln_impl_store_row(s, s->y + row + 1, kiln_impl_staged_row(row % KILN_IMPL_STAGED_ROWS), packed);
        if (top >= s->rows)
            return;
        kiln_impl_sync_warp();
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < KILN_IMPL_STAGED_ROWS; d++)
            kiln_impl_stage_totals(s, totals, &in[d], d, packed);
        kiln_impl_sync_warp();
    }
}

KILN_IMPL_DEVICE void kiln_impl_scan_tile(const kiln_impl_scan_job *job, kiln_impl_scan_kind kind, uint32_t tile)
{
    const uint32_t place = kiln_impl_divide(tile, &job->channels);
    kiln_impl_scanner s = {job, kind, kiln_impl_lane_pixels(kind), (int)kiln_type_size(kind.to), 0, 0, 0, 0, 0, 0, 0};
    kiln_impl_total totals[KILN_IMPL_MOST_PIXELS] = {{0, 0}};
    s.channel = tile - place * job->channels.value;
    s.band = kiln_impl_divide(place, &job->strips);
    s.strip = place - s.band * job->strips.value;
    s.lane = kiln_impl_thread() % KILN_IMPL_WARP;
    s.x = ((int64_t)s.strip * KILN_IMPL_WARP + s.lane) * s.pixels;
    s.y = (int64_t)s.band * job->band_rows;
    s.rows = (uint32_t)kiln_impl_least(job->rows - s.y, job->band_rows);
    const bool packed =
        !kiln_impl_warp_any(job->channels.value > 1 || s.x < job->margin || s.x + s.pixels + job->margin > job->cols);
    kiln_impl_await_stream();
    if (job->pass == KILN_IMPL_MEASURE_TILES) {
        if (packed)
            kiln_impl_measure_rows(&s, totals, true);
        else
            kiln_impl_measure_rows(&s, totals, false);
        kiln_impl_store_bottom(&s, totals);
        return;
    }
    if (s.band && job->cols)
        kiln_impl_load_top(&s, totals);
    if (!s.band)
        kiln_impl_store_row(&s, 0, NULL, false);
    if (packed)
        kiln_impl_write_rows(&s, totals, true);
    else
        kiln_impl_write_rows(&s, totals, false);
}

/* Adds a few lines of one column to `sum`. With `replace`, each total gives way to the sum before it. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_carry_lines(char *at, int64_t lines, size_t apart, kiln_impl_total sum,
                                                       bool replace, kiln_type type)
{
    enum { depth = 12 };
    KILN_IMPL_NO_UNROLL
    for (; lines > 0; lines -= depth, at += depth * apart) {
        kiln_impl_total own[depth] = {{0, 0}};
        KILN_IMPL_UNROLL
        for (int d = 0; d < depth; d++)
            if (d < lines)
                own[d] = kiln_impl_load_total(at + (size_t)d * apart, type);
        KILN_IMPL_UNROLL
        for (int d = 0; d < depth; d++) {
            if (replace && d < lines)
                kiln_impl_store_total(at + (size_t)d * apart, sum, type);
            sum = kiln_impl_total_plus(sum, own[d]);
        }
    }
    return sum;
}

/* Makes each line of a table the sum of those before it. A block has a column for each lane, and cuts it into a
 * stretch for each warp. */
KILN_IMPL_DEVICE void kiln_impl_carry_borders(const kiln_impl_scan_job *job, kiln_type type)
{
    const bool bottoms = kiln_impl_block() < job->bottom_blocks;
    const kiln_impl_borders *table = bottoms ? &job->bottoms : &job->rights;
    const uint32_t block = kiln_impl_block() - (bottoms ? 0 : job->bottom_blocks), thread = kiln_impl_thread();
    const int size = (int)kiln_type_size(type);
    const int64_t width = table->length * job->channels.value;
    const int64_t column = (int64_t)block * KILN_IMPL_WARP + thread % KILN_IMPL_WARP;
    const int64_t each = kiln_impl_divide_up(table->lines, KILN_IMPL_SCAN_WARPS),
                  first = each * (thread / KILN_IMPL_WARP);
    const int64_t lines = column < width ? kiln_impl_least(table->lines - first, each) : 0;
    char *at = table->data + (first * width + column) * size;

    kiln_impl_total before = {0, 0};
    uint32_t words[2] = {0};
    kiln_impl_put_total(words, 0, kiln_impl_carry_lines(at, lines, (size_t)(width * size), before, false, type), type);
    kiln_impl_store_shared(kiln_impl_shared() + (size_t)8 * thread, words, size);
    kiln_impl_sync_block();
    KILN_IMPL_NO_UNROLL
    for (uint32_t other = thread % KILN_IMPL_WARP; other < thread; other += KILN_IMPL_WARP) {
        kiln_impl_load_shared(words, kiln_impl_shared() + (size_t)8 * other, size);
        before = kiln_impl_total_plus(before, kiln_impl_total_in(words, 0, type));
    }
    kiln_impl_carry_lines(at, lines, (size_t)(width * size), before, true, type);
}

KILN_IMPL_DEVICE void kiln_impl_integrate(const kiln_impl_scan_job *job, kiln_impl_scan_kind kind)
{
    const uint32_t tile = kiln_impl_block() * KILN_IMPL_SCAN_WARPS + kiln_impl_thread() / KILN_IMPL_WARP;
    if (job->pass != KILN_IMPL_CARRY_BORDERS && tile < job->tiles) {
        kiln_impl_scan_tile(job, kind, tile);
        return;
    }
    kiln_impl_await_stream();
    if (job->pass == KILN_IMPL_CARRY_BORDERS)
        kiln_impl_carry_borders(job, kind.to);
}

#endif
