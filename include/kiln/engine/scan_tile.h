/* A warp's tile of an integral, and how it reads the source. A block is one warp, so all that depends only on the tile
 * is worked out once for its lanes.
 *
 * The lanes stand in groups, with a lane for each channel, and each group has a few consecutive pixels of a row. With
 * few channels the tile is staged: rows come and go through shared memory, as aligned vectors. It then has a further
 * group, its halo, with which it completes the sector that it shares with the next tile. */
#ifndef KILN_IMPL_ENGINE_SCAN_TILE_H
#define KILN_IMPL_ENGINE_SCAN_TILE_H

#include "scan_terms.h"

/* One channel of bytes is staged too. It has the least time to spare for each element, and so has code of its own. */
typedef enum { KILN_IMPL_GREY, KILN_IMPL_STAGED, KILN_IMPL_DIRECT } kiln_impl_tile_way;

/* A lane's place in its tile. Beside it goes an array of running totals, one for each of its pixels. */
typedef struct {
    const kiln_impl_scan_job *job;
    kiln_impl_scan_kind kind;
    bool staged, grey;
    uint32_t from_size, size;           /* of an element, and of a total */
    uint32_t channels, abreast, groups; /* the job's, but constants if grey */
    uint32_t band, strip, rows;
    int64_t x, y;    /* of the tile */
    uint32_t onward; /* elements of a row from the tile's first, up to well beyond its last */
    uint32_t lane, group, channel;
    uint32_t first;      /* the lane's first element, from the tile's */
    bool active, owning; /* it has a group and a channel; that group isn't the halo */
} kiln_impl_scanner;

KILN_IMPL_DEVICE kiln_impl_scanner kiln_impl_find_scanner(const kiln_impl_scan_job *job, kiln_impl_scan_kind kind,
                                                          kiln_impl_tile_way way)
{
    const bool staged = way != KILN_IMPL_DIRECT;
    const uint32_t tile = kiln_impl_block();
    kiln_impl_scanner s;
    const uint32_t place = staged ? tile : kiln_impl_divide(tile, &job->slabs);
    s.job = job;
    s.kind = kind;
    s.staged = staged;
    s.from_size = (uint32_t)kiln_type_size(kind.from);
    s.size = (uint32_t)kiln_type_size(kind.to);
    s.grey = way == KILN_IMPL_GREY;
    s.channels = s.grey ? 1 : job->channels.value;
    s.abreast = staged ? s.channels : job->abreast.value;
    s.groups = s.grey ? KILN_IMPL_WARP - 1 : job->groups;
    s.band = kiln_impl_divide(place, &job->strips);
    s.strip = place - s.band * job->strips.value;
    s.x = (int64_t)s.strip * s.groups * KILN_IMPL_LANE_PIXELS;
    s.y = (int64_t)s.band * job->band_rows;
    s.rows = (uint32_t)kiln_impl_least(job->rows - s.y, job->band_rows);
    s.onward = (uint32_t)kiln_impl_least(job->cols - s.x, INT16_MAX) * s.channels;
    s.lane = kiln_impl_thread() % KILN_IMPL_WARP;
    s.group = s.grey ? s.lane : kiln_impl_divide(s.lane, &job->abreast);
    s.channel = (staged ? 0 : (tile - place * job->slabs.value) * KILN_IMPL_WARP) + s.lane - s.group * s.abreast;
    s.active = s.group < s.groups + staged && s.channel < s.channels;
    s.owning = s.active && s.group < s.groups;
    s.first = s.active ? s.group * KILN_IMPL_LANE_PIXELS * s.channels + s.channel : 0;
    return s;
}

/* The lane's pixel k, in elements from the tile's first. */
KILN_IMPL_DEVICE uint32_t kiln_impl_lane_element(const kiln_impl_scanner *s, int k)
{
    return s->first + (uint32_t)k * s->channels;
}

KILN_IMPL_DEVICE bool kiln_impl_has_pixel(const kiln_impl_scanner *s, int k)
{
    return s->active && kiln_impl_lane_element(s, k) < s->onward;
}

/* The tile's first element in one of its rows. An empty source may have no address. */
KILN_IMPL_DEVICE const char *kiln_impl_tile_source(const kiln_impl_scanner *s, uint32_t row)
{
    const size_t corner = (size_t)s->y * s->job->src.step + (size_t)s->x * s->channels * s->from_size;
    return (const char *)((uintptr_t)s->job->src.data + corner + row * s->job->src.step);
}

/* Where the row's vectors are kept. Batches take turns at two buffers. */
KILN_IMPL_DEVICE char *kiln_impl_staged_source(const kiln_impl_scanner *s, uint32_t row)
{
    return kiln_impl_shared() +
           (size_t)(row % (2 * kiln_impl_batch_rows(s->kind)) * kiln_impl_staged_bytes(s->kind.from));
}

KILN_IMPL_DEVICE char *kiln_impl_after_batches(const kiln_impl_scanner *s)
{
    return kiln_impl_shared() + kiln_impl_batch_bytes(s->kind);
}

