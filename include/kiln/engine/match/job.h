/* What the matcher's kernels share.
 *
 * A search never stores its distances. A scan cuts the train rows into cells, and those into groups of a few
 * neighbouring rows. For each query and cell it keeps only the two groups with the nearest rows, and a distance that
 * no row of each is below. That takes no branch, so it keeps up with the tensor cores.
 *
 * Then a warp finishes each query, or a whole block where they are few (team.h). It takes the kept groups from the
 * nearest on and measures their rows, until the next is beyond the k-th result so far. The groups that a cell dropped
 * are all beyond its second, so the rest of a cell is measured only if that second is within reach. Every result thus
 * comes from the same sum, whichever scan ran, and the number of cells affects only the speed.
 *
 * Two searches have no scan: direct.h for a few short rows, and dense.h for many neighbours. match_pairs runs the same
 * kernels on many searches in one grid, as own_job.h describes. guide.h has the searches that a user's function
 * restricts. */
#ifndef KILN_IMPL_ENGINE_MATCH_JOB_H
#define KILN_IMPL_ENGINE_MATCH_JOB_H

#include "../../core/match_rules.h"
#include "../distance/tile.h"
#include "tuning.h"

/* A stamp's variant is a set of these. */
enum {
    KILN_IMPL_PLAIN = 0,
    KILN_IMPL_PAIR_MASK = 1,
    KILN_IMPL_COLLECTION = 2,
    KILN_IMPL_WITHIN_RADIUS = 4,
    KILN_IMPL_CROSS_CHECKED = 8,
    KILN_IMPL_SET_PAIRS = 16,
    KILN_IMPL_GUIDED = 32,
    KILN_IMPL_CROSS_COLLECTION = KILN_IMPL_CROSS_CHECKED | KILN_IMPL_COLLECTION
};

/* The sort key of a result. The score's bits sort as the distance does; only 32 are used unless it is wide. The
 * tag is twice a train row's number among all images, plus one to mark a cell's second group. */
typedef struct {
    uint64_t score;
    uint32_t tag;
} kiln_impl_key;

/* Twice the rows, and a group more, fit a tag. The places of a candidate buffer of results fit a word likewise. */
enum { KILN_IMPL_MOST_TRAINS = 2000000000, KILN_IMPL_MOST_K = 1 << 29 };

/* How a scan divides the train rows: a block takes a span, whose last cell may be short. */
typedef struct {
    uint32_t spans;
    uint32_t span_rows;
    uint32_t span_cells;
    uint32_t cell_rows;
    uint32_t group; /* rows */
    uint32_t cells; /* for each query */
    uint32_t pitch; /* cells from one query's first to the next's, which a block's own job leaves a constant */
} kiln_impl_cut;

/* The pairs of sets that one launch of match_pairs searches. */
typedef struct {
    kiln_impl_operand pairs; /* from the launch's first on */
    kiln_impl_operand set_rows;
    size_t spacing; /* bytes between the pairs' shares of the workspace */
    uint32_t sets;
    int32_t most_rows; /* that a set has room for */
    bool reversed;     /* each pair's second set has the queries */
} kiln_impl_pair_list;

/* One batch of queries against one slice of a train image. */
typedef struct {
    kiln_impl_pairs pairs;
    kiln_impl_operand mask;
    kiln_impl_cut cut;
    uint32_t base;       /* the slice's first row among all images */
    uint32_t blocks;     /* of gridDim.x, for each search */
    uint32_t threads;    /* in a block */
    uint32_t stage_rows; /* that a tensor scan brings into shared memory at a time */
    uint32_t byte_flip;  /* makes the bytes of a word signed */
    uint32_t steps;      /* in a row, for the streamed scan */
    float slack;         /* of its bounds */
    float floor;
    char *prepared; /* the queries, as it reads them */
    char *cells;
    char *retry_list; /* a count, and then the queries for which a half-precision scan was too coarse */
    bool filtered;    /* the cells come from such a scan, so a query may join the retry list */
    bool retry;       /* only the retry list is searched, and the cells are in its order */
    bool unscanned;   /* there are no cells, and every row is measured */
    bool resume;      /* there are results from earlier slices */
    bool last;        /* no slice will follow */
    uint32_t k;
    uint32_t image;
    uint32_t image_base;         /* its first row among all images */
    char *kept;                  /* the k results of each query, between slices */
    char *buffers;               /* two candidate buffers for each query, if k is over 32: for results and for groups */
    char *image_bases;           /* a word for each image so far */
    kiln_impl_key beyond_radius; /* all that lies within the radius is before this */
    kiln_impl_operand index;
    kiln_impl_operand distance;
    kiln_impl_operand third; /* the images, or the counts */
    kiln_impl_pair_list list;
    uint32_t narrow_samples; /* a guide that allows fewer is narrow */
    kiln_candidate first;    /* the batch's first query, and the launch's first pair */
    char *guide_is_narrow;   /* a word, which says that there will be no cells */
} kiln_impl_match_job;

KILN_IMPL_FN int kiln_impl_key_bytes(bool wide)
{
    return wide ? 16 : 8;
}

/* A NaN or infinite distance gets the score of no key, and -0 that of 0. */
KILN_IMPL_FN uint64_t kiln_impl_score_of(double distance, bool wide)
{
    if (!wide) {
        const uint32_t bits = kiln_impl_bits_of((float)distance), size = bits & INT32_MAX, zero = 1U << 31;
        return size >= 0x7F800000U ? UINT32_MAX : bits & zero ? zero - size : zero + size;
    }
    uint64_t bits;
    memcpy(&bits, &distance, sizeof bits);
    const uint64_t size = bits & INT64_MAX, zero = (uint64_t)1 << 63;
    return size >= (uint64_t)0x7FF << 52 ? UINT64_MAX : bits & zero ? zero - size : zero + size;
}

