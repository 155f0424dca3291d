/* Looks bytes up in a table of 256 entries, with the element-wise engine. */
#ifndef KILN_IMPL_ENGINE_MAP_LUT_H
#define KILN_IMPL_ENGINE_MAP_LUT_H

#include "bind.h"

typedef struct {
    uint32_t entry_step;   /* bytes between entries */
    uint32_t channel_step; /* bytes between an entry's channels; 0 if it has one */
} kiln_impl_lut_params;

typedef struct {
    kiln_impl_map_job map;
    kiln_impl_lut_params params;
} kiln_impl_lut_job;

KILN_IMPL_FN kiln_impl_spec kiln_impl_lut_spec(kiln_type from, kiln_type to, uint32_t batched)
{
    return kiln_impl_spec_of(KILN_IMPL_CODES(KILN_IMPL_ELEMENTS(from), KILN_IMPL_WHOLE(to), 0, 0),
                             KILN_IMPL_ELEMENTS(to), 0, KILN_IMPL_COUNTED | batched * KILN_IMPL_BATCHED);
}

/* clang-format off */
#define KILN_IMPL_BIND_LUT(stamp, name, type, to, form, batched, function, option) \
    KILN_IMPL_LUT_KERNEL(name, type, to, batched)                                  \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_lut(&call, name##_entry,     \
                       kiln_impl_lut_spec(KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to, batched)))
#define KILN_IMPL_LUT_KERNEL(name, type, to, batched)                     \
    KILN_IMPL_ITEM(name, kiln_impl_look_up(p, k, at, KILN_IMPL_TYPE##to)) \
    KILN_IMPL_MAP_KERNEL(name, 0, kiln_impl_lut_job, kiln_impl_map,       \
                         kiln_impl_lut_spec(KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to, batched), name##_item, NULL)
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* A signed byte picks the entry with the same bits. */
KILN_IMPL_DEVICE void kiln_impl_look_up(kiln_impl_packets *p, int k, const kiln_impl_context *at, kiln_type type)
{
    const kiln_impl_lut_params *lut = (const kiln_impl_lut_params *)at->params;
    const uint32_t entry = (uint32_t)kiln_impl_extend(p->src[0][k / 4], k % 4, 1, false);
    const char *table = at->job->src[1].view.data + (size_t)(uint32_t)at->place.channel * lut->channel_step;
    uint32_t value[2] = {0};
    kiln_impl_load(value, table + (size_t)entry * lut->entry_step, (int)kiln_type_size(type));
    kiln_impl_put_item(p->dst[0], k, value, KILN_IMPL_ELEMENTS(type));
}
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_lut(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                       kiln_impl_spec spec)
{
    const kiln_mat *table = &call->src[1].mat;
    const size_t entry_step = table->rows == 1 ? kiln_impl_pixel_bytes(table) : table->step;
    const bool one_line = (table->rows == 1 && table->cols == 256) || (table->rows == 256 && table->cols == 1);
    kiln_impl_lut_job job;
    kiln_impl_map_plan plan;
    kiln_impl_check_map(&plan, call, &job.map, spec);
    kiln_impl_refuse_if(call, !one_line, KILN_ARG_SRC2, KILN_SIZE_MISMATCH);
    kiln_impl_refuse_if(call, table->channels != 1 && table->channels != plan.per_pixel, KILN_ARG_SRC2,
                        KILN_CHANNEL_MISMATCH);
    kiln_impl_refuse_if(call, entry_step > UINT32_MAX, KILN_ARG_SRC2, KILN_TOO_LARGE);
    job.params.entry_step = (uint32_t)entry_step;
    job.params.channel_step = table->channels == 1 ? 0 : (uint32_t)kiln_type_size(table->type);
    return kiln_impl_launch_map(&plan, kernel);
}
#endif

#endif
