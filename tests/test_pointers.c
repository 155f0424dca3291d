/* KILN_CHECK_POINTERS refuses memory that the device can't reach, and the context stays usable. */
#include "support/arena.h"
#include "support/checked_stamps.h"

enum { SIDE = 8, BYTES = 1 << 22 };

static kiln_mat square_at(const void *data, kiln_type type)
{
    return kiln_mat_wrap(data, SIDE, SIDE, 1, type, 0);
}

static kiln_type result_of(int launcher)
{
    return launcher == CHECKED_PAIRWISE ? KILN_FLOAT : KILN_UCHAR;
}

static void unreachable_memory_is_refused(void **state)
{
    (void)state;
    static float on_host[SIDE][SIDE];
    int pageable = 0;
    assert_int_equal(cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, 0), cudaSuccess);
    if (pageable) /* where a kernel may be given any address */
        skip();
    arena_reset();
    const kiln_mat src = arena_view(SIDE, SIDE, 1, KILN_UCHAR, 0, 0), dst = arena_view(SIDE, SIDE, 1, KILN_FLOAT, 0, 0);
    const kiln_mat result = arena_view(1, 1, 1, KILN_DOUBLE, 0, 0), copy = square_at(dst.data, KILN_UCHAR);
    kiln_mat gone = {0};
    assert_ok(kiln_mat_alloc(&gone, 1, BYTES, 1, KILN_UCHAR));
    void *const strays[] = {on_host, gone.data};
    assert_ok(kiln_mat_free(&gone));
    arena_upload();
    for (int n = 0; n < 2 * CHECKED_LAUNCHERS; n++) {
        const kiln_type to = result_of(n / 2);
        assert_refused(run_checked(n / 2, square_at(strays[n % 2], KILN_UCHAR), square_at(dst.data, to)), KILN_ARG_SRC,
                       KILN_UNREACHABLE);
        assert_refused(run_checked(n / 2, src, square_at(strays[n % 2], to)), KILN_ARG_DST, KILN_UNREACHABLE);
    }
    kiln_mat overrun = src;
    overrun.step = (size_t)1 << 40;
    assert_refused(run_checked(CHECKED_COPY, overrun, copy), KILN_ARG_SRC, KILN_UNREACHABLE);
    assert_refused(checked_batch_copy(kiln_batch_of(src, 2, 0), kiln_batch_of(copy, 2, overrun.step)), KILN_ARG_DST,
                   KILN_UNREACHABLE);
    assert_refused(checked_sum(src, result, (kiln_workspace){strays[1], BYTES}), KILN_ARG_WORKSPACE, KILN_UNREACHABLE);
    arena_verify("refusals");
    assert_int_equal(cudaGetLastError(), cudaSuccess);
}

static void device_managed_and_pinned_memory_are_taken(void **state)
{
    (void)state;
    static const uint8_t on_host[SIDE][SIDE] = {{1, 2}, {3}};
    void *memory[3] = {NULL};
    assert_int_equal(cudaMalloc(&memory[0], BYTES), cudaSuccess);
    assert_int_equal(cudaMallocManaged(&memory[1], BYTES, cudaMemAttachGlobal), cudaSuccess);
    assert_int_equal(cudaMallocHost(&memory[2], BYTES), cudaSuccess);
    const kiln_mat result = kiln_mat_wrap((char *)memory[2] + BYTES - sizeof(double), 1, 1, 1, KILN_DOUBLE, 0);
    for (size_t i = 0; i < COUNT(memory); i++) {
        const kiln_mat src = square_at(memory[i], KILN_UCHAR);
        assert_ok(checked_upload(square_at(on_host, KILN_UCHAR), src));
        for (int launcher = 0; launcher < CHECKED_LAUNCHERS; launcher++)
            assert_ok(run_checked(launcher, src, square_at((char *)memory[i] + 1024, result_of(launcher))));
        assert_ok(checked_sum(src, result, dirty_workspace(BYTES)));
        assert_ok(kiln_synchronize(NULL));
        assert_true(*(double *)result.data == 6);
    }
    assert_true(!cudaFree(memory[0]) && !cudaFree(memory[1]) && !cudaFreeHost(memory[2]));
}

TEST_GROUP(pointers, cmocka_unit_test(unreachable_memory_is_refused),
           cmocka_unit_test(device_managed_and_pinned_memory_are_taken))
