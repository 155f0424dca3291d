/* Binds operations to the element-wise engine. */
#ifndef KILN_IMPL_ENGINE_MAP_BIND_H
#define KILN_IMPL_ENGINE_MAP_BIND_H

#include "map_launch.h"

/* What a binder in ops/ ends in. `convert` makes the constants of a form with a scalar. */
#define KILN_IMPL_BIND_MAP(name, body, shape, item, word, convert)                                 \
    KILN_IMPL_MAP_KERNEL(name, body, shape, item, word)                                            \
    KILN_IMPL_HOST kiln_status name##_launch(kiln_impl_kernel *kernel, const kiln_impl_call *call) \
    {                                                                                              \
        return kiln_impl_launch_map(kernel, shape, call, convert);                                 \
    }

/* The shape of each form in core/call.h, from source type s to destination type d. */
#define KILN_IMPL_SHAPE(first, second, d, flags) \
    kiln_impl_shape_of(KILN_IMPL_CODES(first, second, 0, 0), KILN_IMPL_ELEMENTS(d), flags)
#define KILN_IMPL_UNARY_SHAPE(s, d) KILN_IMPL_SHAPE(KILN_IMPL_ELEMENTS(s), 0, d, 0)
#define KILN_IMPL_FILL_SHAPE(s, d) KILN_IMPL_SHAPE(KILN_IMPL_CONSTANT(s), 0, d, 0)
#define KILN_IMPL_BINARY_SHAPE(s, d) KILN_IMPL_SHAPE(KILN_IMPL_ELEMENTS(s), KILN_IMPL_ELEMENTS(s), d, 0)
#define KILN_IMPL_SCALAR_SHAPE(s, d) KILN_IMPL_SHAPE(KILN_IMPL_ELEMENTS(s), KILN_IMPL_CONSTANT(s), d, 0)
#define KILN_IMPL_UNARY_MASKED_SHAPE(s, d) KILN_IMPL_SHAPE(KILN_IMPL_ELEMENTS(s), 0, d, KILN_IMPL_MASKED)
#define KILN_IMPL_FILL_MASKED_SHAPE(s, d) KILN_IMPL_SHAPE(KILN_IMPL_CONSTANT(s), 0, d, KILN_IMPL_MASKED)
#define KILN_IMPL_BINARY_MASKED_SHAPE(s, d) \
    KILN_IMPL_SHAPE(KILN_IMPL_ELEMENTS(s), KILN_IMPL_ELEMENTS(s), d, KILN_IMPL_MASKED)
#define KILN_IMPL_SCALAR_MASKED_SHAPE(s, d) \
    KILN_IMPL_SHAPE(KILN_IMPL_ELEMENTS(s), KILN_IMPL_CONSTANT(s), d, KILN_IMPL_MASKED)

/* The kernel body of each form. */
#define KILN_IMPL_UNARY_BODY kiln_impl_map
#define KILN_IMPL_FILL_BODY kiln_impl_map
#define KILN_IMPL_BINARY_BODY kiln_impl_map
#define KILN_IMPL_SCALAR_BODY kiln_impl_map
#define KILN_IMPL_UNARY_MASKED_BODY kiln_impl_map_masked
#define KILN_IMPL_FILL_MASKED_BODY kiln_impl_map_masked
#define KILN_IMPL_BINARY_MASKED_BODY kiln_impl_map_masked
#define KILN_IMPL_SCALAR_MASKED_BODY kiln_impl_map_masked

#endif
