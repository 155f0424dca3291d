/* Lays out a reduction's operands, and times the floor, kiln and its peers on them. */
#include "bench.h"

enum { WINDOW = 15, WORKSPACE_POOL = FIRST_DST + 1, WORKSPACE_BYTES = 1 << 30 }; /* enough for any case or peer */

typedef struct {
    const reduce_op *op;
    reduce_contender *run;
    reduce_args sets[MOST_SETS];
    int count;
    size_t bytes; /* that the floor moves */
} workload;

static void call_entry(const void *context, int number)
{
    const workload *w = context;
    reduce_args args = w->sets[number % w->count];
    w->run(w->op, &args);
}

static bool reduce_with_kiln(const reduce_op *op, reduce_args *args)
{
    return op->run(args) == KILN_OK;
}

static bool gives_image(const reduce_op *op)
{
    return !is_one_of(op->kind, OF_IMAGES | OF_LINES | HISTOGRAMS);
}

static reduce_args parents_of(const bench_case *c)
{
    const reduce_op *op = c->reduction;
    const size_t widest = gives_image(op) && size_of(op->to) > size_of(op->type) ? size_of(op->to) : size_of(op->type);
    const kiln_mat frame = frame_of(c->size, c->channels, widest);
    reduce_args parents = reduce_shapes(op, frame.rows, frame.cols, c->channels, WINDOW, WINDOW);
    kiln_mat *images[] = {&parents.src[0], &parents.src[1], &parents.mask, &parents.dst[0]};
    for (int i = 0; i < 3 + gives_image(op); i++)
        *images[i] = parent_in(*images[i], c->layout);
    return parents;
}

/* As for a map, except that a normalization reads twice. */
static size_t least_bytes(const bench_case *c)
{
    const reduce_args parents = parents_of(c);
    const size_t read = bytes_selected(view_in(parents.src[0], c->layout, 0), false, c->mask) +
                        bytes_selected(view_in(parents.src[1], c->layout, 1), false, c->mask) +
                        bytes_moved(view_in(parents.mask, c->layout, MASK_VIEW), false);
    const bool image = gives_image(c->reduction), twice = is_one_of(c->reduction->kind, NORMALIZATIONS);
    return (twice ? 2 : 1) * read + bytes_selected(view_in(parents.dst[0], image ? c->layout : DENSE, FIRST_DST), true,
                                                   image ? c->mask : NO_MASK);
}

static kiln_mat placed(kiln_mat parent, layout how, int operand, int set, int sets)
{
    const size_t spacing = whole_pages(bytes_in(parent));
    if (!parent.channels)
        return parent;
    parent.data = pool(operand, spacing * (size_t)sets) + spacing * (size_t)set;
    return view_in(parent, how, operand);
}

/* Results that are not images lie one after another. */
static void lay_out(workload *w, const bench_case *c)
{
    const reduce_args parents = parents_of(c);
    w->count = sets_for(bytes_in(parents.src[0]) + bytes_in(parents.src[1]) + bytes_in(parents.mask) +
                        bytes_in(parents.dst[0]));
    for (int set = 0; set < w->count; set++) {
        const kiln_mat src = placed(parents.src[0], c->layout, 0, set, w->count);
        reduce_args args = reduce_shapes(w->op, src.rows, src.cols, src.channels, WINDOW, WINDOW);
        args.src[0] = src;
        args.src[1] = placed(parents.src[1], c->layout, 1, set, w->count);
        args.mask = placed(parents.mask, c->layout, MASK_VIEW, set, w->count);
        if (gives_image(w->op))
            args.dst[0] = placed(parents.dst[0], c->layout, FIRST_DST, set, w->count);
        else
            args.dst[0] = placed(args.dst[0], DENSE, FIRST_DST, set, w->count);
        for (int i = 1; i < 4 && args.dst[i].channels; i++)
            args.dst[i].data = (char *)args.dst[i - 1].data + bytes_in(args.dst[i - 1]);
        if (w->op->masked)
            draw_mask(args.mask, c->mask, bench_stream());
        args.numbers[0] = w->op->kind == R_normalize_l1 ? 1e10 : w->op->kind == R_normalize_l2 ? 1e5 : 100;
        args.workspace = (kiln_workspace){pool(WORKSPACE_POOL, WORKSPACE_BYTES), WORKSPACE_BYTES};
        args.stream = bench_stream();
        w->sets[set] = args;
    }
}

static double check_and_time(reduce_contender *run, workload *w, const bench_case *c)
{
    reduce_args args = w->sets[0];
    fill_noise(pool(FIRST_DST, 0), whole_pages(bytes_in(gives_image(w->op) ? parents_of(c).dst[0] : args.dst[0])),
               bench_stream());
    w->run = run;
    if (!run(w->op, &args))
        return NAN;
    return is_reduced(w->op, &args, run != reduce_with_kiln) ? time_batches(call_entry, w, calls_for(w->bytes)) : -1;
}

timings measure_reduction(const bench_case *c)
{
    static workload w;
    timings t = {.npp = NAN, .cub = NAN};
    w.op = c->reduction;
    w.bytes = least_bytes(c);
    t.floor = time_floor(w.bytes);
    lay_out(&w, c);
    t.kiln = check_and_time(reduce_with_kiln, &w, c);
#ifdef HAVE_NPP
    t.npp = !has_peers(c) ? NAN : check_and_time(reduce_with_npp, &w, c);
#endif
#ifdef HAVE_CUB
    t.cub = !has_peers(c) ? NAN : check_and_time(reduce_with_cub, &w, c);
#endif
    return t;
}
