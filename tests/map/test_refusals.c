/* Each refusal, for each argument of each launcher: the status names both, and nothing is written. The stamps are built
 * with -DNDEBUG. The layout engine's program has these tests too. */
#include "arena.h"

enum { ROWS = 6, COLS = 10, CHANNELS = 3 };

/* The planes of a split or a merge are one argument. */
static int argument_of(const op_traits *op, int i)
{
    if (i == MASK_VIEW)
        return KILN_ARG_MASK;
    const int place = op->kind == SPLIT || op->kind == MERGE ? 0 : i % MOST_OPERANDS;
    return (i < FIRST_DST ? KILN_ARG_SRC : KILN_ARG_DST) + place;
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
    OTHER_CHANNELS,
    FAULTS
} fault;

static kiln_cause spoil(kiln_mat *m, fault how)
{
    switch (how) {
    case OTHER_TYPE:
    case NO_TYPE:
        m->type = (kiln_type)(how == NO_TYPE ? 99 : m->type == KILN_UCHAR);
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
        m->data = (void *)(0 - size_of(m->type));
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
        *m = kiln_mat_wrap(m->data, m->rows, m->cols, m->channels == 2 ? 1 : 2, m->type, 0);
        return KILN_CHANNEL_MISMATCH;
    }
}

/* Where views can differ in size or channels, the fault may be no fault or another view's. Their own tests cover it. */
static bool has_a_say(const op_traits *op, int i, bool first, fault how)
{
    if (how >= FEWER_ROWS)
        return !first && !(is_in(op->kind, BORDERS) && how < OTHER_CHANNELS) &&
               !(op->kind == REORDER && how == OTHER_CHANNELS);
    return !(op->kind == LUT && i == 1 && how == HUGE_STEP);
}

static void check_faults(const op_entry *op, const op_args *good, int i, bool first)
{
    for (fault how = 0; how < FAULTS; how++) {
        op_args bad = *good;
        kiln_mat *view = view_at(&bad, i);
        if (!has_a_say(&op->traits, i, first, how) ||
            ((how == ODD_ADDRESS || how == ODD_STEP) && size_of(view->type) == 1))
            continue;
        const kiln_cause cause = spoil(view, how);
        assert_refused(op->run(&bad), argument_of(&op->traits, i), cause);
    }
}

static void each_fault_in_each_view(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        op_args good = arena_operands(&op->traits, ROWS, COLS, CHANNELS, false);
        const int first = op->traits.sources ? 0 : FIRST_DST;
        arena_upload();
        for (int i = 0; i < VIEWS; i++)
            if (view_at(&good, i)->channels)
                check_faults(op, &good, i, i == first);
        arena_verify(op->name);
    }
}

static void check_overlaps(const op_entry *op, const op_args *good, int i)
{
    op_args bad = *good;
    kiln_mat *view = view_at(&bad, i), *dst = bad.dst;
    const int argument = argument_of(&op->traits, i);
    *dst = arena_view(dst->rows, dst->cols, dst->channels, dst->type, 0, 1024); /* with room for what lands on it */
    arena_upload();
    view->data = (char *)dst->data + 8;
    assert_refused(op->run(&bad), argument, KILN_OVERLAP);

    view->data = dst->data; /* one address, but another step */
    assert_refused(op->run(&bad), argument, KILN_OVERLAP);

    view->step = dst->step = 8192; /* one address and step, but another shape or pixel size, or another destination */
    const bool same_rows = (size_t)(view->cols * view->channels) * size_of(view->type) ==
                           (size_t)(dst->cols * dst->channels) * size_of(dst->type);
    if (!same_rows || (i > FIRST_DST && i < MASK_VIEW))
        assert_refused(op->run(&bad), argument, KILN_OVERLAP);
}

static void overlap_with_the_destination(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        op_args good = arena_operands(&op->traits, 8, 16, CHANNELS, false);
        for (int i = 0; i < VIEWS; i++) {
            if (!view_at(&good, i)->channels || i == FIRST_DST)
                continue;
            check_overlaps(op, &good, i);
            arena_verify(op->name);
        }
    }
}

static void check_bad_values(const op_entry *op)
{
    static const double fractions[] = {0.5, -1e-300, 4294967296.5, NAN, INFINITY};
    const op_kind kind = op->traits.kind;
    const bool whole_numbers =
        op->traits.scalars && is_integer(op->traits.type) && (is_in(kind, BITWISE) || is_in(kind, SHIFTS));
    op_args args = arena_operands(&op->traits, ROWS, COLS, 2, false);
    arena_upload();
    for (size_t i = 0; whole_numbers && i < COUNT(fractions); i++) {
        args.scalar = kiln_scalar_of(1, fractions[i], 0, 0);
        assert_refused(op->run(&args), KILN_ARG_SCALAR, KILN_NOT_INTEGER);
    }
    args.scalar = kiln_scalar_of(1, -1, 0, 0);
    args.numbers[0] = NAN;
    args.order[1] = random_below(2) ? -1 : 2;
    *(random_below(2) ? &args.top : &args.left) = -1;
    if (is_in(kind, SHIFTS) || is_in(kind, THRESHOLDS) || kind == REORDER || is_in(kind, BORDERS))
        assert_refused(op->run(&args), KILN_ARG_SCALAR, KILN_BAD_VALUE);
    arena_verify(op->name);
}

static void bad_scalars(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        check_bad_values(op);
        op_args args = arena_operands(&op->traits, ROWS, COLS, 5, false);
        arena_upload();
        for (int i = 0; i < 4 * op->traits.scalars; i++) {
            args.scalar = args.scalar2 = kiln_scalar_all(1);
            (i < 4 ? &args.scalar : &args.scalar2)->v[i % 4] = 2;
            assert_refused(op->run(&args), KILN_ARG_SCALAR, KILN_NOT_UNIFORM);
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
            for (int i = 0; i < VIEWS; i++)
                if (view_at(&args, i)->rows * view_at(&args, i)->cols == 0)
                    view_at(&args, i)->data = NULL;
            assert_ok(op->run(&args));
        }
    }
}

TEST_GROUP(cmocka_unit_test(each_fault_in_each_view), cmocka_unit_test(overlap_with_the_destination),
           cmocka_unit_test(bad_scalars), cmocka_unit_test(no_elements_is_a_success))
