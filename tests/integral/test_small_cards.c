/* Integrals on cards with less shared memory, whose tiles are smaller. This file's stamps see such a card. */
static unsigned char card_kb;
#define KILN_IMPL_HOST_SHARED_KB card_kb

#include "reduce_cases.h"

KILN_DEFINE(integral, uchar, int)
KILN_DEFINE(integral, short, double)

static kiln_status run_here(const reduce_args *a)
{
    return (a->src[0].type == KILN_UCHAR ? kiln_integral_uchar_int
                                         : kiln_integral_short_double)(a->src[0], a->dst[0], a->workspace, a->stream);
}

static void two_blocks_fit_and_give_the_reference(void **state)
{
    (void)state;
    for (int n = 0; n < 20; n++) {
        const kiln_type to = n % 2 ? KILN_INT : KILN_DOUBLE;
        reduce_op op = *find_reduction("integral", n % 2 ? KILN_UCHAR : KILN_SHORT, to);
        const int channels = 1 + n / 4;
        const kiln_mat frame = kiln_mat_wrap(NULL, 2160, 3840, channels, op.type, 0);
        card_kb = n % 4 < 2 ? 64 : 100;
        op.run = run_here;
        expect_shape_of(&op, 90 + random_below(20), (470 + random_below(30)) / channels, channels, true);

        const kiln_impl_integral_shape tile =
            kiln_impl_integral_shape_for(&frame, to, kiln_impl_integral_block_bytes(card_kb));
        const int64_t totals = tile.rows * kiln_impl_integral_pitch(tile.cols, tile.slab, to);
        assert_true(totals * (int64_t)size_of(to) + kiln_impl_scratch_bytes(to) <= card_kb * 512 - 1024);
    }
}

TEST_GROUP(cmocka_unit_test(two_blocks_fit_and_give_the_reference))
