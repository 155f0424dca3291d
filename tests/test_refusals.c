/* Each refusal, for each argument of each launcher: the status names both, and nothing is written. The stamps are built
 * with -DNDEBUG. */
#include "support/arena.h"

enum { ROWS = 6, COLS = 10, CHANNELS = 3, VIEWS = 4 };

static const kiln_argument arguments[VIEWS] = {KILN_ARG_SRC, KILN_ARG_SRC2, KILN_ARG_DST, KILN_ARG_MASK};

/* Null where the operation has no such view. */
static kiln_mat *view_of(op_args *args, int i)
{
    kiln_mat *views[VIEWS] = {&args->a, &args->b, &args->dst, &args->mask};
    return views[i]->data ? views[i] : NULL;
}

typedef enum {
    OTHER_TYPE,
    NO_TYPE,
    NO_CHANNELS,
    MANY_CHANNELS,
    NEGATIVE_ROWS,
    STRAY_ROI,
    NULL_DATA,
    SHORT_STEP,
    HUGE_STEP,
    HUGE_SIZE,
    WRAPPING_ADDRESS,
    /* only for elements wider than a byte */
    ODD_ADDRESS,
    ODD_STEP,
    /* only for views after the first, which sets the size */
    FEWER_ROWS,
    FEWER_COLS,
    NO_ELEMENTS,
    FEWER_CHANNELS,
    FAULTS
} fault;

static kiln_cause spoil(kiln_mat *m, fault how)
{
    switch (how) {
    case OTHER_TYPE:
    case NO_TYPE:
        m->type = (kiln_type)(how == NO_TYPE ? 99 : m->type ^ 1);
        return KILN_BAD_TYPE;
    case NO_CHANNELS:
    case MANY_CHANNELS:
        m->channels = how == NO_CHANNELS ? 0 : 513;
        return KILN_BAD_CHANNELS;
    case NEGATIVE_ROWS:
        m->rows = -m->rows;
        return KILN_BAD_SHAPE;
    case STRAY_ROI:
        *m = kiln_mat_roi(*m, 1, 0, m->cols, m->rows);
        return KILN_BAD_SHAPE;
    case NULL_DATA:
        m->data = NULL;
        return KILN_NULL_DATA;
    case SHORT_STEP:
        m->step -= size_of(m->type);
        return KILN_SHORT_STEP;
    case HUGE_STEP:
        m->step = (size_t)1 << 63;
        return KILN_TOO_LARGE;
    case HUGE_SIZE:
        *m = kiln_mat_wrap(m->data, (int64_t)1 << 32, (int64_t)1 << 32, m->channels, m->type, 0);
        return KILN_TOO_LARGE;
    case WRAPPING_ADDRESS:
        m->data = (void *)(UINTPTR_MAX - 15);
        return KILN_TOO_LARGE;
    case ODD_ADDRESS:
        m->data = (char *)m->data + 1;
        return KILN_MISALIGNED;
    case ODD_STEP:
        m->step++;
        return KILN_MISALIGNED;
    case FEWER_ROWS:
    case FEWER_COLS:
        *m = kiln_mat_roi(*m, 0, 0, m->cols - (how == FEWER_COLS), m->rows - (how == FEWER_ROWS));
        return KILN_SIZE_MISMATCH;
    case NO_ELEMENTS:
        *m = kiln_mat_wrap(NULL, 0, 0, m->channels, m->type, 0);
        return KILN_SIZE_MISMATCH;
    default:
        *m = kiln_mat_wrap(m->data, m->rows, m->cols, 2, m->type, 0);
        return KILN_CHANNEL_MISMATCH;
    }
}

static void check_faults(const op_entry *op, const op_args *good, int i, bool first)
{
    for (int how = 0; how < (first ? FEWER_ROWS : FAULTS); how++) {
        op_args bad = *good;
        kiln_mat *view = view_of(&bad, i);
        if ((how == ODD_ADDRESS || how == ODD_STEP) && size_of(view->type) == 1)
            continue;
        const kiln_cause cause = spoil(view, (fault)how);
        assert_refused(op->run(&bad), arguments[i], cause);
    }
}

static void each_fault_in_each_view(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        op_args good = arena_operands(&op->traits, ROWS, COLS, CHANNELS, false);
        arena_upload();
        for (int i = 0, seen = 0; i < VIEWS; i++)
            if (view_of(&good, i))
                check_faults(op, &good, i, seen++ == 0);
        arena_verify(op->name);
    }
}

static void check_overlaps(const op_entry *op, const op_args *good, int i)
{
    op_args bad = *good;
    kiln_mat *view = view_of(&bad, i);
    view->data = (char *)bad.dst.data + kiln_type_size(view->type) * CHANNELS;
    assert_refused(op->run(&bad), arguments[i], KILN_OVERLAP);

    view->data = bad.dst.data; /* one address, but another step */
    view->step = 2 * (view->step + bad.dst.step);
    assert_refused(op->run(&bad), arguments[i], KILN_OVERLAP);

    bad.dst.step = view->step; /* one address and step, but another shape or pixel size */
    const bool same_rows = (size_t)(view->cols * view->channels) * size_of(view->type) ==
                           (size_t)(bad.dst.cols * bad.dst.channels) * size_of(bad.dst.type);
    if (!same_rows)
        assert_refused(op->run(&bad), arguments[i], KILN_OVERLAP);
}

