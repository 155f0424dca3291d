/* The box around a mask's pixels, and their count, as a reduction. A packet becomes a bit for each of its bytes, which
 * the note after it adds to the box. */
#ifndef KILN_IMPL_ENGINE_REDUCE_BOUNDS_H
#define KILN_IMPL_ENGINE_REDUCE_BOUNDS_H

#include "find.h"

/* An accumulator's words: a count of 64 bits, the box, and the last packet's bits. Each side of the box is the greatest
 * of something, so that all start from 0: the left and the top are inverted, and the others lie one past the box. */
enum {
    KILN_IMPL_BOUNDS_LEFT = 2,
    KILN_IMPL_BOUNDS_TOP,
    KILN_IMPL_BOUNDS_RIGHT,
    KILN_IMPL_BOUNDS_BOTTOM,
    KILN_IMPL_BOUNDS_BITS,
    KILN_IMPL_BOUNDS_WORDS = 8
};

KILN_IMPL_FN kiln_impl_reduction kiln_impl_bounding(uint32_t batched)
{
    const uint32_t results = KILN_IMPL_CODES(KILN_IMPL_PIXELS(KILN_INT, 4), KILN_IMPL_ELEMENTS(KILN_DOUBLE), 0, 0);
    const kiln_impl_spec spec =
        kiln_impl_spec_of(KILN_IMPL_ELEMENTS(KILN_UCHAR), results, 0, KILN_IMPL_BY_ROWS | batched * KILN_IMPL_BATCHED);
    return kiln_impl_reduction_of(spec, KILN_IMPL_ONE_CHANNEL, KILN_UCHAR, KILN_IMPL_BOUNDS_WORDS, 1);
}

/* clang-format off */
#define KILN_IMPL_BIND_BOUNDS(stamp, name, type, to, form, batched, function, option)                                    \
    KILN_IMPL_KERNEL(name, KILN_IMPL_REDUCE_THREADS, KILN_IMPL_REDUCE_BLOCKS, kiln_impl_reduce_job, kiln_impl_reduce(    \
        kiln_impl_reducer_of(job, kiln_impl_bounding(batched), NULL, kiln_impl_mark_packet, kiln_impl_unchanged,         \
                             kiln_impl_note_bounds, kiln_impl_unchanged, kiln_impl_merge_bounds, kiln_impl_put_bounds))) \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_bounds(&call, name##_entry, batched))                              \
    KILN_IMPL_SIZER(stamp, return kiln_impl_reduction_size(kiln_impl_bounding(batched), call.src))
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* The rest of an edge item's packet is zeros. */
KILN_IMPL_DEVICE void kiln_impl_mark_packet(kiln_impl_accumulator *t, kiln_impl_packets *p, int k,
                                            const kiln_impl_context *at)
{
    (void)at;
    if (k == 0)
        t->words[KILN_IMPL_BOUNDS_BITS] = kiln_impl_nonzero_bits(p->src[0], KILN_UCHAR);
}

KILN_IMPL_DEVICE void kiln_impl_merge_bounds(kiln_impl_accumulator *t, const kiln_impl_accumulator *other,
                                             kiln_type type)
{
    (void)type;
    t->words[0] += other->words[0];
    t->words[1] += other->words[1] + (t->words[0] < other->words[0]);
    KILN_IMPL_UNROLL
    for (int w = KILN_IMPL_BOUNDS_LEFT; w <= KILN_IMPL_BOUNDS_BOTTOM; w++)
        t->words[w] = other->words[w] > t->words[w] ? other->words[w] : t->words[w];
}

KILN_IMPL_DEVICE void kiln_impl_note_bounds(kiln_impl_accumulator *t, kiln_impl_noted at, kiln_type type)
{
    const uint32_t bits = t->words[KILN_IMPL_BOUNDS_BITS], x = (uint32_t)at.x, y = (uint32_t)at.y;
    if (!bits)
        return;
    const kiln_impl_accumulator packet = {{kiln_impl_count_bits(bits), 0, ~(x + kiln_impl_lowest_bit(bits)), ~y,
                                           x + kiln_impl_highest_bit(bits) + 1, y + 1}};
    kiln_impl_merge_bounds(t, &packet, type);
}

/* With no pixels, all are zero. */
KILN_IMPL_DEVICE void kiln_impl_put_bounds(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    KILN_IMPL_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const uint32_t end = t->words[KILN_IMPL_BOUNDS_RIGHT + axis],
                       start = end ? ~t->words[KILN_IMPL_BOUNDS_LEFT + axis] : 0;
        kiln_impl_write_number(to, 0, axis, kiln_impl_integer(start, 32));
        kiln_impl_write_number(to, 0, 2 + axis, kiln_impl_integer(end - start, 32));
    }
    kiln_impl_put_result(to, 1, 0, (double)((uint64_t)t->words[1] << 32 | t->words[0]));
}
#endif

#if KILN_IMPL_HOST_PASS
KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_bounds(kiln_impl_call *call, kiln_impl_kernel *kernel,
                                                          uint32_t batched)
{
    const kiln_mat *src = &call->src[0].mat;
    kiln_impl_reduce_job job;
    kiln_impl_refuse_if(call, src->rows > INT32_MAX || src->cols > INT32_MAX, KILN_ARG_SRC, KILN_TOO_LARGE);
    return kiln_impl_launch_reduce(call, kernel, &job, kiln_impl_bounding(batched), kiln_impl_launch_images);
}
#endif

#endif
