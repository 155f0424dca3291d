/* The integral engine's kernel, which turns a tile into running sums where it lies in shared memory. Nothing is ever
 * subtracted, so an infinity reaches only the entries that include it. */
#ifndef KILN_IMPL_ENGINE_INTEGRAL_KERNEL_H
#define KILN_IMPL_ENGINE_INTEGRAL_KERNEL_H

#include "load.h"
#include "look_back.h"
#include "store.h"

/* Adds `count` totals to `sum`. With `replace`, each gives way to the sum so far. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_sum_stretch(char *at, uint32_t apart, int count, kiln_impl_total sum,
                                                       bool replace, kiln_type type)
{
    enum { depth = 8 };
    KILN_IMPL_NO_UNROLL
    for (; count >= depth; count -= depth, at += (size_t)(depth * apart)) {
        kiln_impl_total own[depth];
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < depth; d++)
            own[d] = kiln_impl_load_shared_total(at + (size_t)(d * apart), type);
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < depth; d++) {
            sum = kiln_impl_total_plus(sum, own[d]);
            if (replace)
                kiln_impl_store_shared_total(at + (size_t)(d * apart), sum, type);
        }
    }
    KILN_IMPL_NO_UNROLL
    for (; count > 0; count--, at += apart) {
        sum = kiln_impl_total_plus(sum, kiln_impl_load_shared_total(at, type));
        if (replace)
            kiln_impl_store_shared_total(at, sum, type);
    }
    return sum;
}

KILN_IMPL_DEVICE char *kiln_impl_scratch_slot(const kiln_impl_integral_tile *t, uint32_t slot)
{
    return t->totals + (t->job->tile_bytes + slot * t->size);
}

/* The sum over a line's earlier stretches. The whole block comes here, and leaves the scratch space's half `*side`
 * unread. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_earlier_stretches(const kiln_impl_integral_tile *t, kiln_impl_total own,
                                                             const kiln_impl_integral_axis *axis, uint32_t *side)
{
    const uint32_t thread = kiln_impl_thread_opaque(), block_lines = axis->block_lines.value;
    const kiln_impl_total nothing = {0, 0};
    KILN_IMPL_NO_UNROLL
    for (uint32_t delta = block_lines;; delta *= 2) {
        char *mine = kiln_impl_scratch_slot(t, *side + thread);
        *side ^= KILN_IMPL_INTEGRAL_THREADS;
        kiln_impl_store_shared_total(mine, own, t->spec.to);
        kiln_impl_sync_block();
        if (delta + block_lines >= axis->stretches.value * block_lines)
            return thread < block_lines
                       ? nothing
                       : kiln_impl_load_shared_total(mine - (size_t)(block_lines * t->size), t->spec.to);
        if (thread >= delta)
            own = kiln_impl_total_plus(kiln_impl_load_shared_total(mine - (size_t)(delta * t->size), t->spec.to), own);
    }
}

/* The direction of a sum. Its lines lie side by side on the other axis. */
typedef struct {
    const kiln_impl_integral_extent *along;
    const kiln_impl_integral_extent *beside;
} kiln_impl_integral_pass;

/* A thread's share of a line of the tile. */
typedef struct {
    uint32_t line;    /* of the tile */
    uint32_t pixel;   /* that the line belongs to, on the other axis */
    uint32_t channel; /* of the image */
    uint32_t first;   /* pixel along the line */
    bool present;
    bool last; /* of its line */
    char *at;  /* in shared memory */
} kiln_impl_stretch;

