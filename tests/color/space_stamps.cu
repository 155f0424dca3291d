#include "color_stamps.h"

SPACE_STAMPS(KILN_EXPORT)
