/* Lays out an element-wise case's operands, and times the floor, kiln and its peers on them. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bench.h"

enum { BORDER = 8 }; /* pixels on each side */

/* A case's operands, in as many sets as the rotation needs. */
typedef struct {
    const bench_case *c;
    op_args sets[MOST_SETS];
    int count;
    size_t bytes; /* that the floor moves */
} workload;

typedef struct {
    contender *run;
    const workload *w;
} entry;

static void call_entry(const void *context, int number)
{
    const entry *e = context;
    e->run(e->w->c, &e->w->sets[number % e->w->count]);
}

static double time_calls(contender *run, const workload *w)
{
    const entry e = {run, w};
    return time_batches(call_entry, &e, calls_for(w->bytes));
}

static bool run_kiln(const bench_case *c, const op_args *args)
{
    return c->op->run(args) == KILN_OK;
}

/* An operand's parent, with no data, and with no channels if the operation has no such operand. */
static kiln_mat parent_of(const bench_case *c, int operand)
{
    const op_traits *op = &c->op->traits;
    const kiln_mat frame =
        frame_of(c->size, c->channels, (size_t)fmax((double)size_of(op->type), (double)size_of(op->to)));
    const int64_t more = is_in(op->kind, BORDERS) && operand == FIRST_DST ? 2 * BORDER : 0;
    const bool turned = is_in(op->kind, TRANSPOSES);
    return parent_in(shape_of_view(op, operand, (turned ? frame.cols : frame.rows) + more,
                                   (turned ? frame.rows : frame.cols) + more, c->channels),
                     c->layout);
}

/* The mask's bytes, and those that it selects in each other view. `select` reads its second source where the mask is
 * clear, which is as often, and writes everywhere. */
static size_t least_bytes(const bench_case *c, mask_kind mask)
{
    size_t total = 0;
    for (int i = 0; i < VIEWS; i++) {
        const bool written = i >= FIRST_DST && i < MASK_VIEW;
        const bool whole = i == MASK_VIEW || (written && c->op->traits.kind == SELECT);
        total += bytes_selected(view_in(parent_of(c, i), c->layout, i), written, whole ? NO_MASK : mask);
    }
    return total;
}

static op_args parameters_of(const bench_case *c)
{
    const op_kind kind = c->op->traits.kind;
    op_args args = {.scalar = kiln_scalar_of(91, 42, 7, 120),
                    .scalar2 = kiln_scalar_of(200, 180, 160, 140),
                    .numbers = {0.75, 0.25, 3},
                    .top = BORDER,
                    .left = BORDER,
                    .stream = bench_stream()};
    if (is_in(kind, SHIFTS) || kind == CONVERT_SCALED)
        args.scalar = kiln_scalar_of(1, 2, 3, 4);
    if (c->channels > 4) {
        args.scalar = kiln_scalar_all(args.scalar.v[1]);
        args.scalar2 = kiln_scalar_all(args.scalar2.v[1]);
    }
    if (is_in(kind, THRESHOLDS))
        args.numbers[0] = is_integer(c->op->traits.type) ? 91 : 0;
    for (int i = 0; i < c->channels; i++)
        args.order[i] = c->channels - 1 - i;
    return args;
}

static void lay_out(workload *w, const bench_case *c)
{
    w->c = c;
    w->count = sets_for(least_bytes(c, NO_MASK));
    for (int set = 0; set < w->count; set++)
        w->sets[set] = parameters_of(c);
    for (int i = 0; i < VIEWS; i++) {
        kiln_mat parent = parent_of(c, i);
        const size_t spacing = whole_pages(bytes_in(parent));
        for (int set = 0; parent.channels && set < w->count; set++) {
            parent.data = pool(i, spacing * (size_t)w->count) + spacing * (size_t)set;
            *view_at(&w->sets[set], i) = view_in(parent, c->layout, i);
            if (i == MASK_VIEW)
                draw_mask(w->sets[set].mask, c->mask, bench_stream());
        }
    }
}

/* A peer's arithmetic may round another way, or have its own answer for a division by zero. */
static double check_and_time(contender *run, const workload *w)
{
    const op_traits *op = &w->c->op->traits;
    for (int i = FIRST_DST; i < MASK_VIEW && parent_of(w->c, i).channels; i++)
        fill_noise(pool(i, 0), whole_pages(bytes_in(parent_of(w->c, i))), bench_stream());
    if (!run(w->c, &w->sets[0]))
        return NAN;
    const bool roughly = run != run_kiln && is_in(op->kind, COMPUTED);
    return matches_reference(op, &w->sets[0], roughly) ? time_calls(run, w) : -1;
}

timings measure(const bench_case *c)
{
    static workload w;
    timings t = {.npp = NAN, .cub = NAN};
    w.bytes = least_bytes(c, c->mask);
    t.floor = time_floor(w.bytes);
    lay_out(&w, c);
    t.kiln = check_and_time(run_kiln, &w);
#ifdef HAVE_NPP
    t.npp = !has_peers(c) ? NAN : check_and_time(run_npp, &w);
#endif
#ifdef HAVE_CUB
    t.cub = !has_peers(c) ? NAN : check_and_time(run_cub, &w);
#endif
    return t;
}

static bool run_empty(const bench_case *c, const op_args *args)
{
    (void)c;
    launch_empty(args->stream);
    return true;
}

/* Microseconds of the caller's time for a call, in a burst that is too short to fill CUDA's queue. */
static double time_burst(contender *run, const bench_case *c, const op_args *args)
{
    enum { CALLS = 100 };
    struct timespec start, end;
    check_cuda(cudaStreamSynchronize(bench_stream()));
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < CALLS; i++)
        if (!run(c, args))
            check_cuda(cudaErrorInvalidValue);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e6 + (double)(end.tv_nsec - start.tv_nsec) / 1e3) / CALLS;
}

void report_host_cost(void)
{
    enum { BURSTS = 101, SIDE = 64 };
    static workload w;
    printf("%-28s %8s %8s %6s\n", "host cost, us", "bare", "kiln", "ratio");
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        if (op->traits.type != KILN_UCHAR || op->traits.to != KILN_UCHAR)
            continue;
        const bench_case c = {op, NULL, 3, FULL_HD, SKEWED, op->traits.has_mask ? BLOBS : NO_MASK};
        lay_out(&w, &c);
        op_args *args = &w.sets[0];
        for (int i = 0; i < VIEWS; i++) {
            const int64_t side = i == 0 && is_in(op->traits.kind, BORDERS) ? SIDE - 2 * BORDER : SIDE;
            if (view_at(args, i)->rows > 1)
                *view_at(args, i) = kiln_mat_roi(*view_at(args, i), 0, 0, side, side);
        }
        double bare[BURSTS], kiln[BURSTS];
        for (int i = 0; i < BURSTS; i++) {
            bare[i] = time_burst(run_empty, &c, args);
            kiln[i] = time_burst(run_kiln, &c, args);
        }
        const double bare_us = median(bare, BURSTS), kiln_us = median(kiln, BURSTS);
        printf("%-28s %8.2f %8.2f %6.2f\n", op->name, bare_us, kiln_us, kiln_us / bare_us);
    }
}