KILN_IMPL_DEVICE kiln_impl_stretch kiln_impl_find_stretch(const kiln_impl_integral_tile *t,
                                                          kiln_impl_integral_pass pass, uint32_t lines_done,
                                                          uint32_t length)
{
    const kiln_impl_integral_job *job = t->job;
    const kiln_impl_integral_axis *axis = pass.along->axis;
    const uint32_t thread = kiln_impl_thread_opaque(), index = kiln_impl_divide(thread, &axis->block_lines);
    kiln_impl_stretch s;
    s.line = lines_done + thread - index * axis->block_lines.value;
    s.pixel = kiln_impl_divide(s.line, &job->slab);
    s.first = index * length;
    const uint32_t in_slab = s.line - s.pixel * job->slab.value;
    s.channel = t->channel + in_slab;
    s.present = s.pixel < pass.beside->length && index < axis->stretches.value && s.channel < job->channels;
    s.last = s.present && index == axis->stretches.value - 1;
    s.at = t->totals + (s.pixel * pass.beside->axis->apart + in_slab * t->size + s.first * axis->apart);
    return s;
}

/* One warp asks for the tile prefixes that the tile will leave, for all its slabs. They may have left L2 since they
 * were cleared, and then the blocks that wait for them would wait for memory too. */
KILN_IMPL_DEVICE void kiln_impl_prefetch_prefixes(const kiln_impl_integral_tile *t, kiln_impl_integral_pass pass,
                                                  uint32_t warp)
{
    const kiln_impl_integral_axis *axis = pass.along->axis;
    const uint32_t lane = kiln_impl_thread() - warp * KILN_IMPL_WARP_SIZE, pixel = t->job->channels * t->size;
    if (lane >= KILN_IMPL_WARP_SIZE || t->channel || pass.along->index + 1 == axis->tiles)
        return;
    const char *first =
        axis->prefixes + pass.along->index * axis->prefix_bytes + (kiln_impl_first_pixel(pass.beside) + 1) * pixel;
    KILN_IMPL_NO_UNROLL
    for (uint32_t x = lane * KILN_IMPL_CACHE_LINE; x < pass.beside->length * pixel;
         x += KILN_IMPL_WARP_SIZE * KILN_IMPL_CACHE_LINE)
        kiln_impl_prefetch(first + x);
}

/* The sum over all of the image's line before a stretch, whose own sum is given. The whole block comes here. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_sum_before(const kiln_impl_integral_tile *t, kiln_impl_integral_pass pass,
                                                      const kiln_impl_stretch *s, kiln_impl_total own)
{
    const kiln_impl_integral_axis *axis = pass.along->axis;
    const bool shared = axis->stretches.value > 1;
    kiln_impl_total in_tile = {0, 0}, earlier = {0, 0};
    uint32_t side = 0;
    if (shared)
        in_tile = kiln_impl_earlier_stretches(t, own, axis, &side);
    if (s->last && axis->tiles > 1) {
        const size_t line = (kiln_impl_first_pixel(pass.beside) + 1 + s->pixel) * t->job->channels + s->channel;
        earlier = kiln_impl_look_back(t->job, axis, axis->prefixes + line * t->size, pass.along->index,
                                      kiln_impl_total_plus(in_tile, own), t->spec.to);
    }
    if (shared) {
        if (s->last)
            kiln_impl_store_shared_total(kiln_impl_scratch_slot(t, side + s->line), earlier, t->spec.to);
        kiln_impl_sync_block();
        earlier = kiln_impl_load_shared_total(kiln_impl_scratch_slot(t, side + s->line), t->spec.to);
    }
    return kiln_impl_total_plus(earlier, in_tile);
}

/* Many lines that lie wholly in the tile. A thread keeps to one channel. */
KILN_IMPL_DEVICE void kiln_impl_sum_whole_lines(const kiln_impl_integral_tile *t, kiln_impl_integral_pass pass)
{
    const kiln_impl_divisor *slab = &t->job->slab;
    const uint32_t thread = kiln_impl_thread_opaque(), first = kiln_impl_divide(thread, slab);
    const uint32_t pixels = kiln_impl_divide(KILN_IMPL_INTEGRAL_THREADS, slab), apart = pass.along->axis->apart;
    char *at = t->totals + (first * pass.beside->axis->apart + (thread - first * slab->value) * t->size);
    if (pass.along->length <= 1 || first >= pixels)
        return;
    KILN_IMPL_NO_UNROLL
    for (uint32_t pixel = first; pixel < pass.beside->length; pixel += pixels) {
        kiln_impl_sum_stretch(at + apart, apart, (int)pass.along->length - 1,
                              kiln_impl_load_shared_total(at, t->spec.to), true, t->spec.to);
        at += (size_t)(pixels * pass.beside->axis->apart);
    }
}

