/* The rearranging engine's host side: picks a kernel for a job's strands, and cuts their rows into segments. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_LAUNCH_H
#define KILN_IMPL_ENGINE_LAYOUT_LAUNCH_H

#include "../../core/check.h"
#include "gather_launch.h"
#include "move.h"

enum { KILN_IMPL_LEFTWARDS = 1, KILN_IMPL_UPWARDS = 2, KILN_IMPL_BOTH_WAYS = 3 };

/* Adds some channels of a view to the sources, which come first, or to the destinations. */
KILN_IMPL_HOST void kiln_impl_add_strand(kiln_impl_rearrange_job *job, bool source, const kiln_mat *m, int channel,
                                         int channels, int ways)
{
    const uint32_t unit = (uint32_t)kiln_type_size(m->type);
    const uint32_t first = job->count == (source ? 0 : job->sources) ? 0 : job->strands[job->count - 1].end;
    char *corner = (char *)kiln_mat_at(m, ways & KILN_IMPL_LEFTWARDS ? m->cols - 1 : 0,
                                       ways & KILN_IMPL_UPWARDS ? m->rows - 1 : 0);
    const kiln_impl_channel_slice strand = {corner + (size_t)channel * unit,
                                            ways & KILN_IMPL_UPWARDS ? -(ptrdiff_t)m->step : (ptrdiff_t)m->step,
                                            (uint32_t)channels * unit,
                                            (uint32_t)(m->channels - channels) * unit,
                                            first,
                                            first + (uint32_t)channels,
                                            0,
                                            (ways & KILN_IMPL_LEFTWARDS) != 0};
    job->strands[job->count++] = strand;
    job->sources += source;
}

/* Whether a sector is a whole number of its pixels. */
KILN_IMPL_HOST bool kiln_impl_fills_sectors(const kiln_impl_channel_slice *strand)
{
    return kiln_impl_alignment(strand->size, KILN_IMPL_SECTOR) == strand->size;
}

/* Picks the strand, if any, in which segments meet at whole sectors. Returns the most pixels by which that moves them.
 */
KILN_IMPL_HOST int64_t kiln_impl_plan_lead(kiln_impl_rearrange_job *job, bool wanted)
{
    job->lead = kiln_impl_fills_sectors(&job->strands[job->sources]) ? job->sources : 0;
    const kiln_impl_channel_slice *lead = &job->strands[job->lead];
    const bool leads = wanted && kiln_impl_fills_sectors(lead) && !lead->gap && !lead->backwards;
    job->lead_mask = leads ? KILN_IMPL_SECTOR - 1 : 0;
    job->lead_bits = kiln_impl_log2_up(lead->size);
    return kiln_impl_worst_phase(lead->data, (size_t)lead->step, job->lead_mask + 1) >> job->lead_bits;
}

/* Cuts a row into segments of equal length, and lays out their buffers. Returns how many there are. */
KILN_IMPL_HOST int64_t kiln_impl_plan_segments(kiln_impl_rearrange_job *job)
{
    /* With this much for each lane, sources and destinations together, the most blocks still fit on an H100's SM. */
    enum { lane_bytes = 96 };
    int64_t pixel = 0;
    for (uint32_t i = 0; i < job->count; i++)
        pixel += job->strands[i].size;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): it forgets that a checked view has channels */
    const int64_t room = kiln_impl_max((int64_t)KILN_IMPL_WARP_SIZE * lane_bytes / pixel, 1);
    const int64_t grain = room >= 4 * (int64_t)KILN_IMPL_WARP_SIZE ? (int)KILN_IMPL_WARP_SIZE
                          : room >= KILN_IMPL_VECTOR               ? 8
                                                                   : 1; /* keeps to sectors */
    const int64_t reach = job->cols + kiln_impl_plan_lead(job, grain == KILN_IMPL_WARP_SIZE && job->cols > room);
    const int64_t even = kiln_impl_divide_up(reach, kiln_impl_divide_up(reach, room / grain * grain));
    job->length = (uint32_t)kiln_impl_min(kiln_impl_round_up(even, grain), reach);
    job->lane_bits =
        kiln_impl_log2_up(kiln_impl_min(kiln_impl_divide_up(job->length * pixel, lane_bytes), KILN_IMPL_WARP_SIZE));
    job->moves = kiln_impl_divisor_of(job->strands[job->count - 1].end);
    job->pass = (uint32_t)kiln_impl_max((1U << job->lane_bits) / job->moves.value, 1);
    job->group_bytes = 0;
    for (uint32_t i = 0; i < job->count; i++) {
        job->strands[i].buffer = job->group_bytes;
        job->group_bytes +=
            (uint32_t)kiln_impl_round_up(job->length * job->strands[i].size + KILN_IMPL_VECTOR - 1, KILN_IMPL_VECTOR);
    }
    job->groups = KILN_IMPL_REARRANGE_THREADS >> job->lane_bits;
    while (job->groups * job->group_bytes > KILN_IMPL_USUAL_SHARED)
        job->groups /= 2;
    return kiln_impl_divide_up(reach, job->length);
}

