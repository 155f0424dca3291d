/* Run by test_builds.sh, from files that are compiled and linked in many ways. The launchers must act on what this file
 * was compiled for, which a kernel of its own reports. */
#include <kiln/kiln.h>
#include <stdio.h>

KILN_DEFINE(knn_hamming, uchar)
KILN_DEFINE(add_scalar, int)

enum { ROWS = 1000, BYTES = 32, WORKSPACE = 16 << 20, ROUNDS = 50 };

static __managed__ unsigned char rows[ROWS][BYTES];
static __managed__ int nearest[ROWS], numbers[2][256], architecture;
static __managed__ float distances[ROWS];

#define REQUIRE(holds) ((holds) ? (void)0 : (printf("FAILED: %s\n", #holds), exit(1)))

static __global__ void report_architecture(void)
{
    architecture = KILN_IMPL_ARCHITECTURE;
}

/* As a library's kernel may, lets the next one start long before it writes. */
static __global__ void fill_late(int value)
{
#if __CUDA_ARCH__ >= 900 || defined(LINKED_FOR_HOPPER)
    asm volatile("griddepcontrol.launch_dependents;");
#endif
    for (const long long start = clock64(); clock64() - start < 100000;) {
    }
    numbers[0][threadIdx.x] = value;
}

static void check_stream_order(cudaStream_t stream)
{
    const kiln_mat src = kiln_mat_wrap(numbers[0], 1, 256, 1, KILN_INT, 0),
                   dst = kiln_mat_wrap(numbers[1], 1, 256, 1, KILN_INT, 0);
    for (int round = 0; round < ROUNDS; round++) {
        fill_late<<<1, 256, 0, stream>>>(round);
        REQUIRE(kiln_add_scalar_int(src, kiln_scalar_all(1), dst, stream) == KILN_OK);
        REQUIRE(cudaDeviceSynchronize() == cudaSuccess && numbers[1][255] == round + 1);
    }
}

/* Captures a search, which is a scan and then a finish, and runs it. Each row's nearest is itself. */
static cudaGraph_t check_search(cudaStream_t stream)
{
    const kiln_mat set = kiln_mat_wrap(rows, ROWS, BYTES, 1, KILN_UCHAR, 0);
    kiln_workspace workspace = {NULL, WORKSPACE};
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    for (unsigned i = 0, noise = 1; i < ROWS * BYTES; i++, noise = noise * 1664525 + 1013904223)
        rows[i / BYTES][i % BYTES] = (unsigned char)(noise >> 24);
    REQUIRE(!cudaMalloc(&workspace.data, WORKSPACE) && !cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    REQUIRE(kiln_knn_hamming_uchar(set, set, kiln_mat_wrap(nearest, ROWS, 1, 1, KILN_INT, 0),
                                   kiln_mat_wrap(distances, ROWS, 1, 1, KILN_FLOAT, 0), workspace, stream) == KILN_OK);
    REQUIRE(!cudaStreamEndCapture(stream, &graph) && !cudaGraphInstantiateWithFlags(&replay, graph, 0));
    REQUIRE(!cudaGraphLaunch(replay, stream) && !cudaDeviceSynchronize());
    for (int i = 0; i < ROWS; i++)
        REQUIRE(nearest[i] == i);
    return graph;
}

static bool uses_tensor_cores(cudaGraph_t search)
{
    cudaGraphNode_t scan;
    cudaKernelNodeParams launch;
    size_t count = 1;
    REQUIRE(!cudaGraphGetRootNodes(search, &scan, &count) && !cudaGraphKernelNodeGetParams(scan, &launch));
    return launch.func != (void *)kiln_impl_kernel_knn_hamming_uchar_scan;
}

/* A query without edge data fails on a programmatic edge. */
static bool has_plain_edges(cudaGraph_t graph)
{
    cudaGraphNode_t from, to;
    size_t count = 1;
#if CUDART_VERSION >= 13000
    return cudaGraphGetEdges(graph, &from, &to, NULL, &count) == cudaSuccess;
#else
    return cudaGraphGetEdges(graph, &from, &to, &count) == cudaSuccess;
#endif
}

/* The call is captured, and never run. */
static kiln_status try_host_memory(cudaStream_t stream)
{
    static int on_host[4];
    const kiln_mat view = kiln_mat_wrap(on_host, 1, 4, 1, KILN_INT, 0);
    cudaGraph_t graph;
    REQUIRE(!cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    const kiln_status status = kiln_add_scalar_int(view, kiln_scalar_all(1), view, stream);
    REQUIRE(!cudaStreamEndCapture(stream, &graph));
    return status;
}

int main(void)
{
    cudaStream_t stream;
    REQUIRE(!cudaStreamCreate(&stream));
    report_architecture<<<1, 1>>>();
    check_stream_order(stream);
    cudaGraph_t search = check_search(stream);
    const bool tensor = uses_tensor_cores(search), refused = try_host_memory(stream) != KILN_OK;
    printf("source for sm_%d; %s cores; %s edges; host memory %s\n", architecture, tensor ? "tensor" : "ordinary",
           has_plain_edges(search) ? "plain" : "programmatic", refused ? "refused" : "taken");
    return 0;
}
