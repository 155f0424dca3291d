#include "motion.h"

MOTION_KERNELS(KILN_EXPORT_REDUCE)
KILN_EXPORT(set, uchar)
