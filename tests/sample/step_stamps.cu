#include "sample_stamps.h"

STEP_STAMPS(KILN_EXPORT)