static void overlap_with_the_destination(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        op_args good = arena_operands(&op->traits, 8, 16, CHANNELS, false);
        arena_upload();
        for (int i = 0; i < VIEWS; i++)
            if (view_of(&good, i) && arguments[i] != KILN_ARG_DST)
                check_overlaps(op, &good, i);
        arena_verify(op->name);
    }
}

static void bad_scalars(void **state)
{
    (void)state;
    static const double fractions[] = {0.5, -1e-300, 4294967296.5, NAN, INFINITY};
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        if (!op->traits.has_scalar)
            continue;
        op_args args = arena_operands(&op->traits, ROWS, COLS, 5, false);
        arena_upload();
        for (int i = 0; i < 4; i++) {
            args.scalar = kiln_scalar_all(1);
            args.scalar.v[i] = 2;
            assert_refused(op->run(&args), KILN_ARG_SCALAR, KILN_NOT_UNIFORM);
        }
        args.a.channels = args.dst.channels = 2;
        for (size_t i = 0; is_bitwise(op->traits.kind) && op->traits.type < KILN_FLOAT && i < COUNT(fractions); i++) {
            args.scalar = kiln_scalar_of(1, fractions[i], 0, 0);
            assert_refused(op->run(&args), KILN_ARG_SCALAR, KILN_NOT_INTEGER);
        }
        arena_verify(op->name);
    }
}

static void no_elements_is_a_success(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        for (int n = 0; n < 3; n++) {
            op_args args = arena_operands(&op->traits, n == 1 ? 5 : 0, n == 2 ? 5 : 0, CHANNELS, true);
            expect_reference(op, &args);
            args.a.data = args.b.data = args.dst.data = args.mask.data = NULL;
            assert_ok(op->run(&args));
        }
    }
}

static void rois_out_of_range(void **state)
{
    (void)state;
    static const int64_t rectangles[][4] = {
        {-1, 0, 2, 2}, {0, -1, 2, 2}, {0, 0, -1, 2},        {0, 0, 2, -1},        {9, 0, 2, 2},        {0, 5, 2, 2},
        {11, 0, 0, 0}, {0, 7, 0, 0},  {1, 0, INT64_MAX, 1}, {INT64_MAX, 0, 1, 1}, {INT64_MIN, 0, 1, 1}};
    arena_reset();
    const kiln_mat parent = arena_view(ROWS, COLS, 1, KILN_UCHAR, 0, 0);
    for (size_t i = 0; i < COUNT(rectangles); i++) {
        const int64_t *r = rectangles[i];
        const kiln_mat roi = kiln_mat_roi(parent, r[0], r[1], r[2], r[3]);
        assert_refused(kiln_copy_uchar(roi, roi, NULL), KILN_ARG_SRC, KILN_BAD_SHAPE);
        assert_refused(kiln_set_uchar(kiln_scalar_all(0), kiln_mat_roi(roi, 0, 0, 0, 0), NULL), KILN_ARG_DST,
                       KILN_BAD_SHAPE);
    }
}

static void statuses_have_fixed_numbers_and_messages(void **state)
{
    (void)state;
    const int argument_numbers[] = {KILN_ARG_NONE, KILN_ARG_SRC,  KILN_ARG_SRC2,   KILN_ARG_SRC3,
                                    KILN_ARG_SRC4, KILN_ARG_DST,  KILN_ARG_DST2,   KILN_ARG_DST3,
                                    KILN_ARG_DST4, KILN_ARG_MASK, KILN_ARG_SCALAR, KILN_ARG_WORKSPACE};
    const int cause_numbers[] = {KILN_NO_CAUSE,      KILN_BAD_TYPE,         KILN_BAD_CHANNELS, KILN_BAD_SHAPE,
                                 KILN_NULL_DATA,     KILN_SHORT_STEP,       KILN_MISALIGNED,   KILN_TOO_LARGE,
                                 KILN_SIZE_MISMATCH, KILN_CHANNEL_MISMATCH, KILN_OVERLAP,      KILN_NOT_INTEGER,
                                 KILN_NOT_UNIFORM,   KILN_NO_MEMORY,        KILN_TOO_SMALL,    KILN_BAD_VALUE};
    for (size_t i = 0; i < COUNT(argument_numbers); i++)
        assert_int_equal(argument_numbers[i], i);
    for (size_t i = 0; i < COUNT(cause_numbers); i++)
        assert_int_equal(cause_numbers[i], i);

    assert_int_equal(KILN_OK, 0);
    assert_string_equal(kiln_status_string(905), "mask: step is less than a row");
    assert_string_equal(kiln_status_string(1013), "scalar: out of memory");
    assert_true(kiln_status_argument(905) == KILN_ARG_MASK && kiln_status_cause(905) == KILN_SHORT_STEP);
    assert_int_equal(kiln_status_cuda_error(905), 0);
    assert_true(kiln_status_argument(-700) == KILN_ARG_NONE && kiln_status_cause(-700) == KILN_CUDA_FAILED);
    assert_int_equal(kiln_status_cuda_error(-700), 700);
    static const kiln_status strangers[] = {1, 100, 199, 9901, INT32_MAX};
    for (size_t i = 0; i < COUNT(strangers); i++)
        assert_string_equal(kiln_status_string(strangers[i]), "not a kiln status");
}

TEST_GROUP(refusals, cmocka_unit_test(each_fault_in_each_view), cmocka_unit_test(overlap_with_the_destination),
           cmocka_unit_test(bad_scalars), cmocka_unit_test(no_elements_is_a_success),
           cmocka_unit_test(rois_out_of_range), cmocka_unit_test(statuses_have_fixed_numbers_and_messages))
