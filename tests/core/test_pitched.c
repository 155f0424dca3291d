/* Views of memory from cudaMalloc3D. */
#include <kiln/interop/pitched.h>

#include "arena.h"

enum { DEPTH = 3, ROWS = 5, COLS = 7, CHANNELS = 3 };

static void a_slice_is_set_and_cuda_reads_it_back(void **state)
{
    (void)state;
    static short host[DEPTH][ROWS][COLS * CHANNELS];
    struct cudaMemcpy3DParms back = {.extent = {sizeof host[0][0], ROWS, DEPTH}, .kind = cudaMemcpyDeviceToHost};
    back.dstPtr = (struct cudaPitchedPtr){host, sizeof host[0][0], COLS, ROWS};
    assert_int_equal(cudaMalloc3D(&back.srcPtr, back.extent), cudaSuccess);
    assert_int_equal(cudaMemset3D(back.srcPtr, 0, back.extent), cudaSuccess);
    const kiln_batch slices = kiln_batch_from_pitched(back.srcPtr, COLS, CHANNELS, KILN_SHORT, DEPTH);
    assert_ok(kiln_set_short(kiln_scalar_of(1, 2, 3, 0), kiln_batch_at(slices, 1), NULL));
    assert_int_equal(cudaMemcpy3D(&back), cudaSuccess);
    for (int n = 0; n < DEPTH * ROWS; n++)
        for (int x = 0; x < COLS * CHANNELS; x++)
            assert_int_equal(host[n / ROWS][n % ROWS][x], n / ROWS == 1 ? 1 + x % CHANNELS : 0);

    const kiln_mat too_wide = kiln_mat_from_pitched(back.srcPtr, (int64_t)back.srcPtr.pitch, 1, KILN_SHORT);
    assert_refused(kiln_set_short(kiln_scalar_all(1), too_wide, NULL), KILN_ARG_DST, KILN_SHORT_STEP);
    assert_int_equal(cudaFree(back.srcPtr.ptr), cudaSuccess);
}

TEST_GROUP(cmocka_unit_test(a_slice_is_set_and_cuda_reads_it_back))
