#include "match_bench.h"
#include "scramble.h"

enum { THREADS = 256 };

static __device__ float element_for(filling how, float unit)
{
    return how == CLUSTER ? 100 + unit / 100 : how == CENTRED ? unit - 0.5F : how == CORRELATED ? unit + 0.366F : unit;
}

static __global__ void write_descriptors(uint32_t *words, size_t count, kiln_type type, filling how)
{
    const size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (i >= count)
        return;
    const uint32_t bits = (uint32_t)scramble((uintptr_t)&words[i]);
    const float unit = (float)(bits >> 8) / 16777216, other = (float)(bits * 0x9E3779B9U >> 8) / 16777216;
    if (how == HALF_SET)
        words[i] = bits & 0x01010101U;
    else if (type == KILN_HALF)
        words[i] = nearest_half(element_for(how, unit)) << 16 | nearest_half(element_for(how, other));
    else
        words[i] = type == KILN_FLOAT ? __float_as_uint(element_for(how, unit)) : bits;
}

void fill_descriptors(void *data, size_t bytes, kiln_type type, filling how)
{
    const unsigned blocks = (unsigned)(bytes / 4 / THREADS + 1);
    write_descriptors<<<blocks, THREADS, 0, bench_stream()>>>((uint32_t *)data, bytes / 4, type, how);
}

static __device__ float unit_for(uint64_t row, uint64_t column)
{
    return (float)(scramble(row << 16 | column) >> 40) / 16777216;
}

/* A block takes a row. */
static __global__ void arrange_row(kiln_mat rows, bool train, filling how)
{
    const uint32_t row = blockIdx.x, count = gridDim.x;
    float *values = (float *)((char *)rows.data + row * rows.step);
    for (uint32_t i = threadIdx.x; i < rows.cols; i += THREADS) {
        const float centre = unit_for(scramble(2 * (uint64_t)row + train) % 100, i);
        if (how == CLUSTERS)
            values[i] = (centre - 0.5F + (values[i] - 0.5F) / 10) * sqrtf(12 / (float)rows.cols);
        else if (how == DUPLICATES && train)
            values[i] = unit_for(row % (count / 20), i);
        else if (how == OUTLIERS && train && i == 0 && row % (count / 2) == count / 4)
            values[i] = 1e6F;
    }
}

void arrange_descriptors(kiln_mat rows, bool train, filling how)
{
    if (how == OUTLIERS || how == DUPLICATES || how == CLUSTERS)
        arrange_row<<<(unsigned)rows.rows, THREADS, 0, bench_stream()>>>(rows, train, how);
}

typedef struct {
    match_use use;
    metric_kind metric;
    match_args args;
    kiln_mat train, mask;
    int64_t stride;
    int (*counts)[2]; /* for each checked query: the rows up to its last neighbour, and those within the radius */
} sample;

static __device__ bool found_wrong;

static __device__ double at(const kiln_mat *m, int64_t y, int64_t x)
{
    return value_of(read_element(m, y, x, 0), m->type);
}

/* Infinite for a pair that is masked out or beyond the radius. */
static __device__ double score_of(const sample *s, int64_t query, int64_t row)
{
    const double score = reference_score(s->metric, &s->args.query, query, &s->train, row);
    const bool outside = s->use == USE_radius && distance_from_score(s->metric, s->train.type, score) > s->args.radius;
    return outside || (s->use == USE_knn_masked && at(&s->mask, query % s->mask.rows, row) == 0) ? INFINITY : score;
}

static __device__ bool precedes(double score, int64_t row, double other_score, int64_t other_row)
{
    return score < other_score || (score == other_score && row < other_row);
}

static __global__ void check_distances(const __grid_constant__ sample s)
{
    const int64_t query = blockIdx.x * s.stride;
    for (int64_t x = threadIdx.x; x < s.args.distance.cols; x += THREADS) {
        const double score = score_of(&s, query, s.use == USE_distance ? query : x);
        if (at(&s.args.distance, query, x) != distance_from_score(s.metric, s.train.type, score))
            found_wrong = true;
    }
}

