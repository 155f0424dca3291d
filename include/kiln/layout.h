/* Transposes, quarter turns, flips, channel moves and borders.
 *
 *     KILN_DEFINE(transpose, float)
 *     ...
 *     kiln_status status = kiln_transpose_float(src, dst, stream);
 */
#ifndef KILN_IMPL_LAYOUT_H
#define KILN_IMPL_LAYOUT_H

#include "ops/layout.h"

#endif
