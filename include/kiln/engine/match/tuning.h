/* The matcher's tuning. Figures are from an H100. */
#ifndef KILN_IMPL_ENGINE_MATCH_TUNING_H
#define KILN_IMPL_ENGINE_MATCH_TUNING_H

#include "../../backend/launch.h"
#include "../../core/integer.h"

enum {
    KILN_IMPL_SLICE_ROWS = 1 << 22,    /* train rows in one launch, so that the workspace stops growing with them */
    KILN_IMPL_BATCH_QUERIES = 1 << 20, /* and queries */
    KILN_IMPL_MIN_CELL_ROWS = 16,      /* the largest group of any scan */
    KILN_IMPL_USUAL_CELLS = 64, /* for each query; over 100,000 train rows may need more, and so smaller batches */
    KILN_IMPL_MIN_CELL_BYTES = 32 << 20,  /* lets a few queries spread over the whole card */
    KILN_IMPL_MAX_POOL_BYTES = 224 << 20, /* keeps the whole workspace under 256 MB */
    KILN_IMPL_MAX_WAVES = 32,             /* past which one more saves at most a thirty-second */
    KILN_IMPL_SCAN_WAVES = 4,          /* the ordinary scan's blocks differ in speed, which this many waves even out */
    KILN_IMPL_SCAN_SETUP_ROWS = 4,     /* what it costs to start one of those blocks, in train rows */
    KILN_IMPL_TENSOR_SETUP_ROWS = 128, /* the same for a tensor scan's, which loads its queries first */
    KILN_IMPL_TENSOR_MIN_BYTES = 8,    /* in a row; shorter ones would be mostly padding */
    KILN_IMPL_TENSOR_MIN_FLOATS = 32,  /* in fewer dimensions, half precision can't tell near neighbours apart */
    KILN_IMPL_RESIDENT_FLOATS = 256,   /* in the widest of KILN_IMPL_HALF_SCANS */
    KILN_IMPL_STREAMED_FLOATS = 8192,  /* in a row, at most; the bounds loosen with the length */
    KILN_IMPL_STREAMED_TILES = 8,      /* of 16 queries; their sums take half of a lane's registers */
    KILN_IMPL_STREAMED_WARPS = 8,
    KILN_IMPL_STREAMED_THREADS = KILN_IMPL_STREAMED_WARPS * KILN_IMPL_WARP_SIZE,
    /* Bytes of a row between a prefetch and its loads, and in one prefetch. With 512 of the second, a search of halves
     * takes a sixth longer: too much is then on its way through L2. */
    KILN_IMPL_STREAMED_AHEAD = 128,
    KILN_IMPL_STREAMED_BURST = 256,
    KILN_IMPL_PREFETCHING_TILES = 16 * KILN_IMPL_STREAMED_TILES, /* of queries, for each block that prefetches */
    KILN_IMPL_LANE_LOADS = 4,                                    /* keys that a lane has in flight */
    KILN_IMPL_WARP_LOADS = KILN_IMPL_LANE_LOADS * KILN_IMPL_WARP_SIZE,
    KILN_IMPL_FINISH_WARPS = 4, /* each has a query, so small blocks end soon after their slowest */
    KILN_IMPL_FINISH_THREADS = KILN_IMPL_FINISH_WARPS * KILN_IMPL_WARP_SIZE,
    KILN_IMPL_RETRY_BLOCKS = 8,    /* of the finish, on a multiprocessor: one wave, since a retry seldom has a query */
    KILN_IMPL_MERGE_THREADS = 128, /* each has a query, so small blocks spread over the card */
    KILN_IMPL_MATCH_FILTER_THREADS = 512, /* and at most as many blocks, so that a thread can load each block's count */
    KILN_IMPL_MATCH_FILTER_ALONE = 1024   /* queries that one block filters sooner than two launches would */
};

/* At 10,000 x 10,000 the dense search takes 1.5 to 1.8 times as long as a scan for k = 100, and 0.7 to 0.8 for 256. */
enum {
    KILN_IMPL_TEAM_WARPS = 8, /* whose chunks leave room for a list in 64 KB */
    KILN_IMPL_TEAM_THREADS = KILN_IMPL_TEAM_WARPS * KILN_IMPL_WARP_SIZE,
    KILN_IMPL_TEAM_MOST_K = 1024,
    KILN_IMPL_TEAM_QUERIES = 3, /* on a multiprocessor: one wave of blocks */
    KILN_IMPL_THREAD_LOADS = 8, /* keys that a team's thread has in flight */
    KILN_IMPL_TEAM_LOADS = KILN_IMPL_THREAD_LOADS * KILN_IMPL_TEAM_THREADS,
    KILN_IMPL_DENSE_LEAST_K = 128,
    KILN_IMPL_DENSE_SHARE = 64,       /* train rows for each neighbour, up to which all pairs cost less than k groups */
    KILN_IMPL_PAIR_WAVES = 8,         /* of a retry's blocks among many searches, one of which may have all the work */
    KILN_IMPL_WARP_QUERIES = 8,       /* that share a warp of their finish, and so the loads that find their sets */
    KILN_IMPL_NARROW_GUIDE = 8,       /* allows under one row in this many; a scan would then spare few of them */
    KILN_IMPL_NARROW_FOR_TENSOR = 40, /* the same for the scan that asks the guide, which wins from 2 to 4% on */
    KILN_IMPL_GUIDE_SAMPLES = 256,    /* which tell an eighth to about a sixth */
    KILN_IMPL_GUIDE_CALLS = 8,        /* that a lane has in flight */
    KILN_IMPL_DIRECT_THREADS = 256,
    KILN_IMPL_DIRECT_PAIRS = 1024, /* that a thread of the direct search measures, at most */
    KILN_IMPL_DIRECT_QUERIES = 32  /* that it needs for each of those pairs, to end before a scan and a finish would */
};

