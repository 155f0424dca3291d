/* A metric as the engines see it. */
#ifndef KILN_IMPL_ENGINE_METRIC_H
#define KILN_IMPL_ENGINE_METRIC_H

#include "rows.h"

/* Adds 16 bytes of each vector to an integer sum. Zeros in both add nothing. */
typedef uint32_t kiln_impl_packed_step(uint32_t sum, const uint32_t *a, const uint32_t *b, kiln_type type);

/* No packed sum overflows within this many bytes: 65,536 * 255^2 is below 2^32. */
enum { KILN_IMPL_PACKED_BYTES = 65536 };

/* What the host needs to know of a metric. */
typedef struct {
    kiln_type type;
    int sum_bytes;
    bool wide;   /* distances are doubles */
    bool root;   /* the distance is the root of what `finish` gives, and the matcher ranks on the latter */
    bool packed; /* the sum is a uint64_t count, and there is a packed step */
} kiln_impl_metric_traits;

/* A sum has a type that only the stamp knows, so the stamp provides the storage. */
typedef struct {
    kiln_impl_metric_traits is;
    void (*start)(void *sum);
    void (*step)(void *sum, const uint32_t *a, const uint32_t *b, int k); /* takes element k of each packet */
    void (*combine)(void *sum, const void *earlier, const void *later);
    double (*finish)(const void *sum);
    kiln_impl_packed_step *packed_step;
} kiln_impl_metric;

KILN_IMPL_FN kiln_type kiln_impl_distance_type(const kiln_impl_metric_traits *is)
{
    return is->wide ? KILN_DOUBLE : KILN_FLOAT;
}

KILN_IMPL_FN bool kiln_impl_outgrows_packing(const kiln_impl_metric_traits *is, int64_t bytes)
{
    return is->packed && bytes > KILN_IMPL_PACKED_BYTES;
}

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE double kiln_impl_reported(const kiln_impl_metric *metric, double finished)
{
    return metric->is.root ? kiln_impl_root(finished, metric->is.wide) : finished;
}

/* Steps through the first `present` of a packet's `count` elements. The packet is zero from there to 16 bytes. */
KILN_IMPL_DEVICE void kiln_impl_step_packet(const kiln_impl_metric *metric, void *sum, const uint32_t *a,
                                            const uint32_t *b, int count, int present)
{
    if (metric->is.packed) {
        *(uint64_t *)sum += metric->packed_step(0, a, b, metric->is.type);
        return;
    }
    KILN_IMPL_UNROLL
    for (int k = 0; k < count; k++)
        if (k < present)
            metric->step(sum, a, b, k);
}
#endif

#endif
