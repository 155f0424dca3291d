/* What every table of operations needs. The tables drive the stamps, the tests, the benchmark and kiln-gen.
 *
 * A header in this folder has a row for each of its operations, and a list of their names:
 *
 *     #define KILN_IMPL_OP_add(X) X(ONE_OR_TWO, BINARY, FORMULA, add, WORKING)
 *
 *     ONE_OR_TWO  its types:     KILN_IMPL_SET_ONE_OR_TWO in stamp/type_sets.h
 *     BINARY      its signature: KILN_IMPL_FORM_BINARY in stamp/forms.h
 *     FORMULA     its binder:    KILN_IMPL_BIND_FORMULA in an engine's folder
 *     add         its function:  kiln_impl_op_add, beside the row; or `none`
 *     WORKING     its option:    KILN_IMPL_WORKING, whose meaning is the binder's; or NONE */
#ifndef KILN_IMPL_OPS_TABLE_H
#define KILN_IMPL_OPS_TABLE_H

#include "../core/pixel.h"
#include "../core/saturate.h"
#include "../core/version.h"
#include "../stamp/dispatch.h"

#endif
