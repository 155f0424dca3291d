/* Plans the sheets of the kernel for narrow matrices. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_GATHER_LAUNCH_H
#define KILN_IMPL_ENGINE_LAYOUT_GATHER_LAUNCH_H

#include "gather.h"

/* The destinations of a call. */
typedef struct {
    int64_t planes, rows, width; /* the last in elements of `size` bytes, up to a few thousand */
    int size;
    size_t starts, steps; /* the bits of all their addresses, and of all their steps */
    bool dense;           /* all of them */
    bool costly;          /* an origin takes long to find */
    int64_t first, end;   /* the rows in which addresses step evenly */
} kiln_impl_narrow_views;

/* One destination, in all of whose rows addresses step evenly. */
KILN_IMPL_HOST kiln_impl_narrow_views kiln_impl_narrow_view(const void *data, size_t step, int64_t rows, int64_t width,
                                                            int size)
{
    const bool dense = step == (size_t)(width * size);
    const kiln_impl_narrow_views views = {1, rows, width, size, (uintptr_t)data, step, dense, false, 0, rows};
    return views;
}

/* Threads for a padded row of so many words. A warp that ends inside a sector writes only part of it, so they make
 * whole sectors unless too many would be idle. */
KILN_IMPL_HOST int64_t kiln_impl_pad_words(int64_t words, int word_bytes)
{
    const int64_t sector = KILN_IMPL_SECTOR / word_bytes, whole = kiln_impl_round_up(words, sector);
    return (whole == sector ? 2 * words > whole : 4 * words >= 3 * whole) ? whole : words;
}

/* Lays out a sheet, with enough threads in it for whole warps to write side by side. */
KILN_IMPL_HOST void kiln_impl_plan_sheet(kiln_impl_sheets *sheets, const kiln_impl_narrow_views *views)
{
    const int count = kiln_impl_word_elements(views->size),
              align = views->dense ? KILN_IMPL_SECTOR / views->size : count;
    const size_t places = views->starts | (views->dense ? 0 : views->steps);
    const int64_t early = places % (size_t)(align * views->size) ? align - 1 : 0;
    const int64_t row_words =
        kiln_impl_pad_words(kiln_impl_divide_up(views->width + early, count), count * views->size);
    const int64_t rows = views->dense ? kiln_impl_divide_up((int64_t)KILN_IMPL_GATHER_THREADS * count, views->width)
                                      : kiln_impl_divide_up(KILN_IMPL_GATHER_THREADS, row_words);
    sheets->sheet_rows = (uint32_t)kiln_impl_round_up(rows, align); /* so that all sheets have one phase */
    sheets->run_length = (uint32_t)views->width * (views->dense ? sheets->sheet_rows : 1);
    sheets->words =
        kiln_impl_divisor_of(views->dense ? kiln_impl_round_up(sheets->run_length + early, align) / count : row_words);
    sheets->threads = kiln_impl_divisor_of((int64_t)sheets->words.value * (views->dense ? 1 : sheets->sheet_rows));
    sheets->align_mask = (uint32_t)align - 1;
    sheets->planes = kiln_impl_divisor_of(views->planes);
    sheets->width = kiln_impl_divisor_of(views->width);
    sheets->rows = views->rows;
    sheets->ragged = !views->dense && (places | (size_t)(views->width * views->size)) % KILN_IMPL_SECTOR != 0;
}

/* Plans the sheets and the launch's grid. Returns false if the call is too large for one launch. */
KILN_IMPL_SHARED_HOST bool kiln_impl_plan_gather(kiln_impl_sheets *sheets, kiln_impl_launch *launch,
                                                 const kiln_impl_narrow_views *views)
{
    /* Taller stacks share the work of finding addresses, once there are threads enough for any card. */
    enum { many_threads = 1 << 18, usual_stack = 8, costly_stack = 32 }; /* the last for bytes, and less for wider */
    const int64_t costly =
        views->width * views->size > KILN_IMPL_CACHE_LINE / 2 ? 2 * (int64_t)costly_stack : (int64_t)costly_stack;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): it forgets that a checked view has a type */
    const int64_t tallest = kiln_impl_max(views->costly ? costly / views->size : 0, usual_stack);
    kiln_impl_plan_sheet(sheets, views);
    const int64_t all = kiln_impl_divide_up(views->rows, sheets->sheet_rows);
    const int64_t above = kiln_impl_min(kiln_impl_divide_up(views->first, sheets->sheet_rows), all);
    const int64_t even = kiln_impl_max(views->end / sheets->sheet_rows - above, 0);
    const int64_t wanted = even * sheets->threads.value * views->planes / many_threads + 1;
    const int64_t stack = kiln_impl_min(kiln_impl_round_up(wanted, KILN_IMPL_GATHER_DEPTH), tallest);
    sheets->stack = (uint32_t)stack;
    sheets->stacked = even / stack * stack;
    sheets->above = (uint32_t)above;
    sheets->loose = (uint32_t)(all - sheets->stacked);
    const int64_t each =
        kiln_impl_round_up((all - sheets->stacked + even / stack) * sheets->threads.value, KILN_IMPL_WARP_SIZE);
    if (each > KILN_IMPL_SLICE / views->planes)
        return false;
    launch->blocks = (uint32_t)kiln_impl_divide_up(each * views->planes, KILN_IMPL_GATHER_THREADS);
    launch->threads = KILN_IMPL_GATHER_THREADS;
    return true;
}

#endif
