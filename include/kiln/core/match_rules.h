/* The parameters of match_filter and match_pairs, and the argument of a guide. */
#ifndef KILN_IMPL_CORE_MATCH_RULES_H
#define KILN_IMPL_CORE_MATCH_RULES_H

#include "types.h"

/* What a nearest neighbour must meet to count as a match. INFINITY turns a test off. */
typedef struct {
    double ratio; /* its distance is strictly below this times the second nearest's; similarities go the other way */
    double max_distance; /* and at most this */
    bool squared;        /* the distances given are squares: their roots are tested, and reported */
} kiln_match_rules;

KILN_IMPL_FN kiln_match_rules kiln_match_rules_of(double ratio, double max_distance)
{
    const kiln_match_rules rules = {ratio, max_distance, false};
    return rules;
}

/* What match_pairs asks of the train row of a match. Combine them with |. */
enum {
    KILN_ONE_WAY = 0,
    KILN_CROSS_CHECK = 1,  /* its nearest query is this one */
    KILN_REVERSE_RATIO = 2 /* its two nearest queries pass the ratio test */
};

/* Two rows that a guide may allow to match. */
typedef struct {
    int32_t query;
    int32_t train;
    int32_t pair; /* a row of match_pairs' list, which names these two sets; all three are 0 in other searches */
    int32_t query_set;
    int32_t train_set;
} kiln_candidate;

#endif
