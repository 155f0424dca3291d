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
    kiln_impl_value sums[KILN_IMPL_RUN_ACROSS];
    kiln_impl_value squares[KILN_IMPL_RUN_ACROSS];
    kiln_impl_value bases[KILN_IMPL_RUN_ACROSS];
} kiln_impl_run;

KILN_IMPL_DEVICE void kiln_impl_start_run(kiln_impl_run *run, kiln_impl_filter f)
{
    KILN_IMPL_UNROLL
    for (int i = 0; i < KILN_IMPL_RUN_ACROSS; i++) {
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

/* Result i of `count` takes the line's taps from i up to i + `taps`. Less than a group of taps after the last are
 * loaded too. A blur ends here, and a deviation takes each result's first tap as its base. */
KILN_IMPL_DEVICE void kiln_impl_slide(kiln_impl_run *run, int count, const kiln_impl_line *line, kiln_impl_tap_fn *tap,
                                      const uint32_t *weights, int32_t taps, kiln_impl_filter f)
{
    const int words = kiln_impl_sum_bytes(f) / 4;
    kiln_impl_value held[KILN_IMPL_RUN_ACROSS - 1 + KILN_IMPL_TAP_GROUP];
    KILN_IMPL_UNROLL
    for (int n = 0; n < count - 1 + KILN_IMPL_TAP_GROUP; n++)
        held[n] = tap(line, n, f);
    KILN_IMPL_UNROLL
    for (int i = 0; i < count; i++)
        if (f.kind == KILN_IMPL_BLUR || f.kind == KILN_IMPL_DEVIATION)
            run->bases[i] = held[i];
    KILN_IMPL_NO_UNROLL
    for (int32_t first = 0;;) {
        KILN_IMPL_UNROLL
        for (int t = 0; t < KILN_IMPL_TAP_GROUP; t++) {
            if (t > 0 && first + t >= taps)
                break;
            const kiln_impl_value weight =
                f.kind >= KILN_IMPL_DEVIATION ? 0
                                              : kiln_impl_value_from(weights + (ptrdiff_t)((first + t) * words), words);
            if (!kiln_impl_skips_zeros(f) || weight)
                kiln_impl_take_taps(run, count, held + t, weight, f);
        }
        first += KILN_IMPL_TAP_GROUP;
        if (first >= taps)
            break;
        KILN_IMPL_UNROLL
        for (int n = 0; n < count - 1 + KILN_IMPL_TAP_GROUP; n++)
            held[n] = n < count - 1 ? held[n + KILN_IMPL_TAP_GROUP] : tap(line, first + n, f);
    }
    KILN_IMPL_UNROLL
    for (int i = 0; i < count; i++)
        if (f.kind == KILN_IMPL_BLUR)
            run->sums[i] = kiln_impl_end_blur(run->sums[i], run->bases[i], taps, kiln_impl_sum_type(f));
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
