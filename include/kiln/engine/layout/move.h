/* The kernel that flips pixels and moves channels between matrices, for every pixel size.
 *
 * A group of lanes takes one segment of a row. It copies that part of each source to shared memory in aligned vectors,
 * moves every element to its place in the destinations' buffers, and stores those in aligned vectors. A buffer has the
 * phase of the memory that it stands for. A segment is read whole before any of it is written, so it can be in place.
 *
 * The destinations' channels are numbered through, and so are the sources'. Move m fills destination channel m. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_MOVE_H
#define KILN_IMPL_ENGINE_LAYOUT_MOVE_H

#include "../../core/view.h"
#include "gather.h"

enum { KILN_IMPL_REARRANGE_THREADS = 256, KILN_IMPL_MOST_PLANES = 8 };

/* A source or destination, which may be only some neighbouring channels of its matrix. */
typedef struct {
    char *data;          /* the pixel that is walked first */
    ptrdiff_t step;      /* negative to walk upwards */
    uint32_t size, gap;  /* bytes of each pixel that are taken, and that are left */
    uint32_t first, end; /* the numbers of its channels */
    uint32_t buffer;     /* its offset in the group's shared memory */
    bool backwards;
} kiln_impl_channel_slice;

typedef struct {
    int64_t cols;
    uint32_t rows, lane_bits, groups; /* the last, in a block */
    uint32_t length, group_bytes;     /* a segment's pixels, and its shared memory */
    kiln_impl_divisor segments;       /* in a row */
    kiln_impl_divisor moves;
    uint32_t pass;                       /* pixels that a group moves at once */
    uint32_t lead, lead_mask, lead_bits; /* segments start at multiples of mask + 1 in this strand, of 2^bits a pixel */
    uint32_t sources, count;
    kiln_impl_channel_slice strands[KILN_IMPL_MOST_PLANES + 1]; /* the sources, then the destinations */
    kiln_impl_divisor channels; /* of each destination, in the kernel for narrow matrices */
    kiln_impl_sheets sheets;
} kiln_impl_rearrange_job;

typedef struct {
    kiln_impl_rearrange_job job;
    uint16_t order[KILN_MAX_CHANNELS]; /* the source channel of each move */
} kiln_impl_reorder_job;

#if KILN_IMPL_DEVICE_PASS
typedef struct {
    char *shared;
    int64_t x;
    uint32_t row, pixels, lane, lanes;
    uint32_t before, after; /* pixels of the row on either side, up to a vector's worth */
    int unit;               /* bytes in an element */
} kiln_impl_segment;

/* The segment's lowest address in a strand. */
KILN_IMPL_DEVICE char *kiln_impl_segment_start(const kiln_impl_segment *s, const kiln_impl_channel_slice *strand)
{
    const int64_t x = strand->backwards ? 1 - s->x - s->pixels : s->x;
    return strand->data + s->row * strand->step + x * (strand->size + strand->gap);
}

/* Where the byte at `start` is kept. */
KILN_IMPL_DEVICE char *kiln_impl_buffer_for(const kiln_impl_segment *s, const kiln_impl_channel_slice *strand,
                                            const char *start)
{
    return s->shared + (strand->buffer + (uint32_t)(uintptr_t)start % KILN_IMPL_VECTOR);
}

/* A strand with gaps is all ends. */
KILN_IMPL_DEVICE kiln_impl_span kiln_impl_segment_span(const kiln_impl_segment *s,
                                                       const kiln_impl_channel_slice *strand, const char *start)
{
    const kiln_impl_span scattered = {0, 0, s->pixels * strand->size};
    return strand->gap ? scattered : kiln_impl_span_of(start, scattered.ends);
}

/* Copies bytes `from` to `to` of a span's ends between memory and its buffer. */
KILN_IMPL_DEVICE void kiln_impl_copy_ends(const kiln_impl_segment *s, const kiln_impl_channel_slice *strand,
                                          char *start, kiln_impl_span span, uint32_t from, uint32_t to, bool storing)
{
    char *buffer = kiln_impl_buffer_for(s, strand, start);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = from + s->lane * (uint32_t)s->unit; n < to; n += s->lanes * (uint32_t)s->unit) {
        const uint32_t at = kiln_impl_end_byte(span, n);
        char *place = start + (strand->gap ? at + at / strand->size * strand->gap : at);
        uint32_t value[2] = {0};
        if (storing) {
            kiln_impl_load_shared(value, buffer + at, s->unit);
            kiln_impl_store(place, value, s->unit);
        } else {
            kiln_impl_load(value, place, s->unit);
            kiln_impl_store_shared(buffer + at, value, s->unit);
        }
    }
}