/* Whether the call is better off in the kernel for narrow matrices, for which it is then planned. */
KILN_IMPL_HOST bool kiln_impl_gathers_strands(kiln_impl_launch *launch, int64_t rows, int64_t cols)
{
    enum { widest = 512 }; /* bytes in a row of all the destinations */
    kiln_impl_rearrange_job *job = (kiln_impl_rearrange_job *)launch->job;
    const kiln_impl_channel_slice *first = &job->strands[job->sources];
    const int64_t row = cols * first->size;
    kiln_impl_narrow_views views = kiln_impl_narrow_view(first->data, (size_t)first->step, rows, cols * first->end,
                                                         (int)(first->size / first->end));
    views.planes = job->count - job->sources;
    bool alike = true;
    for (const kiln_impl_channel_slice *to = first; to < job->strands + job->count; to++) {
        alike = alike && to->size == first->size && !to->gap;
        views.starts |= (uintptr_t)to->data;
        views.steps |= (size_t)to->step;
        views.dense = views.dense && to->step == row;
    }
    job->channels = kiln_impl_divisor_of(first->end);
    return alike && row <= widest / views.planes && kiln_impl_plan_gather(&job->sheets, launch, &views);
}

/* Enqueues the launch's job, whose strands are set, over this many rows and columns. A call that works in place has no
 * narrow kernel. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_strands(kiln_impl_launch *launch, kiln_impl_kernel *narrow,
                                                           int64_t rows, int64_t cols)
{
    kiln_impl_rearrange_job *job = (kiln_impl_rearrange_job *)launch->job;
    bool dense = true; /* rows that count as one */
    for (uint32_t i = 0; i < job->count; i++) {
        const kiln_impl_channel_slice *strand = &job->strands[i];
        dense = dense && strand->step == (strand->backwards ? -cols : cols) * (strand->size + strand->gap);
    }
    if (!dense && narrow && kiln_impl_gathers_strands(launch, rows, cols)) {
        launch->kernel = narrow;
        return kiln_impl_from_cuda(kiln_impl_enqueue(launch));
    }
    job->cols = dense ? rows * cols : cols;
    const int64_t segments = kiln_impl_plan_segments(job);
    if (segments > INT32_MAX / 2) /* about a terabyte */
        return kiln_impl_refusal(KILN_ARG_SRC, KILN_TOO_LARGE);
    job->segments = kiln_impl_divisor_of(segments);
    launch->threads = job->groups << job->lane_bits;
    launch->shared_bytes = job->groups * job->group_bytes;
    for (int64_t left = dense ? 1 : rows;;) {
        job->rows = (uint32_t)kiln_impl_min(left, kiln_impl_max(KILN_IMPL_SLICE / segments, 1));
        launch->blocks = (uint32_t)kiln_impl_divide_up(job->rows * segments, job->groups);
        const int error = kiln_impl_enqueue(launch);
        left -= job->rows;
        if (error || left == 0)
            return kiln_impl_from_cuda(error);
        for (uint32_t i = 0; i < job->count; i++)
            job->strands[i].data += job->rows * job->strands[i].step;
    }
}

#endif
