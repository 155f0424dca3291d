/* Builds searches in the arena, and checks them against a search by sorting. */
#ifndef MATCH_CASES_H
#define MATCH_CASES_H

#include "arena.h"
#include "match_ops.h"

typedef enum {
    WILD,     /* any bits, with NaN and the types' limits */
    SPREAD,   /* evenly over a modest range */
    TIES,     /* a few different rows */
    EXTREMES, /* rows of one limit of the type, with a little of the other */
    TRACK,    /* each row is near the one before it */
    CLUSTER,  /* far from the origin, and very near each other */
    VAST,     /* some rows are beyond half precision, and some hold NaN or infinity */
    MINUTE,   /* subnormal in half precision */
    PATTERNS
} row_pattern;

enum { MOST_IMAGES = 6 };

typedef struct {
    int queries, trains, length, k;
    row_pattern pattern;
    bool scattered; /* random offsets and steps */
} match_shape;

/* The arguments point into this, so it stays where it is. */
typedef struct {
    match_args args;
    kiln_mat trains[MOST_IMAGES], masks[MOST_IMAGES];
} match_case;

/* Rows of the shape's length, pattern and layout. */
kiln_mat arena_descriptors(int rows, kiln_type type, const match_shape *shape);

/* Starts a case in the arena. A collection shares out the train rows among a few images, some of them empty. */
void arena_match(match_case *c, const match_op *op, match_shape shape);

/* The same for rows of the given values, and one image. */
void arena_match_values(match_case *c, const match_op *op, int length, int k, const double *queries,
                        size_t query_values, const double *trains, size_t train_values);

/* Writes what the operation should give into the mirror. */
void mirror_match(const match_op *op, const match_args *args);

/* Uploads, runs the operation in a workspace of the size that it asks for, and verifies it against the reference. */
void expect_match(const match_op *op, match_args *args);
void expect_shape(const match_op *op, match_shape shape);

#endif
