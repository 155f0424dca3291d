/* Finds each element's greatest or least plane. The element-wise engine walks the first plane, and a thread reads its
 * packet's place in all the others. */
#ifndef KILN_IMPL_ENGINE_MAP_ARG_PLANES_H
#define KILN_IMPL_ENGINE_MAP_ARG_PLANES_H

#include "formula.h"

typedef struct {
    size_t stride; /* bytes between planes */
    uint32_t count;
} kiln_impl_arg_planes_params;

typedef struct {
    kiln_impl_map_job map;
    kiln_impl_arg_planes_params params;
} kiln_impl_arg_planes_job;

/* clang-format off */
/* The option is whether the least wins. */
#define KILN_IMPL_BIND_ARG_PLANES(stamp, name, type, to, form, batched, function, least)                       \
    KILN_IMPL_SPEC(name, KILN_IMPL_FORM_UNARY, batched, KILN_IMPL_CODE(type), KILN_IMPL_CODE(to), 0, 0,        \
                   KILN_IMPL_PLANAR)                                                                           \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MAP_THREADS, KILN_IMPL_MAP_PLANES_BLOCKS(type), kiln_impl_arg_planes_job, \
        kiln_impl_arg_planes(kiln_impl_find_place(&job->map, name##_spec(), NULL, NULL, &job->params), least)) \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_arg_planes(&call, name##_entry, name##_spec()))
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* An element with its channel or plane, turned so that the greater wins. One member holds it, by its type. */
typedef struct {
    int32_t i;
    float f;
    double d;
    uint32_t index;
} kiln_impl_contender;

KILN_IMPL_DEVICE kiln_impl_contender kiln_impl_contender_in(const uint32_t *words, int k, kiln_type type,
                                                            uint32_t index, bool least)
{
    const kiln_impl_number n = kiln_impl_number_in(words, k, type);
    const kiln_impl_contender contender = {least ? ~(int32_t)n.i : (int32_t)n.i, least ? -n.f : n.f, least ? -n.d : n.d,
                                           index};
    return contender;
}

/* As in NumPy and PyTorch, NaN beats every number. */
KILN_IMPL_DEVICE bool kiln_impl_beats(kiln_impl_contender a, kiln_impl_contender b, kiln_type type)
{
    if (kiln_impl_is_integer(type))
        return a.i > b.i;
    return type == KILN_DOUBLE ? !(a.d <= b.d) && b.d == b.d : !(a.f <= b.f) && b.f == b.f;
}

/* The packet or the edge item at x. Past the last plane, that one is read again, and can't beat itself. */
KILN_IMPL_DEVICE void kiln_impl_arg_planes_at(const kiln_impl_cursor *c, uint32_t x, bool edge, bool least)
{
    enum { depth = KILN_IMPL_MAP_PLANES_DEPTH };
    const kiln_impl_arg_planes_params *planes = (const kiln_impl_arg_planes_params *)c->params;
    const kiln_type type = kiln_impl_type_of(c->spec.sources);
    const int items = edge ? 1 : c->items, size = (int)kiln_type_size(type);
    const char *from = kiln_impl_address(c, &c->job->src[0].view, c->spec.sources, x);
    kiln_impl_contender best[KILN_IMPL_VECTOR] = {{0, 0, 0, 0}};
    KILN_IMPL_NO_UNROLL
    for (uint32_t first = 0; first < planes->count; first += depth) {
        uint32_t words[depth][KILN_IMPL_PACKET_WORDS] = {{0}}, phases[depth];
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < depth; d++) {
            phases[d] = kiln_impl_start_load(words[d], from, items * size, size);
            from += first + d + 1 < planes->count ? planes->stride : 0;
        }
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < depth; d++) {
            kiln_impl_finish_load(words[d], phases[d], items * size, size);
            KILN_IMPL_UNROLL
            for (int k = 0; k < items; k++) {
                const kiln_impl_contender next = kiln_impl_contender_in(words[d], k, type, first + d, least);
                if (first + d == 0 || kiln_impl_beats(next, best[k], type))
                    best[k] = next;
            }
        }
    }
    kiln_impl_packets p = {{{0}}, {{0}}, {0}, 0};
    KILN_IMPL_UNROLL
    for (int k = 0; k < items; k++)
        kiln_impl_set_piece(p.dst[0], k, kiln_impl_element_size(c->spec.destinations), best[k].index);
    kiln_impl_store_result(0, c, &p, x, edge);
}

KILN_IMPL_DEVICE void kiln_impl_arg_planes(kiln_impl_cursor c, bool least)
{
    const uint32_t depth = (uint32_t)kiln_impl_edge_depth(c.spec), packet = c.run * c.lanes + c.lane;
    const uint32_t first = (c.run - c.job->packet_runs) * depth * c.lanes + c.lane;
    kiln_impl_await_stream();
    if (c.on_packets && packet < c.job->packets)
        kiln_impl_arg_planes_at(&c, c.head + packet * (uint32_t)c.items, false, least);
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = first; c.on_edge && n < first + depth * c.lanes && n < c.job->edge_items; n += c.lanes)
        kiln_impl_arg_planes_at(&c, kiln_impl_edge_item(&c, n), true, least);
}
#endif

#if KILN_IMPL_HOST_PASS
/* Refuses more channels or planes than the destination's type can number. */
KILN_IMPL_HOST void kiln_impl_check_contenders(kiln_impl_call *call, int64_t count, kiln_type to)
{
    kiln_impl_refuse_if(call, count - 1 > (int64_t)kiln_impl_highest(to), KILN_ARG_SRC, KILN_TOO_LARGE);
}

/* Each image of the destination has as many of the planes, one after another. */
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_arg_planes(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                              kiln_impl_spec spec)
{
    kiln_impl_view *planes = call->src;
    const int64_t images = call->dst[0].images, count = images > 0 ? planes->images / images : 0;
    kiln_impl_check(call, planes, kiln_impl_type_of(spec.sources));
    kiln_impl_check(call, call->dst, kiln_impl_type_of(spec.destinations));
    kiln_impl_check_size(call, call->dst, images, planes->mat.rows, planes->mat.cols, planes->mat.channels);
    kiln_impl_refuse_if(call, count * images != planes->images || (images > 0 && count == 0), KILN_ARG_SRC,
                        KILN_SIZE_MISMATCH);
    kiln_impl_check_contenders(call, count, kiln_impl_type_of(spec.destinations));
    if (call->status)
        return call->status;

    kiln_impl_arg_planes_job job;
    kiln_impl_map_plan plan;
    job.params.stride = count > 1 ? planes->stride : 0;
    job.params.count = (uint32_t)count;
    planes->images = images;
    planes->stride *= (size_t)count;
    kiln_impl_begin_map(&plan, call, &job.map, spec);
    plan.views[0].plane_stride = job.params.stride;
    return kiln_impl_launch_map(&plan, kernel);
}
#endif

#endif
