#define KILN_IMPL_SLICE ((int64_t)2048)
#include "user_maps.h"

USER_MAPS(KILN_EXPORT_MAP)
