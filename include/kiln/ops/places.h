/* The accumulator for the least and the greatest value, and where each first occurs. It remembers only the packet,
 * which is searched once at the end, so an element costs no more than without places. */
#ifndef KILN_IMPL_OPS_PLACES_H
#define KILN_IMPL_OPS_PLACES_H

#include "accumulators.h"

/* clang-format off */
#define KILN_IMPL_PLACES(X)                                                                             \
    X(8, kiln_impl_add_extremes, kiln_impl_start_places, kiln_impl_note_places, kiln_impl_widen_places, \
      kiln_impl_merge_places)
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* Each is a pair of cells, for the least and the greatest: the value, its packet's index or else -1, and in a running
 * accumulator the value as it was after that packet. */
enum { KILN_IMPL_INDEX_CELLS = 2, KILN_IMPL_NOTED_CELLS = 4 };

KILN_IMPL_DEVICE int64_t kiln_impl_index_in(const kiln_impl_accumulator *t, int i)
{
    return (int64_t)kiln_impl_whole_cell(t, KILN_IMPL_INDEX_CELLS + i);
}

/* Reals start as NaN, so that even an infinity is a change. */
KILN_IMPL_DEVICE void kiln_impl_start_places(kiln_impl_accumulator *t, kiln_type type)
{
    KILN_IMPL_UNROLL
    for (int i = 0; i < 2; i++) {
        const kiln_impl_number nan = kiln_impl_single(kiln_impl_float_of(0x7FFFFFFF));
        kiln_impl_hold(t, i, kiln_impl_is_integer(type) ? kiln_impl_identity(type, i == 0) : nan, type);
        kiln_impl_set_whole_cell(t, KILN_IMPL_INDEX_CELLS + i, UINT64_MAX);
    }
}

KILN_IMPL_DEVICE void kiln_impl_note_places(kiln_impl_accumulator *t, kiln_impl_noted at, kiln_type type)
{
    (void)type;
    KILN_IMPL_UNROLL
    for (int i = 0; i < 2; i++) {
        const uint64_t value = kiln_impl_whole_cell(t, i);
        const bool changed =
            kiln_impl_index_in(t, i) < 0 || value != kiln_impl_whole_cell(t, KILN_IMPL_NOTED_CELLS + i);
        kiln_impl_set_whole_cell(t, KILN_IMPL_INDEX_CELLS + i,
                                 (uint64_t)(changed ? at.index : kiln_impl_index_in(t, i)));
        kiln_impl_set_whole_cell(t, KILN_IMPL_NOTED_CELLS + i, value);
    }
}

KILN_IMPL_DEVICE void kiln_impl_widen_places(kiln_impl_accumulator *t, kiln_type type)
{
    if (isnan(kiln_impl_extreme_in(t, type)))
        kiln_impl_start_places(t, type);
}

/* As unsigned numbers, indices are all below -1. */
KILN_IMPL_DEVICE void kiln_impl_merge_places(kiln_impl_accumulator *t, const kiln_impl_accumulator *other,
                                             kiln_type type)
{
    const kiln_impl_accumulator before = *t;
    kiln_impl_merge_extremes(t, other, type);
    KILN_IMPL_UNROLL
    for (int i = 0; i < 2; i++) {
        const int at = KILN_IMPL_INDEX_CELLS + i;
        const uint64_t value = kiln_impl_whole_cell(t, i);
        const uint64_t mine =
            kiln_impl_whole_cell(&before, i) == value ? kiln_impl_whole_cell(&before, at) : UINT64_MAX;
        const uint64_t theirs = kiln_impl_whole_cell(other, i) == value ? kiln_impl_whole_cell(other, at) : UINT64_MAX;
        kiln_impl_set_whole_cell(t, at, mine < theirs ? mine : theirs);
    }
}

KILN_IMPL_DEVICE void kiln_impl_op_places(const kiln_impl_accumulator *t, const kiln_impl_results *to)
{
    KILN_IMPL_UNROLL
    for (int i = 0; i < 2; i++) {
        const double value = kiln_impl_as_double(kiln_impl_held(t, i, to->what.type));
        int64_t x = -1, y = -1;
        if (kiln_impl_index_in(t, i) >= 0)
            kiln_impl_locate(to, kiln_impl_index_in(t, i), value, &x, &y);
        kiln_impl_put_result(to, i, 0, x < 0 ? 0 : value);
        kiln_impl_put_result(to, 2 + i, 0, (double)x);
        kiln_impl_put_result(to, 2 + i, 1, (double)y);
    }
}
#endif

#endif
