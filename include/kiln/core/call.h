/* Launchers' signatures. A form F gives F_PARAMS, the parameter list; F_ARGS, the same as arguments; and F_CALL, which
 * gathers them in a kiln_impl_call. A form with a workspace defines F_SIZED as `~, S`, where S_SIZE_PARAMS, S_SIZE_ARGS
 * and S_SIZE_CALL do the same for its _workspace_size. One whose second view has the stamp's type defines F_KEYED. */
#ifndef KILN_IMPL_CORE_CALL_H
#define KILN_IMPL_CORE_CALL_H

#include "status.h"
#include "view.h"

enum { KILN_IMPL_OPERANDS = 4 };

/* A launcher's arguments, in the one shape that engines take. What a form lacks is null. */
typedef struct {
    const kiln_mat *src[KILN_IMPL_OPERANDS];
    const kiln_scalar *scalar;
    const kiln_mat *dst[KILN_IMPL_OPERANDS];
    const kiln_mat *mask;
    kiln_stream stream;
    struct {
        const kiln_workspace *workspace;
        const void *options; /* a parameter that is neither a view nor a kiln_scalar */
        int integers[2];
    } extras;
} kiln_impl_call;

/* clang-format off */
#define KILN_IMPL_NO_EXTRAS {NULL, NULL, {0, 0}}

#define KILN_IMPL_UNARY_PARAMS (kiln_mat src, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_UNARY_ARGS (src, dst, stream)
#define KILN_IMPL_UNARY_CALL {{&src}, NULL, {&dst}, NULL, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_UNARY_MASKED_PARAMS (kiln_mat src, kiln_mat dst, kiln_mat mask, kiln_stream stream)
#define KILN_IMPL_UNARY_MASKED_ARGS (src, dst, mask, stream)
#define KILN_IMPL_UNARY_MASKED_CALL {{&src}, NULL, {&dst}, &mask, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_FILL_PARAMS (kiln_scalar scalar, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_FILL_ARGS (scalar, dst, stream)
#define KILN_IMPL_FILL_CALL {{NULL}, &scalar, {&dst}, NULL, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_FILL_MASKED_PARAMS (kiln_scalar scalar, kiln_mat dst, kiln_mat mask, kiln_stream stream)
#define KILN_IMPL_FILL_MASKED_ARGS (scalar, dst, mask, stream)
#define KILN_IMPL_FILL_MASKED_CALL {{NULL}, &scalar, {&dst}, &mask, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_BINARY_PARAMS (kiln_mat a, kiln_mat b, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_BINARY_ARGS (a, b, dst, stream)
#define KILN_IMPL_BINARY_CALL {{&a, &b}, NULL, {&dst}, NULL, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_BINARY_MASKED_PARAMS (kiln_mat a, kiln_mat b, kiln_mat dst, kiln_mat mask, kiln_stream stream)
#define KILN_IMPL_BINARY_MASKED_ARGS (a, b, dst, mask, stream)
#define KILN_IMPL_BINARY_MASKED_CALL {{&a, &b}, NULL, {&dst}, &mask, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_SCALAR_PARAMS (kiln_mat a, kiln_scalar scalar, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_SCALAR_ARGS (a, scalar, dst, stream)
#define KILN_IMPL_SCALAR_CALL {{&a}, &scalar, {&dst}, NULL, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_SCALAR_MASKED_PARAMS (kiln_mat a, kiln_scalar scalar, kiln_mat dst, kiln_mat mask, kiln_stream stream)
#define KILN_IMPL_SCALAR_MASKED_ARGS (a, scalar, dst, mask, stream)
#define KILN_IMPL_SCALAR_MASKED_CALL {{&a}, &scalar, {&dst}, &mask, stream, KILN_IMPL_NO_EXTRAS}
/* clang-format on */

/* The view whose type picks among an operation's launchers, and its name in a status. */
KILN_IMPL_HOST const kiln_mat *kiln_impl_key(const kiln_impl_call *call, int source)
{
    return call->src[source] ? call->src[source] : call->dst[0];
}

KILN_IMPL_HOST int kiln_impl_key_argument(const kiln_impl_call *call, int source)
{
    return call->src[source] ? KILN_ARG_SRC + source : (int)KILN_ARG_DST;
}

#endif
