/* A reduction's call on the host: its checks, and the size of its workspace. */
#ifndef KILN_IMPL_ENGINE_REDUCE_PLAN_H
#define KILN_IMPL_ENGINE_REDUCE_PLAN_H

#include "../map/plan.h"
#include "job.h"

typedef struct {
    kiln_impl_reduction what;
    kiln_impl_map_plan map; /* the sources and the mask */
    kiln_impl_call *call;
    kiln_impl_reduce_job *job;
    kiln_impl_kernel *kernel;
    const kiln_impl_view *results;
    int64_t resident;   /* blocks that the card runs at once */
    uint32_t bin_bytes; /* the shared memory of a histogram, and otherwise 0 */
} kiln_impl_reduce_plan;

KILN_IMPL_HOST int64_t kiln_impl_most_partials(kiln_impl_reduction what)
{
    return what.scope == KILN_IMPL_BY_COLUMN ? KILN_IMPL_COLUMN_PARTIALS : KILN_IMPL_REDUCE_PARTIALS;
}

KILN_IMPL_HOST size_t kiln_impl_reduction_size(kiln_impl_reduction what, const kiln_impl_view *src)
{
    const bool present = src->images > 0 && src->mat.rows > 0 && src->mat.cols > 0;
    return present ? (size_t)(kiln_impl_most_partials(what) * 4 * what.words) : 0;
}

/* Zeroes the job, and starts a plan for it. The job is the first member of the kernel's argument. */
KILN_IMPL_SHARED_HOST void kiln_impl_begin_reduce(kiln_impl_reduce_plan *plan, kiln_impl_call *call,
                                                  kiln_impl_kernel *kernel, kiln_impl_reduce_job *job,
                                                  kiln_impl_reduction what)
{
    memset(job, 0, sizeof *job);
    kiln_impl_begin_map(&plan->map, call, &job->map, what.spec);
    plan->what = what;
    plan->call = call;
    plan->job = job;
    plan->kernel = kernel;
    plan->results = call->dst;
    plan->bin_bytes = 0;
    job->partials = (char *)call->workspace.data;
    job->rows = call->src[0].mat.rows;
    job->cols = call->src[0].mat.cols;
    job->reciprocal = 1 / (double)kiln_impl_max(what.scope == KILN_IMPL_BY_ROW ? job->cols : job->rows, 1);
}

/* Accumulators in one result. */
KILN_IMPL_HOST int kiln_impl_result_channels(const kiln_impl_reduce_plan *plan)
{
    const bool pooled = plan->what.scope == KILN_IMPL_POOLED || plan->what.scope == KILN_IMPL_ONE_CHANNEL;
    return pooled ? plan->what.values : plan->map.first->mat.channels;
}

/* Checks the sources, the mask, and results of this many columns. A result has a row for each image, or for each row
 * that is reduced. */
KILN_IMPL_SHARED_HOST void kiln_impl_check_reduce(kiln_impl_reduce_plan *plan, int64_t cols)
{
    const kiln_impl_reduction what = plan->what;
    const kiln_impl_view *src = plan->map.first;
    const int most = what.scope == KILN_IMPL_ONE_CHANNEL ? 1
                     : kiln_impl_keeps_channels(what)    ? (int)KILN_IMPL_SLOTS
                                                         : KILN_MAX_CHANNELS;
    kiln_impl_check_map_views(&plan->map);
    kiln_impl_refuse_if(plan->call, src->mat.channels > most, KILN_ARG_SRC, KILN_TOO_MANY_CHANNELS);
    for (int i = 0; i < kiln_impl_count(what.results); i++) {
        const uint32_t code = kiln_impl_code(what.results, i);
        const int fixed = kiln_impl_fixed_channels(code);
        kiln_impl_check_matrix(plan->call, &plan->results[i], kiln_impl_type_of(code),
                               what.scope == KILN_IMPL_BY_ROW ? src->mat.rows : src->images, cols,
                               fixed ? fixed : kiln_impl_result_channels(plan));
    }
}

/* Ends the checks, and returns whether the call may go on. */
KILN_IMPL_HOST bool kiln_impl_reduce_passes(kiln_impl_reduce_plan *plan)
{
    kiln_impl_check_overlaps(plan->call);
    plan->resident = (int64_t)kiln_impl_device_facts(plan->call).multiprocessors * KILN_IMPL_REDUCE_BLOCKS;
    return !plan->call->status;
}

#endif
