/* The benchmark's own kernels: the floor, the inputs, and the check against the reference. */
#include "bench.h"
#include "scramble.h"

enum { THREADS = 256 };

static unsigned blocks_for(size_t threads)
{
    return (unsigned)((threads + THREADS - 1) / THREADS);
}

struct copy_job {
    const uint4 *src;
    uint4 *dst;
    size_t count;
};

/* clang-format off */
KILN_IMPL_KERNEL(copy_vectors, THREADS, 0, copy_job,
    const size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    kiln_impl_await_stream();
    if (i < job->count)
        job->dst[i] = job->src[i])
/* clang-format on */

/* It is launched by kiln's own function, which only the host's pass declares. */
void launch_floor(const void *src, void *dst, size_t bytes, cudaStream_t stream)
{
#if KILN_IMPL_HOST_PASS
    copy_job job = {(const uint4 *)src, (uint4 *)dst, bytes / sizeof(uint4)};
    const kiln_impl_launch launch = {copy_vectors_entry, &job, blocks_for(job.count), 1, THREADS, 0, stream, NULL, 0};
    check_cuda((cudaError_t)kiln_impl_enqueue(&launch));
#endif
}

static __global__ void do_nothing()
{
}

void launch_empty(cudaStream_t stream)
{
    do_nothing<<<1, THREADS, 0, stream>>>();
}

/* The noise in the aligned eight bytes around an address. Two exponent bits are fixed, so that floats are normal
 * numbers, which every peer treats alike. */
static __device__ uint64_t noise_at(uintptr_t address)
{
    return (scramble(address / 8) & 0xBFFFFFFFBFFFFFFFU) | 0x2000000020000000U;
}

static __global__ void write_noise(uint64_t *data, size_t count)
{
    const size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (i < count)
        data[i] = noise_at((uintptr_t)&data[i]);
}

void fill_noise(void *data, size_t bytes, cudaStream_t stream)
{
    write_noise<<<blocks_for(bytes / 8), THREADS, 0, stream>>>((uint64_t *)data, bytes / 8);
}

/* A thread for each pixel. */
static dim3 grid_over(const kiln_mat *m)
{
    return dim3(blocks_for((size_t)(m->rows * m->cols)));
}

/* `seed` differs for each pixel. */
static __device__ bool is_selected(mask_kind kind, int64_t x, int64_t y, uint64_t seed)
{
    return kind == RANDOM ? scramble(seed) & 1 : __sinf((float)x / 101) + __sinf((float)y / 86) > 0;
}

enum { SAMPLED_SECTORS = 1 << 18 };
static __device__ unsigned sector_counts[2];

/* A sector runs on from one row into the next only if they are dense. */
static __global__ void sample_sectors(kiln_mat view, int64_t pixel_bytes, mask_kind kind)
{
    const int64_t row_bytes = view.cols * pixel_bytes,
                  run = (int64_t)view.step == row_bytes ? view.rows * row_bytes : row_bytes;
    const int64_t byte =
        (int64_t)(scramble((size_t)blockIdx.x * THREADS + threadIdx.x) % (uint64_t)(view.rows * row_bytes));
    const int64_t start = byte - byte % run % 32, end = min(start + 32, byte - byte % run + run);
    bool some = false, all = true;
    for (int64_t pixel = start / pixel_bytes; pixel * pixel_bytes < end; pixel++) {
        const bool selected = is_selected(kind, pixel % view.cols, pixel / view.cols, (uint64_t)pixel);
        some |= selected, all &= selected;
    }
    atomicAdd(&sector_counts[0], some);
    atomicAdd(&sector_counts[1], all);
}

sector_shares shares_under(kiln_mat view, mask_kind kind)
{
    unsigned counts[2] = {0, 0};
    check_cuda(
        cudaMemcpyToSymbolAsync(sector_counts, counts, sizeof counts, 0, cudaMemcpyHostToDevice, bench_stream()));
    sample_sectors<<<SAMPLED_SECTORS / THREADS, THREADS, 0, bench_stream()>>>(
        view, view.channels * (int64_t)size_of(view.type), kind);
    check_cuda(
        cudaMemcpyFromSymbolAsync(counts, sector_counts, sizeof counts, 0, cudaMemcpyDeviceToHost, bench_stream()));
    check_cuda(cudaStreamSynchronize(bench_stream()));
    return {(double)counts[0] / SAMPLED_SECTORS, (double)counts[1] / SAMPLED_SECTORS};
}

static __global__ void write_mask(kiln_mat mask, mask_kind kind)
{
    const unsigned n = blockIdx.x * THREADS + threadIdx.x, x = n % (unsigned)mask.cols, y = n / (unsigned)mask.cols;
    if (y >= mask.rows)
        return;
    char *byte = element_address(&mask, y, x, 0);
    *(uint8_t *)byte = is_selected(kind, x, y, (uintptr_t)byte) ? 255 : 0;
}

void draw_mask(kiln_mat mask, mask_kind kind, cudaStream_t stream)
{
    write_mask<<<grid_over(&mask), THREADS, 0, stream>>>(mask, kind);
}

static __device__ unsigned long long wrong_elements;

static __device__ bool is_near(element actual, element expected, kiln_type type)
{
    const double value = value_of(expected, type), gap = fabs(value_of(actual, type) - value);
    return isnan(value) || gap <= (is_integer(type) ? 1 : 1e-3 * fabs(value) + 1e-6);
}

static __global__ void find_wrong(const __grid_constant__ op_traits op, const __grid_constant__ op_args args,
                                  bool roughly)
{
    const int plane = (int)blockIdx.z;
    const kiln_mat *dst = &args.dst[plane];
    const unsigned n = blockIdx.x * THREADS + threadIdx.x, x = n % (unsigned)dst->cols, y = n / (unsigned)dst->cols;
    for (int channel = 0; y < dst->rows && channel < dst->channels; channel++) {
        const uintptr_t at = (uintptr_t)element_address(dst, y, x, channel);
        const element actual = read_element(dst, y, x, channel);
        const outcome o = is_written(&op, &args, y, x, channel)
                              ? reference_element(&op, &args, plane, y, x, channel)
                              : exactly(cut_to(noise_at(at) >> at % 8 * 8, dst->type));
        const bool undefined = op.kind == LOG && value_at(args.src, y, x, channel) < 0;
        if (!is_accepted(&o, actual, dst->type) && !(roughly && (undefined || is_near(actual, o.nearest, dst->type))))
            atomicAdd(&wrong_elements, 1);
    }
}

bool matches_reference(const op_traits *op, const op_args *args, bool roughly)
{
    unsigned long long wrong = 0;
    dim3 grid = grid_over(args->dst);
    while (grid.z < MOST_OPERANDS && args->dst[grid.z].channels)
        grid.z++;
    check_cuda(cudaMemcpyToSymbolAsync(wrong_elements, &wrong, sizeof wrong, 0, cudaMemcpyHostToDevice, args->stream));
    find_wrong<<<grid, THREADS, 0, args->stream>>>(*op, *args, roughly);
    check_cuda(
        cudaMemcpyFromSymbolAsync(&wrong, wrong_elements, sizeof wrong, 0, cudaMemcpyDeviceToHost, args->stream));
    check_cuda(cudaStreamSynchronize(args->stream));
    check_cuda(cudaGetLastError());
    return (int64_t)wrong <= (roughly ? args->dst->rows * args->dst->cols * args->dst->channels / 100 : 0);
}
