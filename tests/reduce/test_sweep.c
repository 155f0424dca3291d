/* Every launcher against the reference, on shapes of each size. The integral engine's program has these tests too. */
#include "reduce_cases.h"

static void small_views_of_every_kind(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        for (int turn = 0; turn < (ON_GPU ? 40 : 10); turn++)
            expect_shape_of(op, 1 + any_size((op->kind == R_col_sum || op->kind == R_col_mean) ? 7 : 4),
                            1 + any_size(ON_GPU ? 10 : 8), channels_in_turn(op, turn), turn % 7 != 0);
    }
}

static void no_elements_give_the_identity(void **state)
{
    (void)state;
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        for (int turn = 0; turn < 3; turn++) {
            reduce_args args =
                arena_reduction(op, turn == 1 ? 40 : 0, turn == 2 ? 300 : 0, channels_in_turn(op, turn), true, false);
            if (args.src[0].rows == 0 || args.src[0].cols == 0)
                args.src[0].data = args.src[1].data = args.mask.data = NULL;
            expect_reduction(op, &args);
        }
    }
}

/* These take several blocks for a result, and so a second launch. The host backend is slow, so it gives each
 * operation a third of the types, and one shape. */
static void views_of_many_blocks(void **state)
{
    (void)state;
    static const int shapes[][2] = {{130, 601}, {2, 70001}, {9000, 3}, {700, 97}, {1080, 960}};
    for (size_t n = 0; n < reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n);
        const bool wanted = ON_GPU || !is_one_of(op->kind, OF_IMAGES | OF_LINES | NORMALIZATIONS) ||
                            ((int)op->kind + op->masked + (int)op->type) % 3 == 0;
        for (size_t i = 0; wanted && i < COUNT(shapes); i++) {
            const bool large = i == COUNT(shapes) - 1;
            if (large ? ON_GPU && random_below(3) == 0 : ON_GPU || i == (n + n / 4) % 4)
                expect_shape_of(op, shapes[i][0], shapes[i][1], large ? 1 : channels_in_turn(op, random_below(4)),
                                random_below(4));
        }
    }
}

TEST_GROUP(cmocka_unit_test(small_views_of_every_kind), cmocka_unit_test(no_elements_give_the_identity),
           cmocka_unit_test(views_of_many_blocks))
