/* Lays out a case's operands, and times the floor, kiln and its peers on them. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bench.h"

enum { BORDER = 8 }; /* pixels on each side */

static struct {
    char *data;
    size_t size;
} pools[VIEWS];

/* At least this many bytes of noise. */
static char *pool(int operand, size_t bytes)
{
    if (pools[operand].size < bytes) {
        check_cuda(cudaFree(pools[operand].data));
        check_cuda(cudaMalloc((void **)&pools[operand].data, bytes));
        pools[operand].size = bytes;
        fill_noise(pools[operand].data, bytes, bench_stream());
    }
    return pools[operand].data;
}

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
    return time_batches(call_entry, &e, (int)fmin(fmax(3e9 / (double)w->bytes, 3), 200)); /* about a millisecond */
}

static bool run_floor(const bench_case *c, const op_args *args)
{
    (void)c;
    launch_floor(args->src[0].data, args->dst[0].data, args->dst[0].step, args->stream);
    return true;
}

static bool run_kiln(const bench_case *c, const op_args *args)
{
    return c->op->run(args) == KILN_OK;
}

double time_floor(size_t bytes)
{
    static workload w;
    const size_t half = whole_pages(bytes / 2);
    w.bytes = bytes;
    w.count = sets_for(bytes);
    char *from = pool(0, half * (size_t)w.count), *to = pool(FIRST_DST, half * (size_t)w.count);
    for (int i = 0; i < w.count; i++) {
        w.sets[i].src[0].data = from + half * (size_t)i;
        w.sets[i].dst[0] = kiln_mat_wrap(to + half * (size_t)i, 1, (int64_t)bytes / 2, 1, KILN_UCHAR, 0);
        w.sets[i].stream = bench_stream();
    }
    return time_calls(run_floor, &w);
}

/* An operand's parent, with no data, and with no channels if the operation has no such operand. */
static kiln_mat parent_of(const bench_case *c, int operand)
{
    const op_traits *op = &c->op->traits;
    const int64_t side =
        (size_t)c->channels * (size_t)fmax((double)size_of(op->type), (double)size_of(op->to)) < 8 ? 16384 : 8192;
    const int64_t cols[SIZES] = {1920, 3840, side}, rows[SIZES] = {1080, 2160, side};
    const int64_t more = is_border(op->kind) && operand == FIRST_DST ? 2 * BORDER : 0;
    const bool turned = is_turned(op->kind);
    return shape_of_view(op, operand, (turned ? cols : rows)[c->size] + more, (turned ? rows : cols)[c->size] + more,
                         c->channels);
}

static kiln_mat view_in(kiln_mat parent, layout how, int operand)
{
    /* In elements. Each source is out of phase with the first destination, for every element size. */
    static const size_t skews[VIEWS] = {2, 4, 6, 8, 10, 1, 2, 3, 4, 5, 7};
    if (how == DENSE || parent.rows == 1) /* a table */
        return parent;
    kiln_mat view = kiln_mat_roi(parent, how == ROI, how == ROI, parent.cols - 1, parent.rows - 1);
    if (how == SKEWED)
        view.data = (char *)view.data + skews[operand] * size_of(view.type);
    return view;
}

static size_t bytes_in(kiln_mat m)
{
    return (size_t)(m.rows * m.cols * m.channels) * size_of(m.type);
}

/* Each view's bytes once; a random mask leaves no sector whole, so memory has to read the destination too. */
static size_t least_bytes(const bench_case *c, bool with_destination_read)
{
    size_t total = 0;
    for (int i = 0; i < VIEWS; i++) {
        const size_t bytes = bytes_in(view_in(parent_of(c, i), c->layout, i));
        total += i == FIRST_DST && with_destination_read ? 2 * bytes : bytes;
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
    if (is_shift(kind) || kind == CONVERT_SCALED)
        args.scalar = kiln_scalar_of(1, 2, 3, 4);
    if (is_among(kind, BINARY, TOZERO_INV))
        args.numbers[0] = is_integer(c->op->traits.type) ? 91 : 0;
    for (int i = 0; i < c->channels; i++)
        args.order[i] = c->channels - 1 - i;
    return args;
}

static void lay_out(workload *w, const bench_case *c)
{
    w->c = c;
    w->count = sets_for(least_bytes(c, false));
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
        fill_noise(pools[i].data, whole_pages(bytes_in(parent_of(w->c, i))), bench_stream());
    if (!run(w->c, &w->sets[0]))
        return NAN;
    const bool roughly = run != run_kiln && is_among(op->kind, ADD, SPECTRA_CONJ);
    return matches_reference(op, &w->sets[0], roughly) ? time_calls(run, w) : -1;
}

timings measure(const bench_case *c)
{
    static workload w;
    timings t = {.npp = NAN, .cub = NAN};
    w.bytes = least_bytes(c, c->mask == RANDOM && c->op->traits.kind != SELECT);
    t.floor = time_floor(w.bytes);
    lay_out(&w, c);
    t.kiln = check_and_time(run_kiln, &w);
#ifdef HAVE_NPP
    t.npp = check_and_time(run_npp, &w);
#endif
#ifdef HAVE_CUB
    t.cub = check_and_time(run_cub, &w);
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
        const bench_case c = {op, 3, FULL_HD, SKEWED, op->traits.has_mask ? BLOBS : NO_MASK};
        lay_out(&w, &c);
        op_args *args = &w.sets[0];
        for (int i = 0; i < VIEWS; i++) {
            const int64_t side = i == 0 && is_border(op->traits.kind) ? SIDE - 2 * BORDER : SIDE;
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
