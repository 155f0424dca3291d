/* Slides a line of taps over a run of results, so that each tap is loaded once for all that need it. */
#ifndef KILN_IMPL_ENGINE_STENCIL_SLIDE_H
#define KILN_IMPL_ENGINE_STENCIL_SLIDE_H

#include "tile.h"

/* Taps that are evenly spaced, in the image or in shared memory. */
typedef struct {
    const char *at;       /* the first tap; in the image, its column in the first row */
    uint32_t stride;      /* bytes between taps, or between the image's rows */
    const char *rows;     /* in the image: each tap's row, as an int in shared memory; negative for `fill` */
    uint32_t outside;     /* in the image: all ones if every tap is `fill` */
    int32_t offset;       /* for lanes: bytes from the aligned address to the taps */
    kiln_impl_value fill; /* an element */
    kiln_impl_value flip; /* for the least tap */
} kiln_impl_line;

/* Tap n, in the sum type. */
typedef kiln_impl_value kiln_impl_tap_fn(const kiln_impl_line *line, int32_t n, kiln_impl_filter f);

/* The results so far. Only a deviation has squares, and only that and a derivative of reals have bases. */
typedef struct {
    kiln_impl_value sums[KILN_IMPL_LONG_RUN];
    kiln_impl_value squares[KILN_IMPL_LONG_RUN];
    kiln_impl_value bases[KILN_IMPL_LONG_RUN];
} kiln_impl_run;

KILN_IMPL_DEVICE void kiln_impl_start_run(kiln_impl_run *run, kiln_impl_filter f)
{
    KILN_IMPL_UNROLL
    for (int i = 0; i < KILN_IMPL_LONG_RUN; i++) {
        run->sums[i] = kiln_impl_empty_sum(f);
        run->squares[i] = run->bases[i] = 0;
    }
}

/* Takes one tap of each result. */
KILN_IMPL_DEVICE void kiln_impl_take_taps(kiln_impl_run *run, int count, const kiln_impl_value *taps,
                                          kiln_impl_value weight, kiln_impl_filter f)
{
    const kiln_type type = kiln_impl_sum_type(f);
    KILN_IMPL_UNROLL
    for (int i = 0; i < count; i++) {
        if (f.kind == KILN_IMPL_DEVIATION) {
            const kiln_impl_value gap = kiln_impl_real_gap(taps[i], run->bases[i], type);
            run->sums[i] = kiln_impl_times_plus(kiln_impl_working(1, type), gap, run->sums[i], type);
            run->squares[i] = kiln_impl_times_plus(gap, gap, run->squares[i], type);
        } else {
            run->sums[i] = kiln_impl_take_tap(run->sums[i], weight, taps[i], run->bases[i], f);
        }
    }
}

/* The weights of a line. */
typedef struct {
    const uint32_t *words; /* in the sum type; null where a filter has none */
    int32_t count;
    bool zeros; /* some may be 0 */
} kiln_impl_weights;

/* Takes the group of taps from `first` on. Most groups are whole, and need no branch between their taps. */
KILN_IMPL_DEVICE void kiln_impl_take_group(kiln_impl_run *run, int count, const kiln_impl_value *taps,
                                           const kiln_impl_weights *weights, int32_t first, kiln_impl_filter f)
{
    const int words = kiln_impl_sum_bytes(f) / 4;
    kiln_impl_value group[KILN_IMPL_TAP_GROUP];
    KILN_IMPL_UNROLL
    for (int t = 0; t < KILN_IMPL_TAP_GROUP; t++)
        group[t] = f.kind >= KILN_IMPL_DEVIATION
                       ? 0
                       : kiln_impl_value_from(weights->words + (ptrdiff_t)((first + t) * words), words);
    if (first + KILN_IMPL_TAP_GROUP <= weights->count && !(kiln_impl_skips_zeros(f) && weights->zeros)) {
        KILN_IMPL_UNROLL
        for (int t = 0; t < KILN_IMPL_TAP_GROUP; t++)
            kiln_impl_take_taps(run, count, taps + t, group[t], f);
        return;
    }
    KILN_IMPL_UNROLL
    for (int t = 0; t < KILN_IMPL_TAP_GROUP - !kiln_impl_skips_zeros(f); t++) {
        if (t > 0 && first + t >= weights->count)
            return;
        if (!kiln_impl_skips_zeros(f) || group[t])
            kiln_impl_take_taps(run, count, taps + t, group[t], f);
    }
}

/* Result i of `count` takes the line's taps from i on, one for each weight. Taps and weights are read in whole groups.
 * A blur ends here, and it and a deviation take each result's first tap as its base. */
KILN_IMPL_DEVICE void kiln_impl_slide(kiln_impl_run *run, int count, const kiln_impl_line *line, kiln_impl_tap_fn *tap,
                                      const kiln_impl_weights *weights, kiln_impl_filter f)
{
    kiln_impl_value held[KILN_IMPL_LONG_RUN - 1 + KILN_IMPL_TAP_GROUP];
    KILN_IMPL_UNROLL
    for (int n = 0; n < count - 1 + KILN_IMPL_TAP_GROUP; n++)
        held[n] = tap(line, n, f);
    KILN_IMPL_UNROLL
    for (int i = 0; i < count; i++)
        if (f.kind == KILN_IMPL_BLUR || f.kind == KILN_IMPL_DEVIATION)
            run->bases[i] = held[i];
    KILN_IMPL_NO_UNROLL
    for (int32_t first = 0;;) {
        kiln_impl_take_group(run, count, held, weights, first, f);
        first += KILN_IMPL_TAP_GROUP;
        if (first >= weights->count)
            break;
        KILN_IMPL_UNROLL
        for (int n = 0; n < count - 1 + KILN_IMPL_TAP_GROUP; n++)
            held[n] = n < count - 1 ? held[n + KILN_IMPL_TAP_GROUP] : tap(line, first + n, f);
    }
    KILN_IMPL_UNROLL
    for (int i = 0; i < count; i++)
        if (f.kind == KILN_IMPL_BLUR)
            run->sums[i] = kiln_impl_end_blur(run->sums[i], run->bases[i], weights->count, kiln_impl_sum_type(f));
}

/* A line in shared memory. */
KILN_IMPL_DEVICE kiln_impl_line kiln_impl_shared_line(const char *at, int32_t stride)
{
    const kiln_impl_line line = {at, (uint32_t)stride, NULL, 0, 0, 0, 0};
    return line;
}

KILN_IMPL_DEVICE const char *kiln_impl_along(const kiln_impl_line *line, int32_t n)
{
    const uint32_t offset = (uint32_t)n * line->stride;
    return line->at + offset;
}

#endif
