#include "kernels.h"

KERNELS(KILN_EXPORT)
