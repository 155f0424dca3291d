/* Exports the tested stamps of the list OPS from the type STAMP_TYPE, with STAMP_LIST as UNFRAMED, FRAMED or PAIRED.
 * The build compiles this for each of those and each backend. */
#include "stamp_list.h"

/* CUDA's sine may have a stack frame for huge angles, so these are built apart, where that is no error. */
#define FRAME_IN_polar_to_cart KILN_IMPL_FOUND()
#define FRAME_IN_polar_to_cart_complex KILN_IMPL_FOUND()
#define FRAME_IN_polar_to_cart_degrees KILN_IMPL_FOUND()
#define FRAME_IN_polar_to_cart_degrees_complex KILN_IMPL_FOUND()
#define FRAMED(X, op, type) KILN_IMPL_IF(FRAME_IN_##op, ALONE, KILN_IMPL_NOTHING)(X, op, type)
#define UNFRAMED(X, op, type) KILN_IMPL_IF(FRAME_IN_##op, KILN_IMPL_NOTHING, ALONE)(X, op, type)

#define EXPORT_FROM(list, op, type) list(KILN_EXPORT, op, type)
#define EXPORT(op) EXPORT_FROM(STAMP_LIST, op, STAMP_TYPE)
OPS(EXPORT)
