/* The match example for a train set beyond one GPU: mpirun -n 4 match-mpi QUERY TRAIN. Each rank reads and searches
 * its own shard, and rank 0 merges the results. L2 is searched and merged as its square, since a root can make
 * different distances equal, and the last merge takes the root. With --half, a GPU holds twice the rows. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include <kiln/memory.h>

#include "kernels.h"
#include "steps.h"

KILN_DISPATCH(knn_l2sqr, uchar, float, half)

/* Both columns of a list travel as one message, through the host, so MPI needn't know about CUDA. */
static void send_list(kiln_mat list, MPI_Datatype type)
{
    const kiln_mat copy = on_host(list);
    MPI_Send(copy.data, (int)(2 * list.rows), type, 0, 0, MPI_COMM_WORLD);
    free(copy.data);
}

static void receive_list(kiln_mat list, MPI_Datatype type, int rank)
{
    const kiln_mat copy = kiln_mat_wrap(malloc((size_t)list.rows * list.step + 1), list.rows, 2, 1, list.type, 0);
    MPI_Recv(copy.data, (int)(2 * list.rows), type, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    check(kiln_upload(copy, list, NULL));
    check(kiln_synchronize(NULL));
    free(copy.data);
}

/* `next` holds rank 0's own neighbours, and then each other rank's in turn. `rows` has the size of each shard. */
static bool merge_and_report(const task *t, neighbours next, const int64_t *rows, int ranks)
{
    neighbours all = make_neighbours(next.index.rows);
    int64_t offset = 0;
    for (int rank = 0; rank < ranks; offset += rows[rank++]) {
        const int64_t k = rank == 0 ? 0 : 2; /* of what has been merged so far */
        if (rank > 0) {
            receive_list(next.index, MPI_INT, rank);
            receive_list(next.distance, MPI_FLOAT, rank);
        }
        check((t->by == L2 && rank == ranks - 1 ? kiln_knn_merge_sqrt_float : kiln_knn_merge_float)(
            kiln_mat_roi(all.index, 0, 0, k, all.index.rows), kiln_mat_roi(all.distance, 0, 0, k, all.index.rows),
            next.index, next.distance, 0, (int)offset, all.index, all.distance, NULL));
    }
    const bool written = report(t, all, offset);
    free_neighbours(&all);
    return written;
}

/* The caller frees the array. Null if an index or a message's length wouldn't fit an int. */
static int64_t *gather_rows(const task *t, shard part)
{
    int64_t *rows = calloc((size_t)part.of, sizeof *rows), total = 0;
    if (!rows)
        exit(EXIT_FAILURE);
    MPI_Allgather(&t->train.rows.rows, 1, MPI_INT64_T, rows, 1, MPI_INT64_T, MPI_COMM_WORLD);
    for (int rank = 0; rank < part.of; rank++)
        total += rows[rank];
    if (total <= INT32_MAX && t->query.rows.rows <= INT32_MAX / 2)
        return rows;
    if (part.number == 0)
        (void)fputs("match: there must be under 2^31 train rows, and under 2^30 queries\n", stderr);
    free(rows);
    return NULL;
}

static bool match(const task *t, shard part)
{
    int64_t *rows = gather_rows(t, part);
    if (!rows)
        return false;
    neighbours found = t->by == HAMMING ? search(t, kiln_knn_hamming_uchar, kiln_knn_hamming_uchar_workspace_size)
                                        : search(t, kiln_knn_l2sqr, kiln_knn_l2sqr_workspace_size);
    if (part.number > 0) {
        send_list(found.index, MPI_INT);
        send_list(found.distance, MPI_FLOAT);
    }
    const bool written = part.number > 0 || merge_and_report(t, found, rows, part.of);
    free_neighbours(&found);
    free(rows);
    return written;
}

/* The ranks on one machine share out its GPUs. */
static int rank_on_machine(void)
{
    MPI_Comm machine;
    int rank = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank);
    MPI_Comm_free(&machine);
    return rank;
}

int main(int argc, char **argv)
{
    task t;
    shard part;
    int status = parse_arguments(argc, argv, &t);
    if (status != GO_ON)
        return status;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &part.number);
    MPI_Comm_size(MPI_COMM_WORLD, &part.of);
    status = choose_device(rank_on_machine());
    if (status == GO_ON && !load_task(&t, part))
        status = EXIT_FAILURE;
    MPI_Allreduce(MPI_IN_PLACE, &status, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD); /* all go on, or none does */
    if (status == GO_ON)
        status = match(&t, part) ? EXIT_SUCCESS : EXIT_FAILURE;
    free_task(&t);
    MPI_Finalize();
    return status;
}