/* An end is read as a whole vector where that stays inside the row. Only the rest has to be waited for here. */
KILN_IMPL_DEVICE void kiln_impl_read_segment(const kiln_impl_segment *s, const kiln_impl_channel_slice *strand)
{
    char *start = kiln_impl_segment_start(s, strand), *buffer = kiln_impl_buffer_for(s, strand, start);
    const kiln_impl_span span = kiln_impl_segment_span(s, strand, start);
    const uint32_t below = strand->backwards ? s->after : s->before, above = strand->backwards ? s->before : s->after;
    const bool roomy = span.middle != 0;
    const bool whole_head = roomy && span.head && below * strand->size >= KILN_IMPL_VECTOR;
    const bool whole_tail = roomy && span.ends > span.head && above * strand->size >= KILN_IMPL_VECTOR;
    const int end = (int)(span.head + span.middle) + (whole_tail ? KILN_IMPL_VECTOR : 0);
    KILN_IMPL_NO_UNROLL
    for (int at = (int)(span.head + (s->lane - whole_head) * KILN_IMPL_VECTOR); at < end;
         at += (int)s->lanes * KILN_IMPL_VECTOR)
        kiln_impl_start_copy(buffer + at, start + at, KILN_IMPL_VECTOR);
    kiln_impl_copy_ends(s, strand, start, span, whole_head ? span.head : 0, whole_tail ? span.head : span.ends, false);
}

KILN_IMPL_DEVICE void kiln_impl_write_segment(const kiln_impl_segment *s, const kiln_impl_channel_slice *strand)
{
    char *start = kiln_impl_segment_start(s, strand), *buffer = kiln_impl_buffer_for(s, strand, start);
    const kiln_impl_span span = kiln_impl_segment_span(s, strand, start);
    KILN_IMPL_NO_UNROLL
    for (uint32_t at = span.head + s->lane * KILN_IMPL_VECTOR; at < span.head + span.middle;
         at += s->lanes * KILN_IMPL_VECTOR) {
        uint32_t words[4];
        kiln_impl_load_shared(words, buffer + at, KILN_IMPL_VECTOR);
        kiln_impl_store(start + at, words, KILN_IMPL_VECTOR);
    }
    kiln_impl_copy_ends(s, strand, start, span, 0, span.ends, true);
}

/* One channel's elements in shared memory. */
typedef struct {
    char *at;
    int pitch;
} kiln_impl_track;

/* The strand, from this one on, that has channel `number`. */
KILN_IMPL_DEVICE const kiln_impl_channel_slice *kiln_impl_strand_with(const kiln_impl_channel_slice *strand,
                                                                      uint32_t number)
{
    KILN_IMPL_NO_UNROLL
    while (number >= strand->end)
        strand++;
    return strand;
}

/* Channel `number` of the strands from `strand` on, at every `pass`th pixel from `pixel`. */
KILN_IMPL_DEVICE kiln_impl_track kiln_impl_track_of(const kiln_impl_segment *s, const kiln_impl_channel_slice *strand,
                                                    uint32_t number, uint32_t pixel, uint32_t pass)
{
    strand = kiln_impl_strand_with(strand, number);
    const uint32_t place = strand->backwards ? s->pixels - 1 - pixel : pixel,
                   offset = place * strand->size + (number - strand->first) * (uint32_t)s->unit;
    const int pitch = (int)(pass * strand->size);
    const kiln_impl_track track = {kiln_impl_buffer_for(s, strand, kiln_impl_segment_start(s, strand)) + offset,
                                   strand->backwards ? -pitch : pitch};
    return track;
}

/* Moves `count` elements, with all their loads in flight together. */
KILN_IMPL_DEVICE void kiln_impl_move_elements(const kiln_impl_track *to, const kiln_impl_track *from, int first,
                                              int count, int unit)
{
    uint32_t values[4][2];
    KILN_IMPL_UNROLL
    for (int k = 0; k < count; k++)
        kiln_impl_load_shared(values[k], from->at + (ptrdiff_t)((first + k) * from->pitch), unit);
    KILN_IMPL_UNROLL
    for (int k = 0; k < count; k++)
        kiln_impl_store_shared(to->at + (ptrdiff_t)((first + k) * to->pitch), values[k], unit);
}

/* A lane keeps to one move, so that its addresses step evenly. */
KILN_IMPL_DEVICE void kiln_impl_make_moves(const kiln_impl_segment *s, const kiln_impl_rearrange_job *job,
                                           const uint16_t *order)
{
    const uint32_t first = kiln_impl_divide(s->lane, &job->moves), pass = job->pass;
    if (first >= pass || first >= s->pixels)
        return;
    KILN_IMPL_NO_UNROLL
    for (uint32_t m = s->lane - first * job->moves.value; m < job->moves.value; m += s->lanes) {
        const kiln_impl_track from = kiln_impl_track_of(s, job->strands, order ? order[m] : m, first, pass);
        const kiln_impl_track to = kiln_impl_track_of(s, job->strands + job->sources, m, first, pass);
        uint32_t pixel = first;
        int n = 0;
        KILN_IMPL_NO_UNROLL
        for (; pixel + 3 * pass < s->pixels; pixel += 4 * pass, n += 4)
            kiln_impl_move_elements(&to, &from, n, 4, s->unit);
        KILN_IMPL_NO_UNROLL
        for (; pixel < s->pixels; pixel += pass, n++)
            kiln_impl_move_elements(&to, &from, n, 1, s->unit);
    }
}

