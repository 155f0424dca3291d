/* A batched reduction gives each image the result that the plain one does, in a row of its own. */
#include "batched_stamps.h"
#include "reduce_cases.h"

static kiln_mat *input_at(reduce_args *args, int i)
{
    return i < 2 ? &args->src[i] : &args->mask;
}

/* The images lie below each other, with a row between unless they are dense. */
static reduce_args arena_batch(const batched_reduction *batched, const reduce_op *op, int64_t images, int64_t rows,
                               int64_t cols, int channels, bool dense)
{
    const int64_t pitch = dense ? rows : rows + 1;
    channels = channels <= most_channels(op) ? channels : 1;
    reduce_args args = arena_reduction(op, images * pitch, cols, channels, !dense, false);
    args.images = images;
    for (int i = 0; i < 3; i++) {
        input_at(&args, i)->rows = rows;
        args.strides[i] = (size_t)pitch * input_at(&args, i)->step;
    }
    for (size_t i = 0; i < COUNT(args.dst) && args.dst[i].channels; i++)
        args.dst[i] = arena_view(images, args.dst[i].cols, args.dst[i].channels, KILN_DOUBLE, 1, dense ? 0 : 3);
    const kiln_batch src = kiln_batch_of(args.src[0], images, args.strides[0]);
    args.workspace = dirty_workspace(batched->workspace_size ? batched->workspace_size(src) : 0);
    arena_upload();
    return args;
}

static void mirror_image(const reduce_op *op, reduce_args args, int64_t image)
{
    for (int i = 0; i < 3; i++)
        if (input_at(&args, i)->channels)
            input_at(&args, i)->data = (char *)input_at(&args, i)->data + (size_t)image * args.strides[i];
    for (size_t i = 0; i < COUNT(args.dst) && args.dst[i].channels; i++)
        args.dst[i] = kiln_mat_roi(args.dst[i], 0, image, args.dst[i].cols, 1);
    mirror_reduce_downloaded(op, &args);
}

static void expect_batch(const batched_reduction *batched, int64_t images, int64_t rows, int64_t cols, int channels,
                         bool dense)
{
    const reduce_op *op = find_reduction(batched->name, batched->type, batched->type);
    const reduce_args args = arena_batch(batched, op, images, rows, cols, channels, dense);
    assert_ok(batched->run(&args));
    arena_download();
    for (int64_t image = 0; image < images; image++)
        mirror_image(op, args, image);
    arena_verify(batched->name);
}

/* An image has from one thread to several blocks, and the last take several launches. */
static void images_of_every_size(void **state)
{
    (void)state;
    static const int shapes[][3] = {{0, 4, 4},   {3, 0, 5},    {1, 9, 33},   {300, 1, 1},  {70, 8, 8},
                                    {9, 28, 28}, {5, 40, 131}, {2, 90, 700}, {2, 3, 50001}};
    for (const batched_reduction *batched = batched_reductions; batched->name; batched++)
        for (size_t n = 0; n < 2 * COUNT(shapes); n++)
            expect_batch(batched, shapes[n / 2][0], shapes[n / 2][1], shapes[n / 2][2], 1 + random_below(4), n % 2);
}

static void more_images_than_a_grid_is_high(void **state)
{
    (void)state;
    for (const batched_reduction *batched = batched_reductions; batched->name; batched++)
        expect_batch(batched, batched->workspace_size ? 65537 : 600, 1, 2, 1, true);
}

static void counts_of_images_must_agree(void **state)
{
    (void)state;
    for (const batched_reduction *batched = batched_reductions; batched->name; batched++) {
        const reduce_op *op = find_reduction(batched->name, batched->type, batched->type);
        reduce_args args = arena_batch(batched, op, 3, 6, 50, 1, false);
        args.images = 2;
        assert_refused(batched->run(&args), KILN_ARG_DST, KILN_SIZE_MISMATCH);
        args.images = -1;
        assert_refused(batched->run(&args), KILN_ARG_SRC, KILN_BAD_SHAPE);
        arena_verify(batched->name);
    }
}

TEST_GROUP(cmocka_unit_test(images_of_every_size), cmocka_unit_test(more_images_than_a_grid_is_high),
           cmocka_unit_test(counts_of_images_must_agree))
