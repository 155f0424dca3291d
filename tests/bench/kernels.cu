/* The benchmark's own kernels: the floor, the inputs, and the check against the reference. */
#include "bench.h"
#include "scramble.h"

enum { THREADS = 256 };

static unsigned blocks_for(size_t threads)
{
    return (unsigned)((threads + THREADS - 1) / THREADS);
}

static __global__ void copy_vectors(const uint4 *src, uint4 *dst, size_t count)
{
    const size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (i < count)
        dst[i] = src[i];
}

void launch_floor(const void *src, void *dst, size_t bytes, cudaStream_t stream)
{
    const size_t count = bytes / sizeof(uint4);
    copy_vectors<<<blocks_for(count), THREADS, 0, stream>>>((const uint4 *)src, (uint4 *)dst, count);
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

static __global__ void write_mask(kiln_mat mask, mask_kind kind)
{
    const unsigned n = blockIdx.x * THREADS + threadIdx.x, x = n % (unsigned)mask.cols, y = n / (unsigned)mask.cols;
    if (y >= mask.rows)
        return;
    char *byte = element_address(&mask, y, x, 0);
    const bool set =
        kind == RANDOM ? scramble((uintptr_t)byte) & 1 : __sinf((float)x / 101) + __sinf((float)y / 86) > 0;
    *(uint8_t *)byte = set ? 255 : 0;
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
