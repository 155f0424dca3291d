/* Loads a patch that may stick out of its image, where a border stands in. Vectors fill the middle of each row. The
 * edge columns, which are outside the image or share a vector with its outside, go element by element. */
#ifndef KILN_IMPL_BLOCK_HALO_H
#define KILN_IMPL_BLOCK_HALO_H

#include "border.h"
#include "patch.h"

enum {
    KILN_IMPL_SHIFTED_DEPTH = 3, /* vectors out of phase that a thread has in flight */
    KILN_IMPL_EDGE_DEPTH = 6     /* and elements of an edge column */
};

/* A source with its border. */
typedef struct {
    kiln_impl_operand view;
    kiln_impl_fold x; /* in pixels */
    kiln_impl_fold y;
    kiln_impl_channels channels;
    uint64_t value[4]; /* a constant border's element for each channel */
    bool constant;
} kiln_impl_bordered;

#if KILN_IMPL_DEVICE_PASS
/* Columns of a patch, from `first` up to `end`. */
typedef struct {
    int32_t first;
    int32_t end;
} kiln_impl_span;

KILN_IMPL_DEVICE kiln_impl_span kiln_impl_inside_span(const kiln_impl_bordered *source, const kiln_impl_patch *patch)
{
    const int32_t elements = source->x.size * (int32_t)source->channels.count.value;
    const kiln_impl_span span = {kiln_impl_max_int(-patch->x, 0), kiln_impl_min_int(elements - patch->x, patch->width)};
    return span;
}

/* Asks for the part that is inside the image. A kernel may do so before kiln_impl_begin_halo(). */
KILN_IMPL_DEVICE void kiln_impl_prefetch_patch(const kiln_impl_bordered *source, uint32_t image,
                                               const kiln_impl_patch *patch, kiln_impl_lanes lanes)
{
    const kiln_impl_operand view = kiln_impl_image_of(&source->view, image);
    const kiln_impl_span inside = kiln_impl_inside_span(source, patch);
    const int32_t end = (patch->x + inside.end) * patch->unit;
    if (!kiln_impl_has_all_channels(&source->channels, patch->unit))
        return;
    KILN_IMPL_NO_UNROLL
    for (int32_t y = patch->y + (int32_t)lanes.index; y < patch->y + patch->rows; y += (int32_t)lanes.count) {
        if (kiln_impl_is_outside(&source->y, y))
            continue;
        KILN_IMPL_NO_UNROLL
        for (int32_t at = (patch->x + inside.first) * patch->unit; at < end; at += KILN_IMPL_CACHE_LINE)
            kiln_impl_prefetch(kiln_impl_byte_at(&view, y, at));
    }
}

/* Sets what is outside the image to `value`, by channel: first the rows that are, and then the other rows' ends. */
KILN_IMPL_DEVICE void kiln_impl_fill_outside(const kiln_impl_bordered *source, const uint64_t *value,
                                             const kiln_impl_patch *patch, kiln_impl_lanes lanes)
{
    const kiln_impl_span inside = kiln_impl_inside_span(source, patch);
    const int32_t above = kiln_impl_max_int(-patch->y, 0);
    const int32_t within = kiln_impl_min_int(source->y.size - patch->y, patch->rows) - above;
    KILN_IMPL_NO_UNROLL
    for (int32_t n = (int32_t)lanes.index; within < patch->rows && n < patch->width; n += (int32_t)lanes.count) {
        const uint64_t element = value[kiln_impl_patch_column(&source->channels, patch->x + n).channel];
        KILN_IMPL_NO_UNROLL
        for (int32_t row = 0; row < patch->rows - within; row++)
            kiln_impl_put_shared(kiln_impl_in_patch(patch, n, row < above ? row : row + within), element, patch->unit);
    }
    KILN_IMPL_NO_UNROLL
    for (int32_t n = 0; n < patch->width - (inside.end - inside.first); n++) {
        const int32_t column = n < inside.first ? n : n - inside.first + inside.end;
        const uint64_t element = value[kiln_impl_patch_column(&source->channels, patch->x + column).channel];
        KILN_IMPL_NO_UNROLL
        for (int32_t row = (int32_t)lanes.index; row < within; row += (int32_t)lanes.count)
            kiln_impl_put_shared(kiln_impl_in_patch(patch, column, above + row), element, patch->unit);
    }
}

KILN_IMPL_DEVICE bool kiln_impl_rows_are_inside(const kiln_impl_bordered *source, const kiln_impl_patch *patch)
{
    return patch->y >= 0 && patch->y + patch->rows <= source->y.size;
}

