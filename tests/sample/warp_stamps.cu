#include "sample_stamps.h"

WARP_STAMPS(KILN_EXPORT, KILN_EXPORT_BATCHED)
