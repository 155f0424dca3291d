/* What the reduction engine is told: a reduction, which a stamp fixes, and a job, which each launch fills in.
 *
 * The engine reads items as the element-wise one does, with packets aligned in the first source, and adds them to
 * accumulators. A team of threads makes each result: a power of two within a block, or several whole blocks. Each block
 * of those leaves a partial accumulator in the workspace, and a second launch of the same kernel finishes them. Which
 * thread takes which item, and the order of the merges, depend on the job alone, so results repeat bit for bit. */
#ifndef KILN_IMPL_ENGINE_REDUCE_JOB_H
#define KILN_IMPL_ENGINE_REDUCE_JOB_H

#include "../../core/saturate.h"
#include "../map/job.h"

enum {
    KILN_IMPL_REDUCE_BITS = 9,
    KILN_IMPL_REDUCE_THREADS = 1 << KILN_IMPL_REDUCE_BITS,
    KILN_IMPL_REDUCE_RESIDENT = 1024 / KILN_IMPL_REDUCE_THREADS, /* blocks on a multiprocessor */
    KILN_IMPL_SLOTS = 4, /* accumulators that a thread keeps, for as many channels */
    KILN_IMPL_ACCUMULATOR_WORDS = 12,
    KILN_IMPL_MAX_THREAD_ITEMS =
        1 << 15,                  /* items for a thread in one launch, so that 32 bits hold a sum of 16-bit terms */
    KILN_IMPL_BYTES_AHEAD = 64,   /* that a thread prefetches before it may read */
    KILN_IMPL_LINE_THREADS = 256, /* in a block of the kernel for short lines */
    KILN_IMPL_COLUMN_DEPTH = 4    /* rows that a thread of a column reduction loads together */
};

#define KILN_IMPL_MOST_LINES 8 /* that a thread of the kernel for short lines takes */

/* What makes one result. */
typedef enum {
    KILN_IMPL_POOLED,      /* all items of an image */
    KILN_IMPL_ONE_CHANNEL, /* the same, where there must be one channel */
    KILN_IMPL_BY_CHANNEL,  /* each channel of an image */
    KILN_IMPL_BY_ROW,      /* each channel of a row */
    KILN_IMPL_BY_COLUMN    /* each channel of a column */
} kiln_impl_scope;

typedef struct {
    kiln_impl_spec spec; /* with no destinations */
    kiln_impl_scope scope;
    kiln_type type;   /* of the values that are accumulated */
    uint32_t results; /* KILN_IMPL_CODES, which fix the channels of a pixel's code */
    int words;        /* of an accumulator; even */
    int values;       /* that each item gives, to an accumulator of its own */
} kiln_impl_reduction;

KILN_IMPL_FN kiln_impl_reduction kiln_impl_reduction_of(uint32_t sources, uint32_t flags, kiln_impl_scope scope,
                                                        kiln_type type, uint32_t results, int words, int values)
{
    const uint32_t rows_as_images = scope == KILN_IMPL_BY_ROW ? KILN_IMPL_BATCHED : 0;
    const kiln_impl_reduction what = {{sources, 0, 0, flags | rows_as_images}, scope, type, results, words, values};
    return what;
}

KILN_IMPL_FN bool kiln_impl_keeps_channels(kiln_impl_reduction what)
{
    return what.scope == KILN_IMPL_BY_CHANNEL || what.scope == KILN_IMPL_BY_ROW;
}

/* A thread takes a row's items in packet groups of consecutive packets, and item n of a packet group goes to slot n %
 * period. With whole periods of channels in a packet group, a slot stays with one channel. */
KILN_IMPL_FN int kiln_impl_period(kiln_impl_reduction what, bool three_channels)
{
    return !kiln_impl_keeps_channels(what) ? 1 : three_channels ? 3 : KILN_IMPL_SLOTS;
}

KILN_IMPL_FN int kiln_impl_group_packets(kiln_impl_reduction what, int period)
{
    return period == 3 ? 3 : period > kiln_impl_packet_items(what.spec) ? 2 : 1;
}

/* Whether a packet group's mask is read first, and its sources only if it selects some. That pays for wide elements,
 * and takes registers that only a pooled accumulator leaves. */
KILN_IMPL_FN bool kiln_impl_skips(kiln_impl_reduction what)
{
    return (what.spec.flags & ~(uint32_t)KILN_IMPL_BATCHED) == KILN_IMPL_MASKED && what.scope == KILN_IMPL_POOLED &&
           what.values == 1 && !kiln_impl_has_pixels(what.spec.sources) && kiln_impl_packet_items(what.spec) <= 4;
}

/* Packet groups that a thread loads together: about 64 bytes, which keeps memory busy, where the registers allow. */
KILN_IMPL_FN int kiln_impl_group_depth(kiln_impl_reduction what, int period)
{
    const int packets = kiln_impl_group_packets(what, period);
    const int bytes = packets * kiln_impl_packet_items(what.spec) * kiln_impl_read_size(what.spec);
    const bool crowded = (what.spec.flags & (KILN_IMPL_MASKED | KILN_IMPL_PLACED) && !kiln_impl_skips(what)) ||
                         period * what.values * what.words > 40;
    return bytes <= 16 && !crowded ? 4 : bytes <= 16 || (bytes <= 32 && !crowded) ? 2 : 1;
}

