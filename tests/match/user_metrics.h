/* Users' metrics of floats that leave it to the compiler which products to fuse. */
#ifndef USER_METRICS_H
#define USER_METRICS_H

#include <kiln/kiln.h>

typedef struct {
    kiln_type distance_type;
    kiln_status (*pairwise)(kiln_mat a, kiln_mat b, kiln_mat dst, kiln_stream stream);
    kiln_status (*knn)(kiln_mat query, kiln_mat train, kiln_mat index, kiln_mat distance, kiln_workspace workspace,
                       kiln_stream stream);
    size_t (*workspace_size)(kiln_mat query, kiln_mat train, int k);
} own_metric;

enum { OWN_METRICS = 3 };
KILN_IMPL_EXTERN const own_metric own_metrics[OWN_METRICS];

#endif
