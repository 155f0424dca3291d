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
/* The function is a kiln_impl_separation_fn. */
#define KILN_IMPL_BIND_OTSU(stamp, name, type, to, form, batched, function, option)                        \
    KILN_IMPL_KERNEL(name, KILN_IMPL_WARP_SIZE, 0, kiln_impl_otsu_job, kiln_impl_find_otsu(job, function)) \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_otsu(&call, name##_entry))
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
enum { KILN_IMPL_LANE_BINS = (int)KILN_IMPL_BINS / KILN_IMPL_WARP_SIZE };

/* The count and the sum of the bytes up to each of a lane's bins, and of all. */
typedef struct {
    uint32_t first; /* bin */
    double counts[KILN_IMPL_LANE_BINS];
    double sums[KILN_IMPL_LANE_BINS];
    double all_count;
    double all_sum;
} kiln_impl_cumulative;

/* Scores a level by the count and the sum of the bytes up to it, and of all. */
typedef double kiln_impl_separation_fn(double count, double sum, double all_count, double all_sum);

KILN_IMPL_DEVICE void kiln_impl_cumulate(kiln_impl_cumulative *h, const kiln_impl_otsu_job *job)
{
    enum { each = KILN_IMPL_LANE_BINS };
    uint32_t words[2 * each];
    h->first = kiln_impl_thread() * each;
    kiln_impl_await_stream();
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < each; i++)
        kiln_impl_load(words + (size_t)2 * i,
                       job->bins + (size_t)(8 * ((h->first + i) * job->channels + kiln_impl_block())), 8);
    KILN_IMPL_UNROLL
    for (int i = 0; i < each; i++) {
        h->counts[i] = kiln_impl_get_double(words, i) + (i ? h->counts[i - 1] : 0);
        h->sums[i] = fma(kiln_impl_get_double(words, i), (double)h->first + i, i ? h->sums[i - 1] : 0);
    }
    const kiln_impl_total own_count = {0, h->counts[each - 1]}, own_sum = {0, h->sums[each - 1]};
    const double count = kiln_impl_total_before(own_count, 1, KILN_DOUBLE).d,
                 sum = kiln_impl_total_before(own_sum, 1, KILN_DOUBLE).d;
    h->all_count = kiln_impl_warp_total(own_count, KILN_DOUBLE).d;
    h->all_sum = kiln_impl_warp_total(own_sum, KILN_DOUBLE).d;
    KILN_IMPL_UNROLL
    for (int i = 0; i < each; i++) {
        h->counts[i] += count;
        h->sums[i] += sum;
    }
}

/* Writes the channel's level, and returns it. */
KILN_IMPL_DEVICE uint32_t kiln_impl_put_otsu(const kiln_impl_otsu_job *job, const kiln_impl_cumulative *h,
                                             kiln_impl_separation_fn *score)
{
    double best = 0;
    uint32_t level = 0;
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < KILN_IMPL_LANE_BINS; i++) {
        const double separation = score(h->counts[i], h->sums[i], h->all_count, h->all_sum);
        level = separation > best ? h->first + i : level;
        best = separation > best ? separation : best;
    }
    /* The bits of a positive double sort as it does. Of equal ones, the lowest level wins. */
    const uint64_t key = ~kiln_impl_bits_of_double(best);
    bool leads = kiln_impl_warp_min((uint32_t)(key >> 32)) == key >> 32;
    leads = kiln_impl_warp_min(leads ? (uint32_t)key : UINT32_MAX) == (uint32_t)key && leads;
    level = kiln_impl_warp_min(leads ? level : UINT32_MAX);
    const kiln_impl_total winner = {0, (double)level};
    if (h->first == 0)
        kiln_impl_store_total(job->levels + (size_t)8 * kiln_impl_block(), winner, KILN_DOUBLE);
    return level;
}

KILN_IMPL_DEVICE void kiln_impl_find_otsu(const kiln_impl_otsu_job *job, kiln_impl_separation_fn *score)
{
    kiln_impl_cumulative h;
    kiln_impl_cumulate(&h, job);
    (void)kiln_impl_put_otsu(job, &h, score);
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
