/* match_pairs, and the guided searches, behind one signature each. */
#ifndef PAIR_OPS_H
#define PAIR_OPS_H

#include "match_ops.h"

/* The tests' guide allows candidates at random, by all of their numbers. */
typedef struct {
    uint32_t percent;  /* that are allowed; 0 leaves only a row against itself ruled out */
    kiln_mat set_rows; /* a column, against which it checks its candidates; a search has queries and train rows there */
    int32_t *stray;    /* it sets this if it is asked about a row that doesn't exist */
} lottery;

REFERENCE_FN bool wins(kiln_candidate c, uint32_t percent)
{
    uint32_t mixed = 0;
    const int32_t numbers[] = {c.query, c.train, c.pair, c.query_set, c.train_set};
    for (int i = 0; i < 5; i++)
        mixed = ((mixed ^ mixed >> 15) + (uint32_t)numbers[i]) * 0x9E3779B9U;
    return percent ? (mixed >> 12) % 100 < percent : c.query != c.train;
}

typedef struct {
    kiln_batch sets;
    kiln_mat pairs, set_rows;
    kiln_match_rules rules;
    int checks;
    kiln_batch matches, match_distance;
    kiln_mat count;
    lottery guide;
    kiln_workspace workspace;
    kiln_stream stream;
} pair_args;

typedef struct {
    const char *name;
    metric_kind metric;
    kiln_type type;
    bool guided;
    kiln_status (*run)(const pair_args *args);
    size_t (*workspace_size)(kiln_batch sets, kiln_mat pairs);
} pair_op;

/* A guided search gives what a masked one would. `masked` names that, and has no launcher. */
typedef struct {
    match_op masked;
    kiln_status (*run)(const match_args *args, lottery guide);
    size_t (*workspace_size)(kiln_mat query, kiln_mat train, int k);
} guided_op;

enum { PAIR_OPS = 9, GUIDED_OPS = 5 };
KILN_IMPL_EXTERN const pair_op pair_ops[PAIR_OPS];
KILN_IMPL_EXTERN const guided_op guided_ops[GUIDED_OPS];

/* It must be among them. */
static inline const pair_op *find_pair_op(metric_kind metric, kiln_type type, bool guided)
{
    for (const pair_op *op = pair_ops; op < pair_ops + PAIR_OPS; op++)
        if (op->metric == metric && op->type == type && op->guided == guided)
            return op;
    abort();
}

#endif
