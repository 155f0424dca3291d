/* The kernel that moves the elements of narrow matrices, whose rows are too short for the other engines' vectors.
 *
 * A destination is cut into sheets of a few rows. A sheet is one run if its rows are dense, and otherwise each row is a
 * run. A thread has one aligned word of a run. It asks once where the word's elements come from, and then writes that
 * word in each of a stack of sheets, since all its addresses step evenly from one sheet to the next. Sheets in which
 * they don't, and those left over, are loose: a thread stays in one. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_GATHER_H
#define KILN_IMPL_ENGINE_LAYOUT_GATHER_H

#include "../../block/packet.h"
#include "../../stamp/stamp.h"

enum { KILN_IMPL_GATHER_THREADS = 256, KILN_IMPL_GATHER_DEPTH = 4 /* sheets whose loads are in flight together */ };

typedef struct {
    int64_t rows;
    kiln_impl_divisor planes;         /* destinations, all of one shape; they take turns at warps */
    kiln_impl_divisor width;          /* elements in a row */
    kiln_impl_divisor threads, words; /* threads for a sheet, and for a run */
    uint32_t sheet_rows, run_length;
    uint32_t align_mask;   /* a run's words are counted from a multiple of this many elements, less one */
    uint32_t above, loose; /* loose sheets: those above the stacks, and all */
    uint32_t stack;        /* sheets in each */
    bool ragged;           /* rows may have only part of a sector */
    int64_t stacked;       /* sheets in all the stacks */
} kiln_impl_sheets;

KILN_IMPL_FN int kiln_impl_word_elements(int size)
{
    return size == 8 ? 2 : 4;
}

