#define KILN_IMPL_SLICE ((int64_t)2048)
#include "engine_stamps.h"

#define BYTES(channels) KILN_IMPL_PIXELS(KILN_UCHAR, channels)
#define PLANE KILN_IMPL_PIXELS(KILN_FLOAT, 1)
#define OF(type) KILN_IMPL_ELEMENTS(KILN_##type)

#define STAMP(name, body, sources, destinations, flags, item)                                          \
    KILN_IMPL_BIND_MAP(name, body, kiln_impl_shape_of(sources, destinations, flags), item, NULL, NULL) \
    static kiln_impl_kernel name##_kernel = {(void (*)(void))(name), {0}};

KILN_IMPL_FN void split_item(kiln_impl_packets *p, int k, const kiln_impl_place *at)
{
    (void)at;
    KILN_IMPL_UNROLL
    for (int channel = 0; channel < 3; channel++) {
        const float value = kiln_impl_get_uchar(p->src[0], 3 * k + channel);
        memcpy(&p->dst[channel][k], &value, sizeof value);
    }
}
STAMP(split, kiln_impl_map, BYTES(3), KILN_IMPL_CODES(PLANE, PLANE, PLANE, 0), 0, split_item)
STAMP(split_masked, kiln_impl_map_masked, BYTES(3), KILN_IMPL_CODES(PLANE, PLANE, PLANE, 0), KILN_IMPL_MASKED,
      split_item)

kiln_status split_to_floats(kiln_mat src, const kiln_mat *planes, const kiln_mat *mask)
{
    const kiln_impl_call call = {{&src}, NULL, {planes, planes + 1, planes + 2}, mask, NULL, KILN_IMPL_NO_EXTRAS};
    return mask ? split_masked_launch(&split_masked_kernel, &call) : split_launch(&split_kernel, &call);
}

KILN_IMPL_FN void reverse_item(kiln_impl_packets *p, int k, const kiln_impl_place *at)
{
    (void)at;
    kiln_impl_set_piece(p->dst[0], 2 * k, 4, kiln_impl_piece(p->src[3], 2 * k, 4));
    kiln_impl_set_piece(p->dst[0], 2 * k + 1, 4, kiln_impl_piece(p->src[3], 2 * k + 1, 4));
    kiln_impl_set_piece(p->dst[1], k, 4, kiln_impl_piece(p->src[2], k, 4));
    kiln_impl_set_piece(p->dst[2], k, 2, kiln_impl_get_ushort(p->src[1], k));
    kiln_impl_set_piece(p->dst[3], k, 1, kiln_impl_get_uchar(p->src[0], k));
}
STAMP(reverse, kiln_impl_map, KILN_IMPL_CODES(OF(UCHAR), OF(SHORT), OF(INT), OF(DOUBLE)),
      KILN_IMPL_CODES(OF(DOUBLE), OF(INT), OF(SHORT), OF(UCHAR)), 0, reverse_item)

kiln_status reverse_four(const kiln_mat *src, const kiln_mat *dst)
{
    const kiln_impl_call call = {
        {src, src + 1, src + 2, src + 3}, NULL, {dst, dst + 1, dst + 2, dst + 3}, NULL, NULL, KILN_IMPL_NO_EXTRAS};
    return reverse_launch(&reverse_kernel, &call);
}

KILN_IMPL_FN void mirror_channels(kiln_impl_packets *p, int k, int from, int to)
{
    KILN_IMPL_UNROLL
    for (int channel = 0; channel < to; channel++)
        kiln_impl_set_piece(p->dst[0], to * k + channel, 1,
                            channel < 3 ? kiln_impl_get_uchar(p->src[0], from * k + 2 - channel) : 255);
}

#define REPACK(name, from, to)                                                               \
    KILN_IMPL_FN void name##_item(kiln_impl_packets *p, int k, const kiln_impl_place *at)    \
    {                                                                                        \
        (void)at;                                                                            \
        mirror_channels(p, k, from, to);                                                     \
    }                                                                                        \
    STAMP(name, kiln_impl_map, BYTES(from), BYTES(to), 0, name##_item)                       \
    kiln_status name##_pixels(kiln_mat src, kiln_mat dst)                                    \
    {                                                                                        \
        const kiln_impl_call call = {{&src}, NULL, {&dst}, NULL, NULL, KILN_IMPL_NO_EXTRAS}; \
        return name##_launch(&name##_kernel, &call);                                         \
    }
REPACK(widen, 3, 4)
REPACK(narrow, 4, 3)

typedef struct {
    kiln_impl_map_job map;
    int bias;
} places_job;

KILN_IMPL_FN void place_item(kiln_impl_packets *p, int k, const kiln_impl_place *at)
{
    kiln_impl_set_piece(p->dst[0], 3 * k, 4, (uint32_t)(at->x + *(const int *)at->params));
    kiln_impl_set_piece(p->dst[0], 3 * k + 1, 4, (uint32_t)at->y);
    kiln_impl_set_piece(p->dst[0], 3 * k + 2, 4, (uint32_t)at->image);
}
#define PLACES_SHAPE kiln_impl_shape_of(0, KILN_IMPL_PIXELS(KILN_INT, 3), KILN_IMPL_PLACED | KILN_IMPL_BATCHED)
KILN_IMPL_KERNEL(places, KILN_IMPL_MAP_THREADS, places_job,
                 kiln_impl_map(&job->map, PLACES_SHAPE, place_item, NULL, &job->bias))

kiln_status write_places(int bias, kiln_mat dst, size_t images, size_t stride)
{
    static kiln_impl_kernel kernel = {(void (*)(void))places, {0}};
    const kiln_impl_call call = {{NULL}, NULL, {&dst}, NULL, NULL, KILN_IMPL_NO_EXTRAS};
    const kiln_impl_batch batch = {images, {0}, {stride}, 0};
    places_job job;
    memset(&job, 0, sizeof job);
    job.bias = bias;
    return kiln_impl_launch_map_job(&kernel, &job.map, PLACES_SHAPE, &call, &batch, NULL);
}

KILN_DEFINE(bit_xor_scalar_masked, short)

kiln_status sliced_xor(kiln_mat a, kiln_scalar scalar, kiln_mat dst, kiln_mat mask)
{
    return kiln_bit_xor_scalar_masked_short(a, scalar, dst, mask, NULL);
}
