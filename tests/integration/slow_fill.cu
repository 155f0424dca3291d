#include "slow_fill.h"

static __global__ void fill_late(kiln_mat m, uint8_t value)
{
#if __CUDA_ARCH__ >= 900 /* invites the next kernel in, long before the fill */
    asm volatile("griddepcontrol.launch_dependents;");
#endif
    const long long until = clock64() + 2000000;
    while (clock64() < until) {
    }
    for (int64_t n = threadIdx.x; n < m.rows * m.cols; n += blockDim.x)
        ((uint8_t *)m.data)[(size_t)(n / m.cols) * m.step + (size_t)(n % m.cols)] = value;
}

void slow_fill(kiln_mat m, uint8_t value, kiln_stream stream)
{
    fill_late<<<1, 256, 0, stream>>>(m, value);
}

static __global__ void stir_bytes(const uint8_t *src, uint8_t *dst, unsigned count)
{
    const unsigned n = blockIdx.x * blockDim.x + threadIdx.x;
    if (n < count)
        dst[n] = (uint8_t)((src[count - 1 - n] + n) * (n + 1) * 2654435761U >> 24);
}

void stir(kiln_mat src, kiln_mat dst, kiln_stream stream)
{
    const unsigned count = (unsigned)(src.rows * src.cols);
    stir_bytes<<<count / 256 + 1, 256, 0, stream>>>((const uint8_t *)src.data, (uint8_t *)dst.data, count);
}
