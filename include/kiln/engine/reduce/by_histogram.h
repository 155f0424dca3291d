/* Maps bytes by their own histogram, in three steps: the histogram goes to the workspace, a warp for each channel turns
 * it into a table there, and the bytes are looked up in that. */
#ifndef KILN_IMPL_ENGINE_REDUCE_BY_HISTOGRAM_H
#define KILN_IMPL_ENGINE_REDUCE_BY_HISTOGRAM_H

#include "../map/lut.h"
#include "otsu.h"

enum {
    KILN_IMPL_BINS_BYTES = 8 * (int)KILN_IMPL_BINS * KILN_IMPL_SLOTS,
    KILN_IMPL_BY_HISTOGRAM_BYTES = KILN_IMPL_BINS_BYTES + (int)KILN_IMPL_BINS * KILN_IMPL_SLOTS
};

typedef struct {
    kiln_impl_otsu_job histogram;
    char *table;
    uint32_t maximum; /* of a threshold */
} kiln_impl_table_job;

/* clang-format off */
/* The function is a kiln_impl_table_fn. */
#define KILN_IMPL_BIND_BY_HISTOGRAM(stamp, name, type, to, form, batched, function, option)                             \
    KILN_IMPL_SPEC(name##_bins, KILN_IMPL_FORM_HISTOGRAM, 0, KILN_IMPL_CODE(type), KILN_IMPL_CODE(_double), 0, 0, 0)    \
    KILN_IMPL_HISTOGRAM_KERNEL(name##_bins)                                                                             \
    KILN_IMPL_KERNEL(name##_table, KILN_IMPL_WARP_SIZE, 0, kiln_impl_table_job, kiln_impl_make_table(job, function))    \
    KILN_IMPL_LUT_KERNEL(name, type, type, 0)                                                                           \
    KILN_IMPL_LAUNCHER(stamp, KILN_IMPL_VALUES(form) return kiln_impl_launch_by_histogram(                              \
        &call, name##_bins_entry, kiln_impl_binning(name##_bins_spec()), name##_table_entry, name##_entry, numbers[0])) \
    KILN_IMPL_SIZER(stamp, return KILN_IMPL_BY_HISTOGRAM_BYTES)
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* Gives the entries of a lane's bins. The whole warp calls it. */
typedef void kiln_impl_table_fn(uint32_t *entries, const kiln_impl_cumulative *h, const kiln_impl_table_job *job);

KILN_IMPL_DEVICE void kiln_impl_make_table(const kiln_impl_table_job *job, kiln_impl_table_fn *make)
{
    kiln_impl_cumulative h;
    uint32_t entries[KILN_IMPL_LANE_BINS];
    kiln_impl_launch_dependents();
    kiln_impl_cumulate(&h, &job->histogram);
    make(entries, &h, job);
    KILN_IMPL_UNROLL
    for (uint32_t i = 0; i < KILN_IMPL_LANE_BINS; i++)
        kiln_impl_store(job->table + ((h.first + i) * job->histogram.channels + kiln_impl_block()), entries + i, 1);
}
#endif

#if KILN_IMPL_HOST_PASS
/* A step's own call, on views that have been checked. */
KILN_IMPL_HOST void kiln_impl_begin_step(kiln_impl_call *step, const kiln_impl_call *call, kiln_mat dst)
{
    kiln_impl_begin_call(step, call->stream);
    kiln_impl_add_source(step, kiln_batch_of(call->src[0].mat, 1, 0));
    kiln_impl_add_destination(step, kiln_batch_of(dst, 1, 0));
}

/* A second destination, if there is one, takes the levels. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_by_histogram(kiln_impl_call *call, kiln_impl_kernel *counting,
                                                                kiln_impl_reduction binning, kiln_impl_kernel *tabling,
                                                                kiln_impl_kernel *looking_up, double maximum)
{
    const kiln_mat *src = &call->src[0].mat;
    call->src[0].in_place = true;
    kiln_impl_check(call, call->src, KILN_UCHAR);
    kiln_impl_refuse_if(call, src->channels > KILN_IMPL_SLOTS, KILN_ARG_SRC, KILN_TOO_MANY_CHANNELS);
    kiln_impl_check(call, call->dst, KILN_UCHAR);
    kiln_impl_check_size(call, call->dst, 1, src->rows, src->cols, src->channels);
    if (call->destinations > 1)
        kiln_impl_check_matrix(call, &call->dst[1], KILN_DOUBLE, 1, 1, src->channels);
    kiln_impl_check_workspace(call, KILN_IMPL_BY_HISTOGRAM_BYTES);
    if (kiln_impl_check_overlaps(call))
        return call->status;

    char *bins = (char *)call->workspace.data;
    kiln_impl_table_job job = {{bins, (char *)call->dst[1].mat.data, (uint32_t)src->channels},
                               bins + KILN_IMPL_BINS_BYTES,
                               (uint8_t)kiln_impl_element_bits(maximum, KILN_UCHAR)};
    kiln_impl_call step;
    kiln_impl_begin_step(&step, call, kiln_mat_wrap(bins, 1, KILN_IMPL_BINS, src->channels, KILN_DOUBLE, 0));
    call->status = kiln_impl_launch_histogram(&step, counting, binning);
    if (kiln_impl_launch_kernel(call, tabling, &job, src->channels, 1, KILN_IMPL_WARP_SIZE, 0))
        return call->status;
    kiln_impl_begin_step(&step, call, call->dst[0].mat);
    kiln_impl_add_source(
        &step, kiln_batch_of(kiln_mat_wrap(job.table, 1, KILN_IMPL_BINS, src->channels, KILN_UCHAR, 0), 1, 0));
    return kiln_impl_launch_lut(&step, looking_up, kiln_impl_lut_spec(KILN_UCHAR, KILN_UCHAR, 0));
}
#endif

#endif
