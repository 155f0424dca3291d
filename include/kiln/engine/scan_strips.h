/* The integral engine's kernels that measure and write a warp's tile. scan_tile.h explains the terms. */
#ifndef KILN_IMPL_ENGINE_SCAN_STRIPS_H
#define KILN_IMPL_ENGINE_SCAN_STRIPS_H

#include "scan_tile.h"

/* The tile's first element in the bottom border of a band. */
KILN_IMPL_DEVICE char *kiln_impl_bottom_border(const kiln_impl_scanner *s, int64_t band)
{
    const kiln_impl_borders *table = &s->job->bottoms;
    return (char *)((uintptr_t)table->data + (size_t)(band * table->width + s->x * s->channels) * s->size);
}

/* The tile's first row in the right border of a strip, which there may not be. */
KILN_IMPL_DEVICE uintptr_t kiln_impl_right_border(const kiln_impl_scanner *s, int64_t strip)
{
    const kiln_impl_borders *table = &s->job->rights;
    return (uintptr_t)table->data + (size_t)(strip * table->width + s->y * s->channels) * s->size;
}

/* Turns a lane's terms into their running sums along the whole strip, in the destination's type. */
KILN_IMPL_DEVICE void kiln_impl_scan_across(const kiln_impl_scanner *s, kiln_impl_total *terms)
{
    KILN_IMPL_UNROLL
    for (int k = 1; k < KILN_IMPL_LANE_PIXELS; k++)
        terms[k] = kiln_impl_total_plus(terms[k - 1], terms[k]);
    const kiln_impl_total before = kiln_impl_total_before(terms[KILN_IMPL_LANE_PIXELS - 1], s->abreast, s->kind.tile);
    KILN_IMPL_UNROLL
    for (int k = 0; k < KILN_IMPL_LANE_PIXELS; k++)
        terms[k] = kiln_impl_widened(kiln_impl_total_plus(before, terms[k]), s->kind);
}

/* Where a lane leaves its sum down to a row. */
KILN_IMPL_DEVICE char *kiln_impl_posted_sum(const kiln_impl_scanner *s, uint32_t row, uint32_t lane)
{
    const uint32_t n = row % KILN_IMPL_MOST_BATCH_ROWS * KILN_IMPL_POSTED_PITCH + lane;
    return kiln_impl_after_batches(s) + (size_t)(n * (uint32_t)kiln_type_size(s->kind.tile));
}

KILN_IMPL_DEVICE void kiln_impl_store_right(const kiln_impl_scanner *s, uint32_t row, kiln_impl_total sum)
{
    const uintptr_t to = kiln_impl_right_border(s, s->strip) + (size_t)((row * s->channels + s->channel) * s->size);
    kiln_impl_store_total((char *)to, kiln_impl_widened(sum, s->kind), s->kind.to);
}

/* Adds up the posted sums of some rows, a row for each group, and stores them in the right border. */
KILN_IMPL_DEVICE void kiln_impl_report_rows(const kiln_impl_scanner *s, uint32_t top, uint32_t end)
{
    const uint32_t groups = s->groups, abreast = s->abreast;
    kiln_impl_sync_warp();
    KILN_IMPL_NO_UNROLL
    for (uint32_t row = top + s->group; s->owning && row < end; row += groups) {
        kiln_impl_total sum = {0, 0};
        KILN_IMPL_UNROLL_4
        for (uint32_t group = 0; group < groups; group++)
            sum = kiln_impl_total_plus(
                sum, kiln_impl_posted_total(kiln_impl_posted_sum(s, row, s->lane + (group - s->group) * abreast),
                                            s->kind.tile));
        kiln_impl_store_right(s, row, sum);
    }
    kiln_impl_sync_warp();
}

