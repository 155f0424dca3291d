/* What each launch tells the reduction engine.
 *
 * The engine reads items as the element-wise one does, with packets aligned in the first source, and adds them to
 * accumulators. A team of threads makes each result: a power of two within a block, or several whole blocks. Each block
 * of those leaves a partial accumulator in the workspace, and a second launch of the same kernel finishes them. Which
 * thread takes which item, and the order of the merges, depend on the job alone, so results repeat bit for bit. */
#ifndef KILN_IMPL_ENGINE_REDUCE_JOB_H
#define KILN_IMPL_ENGINE_REDUCE_JOB_H

#include "tuning.h"

/* Shared memory in which the threads of a block leave their accumulators. */
KILN_IMPL_FN uint32_t kiln_impl_team_bytes(kiln_impl_reduction what, uint32_t threads)
{
    return threads * 4 * (uint32_t)what.words;
}

typedef struct {
    kiln_impl_map_job map;                         /* the sources, the mask, and a row's head, packets and edge */
    kiln_impl_operand results[KILN_IMPL_OPERANDS]; /* a stride goes from one team's to the next */
    char *partials;
    int64_t rows; /* of the caller's views */
    int64_t cols;
    double reciprocal;              /* of the length of a row or a column, or 1 */
    uint32_t threads;               /* in a block */
    uint32_t teams;                 /* in the launch */
    uint32_t team_bits;             /* log2 of a team's threads in one block */
    kiln_impl_divisor parts;        /* blocks in a team */
    kiln_impl_divisor accumulators; /* that a team makes */
    uint32_t partials_each;         /* for each team in the finishing launch, and otherwise 0 */
    bool resumes;                   /* an earlier launch left partials to add to */
    bool finalizes;                 /* this launch writes the results */

    /* Images and rows. */
    bool short_row;           /* a team of four or more has a row no longer than one thread may take */
    kiln_impl_divisor groups; /* packet groups in a row */
    kiln_impl_divisor edges;  /* in a row, each of kiln_impl_edge_items() */
    uint32_t all_groups;      /* in an image */
    uint32_t all_edges;       /* in an image */
    uint32_t group_items;     /* in a packet group */
    uint32_t groups_ahead;    /* that a thread prefetches */

    /* Columns. */
    uint32_t across_bits;      /* log2 of the threads across a strip */
    uint32_t packet_strips;    /* strips of packets, which come before those of edge items */
    kiln_impl_divisor columns; /* elements in a row of the caller's */
    uint32_t join_bits;        /* log2 of the caller's rows that are joined into one */
    uint32_t spare;            /* elements of the shorter row that joining leaves at the end */

    /* Short lines. */
    uint32_t length;      /* elements in a line */
    uint32_t block_teams; /* that a block takes side by side */
} kiln_impl_reduce_job;

#if KILN_IMPL_DEVICE_PASS
/* While a thread adds items, its accumulator is narrow: in whatever form is fastest. It is then widened, once, to a
 * form that can't overflow when it is merged with others. */
typedef struct {
    uint32_t words[KILN_IMPL_ACCUMULATOR_WORDS];
} kiln_impl_accumulator;

/* Where the results of one accumulator go. */
typedef struct {
    const kiln_impl_reduce_job *job;
    kiln_impl_reduction what;
    const void *params;
    uint32_t team;
    uint32_t channel;
    bool short_row; /* the accumulator has no more items than a thread may take */
} kiln_impl_results;

/* Where a packet or an edge item starts. */
typedef struct {
    int64_t x; /* in a row, which may be several dense ones joined */
    int64_t y;
    int64_t index; /* in row-major order, or -1 if the mask selects nothing of it */
} kiln_impl_noted;

/* Adds item k to an accumulator, or to one for each of its values. */
typedef void kiln_impl_accumulator_item_fn(kiln_impl_accumulator *t, kiln_impl_packets *p, int k,
                                           const kiln_impl_context *at);
typedef void kiln_impl_accumulator_fn(kiln_impl_accumulator *t, kiln_type type);
/* Follows each packet or edge item. */
typedef void kiln_impl_note_fn(kiln_impl_accumulator *t, kiln_impl_noted at, kiln_type type);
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