/* The finish waits on memory, so it wants as many blocks as it can have without spilling registers. */
#define KILN_IMPL_FINISH_BLOCKS(name, variant) \
    ((sizeof(name##_sum) > 4 && !name##_packed) || (variant)&KILN_IMPL_GUIDED ? 4 : name##_packed || (variant) ? 5 : 6)

/* clang-format off */
/* The tensor scans: X(name, operand, width, tiles, group, steps, vectors, warps, blocks), as in kiln_impl_tensor_shape.
 * A warp's queries take up to 128 registers of each lane, and the rest of the shape fits what they leave. Large blocks
 * share the work of staging. Cheaper products need larger groups, since keeping a key costs the same for all; smaller
 * groups leave the finish less to measure. Y(name) is the streamed scan. */
#define KILN_IMPL_NO_SCANS(X, Y, name)
#define KILN_IMPL_BIT_SCANS(X, Y, name)               \
    X(name, KILN_IMPL_BITS, 32, 4, 16, 1, 2, 8, 2) \
    X(name, KILN_IMPL_BITS, 64, 4, 16, 1, 4, 12, 1)
#define KILN_IMPL_BYTE_SCANS(X, Y, name)                \
    X(name, KILN_IMPL_BYTES, 64, 4, 8, 1, 4, 12, 1)  \
    X(name, KILN_IMPL_BYTES, 128, 4, 8, 1, 4, 12, 1) \
    X(name, KILN_IMPL_BYTES, 256, 4, 8, 1, 4, 8, 1)
#define KILN_IMPL_HALF_SCANS(X, Y, name)                \
    X(name, KILN_IMPL_HALVES, 128, 4, 4, 2, 4, 8, 1) \
    X(name, KILN_IMPL_HALVES, 256, 4, 4, 2, 4, 8, 1) \
    X(name, KILN_IMPL_HALVES, 512, 2, 4, 2, 4, 8, 1) \
    Y(name)
#define KILN_IMPL_STREAMED_SCAN(X, Y, name) Y(name)
/* clang-format on */

/* Cells for each query, such that the finish seldom has to measure the rest of one: about k^2 / 2C of them hold two of
 * the k nearest groups, and each has 1 / C of the rows. With exact bounds, two groups settle the two nearest. */
KILN_IMPL_FN int64_t kiln_impl_wanted_cells(int64_t k, bool exact_knn)
{
    return exact_knn && k <= 2 ? 1 : kiln_impl_min(kiln_impl_max(16 * k, 128), 8192);
}

/* The same after the streamed scan, whose long rows cost more to measure. Correlated rows leave four times k groups in
 * reach, and with half these cells take a quarter longer for k = 10. A few queries also wait for their slowest warp, so
 * their cells are small. */
KILN_IMPL_FN int64_t kiln_impl_streamed_cells(int64_t k, int64_t queries)
{
    return kiln_impl_max(kiln_impl_wanted_cells(k > 2 ? 7 * k : k, false), kiln_impl_min((1 << 20) / queries, 8192));
}

/* Spans seldom divide into cells evenly. */
KILN_IMPL_FN int64_t kiln_impl_with_slack(int64_t cells)
{
    return cells + cells / 16;
}

/* Whether a team finishes sooner than a warp, with this many queries for a multiprocessor. For 100 x 1M and k = 100 it
 * takes a quarter of the time. Past one wave it wins only on long lists, and past a few only on single rows. */
KILN_IMPL_FN bool kiln_impl_suits_team(int64_t k, int64_t group, int64_t cells, int64_t queries)
{
    if (k > KILN_IMPL_TEAM_MOST_K)
        return false;
    if (queries <= KILN_IMPL_TEAM_QUERIES)
        return k > 10 || (k > 4 && cells > 256) || cells >= 4096;
    return k > KILN_IMPL_WARP_SIZE && cells >= 1500 && (group == 1 || queries <= 8);
}

/* Groups that a warp measures first. Exact bounds need k, and a filter's often a few more, which come cheaper now than
 * in another round. */
KILN_IMPL_FN uint32_t kiln_impl_first_groups(uint32_t k, uint32_t group, bool filtered)
{
    return !filtered ? k : group > 1 ? k + 1 : k + 2 + k / 2;
}

/* Groups in a team's first round. After a half-precision scan of random rows, a fifth more than k are within its slack.
 * Half of the threads cost no more time than a few. */
KILN_IMPL_FN uint32_t kiln_impl_first_round(uint32_t k, uint32_t group, bool filtered)
{
    return (uint32_t)kiln_impl_max(filtered ? k + k / 3 : k, KILN_IMPL_TEAM_THREADS / 2 / group);
}

/* Groups that a query may measure after a half-precision scan, before it counts the rows that are still in reach. */
KILN_IMPL_FN int64_t kiln_impl_usual_groups(uint32_t k, bool radius, uint32_t within)
{
    return 2 * (k + (radius ? (int64_t)within + 24 : 0)) + 12;
}

/* How many of those rows it then measures, sooner than go to the exact scan. That is about ten times as fast for each
 * row, and spreads a few queries over the whole card. */
KILN_IMPL_FN int64_t kiln_impl_patience(int64_t trains)
{
    return kiln_impl_min(trains / 12, 8192);
}

#endif
