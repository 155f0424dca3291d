/* The parameter of match_filter. */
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

#endif