KILN_IMPL_FN double kiln_impl_distance_of(uint64_t score, bool wide)
{
    if (!wide) {
        const uint32_t narrow = (uint32_t)score, zero = 1U << 31;
        return (double)kiln_impl_float_of(narrow & zero ? narrow - zero : (zero - narrow) | zero);
    }
    const uint64_t zero = (uint64_t)1 << 63, bits = score & zero ? score - zero : (zero - score) | zero;
    double distance;
    memcpy(&distance, &bits, sizeof distance);
    return distance;
}

#if KILN_IMPL_DEVICE_PASS
/* After every real key. */
KILN_IMPL_DEVICE kiln_impl_key kiln_impl_no_key(bool wide)
{
    const kiln_impl_key none = {wide ? UINT64_MAX : UINT32_MAX, UINT32_MAX};
    return none;
}

KILN_IMPL_DEVICE bool kiln_impl_is_key(kiln_impl_key key)
{
    return key.tag != UINT32_MAX;
}

KILN_IMPL_DEVICE bool kiln_impl_before(kiln_impl_key a, kiln_impl_key b, bool wide)
{
    if (wide)
        return a.score < b.score || (a.score == b.score && a.tag < b.tag);
    return (a.score << 32 | a.tag) < (b.score << 32 | b.tag);
}

KILN_IMPL_DEVICE kiln_impl_key kiln_impl_either(bool first, kiln_impl_key a, kiln_impl_key b)
{
    const kiln_impl_key key = {first ? a.score : b.score, first ? a.tag : b.tag};
    return key;
}

KILN_IMPL_DEVICE kiln_impl_key kiln_impl_key_of(uint64_t score, uint32_t row, bool wide)
{
    const kiln_impl_key key = {score, score == kiln_impl_no_key(wide).score ? UINT32_MAX : 2 * row};
    return key;
}

KILN_IMPL_DEVICE kiln_impl_key kiln_impl_unpack_key(const uint32_t *words, bool wide)
{
    const kiln_impl_key key = {words[1] | (wide ? (uint64_t)words[2] << 32 : 0), words[0]};
    return key;
}

KILN_IMPL_DEVICE kiln_impl_key kiln_impl_load_key(const char *keys, size_t i, bool wide)
{
    uint32_t words[4];
    kiln_impl_load(words, keys + i * (size_t)kiln_impl_key_bytes(wide), kiln_impl_key_bytes(wide));
    return kiln_impl_unpack_key(words, wide);
}

KILN_IMPL_DEVICE void kiln_impl_store_key(char *keys, size_t i, kiln_impl_key key, bool wide)
{
    const uint32_t words[4] = {key.tag, (uint32_t)key.score, (uint32_t)(key.score >> 32), 0};
    kiln_impl_store(keys + i * (size_t)kiln_impl_key_bytes(wide), words, kiln_impl_key_bytes(wide));
}

/* Writes a query's i-th neighbour, or that it has none. */
KILN_IMPL_DEVICE void kiln_impl_store_neighbour(const kiln_impl_operand *index, const kiln_impl_operand *distance,
                                                int64_t query, uint32_t i, kiln_impl_key key, bool wide, bool root)
{
    const bool found = kiln_impl_is_key(key);
    const double ranked = kiln_impl_distance_of(key.score, wide),
                 reported = root ? kiln_impl_root(ranked, wide) : ranked;
    kiln_impl_store_int(index, query, i, found ? (int32_t)(key.tag / 2) : -1);
    kiln_impl_store_distance(distance, query, i, found ? reported : (double)KILN_IMPL_INFINITY, wide);
}

/* A cell's two groups, in order, each tagged with its first row. */
typedef struct {
    kiln_impl_key first;
    kiln_impl_key second;
} kiln_impl_cell;

KILN_IMPL_DEVICE kiln_impl_cell kiln_impl_load_cell(const kiln_impl_match_job *job, uint32_t slot, uint32_t number,
                                                    bool wide)
{
    const int bytes = 2 * kiln_impl_key_bytes(wide);
    uint32_t words[8];
    kiln_impl_load_pieces(words, job->cells + (size_t)(slot * job->cut.pitch + number) * (size_t)bytes, bytes,
                          KILN_IMPL_VECTOR);
    const kiln_impl_cell cell = {kiln_impl_unpack_key(words, wide), kiln_impl_unpack_key(words + bytes / 8, wide)};
    return cell;
}

KILN_IMPL_DEVICE void kiln_impl_store_cell(const kiln_impl_match_job *job, uint32_t slot, uint32_t number,
                                           kiln_impl_cell cell, bool wide)
{
    const size_t i = 2 * (size_t)(slot * job->cut.pitch + number);
    cell.second.tag |= 1;
    if (wide) {
        kiln_impl_store_key(job->cells, i, cell.first, true);
        kiln_impl_store_key(job->cells, i + 1, cell.second, true);
        return;
    }
    const uint32_t words[4] = {cell.first.tag, (uint32_t)cell.first.score, cell.second.tag,
                               (uint32_t)cell.second.score};
    kiln_impl_store(job->cells + 8 * i, words, KILN_IMPL_VECTOR);
}

KILN_IMPL_DEVICE uint32_t kiln_impl_active_queries(const kiln_impl_match_job *job)
{
    return job->retry ? kiln_impl_load_word(job->retry_list) : (uint32_t)job->pairs.queries;
}
#endif

#endif