/* Whether a row of the patch comes from the image. */
KILN_IMPL_DEVICE bool kiln_impl_is_loaded(const kiln_impl_bordered *source, const kiln_impl_patch *patch, int32_t row)
{
    return row < patch->rows && !(source->constant && kiln_impl_is_outside(&source->y, patch->y + row));
}

/* The address of a byte in such a row. */
KILN_IMPL_DEVICE const char *kiln_impl_folded_row(const kiln_impl_bordered *source, const char *byte, int32_t y)
{
    return byte + (size_t)(uint32_t)kiln_impl_folded(&source->y, y) * (uint32_t)source->view.step;
}

/* Copies one column of vectors in aligned pieces of `size` bytes, in every `pass`th row from `row` on, where all rows
 * are inside the image. `from` is its byte in the image's first row. */
KILN_IMPL_DEVICE void kiln_impl_copy_column(const kiln_impl_bordered *source, const kiln_impl_patch *patch, char *to,
                                            const char *from, int32_t row, int32_t pass, int size)
{
    const uint32_t step = (uint32_t)source->view.step;
    from += (size_t)(uint32_t)(patch->y + row) * step;
    to += (ptrdiff_t)(row * patch->pitch);
    KILN_IMPL_NO_UNROLL
    for (; row < patch->rows; row += pass) {
        KILN_IMPL_UNROLL
        for (int at = 0; at < KILN_IMPL_VECTOR; at += size)
            kiln_impl_start_copy(to + at, from + at, size);
        from += (size_t)(uint32_t)pass * step;
        to += (ptrdiff_t)(pass * patch->pitch);
    }
}

/* The same for any rows, in any phase. */
KILN_IMPL_DEVICE void kiln_impl_load_column(const kiln_impl_bordered *source, const kiln_impl_patch *patch, char *to,
                                            const char *from, int32_t row, int32_t pass)
{
    KILN_IMPL_NO_UNROLL
    for (; row < patch->rows; row += KILN_IMPL_SHIFTED_DEPTH * pass) {
        uint32_t words[KILN_IMPL_SHIFTED_DEPTH][8] = {{0}}, phases[KILN_IMPL_SHIFTED_DEPTH];
        KILN_IMPL_UNROLL
        for (int d = 0; d < KILN_IMPL_SHIFTED_DEPTH; d++) {
            const int32_t y = patch->y + kiln_impl_min_int(row + d * pass, patch->rows - 1);
            phases[d] =
                kiln_impl_start_load(words[d], kiln_impl_folded_row(source, from, y), KILN_IMPL_VECTOR, patch->unit);
        }
        KILN_IMPL_UNROLL
        for (int d = 0; d < KILN_IMPL_SHIFTED_DEPTH; d++) {
            kiln_impl_shift_down(words[d], KILN_IMPL_VECTOR, phases[d], patch->unit, KILN_IMPL_VECTOR);
            if (kiln_impl_is_loaded(source, patch, row + d * pass))
                kiln_impl_store_shared(to + (ptrdiff_t)((row + d * pass) * patch->pitch), words[d], KILN_IMPL_VECTOR);
        }
    }
}

/* Loads column x of the patch, in a few rows from `row` on. `inside` is a constant. */
KILN_IMPL_DEVICE void kiln_impl_load_edge_run(const kiln_impl_bordered *source, const kiln_impl_patch *patch,
                                              const char *from, int32_t x, int32_t row, bool inside)
{
    kiln_impl_value values[KILN_IMPL_EDGE_DEPTH];
    KILN_IMPL_UNROLL
    for (int d = 0; d < KILN_IMPL_EDGE_DEPTH; d++) {
        const int32_t y = patch->y + kiln_impl_min_int(row + d, patch->rows - 1);
        values[d] = kiln_impl_load_value(inside ? from + (size_t)(uint32_t)y * (uint32_t)source->view.step
                                                : kiln_impl_folded_row(source, from, y),
                                         patch->unit);
    }
    KILN_IMPL_UNROLL
    for (int d = 0; d < KILN_IMPL_EDGE_DEPTH; d++)
        if (inside ? row + d < patch->rows : kiln_impl_is_loaded(source, patch, row + d))
            kiln_impl_put_shared(kiln_impl_in_patch(patch, x, row + d), values[d], patch->unit);
}

