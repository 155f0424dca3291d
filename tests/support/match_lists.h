/* The references for what follows a search: merging lists of neighbours, and filtering matches. */
#ifndef MATCH_LISTS_H
#define MATCH_LISTS_H

#include "match_cases.h"

typedef struct {
    kiln_mat index, distance;
    int offset;
} neighbours;

/* Scattered lists in order, with many ties and some empty slots. */
neighbours arena_neighbours(int queries, int k, kiln_type type);

/* Writes the merged lists into the mirror, and returns how many. Where a source is out of order, nothing is promised
 * and the mirror takes the device's list. */
int64_t mirror_merge(neighbours a, neighbours b, neighbours dst, bool root);

/* `image` and `reverse` have no channels where the filter doesn't take them. */
typedef struct {
    kiln_mat index, distance, image, reverse;
    kiln_match_rules rules;
    kiln_mat matches, match_distance, count;
} filter_args;

/* Writes what the filter should give into the mirror. */
void mirror_filter(const filter_args *args);

#endif
