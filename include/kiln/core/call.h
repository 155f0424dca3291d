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
        const void *options; /* any other parameter, such as a second scalar */
        int integers[2];
        double numbers[3];
    } extras;
} kiln_impl_call;

/* clang-format off */
#define KILN_IMPL_NO_EXTRAS {NULL, NULL, {0, 0}, {0}}
/* clang-format on */

/* The type that picks among an operation's launchers, and the name of its view in a status. */
KILN_IMPL_HOST kiln_type kiln_impl_dispatch_type(const kiln_impl_call *call, int source)
{
    return kiln_impl_read_as((call->src[source] ? call->src[source] : call->dst[0])->type);
}

KILN_IMPL_HOST int kiln_impl_dispatch_argument(const kiln_impl_call *call, int source)
{
    return call->src[source] ? KILN_ARG_SRC + source : (int)KILN_ARG_DST;
}

#endif
