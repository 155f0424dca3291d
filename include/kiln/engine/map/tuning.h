/* The element-wise engine's tuning. Figures are from an H100. */
#ifndef KILN_IMPL_ENGINE_MAP_TUNING_H
#define KILN_IMPL_ENGINE_MAP_TUNING_H

#include "spec.h"

enum {
    KILN_IMPL_MAP_THREADS = 256,       /* with 128, blocks can't start fast enough for a masked fill */
    KILN_IMPL_MAP_GATHER_BLOCKS = 5,   /* on a multiprocessor; unbounded, ptxas waits for a few gathers at a time */
    KILN_IMPL_MAP_MAX_DEPTH = 2,       /* the most that kiln_impl_depth() or kiln_impl_edge_depth() gives */
    KILN_IMPL_MAP_PLANES_DEPTH = 4,    /* planes of which a thread has a packet in flight */
    KILN_IMPL_MAP_FEW_PACKETS = 128,   /* in a short row, whose ends matter enough to prefetch */
    KILN_IMPL_MAP_LONG_PACKETS = 4096, /* in a long row, whose edge is too small a part to matter */
    KILN_IMPL_MAP_TABLE_BYTES = 128,   /* of parameters, from which they are taken to hold a table */
    KILN_IMPL_MAP_RUN_COST = 6,        /* in lanes: what it costs a warp to touch one more row */
    KILN_IMPL_MAP_MIN_STRIPED = 4      /* packets in a row, below which striping leaves too few lanes side by side */
};

/* Blocks of arg_max_planes on a multiprocessor. Smaller elements need registers for more winners. */
#define KILN_IMPL_MAP_PLANES_BLOCKS(type) (sizeof(KILN_IMPL_C_TYPE##type) == 1 ? 2 : 4)

/* Packets that a thread takes. One suits memory best. Two share the work of finding the thread's place, which wins
 * where a packet moves little: when it has only a few mask bytes, which may leave it out, or reads one vector and
 * writes less. */
KILN_IMPL_FN int kiln_impl_depth(kiln_impl_spec spec, int items)
{
    const int read = items * kiln_impl_read_size(spec);
    const int written = items * kiln_impl_item_size(kiln_impl_code(spec.destinations, 0));
    if (kiln_impl_may_stage(spec) || spec.flags & (KILN_IMPL_BORDERED | KILN_IMPL_PLANAR))
        return 1;
    if (spec.flags & KILN_IMPL_MASKED)
        return items <= 4 && (read == 0 || read >= written) ? 2 : 1;
    return read == 0 || (read <= KILN_IMPL_VECTOR && written < read) ? 2 : 1;
}

/* Edge items that a thread takes. With two, one warp covers a usual row's edge. A border's would take too many
 * registers. */
KILN_IMPL_FN int kiln_impl_edge_depth(kiln_impl_spec spec)
{
    return spec.flags & KILN_IMPL_BORDERED ? 1 : 2;
}

/* log2 of the most lanes in a group. A function that only samples does better with two rows in a warp, which read fewer
 * of the source's: a turn by ten degrees takes 16% less. */
KILN_IMPL_FN int kiln_impl_most_lane_bits(kiln_impl_spec spec)
{
    return KILN_IMPL_WARP_BITS - (kiln_impl_is_striped(spec) && spec.flags & KILN_IMPL_SAMPLES);
}

/* Memory has to read a sector that is partly written, and asking for it early is worth up to a quarter of the speed
 * under a random mask. Wide items with sources to read do better without, if their warps are aligned to cache lines. */
KILN_IMPL_FN bool kiln_impl_prefetches(kiln_impl_spec spec, int items)
{
    return items > 4 || kiln_impl_read_size(spec) == 0;
}

/* Packets to which a row's first is aligned. Warps always store whole sectors. Whole cache lines need a longer head,
 * which pays on a long row, and where partly written sectors aren't prefetched. */
KILN_IMPL_FN int kiln_impl_aligned_packets(kiln_impl_spec spec, int items, int64_t packets)
{
    const bool by_lines =
        spec.flags & KILN_IMPL_MASKED && !kiln_impl_prefetches(spec, items) && packets >= KILN_IMPL_MAP_FEW_PACKETS;
    const int bytes = by_lines ? KILN_IMPL_CACHE_LINE : (int)KILN_IMPL_SECTOR;
    return packets >= KILN_IMPL_MAP_LONG_PACKETS ? KILN_IMPL_WARP_SIZE : bytes / KILN_IMPL_VECTOR;
}

#endif
