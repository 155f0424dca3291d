/* Counts bytes into bins, with the reduction engine's walk.
 *
 * A block counts in shared memory, where each bin has a copy for every lane, so that no two lanes meet in a bank
 * whatever the data. Three or four channels leave room for half as many copies. The block then adds its counts to the
 * result, which an earlier launch has cleared; being whole numbers, they give the same sum in any order. */
#ifndef KILN_IMPL_ENGINE_REDUCE_HISTOGRAM_H
#define KILN_IMPL_ENGINE_REDUCE_HISTOGRAM_H

#include "bind.h"

enum { KILN_IMPL_BINS = 256 };

/* clang-format off */
#define KILN_IMPL_BIND_HISTOGRAM(stamp, name, type, to, form, batched, function, option)        \
    KILN_IMPL_SPEC(name, form, batched, KILN_IMPL_CODE(type), KILN_IMPL_CODE(_double), 0, 0, 0) \
    KILN_IMPL_HISTOGRAM_KERNEL(name)                                                            \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_histogram(&call, name##_entry, kiln_impl_binning(name##_spec())))
#define KILN_IMPL_HISTOGRAM_KERNEL(name)                                                                           \
    KILN_IMPL_KERNEL(name, KILN_IMPL_REDUCE_THREADS, KILN_IMPL_REDUCE_BLOCKS, kiln_impl_reduce_job, kiln_impl_bin( \
        kiln_impl_reducer_of(job, kiln_impl_binning(name##_spec()), NULL, kiln_impl_bin_item,                      \
                             NULL, NULL, NULL, NULL, NULL)))
/* clang-format on */

KILN_IMPL_FN kiln_impl_reduction kiln_impl_binning(kiln_impl_spec spec)
{
    return kiln_impl_reduction_of(spec, KILN_IMPL_BY_CHANNEL, KILN_UCHAR, 2, 1);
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
KILN_IMPL_DEVICE void kiln_impl_emit_bins(const kiln_impl_reduce_job *job, char *bins, uint32_t channels,
                                          uint32_t copies)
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
            kiln_impl_add_double(bins + (size_t)(8 * n), count);
    }
}

/* Here the launch that `finalizes` comes first, and clears the result. */
KILN_IMPL_DEVICE void kiln_impl_bin(kiln_impl_reducer r)
{
    const kiln_impl_reduce_job *job = r.job;
    const uint32_t channels = job->accumulators.value, copies = kiln_impl_bin_copies(channels),
                   thread = kiln_impl_thread();
    const uint32_t zeros[4] = {0};
    const uint32_t image = r.what.spec.flags & KILN_IMPL_BATCHED ? kiln_impl_divide(kiln_impl_block(), &job->parts) : 0;
    char *bins = job->results[0].data + image * job->results[0].stride;
    if (job->finalizes) {
        kiln_impl_launch_dependents();
        kiln_impl_await_stream();
        for (uint32_t n = thread; n < channels * KILN_IMPL_BINS; n += KILN_IMPL_REDUCE_THREADS)
            kiln_impl_store(bins + (size_t)8 * n, zeros, 8);
        return;
    }
    const uint32_t member = (kiln_impl_block() - image * job->parts.value) * KILN_IMPL_REDUCE_THREADS + thread,
                   members = job->parts.value * KILN_IMPL_REDUCE_THREADS;
    r.item_reads_mask = true;
    kiln_impl_prefetch_walk(&r, image, member, members);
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
    kiln_impl_walk(&r, by_slot, image, member, members);
    kiln_impl_sync_block();
    kiln_impl_emit_bins(job, bins, channels, copies);
}
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_histogram(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                             kiln_impl_reduction what)
{
    kiln_impl_reduce_job job;
    kiln_impl_reduce_plan plan;
    kiln_impl_begin_reduce(&plan, call, kernel, &job, what);
    kiln_impl_check_reduce(&plan, KILN_IMPL_BINS);
    if (!kiln_impl_reduce_passes(&plan))
        return call->status;

    const uint32_t channels = (uint32_t)plan.map.per_pixel;
    const kiln_impl_slicing cut = kiln_impl_slicing_of(&plan);
    const int64_t useful = kiln_impl_divide_up(cut.cols * cut.rows * channels, KILN_IMPL_HISTOGRAM_SHARE);
    const int64_t most = kiln_impl_max(KILN_IMPL_SLICE >> KILN_IMPL_REDUCE_BITS, 1);
    plan.bin_bytes = 4 * KILN_IMPL_BINS * channels * kiln_impl_bin_copies(channels);
    job.accumulators = kiln_impl_divisor_of(channels);
    job.team_bits = KILN_IMPL_REDUCE_BITS;
    for (job.map.image = 0; job.map.image < cut.whole.images; job.map.image += most) {
        job.teams = (uint32_t)kiln_impl_min(cut.whole.images - job.map.image, most);
        job.parts = kiln_impl_divisor_of(1);
        job.finalizes = true;
        kiln_impl_aim_results(&plan, job.map.image);
        kiln_impl_launch_kernel(call, kernel, &job, job.teams, 1, KILN_IMPL_REDUCE_THREADS, 0);
        job.parts = kiln_impl_divisor_of(kiln_impl_min(useful, kiln_impl_max(plan.resident / job.teams, 1)));
        job.finalizes = false;
        if (cut.whole.width)
            kiln_impl_launch_slices(&plan, &cut);
    }
    return call->status;
}
#endif

#endif
