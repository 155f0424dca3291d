/* The kernel that flips pixels and moves channels between matrices.
 *
 * A group of lanes takes one segment of a row. It loads that part of each source as a tile of one row, moves every
 * element to its place in the destinations' buffers, and stores those. A buffer has the phase of the memory that it
 * stands for. A segment is read whole before any of it is written, so it can be in place.
 *
 * The destinations' channels are numbered through, and so are the sources'. Move m fills destination channel m. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_MOVE_H
#define KILN_IMPL_ENGINE_LAYOUT_MOVE_H

#include "job.h"

typedef struct {
    char *shared; /* the group's */
    uint32_t image;
    uint32_t row;
    int64_t x; /* its first pixel, in the order of the walk */
    uint32_t pixels;
    uint32_t before; /* pixels of the row before it, up to a vector's worth */
    uint32_t after;  /* and after it */
    kiln_impl_lanes lanes;
    int unit; /* bytes in an element */
    bool exists;
} kiln_impl_segment;

/* The segment's lowest address in a slice. */
KILN_IMPL_DEVICE char *kiln_impl_segment_start(const kiln_impl_segment *s, const kiln_impl_channel_slice *slice)
{
    const int64_t x = slice->backwards ? 1 - s->x - s->pixels : s->x;
    return kiln_impl_byte_at(&slice->view, s->row,
                             x * (slice->size + slice->gap) + (int64_t)(s->image * slice->view.stride));
}

/* Where the byte at `start` is kept. */
KILN_IMPL_DEVICE char *kiln_impl_buffer_for(const kiln_impl_segment *s, const kiln_impl_channel_slice *slice,
                                            const char *start)
{
    return s->shared + (slice->buffer + (uint32_t)(uintptr_t)start % KILN_IMPL_VECTOR);
}

