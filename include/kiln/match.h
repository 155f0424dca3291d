/* Distances between descriptors, nearest neighbours, and matches.
 *
 *     KILN_DEFINE(knn_hamming, uchar)
 *     ...
 *     kiln_status status = kiln_knn_hamming_uchar(query, train, index, distance, workspace, stream);
 */
#ifndef KILN_IMPL_MATCH_H
#define KILN_IMPL_MATCH_H

#include "ops/match.h"

#endif
