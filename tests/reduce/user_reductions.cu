#define KILN_IMPL_SLICE ((int64_t)32768)
#include "user_reductions.h"

USER_REDUCTIONS(KILN_EXPORT_REDUCE)
KILN_EXPORT_MAP(mark_above, above_level, earlier, (uchar), uchar)
SLICED_REDUCTIONS(KILN_EXPORT)
