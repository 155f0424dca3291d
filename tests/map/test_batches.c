/* A batched launcher does to each image what the plain one does. The layout engine's program has these tests too. */
#include "arena.h"

typedef enum { DENSE, DENSE_IMAGES, SCATTERED, ARRANGEMENTS } arrangement;

static bool is_batched_view(const op_traits *op, int i)
{
    return op->kind != LUT || i != 1;
}

/* Places the images of view i, whose shape is set, below each other. Unless all is dense, there is a row between. */
static void place_images(op_args *args, int i, arrangement how)
{
    kiln_mat *view = view_at(args, i);
    const kiln_mat m = *view;
    const int64_t images = args->images ? args->images : 1;
    const int64_t pitch = m.rows + (how != DENSE);
    *view = how == SCATTERED ? scattered_view(images * pitch, m.cols, m.channels, m.type)
                             : arena_view(images * pitch, m.cols, m.channels, m.type, 0, 0);
    args->strides[i] = (size_t)pitch * view->step;
    if (i == MASK_VIEW)
        mirror_draw_mask(*view, MASK_RANDOM);
    view->rows = m.rows;
    view->cols = m.cols;
}

/* With ARRANGEMENTS, each view has one at random, and a source may be one image repeated. */
static op_args arena_batches(const op_traits *op, int64_t images, int64_t rows, int64_t cols, int channels,
                             arrangement how)
{
    op_args args = arena_operands(op, rows, cols, channels, false);
    args.images = images;
    for (int i = 0; i < VIEWS; i++) {
        if (!view_at(&args, i)->channels || !is_batched_view(op, i))
            continue;
        place_images(&args, i, how == ARRANGEMENTS ? (arrangement)random_below(ARRANGEMENTS) : how);
        if (how == ARRANGEMENTS && i < FIRST_DST && random_below(5) == 0)
            args.strides[i] = 0;
    }
    return args;
}

static void check(const op_entry *op, int64_t images, int64_t rows, int64_t cols, int channels, arrangement how)
{
    const op_args args = arena_batches(&op->traits, images, rows, cols, channels, how);
    arena_upload();
    assert_ok(op->run(&args));
    mirror_apply_to_images(&op->traits, &args, images);
    arena_verify(op->name);
}

static void images_of_every_size_and_arrangement(void **state)
{
    (void)state;
    static const int shapes[][3] = {{0, 3, 4},   {2, 0, 4},    {1, 5, 70},  {300, 1, 1},  {41, 8, 8}, {7, 3, 5},
                                    {9, 28, 28}, {3, 70, 131}, {4, 200, 3}, {3, 2, 1500}, {5, 1, 37}};
    for (const op_entry *op = batched_ops; op->name; op++)
        for (size_t n = 0; n < COUNT(shapes); n++)
            for (arrangement how = DENSE; how <= ARRANGEMENTS; how++)
                check(op, shapes[n][0], shapes[n][1], shapes[n][2], 1 + random_below(5), how);
}

static void more_images_than_a_grid_is_high(void **state)
{
    (void)state;
    for (const op_entry *op = batched_ops; op->name; op++) {
        check(op, 65537, 1, 2, 1, DENSE);
        if (ON_GPU || (op - batched_ops) % 6 == 0)
            check(op, 65537, 1, 2, 1, DENSE_IMAGES);
    }
}

static void calls_that_take_several_launches(void **state)
{
    (void)state;
    static const int shapes[][4] = {{1, 1, 5000, 3}, {2, 9, 700, 5}, {1, 2500, 9, 1}, {2, 3, 9, 511}, {2100, 2, 2, 1}};
    for (const op_entry *op = sliced_ops; op->name; op++)
        for (size_t n = 0; n < COUNT(shapes); n++)
            for (int dense = 0; dense <= 1; dense++)
                check(op, shapes[n][0], shapes[n][1], shapes[n][2], shapes[n][3], dense ? DENSE : ARRANGEMENTS);
}

static void in_place(void **state)
{
    (void)state;
    for (const op_entry *op = batched_ops; op->name; op++) {
        const op_traits *t = &op->traits;
        const bool refuses = is_in(t->kind, BORDERS) || t->kind == ROTATE_CW || t->kind == ROTATE_CCW;
        for (int n = 0; !refuses && t->sources && t->destinations && n < 3 * ARRANGEMENTS; n++) {
            const int side = n % 3 == 0 ? 5 : n % 3 == 1 ? 32 : 71;
            op_args args = arena_batches(t, 3, side, side, 3, (arrangement)(n / 3));
            if (args.src[0].type != args.dst[0].type || args.src[0].channels != args.dst[0].channels)
                break;
            args.dst[0] = args.src[0];
            args.strides[FIRST_DST] = args.strides[0];
            arena_upload();
            assert_ok(op->run(&args));
            mirror_apply_to_images(t, &args, args.images);
            arena_verify(op->name);
        }
    }
}

static void wrong_batches_are_refused(void **state)
{
    (void)state;
    for (const op_entry *op = batched_ops; op->name; op++) {
        const op_args good = arena_batches(&op->traits, 3, 6, 10, 3, SCATTERED);
        const bool has_source = good.src[0].channels > 0;
        arena_upload();
        op_args bad = good;
        bad.images = -1;
        assert_int_equal(kiln_status_cause(op->run(&bad)), KILN_BAD_SHAPE);
        bad = good;
        bad.strides[FIRST_DST] = bad.dst[0].step; /* the destination's images share rows */
        assert_refused(op->run(&bad), KILN_ARG_DST, KILN_OVERLAP);
        bad = good;
        char *second = (char *)good.dst[0].data + good.strides[FIRST_DST];
        bad.src[0].data = second + (0 - (uintptr_t)second) % sizeof(double); /* aligned, and not on the first image */
        bad.strides[0] = 0;
        if (has_source)
            assert_refused(op->run(&bad), KILN_ARG_SRC, KILN_OVERLAP);
        arena_verify(op->name);
    }
}

TEST_GROUP(cmocka_unit_test(images_of_every_size_and_arrangement), cmocka_unit_test(more_images_than_a_grid_is_high),
           cmocka_unit_test(calls_that_take_several_launches), cmocka_unit_test(in_place),
           cmocka_unit_test(wrong_batches_are_refused))
