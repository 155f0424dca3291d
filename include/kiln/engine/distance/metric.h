/* A metric as the engines see it. */
#ifndef KILN_IMPL_ENGINE_DISTANCE_METRIC_H
#define KILN_IMPL_ENGINE_DISTANCE_METRIC_H

#include "../../block/operand.h"

/* Adds 16 bytes of each vector to an integer sum. Zeros in both add nothing. */
typedef uint32_t kiln_impl_packed_step(uint32_t sum, const uint32_t *a, const uint32_t *b, kiln_type type);

/* No packed sum overflows within this many bytes: 65,536 * 255^2 is below 2^32. */
enum { KILN_IMPL_PACKED_BYTES = 65536 };

/* What may set a metric apart. All but the third are in its traits. */
#define KILN_IMPL_ROOTED 1
#define KILN_IMPL_SCALE_FREE 2
#define KILN_IMPL_USER_WRITTEN 4 /* the compiler chooses which of its products to fuse */
#define KILN_IMPL_AS_SQUARES 8   /* it expands to |a|^2 + |b|^2 - 2 a.b */
#define KILN_IMPL_AS_PRODUCT 16  /* to -a.b, or if it is scale-free to 1 - a.b / |a| |b| */

/* What the host needs to know of a metric. */
typedef struct {
    kiln_type type;
    int sum_bytes;
    bool wide;       /* distances are doubles */
    bool root;       /* the distance is the root of what `finish` gives, and the matcher sorts on the latter */
    bool scale_free; /* scaling a row of floats changes nothing; `finish` gives +Inf if the sums left their range */
    bool packed;     /* the sum is a uint64_t count, and there is a packed step */
    int expansion;   /* one of the last two above, or 0 */
} kiln_impl_metric_traits;

/* A sum has a type that only the stamp knows, so the stamp provides the storage. */
typedef struct {
    kiln_impl_metric_traits traits;
    void (*start)(void *sum);
    void (*step)(void *sum, const uint32_t *a, const uint32_t *b, int k); /* takes element k of each packet */
    void (*combine)(void *sum, const void *earlier, const void *later);
    double (*finish)(const void *sum);
    kiln_impl_packed_step *packed_step;
} kiln_impl_metric;

KILN_IMPL_FN kiln_type kiln_impl_distance_type(const kiln_impl_metric_traits *traits)
{
    return traits->wide ? KILN_DOUBLE : KILN_FLOAT;
}

KILN_IMPL_FN bool kiln_impl_sums_floats(kiln_type type)
{
    return type == KILN_FLOAT || type == KILN_HALF || type == KILN_BFLOAT16;
}

KILN_IMPL_FN bool kiln_impl_outgrows_packing(const kiln_impl_metric_traits *traits, int64_t bytes)
{
    return traits->packed && bytes > KILN_IMPL_PACKED_BYTES;
}

#if KILN_IMPL_DEVICE_PASS
/* A distance is a float, or a double if it is wide. Either travels as a double, which the compiler narrows again. */
KILN_IMPL_DEVICE double kiln_impl_load_distance(const kiln_impl_operand *rows, int64_t y, int64_t x, bool wide)
{
    uint32_t words[2] = {0, 0};
    kiln_impl_load(words, kiln_impl_byte_at(rows, y, x * (wide ? 8 : 4)), wide ? 8 : 4);
    return wide ? kiln_impl_get_double(words, 0) : (double)kiln_impl_get_float(words, 0);
}

KILN_IMPL_DEVICE void kiln_impl_store_distance(const kiln_impl_operand *rows, int64_t y, int64_t x, double value,
                                               bool wide)
{
    uint32_t words[2] = {kiln_impl_bits_of((float)value), 0};
    if (wide)
        memcpy(words, &value, sizeof value);
    kiln_impl_store(kiln_impl_byte_at(rows, y, x * (wide ? 8 : 4)), words, wide ? 8 : 4);
}

KILN_IMPL_DEVICE double kiln_impl_root(double square, bool wide)
{
    return wide ? sqrt(square) : (double)kiln_impl_root_float((float)square);
}

KILN_IMPL_DEVICE double kiln_impl_reported(const kiln_impl_metric *metric, double finished)
{
    return metric->traits.root ? kiln_impl_root(finished, metric->traits.wide) : finished;
}

/* A scan and the finish must round a user's metric alike, or the scan's bounds rule out true neighbours. A compiler
 * picks the products to fuse by their surroundings: what other pairs share, and what the next step does. So each call
 * of the user's functions is cut off from those: its elements pass through kiln_impl_word_opaque(), and its sum through
 * kiln_impl_stop_fusion(). That costs a metric of two instructions a fifth of its speed. */
KILN_IMPL_DEVICE void kiln_impl_isolate(int kind, void *value, int bytes, bool is_sum)
{
    KILN_IMPL_UNROLL
    for (int at = 0; at < (kind & KILN_IMPL_USER_WRITTEN ? bytes : 0); at += 4) {
        const size_t size = (size_t)kiln_impl_min(bytes - at, 4);
        uint32_t word = 0;
        memcpy(&word, (char *)value + at, size);
        word = is_sum ? kiln_impl_stop_fusion(word) : kiln_impl_word_opaque(word);
        memcpy((char *)value + at, &word, size);
    }
}

/* Steps through the first `present` of a packet's `count` elements. The packet is zero from there to 16 bytes. */
KILN_IMPL_DEVICE void kiln_impl_step_packet(const kiln_impl_metric *metric, void *sum, const uint32_t *a,
                                            const uint32_t *b, int count, int present)
{
    if (metric->traits.packed) {
        *(uint64_t *)sum += metric->packed_step(0, a, b, metric->traits.type);
        return;
    }
    KILN_IMPL_UNROLL
    for (int k = 0; k < count; k++)
        if (k < present)
            metric->step(sum, a, b, k);
}
#endif

#endif
