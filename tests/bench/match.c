/* Times the matcher, on a stream and replayed in a graph. torch_match.py adds PyTorch's times to its table. */
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

#include "match_bench.h"

typedef struct {
    const match_op *op;
    int length, queries, trains, k;
    filling data;
    double radius;
} match_bench_case;

typedef struct {
    const match_op *op;
    match_args args; /* of the first set; the others' descriptors follow, `spacing` apart */
    size_t spacing;
    int sets;
} workload;

void check_status(kiln_status status)
{
    if (status == KILN_OK)
        return;
    (void)fprintf(stderr, "kiln-bench-match: %s\n", kiln_status_string(status));
    exit(EXIT_FAILURE);
}

static void call_kiln(const void *context, int number)
{
    const workload *w = context;
    const size_t skip = w->spacing * (size_t)(number % w->sets);
    match_args args = w->args;
    kiln_mat train = *args.trains;
    args.query.data = (char *)args.query.data + skip;
    train.data = (char *)train.data + skip;
    args.trains = &train;
    check_status(w->op->run(&args));
}

static void replay(const void *graph, int number)
{
    (void)number;
    check_cuda(cudaGraphLaunch(*(const cudaGraphExec_t *)graph, bench_stream()));
}

static double time_graph(const workload *w, int calls)
{
    cudaGraph_t graph = NULL;
    cudaGraphExec_t ready = NULL;
    calls = calls > w->sets ? calls : w->sets;
    check_cuda(cudaStreamBeginCapture(bench_stream(), cudaStreamCaptureModeGlobal));
    for (int i = 0; i < calls; i++)
        call_kiln(w, i);
    check_cuda(cudaStreamEndCapture(bench_stream(), &graph));
    check_cuda(cudaGraphInstantiateWithFlags(&ready, graph, 0));
    const double time = time_batches(replay, &ready, 1) / calls;
    check_cuda(cudaGraphExecDestroy(ready));
    check_cuda(cudaGraphDestroy(graph));
    return time;
}

static void *allocate(size_t bytes)
{
    void *data = NULL;
    check_cuda(cudaMalloc(&data, bytes));
    return data;
}

kiln_mat new_table(int64_t rows, int64_t cols, kiln_type type)
{
    return kiln_mat_wrap(allocate((size_t)(rows * cols) * size_of(type)), rows, cols, 1, type, 0);
}

/* Prints the rest of the case's line, and returns whether its results were right. */
static bool measure(const match_bench_case *c)
{
    enum { GRAPH_BELOW_US = 200 };
    const match_op *op = c->op;
    const size_t row = (size_t)c->length * size_of(op->type), query_bytes = whole_pages(row * (size_t)c->queries);
    workload w = {.op = op, .spacing = query_bytes + whole_pages(row * (size_t)c->trains)};
    w.sets = sets_for(w.spacing);
    char *data = allocate(w.spacing * (size_t)w.sets);
    fill_descriptors(data, w.spacing * (size_t)w.sets, op->type, c->data);
    for (char *set = data; set < data + w.spacing * (size_t)w.sets; set += w.spacing) {
        arrange_descriptors(kiln_mat_wrap(set, c->queries, c->length, 1, op->type, 0), false, c->data);
        arrange_descriptors(kiln_mat_wrap(set + query_bytes, c->trains, c->length, 1, op->type, 0), true, c->data);
    }
    const kiln_mat train = kiln_mat_wrap(data + query_bytes, c->trains, c->length, 1, op->type, 0);
    const kiln_mat mask = new_table(!is_masked(op->use)     ? 0
                                    : c->data == ROW_MASKED ? 1
                                                            : c->queries,
                                    c->trains, KILN_UCHAR);
    fill_descriptors(mask.data, (size_t)mask.rows * mask.step, KILN_UCHAR, HALF_SET);
    w.args = (match_args){.query = kiln_mat_wrap(data, c->queries, c->length, 1, op->type, 0),
                          .trains = &train,
                          .masks = &mask,
                          .images = 1,
                          .radius = c->radius,
                          .index = new_table(c->queries, c->k, KILN_INT),
                          .distance = new_table(c->queries, op->use == USE_pairwise ? c->trains : c->k,
                                                distance_type(op->metric, op->type)),
                          .third = new_table(c->queries, 1, KILN_INT),
                          .stream = bench_stream()};
    w.args.workspace.size = op->workspace_size(&w.args);
    w.args.workspace.data = allocate(w.args.workspace.size);

    call_kiln(&w, 0);
    const bool right = match_is_right(op, &w.args);
    double time = time_batches(call_kiln, &w, 1);
    const int calls = (int)fmin(5000 / time, 200);
    time = calls > 1 ? time_batches(call_kiln, &w, calls) : time;
    printf("%10.1f %10.1f %8.1f%s\n", time, time < GRAPH_BELOW_US ? time_graph(&w, calls) : NAN,
           (double)w.args.workspace.size / (1 << 20), right ? "" : "  WRONG");

    void *blocks[] = {
        data, mask.data, w.args.index.data, w.args.distance.data, w.args.third.data, w.args.workspace.data};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        check_cuda(cudaFree(blocks[i]));
    return right;
}

