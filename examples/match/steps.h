/* The steps that main.c and shards.c share. Those that call kiln exit if it fails. */
#ifndef STEPS_H
#define STEPS_H

#include "vecs.h"

enum { EXIT_USAGE = 2, EXIT_NO_GPU = 77, GO_ON = -1 };

typedef enum { BY_LENGTH, HAMMING, L2 } metric;

typedef struct {
    char **paths; /* the first is null for the built-in descriptors */
    metric by;
    double ratio;
    bool as_half; /* floats are rounded to halves on their way to the device */
    descriptors query, train;
} task;

/* Each query's two nearest rows, on the device. */
typedef struct {
    kiln_mat index, distance;
} neighbours;

typedef kiln_status search_fn(kiln_mat, kiln_mat, kiln_mat, kiln_mat, kiln_workspace, kiln_stream);
typedef size_t search_size_fn(kiln_mat, kiln_mat, int);

/* These return GO_ON, or else an exit status, having said why. */
int parse_arguments(int argc, char **argv, task *t);
int choose_device(int number); /* counted round the GPUs that are there */

/* Reads the queries and a shard of the train rows, and settles the metric. Call free_task() whatever the outcome. */
bool load_task(task *t, shard part);
void free_task(task *t);

void check(kiln_status status);
kiln_mat on_device(int64_t rows, int64_t cols, kiln_type type);
kiln_mat on_host(kiln_mat device); /* the caller frees the copy's data */

neighbours make_neighbours(int64_t queries);
void free_neighbours(neighbours *n);
neighbours search(const task *t, search_fn *knn, search_size_fn *workspace_size);

/* Prints the matches that pass the ratio test. False if they couldn't be written. */
bool report(const task *t, neighbours found, int64_t train_rows);

#endif
