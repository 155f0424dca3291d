/* The reduction engine's tuning. Figures are from an H100. */
#ifndef KILN_IMPL_ENGINE_REDUCE_TUNING_H
#define KILN_IMPL_ENGINE_REDUCE_TUNING_H

#include "spec.h"

enum {
    KILN_IMPL_REDUCE_BITS = 9,
    KILN_IMPL_REDUCE_THREADS = 1 << KILN_IMPL_REDUCE_BITS,
    KILN_IMPL_REDUCE_BLOCKS = 2,         /* on a multiprocessor, which leaves a thread 64 registers */
    KILN_IMPL_REDUCE_SMALL_BLOCK = 128,  /* threads, for small teams; such blocks spread more evenly over the card */
    KILN_IMPL_REDUCE_MAX_DEPTH = 4,      /* the most that kiln_impl_group_depth() gives */
    KILN_IMPL_REDUCE_BYTES_AHEAD = 64,   /* that a thread prefetches while the kernel ahead of it ends */
    KILN_IMPL_REDUCE_PARTIALS = 1 << 13, /* in a workspace: several waves of blocks on a large card */
    KILN_IMPL_REDUCE_LONG_WALK = 1024,   /* iterations of one thread's work, below which merging is much of an image */
    KILN_IMPL_HISTOGRAM_SHARE = 64 * KILN_IMPL_REDUCE_THREADS, /* bytes that pay for a block's bins */

    KILN_IMPL_FIND_THREADS = 256,
    KILN_IMPL_FIND_BLOCKS = 2048, /* at most, since each adds up the counts of all before it */
    KILN_IMPL_FIND_DEPTH = 4,     /* vectors that a thread has in flight */

    KILN_IMPL_COLUMN_PARTIALS = 1 << 16, /* in a workspace; each column has its own */
    KILN_IMPL_COLUMN_STRIP = 16,         /* threads across a usual strip, which then reads two cache lines of a row */
    KILN_IMPL_COLUMN_DEPTH = 4,          /* packets that a thread has in flight: 64 bytes, which keeps memory busy */
    KILN_IMPL_COLUMN_FINISH_DEPTH = 9,   /* partials that a thread loads together: all those of 16 joined rows */
    KILN_IMPL_JOIN_ROW_BYTES = 1024,     /* dense rows up to this are joined; N x 3 floats take 26 us, not 31 */
    KILN_IMPL_JOIN_MIN_ROWS = 64,        /* that must be left after joining, to pay for the finishing launch */

    /* The kernel for short lines. The row sums of N x 3 floats take 24 us, not 52; the sum of 16 frames 22, not 56. */
    KILN_IMPL_LINE_THREADS = 256,
    KILN_IMPL_LINE_BLOCKS = 4,       /* on a multiprocessor, which leaves a thread 64 registers */
    KILN_IMPL_MAX_LINES = 8,         /* that a thread takes */
    KILN_IMPL_SHORT_LINE = 32,       /* elements */
    KILN_IMPL_SHORT_COLUMN = 256,    /* elements that still suit one thread, given many columns */
    KILN_IMPL_MANY_COLUMNS = 1 << 18 /* enough threads to fill a card */
};

/* Packet groups that a thread loads together: about 64 bytes, which keeps memory busy, where the registers allow. */
KILN_IMPL_FN int kiln_impl_group_depth(kiln_impl_reduction what, int period)
{
    const int packets = kiln_impl_group_packets(what, period);
    const int bytes = packets * kiln_impl_packet_items(what.spec) * kiln_impl_read_size(what.spec);
    const bool crowded = what.spec.flags & (KILN_IMPL_MASKED | KILN_IMPL_PLACED) ||
                         period * what.values * what.words > (what.spec.flags & KILN_IMPL_BATCHED ? 20 : 40);
    return bytes <= 16 && !crowded ? 4 : bytes <= 16 || (bytes <= 32 && !crowded) ? 2 : 1;
}

/* Consecutive items of a row's edge that a thread loads together. They make whole periods. */
KILN_IMPL_FN int kiln_impl_edge_items(kiln_impl_reduction what, int period)
{
    return period > 1                                                                                       ? period
           : kiln_impl_read_size(what.spec) <= KILN_IMPL_VECTOR && !kiln_impl_has_pixels(what.spec.sources) ? 4
                                                                                                            : 1;
}

/* Short lines that a thread takes. */
KILN_IMPL_FN int kiln_impl_lines_each(kiln_impl_reduction what)
{
    const int size = kiln_impl_element_size(what.spec.sources);
    return size == 8 ? 2 : size == 4 ? 4 : KILN_IMPL_MAX_LINES;
}

/* Log2 of the lanes that share a short row, each with four elements or more. A warp's load then spans few cache lines:
 * the row sums of N x 21 floats take 21 us, not 47. */
KILN_IMPL_FN uint32_t kiln_impl_row_lane_bits(int64_t cols)
{
    return cols >= 16 ? 2 : cols >= 8 ? 1 : 0;
}

/* Iterations that a thread needs to pay for its merge. A short row's merge is the cheapest, and any other is repeated
 * for each channel. */
KILN_IMPL_FN int kiln_impl_min_iterations(bool short_row, int channels)
{
    return short_row ? 4 : channels > 1 ? 16 : 8;
}

#endif
