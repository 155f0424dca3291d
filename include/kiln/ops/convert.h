/* From one type to another: by value, or through a table. */
#ifndef KILN_IMPL_OPS_CONVERT_H
#define KILN_IMPL_OPS_CONVERT_H

#include "../stamp/image_forms.h"

/* clang-format off */
#define KILN_IMPL_OP_convert(X)        KILN_IMPL_FORMULA(X, ANY_TWO, UNARY, convert, WORKING)
#define KILN_IMPL_OP_convert_scaled(X) KILN_IMPL_FORMULA(X, ANY_TWO, SCALARS, convert_scaled, WORKING)
#define KILN_IMPL_OP_lut(X)            X(KILN_IMPL_BYTE_TO_ANY, KILN_IMPL_BINARY, KILN_IMPL_BIND_LUT, ~)

#define KILN_IMPL_CONVERT_OPS(X) \
    X(convert) X(convert_scaled) X(lut)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/formula.h"

#define KILN_IMPL_BIND_LUT(name, type, to, form, detail)                                            \
    KILN_IMPL_ITEM(name, kiln_impl_look_up(p, k, at, KILN_IMPL_TYPE##to))                           \
    KILN_IMPL_BIND_MAP(name, kiln_impl_map,                                                         \
                       KILN_IMPL_SPEC(KILN_IMPL_CODE(type), KILN_IMPL_WHOLE(KILN_IMPL_TYPE##to), 0, \
                                      KILN_IMPL_CODE(to), 0, KILN_IMPL_COUNTED),                    \
                       name##_item, NULL, kiln_impl_plan_table, NULL)

/* The job's numbers for a table are the bytes between entries, and between an entry's channels. */
enum { KILN_IMPL_ENTRY_STEP, KILN_IMPL_CHANNEL_STEP };
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_HOST kiln_status kiln_impl_plan_table(kiln_impl_map_job *job, kiln_impl_spec spec, const kiln_impl_call *call,
                                                kiln_impl_scalar_fn *convert)
{
    const kiln_mat *table = call->src[1];
    (void)spec, (void)convert;
    if (table->rows * table->cols != 256 || (table->rows != 1 && table->cols != 1))
        return kiln_impl_refusal(KILN_ARG_SRC2, KILN_SIZE_MISMATCH);
    if (table->channels != 1 && table->channels != call->src[0]->channels)
        return kiln_impl_refusal(KILN_ARG_SRC2, KILN_CHANNEL_MISMATCH);
    job->with.numbers[KILN_IMPL_ENTRY_STEP] = table->rows == 1 ? kiln_impl_pixel_bytes(table) : table->step;
    job->with.numbers[KILN_IMPL_CHANNEL_STEP] = table->channels == 1 ? 0 : kiln_type_size(table->type);
    return kiln_impl_refusal(KILN_ARG_SRC2,
                             job->with.numbers[KILN_IMPL_ENTRY_STEP] >> 32 ? KILN_TOO_LARGE : KILN_NO_CAUSE);
}
#endif

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE void kiln_impl_formula_convert(kiln_impl_terms *t)
{
    t->out[0] = t->in[0];
}

KILN_IMPL_DEVICE void kiln_impl_formula_convert_scaled(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_fused(t->in[0], t->in[1], t->in[2]);
}

/* A signed byte picks the entry with the same bits. */
KILN_IMPL_DEVICE void kiln_impl_look_up(kiln_impl_packets *p, int k, const kiln_impl_context *at, kiln_type type)
{
    const uint64_t *steps = at->job->with.numbers;
    const uint32_t entry = (uint32_t)kiln_impl_extend(p->src[0][k / 4], k % 4, 1, false);
    const char *table =
        at->job->src[1].plane.data + (size_t)(uint32_t)at->place.channel * (uint32_t)steps[KILN_IMPL_CHANNEL_STEP];
    uint32_t value[2] = {0};
    kiln_impl_load(value, table + (size_t)entry * (uint32_t)steps[KILN_IMPL_ENTRY_STEP], (int)kiln_type_size(type));
    kiln_impl_put_item(p->dst[0], k, value, KILN_IMPL_ELEMENTS(type));
}
#endif

#endif
