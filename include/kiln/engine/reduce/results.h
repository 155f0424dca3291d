/* What a finalizer calls to write its results. */
#ifndef KILN_IMPL_ENGINE_REDUCE_RESULTS_H
#define KILN_IMPL_ENGINE_REDUCE_RESULTS_H

#include "../map/formula.h"
#include "job.h"

KILN_IMPL_DEVICE char *kiln_impl_result_address(const kiln_impl_results *to, int i, int channel)
{
    const kiln_impl_operand *operand = &to->job->results[i];
    const size_t size = (size_t)kiln_impl_element_size(kiln_impl_code(to->what.results, i));
    return operand->data + to->team * operand->stride + (to->channel + (size_t)channel) * size;
}

/* Writes the nearest element to result i, `channel` places after the accumulator's own channel. */
KILN_IMPL_DEVICE void kiln_impl_write_number(const kiln_impl_results *to, int i, int channel, kiln_impl_number n)
{
    const kiln_type type = kiln_impl_type_of(kiln_impl_code(to->what.results, i));
    uint32_t words[2] = {0};
    if (kiln_impl_is_narrow(type))
        words[0] = (uint32_t)kiln_impl_clamp(kiln_impl_as_int(n), type);
    else
        kiln_impl_put_number(words, 0, type, n);
    kiln_impl_store(kiln_impl_result_address(to, i, channel), words, (int)kiln_type_size(type));
}

KILN_IMPL_DEVICE void kiln_impl_put_result(const kiln_impl_results *to, int i, int channel, double value)
{
    kiln_impl_write_number(to, i, channel, kiln_impl_double(value));
}

/* The first index from `index` on at which a one-channel source is selected and equals `value`, down to a zero's sign.
 * The packet that starts there has one. */
KILN_IMPL_DEVICE void kiln_impl_locate(const kiln_impl_results *to, int64_t index, double value, int64_t *x, int64_t *y)
{
    const kiln_impl_reduce_job *job = to->job;
    const kiln_impl_operand *src = &job->map.src[0].view, *mask = &job->map.mask;
    const int size = (int)kiln_type_size(to->what.type);
    *y = index / job->cols;
    KILN_IMPL_NO_UNROLL
    for (*x = index - *y * job->cols;; *x = *x + 1 < job->cols ? *x + 1 : 0, *y += *x == 0) {
        uint32_t words[2] = {0}, selected = 1;
        kiln_impl_load(words, kiln_impl_byte_at(src, *y, *x * size) + to->team * src->stride, size);
        if (to->what.spec.flags & KILN_IMPL_MASKED)
            kiln_impl_load(&selected, kiln_impl_byte_at(mask, *y, *x) + to->team * mask->stride, 1);
        const double found = kiln_impl_as_double(kiln_impl_number_in(words, 0, to->what.type));
        if (selected && kiln_impl_bits_of_double(found) == kiln_impl_bits_of_double(value))
            return;
    }
}

#endif