/* Consecutive items of a row's edge that a thread loads together. They make whole periods. */
KILN_IMPL_FN int kiln_impl_edge_items(kiln_impl_reduction what, int period)
{
    return period > 1                                                                                       ? period
           : kiln_impl_read_size(what.spec) <= KILN_IMPL_VECTOR && !kiln_impl_has_pixels(what.spec.sources) ? 4
                                                                                                            : 1;
}

/* Whether the walk may have several laps, for which larger accumulators leave no registers. Those of narrow integers
 * are smaller while they run. */
KILN_IMPL_FN bool kiln_impl_laps(kiln_impl_reduction what)
{
    const int most =
        kiln_impl_is_narrow(what.type) && what.values == 1 ? KILN_IMPL_SLOTS * KILN_IMPL_ACCUMULATOR_WORDS : 16;
    return what.scope != KILN_IMPL_BY_ROW && kiln_impl_period(what, false) * what.values * what.words <= most;
}

/* Short lines that a thread takes. */
KILN_IMPL_FN int kiln_impl_lines_each(kiln_impl_reduction what)
{
    const int size = kiln_impl_element_size(what.spec.sources);
    return size == 8 ? 2 : size == 4 ? 4 : KILN_IMPL_MOST_LINES;
}

/* The code of what a row's head is counted in. */
KILN_IMPL_FN uint32_t kiln_impl_anchor_code(kiln_impl_reduction what, int period)
{
    return period == 3 ? KILN_IMPL_PIXELS(kiln_impl_type_of(what.spec.sources), 3) : what.spec.sources;
}

/* Shared memory in which the threads of a block leave their accumulators. */
KILN_IMPL_FN uint32_t kiln_impl_team_bytes(kiln_impl_reduction what, uint32_t threads)
{
    return threads * 4 * (uint32_t)what.words;
}

typedef struct {
    /* The sources, the mask and how rows are cut. Its destinations are the results, with a stride from one team's to
     * the next, and its lane_bits give the size of a team, or of a block's part in one. */
    kiln_impl_map_job map;
    kiln_impl_divisor groups, edges;      /* in a row; an edge is a few items */
    uint32_t all_groups, all_edges;       /* in an image */
    uint32_t laps, lap_groups, lap_edges; /* a team takes the packet groups of some rows, and then their edges */
    uint32_t group_items, ahead;    /* the second is KILN_IMPL_BYTES_AHEAD in packet groups, or a wave of short lines */
    uint32_t threads;               /* in a block */
    uint32_t teams, across_bits;    /* the second is for columns */
    uint32_t block_teams;           /* teams that a block takes side by side, in the kernel for short lines */
    kiln_impl_divisor parts;        /* blocks in a team */
    kiln_impl_divisor accumulators; /* that a team makes */
    uint32_t partials_each;         /* in the finishing launch, and otherwise 0 */
    bool resumes, finalizes;        /* an earlier launch left partials to add to; this one writes the results */
    bool short_row;                 /* a team of four or more finalizes a row no longer than a thread may take */
    kiln_impl_divisor columns;      /* elements in a row of the caller's, where several are folded into one */
    uint32_t joined_bits, spare;    /* the second is the elements of a last, shorter row */
    char *partials;
    int64_t rows, cols; /* of the caller's views */
    double reciprocal;  /* of the length of a row or a column, or 1 */
} kiln_impl_reduce_job;

#if KILN_IMPL_DEVICE_PASS
/* A thread's own accumulator is running, in whatever form is fastest. It is widened once, and only then merged. */
typedef struct {
    uint32_t words[KILN_IMPL_ACCUMULATOR_WORDS];
} kiln_impl_accumulator;

/* Where the results of one accumulator go. */
typedef struct {
    const kiln_impl_reduce_job *job;
    kiln_impl_reduction what;
    uint32_t team, channel;
    bool short_row; /* the accumulator has no more items than a thread may take */
} kiln_impl_results;

/* Adds item k to an accumulator, or to one for each of its values. */
typedef void kiln_impl_accumulator_item_fn(kiln_impl_accumulator *t, kiln_impl_packets *p, int k,
                                           const kiln_impl_context *at);
typedef void kiln_impl_accumulator_fn(kiln_impl_accumulator *t, kiln_type type);
/* Follows each packet or edge item, with its index in row-major order, or -1 if the mask selects nothing of it. */
typedef void kiln_impl_note_fn(kiln_impl_accumulator *t, int64_t index, kiln_type type);
typedef void kiln_impl_merge_fn(kiln_impl_accumulator *t, const kiln_impl_accumulator *other, kiln_type type);
typedef void kiln_impl_finalizer(const kiln_impl_accumulator *t, const kiln_impl_results *to);

typedef struct {
    const kiln_impl_reduce_job *job;
    kiln_impl_reduction what;
    const void *params;
    kiln_impl_accumulator_item_fn *item;
    kiln_impl_accumulator_fn *start; /* from all zeros */
    kiln_impl_note_fn *note;         /* may be null */
    kiln_impl_accumulator_fn *widen;
    kiln_impl_merge_fn *merge;
    kiln_impl_finalizer *finalize;
    bool item_reads_mask; /* it is given every item, and bit k of the packet's selection tells it which count */
} kiln_impl_reducer;
#endif

#endif