/* Adds a few rows to the lane's totals and to its sum so far, and stores their part of the right border. */
KILN_IMPL_DEVICE void kiln_impl_measure_rows(const kiln_impl_scanner *s, kiln_impl_total *totals,
                                             kiln_impl_total *so_far, uint32_t top, uint32_t end)
{
    kiln_impl_total mine = {0, 0};
    uintptr_t from = (uintptr_t)kiln_impl_tile_source(s, top);
    KILN_IMPL_NO_UNROLL
    for (uint32_t row = top; row < end; row++, from += s->job->src.step) {
        kiln_impl_total terms[KILN_IMPL_LANE_PIXELS];
        kiln_impl_turn_batches(s, row);
        kiln_impl_read_terms(s, terms, row, from);
        KILN_IMPL_UNROLL
        for (int k = 0; k < KILN_IMPL_LANE_PIXELS; k++) {
            totals[k] = kiln_impl_total_plus(totals[k], terms[k]);
            *so_far = kiln_impl_total_plus(*so_far, terms[k]);
        }
        if (s->grey) {
            const uint32_t all = kiln_impl_warp_sum(s->owning ? so_far->i : 0);
            mine.i = row == top + s->lane ? all : mine.i;
        } else {
            kiln_impl_post_total(kiln_impl_posted_sum(s, row, s->lane), *so_far, s->kind.tile);
        }
    }
    if (s->strip >= s->job->rights.lines)
        return;
    if (!s->grey)
        kiln_impl_report_rows(s, top, end);
    else if (top + s->lane < end)
        kiln_impl_store_right(s, top + s->lane, mine);
}

KILN_IMPL_DEVICE void kiln_impl_measure_tile(kiln_impl_scanner s)
{
    kiln_impl_total totals[KILN_IMPL_LANE_PIXELS] = {{0, 0}}, so_far = {0, 0};
    if (s.staged)
        kiln_impl_start_batch(&s, 0);
    KILN_IMPL_NO_UNROLL
    for (uint32_t top = 0; top < s.rows; top += KILN_IMPL_MOST_BATCH_ROWS)
        kiln_impl_measure_rows(&s, totals, &so_far, top,
                               (uint32_t)kiln_impl_least(top + KILN_IMPL_MOST_BATCH_ROWS, s.rows));
    if (s.band >= s.job->bottoms.lines)
        return;
    kiln_impl_scan_across(&s, totals);
    KILN_IMPL_UNROLL
    for (int k = 0; k < KILN_IMPL_LANE_PIXELS; k++)
        if (s.owning && kiln_impl_has_pixel(&s, k))
            kiln_impl_store_total(kiln_impl_bottom_border(&s, s.band) +
                                      (size_t)(kiln_impl_lane_element(&s, k) * s.size),
                                  totals[k], s.kind.to);
}