/* Loads the columns of `all` that aren't in `middle`. */
KILN_IMPL_DEVICE void kiln_impl_load_edges(const kiln_impl_bordered *source, const char *data,
                                           const kiln_impl_patch *patch, kiln_impl_span all, kiln_impl_span middle,
                                           kiln_impl_lanes lanes)
{
    const int32_t left = kiln_impl_max_int(middle.first - all.first, 0);
    const uint32_t columns = (uint32_t)(left + kiln_impl_max_int(all.end - middle.end, 0));
    const uint32_t runs = (uint32_t)(patch->rows + KILN_IMPL_EDGE_DEPTH - 1) / KILN_IMPL_EDGE_DEPTH;
    KILN_IMPL_NO_UNROLL
    for (uint32_t n = lanes.index; n < columns * runs; n += lanes.count) {
        const int32_t k = (int32_t)(n % columns), row = (int32_t)(n / columns) * KILN_IMPL_EDGE_DEPTH;
        const int32_t x = k < left ? all.first + k : middle.end + k - left;
        kiln_impl_column column = kiln_impl_patch_column(&source->channels, patch->x + x);
        column.pixel = kiln_impl_folded(&source->x, column.pixel);
        const char *from = data + kiln_impl_column_offset(&source->channels, column, patch->unit);
        if (kiln_impl_rows_are_inside(source, patch))
            kiln_impl_load_edge_run(source, patch, from, x, row, true);
        else
            kiln_impl_load_edge_run(source, patch, from, x, row, false);
    }
}

/* The patch has some of the image. `vectors` is at least those that hold a row of it, and they may be written whole.
 * It is ready after kiln_impl_finish_halo(). */
KILN_IMPL_DEVICE void kiln_impl_load_patch(const kiln_impl_bordered *source, uint32_t image,
                                           const kiln_impl_patch *patch, const kiln_impl_divisor *vectors,
                                           kiln_impl_lanes lanes)
{
    const char *data = kiln_impl_image_of(&source->view, image).data;
    const int unit = patch->unit, per = KILN_IMPL_VECTOR / unit;
    const int32_t skew = (int32_t)((uint32_t)(uintptr_t)patch->at % KILN_IMPL_VECTOR) / unit, x = patch->x - skew;
    const bool in_phase =
        (((uint32_t)(uintptr_t)data + (uint32_t)(x * unit)) | (uint32_t)source->view.step) % KILN_IMPL_VECTOR == 0;
    /* Out of phase, a vector is cut from two, which may start a vector before it and end one after. */
    const int32_t margin = in_phase ? 0 : per, elements = source->x.size * (int32_t)source->channels.count.value;
    kiln_impl_span middle = {((kiln_impl_max_int(margin - x, 0) + per - 1) & -per) - skew,
                             (kiln_impl_min_int(elements - margin - x, skew + patch->width + per - 1) & -per) - skew};
    const kiln_impl_span whole = {0, patch->width};
    const kiln_impl_span all = source->constant ? kiln_impl_inside_span(source, patch) : whole;
    if (middle.end <= middle.first || !kiln_impl_has_all_channels(&source->channels, unit))
        middle.first = middle.end = all.end;

    const uint32_t row = kiln_impl_divide(lanes.index, vectors);
    const int32_t pass = kiln_impl_max_int((int32_t)kiln_impl_divide(lanes.count, vectors), 1);
    KILN_IMPL_NO_UNROLL
    for (int32_t column = middle.first + (int32_t)(lanes.index - row * vectors->value) * per;
         column < middle.end && (int32_t)row < pass; column += (int32_t)lanes.count * per) {
        char *to = kiln_impl_in_patch(patch, column, 0);
        const char *from = data + (ptrdiff_t)((patch->x + column) * unit);
        if (in_phase && kiln_impl_rows_are_inside(source, patch))
            kiln_impl_copy_column(source, patch, to, from, (int32_t)row, pass, KILN_IMPL_VECTOR);
        else if (unit >= 4 && kiln_impl_rows_are_inside(source, patch))
            kiln_impl_copy_column(source, patch, to, from, (int32_t)row, pass, 4);
        else
            kiln_impl_load_column(source, patch, to, from, (int32_t)row, pass);
    }
    kiln_impl_load_edges(source, data, patch, all, middle, lanes);
    if (source->constant)
        kiln_impl_fill_outside(source, source->value, patch, lanes);
}

/* Comes before a kernel's first load. With `early`, the next kernel may then start, and prefetch while this one
 * computes. That saves a 4K frame of bytes 1.2 us, but costs 0.6 where the destination is the larger. */
KILN_IMPL_DEVICE void kiln_impl_begin_halo(bool early)
{
    kiln_impl_await_stream();
    if (early)
        kiln_impl_launch_dependents();
}

KILN_IMPL_DEVICE void kiln_impl_finish_halo(void)
{
    kiln_impl_await_copies();
    kiln_impl_sync_block();
}
#endif

#endif
