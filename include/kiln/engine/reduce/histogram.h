/* Counts bytes into bins, with the reduction engine's walk.
 *
 * A block counts in shared memory, where each bin has a copy for every lane, so that no two lanes meet in a bank
 * whatever the data. Three or four channels leave room for half as many copies. The block then adds its counts to the
 * result, which an earlier launch has cleared; being whole numbers, they give the same sum in any order. */
#ifndef KILN_IMPL_ENGINE_REDUCE_HISTOGRAM_H
#define KILN_IMPL_ENGINE_REDUCE_HISTOGRAM_H

#include "bind.h"

enum { KILN_IMPL_BINS = 256 };

KILN_IMPL_FN kiln_impl_reduction kiln_impl_binning(uint32_t masked)
{
    return kiln_impl_reduction_of(KILN_IMPL_ELEMENTS(KILN_UCHAR), masked * KILN_IMPL_MASKED, KILN_IMPL_BY_CHANNEL,
                                  KILN_UCHAR, KILN_IMPL_ELEMENTS(KILN_DOUBLE), 2, 1);
}

KILN_IMPL_FN uint32_t kiln_impl_bin_copies(uint32_t channels)
{
    return channels <= 2 ? KILN_IMPL_WARP_SIZE : KILN_IMPL_WARP_SIZE / 2;
}

#if KILN_IMPL_DEVICE_PASS
/* A slot holds the place of the thread's copy of bin 0, the distance between bins, and all ones if there is no mask.
 * Adding zero costs less than a branch. */
KILN_IMPL_DEVICE void kiln_impl_bin_item(kiln_impl_accumulator *slot, kiln_impl_packets *p, int k,
                                         const kiln_impl_context *at)
{
    const uint32_t bin = (uint32_t)kiln_impl_extend(p->src[0][k / 4], k % 4, 1, false);
    (void)at;
    kiln_impl_add_shared(kiln_impl_shared() + (slot->words[0] + bin * slot->words[1]),
                         (p->selected | slot->words[2]) >> k & 1);
}

/* Goes in the result's order, since L2 takes a warp's additions a sector at a time. */
KILN_IMPL_DEVICE void kiln_impl_emit_bins(const kiln_impl_reduce_job *job, uint32_t channels, uint32_t copies)
{
    for (uint32_t n = kiln_impl_thread(); n < channels * KILN_IMPL_BINS; n += KILN_IMPL_REDUCE_THREADS) {
        const uint32_t bin = kiln_impl_divide(n, &job->accumulators), channel = n - bin * channels;
        const uint32_t first = (channel * KILN_IMPL_BINS + bin) * copies;
        uint32_t count = 0;
        KILN_IMPL_UNROLL_4
        for (uint32_t copy = 0; copy < copies; copy += 4) { /* each lane starts at another bank */
            uint32_t four[4];
            kiln_impl_load_shared(four, kiln_impl_shared() + (size_t)(4 * (first + ((copy + 4 * n) & (copies - 1)))),
                                  16);
            count += four[0] + four[1] + four[2] + four[3];
        }
        if (count)
            kiln_impl_add_double(job->map.dst[0].data + (size_t)(8 * n), count);
    }
}

/* The launch that `finalizes` is the first, and clears the result. */
KILN_IMPL_DEVICE void kiln_impl_bin(kiln_impl_reducer r)
{
    const kiln_impl_reduce_job *job = r.job;
    const uint32_t channels = job->accumulators.value, copies = kiln_impl_bin_copies(channels),
                   thread = kiln_impl_thread();
    const uint32_t zeros[4] = {0};
    if (job->finalizes) {
        kiln_impl_launch_dependents();
        kiln_impl_await_stream();
        for (uint32_t n = thread; n < channels * KILN_IMPL_BINS; n += KILN_IMPL_REDUCE_THREADS)
            kiln_impl_store(job->map.dst[0].data + (size_t)8 * n, zeros, 8);
        return;
    }
    const uint32_t member = kiln_impl_block() * KILN_IMPL_REDUCE_THREADS + thread,
                   members = job->parts.value * KILN_IMPL_REDUCE_THREADS;
    r.item_reads_mask = true;
    kiln_impl_prefetch_walk(&r, 0, member, members);
    for (uint32_t n = 4 * thread; n < channels * KILN_IMPL_BINS * copies; n += 4 * KILN_IMPL_REDUCE_THREADS)
        kiln_impl_store_shared(kiln_impl_shared() + (size_t)4 * n, zeros, 16);
    kiln_impl_accumulator by_slot[KILN_IMPL_SLOTS];
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < KILN_IMPL_SLOTS; i++) {
        const uint32_t channel = channels == 3 ? i : i & (channels - 1);
        by_slot[i].words[0] = 4 * (channel * KILN_IMPL_BINS * copies + (thread & (copies - 1)));
        by_slot[i].words[1] = 4 * copies;
        by_slot[i].words[2] = r.what.spec.flags & KILN_IMPL_MASKED ? 0 : UINT32_MAX;
    }
    kiln_impl_sync_block();
    kiln_impl_await_stream();
    kiln_impl_walk(&r, by_slot, 0, member, members);
    kiln_impl_sync_block();
    kiln_impl_emit_bins(job, channels, copies);
}
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_histogram(kiln_impl_kernel *kernel, kiln_impl_reduction what,
                                                             const kiln_impl_call *call)
{
    enum { min_share = 64 * KILN_IMPL_REDUCE_THREADS }; /* bytes that are worth a block's bins */
    kiln_impl_reduce_job job;
    kiln_impl_reducing s;
    memset(&job, 0, sizeof job);
    kiln_impl_begin_reducing(&s, &job, what, call);
    const int channels = s.list.first->channels;
    kiln_impl_admit_shaped(&s.all, call->dst[0], KILN_ARG_DST, KILN_DOUBLE, 1, KILN_IMPL_BINS, channels);
    if (s.all.status)
        return s.all.status;

    int error = kiln_impl_ready(&s, kernel);
    const kiln_impl_slicing cut = kiln_impl_slicing_of(&s);
    kiln_impl_aim_results(&s, 0);
    job.accumulators = kiln_impl_divisor_of(channels);
    job.map.lane_bits = KILN_IMPL_REDUCE_BITS;
    job.teams = job.parts.value = 1;
    job.finalizes = true;
    error = error ? error : kiln_impl_launch_teams(&s);
    if (error || kiln_impl_is_empty(s.list.first))
        return kiln_impl_from_cuda(error);
    job.finalizes = false;
    job.parts.value =
        (uint32_t)kiln_impl_min(kiln_impl_divide_up(cut.cols * cut.rows * channels, min_share), s.resident);
    s.bin_bytes = 4 * KILN_IMPL_BINS * (uint32_t)channels * kiln_impl_bin_copies((uint32_t)channels);
    return kiln_impl_from_cuda(kiln_impl_launch_slices(&s, &cut));
}
#endif

#endif
