/* What the parts of the NPP peer share. */
#ifndef NPP_PEER_H
#define NPP_PEER_H

#include <npp.h>

#include "bench.h"

NppStreamContext context_for(cudaStream_t stream);
bool npp_arithmetic(const op_traits *op, const op_args *args);

/* These two need an op_args called `args`. */
#define VIEW(m) args->m.data, (int)args->m.step
#define CALL(function, ...) (function##_Ctx(__VA_ARGS__, context_for(args->stream)) >= NPP_SUCCESS)

static inline NppiSize size_in(kiln_mat m, size_t per_pixel)
{
    return (NppiSize){(int)((size_t)m.cols * per_pixel), (int)m.rows};
}

/* Four elements of up to four bytes. */
typedef struct {
    int32_t words[4];
} npp_pixel;

static inline npp_pixel pixel_of(kiln_scalar scalar, kiln_type type)
{
    npp_pixel pixel = {{0}};
    for (size_t i = 0; i < 4 && type != KILN_DOUBLE; i++) {
        const element value = nearest_element(scalar.v[i], type);
        memcpy((char *)pixel.words + i * size_of(type), &value, size_of(type));
    }
    return pixel;
}

#endif