/* The grid has a column of blocks for each checked query, so that one query fills the card too. */
static __global__ void count_rows(const __grid_constant__ sample s)
{
    const int64_t query = blockIdx.x * s.stride, last = (int64_t)at(&s.args.index, query, s.args.index.cols - 1);
    const double last_score = last < 0 ? INFINITY : score_of(&s, query, last);
    for (int64_t row = (int64_t)blockIdx.y * THREADS + threadIdx.x; row < s.train.rows;
         row += (int64_t)gridDim.y * THREADS) {
        const double score = score_of(&s, query, row);
        if (precedes(score, row, last_score, last + 1))
            atomicAdd(&s.counts[blockIdx.x][0], 1);
        if (s.use == USE_radius && score < INFINITY)
            atomicAdd(&s.counts[blockIdx.x][1], 1);
    }
}

/* The results are right if they are in order, have their own distances, and are all the rows up to the last of them. */
static __global__ void check_neighbours(const __grid_constant__ sample s)
{
    __shared__ int listed;
    const int64_t query = blockIdx.x * s.stride, k = s.args.index.cols;
    if (threadIdx.x == 0)
        listed = 0;
    __syncthreads();
    for (int64_t i = threadIdx.x; i < k && at(&s.args.index, query, i) >= 0; i += THREADS) {
        const int64_t row = (int64_t)at(&s.args.index, query, i),
                      before = i ? (int64_t)at(&s.args.index, query, i - 1) : 0;
        const double score = score_of(&s, query, row);
        if (at(&s.args.distance, query, i) != distance_from_score(s.metric, s.train.type, score) ||
            (i > 0 && !precedes(score_of(&s, query, before), before, score, row)))
            found_wrong = true;
        atomicAdd(&listed, 1);
    }
    __syncthreads();
    const int *counts = s.counts[blockIdx.x];
    if (listed != counts[0] || (s.use == USE_radius && counts[1] != at(&s.args.third, query, 0)))
        found_wrong = true;
}

bool match_is_right(const match_op *op, const match_args *args)
{
    const int64_t pairs = args->query.rows * (op->use == USE_distance ? (int64_t)THREADS : args->trains->rows);
    const int64_t checked = (int64_t)1e8 * 256 / (args->query.cols > 256 ? args->query.cols : 256);
    sample s = {op->use, op->metric, *args, *args->trains, *args->masks, (pairs - 1) / checked + 1, NULL};
    const unsigned blocks = (unsigned)((args->query.rows - 1) / s.stride + 1);
    bool wrong = false;
    check_cuda(cudaMalloc(&s.counts, blocks * sizeof *s.counts));
    check_cuda(cudaMemsetAsync(s.counts, 0, blocks * sizeof *s.counts, args->stream));
    check_cuda(cudaMemcpyToSymbolAsync(found_wrong, &wrong, 1, 0, cudaMemcpyHostToDevice, args->stream));
    if (is_search(op->use)) {
        count_rows<<<dim3(blocks, 1 + 1024 / blocks), THREADS, 0, args->stream>>>(s);
        check_neighbours<<<blocks, THREADS, 0, args->stream>>>(s);
    } else {
        check_distances<<<blocks, THREADS, 0, args->stream>>>(s);
    }
    check_cuda(cudaMemcpyFromSymbolAsync(&wrong, found_wrong, 1, 0, cudaMemcpyDeviceToHost, args->stream));
    check_cuda(cudaStreamSynchronize(args->stream));
    check_cuda(cudaGetLastError());
    check_cuda(cudaFree(s.counts));
    return !wrong;
}

typedef float squares_state, squares_result;

KILN_FN float squares_start(void)
{
    return 0;
}

KILN_FN float squares_step(float sum, float a, float b)
{
    return fmaf(a - b, a - b, sum);
}

KILN_FN float squares_combine(float a, float b)
{
    return a + b;
}

KILN_FN float squares_finish(float sum)
{
    return sum;
}

KILN_DEFINE_MATCHER(knn_squares, knn, squares, float)

static kiln_status run_squares(const match_args *a)
{
    return knn_squares(a->query, *a->trains, a->index, a->distance, a->workspace, a->stream);
}

static size_t size_squares(const match_args *a)
{
    return knn_squares_workspace_size(a->query, *a->trains, (int)a->index.cols);
}

const match_op scalar_l2 = {"own_l2sqr_float", USE_knn, METRIC_l2sqr, KILN_FLOAT, run_squares, size_squares};
