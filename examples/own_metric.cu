/* A metric of your own, in a kernel of your own. Build with: nvcc -arch=native -Iinclude examples/own_metric.cu */
#include <kiln/kiln.h>
#include <stdio.h>

/* The chi-squared distance between histograms. */
typedef float chi2_state, chi2_result;

KILN_FN float chi2_start(void)
{
    return 0;
}

KILN_FN float chi2_step(float sum, float a, float b)
{
    return a + b > 0 ? sum + (a - b) * (a - b) / (a + b) : sum;
}

KILN_FN float chi2_combine(float earlier, float later)
{
    return earlier + later;
}

KILN_FN float chi2_finish(float sum)
{
    return sum / 2;
}

enum { BINS = 64, GROUP = 8, QUERIES = 4, MODELS = 16 };
KILN_DEFINE_DISTANCE(histogram, chi2, float, uchar, GROUP, BINS)

static __managed__ float queries[QUERIES][BINS];
static __managed__ unsigned char models[MODELS][BINS];
static __managed__ int nearest[QUERIES];

/* Eight threads keep a query in registers, and try it against every model. */
static __global__ void classify()
{
    const unsigned q = threadIdx.x / GROUP;
    const histogram_query query = histogram_load_full(queries[q]);
    float least = INFINITY;
    for (int m = 0; m < MODELS; m++) {
        const float distance = histogram_distance_full(&query, models[m]);
        if (distance < least && threadIdx.x % GROUP == 0)
            nearest[q] = m;
        least = fminf(least, distance);
    }
}

int main(void)
{
    cudaError_t error = cudaFree(NULL); /* managed memory needs a GPU */
    for (int bin = 0; bin < BINS && !error; bin++) {
        models[bin / 4][bin] = 100;
        queries[bin % QUERIES][bin] = bin / 4 == 5 * (bin % QUERIES) ? 80 : 1;
    }
    if (!error) {
        classify<<<1, QUERIES * GROUP>>>();
        error = cudaGetLastError();
    }
    error = error ? error : cudaDeviceSynchronize();
    for (int q = 0; q < QUERIES && !error; q++)
        printf("query %d is nearest to model %d\n", q, nearest[q]);
    puts(cudaGetErrorString(error));
    return error != cudaSuccess;
}
