/* Launchers refuse memory that the device can't reach, and the context stays usable. */
#include <pthread.h>

#include "../map/user_maps.h"
#include "match_cases.h"
#include "reduce_cases.h"

enum { SIDE = 8, BYTES = 1 << 22 };

static _Alignas(16) char on_host[BYTES];

static kiln_mat square_at(const void *data)
{
    return kiln_mat_wrap(data, SIDE, SIDE, 1, KILN_UCHAR, 0);
}

static void skip_if_any_address_will_do(void)
{
    int pageable = 0;
    assert_cuda(cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, 0));
    if (pageable)
        skip();
}

/* Moves one view of a valid call to the host, and back. */
#define REFUSED_ON_HOST(view, call)                                         \
    do {                                                                    \
        void *const valid = (view).data;                                    \
        (view).data = on_host;                                              \
        assert_true(!valid || kiln_status_cause(call) == KILN_UNREACHABLE); \
        (view).data = valid;                                                \
    } while (false)

static void every_view_of_every_launcher_is_checked(void **state)
{
    (void)state;
    skip_if_any_address_will_do();
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        op_args args = arena_operands(&op->traits, 3, 5, 2, false);
        for (int i = 0; i < VIEWS; i++)
            REFUSED_ON_HOST(*view_at(&args, i), op->run(&args));
    }
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        reduce_args args = arena_reduction(op, 50, 50, 1, false, true);
        args.workspace = dirty_workspace(op->workspace_size ? op->workspace_size(args.src[0]) : 0);
        kiln_mat *const views[] = {&args.src[0], &args.src[1], &args.dst[0], &args.dst[1], &args.dst[3], &args.mask};
        for (size_t i = 0; i < COUNT(views); i++)
            REFUSED_ON_HOST(*views[i], op->run(&args));
        REFUSED_ON_HOST(args.workspace, op->run(&args));
    }
    for (size_t n = 0; match_op_at(n); n++) {
        const match_op *op = match_op_at(n);
        match_case c;
        arena_match(&c, op, (match_shape){3, 40, 8, 2, SPREAD, false});
        c.args.workspace = dirty_workspace(op->workspace_size(&c.args));
        REFUSED_ON_HOST(c.args.query, op->run(&c.args));
        REFUSED_ON_HOST(c.args.distance, op->run(&c.args));
        REFUSED_ON_HOST(c.args.workspace, op->run(&c.args));
        if (c.trains[0].rows)
            REFUSED_ON_HOST(c.trains[0], op->run(&c.args));
    }
    assert_ok(kiln_synchronize(NULL));
    assert_cuda(cudaGetLastError());
}

static void freed_memory_and_overruns_are_refused(void **state)
{
    (void)state;
    skip_if_any_address_will_do();
    arena_reset();
    const kiln_mat src = arena_view(SIDE, SIDE, 1, KILN_UCHAR, 0, 0), dst = arena_view(SIDE, SIDE, 1, KILN_UCHAR, 0, 0);
    const kiln_mat shorts = arena_view(SIDE, SIDE, 1, KILN_SHORT, 0, 0);
    arena_upload();
    kiln_mat gone = {0}, overrun = src;
    assert_ok(kiln_mat_alloc(&gone, 1, BYTES, 1, KILN_UCHAR));
    const kiln_mat freed = square_at(gone.data);
    assert_ok(kiln_mat_free(&gone));
    overrun.step = (size_t)1 << 40;
    assert_refused(kiln_copy_uchar(src, freed, NULL), KILN_ARG_DST, KILN_UNREACHABLE);
    assert_refused(kiln_copy_uchar(overrun, dst, NULL), KILN_ARG_SRC, KILN_UNREACHABLE);
    assert_refused(
        add_places(kiln_batch_of(shorts, 2, 0), kiln_batch_of(shorts, 2, overrun.step), kiln_batch_of(src, 2, 0), NULL),
        KILN_ARG_DST, KILN_UNREACHABLE);
    arena_verify("refusals");
    assert_cuda(cudaGetLastError());
}

static void *invert_in_place(void *data)
{
    return kiln_bit_not_uchar(square_at(data), square_at(data), NULL) == KILN_OK ? data : NULL;
}

