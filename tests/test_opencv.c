/* The same bytes as OpenCV on the CPU, apart from the differences that docs/operations.md lists. */
#include "support/arena.h"
#include "support/opencv_peer.h"

static void remove_nans(kiln_mat view)
{
    const kiln_mat host = mirror_of(view);
    for (int64_t y = 0; y < view.rows; y++)
        for (int64_t x = 0; x < view.cols; x++)
            for (int channel = 0; channel < view.channels; channel++)
                if (isnan(value_of(read_element(&host, y, x, channel), view.type)))
                    mirror_put(view, y, x, channel, nearest_element(1, view.type));
}

/* Within int, and for a bitwise operation a value of the type. */
static double agreed_scalar(const op_traits *op)
{
    const double value = (random_below(2) ? random_below(1200) - 400 : random_below(280000) - 140000) / 2.0;
    return is_bitwise(op->kind) ? value_of(nearest_element(value, op->type), op->type) : value;
}

static void same_as_opencv(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        for (int trial = 0; trial < 8; trial++) {
            op_args args =
                arena_operands(&op->traits, 5 + random_below(9), 5 + random_below(150), 1 + trial / 2, trial % 2);
            for (int i = 0; i < 4; i++)
                args.scalar.v[i] = agreed_scalar(&op->traits);
            if (is_comparison(op->traits.kind)) {
                remove_nans(args.a);
                remove_nans(args.b);
            }
            arena_upload();
            assert_ok(op->run(&args));
            const op_args host = {mirror_of(args.a),    mirror_of(args.b), mirror_of(args.dst),
                                  mirror_of(args.mask), args.scalar,       NULL};
            assert_true(opencv_apply(&op->traits, &host));
            arena_verify(op->name);
        }
    }
}

TEST_GROUP(opencv, cmocka_unit_test(same_as_opencv))