/* Starts to copy the batch of rows from `top`, with a few lanes for each. Rows are read as whole vectors, but for the
 * ends of the source's own. */
KILN_IMPL_DEVICE void kiln_impl_start_batch(const kiln_impl_scanner *s, uint32_t top)
{
    enum { rounds = 4, most_ends = 2 * KILN_IMPL_VECTOR };
    const uint32_t lanes = KILN_IMPL_WARP / kiln_impl_batch_rows(s->kind), lane = s->lane % lanes,
                   row = top + s->lane / lanes;
    const uint32_t most = KILN_IMPL_WARP * KILN_IMPL_LANE_PIXELS * s->from_size + KILN_IMPL_VECTOR;
    const uint32_t bytes = s->onward * s->from_size < most ? s->onward * s->from_size : most;
    const char *from = kiln_impl_tile_source(s, row);
    const uint32_t phase = (uint32_t)(uintptr_t)from % KILN_IMPL_VECTOR, early = s->strip ? phase : 0;
    char *to = kiln_impl_staged_source(s, row) + (phase - early);
    from = (const char *)((uintptr_t)from - early);
    const kiln_impl_span span = kiln_impl_span_of(from, row < s->rows ? early + bytes : 0);
    KILN_IMPL_UNROLL
    for (uint32_t round = 0; round < rounds; round++) {
        const uint32_t at = span.head + lane * KILN_IMPL_VECTOR, further = round * lanes * KILN_IMPL_VECTOR;
        if (lane * KILN_IMPL_VECTOR + further < span.middle)
            kiln_impl_start_copy(to + at + further, from + at + further, KILN_IMPL_VECTOR);
    }
    if (!s->job->ragged || (s->strip && bytes == most))
        return;
    uint32_t values[most_ends / 4][2] = {{0}};
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i * lanes * s->from_size < most_ends; i++)
        if ((i * lanes + lane) * s->from_size < span.ends)
            kiln_impl_load(values[i], from + kiln_impl_end_byte(span, (i * lanes + lane) * s->from_size),
                           (int)s->from_size);
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i * lanes * s->from_size < most_ends; i++)
        if ((i * lanes + lane) * s->from_size < span.ends)
            kiln_impl_store_shared(to + kiln_impl_end_byte(span, (i * lanes + lane) * s->from_size), values[i],
                                   (int)s->from_size);
}

/* Waits for the batch that starts at a row, if one does, and starts the next. */
KILN_IMPL_DEVICE void kiln_impl_turn_batches(const kiln_impl_scanner *s, uint32_t row)
{
    if (!s->staged || row % kiln_impl_batch_rows(s->kind))
        return;
    kiln_impl_await_copies();
    kiln_impl_sync_warp();
    if (row + kiln_impl_batch_rows(s->kind) < s->rows)
        kiln_impl_start_batch(s, row + kiln_impl_batch_rows(s->kind));
}

/* Reads a lane's bytes as the three words around them. */
KILN_IMPL_DEVICE void kiln_impl_read_grey(uint32_t (*bytes)[2], const char *row, uint32_t first)
{
    uint32_t words[3];
    KILN_IMPL_UNROLL
    for (uint32_t w = 0; w < 3; w++)
        kiln_impl_load_shared(&words[w], row + (first & ~3U) + (size_t)4 * w, 4);
    kiln_impl_shift_down(words, KILN_IMPL_LANE_PIXELS, first, 1, 4);
    KILN_IMPL_UNROLL
    for (int k = 0; k < KILN_IMPL_LANE_PIXELS; k++)
        bytes[k][0] = (uint32_t)kiln_impl_extend(words[k / 4], k % 4, 1, false);
}

/* Gives the lane's terms in a row, which is at `from`. Those past the source's end are arbitrary, and reach no entry.
 */
KILN_IMPL_DEVICE void kiln_impl_read_terms(const kiln_impl_scanner *s, kiln_impl_total *terms, uint32_t row,
                                           uintptr_t from)
{
    const char *staged = kiln_impl_staged_source(s, row) + (uint32_t)from % KILN_IMPL_VECTOR;
    uint32_t words[KILN_IMPL_LANE_PIXELS][2] = {{0}};
    if (s->grey)
        kiln_impl_read_grey(words, kiln_impl_staged_source(s, row), (uint32_t)from % KILN_IMPL_VECTOR + s->first);
    KILN_IMPL_UNROLL
    for (int k = 0; k < KILN_IMPL_LANE_PIXELS && !s->grey; k++) {
        const uint32_t offset = kiln_impl_lane_element(s, k) * s->from_size;
        if (s->staged)
            kiln_impl_load_shared(words[k], staged + offset, (int)s->from_size);
        else if (kiln_impl_has_pixel(s, k))
            kiln_impl_load(words[k], (const char *)(from + offset), (int)s->from_size);
    }
    KILN_IMPL_UNROLL
    for (int k = 0; k < KILN_IMPL_LANE_PIXELS; k++)
        terms[k] = kiln_impl_term_in(words[k], s->kind);
}

#endif