/* A new thread has no context until its first call. */
static void every_kind_of_cuda_memory_is_taken_in_any_thread(void **state)
{
    (void)state;
    void *memory[5] = {on_host};
    assert_cuda(cudaHostRegister(on_host, BYTES, cudaHostRegisterDefault));
    assert_cuda(cudaMalloc(&memory[1], BYTES));
    assert_cuda(cudaMallocManaged(&memory[2], BYTES, cudaMemAttachGlobal));
    assert_cuda(cudaMallocHost(&memory[3], BYTES));
    assert_cuda(cudaMallocAsync(&memory[4], BYTES, NULL));
    for (size_t i = 0; i < COUNT(memory); i++) {
        uint8_t seen[SIDE * SIDE] = {0};
        pthread_t thread;
        void *done = NULL;
        assert_ok(kiln_set_uchar(kiln_scalar_all(6), square_at(memory[i]), NULL));
        assert_true(!pthread_create(&thread, NULL, invert_in_place, memory[i]) && !pthread_join(thread, &done) && done);
        assert_ok(kiln_download(square_at(memory[i]), square_at(seen), NULL));
        assert_ok(kiln_synchronize(NULL));
        assert_int_equal(seen[SIDE * SIDE - 1], 249);
    }
    assert_true(!cudaHostUnregister(on_host) && !cudaFree(memory[1]) && !cudaFree(memory[2]));
    assert_true(!cudaFreeHost(memory[3]) && !cudaFreeAsync(memory[4], NULL));
}

static void a_capture_takes_its_own_allocations_and_no_host_memory(void **state)
{
    (void)state;
    skip_if_any_address_will_do();
    arena_reset();
    const kiln_mat dst = arena_view(SIDE, SIDE, 1, KILN_UCHAR, 0, 0);
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    void *own = NULL;
    arena_upload();
    assert_cuda(cudaStreamCreate(&stream));
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    assert_cuda(cudaMallocAsync(&own, (size_t)SIDE * SIDE, stream));
    assert_ok(kiln_set_uchar(kiln_scalar_all(6), square_at(own), stream));
    assert_refused(kiln_bit_not_uchar(square_at(on_host), dst, stream), KILN_ARG_SRC, KILN_UNREACHABLE);
    assert_ok(kiln_bit_not_uchar(square_at(own), dst, stream));
    assert_cuda(cudaFreeAsync(own, stream));
    assert_cuda(cudaStreamEndCapture(stream, &graph));
    assert_cuda(cudaGraphInstantiateWithFlags(&replay, graph, 0));
    assert_cuda(cudaGraphLaunch(replay, stream));
    mirror_fill(dst, 249);
    arena_verify("a graph's own memory");
    assert_true(!cudaGraphExecDestroy(replay) && !cudaGraphDestroy(graph) && !cudaStreamDestroy(stream));
    assert_cuda(cudaGetLastError());
}

/* A pool that this device has no access to. With one GPU it is in host memory, which the driver treats alike. */
static void memory_of_another_processor_is_refused_until_it_is_shared(void **state)
{
    (void)state;
    int devices = 0;
    assert_cuda(cudaGetDeviceCount(&devices));
    struct cudaMemPoolProps kind = {.allocType = cudaMemAllocationTypePinned,
                                    .location = {cudaMemLocationTypeDevice, 1}};
#if CUDART_VERSION >= 12020
    if (devices == 1)
        kind.location = (struct cudaMemLocation){cudaMemLocationTypeHostNuma, 0};
#endif
    const struct cudaMemAccessDesc shared = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
    cudaMemPool_t pool = NULL;
    void *data = NULL;
    if (cudaMemPoolCreate(&pool, &kind)) {
        (void)cudaGetLastError();
        skip();
    }
    assert_cuda(cudaMallocFromPoolAsync(&data, BYTES, pool, NULL));
    assert_refused(kiln_set_uchar(kiln_scalar_all(6), square_at(data), NULL), KILN_ARG_DST, KILN_UNREACHABLE);
    if (cudaMemPoolSetAccess(pool, &shared, 1) == cudaSuccess)
        assert_ok(kiln_set_uchar(kiln_scalar_all(6), square_at(data), NULL));
    assert_true(!cudaFreeAsync(data, NULL) && !cudaDeviceSynchronize() && !cudaMemPoolDestroy(pool));
}

TEST_GROUP(cmocka_unit_test(every_view_of_every_launcher_is_checked),
           cmocka_unit_test(freed_memory_and_overruns_are_refused),
           cmocka_unit_test(every_kind_of_cuda_memory_is_taken_in_any_thread),
           cmocka_unit_test(a_capture_takes_its_own_allocations_and_no_host_memory),
           cmocka_unit_test(memory_of_another_processor_is_refused_until_it_is_shared))
