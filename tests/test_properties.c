/* Valid calls of every launcher, with their views bent at random. Each is refused with nothing written, or else right.
 */
#include "support/match_cases.h"
#include "support/reduce_cases.h"

enum { TURNS = 12, MOST_VIEWS = 2 * MOST_IMAGES + 4 };

typedef struct {
    kiln_mat *views[MOST_VIEWS];
    int count;
    bool overflows; /* so the call must be refused */
} operands;

static int taken, refused;

static void list_view(operands *all, kiln_mat *view)
{
    if (view->channels)
        all->views[all->count++] = view;
}

/* A view grows by only a few bytes a row, so it stays within the spare room that bend_some() adds to the arena. */
static void bend(operands *all, kiln_mat *m)
{
    const kiln_mat *other = all->views[random_below(all->count)];
    const int nudge = (random_below(9) - 4) * (random_below(4) ? (int)size_of(m->type) : 1);
    const int fewer_rows = random_below(3), fewer_cols = random_below(3);
    switch (random_below(9)) {
    case 0:
        m->data = (void *)((uintptr_t)m->data + (uintptr_t)(m->data ? nudge : 0));
        break;
    case 1:
        m->data = (void *)((uintptr_t)other->data + (uintptr_t)(other->data && random_below(2) ? nudge : 0));
        m->step = random_below(2) ? other->step : m->step;
        break;
    case 2:
        m->step += m->step >= 32 ? (size_t)nudge : 1;
        break;
    case 3:
        m->channels = random_below(8) ? 1 + random_below(5) : -1;
        break;
    case 4:
        m->type = (kiln_type)random_below(KILN_HALF + 1);
        break;
    case 5:
        m->data = random_below(4) ? m->data : NULL;
        m->rows -= fewer_rows;
        m->cols -= fewer_cols;
        break;
    default: /* all alike, which is often valid */
        for (int i = 0; i < all->count; i++) {
            all->views[i]->rows -= all->views[i]->rows > 1 ? fewer_rows : 0;
            all->views[i]->cols -= all->views[i]->cols > 1 ? fewer_cols : 0;
        }
    }
}

/* Most of these products are small again once they wrap. */
static void overflow(kiln_mat *m)
{
    const int bits = 2 + random_below(61);
    m->rows = random_below(4) ? (int64_t)1 << bits : INT64_MAX;
    if (random_below(2))
        m->cols = ((int64_t)1 << (64 - bits)) + random_below(2);
    m->cols += m->cols == 0;
    m->step = ((size_t)1 << (64 - bits)) * (size_t)(1 + random_below(2)) + 8 * (size_t)random_below(2);
}

static void bend_some(operands *all)
{
    arena_view(1, 1 << 14, 1, KILN_UCHAR, 0, 0);
    for (int n = random_below(2); n >= 0; n--)
        bend(all, all->views[random_below(all->count)]);
    all->overflows = random_below(10) == 0;
    if (all->overflows)
        overflow(all->views[random_below(all->count)]);
}

static bool is_taken(const operands *all, kiln_status status, const char *name)
{
    assert_true(status > 0 || (status == KILN_OK && !all->overflows));
    assert_string_not_equal(kiln_status_string(status), "not a kiln status");
    if (status)
        arena_verify(name);
    ++*(status ? &refused : &taken);
    return status == KILN_OK;
}

static void expect_plenty_of_both(void)
{
    assert_true(taken > refused / 8 && refused > taken / 8);
    taken = refused = 0;
}

static void operations_on_images(void **state)
{
    (void)state;
    for (size_t n = 0; n < TURNS * op_count; n++) {
        const op_entry *op = &all_ops[n / TURNS];
        op_args args =
            arena_operands(&op->traits, 1 + random_below(5), 1 + random_below(30), 1 + random_below(5), true);
        operands all = {0};
        for (int i = 0; i < VIEWS; i++)
            list_view(&all, view_at(&args, i));
        kiln_mat *whole = op->traits.kind == SPLIT ? args.src : args.dst;
        const int planes = whole->channels;
        bend_some(&all);
        if (is_among(op->traits.kind, SPLIT, MERGE) && whole->channels > 0 && whole->channels < planes)
            whole->channels = planes; /* since op_args takes the number of planes from it */
        arena_upload();
        if (is_taken(&all, op->run(&args), op->name)) {
            mirror_apply(&op->traits, &args);
            arena_verify(op->name);
        }
    }
    expect_plenty_of_both();
}

static void reductions(void **state)
{
    (void)state;
    for (size_t n = 0; n < TURNS * reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n / TURNS);
        reduce_args args = arena_reduction(op, 1 + random_below(5), 1 + random_below(30),
                                           1 + random_below(2) % most_channels(op), true, true);
        kiln_mat *views[] = {&args.src[0], &args.src[1], &args.dst[0], &args.dst[1],
                             &args.dst[2], &args.dst[3], &args.mask};
        operands all = {0};
        for (size_t i = 0; i < COUNT(views); i++)
            list_view(&all, views[i]);
        bend_some(&all);
        args.workspace =
            dirty_workspace(op->workspace_size && !all.overflows ? op->workspace_size(args.src[0]) : 1 << 20);
        arena_upload();
        if (!is_taken(&all, op->run(&args), op->name))
            continue;
        if (op->kind == R_otsu || op->kind == R_rect_std_dev) { /* whose sources, once moved, mean nothing */
            mirror_adopt(args.dst[0]);
            arena_verify(op->name);
            continue;
        }
        mirror_draw_modest(args.src[0]); /* which may have moved onto any bits */
        mirror_draw_modest(args.src[1]);
        expect_reduction(op, &args);
    }
    expect_plenty_of_both();
}

static void distances_and_searches(void **state)
{
    (void)state;
    for (size_t n = 0; match_op_at(n / TURNS); n++) {
        const match_op *op = match_op_at(n / TURNS);
        match_case c;
        arena_match(&c, op,
                    (match_shape){1 + random_below(4), 1 + random_below(6), 1 + random_below(20), 1 + random_below(3),
                                  WILD, true});
        operands all = {0};
        list_view(&all, &c.args.query);
        list_view(&all, &c.args.distance);
        for (int i = 0; i < c.args.images; i++) {
            list_view(&all, &c.trains[i]);
            if (is_masked(op->use))
                list_view(&all, &c.masks[i]);
        }
        if (op->use >= USE_knn)
            list_view(&all, &c.args.index);
        if (op->use >= USE_knn_collection)
            list_view(&all, &c.args.third);
        bend_some(&all);
        c.args.workspace = dirty_workspace(all.overflows ? 1 << 20 : op->workspace_size(&c.args));
        arena_upload();
        if (is_taken(&all, op->run(&c.args), op->name)) {
            mirror_match(op, &c.args);
            arena_verify(op->name);
        }
    }
    expect_plenty_of_both();
}

TEST_GROUP(properties, cmocka_unit_test(operations_on_images), cmocka_unit_test(reductions),
           cmocka_unit_test(distances_and_searches))
