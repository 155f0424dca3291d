/* Finds the level of a histogram that best separates the bytes above it from the rest. A warp takes each channel, with
 * a few consecutive bins in each lane. */
#ifndef KILN_IMPL_ENGINE_REDUCE_OTSU_H
#define KILN_IMPL_ENGINE_REDUCE_OTSU_H

#include "histogram.h"
#if KILN_IMPL_DEVICE_PASS
#include "../../block/warp_scan.h"
#endif

typedef struct {
    const char *bins;
    char *levels;
    uint32_t channels;
} kiln_impl_otsu_job;

/* clang-format off */
/* The function scores a level by the count and the sum of the bytes up to it, and of all. */
#define KILN_IMPL_BIND_OTSU(stamp, name, type, to, form, batched, function, option)                        \
    KILN_IMPL_KERNEL(name, KILN_IMPL_WARP_SIZE, 0, kiln_impl_otsu_job, kiln_impl_find_otsu(job, function)) \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_otsu(&call, name##_entry))
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE void kiln_impl_find_otsu(const kiln_impl_otsu_job *job,
                                          double (*score)(double, double, double, double))
{
    enum { each = KILN_IMPL_BINS / KILN_IMPL_WARP_SIZE };
    const uint32_t first = kiln_impl_thread() * each, channel = kiln_impl_block();
    uint32_t words[2 * each];
    double counts[each], sums[each];
    kiln_impl_await_stream();
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < each; i++)
        kiln_impl_load(words + (size_t)2 * i, job->bins + (size_t)(8 * ((first + i) * job->channels + channel)), 8);
    KILN_IMPL_UNROLL
    for (int i = 0; i < each; i++) {
        counts[i] = kiln_impl_get_double(words, i) + (i ? counts[i - 1] : 0);
        sums[i] = fma(kiln_impl_get_double(words, i), (double)first + i, i ? sums[i - 1] : 0);
    }
    const kiln_impl_total own_count = {0, counts[each - 1]}, own_sum = {0, sums[each - 1]};
    const double count = kiln_impl_total_before(own_count, 1, KILN_DOUBLE).d,
                 sum = kiln_impl_total_before(own_sum, 1, KILN_DOUBLE).d;
    const double all_count = kiln_impl_warp_total(own_count, KILN_DOUBLE).d;
    const double all_sum = kiln_impl_warp_total(own_sum, KILN_DOUBLE).d;

    double best = 0;
    uint32_t level = 0;
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < each; i++) {
        const double separation = score(count + counts[i], sum + sums[i], all_count, all_sum);
        level = separation > best ? first + i : level;
        best = separation > best ? separation : best;
    }
    /* The bits of a positive double sort as it does. Of equal ones, the lowest level wins. */
    const uint64_t key = ~kiln_impl_bits_of_double(best);
    bool leads = kiln_impl_warp_min((uint32_t)(key >> 32)) == key >> 32;
    leads = kiln_impl_warp_min(leads ? (uint32_t)key : UINT32_MAX) == (uint32_t)key && leads;
    const kiln_impl_total winner = {0, (double)kiln_impl_warp_min(leads ? level : UINT32_MAX)};
    if (first == 0)
        kiln_impl_store_total(job->levels + (size_t)8 * channel, winner, KILN_DOUBLE);
}
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_HOST kiln_status kiln_impl_launch_otsu(kiln_impl_call *call, kiln_impl_kernel *kernel)
{
    const int channels = call->src[0].mat.channels;
    kiln_impl_otsu_job job = {(const char *)call->src[0].mat.data, (char *)call->dst[0].mat.data, (uint32_t)channels};
    kiln_impl_check_matrix(call, call->src, KILN_DOUBLE, 1, KILN_IMPL_BINS, channels);
    kiln_impl_check_matrix(call, call->dst, KILN_DOUBLE, 1, 1, channels);
    kiln_impl_check_overlaps(call);
    return kiln_impl_launch_kernel(call, kernel, &job, channels, 1, KILN_IMPL_WARP_SIZE, 0);
}
#endif

#endif
