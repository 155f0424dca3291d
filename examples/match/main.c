/* Matches two sets of descriptors, and prints the matches that pass the ratio test. */
#include <stdlib.h>

#include "kernels.h"
#include "steps.h"

KILN_DISPATCH(knn_l2, uchar, float, half)

static bool match(const task *t)
{
    neighbours found = t->by == HAMMING ? search(t, kiln_knn_hamming_uchar, kiln_knn_hamming_uchar_workspace_size)
                                        : search(t, kiln_knn_l2, kiln_knn_l2_workspace_size);
    const bool written = report(t, found, t->train.rows.rows);
    free_neighbours(&found);
    return written;
}

int main(int argc, char **argv)
{
    task t;
    int status = parse_arguments(argc, argv, &t);
    if (status == GO_ON)
        status = choose_device(0);
    if (status != GO_ON)
        return status;
    status = load_task(&t, (shard){0, 1}) && match(&t) ? EXIT_SUCCESS : EXIT_FAILURE;
    free_task(&t);
    return status;
}