/* Defines name_narrow, the kernel's handle. `sheets` is that member of the job. */
/* clang-format off */
#define KILN_IMPL_GATHER_KERNEL(name, type, job_type, sheets, outlet, origin)                              \
    KILN_IMPL_RESIDENT_KERNEL(name##_gather, KILN_IMPL_GATHER_THREADS, 4, job_type,                        \
                     kiln_impl_gather_words(&job->sheets, job, outlet, origin, (int)kiln_type_size(type))) \
    KILN_IMPL_HANDLE(name##_narrow, name##_gather)
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* An element, and the way to the one in the next row of the destination. */
typedef struct {
    char *at;
    ptrdiff_t step;
} kiln_impl_trail;

/* The first element of a destination. */
typedef kiln_impl_trail kiln_impl_outlet_fn(const void *job, uint32_t plane);

/* What fills element x of a destination's row y. Instead of an address, it may give NULL and set the value. */
typedef kiln_impl_trail kiln_impl_origin_fn(const void *job, uint32_t plane, int64_t y, uint32_t x, uint32_t *value,
                                            int size);

/* A thread's word, with steps from sheet to sheet. Addresses are integers, since they step on past the views. */
typedef struct {
    uintptr_t to, to_step, from[4], from_steps[4];
    uint32_t constants[4][2];
    uint32_t owned, loaded; /* a bit for each element; one that isn't loaded is a constant */
    uint32_t expected;      /* 1 + a byte at which a row starts or ends inside a sector, or 0 */
} kiln_impl_word;

KILN_IMPL_DEVICE char *kiln_impl_word_in(const kiln_impl_word *word, int sheet)
{
    return (char *)(word->to + (size_t)sheet * word->to_step);
}

/* Stores `count` elements together. */
KILN_IMPL_DEVICE void kiln_impl_store_elements(char *to, uint32_t (*values)[2], int count, int size)
{
    uint32_t packed[4] = {0};
    KILN_IMPL_UNROLL
    for (int n = 0; n < (size == 8 ? 2 * count : count); n++) {
        if (size == 8)
            packed[n] = values[n / 2][n % 2];
        else
            packed[n * size / 4] += values[n][0] << n * size % 4 * 8;
    }
    kiln_impl_store(to, packed, count * size);
}

/* Stores those of two elements that have a bit in `pairs` or `singles`. */
KILN_IMPL_DEVICE void kiln_impl_store_part(char *to, uint32_t (*values)[2], uint32_t pairs, uint32_t singles, int size)
{
    if (size < 8 && pairs & 1)
        kiln_impl_store_elements(to, values, 2, size);
    if (singles & 1)
        kiln_impl_store(to, values[0], size);
    if (singles & 2)
        kiln_impl_store(to + size, values[1], size);
}

/* Writes the word in the next few sheets of its stack. Small words keep too few bytes in flight, so with `more` it
 * prefetches for those after. */
KILN_IMPL_DEVICE void kiln_impl_move_words(kiln_impl_word *word, size_t step, bool more, int size)
{
    const int count = kiln_impl_word_elements(size);
    uint32_t values[KILN_IMPL_GATHER_DEPTH][4][2];
    if (word->expected)
        kiln_impl_prefetch_sectors((const char *)word->to + (word->expected - 1), step, KILN_IMPL_GATHER_DEPTH,
                                   word->to_step);
    KILN_IMPL_UNROLL
    for (int n = 0; n < KILN_IMPL_GATHER_DEPTH * count; n++) {
        const int d = n / count, k = n % count;
        values[d][k][0] = word->constants[k][0];
        values[d][k][1] = word->constants[k][1];
        if (word->loaded >> k & 1)
            kiln_impl_load(values[d][k], (const char *)word->from[k], size);
        word->from[k] += word->from_steps[k];
    }
    KILN_IMPL_UNROLL
    for (size_t d = 0; d < KILN_IMPL_GATHER_DEPTH && more && word->loaded & 1; d++)
        kiln_impl_prefetch((const char *)(word->from[0] + d * word->from_steps[0]));
    if (word->owned == (1U << count) - 1) {
        KILN_IMPL_UNROLL
        for (int d = 0; d < KILN_IMPL_GATHER_DEPTH; d++)
            kiln_impl_store_elements(kiln_impl_word_in(word, d), values[d], count, size);
    } else if (word->owned) { /* in pairs, since L2 takes longer over part of a sector than over several whole ones */
        const uint32_t pairs = word->owned & word->owned >> 1 & 5, singles = word->owned & ~(3 * pairs);
        KILN_IMPL_UNROLL
        for (int n = 0; n < KILN_IMPL_GATHER_DEPTH * count; n += 2) {
            const int d = n / count, k = n % count;
            kiln_impl_store_part(kiln_impl_word_in(word, d) + (ptrdiff_t)k * size, values[d] + k, pairs >> k,
                                 singles >> k, size);
        }
    }
    word->to += KILN_IMPL_GATHER_DEPTH * word->to_step;
}

KILN_IMPL_DEVICE void kiln_impl_gather_words(const kiln_impl_sheets *sheets, const void *job,
                                             kiln_impl_outlet_fn *outlet, kiln_impl_origin_fn *origin, int size)
{
    const int count = kiln_impl_word_elements(size);
    const uint32_t thread = kiln_impl_block() * KILN_IMPL_GATHER_THREADS + kiln_impl_thread();
    const uint32_t warp = kiln_impl_divide(thread / KILN_IMPL_WARP_SIZE, &sheets->planes);
    const uint32_t plane = thread / KILN_IMPL_WARP_SIZE - warp * sheets->planes.value;
    const uint32_t in_plane = warp * KILN_IMPL_WARP_SIZE + thread % KILN_IMPL_WARP_SIZE;
    const uint32_t share = kiln_impl_divide(in_plane, &sheets->threads),
                   slot = in_plane - share * sheets->threads.value;
    const uint32_t run = kiln_impl_divide(slot, &sheets->words), place = slot - run * sheets->words.value;
    const int64_t into_stacks = ((int64_t)share - sheets->loose) * sheets->stack;
    const bool loose = share < sheets->loose;
    const int64_t sheet = !loose ? sheets->above + into_stacks : share + (share < sheets->above ? 0 : sheets->stacked);
    const int64_t top = sheet * sheets->sheet_rows + run;
    const bool present = into_stacks < sheets->stacked;
    const uint32_t rows_apart = loose ? 0 : sheets->sheet_rows;

    const kiln_impl_trail dst = outlet(job, plane);
    const uintptr_t start = (uintptr_t)dst.at + (size_t)top * (size_t)dst.step;
    const int first = (int)place * count - (int)((uint32_t)start / (uint32_t)size & sheets->align_mask);
    kiln_impl_word word = {
        start + (size_t)first * (size_t)size, (size_t)dst.step * rows_apart, {0}, {0}, {{0}}, 0, 0, 0};
    KILN_IMPL_UNROLL
    for (int k = 0; k < count; k++) {
        const uint32_t n = (uint32_t)(first + k), row = kiln_impl_divide(n, &sheets->width);
        if (!present || n >= sheets->run_length || top + row >= sheets->rows)
            continue;
        const kiln_impl_trail src =
            origin(job, plane, top + row, n - row * sheets->width.value, word.constants[k], size);
        word.from[k] = (uintptr_t)src.at;
        word.from_steps[k] = (size_t)src.step * rows_apart;
        word.owned |= 1U << k;
        if (sheets->ragged && (n + 1 == sheets->run_length || (n == 0 && start % KILN_IMPL_SECTOR)))
            word.expected = (uint32_t)(1 + k * size);
        word.loaded |= (uint32_t)(src.at != NULL) << k;
    }
    kiln_impl_await_stream();
    const uint32_t turns = kiln_impl_warp_any(!loose) ? sheets->stack : 1;
    KILN_IMPL_NO_UNROLL
    for (uint32_t done = 0; done < turns; done += KILN_IMPL_GATHER_DEPTH)
        kiln_impl_move_words(&word, (size_t)dst.step, size < 4 && done + KILN_IMPL_GATHER_DEPTH < turns, size);
}
#endif

#endif
