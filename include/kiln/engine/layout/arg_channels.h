/* Finds each pixel's greatest or least channel, in segments that are loaded and stored as move.h does. A few lanes
 * share a pixel, each with every few channels. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_ARG_CHANNELS_H
#define KILN_IMPL_ENGINE_LAYOUT_ARG_CHANNELS_H

#include "../map/arg_planes.h"
#include "bind.h"

/* clang-format off */
/* The option is whether the least wins. */
#define KILN_IMPL_BIND_ARG_CHANNELS(stamp, name, type, to, form, batched, function, least)                  \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MOVE_THREADS, KILN_IMPL_MOVE_BLOCKS(true), kiln_impl_move_job,         \
                     kiln_impl_arg_channels(job, KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to, batched, least)) \
    KILN_IMPL_LAUNCHER(stamp,                                                                               \
        return kiln_impl_launch_arg_channels(&call, name##_entry, KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to))
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* Log2 of the lanes that share a pixel, each loading `run` channels at a time: enough to give every lane work, and that
 * at most four meet in a bank. */
KILN_IMPL_DEVICE uint32_t kiln_impl_pixel_lane_bits(const kiln_impl_move_job *job, uint32_t run)
{
    const uint32_t aligned = kiln_impl_lowest_bit(job->slices[0].size | KILN_IMPL_CACHE_LINE), alone = run > 1 ? 6 : 4;
    uint32_t bits = aligned > alone ? aligned - alone : 0;
    while (job->length << (bits + 1) <= 1U << job->lane_bits && 2 * run << bits <= job->slices[0].end)
        bits++;
    return bits < job->lane_bits ? bits : job->lane_bits;
}

/* Lets `run` channels from `first` challenge the best so far, of which an opening run has none. */
KILN_IMPL_DEVICE void kiln_impl_enter_run(kiln_impl_contender *best, bool opening, const char *pixel, uint32_t first,
                                          uint32_t run, kiln_type type, bool least)
{
    const uint32_t size = (uint32_t)kiln_type_size(type);
    uint32_t words[KILN_IMPL_VECTOR / 4] = {0};
    kiln_impl_load_shared(words, pixel + (size_t)(first * size), (int)(run * size));
    KILN_IMPL_UNROLL
    for (uint32_t k = 0; k < run; k++) {
        const kiln_impl_contender next = kiln_impl_contender_in(words, (int)k, type, first + k, least);
        if ((opening && k == 0) || kiln_impl_beats(next, *best, type))
            *best = next;
    }
}

/* All of a group's lanes call this, and each that shares the pixel gets its winner. */
KILN_IMPL_DEVICE uint32_t kiln_impl_arg_of_pixel(const kiln_impl_segment *s, const char *pixel, uint32_t channels,
                                                 uint32_t sharers, uint32_t run, kiln_type type, bool least)
{
    const uint32_t size = (uint32_t)kiln_type_size(type), own = (s->lanes.index & (sharers - 1)) * run;
    kiln_impl_contender best = {0, 0, 0, 0};
    kiln_impl_enter_run(&best, true, pixel, own, run, type, least);
    if (run > 1) {
        KILN_IMPL_NO_UNROLL
        for (uint32_t channel = own + sharers * run; channel < channels; channel += sharers * run)
            kiln_impl_enter_run(&best, false, pixel, channel, run, type, least);
    } else {
        KILN_IMPL_UNROLL_4
        for (uint32_t channel = own + sharers; channel < channels; channel += sharers)
            kiln_impl_enter_run(&best, false, pixel, channel, 1, type, least);
    }
    KILN_IMPL_NO_UNROLL
    for (uint32_t flip = 1; flip < sharers; flip *= 2) {
        const uint32_t channel = kiln_impl_shuffle_xor(best.index, flip, s->lanes.count);
        uint32_t words[2] = {0};
        kiln_impl_load_shared(words, pixel + (size_t)(channel * size), (int)size);
        const kiln_impl_contender other = kiln_impl_contender_in(words, 0, type, channel, least);
        if (channel < best.index ? !kiln_impl_beats(best, other, type) : kiln_impl_beats(other, best, type))
            best = other;
    }
    return best.index;
}

KILN_IMPL_DEVICE void kiln_impl_arg_of_segment(const kiln_impl_move_job *job, const kiln_impl_segment *s,
                                               const char *pixels, char *indices, uint32_t run, kiln_type type,
                                               bool least)
{
    const kiln_impl_channel_slice *src = job->slices;
    const uint32_t bits = kiln_impl_pixel_lane_bits(job, run);
    KILN_IMPL_NO_UNROLL
    for (uint32_t first = 0; first < s->pixels; first += s->lanes.count >> bits) {
        const uint32_t wanted = first + (s->lanes.index >> bits), pixel = wanted < s->pixels ? wanted : first;
        const uint32_t index =
            kiln_impl_arg_of_pixel(s, pixels + (size_t)(pixel * src->size), src->end, 1U << bits, run, type, least);
        if (wanted < s->pixels && (s->lanes.index & ((1U << bits) - 1)) == 0)
            kiln_impl_store_shared(indices + (size_t)(pixel * (uint32_t)s->unit), &index, s->unit);
    }
}

KILN_IMPL_DEVICE void kiln_impl_arg_channels(const kiln_impl_move_job *job, kiln_type type, kiln_type to, bool batched,
                                             bool least)
{
    const kiln_impl_channel_slice *src = job->slices, *dst = job->slices + 1;
    kiln_impl_segment s = kiln_impl_find_segment(job, (int)kiln_type_size(type), batched);
    kiln_impl_await_stream();
    if (!s.exists)
        return;
    kiln_impl_read_segment(&s, src);
    const char *pixels = kiln_impl_buffer_for(&s, src, kiln_impl_segment_start(&s, src));
    char *indices = kiln_impl_buffer_for(&s, dst, kiln_impl_segment_start(&s, dst));
    kiln_impl_await_copies();
    kiln_impl_sync_group(s.lanes.count);
    s.unit = (int)kiln_type_size(to);
    /* Pixels of whole vectors lie in few banks, so they are loaded as vectors. */
    if (((uintptr_t)pixels | src->size) % KILN_IMPL_VECTOR == 0)
        kiln_impl_arg_of_segment(job, &s, pixels, indices, KILN_IMPL_VECTOR / (uint32_t)kiln_type_size(type), type,
                                 least);
    else
        kiln_impl_arg_of_segment(job, &s, pixels, indices, 1, type, least);
    kiln_impl_sync_group(s.lanes.count);
    kiln_impl_write_segment(&s, dst);
}
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_arg_channels(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                                kiln_type type, kiln_type to)
{
    const kiln_impl_view *src = call->src;
    kiln_impl_check(call, src, type);
    kiln_impl_check(call, call->dst, to);
    kiln_impl_check_size(call, call->dst, src->images, src->mat.rows, src->mat.cols, 1);
    kiln_impl_check_contenders(call, src->mat.channels, to);
    if (kiln_impl_check_overlaps(call) || !kiln_impl_has_elements(src))
        return call->status;
    kiln_impl_move_job job;
    kiln_impl_begin_moves(&job);
    job.shares_pixels = true;
    kiln_impl_add_slice(&job, src, KILN_IMPL_FORWARDS);
    kiln_impl_add_slice(&job, call->dst, KILN_IMPL_FORWARDS);
    return kiln_impl_launch_moves(call, kernel, &job, src->images, src->mat.rows, src->mat.cols);
}
#endif

#endif