/* The sum of all tiles above and to the left. Either table has it, so the shorter way is taken. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_corner(const kiln_impl_scanner *s)
{
    enum { depth = 4 };
    const bool across = s->strip < s->band;
    const uint32_t count = !s->owning ? 0 : across ? s->strip : s->band, groups = s->groups;
    const uint32_t apart = (across ? groups * KILN_IMPL_LANE_PIXELS : s->job->band_rows) * s->channels * s->size;
    const char *own =
        across ? kiln_impl_bottom_border(s, s->band - 1) : (const char *)kiln_impl_right_border(s, s->strip - 1);
    kiln_impl_total sum = {0, 0};
    KILN_IMPL_NO_UNROLL
    for (uint32_t first = s->group; first < count; first += depth * groups) {
        kiln_impl_total some[depth] = {{0, 0}};
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < depth; d++)
            if (first + d * groups < count)
                some[d] = kiln_impl_load_total(own - (size_t)((s->channels - s->channel) * s->size) -
                                                   (size_t)(first + d * groups) * apart,
                                               s->kind.to);
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < depth; d++)
            sum = kiln_impl_total_plus(sum, some[d]);
    }
    const uint32_t last = s->lane + (groups - 1 - s->group) * s->abreast;
    return kiln_impl_total_of_lane(kiln_impl_total_through(sum, s->abreast, s->kind.to), last, s->kind.to);
}

/* Starts the totals as the integral's row above the tile. Above the halo, the border starts afresh. */
KILN_IMPL_DEVICE void kiln_impl_load_top(const kiln_impl_scanner *s, kiln_impl_total *totals)
{
    const char *top = kiln_impl_bottom_border(s, s->band - 1);
    kiln_impl_total before = {0, 0};
    KILN_IMPL_UNROLL
    for (int k = 0; k < KILN_IMPL_LANE_PIXELS; k++)
        if (kiln_impl_has_pixel(s, k))
            totals[k] = kiln_impl_load_total(top + (size_t)(kiln_impl_lane_element(s, k) * s->size), s->kind.to);
    if (!s->owning && kiln_impl_has_pixel(s, 0))
        before = kiln_impl_load_total(top + (size_t)((s->first - s->channels) * s->size), s->kind.to);
    before = kiln_impl_total_plus(kiln_impl_corner(s), before);
    KILN_IMPL_UNROLL
    for (int k = 0; k < KILN_IMPL_LANE_PIXELS; k++)
        totals[k] = kiln_impl_total_plus(totals[k], before);
}

/* Stores a staged row, from the first sector that starts in the tile to the last. Places count from `sector`, in which
 * the tile starts at `phase`. */
KILN_IMPL_DEVICE void kiln_impl_store_staged_row(const kiln_impl_scanner *s, char *sector, uint32_t phase)
{
    const uint32_t owned = s->groups * KILN_IMPL_LANE_PIXELS * s->channels * s->size, onward = s->onward * s->size;
    const uint32_t begin = s->strip && phase ? (uint32_t)KILN_IMPL_SECTOR : phase,
                   whole = (phase + owned + KILN_IMPL_SECTOR - 1) & (0U - KILN_IMPL_SECTOR);
    const uint32_t end = whole < phase + onward ? whole : phase + onward, first = s->lane * KILN_IMPL_VECTOR;
    KILN_IMPL_UNROLL
    for (uint32_t round = 0; round < kiln_impl_staged_bytes(s->kind.to); round += KILN_IMPL_WARP * KILN_IMPL_VECTOR) {
        uint32_t words[4];
        if ((round == 0 && first < begin) || first + round + KILN_IMPL_VECTOR > end)
            continue;
        kiln_impl_load_shared(words, kiln_impl_after_batches(s) + first + round, KILN_IMPL_VECTOR);
        kiln_impl_store(sector + first + round, words, KILN_IMPL_VECTOR);
    }
    if (s->strip && onward >= owned + KILN_IMPL_SECTOR)
        return;
    const kiln_impl_span span = kiln_impl_span_of(sector + begin, end > begin ? end - begin : 0);
    const uint32_t at = begin + kiln_impl_end_byte(span, s->lane * s->size);
    if (s->lane * s->size < span.ends)
        kiln_impl_store_total(sector + at, kiln_impl_posted_total(kiln_impl_after_batches(s) + at, s->kind.to),
                              s->kind.to);
}

/* Stores the totals, plus `left`, in the tile's part of a row of the destination. */
KILN_IMPL_DEVICE void kiln_impl_store_row(const kiln_impl_scanner *s, char *start, const kiln_impl_total *totals,
                                          kiln_impl_total left)
{
    const uint32_t phase = (uint32_t)(uintptr_t)start % KILN_IMPL_SECTOR;
    KILN_IMPL_UNROLL
    for (int k = 0; k < KILN_IMPL_LANE_PIXELS; k++) {
        const uint32_t offset = kiln_impl_lane_element(s, k) * s->size;
        if (s->staged && s->active)
            kiln_impl_post_total(kiln_impl_after_batches(s) + phase + offset, kiln_impl_total_plus(totals[k], left),
                                 s->kind.to);
        else if (!s->staged && kiln_impl_has_pixel(s, k))
            kiln_impl_store_total(start + offset, kiln_impl_total_plus(totals[k], left), s->kind.to);
    }
    if (!s->staged)
        return;
    kiln_impl_sync_warp();
    kiln_impl_store_staged_row(s, start - phase, phase);
    kiln_impl_sync_warp();
}

