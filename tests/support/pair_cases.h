/* Builds calls of match_pairs in the arena, and checks them against a search of every pair of rows. */
#ifndef PAIR_CASES_H
#define PAIR_CASES_H

#include "match_cases.h"
#include "pair_ops.h"

typedef struct {
    int sets, rows, length, pairs;
    row_pattern pattern;
    bool scattered;
} pair_shape;

/* Starts a case with random pairs, counts, rules and guide. Its lists hold up to 1,000 matches. */
pair_args arena_pairs(const pair_op *op, pair_shape shape);

/* Gives a case other pairs and counts. A few of the pairs name no set, and a few of the counts are out of range. */
void mirror_draw_pairs(const pair_args *args);

/* Writes what the operation should give into the mirror, and returns the matches in all. */
int64_t mirror_pairs(const pair_op *op, const pair_args *args);

/* Uploads, runs the operation in a workspace of the size that it asks for, verifies it, and returns the matches. */
int64_t expect_pairs(const pair_op *op, pair_args *args);

#endif