/* Replaces the tile by its running sums in one direction. */
KILN_IMPL_DEVICE void kiln_impl_sum_lines(const kiln_impl_integral_tile *t, kiln_impl_integral_pass pass)
{
    const kiln_impl_integral_axis *axis = pass.along->axis;
    const kiln_impl_total nothing = {0, 0};
    if (axis->stretches.value == 1 && axis->tiles == 1) {
        kiln_impl_sum_whole_lines(t, pass);
        return;
    }
    KILN_IMPL_NO_UNROLL
    for (uint32_t done = 0; done < pass.beside->length * t->job->slab.value; done += KILN_IMPL_INTEGRAL_THREADS) {
        const kiln_impl_stretch s = kiln_impl_find_stretch(t, pass, done, axis->stretch);
        const uint32_t end =
            s.first + axis->stretch < pass.along->length ? s.first + axis->stretch : pass.along->length;
        const int count = s.present ? (int)(end - s.first) : 0;
        const kiln_impl_total own = kiln_impl_sum_stretch(s.at, axis->apart, count, nothing, false, t->spec.to);
        kiln_impl_sum_stretch(s.at, axis->apart, count, kiln_impl_sum_before(t, pass, &s, own), true, t->spec.to);
    }
}

/* Loads a tile of usual stretches and sums it downwards, in one go. */
KILN_IMPL_DEVICE void kiln_impl_sum_held(const kiln_impl_integral_tile *t, kiln_impl_integral_pass down)
{
    const kiln_impl_integral_job *job = t->job;
    const kiln_impl_stretch s = kiln_impl_find_stretch(t, down, 0, kiln_impl_usual_stretch(t->spec.to));
    const uintptr_t from = kiln_impl_source_corner(t) + s.first * job->src.step +
                           (s.pixel * job->channels + s.channel) * kiln_type_size(t->spec.from);
    uint32_t held[KILN_IMPL_INTEGRAL_HELD_WORDS] = {0};
    kiln_impl_total own = {0, 0};
    if (s.present)
        own = kiln_impl_hold_stretch(held, from, (uint32_t)job->src.step, t->spec);
    const kiln_impl_total before = kiln_impl_sum_before(t, down, &s, own);
    if (s.present)
        kiln_impl_store_held_sums(s.at, job->down.apart, held, before, t->spec);
}

KILN_IMPL_DEVICE void kiln_impl_integrate_tile(const kiln_impl_integral_tile *t)
{
    const kiln_impl_integral_pass down = {&t->down, &t->across}, across = {&t->across, &t->down};
    kiln_impl_prefetch_prefixes(t, down, 0);
    kiln_impl_prefetch_prefixes(t, across, 1);
    kiln_impl_await_stream();
    if (kiln_impl_can_hold(t->spec) && t->down.length == t->job->held_rows) {
        kiln_impl_sum_held(t, down);
    } else {
        kiln_impl_load_integral_tile(t);
        kiln_impl_sync_block();
        kiln_impl_sum_lines(t, down);
    }
    kiln_impl_sync_block();
    kiln_impl_sum_lines(t, across);
    kiln_impl_sync_block();
    kiln_impl_store_integral_tile(t);
}

KILN_IMPL_DEVICE void kiln_impl_integrate(const kiln_impl_integral_job *job, kiln_impl_integral_spec spec)
{
    if (job->clears) {
        kiln_impl_launch_dependents();
        kiln_impl_await_stream();
        kiln_impl_clear_prefixes(job);
        return;
    }
    kiln_impl_prefetch_later_tile(job, spec);
    const kiln_impl_integral_tile tile = kiln_impl_find_integral_tile(job, spec, kiln_impl_block());
    if (tile.down.index < job->down.tiles)
        kiln_impl_integrate_tile(&tile);
    else
        kiln_impl_await_stream();
}

#endif