static regex_t wanted;
static int measured, wrong;

bool begin_case(const char *name)
{
    if (regexec(&wanted, name, 0, NULL, 0) != 0)
        return false;
    if (measured++ == 0)
        printf("%-52s %10s %10s %8s\n", "case", "stream_us", "graph_us", "work_MiB");
    printf("%-52s ", name);
    return true;
}

static void run(match_bench_case c)
{
    static const char *const suffixes[] = {"",     "/cluster",  "/centred",    "/correlated",
                                           "/row", "/outliers", "/duplicates", "/clusters"};
    char name[96];
    (void)snprintf(name, sizeof name, "%s/%d/%dx%d/k%d%s", c.op->name, c.length, c.queries, c.trains, c.k,
                   suffixes[c.data]);
    if (begin_case(name))
        wrong += !measure(&c);
    (void)fflush(stdout);
}

static void run_main_cases(void)
{
    static const int sizes[][2] = {{2000, 2000}, {10000, 10000}, {100000, 100000}, {100, 1000000}};
    const match_op *l2 = knn(METRIC_l2, KILN_FLOAT);
    const match_op *ops[] = {knn(METRIC_hamming, KILN_UCHAR), knn(METRIC_l2, KILN_UCHAR), l2,
                             knn(METRIC_l1, KILN_FLOAT)};
    for (int i = 0; i < 4; i++) {
        const int length = i == 0 ? 32 : 128;
        for (int s = 0; s < 4; s++)
            for (int k = 1; k <= 2; k++)
                run((match_bench_case){ops[i], length, sizes[s][0], sizes[s][1], k, UNIFORM, 0});
        run((match_bench_case){ops[i], length, 10000, 10000, 10, UNIFORM, 0});
        run((match_bench_case){ops[i], length, 10000, 10000, 100, UNIFORM, 0});
        run((match_bench_case){ops[i], length, 10000, 10000, 150, UNIFORM, 0});
        run((match_bench_case){ops[i], length, 10000, 10000, 160, UNIFORM, 0});
        run((match_bench_case){ops[i], length, 10000, 10000, 1024, UNIFORM, 0});
        run((match_bench_case){ops[i], length, 100, 1000000, 100, UNIFORM, 0});
        run((match_bench_case){ops[i], length, 100, 1000000, 1024, UNIFORM, 0});
        run((match_bench_case){ops[i], length, 100, 10000000, 2, UNIFORM, 0});
        run((match_bench_case){ops[i], length, 1, 1000000, 2, UNIFORM, 0});
    }
    for (int s = 0; s < 4; s++) {
        run((match_bench_case){l2, 128, sizes[s][0], sizes[s][1], 2, CLUSTER, 0});
        run((match_bench_case){&scalar_l2, 128, sizes[s][0], sizes[s][1], 2, CLUSTER, 0});
    }
    for (filling data = OUTLIERS; data <= CLUSTERS; data++)
        run((match_bench_case){l2, 128, 10000, 10000, 2, data, 0});
}