/* Without an order, a move takes the source channel of its own number. */
KILN_IMPL_DEVICE void kiln_impl_rearrange(const kiln_impl_rearrange_job *job, const uint16_t *order, int unit)
{
    const uint32_t in_block = kiln_impl_thread() >> job->lane_bits, group = kiln_impl_block() * job->groups + in_block;
    kiln_impl_segment s;
    s.shared = kiln_impl_shared() + (size_t)(in_block * job->group_bytes);
    s.row = kiln_impl_divide(group, &job->segments);
    const kiln_impl_channel_slice *lead = &job->strands[job->lead];
    const uint32_t early =
        (((uint32_t)(uintptr_t)lead->data + s.row * (uint32_t)lead->step) & job->lead_mask) >> job->lead_bits;
    const int64_t x = (int64_t)(group - s.row * job->segments.value) * job->length - early;
    s.x = kiln_impl_max(x, 0);
    s.pixels = (uint32_t)(kiln_impl_min(x + job->length, job->cols) - s.x);
    s.lanes = 1U << job->lane_bits;
    s.lane = kiln_impl_thread() & (s.lanes - 1);
    s.before = (uint32_t)kiln_impl_min(s.x, KILN_IMPL_VECTOR);
    s.after = (uint32_t)kiln_impl_min(job->cols - s.x - s.pixels, KILN_IMPL_VECTOR);
    s.unit = unit;
    kiln_impl_await_stream();
    if (s.row >= job->rows || s.x >= job->cols)
        return;

    KILN_IMPL_NO_UNROLL
    for (uint32_t i = 0; i < job->sources; i++)
        kiln_impl_read_segment(&s, &job->strands[i]);
    KILN_IMPL_NO_UNROLL
    for (uint32_t i = job->sources; job->segments.value == 1 && s.lane == 0 && i < job->count; i++)
        kiln_impl_prefetch_ends(kiln_impl_segment_start(&s, &job->strands[i]), s.pixels * job->strands[i].size,
                                (size_t)job->strands[i].step);
    kiln_impl_await_copies();
    kiln_impl_sync_group(s.lanes);
    kiln_impl_make_moves(&s, job, order);
    kiln_impl_sync_group(s.lanes);
    KILN_IMPL_NO_UNROLL
    for (uint32_t i = job->sources; i < job->count; i++)
        kiln_impl_write_segment(&s, &job->strands[i]);
}

/* The same moves, for gather.h. */

KILN_IMPL_DEVICE kiln_impl_trail kiln_impl_strand_outlet(const void *whole, uint32_t plane)
{
    const kiln_impl_rearrange_job *job = (const kiln_impl_rearrange_job *)whole;
    const kiln_impl_trail trail = {job->strands[job->sources + plane].data, job->strands[job->sources + plane].step};
    return trail;
}

KILN_IMPL_DEVICE kiln_impl_trail kiln_impl_origin_in_order(const kiln_impl_rearrange_job *job, const uint16_t *order,
                                                           uint32_t plane, int64_t y, uint32_t x, int size)
{
    const uint32_t pixel = kiln_impl_divide(x, &job->channels), move = x + (plane - pixel) * job->channels.value;
    const uint32_t number = order ? order[move] : move;
    const kiln_impl_channel_slice *from = kiln_impl_strand_with(job->strands, number);
    const int across = (from->backwards ? -(int)pixel : (int)pixel) * (int)(from->size + from->gap);
    const kiln_impl_trail trail = {from->data + y * from->step + (across + (int)(number - from->first) * size),
                                   from->step};
    return trail;
}

KILN_IMPL_DEVICE kiln_impl_trail kiln_impl_strand_origin(const void *job, uint32_t plane, int64_t y, uint32_t x,
                                                         uint32_t *value, int size)
{
    (void)value;
    return kiln_impl_origin_in_order((const kiln_impl_rearrange_job *)job, NULL, plane, y, x, size);
}

KILN_IMPL_DEVICE kiln_impl_trail kiln_impl_reordered_origin(const void *whole, uint32_t plane, int64_t y, uint32_t x,
                                                            uint32_t *value, int size)
{
    const kiln_impl_reorder_job *job = (const kiln_impl_reorder_job *)whole;
    (void)value;
    return kiln_impl_origin_in_order(&job->job, job->order, plane, y, x, size);
}
#endif

#endif
