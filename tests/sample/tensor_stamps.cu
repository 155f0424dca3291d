#include "sample_stamps.h"

TENSOR_STAMPS(KILN_EXPORT)
