/* Slices are small here, so that a batch takes several launches. */
#define KILN_IMPL_SLICE ((int64_t)4)

#include "filter_stamps.h"

RANK_STAMPS(KILN_EXPORT_BATCHED, KILN_EXPORT_BATCHED)
