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