static void run_other_cases(void)
{
    static const struct {
        match_use use;
        metric_kind metric;
        kiln_type type;
        int length, k;
        double radius; /* within which a query has a few neighbours */
    } cases[] = {{USE_knn, METRIC_hamming, KILN_UCHAR, 16, 2, 0},
                 {USE_knn, METRIC_hamming, KILN_UCHAR, 61, 2, 0},
                 {USE_knn, METRIC_hamming, KILN_UCHAR, 64, 2, 0},
                 {USE_knn, METRIC_l2, KILN_UCHAR, 64, 2, 0},
                 {USE_knn, METRIC_l2, KILN_UCHAR, 256, 2, 0},
                 {USE_knn, METRIC_l2, KILN_FLOAT, 64, 2, 0},
                 {USE_knn, METRIC_l2, KILN_FLOAT, 256, 2, 0},
                 {USE_knn, METRIC_l2, KILN_FLOAT, 3, 2, 0},
                 {USE_knn, METRIC_l2, KILN_HALF, 128, 2, 0},
                 {USE_knn, METRIC_cosine, KILN_HALF, 128, 2, 0},
                 {USE_knn, METRIC_hamming2, KILN_UCHAR, 32, 2, 0},
                 {USE_knn, METRIC_l1, KILN_UCHAR, 128, 2, 0},
                 {USE_knn, METRIC_cosine, KILN_FLOAT, 128, 2, 0},
                 {USE_knn, METRIC_inner_product, KILN_FLOAT, 128, 2, 0},
                 {USE_knn_masked, METRIC_hamming, KILN_UCHAR, 32, 2, 0},
                 {USE_knn_masked, METRIC_l2, KILN_FLOAT, 128, 2, 0},
                 {USE_radius, METRIC_hamming, KILN_UCHAR, 32, 16, 101},
                 {USE_radius, METRIC_l2, KILN_FLOAT, 128, 16, 3.75},
                 {USE_pairwise, METRIC_hamming, KILN_UCHAR, 32, 1, 0},
                 {USE_pairwise, METRIC_l2, KILN_FLOAT, 128, 1, 0},
                 {USE_distance, METRIC_hamming, KILN_UCHAR, 32, 1, 0},
                 {USE_distance, METRIC_l2, KILN_FLOAT, 128, 1, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const int rows = cases[i].use == USE_distance ? 1000000 : 10000;
        run((match_bench_case){find_match_op(cases[i].use, cases[i].metric, cases[i].type), cases[i].length, rows, rows,
                               cases[i].k, UNIFORM, cases[i].radius});
    }
    run((match_bench_case){find_match_op(USE_knn_masked, METRIC_hamming, KILN_UCHAR), 32, 10000, 10000, 2, ROW_MASKED,
                           0});
    run((match_bench_case){find_match_op(USE_knn_masked, METRIC_l2, KILN_FLOAT), 128, 10000, 10000, 2, ROW_MASKED, 0});
    run((match_bench_case){find_match_op(USE_knn_masked, METRIC_l2, KILN_FLOAT), 128, 100, 1000000, 2, ROW_MASKED, 0});
}

static void run_embeddings(void)
{
    static const metric_kind metrics[] = {METRIC_l2, METRIC_cosine, METRIC_inner_product};
    static const int sizes[][2] = {{1, 1000000}, {100, 1000000}, {10000, 100000}};
    for (int n = 0; n < 27; n++) {
        const int kind = n / 9, *size = sizes[n % 3];
        const match_op *op = knn(metrics[n / 3 % 3], kind == 2 ? KILN_HALF : KILN_FLOAT);
        for (int k = 10; k <= 100; k *= 10) {
            run((match_bench_case){op, kind ? 768 : 384, size[0], size[1], k, CENTRED, 0});
            if (n / 3 == 3) {
                run((match_bench_case){op, 768, size[0], size[1], k, CORRELATED, 0});
                run((match_bench_case){find_match_op(USE_knn_masked, METRIC_l2, KILN_FLOAT), 768, size[0], size[1], k,
                                       ROW_MASKED, 0});
            }
            if (n < 3)
                run((match_bench_case){op, 384, size[0], 10 * size[1], k, CENTRED, 0});
        }
    }
}

/* Palettes for the pixels of a 1080p frame, and a few long rows. */
static void run_lopsided_cases(void)
{
    for (int i = 0; i < 2; i++) {
        const kiln_type type = i ? KILN_FLOAT : KILN_UCHAR;
        run((match_bench_case){knn(METRIC_l2, type), 3, 1920 * 1080, 16, 1, UNIFORM, 0});
        run((match_bench_case){knn(METRIC_l2, type), 3, 1920 * 1080, 256, 1, UNIFORM, 0});
        run((match_bench_case){find_match_op(USE_distance, METRIC_l2, type), 32000, 1000, 1000, 1, UNIFORM, 0});
        run((match_bench_case){find_match_op(USE_distance, METRIC_l2, type), 4096, 8000, 8000, 1, UNIFORM, 0});
        run((match_bench_case){find_match_op(USE_distance, METRIC_l2, type), 4096, 40000, 40000, 1, UNIFORM, 0});
    }
}

int main(int argc, char **argv)
{
    if (argc > 2 || regcomp(&wanted, argc == 2 ? argv[1] : "", REG_EXTENDED | REG_NOSUB) != 0) {
        (void)fprintf(stderr, "usage: %s [REGULAR_EXPRESSION]\n", argv[0]);
        return 2;
    }
    run_main_cases();
    run_other_cases();
    run_embeddings();
    run_lopsided_cases();
    run_pair_cases();
    regfree(&wanted);
    if (!measured)
        (void)fprintf(stderr, "kiln-bench-match: no case has such a name\n");
    return !measured || wrong;
}
