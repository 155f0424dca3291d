/* Builds reductions in the arena, and checks them against a reference. */
#ifndef REDUCE_CASES_H
#define REDUCE_CASES_H

#include "arena.h"
#include "reduce_ops.h"

/* Fails the test if the program has no such stamp. */
const reduce_op *find_reduction(const char *name, kiln_type type, kiln_type to);

/* Gives a view values of a modest size, which may be far from zero. Few are extreme, but several are equal. */
void mirror_draw_modest(kiln_mat view);

/* Starts a case. Its views are scattered, or dense and aligned. Integers have any bits, unless `modest`. */
reduce_args arena_reduction(const reduce_op *op, int64_t rows, int64_t cols, int channels, bool scattered, bool modest);

/* Adds results to a case whose sources are in place, and a mask if it lacks one. */
void arena_results(const reduce_op *op, reduce_args *args, bool scattered);

/* Writes what the operation should give into the mirror. Where rounding leaves a choice, the mirror takes the device's
 * value if that is close enough. */
void mirror_reduce(const reduce_op *op, const reduce_args *args);

/* The same after arena_download(). */
void mirror_reduce_downloaded(const reduce_op *op, const reduce_args *args);

/* Uploads, runs the operation in a workspace of the size that it asks for, and verifies it against the reference. */
void expect_reduction(const reduce_op *op, reduce_args *args);

/* The same for a new case of this shape. */
void expect_shape_of(const reduce_op *op, int64_t rows, int64_t cols, int channels, bool scattered);

/* The same for sources that are in place, and a destination of this type. Returns all the arguments. */
reduce_args run_with(const char *name, kiln_type to, reduce_args args);

/* A dense row, cut into this many. */
kiln_mat in_rows(kiln_mat row, int64_t rows);

/* One to five as `turn` goes on, or 1 where the operation takes fewer. */
int channels_in_turn(const reduce_op *op, int turn);

/* Fails unless the elements of a view of the mirror are these, in order. */
void assert_elements(kiln_mat view, const double *values, size_t count);

#endif
