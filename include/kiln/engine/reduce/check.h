/* Checks a reduction's call, and sizes its workspace. */
#ifndef KILN_IMPL_ENGINE_REDUCE_CHECK_H
#define KILN_IMPL_ENGINE_REDUCE_CHECK_H

#include "../../core/operands.h"
#include "../map/launch.h"
#include "job.h"

/* A call on its way to being launched. */
typedef struct {
    kiln_impl_reduction what;
    const kiln_impl_call *call;
    kiln_impl_reduce_job *job;
    kiln_impl_views list;   /* the sources and the mask */
    kiln_impl_operands all; /* those, the results and the workspace */
    kiln_impl_launch launch;
    int64_t resident;   /* blocks that the card runs at once */
    uint32_t bin_bytes; /* the shared memory of a histogram, and otherwise 0 */
} kiln_impl_reducing;

/* The partial accumulators that a workspace holds: several waves of blocks on a large card. */
KILN_IMPL_HOST int64_t kiln_impl_most_partials(kiln_impl_reduction what)
{
    return what.scope == KILN_IMPL_BY_COLUMN ? 1 << 16 : 1 << 13;
}

KILN_IMPL_HOST size_t kiln_impl_reduction_size(kiln_impl_reduction what, const kiln_mat *src)
{
    return src->rows > 0 && src->cols > 0 ? (size_t)(kiln_impl_most_partials(what) * 4 * what.words) : 0;
}

/* Checks the sources and the mask. The job is zeroed by the caller. */
KILN_IMPL_HOST void kiln_impl_begin_reducing(kiln_impl_reducing *s, kiln_impl_reduce_job *job, kiln_impl_reduction what,
                                             const kiln_impl_call *call)
{
    kiln_impl_call reads = *call;
    kiln_impl_spec spec = what.spec;
    memset((void *)reads.dst, 0, sizeof reads.dst);
    if (what.scope == KILN_IMPL_BY_ROW)
        spec.flags &= ~(uint32_t)KILN_IMPL_BATCHED;
    s->what = what;
    s->call = call;
    s->job = job;
    s->bin_bytes = 0;
    kiln_impl_list_views(&s->list, &job->map, spec, &reads);
    memset(&s->all, 0, sizeof s->all);
    s->all.status = kiln_impl_check_views(&s->list, spec.flags);

    const kiln_mat *first = s->list.first;
    const int most = what.scope == KILN_IMPL_ONE_CHANNEL ? 1
                     : kiln_impl_keeps_channels(what)    ? (int)KILN_IMPL_SLOTS
                                                         : KILN_MAX_CHANNELS;
    kiln_impl_refuse_if(&s->all, first->channels > most, KILN_ARG_SRC, KILN_TOO_MANY_CHANNELS);
    for (int i = 0; !s->all.status && s->list.images && !kiln_impl_is_empty(first) && i < s->list.count; i++)
        kiln_impl_admit_region(&s->all, &s->list.regions[i], (kiln_argument)s->list.views[i].argument);
    job->rows = first->rows;
    job->cols = first->cols;
    job->reciprocal = 1 / (double)kiln_impl_max(what.scope == KILN_IMPL_BY_ROW ? job->cols : job->rows, 1);
}

/* Accumulators in one result. */
KILN_IMPL_HOST int kiln_impl_result_channels(const kiln_impl_reducing *s)
{
    return s->what.scope >= KILN_IMPL_BY_CHANNEL ? s->list.first->channels : s->what.values;
}

KILN_IMPL_HOST void kiln_impl_admit_results(kiln_impl_reducing *s)
{
    const int64_t rows = s->what.scope == KILN_IMPL_BY_ROW ? s->list.first->rows : s->list.images;
    const int64_t cols = s->what.scope == KILN_IMPL_BY_COLUMN ? s->list.first->cols : 1;
    for (int i = 0; i < kiln_impl_count(s->what.results); i++) {
        const uint32_t code = kiln_impl_code(s->what.results, i);
        const int fixed = kiln_impl_fixed_channels(code);
        kiln_impl_admit_shaped(&s->all, s->call->dst[i], (kiln_argument)(KILN_ARG_DST + i), kiln_impl_type_of(code),
                               rows, cols, fixed ? fixed : kiln_impl_result_channels(s));
    }
}

/* Readies the launch of a call that has passed. Returns a cudaError_t. */
KILN_IMPL_HOST int kiln_impl_ready(kiln_impl_reducing *s, kiln_impl_kernel *kernel)
{
    const kiln_impl_launch launch = {kernel, s->job, 0, 1, 0, 0, s->call->stream, s->all.regions, s->all.count};
    kiln_impl_facts facts;
    const int error = kiln_impl_ask(&facts);
    s->launch = launch;
    s->resident = (int64_t)facts.multiprocessors * KILN_IMPL_REDUCE_RESIDENT;
    return error;
}

#endif
