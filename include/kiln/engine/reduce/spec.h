/* A reduction as a stamp fixes it. It is a constant in the kernel. */
#ifndef KILN_IMPL_ENGINE_REDUCE_SPEC_H
#define KILN_IMPL_ENGINE_REDUCE_SPEC_H

#include "../../core/saturate.h"
#include "../map/job.h"

enum {
    KILN_IMPL_SLOTS = 4,                 /* accumulators that a thread keeps, for as many channels */
    KILN_IMPL_ACCUMULATOR_WORDS = 12,    /* in the largest */
    KILN_IMPL_MAX_THREAD_ITEMS = 1 << 15 /* in one launch, so that 32 bits hold a thread's sum of 16-bit terms */
};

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

/* The spec's destinations become the results. A reduction of rows walks each row as an image. */
KILN_IMPL_FN kiln_impl_reduction kiln_impl_reduction_of(kiln_impl_spec spec, kiln_impl_scope scope, kiln_type type,
                                                        int words, int values)
{
    const uint32_t flags = spec.flags | (scope == KILN_IMPL_BY_ROW ? KILN_IMPL_BATCHED : 0);
    const kiln_impl_reduction what = {{spec.sources, 0, 0, flags}, scope, type, spec.destinations, words, values};
    return what;
}

KILN_IMPL_FN bool kiln_impl_keeps_channels(kiln_impl_reduction what)
{
    return what.scope == KILN_IMPL_BY_CHANNEL || what.scope == KILN_IMPL_BY_ROW;
}

/* A thread takes a row in packet groups, each a few consecutive packets. Item n of a group goes to slot n % period, and
 * a group has whole periods of channels, so a slot stays with one channel. */
KILN_IMPL_FN int kiln_impl_period(kiln_impl_reduction what, bool three_channels)
{
    return !kiln_impl_keeps_channels(what) ? 1 : three_channels ? 3 : KILN_IMPL_SLOTS;
}

KILN_IMPL_FN int kiln_impl_group_packets(kiln_impl_reduction what, int period)
{
    return period == 3 ? 3 : period > kiln_impl_packet_items(what.spec) ? 2 : 1;
}

/* The code of the items in which a row's head is counted, so that packets are aligned in the first source. */
KILN_IMPL_FN uint32_t kiln_impl_anchor_code(kiln_impl_reduction what, int period)
{
    return period == 3 ? KILN_IMPL_PIXELS(kiln_impl_type_of(what.spec.sources), 3) : what.spec.sources;
}

#endif