/* A slice with gaps goes between memory and its buffer element by element. */
KILN_IMPL_DEVICE void kiln_impl_copy_scattered(const kiln_impl_segment *s, const kiln_impl_channel_slice *slice,
                                               char *start, bool storing)
{
    char *buffer = kiln_impl_buffer_for(s, slice, start);
    const uint32_t unit = (uint32_t)s->unit;
    KILN_IMPL_NO_UNROLL
    for (uint32_t at = s->lanes.index * unit; at < s->pixels * slice->size; at += s->lanes.count * unit) {
        char *place = start + (at + at / slice->size * slice->gap);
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

KILN_IMPL_DEVICE void kiln_impl_read_segment(const kiln_impl_segment *s, const kiln_impl_channel_slice *slice)
{
    char *start = kiln_impl_segment_start(s, slice);
    const uint32_t bytes = s->pixels * slice->size, phase = (uint32_t)(uintptr_t)start % KILN_IMPL_VECTOR;
    const kiln_impl_tile tile = {{start, 0, 0},
                                 1,
                                 (int)bytes,
                                 (int)((slice->backwards ? s->after : s->before) * slice->size),
                                 (int)((slice->backwards ? s->before : s->after) * slice->size),
                                 s->shared + slice->buffer,
                                 (phase + bytes + KILN_IMPL_VECTOR - 1) / KILN_IMPL_VECTOR,
                                 s->unit,
                                 false};
    if (slice->gap)
        kiln_impl_copy_scattered(s, slice, start, false);
    else
        kiln_impl_load_tile(&tile, s->lanes, 0, 1);
}

KILN_IMPL_DEVICE void kiln_impl_write_segment(const kiln_impl_segment *s, const kiln_impl_channel_slice *slice)
{
    char *start = kiln_impl_segment_start(s, slice);
    if (slice->gap)
        kiln_impl_copy_scattered(s, slice, start, true);
    else
        kiln_impl_store_row(start, kiln_impl_buffer_for(s, slice, start), s->pixels * slice->size, s->lanes, true,
                            s->unit, 1);
}

/* One channel's elements in shared memory. */
typedef struct {
    char *at;
    int pitch; /* bytes from one to the next */
} kiln_impl_channel;

/* Channel `number` of the slices from this one on, at every `pass`th pixel from `pixel`. */
KILN_IMPL_DEVICE kiln_impl_channel kiln_impl_find_channel(const kiln_impl_segment *s,
                                                          const kiln_impl_channel_slice *slice, uint32_t number,
                                                          uint32_t pixel, uint32_t pass)
{
    KILN_IMPL_NO_UNROLL
    while (number >= slice->end)
        slice++;
    const uint32_t place = slice->backwards ? s->pixels - 1 - pixel : pixel;
    const uint32_t offset = place * slice->size + (number - slice->first) * (uint32_t)s->unit;
    const int pitch = (int)(pass * slice->size);
    const kiln_impl_channel channel = {kiln_impl_buffer_for(s, slice, kiln_impl_segment_start(s, slice)) + offset,
                                       slice->backwards ? -pitch : pitch};
    return channel;
}

/* Moves `count` elements, with all their loads in flight together. */
KILN_IMPL_DEVICE void kiln_impl_move_elements(const kiln_impl_channel *to, const kiln_impl_channel *from, int first,
                                              int count, int unit)
{
    uint32_t values[KILN_IMPL_MOVE_DEPTH][2];
    KILN_IMPL_UNROLL
    for (int k = 0; k < count; k++)
        kiln_impl_load_shared(values[k], from->at + (ptrdiff_t)((first + k) * from->pitch), unit);
    KILN_IMPL_UNROLL
    for (int k = 0; k < count; k++)
        kiln_impl_store_shared(to->at + (ptrdiff_t)((first + k) * to->pitch), values[k], unit);
}

/* A lane keeps to one move, so that its addresses step evenly. */
KILN_IMPL_DEVICE void kiln_impl_make_moves(const kiln_impl_segment *s, const kiln_impl_move_job *job)
{
    enum { depth = KILN_IMPL_MOVE_DEPTH };
    const uint32_t first = kiln_impl_divide(s->lanes.index, &job->moves), pass = job->pass;
    if (first >= pass || first >= s->pixels)
        return;
    KILN_IMPL_NO_UNROLL
    for (uint32_t m = s->lanes.index - first * job->moves.value; m < job->moves.value; m += s->lanes.count) {
        const kiln_impl_channel from =
            kiln_impl_find_channel(s, job->slices, job->reorders ? job->order[m] : m, first, pass);
        const kiln_impl_channel to = kiln_impl_find_channel(s, job->slices + job->sources, m, first, pass);
        uint32_t pixel = first;
        int n = 0;
        KILN_IMPL_NO_UNROLL
        for (; pixel + (depth - 1) * pass < s->pixels; pixel += depth * pass, n += depth)
            kiln_impl_move_elements(&to, &from, n, depth, s->unit);
        KILN_IMPL_NO_UNROLL
        for (; pixel < s->pixels; pixel += pass, n++)
            kiln_impl_move_elements(&to, &from, n, 1, s->unit);
    }
}

/* The segment of the thread's group. */
KILN_IMPL_DEVICE kiln_impl_segment kiln_impl_find_segment(const kiln_impl_move_job *job, int unit, bool batched)
{
    const uint32_t group = kiln_impl_block() * job->groups + (kiln_impl_thread() >> job->lane_bits);
    const uint32_t row = kiln_impl_divide(group, &job->segments), number = group - row * job->segments.value;
    const kiln_impl_operand *anchor = &job->slices[job->anchor].view;
    kiln_impl_segment s;
    s.shared = kiln_impl_shared() + (size_t)((kiln_impl_thread() >> job->lane_bits) * job->group_bytes);
    s.image = batched ? kiln_impl_divide(row, &job->image_rows) : 0;
    s.row = row - s.image * job->image_rows.value;
    const uint32_t start =
        (uint32_t)(uintptr_t)anchor->data + s.image * (uint32_t)anchor->stride + s.row * (uint32_t)anchor->step;
    const int64_t x = (int64_t)number * job->length - ((start & job->anchor_mask) >> job->anchor_bits);
    s.x = kiln_impl_max(x, 0);
    s.pixels = (uint32_t)(kiln_impl_min(x + job->length, job->cols) - s.x);
    s.before = (uint32_t)kiln_impl_min(s.x, KILN_IMPL_VECTOR);
    s.after = (uint32_t)kiln_impl_min(job->cols - s.x - s.pixels, KILN_IMPL_VECTOR);
    s.lanes.count = 1U << job->lane_bits;
    s.lanes.index = kiln_impl_thread() & (s.lanes.count - 1);
    s.unit = unit;
    s.exists = row < job->rows && s.x < job->cols;
    return s;
}

KILN_IMPL_DEVICE void kiln_impl_move(const kiln_impl_move_job *job, int unit, bool batched)
{
    const kiln_impl_segment s = kiln_impl_find_segment(job, unit, batched);
    kiln_impl_await_stream();
    if (!s.exists)
        return;

    KILN_IMPL_NO_UNROLL
    for (uint32_t i = 0; i < job->sources; i++)
        kiln_impl_read_segment(&s, &job->slices[i]);
    KILN_IMPL_NO_UNROLL
    for (uint32_t i = job->sources; job->segments.value == 1 && s.lanes.index == 0 && i < job->count; i++)
        kiln_impl_prefetch_ends(kiln_impl_segment_start(&s, &job->slices[i]), s.pixels * job->slices[i].size,
                                job->slices[i].view.step);
    kiln_impl_await_copies();
    kiln_impl_sync_group(s.lanes.count);
    kiln_impl_make_moves(&s, job);
    kiln_impl_sync_group(s.lanes.count);
    KILN_IMPL_NO_UNROLL
    for (uint32_t i = job->sources; i < job->count; i++)
        kiln_impl_write_segment(&s, &job->slices[i]);
}

#endif
