/* Medians of side 5 and 7, by sorting networks. A thread walks down a column. */
#ifndef KILN_IMPL_ENGINE_STENCIL_MEDIAN_H
#define KILN_IMPL_ENGINE_STENCIL_MEDIAN_H

#include "tile.h"

/* A network takes two neighbouring narrow elements, as the halves of one key. */
KILN_IMPL_DEVICE kiln_type kiln_impl_key_type(kiln_type type)
{
    return type == KILN_UCHAR ? KILN_USHORT : type == KILN_SCHAR ? KILN_SHORT : type;
}

/* The `side` keys of one row of the window, in order. */
KILN_IMPL_DEVICE void kiln_impl_sort_row(kiln_impl_value *keys, const char *from, int32_t spacing, int side,
                                         kiln_type type)
{
    const int size = (int)kiln_type_size(type);
    const kiln_type key = kiln_impl_key_type(type);
    KILN_IMPL_UNROLL
    for (int n = 0; n < side; n++, from += spacing) {
        const kiln_impl_value first = kiln_impl_get_shared(from, size);
        keys[n] = size >= 4 ? kiln_impl_to_key(first, type)
                            : kiln_impl_pick_bytes((uint32_t)first, (uint32_t)kiln_impl_get_shared(from + size, size),
                                                   size == 1 ? 0x4400 : 0x5410);
    }
    KILN_IMPL_UNROLL
    for (int n = 0; n < side - 1; n += 2)
        kiln_impl_merge_keys(keys + n, 1, 1, key);
    kiln_impl_merge_keys(keys + side - 3, 2, 1, key);
    if (side == 7)
        kiln_impl_merge_keys(keys, 2, 2, key);
    kiln_impl_merge_keys(keys, side - 3, 3, key);
}

KILN_IMPL_DEVICE void kiln_impl_copy_keys(kiln_impl_value *to, const kiln_impl_value *from, int count)
{
    KILN_IMPL_UNROLL
    for (int n = 0; n < count; n++)
        to[n] = from[n];
}

/* Stores the median of one sorted row and the side + 1 middle keys of the window's other rows. */
KILN_IMPL_DEVICE void kiln_impl_put_median(char *to, const kiln_impl_value *row, const kiln_impl_value *middle,
                                           int side, kiln_type type)
{
    const int size = (int)kiln_type_size(type);
    const kiln_type key = kiln_impl_key_type(type);
    kiln_impl_value median = middle[side];
    KILN_IMPL_UNROLL
    for (int n = 0; n < side; n++)
        median =
            kiln_impl_extreme_key(median, kiln_impl_extreme_key(middle[n], row[side - 1 - n], key, false), key, true);
    kiln_impl_put_shared(to,
                         size == 1 ? kiln_impl_pick_bytes((uint32_t)median, 0, 0x31) : kiln_impl_from_key(median, type),
                         size < 4 ? 2 * size : size);
}

/* Each step takes in two rows, and gives two results, which share all but their outer rows. Those inner rows are merged
 * in pairs, each of which serves several steps. */
KILN_IMPL_DEVICE void kiln_impl_walk_network(const kiln_impl_stencil_tile *t, kiln_impl_strip strip, int side,
                                             kiln_type type)
{
    const int32_t unit = (int32_t)kiln_type_size(type), spacing = t->channels * unit, x = strip.x * unit;
    const int inner = side * (side - 1), newest = inner - 2 * side, reach = side / 2, tops_kept = reach * side;
    const kiln_type key = kiln_impl_key_type(type);
    kiln_impl_value pairs[42] = {0}, tops[28] = {0}, bottom[7] = {0};
    KILN_IMPL_NO_UNROLL
    for (int32_t row = strip.row - 2 * reach; row < strip.end; row += 2) {
        const char *from = kiln_impl_source_at(t, x - reach * spacing, row + 2 * reach);
        kiln_impl_copy_keys(tops, tops + side, tops_kept);
        kiln_impl_copy_keys(pairs, pairs + side + side, newest);
        kiln_impl_sort_row(tops + tops_kept, from, spacing, side, type);
        kiln_impl_copy_keys(pairs + newest, bottom, side);
        kiln_impl_copy_keys(pairs + newest + side, tops + tops_kept, side);
        kiln_impl_merge_keys(pairs + newest, side, side, key);
        kiln_impl_sort_row(bottom, from + t->pitch, spacing, side, type);
        if (row < strip.row)
            continue;
        kiln_impl_value all[42];
        kiln_impl_copy_keys(all, pairs, inner);
        kiln_impl_merge_keys(all, 2 * side, 2 * side, key);
        if (side == 7)
            kiln_impl_merge_keys(all, 4 * side, 2 * side, key);
        kiln_impl_put_median(kiln_impl_result_at(t, x, row), tops, all + (inner - side) / 2, side, type);
        kiln_impl_put_median(kiln_impl_result_at(t, x, row + 1), bottom, all + (inner - side) / 2, side, type);
    }
}

KILN_IMPL_DEVICE void kiln_impl_median_network(const kiln_impl_stencil_job *job, kiln_type type)
{
    const int elements = kiln_impl_is_narrow(type) ? 2 : 1;
    const kiln_impl_stencil_tile t = kiln_impl_find_stencil_tile(job, KILN_IMPL_NETWORK_THREADS);
    const kiln_impl_strip strip = kiln_impl_strip_of(&t, job->width / elements, elements, 2);
    kiln_impl_load_halo(&t, type);
    if (strip.row < strip.end && job->window_width == 5)
        kiln_impl_walk_network(&t, strip, 5, type);
    else if (strip.row < strip.end)
        kiln_impl_walk_network(&t, strip, 7, type);
    kiln_impl_store_results(&t, &job->dst, 0, type, type);
}

#endif
