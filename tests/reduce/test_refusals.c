/* What every launcher refuses, and that it then writes nothing. The integral engine's program has these tests too. */
#include "reduce_cases.h"

static reduce_args valid_case(const reduce_op *op, int channels)
{
    reduce_args args = arena_reduction(op, 6, 50, channels, false, true);
    args.workspace = dirty_workspace(op->workspace_size ? op->workspace_size(args.src[0]) : 0);
    arena_upload();
    return args;
}

#define REFUSED(change, argument, cause)              \
    do {                                              \
        reduce_args a = args;                         \
        change;                                       \
        assert_refused(op->run(&a), argument, cause); \
    } while (0)

static void each_result_is_checked(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        const reduce_args args = valid_case(op, 1);
        for (int i = 0; i < 4 && args.dst[i].channels && args.dst[i].rows && args.dst[i].cols; i++) {
            const int dst = KILN_ARG_DST + i;
            const bool in_place = is_one_of(op->kind, NORMALIZATIONS);
            REFUSED(a.dst[i].type = KILN_HALF, dst, KILN_BAD_TYPE);
            REFUSED(a.dst[i].data = NULL, dst, KILN_NULL_DATA);
            REFUSED(a.dst[i].rows--, dst, KILN_SIZE_MISMATCH);
            REFUSED((a.dst[i].channels *= 2, a.dst[i].step *= 2,
                     a.dst[i].data = arena_view(99, 600, 1, KILN_DOUBLE, 0, 0).data, arena_upload()),
                    dst, KILN_CHANNEL_MISMATCH);
            REFUSED(a.dst[i].data = (char *)a.src[0].data + (in_place ? 8 : 0), KILN_ARG_SRC, KILN_OVERLAP);
            if (i)
                REFUSED(a.dst[i].data = a.dst[0].data, dst, KILN_OVERLAP);
        }
        arena_verify(op->name);
    }
}

static void each_source_and_mask_is_checked(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        const reduce_args args = valid_case(op, 1);
        REFUSED(a.src[0].type = KILN_HALF, KILN_ARG_SRC, KILN_BAD_TYPE);
        REFUSED(a.src[0].data = NULL, KILN_ARG_SRC, KILN_NULL_DATA);
        REFUSED(a.src[0].step--, KILN_ARG_SRC, KILN_SHORT_STEP);
        REFUSED(a.src[0].channels = 0, KILN_ARG_SRC, KILN_BAD_CHANNELS);
        REFUSED(a.src[0] = kiln_mat_roi(a.src[0], 1, 1, 999, 1), KILN_ARG_SRC, KILN_BAD_SHAPE);
        REFUSED(a.src[0].rows = INT64_MAX, KILN_ARG_SRC, KILN_TOO_LARGE);
        if (args.src[1].channels)
            REFUSED(a.src[1].cols--, KILN_ARG_SRC2, KILN_SIZE_MISMATCH);
        if (op->masked) {
            REFUSED(a.mask.rows = a.mask.cols = 0, KILN_ARG_MASK, KILN_SIZE_MISMATCH);
            REFUSED(a.mask.type = KILN_SCHAR, KILN_ARG_MASK, KILN_BAD_TYPE);
        }
        arena_verify(op->name);
        if (most_channels(op) < KILN_MAX_CHANNELS) {
            const reduce_args wide = valid_case(op, most_channels(op) + 1);
            assert_refused(op->run(&wide), KILN_ARG_SRC, KILN_TOO_MANY_CHANNELS);
            arena_verify(op->name);
        }
    }
}

static void the_workspace_is_checked(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        if (!op->workspace_size)
            continue;
        const reduce_args args = valid_case(op, 1);
        REFUSED(a.workspace.size--, KILN_ARG_WORKSPACE, KILN_TOO_SMALL);
        REFUSED(a.workspace.data = NULL, KILN_ARG_WORKSPACE, KILN_NULL_DATA);
        REFUSED(a.workspace.data = (char *)a.workspace.data + 4, KILN_ARG_WORKSPACE, KILN_MISALIGNED);
        REFUSED(a.workspace.data = a.src[0].data, KILN_ARG_WORKSPACE, KILN_OVERLAP);
        REFUSED(a.workspace.data = a.dst[0].data, KILN_ARG_WORKSPACE, KILN_OVERLAP);
        arena_verify(op->name);
    }
}

static void a_workspace_never_shrinks_as_a_size_grows(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        for (int turn = 0; op->workspace_size && turn < 200; turn++) {
            const kiln_mat a = kiln_mat_wrap(NULL, any_size(18), any_size(18), 1 + random_below(3), op->type, 0);
            const kiln_mat b = kiln_mat_wrap(NULL, a.rows + any_size(9), a.cols + any_size(9),
                                             a.channels + random_below(2), op->type, 0);
            assert_true(op->workspace_size(a) <= op->workspace_size(b));
        }
    }
}

static void a_workspace_grows_no_faster_than_the_image(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        for (int tall = 0; op->workspace_size && tall <= 1; tall++) {
            const kiln_mat usual = kiln_mat_wrap(NULL, 2160, 3840, 1, op->type, 0);
            const kiln_mat tenfold = kiln_mat_wrap(NULL, tall ? 21600 : 2160, tall ? 3840 : 38400, 1, op->type, 0);
            assert_true(op->workspace_size(tenfold) <= 10 * op->workspace_size(usual));
        }
    }
}

static void numbers_are_checked(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        const reduce_args args = valid_case(op, most_channels(op) < 3 ? 1 : 3);
        if (op->kind == R_normalize_min_max && op->to == KILN_FLOAT && size_of(op->type) == 1) {
            REFUSED(a.numbers[0] = NAN, KILN_ARG_SCALAR, KILN_BAD_VALUE);
            REFUSED(a.numbers[1] = NAN, KILN_ARG_SCALAR, KILN_BAD_VALUE);
            REFUSED(a.numbers[1] = INFINITY, KILN_ARG_SCALAR, KILN_BAD_VALUE);
            REFUSED(a.numbers[0] = -1e39, KILN_ARG_SCALAR, KILN_BAD_VALUE);
        } else if (op->kind == R_rect_std_dev) {
            REFUSED(a.width = 0, KILN_ARG_SCALAR, KILN_BAD_VALUE);
            REFUSED(a.height = 8, KILN_ARG_SCALAR, KILN_BAD_VALUE);
            REFUSED(a.src[1].channels = 2, KILN_ARG_SRC2, KILN_CHANNEL_MISMATCH);
        }
        arena_verify(op->name);
    }
}

TEST_GROUP(cmocka_unit_test(each_result_is_checked), cmocka_unit_test(each_source_and_mask_is_checked),
           cmocka_unit_test(the_workspace_is_checked), cmocka_unit_test(a_workspace_never_shrinks_as_a_size_grows),
           cmocka_unit_test(a_workspace_grows_no_faster_than_the_image), cmocka_unit_test(numbers_are_checked))
