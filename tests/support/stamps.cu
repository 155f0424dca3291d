/* Exports every operation for the type STAMP_TYPE. The build compiles this once for each type and backend. */
#include <kiln/kiln.h>

#define EXPORT_EXPANDED(op, type) KILN_EXPORT(op, type)
#define EXPORT(op) EXPORT_EXPANDED(op, STAMP_TYPE)
KILN_IMPL_EACH_OP(EXPORT)