/* Writes the zeros beside a tile of the first strip. */
KILN_IMPL_DEVICE void kiln_impl_clear_column(const kiln_impl_scanner *s)
{
    const kiln_impl_total nothing = {0, 0};
    char *top = s->job->dst.data + (size_t)s->y * s->job->dst.step + (size_t)(s->channel * s->size);
    KILN_IMPL_NO_UNROLL
    for (uint32_t row = s->group + (s->band != 0); s->owning && row <= s->rows; row += s->groups)
        kiln_impl_store_total(top + row * s->job->dst.step, nothing, s->kind.to);
}

/* Each row's sum of the right borders to its left is loaded a row ahead. */
KILN_IMPL_DEVICE void kiln_impl_write_entries(kiln_impl_scanner s)
{
    kiln_impl_total totals[KILN_IMPL_LANE_PIXELS] = {{0, 0}}, next_left = {0, 0};
    uintptr_t from = (uintptr_t)kiln_impl_tile_source(&s, 0);
    uintptr_t lefts = kiln_impl_right_border(&s, (int64_t)s.strip - 1) + (size_t)(s.channel * s.size);
    char *to = s.job->dst.data + (size_t)s.y * s.job->dst.step + (size_t)(s.x + 1) * s.channels * s.size;
    const uint32_t left_rows = s.strip && s.active ? s.rows : 0;
    if (left_rows)
        next_left = kiln_impl_load_total((const char *)lefts, s.kind.to);
    if (s.staged)
        kiln_impl_start_batch(&s, 0);
    if (s.band)
        kiln_impl_load_top(&s, totals);
    else
        kiln_impl_store_row(&s, to, totals, totals[0]);
    if (s.strip == 0)
        kiln_impl_clear_column(&s);
    KILN_IMPL_NO_UNROLL
    for (uint32_t row = 0; row < s.rows; row++, from += s.job->src.step) {
        const kiln_impl_total left = next_left;
        kiln_impl_total terms[KILN_IMPL_LANE_PIXELS];
        lefts += (size_t)(s.channels * s.size);
        if (row + 1 < left_rows)
            next_left = kiln_impl_load_total((const char *)lefts, s.kind.to);
        kiln_impl_turn_batches(&s, row);
        kiln_impl_read_terms(&s, terms, row, from);
        kiln_impl_scan_across(&s, terms);
        KILN_IMPL_UNROLL
        for (int k = 0; k < KILN_IMPL_LANE_PIXELS; k++)
            totals[k] = kiln_impl_total_plus(totals[k], terms[k]);
        to += s.job->dst.step;
        kiln_impl_store_row(&s, to, totals, left);
    }
}

/* The body of both kernels. */
KILN_IMPL_DEVICE void kiln_impl_scan_strips(const kiln_impl_scan_job *job, kiln_impl_scan_kind kind, bool writing)
{
    void (*pass)(kiln_impl_scanner s) = writing ? kiln_impl_write_entries : kiln_impl_measure_tile;
    kiln_impl_await_stream();
    if (job->channels.value == 1 && kind.from <= KILN_SCHAR)
        pass(kiln_impl_find_scanner(job, kind, KILN_IMPL_GREY));
    else if (job->channels.value <= KILN_IMPL_STAGED_CHANNELS)
        pass(kiln_impl_find_scanner(job, kind, KILN_IMPL_STAGED));
    else
        pass(kiln_impl_find_scanner(job, kind, KILN_IMPL_DIRECT));
}

#endif
